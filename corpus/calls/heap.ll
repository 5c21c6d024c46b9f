; Failure and alignment of a block are the environment's to choose, and an allocator's state is inaccessible memory.
target triple = "x86_64-unknown-linux-gnu"
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @quiet(i64) nounwind willreturn memory(inaccessiblemem: readwrite) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="quiet"
declare i32 @blocks_in_use() nounwind willreturn memory(inaccessiblemem: read)
declare void @log() nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @use(ptr)
declare i32 @peek(ptr)

; EXPECT: correct
define i32 @src_unchecked() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret i32 1
}
define i32 @tgt_unchecked() {
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_unchecked_wrong() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret i32 1
}
define i32 @tgt_unchecked_wrong() {
  ret i32 2
}

; EXPECT: correct
define i32 @src_over_aligned() {
  %p = call ptr @quiet(i64 64)
  store i32 1, ptr %p, align 32
  ret i32 1
}
define i32 @tgt_over_aligned() {
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_over_aligned_wrong() {
  %p = call ptr @quiet(i64 64)
  store i32 1, ptr %p, align 32
  ret i32 1
}
define i32 @tgt_over_aligned_wrong() {
  ret i32 2
}

; EXPECT: unknown: the alignment that an allocator gives
define i32 @src_over_aligned_malloc_wrong() {
  %p = call ptr @malloc(i64 64)
  store i32 1, ptr %p, align 64
  call void @use(ptr %p)
  ret i32 1
}
define i32 @tgt_over_aligned_malloc_wrong() {
  %p = call ptr @malloc(i64 64)
  store i32 1, ptr %p, align 64
  call void @use(ptr %p)
  ret i32 2
}

; EXPECT: incorrect
define i32 @src_assumed_aligned_wrong() {
  %p = call ptr @malloc(i64 64)
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 64)]
  call void @use(ptr %p)
  ret i32 1
}
define i32 @tgt_assumed_aligned_wrong() {
  %p = call ptr @malloc(i64 64)
  call void @use(ptr %p)
  ret i32 2
}

; EXPECT: unknown: which allocation
define i64 @src_two_blocks_aligned_alike() {
  %p = call ptr @quiet(i64 4)
  %q = call ptr @quiet(i64 4)
  call void @use(ptr %p)
  call void @use(ptr %q)
  %a = ptrtoint ptr %p to i64
  %r = and i64 %a, 1
  ret i64 %r
}
define i64 @tgt_two_blocks_aligned_alike() {
  %p = call ptr @quiet(i64 4)
  %q = call ptr @quiet(i64 4)
  call void @use(ptr %p)
  call void @use(ptr %q)
  %a = ptrtoint ptr %q to i64
  %r = and i64 %a, 1
  ret i64 %r
}

; EXPECT: correct
define ptr @src_one_of_two_removed() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  %q = call ptr @malloc(i64 4)
  ret ptr %q
}
define ptr @tgt_one_of_two_removed() {
  %q = call ptr @malloc(i64 4)
  ret ptr %q
}

; EXPECT: unknown: which allocation
define ptr @src_one_of_two_removed_wrong() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  %q = call ptr @malloc(i64 4)
  ret ptr %q
}
define ptr @tgt_one_of_two_removed_wrong() {
  %q = call nonnull ptr @malloc(i64 4)
  ret ptr %q
}

; EXPECT: unknown: what @blocks_in_use can observe
define i32 @src_reader_past_free(ptr %p) {
  %r = call i32 @blocks_in_use()
  call void @free(ptr %p)
  ret i32 %r
}
define i32 @tgt_reader_past_free(ptr %p) {
  call void @free(ptr %p)
  %r = call i32 @blocks_in_use()
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_readers_merged_over_free() {
  %p = call ptr @malloc(i64 4)
  %a = call i32 @blocks_in_use()
  call void @free(ptr %p)
  %b = call i32 @blocks_in_use()
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_readers_merged_over_free() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p)
  ret i32 0
}

; EXPECT: correct
define i32 @src_readers_merged_over_removed_block() {
  %p = call ptr @malloc(i64 4)
  %a = call i32 @blocks_in_use()
  call void @free(ptr %p)
  %b = call i32 @blocks_in_use()
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_readers_merged_over_removed_block() {
  ret i32 0
}

; EXPECT: unknown: what has been allocated when @log is called
define ptr @src_malloc_past_writer() {
  call void @log()
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt_malloc_past_writer() {
  %p = call ptr @malloc(i64 4)
  call void @log()
  ret ptr %p
}

; EXPECT: unknown: attributes that the target's call of @peek lacks
define i32 @src_merged_readers_lose_willreturn(i1 %c, ptr %p) {
  br i1 %c, label %a, label %b
a:
  %x = call i32 @peek(ptr %p) nounwind willreturn memory(read)
  ret i32 %x
b:
  %y = call i32 @peek(ptr %p) memory(read)
  ret i32 %y
}
define i32 @tgt_merged_readers_lose_willreturn(i1 %c, ptr %p) {
  %r = call i32 @peek(ptr %p) memory(read)
  ret i32 %r
}

; EXPECT: unknown: the address of a block whose allocation was removed
define i32 @src_removed_and_assumed_aligned() {
  %p = call ptr @malloc(i64 64)
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 64)]
  ret i32 1
}
define i32 @tgt_removed_and_assumed_aligned() {
  ret i32 2
}

; EXPECT: incorrect
define i64 @src_removed_with_its_address() {
  %p = call ptr @malloc(i64 64)
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}
define i64 @tgt_removed_with_its_address() {
  ret i64 3
}

; EXPECT: incorrect
define i32 @src_aligned_by_metadata(ptr %slot) {
  %p = call ptr @quiet(i64 64)
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot, !align !{i64 64}, !noundef !{}
  ret i32 1
}
define i32 @tgt_aligned_by_metadata(ptr %slot) {
  %p = call ptr @quiet(i64 64)
  store ptr %p, ptr %slot
  ret i32 2
}

; EXPECT: incorrect
define i32 @src_masked() {
  %p = call ptr @quiet(i64 64)
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -64)
  %c = icmp ne ptr %p, %q
  call void @llvm.assume(i1 %c)
  call void @use(ptr %p)
  ret i32 1
}
define i32 @tgt_masked() {
  %p = call ptr @quiet(i64 64)
  call void @use(ptr %p)
  ret i32 2
}

; EXPECT: correct
define i32 @src_masked_alike() {
  %p = call ptr @quiet(i64 64)
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -64)
  %c = icmp ne ptr %p, %q
  call void @llvm.assume(i1 %c)
  call void @use(ptr %p)
  ret i32 1
}
define i32 @tgt_masked_alike() {
  %p = call ptr @quiet(i64 64)
  call void @use(ptr %p)
  ret i32 1
}

; EXPECT: unknown: where a block is placed
define i32 @src_assumed_low() {
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %c = icmp ult i64 %a, 4294967296
  call void @llvm.assume(i1 %c)
  call void @free(ptr %p)
  %z = icmp eq ptr %p, null
  %r = select i1 %z, i32 2, i32 1
  ret i32 %r
}
define i32 @tgt_assumed_low() {
  ret i32 2
}

; EXPECT: correct
define i32 @src_assumed_low_alike() {
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %c = icmp ult i64 %a, 4294967296
  call void @llvm.assume(i1 %c)
  call void @free(ptr %p)
  ret i32 1
}
define i32 @tgt_assumed_low_alike() {
  ret i32 1
}

; EXPECT: unknown: where a block is placed
define i64 @src_stack_address_overflows() {
  %p = alloca i64
  %a = ptrtoint ptr %p to i64
  %b = add nsw i64 %a, 4096
  %r = sub i64 %b, %a
  ret i64 %r
}
define i64 @tgt_stack_address_overflows() {
  ret i64 0
}
