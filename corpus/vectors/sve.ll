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
