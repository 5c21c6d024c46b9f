; Patterns, element-wise atomics and invariant memory.

; EXPECT: correct
define void @src_pattern(ptr %p) {
  call void @llvm.experimental.memset.pattern(ptr %p, i16 513, i32 2, i1 false)
  ret void
}
define void @tgt_pattern(ptr %p) {
  store <4 x i8> <i8 1, i8 2, i8 1, i8 2>, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_pattern_counts_elements(ptr %p) {
  call void @llvm.experimental.memset.pattern(ptr %p, i16 0, i32 4, i1 false)
  ret void
}
define void @tgt_pattern_counts_elements(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i32 4, i1 false)
  ret void
}

; EXPECT: correct
define void @src_one_element(ptr %p) {
  call void @llvm.memset.element.unordered.atomic(ptr align 4 %p, i8 1, i32 4, i32 4)
  ret void
}
define void @tgt_one_element(ptr %p) {
  store atomic i32 16843009, ptr %p unordered, align 4
  ret void
}

; EXPECT: incorrect: no longer atomic
define void @src_atomicity_lost(ptr %p) {
  call void @llvm.memset.element.unordered.atomic(ptr align 4 %p, i8 1, i32 8, i32 4)
  ret void
}
define void @tgt_atomicity_lost(ptr %p) {
  call void @llvm.memset(ptr align 4 %p, i8 1, i32 8, i1 false)
  ret void
}

; EXPECT: correct
define i8 @src_marker_writes_nothing(ptr %p) {
  store i8 5, ptr %p
  call ptr @llvm.invariant.start(i64 1, ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_marker_writes_nothing(ptr %p) {
  store i8 5, ptr %p
  call ptr @llvm.invariant.start(i64 1, ptr %p)
  ret i8 5
}

; EXPECT: unknown: memory that is declared invariant
define void @src_marker_before_store(ptr %p) {
  store i8 5, ptr %p
  call ptr @llvm.invariant.start(i64 1, ptr %p)
  ret void
}
define void @tgt_marker_before_store(ptr %p) {
  call ptr @llvm.invariant.start(i64 1, ptr %p)
  store i8 5, ptr %p
  ret void
}
