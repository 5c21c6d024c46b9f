; Identities of IEEE arithmetic, and near misses.

; EXPECT: correct
define float @src_commute(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_commute(float %x, float %y) {
  %r = fadd float %y, %x
  ret float %r
}

; EXPECT: incorrect
define float @src_commute_difference(float %x, float %y) {
  %r = fsub float %x, %y
  ret float %r
}
define float @tgt_commute_difference(float %x, float %y) {
  %r = fsub float %y, %x
  ret float %r
}

; EXPECT: correct
define float @src_add_negative_zero(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}
define float @tgt_add_negative_zero(float %x) {
  ret float %x
}

; EXPECT: incorrect
define float @src_add_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_add_zero(float %x) {
  ret float %x
}

; EXPECT: correct
define float @src_add_zero_nsz(float %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}
define float @tgt_add_zero_nsz(float %x) {
  ret float %x
}

; EXPECT: incorrect
define float @src_negate_difference(float %x, float %y) {
  %a = fsub float %x, %y
  %r = fneg float %a
  ret float %r
}
define float @tgt_negate_difference(float %x, float %y) {
  %r = fsub float %y, %x
  ret float %r
}

; EXPECT: correct
define float @src_negate_difference_nsz(float %x, float %y) {
  %a = fsub float %x, %y
  %r = fneg nsz float %a
  ret float %r
}
define float @tgt_negate_difference_nsz(float %x, float %y) {
  %r = fsub nsz float %y, %x
  ret float %r
}

; EXPECT: correct
define double @src_negate_factors(double noundef %x, double noundef %y) {
  %a = fneg double %x
  %b = fneg double %y
  %r = fdiv double %a, %b
  ret double %r
}
define double @tgt_negate_factors(double noundef %x, double noundef %y) {
  %r = fdiv double %x, %y
  ret double %r
}

; EXPECT: correct
define double @src_halve(double noundef %x) {
  %r = fdiv double %x, 2.0
  ret double %r
}
define double @tgt_halve(double noundef %x) {
  %r = fmul double %x, 0.5
  ret double %r
}

; EXPECT: incorrect
define double @src_third(double noundef %x) {
  %r = fdiv double %x, 3.0
  ret double %r
}
define double @tgt_third(double noundef %x) {
  %r = fmul double %x, 0x3FD5555555555555
  ret double %r
}

; EXPECT: incorrect
define float @src_regroup(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd float %a, %z
  ret float %r
}
define float @tgt_regroup(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %y, %z
  %r = fadd float %x, %a
  ret float %r
}

; EXPECT: incorrect
define float @src_self_difference(float noundef %x) {
  %r = fsub float %x, %x
  ret float %r
}
define float @tgt_self_difference(float noundef %x) {
  ret float 0.0
}

; EXPECT: correct
define float @src_self_difference_nnan(float noundef %x) {
  %r = fsub nnan float %x, %x
  ret float %r
}
define float @tgt_self_difference_nnan(float noundef %x) {
  ret float 0.0
}

; EXPECT: correct
define double @src_self_quotient_nnan(double noundef %x) {
  %r = fdiv nnan double %x, %x
  ret double %r
}
define double @tgt_self_quotient_nnan(double noundef %x) {
  ret double 1.0
}

; EXPECT: incorrect
define float @src_add_nnan(float %x, float %y) {
  %r = fmul float %x, %y
  ret float %r
}
define float @tgt_add_nnan(float %x, float %y) {
  %r = fmul nnan float %x, %y
  ret float %r
}

; EXPECT: correct
define i1 @src_square_is_not_negative(double noundef %x) {
  %a = fmul double %x, %x
  %r = fcmp olt double %a, 0.0
  ret i1 %r
}
define i1 @tgt_square_is_not_negative(double noundef %x) {
  ret i1 false
}

; EXPECT: incorrect
define float @src_fuse(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul float %x, %y
  %r = fadd float %a, %z
  ret float %r
}
define float @tgt_fuse(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}

; EXPECT: correct
define float @src_fmuladd_fused(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fmuladd_fused(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}

; EXPECT: correct
define float @src_fmuladd_apart(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fmuladd_apart(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul float %x, %y
  %r = fadd float %a, %z
  ret float %r
}

; EXPECT: incorrect
define float @src_fma_to_fmuladd(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fma_to_fmuladd(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  ret float %r
}

; EXPECT: correct
define double @src_remainder_sign(double noundef %x, double noundef %y) {
  %a = fneg double %y
  %r = frem double %x, %a
  ret double %r
}
define double @tgt_remainder_sign(double noundef %x, double noundef %y) {
  %r = frem double %x, %y
  ret double %r
}

; EXPECT: correct
define x86_fp80 @src_wide_one(x86_fp80 %x) {
  %r = fmul x86_fp80 %x, 0xK3FFF8000000000000000
  ret x86_fp80 %r
}
define x86_fp80 @tgt_wide_one(x86_fp80 %x) {
  ret x86_fp80 %x
}

; EXPECT: incorrect
define fp128 @src_wide_square(fp128 %x) {
  %r = fmul fp128 %x, %x
  ret fp128 %r
}
define fp128 @tgt_wide_square(fp128 %x) {
  ret fp128 %x
}

; EXPECT: unsupported: ppc_fp128
define ppc_fp128 @src_double_double(ppc_fp128 %x, ppc_fp128 %y) {
  %r = fadd ppc_fp128 %x, %y
  ret ppc_fp128 %r
}
define ppc_fp128 @tgt_double_double(ppc_fp128 %x, ppc_fp128 %y) {
  %r = fadd ppc_fp128 %y, %x
  ret ppc_fp128 %r
}

; EXPECT: correct
define double @src_undef_with_undef() {
  %r = fadd double undef, undef
  ret double %r
}
define double @tgt_undef_with_undef() {
  ret double undef
}

; A division by 1 may change a NaN, and the selection does not.
; EXPECT: incorrect
define double @src_select_an_operand(i1 noundef %c, double noundef %x, double noundef %y) {
  %a = fdiv double %x, %y
  %r = select i1 %c, double %a, double %x
  ret double %r
}
define double @tgt_select_an_operand(i1 noundef %c, double noundef %x, double noundef %y) {
  %a = select i1 %c, double %y, double 1.0
  %r = fdiv double %x, %a
  ret double %r
}

; EXPECT: correct
define double @src_select_a_divisor(i1 noundef %c, double noundef %x, double noundef %y, double noundef %z) {
  %a = fdiv double %x, %y
  %b = fdiv double %x, %z
  %r = select i1 %c, double %a, double %b
  ret double %r
}
define double @tgt_select_a_divisor(i1 noundef %c, double noundef %x, double noundef %y, double noundef %z) {
  %a = select i1 %c, double %y, double %z
  %r = fdiv double %x, %a
  ret double %r
}

; EXPECT: incorrect
define float @src_gains_ninf(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_gains_ninf(float %x, float %y) {
  %r = fadd ninf float %x, %y
  ret float %r
}

; The exponent of a NaN is unspecified, but not undef.
; EXPECT: correct
define i32 @src_frozen_exponent(float noundef %x) {
  %s = call { float, i32 } @llvm.frexp(float %x)
  %e = extractvalue { float, i32 } %s, 1
  %r = freeze i32 %e
  ret i32 %r
}
define i32 @tgt_frozen_exponent(float noundef %x) {
  %s = call { float, i32 } @llvm.frexp(float %x)
  %e = extractvalue { float, i32 } %s, 1
  ret i32 %e
}
