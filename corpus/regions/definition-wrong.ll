; A value is not undef if an access or a branch on something that is computed from it would be UB.
; Each pair has a right twin in definition-right.ll.
declare void @f()

; EXPECT: incorrect
define i64 @src_index_no_size(ptr %p, i64 %i) {
  %q = getelementptr inbounds {}, ptr %p, i64 %i
  store i32 0, ptr %q
  %twice = shl i64 %i, 1
  ret i64 %twice
}
define i64 @tgt_index_no_size(ptr %p, i64 %i) {
  %q = getelementptr inbounds {}, ptr %p, i64 %i
  store i32 0, ptr %q
  %twice = add i64 %i, %i
  ret i64 %twice
}

; EXPECT: incorrect
define i8 @src_scaled_may_lose_bits(i8 %x) {
  %y = shl i8 %x, 2
  switch i8 %y, label %next []
next:
  %twice = shl i8 %x, 1
  ret i8 %twice
}
define i8 @tgt_scaled_may_lose_bits(i8 %x) {
  %y = shl i8 %x, 2
  switch i8 %y, label %next []
next:
  %twice = add i8 %x, %x
  ret i8 %twice
}

; EXPECT: incorrect
define i8 @src_scaled_by_zero(i8 %x) {
  %y = mul nuw i8 %x, 0
  switch i8 %y, label %next []
next:
  %twice = shl i8 %x, 1
  ret i8 %twice
}
define i8 @tgt_scaled_by_zero(i8 %x) {
  %y = mul nuw i8 %x, 0
  switch i8 %y, label %next []
next:
  %twice = add i8 %x, %x
  ret i8 %twice
}
