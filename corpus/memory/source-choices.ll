; A source is UB if any of its executions is. That covers only the choices that the LangRef or C really leave open.
target triple = "x86_64-unknown-linux-gnu"

declare i32 @memcmp(ptr,ptr,i64)

; The alloca need not be aligned for this store.
; EXPECT: correct
define i32 @src_overaligned() {
  %a = alloca i32, align 1
  store i32 1, ptr %a, align 4
  ret i32 1
}
define i32 @tgt_overaligned() {
  %a = alloca i32, align 1
  store i32 1, ptr %a, align 4
  ret i32 2
}

; The source finds an aligned place wherever the alloca lies.
; EXPECT: incorrect
define i32 @src_aligned_by_hand() {
  %a = alloca [8 x i8], align 1
  %i = ptrtoint ptr %a to i64
  %n = sub i64 0, %i
  %m = and i64 %n, 3
  %q = getelementptr i8, ptr %a, i64 %m
  store i32 1, ptr %q, align 4
  ret i32 1
}
define i32 @tgt_aligned_by_hand() {
  %a = alloca [8 x i8], align 1
  %i = ptrtoint ptr %a to i64
  %n = sub i64 0, %i
  %m = and i64 %n, 3
  %q = getelementptr i8, ptr %a, i64 %m
  store i32 1, ptr %q, align 4
  ret i32 2
}

; EXPECT: incorrect
define i32 @src_huge_alloca() {
  %a = alloca [1152921504606846976 x i8]
  store i8 1, ptr %a
  ret i32 1
}
define i32 @tgt_huge_alloca() {
  ret i32 2
}

; EXPECT: incorrect
define i1 @src_huge_blocks_compared(ptr dereferenceable(1152921504606846976) %p, ptr dereferenceable(1152921504606846976) %q) {
  %c = icmp ult ptr %p, %q
  ret i1 %c
}
define i1 @tgt_huge_blocks_compared(ptr dereferenceable(1152921504606846976) %p, ptr dereferenceable(1152921504606846976) %q) {
  %c = icmp ult ptr %p, %q
  ret i1 true
}

; A library may give 1 whenever the result is positive.
; EXPECT: correct
define i32 @src_comparison_of_one(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %s = sub i32 %r, 1
  %d = udiv i32 1, %s
  %c = icmp sgt i32 %r, 0
  %z = zext i1 %c to i32
  ret i32 %z
}
define i32 @tgt_comparison_of_one(ptr %p, ptr %q) {
  ret i32 0
}

; EXPECT: incorrect
define i32 @src_comparison_negated(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %s = sub nsw i32 0, %r
  ret i32 %s
}
define i32 @tgt_comparison_negated(ptr %p, ptr %q) {
  ret i32 0
}
