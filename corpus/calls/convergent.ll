; Calls whose place in the control flow matters.
declare void @barrier() convergent
declare void @once() noduplicate
declare void @plain()

; EXPECT: correct
define void @src_plain_call_duplicated(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  call void @plain()
  ret void
}
define void @tgt_plain_call_duplicated(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  call void @plain()
  ret void
else:
  call void @plain()
  ret void
}

; EXPECT: unknown: which threads make a convergent call together
define void @src_convergent_call_duplicated(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  call void @barrier()
  ret void
}
define void @tgt_convergent_call_duplicated(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  call void @barrier()
  ret void
else:
  call void @barrier()
  ret void
}

; EXPECT: unknown: which threads make a convergent call together
define void @src_convergent_calls_merged(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  call void @barrier()
  ret void
else:
  call void @barrier()
  ret void
}
define void @tgt_convergent_calls_merged(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  call void @barrier()
  ret void
}

; EXPECT: correct
define void @src_branch_inverted(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  call void @barrier()
  ret void
else:
  call void @barrier()
  ret void
}
define void @tgt_branch_inverted(i1 noundef %c, ptr %p) {
  %not = xor i1 %c, true
  br i1 %not, label %else, label %then
else:
  call void @barrier()
  ret void
then:
  store i32 1, ptr %p
  call void @barrier()
  ret void
}

; EXPECT: incorrect
define void @src_noduplicate_call_duplicated(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  call void @once()
  ret void
}
define void @tgt_noduplicate_call_duplicated(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  call void @once()
  ret void
else:
  call void @once()
  ret void
}

; EXPECT: correct
define void @src_noduplicate_calls_merged(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  call void @once()
  ret void
else:
  call void @once()
  ret void
}
define void @tgt_noduplicate_calls_merged(i1 noundef %c, ptr %p) {
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  call void @once()
  ret void
}

; EXPECT: correct
define void @src_same_loop(i8 noundef %first, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %active = icmp uge i8 %i, %first
  br i1 %active, label %meet, label %latch
meet:
  call void @barrier()
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}
define void @tgt_same_loop(i8 noundef %first, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %active = icmp uge i8 %i, %first
  br i1 %active, label %meet, label %latch
meet:
  call void @barrier()
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ugt i8 %n, %next
  br i1 %more, label %head, label %exit
exit:
  ret void
}

; Each thread makes the same calls, but with other threads.
; EXPECT: unknown: the iteration in which threads
define void @src_idle_iterations_skipped(i8 noundef %first, i8 noundef %n) {
entry:
  %some = icmp ult i8 %first, %n
  call void @llvm.assume(i1 %some)
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %active = icmp uge i8 %i, %first
  br i1 %active, label %meet, label %latch
meet:
  call void @barrier()
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}
define void @tgt_idle_iterations_skipped(i8 noundef %first, i8 noundef %n) {
entry:
  %some = icmp ult i8 %first, %n
  call void @llvm.assume(i1 %some)
  br label %head
head:
  %i = phi i8 [ %first, %entry ], [ %next, %latch ]
  %active = icmp uge i8 %i, %first
  br i1 %active, label %meet, label %latch
meet:
  call void @barrier()
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}

; EXPECT: unknown: no longer convergent
define void @src_function_loses_attribute() convergent {
  call void @barrier()
  ret void
}
define void @tgt_function_loses_attribute() {
  call void @barrier()
  ret void
}

; EXPECT: correct
define void @src_function_never_needed_it() convergent {
  call void @plain() convergent
  ret void
}
define void @tgt_function_never_needed_it() {
  call void @plain()
  ret void
}

; EXPECT: unknown: the only difference found depends on
define void @src_indirect_call_loses_attribute(ptr %f) {
  call void %f() convergent
  ret void
}
define void @tgt_indirect_call_loses_attribute(ptr %f) {
  call void %f()
  ret void
}

; EXPECT: correct
define i32 @src_same_token(i32 %x) convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  %anchor = call token @llvm.experimental.convergence.anchor()
  call void @barrier() ["convergencectrl"(token %entry)]
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @tgt_same_token(i32 %x) convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  %anchor = call token @llvm.experimental.convergence.anchor()
  call void @barrier() ["convergencectrl"(token %entry)]
  %r = shl i32 %x, 1
  ret i32 %r
}

; EXPECT: unknown: depends on
define i32 @src_other_token(i32 %x) convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  %anchor = call token @llvm.experimental.convergence.anchor()
  call void @barrier() ["convergencectrl"(token %entry)]
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @tgt_other_token(i32 %x) convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  %anchor = call token @llvm.experimental.convergence.anchor()
  call void @barrier() ["convergencectrl"(token %anchor)]
  %r = mul i32 %x, 2
  ret i32 %r
}
