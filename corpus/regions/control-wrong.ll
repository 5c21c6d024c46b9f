; Branches, merges, cuts, progress, and UB that the source meets later.
; The right twins are in control-right.ll.

@g = global i32 0
declare void @use(i8)
declare void @effect()
declare i8 @get()
declare i8 @spins(i8) memory(none) nounwind
declare i32 @__gxx_personality_v0(...)

; EXPECT: incorrect
define void @src_same_dest(i1 %c) {
  ret void
}
define void @tgt_same_dest(i1 %c) {
  br i1 %c, label %a, label %a
a:
  ret void
}

; EXPECT: incorrect
define void @src_empty_switch(i8 %c) {
  ret void
}
define void @tgt_empty_switch(i8 %c) {
  switch i8 %c, label %a []
a:
  ret void
}

; EXPECT: incorrect
define i8 @src_switch_case(i8 %c) {
  switch i8 %c, label %a [i8 1, label %b i8 2, label %b]
a:
  ret i8 0
b:
  ret i8 1
}
define i8 @tgt_switch_case(i8 %c) {
  switch i8 %c, label %a [i8 1, label %b i8 3, label %b]
a:
  ret i8 0
b:
  ret i8 1
}

; EXPECT: incorrect
define i8 @src_switch_default(i8 %c) {
  switch i8 %c, label %a [i8 1, label %a i8 2, label %b]
a:
  %e = icmp eq i8 %c, 1
  %r = zext i1 %e to i8
  ret i8 %r
b:
  ret i8 1
}
define i8 @tgt_switch_default(i8 %c) {
  switch i8 %c, label %a [i8 2, label %b]
a:
  %e = icmp eq i8 %c, 1
  %r = add i8 0, 0
  ret i8 %r
b:
  ret i8 1
}

; EXPECT: incorrect
define i8 @src_unwind_edge() personality ptr @__gxx_personality_v0 {
  invoke void @effect() to label %a unwind label %b
a:
  ret i8 0
b:
  %l = landingpad {ptr, i32} catch ptr null
  ret i8 1
}
define i8 @tgt_unwind_edge() personality ptr @__gxx_personality_v0 {
  invoke void @effect() to label %a unwind label %b
a:
  ret i8 0
b:
  %l = landingpad {ptr, i32} catch ptr @g
  ret i8 1
}

; EXPECT: incorrect
define i8 @src_arm_fact(i8 %x) {
  %c = icmp ult i8 %x, 9
  br i1 %c, label %a, label %j
a:
  call void @effect()
  br label %j
j:
  %r = add  i8 %x, 1
  ret i8 %r
}
define i8 @tgt_arm_fact(i8 %x) {
  %c = icmp ult i8 %x, 9
  br i1 %c, label %a, label %j
a:
  call void @effect()
  br label %j
j:
  %r = add nuw i8 %x, 1
  ret i8 %r
}

; EXPECT: incorrect
define void @src_swapped(i8 %x) {
  br label %l
l:
  %a = phi i8 [%x, %0], [%b, %l]
  %b = phi i8 [%x, %0], [%c, %l]
  %c = add i8 %a, 1
  call void @use(i8 %a)
  br label %l
}
define void @tgt_swapped(i8 %x) {
  br label %l
l:
  %a = phi i8 [%x, %0], [%b, %l]
  %b = phi i8 [%x, %0], [%c, %l]
  %c = add i8 %a, 1
  call void @use(i8 %b)
  br label %l
}

; EXPECT: incorrect
define void @src_invariant_fact(i8 noundef %n) {
  %c = icmp ult i8 %n, 9
  br i1 %c, label %l, label %e
l:
  %i = phi i8 [%n, %0], [%j, %l]
  %j = add i8 %i, 1
  %k = and i8 %i, 15
  call void @use(i8 %i)
  br label %l
e:
  ret void
}
define void @tgt_invariant_fact(i8 noundef %n) {
  %c = icmp ult i8 %n, 9
  br i1 %c, label %l, label %e
l:
  %i = phi i8 [%n, %0], [%j, %l]
  %j = add i8 %i, 1
  %k = and i8 %i, 15
  call void @use(i8 %k)
  br label %l
e:
  ret void
}

; EXPECT: incorrect
define void @src_nested(i1 %c) {
  br label %o
o:
  %a = phi i8 [0, %0], [%b, %e]
  br label %l
l:
  %b = phi i8 [%a, %o], [%n, %l]
  %n = call i8 @get()
  %t = icmp ult i8 %n, 2
  br i1 %t, label %l, label %e
e:
  call void @use(i8 %b)
  br label %o
}
define void @tgt_nested(i1 %c) {
  br label %o
o:
  %a = phi i8 [0, %0], [%b, %e]
  br label %l
l:
  %b = phi i8 [%a, %o], [%n, %l]
  %n = call i8 @get()
  %t = icmp ult i8 %n, 2
  br i1 %t, label %l, label %e
e:
  call void @use(i8 %a)
  br label %o
}

; EXPECT: incorrect
define void @src_previous_lap() {
  br label %l
l:
  %p = phi i8 [0, %0], [%n, %l]
  %n = call i8 @get()
  call void @use(i8 %p)
  br label %l
}
define void @tgt_previous_lap() {
  br label %l
l:
  %p = phi i8 [0, %0], [%n, %l]
  %n = call i8 @get()
  call void @use(i8 %n)
  br label %l
}

; EXPECT: incorrect
define void @src_poison_counter(i8 %x) {
  br label %l
l:
  %i = phi i8 [0, %0], [%j, %l]
  %j = add nsw i8 %i, 1
  call void @use(i8  %i)
  br label %l
}
define void @tgt_poison_counter(i8 %x) {
  br label %l
l:
  %i = phi i8 [0, %0], [%j, %l]
  %j = add nsw i8 %i, 1
  call void @use(i8 noundef %i)
  br label %l
}

; EXPECT: incorrect
define void @src_loop_gone(i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt_loop_gone(i1 %c) {
  ret void
}

; EXPECT: incorrect
define void @src_loop_gone3(i1 noundef %c) {
  br label %o
o:
  call void @effect()
  br label %l
l:
  br i1 %c, label %l, label %o
}
define void @tgt_loop_gone3(i1 noundef %c) {
  br label %o
o:
  call void @effect()
  br label %o
}

; EXPECT: incorrect
define void @src_loop_new(i1 noundef %c) {
  ret void
}
define void @tgt_loop_new(i1 noundef %c) {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT: incorrect
define void @src_loop_mark(i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt_loop_mark(i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %e, !llvm.loop !0
e:
  ret void
}

; EXPECT: incorrect
define void @src_loop_mark_outer(i1 %c, i1 %d) {
  br label %o
o:
  br label %l
l:
  br i1 %c, label %l, label %e, !llvm.loop !0
e:
  br i1 %d, label %o, label %x
x:
  ret void
}
define void @tgt_loop_mark_outer(i1 %c, i1 %d) {
  br label %o
o:
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  br i1 %d, label %o, label %x, !llvm.loop !4
x:
  ret void
}

; EXPECT: incorrect
define i8 @src_div_over_call(i8 %x, i8 %y) {
  call void @effect()
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt_div_over_call(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  call void @effect()
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_div_over_spin(i8 %x, i8 %y) {
  %s = call i8 @spins(i8 %x)
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt_div_over_spin(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  %s = call i8 @spins(i8 %x)
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_div_over_loop(i8 %x, i8 %y, i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt_div_over_loop(i8 %x, i8 %y, i1 %c) {
  %r = udiv i8 %x, %y
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_div_one_arm(i8 %x, i8 %y, i1 %c) {
  br i1 %c, label %l, label %e
l:
  ret i8 0
e:
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt_div_one_arm(i8 %x, i8 %y, i1 %c) {
  %r = udiv i8 %x, %y
  br i1 %c, label %l, label %e
l:
  ret i8 0
e:
  ret i8 %r
}

; EXPECT: incorrect
define void @src_assume_later(i1 %c) {
  call void @effect()
  call void @llvm.assume(i1 %c)
  ret void
}
define void @tgt_assume_later(i1 %c) {
  call void @llvm.assume(i1 %c)
  call void @effect()
  ret void
}

; EXPECT: incorrect
define void @src_param_noundef(i8 %x) {
  call void @effect()
  call void @use(i8 noundef %x)
  ret void
}
define void @tgt_param_noundef(i8 noundef %x) {
  call void @effect()
  call void @use(i8 noundef %x)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!4 = distinct !{!4, !1}
