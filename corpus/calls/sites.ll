; What the target promises at a call.
@slot = global ptr null
declare void @any()
declare i32 @personality(...)
declare i32 @other_personality(...)
declare i8 @llvm.smax.i8(i8, i8)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define void @writes(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define linkonce_odr void @replaceable() {
  ret void
}

; The body writes through the pointer.
; EXPECT: incorrect
define void @src_readonly_on_defined(ptr %p) {
  call void @writes(ptr %p)
  ret void
}
define void @tgt_readonly_on_defined(ptr %p) {
  call void @writes(ptr readonly %p)
  ret void
}

; The body writes the caller's alloca.
; EXPECT: incorrect
define void @src_tail_on_defined() {
  %a = alloca i8
  call void @writes(ptr %a)
  ret void
}
define void @tgt_tail_on_defined() {
  %a = alloca i8
  tail call void @writes(ptr %a)
  ret void
}

; The linker may pick a twin that has effects.
; EXPECT: unknown: the body of @replaceable
define void @src_inferred_from_odr() {
  call void @replaceable()
  ret void
}
define void @tgt_inferred_from_odr() memory(none) {
  call void @replaceable()
  ret void
}

; The intrinsic returns.
; EXPECT: incorrect
define i8 @src_noreturn_intrinsic(i8 %x, i8 %y) {
  %m = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %m
}
define i8 @tgt_noreturn_intrinsic(i8 %x, i8 %y) {
  %m = call i8 @llvm.smax.i8(i8 %x, i8 %y) noreturn
  ret i8 %m
}

; The result may be the second argument.
; EXPECT: incorrect
define i8 @src_returned_intrinsic(i8 %x, i8 %y) {
  %m = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %m
}
define i8 @tgt_returned_intrinsic(i8 %x, i8 %y) {
  %m = call i8 @llvm.smax.i8(i8 returned %x, i8 %y)
  ret i8 %m
}

; The intrinsic writes.
; EXPECT: incorrect
define void @src_memset_only_reads(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_memset_only_reads(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) memory(read)
  ret void
}

; Only the target says that the callee leaves the byte alone.
; EXPECT: incorrect: claims more
define i8 @src_access_joins_scope(ptr %p) {
  call void @any(), !noalias !2
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_access_joins_scope(ptr %p) {
  call void @any(), !noalias !2
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

; Both say so.
; EXPECT: correct
define i8 @src_access_stays_in_scope(ptr %p) {
  call void @any(), !noalias !2
  %v = load i8, ptr %p, !alias.scope !2
  %w = add i8 %v, 0
  ret i8 %w
}
define i8 @tgt_access_stays_in_scope(ptr %p) {
  call void @any(), !noalias !2
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

; The target's pad is not entered for other exceptions.
; EXPECT: incorrect
define void @src_cleanup_dropped() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @slot
  store ptr null, ptr @slot
  resume { ptr, i32 } %e
}
define void @tgt_cleanup_dropped() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @slot
  store ptr null, ptr @slot
  resume { ptr, i32 } %e
}

; Another personality may catch other exceptions.
; EXPECT: unknown: another personality
define void @src_personality_changed() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @slot
  ret void
}
define void @tgt_personality_changed() personality ptr @other_personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @slot
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
