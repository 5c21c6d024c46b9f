; Relations at the head of a loop that the matcher has to find.
; Each pair has a right twin in heads-right.ll.
declare i1 @more()
declare void @use(i32)
declare i32 @read(ptr captures(none))

; EXPECT: incorrect
define void @src_moved_through_phi_other_step(i32 noundef %n) {
entry:
  %first = add nsw i32 %n, 1
  br label %head
head:
  %i = phi i32 [ %first, %entry ], [ %next, %body ]
  %c = call i1 @more()
  br i1 %c, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 2
  br label %head
exit:
  ret void
}
define void @tgt_moved_through_phi_other_step(i32 noundef %n) {
entry:
  br label %head
head:
  %before = phi i32 [ %n, %entry ], [ %i, %body ]
  %c = call i1 @more()
  br i1 %c, label %body, label %exit
body:
  %i = add nsw i32 %before, 1
  call void @use(i32 %i)
  br label %head
exit:
  ret void
}

; EXPECT: incorrect
define void @src_masked_phi_wide_mask() {
entry:
  br label %head
head:
  %r = phi i32 [ 0, %entry ], [ %low, %head ]
  %product = mul i32 %r, 7621
  %sum = add i32 %product, 1
  %low = and i32 %sum, 16777215
  call void @use(i32 %low)
  %c = call i1 @more()
  br i1 %c, label %head, label %exit
exit:
  ret void
}
define void @tgt_masked_phi_wide_mask() {
entry:
  br label %head
head:
  %r = phi i32 [ 0, %entry ], [ %low, %head ]
  %product = mul nuw i32 %r, 7621
  %sum = add i32 %product, 1
  %low = and i32 %sum, 16777215
  call void @use(i32 %low)
  %c = call i1 @more()
  br i1 %c, label %head, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define i32 @src_stored_back_changed_in_loop(ptr %p, i32 noundef %n) {
entry:
  %a = alloca [2 x i32]
  store i32 %n, ptr %a
  %v = load i32, ptr %a
  br label %head
head:
  store i32 0, ptr %a
  %c = call i1 @more()
  br i1 %c, label %head, label %exit
exit:
  store i32 %v, ptr %a
  %w = call i32 @read(ptr %a)
  ret i32 %w
}
define i32 @tgt_stored_back_changed_in_loop(ptr %p, i32 noundef %n) {
entry:
  %a = alloca [2 x i32]
  store i32 %n, ptr %a
  %v = load i32, ptr %a
  br label %head
head:
  store i32 0, ptr %a
  %c = call i1 @more()
  br i1 %c, label %head, label %exit
exit:
  %w = call i32 @read(ptr %a)
  ret i32 %w
}

; EXPECT: incorrect
define void @src_load_sunk_from_two_latches_other_pointer(ptr noundef %p, ptr noundef %q, ptr noundef %r) {
entry:
  %a = load i32, ptr %p
  br label %head
head:
  %v = phi i32 [ %a, %entry ], [ %b, %left ], [ %c, %right ]
  switch i32 %v, label %exit [ i32 0, label %left
                               i32 1, label %right ]
left:
  call void @use(i32 0)
  %b = load i32, ptr %q
  br label %head
right:
  call void @use(i32 1)
  %c = load i32, ptr %r
  br label %head
exit:
  ret void
}
define void @tgt_load_sunk_from_two_latches_other_pointer(ptr noundef %p, ptr noundef %q, ptr noundef %r) {
entry:
  br label %head
head:
  %from = phi ptr [ %p, %entry ], [ %q, %left ], [ %q, %right ]
  %v = load i32, ptr %from
  switch i32 %v, label %exit [ i32 0, label %left
                               i32 1, label %right ]
left:
  call void @use(i32 0)
  br label %head
right:
  call void @use(i32 1)
  br label %head
exit:
  ret void
}
