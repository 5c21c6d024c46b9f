; A callee's declaration makes poison of a result that is otherwise known. The right twins are in declarations-right.ll.

@s = constant [6 x i8] c"hello\00"
declare nonnull ptr @same(ptr returned)
declare ptr @same2(ptr nonnull returned)
declare range(i64 0, 3) i64 @strlen(ptr captures(none)) nounwind willreturn memory(argmem: read)

; EXPECT: incorrect
define ptr @src_result_is_nonnull(ptr %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %p
}
define ptr @tgt_result_is_nonnull(ptr %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %r
}

; EXPECT: incorrect
define ptr @src_parameter_is_nonnull(ptr %p) {
  %r = call ptr @same2(ptr %p)
  ret ptr %p
}
define ptr @tgt_parameter_is_nonnull(ptr %p) {
  %r = call ptr @same2(ptr %p)
  ret ptr %r
}

; EXPECT: incorrect
define i64 @src_length_in_range() {
  %n = call i64 @strlen(ptr @s)
  ret i64 5
}
define i64 @tgt_length_in_range() {
  %n = call i64 @strlen(ptr @s)
  ret i64 %n
}

declare float @same_float(float returned)

; EXPECT: incorrect
define float @src_result_is_no_nan(float %x) {
  %r = call nnan float @same_float(float %x)
  ret float %x
}
define float @tgt_result_is_no_nan(float %x) {
  %r = call nnan float @same_float(float %x)
  ret float %r
}
