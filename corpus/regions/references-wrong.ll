; What noalias, readonly and captures say of references, as Rust passes them.
; The right twins are in references-right.ll.

declare void @effect()
declare void @look(ptr readonly captures(address, read_provenance))
declare void @keep(ptr readonly)
declare void @take(ptr)
declare void @number(i64)

; EXPECT: incorrect
define i8 @src_unchanging_without_attribute(ptr readonly %p) {
  %a = load i8, ptr %p
  call void @keep(ptr %p)
  %b = load i8, ptr %p
  %d = sub i8 %a, %b
  ret i8 %d
}

define i8 @tgt_unchanging_without_attribute(ptr readonly %p) {
  call void @keep(ptr %p)
  ret i8 0
}

; EXPECT: incorrect
define i8 @src_speculated_without_attribute(ptr noalias readonly %p, i1 noundef %c) {
  br i1 %c, label %yes, label %no
yes:
  %a = load i8, ptr %p
  ret i8 %a
no:
  ret i8 0
}

define i8 @tgt_speculated_without_attribute(ptr noalias readonly %p, i1 noundef %c) {
  %a = load i8, ptr %p
  %r = select i1 %c, i8 %a, i8 0
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_speculated_mutable_used(ptr noalias dereferenceable(1) %p, ptr %q, i1 noundef %c) {
  store i8 1, ptr %q
  br i1 %c, label %yes, label %no
yes:
  %a = load i8, ptr %p
  ret i8 %a
no:
  ret i8 0
}

define i8 @tgt_speculated_mutable_used(ptr noalias dereferenceable(1) %p, ptr %q, i1 noundef %c) {
  store i8 1, ptr %q
  %a = load i8, ptr %p
  %r = and i8 %a, 0
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_read_only_copy_kept() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @take(ptr %a)
  call void @effect()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_read_only_copy_kept() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @take(ptr %a)
  call void @effect()
  ret i8 1
}

; EXPECT: incorrect
define i8 @src_not_captured_captured(ptr noalias %p, ptr %slot) {
  call void @take(ptr %p)
  store i8 1, ptr %p
  call void @effect()
  %q = load ptr, ptr %slot
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_not_captured_captured(ptr noalias %p, ptr %slot) {
  call void @take(ptr %p)
  store i8 1, ptr %p
  call void @effect()
  %q = load ptr, ptr %slot
  store i8 2, ptr %q
  ret i8 1
}

; EXPECT: incorrect
define i8 @src_not_captured_without_attribute(ptr %p, ptr %slot) {
  store i8 1, ptr %p
  call void @effect()
  %q = load ptr, ptr %slot
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_not_captured_without_attribute(ptr %p, ptr %slot) {
  store i8 1, ptr %p
  call void @effect()
  %q = load ptr, ptr %slot
  store i8 2, ptr %q
  ret i8 1
}

; EXPECT: incorrect
define void @src_exposed_other_number(ptr noalias readonly %p, i64 %n) {
  %e = getelementptr i8, ptr %p, i64 %n
  %a = ptrtoint ptr %e to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  call void @number(i64 %d)
  ret void
}

define void @tgt_exposed_other_number(ptr noalias readonly %p, i64 %n) {
  %e = getelementptr i8, ptr %p, i64 %n
  %b = ptrtoint ptr %p to i64
  call void @number(i64 %b)
  ret void
}

; The second half may be written through %q. The LangRef does not say that the first is then spared.
; EXPECT: unknown: overlaps a noalias parameter
define i32 @src_widened_over_a_written_half(ptr noalias dereferenceable(8) align 8 %p, ptr %q) {
  store i32 5, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_widened_over_a_written_half(ptr noalias dereferenceable(8) align 8 %p, ptr %q) {
  store i32 5, ptr %q
  %both = load <2 x i32>, ptr %p
  %v = extractelement <2 x i32> %both, i32 0
  ret i32 %v
}
