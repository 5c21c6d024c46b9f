; Moving and reducing lanes. Poison stays in its lane.

; EXPECT: correct
define <4 x i32> @src_reverse(<4 x i32> %x) {
  %r = call <4 x i32> @llvm.vector.reverse(<4 x i32> %x)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_reverse(<4 x i32> %x) {
  %r = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

; EXPECT: incorrect
define <4 x i8> @src_splice_off_by_one(<4 x i8> %x, <4 x i8> %y) {
  %r = call <4 x i8> @llvm.vector.splice.right(<4 x i8> %x, <4 x i8> %y, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice_off_by_one(<4 x i8> %x, <4 x i8> %y) {
  %r = shufflevector <4 x i8> %x, <4 x i8> %y, <4 x i32> <i32 2, i32 3, i32 4, i32 5>
  ret <4 x i8> %r
}

; EXPECT: correct
define <4 x i16> @src_deinterleave_undoes(<4 x i16> %x, <4 x i16> %y) {
  %a = call <8 x i16> @llvm.vector.interleave2(<4 x i16> %x, <4 x i16> %y)
  %b = call {<4 x i16>, <4 x i16>} @llvm.vector.deinterleave2(<8 x i16> %a)
  %r = extractvalue {<4 x i16>, <4 x i16>} %b, 1
  ret <4 x i16> %r
}
define <4 x i16> @tgt_deinterleave_undoes(<4 x i16> %x, <4 x i16> %y) {
  ret <4 x i16> %y
}

; EXPECT: incorrect
define i8 @src_bitcast_spreads_poison(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x, i32 0
  ret i8 %r
}
define i8 @tgt_bitcast_spreads_poison(<2 x i8> %x) {
  %a = bitcast <2 x i8> %x to i16
  %r = trunc i16 %a to i8
  ret i8 %r
}

; EXPECT: correct
define i1 @src_any_lane(<8 x i1> %m) {
  %r = call i1 @llvm.vector.reduce.or(<8 x i1> %m)
  ret i1 %r
}
define i1 @tgt_any_lane(<8 x i1> %m) {
  %a = bitcast <8 x i1> %m to i8
  %r = icmp ne i8 %a, 0
  ret i1 %r
}

; EXPECT: correct
define i32 @src_sum_in_any_order(<4 x i32> %x) {
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %x)
  ret i32 %r
}
define i32 @tgt_sum_in_any_order(<4 x i32> %x) {
  %a = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 2, i32 0, i32 3, i32 1>
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %a)
  ret i32 %r
}

; EXPECT: incorrect
define <2 x i1> @src_active_lanes_do_not_wrap(i8 noundef %i, i8 noundef %n) {
  %r = call <2 x i1> @llvm.get.active.lane.mask(i8 %i, i8 %n)
  ret <2 x i1> %r
}
define <2 x i1> @tgt_active_lanes_do_not_wrap(i8 noundef %i, i8 noundef %n) {
  %j = add i8 %i, 1
  %a = icmp ult i8 %i, %n
  %b = icmp ult i8 %j, %n
  %v = insertelement <2 x i1> poison, i1 %a, i32 0
  %r = insertelement <2 x i1> %v, i1 %b, i32 1
  ret <2 x i1> %r
}

; EXPECT: correct
define <4 x i32> @src_predication_dropped(<4 x i32> %x, <4 x i32> %y, <4 x i1> %m, i32 %n) {
  %r = call <4 x i32> @llvm.vp.add(<4 x i32> %x, <4 x i32> %y, <4 x i1> %m, i32 %n)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_predication_dropped(<4 x i32> %x, <4 x i32> %y, <4 x i1> %m, i32 %n) {
  %r = add <4 x i32> %x, %y
  ret <4 x i32> %r
}

; EXPECT: incorrect
define <4 x i32> @src_predication_guards_division(<4 x i32> %x, <4 x i32> %y, <4 x i1> %m, i32 %n) {
  %r = call <4 x i32> @llvm.vp.udiv(<4 x i32> %x, <4 x i32> %y, <4 x i1> %m, i32 %n)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_predication_guards_division(<4 x i32> %x, <4 x i32> %y, <4 x i1> %m, i32 %n) {
  %r = udiv <4 x i32> %x, %y
  ret <4 x i32> %r
}
