; FLAGS: --langref=23
; A parameter is dereferenceable on entry alone, and `nofree` covers other threads.

; EXPECT: unknown: a free by another thread
define i32 @src_speculated_after_release(ptr align 4 dereferenceable(4) %p, ptr %flag, i1 noundef %c) {
  store atomic i32 1, ptr %flag release, align 4
  br i1 %c, label %then, label %else
then:
  %v = load i32, ptr %p
  ret i32 %v
else:
  ret i32 0
}
define i32 @tgt_speculated_after_release(ptr align 4 dereferenceable(4) %p, ptr %flag, i1 noundef %c) {
  store atomic i32 1, ptr %flag release, align 4
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; EXPECT: correct
define i32 @src_speculated_after_acquire(ptr align 4 dereferenceable(4) %p, ptr %flag, i1 noundef %c) {
  %seen = load atomic i32, ptr %flag acquire, align 4
  br i1 %c, label %then, label %else
then:
  %v = load i32, ptr %p
  ret i32 %v
else:
  ret i32 0
}
define i32 @tgt_speculated_after_acquire(ptr align 4 dereferenceable(4) %p, ptr %flag, i1 noundef %c) {
  %seen = load atomic i32, ptr %flag acquire, align 4
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; EXPECT: unknown: depends on
define void @src_release_becomes_nofree(ptr %flag) {
  store atomic i32 1, ptr %flag release, align 4
  ret void
}
define void @tgt_release_becomes_nofree(ptr %flag) nofree {
  store atomic i32 1, ptr %flag release, align 4
  ret void
}
