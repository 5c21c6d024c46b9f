; An index is unsigned, and the first one past the end gives poison.

; EXPECT: incorrect
define i8 @src_at_length(<2 x i8> %v, i8 noundef range(i8 1, 3) %i) {
  %r = extractelement <2 x i8> %v, i8 1
  ret i8 %r
}
define i8 @tgt_at_length(<2 x i8> %v, i8 noundef range(i8 1, 3) %i) {
  %r = extractelement <2 x i8> %v, i8 %i
  ret i8 %r
}

; EXPECT: correct
define i8 @src_past_the_end(<2 x i8> %v, i8 noundef range(i8 1, 0) %i) {
  %r = extractelement <2 x i8> %v, i8 %i
  ret i8 %r
}
define i8 @tgt_past_the_end(<2 x i8> %v, i8 noundef range(i8 1, 0) %i) {
  %r = extractelement <2 x i8> %v, i8 1
  ret i8 %r
}
