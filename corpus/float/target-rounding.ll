; A target-specific rounding mode need not round like any other.
target triple = "x86_64-unknown-linux-gnu"


; EXPECT: correct
define float @src_commuted(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_commuted(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %y, float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

; EXPECT: correct
define float @src_exact() strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_exact() strictfp {
  ret float 3.0
}

; EXPECT: unknown: the only difference found
define float @src_to_nearest_instead(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_to_nearest_instead(float %x, float %y) strictfp {
  %m = call i32 @llvm.get.rounding() strictfp
  %c = icmp ugt i32 %m, 4
  %n = select i1 %c, i32 1, i32 %m
  call void @llvm.set.rounding(i32 %n) strictfp
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @llvm.set.rounding(i32 %m) strictfp
  ret float %r
}

; EXPECT: unknown: the only difference found
define float @src_another_mode(float %x) strictfp {
  call void @llvm.set.rounding(i32 5) strictfp
  %r = call float @llvm.experimental.constrained.sin.f32(float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  ret float %r
}
define float @tgt_another_mode(float %x) strictfp {
  call void @llvm.set.rounding(i32 6) strictfp
  %r = call float @llvm.experimental.constrained.sin.f32(float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  ret float %r
}
