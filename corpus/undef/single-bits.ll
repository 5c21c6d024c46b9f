; An input may be undef in single bits, as `and undef, 1` is.

declare void @use(i8)

declare i8 @get()

; EXPECT: bounded: it holds for wholly undef inputs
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

; EXPECT: bounded: it holds for wholly undef inputs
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

; EXPECT: bounded: it holds for wholly undef inputs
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

; EXPECT: bounded: it holds for wholly undef inputs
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

; EXPECT: bounded: it holds for wholly undef inputs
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

; EXPECT: bounded: it holds for wholly undef inputs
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

; EXPECT: bounded: it holds for wholly undef inputs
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
