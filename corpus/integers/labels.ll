; A blockaddress that only reaches an indirectbr is exact.

; EXPECT: incorrect: value mismatch
define i8 @src_arms_exchanged(i1 noundef %c) {
  %to = select i1 %c, ptr blockaddress(@src_arms_exchanged, %one), ptr blockaddress(@src_arms_exchanged, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}
define i8 @tgt_arms_exchanged(i1 noundef %c) {
  %r = select i1 %c, i8 2, i8 1
  ret i8 %r
}

; EXPECT: correct
define i8 @src_made_a_select(i1 noundef %c) {
  %to = select i1 %c, ptr blockaddress(@src_made_a_select, %one), ptr blockaddress(@src_made_a_select, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}
define i8 @tgt_made_a_select(i1 noundef %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}

; EXPECT: unknown: blockaddress
define ptr @src_returned_label_renamed() {
  br label %old
old:
  ret ptr blockaddress(@src_returned_label_renamed, %old)
}
define ptr @tgt_returned_label_renamed() {
  br label %new
new:
  ret ptr blockaddress(@tgt_returned_label_renamed, %new)
}
