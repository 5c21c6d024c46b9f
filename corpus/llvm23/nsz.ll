; From LLVM 23 on, nsz flips the sign of a zero operand, and no longer that of any zero result.

; EXPECT: correct
define float @src_add_zero(float noundef nofpclass(nan) %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}
define float @tgt_add_zero(float noundef nofpclass(nan) %x) {
  ret float %x
}

; EXPECT: incorrect
define float @src_add_zero_without_flag(float noundef nofpclass(nan) %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_add_zero_without_flag(float noundef nofpclass(nan) %x) {
  ret float %x
}

; EXPECT: correct
define float @src_fabs_positive(float noundef nofpclass(nan) %x) {
  %r = call nsz float @llvm.fabs.f32(float -0.0)
  ret float %r
}
define float @tgt_fabs_positive(float noundef nofpclass(nan) %x) {
  ret float 0.0
}

; EXPECT: incorrect
define float @src_fabs_negative(float noundef nofpclass(nan) %x) {
  %r = call nsz float @llvm.fabs.f32(float -0.0)
  ret float %r
}
define float @tgt_fabs_negative(float noundef nofpclass(nan) %x) {
  ret float -0.0
}

; EXPECT: correct
define float @src_sign_of_zero(float noundef nofpclass(nan) %x) {
  %r = call nsz float @llvm.copysign.f32(float 0.0, float 0.0)
  ret float %r
}
define float @tgt_sign_of_zero(float noundef nofpclass(nan) %x) {
  ret float -0.0
}

; EXPECT: incorrect
define float @src_sign_of_one(float noundef nofpclass(nan) %x) {
  %r = call nsz float @llvm.copysign.f32(float 0.0, float 1.0)
  ret float %r
}
define float @tgt_sign_of_one(float noundef nofpclass(nan) %x) {
  ret float -0.0
}

; EXPECT: correct
define float @src_cancel_positive(float noundef nofpclass(nan) %x) {
  %r = fsub nsz float 2.0, 2.0
  ret float %r
}
define float @tgt_cancel_positive(float noundef nofpclass(nan) %x) {
  ret float 0.0
}

; EXPECT: incorrect
define float @src_cancel_negative(float noundef nofpclass(nan) %x) {
  %r = fsub nsz float 2.0, 2.0
  ret float %r
}
define float @tgt_cancel_negative(float noundef nofpclass(nan) %x) {
  ret float -0.0
}

; EXPECT: correct
define float @src_times_zero(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y) {
  %r = fmul nsz float %x, 0.0
  ret float %r
}
define float @tgt_times_zero(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y) {
  ret float 0.0
}

; EXPECT: incorrect
define float @src_underflow(float noundef nofpclass(nan) %x) {
  %r = fmul nsz float 0x3810000000000000, 0x3810000000000000
  ret float %r
}
define float @tgt_underflow(float noundef nofpclass(nan) %x) {
  ret float -0.0
}

; EXPECT: correct
define float @src_negated_difference(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y) {
  %d = fsub float %x, %y
  %r = fneg nsz float %d
  ret float %r
}
define float @tgt_negated_difference(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y) {
  %r = fsub float %y, %x
  ret float %r
}

; EXPECT: correct
define float @src_commuted(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y) {
  %r = fadd nsz float %x, %y
  ret float %r
}
define float @tgt_commuted(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y) {
  %r = fadd nsz float %y, %x
  ret float %r
}

; EXPECT: incorrect
define float @src_gained(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_gained(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y) {
  %r = fadd nsz float %y, %x
  ret float %r
}

!llvm.ident = !{!0}
!0 = !{!"clang version 23.1.0"}
