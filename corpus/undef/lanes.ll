; An instruction that copies a lane uses it again. Without undef arguments, every pair here is correct.

; EXPECT: incorrect
define i8 @src_table_copies_a_lane(<8 x i8> %x) {
  %e = extractelement <8 x i8> %x, i32 0
  %r = shl i8 %e, 1
  ret i8 %r
}
define i8 @tgt_table_copies_a_lane(<8 x i8> %x) {
  %w = shufflevector <8 x i8> %x, <8 x i8> zeroinitializer, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %v = call <8 x i8> @llvm.aarch64.neon.tbl1.v8i8(<16 x i8> %w, <8 x i8> <i8 0, i8 0, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1>)
  %r = call i8 @llvm.vector.reduce.add.v8i8(<8 x i8> %v)
  ret i8 %r
}

; EXPECT: correct
define i8 @src_table_takes_it_once(<8 x i8> %x) {
  %r = extractelement <8 x i8> %x, i32 0
  ret i8 %r
}
define i8 @tgt_table_takes_it_once(<8 x i8> %x) {
  %w = shufflevector <8 x i8> %x, <8 x i8> zeroinitializer, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %v = call <8 x i8> @llvm.aarch64.neon.tbl1.v8i8(<16 x i8> %w, <8 x i8> <i8 0, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1>)
  %r = call i8 @llvm.vector.reduce.add.v8i8(<8 x i8> %v)
  ret i8 %r
}

; EXPECT: incorrect
define i64 @src_index_for_every_lane(i64 %x) {
  %r = shl i64 %x, 1
  ret i64 %r
}
define i64 @tgt_index_for_every_lane(i64 %x) {
  %v = getelementptr i8, <2 x ptr> zeroinitializer, i64 %x
  %n = ptrtoint <2 x ptr> %v to <2 x i64>
  %r = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %n)
  ret i64 %r
}
