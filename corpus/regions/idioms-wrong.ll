; The wrong twins of idioms-right.ll. Some go wrong too late for a counterexample, so only the proof is tried.
; FLAGS: --method=regions

declare void @observe()

; EXPECT: unknown: no step fits
define void @src_fill_with_other_byte(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_with_other_byte(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 1, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_fill_too_long(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_too_long(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %bytes = shl i64 %n, 2
  %size = add i64 %bytes, 4
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; Too short from 2^30 iterations on.
; EXPECT: unknown: no step fits
define void @src_fill_of_truncated_length(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_of_truncated_length(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %bytes = shl i64 %n, 2
  %size = and i64 %bytes, 4294967295
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_fill_with_more_alignment(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_with_more_alignment(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_fill_beside_store_that_may_overlap(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %other = getelementptr inbounds i32, ptr %q, i64 %i
  %narrow = trunc i64 %i to i32
  store i32 %narrow, ptr %other, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_beside_store_that_may_overlap(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %other = getelementptr inbounds i32, ptr %q, i64 %i
  %narrow = trunc i64 %i to i32
  store i32 %narrow, ptr %other, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; The load lies in the range only if there are a billion iterations.
; EXPECT: unknown: no step fits
define void @src_fill_over_load(ptr %p, ptr noalias %q, i64 noundef %n) {
entry:
  %less = add i64 %n, -1
  %empty = icmp uge i64 %less, 1000000000
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %far = getelementptr inbounds i32, ptr %p, i64 999999999
  %seen = load i32, ptr %far, align 4
  store i32 %seen, ptr %q, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_over_load(ptr %p, ptr noalias %q, i64 noundef %n) {
entry:
  %less = add i64 %n, -1
  %empty = icmp uge i64 %less, 1000000000
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %far = getelementptr inbounds i32, ptr %p, i64 999999999
  %seen = load i32, ptr %far, align 4
  store i32 %seen, ptr %q, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_fill_downwards_from_the_end(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %last = add i64 %n, 0
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %j = phi i64 [ %last, %preheader ], [ %j.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %j
  store i32 0, ptr %at, align 4
  %j.next = add i64 %j, -1
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_downwards_from_the_end(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %last = add i64 %n, 0
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %j = phi i64 [ %last, %preheader ], [ %j.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %j
  %j.next = add i64 %j, -1
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_fill_with_gaps(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = phi ptr [ %p, %preheader ], [ %at.next, %loop ]
  store i32 0, ptr %at, align 4
  %at.next = getelementptr inbounds i8, ptr %at, i64 8
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_with_gaps(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = phi ptr [ %p, %preheader ], [ %at.next, %loop ]
  %at.next = getelementptr inbounds i8, ptr %at, i64 8
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_fill_of_one_field(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds [2 x i32], ptr %p, i64 %i
  %second = getelementptr inbounds i8, ptr %at, i64 4
  store i32 0, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_of_one_field(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 3
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds [2 x i32], ptr %p, i64 %i
  %second = getelementptr inbounds i8, ptr %at, i64 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_two_fills_that_may_overlap(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %other = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 0, ptr %at, align 4
  store i32 -1, ptr %other, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_two_fills_that_may_overlap(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  call void @llvm.memset.p0.i64(ptr align 4 %q, i8 -1, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %other = getelementptr inbounds i32, ptr %q, i64 %i
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_copy_that_may_overlap(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  store i32 %value, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_copy_that_may_overlap(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_copy_of_what_the_loop_changes(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  store i32 %value, ptr %at, align 4
  %next = getelementptr inbounds i8, ptr %from, i64 4
  store i32 7, ptr %next, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_copy_of_what_the_loop_changes(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  %next = getelementptr inbounds i8, ptr %from, i64 4
  store i32 7, ptr %next, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; The loop repeats the first element.
; EXPECT: unknown: no step fits
define void @src_move_up(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %q = getelementptr inbounds i8, ptr %p, i64 -4
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  store i32 %value, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_move_up(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %q = getelementptr inbounds i8, ptr %p, i64 -4
  %size = shl i64 %n, 2
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; The callee may read the array, or never return.
; EXPECT: unknown: no step fits
define void @src_fill_before_call(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  call void @observe()
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_before_call(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  call void @observe()
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_fill_of_conditional_store(ptr %p, i64 noundef %n, i64 noundef %skipped) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %skips = icmp eq i64 %i, %skipped
  br i1 %skips, label %latch, label %store
store:
  store i32 0, ptr %at, align 4
  br label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_of_conditional_store(ptr %p, i64 noundef %n, i64 noundef %skipped) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %skips = icmp eq i64 %i, %skipped
  br i1 %skips, label %latch, label %store
store:
  br label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_fill_of_loop_that_ends_early(ptr %p, i64 noundef %n, i64 noundef %stop) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %stops = icmp eq i64 %i, %stop
  br i1 %stops, label %left, label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_of_loop_that_ends_early(ptr %p, i64 noundef %n, i64 noundef %stop) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %stops = icmp eq i64 %i, %stop
  br i1 %stops, label %left, label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; The source may never come to the bytes that do not exist.
; EXPECT: unknown: no step fits
define void @src_fill_around_endless_loop(ptr %p, i64 noundef %n, i1 noundef %spins) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  br label %inner
inner:
  br i1 %spins, label %inner, label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_around_endless_loop(ptr %p, i64 noundef %n, i1 noundef %spins) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  br label %inner
inner:
  br i1 %spins, label %inner, label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; The copy reads through %q, which breaks `noalias` if that is %p. A speculated load would only give poison.
; EXPECT: unknown: no step fits
define void @src_copy_breaks_noalias(ptr noalias %p, ptr dereferenceable(8) %q) {
entry:
  br label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 poison, ptr %at
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, 1
  br i1 true, label %left, label %loop
left:
  ret void
}
define void @tgt_copy_breaks_noalias(ptr noalias %p, ptr dereferenceable(8) %q) {
entry:
  br label %preheader
preheader:
  call void @llvm.memcpy.p0.p0.i64(ptr  %p, ptr %q, i64 1, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, 1
  br i1 true, label %left, label %loop
left:
  ret void
}
