; Maths library calls that may set errno.

declare double @cos(double)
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

; EXPECT: unknown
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

; EXPECT: unknown
define double @src_overflow_dropped(double noundef %x) {
  %r = call double @exp(double %x)
  ret double %r
}
define double @tgt_overflow_dropped(double noundef %x) {
  %r = call double @llvm.exp.f64(double %x)
  ret double %r
}
