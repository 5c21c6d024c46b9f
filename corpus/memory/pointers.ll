; Addresses and their comparison. Each twin lacks what justifies the pair before it.

@g = global i32 0
@h = global i32 0
@maybe = extern_weak global i32
declare void @keep(ptr)

; A pointer that stays in its block does not wrap.
; EXPECT: correct
define i1 @src_inbounds_order(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %r = icmp ult ptr %p, %q
  ret i1 %r
}
define i1 @tgt_inbounds_order(ptr %p) {
  ret i1 true
}

; EXPECT: incorrect
define i1 @src_inbounds_order_twin(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %r = icmp ult ptr %p, %q
  ret i1 %r
}
define i1 @tgt_inbounds_order_twin(ptr %p) {
  ret i1 true
}

; EXPECT: correct
define i1 @src_nuw_order(ptr %p, i64 %n) {
  %q = getelementptr nuw i8, ptr %p, i64 %n
  %r = icmp ule ptr %p, %q
  ret i1 %r
}
define i1 @tgt_nuw_order(ptr %p, i64 %n) {
  ret i1 true
}

; EXPECT: incorrect
define i1 @src_nuw_order_twin(ptr %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = icmp ule ptr %p, %q
  ret i1 %r
}
define i1 @tgt_nuw_order_twin(ptr %p, i64 %n) {
  ret i1 true
}

; The end of one global may be the start of another.
; EXPECT: correct
define i1 @src_distinct_globals() {
  %e = getelementptr i8, ptr @g, i64 3
  %r = icmp eq ptr %e, @h
  ret i1 %r
}
define i1 @tgt_distinct_globals() {
  ret i1 false
}

; EXPECT: incorrect
define i1 @src_distinct_globals_twin() {
  %e = getelementptr i8, ptr @g, i64 4
  %r = icmp eq ptr %e, @h
  ret i1 %r
}
define i1 @tgt_distinct_globals_twin() {
  ret i1 false
}

; EXPECT: correct
define i1 @src_global_is_not_null() {
  %r = icmp eq ptr @g, null
  ret i1 %r
}
define i1 @tgt_global_is_not_null() {
  ret i1 false
}

; EXPECT: incorrect
define i1 @src_global_is_not_null_twin() {
  %r = icmp eq ptr @maybe, null
  ret i1 %r
}
define i1 @tgt_global_is_not_null_twin() {
  ret i1 false
}

; EXPECT: correct
define i64 @src_difference(ptr %p, i64 %n) {
  %q = getelementptr i32, ptr %p, i64 %n
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %b, %a
  ret i64 %d
}
define i64 @tgt_difference(ptr %p, i64 %n) {
  %d = shl i64 %n, 2
  ret i64 %d
}

; EXPECT: incorrect
define i64 @src_difference_twin(ptr %p, i64 %n) {
  %q = getelementptr i32, ptr %p, i64 %n
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %b, %a
  ret i64 %d
}
define i64 @tgt_difference_twin(ptr %p, i64 %n) {
  %d = shl i64 %n, 1
  ret i64 %d
}

; EXPECT: correct
define i64 @src_aligned_alloca() {
  %a = alloca i64, align 8
  call void @keep(ptr %a)
  %i = ptrtoint ptr %a to i64
  %l = and i64 %i, 7
  ret i64 %l
}
define i64 @tgt_aligned_alloca() {
  %a = alloca i64, align 8
  call void @keep(ptr %a)
  %i = ptrtoint ptr %a to i64
  %l = and i64 %i, 7
  ret i64 %l
}

; EXPECT: incorrect
define i64 @src_aligned_alloca_twin() {
  %a = alloca i64, align 8
  call void @keep(ptr %a)
  %i = ptrtoint ptr %a to i64
  %l = and i64 %i, 7
  ret i64 %l
}
define i64 @tgt_aligned_alloca_twin() {
  %a = alloca i64, align 8
  call void @keep(ptr %a)
  %i = ptrtoint ptr %a to i64
  %l = and i64 %i, 15
  ret i64 %l
}

; Nobody can guess where a private local lies.
; EXPECT: correct
define i1 @src_private_address(ptr %p) {
  %a = alloca i8
  %r = icmp eq ptr %a, %p
  ret i1 %r
}
define i1 @tgt_private_address(ptr %p) {
  ret i1 false
}

; An equal address may belong to another block.
; EXPECT: incorrect
define void @src_equal_is_not_same(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i8 0, ptr %p
  ret void
}
define void @tgt_equal_is_not_same(ptr %p, ptr %q) {
  store i8 0, ptr %q
  ret void
}

; EXPECT: correct
define void @src_store_to_null() {
  store i8 0, ptr null
  ret void
}
define void @tgt_store_to_null() {
  unreachable
}

; EXPECT: incorrect
define void @src_store_to_valid_null() null_pointer_is_valid {
  store i8 0, ptr null
  ret void
}
define void @tgt_store_to_valid_null() null_pointer_is_valid {
  unreachable
}

; EXPECT: correct
define ptr @src_mask(ptr align 8 %p) {
  %m = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %m
}
define ptr @tgt_mask(ptr align 8 %p) {
  ret ptr %p
}

; EXPECT: incorrect
define ptr @src_mask_twin(ptr %p) {
  %m = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %m
}
define ptr @tgt_mask_twin(ptr %p) {
  ret ptr %p
}

@table = external constant [4 x ptr]

; EXPECT: correct
define void @src_inrange(ptr %p) {
  store ptr null, ptr %p
  store ptr getelementptr inbounds inrange(-8, 8) ([4 x ptr], ptr @table, i64 0, i64 1), ptr %p
  ret void
}
define void @tgt_inrange(ptr %p) {
  store ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @table, i64 8), ptr %p
  ret void
}

; Whether the narrower range is ever left is not known.
; EXPECT: unknown: inrange
define void @src_inrange_twin(ptr %p) {
  store ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @table, i64 8), ptr %p
  ret void
}
define void @tgt_inrange_twin(ptr %p) {
  store ptr getelementptr inbounds inrange(0, 8) (i8, ptr @table, i64 8), ptr %p
  ret void
}

; The same bytes cannot be one address as an integer and another as a pointer.
; EXPECT: unknown: a pointer and an integer share memory
define void @src_bytes_stored_as_a_pointer(ptr noundef noalias %p, ptr noundef noalias %q) {
  %v = load i64, ptr %q, align 1, !noundef !{}
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_bytes_stored_as_a_pointer(ptr noundef noalias %p, ptr noundef noalias %q) {
  %v = load i64, ptr %q, align 1, !noundef !{}
  %w = inttoptr i64 %v to ptr
  store ptr %w, ptr %p, align 1
  ret void
}

; EXPECT: incorrect: value mismatch
define i32 @src_cast_pointer_reads_another_field(ptr addrspace(1) %p) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  %field = getelementptr inbounds i32, ptr %flat, i64 1
  store i32 0, ptr %flat
  %v = load i32, ptr %field
  ret i32 %v
}
define i32 @tgt_cast_pointer_reads_another_field(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret i32 0
}

; EXPECT: unknown: addrspacecast
define i1 @src_null_is_cast(ptr addrspace(1) %p) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  %null = icmp eq ptr %flat, null
  ret i1 %null
}
define i1 @tgt_null_is_cast(ptr addrspace(1) %p) {
  %null = icmp eq ptr addrspace(1) %p, null
  ret i1 %null
}
