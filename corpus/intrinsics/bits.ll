; Counting and moving bits.

; EXPECT: correct
define i16 @src_parallel_count(i16 noundef %x) {
  %a = lshr i16 %x, 1
  %b = and i16 %a, 21845
  %c = sub i16 %x, %b
  %d = and i16 %c, 13107
  %e = lshr i16 %c, 2
  %f = and i16 %e, 13107
  %g = add i16 %d, %f
  %h = lshr i16 %g, 4
  %i = add i16 %g, %h
  %j = and i16 %i, 3855
  %k = mul i16 %j, 257
  %r = lshr i16 %k, 8
  ret i16 %r
}
define i16 @tgt_parallel_count(i16 noundef %x) {
  %r = call i16 @llvm.ctpop(i16 %x)
  ret i16 %r
}

; EXPECT: correct
define i1 @src_power_of_two_or_zero(i64 %x) {
  %a = add i64 %x, -1
  %b = and i64 %a, %x
  %r = icmp eq i64 %b, 0
  ret i1 %r
}
define i1 @tgt_power_of_two_or_zero(i64 %x) {
  %n = call i64 @llvm.ctpop(i64 %x)
  %r = icmp ult i64 %n, 2
  ret i1 %r
}

; EXPECT: correct
define i37 @src_reversed_leading_zeros(i37 %x) {
  %a = call i37 @llvm.bitreverse(i37 %x)
  %r = call i37 @llvm.ctlz(i37 %a, i1 false)
  ret i37 %r
}
define i37 @tgt_reversed_leading_zeros(i37 %x) {
  %r = call i37 @llvm.cttz(i37 %x, i1 false)
  ret i37 %r
}

; EXPECT: incorrect
define i32 @src_zero_becomes_poison(i32 %x) {
  %r = call i32 @llvm.ctlz(i32 %x, i1 false)
  ret i32 %r
}
define i32 @tgt_zero_becomes_poison(i32 %x) {
  %r = call i32 @llvm.ctlz(i32 %x, i1 true)
  ret i32 %r
}

; EXPECT: correct
define i32 @src_rotate(i32 %x, i32 %n) {
  %l = and i32 %n, 31
  %m = sub i32 0, %n
  %k = and i32 %m, 31
  %a = shl i32 %x, %l
  %b = lshr i32 %x, %k
  %r = or i32 %a, %b
  ret i32 %r
}
define i32 @tgt_rotate(i32 %x, i32 %n) {
  %r = call i32 @llvm.fshl(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}

; They differ where the amount is 0.
; EXPECT: incorrect
define i32 @src_funnel_by_negation(i32 %x, i32 %y, i32 %n) {
  %r = call i32 @llvm.fshl(i32 %x, i32 %y, i32 %n)
  ret i32 %r
}
define i32 @tgt_funnel_by_negation(i32 %x, i32 %y, i32 %n) {
  %m = sub i32 0, %n
  %r = call i32 @llvm.fshr(i32 %x, i32 %y, i32 %m)
  ret i32 %r
}

; EXPECT: incorrect
define i8 @src_unused_half_is_poison(i8 %x, i8 %y) {
  ret i8 %x
}
define i8 @tgt_unused_half_is_poison(i8 %x, i8 %y) {
  %r = call i8 @llvm.fshl(i8 %x, i8 %y, i8 0)
  ret i8 %r
}

; EXPECT: correct
define i64 @src_carryless_commutes(i64 %x, i64 %y) {
  %r = call i64 @llvm.clmul(i64 %x, i64 %y)
  ret i64 %r
}
define i64 @tgt_carryless_commutes(i64 %x, i64 %y) {
  %r = call i64 @llvm.clmul(i64 %y, i64 %x)
  ret i64 %r
}
