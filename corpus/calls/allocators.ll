; Allocators that may do more than allocate, and what their attributes say.
target triple = "x86_64-unknown-linux-gnu"
@count = global i32 0
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPvm(ptr, i64) nobuiltin nounwind
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @get(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="get" "alloc-variant-zeroed"="get_zeroed"
declare ptr @get_zeroed(i64) allockind("alloc,zeroed") allocsize(0) "alloc-family"="get"
declare void @put(ptr allocptr) allockind("free") "alloc-family"="get"
declare ptr @quiet(i64) nounwind willreturn memory(inaccessiblemem: readwrite) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="quiet"
declare ptr @from_pool(i64, i32) nounwind willreturn memory(inaccessiblemem: readwrite) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare void @use(ptr)

; The caller sees the first store if new throws.
; EXPECT: incorrect
define ptr @src_store_before_new() {
  store i32 1, ptr @count
  %p = call ptr @_Znwm(i64 4) builtin
  store i32 2, ptr @count
  ret ptr %p
}
define ptr @tgt_store_before_new() {
  %p = call ptr @_Znwm(i64 4) builtin
  store i32 2, ptr @count
  ret ptr %p
}

; EXPECT: correct
define ptr @src_store_before_malloc() {
  store i32 1, ptr @count
  %p = call ptr @malloc(i64 4)
  store i32 2, ptr @count
  ret ptr %p
}
define ptr @tgt_store_before_malloc() {
  %p = call ptr @malloc(i64 4)
  store i32 2, ptr @count
  ret ptr %p
}

; EXPECT: incorrect
define ptr @src_new_is_not_nounwind() {
  %p = call ptr @_Znwm(i64 4) builtin
  ret ptr %p
}
define ptr @tgt_new_is_not_nounwind() nounwind {
  %p = call ptr @_Znwm(i64 4) builtin
  ret ptr %p
}

; EXPECT: correct
define i1 @src_new_is_not_null() {
  %p = call ptr @_Znwm(i64 4) builtin
  call void @use(ptr %p)
  %null = icmp eq ptr %p, null
  ret i1 %null
}
define i1 @tgt_new_is_not_null() {
  %p = call ptr @_Znwm(i64 4) builtin
  call void @use(ptr %p)
  %null = icmp eq ptr %p, null
  ret i1 false
}

; EXPECT: correct
define i32 @src_new_and_delete_removed(i32 %x) {
  %p = call ptr @_Znwm(i64 4) builtin
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  ret i32 %v
}
define i32 @tgt_new_and_delete_removed(i32 %x) {
  ret i32 %x
}

; EXPECT: incorrect
define i32 @src_delete_removed_alone(i32 %x) {
  %p = call ptr @_Znwm(i64 4) builtin
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  ret i32 %v
}
define i32 @tgt_delete_removed_alone(i32 %x) {
  %p = call ptr @_Znwm(i64 4) builtin
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: correct
define ptr @src_one_of_two_removed() {
  %p = call ptr @_Znwm(i64 4) builtin
  %q = call ptr @_Znwm(i64 8) builtin
  store i32 1, ptr @count
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  ret ptr %q
}
define ptr @tgt_one_of_two_removed() {
  %q = call ptr @_Znwm(i64 8) builtin
  store i32 1, ptr @count
  ret ptr %q
}

; EXPECT: incorrect
define void @src_new_added() {
  ret void
}
define void @tgt_new_added() {
  %p = call ptr @_Znwm(i64 4) builtin
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  ret void
}

; EXPECT: correct
define void @src_store_before_delete(ptr %p) {
  store i32 0, ptr %p
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  ret void
}
define void @tgt_store_before_delete(ptr %p) {
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  ret void
}

; EXPECT: incorrect
define void @src_delete_of_other_size(ptr %p) {
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  ret void
}
define void @tgt_delete_of_other_size(ptr %p) {
  call void @_ZdlPvm(ptr %p, i64 8) builtin
  ret void
}

; EXPECT: incorrect
define void @src_delete_of_other_block(ptr %p, ptr %q) {
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  ret void
}
define void @tgt_delete_of_other_block(ptr %p, ptr %q) {
  call void @_ZdlPvm(ptr %q, i64 4) builtin
  ret void
}

; EXPECT: correct
define void @src_delete_of_null_removed() {
  call void @_ZdlPvm(ptr null, i64 4) builtin
  ret void
}
define void @tgt_delete_of_null_removed() {
  ret void
}

; LLVM does this, although a replacement of new may write *%p.
; EXPECT: unknown: whether operator new touches
define i32 @src_forwarded_past_new(ptr %p) {
  store i32 1, ptr %p
  %q = call ptr @_Znwm(i64 4) builtin
  %v = load i32, ptr %p
  call void @use(ptr %q)
  ret i32 %v
}
define i32 @tgt_forwarded_past_new(ptr %p) {
  store i32 1, ptr %p
  %q = call ptr @_Znwm(i64 4) builtin
  call void @use(ptr %q)
  ret i32 1
}

; Without `builtin`, it is the program's own function.
; EXPECT: incorrect
define i32 @src_forwarded_past_replaced_new(ptr %p) {
  store i32 1, ptr %p
  %q = call ptr @_Znwm(i64 4)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_forwarded_past_replaced_new(ptr %p) {
  store i32 1, ptr %p
  %q = call ptr @_Znwm(i64 4)
  ret i32 1
}

; Nothing keeps the allocator from writing the global.
; EXPECT: incorrect
define i32 @src_forwarded_past_allocator(ptr %p) {
  store i32 1, ptr @count
  %q = call ptr @get(i64 4)
  %v = load i32, ptr @count
  ret i32 %v
}
define i32 @tgt_forwarded_past_allocator(ptr %p) {
  store i32 1, ptr @count
  %q = call ptr @get(i64 4)
  %v = load i32, ptr @count
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_forwarded_past_deallocator(ptr %p) {
  store i32 1, ptr @count
  call void @put(ptr %p)
  %v = load i32, ptr @count
  ret i32 %v
}
define i32 @tgt_forwarded_past_deallocator(ptr %p) {
  store i32 1, ptr @count
  call void @put(ptr %p)
  %v = load i32, ptr @count
  ret i32 1
}

; EXPECT: correct
define i32 @src_forwarded_past_quiet_allocator(ptr %p) {
  store i32 1, ptr @count
  %q = call ptr @quiet(i64 4)
  %v = load i32, ptr @count
  ret i32 %v
}
define i32 @tgt_forwarded_past_quiet_allocator(ptr %p) {
  store i32 1, ptr @count
  %q = call ptr @quiet(i64 4)
  %v = load i32, ptr @count
  ret i32 1
}

; EXPECT: incorrect
define ptr @src_allocator_made_quiet() {
  %p = call ptr @get(i64 4)
  ret ptr %p
}
define ptr @tgt_allocator_made_quiet() {
  %p = call ptr @get(i64 4) nounwind willreturn memory(inaccessiblemem: readwrite)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @src_other_pool() {
  %p = call ptr @from_pool(i64 4, i32 1)
  ret ptr %p
}
define ptr @tgt_other_pool() {
  %p = call ptr @from_pool(i64 4, i32 2)
  ret ptr %p
}

; EXPECT: correct
define ptr @src_zeroed_variant() {
  %p = call ptr @get(i64 8)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret ptr %p
}
define ptr @tgt_zeroed_variant() {
  %p = call ptr @get_zeroed(i64 8)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @src_zeroing_lost() {
  %p = call ptr @get(i64 8)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret ptr %p
}
define ptr @tgt_zeroing_lost() {
  %p = call ptr @get(i64 8)
  ret ptr %p
}

; EXPECT: unknown: which calls the source leaves out
define ptr @src_zeroed_by_the_targets_word() {
  %p = call ptr @get(i64 8)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret ptr %p
}
define ptr @tgt_zeroed_by_the_targets_word() {
  %p = call ptr @get(i64 8) allockind("alloc,zeroed") allocsize(0) "alloc-family"="get"
  ret ptr %p
}

; EXPECT: correct
define ptr @src_alignment_of_malloc() {
  %p = call ptr @malloc(i64 8)
  store i32 0, ptr %p, align 1
  ret ptr %p
}
define ptr @tgt_alignment_of_malloc() {
  %p = call ptr @malloc(i64 8)
  store i32 0, ptr %p, align 4
  ret ptr %p
}

; EXPECT: incorrect
define ptr @src_alignment_of_another_allocator() {
  %p = call ptr @quiet(i64 8)
  store i32 0, ptr %p, align 1
  ret ptr %p
}
define ptr @tgt_alignment_of_another_allocator() {
  %p = call ptr @quiet(i64 8)
  store i32 0, ptr %p, align 4
  ret ptr %p
}

; The source says where the block lies, and so cannot be undefined by that.
; EXPECT: incorrect
define ptr @src_result_is_overaligned() {
  %p = call align 64 ptr @quiet(i64 64)
  store i32 0, ptr %p, align 64
  ret ptr %p
}
define ptr @tgt_result_is_overaligned() {
  %p = call align 64 ptr @quiet(i64 64)
  store i32 1, ptr %p, align 64
  ret ptr %p
}

; The source is defined at least where the allocation fails.
; EXPECT: incorrect
define i32 @src_freed_by_another_family() {
  %p = call ptr @quiet(i64 4)
  call void @free(ptr %p)
  ret i32 0
}
define i32 @tgt_freed_by_another_family() {
  %p = call ptr @quiet(i64 4)
  call void @free(ptr %p)
  ret i32 1
}

; EXPECT: unknown: the allocator @free
define void @src_free_made_nofree() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p)
  ret void
}
define void @tgt_free_made_nofree() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p) nofree
  ret void
}

; If it gives null, the old block may be alive still.
; EXPECT: incorrect
define i32 @src_realloc_of_no_bytes(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 0)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_realloc_of_no_bytes(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 0)
  %v = load i32, ptr %p
  ret i32 7
}

; An argument at address 0 is null, so the source is UB where the two differ.
; EXPECT: correct
define i32 @src_free_of_null_argument(ptr %p) {
  %null = icmp eq ptr %p, null
  %q = getelementptr i8, ptr %p, i64 4096
  br i1 %null, label %touch, label %done
touch:
  %v = load i32, ptr %q
  call void @free(ptr %p)
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_free_of_null_argument(ptr %p) {
  %null = icmp eq ptr %p, null
  %q = getelementptr i8, ptr %p, i64 4096
  br i1 %null, label %touch, label %done
touch:
  %v = load i32, ptr %q
  call void @free(ptr %p)
  ret i32 7
done:
  ret i32 0
}

; EXPECT: correct
define void @src_private_one_of_two_alike_removed() {
  %p = call ptr @_Znwm(i64 4) builtin
  store i32 1, ptr @count
  %q = call ptr @_Znwm(i64 4) builtin
  call void @use(ptr %q)
  call void @_ZdlPvm(ptr %p, i64 4) builtin
  call void @_ZdlPvm(ptr %q, i64 4) builtin
  ret void
}
define void @tgt_private_one_of_two_alike_removed() {
  store i32 1, ptr @count
  %q = call ptr @_Znwm(i64 4) builtin
  call void @use(ptr %q)
  call void @_ZdlPvm(ptr %q, i64 4) builtin
  ret void
}

; EXPECT: unknown: allocalign
define ptr @src_size_is_an_alignment_too() {
  %p = call ptr @malloc(i64 4096)
  ret ptr %p
}
define ptr @tgt_size_is_an_alignment_too() {
  %p = call ptr @malloc(i64 allocalign 4096)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @src_realloc_reads(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 8)
  ret ptr %q
}
define ptr @tgt_realloc_reads(ptr writeonly %p) {
  %q = call ptr @realloc(ptr %p, i64 8)
  ret ptr %q
}

; EXPECT: correct
define void @src_field_before_free(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %q
  call void @free(ptr %p)
  ret void
}
define void @tgt_field_before_free(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; The function itself may move the pointer to address 0, and then nothing is freed.
; EXPECT: unknown: strayed to null
define void @src_store_before_free_of_moved(ptr %p, i64 %d) {
  %q = getelementptr i8, ptr %p, i64 %d
  store i32 1, ptr %p
  call void @free(ptr %q)
  ret void
}
define void @tgt_store_before_free_of_moved(ptr %p, i64 %d) {
  %q = getelementptr i8, ptr %p, i64 %d
  call void @free(ptr %q)
  ret void
}
