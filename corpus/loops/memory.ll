; Loads and stores that move out of loops, and locals that become registers.
; FLAGS: --disable-stage=turns

@g = global i32 0
declare void @tick()
declare void @keep(ptr)

; EXPECT: correct
define void @src_load_hoisted(ptr noalias noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i8, ptr %p
  %w = add i8 %v, 1
  %at = getelementptr i8, ptr %q, i64 %i
  store i8 %w, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_load_hoisted(ptr noalias noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  %v = load i8, ptr %p
  %w = add i8 %v, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %q, i64 %i
  store i8 %w, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_load_hoisted_over_an_alias(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i8, ptr %p
  %w = add i8 %v, 1
  %at = getelementptr i8, ptr %q, i64 %i
  store i8 %w, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_load_hoisted_over_an_alias(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  %v = load i8, ptr %p
  %w = add i8 %v, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %q, i64 %i
  store i8 %w, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_store_sunk(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  %w = xor i32 %v, %i
  store i32 %w, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_store_sunk(i32 noundef %n) {
entry:
  %first = load i32, ptr @g
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ %first, %entry ], [ %w, %loop ]
  %w = xor i32 %v, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %w, ptr @g
  ret void
}

; EXPECT: incorrect
define void @src_store_sunk_past_a_call(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  %w = xor i32 %v, %i
  store i32 %w, ptr @g
  call void @tick()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_store_sunk_past_a_call(i32 noundef %n) {
entry:
  %first = load i32, ptr @g
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ %first, %entry ], [ %w, %loop ]
  %w = xor i32 %v, %i
  call void @tick()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %w, ptr @g
  ret void
}

; EXPECT: incorrect
define void @src_store_sunk_with_the_last_but_one_value(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  %w = xor i32 %v, %i
  store i32 %w, ptr @g
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_store_sunk_with_the_last_but_one_value(i32 noundef %n) {
entry:
  %first = load i32, ptr @g
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ %first, %entry ], [ %w, %loop ]
  %w = xor i32 %v, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %v, ptr @g
  ret void
}

; EXPECT: incorrect
define void @src_store_moved_out_of_a_loop_that_may_not_run(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store i32 1, ptr @g
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_store_moved_out_of_a_loop_that_may_not_run(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %next = add i32 %i, 1
  br label %head
exit:
  store i32 1, ptr @g
  ret void
}

; EXPECT: correct
define i32 @src_locals_promoted(ptr noundef %list) {
entry:
  %p = alloca ptr
  %count = alloca i32
  store ptr %list, ptr %p
  store i32 0, ptr %count
  br label %head
head:
  %node = load ptr, ptr %p
  %more = icmp ne ptr %node, null
  br i1 %more, label %body, label %exit
body:
  %c = load i32, ptr %count
  %d = add nsw i32 %c, 1
  store i32 %d, ptr %count
  call void @tick()
  %this = load ptr, ptr %p
  %link = load ptr, ptr %this
  store ptr %link, ptr %p
  br label %head
exit:
  %r = load i32, ptr %count
  ret i32 %r
}
define i32 @tgt_locals_promoted(ptr noundef %list) {
entry:
  %none = icmp eq ptr %list, null
  br i1 %none, label %exit, label %body
body:
  %node = phi ptr [ %list, %entry ], [ %link, %body ]
  %c = phi i32 [ 0, %entry ], [ %d, %body ]
  %d = add nuw nsw i32 %c, 1
  call void @tick()
  %link = load ptr, ptr %node
  %last = icmp eq ptr %link, null
  br i1 %last, label %exit, label %body
exit:
  %r = phi i32 [ 0, %entry ], [ %d, %body ]
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_locals_promoted_with_a_load_before_the_call(ptr noundef %list) {
entry:
  %p = alloca ptr
  %count = alloca i32
  store ptr %list, ptr %p
  store i32 0, ptr %count
  br label %head
head:
  %node = load ptr, ptr %p
  %more = icmp ne ptr %node, null
  br i1 %more, label %body, label %exit
body:
  %c = load i32, ptr %count
  %d = add nsw i32 %c, 1
  store i32 %d, ptr %count
  call void @tick()
  %this = load ptr, ptr %p
  %link = load ptr, ptr %this
  store ptr %link, ptr %p
  br label %head
exit:
  %r = load i32, ptr %count
  ret i32 %r
}
define i32 @tgt_locals_promoted_with_a_load_before_the_call(ptr noundef %list) {
entry:
  %none = icmp eq ptr %list, null
  br i1 %none, label %exit, label %body
body:
  %node = phi ptr [ %list, %entry ], [ %link, %body ]
  %c = phi i32 [ 0, %entry ], [ %d, %body ]
  %d = add nuw nsw i32 %c, 1
  %link = load ptr, ptr %node
  call void @tick()
  %last = icmp eq ptr %link, null
  br i1 %last, label %exit, label %body
exit:
  %r = phi i32 [ 0, %entry ], [ %d, %body ]
  ret i32 %r
}

; EXPECT: correct
define i8 @src_load_of_the_test_is_kept(ptr noundef %text, ptr noundef %out) {
entry:
  br label %head
head:
  %p = phi ptr [ %text, %entry ], [ %next, %body ]
  %c = load i8, ptr %p, !noundef !{}
  %end = icmp eq i8 %c, 0
  br i1 %end, label %exit, label %body
body:
  %again = load i8, ptr %p, !noundef !{}
  store i8 %again, ptr %out
  %next = getelementptr i8, ptr %p, i64 1
  br label %head
exit:
  ret i8 %c
}
define i8 @tgt_load_of_the_test_is_kept(ptr noundef %text, ptr noundef %out) {
entry:
  %first = load i8, ptr %text, !noundef !{}
  %empty = icmp eq i8 %first, 0
  br i1 %empty, label %exit, label %body
body:
  %p = phi ptr [ %text, %entry ], [ %next, %body ]
  %c = phi i8 [ %first, %entry ], [ %d, %body ]
  %next = getelementptr i8, ptr %p, i64 1
  store i8 %c, ptr %out
  %d = load i8, ptr %next, !noundef !{}
  %end = icmp eq i8 %d, 0
  br i1 %end, label %exit, label %body
exit:
  ret i8 0
}

; EXPECT: incorrect
define i8 @src_load_of_the_next_turn_passes_a_store(ptr noundef %text, ptr noundef %out) {
entry:
  br label %head
head:
  %p = phi ptr [ %text, %entry ], [ %next, %body ]
  %c = load i8, ptr %p
  %end = icmp eq i8 %c, 0
  br i1 %end, label %exit, label %body
body:
  %again = load i8, ptr %p
  store i8 %again, ptr %out
  %next = getelementptr i8, ptr %p, i64 1
  br label %head
exit:
  ret i8 %c
}
define i8 @tgt_load_of_the_next_turn_passes_a_store(ptr noundef %text, ptr noundef %out) {
entry:
  %first = load i8, ptr %text
  %empty = icmp eq i8 %first, 0
  br i1 %empty, label %exit, label %body
body:
  %p = phi ptr [ %text, %entry ], [ %next, %body ]
  %c = phi i8 [ %first, %entry ], [ %d, %body ]
  %next = getelementptr i8, ptr %p, i64 1
  %d = load i8, ptr %next
  store i8 %c, ptr %out
  %end = icmp eq i8 %d, 0
  br i1 %end, label %exit, label %body
exit:
  ret i8 0
}

; EXPECT: incorrect
define void @src_local_that_escaped_in_an_earlier_turn(i32 noundef %n) {
entry:
  %x = alloca i32
  store i32 0, ptr %x
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 4, ptr %x
  call void @tick()
  %v = load i32, ptr %x
  store i32 %v, ptr @g
  call void @keep(ptr %x)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_local_that_escaped_in_an_earlier_turn(i32 noundef %n) {
entry:
  %x = alloca i32
  store i32 0, ptr %x
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 4, ptr %x
  call void @tick()
  %v = load i32, ptr %x
  store i32 4, ptr @g
  call void @keep(ptr %x)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_scopes_that_meet_only_across_turns(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %here = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %here
  %there = getelementptr inbounds i32, ptr %p, i64 %next
  store i32 %v, ptr %there
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_scopes_that_meet_only_across_turns(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %here = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %here, !alias.scope !0
  %there = getelementptr inbounds i32, ptr %p, i64 %next
  store i32 %v, ptr %there, !noalias !0
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_memset(ptr noundef %p, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %next = add i64 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_memset(ptr noundef %p, i64 noundef %n) {
  %bytes = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %bytes, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_memset_too_short(ptr noundef %p, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %next = add i64 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_memset_too_short(ptr noundef %p, i64 noundef %n) {
  %bytes = shl i64 %n, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %bytes, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_memset_of_unlike_bytes(ptr noundef %p, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 256, ptr %at
  %next = add i64 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_memset_of_unlike_bytes(ptr noundef %p, i64 noundef %n) {
  %bytes = shl i64 %n, 2
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %bytes, i1 false)
  ret void
}

; EXPECT: correct
define void @src_memcpy(ptr noalias noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %at
  %next = add i64 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_memcpy(ptr noalias noundef %p, ptr noundef %q, i64 noundef %n) {
  %bytes = shl i64 %n, 2
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %bytes, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_memmove_of_ranges_that_overlap(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %at
  %next = add i64 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_memmove_of_ranges_that_overlap(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
  %bytes = shl i64 %n, 2
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %bytes, i1 false)
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
