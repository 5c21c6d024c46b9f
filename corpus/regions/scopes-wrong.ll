; Alias scopes that both sides have, or that the inliner makes of noalias parameters.
; The right twins are in scopes-right.ll.

declare void @llvm.experimental.noalias.scope.decl(metadata)
declare ptr @keep(ptr)

define void @move(ptr noalias %to, ptr %from) {
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}

define void @scoped_move(ptr %to, ptr %from) {
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %v = load i8, ptr %from, !noalias !5
  store i8 %v, ptr %to, !alias.scope !5
  ret void
}

define void @plain_move(ptr %to, ptr %from) {
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}

define void @through_other(ptr noalias %p, ptr %q, ptr %slot) {
  %r = load ptr, ptr %slot
  store i8 1, ptr %p
  store i8 2, ptr %r
  ret void
}

define void @through_copy(ptr noalias %p, ptr %q, ptr %slot) {
  store ptr %p, ptr %q
  %r = load ptr, ptr %slot
  store i8 1, ptr %p
  store i8 2, ptr %r
  ret void
}

; EXPECT: incorrect
define void @src_inlined_without_noalias(ptr %p, ptr %q) {
  call void @plain_move(ptr %p, ptr %q)
  ret void
}

define void @tgt_inlined_without_noalias(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %q, !noalias !2
  store i8 %v, ptr %p, !alias.scope !2
  ret void
}

; EXPECT: incorrect
define void @src_own_scopes_shared(ptr %p, ptr %q) {
  call void @scoped_move(ptr %p, ptr %q)
  call void @scoped_move(ptr %q, ptr %p)
  ret void
}

define void @tgt_own_scopes_shared(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %q, !noalias !2
  store i8 %v, ptr %p, !alias.scope !2
  %w = load i8, ptr %p, !noalias !2
  store i8 %w, ptr %q, !alias.scope !2
  ret void
}

; EXPECT: unknown: attributes of an inlined function
define void @src_in_loop_declared_once(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  call void @move(ptr %a, ptr %b)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @tgt_in_loop_declared_once(ptr %p, ptr %q, i64 %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %b, !noalias !2
  store i8 %v, ptr %a, !alias.scope !2
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; EXPECT: unknown: attributes of an inlined function
define void @src_loaded_after_capture(ptr %p, ptr %q, ptr %slot) {
  call void @through_copy(ptr %p, ptr %q, ptr %slot)
  ret void
}

define void @tgt_loaded_after_capture(ptr %p, ptr %q, ptr %slot) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store ptr %p, ptr %q
  %r = load ptr, ptr %slot
  store i8 1, ptr %p, !alias.scope !2
  store i8 2, ptr %r, !noalias !2
  ret void
}

; EXPECT: incorrect
define i8 @src_renumbered_other_scope(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %u = load i8, ptr %p, !noalias !5
  store i8 1, ptr %p, !alias.scope !2
  %v = load i8, ptr %q, !noalias !5
  ret i8 %v
}

define i8 @tgt_renumbered_other_scope(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !alias.scope !2
  %v = load i8, ptr %q, !noalias !2
  ret i8 %v
}

; EXPECT: incorrect
define i8 @src_renumbered_fewer_members(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %u = load i8, ptr %p, !noalias !5
  store i8 1, ptr %p, !alias.scope !7
  %v = load i8, ptr %q, !noalias !2
  ret i8 %v
}

define i8 @tgt_renumbered_fewer_members(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !alias.scope !2
  %v = load i8, ptr %q, !noalias !2
  ret i8 %v
}

; EXPECT: unknown: how far an alias scope reaches
define i8 @src_renumbered_declared_between(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %u = load i8, ptr %p, !noalias !5
  store i8 1, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %q, !noalias !2
  ret i8 %v
}

define i8 @tgt_renumbered_declared_between(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !alias.scope !2
  %v = load i8, ptr %q, !noalias !2
  ret i8 %v
}

; One access does not conflict with itself, whatever its lists say.
; EXPECT: incorrect
define void @src_one_store_covers_two(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2, !noalias !2
  ret void
}
define void @tgt_one_store_covers_two(ptr %p) {
  store i32 0, ptr %p, !alias.scope !2
  store i32 1, ptr %p, !noalias !2
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = distinct !{!3}
!4 = distinct !{!4, !3}
!5 = !{!4}
!6 = distinct !{!6, !0}
!7 = !{!1, !6}
