; Two bytes share an undef, and a copy keeps that. The right twins are in shared-undef-right.ll.
; FLAGS: --exact-copies --disable-undef-input

; EXPECT: incorrect
define i16 @src_loaded_together(ptr noundef %p) {
  %a = alloca i16
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %lo = load i8, ptr %a
  %v = load i16, ptr %a
  ret i16 %v
}
define i16 @tgt_loaded_together(ptr noundef %p) {
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  ret i16 255
}

; EXPECT: incorrect
define i16 @src_copied_between_locals(ptr noundef %p) {
  %a = alloca i16
  %b = alloca i16
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %lo = load i8, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 2, i1 false)
  %lo2 = load i8, ptr %b
  %v = load i16, ptr %b
  ret i16 %v
}
define i16 @tgt_copied_between_locals(ptr noundef %p) {
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  ret i16 255
}

; EXPECT: incorrect
define { i8, i8 } @src_loaded_as_struct(ptr noundef %p) {
  %a = alloca i16
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %v = load { i8, i8 }, ptr %a
  ret { i8, i8 } %v
}
define { i8, i8 } @tgt_loaded_as_struct(ptr noundef %p) {
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  ret { i8, i8 } { i8 0, i8 -1 }
}

; EXPECT: incorrect
define void @src_copied_out(ptr noundef %p, ptr noundef %q) {
  %a = alloca i16
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %lo = load i8, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %a, i64 2, i1 false)
  ret void
}
define void @tgt_copied_out(ptr noundef %p, ptr noundef %q) {
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  store i8 0, ptr %q
  %r = getelementptr i8, ptr %q, i64 1
  store i8 -1, ptr %r
  ret void
}

; EXPECT: incorrect
define i16 @src_loaded_through_select(ptr noundef %p, i1 noundef %c) {
  %a = alloca i16
  %b = alloca i16
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %p, i64 2, i1 false)
  %lo = load i8, ptr %a
  %l2 = load i8, ptr %b
  %s = select i1 %c, ptr %a, ptr %b
  %v = load i16, ptr %s
  ret i16 %v
}
define i16 @tgt_loaded_through_select(ptr noundef %p, i1 noundef %c) {
  %u = sext i1 undef to i16
  store i16 %u, ptr %p
  ret i16 255
}
