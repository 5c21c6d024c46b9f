; nnan, ninf and nsz bear on every call that gives a float. And C's fmin is free only to choose between two zeros.
declare float @f(float)
declare float @fminf(float, float) memory(none)

; EXPECT: incorrect: more poisonous
define <2 x float> @src_shuffle_gains_nnan(<2 x float> noundef %v) {
  %r = call <2 x float> @llvm.vector.reverse(<2 x float> %v)
  ret <2 x float> %r
}
define <2 x float> @tgt_shuffle_gains_nnan(<2 x float> noundef %v) {
  %r = call nnan <2 x float> @llvm.vector.reverse(<2 x float> %v)
  ret <2 x float> %r
}

; EXPECT: correct
define <2 x float> @src_shuffle_loses_nnan(<2 x float> noundef %v) {
  %r = call nnan <2 x float> @llvm.vector.reverse(<2 x float> %v)
  ret <2 x float> %r
}
define <2 x float> @tgt_shuffle_loses_nnan(<2 x float> noundef %v) {
  %r = call <2 x float> @llvm.vector.reverse(<2 x float> %v)
  ret <2 x float> %r
}

; EXPECT: incorrect: value mismatch
define <2 x float> @src_shuffle_gains_nsz(<2 x float> noundef %v) {
  %r = call <2 x float> @llvm.vector.reverse(<2 x float> %v)
  ret <2 x float> %r
}
define <2 x float> @tgt_shuffle_gains_nsz(<2 x float> noundef %v) {
  %r = call nsz <2 x float> @llvm.vector.reverse(<2 x float> %v)
  ret <2 x float> %r
}

; The flag speaks of the argument too.
; EXPECT: incorrect: more poisonous
define float @src_result_class_as_flag(float noundef %x) {
  %r = call nofpclass(nan) float @f(float %x)
  ret float %r
}
define float @tgt_result_class_as_flag(float noundef %x) {
  %r = call nnan float @f(float %x)
  ret float %r
}

; EXPECT: correct
define float @src_flag_as_result_class(float noundef %x) {
  %r = call nnan float @f(float %x)
  ret float %r
}
define float @tgt_flag_as_result_class(float noundef %x) {
  %r = call nofpclass(nan) float @f(float %x)
  ret float %r
}

; EXPECT: correct
define float @src_fmin_as_intrinsic(float noundef %x, float noundef %y) {
  %r = call float @fminf(float %x, float %y)
  ret float %r
}
define float @tgt_fmin_as_intrinsic(float noundef %x, float noundef %y) {
  %r = call nsz float @llvm.minnum(float %x, float %y)
  ret float %r
}

; EXPECT: correct
define float @src_fmin_of_two_zeros() {
  %r = call float @fminf(float 0.0, float -0.0)
  ret float %r
}
define float @tgt_fmin_of_two_zeros() {
  ret float 0.0
}

; EXPECT: unknown: the sign of a zero from fmin or fmax
define float @src_fmin_of_one_zero() {
  %r = call float @fminf(float 0.0, float 1.0)
  ret float %r
}
define float @tgt_fmin_of_one_zero() {
  ret float -0.0
}

; EXPECT: incorrect: value mismatch
define float @src_sine_as_cosine(float noundef %x) {
  %r = call float @llvm.sin(float %x)
  ret float %r
}
define float @tgt_sine_as_cosine(float noundef %x) {
  %r = call float @llvm.cos(float %x)
  ret float %r
}

; EXPECT: unknown: the rounding of a maths library function
define float @src_exponential_by_another_base(float noundef %x) {
  %r = call float @llvm.exp(float %x)
  ret float %r
}
define float @tgt_exponential_by_another_base(float noundef %x) {
  %m = fmul float %x, 0x3FF7154760000000
  %r = call float @llvm.exp2(float %m)
  ret float %r
}

; EXPECT: incorrect: more poisonous
define <vscale x 4 x float> @src_inactive_lanes_gain_nnan(<vscale x 4 x float> noundef %v) {
  %r = call <vscale x 4 x float> @llvm.aarch64.sve.fadd(<vscale x 4 x i1> zeroinitializer, <vscale x 4 x float> %v, <vscale x 4 x float> %v)
  ret <vscale x 4 x float> %r
}
define <vscale x 4 x float> @tgt_inactive_lanes_gain_nnan(<vscale x 4 x float> noundef %v) {
  %r = call nnan <vscale x 4 x float> @llvm.aarch64.sve.fadd(<vscale x 4 x i1> zeroinitializer, <vscale x 4 x float> %v, <vscale x 4 x float> %v)
  ret <vscale x 4 x float> %r
}
