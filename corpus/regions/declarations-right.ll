; A call's result is known, and the callee's declaration leaves it so. The wrong twins are in declarations-wrong.ll.

@s = constant [6 x i8] c"hello\00"
declare ptr @same(ptr returned)
declare range(i64 0, 6) i64 @strlen(ptr captures(none)) nounwind willreturn memory(argmem: read)

; EXPECT: correct
define ptr @src_returned(ptr %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %p
}
define ptr @tgt_returned(ptr %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %r
}

; EXPECT: correct
define i64 @src_length_in_range() {
  %n = call i64 @strlen(ptr @s)
  ret i64 5
}
define i64 @tgt_length_in_range() {
  %n = call i64 @strlen(ptr @s)
  ret i64 %n
}
