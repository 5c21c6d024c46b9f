; Invariant memory may still be stored to, with the value that it has.

; EXPECT: incorrect
define i8 @src_invariant_load_gains_tag(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !0
  ret i8 %v
}
define i8 @tgt_invariant_load_gains_tag(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !0, !tbaa !4
  ret i8 %v
}

!0 = !{}
!1 = !{!"root"}
!2 = !{!"char", !1, i64 0}
!3 = !{!"bool", !2, i64 0}
!4 = !{!3, !3, i64 0}
