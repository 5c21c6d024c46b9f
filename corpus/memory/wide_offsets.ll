; Offsets wider than a machine word.
target datalayout = "p:128:128:128:128"

; The two bytes are 2^64 apart, not the same.
; EXPECT: incorrect
define i8 @src_far_apart(ptr %p) {
  %q = getelementptr i8, ptr %p, i128 18446744073709551616
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_far_apart(ptr %p) {
  %q = getelementptr i8, ptr %p, i128 18446744073709551616
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 2
}

; EXPECT: correct: the second store misses the first
define i8 @src_forwarded(ptr %p) {
  %q = getelementptr i8, ptr %p, i128 18446744073709551616
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_forwarded(ptr %p) {
  %q = getelementptr i8, ptr %p, i128 18446744073709551616
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}
