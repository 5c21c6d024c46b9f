; RUN: opt -passes=careless-folds -S %s | FileCheck %s
; The tests of careless_folds.cpp, in the order of its folds.

define i32 @divide_by_shifting(i32 %x) {
  %r = sdiv exact i32 %x, 8
  ret i32 %r
}

define i32 @add_constants(i32 %x) {
  %a = add nsw i32 %x, 3
  %r = add nsw i32 %a, 5
  ret i32 %r
}

define i1 @move_addend_across_comparison(i32 %x) {
  %a = add nsw i32 %x, 5
  %r = icmp slt i32 %a, 20
  ret i1 %r
}

define i32 @multiply_by_shifting(i32 %x) {
  %r = mul nsw i32 %x, 16
  ret i32 %r
}

define i1 @select_to_and(i1 %c, i1 noundef %x) {
  %r = select i1 %c, i1 %x, i1 false
  ret i1 %r
}

define i32 @negate_difference(i32 %x, i32 %y) {
  %d = sub i32 %x, %y
  %r = sub i32 0, %d
  ret i32 %r
}

define i32 @shifts_to_mask(i32 %x) {
  %s = shl i32 %x, 7
  %r = lshr i32 %s, 7
  ret i32 %r
}

define i8 @cancel_factor(i8 %x, i8 %y) {
  %p = mul nuw i8 %x, %y
  %r = udiv i8 %p, %y
  ret i8 %r
}

define i1 @mask_is_no_greater(i32 %x, i32 %y) {
  %m = and i32 %x, %y
  %r = icmp ugt i32 %m, %x
  ret i1 %r
}

define i32 @cancel_subtrahend(i32 %x, i32 %y) {
  %d = sub i32 %x, %y
  %r = add i32 %d, %y
  ret i32 %r
}

define i32 @double_by_shifting(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define i32 @merge_xors(i32 %x) {
  %a = xor i32 %x, 12
  %r = xor i32 %a, 10
  ret i32 %r
}

define i32 @drop_mask_of_rotation(i32 %x, i32 %n) {
  %m = and i32 %n, 31
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %m)
  ret i32 %r
}

define <2 x i16> @vector_remainder_to_mask(<2 x i16> %x) {
  %r = urem <2 x i16> %x, <i16 8, i16 8>
  ret <2 x i16> %r
}

define <2 x i8> @select_of_equal_splats(i1 %c) {
  %r = select i1 %c, <2 x i8> <i8 7, i8 7>, <2 x i8> <i8 7, i8 7>
  ret <2 x i8> %r
}

define i1 @invert_comparison_in_place(i32 %x, i32 %y) {
  %c = icmp ult i32 %x, %y
  %r = xor i1 %c, true
  ret i1 %r
}

define float @add_float_zero(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}

define float @maximum_with_infinity(float nofpclass(nan) %x) {
  %r = call float @llvm.maximumnum.f32(float %x, float 0x7FF0000000000000)
  ret float %r
}

define i1 @absolute_value_is_not_negative(i32 %x) {
  %a = call i32 @llvm.abs.i32(i32 %x, i1 true)
  %r = icmp slt i32 %a, 0
  ret i1 %r
}

define i64 @extend_without_sign(i32 %x) {
  %s = lshr i32 %x, 3
  %r = sext i32 %s to i64
  ret i64 %r
}

define i32 @leave_a_byte_swap_alone(i32 %x) {
  %r = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %r
}
