; A flag justifies a rewrite, and a rewrite may not invent one.

; EXPECT: correct
define i1 @src_increment_is_greater(i32 %x) {
  %y = add nsw i32 %x, 1
  %r = icmp sgt i32 %y, %x
  ret i1 %r
}
define i1 @tgt_increment_is_greater(i32 %x) {
  ret i1 true
}

; EXPECT: incorrect
define i1 @src_increment_may_wrap(i32 %x) {
  %y = add i32 %x, 1
  %r = icmp sgt i32 %y, %x
  ret i1 %r
}
define i1 @tgt_increment_may_wrap(i32 %x) {
  ret i1 true
}

; EXPECT: incorrect
define i16 @src_reassociation_keeps_nsw(i16 %x, i16 %y, i16 %z) {
  %a = add nsw i16 %x, %y
  %r = add nsw i16 %a, %z
  ret i16 %r
}
define i16 @tgt_reassociation_keeps_nsw(i16 %x, i16 %y, i16 %z) {
  %a = add nsw i16 %y, %z
  %r = add nsw i16 %x, %a
  ret i16 %r
}

; EXPECT: correct
define i64 @src_exact_shift_back(i64 %x, i64 %n) {
  %a = lshr exact i64 %x, %n
  %r = shl i64 %a, %n
  ret i64 %r
}
define i64 @tgt_exact_shift_back(i64 %x, i64 %n) {
  ret i64 %x
}

; EXPECT: correct
define i33 @src_disjoint_or_is_add(i33 %x, i33 %y) {
  %r = or disjoint i33 %x, %y
  ret i33 %r
}
define i33 @tgt_disjoint_or_is_add(i33 %x, i33 %y) {
  %r = add nuw nsw i33 %x, %y
  ret i33 %r
}

; EXPECT: correct
define i64 @src_nneg_zext_is_sext(i8 %x) {
  %r = zext nneg i8 %x to i64
  ret i64 %r
}
define i64 @tgt_nneg_zext_is_sext(i8 %x) {
  %r = sext i8 %x to i64
  ret i64 %r
}

; EXPECT: correct
define i1 @src_samesign_turns_signed(i32 %x, i32 %y) {
  %r = icmp samesign ult i32 %x, %y
  ret i1 %r
}
define i1 @tgt_samesign_turns_signed(i32 %x, i32 %y) {
  %r = icmp slt i32 %x, %y
  ret i1 %r
}

; EXPECT: incorrect
define i8 @src_trunc_gains_nuw(i32 %x) {
  %r = trunc nsw i32 %x to i8
  ret i8 %r
}
define i8 @tgt_trunc_gains_nuw(i32 %x) {
  %r = trunc nuw i32 %x to i8
  ret i8 %r
}
