; An input may be any set of values, as `and undef, 1` and `select i1 undef, i8 1, i8 2` are.

declare void @use(i8)

declare i8 @get()

declare <2 x i8> @get_pair()

declare i1 @more() nounwind

declare void @fill(ptr) nounwind

; EXPECT: incorrect
define i8 @src_argument(i8 %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}
define i8 @tgt_argument(i8 %x) {
  %s = shl i8 %x, 1
  %r = add i8 %s, %x
  ret i8 %r
}

; EXPECT: correct
define i8 @src_noundef_argument(i8 noundef %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}
define i8 @tgt_noundef_argument(i8 noundef %x) {
  %s = shl i8 %x, 1
  %r = add i8 %s, %x
  ret i8 %r
}

; EXPECT: correct
define i8 @src_fewer_uses(i8 %x) {
  %s = shl i8 %x, 1
  %r = add i8 %s, %x
  ret i8 %r
}
define i8 @tgt_fewer_uses(i8 %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_loaded(ptr %p) {
  %x = load i8, ptr %p
  %r = mul i8 %x, 3
  ret i8 %r
}
define i8 @tgt_loaded(ptr %p) {
  %x = load i8, ptr %p
  %s = shl i8 %x, 1
  %r = add i8 %s, %x
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_returned() {
  %x = call i8 @get()
  %r = mul i8 %x, 3
  ret i8 %r
}
define i8 @tgt_returned() {
  %x = call i8 @get()
  %s = shl i8 %x, 1
  %r = add i8 %s, %x
  ret i8 %r
}

; EXPECT: incorrect
define <2 x i8> @src_vector(<2 x i8> %x) {
  %r = mul <2 x i8> %x, splat (i8 3)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_vector(<2 x i8> %x) {
  %s = shl <2 x i8> %x, splat (i8 1)
  %r = add <2 x i8> %s, %x
  ret <2 x i8> %r
}

; EXPECT: incorrect
define i8 @src_wrong_for_whole_undef_too(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_wrong_for_whole_undef_too(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

; EXPECT: correct
define i1 @src_one_bit_wide(i1 %x, i1 %y) {
  %r = xor i1 %x, %y
  ret i1 %r
}
define i1 @tgt_one_bit_wide(i1 %x, i1 %y) {
  %a = or i1 %x, %x
  %r = xor i1 %a, %y
  ret i1 %r
}

; EXPECT: incorrect
define i8 @src_switch_for_comparison(i8 %x) {
  %c = icmp ult i8 %x, 2
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 0
}
define i8 @tgt_switch_for_comparison(i8 %x) {
  switch i8 %x, label %b [i8 0, label %a i8 1, label %a]
a:
  ret i8 1
b:
  ret i8 0
}

; EXPECT: correct
define i8 @src_injective_index(ptr noundef %p, i32 %x) {
  %i = shl nsw i32 %x, 1
  %q = getelementptr inbounds i8, ptr %p, i32 %i
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_injective_index(ptr noundef %p, i32 %x) {
  %i = add i32 %x, %x
  %q = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %q
  ret i8 %v
}

; EXPECT: incorrect
define i8 @src_index_that_drops_a_bit(ptr noundef %p, i8 %x) {
  %i = shl i8 %x, 1
  %q = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %q
  ret i8 0
}
define i8 @tgt_index_that_drops_a_bit(ptr noundef %p, i8 %x) {
  %f = lshr i8 %x, 7
  %i = shl i8 %x, 1
  %q = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %q
  %r = sub i8 %f, %f
  ret i8 %r
}

; EXPECT: incorrect
define void @src_in_a_loop(i8 %x, i8 noundef %n) {
e:
  br label %l
l:
  %i = phi i8 [0, %e], [%j, %l]
  %r = mul i8 %x, 3
  call void @use(i8 %r)
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, %n
  br i1 %c, label %d, label %l
d:
  ret void
}
define void @tgt_in_a_loop(i8 %x, i8 noundef %n) {
e:
  br label %l
l:
  %i = phi i8 [0, %e], [%j, %l]
  %s = shl i8 %x, 1
  %r = add i8 %s, %x
  call void @use(i8 %r)
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, %n
  br i1 %c, label %d, label %l
d:
  ret void
}

; EXPECT: correct
define i8 @src_frozen(i8 %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}
define i8 @tgt_frozen(i8 %x) {
  %f = freeze i8 %x
  %s = shl i8 %f, 1
  %r = add i8 %s, %f
  ret i8 %r
}

; This holds for each mask of undef bits, but not for 1 or 16.
; EXPECT: incorrect
define i8 @src_halves_of_an_argument(i8 %x) {
  ret i8 %x
}
define i8 @tgt_halves_of_an_argument(i8 %x) {
  %low = and i8 %x, 15
  %high = and i8 %x, -16
  %r = or i8 %low, %high
  ret i8 %r
}

; EXPECT: correct
define i8 @src_halves_joined(i8 %x) {
  %low = and i8 %x, 15
  %high = and i8 %x, -16
  %r = or i8 %low, %high
  ret i8 %r
}
define i8 @tgt_halves_joined(i8 %x) {
  ret i8 %x
}

; EXPECT: incorrect
define i8 @src_halves_of_a_byte(ptr %p) {
  %x = load i8, ptr %p
  ret i8 %x
}
define i8 @tgt_halves_of_a_byte(ptr %p) {
  %x = load i8, ptr %p
  %low = and i8 %x, 15
  %high = and i8 %x, -16
  %r = or i8 %low, %high
  ret i8 %r
}

; EXPECT: correct
define i8 @src_halves_of_a_defined_byte(ptr %p) {
  %x = load i8, ptr %p, !noundef !{}
  ret i8 %x
}
define i8 @tgt_halves_of_a_defined_byte(ptr %p) {
  %x = load i8, ptr %p, !noundef !{}
  %low = and i8 %x, 15
  %high = and i8 %x, -16
  %r = or i8 %low, %high
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_halves_of_a_result() {
  %x = call i8 @get()
  ret i8 %x
}
define i8 @tgt_halves_of_a_result() {
  %x = call i8 @get()
  %low = and i8 %x, 15
  %high = and i8 %x, -16
  %r = or i8 %low, %high
  ret i8 %r
}

; EXPECT: correct
define i8 @src_halves_reordered() {
  %x = call i8 @get()
  %low = and i8 %x, 15
  %high = and i8 %x, -16
  %r = or i8 %low, %high
  ret i8 %r
}
define i8 @tgt_halves_reordered() {
  %x = call i8 @get()
  %low = and i8 %x, 15
  %high = and i8 %x, -16
  %r = xor i8 %high, %low
  ret i8 %r
}

; EXPECT: incorrect
define <2 x i8> @src_lanes_parted(<2 x i8> %x) {
  ret <2 x i8> %x
}
define <2 x i8> @tgt_lanes_parted(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> %x, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

; EXPECT: correct
define <2 x i8> @src_lanes_joined(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> %x, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_lanes_joined(<2 x i8> %x) {
  ret <2 x i8> %x
}

; EXPECT: incorrect
define <2 x i8> @src_lanes_of_a_result_parted() {
  %x = call <2 x i8> @get_pair()
  ret <2 x i8> %x
}
define <2 x i8> @tgt_lanes_of_a_result_parted() {
  %x = call <2 x i8> @get_pair()
  %r = shufflevector <2 x i8> %x, <2 x i8> %x, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

; One store of the caller may have written both bytes.
; EXPECT: incorrect
define <2 x i8> @src_load_split(ptr noundef %p) {
  %x = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %x
}
define <2 x i8> @tgt_load_split(ptr noundef %p) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %p1
  %v = insertelement <2 x i8> poison, i8 %a, i64 0
  %x = insertelement <2 x i8> %v, i8 %b, i64 1
  ret <2 x i8> %x
}

; EXPECT: correct
define <2 x i8> @src_loads_joined(ptr noundef %p) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %p1
  %v = insertelement <2 x i8> poison, i8 %a, i64 0
  %x = insertelement <2 x i8> %v, i8 %b, i64 1
  ret <2 x i8> %x
}
define <2 x i8> @tgt_loads_joined(ptr noundef %p) {
  %x = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %x
}

; A copy moves bytes, and no value.
; EXPECT: correct
define void @src_copy_split(ptr noalias noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_copy_split(ptr noalias noundef %p, ptr noundef %q) {
  %p2 = getelementptr i8, ptr %p, i64 2
  %q2 = getelementptr i8, ptr %q, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p2, ptr %q2, i64 2, i1 false)
  ret void
}

; EXPECT: correct
define ptr @src_pointer_selected(ptr %p) {
  %c = icmp eq ptr %p, null
  br i1 %c, label %none, label %some
none:
  ret ptr null
some:
  ret ptr %p
}
define ptr @tgt_pointer_selected(ptr %p) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr null, ptr %p
  ret ptr %r
}

; EXPECT: incorrect
define ptr @src_pointer_compared_with_itself(ptr %p, ptr noundef %q) {
  %c = icmp eq ptr %p, null
  br i1 %c, label %none, label %some
none:
  ret ptr null
some:
  ret ptr %q
}
define ptr @tgt_pointer_compared_with_itself(ptr %p, ptr noundef %q) {
  %c = icmp eq ptr %p, null
  br i1 %c, label %none, label %some
none:
  ret ptr null
some:
  %d = icmp eq ptr %p, %p
  %r = select i1 %d, ptr %q, ptr null
  ret ptr %r
}

; EXPECT: correct
define i8 @src_initializes_through_a_set(ptr noalias noundef %q) {
  %p = select i1 undef, ptr null, ptr %q
  call void @fill(ptr initializes((1, 2)) %p)
  %r = add i8 1, 1
  ret i8 %r
}
define i8 @tgt_initializes_through_a_set(ptr noalias noundef %q) {
  %p = select i1 undef, ptr null, ptr %q
  call void @fill(ptr initializes((1, 2)) %p)
  ret i8 2
}

; The failure is too deep to find, but no proof may pass over it.
; EXPECT: bounded
define <2 x i8> @src_load_split_after_a_loop(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %next ]
  store i8 0, ptr %q
  %late = icmp eq i32 %i, 100
  br i1 %late, label %exit, label %next
next:
  %j = add i32 %i, 1
  %more = call noundef i1 @more()
  br i1 %more, label %loop, label %early
early:
  ret <2 x i8> poison
exit:
  %x = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %x
}
define <2 x i8> @tgt_load_split_after_a_loop(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %next ]
  store i8 0, ptr %q
  %late = icmp eq i32 %i, 100
  br i1 %late, label %exit, label %next
next:
  %j = add i32 %i, 1
  %more = call noundef i1 @more()
  br i1 %more, label %loop, label %early
early:
  ret <2 x i8> poison
exit:
  %p1 = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %p1
  %v = insertelement <2 x i8> poison, i8 %a, i64 0
  %x = insertelement <2 x i8> %v, i8 %b, i64 1
  ret <2 x i8> %x
}

; EXPECT: correct
define <2 x i8> @src_loads_joined_after_a_loop(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %next ]
  store i8 0, ptr %q
  %late = icmp eq i32 %i, 100
  br i1 %late, label %exit, label %next
next:
  %j = add i32 %i, 1
  %more = call noundef i1 @more()
  br i1 %more, label %loop, label %early
early:
  ret <2 x i8> poison
exit:
  %p1 = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %p1
  %v = insertelement <2 x i8> poison, i8 %a, i64 0
  %x = insertelement <2 x i8> %v, i8 %b, i64 1
  ret <2 x i8> %x
}
define <2 x i8> @tgt_loads_joined_after_a_loop(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %next ]
  store i8 0, ptr %q
  %late = icmp eq i32 %i, 100
  br i1 %late, label %exit, label %next
next:
  %j = add i32 %i, 1
  %more = call noundef i1 @more()
  br i1 %more, label %loop, label %early
early:
  ret <2 x i8> poison
exit:
  %x = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %x
}

; EXPECT: correct
define <4 x i8> @src_splat_of_halves(<2 x i8> %x, <2 x i8> noundef %y) {
  %turned = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %splat = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  %low = xor <2 x i8> %turned, %splat
  %high = xor <2 x i8> %y, %splat
  %r = shufflevector <2 x i8> %low, <2 x i8> %high, <4 x i32> <i32 1, i32 0, i32 2, i32 3>
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splat_of_halves(<2 x i8> %x, <2 x i8> noundef %y) {
  %both = shufflevector <2 x i8> %x, <2 x i8> %y, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %splat = shufflevector <2 x i8> %x, <2 x i8> poison, <4 x i32> zeroinitializer
  %r = xor <4 x i8> %both, %splat
  ret <4 x i8> %r
}

; EXPECT: incorrect
define <4 x i8> @src_splat_of_a_frozen_lane(<2 x i8> %x) {
  %f = freeze <2 x i8> %x
  %r = shufflevector <2 x i8> %f, <2 x i8> poison, <4 x i32> zeroinitializer
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splat_of_a_frozen_lane(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> poison, <4 x i32> zeroinitializer
  ret <4 x i8> %r
}

; Memory may hold <poison, 0> or <1, 1>. The target can then give <poison, 1>.
; EXPECT: incorrect
define <2 x i8> @src_loaded_lane_is_sometimes_poison(ptr noundef %p) {
  %v = load <2 x i8>, ptr %p
  ret <2 x i8> %v
}
define <2 x i8> @tgt_loaded_lane_is_sometimes_poison(ptr noundef %p) {
  %v = load <2 x i8>, ptr %p
  %first = extractelement <2 x i8> %v, i32 0
  %zero = and i8 %first, 0
  %zeros = insertelement <2 x i8> zeroinitializer, i8 %zero, i32 0
  %r = or <2 x i8> %v, %zeros
  ret <2 x i8> %r
}
