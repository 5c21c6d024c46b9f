; A switch on a loaded byte, where memory holds undef only in whole bytes.
; FLAGS: --method=regions --disable-undef-input
declare void @use(i32)

; EXPECT: correct
define void @src_switch_after_moving_bytes(ptr noundef %out, ptr noundef %in) {
entry:
  %a = alloca i8
  %moved = load i8, ptr %a
  store i8 %moved, ptr %out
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
define void @tgt_switch_after_moving_bytes(ptr noundef %out, ptr noundef %in) {
entry:
  %a = alloca i8
  %moved = load i8, ptr %a
  store i8 %moved, ptr %out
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
