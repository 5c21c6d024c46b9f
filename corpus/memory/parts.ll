; Where locals lie, and locals that the target has merged into other objects.
target datalayout = "e-p:64:64-p5:32:32-p6:8:8"

@flag = global i32 0

declare void @keep(ptr)
declare void @fill(ptr captures(none)) nounwind
declare void @may_throw(ptr captures(none))
declare void @both(ptr captures(none), ptr captures(none)) nounwind
declare void @other()
declare void @keep_private(ptr addrspace(5))
declare i32 @peek(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare ptr @give_back(ptr captures(ret: address, provenance))

; The callee may use another !tbaa tag than whoever reads the destination.
; EXPECT: unknown: --exact-copies
define void @src_call_slot() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_call_slot() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; EXPECT: unknown: what @fill can observe
define void @src_call_slot_too_small() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_call_slot_too_small() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 16
  call void @fill(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; EXPECT: incorrect
define void @src_call_slot_misplaced() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_call_slot_misplaced() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 0
  call void @fill(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; Nobody learns where the larger object lies.
; EXPECT: correct
define void @src_call_slot_kept() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @keep(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  ret void
}
define void @tgt_call_slot_kept() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @keep(ptr %m)
  ret void
}

; The second callee can compare its argument with the first's.
; EXPECT: unknown: --exact-copies
define void @src_call_slot_kept_and_shown() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @llvm.lifetime.start(ptr %t)
  call void @keep(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @llvm.lifetime.end(ptr %t)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_call_slot_kept_and_shown() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @keep(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; The callee would see its own writes.
; EXPECT: unknown: what @both can observe
define void @src_call_slot_given_twice() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @both(ptr %t, ptr %w)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_call_slot_given_twice() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @both(ptr %m, ptr %w)
  call void @keep(ptr %w)
  ret void
}

; EXPECT: incorrect: memory mismatch
define void @src_call_slot_neighbour_changed() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_call_slot_neighbour_changed() {
  %w = alloca [32 x i8], align 8
  store i64 2, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; The source's callee finds a 5.
; EXPECT: incorrect: memory mismatch
define void @src_call_slot_already_written() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  store i8 5, ptr %t
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_call_slot_already_written() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; EXPECT: correct
define i32 @src_members() {
  %a = alloca i64
  %b = alloca i64
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  call void @other()
  %v = load i32, ptr %b
  ret i32 %v
}
define i32 @tgt_members() {
  %a = alloca [2 x i64]
  %b = getelementptr i8, ptr %a, i64 8
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  call void @other()
  %v = load i32, ptr %b
  ret i32 %v
}

; EXPECT: unknown: what @keep can observe
define i32 @src_members_confused() {
  %a = alloca i64
  %b = alloca i64
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  call void @other()
  %v = load i32, ptr %b
  ret i32 %v
}
define i32 @tgt_members_confused() {
  %a = alloca [2 x i64]
  %b = getelementptr i8, ptr %a, i64 8
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  call void @other()
  %v = load i32, ptr %a
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_members_coincide() {
  %a = alloca i64
  %b = alloca i64
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  call void @other()
  %v = load i32, ptr %b
  ret i32 %v
}
define i32 @tgt_members_coincide() {
  %a = alloca [2 x i64]
  %b = getelementptr i8, ptr %a, i64 0
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  call void @other()
  %v = load i32, ptr %b
  ret i32 %v
}

; EXPECT: correct
define i32 @src_read_in_place() {
  %w = alloca [16 x i8], align 8
  %m = getelementptr i8, ptr %w, i64 8
  %t = alloca i64
  store i64 0, ptr %t
  store i64 0, ptr %m
  %v = call i32 @peek(ptr %t), !noalias !2
  ret i32 %v
}
define i32 @tgt_read_in_place() {
  %w = alloca [16 x i8], align 8
  %m = getelementptr i8, ptr %w, i64 8
  %t = alloca i64
  store i64 0, ptr %t
  store i64 0, ptr %m
  %v = call i32 @peek(ptr %m), !noalias !2
  ret i32 %v
}

; EXPECT: incorrect: undefined
define i32 @src_read_in_place_out_of_scope() {
  %w = alloca [16 x i8], align 8
  %m = getelementptr i8, ptr %w, i64 8
  %t = alloca i64
  store i64 0, ptr %t
  store i64 0, ptr %m, !alias.scope !2
  %v = call i32 @peek(ptr %t), !noalias !2
  ret i32 %v
}
define i32 @tgt_read_in_place_out_of_scope() {
  %w = alloca [16 x i8], align 8
  %m = getelementptr i8, ptr %w, i64 8
  %t = alloca i64
  store i64 0, ptr %t
  store i64 0, ptr %m, !alias.scope !2
  %v = call i32 @peek(ptr %m), !noalias !2
  ret i32 %v
}

; EXPECT: unknown: what @give_back can observe
define i64 @src_given_back() {
  %t = alloca i64
  %r = call ptr @give_back(ptr %t)
  %v = load i64, ptr %r
  ret i64 %v
}
define i64 @tgt_given_back() {
  %a = alloca [2 x i64]
  %b = getelementptr i8, ptr %a, i64 8
  %r = call ptr @give_back(ptr %b)
  %v = load i64, ptr %r
  ret i64 %v
}

; The callee may use another !tbaa tag than whoever reads the destination.
; EXPECT: unknown: --exact-copies
define void @src_result_slot(ptr noalias writable dereferenceable(8) align 8 %p) {
  %t = alloca i64
  store i64 0, ptr %t
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 8, i1 false)
  ret void
}
define void @tgt_result_slot(ptr noalias writable dereferenceable(8) align 8 %p) {
  store i64 0, ptr %p
  call void @fill(ptr %p)
  ret void
}

; The caller would find it half written.
; EXPECT: incorrect: memory mismatch
define void @src_result_slot_unwinds(ptr noalias writable dereferenceable(8) align 8 %p) {
  %t = alloca i64
  store i64 0, ptr %t
  call void @may_throw(ptr %t)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 8, i1 false)
  ret void
}
define void @tgt_result_slot_unwinds(ptr noalias writable dereferenceable(8) align 8 %p) {
  store i64 0, ptr %p
  call void @may_throw(ptr %p)
  ret void
}

; EXPECT: unknown: what @fill can observe
define void @src_result_slot_shared(ptr writable dereferenceable(8) align 8 %p) {
  %t = alloca i64
  store i64 0, ptr %t
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 8, i1 false)
  ret void
}
define void @tgt_result_slot_shared(ptr writable dereferenceable(8) align 8 %p) {
  store i64 0, ptr %p
  call void @fill(ptr %p)
  ret void
}

; EXPECT: correct
define void @src_empty() {
  %a = alloca [0 x i8]
  %b = alloca [0 x i8]
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  ret void
}
define void @tgt_empty() {
  %a = alloca [0 x i8]
  call void @keep(ptr %a)
  call void @keep(ptr %a)
  ret void
}

; EXPECT: correct
define void @src_empty_at_another() {
  %a = alloca [0 x i8]
  %b = alloca [4 x i8]
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  ret void
}
define void @tgt_empty_at_another() {
  %a = alloca [4 x i8]
  call void @keep(ptr %a)
  call void @keep(ptr %a)
  ret void
}

; EXPECT: correct
define void @src_lives_lengthened() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @keep(ptr %b)
  ret void
}
define void @tgt_lives_lengthened() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @llvm.lifetime.end(ptr %a)
  call void @keep(ptr %b)
  ret void
}

; EXPECT: correct
define void @src_lives_beside_initializes(ptr initializes((0, 1)) %p) {
  store i8 0, ptr %p
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @keep(ptr %b)
  ret void
}
define void @tgt_lives_beside_initializes(ptr initializes((0, 1)) %p) {
  store i8 0, ptr %p
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @llvm.lifetime.end(ptr %a)
  call void @keep(ptr %b)
  ret void
}

; EXPECT: unknown: share an address
define void @src_lives_parted() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @llvm.lifetime.end(ptr %a)
  call void @keep(ptr %b)
  ret void
}
define void @tgt_lives_parted() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @keep(ptr %b)
  ret void
}

; EXPECT: incorrect: value mismatch
define void @src_not_empty() {
  %a = alloca [1 x i8]
  %b = alloca [1 x i8]
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  ret void
}
define void @tgt_not_empty() {
  %a = alloca [1 x i8]
  call void @keep(ptr %a)
  call void @keep(ptr %a)
  ret void
}

; EXPECT: correct
define void @src_never_null() null_pointer_is_valid {
  %a = alloca i8
  call void @keep(ptr %a)
  ret void
}
define void @tgt_never_null() null_pointer_is_valid {
  %a = alloca i8
  call void @keep(ptr nonnull %a)
  ret void
}

; EXPECT: correct
define i1 @src_global_never_null() null_pointer_is_valid {
  %r = icmp eq ptr @flag, null
  ret i1 %r
}
define i1 @tgt_global_never_null() null_pointer_is_valid {
  ret i1 false
}

; EXPECT: incorrect: poisonous
define void @src_null_in_another_space() {
  %a = alloca i8, addrspace(5)
  call void @keep_private(ptr addrspace(5) %a)
  ret void
}
define void @tgt_null_in_another_space() {
  %a = alloca i8, addrspace(5)
  call void @keep_private(ptr addrspace(5) nonnull %a)
  ret void
}

; EXPECT: correct
define i1 @src_cast_is_no_global() {
  %a = alloca i8, addrspace(5)
  %q = addrspacecast ptr addrspace(5) %a to ptr
  %r = icmp eq ptr %q, @flag
  ret i1 %r
}
define i1 @tgt_cast_is_no_global() {
  ret i1 false
}

; EXPECT: unknown: addrspacecast
define i32 @src_cast_keeps_address() {
  %a = alloca i8, addrspace(5)
  %q = addrspacecast ptr addrspace(5) %a to ptr
  call void @keep_private(ptr addrspace(5) %a)
  %r = ptrtoint ptr %q to i32
  ret i32 %r
}
define i32 @tgt_cast_keeps_address() {
  %a = alloca i8, addrspace(5)
  %q = addrspacecast ptr addrspace(5) %a to ptr
  call void @keep_private(ptr addrspace(5) %a)
  %r = ptrtoint ptr addrspace(5) %a to i32
  ret i32 %r
}

; With this alignment the local is at 0 or at 128.
; EXPECT: incorrect: value mismatch
define i1 @src_room_for_two_addresses() {
  %a = alloca i8, align 128, addrspace(6)
  %x = icmp eq ptr addrspace(6) %a, inttoptr (i8 128 to ptr addrspace(6))
  %y = icmp eq ptr addrspace(6) %a, null
  %z = icmp eq ptr addrspace(6) %a, inttoptr (i8 0 to ptr addrspace(6))
  %i = ptrtoint ptr addrspace(6) %a to i8
  %r = or i1 %x, %y
  ret i1 %r
}
define i1 @tgt_room_for_two_addresses() {
  ret i1 false
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
