; NEON's shifts read the signed low byte of each count.

; EXPECT: correct
define <2 x i64> @src_architectures_agree(<2 x i64> %x, <2 x i64> %n) {
  %r = call <2 x i64> @llvm.arm.neon.vqrshifts(<2 x i64> %x, <2 x i64> %n)
  ret <2 x i64> %r
}
define <2 x i64> @tgt_architectures_agree(<2 x i64> %x, <2 x i64> %n) {
  %r = call <2 x i64> @llvm.aarch64.neon.sqrshl(<2 x i64> %x, <2 x i64> %n)
  ret <2 x i64> %r
}

; EXPECT: correct
define <4 x i32> @src_upper_count_bits_ignored(<4 x i32> %x, <4 x i32> %n) {
  %low = and <4 x i32> %n, splat (i32 255)
  %r = call <4 x i32> @llvm.aarch64.neon.uqshl(<4 x i32> %x, <4 x i32> %low)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_upper_count_bits_ignored(<4 x i32> %x, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.aarch64.neon.uqshl(<4 x i32> %x, <4 x i32> %n)
  ret <4 x i32> %r
}

; EXPECT: incorrect
define <8 x i16> @src_count_may_be_negative(<8 x i16> %x, <8 x i16> %n) {
  %r = call <8 x i16> @llvm.aarch64.neon.ushl(<8 x i16> %x, <8 x i16> %n)
  ret <8 x i16> %r
}
define <8 x i16> @tgt_count_may_be_negative(<8 x i16> %x, <8 x i16> %n) {
  %low = and <8 x i16> %n, splat (i16 15)
  %r = shl <8 x i16> %x, %low
  ret <8 x i16> %r
}

; EXPECT: incorrect
define <8 x i8> @src_rounding_does_not_wrap(<8 x i8> %x) {
  %r = call <8 x i8> @llvm.aarch64.neon.urshl(<8 x i8> %x, <8 x i8> splat (i8 -2))
  ret <8 x i8> %r
}
define <8 x i8> @tgt_rounding_does_not_wrap(<8 x i8> %x) {
  %a = add <8 x i8> %x, splat (i8 2)
  %r = lshr <8 x i8> %a, splat (i8 2)
  ret <8 x i8> %r
}

; EXPECT: correct
define <4 x i16> @src_narrowing_in_two_steps(<4 x i32> %x) {
  %r = call <4 x i16> @llvm.aarch64.neon.sqrshrun(<4 x i32> %x, i32 5)
  ret <4 x i16> %r
}
define <4 x i16> @tgt_narrowing_in_two_steps(<4 x i32> %x) {
  %a = call <4 x i32> @llvm.arm.neon.vrshifts(<4 x i32> %x, <4 x i32> splat (i32 -5))
  %r = call <4 x i16> @llvm.arm.neon.vqmovnsu(<4 x i32> %a)
  ret <4 x i16> %r
}

; EXPECT: correct
define <4 x i32> @src_insertion_is_a_rotation(<4 x i32> noundef %x) {
  %a = shl <4 x i32> %x, splat (i32 7)
  %r = call <4 x i32> @llvm.aarch64.neon.vsri(<4 x i32> %a, <4 x i32> %x, i32 25)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_insertion_is_a_rotation(<4 x i32> noundef %x) {
  %r = call <4 x i32> @llvm.fshl(<4 x i32> %x, <4 x i32> %x, <4 x i32> splat (i32 7))
  ret <4 x i32> %r
}

; The count is 1 to 8.
; EXPECT: unknown: llvm.aarch64.neon.rshrn without an immediate in the instruction's range
define <8 x i8> @src_no_such_instruction(<8 x i16> %x) {
  %r = call <8 x i8> @llvm.aarch64.neon.rshrn(<8 x i16> %x, i32 9)
  ret <8 x i8> %r
}
define <8 x i8> @tgt_no_such_instruction(<8 x i16> %x) {
  ret <8 x i8> zeroinitializer
}
