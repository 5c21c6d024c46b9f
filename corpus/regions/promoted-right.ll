; Loops whose variables move between memory and registers, or whose shape changes with that.
; FLAGS: --method=regions
@total = global i16 0
declare i1 @more()
declare void @use(i32)
declare i32 @smaller(i32)

; The source has not stored to @total before the loop, so the cut comes after the first iteration.
; EXPECT: correct
define void @src_store_sunk_from_unwritten_global(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %old = load i16, ptr @total
  %new = mul i16 %old, 3
  store i16 %new, ptr @total
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_store_sunk_from_unwritten_global(i8 noundef %n) {
entry:
  %first = load i16, ptr @total
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %old = phi i16 [ %first, %entry ], [ %new, %loop ]
  %new = mul i16 %old, 3
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i16 %new, ptr @total
  ret void
}

; No access of the source covers the target's last store, since a call lies between.
; EXPECT: correct
define i32 @src_local_promoted_across_calls() {
entry:
  %count = alloca i32
  store i32 0, ptr %count
  br label %loop
loop:
  %old = load i32, ptr %count
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  call void @use(i32 0)
  %r = load i32, ptr %count
  ret i32 %r
}
define i32 @tgt_local_promoted_across_calls() {
entry:
  %count = alloca i32
  store i32 0, ptr %count
  %first = load i32, ptr %count
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %new, %loop ]
  %new = add i32 %old, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  store i32 %new, ptr %count
  call void @use(i32 0)
  %r = load i32, ptr %count
  ret i32 %r
}

; The body begins by changing a local.
; EXPECT: correct
define i32 @src_unoptimised_loop_rotated(i32 noundef %n) {
entry:
  %left = alloca i32
  %steps = alloca i32
  store i32 %n, ptr %left
  store i32 0, ptr %steps
  br label %head
head:
  %l = load i32, ptr %left
  %more = icmp ne i32 %l, 0
  br i1 %more, label %body, label %exit
body:
  %s = load i32, ptr %steps
  %t = add nsw i32 %s, 1
  store i32 %t, ptr %steps
  %m = load i32, ptr %left
  %half = call noundef i32 @smaller(i32 %m)
  store i32 %half, ptr %left
  br label %head
exit:
  %r = load i32, ptr %steps
  ret i32 %r
}
define i32 @tgt_unoptimised_loop_rotated(i32 noundef %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %body
body:
  %m = phi i32 [ %n, %entry ], [ %half, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %t = add nuw nsw i32 %s, 1
  %half = call noundef i32 @smaller(i32 %m)
  %done = icmp eq i32 %half, 0
  br i1 %done, label %exit, label %body
exit:
  %r = phi i32 [ 0, %entry ], [ %t, %body ]
  ret i32 %r
}

; The hoisted load is not the first of the body.
; EXPECT: correct
define i1 @src_rotated_and_hoisted(ptr noundef %p, ptr noundef %key, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ne i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %k = load i8, ptr %key
  %same = icmp eq i8 %v, %k
  br i1 %same, label %exit, label %latch
latch:
  %next = add i64 %i, 1
  br label %head
exit:
  %r = phi i1 [ false, %head ], [ true, %body ]
  ret i1 %r
}
define i1 @tgt_rotated_and_hoisted(ptr noundef %p, ptr noundef %key, i64 noundef %n) {
entry:
  %any = icmp ne i64 0, %n
  br i1 %any, label %before, label %exit
before:
  %k = load i8, ptr %key
  br label %body
body:
  %i = phi i64 [ 0, %before ], [ %next, %latch ]
  %at = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %same = icmp eq i8 %v, %k
  br i1 %same, label %exit, label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %body, label %exit
exit:
  %r = phi i1 [ false, %entry ], [ false, %latch ], [ true, %body ]
  ret i1 %r
}

; Two loops whose heads follow each other become one with two latches.
; EXPECT: correct
define i32 @src_nest_joined() {
entry:
  br label %outer
outer:
  %lines = phi i32 [ 0, %entry ], [ %next, %line ]
  br label %inner
inner:
  %same = call i1 @more()
  br i1 %same, label %inner, label %line
line:
  %next = add i32 %lines, 1
  %again = call i1 @more()
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %next
}
define i32 @tgt_nest_joined() {
entry:
  br label %loop
loop:
  %lines = phi i32 [ 0, %entry ], [ %lines, %loop ], [ %next, %line ]
  %same = call i1 @more()
  br i1 %same, label %loop, label %line
line:
  %next = add i32 %lines, 1
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %next
}

; The counter is never positive, so its step cannot overflow.
; EXPECT: correct
define void @src_counter_rises_to_zero(i32 noundef %n) {
entry:
  %negative = icmp slt i32 %n, 0
  br i1 %negative, label %loop, label %exit
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  call void @use(i32 %next)
  %more = icmp ne i32 %i, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_counter_rises_to_zero(i32 noundef %n) {
entry:
  %negative = icmp slt i32 %n, 0
  br i1 %negative, label %loop, label %exit
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  call void @use(i32 %next)
  %more = icmp ne i32 %i, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
