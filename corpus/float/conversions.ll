; Conversions, and arithmetic that moves through them.

; EXPECT: correct
define float @src_narrow_sum(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %c = fadd double %a, %b
  %r = fptrunc double %c to float
  ret float %r
}
define float @tgt_narrow_sum(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}

; EXPECT: incorrect
define half @src_round_twice(double %x) {
  %a = fptrunc double %x to float
  %r = fptrunc float %a to half
  ret half %r
}
define half @tgt_round_twice(double %x) {
  %r = fptrunc double %x to half
  ret half %r
}

; EXPECT: correct
define i32 @src_round_trip(i32 %x) {
  %a = sitofp i32 %x to double
  %r = fptosi double %a to i32
  ret i32 %r
}
define i32 @tgt_round_trip(i32 %x) {
  ret i32 %x
}

; EXPECT: incorrect
define i32 @src_lossy_round_trip(i32 %x) {
  %a = sitofp i32 %x to float
  %r = fptosi float %a to i32
  ret i32 %r
}
define i32 @tgt_lossy_round_trip(i32 %x) {
  ret i32 %x
}

; EXPECT: correct
define i1 @src_compare_integers(i32 %x) {
  %a = sitofp i32 %x to double
  %r = fcmp olt double %a, 2.5
  ret i1 %r
}
define i1 @tgt_compare_integers(i32 %x) {
  %r = icmp slt i32 %x, 3
  ret i1 %r
}

; EXPECT: correct
define double @src_integer_sum(i16 %x, i16 %y) {
  %a = sitofp i16 %x to double
  %b = sitofp i16 %y to double
  %r = fadd double %a, %b
  ret double %r
}
define double @tgt_integer_sum(i16 %x, i16 %y) {
  %a = sext i16 %x to i32
  %b = sext i16 %y to i32
  %c = add nsw i32 %a, %b
  %r = sitofp i32 %c to double
  ret double %r
}

; EXPECT: correct
define double @src_narrow_floor(float %x) {
  %a = fpext float %x to double
  %r = call double @llvm.floor.f64(double %a)
  ret double %r
}
define double @tgt_narrow_floor(float %x) {
  %a = call float @llvm.floor.f32(float %x)
  %r = fpext float %a to double
  ret double %r
}

; EXPECT: correct
define i8 @src_saturate(float %x) {
  %r = fptosi float %x to i8
  ret i8 %r
}
define i8 @tgt_saturate(float %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_unsaturate(float %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)
  ret i8 %r
}
define i8 @tgt_unsaturate(float %x) {
  %r = fptosi float %x to i8
  ret i8 %r
}
