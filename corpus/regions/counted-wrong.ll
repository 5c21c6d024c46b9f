; The wrong twins of counted-right.ll. Some go wrong too late for a counterexample, so only the proof is tried.
; FLAGS: --method=regions

; Poison from iteration 715,827,883 on.
; EXPECT: unknown: no step fits
define i32 @src_multiple_that_may_not_wrap(i32 noundef %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %s.next = add i32 %s, 3
  %i.next = add i32 %i, 1
  %done = icmp eq i32 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  ret i32 %result
}
define i32 @tgt_multiple_that_may_not_wrap(i32 noundef %n) {
  %result = mul nsw i32 %n, 3
  ret i32 %result
}

; Wrong from iteration 65,538 on.
; EXPECT: unknown: no step fits
define i32 @src_triangle_in_too_few_bits(i32 noundef %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %s.next = add i32 %s, %i
  %i.next = add i32 %i, 1
  %done = icmp eq i32 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  ret i32 %result
}
define i32 @tgt_triangle_in_too_few_bits(i32 noundef %n) {
  %empty = icmp eq i32 %n, 0
  %less = add i32 %n, -1
  %least = add i32 %n, -2
  %a = zext i32 %less to i33
  %b = zext i32 %least to i33
  %product = mul i33 %a, %b
  %cut = and i33 %product, 4294967295
  %half = lshr i33 %cut, 1
  %earlier = trunc i33 %half to i32
  %sum = add i32 %earlier, %less
  %result = select i1 %empty, i32 0, i32 %sum
  ret i32 %result
}

; Here it is not.
; EXPECT: unknown: a loop may not end
define void @src_need_not_progress(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i32 %i, 2
  %done = icmp eq i32 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_need_not_progress(i32 noundef %n) {
  ret void
}

; The sign bit is not counted.
; EXPECT: unknown: no step fits
define i16 @src_ones_but_the_top_one(i16 noundef %x) {
entry:
  %empty = icmp eq i16 %x, 0
  br i1 %empty, label %exit, label %loop
loop:
  %rest = phi i16 [ %x, %entry ], [ %rest.next, %loop ]
  %k = phi i16 [ 0, %entry ], [ %k.next, %loop ]
  %less = add i16 %rest, -1
  %rest.next = and i16 %rest, %less
  %k.next = add i16 %k, 1
  %done = icmp eq i16 %rest.next, 0
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i16 [ 0, %entry ], [ %k.next, %loop ]
  ret i16 %result
}
define i16 @tgt_ones_but_the_top_one(i16 noundef %x) {
entry:
  %low = and i16 %x, 32767
  %ones = call i16 @llvm.ctpop(i16 %low)
  %empty = icmp eq i16 %x, 0
  br i1 %empty, label %exit, label %loop
loop:
  %left = phi i16 [ %ones, %entry ], [ %left.next, %loop ]
  %rest = phi i16 [ %x, %entry ], [ %rest.next, %loop ]
  %k = phi i16 [ 0, %entry ], [ %k.next, %loop ]
  %less = add i16 %rest, -1
  %rest.next = and i16 %rest, %less
  %k.next = add i16 %k, 1
  %left.next = sub i16 %left, 1
  %done = icmp eq i16 %left.next, 0
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i16 [ 0, %entry ], [ %ones, %loop ]
  ret i16 %result
}

; The target steps past the end.
; EXPECT: unknown: no step fits
define void @src_unrolled_with_odd_count(ptr noundef %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  %x = load i32, ptr %to
  %y = mul i32 %x, 5
  store i32 %y, ptr %to
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 1000001
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_unrolled_with_odd_count(ptr noundef %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  %x = load i32, ptr %to
  %y = mul i32 %x, 5
  store i32 %y, ptr %to
  %odd = or disjoint i64 %i, 1
  %to.odd = getelementptr inbounds i32, ptr %out, i64 %odd
  %x.odd = load i32, ptr %to.odd
  %y.odd = mul i32 %x.odd, 5
  store i32 %y.odd, ptr %to.odd
  %i.next = add i64 %i, 2
  %done = icmp eq i64 %i.next, 1000001
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The target's index starts one further on.
; EXPECT: unknown: no step fits
define void @src_lagging_by_less(ptr noundef %out, i32 noundef %n) {
entry:
  br label %loop
loop:
  %end = phi i32 [ 4, %entry ], [ %end.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %end, %loop ]
  %to = getelementptr i8, ptr %out, i32 %i
  store i32 0, ptr %to, align 1
  %end.next = add nuw nsw i32 %end, 4
  %done = icmp sgt i32 %end.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_lagging_by_less(ptr noundef %out, i32 noundef %n) {
entry:
  br label %loop
loop:
  %end = phi i32 [ 4, %entry ], [ %end.next, %loop ]
  %i = phi i32 [ 1, %entry ], [ %i.next, %loop ]
  %to = getelementptr i8, ptr %out, i32 %i
  store i32 0, ptr %to, align 1
  %end.next = add nuw nsw i32 %end, 4
  %i.next = add i32 %i, 4
  %done = icmp sgt i32 %end.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
