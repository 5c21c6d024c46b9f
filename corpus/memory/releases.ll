; After a release, another thread may free what it can reach.

declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite)

; EXPECT: unknown: a free by another thread
define i32 @src_load_repeated_after_release(ptr %p, ptr %flag) {
  %v = load i32, ptr %p
  store atomic i32 1, ptr %flag release, align 4
  ret i32 %v
}
define i32 @tgt_load_repeated_after_release(ptr %p, ptr %flag) {
  %v = load i32, ptr %p
  store atomic i32 1, ptr %flag release, align 4
  %again = load i32, ptr %p
  ret i32 %v
}

; EXPECT: unknown: a free by another thread
define i32 @src_load_repeated_after_fence(ptr %p, ptr %flag) {
  %v = load i32, ptr %p
  fence seq_cst
  ret i32 %v
}
define i32 @tgt_load_repeated_after_fence(ptr %p, ptr %flag) {
  %v = load i32, ptr %p
  fence seq_cst
  %again = load i32, ptr %p
  ret i32 %v
}

; EXPECT: correct
define i32 @src_load_repeated_after_acquire(ptr %p, ptr %flag) {
  %v = load i32, ptr %p
  %seen = load atomic i32, ptr %flag acquire, align 4
  ret i32 %v
}
define i32 @tgt_load_repeated_after_acquire(ptr %p, ptr %flag) {
  %v = load i32, ptr %p
  %seen = load atomic i32, ptr %flag acquire, align 4
  %again = load i32, ptr %p
  ret i32 %v
}

; EXPECT: unknown: a free by another thread
define void @src_load_of_published_block(ptr %flag) {
  %m = call ptr @malloc(i64 4)
  %exists = icmp ne ptr %m, null
  call void @llvm.assume(i1 %exists)
  store atomic ptr %m, ptr %flag release, align 8
  ret void
}
define void @tgt_load_of_published_block(ptr %flag) {
  %m = call ptr @malloc(i64 4)
  %exists = icmp ne ptr %m, null
  call void @llvm.assume(i1 %exists)
  store atomic ptr %m, ptr %flag release, align 8
  %v = load i8, ptr %m
  ret void
}
