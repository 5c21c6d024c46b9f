; Maths library calls that may set errno.

declare double @cos(double)
declare float @log2f(float)
declare double @exp(double)

; EXPECT: correct
define double @src_same_error(double noundef %x) {
  %n = fneg double %x
  %r = call double @cos(double %n)
  ret double %r
}
define double @tgt_same_error(double noundef %x) {
  %r = call double @cos(double %x)
  ret double %r
}

; EXPECT: correct
define double @src_set_twice(double noundef %x) {
  %a = call double @cos(double %x)
  %r = call double @cos(double %x)
  ret double %r
}
define double @tgt_set_twice(double noundef %x) {
  %r = call double @cos(double %x)
  ret double %r
}

; EXPECT: unknown: errno
define double @src_set_again_after_a_store(double noundef %x, ptr %errno) {
  %a = call double @cos(double %x)
  store i32 0, ptr %errno
  %r = call double @cos(double %x)
  ret double %r
}
define double @tgt_set_again_after_a_store(double noundef %x, ptr %errno) {
  %r = call double @cos(double %x)
  store i32 0, ptr %errno
  ret double %r
}

; EXPECT: unknown: errno
define double @src_overflow_dropped(double noundef %x) {
  %r = call double @exp(double %x)
  ret double %r
}
define double @tgt_overflow_dropped(double noundef %x) {
  %r = call double @llvm.exp.f64(double %x)
  ret double %r
}

declare void @sets_errno() memory(errnomem: write) nounwind willreturn
@errno = external global i32

; A double is too large to be errno.
; EXPECT: correct
define double @src_forwarded_double(ptr %p) {
  store double 1.0, ptr %p
  call void @sets_errno()
  %v = load double, ptr %p
  ret double %v
}
define double @tgt_forwarded_double(ptr %p) {
  store double 1.0, ptr %p
  call void @sets_errno()
  ret double 1.0
}

; An int may be errno.
; EXPECT: incorrect
define i32 @src_forwarded_int(ptr %p) {
  store i32 0, ptr %p
  call void @sets_errno()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_forwarded_int(ptr %p) {
  store i32 0, ptr %p
  call void @sets_errno()
  ret i32 0
}

; Some libraries make errno a plain global.
; EXPECT: incorrect
define i32 @src_forwarded_global() {
  store i32 0, ptr @errno
  call void @sets_errno()
  %v = load i32, ptr @errno
  ret i32 %v
}
define i32 @tgt_forwarded_global() {
  store i32 0, ptr @errno
  call void @sets_errno()
  ret i32 0
}

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}

; The module may say that no float is errno.
; EXPECT: unknown: the type of errno
define float @src_forwarded_float(ptr %p) {
  store float 1.0, ptr %p, !tbaa !0
  call void @sets_errno()
  %v = load float, ptr %p, !tbaa !0
  ret float %v
}
define float @tgt_forwarded_float(ptr %p) {
  store float 1.0, ptr %p, !tbaa !0
  call void @sets_errno()
  ret float 1.0
}

; nnan makes the result poison, and does not keep the library from setting errno.
; EXPECT: unknown: errno
define float @src_flagged_call_speculated(float noundef %x, i1 noundef %c) {
  br i1 %c, label %t, label %e
t:
  %r = call nnan ninf float @log2f(float %x)
  ret float %r
e:
  ret float 0.0
}
define float @tgt_flagged_call_speculated(float noundef %x, i1 noundef %c) {
  %r = call nnan ninf float @log2f(float %x)
  %s = select i1 %c, float %r, float 0.0
  ret float %s
}

; EXPECT: correct
define float @src_flagged_call_sunk(float noundef %x, i1 noundef %c) {
  %r = call nnan ninf float @log2f(float %x)
  %s = select i1 %c, float %r, float 0.0
  ret float %s
}
define float @tgt_flagged_call_sunk(float noundef %x, i1 noundef %c) {
  br i1 %c, label %t, label %e
t:
  %r = call nnan ninf float @log2f(float %x)
  ret float %r
e:
  ret float 0.0
}

; Poison may be an operand that overflows.
; EXPECT: unknown: errno
define void @src_call_of_poison_added() {
  ret void
}
define void @tgt_call_of_poison_added() {
  %r = call double @exp(double poison)
  ret void
}
