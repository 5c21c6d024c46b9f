; Attributes that the target adds, as proved from its instructions.
; Each pair has a right twin in added-attributes-right.ll.
declare void @f()
declare void @use(ptr)
declare ptr @id(ptr captures(ret: address, provenance))
declare void @arg(ptr captures(none)) memory(argmem: readwrite)
declare void @bv(ptr byval(i32))

; EXPECT: incorrect
define void @src_null_is_memory(i1 %c) null_pointer_is_valid {
  %a = alloca i32
  %p = select i1 %c, ptr null, ptr %a
  store i32 1, ptr %p
  ret void
}
define void @tgt_null_is_memory(i1 %c) null_pointer_is_valid memory(none) {
  %a = alloca i32
  %p = select i1 %c, ptr null, ptr %a
  store i32 1, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_loaded_pointer(ptr %p) {
  %q = load ptr, ptr %p
  store i32 1, ptr %q
  ret void
}
define void @tgt_loaded_pointer(ptr %p) memory(argmem: readwrite) {
  %q = load ptr, ptr %p
  store i32 1, ptr %q
  ret void
}

; EXPECT: incorrect
define void @src_nosync(ptr %p) {
  call void @arg(ptr %p)
  ret void
}
define void @tgt_nosync(ptr %p) nosync {
  call void @arg(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @src_readonly(ptr %p) {
  %q = call ptr @id(ptr readonly %p)
  store i32 1, ptr %q
  ret void
}
define void @tgt_readonly(ptr readonly %p) {
  %q = call ptr @id(ptr readonly %p)
  store i32 1, ptr %q
  ret void
}

; EXPECT: unknown: the capture of an address
define i1 @src_null_test(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %c = icmp eq ptr %q, null
  ret i1 %c
}
define i1 @tgt_null_test(ptr captures(address_is_null) %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %c = icmp eq ptr %q, null
  ret i1 %c
}

; EXPECT: incorrect
define void @src_initializes_part(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_initializes_part(ptr initializes((0, 8)) %p) {
  store i32 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_initializes_by_callee(ptr %p) {
  call void @bv(ptr byval(i32) initializes((0, 4)) %p)
  ret void
}
define void @tgt_initializes_by_callee(ptr initializes((0, 4)) %p) {
  call void @bv(ptr byval(i32) initializes((0, 4)) %p)
  ret void
}

; EXPECT: unknown: what only the target initialises
define void @src_initializes_after_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i8(ptr %q, ptr %p, i8 200, i1 false)
  store i32 0, ptr %p
  ret void
}
define void @tgt_initializes_after_copy(ptr initializes((0, 4)) %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i8(ptr %q, ptr %p, i8 200, i1 false)
  store i32 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_tail() {
  %a = alloca i32
  call void @use(ptr %a)
  call void @f()
  ret void
}
define void @tgt_tail() {
  %a = alloca i32
  call void @use(ptr %a)
  tail call void @f()
  ret void
}

; EXPECT: incorrect
define void @src_target_state(ptr %p) {
  store volatile i32 1, ptr %p
  call void @f()
  ret void
}
define void @tgt_target_state(ptr %p) memory(readwrite, target_mem0: none) {
  store volatile i32 1, ptr %p
  call void @f()
  ret void
}

; EXPECT: incorrect
define void @src_initializes_many(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4999, i1 false)
  ret void
}
define void @tgt_initializes_many(ptr initializes((0, 5000)) %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4999, i1 false)
  ret void
}
