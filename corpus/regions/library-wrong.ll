; Calls that change their callee, and stores that a call makes dead.
; Each pair has a right twin in library-right.ll.
target triple = "x86_64-unknown-linux-gnu"
@bracket = private constant [2 x i8] c"]\00"
@slot = global ptr null
declare void @f()
declare void @g()
declare void @fill(ptr initializes((0, 4)), ptr)
declare void @free(ptr)
declare i32 @memcmp(ptr, ptr, i64) memory(argmem: read) nounwind willreturn
declare i32 @bcmp(ptr, ptr, i64) memory(argmem: read) nounwind willreturn
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @fputc(i32, ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.lifetime.start.p0(ptr)

; EXPECT: incorrect
define void @src_freed_other_object(ptr %p, ptr %q) {
  %field = getelementptr inbounds i8, ptr %p, i64 8
  store i32 1, ptr %field
  call void @free(ptr %q)
  ret void
}
define void @tgt_freed_other_object(ptr %p, ptr %q) {
  %field = getelementptr inbounds i8, ptr %p, i64 8
  call void @free(ptr %q)
  ret void
}

; EXPECT: incorrect
define void @src_freed_seen_before(ptr %p, ptr %q) {
  %field = getelementptr inbounds i8, ptr %p, i64 8
  store i32 1, ptr %field
  call void @f()
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed_seen_before(ptr %p, ptr %q) {
  %field = getelementptr inbounds i8, ptr %p, i64 8
  call void @f()
  call void @free(ptr %p)
  ret void
}

; EXPECT: unknown: the allocator
define void @src_freed_no_builtin(ptr %p, ptr %q) {
  %field = getelementptr inbounds i8, ptr %p, i64 8
  store i32 1, ptr %field
  call void @free(ptr %p) nobuiltin
  ret void
}
define void @tgt_freed_no_builtin(ptr %p, ptr %q) {
  %field = getelementptr inbounds i8, ptr %p, i64 8
  call void @free(ptr %p) nobuiltin
  ret void
}

; EXPECT: incorrect
define void @src_initialized_wider() {
  %a = alloca i64
  store i64 1, ptr %a
  call void @fill(ptr %a, ptr null)
  ret void
}
define void @tgt_initialized_wider() {
  %a = alloca i64
  call void @fill(ptr %a, ptr null)
  ret void
}

; EXPECT: unknown: bytes that a call initialises
define void @src_initialized_given_twice() {
  %a = alloca i64
  store i32 1, ptr %a
  call void @fill(ptr %a, ptr %a)
  ret void
}
define void @tgt_initialized_given_twice() {
  %a = alloca i64
  call void @fill(ptr %a, ptr %a)
  ret void
}

; EXPECT: unknown: bytes that a call initialises
define void @src_initialized_captured() {
  %a = alloca i64
  store ptr %a, ptr @slot
  store i32 1, ptr %a
  call void @fill(ptr %a, ptr null)
  ret void
}
define void @tgt_initialized_captured() {
  %a = alloca i64
  store ptr %a, ptr @slot
  call void @fill(ptr %a, ptr null)
  ret void
}

; EXPECT: incorrect
define i1 @src_bcmp_sign(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %c = icmp slt i32 %r, 0
  ret i1 %c
}
define i1 @tgt_bcmp_sign(ptr %p, ptr %q) {
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 4)
  %c = icmp slt i32 %r, 0
  ret i1 %c
}

; EXPECT: incorrect
define i1 @src_bcmp_shorter(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %c = icmp eq i32 %r, 0
  ret i1 %c
}
define i1 @tgt_bcmp_shorter(ptr %p, ptr %q) {
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 3)
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

; EXPECT: unknown: the library function fprintf
define i32 @src_fputc_result(ptr %stream) {
  %r = call i32 (ptr, ptr, ...) @fprintf(ptr %stream, ptr @bracket)
  ret i32 %r
}
define i32 @tgt_fputc_result(ptr %stream) {
  %r = call i32 @fputc(i32 93, ptr %stream)
  ret i32 %r
}

; EXPECT: incorrect
define void @src_direct_other() {
  store ptr @f, ptr @slot
  %callee = load ptr, ptr @slot
  call void %callee()
  ret void
}
define void @tgt_direct_other() {
  store ptr @f, ptr @slot
  call void @g()
  ret void
}

; EXPECT: incorrect
define void @src_direct_promise() {
  store ptr @f, ptr @slot
  %callee = load ptr, ptr @slot
  call void %callee()
  ret void
}
define void @tgt_direct_promise() {
  store ptr @f, ptr @slot
  call void @f() noreturn
  ret void
}

; EXPECT: incorrect
define void @src_sunk_below_marker_into_it(ptr %p) {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @fill(ptr %a, ptr null)
  store i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_sunk_below_marker_into_it(ptr %p) {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @fill(ptr %a, ptr null)
  call void @llvm.lifetime.end.p0(ptr %a)
  store i32 1, ptr %a
  ret void
}

; EXPECT: incorrect
define void @src_null_access_valid(i1 %c) null_pointer_is_valid {
  br i1 %c, label %bad, label %good
bad:
  store i32 1, ptr null
  br label %good
good:
  call void @f()
  ret void
}
define void @tgt_null_access_valid(i1 %c) null_pointer_is_valid {
  br i1 %c, label %bad, label %good
bad:
  unreachable
good:
  call void @f()
  ret void
}

; An offset from a bare address may lead into another object than the one that is freed.
; EXPECT: incorrect
define void @src_freed_at_a_constant_address(i64 %distance) {
  %q = getelementptr i8, ptr inttoptr (i64 4096 to ptr), i64 %distance
  store i32 1, ptr %q
  call void @free(ptr inttoptr (i64 4096 to ptr))
  ret void
}
define void @tgt_freed_at_a_constant_address(i64 %distance) {
  %q = getelementptr i8, ptr inttoptr (i64 4096 to ptr), i64 %distance
  call void @free(ptr inttoptr (i64 4096 to ptr))
  ret void
}

; So may one from null, where that is a valid address.
; EXPECT: incorrect
define void @src_freed_at_an_offset_from_null(i64 %distance) null_pointer_is_valid {
  %p = getelementptr i8, ptr null, i64 4096
  %q = getelementptr i8, ptr null, i64 %distance
  store i32 1, ptr %q
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed_at_an_offset_from_null(i64 %distance) null_pointer_is_valid {
  %p = getelementptr i8, ptr null, i64 4096
  %q = getelementptr i8, ptr null, i64 %distance
  call void @free(ptr %p)
  ret void
}
