; Stores in a loop that become a memset, memcpy or memmove. Each has a wrong twin in idioms-wrong.ll.
; FLAGS: --method=regions

; EXPECT: correct
define void @src_fill(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 -1, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 -1, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; The other store is kept apart by noalias.
; EXPECT: correct
define void @src_fill_beside_store(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %other = getelementptr inbounds i32, ptr %q, i64 %i
  %narrow = trunc i64 %i to i32
  store i32 %narrow, ptr %other, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_beside_store(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %other = getelementptr inbounds i32, ptr %q, i64 %i
  %narrow = trunc i64 %i to i32
  store i32 %narrow, ptr %other, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; The load lies just beyond the longest range.
; EXPECT: correct
define void @src_fill_beside_load(ptr %p, ptr noalias %q, i64 noundef %n) {
entry:
  %less = add i64 %n, -1
  %empty = icmp uge i64 %less, 1000000000
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %far = getelementptr inbounds i32, ptr %p, i64 1000000000
  %seen = load i32, ptr %far, align 4
  store i32 %seen, ptr %q, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_beside_load(ptr %p, ptr noalias %q, i64 noundef %n) {
entry:
  %less = add i64 %n, -1
  %empty = icmp uge i64 %less, 1000000000
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %far = getelementptr inbounds i32, ptr %p, i64 1000000000
  %seen = load i32, ptr %far, align 4
  store i32 %seen, ptr %q, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_fill_downwards(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %last = add i64 %n, -1
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %j = phi i64 [ %last, %preheader ], [ %j.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %j
  store i32 0, ptr %at, align 4
  %j.next = add i64 %j, -1
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_downwards(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %last = add i64 %n, -1
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %j = phi i64 [ %last, %preheader ], [ %j.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %j
  %j.next = add i64 %j, -1
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_fill_through_stepped_pointer(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = phi ptr [ %p, %preheader ], [ %at.next, %loop ]
  store i32 0, ptr %at, align 4
  %at.next = getelementptr inbounds i8, ptr %at, i64 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_through_stepped_pointer(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = phi ptr [ %p, %preheader ], [ %at.next, %loop ]
  %at.next = getelementptr inbounds i8, ptr %at, i64 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_fill_of_two_fields(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds [2 x i32], ptr %p, i64 %i
  %second = getelementptr inbounds i8, ptr %at, i64 4
  store i32 0, ptr %at, align 4
  store i32 0, ptr %second, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_of_two_fields(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 3
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds [2 x i32], ptr %p, i64 %i
  %second = getelementptr inbounds i8, ptr %at, i64 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_two_fills(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %other = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 0, ptr %at, align 4
  store i32 -1, ptr %other, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_two_fills(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  call void @llvm.memset.p0.i64(ptr align 4 %q, i8 -1, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %other = getelementptr inbounds i32, ptr %q, i64 %i
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_copy(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  store i32 %value, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_copy(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_move_down(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %q = getelementptr inbounds i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  store i32 %value, ptr %at, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_move_down(ptr %p, i64 noundef %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %size = shl i64 %n, 2
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %value = load i32, ptr %from, align 4
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

; The inner loop has to end.
; EXPECT: correct
define void @src_fill_around_inner_loop(ptr %p, i64 noundef %n, i1 noundef %spins) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  br label %inner
inner:
  br i1 %spins, label %inner, label %latch, !llvm.loop !0
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}
define void @tgt_fill_around_inner_loop(ptr %p, i64 noundef %n, i1 noundef %spins) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %preheader
preheader:
  %size = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  br label %inner
inner:
  br i1 %spins, label %inner, label %latch, !llvm.loop !0
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %left, label %loop
left:
  br label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
