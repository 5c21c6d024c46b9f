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

; EXPECT: unknown: the rounding of a maths library function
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

declare float @fminf(float, float)

; fmin is free only to choose between two zeros.
; EXPECT: correct
define float @src_minnum_to_library(float %x) {
  %a = call nnan float @llvm.minnum(float %x, float 1.0)
  ret float %a
}
define float @tgt_minnum_to_library(float %x) {
  %a = call nnan float @fminf(float %x, float 1.0)
  ret float %a
}

declare float @exp10f(float)
declare float @logf(float)

; LLVM folds this even for a target that has no exp10f.
; EXPECT: unknown: the library function exp10f
define float @src_name_of_another_target(float %x) {
  %e = call fast float @exp10f(float %x)
  %r = call fast float @logf(float %e)
  ret float %r
}
define float @tgt_name_of_another_target(float %x) {
  %r = fmul fast float %x, 0x40026BB1C0000000
  ret float %r
}

declare <2 x double> @_ZGVbN2v_sin(<2 x double>)

; A vectoriser calls the vector form of a function.
; EXPECT: unknown: the vector function @_ZGVbN2v_sin
define <2 x double> @src_vector_form(<2 x double> noundef %x) {
  %r = call <2 x double> @llvm.sin(<2 x double> %x)
  ret <2 x double> %r
}
define <2 x double> @tgt_vector_form(<2 x double> noundef %x) {
  %r = call <2 x double> @_ZGVbN2v_sin(<2 x double> %x)
  ret <2 x double> %r
}

define double @nearbyint(double %x) {
  %r = fadd double %x, 1.0
  ret double %r
}

; Inlining takes the module's own definition.
; EXPECT: unknown: a maths function that the module defines
define double @src_own_definition(double %x) {
  %r = call double @nearbyint(double %x)
  ret double %r
}
define double @tgt_own_definition(double %x) {
  %r = fadd double %x, 1.0
  ret double %r
}

; EXPECT: correct
define float @src_powers_merged(float noundef %x) {
  %a = call float @llvm.powi(float %x, i32 7)
  %b = call float @llvm.powi(float %x, i32 7)
  %r = fsub float %a, %b
  ret float %r
}
define float @tgt_powers_merged(float noundef %x) {
  %a = call float @llvm.powi(float %x, i32 7)
  %r = fsub float %a, %a
  ret float %r
}

; Each call may multiply in another order.
; EXPECT: unknown: the rounding of a maths library function
define float @src_power_repeated(float noundef %x) {
  %a = call float @llvm.powi(float %x, i32 7)
  %r = fsub float %a, %a
  ret float %r
}
define float @tgt_power_repeated(float noundef %x) {
  %a = call float @llvm.powi(float %x, i32 7)
  %b = call float @llvm.powi(float %x, i32 7)
  %r = fsub float %a, %b
  ret float %r
}
