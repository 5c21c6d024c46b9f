; The flags that allow rewrites prove what they allow. Anything else is unknown, unless no rewrite comes near it.

; EXPECT: correct
define float @src_regroup(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_regroup(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %y, %z
  %r = fadd reassoc float %x, %a
  ret float %r
}

; EXPECT: correct
define float @src_regroup_fast(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd fast float %x, %y
  %r = fadd fast float %a, %z
  ret float %r
}
define float @tgt_regroup_fast(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nsz arcp contract afn float %y, %z
  %r = fadd reassoc nsz arcp contract afn float %x, %a
  ret float %r
}

; EXPECT: correct
define float @src_regroup_and_drop(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_regroup_and_drop(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %y, %z
  %r = fadd float %x, %a
  ret float %r
}

; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_regroup_one_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_regroup_one_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %y, %z
  %r = fadd reassoc float %x, %a
  ret float %r
}

; EXPECT: incorrect
define float @src_gain_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd float %a, %z
  ret float %r
}
define float @tgt_gain_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}

; EXPECT: unknown: the target has a fast-math flag that the source may not have
define float @src_spread_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_spread_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}

; EXPECT: correct
define float @src_drop_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_drop_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}

; EXPECT: incorrect
define float @src_gain_nnan(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_gain_nnan(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nnan float %y, %z
  %r = fadd reassoc nnan float %x, %a
  ret float %r
}

; EXPECT: incorrect
define float @src_other_sum(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd fast float %x, %y
  %r = fadd fast float %a, %z
  ret float %r
}
define float @tgt_other_sum(float noundef %x, float noundef %y, float noundef %z) {
  %a = fsub fast float %y, %z
  %r = fadd fast float %x, %a
  ret float %r
}

; EXPECT: correct
define float @src_cancel(float noundef %x, float noundef %y) {
  %a = fadd reassoc nsz float %x, %y
  %r = fsub reassoc nsz float %a, %y
  ret float %r
}
define float @tgt_cancel(float noundef %x, float noundef %y) {
  ret float %x
}

; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_zero_needs_nsz(float noundef %x) {
  %r = fadd reassoc float %x, 0.0
  ret float %r
}
define float @tgt_zero_needs_nsz(float noundef %x) {
  ret float %x
}

; EXPECT: correct
define float @src_factor(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %x, %y
  %b = fmul fast float %x, %z
  %r = fadd fast float %a, %b
  ret float %r
}
define float @tgt_factor(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nsz arcp contract afn float %y, %z
  %r = fmul reassoc nsz arcp contract afn float %a, %x
  ret float %r
}

; EXPECT: correct
define double @src_fold_constants(double noundef %x) {
  %a = fmul reassoc double %x, 0.1
  %r = fmul reassoc double %a, 3.0
  ret double %r
}
define double @tgt_fold_constants(double noundef %x) {
  %r = fmul reassoc double %x, 0x3FD3333333333334
  ret double %r
}

; EXPECT: correct
define double @src_reciprocal(double noundef %x) {
  %r = fdiv arcp double %x, 3.0
  ret double %r
}
define double @tgt_reciprocal(double noundef %x) {
  %r = fmul arcp double %x, 0x3FD5555555555555
  ret double %r
}

; EXPECT: correct
define float @src_contract(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul contract float %x, %y
  %r = fsub contract float %z, %a
  ret float %r
}
define float @tgt_contract(float noundef %x, float noundef %y, float noundef %z) {
  %a = fneg float %x
  %r = call float @llvm.fma.f32(float %a, float %y, float %z)
  ret float %r
}

; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_contract_does_not_regroup(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd contract float %x, %y
  %r = fadd contract float %a, %z
  ret float %r
}
define float @tgt_contract_does_not_regroup(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd contract float %y, %z
  %r = fadd contract float %x, %a
  ret float %r
}

; EXPECT: correct
define float @src_reduce(<3 x float> noundef %v) {
  %x = extractelement <3 x float> %v, i32 0
  %y = extractelement <3 x float> %v, i32 1
  %z = extractelement <3 x float> %v, i32 2
  %a = fadd fast float %y, %z
  %r = fadd fast float %x, %a
  ret float %r
}
define float @tgt_reduce(<3 x float> noundef %v) {
  %r = call reassoc nsz arcp contract afn float @llvm.vector.reduce.fadd.v3f32(float 0.0, <3 x float> %v)
  ret float %r
}

; EXPECT: correct
define double @src_exponentials(double noundef %x, double noundef %y) {
  %a = call reassoc double @llvm.exp.f64(double %x)
  %b = call reassoc double @llvm.exp.f64(double %y)
  %r = fmul reassoc double %a, %b
  ret double %r
}
define double @tgt_exponentials(double noundef %x, double noundef %y) {
  %a = fadd reassoc double %x, %y
  %r = call reassoc double @llvm.exp.f64(double %a)
  ret double %r
}

; EXPECT: correct
define double @src_root_squared(double noundef %x) {
  %a = call fast double @llvm.sqrt.f64(double %x)
  %r = fmul fast double %a, %a
  ret double %r
}
define double @tgt_root_squared(double noundef %x) {
  ret double %x
}

; EXPECT: unknown: a fast-math flag that allows rewrites
define double @src_root_of_square(double noundef %x) {
  %a = fmul fast double %x, %x
  %r = call fast double @llvm.sqrt.f64(double %a)
  ret double %r
}
define double @tgt_root_of_square(double noundef %x) {
  ret double %x
}

; EXPECT: correct
define float @src_square_of_undef(float %x) {
  %r = call fast float @llvm.pow.f32(float %x, float 3.0)
  ret float %r
}
define float @tgt_square_of_undef(float %x) {
  %a = fmul reassoc nsz arcp contract afn float %x, %x
  %r = fmul reassoc nsz arcp contract afn float %a, %x
  ret float %r
}

; EXPECT: correct
define double @src_fold_quotient(double noundef %x) {
  %a = fdiv reassoc double %x, 2.2
  %r = fmul reassoc double %a, 3.0
  ret double %r
}
define double @tgt_fold_quotient(double noundef %x) {
  %r = fmul reassoc double %x, 1.3636363636363635
  ret double %r
}

; EXPECT: incorrect
define double @src_fold_quotient_wrongly(double noundef %x) {
  %a = fdiv reassoc double %x, 2.2
  %r = fmul reassoc double %a, 3.0
  ret double %r
}
define double @tgt_fold_quotient_wrongly(double noundef %x) {
  %r = fmul reassoc double %x, 1.3636
  ret double %r
}

; Where x is 0, y may be negative.
; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_out_of_root(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %x, %x
  %b = fmul fast float %a, %y
  %r = call fast float @llvm.sqrt.f32(float %b)
  ret float %r
}
define float @tgt_out_of_root(float noundef %x, float noundef %y, float noundef %z) {
  %a = call fast float @llvm.fabs.f32(float %x)
  %b = call fast float @llvm.sqrt.f32(float %y)
  %r = fmul fast float %a, %b
  ret float %r
}

; EXPECT: correct
define double @src_other_base(double noundef %x) {
  %r = call fast double @llvm.pow.f64(double 7.0, double %x)
  ret double %r
}
define double @tgt_other_base(double noundef %x) {
  %a = fmul reassoc nsz arcp contract afn double %x, 2.807354922057604
  %r = call reassoc nsz arcp contract afn double @llvm.exp2.f64(double %a)
  ret double %r
}

; EXPECT: incorrect
define float @src_bug_beside_a_flag(ptr %p, float noundef %x, float noundef %y) {
  store float %x, ptr %p
  %r = fadd fast float %x, %y
  ret float %r
}
define float @tgt_bug_beside_a_flag(ptr %p, float noundef %x, float noundef %y) {
  store float %y, ptr %p
  %r = fadd fast float %x, %y
  ret float %r
}

; EXPECT: unknown: a fast-math attribute of the function
define float @src_flag_from_attribute(float noundef %x, float noundef %y, float noundef %z) "no-signed-zeros-fp-math"="true" {
  %c = fcmp olt float %x, %y
  %r = select i1 %c, float %x, float %y
  ret float %r
}
define float @tgt_flag_from_attribute(float noundef %x, float noundef %y, float noundef %z) "no-signed-zeros-fp-math"="true" {
  %c = fcmp olt float %x, %y
  %r = select nsz i1 %c, float %x, float %y
  ret float %r
}

; No rewrite crosses a fence.
; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_across_fence(float %a, float %b, float %c) {
  %s = fadd reassoc nsz float %a, %b
  %f = call float @llvm.arithmetic.fence(float %s)
  %r = fadd reassoc nsz float %f, %c
  ret float %r
}
define float @tgt_across_fence(float %a, float %b, float %c) {
  %s = fadd reassoc nsz float %b, %c
  %r = fadd reassoc nsz float %s, %a
  ret float %r
}

; Without the fence, a later pass may regroup the sum.
; EXPECT: incorrect
define float @src_fence_dropped(float %a, float %b, float %c) {
  %s = fadd reassoc nsz float %a, %b
  %f = call float @llvm.arithmetic.fence(float %s)
  %r = fadd reassoc nsz float %f, %c
  ret float %r
}
define float @tgt_fence_dropped(float %a, float %b, float %c) {
  %s = fadd reassoc nsz float %a, %b
  %r = fadd reassoc nsz float %s, %c
  ret float %r
}

; Each side of a fence may be rewritten.
; EXPECT: correct
define float @src_beside_fence(float %a, float %b, float %c) {
  %s = fadd reassoc float %a, %b
  %t = fadd reassoc float %s, %c
  %r = call float @llvm.arithmetic.fence(float %t)
  ret float %r
}
define float @tgt_beside_fence(float %a, float %b, float %c) {
  %s = fadd reassoc float %b, %c
  %t = fadd reassoc float %s, %a
  %r = call float @llvm.arithmetic.fence(float %t)
  ret float %r
}

; The constant counts once, though the rest of its sum cancels.
; EXPECT: incorrect
define float @src_constant_counted_twice(float %x, float %y) {
  %a = fadd reassoc float %x, 1.0
  %b = fsub reassoc float %a, %x
  %r = fadd reassoc nsz float %b, %y
  ret float %r
}
define float @tgt_constant_counted_twice(float %x, float %y) {
  %r = fadd float %y, 2.0
  ret float %r
}

; Two negative factors have no roots.
; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_root_split(float %x, float %y) {
  %a = fmul fast float %x, %y
  %r = call fast float @llvm.sqrt(float %a)
  ret float %r
}
define float @tgt_root_split(float %x, float %y) {
  %a = call fast float @llvm.sqrt(float %x)
  %b = call fast float @llvm.sqrt(float %y)
  %r = fmul fast float %a, %b
  ret float %r
}

; A negative number has no logarithm.
; EXPECT: incorrect
define float @src_new_logarithm(float %x, float %y) {
  %a = fmul fast float %x, %y
  ret float %a
}
define float @tgt_new_logarithm(float %x, float %y) {
  %a = call fast float @llvm.log(float %x)
  %b = call fast float @llvm.exp(float %a)
  %r = fmul fast float %b, %y
  ret float %r
}

; The new divisor may be zero.
; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_new_divisor(float %x, float %y) {
  %a = fadd fast float %x, %y
  ret float %a
}
define float @tgt_new_divisor(float %x, float %y) {
  %a = fdiv fast float %x, %y
  %b = fadd fast float %a, 1.0
  %r = fmul fast float %b, %y
  ret float %r
}

; The two exponents are one float, but only one is odd.
; EXPECT: unknown: the rounding of a maths library function
define float @src_large_exponent(float %x) {
  %a = call afn float @llvm.powi(float %x, i32 16777217)
  ret float %a
}
define float @tgt_large_exponent(float %x) {
  %a = call afn float @llvm.powi(float %x, i32 16777216)
  ret float %a
}

; The target allows a larger error.
; EXPECT: incorrect
define float @src_looser_fpmath(float %x, float %y) {
  %a = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %a
}
define float @tgt_looser_fpmath(float %x, float %y) {
  %a = fdiv float %x, %y, !fpmath !{float 250.0}
  ret float %a
}

; The target allows a smaller error.
; EXPECT: correct
define float @src_tighter_fpmath(float %x, float %y) {
  %a = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %a
}
define float @tgt_tighter_fpmath(float %x, float %y) {
  %a = fdiv float %x, %y, !fpmath !{float 1.0}
  ret float %a
}

; Passes may read the attribute as nnan.
; EXPECT: unknown: the target has a fast-math attribute
define float @src_new_attribute(float %x, float %y) {
  %a = fadd float %x, %y
  ret float %a
}
define float @tgt_new_attribute(float %x, float %y) "no-nans-fp-math"="true" {
  %a = fadd float %x, %y
  ret float %a
}

; Only one of the two quotients has the flag.
; EXPECT: incorrect
define float @src_merged_flags(float %a, float %b, i1 %c) {
  br i1 %c, label %x, label %y
x:
  %s = fdiv float %a, %b
  ret float %s
y:
  %t = fdiv arcp float %a, %b
  ret float %t
}
define float @tgt_merged_flags(float %a, float %b, i1 %c) {
  %t = fdiv arcp float %a, %b
  ret float %t
}

; Fused or not, the source may do the same.
; EXPECT: correct
define float @src_contract_to_fmuladd(float %a, float %b, float %c) {
  %t = fmul contract float %a, %b
  %r = fadd contract float %t, %c
  ret float %r
}
define float @tgt_contract_to_fmuladd(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd(float %a, float %b, float %c)
  ret float %r
}

; The two differ at -0 and -infinity.
; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_power_to_root(float %a) {
  %r = call afn float @llvm.pow(float %a, float 0.5)
  ret float %r
}
define float @tgt_power_to_root(float %a) {
  %r = call afn float @llvm.sqrt(float %a)
  ret float %r
}

; 0 / 0 is a NaN.
; EXPECT: unknown: a fast-math flag that allows rewrites
define float @src_quotient_cancelled(float noundef %a) {
  %r = fdiv reassoc nsz float %a, %a
  ret float %r
}
define float @tgt_quotient_cancelled(float noundef %a) {
  ret float 1.0
}
