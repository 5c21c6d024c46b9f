; A multiplication by a power of two becomes a shift.
; EXPECT: correct
define i32 @src(i32 %x) {
  %r = mul nsw i32 %x, 8
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = shl nsw i32 %x, 3
  ret i32 %r
}
