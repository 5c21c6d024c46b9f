; A callee that is spliced gets a copy of its byval argument.
; The wrong twins are in byval-wrong.ll.

declare void @keep(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @change(ptr byval([24 x i8]) align 8 %copy) {
  store i8 1, ptr %copy
  call void @keep(ptr %copy)
  ret void
}

; EXPECT: correct
define void @src_copied(ptr %p) {
  call void @change(ptr byval([24 x i8]) align 8 %p)
  ret void
}

define void @tgt_copied(ptr %p) {
  %c = alloca [24 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %c)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %c, ptr align 8 %p, i64 24, i1 false)
  store i8 1, ptr %c
  call void @keep(ptr %c)
  call void @llvm.lifetime.end.p0(ptr %c)
  ret void
}
