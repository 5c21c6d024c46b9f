; Copies, fills and the heap. Each twin lacks what justifies the pair before it.

declare noalias ptr @malloc(i64) nounwind willreturn
declare noalias ptr @calloc(i64, i64) nounwind willreturn
declare noalias ptr @realloc(ptr, i64) nounwind willreturn
declare void @free(ptr) nounwind willreturn

; EXPECT: correct
define void @src_fill_as_store(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false)
  ret void
}
define void @tgt_fill_as_store(ptr %p) {
  store i32 16843009, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_fill_as_store_twin(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 5, i1 false)
  ret void
}
define void @tgt_fill_as_store_twin(ptr %p) {
  store i32 16843009, ptr %p, align 1
  ret void
}

; A copy of a fill is a fill, at any length.
; EXPECT: correct
define void @src_copy_of_fill(ptr %p, i64 noundef %n) {
  %a = alloca [100 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 7, i64 100, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 %n, i1 false)
  ret void
}
define void @tgt_copy_of_fill(ptr %p, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 %n, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_copy_of_fill_twin(ptr %p, i64 noundef %n) {
  %a = alloca [100 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 7, i64 100, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 %n, i1 false)
  ret void
}
define void @tgt_copy_of_fill_twin(ptr %p, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 6, i64 %n, i1 false)
  ret void
}

; The ranges of a memcpy may not overlap.
; EXPECT: correct
define void @src_move_as_copy(ptr noalias %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_move_as_copy(ptr noalias %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_move_as_copy_twin(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_move_as_copy_twin(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT: correct
define void @src_store_before_free(ptr %p, ptr %q) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_store_before_free(ptr %p, ptr %q) {
  call void @free(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @src_store_before_free_twin(ptr %p, ptr %q) {
  store i8 1, ptr %q
  call void @free(ptr %p)
  ret void
}
define void @tgt_store_before_free_twin(ptr %p, ptr %q) {
  call void @free(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @src_dropped_free(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_dropped_free(ptr %p) {
  ret void
}

; EXPECT: correct
define i8 @src_unused_block(i8 %x) {
  %p = call ptr @malloc(i64 1)
  store i8 %x, ptr %p
  %v = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %v
}
define i8 @tgt_unused_block(i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define ptr @src_zeroed_block() {
  %p = call ptr @malloc(i64 16)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  ret ptr %p
}
define ptr @tgt_zeroed_block() {
  %p = call ptr @calloc(i64 1, i64 16)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @src_zeroed_block_twin() {
  %p = call ptr @malloc(i64 16)
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 16, i1 false)
  ret ptr %p
}
define ptr @tgt_zeroed_block_twin() {
  %p = call ptr @calloc(i64 1, i64 16)
  ret ptr %p
}

; The caller sees a heap block that is returned.
; EXPECT: correct
define ptr @src_returned_block() {
  %p = call ptr @malloc(i64 8)
  store i8 9, ptr %p
  store i8 1, ptr %p
  ret ptr %p
}
define ptr @tgt_returned_block() {
  %p = call ptr @malloc(i64 8)
  store i8 1, ptr %p
  ret ptr %p
}

; EXPECT: incorrect
define ptr @src_returned_block_twin() {
  %p = call ptr @malloc(i64 8)
  store i8 9, ptr %p
  store i8 1, ptr %p
  ret ptr %p
}
define ptr @tgt_returned_block_twin() {
  %p = call ptr @malloc(i64 8)
  store i8 9, ptr %p
  ret ptr %p
}

; EXPECT: correct
define i8 @src_resized_block() {
  %p = call ptr @malloc(i64 4)
  store i8 5, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_resized_block() {
  ret i8 5
}

; EXPECT: incorrect
define i8 @src_resized_block_twin() {
  %p = call ptr @malloc(i64 4)
  store i8 5, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_resized_block_twin() {
  ret i8 6
}

; One poison byte makes the whole word poison.
; EXPECT: incorrect
define void @src_copy_as_word(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_copy_as_word(ptr %p, ptr %q) {
  %v = load i64, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}
