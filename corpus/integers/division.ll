; Division rounds toward zero, and traps.

; EXPECT: incorrect
define i32 @src_sdiv_as_shift(i32 %x) {
  %r = sdiv i32 %x, 4
  ret i32 %r
}
define i32 @tgt_sdiv_as_shift(i32 %x) {
  %r = ashr i32 %x, 2
  ret i32 %r
}

; EXPECT: correct
define i32 @src_exact_sdiv_as_shift(i32 %x) {
  %r = sdiv exact i32 %x, 4
  ret i32 %r
}
define i32 @tgt_exact_sdiv_as_shift(i32 %x) {
  %r = ashr exact i32 %x, 2
  ret i32 %r
}

; INT_MIN / -1 is UB, where the negation wraps.
; EXPECT: incorrect
define i32 @src_negation_as_sdiv(i32 noundef %x) {
  %r = sub i32 0, %x
  ret i32 %r
}
define i32 @tgt_negation_as_sdiv(i32 noundef %x) {
  %r = sdiv i32 %x, -1
  ret i32 %r
}
