; Which NaNs an operation may give.

; EXPECT: correct
define half @src_preferred() {
  %r = fadd half 0xH7C05, 1.0
  ret half %r
}
define half @tgt_preferred() {
  ret half 0xHFE00
}

; EXPECT: correct
define half @src_quieted() {
  %r = fadd half 0xH7C05, 1.0
  ret half %r
}
define half @tgt_quieted() {
  ret half 0xH7E05
}

; EXPECT: correct
define half @src_unchanged() {
  %r = fadd half 0xH7C05, 1.0
  ret half %r
}
define half @tgt_unchanged() {
  ret half 0xH7C05
}

; EXPECT: incorrect
define half @src_invented() {
  %r = fadd half 0xH7C05, 1.0
  ret half %r
}
define half @tgt_invented() {
  ret half 0xH7E06
}

; EXPECT: incorrect
define half @src_signalling_again() {
  %r = fadd half 0xH7E05, 1.0
  ret half %r
}
define half @tgt_signalling_again() {
  ret half 0xH7C05
}

; EXPECT: correct
define float @src_subtract_to_negate(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}
define float @tgt_subtract_to_negate(float %x) {
  %r = fneg float %x
  ret float %r
}

; EXPECT: incorrect
define float @src_negate_to_subtract(float %x) {
  %r = fneg float %x
  ret float %r
}
define float @tgt_negate_to_subtract(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

; EXPECT: incorrect
define float @src_sign_of_square(float noundef %x) {
  %a = fmul float %x, %x
  %r = call float @llvm.fabs.f32(float %a)
  ret float %r
}
define float @tgt_sign_of_square(float noundef %x) {
  %r = fmul float %x, %x
  ret float %r
}

; EXPECT: incorrect
define i1 @src_computed_twice(float noundef %x) {
  ret i1 true
}
define i1 @tgt_computed_twice(float noundef %x) {
  %a = fadd float %x, 1.0
  %b = fadd float %x, 1.0
  %c = bitcast float %a to i32
  %d = bitcast float %b to i32
  %r = icmp eq i32 %c, %d
  ret i1 %r
}

; EXPECT: incorrect
define float @src_minimum_to_minnum(float %x, float %y) {
  %r = call float @llvm.minimum.f32(float %x, float %y)
  ret float %r
}
define float @tgt_minimum_to_minnum(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

; EXPECT: correct
define float @src_minnum_commutes(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}
define float @tgt_minnum_commutes(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %y, float %x)
  ret float %r
}

; EXPECT: unknown: minnum or maxnum of two zeros
define float @src_minnum_of_zeros() {
  %r = call float @llvm.minnum.f32(float 0.0, float -0.0)
  ret float %r
}
define float @tgt_minnum_of_zeros() {
  ret float 0.0
}

; EXPECT: correct
define i1 @src_class_test(float noundef %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 3)
  ret i1 %r
}
define i1 @tgt_class_test(float noundef %x) {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}

; EXPECT: correct
define float @src_through_memory(float noundef %x, float noundef %y, float noundef %z) {
  %p = alloca float
  %a = fmul float %x, %y
  store float %a, ptr %p
  %b = load float, ptr %p
  %n = fneg float %b
  %r = call float @llvm.fmuladd.f32(float %z, float %z, float %n)
  ret float %r
}
define float @tgt_through_memory(float noundef %x, float noundef %y, float noundef %z) {
  %n = fneg float %y
  %a = fmul float %x, %n
  %r = call float @llvm.fmuladd.f32(float %z, float %z, float %a)
  ret float %r
}

; EXPECT: correct
define float @src_copying_is_not_enough(float noundef %x, float noundef %y) {
  %r = fmul float %x, %y
  ret float %r
}
define float @tgt_copying_is_not_enough(float noundef %x, float noundef %y) {
  %dead = fmul float %x, %y
  %r = fmul float %x, %y
  ret float %r
}

; If the stored NaN has lost its payload, the result cannot have it.
; EXPECT: incorrect
define float @src_payload_skips_a_step(ptr %p, float noundef %x, float noundef %y) {
  %a = fmul float %x, 1.0
  store float %a, ptr %p
  %r = fadd float %a, 1.0
  ret float %r
}
define float @tgt_payload_skips_a_step(ptr %p, float noundef %x, float noundef %y) {
  %a = fmul float %x, 1.0
  store float %a, ptr %p
  %r = fadd float %x, 1.0
  ret float %r
}

; EXPECT: correct
define float @src_undef_in_another_lane() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt_undef_in_another_lane() {
  %v = fdiv <2 x float> zeroinitializer, <float 0.0, float undef>
  %r = extractelement <2 x float> %v, i32 0
  ret float %r
}

; A signalling NaN is no longer quieted.
; EXPECT: unknown: the quieting of a signalling NaN
define float @src_canonicalize_dropped(float %x) {
  %a = call float @llvm.canonicalize(float %x)
  ret float %a
}
define float @tgt_canonicalize_dropped(float %x) {
  ret float %x
}

; Its result is quiet.
; EXPECT: correct
define i1 @src_canonicalize_quiets(float noundef %x) {
  ret i1 false
}
define i1 @tgt_canonicalize_quiets(float noundef %x) {
  %a = call float @llvm.canonicalize(float %x)
  %r = call i1 @llvm.is.fpclass(float %a, i32 1)
  ret i1 %r
}
