; Scalable vectors: proofs for every vscale, bounds, and failures that only some have.

; EXPECT: correct
define <vscale x 4 x i32> @src_lanewise(<vscale x 4 x i32> %v, i32 %x) {
  %one = insertelement <vscale x 4 x i32> poison, i32 %x, i32 0
  %all = shufflevector <vscale x 4 x i32> %one, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %negated = sub <vscale x 4 x i32> zeroinitializer, %all
  %r = sub <vscale x 4 x i32> %v, %negated
  ret <vscale x 4 x i32> %r
}
define <vscale x 4 x i32> @tgt_lanewise(<vscale x 4 x i32> %v, i32 %x) {
  %one = insertelement <vscale x 4 x i32> poison, i32 %x, i32 0
  %all = shufflevector <vscale x 4 x i32> %one, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %r = add <vscale x 4 x i32> %v, %all
  ret <vscale x 4 x i32> %r
}

; EXPECT: incorrect
define <vscale x 1 x i8> @src_first_lane_is_not_all(<vscale x 1 x i8> noundef %v) {
  %r = shufflevector <vscale x 1 x i8> %v, <vscale x 1 x i8> poison, <vscale x 1 x i32> zeroinitializer
  ret <vscale x 1 x i8> %r
}
define <vscale x 1 x i8> @tgt_first_lane_is_not_all(<vscale x 1 x i8> noundef %v) {
  ret <vscale x 1 x i8> %v
}

; One frozen value can differ from three lanes, but not from four.
; EXPECT: incorrect
define <vscale x 1 x i1> @src_shared_choice(<vscale x 1 x i2> %v) {
  %x = freeze i2 poison
  %one = insertelement <vscale x 1 x i2> poison, i2 %x, i32 0
  %all = shufflevector <vscale x 1 x i2> %one, <vscale x 1 x i2> poison, <vscale x 1 x i32> zeroinitializer
  %r = icmp ne <vscale x 1 x i2> %v, %all
  ret <vscale x 1 x i1> %r
}
define <vscale x 1 x i1> @tgt_shared_choice(<vscale x 1 x i2> %v) {
  ret <vscale x 1 x i1> splat (i1 true)
}

; EXPECT: incorrect
define i8 @src_lane_of_third_chunk(<vscale x 2 x i8> %v) {
  %r = extractelement <vscale x 2 x i8> %v, i32 5
  ret i8 %r
}
define i8 @tgt_lane_of_third_chunk(<vscale x 2 x i8> %v) {
  ret i8 poison
}

; EXPECT: bounded: vscale
define i8 @src_reduction(<vscale x 2 x i8> %v) {
  %reversed = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = call i8 @llvm.vector.reduce.add(<vscale x 2 x i8> %reversed)
  ret i8 %r
}
define i8 @tgt_reduction(<vscale x 2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.add(<vscale x 2 x i8> %v)
  ret i8 %r
}

; EXPECT: correct
define i8 @src_reduction_in_range(<vscale x 2 x i8> %v) vscale_range(2, 8) {
  %reversed = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = call i8 @llvm.vector.reduce.add(<vscale x 2 x i8> %reversed)
  ret i8 %r
}
define i8 @tgt_reduction_in_range(<vscale x 2 x i8> %v) vscale_range(2, 8) {
  %r = call i8 @llvm.vector.reduce.add(<vscale x 2 x i8> %v)
  ret i8 %r
}

; EXPECT: correct
define i64 @src_power_of_two() vscale_range(1, 0) {
  %n = call i64 @llvm.vscale()
  %r = call i64 @llvm.ctpop(i64 %n)
  ret i64 %r
}
define i64 @tgt_power_of_two() vscale_range(1, 0) {
  ret i64 1
}

; EXPECT: incorrect
define i64 @src_any_number() {
  %n = call i64 @llvm.vscale()
  %r = call i64 @llvm.ctpop(i64 %n)
  ret i64 %r
}
define i64 @tgt_any_number() {
  ret i64 1
}

; EXPECT: bounded: vscale
define i1 @src_fails_only_when_large() {
  %n = call i64 @llvm.vscale()
  %r = icmp ult i64 %n, 1000
  ret i1 %r
}
define i1 @tgt_fails_only_when_large() {
  ret i1 true
}

; EXPECT: unknown: the target's vscale_range is narrower
define i64 @src_range_narrowed() vscale_range(1, 4) {
  %n = call i64 @llvm.vscale()
  ret i64 %n
}
define i64 @tgt_range_narrowed() vscale_range(1, 2) {
  %n = call i64 @llvm.vscale()
  ret i64 %n
}

; EXPECT: correct
define ptr @src_step(ptr %p) {
  %r = getelementptr <vscale x 2 x i16>, ptr %p, i64 3
  ret ptr %r
}
define ptr @tgt_step(ptr %p) {
  %n = call i64 @llvm.vscale()
  %bytes = mul i64 %n, 12
  %r = getelementptr i8, ptr %p, i64 %bytes
  ret ptr %r
}

; EXPECT: correct
define <vscale x 2 x i16> @src_forwarded(ptr %p, <vscale x 1 x i32> %v) {
  store <vscale x 1 x i32> %v, ptr %p
  %r = load <vscale x 2 x i16>, ptr %p
  ret <vscale x 2 x i16> %r
}
define <vscale x 2 x i16> @tgt_forwarded(ptr %p, <vscale x 1 x i32> %v) {
  store <vscale x 1 x i32> %v, ptr %p
  %r = bitcast <vscale x 1 x i32> %v to <vscale x 2 x i16>
  ret <vscale x 2 x i16> %r
}

; EXPECT: incorrect
define void @src_outgrows_the_promise(ptr dereferenceable(8) %p) {
  ret void
}
define void @tgt_outgrows_the_promise(ptr dereferenceable(8) %p) {
  load <vscale x 4 x i8>, ptr %p, align 1
  ret void
}

; The source divides by zero at every vscale but 1.
; EXPECT: incorrect
define <vscale x 1 x i32> @src_defined_for_one_chunk(<vscale x 1 x i32> %x) {
  %d = insertelement <vscale x 1 x i32> zeroinitializer, i32 1, i32 0
  %r = udiv <vscale x 1 x i32> %x, %d
  ret <vscale x 1 x i32> %r
}
define <vscale x 1 x i32> @tgt_defined_for_one_chunk(<vscale x 1 x i32> %x) {
  ret <vscale x 1 x i32> zeroinitializer
}

; The verifier accepts a vector here, and the LangRef gives it no meaning.
; EXPECT: unknown: llvm.vscale as a vector
define <2 x i64> @src_vscale_as_a_vector() {
  %v = call <2 x i64> @llvm.vscale.v2i64()
  ret <2 x i64> %v
}
define <2 x i64> @tgt_vscale_as_a_vector() {
  ret <2 x i64> <i64 1, i64 1>
}

; EXPECT: correct: the source is UB above vscale 2
define i32 @src_fixed_local(<vscale x 4 x i32> %v) {
  %local = alloca [8 x i32], align 16
  store <vscale x 4 x i32> %v, ptr %local, align 16
  %first = load i32, ptr %local
  ret i32 %first
}
define i32 @tgt_fixed_local(<vscale x 4 x i32> %v) {
  %first = extractelement <vscale x 4 x i32> %v, i32 0
  ret i32 %first
}

; The local still has room at vscale 8, where the two differ.
; EXPECT: incorrect
define i1 @src_large_fixed_local(<vscale x 4 x i32> %v) {
  %local = alloca [32 x i32], align 16
  store <vscale x 4 x i32> %v, ptr %local, align 16
  %n = call i32 @llvm.vscale.i32()
  %small = icmp ult i32 %n, 8
  ret i1 %small
}
define i1 @tgt_large_fixed_local(<vscale x 4 x i32> %v) {
  ret i1 true
}
