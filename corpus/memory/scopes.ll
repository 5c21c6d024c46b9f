; Alias scopes: their declarations, and what they say of calls.

declare void @use(ptr)
declare void @free(ptr allocptr) nounwind allockind("free") "alloc-family"="malloc"
declare i32 @peek(ptr) memory(read) nounwind willreturn

define internal void @set(ptr %p) {
  store i32 2, ptr %p
  ret void
}

define internal void @swap(ptr noalias %a, ptr noalias %b) {
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  store i32 %y, ptr %a
  store i32 %x, ptr %b
  ret void
}

; EXPECT: correct
define void @src_unrolled(ptr %p, ptr %q, ptr %r) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i32, ptr %p, !alias.scope !2
  store i32 %x, ptr %q, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %y = load i32, ptr %q, !alias.scope !4
  store i32 %y, ptr %r, !noalias !4
  ret void
}
define void @tgt_unrolled(ptr %p, ptr %q, ptr %r) {
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %x = load i32, ptr %p, !alias.scope !4
  store i32 %x, ptr %q, !noalias !4
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %y = load i32, ptr %q, !alias.scope !2
  store i32 %y, ptr %r, !noalias !2
  ret void
}

; The second copy reads what the first wrote.
; EXPECT: incorrect: undefined
define void @src_unrolled_without_new_scope(ptr %p, ptr %q, ptr %r) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i32, ptr %p, !alias.scope !2
  store i32 %x, ptr %q, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %y = load i32, ptr %q, !alias.scope !4
  store i32 %y, ptr %r, !noalias !4
  ret void
}
define void @tgt_unrolled_without_new_scope(ptr %p, ptr %q, ptr %r) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i32, ptr %p, !alias.scope !2
  store i32 %x, ptr %q, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %y = load i32, ptr %q, !alias.scope !2
  store i32 %y, ptr %r, !noalias !2
  ret void
}

; EXPECT: correct
define i32 @src_declared_on_each_path(ptr %p, ptr %q, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p, !alias.scope !2
  br label %join
b:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p, !alias.scope !2
  br label %join
join:
  store i32 2, ptr %q, !noalias !2
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_declared_on_each_path(ptr %p, ptr %q, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p, !alias.scope !2
  br label %join
b:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p, !alias.scope !2
  br label %join
join:
  store i32 2, ptr %q, !noalias !2
  ret i32 1
}

; EXPECT: incorrect: undefined
define i32 @src_declared_on_each_path_added(ptr %p, ptr %q, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p, !alias.scope !2
  br label %join
b:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p, !alias.scope !2
  br label %join
join:
  store i32 2, ptr %q
  ret i32 1
}
define i32 @tgt_declared_on_each_path_added(ptr %p, ptr %q, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p, !alias.scope !2
  br label %join
b:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p
  br label %join
join:
  store i32 2, ptr %q, !noalias !2
  ret i32 1
}

; EXPECT: correct
define void @src_call_renamed(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  ret void
}
define void @tgt_call_renamed(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !4
  call void @use(ptr %q), !noalias !4
  ret void
}

; EXPECT: incorrect: claims more
define void @src_call_added(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @use(ptr %q)
  ret void
}
define void @tgt_call_added(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  ret void
}

; Nothing is in the scope.
; EXPECT: correct
define void @src_call_added_in_vain(ptr %p, ptr %q) {
  store i32 0, ptr %p
  call void @use(ptr %q)
  ret void
}
define void @tgt_call_added_in_vain(ptr %p, ptr %q) {
  store i32 0, ptr %p
  call void @use(ptr %q), !noalias !2
  ret void
}

; EXPECT: incorrect: claims more
define void @src_call_widened(ptr %p, ptr %q) {
  %n = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %n
  store i32 0, ptr %p, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  ret void
}
define void @tgt_call_widened(ptr %p, ptr %q) {
  store <2 x i32> zeroinitializer, ptr %p, align 4, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  ret void
}

; EXPECT: incorrect: claims more
define i32 @src_call_before_load(ptr %p) {
  call void @use(ptr %p)
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}
define i32 @tgt_call_before_load(ptr %p) {
  call void @use(ptr %p), !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}

; The source only keeps the callee from writing.
; EXPECT: incorrect: claims more
define void @src_call_kept_from_write(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !alias.scope !2
  store i32 0, ptr %p
  call void @use(ptr %q), !noalias !2
  ret void
}
define void @tgt_call_kept_from_write(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  ret void
}

; EXPECT: correct
define void @src_free_dropped(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @free(ptr %q), !noalias !2
  ret void
}
define void @tgt_free_dropped(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @free(ptr %q)
  ret void
}

; EXPECT: incorrect: undefined
define void @src_free_added(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @free(ptr %q)
  ret void
}
define void @tgt_free_added(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @free(ptr %q), !noalias !2
  ret void
}

; EXPECT: correct
define void @src_free_kept_from_call(ptr %p, ptr %q) {
  call void @use(ptr %p), !noalias !2
  call void @free(ptr %q), !alias.scope !2
  ret void
}
define void @tgt_free_kept_from_call(ptr %p, ptr %q) {
  call void @use(ptr %p), !noalias !4
  call void @free(ptr %q), !alias.scope !4
  ret void
}

; EXPECT: unknown: alias metadata
define void @src_free_newly_kept_from_call(ptr %p, ptr %q) {
  call void @use(ptr %p), !noalias !2
  call void @free(ptr %q)
  ret void
}
define void @tgt_free_newly_kept_from_call(ptr %p, ptr %q) {
  call void @use(ptr %p), !noalias !2
  call void @free(ptr %q), !alias.scope !2
  ret void
}

; EXPECT: incorrect: undefined
define void @src_lifetime_added() {
  %a = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !alias.scope !2
  ret void
}
define void @tgt_lifetime_added() {
  %a = alloca i32
  call void @llvm.lifetime.start(ptr %a), !noalias !2
  store i32 0, ptr %a, !alias.scope !2
  ret void
}

; EXPECT: unknown: the memory model
define i32 @src_fence_added(ptr %p) {
  fence acquire
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}
define i32 @tgt_fence_added(ptr %p) {
  fence acquire, !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}

; EXPECT: unknown: alias metadata
define i32 @src_pure_call_added(ptr %p) {
  store i32 0, ptr %p, !alias.scope !2
  %v = call i32 @peek(ptr %p)
  ret i32 %v
}
define i32 @tgt_pure_call_added(ptr %p) {
  store i32 0, ptr %p, !alias.scope !2
  %v = call i32 @peek(ptr %p), !noalias !2
  ret i32 %v
}

; EXPECT: incorrect: undefined
define void @src_followed_call_added(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @set(ptr %q)
  ret void
}
define void @tgt_followed_call_added(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @set(ptr %q), !noalias !2
  ret void
}

; EXPECT: correct
define void @src_followed_call_inlined(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  call void @set(ptr %q), !noalias !2
  ret void
}
define void @tgt_followed_call_inlined(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !2
  store i32 2, ptr %q, !noalias !2
  ret void
}

; EXPECT: unknown: parameter attributes of an inlined function
define void @src_followed_noalias_given_twice(ptr %p) {
  %t = alloca i32
  %v = load i32, ptr %p
  store i32 %v, ptr %t
  call void @swap(ptr %p, ptr %t)
  ret void
}
define void @tgt_followed_noalias_given_twice(ptr %p) {
  call void @swap(ptr %p, ptr %p)
  ret void
}

; EXPECT: correct
define void @src_declared_in_loop(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %a, !alias.scope !2
  %w = mul i32 %v, 2
  store i32 %w, ptr %b, !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_declared_in_loop(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %a, !alias.scope !2
  %w = shl i32 %v, 1
  store i32 %w, ptr %b, !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_declared_before_loop(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %a, !alias.scope !2
  %w = mul i32 %v, 2
  store i32 %w, ptr %b, !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_declared_before_loop(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %a, !alias.scope !2
  %w = shl i32 %v, 1
  store i32 %w, ptr %b, !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_declaration_sunk(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %a, !alias.scope !2
  %w = mul i32 %v, 2
  store i32 %w, ptr %b, !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_declaration_sunk(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %a, !alias.scope !2
  %w = shl i32 %v, 1
  store i32 %w, ptr %b, !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: incorrect: undefined
define void @src_declaration_hoisted(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %a, !alias.scope !2
  %w = mul i32 %v, 2
  store i32 %w, ptr %b, !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_declaration_hoisted(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %a = getelementptr i32, ptr %p, i64 %i
  %b = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %a, !alias.scope !2
  %w = shl i32 %v, 1
  store i32 %w, ptr %b, !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_call_in_loop(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i64, ptr %p, i64 %i
  %w = mul i64 %i, 2
  store i64 %w, ptr %a, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_call_in_loop(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i64, ptr %p, i64 %i
  %w = shl i64 %i, 1
  store i64 %w, ptr %a, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_call_in_loop_declared_before(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %a = getelementptr i64, ptr %p, i64 %i
  %w = mul i64 %i, 2
  store i64 %w, ptr %a, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_call_in_loop_declared_before(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %a = getelementptr i64, ptr %p, i64 %i
  %w = shl i64 %i, 1
  store i64 %w, ptr %a, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: incorrect: claims more
define void @src_call_in_loop_declaration_hoisted(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = getelementptr i64, ptr %p, i64 %i
  %w = mul i64 %i, 2
  store i64 %w, ptr %a, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_call_in_loop_declaration_hoisted(ptr %p, ptr %q, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %a = getelementptr i64, ptr %p, i64 %i
  %w = shl i64 %i, 1
  store i64 %w, ptr %a, !alias.scope !2
  call void @use(ptr %q), !noalias !2
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = distinct !{!3, !0}
!4 = !{!3}
