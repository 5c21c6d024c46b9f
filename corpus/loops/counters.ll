; Counters that are widened, given flags or replaced by their final values.
; FLAGS: --disable-stage=turns --timeout=4

declare void @use(i64)

; EXPECT: correct
define void @src_widened(i8 noundef %start, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %wide = sext i8 %i to i64
  call void @use(i64 %wide)
  %next = add nsw i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened(i8 noundef %start, i8 noundef %n) {
entry:
  %first = sext i8 %start to i64
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nsw i64 %i, 1
  %low = trunc i64 %next to i8
  %more = icmp ne i8 %low, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_widened_though_it_wraps(i8 noundef %start, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %wide = sext i8 %i to i64
  call void @use(i64 %wide)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened_though_it_wraps(i8 noundef %start, i8 noundef %n) {
entry:
  %first = sext i8 %start to i64
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nsw i64 %i, 1
  %low = trunc i64 %next to i8
  %more = icmp ne i8 %low, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define i8 @src_flag_inferred(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}
define i8 @tgt_flag_inferred(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}

; EXPECT: incorrect
define i8 @src_flag_wrong_after_127_turns(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}
define i8 @tgt_flag_wrong_after_127_turns(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}

; EXPECT: correct
define i32 @src_closed_form(i32 noundef %n, i32 noundef %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 5, %entry ], [ %sum, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %sum = add i32 %s, %k
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %s
}
define i32 @tgt_closed_form(i32 noundef %n, i32 noundef %k) {
  %all = mul i32 %n, %k
  %r = add i32 %all, 5
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_closed_form_one_turn_short(i32 noundef %n, i32 noundef %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %s = phi i32 [ 5, %entry ], [ %sum, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %sum = add i32 %s, %k
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %s
}
define i32 @tgt_closed_form_one_turn_short(i32 noundef %n, i32 noundef %k) {
  %all = mul i32 %n, %k
  %r = add i32 %all, 5
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_counter_cut_to_nine_bits(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = xor i32 %s, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}
define i32 @tgt_counter_cut_to_nine_bits(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %cut = and i32 %i, 511
  %sum = xor i32 %s, %cut
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

; EXPECT: bounded: unroll
define i32 @src_counter_cut_to_thirty_bits(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = xor i32 %s, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}
define i32 @tgt_counter_cut_to_thirty_bits(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %cut = and i32 %i, 1073741823
  %sum = xor i32 %s, %cut
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}
