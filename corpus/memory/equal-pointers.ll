; Pointers with one address that cannot stand for each other, and claims of invariance.

declare ptr @get()
declare void @f()
declare void @use(ptr)
declare void @use2(ptr)

; EXPECT: unknown: can observe
define void @src_moved_to_null(ptr %p, i64 %k) {
entry:
  %q = getelementptr i8, ptr %p, i64 %k
  %eq = icmp eq ptr %q, null
  call void @llvm.assume(i1 %eq)
  call void @use(ptr %q)
  ret void
}
define void @tgt_moved_to_null(ptr %p, i64 %k) {
entry:
  %q = getelementptr i8, ptr %p, i64 %k
  %eq = icmp eq ptr %q, null
  call void @llvm.assume(i1 %eq)
  call void @use(ptr null)
  ret void
}

; EXPECT: unknown: provenance of a pointer
define ptr @src_masked_to_null(ptr %p) {
entry:
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 0)
  ret ptr %q
}
define ptr @tgt_masked_to_null(ptr %p) {
entry:
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 0)
  ret ptr null
}

; EXPECT: correct
define ptr @src_loaded_null(ptr %p) {
entry:
  %r = getelementptr inbounds i8, ptr %p, i64 8
  call void @use(ptr %r)
  %q = load ptr, ptr %r
  %c = icmp eq ptr %q, null
  br i1 %c, label %then, label %else
then:
  ret ptr %q
z:
  br label %else
else:
  ret ptr %q
}
define ptr @tgt_loaded_null(ptr %p) {
entry:
  %r = getelementptr inbounds i8, ptr %p, i64 8
  call void @use(ptr %r)
  %q = load ptr, ptr %r
  %c = icmp eq ptr %q, null
  br i1 %c, label %then, label %else
then:
  ret ptr null
z:
  br label %else
else:
  ret ptr %q
}

; EXPECT: unknown: noalias parameter
define void @src_noalias_bypassed_by_integer(ptr noalias dereferenceable(4) %p, ptr dereferenceable(4) %q) {
entry:
  %x = ptrtoint ptr %p to i64
  %y = ptrtoint ptr %q to i64
  %c = icmp eq i64 %x, %y
  br i1 %c, label %then, label %else
then:
  %r = inttoptr i64 %y to ptr
  store i32 1, ptr %p
  store i32 2, ptr %p
  br label %else
else:
  ret void
}
define void @tgt_noalias_bypassed_by_integer(ptr noalias dereferenceable(4) %p, ptr dereferenceable(4) %q) {
entry:
  %x = ptrtoint ptr %p to i64
  %y = ptrtoint ptr %q to i64
  %c = icmp eq i64 %x, %y
  br i1 %c, label %then, label %else
then:
  %r = inttoptr i64 %y to ptr
  store i32 1, ptr %p
  store i32 2, ptr %r
  br label %else
else:
  ret void
}

; EXPECT: correct
define i32 @src_noalias_through_own_integer(ptr noalias %p) {
entry:
  %x = ptrtoint ptr %p to i64
  %y = add i64 %x, 4
  %r = inttoptr i64 %y to ptr
  store i32 1, ptr %p
  %v = load i32, ptr %r
  call void @f()
  %unused = add i32 1, 1
  ret i32 %v
}
define i32 @tgt_noalias_through_own_integer(ptr noalias %p) {
entry:
  %x = ptrtoint ptr %p to i64
  %y = add i64 %x, 4
  %r = inttoptr i64 %y to ptr
  store i32 1, ptr %p
  %v = load i32, ptr %r
  call void @f()
  ret i32 %v
}

; EXPECT: unknown: launders
define void @src_laundered_for_another_call(ptr %p) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @use(ptr %q)
  call void @use2(ptr %p)
  ret void
}
define void @tgt_laundered_for_another_call(ptr %p) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @use(ptr %p)
  call void @use2(ptr %q)
  ret void
}

; EXPECT: unknown: launders
define void @src_barriers_merged(ptr %p) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @use(ptr %q)
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @use(ptr %r)
  ret void
}
define void @tgt_barriers_merged(ptr %p) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @use(ptr %q)
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @use(ptr %q)
  ret void
}

; EXPECT: unknown: launders
define ptr @src_laundered_on_another_path(ptr %p, i1 %c) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %k = xor i1 %c, 0
  br i1 %k, label %then, label %else
then:
  ret ptr %q
z:
  br label %else
else:
  ret ptr %p
}
define ptr @tgt_laundered_on_another_path(ptr %p, i1 %c) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %k = xor i1 %c, 1
  br i1 %k, label %then, label %else
then:
  ret ptr %q
z:
  br label %else
else:
  ret ptr %p
}

; EXPECT: unknown: !invariant.group
define i32 @src_group_shared_with_callee(ptr %p) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i32, ptr %q, !invariant.group !40
  call void @use(ptr %r)
  ret i32 %v
}
define i32 @tgt_group_shared_with_callee(ptr %p) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i32, ptr %r, !invariant.group !40
  call void @use(ptr %r)
  ret i32 %v
}

; EXPECT: correct
define ptr @src_laundered_once_for_twice(ptr %p) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %q)
  ret ptr %r
}
define ptr @tgt_laundered_once_for_twice(ptr %p) {
entry:
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %q)
  ret ptr %q
}

; EXPECT: incorrect
define i32 @src_invariant_local_beside_byval(ptr byval(i32) %p) {
entry:
  %a = alloca i64, align 8
  %v = load i32, ptr %p, !invariant.load !40
  store i32 1, ptr %a
  store i32 %v, ptr %a
  %w = load i32, ptr %a
  ret i32 %w
}
define i32 @tgt_invariant_local_beside_byval(ptr byval(i32) %p) {
entry:
  %a = alloca i64, align 8
  %v = load i32, ptr %p, !invariant.load !40
  store i32 1, ptr %a
  store i32 %v, ptr %a
  %w = load i32, ptr %a, !invariant.load !40
  ret i32 %w
}

; EXPECT: correct
define i32 @src_invariant_byval(ptr byval(i32) %p) {
entry:
  %v = load i32, ptr %p, !invariant.load !40
  %unused = add i32 1, 1
  ret i32 %v
}
define i32 @tgt_invariant_byval(ptr byval(i32) %p) {
entry:
  %v = load i32, ptr %p, !invariant.load !40
  ret i32 %v
}

!40 = !{}

; A proof by regions sees the moved pointer only as a variable.
; EXPECT: unknown: strayed to null
define ptr @src_moved_to_null_in_loop(ptr %p, i64 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %t = phi ptr [%p, %entry], [%next, %loop]
  %next = getelementptr i8, ptr %t, i64 %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %z = icmp eq ptr %t, null
  %r = select i1 %z, ptr %t, ptr %p
  ret ptr %r
}
define ptr @tgt_moved_to_null_in_loop(ptr %p, i64 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %t = phi ptr [%p, %entry], [%next, %loop]
  %next = getelementptr i8, ptr %t, i64 %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %z = icmp eq ptr %t, null
  %r = select i1 %z, ptr null, ptr %p
  ret ptr %r
}

; EXPECT: unknown: strayed to null
define ptr @src_moved_to_null_through_memory(ptr %p, i64 %d, ptr %s) {
  %q = getelementptr i8, ptr %p, i64 %d
  store ptr %q, ptr %s
  call void @use(ptr null)
  %t = load ptr, ptr %s
  %z = icmp eq ptr %t, null
  %r = select i1 %z, ptr %t, ptr %p
  ret ptr %r
}
define ptr @tgt_moved_to_null_through_memory(ptr %p, i64 %d, ptr %s) {
  %q = getelementptr i8, ptr %p, i64 %d
  store ptr %q, ptr %s
  call void @use(ptr null)
  %t = load ptr, ptr %s
  %z = icmp eq ptr %t, null
  %r = select i1 %z, ptr null, ptr %p
  ret ptr %r
}

; Only an argument that has left its block for address 0 would tell the two apart.
; EXPECT: unknown: strayed to null
define void @src_step_from_null(ptr noundef %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %write, label %end
write:
  %q = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %q
  br label %end
end:
  ret void
}
define void @tgt_step_from_null(ptr noundef %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %write, label %end
write:
  %q = getelementptr i8, ptr null, i64 2
  store i8 1, ptr %q
  br label %end
end:
  ret void
}

; EXPECT: unknown: strayed to null
define void @src_step_from_address_zero(ptr noundef %p) {
  %address = ptrtoint ptr %p to i64
  %null = icmp eq i64 %address, 0
  br i1 %null, label %write, label %end
write:
  %q = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %q
  br label %end
end:
  ret void
}
define void @tgt_step_from_address_zero(ptr noundef %p) {
  %address = ptrtoint ptr %p to i64
  %null = icmp eq i64 %address, 0
  br i1 %null, label %write, label %end
write:
  %q = getelementptr i8, ptr null, i64 2
  store i8 1, ptr %q
  br label %end
end:
  ret void
}

; EXPECT: unknown: provenance of a pointer
define align 2 ptr @src_captured_result_loses_alignment(ptr captures(provenance) %p) {
  ret ptr %p
}
define ptr @tgt_captured_result_loses_alignment(ptr captures(provenance) %p) {
  ret ptr %p
}

; EXPECT: unknown: strayed to null
define void @src_step_from_result_at_zero() {
  %p = call noundef ptr @get()
  %address = ptrtoint ptr %p to i64
  %null = icmp eq i64 %address, 0
  br i1 %null, label %write, label %end
write:
  %q = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %q
  br label %end
end:
  ret void
}
define void @tgt_step_from_result_at_zero() {
  %p = call noundef ptr @get()
  %address = ptrtoint ptr %p to i64
  %null = icmp eq i64 %address, 0
  br i1 %null, label %write, label %end
write:
  %q = getelementptr i8, ptr null, i64 2
  store i8 1, ptr %q
  br label %end
end:
  ret void
}

; EXPECT: unknown: stored poison pointer
define void @src_poison_left_in_memory(ptr captures(none) %p, i64 %d, ptr %s) {
  %q = getelementptr i8, ptr %p, i64 %d
  store ptr %q, ptr %s
  ret void
}
define void @tgt_poison_left_in_memory(ptr captures(none) %p, i64 noundef %d, ptr %s) {
  %q = getelementptr i8, ptr %p, i64 %d
  store ptr %q, ptr %s
  ret void
}

; EXPECT: unknown: depends on
define void @src_partly_poison_in_memory(ptr %p, ptr %q) {
  store ptr %p, ptr %q
  store i8 poison, ptr %q
  ret void
}
define void @tgt_partly_poison_in_memory(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  store i8 poison, ptr %q
  ret void
}

; EXPECT: unknown: only the target hands on
define i64 @src_address_in_place_of_poison(ptr captures(none) %p) {
  ret i64 poison
}
define i64 @tgt_address_in_place_of_poison(ptr captures(none) %p) {
  %v = ptrtoint ptr %p to i64
  ret i64 %v
}
