; Loops that keep step after rotation, peeling, unswitching or unrolling. A wrong twin follows each right pair.
; FLAGS: --disable-stage=turns

declare void @use(i32)
declare i32 @get()

; EXPECT: correct
define i32 @src_rotated(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %i
}
define i32 @tgt_rotated(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  %r = phi i32 [ 0, %entry ], [ %next, %body ]
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_rotated_one_turn_too_many(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %i
}
define i32 @tgt_rotated_one_turn_too_many(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %body
exit:
  %r = phi i32 [ 0, %entry ], [ %next, %body ]
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_rotated_with_a_weak_guard(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %i
}
define i32 @tgt_rotated_with_a_weak_guard(i32 %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  %r = phi i32 [ 0, %entry ], [ %next, %body ]
  ret i32 %r
}

; EXPECT: correct
define void @src_peeled(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_peeled(i32 noundef %n) {
entry:
  call void @use(i32 0)
  %again = icmp ult i32 1, %n
  br i1 %again, label %loop, label %exit
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_peeled_turn_repeated(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_peeled_turn_repeated(i32 noundef %n) {
entry:
  call void @use(i32 0)
  %again = icmp ult i32 1, %n
  br i1 %again, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_unrolled(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unrolled(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %second ]
  call void @use(i32 %i)
  %odd = or disjoint i32 %i, 1
  %half = icmp ult i32 %odd, %n
  br i1 %half, label %second, label %exit
second:
  call void @use(i32 %odd)
  %next = add i32 %i, 2
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_unrolled_with_a_wrong_second_exit(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unrolled_with_a_wrong_second_exit(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %second ]
  call void @use(i32 %i)
  %odd = or disjoint i32 %i, 1
  %half = icmp ult i32 %odd, %n
  br i1 %half, label %second, label %exit
second:
  call void @use(i32 %odd)
  %next = add i32 %i, 2
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define i32 @src_unswitched(i32 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  call void @use(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
define i32 @tgt_unswitched(i32 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %loud, label %quiet
loud:
  %i = phi i32 [ 0, %entry ], [ %next, %loud ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loud, label %exit
quiet:
  %j = phi i32 [ 0, %entry ], [ %after, %quiet ]
  %after = add i32 %j, 1
  %again = icmp ult i32 %after, %n
  br i1 %again, label %quiet, label %exit
exit:
  %r = phi i32 [ %i, %loud ], [ %j, %quiet ]
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_unswitched_with_a_wrong_copy(i32 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  call void @use(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
define i32 @tgt_unswitched_with_a_wrong_copy(i32 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %loud, label %quiet
loud:
  %i = phi i32 [ 0, %entry ], [ %next, %loud ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loud, label %exit
quiet:
  %j = phi i32 [ 0, %entry ], [ %after, %quiet ]
  %after = add i32 %j, 1
  %again = icmp ult i32 %after, %n
  br i1 %again, label %quiet, label %exit
exit:
  %r = phi i32 [ %i, %loud ], [ %after, %quiet ]
  ret i32 %r
}

; EXPECT: correct
define i32 @src_irreducible(i32 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %d, %right ]
  %b = add i32 %a, 1
  call void @use(i32 %b)
  br label %right
right:
  %e = phi i32 [ 7, %entry ], [ %b, %left ]
  %d = mul i32 %e, 2
  %more = icmp ult i32 %d, %n
  br i1 %more, label %left, label %exit
exit:
  ret i32 %d
}
define i32 @tgt_irreducible(i32 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %d, %right ]
  %b = add i32 %a, 1
  call void @use(i32 %b)
  br label %right
right:
  %e = phi i32 [ 7, %entry ], [ %b, %left ]
  %d = shl i32 %e, 1
  %more = icmp ult i32 %d, %n
  br i1 %more, label %left, label %exit
exit:
  ret i32 %d
}

; EXPECT: incorrect
define i32 @src_irreducible_with_a_wrong_side_entry(i32 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %d, %right ]
  %b = add i32 %a, 1
  call void @use(i32 %b)
  br label %right
right:
  %e = phi i32 [ 7, %entry ], [ %b, %left ]
  %d = mul i32 %e, 2
  %more = icmp ult i32 %d, %n
  br i1 %more, label %left, label %exit
exit:
  ret i32 %d
}
define i32 @tgt_irreducible_with_a_wrong_side_entry(i32 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %d, %right ]
  %b = add i32 %a, 1
  call void @use(i32 %b)
  br label %right
right:
  %e = phi i32 [ 6, %entry ], [ %b, %left ]
  %d = shl i32 %e, 1
  %more = icmp ult i32 %d, %n
  br i1 %more, label %left, label %exit
exit:
  ret i32 %d
}

; EXPECT: correct
define i32 @src_latches_parted() {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %s, %loop ], [ %sum, %add ]
  %c = call i32 @get()
  switch i32 %c, label %add [ i32 0, label %exit i32 32, label %loop ]
add:
  %sum = add i32 %s, %c
  br label %loop
exit:
  ret i32 %s
}
define i32 @tgt_latches_parted() {
entry:
  br label %outer
outer:
  %s = phi i32 [ 0, %entry ], [ %sum, %add ]
  br label %inner
inner:
  %c = call i32 @get()
  switch i32 %c, label %add [ i32 0, label %exit i32 32, label %inner ]
add:
  %sum = add i32 %s, %c
  br label %outer
exit:
  ret i32 %s
}

; EXPECT: incorrect
define i32 @src_latches_parted_with_a_wrong_sum() {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %s, %loop ], [ %sum, %add ]
  %c = call i32 @get()
  switch i32 %c, label %add [ i32 0, label %exit i32 32, label %loop ]
add:
  %sum = add i32 %s, %c
  br label %loop
exit:
  ret i32 %s
}
define i32 @tgt_latches_parted_with_a_wrong_sum() {
entry:
  br label %outer
outer:
  %s = phi i32 [ 0, %entry ], [ %sum, %add ]
  br label %inner
inner:
  %c = call i32 @get()
  switch i32 %c, label %add [ i32 0, label %exit i32 32, label %inner ]
add:
  %sum = add i32 0, %c
  br label %outer
exit:
  ret i32 %s
}

; EXPECT: correct
define i32 @src_latches_joined() {
entry:
  br label %outer
outer:
  %s = phi i32 [ 0, %entry ], [ %sum, %add ]
  br label %inner
inner:
  %c = call i32 @get()
  switch i32 %c, label %add [ i32 0, label %exit i32 32, label %inner ]
add:
  %sum = add i32 %s, %c
  br label %outer
exit:
  ret i32 %s
}
define i32 @tgt_latches_joined() {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %s, %loop ], [ %sum, %add ]
  %c = call i32 @get()
  switch i32 %c, label %add [ i32 0, label %exit i32 32, label %loop ]
add:
  %sum = add i32 %s, %c
  br label %loop
exit:
  ret i32 %s
}

; EXPECT: incorrect
define i32 @src_latches_joined_with_a_reset() {
entry:
  br label %outer
outer:
  %s = phi i32 [ 0, %entry ], [ %sum, %add ]
  br label %inner
inner:
  %c = call i32 @get()
  switch i32 %c, label %add [ i32 0, label %exit i32 32, label %inner ]
add:
  %sum = add i32 %s, %c
  br label %outer
exit:
  ret i32 %s
}
define i32 @tgt_latches_joined_with_a_reset() {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ 0, %loop ], [ %sum, %add ]
  %c = call i32 @get()
  switch i32 %c, label %add [ i32 0, label %exit i32 32, label %loop ]
add:
  %sum = add i32 %s, %c
  br label %loop
exit:
  ret i32 %s
}

; EXPECT: correct
define i32 @src_rotated_at_a_short_circuit(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %a = icmp ult i32 %i, %n
  br i1 %a, label %second, label %both
second:
  %c = call i32 @get()
  %b = icmp ne i32 %c, 0
  br label %both
both:
  %more = phi i1 [ false, %head ], [ %b, %second ]
  br i1 %more, label %body, label %exit
body:
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %i
}
define i32 @tgt_rotated_at_a_short_circuit(i32 noundef %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %second
second:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %c = call i32 @get()
  %b = icmp ne i32 %c, 0
  br i1 %b, label %body, label %exit
body:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %second
exit:
  %r = phi i32 [ 0, %entry ], [ %i, %second ], [ %n, %body ]
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_rotated_with_a_wrong_second_exit(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %a = icmp ult i32 %i, %n
  br i1 %a, label %second, label %both
second:
  %c = call i32 @get()
  %b = icmp ne i32 %c, 0
  br label %both
both:
  %more = phi i1 [ false, %head ], [ %b, %second ]
  br i1 %more, label %body, label %exit
body:
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %i
}
define i32 @tgt_rotated_with_a_wrong_second_exit(i32 noundef %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %second
second:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %c = call i32 @get()
  %b = icmp ne i32 %c, 0
  br i1 %b, label %body, label %exit
body:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %second
exit:
  %r = phi i32 [ 0, %entry ], [ 0, %second ], [ %n, %body ]
  ret i32 %r
}

; EXPECT: correct
define void @src_nested(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %row = mul i32 %i, %m
  %at = add i32 %row, %j
  call void @use(i32 %at)
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, %m
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
define void @tgt_nested(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %row = phi i32 [ 0, %entry ], [ %row.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %at = add i32 %row, %j
  call void @use(i32 %at)
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, %m
  br i1 %more, label %inner, label %latch
latch:
  %row.next = add i32 %row, %m
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_nested_with_a_wrong_stride(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %row = mul i32 %i, %m
  %at = add i32 %row, %j
  call void @use(i32 %at)
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, %m
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
define void @tgt_nested_with_a_wrong_stride(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %row = phi i32 [ 0, %entry ], [ %row.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %at = add i32 %row, %j
  call void @use(i32 %at)
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, %m
  br i1 %more, label %inner, label %latch
latch:
  %row.next = add i32 %row, %n
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

; EXPECT: correct
define i32 @src_vectorised(ptr noundef %p, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %sum, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at, !noundef !{}
  %sum = add i32 %s, %v
  %next = add i64 %i, 1
  br label %head
exit:
  ret i32 %s
}
define i32 @tgt_vectorised(ptr noundef %p, i64 noundef %n) {
entry:
  %pairs = and i64 %n, -2
  %few = icmp eq i64 %pairs, 0
  br i1 %few, label %middle, label %wide
wide:
  %k = phi i64 [ 0, %entry ], [ %k.next, %wide ]
  %ss = phi <2 x i32> [ zeroinitializer, %entry ], [ %sums, %wide ]
  %from = getelementptr inbounds i32, ptr %p, i64 %k
  %vs = load <2 x i32>, ptr %from, align 4, !noundef !{}
  %sums = add <2 x i32> %ss, %vs
  %k.next = add nuw i64 %k, 2
  %end = icmp eq i64 %k.next, %pairs
  br i1 %end, label %middle, label %wide
middle:
  %lanes = phi <2 x i32> [ zeroinitializer, %entry ], [ %sums, %wide ]
  %part = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %lanes)
  %even = icmp eq i64 %pairs, %n
  br i1 %even, label %exit, label %body
body:
  %i = phi i64 [ %pairs, %middle ], [ %next, %body ]
  %s = phi i32 [ %part, %middle ], [ %sum, %body ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at, !noundef !{}
  %sum = add i32 %s, %v
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  %r = phi i32 [ %part, %middle ], [ %sum, %body ]
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_vectorised_remainder_forgets_the_sum(ptr noundef %p, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %sum, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %sum = add i32 %s, %v
  %next = add i64 %i, 1
  br label %head
exit:
  ret i32 %s
}
define i32 @tgt_vectorised_remainder_forgets_the_sum(ptr noundef %p, i64 noundef %n) {
entry:
  %pairs = and i64 %n, -2
  %few = icmp eq i64 %pairs, 0
  br i1 %few, label %middle, label %wide
wide:
  %k = phi i64 [ 0, %entry ], [ %k.next, %wide ]
  %ss = phi <2 x i32> [ zeroinitializer, %entry ], [ %sums, %wide ]
  %from = getelementptr inbounds i32, ptr %p, i64 %k
  %vs = load <2 x i32>, ptr %from, align 4
  %sums = add <2 x i32> %ss, %vs
  %k.next = add nuw i64 %k, 2
  %end = icmp eq i64 %k.next, %pairs
  br i1 %end, label %middle, label %wide
middle:
  %lanes = phi <2 x i32> [ zeroinitializer, %entry ], [ %sums, %wide ]
  %part = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %lanes)
  %even = icmp eq i64 %pairs, %n
  br i1 %even, label %exit, label %body
body:
  %i = phi i64 [ %pairs, %middle ], [ %next, %body ]
  %s = phi i32 [ 0, %middle ], [ %sum, %body ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %sum = add i32 %s, %v
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  %r = phi i32 [ %part, %middle ], [ %sum, %body ]
  ret i32 %r
}
