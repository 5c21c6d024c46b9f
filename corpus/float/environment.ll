; Rounding modes, exceptions and denormal modes.

; EXPECT: correct
define float @src_subtract_zero(float noundef nofpclass(snan) %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub.f32(float %x, float 0.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_subtract_zero(float noundef nofpclass(snan) %x) strictfp {
  ret float %x
}

; EXPECT: incorrect
define float @src_subtract_zero_downward(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub.f32(float %x, float 0.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_subtract_zero_downward(float noundef %x) strictfp {
  ret float %x
}

; EXPECT: incorrect
define float @src_subtract_zero_dynamic(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub.f32(float %x, float 0.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_subtract_zero_dynamic(float noundef %x) strictfp {
  ret float %x
}

; EXPECT: correct
define float @src_exact_constants() strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_exact_constants() strictfp {
  ret float 3.0
}

; EXPECT: incorrect: floating-point environment differs
define float @src_drop_exception() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_drop_exception() strictfp {
  ret float 0x3FD5555560000000
}

; EXPECT: correct
define float @src_hide_exception() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.tonearest", metadata !"fpexcept.maytrap") strictfp
  ret float %r
}
define float @tgt_hide_exception() strictfp {
  ret float 0x3FD5555560000000
}

; EXPECT: correct
define float @src_commute(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_commute(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fmul.f32(float %y, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}

; EXPECT: correct
define i1 @src_flushed_input(float noundef %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}
define i1 @tgt_flushed_input(float noundef %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; EXPECT: incorrect
define i1 @src_kept_input(float noundef %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}
define i1 @tgt_kept_input(float noundef %x) {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; EXPECT: correct
define float @src_flushed_result() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fmul float 0x3810000000000000, -0.5
  ret float %r
}
define float @tgt_flushed_result() "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret float -0.0
}

; EXPECT: incorrect
define float @src_flushed_to_wrong_zero() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fmul float 0x3810000000000000, -0.5
  ret float %r
}
define float @tgt_flushed_to_wrong_zero() "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret float 0.0
}

; EXPECT: correct
define float @src_stated_mode_is_the_actual_one(float noundef %x, float noundef %y, float noundef %z) strictfp {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore")
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_stated_mode_is_the_actual_one(float noundef %x, float noundef %y, float noundef %z) strictfp {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore")
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %y, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret float %r
}

; A constrained intrinsic never gives a signalling NaN.
; EXPECT: unknown: the quieting of a signalling NaN
define float @src_signalling_passed_on(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fadd(float %x, float -0.0, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_signalling_passed_on(float %x) strictfp {
  ret float %x
}

; Rounding upwards is not symmetric.
; EXPECT: unknown: the rounding of a maths library function
define double @src_odd_function_upward(double %x) strictfp {
  %n = fneg double %x
  %r = call double @llvm.experimental.constrained.sin(double %n, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret double %r
}
define double @tgt_odd_function_upward(double %x) strictfp {
  %r = call double @llvm.experimental.constrained.sin(double %x, metadata !"round.upward", metadata !"fpexcept.ignore")
  %n = fneg double %r
  ret double %n
}
