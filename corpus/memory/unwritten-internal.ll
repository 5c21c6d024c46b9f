@kept = internal global i32 7
@exported = global i32 7

; EXPECT: unknown: nothing writes the internal @kept
define i32 @src_internal() {
  %v = load i32, ptr @kept
  ret i32 %v
}
define i32 @tgt_internal() {
  ret i32 7
}

; EXPECT: incorrect
define i32 @src_exported() {
  %v = load i32, ptr @exported
  ret i32 %v
}
define i32 @tgt_exported() {
  ret i32 7
}
