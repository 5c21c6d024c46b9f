; What blocks hold and allow: pointers from constants or in pieces, allocators, lifetimes and bounds.
@a = global i8 0
@b = global i8 0
@to_a = constant { i64, ptr } { i64 1, ptr @a }
@to_b = constant { i64, ptr } { i64 1, ptr @b }
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @by_value(ptr byval({ i64, ptr }))
declare void @free(ptr allocptr) nounwind willreturn allockind("free") "alloc-family"="malloc"
declare void @release(ptr allocptr) nounwind willreturn allockind("free") "alloc-family"="pool"
declare noalias ptr @pool(i64, i64 allocalign) nounwind willreturn allockind("alloc,uninitialized,aligned") allocsize(0) "alloc-family"="pool"
@ints = constant i64 ptrtoint (ptr @a to i64)
@ints2 = constant i64 ptrtoint (ptr @b to i64)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; The constants hold different pointers.
; EXPECT: incorrect
define void @src_copy_other_constant(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @to_a, i64 16, i1 false)
  ret void
}
define void @tgt_copy_other_constant(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @to_b, i64 16, i1 false)
  ret void
}

; The target leaves out the pointer.
; EXPECT: incorrect
define void @src_copy_constant_short(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @to_a, i64 16, i1 false)
  ret void
}
define void @tgt_copy_constant_short(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @to_a, i64 8, i1 false)
  ret void
}

; The stores write what the constant holds.
; EXPECT: correct
define void @src_copy_constant_by_fields(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @to_a, i64 16, i1 false)
  ret void
}
define void @tgt_copy_constant_by_fields(ptr %p) {
  store i64 1, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 8
  store ptr @a, ptr %q, align 1
  ret void
}

; The callee's copies hold different pointers.
; EXPECT: incorrect
define void @src_byval_other_constant() {
  call void @by_value(ptr byval({ i64, ptr }) @to_a)
  ret void
}
define void @tgt_byval_other_constant() {
  call void @by_value(ptr byval({ i64, ptr }) @to_b)
  ret void
}

; The last bytes of two addresses may differ.
; EXPECT: incorrect
define void @src_copy_end_of_pointer(ptr %p) {
  %t = alloca ptr
  store ptr @a, ptr %t
  %u = getelementptr i8, ptr %t, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %u, i64 7, i1 false)
  ret void
}
define void @tgt_copy_end_of_pointer(ptr %p) {
  %t = alloca ptr
  store ptr @b, ptr %t
  %u = getelementptr i8, ptr %t, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %u, i64 7, i1 false)
  ret void
}

; So they may where the first byte is overwritten.
; EXPECT: incorrect
define void @src_start_of_pointer_overwritten(ptr %p) {
  store ptr @a, ptr %p
  store i8 0, ptr %p
  ret void
}
define void @tgt_start_of_pointer_overwritten(ptr %p) {
  store ptr @b, ptr %p
  store i8 0, ptr %p
  ret void
}

; The block goes back to another allocator.
; EXPECT: incorrect
define void @src_other_family(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_other_family(ptr %p) {
  call void @release(ptr %p)
  ret void
}

; The allocator need give no more alignment than it is asked for.
; EXPECT: incorrect
define ptr @src_asked_alignment() {
  %p = call ptr @pool(i64 16, i64 4)
  ret ptr %p
}
define ptr @tgt_asked_alignment() {
  %p = call align 16 ptr @pool(i64 16, i64 4)
  ret ptr %p
}

; The constants hold different addresses.
; EXPECT: incorrect
define void @src_copy_constant_address(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @ints, i64 8, i1 false)
  ret void
}
define void @tgt_copy_constant_address(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @ints2, i64 8, i1 false)
  ret void
}

; A new lifetime may have a new type, so the source is defined.
; EXPECT: incorrect
define i8 @src_type_changes_with_life() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 0, ptr %a, !tbaa !3
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store float 0.0, ptr %a, !tbaa !4
  ret i8 0
}
define i8 @tgt_type_changes_with_life() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 0, ptr %a, !tbaa !3
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store float 0.0, ptr %a, !tbaa !4
  ret i8 1
}

; The target stores past the end of its alloca.
; EXPECT: incorrect
define void @src_volatile_past_local() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  ret void
}
define void @tgt_volatile_past_local() {
  %a = alloca i8, align 4
  store volatile i32 0, ptr %a
  ret void
}

; Another thread may see one of the two bytes written.
; EXPECT: incorrect: no longer atomic
define void @src_unordered_split(ptr %p) {
  store atomic i16 0, ptr %p unordered, align 2
  ret void
}
define void @tgt_unordered_split(ptr %p) {
  store atomic i8 0, ptr %p unordered, align 2
  %q = getelementptr i8, ptr %p, i64 1
  store atomic i8 0, ptr %q unordered, align 1
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
