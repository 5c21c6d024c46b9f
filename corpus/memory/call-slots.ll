; FLAGS: --exact-copies
; MemCpyOpt gives a callee the destination of a copy, although the callee may keep its address.

declare void @make(ptr) nounwind
declare void @keep(ptr)

; EXPECT: correct
define void @src_member() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @llvm.lifetime.start(ptr %t)
  call void @make(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @llvm.lifetime.end(ptr %t)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_member() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @make(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; What the callee leaves unwritten may stay poison.
; EXPECT: correct
define void @src_result(ptr noalias writable dereferenceable(8) align 8 %p) {
  %t = alloca i64
  call void @llvm.lifetime.start(ptr %t)
  call void @make(ptr %t)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 8, i1 false)
  call void @llvm.lifetime.end(ptr %t)
  ret void
}
define void @tgt_result(ptr noalias writable dereferenceable(8) align 8 %p) {
  call void @make(ptr %p)
  ret void
}

; EXPECT: unknown: what @make can observe
define void @src_result_loses_store(ptr noalias writable dereferenceable(8) align 8 %p) {
  %t = alloca i64
  call void @llvm.lifetime.start(ptr %t)
  store i8 1, ptr %t
  call void @make(ptr %t)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 8, i1 false)
  call void @llvm.lifetime.end(ptr %t)
  ret void
}
define void @tgt_result_loses_store(ptr noalias writable dereferenceable(8) align 8 %p) {
  call void @make(ptr %p)
  ret void
}

; The second callee can write the temporary, and find the member unchanged.
; EXPECT: unknown: what @make can observe
define void @src_member_still_alive() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @make(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_member_still_alive() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @make(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; EXPECT: unknown: what @make can observe
define void @src_member_shown_before() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  call void @keep(ptr %w)
  %m = getelementptr i8, ptr %w, i64 8
  call void @llvm.lifetime.start(ptr %t)
  call void @make(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @llvm.lifetime.end(ptr %t)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_member_shown_before() {
  %w = alloca [32 x i8], align 8
  call void @keep(ptr %w)
  %m = getelementptr i8, ptr %w, i64 8
  call void @make(ptr %m)
  call void @keep(ptr %w)
  ret void
}
