; callbr: inline assembly that may jump to a label.

; EXPECT: correct
define i8 @src_labels(i8 noundef %x) {
entry:
  callbr void asm "jz ${1:l}", "r,!i,!i"(i8 %x) to label %next [label %one, label %two]
next:
  %r = add i8 %x, %x
  ret i8 %r
one:
  ret i8 1
two:
  ret i8 2
}

define i8 @tgt_labels(i8 noundef %x) {
entry:
  callbr void asm "jz ${1:l}", "r,!i,!i"(i8 %x) to label %next [label %one, label %two]
next:
  %r = shl i8 %x, 1
  ret i8 %r
one:
  ret i8 1
two:
  ret i8 2
}

; EXPECT: incorrect
define i8 @src_labels_swapped(i8 noundef %x) {
entry:
  callbr void asm "jz ${1:l}", "r,!i,!i"(i8 %x) to label %next [label %one, label %two]
next:
  %r = add i8 %x, %x
  ret i8 %r
one:
  ret i8 1
two:
  ret i8 2
}

define i8 @tgt_labels_swapped(i8 noundef %x) {
entry:
  callbr void asm "jz ${1:l}", "r,!i,!i"(i8 %x) to label %next [label %two, label %one]
next:
  %r = shl i8 %x, 1
  ret i8 %r
one:
  ret i8 1
two:
  ret i8 2
}

; EXPECT: correct
define i8 @src_outputs(i8 noundef %x) {
entry:
  %out = callbr i8 asm "", "=r,r,!i"(i8 %x) to label %next [label %away]
next:
  ret i8 %out
away:
  %r = mul i8 %out, 2
  ret i8 %r
}

define i8 @tgt_outputs(i8 noundef %x) {
entry:
  %out = callbr i8 asm "", "=r,r,!i"(i8 %x) to label %next [label %away]
next:
  ret i8 %out
away:
  %r = shl i8 %out, 1
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_output_lost(i8 noundef %x) {
entry:
  %out = callbr i8 asm "", "=r,r,!i"(i8 %x) to label %next [label %away]
next:
  ret i8 %out
away:
  %r = mul i8 %out, 2
  ret i8 %r
}

define i8 @tgt_output_lost(i8 noundef %x) {
entry:
  %out = callbr i8 asm "", "=r,r,!i"(i8 %x) to label %next [label %away]
next:
  ret i8 %out
away:
  %r = shl i8 %x, 1
  ret i8 %r
}

; EXPECT: correct
define void @src_store_kept(ptr %p) {
entry:
  store i8 1, ptr %p
  callbr void asm sideeffect "", "!i"() to label %next [label %away]
next:
  store i8 2, ptr %p
  ret void
away:
  br label %done
done:
  ret void
}

define void @tgt_store_kept(ptr %p) {
entry:
  store i8 1, ptr %p
  callbr void asm sideeffect "", "!i"() to label %next [label %away]
next:
  store i8 2, ptr %p
  ret void
away:
  ret void
}

; EXPECT: incorrect
define void @src_store_lost(ptr %p) {
entry:
  store i8 1, ptr %p
  callbr void asm sideeffect "", "!i"() to label %next [label %away]
next:
  store i8 2, ptr %p
  ret void
away:
  br label %done
done:
  ret void
}

define void @tgt_store_lost(ptr %p) {
entry:
  callbr void asm sideeffect "", "!i"() to label %next [label %away]
next:
  store i8 2, ptr %p
  ret void
away:
  ret void
}

; EXPECT: correct
define void @src_no_labels() {
entry:
  callbr void asm sideeffect "nop", ""() to label %next []
next:
  ret void
}

define void @tgt_no_labels() {
entry:
  call void asm sideeffect "nop", ""()
  ret void
}

; EXPECT: unsupported: speculatable callbr
define void @src_speculated() {
entry:
  ret void
}

define void @tgt_speculated() {
entry:
  callbr void asm "", "!i"() memory(none) nounwind willreturn speculatable to label %next [label %next]
next:
  ret void
}
