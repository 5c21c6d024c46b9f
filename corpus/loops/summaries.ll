; What a loop's head has to remember of the earlier turns. A wrong pair goes wrong only after a few of them.
; FLAGS: --disable-stage=turns

declare void @tick()
declare void @show(i8)
declare void @lend(ptr captures(none))
declare void @free(ptr allocptr captures(none)) allockind("free") "alloc-family"="malloc"

; The loop stores an input that may be undef, so the sum may be odd.
; EXPECT: incorrect
define i8 @src_stored_undef_used_twice(ptr noundef %p, i8 %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %body]
  %m = icmp ult i32 %i, %n
  br i1 %m, label %body, label %exit
body:
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 %x, ptr %q
  %k = add i32 %i, 1
  br label %loop
exit:
  %v = load i8, ptr %p
  %r = mul i8 %v, 2
  ret i8 %r
}
define i8 @tgt_stored_undef_used_twice(ptr noundef %p, i8 %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %body]
  %m = icmp ult i32 %i, %n
  br i1 %m, label %body, label %exit
body:
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 %x, ptr %q
  %k = add i32 %i, 1
  br label %loop
exit:
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

; A shift uses it once, as the product does.
; EXPECT: correct
define i8 @src_stored_undef_used_once(ptr noundef %p, i8 %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %body]
  %m = icmp ult i32 %i, %n
  br i1 %m, label %body, label %exit
body:
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 %x, ptr %q
  %k = add i32 %i, 1
  br label %loop
exit:
  %v = load i8, ptr %p
  %r = mul i8 %v, 2
  ret i8 %r
}
define i8 @tgt_stored_undef_used_once(ptr noundef %p, i8 %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %body]
  %m = icmp ult i32 %i, %n
  br i1 %m, label %body, label %exit
body:
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 %x, ptr %q
  %k = add i32 %i, 1
  br label %loop
exit:
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}

; The loop has not reached that byte.
; EXPECT: incorrect
define i8 @src_unwritten_byte_used_twice(i32 noundef %n) {
entry:
  %p = alloca [100 x i8]
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %body]
  %m = icmp ult i32 %i, %n
  br i1 %m, label %body, label %exit
body:
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 1, ptr %q
  %k = add i32 %i, 1
  br label %loop
exit:
  %c = icmp eq i32 %i, 5
  br i1 %c, label %later, label %other
later:
  %a = getelementptr i8, ptr %p, i32 50
  %v = load i8, ptr %a
  %r = mul i8 %v, 2
  ret i8 %r
other:
  ret i8 0
}
define i8 @tgt_unwritten_byte_used_twice(i32 noundef %n) {
entry:
  %p = alloca [100 x i8]
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %body]
  %m = icmp ult i32 %i, %n
  br i1 %m, label %body, label %exit
body:
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 1, ptr %q
  %k = add i32 %i, 1
  br label %loop
exit:
  %c = icmp eq i32 %i, 5
  br i1 %c, label %later, label %other
later:
  %a = getelementptr i8, ptr %p, i32 50
  %v = load i8, ptr %a
  %r = add i8 %v, %v
  ret i8 %r
other:
  ret i8 0
}

; The same byte, used once.
; EXPECT: correct
define i8 @src_unwritten_byte_used_once(i32 noundef %n) {
entry:
  %p = alloca [100 x i8]
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %body]
  %m = icmp ult i32 %i, %n
  br i1 %m, label %body, label %exit
body:
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 1, ptr %q
  %k = add i32 %i, 1
  br label %loop
exit:
  %c = icmp eq i32 %i, 5
  br i1 %c, label %later, label %other
later:
  %a = getelementptr i8, ptr %p, i32 50
  %v = load i8, ptr %a
  %r = mul i8 %v, 2
  ret i8 %r
other:
  ret i8 0
}
define i8 @tgt_unwritten_byte_used_once(i32 noundef %n) {
entry:
  %p = alloca [100 x i8]
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %body]
  %m = icmp ult i32 %i, %n
  br i1 %m, label %body, label %exit
body:
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 1, ptr %q
  %k = add i32 %i, 1
  br label %loop
exit:
  %c = icmp eq i32 %i, 5
  br i1 %c, label %later, label %other
later:
  %a = getelementptr i8, ptr %p, i32 50
  %v = load i8, ptr %a
  %r = shl i8 %v, 1
  ret i8 %r
other:
  ret i8 0
}

; The target keeps 0 in a local, and then undef.
; EXPECT: incorrect
define i8 @src_undef_at_a_fixed_place(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %latch]
  %c = icmp eq i32 %i, 5
  br i1 %c, label %once, label %latch
once:
  br label %latch
latch:
  %k = add i32 %i, 1
  %m = icmp ult i32 %i, %n
  br i1 %m, label %loop, label %exit
exit:
  br i1 %c, label %other, label %later
other:
  ret i8 0
later:
  ret i8 0
}
define i8 @tgt_undef_at_a_fixed_place(ptr noundef %p, i32 noundef %n) {
entry:
  %a = alloca [8 x i8]
  store i64 0, ptr %a, align 1
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %latch]
  %c = icmp eq i32 %i, 5
  br i1 %c, label %once, label %latch
once:
  store i8 undef, ptr %a
  %j = and i32 %n, 3
  %j4 = add i32 %j, 4
  %q = getelementptr i8, ptr %a, i32 %j4
  store i8 1, ptr %q
  br label %latch
latch:
  %k = add i32 %i, 1
  %m = icmp ult i32 %i, %n
  br i1 %m, label %loop, label %exit
exit:
  br i1 %c, label %other, label %later
other:
  ret i8 0
later:
  %v = load i8, ptr %a
  ret i8 %v
}

; An earlier turn has freed the block, whatever the parameter promised.
; EXPECT: incorrect
define void @src_load_after_an_earlier_free(ptr noundef dereferenceable(4) %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%x, %latch]
  %c = icmp eq i32 %i, 5
  br i1 %c, label %f, label %latch
f:
  call void @free(ptr %p)
  br label %latch
latch:
  %x = add i32 %i, 1
  %m = icmp ult i32 %i, %n
  br i1 %m, label %loop, label %t
t:
  br i1 %c, label %exit, label %later
later:
  br label %exit
exit:
  ret void
}
define void @tgt_load_after_an_earlier_free(ptr noundef dereferenceable(4) %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%x, %latch]
  %c = icmp eq i32 %i, 5
  br i1 %c, label %f, label %latch
f:
  call void @free(ptr %p)
  br label %latch
latch:
  %x = add i32 %i, 1
  %m = icmp ult i32 %i, %n
  br i1 %m, label %loop, label %t
t:
  br i1 %c, label %exit, label %later
later:
  %v = load i8, ptr %p
  br label %exit
exit:
  ret void
}

; The float is stored in a later lifetime than the integer, so the source is defined.
; EXPECT: incorrect
define i8 @src_types_of_two_lifetimes(i64 noundef %n) {
entry:
  %p = alloca i32
  call void @llvm.lifetime.start(ptr %p)
  store i32 0, ptr %p, !tbaa !10
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%k, %latch]
  %d = icmp eq i64 %i, 7
  br i1 %d, label %x, label %body
body:
  %c = icmp eq i64 %i, 5
  br i1 %c, label %once, label %latch
once:
  call void @llvm.lifetime.end(ptr %p)
  call void @llvm.lifetime.start(ptr %p)
  br label %latch
x:
  store float 0.0, ptr %p, !tbaa !11
  call void @show(i8 0)
  br label %latch
latch:
  %k = add i64 %i, 1
  %m = icmp ult i64 %i, %n
  br i1 %m, label %loop, label %exit
exit:
  ret i8 0
}
define i8 @tgt_types_of_two_lifetimes(i64 noundef %n) {
entry:
  %p = alloca i32
  call void @llvm.lifetime.start(ptr %p)
  store i32 0, ptr %p, !tbaa !10
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%k, %latch]
  %d = icmp eq i64 %i, 7
  br i1 %d, label %x, label %body
body:
  %c = icmp eq i64 %i, 5
  br i1 %c, label %once, label %latch
once:
  call void @llvm.lifetime.end(ptr %p)
  call void @llvm.lifetime.start(ptr %p)
  br label %latch
x:
  store float 0.0, ptr %p, !tbaa !11
  call void @show(i8 1)
  br label %latch
latch:
  %k = add i64 %i, 1
  %m = icmp ult i64 %i, %n
  br i1 %m, label %loop, label %exit
exit:
  ret i8 0
}

; If the inner loop never calls, the outer one goes on without an effect.
; EXPECT: incorrect
define void @src_progress_only_in_the_inner_loop(i1 noundef %c)  {
entry:
  br label %outer
outer:
  %i = phi i2 [0, %entry], [%n, %latch]
  br label %inner
inner:
  br i1 %c, label %body, label %latch
body:
  call void @tick()
  br label %inner
latch:
  %n = add i2 %i, 1
  br label %outer
}
define void @tgt_progress_only_in_the_inner_loop(i1 noundef %c) mustprogress {
entry:
  br label %outer
outer:
  %i = phi i2 [0, %entry], [%n, %latch]
  br label %inner
inner:
  br i1 %c, label %body, label %latch
body:
  call void @tick()
  br label %inner
latch:
  %n = add i2 %i, 1
  br label %outer
}

; Only one of the latches is marked, on both sides.
; EXPECT: correct
define i8 @src_latches_disagree(i1 noundef %c, i1 noundef %d, i8 %x) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %body, !llvm.loop !0
body:
  br i1 %d, label %loop, label %exit
exit:
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_latches_disagree(i1 noundef %c, i1 noundef %d, i8 %x) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %body, !llvm.loop !0
body:
  br i1 %d, label %loop, label %exit
exit:
  %r = shl i8 %x, 1
  ret i8 %r
}

; The target marks the other latch too.
; EXPECT: unknown: a loop that only some of its latches mark as mustprogress
define i8 @src_latch_gains_mark(i1 noundef %c, i1 noundef %d, i8 %x) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %body, !llvm.loop !0
body:
  br i1 %d, label %loop, label %exit
exit:
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_latch_gains_mark(i1 noundef %c, i1 noundef %d, i8 %x) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %body, !llvm.loop !0
body:
  br i1 %d, label %loop, label %exit, !llvm.loop !0
exit:
  %r = shl i8 %x, 1
  ret i8 %r
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"root"}
!3 = !{!"int", !2, i64 0}
!4 = !{!"float", !2, i64 0}
!10 = !{!3, !3, i64 0}
!11 = !{!4, !4, i64 0}
