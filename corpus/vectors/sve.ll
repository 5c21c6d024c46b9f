; SVE at each vscale that the function allows.

; EXPECT: correct
define <vscale x 4 x i32> @src_all_active(<vscale x 4 x i32> %x, <vscale x 4 x i32> %y) vscale_range(1,4) {
  %all = call <vscale x 4 x i1> @llvm.aarch64.sve.ptrue(i32 31)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.add(<vscale x 4 x i1> %all, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  ret <vscale x 4 x i32> %r
}
define <vscale x 4 x i32> @tgt_all_active(<vscale x 4 x i32> %x, <vscale x 4 x i32> %y) vscale_range(1,4) {
  %r = add <vscale x 4 x i32> %x, %y
  ret <vscale x 4 x i32> %r
}

; EXPECT: incorrect
define <vscale x 4 x i32> @src_four_lanes_are_not_all(<vscale x 4 x i32> %x, <vscale x 4 x i32> %y) vscale_range(1,4) {
  %four = call <vscale x 4 x i1> @llvm.aarch64.sve.ptrue(i32 4)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.add(<vscale x 4 x i1> %four, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  ret <vscale x 4 x i32> %r
}
define <vscale x 4 x i32> @tgt_four_lanes_are_not_all(<vscale x 4 x i32> %x, <vscale x 4 x i32> %y) vscale_range(1,4) {
  %r = add <vscale x 4 x i32> %x, %y
  ret <vscale x 4 x i32> %r
}

; EXPECT: incorrect
define i64 @src_count_follows_vscale() vscale_range(1,4) {
  %r = call i64 @llvm.aarch64.sve.cntd(i32 31)
  ret i64 %r
}
define i64 @tgt_count_follows_vscale() vscale_range(1,4) {
  ret i64 2
}

; EXPECT: correct
define <vscale x 2 x double> @src_plain_product(<vscale x 2 x double> %a, <vscale x 2 x double> %b) {
  %all = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue(i32 31)
  %r = call <vscale x 2 x double> @llvm.aarch64.sve.fmul(<vscale x 2 x i1> %all, <vscale x 2 x double> %a, <vscale x 2 x double> %b)
  ret <vscale x 2 x double> %r
}
define <vscale x 2 x double> @tgt_plain_product(<vscale x 2 x double> %a, <vscale x 2 x double> %b) {
  %r = fmul <vscale x 2 x double> %a, %b
  ret <vscale x 2 x double> %r
}

; EXPECT: correct
define <vscale x 2 x double> @src_unknown_function(<vscale x 2 x double> %a, <vscale x 2 x double> %b) {
  %r = call <vscale x 2 x double> @llvm.aarch64.sve.fabd(<vscale x 2 x i1> splat (i1 true), <vscale x 2 x double> %a, <vscale x 2 x double> %b)
  ret <vscale x 2 x double> %r
}
define <vscale x 2 x double> @tgt_unknown_function(<vscale x 2 x double> %a, <vscale x 2 x double> %b) {
  %r = call <vscale x 2 x double> @llvm.aarch64.sve.fabd.u(<vscale x 2 x i1> splat (i1 true), <vscale x 2 x double> %a, <vscale x 2 x double> %b)
  ret <vscale x 2 x double> %r
}

; EXPECT: incorrect
define <vscale x 2 x double> @src_inactive_lanes_lost(<vscale x 2 x i1> %p, <vscale x 2 x double> %a, <vscale x 2 x double> %b) {
  %r = call <vscale x 2 x double> @llvm.aarch64.sve.fabd(<vscale x 2 x i1> %p, <vscale x 2 x double> %a, <vscale x 2 x double> %b)
  ret <vscale x 2 x double> %r
}
define <vscale x 2 x double> @tgt_inactive_lanes_lost(<vscale x 2 x i1> %p, <vscale x 2 x double> %a, <vscale x 2 x double> %b) {
  %r = call <vscale x 2 x double> @llvm.aarch64.sve.fabd.u(<vscale x 2 x i1> %p, <vscale x 2 x double> %a, <vscale x 2 x double> %b)
  ret <vscale x 2 x double> %r
}

; EXPECT: correct
define <vscale x 4 x float> @src_contracted(<vscale x 4 x i1> %p, <vscale x 4 x float> %a, <vscale x 4 x float> %b, <vscale x 4 x float> %c) {
  %product = call contract <vscale x 4 x float> @llvm.aarch64.sve.fmul(<vscale x 4 x i1> %p, <vscale x 4 x float> %b, <vscale x 4 x float> %c)
  %r = call contract <vscale x 4 x float> @llvm.aarch64.sve.fadd(<vscale x 4 x i1> %p, <vscale x 4 x float> %a, <vscale x 4 x float> %product)
  ret <vscale x 4 x float> %r
}
define <vscale x 4 x float> @tgt_contracted(<vscale x 4 x i1> %p, <vscale x 4 x float> %a, <vscale x 4 x float> %b, <vscale x 4 x float> %c) {
  %r = call contract <vscale x 4 x float> @llvm.aarch64.sve.fmla(<vscale x 4 x i1> %p, <vscale x 4 x float> %a, <vscale x 4 x float> %b, <vscale x 4 x float> %c)
  ret <vscale x 4 x float> %r
}

; EXPECT: correct
define <vscale x 2 x i64> @src_operand_in_inactive_lanes(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a) {
  %one = call <vscale x 2 x i64> @llvm.aarch64.sve.dup.x(i64 1)
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.mul.u(<vscale x 2 x i1> %p, <vscale x 2 x i64> %one, <vscale x 2 x i64> %a)
  ret <vscale x 2 x i64> %r
}
define <vscale x 2 x i64> @tgt_operand_in_inactive_lanes(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a) {
  ret <vscale x 2 x i64> %a
}

; EXPECT: correct
define <vscale x 2 x i64> @src_splat_of_undef(i64 %x) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.dup.x(i64 %x)
  ret <vscale x 2 x i64> %r
}
define <vscale x 2 x i64> @tgt_splat_of_undef(i64 %x) {
  %one = insertelement <vscale x 2 x i64> poison, i64 %x, i64 0
  %r = shufflevector <vscale x 2 x i64> %one, <vscale x 2 x i64> poison, <vscale x 2 x i32> zeroinitializer
  ret <vscale x 2 x i64> %r
}
