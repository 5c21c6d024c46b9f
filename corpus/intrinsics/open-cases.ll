; Where the LangRef can be read in two ways, a verdict holds under both.

; EXPECT: correct
define <2 x i8> @src_pivot_past_the_end(<2 x i8> noundef %a, <2 x i8> noundef %b) {
  %r = call <2 x i8> @llvm.vp.merge(<2 x i1> splat (i1 true), <2 x i8> %a, <2 x i8> %b, i32 3)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_pivot_past_the_end(<2 x i8> noundef %a, <2 x i8> noundef %b) {
  ret <2 x i8> %a
}

; EXPECT: unknown: a pivot past the end
define <2 x i8> @src_pivot_past_the_end_as_ub(<2 x i8> noundef %a, <2 x i8> noundef %b) {
  %r = call <2 x i8> @llvm.vp.merge(<2 x i1> splat (i1 true), <2 x i8> %a, <2 x i8> %b, i32 3)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_pivot_past_the_end_as_ub(<2 x i8> noundef %a, <2 x i8> noundef %b) {
  ret <2 x i8> %b
}

; EXPECT: correct
define <2 x i8> @src_select_expanded(<2 x i8> noundef %a, <2 x i8> noundef %b, <2 x i1> noundef %m) {
  %r = call <2 x i8> @llvm.vp.select(<2 x i1> %m, <2 x i8> %a, <2 x i8> %b, i32 1)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_select_expanded(<2 x i8> noundef %a, <2 x i8> noundef %b, <2 x i1> noundef %m) {
  %r = select <2 x i1> %m, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}

; EXPECT: unknown: poison past the length
define <2 x i8> @src_select_expanded_with_poison(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m) {
  %r = call <2 x i8> @llvm.vp.select(<2 x i1> %m, <2 x i8> %a, <2 x i8> %b, i32 1)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_select_expanded_with_poison(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m) {
  %r = select <2 x i1> %m, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}

; EXPECT: incorrect
define <2 x i8> @src_select_reversed(<2 x i8> noundef %a, <2 x i8> noundef %b, <2 x i1> noundef %m) {
  %r = call <2 x i8> @llvm.vp.select(<2 x i1> %m, <2 x i8> %a, <2 x i8> %b, i32 1)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_select_reversed(<2 x i8> noundef %a, <2 x i8> noundef %b, <2 x i1> noundef %m) {
  %r = select <2 x i1> %m, <2 x i8> %b, <2 x i8> %a
  ret <2 x i8> %r
}

; This one is clear: an undef lane in the mask makes the result undef.
; EXPECT: correct
define <2 x i8> @src_compress_by_undef() {
  %r = call <2 x i8> @llvm.experimental.vector.compress(<2 x i8> zeroinitializer, <2 x i1> <i1 undef, i1 true>, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_compress_by_undef() {
  ret <2 x i8> <i8 1, i8 2>
}

; EXPECT: incorrect
define <2 x i8> @src_compress_by_undef_introduced() {
  ret <2 x i8> zeroinitializer
}
define <2 x i8> @tgt_compress_by_undef_introduced() {
  %r = call <2 x i8> @llvm.experimental.vector.compress(<2 x i8> zeroinitializer, <2 x i1> <i1 undef, i1 true>, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}

; EXPECT: unknown: a fixed-point division of poison
define void @src_division_of_poison() {
  ret void
}
define void @tgt_division_of_poison() {
  %r = call i8 @llvm.sdiv.fix(i8 poison, i8 1, i32 4)
  ret void
}
