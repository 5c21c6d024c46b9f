; Maths library functions are unknown but for their special cases.

; EXPECT: correct
define double @src_intrinsic(double noundef %x) {
  %r = call double @sin(double %x)
  ret double %r
}
define double @tgt_intrinsic(double noundef %x) {
  %r = call double @llvm.sin.f64(double %x)
  ret double %r
}

; EXPECT: incorrect
define double @src_other_function(double noundef %x) {
  %r = call double @sin(double %x)
  ret double %r
}
define double @tgt_other_function(double noundef %x) {
  %r = call double @cos(double %x)
  ret double %r
}

; EXPECT: correct
define double @src_even(double noundef %x) {
  %a = fneg double %x
  %r = call double @cos(double %a)
  ret double %r
}
define double @tgt_even(double noundef %x) {
  %r = call double @cos(double %x)
  ret double %r
}

; EXPECT: correct
define double @src_odd(double noundef %x) {
  %a = fneg double %x
  %r = call double @sin(double %a)
  ret double %r
}
define double @tgt_odd(double noundef %x) {
  %a = call double @sin(double %x)
  %r = fneg double %a
  ret double %r
}

; EXPECT: correct
define double @src_constant() {
  %r = call double @llvm.exp.f64(double 1.0)
  ret double %r
}
define double @tgt_constant() {
  ret double 0x4005BF0A8B145769
}

; EXPECT: unknown
define double @src_other_constant() {
  %r = call double @llvm.exp.f64(double 1.0)
  ret double %r
}
define double @tgt_other_constant() {
  ret double 0x4005BF0A8B14576A
}

; EXPECT: correct
define double @src_square(double noundef %x) {
  %r = call double @llvm.pow.f64(double %x, double 2.0)
  ret double %r
}
define double @tgt_square(double noundef %x) {
  %r = fmul double %x, %x
  ret double %r
}

; EXPECT: incorrect
define double @src_half_power(double noundef %x) {
  %r = call double @llvm.pow.f64(double %x, double 0.5)
  ret double %r
}
define double @tgt_half_power(double noundef %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

; EXPECT: correct
define double @src_power_of_two(i32 %n) {
  %a = sitofp i32 %n to double
  %r = call double @llvm.exp2.f64(double %a)
  ret double %r
}
define double @tgt_power_of_two(i32 %n) {
  %r = call double @llvm.ldexp.f64.i32(double 1.0, i32 %n)
  ret double %r
}

; EXPECT: correct
define i1 @src_range(double %x) {
  %a = call double @llvm.exp.f64(double %x)
  %r = fcmp olt double %a, 0.0
  ret i1 %r
}
define i1 @tgt_range(double %x) {
  ret i1 false
}

; EXPECT: correct
define float @src_root_without_errno(float noundef %x) {
  %a = call float @llvm.fabs.f32(float %x)
  %r = call float @sqrtf(float %a)
  ret float %r
}
define float @tgt_root_without_errno(float noundef %x) {
  %a = call float @llvm.fabs.f32(float %x)
  %r = call float @llvm.sqrt.f32(float %a)
  ret float %r
}

declare double @sin(double) nounwind willreturn memory(none)
declare double @cos(double) nounwind willreturn memory(none)
declare float @sqrtf(float) nounwind willreturn memory(errnomem: write)
