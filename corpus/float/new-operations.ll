; Flags on all of the source's operations excuse only the operations that replace them.
target triple = "x86_64-unknown-linux-gnu"

declare void @usef(float)
declare float @logf(float)
declare float @sqrtf(float)
declare float @expf(float)

; EXPECT: correct
define float @src_merged_calls(i8 noundef %i, i8 noundef %j) {
  %x = sitofp i8 %i to float
  %y = sitofp i8 %j to float
  %a = call fast float @expf(float %x)
  %b = call fast float @expf(float %y)
  %r = fmul fast float %a, %b
  ret float %r
}
define float @tgt_merged_calls(i8 noundef %i, i8 noundef %j) {
  %x = sitofp i8 %i to float
  %y = sitofp i8 %j to float
  %s = fadd fast float %x, %y
  %r = call fast float @expf(float %s)
  ret float %r
}

; EXPECT: unknown: the only difference found
define float @src_unrelated_call(float noundef %x, float noundef %y) {
  %r = call fast float @expf(float %x)
  ret float %r
}
define float @tgt_unrelated_call(float noundef %x, float noundef %y) {
  %r = call fast float @expf(float %x)
  %d = call fast float @expf(float %y)
  ret float %r
}

; EXPECT: unknown: the only difference found
define float @src_call_that_fails(float noundef %x) {
  %r = call fast float @expf(float %x)
  ret float %r
}
define float @tgt_call_that_fails(float noundef %x) {
  %r = call fast float @expf(float %x)
  %d = call fast float @logf(float -1.0)
  ret float %r
}

; EXPECT: unknown: fast-math flag
define float @src_arithmetic_for_conversion(i8 %i, float %y) {
  %d = fdiv afn float %y, 3.0
  call void @usef(float %d)
  %z = zext i8 %i to i32
  %m = mul i32 %z, %z
  %r = uitofp i8 %i to float
  ret float %r
}
define float @tgt_arithmetic_for_conversion(i8 %i, float %y) {
  %d = fdiv afn float %y, 3.0
  call void @usef(float %d)
  %f = uitofp i8 %i to float
  %t = fmul float %f, 3.0
  %r = fdiv afn float %t, 3.0
  ret float %r
}

; EXPECT: unknown: the only difference found
define float @src_call_for_intrinsic(float noundef %x) {
  %r = call fast float @expf(float %x)
  %l = call fast float @llvm.log.f32(float %x)
  %s = fadd fast float %r, %l
  ret float %s
}
define float @tgt_call_for_intrinsic(float noundef %x) {
  %r = call fast float @expf(float %x)
  %l = call fast float @logf(float %x)
  %s = fadd fast float %r, %l
  ret float %s
}

; EXPECT: unknown: the only difference found
define float @src_call_for_rewritten_intrinsic(float noundef %x, float noundef %y) {
  %r = call fast float @expf(float %y)
  %l = call fast float @llvm.pow.f32(float %x, float 0.5)
  %s = fadd float %r, %l
  ret float %s
}
define float @tgt_call_for_rewritten_intrinsic(float noundef %x, float noundef %y) {
  %r = call fast float @expf(float %y)
  %l = call fast float @sqrtf(float %x)
  %s = fadd float %r, %l
  ret float %s
}
