; Pointers with equal addresses, and pointers that go through integers.
target datalayout = "e-p:64:64-p1:64:64-p2:64:64-ni:2"

@slot = global ptr null

declare void @use(ptr)
declare void @other()
declare void @number(i64)
declare i32 @memcmp(ptr captures(none), ptr captures(none), i64) memory(argmem: read) nounwind willreturn
declare i1 @test(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare void @ignore(ptr captures(none)) memory(argmem: read) nounwind willreturn

; EXPECT: correct
define ptr @src_equal_returned(ptr readonly %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  ret ptr %q
else:
  ret ptr null
}
define ptr @tgt_equal_returned(ptr readonly %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  ret ptr %p
else:
  ret ptr null
}

; EXPECT: incorrect: value mismatch
define ptr @src_equal_returned_uncaptured(ptr captures(address) %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  ret ptr %q
else:
  ret ptr null
}
define ptr @tgt_equal_returned_uncaptured(ptr captures(address) %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  ret ptr %p
else:
  ret ptr null
}

; EXPECT: incorrect: memory mismatch
define void @src_equal_stored_for_reading(ptr captures(address, read_provenance) %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  store ptr %q, ptr @slot
  ret void
else:
  ret void
}
define void @tgt_equal_stored_for_reading(ptr captures(address, read_provenance) %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  store ptr %p, ptr @slot
  ret void
else:
  ret void
}

; EXPECT: correct
define void @src_equal_stored_freely(ptr captures(address, read_provenance) %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  store ptr %p, ptr @slot
  ret void
else:
  ret void
}
define void @tgt_equal_stored_freely(ptr captures(address, read_provenance) %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  store ptr %q, ptr @slot
  ret void
else:
  ret void
}

; EXPECT: unknown: what @use can observe
define void @src_equal_passed_readonly(ptr readonly %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  call void @use(ptr %q)
  ret void
else:
  ret void
}
define void @tgt_equal_passed_readonly(ptr readonly %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  call void @use(ptr %p)
  ret void
else:
  ret void
}

; EXPECT: unknown: dead at the end
define void @src_equal_written_as_dead(ptr dead_on_return %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  store i8 0, ptr %q
  ret void
else:
  ret void
}
define void @tgt_equal_written_as_dead(ptr dead_on_return %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  store i8 0, ptr %p
  ret void
else:
  ret void
}

; EXPECT: unknown: what @ignore can observe
define void @src_equal_global_passed(ptr dereferenceable(8) %p) memory(argmem: read) {
  %same = icmp eq ptr %p, @slot
  br i1 %same, label %then, label %else
then:
  call void @ignore(ptr %p)
  ret void
else:
  ret void
}
define void @tgt_equal_global_passed(ptr dereferenceable(8) %p) memory(argmem: read) {
  %same = icmp eq ptr %p, @slot
  br i1 %same, label %then, label %else
then:
  call void @ignore(ptr @slot)
  ret void
else:
  ret void
}

; EXPECT: unknown: the provenance of a pointer
define void @src_equal_stored_through_integer(ptr captures(address) %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  store ptr %q, ptr @slot
  ret void
else:
  ret void
}
define void @tgt_equal_stored_through_integer(ptr captures(address) %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  store ptr %r, ptr @slot
  ret void
else:
  ret void
}

; EXPECT: unknown: ptrtoaddr
define ptr @src_exposed_on_another_path(ptr %p, i1 noundef %c) {
  ret ptr %p
}
define ptr @tgt_exposed_on_another_path(ptr %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %i = ptrtoint ptr %p to i64
  ret ptr %p
b:
  %j = ptrtoaddr ptr %p to i64
  %r = inttoptr i64 %j to ptr
  ret ptr %r
}

; The callee may write what the source reads through %q.
; EXPECT: incorrect: claims more
define i8 @src_equal_loaded_by_noalias(ptr noalias dereferenceable(1) %p, ptr dereferenceable(1) %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  %v = load i8, ptr %q
  call void @other()
  ret i8 %v
else:
  ret i8 0
}
define i8 @tgt_equal_loaded_by_noalias(ptr noalias dereferenceable(1) %p, ptr dereferenceable(1) %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  %v = load i8, ptr %p
  call void @other()
  ret i8 %v
else:
  ret i8 0
}

; EXPECT: correct
define i8 @src_noalias_load_speculated(ptr noalias dereferenceable(1) %p, ptr dereferenceable(1) %q, i1 noundef %c) {
  %u = load i8, ptr %q
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %p
  call void @other()
  ret i8 %v
else:
  call void @other()
  ret i8 %u
}
define i8 @tgt_noalias_load_speculated(ptr noalias dereferenceable(1) %p, ptr dereferenceable(1) %q, i1 noundef %c) {
  %u = load i8, ptr %q
  %v = load i8, ptr %p
  br i1 %c, label %then, label %else
then:
  call void @other()
  ret i8 %v
else:
  call void @other()
  ret i8 %u
}

; EXPECT: incorrect: claims more
define i8 @src_equal_loaded_by_integer(ptr %p, i64 noundef %x) {
  %r = inttoptr i64 %x to ptr
  %same = icmp eq ptr %p, %r
  br i1 %same, label %then, label %else
then:
  %v = load i8, ptr %p
  ret i8 %v
else:
  ret i8 0
}
define i8 @tgt_equal_loaded_by_integer(ptr %p, i64 noundef %x) {
  %r = inttoptr i64 %x to ptr
  %same = icmp eq ptr %p, %r
  br i1 %same, label %then, label %else
then:
  %v = load i8, ptr %r
  ret i8 %v
else:
  ret i8 0
}

; EXPECT: correct
define i8 @src_round_trip_loaded(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_round_trip_loaded(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}

; EXPECT: incorrect: claims more
define i8 @src_round_trip_of_address_loaded(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_round_trip_of_address_loaded(ptr %p) {
  %i = ptrtoaddr ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}

; EXPECT: correct
define void @src_round_trip_passed(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_round_trip_passed(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  call void @use(ptr %q)
  ret void
}

; EXPECT: correct
define void @src_round_trip_of_local_passed() {
  %p = alloca i32
  call void @use(ptr %p)
  ret void
}
define void @tgt_round_trip_of_local_passed() {
  %p = alloca i32
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  call void @use(ptr %q)
  ret void
}

; EXPECT: incorrect: value mismatch
define void @src_round_trip_of_address_passed(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_round_trip_of_address_passed(ptr %p) {
  %i = ptrtoaddr ptr %p to i64
  %q = inttoptr i64 %i to ptr
  call void @use(ptr %q)
  ret void
}

; EXPECT: unknown: non-integral
define i8 @src_round_trip_non_integral(ptr addrspace(2) %p) {
  %v = load i8, ptr addrspace(2) %p
  ret i8 %v
}
define i8 @tgt_round_trip_non_integral(ptr addrspace(2) %p) {
  %i = ptrtoint ptr addrspace(2) %p to i64
  %q = inttoptr i64 %i to ptr addrspace(2)
  %v = load i8, ptr addrspace(2) %q
  ret i8 %v
}

; EXPECT: correct
define i64 @src_bits_stay(ptr addrspace(1) %p) {
  call void @other()
  ret i64 0
}
define i64 @tgt_bits_stay(ptr addrspace(1) %p) {
  %i = ptrtoint ptr addrspace(1) %p to i64
  call void @other()
  %j = ptrtoint ptr addrspace(1) %p to i64
  %d = sub i64 %i, %j
  %f = freeze i64 0
  ret i64 %f
}

; EXPECT: unknown: non-integral
define i64 @src_bits_drift(ptr addrspace(2) noundef %p) {
  call void @other()
  ret i64 0
}
define i64 @tgt_bits_drift(ptr addrspace(2) noundef %p) {
  %i = ptrtoint ptr addrspace(2) %p to i64
  call void @other()
  %j = ptrtoint ptr addrspace(2) %p to i64
  %d = sub i64 %i, %j
  ret i64 %d
}

; EXPECT: incorrect: claims more
define void @src_address_passed(ptr %p) {
  %i = ptrtoint ptr %p to i64
  call void @number(i64 %i)
  ret void
}
define void @tgt_address_passed(ptr %p) {
  %i = ptrtoaddr ptr %p to i64
  call void @number(i64 %i)
  ret void
}

; EXPECT: correct
define void @src_address_exposed(ptr %p) {
  %i = ptrtoaddr ptr %p to i64
  call void @number(i64 %i)
  ret void
}
define void @tgt_address_exposed(ptr %p) {
  %i = ptrtoint ptr %p to i64
  call void @number(i64 %i)
  ret void
}

; EXPECT: correct
define i1 @src_address_compared(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %r = icmp ult i64 %i, 4096
  ret i1 %r
}
define i1 @tgt_address_compared(ptr %p) {
  %i = ptrtoaddr ptr %p to i64
  %r = icmp ult i64 %i, 4096
  ret i1 %r
}

; EXPECT: correct
define i1 @src_address_passed_beside_comparison(ptr %p) {
  %j = ptrtoaddr ptr %p to i64
  call void @number(i64 %j)
  %i = ptrtoint ptr %p to i64
  %r = icmp ult i64 %i, 4096
  ret i1 %r
}
define i1 @tgt_address_passed_beside_comparison(ptr %p) {
  %j = ptrtoaddr ptr %p to i64
  call void @number(i64 %j)
  %i = ptrtoaddr ptr %p to i64
  %r = icmp ult i64 %i, 4096
  ret i1 %r
}

; No callee gets the integer.
; EXPECT: correct
define i8 @src_dead_cast_of_noalias(ptr noalias %p) {
  %i = ptrtoint ptr %p to i64
  store i8 1, ptr %p
  call void @other()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_dead_cast_of_noalias(ptr noalias %p) {
  store i8 1, ptr %p
  call void @other()
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: incorrect: value mismatch
define i8 @src_live_cast_of_noalias(ptr noalias %p) {
  %i = ptrtoint ptr %p to i64
  call void @number(i64 %i)
  store i8 1, ptr %p
  call void @other()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_live_cast_of_noalias(ptr noalias %p) {
  %i = ptrtoint ptr %p to i64
  call void @number(i64 %i)
  store i8 1, ptr %p
  call void @other()
  %v = load i8, ptr %p
  ret i8 1
}

; EXPECT: unknown: when ptrtoint lets a callee
define i8 @src_sunk_cast_of_noalias(ptr noalias %p) {
  %i = ptrtoint ptr %p to i64
  store i8 1, ptr %p
  call void @other()
  %v = load i8, ptr %p
  call void @number(i64 %i)
  ret i8 %v
}
define i8 @tgt_sunk_cast_of_noalias(ptr noalias %p) {
  store i8 1, ptr %p
  call void @other()
  %v = load i8, ptr %p
  %i = ptrtoint ptr %p to i64
  call void @number(i64 %i)
  ret i8 %v
}

; EXPECT: correct
define i8 @src_step_back_from_end() {
  ret i8 2
}
define i8 @tgt_step_back_from_end() {
  %a = alloca [2 x i8]
  store i16 515, ptr %a, align 1
  %i = ptrtoint ptr %a to i64
  %j = add i64 %i, 2
  %end = inttoptr i64 %j to ptr
  %q = getelementptr inbounds i8, ptr %end, i64 -1
  %v = load i8, ptr %q
  ret i8 %v
}

; EXPECT: incorrect: value mismatch
define i8 @src_step_back_from_end_misread() {
  %a = alloca [2 x i8]
  store i16 515, ptr %a, align 1
  %i = ptrtoint ptr %a to i64
  %j = add i64 %i, 2
  %end = inttoptr i64 %j to ptr
  %q = getelementptr inbounds i8, ptr %end, i64 -1
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_step_back_from_end_misread() {
  ret i8 3
}

; Both steps stay in one object.
; EXPECT: correct
define i8 @src_steps_down_and_up(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr inbounds i8, ptr %p, i64 -32
  %r = getelementptr inbounds i8, ptr %q, i64 8
  %v = load i8, ptr %r
  ret i8 %v
}
define i8 @tgt_steps_down_and_up(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %r = getelementptr inbounds i8, ptr %p, i64 -24
  %v = load i8, ptr %r
  ret i8 %v
}

; EXPECT: correct
define i8 @src_steps_up_twice(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr inbounds i8, ptr %p, i64 16
  %r = getelementptr inbounds i8, ptr %q, i64 8
  %v = load i8, ptr %r
  ret i8 %v
}
define i8 @tgt_steps_up_twice(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %r = getelementptr inbounds i8, ptr %p, i64 24
  %v = load i8, ptr %r
  ret i8 %v
}

; EXPECT: incorrect: undefined
define i8 @src_step_made_inbounds(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %r = getelementptr i8, ptr %p, i64 24
  %v = load i8, ptr %r
  ret i8 %v
}
define i8 @tgt_step_made_inbounds(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %r = getelementptr inbounds i8, ptr %p, i64 24
  %v = load i8, ptr %r
  ret i8 %v
}

; EXPECT: correct
define i8 @src_step_no_longer_inbounds(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %r = getelementptr inbounds i8, ptr %p, i64 24
  %v = load i8, ptr %r
  ret i8 %v
}
define i8 @tgt_step_no_longer_inbounds(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %r = getelementptr i8, ptr %p, i64 24
  %v = load i8, ptr %r
  ret i8 %v
}

; The callee can compare the copy with any address.
; EXPECT: incorrect: undefined
define i1 @src_found_in_memory(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = call i1 @test(ptr %a)
  ret i1 %r
}
define i1 @tgt_found_in_memory(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = call i1 @test(ptr %a)
  ret i1 %r
}

; EXPECT: correct
define void @src_found_and_never_told(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @ignore(ptr %a)
  ret void
}
define void @tgt_found_and_never_told(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @ignore(ptr %a)
  ret void
}

; EXPECT: correct
define i1 @src_step_is_null(ptr %p, i64 noundef %n) {
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %r = icmp eq ptr %q, null
  ret i1 %r
}
define i1 @tgt_step_is_null(ptr captures(address_is_null) %p, i64 noundef %n) {
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %r = icmp eq ptr %q, null
  ret i1 %r
}

; It tells whether the address is -%n.
; EXPECT: unknown: the capture of an address
define i1 @src_far_step_is_null(ptr %p, i64 noundef %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = icmp eq ptr %q, null
  ret i1 %r
}
define i1 @tgt_far_step_is_null(ptr captures(address_is_null) %p, i64 noundef %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = icmp eq ptr %q, null
  ret i1 %r
}

; EXPECT: correct
define i1 @src_step_is_below(ptr noundef %p, i64 noundef %n) {
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %r = icmp ult ptr %q, %p
  ret i1 %r
}
define i1 @tgt_step_is_below(ptr captures(none) noundef %p, i64 noundef %n) {
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %r = icmp ult ptr %q, %p
  ret i1 %r
}

; EXPECT: unknown: the capture of an address
define i1 @src_far_step_is_below(ptr %p, i64 noundef %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = icmp ult ptr %q, %p
  ret i1 %r
}
define i1 @tgt_far_step_is_below(ptr captures(none) %p, i64 noundef %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = icmp ult ptr %q, %p
  ret i1 %r
}

; EXPECT: unknown: a pointer and an integer share memory
define i32 @src_copy_compared(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = call i32 @memcmp(ptr %a, ptr @slot, i64 8)
  ret i32 %r
}
define i32 @tgt_copy_compared(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = call i32 @memcmp(ptr %a, ptr @slot, i64 8)
  ret i32 %r
}

; EXPECT: unknown: a pointer and an integer share memory
define i8 @src_copy_read_as_number(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_copy_read_as_number(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

; EXPECT: unknown: only the target calls dead
define void @src_dead_and_never_returns(ptr %p) {
  store i8 1, ptr %p
  call void @other() noreturn nounwind
  unreachable
}
define void @tgt_dead_and_never_returns(ptr dead_on_return %p) {
  store i8 1, ptr %p
  call void @other() noreturn nounwind
  unreachable
}

; EXPECT: unknown: only the target calls dead
define void @src_dead_and_poison(ptr %p) {
  store i8 poison, ptr %p
  ret void
}
define void @tgt_dead_and_poison(ptr dead_on_return %p) {
  store i8 poison, ptr %p
  ret void
}

; EXPECT: incorrect: undefined
define void @src_dead_and_written(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_dead_and_written(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}

; EXPECT: unknown: only the target calls dead
define void @src_dead_after_last_call(ptr %p) {
  call void @other()
  store i8 1, ptr %p
  ret void
}
define void @tgt_dead_after_last_call(ptr dead_on_unwind %p) {
  call void @other()
  store i8 1, ptr %p
  ret void
}

; EXPECT: incorrect: undefined
define void @src_dead_before_call(ptr %p) {
  store i8 1, ptr %p
  call void @other()
  ret void
}
define void @tgt_dead_before_call(ptr dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @other()
  ret void
}

; EXPECT: unknown: who sees a copy
define void @src_copied_unseen(ptr %p) {
  %a = alloca i8
  call void @llvm.memcpy(ptr %a, ptr %p, i64 1, i1 false)
  ret void
}
define void @tgt_copied_unseen(ptr writeonly %p) {
  %a = alloca i8
  call void @llvm.memcpy(ptr %a, ptr %p, i64 1, i1 false)
  ret void
}

; EXPECT: unknown: what @test can observe
define i1 @src_readnone_passed_on(ptr readnone %p) {
  %r = call i1 @test(ptr %p)
  ret i1 %r
}
define i1 @tgt_readnone_passed_on(ptr readnone %p) {
  %r = call i1 @test(ptr %p) memory(none)
  ret i1 %r
}

; EXPECT: correct
define void @src_stored_and_overwritten(ptr %p) {
  store ptr %p, ptr @slot
  store ptr null, ptr @slot
  ret void
}
define void @tgt_stored_and_overwritten(ptr captures(none) %p) {
  store ptr %p, ptr @slot
  store ptr null, ptr @slot
  ret void
}

; EXPECT: unknown: the capture of an address
define i1 @src_masked_is_equal(ptr %p) {
  %q = call ptr @llvm.ptrmask(ptr %p, i64 -2)
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt_masked_is_equal(ptr captures(none) %p) {
  %q = call ptr @llvm.ptrmask(ptr %p, i64 -2)
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

; EXPECT: incorrect: undefined
define void @src_stored_atomically(ptr %p) {
  store atomic ptr %p, ptr @slot unordered, align 8
  store atomic ptr null, ptr @slot unordered, align 8
  ret void
}
define void @tgt_stored_atomically(ptr captures(none) %p) {
  store atomic ptr %p, ptr @slot unordered, align 8
  store atomic ptr null, ptr @slot unordered, align 8
  ret void
}

; Only %p goes into the integer.
; EXPECT: unknown: which objects an integer can point to
define i8 @src_sum_stays_in_object(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %j = add i64 %i, 4
  %q = inttoptr i64 %j to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_sum_stays_in_object(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i8, ptr %q
  ret i8 %v
}

; The source may reach the object of %q.
; EXPECT: unknown: addresses that cancel out
define i8 @src_addresses_cancel(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = xor i64 %i, %j
  %k = xor i64 %d, %j
  %r = inttoptr i64 %k to ptr
  %v = load i8, ptr %r
  ret i8 %v
}
define i8 @tgt_addresses_cancel(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: unknown: addresses that cancel out
define i8 @src_addresses_cancel_in_memory(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = xor i64 %i, %j
  %k = xor i64 %d, %j
  %a = alloca i64
  store i64 %k, ptr %a
  %l = load i64, ptr %a
  %r = inttoptr i64 %l to ptr
  %v = load i8, ptr %r
  ret i8 %v
}
define i8 @tgt_addresses_cancel_in_memory(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: unknown: address spaces overlap
define i8 @src_address_spaces_apart(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(3) %q
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}
define i8 @tgt_address_spaces_apart(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(3) %q
  ret i8 1
}

; EXPECT: incorrect: value mismatch
define i8 @src_address_as_offset(ptr noalias %p) {
  %i = ptrtoint ptr %p to i64
  %q = getelementptr i8, ptr null, i64 %i
  store i8 1, ptr %p
  call void @use(ptr %q)
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_address_as_offset(ptr noalias %p) {
  %i = ptrtoint ptr %p to i64
  %q = getelementptr i8, ptr null, i64 %i
  store i8 1, ptr %p
  call void @use(ptr %q)
  ret i8 1
}

; EXPECT: unknown: which objects an integer can point to
define i8 @src_constant_is_no_global() {
  store i8 1, ptr @slot
  store i8 2, ptr inttoptr (i64 4096 to ptr)
  %v = load i8, ptr @slot
  ret i8 %v
}
define i8 @tgt_constant_is_no_global() {
  store i8 1, ptr @slot
  store i8 2, ptr inttoptr (i64 4096 to ptr)
  ret i8 1
}

; EXPECT: correct
define i8 @src_read_below_access(ptr %p) {
  %v = load i8, ptr %p
  %end = getelementptr inbounds i8, ptr %p, i64 8
  %w = load i8, ptr %end
  ret i8 %v
}
define i8 @tgt_read_below_access(ptr %p) {
  %v = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  %w = load i8, ptr %q
  ret i8 %v
}

; EXPECT: unknown: as large as inbounds lets it grow
define void @src_promised_below_step(ptr %p) {
  %v = load i8, ptr %p
  %end = getelementptr inbounds i8, ptr %p, i64 8
  call void @ignore(ptr noundef %end)
  call void @use(ptr %p)
  ret void
}
define void @tgt_promised_below_step(ptr %p) {
  %v = load i8, ptr %p
  %end = getelementptr inbounds i8, ptr %p, i64 8
  call void @ignore(ptr noundef %end)
  call void @use(ptr dereferenceable(8) %p)
  ret void
}

; EXPECT: unknown: as large as inbounds lets it grow
define i8 @src_read_below_step(ptr %p) {
  %v = load i8, ptr %p
  %end = getelementptr inbounds i8, ptr %p, i64 8
  %z = icmp eq ptr %end, null
  br i1 %z, label %done, label %done
done:
  ret i8 %v
}
define i8 @tgt_read_below_step(ptr %p) {
  %v = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  %w = load i8, ptr %q
  ret i8 %v
}

; LangRef, dereferenceable: it can be loaded from speculatively.
; EXPECT: correct
define i32 @src_speculated_beside_noalias(ptr noalias %out, ptr dereferenceable(4) align 4 %in, i1 noundef %c) {
  store i32 0, ptr %out
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %in
  ret i32 %v
b:
  ret i32 0
}
define i32 @tgt_speculated_beside_noalias(ptr noalias %out, ptr dereferenceable(4) align 4 %in, i1 noundef %c) {
  store i32 0, ptr %out
  %v = load i32, ptr %in
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; EXPECT: correct
define i32 @src_speculated_before_noalias(ptr noalias %out, ptr dereferenceable(4) align 4 %in, i1 noundef %c) {
  store i32 0, ptr %out
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %in
  ret i32 %v
b:
  ret i32 0
}
define i32 @tgt_speculated_before_noalias(ptr noalias %out, ptr dereferenceable(4) align 4 %in, i1 noundef %c) {
  %v = load i32, ptr %in
  store i32 0, ptr %out
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; EXPECT: incorrect: undefined
define i32 @src_speculated_noundef(ptr noalias %out, ptr dereferenceable(4) align 4 %in, i1 noundef %c) {
  %u = load i32, ptr %out, !noundef !{}
  store i32 0, ptr %out
  ret i32 0
}
define i32 @tgt_speculated_noundef(ptr noalias %out, ptr dereferenceable(4) align 4 %in, i1 noundef %c) {
  store i32 0, ptr %out
  %v = load i32, ptr %in, !noundef !{}
  ret i32 0
}

; EXPECT: incorrect: undefined
define i32 @src_conflicting_load_used(ptr noalias %p, ptr dereferenceable(4) align 4 %q) {
  store i32 0, ptr %p
  %same = icmp eq ptr %p, %q
  br i1 %same, label %a, label %b
a:
  ret i32 0
b:
  ret i32 1
}
define i32 @tgt_conflicting_load_used(ptr noalias %p, ptr dereferenceable(4) align 4 %q) {
  store i32 0, ptr %p
  %same = icmp eq ptr %p, %q
  br i1 %same, label %a, label %b
a:
  %v = load i32, ptr %q
  ret i32 %v
b:
  ret i32 1
}

; EXPECT: unknown: pointer
define ptr @src_integer_becomes_offset_of_null(i64 %x) {
  %p = inttoptr i64 %x to ptr
  ret ptr %p
}
define ptr @tgt_integer_becomes_offset_of_null(i64 %x) {
  %p = getelementptr i8, ptr null, i64 %x
  ret ptr %p
}

; EXPECT: correct
define ptr @src_offset_of_null_becomes_integer(i64 %x) {
  %p = getelementptr i8, ptr null, i64 %x
  ret ptr %p
}
define ptr @tgt_offset_of_null_becomes_integer(i64 %x) {
  %p = inttoptr i64 %x to ptr
  ret ptr %p
}

; EXPECT: unknown: pointer
define ptr @src_poison_becomes_uncaptured(ptr captures(address) %p) {
  ret ptr poison
}
define ptr @tgt_poison_becomes_uncaptured(ptr captures(address) %p) {
  ret ptr %p
}

; EXPECT: unknown: pointer
define void @src_stored_poison_becomes_uncaptured(ptr captures(address) %p, ptr %q) {
  store ptr poison, ptr %q
  ret void
}
define void @tgt_stored_poison_becomes_uncaptured(ptr captures(address) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}

; EXPECT: correct
define ptr @src_poison_becomes_another_parameter(ptr captures(none) %p, ptr %q) {
  ret ptr poison
}
define ptr @tgt_poison_becomes_another_parameter(ptr captures(none) %p, ptr %q) {
  ret ptr %q
}

; EXPECT: correct
define ptr @src_round_trip_of_any_pointer(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  ret ptr %q
}
define ptr @tgt_round_trip_of_any_pointer(ptr %p) {
  ret ptr %p
}

; EXPECT: unknown: which objects an integer can point to
define i8 @src_round_trip_finds_no_other_block(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_round_trip_finds_no_other_block(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
