; NEON's arithmetic, tables and structures.

; EXPECT: correct
define <8 x i16> @src_halving_sum(<8 x i16> noundef %x, <8 x i16> noundef %y) {
  %r = call <8 x i16> @llvm.aarch64.neon.uhadd(<8 x i16> %x, <8 x i16> %y)
  ret <8 x i16> %r
}
define <8 x i16> @tgt_halving_sum(<8 x i16> noundef %x, <8 x i16> noundef %y) {
  %a = and <8 x i16> %x, %y
  %b = xor <8 x i16> %x, %y
  %c = lshr <8 x i16> %b, splat (i16 1)
  %r = add <8 x i16> %a, %c
  ret <8 x i16> %r
}

; EXPECT: incorrect
define <4 x i32> @src_doubling_saturates(<4 x i16> %x, <4 x i16> %y) {
  %r = call <4 x i32> @llvm.aarch64.neon.sqdmull(<4 x i16> %x, <4 x i16> %y)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_doubling_saturates(<4 x i16> %x, <4 x i16> %y) {
  %a = call <4 x i32> @llvm.aarch64.neon.smull(<4 x i16> %x, <4 x i16> %y)
  %r = shl <4 x i32> %a, splat (i32 1)
  ret <4 x i32> %r
}

; EXPECT: correct
define i32 @src_long_sum(<16 x i8> %x) {
  %r = call i32 @llvm.aarch64.neon.uaddlv(<16 x i8> %x)
  ret i32 %r
}
define i32 @tgt_long_sum(<16 x i8> %x) {
  %a = zext <16 x i8> %x to <16 x i32>
  %r = call i32 @llvm.vector.reduce.add(<16 x i32> %a)
  ret i32 %r
}

; EXPECT: correct
define <8 x i8> @src_constant_table(<16 x i8> %x) {
  %r = call <8 x i8> @llvm.aarch64.neon.tbl1(<16 x i8> %x, <8 x i8> <i8 15, i8 0, i8 16, i8 3, i8 3, i8 -1, i8 8, i8 1>)
  ret <8 x i8> %r
}
define <8 x i8> @tgt_constant_table(<16 x i8> %x) {
  %r = shufflevector <16 x i8> %x, <16 x i8> zeroinitializer, <8 x i32> <i32 15, i32 0, i32 16, i32 3, i32 3, i32 16, i32 8, i32 1>
  ret <8 x i8> %r
}

; EXPECT: incorrect
define <8 x i8> @src_table_does_not_wrap(<8 x i8> %x, <8 x i8> %i) {
  %r = call <8 x i8> @llvm.arm.neon.vtbl1(<8 x i8> %x, <8 x i8> %i)
  ret <8 x i8> %r
}
define <8 x i8> @tgt_table_does_not_wrap(<8 x i8> %x, <8 x i8> %i) {
  %j = and <8 x i8> %i, splat (i8 7)
  %r = call <8 x i8> @llvm.arm.neon.vtbl1(<8 x i8> %x, <8 x i8> %j)
  ret <8 x i8> %r
}

; EXPECT: correct
define <4 x i32> @src_structured_load(ptr %p) {
  %a = call {<4 x i32>, <4 x i32>} @llvm.aarch64.neon.ld2(ptr %p)
  %r = extractvalue {<4 x i32>, <4 x i32>} %a, 1
  ret <4 x i32> %r
}
define <4 x i32> @tgt_structured_load(ptr %p) {
  %a = load <8 x i32>, ptr %p, align 1
  %r = shufflevector <8 x i32> %a, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  ret <4 x i32> %r
}

; EXPECT: incorrect
define void @src_structured_store_interleaves(ptr %p, <4 x i16> %x, <4 x i16> %y) {
  call void @llvm.aarch64.neon.st2(<4 x i16> %x, <4 x i16> %y, ptr %p)
  ret void
}
define void @tgt_structured_store_interleaves(ptr %p, <4 x i16> %x, <4 x i16> %y) {
  call void @llvm.aarch64.neon.st1x2(<4 x i16> %x, <4 x i16> %y, ptr %p)
  ret void
}

; EXPECT: incorrect
define <4 x i16> @src_alignment_raised(ptr %p) {
  %r = call <4 x i16> @llvm.arm.neon.vld1(ptr %p, i32 2)
  ret <4 x i16> %r
}
define <4 x i16> @tgt_alignment_raised(ptr %p) {
  %r = call <4 x i16> @llvm.arm.neon.vld1(ptr %p, i32 8)
  ret <4 x i16> %r
}

; EXPECT: correct
define <16 x i8> @src_round_key(<16 x i8> %data, <16 x i8> %key) {
  %mixed = xor <16 x i8> %data, %key
  %r = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> %mixed, <16 x i8> zeroinitializer)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_round_key(<16 x i8> %data, <16 x i8> %key) {
  %r = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> %key, <16 x i8> %data)
  ret <16 x i8> %r
}

; EXPECT: unknown: AESE
define <16 x i8> @src_other_direction(<16 x i8> %data, <16 x i8> %key) {
  %r = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> %data, <16 x i8> %key)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_other_direction(<16 x i8> %data, <16 x i8> %key) {
  %r = call <16 x i8> @llvm.aarch64.crypto.aesd(<16 x i8> %data, <16 x i8> %key)
  ret <16 x i8> %r
}
