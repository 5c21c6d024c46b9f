; Tests that have moved out of a loop, and counters that were replaced.
; FLAGS: --method=regions
declare i1 @more()
declare void @use(i32)

; Each iteration of the source may see another value of an undef %c, and so the frozen one.
; EXPECT: correct
define void @src_select_unswitched(i1 %c, i32 %x) {
entry:
  br label %loop
loop:
  %v = select i1 %c, i32 %x, i32 7
  call void @use(i32 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_select_unswitched(i1 %c, i32 %x) {
entry:
  %frozen = freeze i1 %c
  br i1 %frozen, label %one, label %other
one:
  call void @use(i32 %x)
  %more = call i1 @more()
  br i1 %more, label %one, label %exit
other:
  call void @use(i32 7)
  %again = call i1 @more()
  br i1 %again, label %other, label %exit
exit:
  ret void
}

; The test in the source's head has not been rotated, but hoisted.
; EXPECT: correct
define void @src_exit_unswitched(ptr noundef %p, i1 noundef %stop) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %p
  br i1 %stop, label %exit, label %latch
latch:
  call void @use(i32 %v)
  br label %loop
exit:
  ret void
}
define void @tgt_exit_unswitched(ptr noundef %p, i1 noundef %stop) {
entry:
  br i1 %stop, label %exit, label %before
before:
  br label %loop
loop:
  %v = load i32, ptr %p
  br label %latch
latch:
  call void @use(i32 %v)
  br label %loop
exit:
  ret void
}

; The new counter keeps its nsw only because it ends at zero.
; EXPECT: correct
define void @src_counted_down() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %done = icmp eq i32 %i, 40
  br i1 %done, label %exit, label %body
body:
  call void @use(i32 1)
  %next = add i32 %i, 1
  br label %loop
exit:
  ret void
}
define void @tgt_counted_down() {
entry:
  br label %loop
loop:
  %left = phi i32 [ 40, %entry ], [ %fewer, %body ]
  %done = icmp eq i32 %left, 0
  br i1 %done, label %exit, label %body
body:
  call void @use(i32 1)
  %fewer = add nsw i32 %left, -1
  br label %loop
exit:
  ret void
}

; The counter is scaled and shifted.
; EXPECT: correct
define void @src_counted_in_bytes(ptr noundef %p, i32 noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %x, ptr %at
  call void @use(i32 %x)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 500
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_counted_in_bytes(ptr noundef %p, i32 noundef %x) {
entry:
  br label %loop
loop:
  %offset = phi i64 [ -2000, %entry ], [ %next, %loop ]
  %short = getelementptr i8, ptr %p, i64 %offset
  %at = getelementptr i8, ptr %short, i64 2000
  store i32 %x, ptr %at
  call void @use(i32 %x)
  %next = add nsw i64 %offset, 4
  %done = icmp eq i64 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
