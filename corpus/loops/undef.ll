; Undef and freeze in what goes round a loop.
; FLAGS: --disable-stage=turns

declare void @use(i8)
declare i1 @more()

; EXPECT: correct
define void @src_undef_input_is_carried(i8 %start) {
entry:
  br label %loop
loop:
  %x = phi i8 [ %start, %entry ], [ %next, %loop ]
  %twice = mul i8 %x, 2
  call void @use(i8 %twice)
  %next = add i8 %x, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_undef_input_is_carried(i8 %start) {
entry:
  br label %loop
loop:
  %x = phi i8 [ %start, %entry ], [ %next, %loop ]
  %twice = shl i8 %x, 1
  call void @use(i8 %twice)
  %next = add i8 %x, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_carried_undef_is_used_twice(i8 %start) {
entry:
  br label %loop
loop:
  %x = phi i8 [ %start, %entry ], [ %next, %loop ]
  %twice = mul i8 %x, 2
  call void @use(i8 %twice)
  %next = add i8 %x, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_carried_undef_is_used_twice(i8 %start) {
entry:
  br label %loop
loop:
  %x = phi i8 [ %start, %entry ], [ %next, %loop ]
  %twice = add i8 %x, %x
  call void @use(i8 %twice)
  %next = add i8 %x, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_undef_from_the_second_turn_is_used_twice() {
entry:
  br label %loop
loop:
  %x = phi i8 [ 0, %entry ], [ %next, %loop ]
  %twice = mul i8 %x, 2
  call void @use(i8 %twice)
  %next = or i8 undef, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_undef_from_the_second_turn_is_used_twice() {
entry:
  br label %loop
loop:
  %x = phi i8 [ 0, %entry ], [ %next, %loop ]
  %twice = add i8 %x, %x
  call void @use(i8 %twice)
  %next = or i8 undef, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_undef_start_is_refined() {
entry:
  br label %loop
loop:
  %x = phi i8 [ undef, %entry ], [ %next, %loop ]
  %twice = mul i8 %x, 2
  call void @use(i8 %twice)
  %next = add i8 %x, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_undef_start_is_refined() {
entry:
  br label %loop
loop:
  %x = phi i8 [ 3, %entry ], [ %next, %loop ]
  %twice = mul i8 %x, 2
  call void @use(i8 %twice)
  %next = add i8 %x, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_freeze_hoisted(i8 %x) {
entry:
  br label %loop
loop:
  %f = freeze i8 %x
  call void @use(i8 %f)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_freeze_hoisted(i8 %x) {
entry:
  %f = freeze i8 %x
  br label %loop
loop:
  call void @use(i8 %f)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_freeze_sunk(i8 %x) {
entry:
  %f = freeze i8 %x
  br label %loop
loop:
  call void @use(i8 %f)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_freeze_sunk(i8 %x) {
entry:
  br label %loop
loop:
  %f = freeze i8 %x
  call void @use(i8 %f)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
