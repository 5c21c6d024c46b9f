; Two iterations of each source would be UB, and one is not. The first iteration must not be taken for two.
; FLAGS: --disable-stage=turns --disable-undef-input

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; The store conflicts only with another execution of itself.
; EXPECT: incorrect
define void @src_excludes_itself(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  store i8 1, ptr %p, !alias.scope !0, !noalias !0
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_excludes_itself(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  store i8 2, ptr %p, !alias.scope !0, !noalias !0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A new lifetime parts the two stores of one iteration.
; EXPECT: incorrect
define void @src_reborn_between(i1 noundef %again, ptr %p) {
entry:
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %loop
loop:
  store i8 0, ptr %a, !tbaa !6
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a, !tbaa !7
  store i8 1, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_reborn_between(i1 noundef %again, ptr %p) {
entry:
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %loop
loop:
  store i8 0, ptr %a, !tbaa !6
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a, !tbaa !7
  store i8 2, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!"root"}
!4 = !{!"one", !3, i64 0}
!5 = !{!"other", !3, i64 0}
!6 = !{!4, !4, i64 0}
!7 = !{!5, !5, i64 0}
