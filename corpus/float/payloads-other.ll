; The LangRef does not name this target's extra NaN payloads.
target triple = "riscv64"

; EXPECT: unknown: the NaN payloads of this target
define i32 @src_no_new_payload_bits(float noundef %x) {
  ret i32 0
}
define i32 @tgt_no_new_payload_bits(float noundef %x) {
  %r = fadd float %x, 1.0
  %b = bitcast float %r to i32
  %a = bitcast float %x to i32
  %o = xor i32 %a, -1
  %k = and i32 %b, %o
  %p = and i32 %k, 4194303
  %n = fcmp uno float %r, 0.0
  %s = select i1 %n, i32 %p, i32 0
  ret i32 %s
}

; EXPECT: unknown: the NaN payloads of this target
define float @src_payload_of_ones() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt_payload_of_ones() {
  ret float 0x7FFFFFFFE0000000
}

; EXPECT: correct
define float @src_commuted(float noundef %x, float noundef %y) {
  %r = fmul float %x, %y
  ret float %r
}
define float @tgt_commuted(float noundef %x, float noundef %y) {
  %r = fmul float %y, %x
  ret float %r
}

; EXPECT: incorrect
define float @src_gains_nnan(float noundef %x, float noundef %y) {
  %r = fmul float %x, %y
  ret float %r
}
define float @tgt_gains_nnan(float noundef %x, float noundef %y) {
  %r = fmul nnan float %x, %y
  ret float %r
}
