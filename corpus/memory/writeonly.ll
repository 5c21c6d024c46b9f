; A load from a writeonly parameter gives poison only before the memory is written, by the function or by a callee.

declare void @fill(ptr writeonly captures(none)) nounwind

; EXPECT: correct
define i8 @src_unwritten(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_unwritten(ptr writeonly %p) {
  ret i8 0
}

; EXPECT: unknown: memory that is only for writing
define i8 @src_written_by_callee(ptr writeonly %p) {
  call void @fill(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_written_by_callee(ptr writeonly %p) {
  call void @fill(ptr %p)
  ret i8 0
}

; EXPECT: correct
define i8 @src_written_by_callee_and_doubled(ptr writeonly %p) {
  call void @fill(ptr %p)
  %v = load i8, ptr %p
  %r = mul i8 %v, 2
  ret i8 %r
}
define i8 @tgt_written_by_callee_and_doubled(ptr writeonly %p) {
  call void @fill(ptr %p)
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
