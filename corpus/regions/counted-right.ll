; Loops that are deleted, become a formula, or are counted anew. Each has a wrong twin in counted-wrong.ll.
; FLAGS: --method=regions

; The loop ends, since its counter comes nearer to its bound.
; EXPECT: correct
define i32 @src_multiple(i32 noundef %n) {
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
define i32 @tgt_multiple(i32 noundef %n) {
  %result = mul i32 %n, 3
  ret i32 %result
}

; The sum of a counter.
; EXPECT: correct
define i32 @src_triangle(i32 noundef %n) {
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
define i32 @tgt_triangle(i32 noundef %n) {
  %empty = icmp eq i32 %n, 0
  %less = add i32 %n, -1
  %least = add i32 %n, -2
  %a = zext i32 %less to i33
  %b = zext i32 %least to i33
  %product = mul i33 %a, %b
  %half = lshr i33 %product, 1
  %earlier = trunc i33 %half to i32
  %sum = add i32 %earlier, %less
  %result = select i1 %empty, i32 0, i32 %sum
  ret i32 %result
}

; For an odd bound the loop does not end, which is UB.
; EXPECT: correct
define void @src_must_progress(i32 noundef %n) mustprogress {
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
define void @tgt_must_progress(i32 noundef %n) mustprogress {
  ret void
}

; The target counts down from the number of bits that are set.
; EXPECT: correct
define i16 @src_ones(i16 noundef %x) {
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
define i16 @tgt_ones(i16 noundef %x) {
entry:
  %ones = call i16 @llvm.ctpop(i16 %x)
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

; A constant trip count, by induction.
; EXPECT: correct
define void @src_unrolled_by_two(ptr noundef %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  %x = load i32, ptr %to
  %y = mul i32 %x, 5
  store i32 %y, ptr %to
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 1000000
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_unrolled_by_two(ptr noundef %out) {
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
  %done = icmp eq i64 %i.next, 1000000
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The source's index is the last value of its counter, and the target's is a counter of its own.
; EXPECT: correct
define void @src_lagging(ptr noundef %out, i32 noundef %n) {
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
define void @tgt_lagging(ptr noundef %out, i32 noundef %n) {
entry:
  br label %loop
loop:
  %end = phi i32 [ 4, %entry ], [ %end.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %to = getelementptr i8, ptr %out, i32 %i
  store i32 0, ptr %to, align 1
  %end.next = add nuw nsw i32 %end, 4
  %i.next = add i32 %i, 4
  %done = icmp sgt i32 %end.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
