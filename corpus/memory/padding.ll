; With --exact-copies the target may leave the outside's bytes where the source puts undef.
; FLAGS: --exact-copies
target datalayout = "p:128:128:128:64"

; EXPECT: correct: only the first byte of the struct was set
define void @src_partly_set(ptr %out) {
  %s = alloca [12 x i8]
  store i8 1, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 12, i1 false)
  ret void
}
define void @tgt_partly_set(ptr %out) {
  store i8 1, ptr %out
  ret void
}

; The target's own poison is not excused.
; EXPECT: incorrect
define void @src_poison_stored(ptr %out) {
  store i16 undef, ptr %out
  ret void
}
define void @tgt_poison_stored(ptr %out) {
  store i8 poison, ptr %out
  ret void
}

; Nor are the bits that are set in a byte that is partly undef.
; EXPECT: incorrect
define void @src_one_bit_set(ptr %out) {
  %v = or i8 undef, 1
  store i8 %v, ptr %out
  ret void
}
define void @tgt_one_bit_set(ptr %out) {
  ret void
}

; EXPECT: correct: the bits of a pointer above its index play no part in what is initialised
define void @src_initializes_wide_pointer(ptr %out) {
  store i8 1, ptr %out
  ret void
}
define void @tgt_initializes_wide_pointer(ptr initializes((0, 1)) %out) {
  store i8 1, ptr %out
  ret void
}
