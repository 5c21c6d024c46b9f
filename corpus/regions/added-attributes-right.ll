; Attributes that the target adds, as proved from its instructions.
; FLAGS: --method=regions
declare void @f()
declare void @quiet(ptr) memory(none)
declare void @lend(ptr captures(none))
declare ptr @id(ptr captures(ret: address, provenance))

; EXPECT: correct
define void @src_null_is_memory(i1 %c) {
  %a = alloca i32
  %p = select i1 %c, ptr null, ptr %a
  store i32 1, ptr %p
  ret void
}
define void @tgt_null_is_memory(i1 %c) memory(none) {
  %a = alloca i32
  %p = select i1 %c, ptr null, ptr %a
  store i32 1, ptr %p
  ret void
}

; EXPECT: correct
define void @src_loaded_pointer(ptr %p) {
  %q = load ptr, ptr %p
  store i32 1, ptr %p
  ret void
}
define void @tgt_loaded_pointer(ptr %p) memory(argmem: readwrite) {
  %q = load ptr, ptr %p
  store i32 1, ptr %p
  ret void
}

; EXPECT: correct
define void @src_nosync(ptr %p) {
  call void @quiet(ptr %p)
  ret void
}
define void @tgt_nosync(ptr %p) nosync {
  call void @quiet(ptr %p)
  ret void
}

; EXPECT: correct
define void @src_readonly(ptr %p) {
  %q = call ptr @id(ptr readonly %p)
  %v = load i32, ptr %q
  ret void
}
define void @tgt_readonly(ptr readonly %p) {
  %q = call ptr @id(ptr readonly %p)
  %v = load i32, ptr %q
  ret void
}

; EXPECT: correct
define i1 @src_null_test(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_null_test(ptr captures(address_is_null) %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; EXPECT: correct
define void @src_initializes_part(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_initializes_part(ptr initializes((0, 4)) %p) {
  store i32 0, ptr %p
  ret void
}

; EXPECT: correct
define void @src_initializes_by_callee(ptr %p) {
  call void @lend(ptr  initializes((0, 4)) %p)
  ret void
}
define void @tgt_initializes_by_callee(ptr initializes((0, 4)) %p) {
  call void @lend(ptr  initializes((0, 4)) %p)
  ret void
}

; EXPECT: correct
define void @src_initializes_after_copy(ptr %p, ptr %q) {
  store i32 0, ptr %p
  call void @llvm.memcpy.p0.p0.i8(ptr %q, ptr %p, i8 200, i1 false)
  store i32 0, ptr %p
  ret void
}
define void @tgt_initializes_after_copy(ptr initializes((0, 4)) %p, ptr %q) {
  store i32 0, ptr %p
  call void @llvm.memcpy.p0.p0.i8(ptr %q, ptr %p, i8 200, i1 false)
  store i32 0, ptr %p
  ret void
}

; EXPECT: correct
define void @src_tail() {
  %a = alloca i32
  call void @lend(ptr %a)
  call void @f()
  ret void
}
define void @tgt_tail() {
  %a = alloca i32
  call void @lend(ptr %a)
  tail call void @f()
  ret void
}

; EXPECT: correct
define void @src_target_state(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}
define void @tgt_target_state(ptr %p) memory(readwrite, target_mem0: none) {
  store volatile i32 1, ptr %p
  ret void
}

; EXPECT: correct
define void @src_initializes_many(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 5000, i1 false)
  ret void
}
define void @tgt_initializes_many(ptr initializes((0, 5000)) %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 5000, i1 false)
  ret void
}
