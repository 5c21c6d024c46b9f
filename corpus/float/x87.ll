; An x86_fp80 whose integer bit contradicts its exponent is read as the x87 reads it.

; EXPECT: correct
define x86_fp80 @src_times_one(x86_fp80 noundef %x) {
  %r = fmul x86_fp80 %x, 0xK3FFF8000000000000000
  ret x86_fp80 %r
}
define x86_fp80 @tgt_times_one(x86_fp80 noundef %x) {
  ret x86_fp80 %x
}

; EXPECT: correct
define x86_fp80 @src_commuted(x86_fp80 noundef %x, x86_fp80 noundef %y) {
  %r = fadd x86_fp80 %x, %y
  ret x86_fp80 %r
}
define x86_fp80 @tgt_commuted(x86_fp80 noundef %x, x86_fp80 noundef %y) {
  %r = fadd x86_fp80 %y, %x
  ret x86_fp80 %r
}

; An unnormal is an invalid operand too.
; EXPECT: unknown: integer bit
define i1 @src_nan_test_by_fraction(x86_fp80 noundef %x) {
  %r = fcmp uno x86_fp80 %x, %x
  ret i1 %r
}
define i1 @tgt_nan_test_by_fraction(x86_fp80 noundef %x) {
  %b = bitcast x86_fp80 %x to i80
  %m = and i80 %b, u0x7FFF7FFFFFFFFFFFFFFF
  %n = icmp ugt i80 %m, u0x7FFF0000000000000000
  ret i1 %n
}

; EXPECT: correct
define i1 @src_nan_test_with_unnormals(x86_fp80 noundef %x) {
  %r = fcmp uno x86_fp80 %x, %x
  ret i1 %r
}
define i1 @tgt_nan_test_with_unnormals(x86_fp80 noundef %x) {
  %b = bitcast x86_fp80 %x to i80
  %m = and i80 %b, u0x7FFF7FFFFFFFFFFFFFFF
  %n = icmp ugt i80 %m, u0x7FFF0000000000000000
  %k = and i80 %b, u0x8000000000000000
  %clear = icmp eq i80 %k, 0
  %scaled = icmp uge i80 %m, u0x10000000000000000
  %u = and i1 %clear, %scaled
  %r = or i1 %n, %u
  ret i1 %r
}
