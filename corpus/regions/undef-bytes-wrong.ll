; The pairs of undef-bytes-right.ll, each with one mistake.
; FLAGS: --disable-undef-input
declare void @use(i32)

; EXPECT: incorrect
define void @src_switch_after_storing_undef_bits(ptr noundef %out, ptr noundef %in) {
entry:
  %a = alloca i8
  %moved = load i8, ptr %a
  %partly = or i8 %moved, 64
  store i8 %partly, ptr %out
  %byte = load i8, ptr %in
  %is_one = icmp eq i8 %byte, 1
  br i1 %is_one, label %one, label %other
other:
  %is_two = icmp eq i8 %byte, 2
  br i1 %is_two, label %two, label %exit
one:
  call void @use(i32 1)
  ret void
two:
  call void @use(i32 2)
  ret void
exit:
  ret void
}
define void @tgt_switch_after_storing_undef_bits(ptr noundef %out, ptr noundef %in) {
entry:
  %a = alloca i8
  %moved = load i8, ptr %a
  %partly = or i8 %moved, 64
  store i8 %partly, ptr %out
  %byte = load i8, ptr %in
  switch i8 %byte, label %exit [ i8 1, label %one  i8 2, label %two ]
one:
  call void @use(i32 1)
  ret void
two:
  call void @use(i32 2)
  ret void
exit:
  ret void
}
