; A load and a store may stand for a short memcpy.
; FLAGS: --exact-copies

; EXPECT: correct
define void @src_word(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_word(ptr %p, ptr %q) {
  %v = load i64, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_lanes(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_lanes(ptr %p, ptr %q) {
  %v = load <2 x i32>, ptr %q, align 1
  store <2 x i32> %v, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_too_short(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_too_short(ptr %p, ptr %q) {
  %v = load i32, ptr %q, align 1
  store i32 %v, ptr %p, align 1
  ret void
}
