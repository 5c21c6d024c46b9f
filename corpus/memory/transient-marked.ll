; Stores while llvm.invariant.start is in force, which the function or a callee may have called.

declare void @use(ptr)
declare void @fill(ptr captures(none)) nounwind
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @other() nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)

; EXPECT: unknown: declared invariant
define void @src_alloca() {
  %p = alloca i32
  store i32 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  ret void
}
define void @tgt_alloca() {
  %p = alloca i32
  store i32 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  store i32 2, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_alloca_marked_by_callee() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @use(ptr %p)
  store i32 1, ptr %p
  call void @use(ptr %p)
  ret void
}
define void @tgt_alloca_marked_by_callee() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @use(ptr %p)
  store i32 2, ptr %p
  store i32 1, ptr %p
  call void @use(ptr %p)
  ret void
}

; EXPECT: correct: no callee has seen it yet
define void @src_alloca_unseen() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @other()
  store i32 1, ptr %p
  call void @use(ptr %p)
  ret void
}
define void @tgt_alloca_unseen() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @other()
  store i32 2, ptr %p
  store i32 1, ptr %p
  call void @use(ptr %p)
  ret void
}

; EXPECT: unknown: declared invariant
define void @src_value_from_after_the_end(ptr %p) {
  store i32 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  store i32 1, ptr %p
  call void @llvm.invariant.end.p0(ptr %i, i64 4, ptr %p)
  store i32 2, ptr %p
  ret void
}
define void @tgt_value_from_after_the_end(ptr %p) {
  store i32 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  store i32 2, ptr %p
  store i32 1, ptr %p
  call void @llvm.invariant.end.p0(ptr %i, i64 4, ptr %p)
  store i32 2, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_value_from_before_a_call(ptr %p) {
  store i32 2, ptr %p
  call void @use(ptr %p)
  store i32 1, ptr %p
  ret void
}
define void @tgt_value_from_before_a_call(ptr %p) {
  store i32 2, ptr %p
  call void @use(ptr %p)
  store i32 2, ptr %p
  store i32 1, ptr %p
  ret void
}

; EXPECT: correct: that call cannot reach the memory
define void @src_value_from_before_another_call(ptr %p) {
  store i32 2, ptr %p
  store i32 1, ptr %p
  call void @other()
  store i32 1, ptr %p
  ret void
}
define void @tgt_value_from_before_another_call(ptr %p) {
  store i32 2, ptr %p
  store i32 1, ptr %p
  call void @other()
  store i32 2, ptr %p
  store i32 1, ptr %p
  ret void
}

; EXPECT: unknown: declared invariant
define void @src_marked_as_readonly() {
  %p = alloca i32
  store i32 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr readonly %p)
  store i32 1, ptr %p
  ret void
}
define void @tgt_marked_as_readonly() {
  %p = alloca i32
  store i32 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr readonly %p)
  store i32 2, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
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
