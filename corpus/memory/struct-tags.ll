; The padding of !tbaa.struct, and the tags of a call slot.

declare void @f()
declare void @init(ptr captures(none)) nounwind willreturn memory(argmem: write)

; EXPECT: unknown: padding
define i32 @src_field_of_private_local_as_padding(ptr %p) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  store i64 5, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false), !tbaa.struct !24
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_field_of_private_local_as_padding(ptr %p) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  store i64 5, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false), !tbaa.struct !25
  %v = load i32, ptr %a
  ret i32 %v
}

; EXPECT: unknown: padding
define i32 @src_padding_loaded_with_field(i64 %x) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  store i64 %x, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false), !tbaa.struct !24
  %v = load i64, ptr %a
  %t = trunc i64 %v to i32
  ret i32 %t
}
define i32 @tgt_padding_loaded_with_field(i64 %x) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  store i64 %x, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false), !tbaa.struct !25
  %v = load i64, ptr %a
  %t = trunc i64 %v to i32
  ret i32 %t
}

; EXPECT: unknown: padding
define void @src_only_padded_copy_kept(ptr noalias %p, ptr noalias %q) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !24
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_only_padded_copy_kept(ptr noalias %p, ptr noalias %q) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !24
  ret void
}

; EXPECT: unknown: padding
define void @src_store_to_padding_dropped(ptr noalias %p, ptr noalias %q) {
entry:
  %r = getelementptr i8, ptr %p, i64 4
  %s = getelementptr i8, ptr %q, i64 4
  store i32 7, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !24
  store i32 7, ptr %r
  ret void
}
define void @tgt_store_to_padding_dropped(ptr noalias %p, ptr noalias %q) {
entry:
  %r = getelementptr i8, ptr %p, i64 4
  %s = getelementptr i8, ptr %q, i64 4
  store i32 7, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !24
  ret void
}

; EXPECT: unknown: padding
define void @src_volatile_store_gains_padding(ptr %p) {
entry:
  store volatile i64 1, ptr %p, !tbaa.struct !23
  ret void
}
define void @tgt_volatile_store_gains_padding(ptr %p) {
entry:
  store volatile i64 1, ptr %p, !tbaa.struct !24
  ret void
}

; EXPECT: correct
define void @src_padded_copy_forwarded(ptr noalias %p, ptr noalias %q) {
entry:
  %a = alloca i64, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %q, i64 8, i1 false), !tbaa.struct !20
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 8, i1 false), !tbaa.struct !20
  ret void
}
define void @tgt_padded_copy_forwarded(ptr noalias %p, ptr noalias %q) {
entry:
  %a = alloca i64, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !20
  ret void
}

; EXPECT: correct
define void @src_one_copy_loses_its_tags(ptr noalias %p, ptr noalias %q, ptr noalias %r) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !20
  call void @f()
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %p, i64 8, i1 false), !tbaa.struct !20
  call void @f()
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false), !tbaa.struct !20
  ret void
}
define void @tgt_one_copy_loses_its_tags(ptr noalias %p, ptr noalias %q, ptr noalias %r) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !20
  call void @f()
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %p, i64 8, i1 false)
  call void @f()
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false), !tbaa.struct !20
  ret void
}

; EXPECT: correct
define void @src_padded_copy_in_loop(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !20
  call void @f()
  br label %latch
latch:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  %unused = add i32 1, 1
  ret void
}
define void @tgt_padded_copy_in_loop(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !20
  call void @f()
  br label %latch
latch:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}

; EXPECT: unknown: tell a temporary
define i32 @src_slot_beside_unrelated_copy(ptr %x, ptr %y) {
entry:
  %a = alloca i64, align 8
  %b = alloca [2 x i64], align 8
  %c = getelementptr i8, ptr %b, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %y, i64 8, i1 false), !tbaa.struct !22
  call void @init(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %a, i64 8, i1 false)
  %v = load i32, ptr %c, !tbaa !11
  ret i32 %v
}
define i32 @tgt_slot_beside_unrelated_copy(ptr %x, ptr %y) {
entry:
  %a = alloca i64, align 8
  %b = alloca [2 x i64], align 8
  %c = getelementptr i8, ptr %b, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %y, i64 8, i1 false), !tbaa.struct !22
  call void @init(ptr %c)
  %v = load i32, ptr %c, !tbaa !11
  ret i32 %v
}

; EXPECT: unknown: tell a temporary
define i32 @src_slot_copied_as_char() {
entry:
  %a = alloca i64, align 8
  %b = alloca [2 x i64], align 8
  %c = getelementptr i8, ptr %b, i64 8
  call void @init(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %a, i64 8, i1 false), !tbaa.struct !23
  %v = load i32, ptr %c, !tbaa !11
  ret i32 %v
}
define i32 @tgt_slot_copied_as_char() {
entry:
  %a = alloca i64, align 8
  %b = alloca [2 x i64], align 8
  %c = getelementptr i8, ptr %b, i64 8
  call void @init(ptr %c)
  %v = load i32, ptr %c, !tbaa !11
  ret i32 %v
}

; EXPECT: correct
define i32 @src_slot_copied_with_its_type() {
entry:
  %a = alloca i64, align 8
  %b = alloca [2 x i64], align 8
  %c = getelementptr i8, ptr %b, i64 8
  call void @init(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %a, i64 8, i1 false), !tbaa.struct !22
  %v = load i32, ptr %c, !tbaa !11
  ret i32 %v
}
define i32 @tgt_slot_copied_with_its_type() {
entry:
  %a = alloca i64, align 8
  %b = alloca [2 x i64], align 8
  %c = getelementptr i8, ptr %b, i64 8
  call void @init(ptr %c)
  %v = load i32, ptr %c, !tbaa !11
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!20 = !{i64 0, i64 4, !11}
!22 = !{i64 0, i64 4, !11, i64 4, i64 4, !11}
!23 = !{i64 0, i64 8, !10}
!24 = !{i64 0, i64 4, !10}
!25 = !{i64 4, i64 4, !10}
