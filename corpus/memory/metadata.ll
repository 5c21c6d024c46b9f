; What metadata justifies. Each twin lacks what justifies the pair before it.

declare void @other() nofree

; EXPECT: correct
define i1 @src_range(ptr %p) {
  %v = load i32, ptr %p, !range !0
  %r = icmp ult i32 %v, 10
  ret i1 %r
}
define i1 @tgt_range(ptr %p) {
  ret i1 true
}

; EXPECT: incorrect
define i1 @src_range_twin(ptr %p) {
  %v = load i32, ptr %p
  %r = icmp ult i32 %v, 10
  ret i1 %r
}
define i1 @tgt_range_twin(ptr %p) {
  ret i1 true
}

; EXPECT: correct
define i1 @src_nonnull(ptr %p) {
  %v = load ptr, ptr %p, !nonnull !1
  %r = icmp eq ptr %v, null
  ret i1 %r
}
define i1 @tgt_nonnull(ptr %p) {
  ret i1 false
}

; EXPECT: incorrect
define i1 @src_nonnull_twin(ptr %p) {
  %v = load ptr, ptr %p
  %r = icmp eq ptr %v, null
  ret i1 %r
}
define i1 @tgt_nonnull_twin(ptr %p) {
  ret i1 false
}

; EXPECT: correct
define i32 @src_noundef(ptr %p) {
  %v = load i32, ptr %p, !noundef !1
  %f = freeze i32 %v
  ret i32 %f
}
define i32 @tgt_noundef(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_noundef_twin(ptr %p) {
  %v = load i32, ptr %p
  %f = freeze i32 %v
  ret i32 %f
}
define i32 @tgt_noundef_twin(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: correct
define i8 @src_align(ptr %p) {
  %q = load ptr, ptr %p, !align !2
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_align(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q, align 8
  ret i8 %v
}

; EXPECT: incorrect
define i8 @src_align_twin(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_align_twin(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q, align 8
  ret i8 %v
}

; EXPECT: correct
define i32 @src_invariant(ptr %p) {
  %u = load i32, ptr %p
  call void @other()
  %v = load i32, ptr %p, !invariant.load !1
  ret i32 %v
}
define i32 @tgt_invariant(ptr %p) {
  %u = load i32, ptr %p
  call void @other()
  ret i32 %u
}

; EXPECT: incorrect
define i32 @src_invariant_twin(ptr %p) {
  %u = load i32, ptr %p
  call void @other()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_invariant_twin(ptr %p) {
  %u = load i32, ptr %p
  call void @other()
  ret i32 %u
}

; An int is no float, but any object is made of chars.
; EXPECT: correct
define i32 @src_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !7
  store float 0.0, ptr %q, !tbaa !8
  %v = load i32, ptr %p, !tbaa !7
  ret i32 %v
}
define i32 @tgt_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !7
  store float 0.0, ptr %q, !tbaa !8
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_tbaa_twin(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !7
  store float 0.0, ptr %q, !tbaa !9
  %v = load i32, ptr %p, !tbaa !7
  ret i32 %v
}
define i32 @tgt_tbaa_twin(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !7
  store float 0.0, ptr %q, !tbaa !9
  ret i32 1
}

; A tag that only the target has is a new promise.
; EXPECT: incorrect
define void @src_invented_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !7
  store float 0.0, ptr %q
  ret void
}
define void @tgt_invented_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !7
  store float 0.0, ptr %q, !tbaa !8
  ret void
}

; EXPECT: correct
define i32 @src_scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !12
  store i32 2, ptr %q, !noalias !12
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_scopes_twin(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !12
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_scopes_twin(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

!0 = !{i32 0, i32 10}
!1 = !{}
!2 = !{i64 8}
!3 = !{!"root"}
!4 = !{!"char", !3, i64 0}
!5 = !{!"int", !4, i64 0}
!6 = !{!"float", !4, i64 0}
!7 = !{!5, !5, i64 0}
!8 = !{!6, !6, i64 0}
!9 = !{!4, !4, i64 0}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = !{!11}
