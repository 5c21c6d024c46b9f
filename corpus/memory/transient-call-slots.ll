; A store to a call slot, which its callee could have made invariant.
; FLAGS: --exact-copies

declare void @use(ptr)
declare void @fill(ptr captures(none)) nounwind
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; EXPECT: correct
define i32 @src_call_slot(i32 %x) {
  %temporary = alloca [2 x i32]
  %copy = alloca [2 x i32]
  call void @fill(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %temporary, i64 8, i1 false)
  store i32 %x, ptr %copy
  %second = getelementptr i8, ptr %copy, i64 4
  %v = load i32, ptr %second
  ret i32 %v
}
define i32 @tgt_call_slot(i32 %x) {
  %temporary = alloca [2 x i32]
  %copy = alloca [2 x i32]
  call void @fill(ptr %copy)
  store i32 %x, ptr %copy
  %second = getelementptr i8, ptr %copy, i64 4
  %v = load i32, ptr %second
  ret i32 %v
}

; EXPECT: unknown: stores for a while
define void @src_no_slot() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @fill(ptr %p)
  ret void
}
define void @tgt_no_slot() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @fill(ptr %p)
  store i32 2, ptr %p
  ret void
}

; Without a copy there is no call slot.
; EXPECT: unknown: stores for a while
define void @src_unrelated_alloca_dropped() {
  %a = alloca i32
  %b = alloca i32
  store i32 0, ptr %b
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @use(ptr null)
  ret void
}
define void @tgt_unrelated_alloca_dropped() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 2, ptr %a
  store i32 1, ptr %a
  call void @use(ptr null)
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_unrelated_copy_dropped() {
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  store i32 0, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 4, i1 false)
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @use(ptr null)
  ret void
}
define void @tgt_unrelated_copy_dropped() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 2, ptr %a
  store i32 1, ptr %a
  call void @use(ptr null)
  ret void
}
