; Another byte order, and 16-bit pointers. Each twin lacks what justifies the pair before it.

target datalayout = "E-p:16:16"

; The high byte comes first.
; EXPECT: correct
define i8 @src_first_byte(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_first_byte(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  %s = lshr i16 %x, 8
  %v = trunc i16 %s to i8
  ret i8 %v
}

; EXPECT: incorrect
define i8 @src_first_byte_twin(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_first_byte_twin(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  %s = lshr i16 %x, 0
  %v = trunc i16 %s to i8
  ret i8 %v
}

; An index is cut to the pointer's width.
; EXPECT: correct
define ptr @src_index_wraps(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 65537
  ret ptr %q
}
define ptr @tgt_index_wraps(ptr %p) {
  %q = getelementptr i8, ptr %p, i16 1
  ret ptr %q
}

; EXPECT: incorrect
define ptr @src_index_wraps_twin(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 32769
  ret ptr %q
}
define ptr @tgt_index_wraps_twin(ptr %p) {
  %q = getelementptr i8, ptr %p, i16 1
  ret ptr %q
}
