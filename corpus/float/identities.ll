; reassoc allows exact identities of real arithmetic, whose right side is defined wherever the left is.

; EXPECT: correct
define double @src_square_expanded(double noundef %x, double noundef %y) {
  %s = fadd reassoc nsz nnan ninf double %x, %y
  %r = fmul reassoc nsz nnan ninf double %s, %s
  ret double %r
}
define double @tgt_square_expanded(double noundef %x, double noundef %y) {
  %a = fmul reassoc nsz double %x, %x
  %b = fmul reassoc nsz double %x, %y
  %c = fmul reassoc nsz double %b, 2.0
  %d = fmul reassoc nsz double %y, %y
  %s = fadd reassoc nsz double %a, %c
  %r = fadd reassoc nsz double %s, %d
  ret double %r
}

; EXPECT: incorrect
define double @src_square_expanded_wrongly(double noundef %x, double noundef %y) {
  %s = fadd reassoc nsz nnan ninf double %x, %y
  %r = fmul reassoc nsz nnan ninf double %s, %s
  ret double %r
}
define double @tgt_square_expanded_wrongly(double noundef %x, double noundef %y) {
  %a = fmul reassoc nsz nnan ninf double %x, %x
  %b = fmul reassoc nsz nnan ninf double %x, %y
  %d = fmul reassoc nsz nnan ninf double %y, %y
  %s = fadd reassoc nsz nnan ninf double %a, %b
  %r = fadd reassoc nsz nnan ninf double %s, %d
  ret double %r
}

; The two constants are congruent modulo the prime 2^64 - 59.
; EXPECT: incorrect
define double @src_congruent_constants(double noundef %x) {
  %r = fadd reassoc nsz nnan ninf double %x, 0x4400000000000000
  ret double %r
}
define double @tgt_congruent_constants(double noundef %x) {
  %r = fadd reassoc nsz nnan ninf double %x, 118.0
  ret double %r
}

; EXPECT: correct
define double @src_common_denominator(double noundef %x, double noundef %y) {
  %a = fdiv reassoc nsz nnan ninf double 1.0, %x
  %b = fdiv reassoc nsz nnan ninf double 1.0, %y
  %r = fadd reassoc nsz nnan ninf double %a, %b
  ret double %r
}
define double @tgt_common_denominator(double noundef %x, double noundef %y) {
  %s = fadd reassoc nsz double %x, %y
  %p = fmul reassoc nsz double %x, %y
  %r = fdiv reassoc nsz double %s, %p
  ret double %r
}

; EXPECT: correct
define double @src_divided_by_a_sum(double noundef %x, double noundef %y, double noundef %z) {
  %s = fadd reassoc nsz nnan ninf double %x, %y
  %a = fdiv reassoc nsz nnan ninf double %z, %s
  %b = fdiv reassoc nsz nnan ninf double %x, %s
  %r = fadd reassoc nsz nnan ninf double %a, %b
  ret double %r
}
define double @tgt_divided_by_a_sum(double noundef %x, double noundef %y, double noundef %z) {
  %s = fadd reassoc nsz double %x, %y
  %t = fadd reassoc nsz double %z, %x
  %r = fdiv reassoc nsz double %t, %s
  ret double %r
}

; The new divisor is zero where x is 1.
; EXPECT: unknown: a fast-math flag
define double @src_divisor_gains_a_root(double noundef %x, double noundef %y) {
  %r = fdiv reassoc nsz nnan ninf double %y, %x
  ret double %r
}
define double @tgt_divisor_gains_a_root(double noundef %x, double noundef %y) {
  %m = fsub reassoc nsz nnan ninf double %x, 1.0
  %a = fmul reassoc nsz nnan ninf double %y, %m
  %b = fmul reassoc nsz nnan ninf double %x, %m
  %r = fdiv reassoc nsz nnan ninf double %a, %b
  ret double %r
}

; EXPECT: correct
define double @src_roots_merged(double noundef %x, double noundef %y) {
  %a = call reassoc nsz nnan ninf double @llvm.sqrt(double %x)
  %b = call reassoc nsz nnan ninf double @llvm.sqrt(double %y)
  %r = fmul reassoc nsz nnan ninf double %a, %b
  ret double %r
}
define double @tgt_roots_merged(double noundef %x, double noundef %y) {
  %p = fmul reassoc nsz double %x, %y
  %r = call reassoc nsz double @llvm.sqrt(double %p)
  ret double %r
}

; EXPECT: incorrect
define double @src_roots_of_the_negations(double noundef %x, double noundef %y) {
  %a = call reassoc nsz nnan ninf double @llvm.sqrt(double %x)
  %b = call reassoc nsz nnan ninf double @llvm.sqrt(double %y)
  %r = fdiv reassoc nsz nnan ninf double %a, %b
  ret double %r
}
define double @tgt_roots_of_the_negations(double noundef %x, double noundef %y) {
  %m = fneg reassoc nsz nnan ninf double %x
  %n = fneg reassoc nsz nnan ninf double %y
  %a = call reassoc nsz nnan ninf double @llvm.sqrt(double %m)
  %b = call reassoc nsz nnan ninf double @llvm.sqrt(double %n)
  %r = fdiv reassoc nsz nnan ninf double %a, %b
  ret double %r
}

; EXPECT: correct
define double @src_root_of_a_square(double noundef %x) {
  %p = fmul reassoc nsz nnan ninf double %x, %x
  %r = call reassoc nsz nnan ninf double @llvm.sqrt(double %p)
  ret double %r
}
define double @tgt_root_of_a_square(double noundef %x) {
  %r = call reassoc nsz nnan ninf double @llvm.fabs(double %x)
  ret double %r
}

; EXPECT: correct
define double @src_logarithm_of_a_root(double noundef %x) {
  %a = call reassoc nsz nnan ninf double @llvm.sqrt(double %x)
  %r = call reassoc nsz nnan ninf double @llvm.log(double %a)
  ret double %r
}
define double @tgt_logarithm_of_a_root(double noundef %x) {
  %a = call reassoc nsz nnan ninf double @llvm.log(double %x)
  %r = fmul reassoc nsz nnan ninf double %a, 0.5
  ret double %r
}

; A negative number has a square, and no logarithm.
; EXPECT: incorrect
define double @src_logarithm_of_a_square(double noundef %x) {
  %a = call reassoc nsz nnan ninf double @llvm.pow(double %x, double 2.0)
  %r = call reassoc nsz nnan ninf double @llvm.log(double %a)
  ret double %r
}
define double @tgt_logarithm_of_a_square(double noundef %x) {
  %a = call reassoc nsz nnan ninf double @llvm.log(double %x)
  %r = fmul reassoc nsz nnan ninf double %a, 2.0
  ret double %r
}

; EXPECT: unknown: the only difference found depends on
define double @src_logarithm_of_a_power(double noundef %x, double noundef %y) {
  %a = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %y)
  %r = call reassoc nsz nnan ninf double @llvm.log(double %a)
  ret double %r
}
define double @tgt_logarithm_of_a_power(double noundef %x, double noundef %y) {
  %a = call reassoc nsz nnan ninf double @llvm.log(double %x)
  %r = fmul reassoc nsz nnan ninf double %a, %y
  ret double %r
}

; EXPECT: correct
define double @src_powers_merged(double noundef %x, double noundef %y, double noundef %z) {
  %a = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %y)
  %b = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %z)
  %r = fmul reassoc nsz nnan ninf double %a, %b
  ret double %r
}
define double @tgt_powers_merged(double noundef %x, double noundef %y, double noundef %z) {
  %s = fadd reassoc nsz double %y, %z
  %r = call reassoc nsz double @llvm.pow(double %x, double %s)
  ret double %r
}

; The sum may be whole though its terms are not.
; EXPECT: unknown: the only difference found depends on
define double @src_power_split(double noundef %x, double noundef %y, double noundef %z) {
  %s = fadd reassoc nsz nnan ninf double %y, %z
  %r = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %s)
  ret double %r
}
define double @tgt_power_split(double noundef %x, double noundef %y, double noundef %z) {
  %a = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %y)
  %b = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %z)
  %r = fmul reassoc nsz nnan ninf double %a, %b
  ret double %r
}

; EXPECT: correct
define double @src_power_times_base(double noundef %x, double noundef %y) {
  %a = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %y)
  %r = fmul reassoc nsz nnan ninf double %a, %x
  ret double %r
}
define double @tgt_power_times_base(double noundef %x, double noundef %y) {
  %s = fadd reassoc nsz nnan ninf double %y, 1.0
  %r = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %s)
  ret double %r
}

; EXPECT: correct
define double @src_power_over_base(double noundef %x, double noundef %y) {
  %a = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %y)
  %r = fdiv reassoc nsz nnan ninf double %a, %x
  ret double %r
}
define double @tgt_power_over_base(double noundef %x, double noundef %y) {
  %s = fadd reassoc nsz nnan ninf double %y, -1.0
  %r = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %s)
  ret double %r
}

; EXPECT: correct
define double @src_bases_merged(double noundef %x, double noundef %y, double noundef %z) {
  %a = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %z)
  %b = call reassoc nsz nnan ninf double @llvm.pow(double %y, double %z)
  %r = fmul reassoc nsz nnan ninf double %a, %b
  ret double %r
}
define double @tgt_bases_merged(double noundef %x, double noundef %y, double noundef %z) {
  %p = fmul reassoc nsz double %x, %y
  %r = call reassoc nsz double @llvm.pow(double %p, double %z)
  ret double %r
}

; EXPECT: correct
define double @src_divided_by_a_power(double noundef %x, double noundef %y, double noundef %z) {
  %a = call reassoc nsz nnan ninf double @llvm.pow(double %x, double %y)
  %r = fdiv reassoc nsz nnan ninf double %z, %a
  ret double %r
}
define double @tgt_divided_by_a_power(double noundef %x, double noundef %y, double noundef %z) {
  %n = fneg reassoc nsz double %y
  %a = call reassoc nsz double @llvm.pow(double %x, double %n)
  %r = fmul reassoc nsz double %z, %a
  ret double %r
}

; EXPECT: incorrect
define double @src_exponentials_confused(double noundef %x, double noundef %y) {
  %a = call reassoc nsz nnan ninf double @llvm.exp(double %x)
  %b = call reassoc nsz nnan ninf double @llvm.exp(double %y)
  %r = fmul reassoc nsz nnan ninf double %a, %b
  ret double %r
}
define double @tgt_exponentials_confused(double noundef %x, double noundef %y) {
  %p = fmul reassoc nsz nnan ninf double %x, %y
  %r = call reassoc nsz nnan ninf double @llvm.exp(double %p)
  ret double %r
}

; As written the difference is 0, but InstCombine goes by the flags of the last subtraction.
; EXPECT: unknown: a fast-math flag
define float @src_square_of_a_cancellation(float noundef %x) {
  %a = fadd float 12582912.0, %x
  %b = fsub float %a, %x
  %d = fsub reassoc nsz float %b, %a
  %r = fmul float %d, %d
  ret float %r
}
define float @tgt_square_of_a_cancellation(float noundef %x) {
  %r = fmul float %x, %x
  ret float %r
}
