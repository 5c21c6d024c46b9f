; The source cannot pick the magnitude of a result so as to be undefined.
target triple = "x86_64-unknown-linux-gnu"
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @isdigit(i32)

; EXPECT: unknown: the magnitude of a library function's result
define i32 @src_undefined_at_77(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %c = icmp ne i32 %r, 77
  call void @llvm.assume(i1 %c)
  ret i32 %r
}
define i32 @tgt_undefined_at_77(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %c = icmp sgt i32 %r, 0
  %s = select i1 %c, i32 0, i32 %r
  ret i32 %s
}

; EXPECT: unknown: the magnitude of a library function's result
define i32 @src_negated(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %n = sub nsw i32 0, %r
  ret i32 %n
}
define i32 @tgt_negated(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %c = icmp slt i32 %r, 0
  %n = sub i32 0, %r
  %s = select i1 %c, i32 0, i32 %n
  ret i32 %s
}

; EXPECT: correct
define i32 @src_negated_alike(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %n = sub nsw i32 0, %r
  ret i32 %n
}
define i32 @tgt_negated_alike(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %n = mul i32 %r, -1
  ret i32 %n
}

; EXPECT: incorrect
define i32 @src_not_negated(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %n = sub nsw i32 0, %r
  ret i32 %n
}
define i32 @tgt_not_negated(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  ret i32 %r
}

; EXPECT: correct
define i32 @src_negated_bytes(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %n = sub nsw i32 0, %r
  ret i32 %n
}
define i32 @tgt_negated_bytes(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %p, align 1
  %b = load i8, ptr %q, align 1
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %n = sub i32 %y, %x
  ret i32 %n
}

; EXPECT: unknown: the magnitude of a library function's result
define i32 @src_digit_divides(i8 noundef %x) {
  %w = zext i8 %x to i32
  %r = call i32 @isdigit(i32 %w)
  %d = sub i32 %r, 77
  %v = udiv i32 0, %d
  %c = icmp ne i32 %r, 0
  %z = zext i1 %c to i32
  ret i32 %z
}
define i32 @tgt_digit_divides(i8 noundef %x) {
  ret i32 0
}

; EXPECT: correct
define i32 @src_only_returned() {
  %r = call i32 @isdigit(i32 53)
  ret i32 %r
}
define i32 @tgt_only_returned() {
  ret i32 2048
}

; EXPECT: unknown: the magnitude of a library function's result
define range(i32 0, 2) i32 @src_returned_in_range() {
  %r = call i32 @isdigit(i32 53)
  ret i32 %r
}
define range(i32 0, 2) i32 @tgt_returned_in_range() {
  ret i32 0
}
