; Calls that change their callee, and stores that a call makes dead.
; FLAGS: --method=regions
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

; EXPECT: correct
define void @src_freed(ptr %p, ptr %q) {
  %field = getelementptr inbounds i8, ptr %p, i64 8
  store i32 1, ptr %field
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed(ptr %p, ptr %q) {
  %field = getelementptr inbounds i8, ptr %p, i64 8
  call void @free(ptr %p)
  ret void
}

; EXPECT: correct
define void @src_initialized() {
  %a = alloca i64
  store i32 1, ptr %a
  call void @fill(ptr %a, ptr null)
  ret void
}
define void @tgt_initialized() {
  %a = alloca i64
  call void @fill(ptr %a, ptr null)
  ret void
}

; EXPECT: correct
define i1 @src_bcmp(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %c = icmp eq i32 %r, 0
  ret i1 %c
}
define i1 @tgt_bcmp(ptr %p, ptr %q) {
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 4)
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

; EXPECT: correct
define i32 @src_fputc(ptr %stream) {
  %r = call i32 (ptr, ptr, ...) @fprintf(ptr %stream, ptr @bracket)
  ret i32 0
}
define i32 @tgt_fputc(ptr %stream) {
  %r = call i32 @fputc(i32 93, ptr %stream)
  ret i32 0
}

; EXPECT: correct
define void @src_direct() {
  store ptr @f, ptr @slot
  %callee = load ptr, ptr @slot
  call void %callee()
  ret void
}
define void @tgt_direct() {
  store ptr @f, ptr @slot
  call void @f()
  ret void
}

; EXPECT: correct
define void @src_sunk_below_marker(ptr %p) {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @fill(ptr %a, ptr null)
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_sunk_below_marker(ptr %p) {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @fill(ptr %a, ptr null)
  call void @llvm.lifetime.end.p0(ptr %a)
  store i32 1, ptr %p
  ret void
}

; EXPECT: correct
define void @src_null_access(i1 %c) {
  br i1 %c, label %bad, label %good
bad:
  store i32 1, ptr null
  br label %good
good:
  call void @f()
  ret void
}
define void @tgt_null_access(i1 %c) {
  br i1 %c, label %bad, label %good
bad:
  unreachable
good:
  call void @f()
  ret void
}
