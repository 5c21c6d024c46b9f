; A callee that is spliced gets a copy of its byval argument.
; The right twins are in byval-right.ll.

declare void @keep(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @change(ptr byval([24 x i8]) align 8 %copy) {
  store i8 1, ptr %copy
  call void @keep(ptr %copy)
  ret void
}

; EXPECT: incorrect
define void @src_copied_in_place(ptr %p) {
  call void @change(ptr byval([24 x i8]) align 8 %p)
  ret void
}

define void @tgt_copied_in_place(ptr %p) {
  %c = alloca [24 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %c)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %c, ptr align 8 %p, i64 24, i1 false)
  store i8 1, ptr %p
  call void @keep(ptr %c)
  call void @llvm.lifetime.end.p0(ptr %c)
  ret void
}

; EXPECT: incorrect
define void @src_copied_in_part(ptr %p) {
  call void @change(ptr byval([24 x i8]) align 8 %p)
  ret void
}

define void @tgt_copied_in_part(ptr %p) {
  %c = alloca [24 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %c)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %c, ptr align 8 %p, i64 16, i1 false)
  store i8 1, ptr %c
  call void @keep(ptr %c)
  call void @llvm.lifetime.end.p0(ptr %c)
  ret void
}

; EXPECT: incorrect
define void @src_copied_overaligned(ptr %p) {
  call void @change(ptr byval([24 x i8]) align 8 %p)
  ret void
}

define void @tgt_copied_overaligned(ptr %p) {
  %c = alloca [24 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %c)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %c, ptr align 16 %p, i64 24, i1 false)
  store i8 1, ptr %c
  call void @keep(ptr %c)
  call void @llvm.lifetime.end.p0(ptr %c)
  ret void
}
