; FLAGS: --method=tests

declare void @advance(ptr, ptr)

; It takes a list that ends in three nodes with one key.
; EXPECT: incorrect: value mismatch
define i32 @src_run_at_the_end(ptr %list) {
entry:
  br label %head
head:
  %node = phi ptr [ %list, %entry ], [ %next, %body ]
  %run = phi i32 [ 0, %entry ], [ %longer, %body ]
  %end = icmp eq ptr %node, null
  br i1 %end, label %exit, label %body
body:
  %field = getelementptr inbounds i8, ptr %node, i64 8
  %key = load i32, ptr %field
  %hit = icmp eq i32 %key, 48879
  %more = add i32 %run, 1
  %longer = select i1 %hit, i32 %more, i32 0
  %next = load ptr, ptr %node
  br label %head
exit:
  %r = icmp ugt i32 %run, 2
  %z = zext i1 %r to i32
  ret i32 %z
}
define i32 @tgt_run_at_the_end(ptr %list) {
entry:
  br label %head
head:
  %node = phi ptr [ %list, %entry ], [ %next, %body ]
  %run = phi i32 [ 0, %entry ], [ %longer, %body ]
  %end = icmp eq ptr %node, null
  br i1 %end, label %exit, label %body
body:
  %field = getelementptr inbounds i8, ptr %node, i64 8
  %key = load i32, ptr %field
  %hit = icmp eq i32 %key, 48879
  %more = add i32 %run, 1
  %longer = select i1 %hit, i32 %more, i32 0
  %next = load ptr, ptr %node
  br label %head
exit:
  %r = icmp ugt i32 %run, 3
  %z = zext i1 %r to i32
  ret i32 %z
}

; The right twin.
; EXPECT: unknown: no test shows a difference
define i32 @src_same_run(ptr %list) {
entry:
  br label %head
head:
  %node = phi ptr [ %list, %entry ], [ %next, %body ]
  %run = phi i32 [ 0, %entry ], [ %longer, %body ]
  %end = icmp eq ptr %node, null
  br i1 %end, label %exit, label %body
body:
  %field = getelementptr inbounds i8, ptr %node, i64 8
  %key = load i32, ptr %field
  %hit = icmp eq i32 %key, 48879
  %more = add i32 %run, 1
  %longer = select i1 %hit, i32 %more, i32 0
  %next = load ptr, ptr %node
  br label %head
exit:
  %r = icmp ugt i32 %run, 2
  %z = zext i1 %r to i32
  ret i32 %z
}
define i32 @tgt_same_run(ptr %list) {
entry:
  br label %head
head:
  %node = phi ptr [ %list, %entry ], [ %next, %body ]
  %run = phi i32 [ 0, %entry ], [ %longer, %body ]
  %end = icmp eq ptr %node, null
  br i1 %end, label %exit, label %body
body:
  %field = getelementptr inbounds i8, ptr %node, i64 8
  %key = load i32, ptr %field
  %hit = icmp eq i32 %key, 48879
  %more = add i32 %run, 1
  %longer = select i1 %hit, i32 %more, i32 0
  %next = load ptr, ptr %node
  br label %head
exit:
  %r = icmp uge i32 %run, 3
  %z = zext i1 %r to i32
  ret i32 %z
}

; Two pointers into one block, which is used below both.
; EXPECT: incorrect: memory mismatch
define void @src_below_the_top(ptr %state) {
entry:
  %limit.at = getelementptr inbounds i8, ptr %state, i64 8
  %top = load ptr, ptr %state
  %limit = load ptr, ptr %limit.at
  %a = ptrtoint ptr %top to i64
  %b = ptrtoint ptr %limit to i64
  %room = sub i64 %b, %a
  %tight = icmp eq i64 %room, 48
  br i1 %tight, label %pop, label %exit
pop:
  %below = getelementptr inbounds i8, ptr %top, i64 -16
  store i8 3, ptr %below
  br label %exit
exit:
  ret void
}
define void @tgt_below_the_top(ptr %state) {
entry:
  %limit.at = getelementptr inbounds i8, ptr %state, i64 8
  %top = load ptr, ptr %state
  %limit = load ptr, ptr %limit.at
  %a = ptrtoint ptr %top to i64
  %b = ptrtoint ptr %limit to i64
  %room = sub i64 %b, %a
  %tight = icmp eq i64 %room, 48
  br i1 %tight, label %pop, label %exit
pop:
  %below = getelementptr inbounds i8, ptr %top, i64 -16
  store i8 4, ptr %below
  br label %exit
exit:
  ret void
}

; The right twin.
; EXPECT: unknown: no test shows a difference
define void @src_same_top(ptr %state) {
entry:
  %limit.at = getelementptr inbounds i8, ptr %state, i64 8
  %top = load ptr, ptr %state
  %limit = load ptr, ptr %limit.at
  %a = ptrtoint ptr %top to i64
  %b = ptrtoint ptr %limit to i64
  %room = sub i64 %b, %a
  %tight = icmp eq i64 %room, 48
  br i1 %tight, label %pop, label %exit
pop:
  %below = getelementptr inbounds i8, ptr %top, i64 -16
  store i8 3, ptr %below
  br label %exit
exit:
  ret void
}
define void @tgt_same_top(ptr %state) {
entry:
  %limit.at = getelementptr inbounds i8, ptr %state, i64 8
  %top = load ptr, ptr %state
  %limit = load ptr, ptr %limit.at
  %a = ptrtoint ptr %top to i64
  %b = ptrtoint ptr %limit to i64
  %room = sub i64 %b, %a
  %tight = icmp eq i64 %room, 48
  br i1 %tight, label %pop, label %exit
pop:
  %below = getelementptr i64, ptr %top, i64 -2
  store i8 3, ptr %below
  br label %exit
exit:
  ret void
}

; The callee has to change the local three times, and then end the loop.
; EXPECT: incorrect: value mismatch
define i32 @src_rewritten_local(ptr %lexer) {
entry:
  %token = alloca { i32, ptr }
  %owner = getelementptr inbounds i8, ptr %token, i64 8
  store ptr %lexer, ptr %owner
  br label %head
head:
  %count = phi i32 [ 0, %entry ], [ %more, %head ]
  call void @advance(ptr %lexer, ptr %token)
  %kind = load i32, ptr %token
  %more = add i32 %count, 1
  %comma = icmp eq i32 %kind, 44
  br i1 %comma, label %head, label %exit
exit:
  %r = call i32 @llvm.umin.i32(i32 %count, i32 3)
  ret i32 %r
}
define i32 @tgt_rewritten_local(ptr %lexer) {
entry:
  %token = alloca { i32, ptr }
  %owner = getelementptr inbounds i8, ptr %token, i64 8
  store ptr %lexer, ptr %owner
  br label %head
head:
  %count = phi i32 [ 0, %entry ], [ %more, %head ]
  call void @advance(ptr %lexer, ptr %token)
  %kind = load i32, ptr %token
  %more = add i32 %count, 1
  %comma = icmp eq i32 %kind, 44
  br i1 %comma, label %head, label %exit
exit:
  %r = call i32 @llvm.umin.i32(i32 %count, i32 2)
  ret i32 %r
}

; The right twin.
; EXPECT: unknown: no test shows a difference
define i32 @src_same_local(ptr %lexer) {
entry:
  %token = alloca { i32, ptr }
  %owner = getelementptr inbounds i8, ptr %token, i64 8
  store ptr %lexer, ptr %owner
  br label %head
head:
  %count = phi i32 [ 0, %entry ], [ %more, %head ]
  call void @advance(ptr %lexer, ptr %token)
  %kind = load i32, ptr %token
  %more = add i32 %count, 1
  %comma = icmp eq i32 %kind, 44
  br i1 %comma, label %head, label %exit
exit:
  %r = call i32 @llvm.umin.i32(i32 %count, i32 3)
  ret i32 %r
}
define i32 @tgt_same_local(ptr %lexer) {
entry:
  %token = alloca { i32, ptr }
  %owner = getelementptr inbounds i8, ptr %token, i64 8
  store ptr %lexer, ptr %owner
  br label %head
head:
  %count = phi i32 [ 0, %entry ], [ %more, %head ]
  call void @advance(ptr %lexer, ptr %token)
  %kind = load i32, ptr %token
  %more = add i32 %count, 1
  %comma = icmp eq i32 %kind, 44
  br i1 %comma, label %head, label %exit
exit:
  %r = call i32 @llvm.umin.i32(i32 3, i32 %count)
  ret i32 %r
}

; It shows four calls deep.
; EXPECT: incorrect: value mismatch
define i32 @src_recursion(ptr %tree) {
entry:
  %leaf = icmp eq ptr %tree, null
  br i1 %leaf, label %none, label %inner
none:
  ret i32 0
inner:
  %child = load ptr, ptr %tree
  %below = call i32 @src_recursion(ptr %child)
  %deep = icmp eq i32 %below, 3
  %step = select i1 %deep, i32 2, i32 1
  %depth = add i32 %below, %step
  ret i32 %depth
}
define i32 @tgt_recursion(ptr %tree) {
entry:
  %leaf = icmp eq ptr %tree, null
  br i1 %leaf, label %none, label %inner
none:
  ret i32 0
inner:
  %child = load ptr, ptr %tree
  %below = call i32 @tgt_recursion(ptr %child)
  %deep = icmp eq i32 %below, 3
  %step = select i1 %deep, i32 3, i32 1
  %depth = add i32 %below, %step
  ret i32 %depth
}

; The target runs off the end of the block.
; EXPECT: incorrect: undefined behaviour
define void @src_runaway(ptr %out, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %at = phi ptr [ %out, %entry ], [ %after, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store i8 9, ptr %at
  %after = getelementptr i8, ptr %at, i64 1
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_runaway(ptr %out, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %at = phi ptr [ %out, %entry ], [ %after, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store i8 9, ptr %at
  %after = getelementptr i8, ptr %at, i64 1
  %next = add i32 %i, 0
  br label %head
exit:
  ret void
}

; Every call before the misaligned load has to return.
; EXPECT: incorrect: undefined behaviour
define void @src_after_calls(ptr %p) {
  call void @advance(ptr %p, ptr null)
  call void @advance(ptr %p, ptr null)
  %first = load ptr, ptr %p, align 8
  %field = getelementptr inbounds i8, ptr %p, i64 8
  %second = load ptr, ptr %field, align 8
  call void @advance(ptr %first, ptr %second)
  ret void
}
define void @tgt_after_calls(ptr %p) {
  call void @advance(ptr %p, ptr null)
  call void @advance(ptr %p, ptr null)
  %first = load ptr, ptr %p, align 8
  %field = getelementptr inbounds i8, ptr %p, i64 9
  %second = load ptr, ptr %field, align 8
  call void @advance(ptr %first, ptr %second)
  ret void
}

declare i32 @strncmp(ptr, ptr, i64)

@keyword = private constant [6 x i8] c"while\00"

; The text has to spell the keyword, whose letters the function then reads itself.
; EXPECT: incorrect: value mismatch
define i8 @src_after_keyword(ptr %text) {
  %order = call i32 @strncmp(ptr %text, ptr @keyword, i64 5)
  %found = icmp eq i32 %order, 0
  br i1 %found, label %yes, label %no
yes:
  %last = getelementptr inbounds i8, ptr %text, i64 4
  %c = load i8, ptr %last
  ret i8 %c
no:
  ret i8 0
}
define i8 @tgt_after_keyword(ptr %text) {
  %order = call i32 @strncmp(ptr %text, ptr @keyword, i64 5)
  %found = icmp eq i32 %order, 0
  br i1 %found, label %yes, label %no
yes:
  %last = getelementptr inbounds i8, ptr %text, i64 3
  %c = load i8, ptr %last
  ret i8 %c
no:
  ret i8 0
}

; The target's counter does not move.
; EXPECT: incorrect
define void @src_counter_stands(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 23
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_counter_stands(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 0
  %more = icmp ne i64 %next, 23
  br i1 %more, label %loop, label %done
done:
  ret void
}
