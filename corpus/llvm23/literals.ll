; In text with LLVM 23's float literals, a type that a comment names is not the literal's.

@needs_respelling = global float +inf

; EXPECT: incorrect
define double @src_rounded_to_float() {
  ret double /* not a float */ 0.1
}
define double @tgt_rounded_to_float() {
  ret double 0x3FB99999A0000000
}

; EXPECT: correct
define double @src_rounded_to_double() {
  ret double /* not a float */ 0.1
}
define double @tgt_rounded_to_double() {
  ret double 0x3FB999999999999A
}
