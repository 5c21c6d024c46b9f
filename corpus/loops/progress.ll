; What mustprogress says of inner loops, of callees and of recursion.
define internal void @clear(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define internal void @spin() {
  br label %again
again:
  br label %again
}
declare void @bound_to_progress() mustprogress

; The marked loop does not end unless the inner one does.
; EXPECT: correct
define void @src_inner_loop_is_bound(i1 noundef %c, i1 noundef %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %d, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_inner_loop_is_bound(i1 noundef %c, i1 noundef %d) {
  ret void
}

; EXPECT: incorrect
define void @src_outer_loop_gains_mark(i1 noundef %c, i1 noundef %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit
exit:
  ret void
}
define void @tgt_outer_loop_gains_mark(i1 noundef %c, i1 noundef %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

; A loop without a way back is no part of the marked one.
; EXPECT: incorrect
define void @src_endless_loop_is_an_exit(i1 noundef %c) {
entry:
  br label %outer
outer:
  br i1 %c, label %inner, label %latch
inner:
  br label %inner
latch:
  br i1 %c, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_endless_loop_is_an_exit(i1 noundef %c) {
  ret void
}

; The caller's attribute does not bind the callee.
; EXPECT: incorrect
define void @src_callee_spins_in_function() mustprogress {
  call void @spin()
  ret void
}
define void @tgt_callee_spins_in_function() mustprogress {
  ret void
}

; EXPECT: unknown: a callee that never returns to a mustprogress loop
define void @src_callee_spins_in_loop(i1 noundef %c) {
entry:
  br label %loop
loop:
  call void @spin()
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_callee_spins_in_loop(i1 noundef %c) {
  ret void
}

; The counter steps past an odd limit for ever.
; EXPECT: incorrect
define void @src_callee_only_stores(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @clear(ptr %p)
  %next = add i32 %i, 4
  %done = icmp eq i32 %n, %next
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_callee_only_stores(i32 noundef %n, ptr %p) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @clear(ptr %p)
  %next = add i32 %i, 4
  %done = icmp eq i32 %n, %next
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; EXPECT: unknown: a recursion that gains mustprogress
define void @src_callee_may_call_back() {
  call void @bound_to_progress()
  ret void
}
define void @tgt_callee_may_call_back() mustprogress {
  call void @bound_to_progress()
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
