; Branches that are threaded or folded, and values that the branches confine.
; FLAGS: --method=regions
declare void @use(i32)
declare noundef i32 @next()

; EXPECT: correct
define i32 @src_select_unfolded_at_latch(i32 noundef %start) {
entry:
  br label %head
head:
  %i = phi i32 [ %start, %entry ], [ %j, %body ]
  %end = icmp eq i32 %i, -1
  br i1 %end, label %exit, label %body
body:
  %step = call i32 @next()
  %last = icmp eq i32 %step, 0
  %sum = add i32 %i, %step
  %j = select i1 %last, i32 -1, i32 %sum
  br label %head
exit:
  ret i32 %i
}
define i32 @tgt_select_unfolded_at_latch(i32 noundef %start) {
entry:
  br label %head
head:
  %i = phi i32 [ %start, %entry ], [ %sum, %body ], [ -1, %unfolded ]
  %end = icmp eq i32 %i, -1
  br i1 %end, label %exit, label %body
body:
  %step = call i32 @next()
  %last = icmp eq i32 %step, 0
  %sum = add i32 %i, %step
  br i1 %last, label %unfolded, label %head
unfolded:
  br label %head
exit:
  ret i32 %i
}

; EXPECT: correct
define void @src_range_of_loop_phi() {
entry:
  br label %head
head:
  %state = phi i32 [ 3, %entry ], [ %new, %head ]
  %wide = add i32 %state, 100
  call void @use(i32 %wide)
  %x = call i32 @next()
  %low = and i32 %x, 15
  %keeps = icmp eq i32 %x, 77
  %new = select i1 %keeps, i32 %state, i32 %low
  %done = icmp eq i32 %x, 0
  br i1 %done, label %exit, label %head
exit:
  ret void
}
define void @tgt_range_of_loop_phi() {
entry:
  br label %head
head:
  %state = phi i32 [ 3, %entry ], [ %new, %head ]
  %wide = add nuw nsw i32 %state, 100
  call void @use(i32 %wide)
  %x = call i32 @next()
  %low = and i32 %x, 15
  %keeps = icmp eq i32 %x, 77
  %new = select i1 %keeps, i32 %state, i32 %low
  %done = icmp eq i32 %x, 0
  br i1 %done, label %exit, label %head
exit:
  ret void
}

; EXPECT: correct
define void @src_store_sunk_through_select(i1 noundef %c, ptr %p, ptr %q) {
  br i1 %c, label %left, label %right
left:
  %a = getelementptr i8, ptr %p, i64 8
  %x = load i32, ptr %a
  store i32 %x, ptr %q
  store i32 0, ptr %a
  ret void
right:
  %b = getelementptr i8, ptr %p, i64 16
  %y = load i32, ptr %b
  store i32 %y, ptr %q
  store i32 0, ptr %b
  ret void
}
define void @tgt_store_sunk_through_select(i1 noundef %c, ptr %p, ptr %q) {
  %offset = select i1 %c, i64 8, i64 16
  %a = getelementptr i8, ptr %p, i64 %offset
  %x = load i32, ptr %a
  store i32 %x, ptr %q
  store i32 0, ptr %a
  ret void
}

; EXPECT: correct
define void @src_constant_on_back_edge(i1 noundef %c) {
entry:
  %first = zext i1 %c to i32
  br label %head
head:
  %again = phi i32 [ %first, %entry ], [ %flag, %head ]
  call void @use(i32 %again)
  %x = call i32 @next()
  %stops = icmp eq i32 %x, 5
  %flag = select i1 %stops, i32 0, i32 %again
  %goes_on = icmp ne i32 %flag, 0
  br i1 %goes_on, label %head, label %exit
exit:
  ret void
}
define void @tgt_constant_on_back_edge(i1 noundef %c) {
entry:
  %first = zext i1 %c to i32
  br label %head
head:
  %again = phi i32 [ %first, %entry ], [ 1, %head ]
  call void @use(i32 %again)
  %x = call i32 @next()
  %stops = icmp eq i32 %x, 5
  %flag = select i1 %stops, i32 0, i32 %again
  %goes_on = icmp ne i32 %flag, 0
  br i1 %goes_on, label %head, label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_phi_only_compared_with_zero(i32 noundef %first) {
entry:
  br label %head
head:
  %count = phi i32 [ %first, %entry ], [ %odd, %latch ]
  %none = icmp eq i32 %count, 0
  br i1 %none, label %exit, label %latch
latch:
  %x = call i32 @next()
  %odd = or i32 %x, 1
  %done = icmp eq i32 %x, 8
  br i1 %done, label %exit, label %head
exit:
  ret void
}
define void @tgt_phi_only_compared_with_zero(i32 noundef %first) {
entry:
  br label %head
head:
  %count = phi i32 [ %first, %entry ], [ 1, %latch ]
  %none = icmp eq i32 %count, 0
  br i1 %none, label %exit, label %latch
latch:
  %x = call i32 @next()
  %odd = or i32 %x, 1
  %done = icmp eq i32 %x, 8
  br i1 %done, label %exit, label %head
exit:
  ret void
}

; EXPECT: correct
define i32 @src_arm_ruled_out_later(i32 noundef %a, i1 noundef %c) {
  br i1 %c, label %left, label %join
left:
  %x = call i32 @next()
  br label %join
join:
  %status = phi i32 [ %x, %left ], [ %a, %0 ]
  %ok = icmp eq i32 %status, 0
  br i1 %ok, label %good, label %exit
good:
  call void @use(i32 1)
  br label %exit
exit:
  %r = phi i32 [ %status, %good ], [ 1, %join ]
  ret i32 %r
}
define i32 @tgt_arm_ruled_out_later(i32 noundef %a, i1 noundef %c) {
  br i1 %c, label %left, label %join
left:
  %x = call i32 @next()
  br label %join
join:
  %status = phi i32 [ %x, %left ], [ %a, %0 ]
  %ok = icmp eq i32 %status, 0
  br i1 %ok, label %good, label %exit
good:
  call void @use(i32 1)
  br label %exit
exit:
  %r = phi i32 [ 0, %good ], [ 1, %join ]
  ret i32 %r
}
