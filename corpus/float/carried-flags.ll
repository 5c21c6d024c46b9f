; nnan and ninf do not carry over to the new operations of a rewrite.

; EXPECT: unknown: the only difference found
define float @src_reciprocal_with_ninf(float %x, float %y) {
  %r = fdiv arcp ninf float %x, %y
  ret float %r
}
define float @tgt_reciprocal_with_ninf(float %x, float %y) {
  %i = fdiv arcp ninf float 1.0, %y
  %r = fmul arcp ninf float %x, %i
  ret float %r
}

; EXPECT: unknown: the only difference found
define float @src_reciprocal_with_nnan(float %x, float %y) {
  %r = fdiv arcp nnan float %x, %y
  ret float %r
}
define float @tgt_reciprocal_with_nnan(float %x, float %y) {
  %i = fdiv arcp nnan float 1.0, %y
  %r = fmul arcp nnan float %x, %i
  ret float %r
}

; EXPECT: unknown: the only difference found
define float @src_operand_may_overflow(float %x, float %y) {
  %r = fdiv fast float %x, %y
  ret float %r
}
define float @tgt_operand_may_overflow(float %x, float %y) {
  %i = fdiv arcp float 1.0, %y
  %r = fmul fast float %x, %i
  ret float %r
}

; EXPECT: correct
define float @src_reciprocal_without_them(float %x, float %y) {
  %r = fdiv fast float %x, %y
  ret float %r
}
define float @tgt_reciprocal_without_them(float %x, float %y) {
  %i = fdiv arcp float 1.0, %y
  %r = fmul arcp float %x, %i
  ret float %r
}

; EXPECT: correct
define float @src_constant_reciprocal(float %x) {
  %r = fdiv fast float %x, 3.0
  ret float %r
}
define float @tgt_constant_reciprocal(float %x) {
  %r = fmul fast float %x, 0x3FD5555560000000
  ret float %r
}

; EXPECT: unknown: the only difference found
define float @src_regrouped(float %x, float %y, float %z) {
  %a = fadd fast float %x, %y
  %r = fadd fast float %a, %z
  ret float %r
}
define float @tgt_regrouped(float %x, float %y, float %z) {
  %a = fadd fast float %y, %z
  %r = fadd fast float %x, %a
  ret float %r
}

; EXPECT: correct
define float @src_fused(float %x, float %y, float %z) {
  %a = fmul fast float %x, %y
  %r = fadd fast float %a, %z
  ret float %r
}
define float @tgt_fused(float %x, float %y, float %z) {
  %r = call fast float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}

; EXPECT: correct
define float @src_constants_folded(float %x) {
  %a = fmul fast float %x, 3.0
  %r = fmul fast float %a, 5.0
  ret float %r
}
define float @tgt_constants_folded(float %x) {
  %r = fmul fast float %x, 15.0
  ret float %r
}

; EXPECT: incorrect
define float @src_flag_gained(float %x) {
  %a = fmul reassoc float %x, 3.0
  %r = fmul reassoc float %a, 5.0
  ret float %r
}
define float @tgt_flag_gained(float %x) {
  %r = fmul reassoc ninf float %x, 15.0
  ret float %r
}
