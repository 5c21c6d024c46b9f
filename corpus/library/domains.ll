; What C requires of a library function's arguments.
target triple = "x86_64-unknown-linux-gnu"
@digits = constant [3 x i8] c"42\00"
declare i64 @strtol(ptr, ptr, i32)
declare i32 @abs(i32)
declare i32 @isdigit(i32)
declare ptr @memcpy(ptr, ptr, i64)

; EXPECT: correct
define i64 @src_end_pointer_is_aligned(ptr noundef nonnull %end) {
  %r = call i64 @strtol(ptr @digits, ptr %end, i32 10)
  ret i64 %r
}
define i64 @tgt_end_pointer_is_aligned(ptr noundef nonnull %end) {
  store ptr getelementptr (i8, ptr @digits, i64 2), ptr %end, align 8
  ret i64 42
}

; EXPECT: incorrect
define i64 @src_end_pointer_is_overaligned(ptr noundef nonnull %end) {
  %r = call i64 @strtol(ptr @digits, ptr %end, i32 10)
  ret i64 %r
}
define i64 @tgt_end_pointer_is_overaligned(ptr noundef nonnull %end) {
  store ptr getelementptr (i8, ptr @digits, i64 2), ptr %end, align 16
  ret i64 42
}

; EXPECT: correct
define i32 @src_abs_to_intrinsic(i32 noundef %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_abs_to_intrinsic(i32 noundef %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

; EXPECT: unknown: not defined for
define i32 @src_abs_from_intrinsic(i32 noundef %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}
define i32 @tgt_abs_from_intrinsic(i32 noundef %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}

; EXPECT: correct
define i1 @src_isdigit_to_range(i32 noundef %x) {
  %d = call i32 @isdigit(i32 %x)
  %r = icmp ne i32 %d, 0
  ret i1 %r
}
define i1 @tgt_isdigit_to_range(i32 noundef %x) {
  %d = add i32 %x, -48
  %r = icmp ult i32 %d, 10
  ret i1 %r
}

; A table lookup goes astray on a large number.
; EXPECT: unknown: not defined for
define i1 @src_isdigit_from_range(i32 noundef %x) {
  %d = add i32 %x, -48
  %r = icmp ult i32 %d, 10
  ret i1 %r
}
define i1 @tgt_isdigit_from_range(i32 noundef %x) {
  %d = call i32 @isdigit(i32 %x)
  %r = icmp ne i32 %d, 0
  ret i1 %r
}

; EXPECT: correct
define void @src_memcpy_to_intrinsic(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 16)
  ret void
}
define void @tgt_memcpy_to_intrinsic(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 16, i1 false)
  ret void
}

; EXPECT: unknown: copies onto its own source
define void @src_memcpy_from_intrinsic(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 16, i1 false)
  ret void
}
define void @tgt_memcpy_from_intrinsic(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 16)
  ret void
}
