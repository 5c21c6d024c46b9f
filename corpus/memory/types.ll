; The types that memory is read as.

; The caller may read as an integer what the target says it wrote as a float.
; EXPECT: incorrect: claims more
define void @src_retyped(ptr %p) {
  store i32 1, ptr %p, !tbaa !5
  ret void
}
define void @tgt_retyped(ptr %p) {
  store i32 1, ptr %p, !tbaa !6
  ret void
}

; The merged store keeps the type of one branch.
; EXPECT: incorrect: claims more
define void @src_merged_keeps_type(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 0, ptr %p, !tbaa !5
  ret void
b:
  store i32 0, ptr %p, !tbaa !6
  ret void
}
define void @tgt_merged_keeps_type(ptr %p, i1 %c) {
  store i32 0, ptr %p, !tbaa !5
  ret void
}

; EXPECT: correct: it takes the type above both
define void @src_merged(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 0, ptr %p, !tbaa !5
  ret void
b:
  store i32 0, ptr %p, !tbaa !6
  ret void
}
define void @tgt_merged(ptr %p, i1 %c) {
  store i32 0, ptr %p, !tbaa !4
  ret void
}

; A pointer that is read in pieces, because of a byte store, is still read as a pointer.
; EXPECT: incorrect
define void @src_pointer_in_pieces(ptr %slot) {
  %p = load ptr, ptr %slot
  store i8 1, ptr %p
  %q = load ptr, ptr %slot
  store i8 2, ptr %q
  ret void
}
define void @tgt_pointer_in_pieces(ptr %slot) {
  %p = load ptr, ptr %slot
  store i8 1, ptr %p
  %q = load ptr, ptr %slot
  store i8 3, ptr %q
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
