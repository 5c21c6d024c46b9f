; Each target is what LLVM 22.1 makes of its source, for x86-64. docs/llvm-bugs.md says what goes wrong.
target triple = "x86_64-unknown-linux-gnu"

@s = constant [3 x i8] c"abc"
declare i32 @strncmp(ptr, ptr, i64)

; opt -passes='dse'
; EXPECT: incorrect
define void @src_volatile_store_is_merged(ptr %p) {
  store i32 0, ptr %p
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt_volatile_store_is_merged(ptr %p) {
  store i32 1, ptr %p, align 4
  ret void
}

; opt -passes='require<profile-summary>,function(codegenprepare)'
; EXPECT: incorrect
define i1 @src_freeze_passes_samesign(i16 %x) {
  %c = icmp samesign ult i16 %x, 9
  %r = freeze i1 %c
  ret i1 %r
}
define i1 @tgt_freeze_passes_samesign(i16 %x) {
  %r = freeze i16 %x
  %c = icmp samesign ult i16 %r, 9
  ret i1 %c
}

; opt -passes='slp-vectorizer'
; EXPECT: incorrect
define <2 x double> @src_lane_gets_an_fadd(<2 x double> %v, double %y) {
  %a = extractelement <2 x double> %v, i32 0
  %b = extractelement <2 x double> %v, i32 1
  %s = fadd double %a, %y
  %low = insertelement <2 x double> poison, double %s, i32 0
  %r = insertelement <2 x double> %low, double %b, i32 1
  ret <2 x double> %r
}
define <2 x double> @tgt_lane_gets_an_fadd(<2 x double> %v, double %y) {
  %1 = insertelement <2 x double> <double poison, double -0.000000e+00>, double %y, i32 0
  %2 = fadd <2 x double> %v, %1
  ret <2 x double> %2
}

; opt -passes='instcombine'
; EXPECT: incorrect
define <2 x double> @src_ninf_reaches_another_lane(<2 x double> nofpclass(nan) %v) {
  %m = fmul ninf <2 x double> %v, <double 3.0, double 5.0>
  %r = shufflevector <2 x double> %m, <2 x double> %v, <2 x i32> <i32 0, i32 3>
  ret <2 x double> %r
}
define <2 x double> @tgt_ninf_reaches_another_lane(<2 x double> nofpclass(nan) %v) {
  %r = fmul ninf <2 x double> %v, <double 3.000000e+00, double 1.000000e+00>
  ret <2 x double> %r
}

; opt -passes='instcombine'
; EXPECT: incorrect
define nofpclass(nan nzero nsub nnorm) double @src_product_with_minus_zero(double %x) {
  %r = fmul double %x, -0.0
  ret double %r
}
define nofpclass(nan nzero nsub nnorm) double @tgt_product_with_minus_zero(double %x) {
  ret double poison
}

; opt -passes='instcombine'
; EXPECT: incorrect
define i32 @src_unterminated_string(ptr %p) {
  %r = call i32 @strncmp(ptr %p, ptr @s, i64 2)
  ret i32 %r
}
define i32 @tgt_unterminated_string(ptr %p) {
  %r = call i32 @strncmp(ptr noundef nonnull dereferenceable(1) %p, ptr noundef nonnull dereferenceable(4) @s, i64 2)
  ret i32 %r
}

; opt -passes='instcombine'
; EXPECT: incorrect
define <vscale x 2 x i8> @src_insertions_change_places(<vscale x 2 x i8> %v, i8 %a, i8 %b) {
  %far = insertelement <vscale x 2 x i8> %v, i8 %a, i64 40
  %near = insertelement <vscale x 2 x i8> %far, i8 %b, i64 1
  ret <vscale x 2 x i8> %near
}
define <vscale x 2 x i8> @tgt_insertions_change_places(<vscale x 2 x i8> %v, i8 %a, i8 %b) {
  %1 = insertelement <vscale x 2 x i8> %v, i8 %b, i64 1
  %near = insertelement <vscale x 2 x i8> %1, i8 %a, i64 40
  ret <vscale x 2 x i8> %near
}
