; The pairs of redundancy-right.ll, each with one mistake.
declare void @use(i32)
declare void @keep(ptr)
declare void @lend(ptr captures(none))
declare ptr @find()
declare i32 @peek(ptr captures(none)) memory(read) nounwind willreturn

; EXPECT: incorrect
define i32 @src_load_through_swapped_phi(i1 %c, ptr %p, ptr %q) {
  br i1 %c, label %left, label %right
left:
  %x = load i32, ptr %p
  br label %join
right:
  %y = load i32, ptr %q
  br label %join
join:
  %first = phi i32 [ %x, %left ], [ %y, %right ]
  %r = phi ptr [ %q, %left ], [ %p, %right ]
  %again = load i32, ptr %r
  %sum = add i32 %first, %again
  ret i32 %sum
}
define i32 @tgt_load_through_swapped_phi(i1 %c, ptr %p, ptr %q) {
  br i1 %c, label %left, label %right
left:
  %x = load i32, ptr %p
  br label %join
right:
  %y = load i32, ptr %q
  br label %join
join:
  %first = phi i32 [ %x, %left ], [ %y, %right ]
  %r = phi ptr [ %p, %left ], [ %q, %right ]
  %sum = add i32 %first, %first
  ret i32 %sum
}

; EXPECT: incorrect
define i32 @src_poison_past_lifetime_start() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  %p = call ptr @find()
  %x = load i32, ptr %p
  call void @llvm.lifetime.start.p0(ptr %a)
  %y = load i32, ptr %p
  ret i32 %y
}
define i32 @tgt_poison_past_lifetime_start() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  %p = call ptr @find()
  %x = load i32, ptr %p
  call void @llvm.lifetime.start.p0(ptr %a)
  ret i32 %x
}

; EXPECT: incorrect
define i32 @src_load_past_call() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  %p = call ptr @find()
  %x = load i32, ptr %p, !noundef !{}
  call void @keep(ptr %a)
  %y = load i32, ptr %p
  ret i32 %y
}
define i32 @tgt_load_past_call() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  %p = call ptr @find()
  %x = load i32, ptr %p, !noundef !{}
  call void @keep(ptr %a)
  ret i32 %x
}

; EXPECT: incorrect
define i32 @src_store_that_pure_call_is_given(ptr %p) {
  %a = alloca i32
  call void @lend(ptr %a)
  store i32 1, ptr %a
  %x = call i32 @peek(ptr %a)
  ret i32 %x
}
define i32 @tgt_store_that_pure_call_is_given(ptr %p) {
  %a = alloca i32
  call void @lend(ptr %a)
  %x = call i32 @peek(ptr %a)
  ret i32 %x
}

; EXPECT: incorrect
define i32 @src_store_that_pure_call_finds(ptr %p) {
  %a = alloca i32
  call void @keep(ptr %a)
  store i32 1, ptr %a
  %x = call i32 @peek(ptr %p)
  ret i32 %x
}
define i32 @tgt_store_that_pure_call_finds(ptr %p) {
  %a = alloca i32
  call void @keep(ptr %a)
  %x = call i32 @peek(ptr %p)
  ret i32 %x
}

; EXPECT: incorrect
define i32 @src_hoisted_load_of_other_place(i1 %c, ptr %p, i64 %i) {
  %twice = add i64 %i, %i
  %q = getelementptr i32, ptr %p, i64 %twice
  br i1 %c, label %left, label %right
left:
  %x = load i32, ptr %q
  ret i32 %x
right:
  %y = load i32, ptr %q
  call void @use(i32 %y)
  ret i32 0
}
define i32 @tgt_hoisted_load_of_other_place(i1 %c, ptr %p, i64 %i) {
  %twice = shl i64 %i, 2
  %q = getelementptr i32, ptr %p, i64 %twice
  %x = load i32, ptr %q
  br i1 %c, label %left, label %right
left:
  ret i32 %x
right:
  call void @use(i32 %x)
  ret i32 0
}

; EXPECT: incorrect
define void @src_fill_with_other_byte(ptr noundef %p) {
  %second = getelementptr inbounds i8, ptr %p, i64 4
  store i32 0, ptr %p
  store i32 0, ptr %second
  store i32 7, ptr %p
  ret void
}
define void @tgt_fill_with_other_byte(ptr noundef %p) {
  %second = getelementptr inbounds i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 1, i64 8, i1 false)
  store i32 7, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_phi_and_other_sum(ptr noundef %p) {
entry:
  %x = load i32, ptr %p, !noundef !{}
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  br label %head
head:
  %n = load i32, ptr %p
  %done = icmp ult i32 %n, 100
  br i1 %done, label %exit, label %latch
latch:
  %m = add i32 %n, 1
  store i32 %m, ptr %p
  br label %head
exit:
  ret void
}
define void @tgt_phi_and_other_sum(ptr noundef %p) {
entry:
  %x = load i32, ptr %p, !noundef !{}
  br label %head
head:
  %before = phi i32 [ %x, %entry ], [ %n, %latch ]
  %n = add i32 %before, 2
  store i32 %n, ptr %p
  %done = icmp ult i32 %n, 100
  br i1 %done, label %exit, label %latch
latch:
  br label %head
exit:
  ret void
}

; EXPECT: incorrect
define ptr @src_index_with_other_step(ptr noundef %p) {
entry:
  %first = getelementptr inbounds nuw i8, ptr %p, i64 1
  br label %loop
loop:
  %q = phi ptr [ %first, %entry ], [ %next, %loop ]
  %x = load i8, ptr %q
  %next = getelementptr inbounds nuw i8, ptr %q, i64 2
  %done = icmp eq i8 %x, 0
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %q
}
define ptr @tgt_index_with_other_step(ptr noundef %p) {
entry:
  %first = getelementptr inbounds nuw i8, ptr %p, i64 1
  br label %loop
loop:
  %q = phi ptr [ %first, %entry ], [ %next, %loop ]
  %i = phi i64 [ 1, %entry ], [ %j, %loop ]
  %at = getelementptr inbounds nuw i8, ptr %p, i64 %i
  %x = load i8, ptr %at
  %j = add nuw nsw i64 %i, 1
  %next = getelementptr inbounds nuw i8, ptr %p, i64 %j
  %done = icmp eq i8 %x, 0
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %q
}

; EXPECT: incorrect
define void @src_value_that_stays_behind(ptr noundef %p, ptr noundef %end) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %q = phi ptr [ %p, %entry ], [ %next, %loop ]
  %x = load i32, ptr %q
  %next = getelementptr i32, ptr %q, i64 1
  store i32 %x, ptr %q
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_value_that_stays_behind(ptr noundef %p, ptr noundef %end) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %q = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr %q, i64 1
  store i32 %first, ptr %q
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
