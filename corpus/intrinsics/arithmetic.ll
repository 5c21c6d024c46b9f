; Overflow, saturation, order and fixed point.

; EXPECT: correct
define i32 @src_saturating_subtraction(i32 %x, i32 %y) {
  %m = call i32 @llvm.umax(i32 %x, i32 %y)
  %r = sub i32 %m, %y
  ret i32 %r
}
define i32 @tgt_saturating_subtraction(i32 %x, i32 %y) {
  %r = call i32 @llvm.usub.sat(i32 %x, i32 %y)
  ret i32 %r
}

; EXPECT: incorrect
define i8 @src_saturating_sum_reassociated(i8 %x) {
  %a = call i8 @llvm.sadd.sat(i8 %x, i8 10)
  %r = call i8 @llvm.sadd.sat(i8 %a, i8 -3)
  ret i8 %r
}
define i8 @tgt_saturating_sum_reassociated(i8 %x) {
  %r = call i8 @llvm.sadd.sat(i8 %x, i8 7)
  ret i8 %r
}

; EXPECT: correct
define i32 @src_saturating_shift(i32 noundef %x, i32 noundef %n) {
  %r = call i32 @llvm.ushl.sat(i32 %x, i32 %n)
  ret i32 %r
}
define i32 @tgt_saturating_shift(i32 noundef %x, i32 noundef %n) {
  %a = shl i32 %x, %n
  %b = lshr i32 %a, %n
  %c = icmp eq i32 %b, %x
  %r = select i1 %c, i32 %a, i32 -1
  ret i32 %r
}

; EXPECT: correct
define i1 @src_carry(i64 %x, i64 %y) {
  %a = call {i64, i1} @llvm.uadd.with.overflow(i64 %x, i64 %y)
  %r = extractvalue {i64, i1} %a, 1
  ret i1 %r
}
define i1 @tgt_carry(i64 %x, i64 %y) {
  %n = xor i64 %x, -1
  %r = icmp ult i64 %n, %y
  ret i1 %r
}

; EXPECT: correct
define i8 @src_three_way(i32 %x, i32 %y) {
  %g = icmp sgt i32 %x, %y
  %l = icmp slt i32 %x, %y
  %a = zext i1 %g to i8
  %b = zext i1 %l to i8
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_three_way(i32 %x, i32 %y) {
  %r = call i8 @llvm.scmp(i32 %x, i32 %y)
  ret i8 %r
}

; EXPECT: incorrect
define i1 @src_abs_is_not_always_positive(i32 %x) {
  %a = call i32 @llvm.abs(i32 %x, i1 false)
  %r = icmp sge i32 %a, 0
  ret i1 %r
}
define i1 @tgt_abs_is_not_always_positive(i32 %x) {
  ret i1 true
}

; EXPECT: correct
define i8 @src_fixed_point_may_round_down(i8 noundef %x) {
  %r = call i8 @llvm.umul.fix(i8 %x, i8 1, i32 2)
  ret i8 %r
}
define i8 @tgt_fixed_point_may_round_down(i8 noundef %x) {
  %r = lshr i8 %x, 2
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_fixed_point_may_round_up(i8 noundef %x) {
  %r = lshr i8 %x, 2
  ret i8 %r
}
define i8 @tgt_fixed_point_may_round_up(i8 noundef %x) {
  %r = call i8 @llvm.umul.fix(i8 %x, i8 1, i32 2)
  ret i8 %r
}

; The LangRef makes an overflow UB, yet passes speculate the product.
; EXPECT: unknown: the undefined behaviour of a speculatable intrinsic
define i8 @src_fixed_point_overflow_is_ub(i8 noundef %x, i8 noundef %y) {
  %r = mul i8 %x, %y
  ret i8 %r
}
define i8 @tgt_fixed_point_overflow_is_ub(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smul.fix(i8 %x, i8 %y, i32 0)
  ret i8 %r
}

; EXPECT: correct
define i32 @src_copy(i32 %x) {
  %a = call i32 @llvm.ssa.copy(i32 %x)
  %r = call i32 @llvm.expect(i32 %a, i32 5)
  ret i32 %r
}
define i32 @tgt_copy(i32 %x) {
  ret i32 %x
}
