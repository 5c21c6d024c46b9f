; LangRef, 'load': a value that does not fill its bytes is undefined unless a store of that type wrote it.

; EXPECT: incorrect
define i12 @src_other_odd_width(i20 noundef %x) {
  %r = trunc i20 %x to i12
  ret i12 %r
}
define i12 @tgt_other_odd_width(i20 noundef %x) {
  %p = alloca i32
  store i20 %x, ptr %p
  %r = load i12, ptr %p
  ret i12 %r
}

; EXPECT: correct
define i20 @src_same_odd_width(i20 noundef %x) {
  ret i20 %x
}
define i20 @tgt_same_odd_width(i20 noundef %x) {
  %p = alloca i32
  store i20 %x, ptr %p
  %r = load i20, ptr %p
  ret i20 %r
}

; EXPECT: incorrect
define i20 @src_one_byte_stored_again(i20 noundef %x) {
  ret i20 %x
}
define i20 @tgt_one_byte_stored_again(i20 noundef %x) {
  %p = alloca i32
  store i20 %x, ptr %p
  %low = trunc i20 %x to i8
  store i8 %low, ptr %p
  %r = load i20, ptr %p
  ret i20 %r
}

; EXPECT: incorrect
define <4 x i1> @src_vector_from_a_byte(i8 noundef %x) {
  %t = trunc i8 %x to i4
  %r = bitcast i4 %t to <4 x i1>
  ret <4 x i1> %r
}
define <4 x i1> @tgt_vector_from_a_byte(i8 noundef %x) {
  %p = alloca i32
  store i8 %x, ptr %p
  %r = load <4 x i1>, ptr %p
  ret <4 x i1> %r
}

; EXPECT: correct
define <4 x i1> @src_vector_from_a_vector(<4 x i1> noundef %x) {
  ret <4 x i1> %x
}
define <4 x i1> @tgt_vector_from_a_vector(<4 x i1> noundef %x) {
  %p = alloca i32
  store <4 x i1> %x, ptr %p
  %r = load <4 x i1>, ptr %p
  ret <4 x i1> %r
}

; EXPECT: incorrect
define i4 @src_stored_wide_in_a_late_iteration(ptr noundef %p, i32 noundef %n) {
entry:
  store i4 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  store i8 5, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %v = load i8, ptr %p
  %r = trunc i8 %v to i4
  ret i4 %r
}
define i4 @tgt_stored_wide_in_a_late_iteration(ptr noundef %p, i32 noundef %n) {
entry:
  store i4 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  store i8 5, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %r = load i4, ptr %p
  ret i4 %r
}

; EXPECT: correct
define i4 @src_loaded_wide_after_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  store i4 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  store i8 5, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %r = load i4, ptr %p
  ret i4 %r
}
define i4 @tgt_loaded_wide_after_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  store i4 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  store i8 5, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %v = load i8, ptr %p
  %r = trunc i8 %v to i4
  ret i4 %r
}

; EXPECT: incorrect
define void @src_stored_back_as_an_odd_width(ptr noundef %p) {
  %v = load i8, ptr %p, !noundef !{}
  %t = trunc i8 %v to i4
  store i4 %t, ptr %p
  ret void
}
define void @tgt_stored_back_as_an_odd_width(ptr noundef %p) {
  ret void
}

; EXPECT: correct
define void @src_odd_width_stored_back(ptr noundef %p) {
  %v = load i4, ptr %p
  store i4 %v, ptr %p
  ret void
}
define void @tgt_odd_width_stored_back(ptr noundef %p) {
  ret void
}

; EXPECT: incorrect
define i12 @src_halves_of_two_stores(i12 noundef %x) {
  %h = lshr i12 %x, 8
  %l = shl i12 %x, 8
  ret i12 0
}
define i12 @tgt_halves_of_two_stores(i12 noundef %x) {
  %a = alloca i32
  %q = getelementptr i8, ptr %a, i64 1
  store i12 0, ptr %q, align 1
  store i12 0, ptr %a
  %v = load i12, ptr %q, align 1
  %r = and i12 %v, 3840
  ret i12 %r
}
