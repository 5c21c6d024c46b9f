; Wrong pairs that go straight to the proof by induction, which each must defeat for another reason.
; FLAGS: --disable-stage=turns

declare void @use(i8)

; The counter never grows, but it can stand still.
; EXPECT: incorrect
define void @src_stands_still(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  %next = and i8 %i, -2
  %done = icmp eq i8 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_stands_still(i8 noundef %n) {
  ret void
}

; If k were a, the source would be UB wherever k does not start as a. That does not make it so.
; EXPECT: incorrect
define i8 @src_circular(i8 noundef %a, i8 noundef %b, i8 noundef %n) {
entry:
  %apart = icmp ne i8 %a, %b
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %k = phi i8 [ %b, %entry ], [ %same, %loop ]
  %is_a = icmp eq i8 %k, %a
  %both = and i1 %is_a, %apart
  %fine = xor i1 %both, true
  call void @llvm.assume(i1 %fine)
  %same = select i1 %is_a, i8 %a, i8 %b
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %k
}
define i8 @tgt_circular(i8 noundef %a, i8 noundef %b, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %a
}

; The target starts its outer loop again while the source is still in the inner one. Neither returns.
; EXPECT: incorrect
define void @src_leaves_first(i8 noundef %n) {
entry:
  br label %outer
outer:
  call void @use(i8 -1)
  br label %inner
inner:
  %i = phi i8 [ 0, %outer ], [ %next, %inner ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %latch, label %inner
latch:
  br label %outer
}
define void @tgt_leaves_first(i8 noundef %n) {
entry:
  br label %outer
outer:
  call void @use(i8 -1)
  br label %inner
inner:
  %i = phi i8 [ 0, %outer ], [ %next, %inner ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %last = icmp eq i8 %i, %n
  %early = icmp eq i8 %i, 1
  %done = or i1 %last, %early
  br i1 %done, label %latch, label %inner
latch:
  br label %outer
}
