; x86's vector intrinsics against generic IR.

; EXPECT: correct
define <4 x i32> @src_large_count_clears(<4 x i32> %x) {
  %r = call <4 x i32> @llvm.x86.sse2.psrl.d(<4 x i32> %x, <4 x i32> <i32 1, i32 1, i32 0, i32 0>)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_large_count_clears(<4 x i32> %x) {
  ret <4 x i32> zeroinitializer
}

; EXPECT: incorrect
define <4 x i32> @src_shift_is_not_poison(<4 x i32> %x, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> %x, <4 x i32> %n)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_shift_is_not_poison(<4 x i32> %x, <4 x i32> %n) {
  %r = shl <4 x i32> %x, %n
  ret <4 x i32> %r
}

; EXPECT: correct
define <8 x i32> @src_masked_count(<8 x i32> %x, <8 x i32> %n) {
  %k = and <8 x i32> %n, splat (i32 31)
  %r = call <8 x i32> @llvm.x86.avx2.psrav.d.256(<8 x i32> %x, <8 x i32> %k)
  ret <8 x i32> %r
}
define <8 x i32> @tgt_masked_count(<8 x i32> %x, <8 x i32> %n) {
  %k = and <8 x i32> %n, splat (i32 31)
  %r = ashr <8 x i32> %x, %k
  ret <8 x i32> %r
}

; EXPECT: incorrect
define <16 x i16> @src_pack_works_in_segments(<8 x i16> %x, <8 x i16> %y) {
  %a = sext <8 x i16> %x to <8 x i32>
  %b = sext <8 x i16> %y to <8 x i32>
  %r = call <16 x i16> @llvm.x86.avx2.packssdw(<8 x i32> %a, <8 x i32> %b)
  ret <16 x i16> %r
}
define <16 x i16> @tgt_pack_works_in_segments(<8 x i16> %x, <8 x i16> %y) {
  %r = shufflevector <8 x i16> %x, <8 x i16> %y, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  ret <16 x i16> %r
}

; EXPECT: correct
define <16 x i8> @src_blend(<16 x i8> %x, <16 x i8> %y, <16 x i1> %m) {
  %a = sext <16 x i1> %m to <16 x i8>
  %r = call <16 x i8> @llvm.x86.sse41.pblendvb(<16 x i8> %x, <16 x i8> %y, <16 x i8> %a)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_blend(<16 x i8> %x, <16 x i8> %y, <16 x i1> %m) {
  %r = select <16 x i1> %m, <16 x i8> %y, <16 x i8> %x
  ret <16 x i8> %r
}

; EXPECT: correct
define i32 @src_sign_mask(<16 x i8> %x) {
  %r = call i32 @llvm.x86.sse2.pmovmskb.128(<16 x i8> %x)
  ret i32 %r
}
define i32 @tgt_sign_mask(<16 x i8> %x) {
  %a = icmp slt <16 x i8> %x, zeroinitializer
  %b = bitcast <16 x i1> %a to i16
  %r = zext i16 %b to i32
  ret i32 %r
}

; EXPECT: correct
define <4 x i32> @src_multiply_add(<8 x i16> noundef %x, <8 x i16> noundef %y) {
  %r = call <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16> %x, <8 x i16> %y)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_multiply_add(<8 x i16> noundef %x, <8 x i16> noundef %y) {
  %a = sext <8 x i16> %x to <8 x i32>
  %b = sext <8 x i16> %y to <8 x i32>
  %p = mul <8 x i32> %a, %b
  %even = shufflevector <8 x i32> %p, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %p, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %r = add <4 x i32> %even, %odd
  ret <4 x i32> %r
}

; EXPECT: correct
define <4 x i32> @src_ternary_logic(<4 x i32> %x, <4 x i32> %y, <4 x i32> %z) {
  %r = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %x, <4 x i32> %y, <4 x i32> %z, i32 150)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_ternary_logic(<4 x i32> %x, <4 x i32> %y, <4 x i32> %z) {
  %a = xor <4 x i32> %x, %y
  %r = xor <4 x i32> %a, %z
  ret <4 x i32> %r
}
