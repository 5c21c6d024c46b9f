; What --exact-copies accepts of memcmp and of stores of undef.
; FLAGS: --exact-copies
target triple = "x86_64-unknown-linux-gnu"

declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)

; EXPECT: correct
define i1 @src_memcmp_widened(ptr noundef %p, ptr noundef %q) {
  %m = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  %c = icmp eq i32 %m, 0
  ret i1 %c
}
define i1 @tgt_memcmp_widened(ptr noundef %p, ptr noundef %q) {
  %a = load i16, ptr %p, align 1
  %b = load i16, ptr %q, align 1
  %c = icmp eq i16 %a, %b
  ret i1 %c
}

; EXPECT: correct
define i1 @src_bcmp_widened(ptr noundef %p, ptr noundef %q) {
  %m = call i32 @bcmp(ptr %p, ptr %q, i64 4)
  %c = icmp eq i32 %m, 0
  ret i1 %c
}
define i1 @tgt_bcmp_widened(ptr noundef %p, ptr noundef %q) {
  %a = load i32, ptr %p, align 1
  %b = load i32, ptr %q, align 1
  %c = icmp eq i32 %a, %b
  ret i1 %c
}

; EXPECT: incorrect
define i1 @src_memcmp_in_wrong_order(ptr noundef %p, ptr noundef %q) {
  %m = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  %c = icmp slt i32 %m, 0
  ret i1 %c
}
define i1 @tgt_memcmp_in_wrong_order(ptr noundef %p, ptr noundef %q) {
  %a = load i16, ptr %p, align 1
  %b = load i16, ptr %q, align 1
  %c = icmp ult i16 %a, %b
  ret i1 %c
}

; EXPECT: correct
define void @src_undef_store_dropped(ptr noundef %p) {
  store i8 undef, ptr %p
  ret void
}
define void @tgt_undef_store_dropped(ptr noundef %p) {
  ret void
}

; EXPECT: incorrect
define i8 @src_undef_store_kept_but_bypassed(ptr noundef %p) {
  store i8 undef, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_undef_store_kept_but_bypassed(ptr noundef %p) {
  %v = load i8, ptr %p
  store i8 undef, ptr %p
  ret i8 %v
}
