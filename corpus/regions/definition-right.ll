; A value is not undef if an access or a branch on something that is computed from it would be UB.
; FLAGS: --method=regions
declare void @f()

; EXPECT: correct
define i64 @src_index(ptr %p, i64 %i) {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %q
  %twice = shl i64 %i, 1
  ret i64 %twice
}
define i64 @tgt_index(ptr %p, i64 %i) {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %q
  %twice = add i64 %i, %i
  ret i64 %twice
}

; EXPECT: correct
define i8 @src_scaled(i8 %x) {
  %y = shl nuw i8 %x, 2
  switch i8 %y, label %next []
next:
  %twice = shl i8 %x, 1
  ret i8 %twice
}
define i8 @tgt_scaled(i8 %x) {
  %y = shl nuw i8 %x, 2
  switch i8 %y, label %next []
next:
  %twice = add i8 %x, %x
  ret i8 %twice
}
