; The wrong twins of counters-right.ll. Some go wrong too late for a counterexample, so only the proof is tried.
; FLAGS: --method=regions

; The new counter has too few bits from 2^30 on.
; EXPECT: unknown: no step fits
define void @src_new_counter_that_wraps(ptr %p, i32 noundef %n) {
entry:
  %first = add nsw i32 %n, -4
  %empty = icmp slt i32 %first, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %i.next, %loop ]
  %j = add nsw i32 %i, 4
  %wide = sext i32 %j to i64
  %at = getelementptr inbounds i8, ptr %p, i64 %wide
  store i8 1, ptr %at, align 1
  %i.next = add nsw i32 %i, -1
  %more = icmp sgt i32 %i, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_new_counter_that_wraps(ptr %p, i32 noundef %n) {
entry:
  %first = add nsw i32 %n, -4
  %start = sext i32 %n to i64
  %empty = icmp slt i32 %first, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %i.next, %loop ]
  %k = phi i64 [ %start, %entry ], [ %k.next, %loop ]
  %low = and i64 %k, 1073741823
  %at = getelementptr inbounds i8, ptr %p, i64 %low
  store i8 1, ptr %at, align 1
  %i.next = add nsw i32 %i, -1
  %k.next = add nsw i64 %k, -1
  %more = icmp sgt i32 %i, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_shift_miscounted(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %bit = phi i32 [ 1, %entry ], [ %bit.next, %loop ]
  store volatile i32 %bit, ptr %p, align 4
  %i.next = add i32 %i, 1
  %bit.next = shl i32 %bit, 1
  %done = icmp eq i32 %bit.next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_shift_miscounted(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %bit = phi i32 [ 1, %entry ], [ %bit.next, %loop ]
  store volatile i32 %bit, ptr %p, align 4
  %i.next = add i32 %i, 1
  %bit.next = shl i32 %bit, 1
  %done = icmp eq i32 %i.next, 31
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_pointer_meets_other_end(ptr noundef %p, ptr noundef %end) {
entry:
  %any = icmp ult ptr %p, %end
  br i1 %any, label %loop, label %exit
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  store i8 1, ptr %at, align 1
  %next = getelementptr inbounds nuw i8, ptr %at, i64 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_pointer_meets_other_end(ptr noundef %p, ptr noundef %end) {
entry:
  %last = getelementptr i8, ptr %end, i64 1
  %any = icmp ult ptr %p, %end
  br i1 %any, label %loop, label %exit
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  store i8 1, ptr %at, align 1
  %next = getelementptr inbounds nuw i8, ptr %at, i64 1
  %more = icmp ne ptr %next, %last
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Wrong only from 2^32 iterations on.
; EXPECT: unknown: no step fits
define void @src_last_iteration_skipped(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 1, ptr %at, align 1
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_last_iteration_skipped(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %odd = and i64 %n, 1
  %even = sub i64 %n, %odd
  %short = icmp eq i64 %n, 1
  br i1 %short, label %last, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %i.next, %loop ]
  %count = phi i64 [ 0, %guard ], [ %count.next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 1, ptr %at, align 1
  %i.1 = add nuw i64 %i, 1
  %at.1 = getelementptr inbounds i8, ptr %p, i64 %i.1
  store i8 1, ptr %at.1, align 1
  %i.next = add nuw i64 %i, 2
  %count.next = add i64 %count, 2
  %done = icmp eq i64 %count.next, %even
  br i1 %done, label %after, label %loop
after:
  %i.after = phi i64 [ %i.next, %loop ]
  %high = lshr i64 %n, 32
  %has.rest = icmp ugt i64 %odd, %high
  br i1 %has.rest, label %last, label %exit
last:
  %i.last = phi i64 [ 0, %guard ], [ %i.after, %after ]
  %at.last = getelementptr inbounds i8, ptr %p, i64 %i.last
  store i8 1, ptr %at.last, align 1
  br label %exit
exit:
  ret void
}

; EXPECT: unknown: no step fits
define i32 @src_peeled_with_old_flag(ptr %p) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %body ]
  %seen = phi i32 [ 0, %entry ], [ 1, %body ]
  %x = load i8, ptr %at, align 1
  %ends = icmp eq i8 %x, 0
  br i1 %ends, label %exit, label %body
body:
  store i8 0, ptr %at, align 1
  %next = getelementptr inbounds i8, ptr %at, i64 1
  br label %loop
exit:
  ret i32 %seen
}
define i32 @tgt_peeled_with_old_flag(ptr %p) {
entry:
  br label %peeled
peeled:
  %x.0 = load i8, ptr %p, align 1
  %ends.0 = icmp eq i8 %x.0, 0
  br i1 %ends.0, label %exit, label %body.0
body.0:
  store i8 0, ptr %p, align 1
  %next.0 = getelementptr inbounds i8, ptr %p, i64 1
  br label %loop
loop:
  %at = phi ptr [ %next.0, %body.0 ], [ %next, %body ]
  %x = load i8, ptr %at, align 1
  %ends = icmp eq i8 %x, 0
  br i1 %ends, label %exit, label %body
body:
  store i8 0, ptr %at, align 1
  %next = getelementptr inbounds i8, ptr %at, i64 1
  br label %loop
exit:
  %seen = phi i32 [ 0, %peeled ], [ 0, %loop ]
  ret i32 %seen
}

; EXPECT: unknown: no step fits
define i8 @src_constant_bits_that_overlap(i8 %x) {
  %a = and i8 14, 7
  %b = lshr i8 %a, 1
  %c = or i8 %b, 4
  %r = add i8 %x, %c
  ret i8 %r
}
define i8 @tgt_constant_bits_that_overlap(i8 %x) {
  %c = or disjoint i8 7, 1
  %r = add i8 %x, %c
  ret i8 %r
}

; EXPECT: unknown: no step fits
define i8 @src_constant_bits_that_are_lost(i8 %x) {
  %c = lshr i8 13, 1
  %r = add i8 %x, %c
  ret i8 %r
}
define i8 @tgt_constant_bits_that_are_lost(i8 %x) {
  %c = lshr exact i8 13, 1
  %r = add i8 %x, %c
  ret i8 %r
}
