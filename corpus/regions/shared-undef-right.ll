; Copied bytes vary independently if each has its own undef, or is loaded by itself.
; The wrong twins are in shared-undef-wrong.ll.
; FLAGS: --exact-copies --disable-undef-input

; EXPECT: correct
define i16 @src_loaded_apart(ptr noundef %p) {
  %a = alloca i16
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %lo = load i8, ptr %a
  %at = getelementptr i8, ptr %a, i64 1
  %hi = load i8, ptr %at
  %both = xor i8 %lo, %hi
  %v = zext i8 %both to i16
  ret i16 %v
}
define i16 @tgt_loaded_apart(ptr noundef %p) {
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  ret i16 255
}

; EXPECT: correct
define i16 @src_loaded_together(ptr noundef %p) {
  %a = alloca i16
  store i16 undef, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %lo = load i8, ptr %a
  %v = load i16, ptr %a
  ret i16 %v
}
define i16 @tgt_loaded_together(ptr noundef %p) {
  store i16 undef, ptr %p
  ret i16 255
}

; EXPECT: correct
define i16 @src_copied_between_locals(ptr noundef %p) {
  %a = alloca i16
  %b = alloca i16
  store i16 undef, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %lo = load i8, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 2, i1 false)
  %lo2 = load i8, ptr %b
  %v = load i16, ptr %b
  ret i16 %v
}
define i16 @tgt_copied_between_locals(ptr noundef %p) {
  store i16 undef, ptr %p
  ret i16 255
}
