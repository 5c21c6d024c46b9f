; Each use of undef draws afresh. All but the last pair are correct without undef inputs.

declare i8 @peek(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare i8 @pure(i8) nounwind willreturn memory(none)

; EXPECT: incorrect
define i8 @src_second_draw(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_second_draw(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_as_many_draws(i8 %x) {
  %even = mul i8 %x, 2
  %zero = and i8 %x, 0
  %r = or i8 %even, %zero
  ret i8 %r
}
define i8 @tgt_as_many_draws(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

; EXPECT: correct
define i8 @src_frozen_first(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_frozen_first(i8 %x) {
  %y = freeze i8 %x
  %r = add i8 %y, %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_source_adapts(i8 %x) {
  %any = freeze i8 poison
  %zero = and i8 %x, 0
  %r = or i8 %any, %zero
  ret i8 %r
}
define i8 @tgt_source_adapts(i8 %x) {
  ret i8 %x
}

; EXPECT: incorrect
define void @src_new_branch(i8 %x) {
  %zero = and i8 %x, 0
  %never = icmp ne i8 %zero, 0
  br i1 %never, label %end, label %end
end:
  ret void
}
define void @tgt_new_branch(i8 %x) {
  %c = icmp ne i8 %x, 0
  br i1 %c, label %end, label %end
end:
  ret void
}

; EXPECT: correct
define i8 @src_same_branch(i8 %x, i8 %y) {
  %c = icmp ult i8 %x, %y
  br i1 %c, label %less, label %end
less:
  %still = icmp ule i8 %x, %y
  %r = select i1 %still, i8 %x, i8 0
  ret i8 %r
end:
  ret i8 0
}
define i8 @tgt_same_branch(i8 %x, i8 %y) {
  %c = icmp ugt i8 %y, %x
  br i1 %c, label %less, label %end
less:
  ret i8 %x
end:
  ret i8 0
}

; With undef the source can be poison, which allows anything. With only the lowest bit undef it need not be.
; EXPECT: incorrect
define i8 @src_may_be_poison(i8 %x) {
  %y = add nsw i8 %x, 1
  %r = shl i8 %y, 1
  ret i8 %r
}
define i8 @tgt_may_be_poison(i8 %x) {
  %y = add i8 %x, 1
  %r = add i8 %y, %y
  ret i8 %r
}

; EXPECT: correct
define <2 x i8> @src_splat(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}
define <2 x i8> @tgt_splat(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> %x, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}

; EXPECT: incorrect
define <2 x i8> @src_lanes_agree(i8 %x) {
  %wide = zext i8 %x to i16
  %twice = mul i16 %wide, 257
  %r = bitcast i16 %twice to <2 x i8>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_lanes_agree(i8 %x) {
  %one = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = shufflevector <2 x i8> %one, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}

; EXPECT: correct
define i8 @src_callee_reads_undef(i8 %x) {
  %p = alloca i8
  store i8 %x, ptr %p
  %seen = call i8 @peek(ptr %p)
  %r = call i8 @pure(i8 %seen)
  ret i8 %r
}
define i8 @tgt_callee_reads_undef(i8 %x) nosync nofree memory(none) {
  %p = alloca i8
  store i8 %x, ptr %p
  %seen = call i8 @peek(ptr nonnull %p)
  %r = call i8 @pure(i8 %seen)
  ret i8 %r
}

; The address does not vary where the two pointers are equal, so there the source is defined.
; EXPECT: incorrect
define void @src_either_pointer(ptr %p, ptr %q) {
  %r = select i1 undef, ptr %p, ptr %q
  store i8 0, ptr %r
  ret void
}
define void @tgt_either_pointer(ptr %p, ptr %q) {
  ret void
}
