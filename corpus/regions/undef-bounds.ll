; FLAGS: --uninit=poison
; A bound that may be undef. Each target branches on it before the loop, which is UB unless the source is UB too.

declare void @tick()

; The counter is sure to meet the bound.
; EXPECT: correct
define void @src_equal(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_equal(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  %odd = trunc i8 %n to i1
  br i1 %odd, label %even, label %loop.entry
even:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; So is a first value that counts down to zero.
; EXPECT: correct
define void @src_down(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, -1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_down(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  %odd = trunc i8 %n to i1
  br i1 %odd, label %even, label %loop.entry
even:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, -1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The guard puts each value of the bound ahead of the counter.
; EXPECT: correct
define void @src_less(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  %go = icmp sgt i8 %n, 0
  br i1 %go, label %start, label %done
start:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp sgt i8 %n, %next
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_less(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  %go = icmp sgt i8 %n, 0
  br i1 %go, label %start, label %done
start:
  %odd = trunc i8 %n to i1
  br i1 %odd, label %even, label %loop.entry
even:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp sgt i8 %n, %next
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The bound may be -1 or -2.
; EXPECT: incorrect
define void @src_less_unguarded(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_less_unguarded(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  %odd = trunc i8 %n to i1
  br i1 %odd, label %even, label %loop.entry
even:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The loop ends at once.
; EXPECT: incorrect
define void @src_while_equal(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp eq i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_while_equal(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  %odd = trunc i8 %n to i1
  br i1 %odd, label %even, label %loop.entry
even:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp eq i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The loop may end before the counter gets there.
; EXPECT: incorrect
define void @src_early_exit(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br i1 %c, label %done, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_early_exit(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  %odd = trunc i8 %n to i1
  br i1 %odd, label %even, label %loop.entry
even:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br i1 %c, label %done, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The callee may never return.
; EXPECT: incorrect
define void @src_call(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  call void @tick()
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_call(ptr noundef %p, i8 %n, i1 noundef %c) {
entry:
  %odd = trunc i8 %n to i1
  br i1 %odd, label %even, label %loop.entry
even:
  br label %loop.entry
loop.entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %loop.entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  call void @tick()
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
