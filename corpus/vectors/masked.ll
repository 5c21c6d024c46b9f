; A lane that is masked off is not accessed.

; EXPECT: correct
define <4 x i32> @src_full_mask(ptr %p) {
  %r = call <4 x i32> @llvm.masked.load(ptr align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_full_mask(ptr %p) {
  %r = load <4 x i32>, ptr %p, align 4
  ret <4 x i32> %r
}

; EXPECT: incorrect
define <4 x i32> @src_mask_dropped(ptr noundef align 4 %p, <4 x i1> noundef %m, <4 x i32> %other) {
  %r = call <4 x i32> @llvm.masked.load(ptr align 4 %p, <4 x i1> %m, <4 x i32> %other)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_mask_dropped(ptr noundef align 4 %p, <4 x i1> noundef %m, <4 x i32> %other) {
  %a = load <4 x i32>, ptr %p, align 4
  %r = select <4 x i1> %m, <4 x i32> %a, <4 x i32> %other
  ret <4 x i32> %r
}

; EXPECT: correct
define <4 x i32> @src_mask_dropped_where_safe(ptr align 4 dereferenceable(16) %p, <4 x i1> %m, <4 x i32> %other) {
  %r = call <4 x i32> @llvm.masked.load(ptr align 4 %p, <4 x i1> %m, <4 x i32> %other)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_mask_dropped_where_safe(ptr align 4 dereferenceable(16) %p, <4 x i1> %m, <4 x i32> %other) {
  %a = load <4 x i32>, ptr %p, align 4
  %r = select <4 x i1> %m, <4 x i32> %a, <4 x i32> %other
  ret <4 x i32> %r
}

; EXPECT: incorrect
define <2 x i32> @src_alignment_raised(ptr noundef %p, <2 x i1> noundef %m) {
  %r = call <2 x i32> @llvm.masked.load(ptr align 4 %p, <2 x i1> %m, <2 x i32> zeroinitializer)
  ret <2 x i32> %r
}
define <2 x i32> @tgt_alignment_raised(ptr noundef %p, <2 x i1> noundef %m) {
  %r = call <2 x i32> @llvm.masked.load(ptr align 8 %p, <2 x i1> %m, <2 x i32> zeroinitializer)
  ret <2 x i32> %r
}

; EXPECT: incorrect
define <2 x i32> @src_gather_alignment_raised(<2 x ptr> noundef %p, <2 x i1> noundef %m) {
  %r = call <2 x i32> @llvm.masked.gather(<2 x ptr> align 4 %p, <2 x i1> %m, <2 x i32> zeroinitializer)
  ret <2 x i32> %r
}
define <2 x i32> @tgt_gather_alignment_raised(<2 x ptr> noundef %p, <2 x i1> noundef %m) {
  %r = call <2 x i32> @llvm.masked.gather(<2 x ptr> align 8 %p, <2 x i1> %m, <2 x i32> zeroinitializer)
  ret <2 x i32> %r
}

; EXPECT: correct
define void @src_last_lane_wins(ptr noundef %p, <2 x i16> %x) {
  %q = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  call void @llvm.masked.scatter(<2 x i16> %x, <2 x ptr> align 2 %q, <2 x i1> splat (i1 true))
  ret void
}
define void @tgt_last_lane_wins(ptr noundef %p, <2 x i16> %x) {
  %a = extractelement <2 x i16> %x, i32 1
  store i16 %a, ptr %p, align 2
  ret void
}

; EXPECT: incorrect
define void @src_compressed_store_packs(ptr noundef %p, <4 x i8> %x, <4 x i1> noundef %m) {
  call void @llvm.masked.compressstore(<4 x i8> %x, ptr %p, <4 x i1> %m)
  ret void
}
define void @tgt_compressed_store_packs(ptr noundef %p, <4 x i8> %x, <4 x i1> noundef %m) {
  call void @llvm.masked.store(<4 x i8> %x, ptr %p, <4 x i1> %m)
  ret void
}

; Too large a length is UB, yet passes speculate the call.
; EXPECT: unknown: the undefined behaviour of a speculatable intrinsic
define <2 x i8> @src_speculated_length(<2 x i8> %v, i32 noundef %n, i1 %c) {
  br i1 %c, label %x, label %y
x:
  %r = call <2 x i8> @llvm.vp.add(<2 x i8> %v, <2 x i8> %v, <2 x i1> splat(i1 true), i32 %n)
  ret <2 x i8> %r
y:
  ret <2 x i8> %v
}
define <2 x i8> @tgt_speculated_length(<2 x i8> %v, i32 noundef %n, i1 %c) {
  %r = call <2 x i8> @llvm.vp.add(<2 x i8> %v, <2 x i8> %v, <2 x i1> splat(i1 true), i32 %n)
  %s = select i1 %c, <2 x i8> %r, <2 x i8> %v
  ret <2 x i8> %s
}
