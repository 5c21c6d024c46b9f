; Attributes that the target adds to the function.
@slot = global ptr null
declare void @any()
declare ptr @identity(ptr) memory(none) nounwind willreturn
declare void @both(ptr, ptr) memory(argmem: readwrite) nounwind willreturn
declare ptr @errno_location() memory(none) nounwind willreturn
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

; The callee finds the parameter in the global, and may write through it.
; EXPECT: incorrect
define void @src_readonly_published(ptr %p) {
  store ptr %p, ptr @slot
  call void @any()
  ret void
}
define void @tgt_readonly_published(ptr readonly %p) {
  store ptr %p, ptr @slot
  call void @any()
  ret void
}

; The call may return its argument.
; EXPECT: incorrect
define void @src_readonly_handed_back(ptr %p) {
  %q = call ptr @identity(ptr %p)
  store i8 0, ptr %q
  ret void
}
define void @tgt_readonly_handed_back(ptr readonly %p) {
  %q = call ptr @identity(ptr %p)
  store i8 0, ptr %q
  ret void
}

; The pointer that is made from the integer is based on the parameter.
; EXPECT: incorrect
define void @src_readonly_through_integer(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %j = add i64 %i, 1
  %q = inttoptr i64 %j to ptr
  store i8 0, ptr %q
  ret void
}
define void @tgt_readonly_through_integer(ptr readonly %p) {
  %i = ptrtoint ptr %p to i64
  %j = add i64 %i, 1
  %q = inttoptr i64 %j to ptr
  store i8 0, ptr %q
  ret void
}

; The call may return its argument, and then the store is to argument memory.
; EXPECT: incorrect
define void @src_no_argmem_handed_back(ptr %p) {
  %q = call ptr @identity(ptr %p)
  store i8 0, ptr %q
  ret void
}
define void @tgt_no_argmem_handed_back(ptr %p) memory(readwrite, argmem: none) {
  %q = call ptr @identity(ptr %p)
  store i8 0, ptr %q
  ret void
}

; The source keeps to its argument's memory, so it is defined.
; EXPECT: incorrect
define i8 @src_argmem_through_integer(ptr %p) memory(argmem: readwrite) {
  %i = ptrtoint ptr %p to i64
  %j = add i64 %i, 1
  %q = inttoptr i64 %j to ptr
  store i8 0, ptr %q
  ret i8 0
}
define i8 @tgt_argmem_through_integer(ptr %p) memory(argmem: readwrite) {
  %i = ptrtoint ptr %p to i64
  %j = add i64 %i, 1
  %q = inttoptr i64 %j to ptr
  store i8 0, ptr %q
  ret i8 1
}

; The source may write errno, so it is defined.
; EXPECT: incorrect
define i8 @src_errno_is_allowed() memory(errnomem: write) {
  %e = call ptr @errno_location()
  store i32 0, ptr %e
  ret i8 0
}
define i8 @tgt_errno_is_allowed() memory(errnomem: write) {
  %e = call ptr @errno_location()
  store i32 0, ptr %e
  ret i8 1
}

; The callee may have taken a copy before the global is cleared.
; EXPECT: incorrect
define void @src_captured_for_a_while(ptr %p) {
  store ptr %p, ptr @slot
  call void @any()
  store ptr null, ptr @slot
  ret void
}
define void @tgt_captured_for_a_while(ptr captures(none) %p) {
  store ptr %p, ptr @slot
  call void @any()
  store ptr null, ptr @slot
  ret void
}

; A device sees the pointer.
; EXPECT: incorrect
define void @src_captured_by_volatile(ptr %p) {
  store volatile ptr %p, ptr @slot
  store ptr null, ptr @slot
  ret void
}
define void @tgt_captured_by_volatile(ptr captures(none) %p) {
  store volatile ptr %p, ptr @slot
  store ptr null, ptr @slot
  ret void
}

; The callee may read the bytes through the global before they are written.
; EXPECT: incorrect
define void @src_initializes_published(ptr %p) {
  store ptr %p, ptr @slot
  call void @any()
  store i8 0, ptr %p
  ret void
}
define void @tgt_initializes_published(ptr initializes((0, 1)) %p) {
  store ptr %p, ptr @slot
  call void @any()
  store i8 0, ptr %p
  ret void
}

; The callee may write through both pointers, which may be equal.
; EXPECT: incorrect
define void @src_noalias_in_callee(ptr %p, ptr %q) {
  call void @both(ptr %p, ptr %q)
  ret void
}
define void @tgt_noalias_in_callee(ptr noalias %p, ptr %q) {
  call void @both(ptr %p, ptr %q)
  ret void
}

; Only pointers that are based on the parameter are used.
; EXPECT: correct
define void @src_noalias_alone_in_callee(ptr %p) {
  call void @both(ptr %p, ptr %p)
  ret void
}
define void @tgt_noalias_alone_in_callee(ptr noalias %p) {
  call void @both(ptr %p, ptr %p)
  ret void
}

; The two stores may be to one byte.
; EXPECT: incorrect
define void @src_noalias_volatile(ptr %p, ptr %q) {
  store volatile i8 0, ptr %p
  store volatile i8 1, ptr %q
  ret void
}
define void @tgt_noalias_volatile(ptr noalias %p, ptr %q) {
  store volatile i8 0, ptr %p
  store volatile i8 1, ptr %q
  ret void
}

; The caller can find the block in the global too.
; EXPECT: incorrect
define ptr @src_noalias_result_stored() {
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr @slot
  ret ptr %m
}
define noalias ptr @tgt_noalias_result_stored() {
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr @slot
  ret ptr %m
}

; The address may be any block's.
; EXPECT: incorrect
define ptr @src_noalias_result_from_integer(i64 %i) {
  %p = inttoptr i64 %i to ptr
  ret ptr %p
}
define noalias ptr @tgt_noalias_result_from_integer(i64 %i) {
  %p = inttoptr i64 %i to ptr
  ret ptr %p
}

; A call of a function without effects may be dropped, and the fence with it.
; EXPECT: incorrect
define void @src_fence_without_effects() {
  fence seq_cst
  ret void
}
define void @tgt_fence_without_effects() memory(none) {
  fence seq_cst
  ret void
}

; Two calls of a function that only reads may be merged.
; EXPECT: incorrect
define i8 @src_acquire_only_reads(ptr %p) {
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
}
define i8 @tgt_acquire_only_reads(ptr %p) memory(argmem: read) {
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
}

; Nothing says that the byte never changes.
; EXPECT: incorrect: claims more
define i8 @src_invariant_added(ptr %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}
define i8 @tgt_invariant_added(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !{}
  store i8 0, ptr %p
  ret i8 %v
}

declare void @unwinding_callee()
define internal void @never_unwinds() nounwind {
  call void @unwinding_callee()
  ret void
}

; EXPECT: correct: a call in a nounwind callee is nounwind, and stays so when it is inlined
define void @src_inlined_from_nounwind() {
  call void @never_unwinds()
  ret void
}
define void @tgt_inlined_from_nounwind() {
  call void @unwinding_callee() nounwind
  ret void
}
