; The target may go on for ever only where the source may, and end only where the source ends or is UB.
; FLAGS: --disable-stage=turns

declare void @tick()

; EXPECT: correct
define void @src_deleted_under_mustprogress(i8 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_deleted_under_mustprogress(i8 noundef %n) mustprogress {
  ret void
}

; EXPECT: incorrect
define void @src_deleted_though_endless(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_deleted_though_endless(i8 noundef %n) {
  ret void
}

; EXPECT: incorrect
define void @src_deleted_though_it_calls(i8 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @tick()
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_deleted_though_it_calls(i8 noundef %n) mustprogress {
  ret void
}

; EXPECT: correct
define void @src_deleted_since_it_ends(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_deleted_since_it_ends(i32 noundef %n) {
  ret void
}

; EXPECT: correct
define void @src_willreturn_inferred(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_willreturn_inferred(i32 noundef %n) willreturn {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_mustprogress_invented(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_mustprogress_invented(i8 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_mustprogress_kept_by_volatile(i8 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 0, ptr %p
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_mustprogress_kept_by_volatile(i8 noundef %n, ptr %p) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 0, ptr %p
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The callee may do nothing that can be observed.
; EXPECT: bounded
define void @src_mustprogress_invented_beside_calls(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @tick()
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_mustprogress_invented_beside_calls(i8 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @tick()
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The counter steps past an odd limit for ever, and stores are no progress.
; EXPECT: incorrect
define void @src_mustprogress_invented_beside_stores(i64 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i8 0, ptr %p
  %next = add i64 %i, 2
  %more = icmp ne i64 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_mustprogress_invented_beside_stores(i64 noundef %n, ptr %p) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i8 0, ptr %p
  %next = add i64 %i, 2
  %more = icmp ne i64 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_deleted_though_one_stride_is_zero(i32 noundef %n, i32 noundef %k) {
entry:
  %stride = xor i32 %k, 123456789
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i32 %i, %stride
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_deleted_though_one_stride_is_zero(i32 noundef %n, i32 noundef %k) {
  ret void
}

; EXPECT: incorrect
define void @src_endless_loop_added(i8 noundef %n) {
  ret void
}
define void @tgt_endless_loop_added(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
