; An alloca that escapes is out of reach until it does.
; FLAGS: --method=regions
@slot = global ptr null
declare void @f()
declare void @use(ptr)
declare void @lend(ptr captures(none))
declare ptr @get()
declare ptr @same(ptr) memory(none) nounwind willreturn
declare i1 @more()

; EXPECT: correct
define i32 @src_across_call() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @lend(ptr @slot)
  call void @f()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_across_call() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @lend(ptr @slot)
  call void @f()
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: correct
define i32 @src_loaded_pointer() {
  %a = alloca i32
  call void @lend(ptr %a)
  %p = load ptr, ptr @slot
  call void @use(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_loaded_pointer() {
  %a = alloca i32
  call void @lend(ptr %a)
  %p = load ptr, ptr @slot
  call void @use(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %p
  ret i32 1
}

; EXPECT: correct
define i32 @src_after_loop(ptr %first) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 1, ptr %a
  store i32 2, ptr %p
  %v = load i32, ptr %a
  %next = call ptr @get()
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_after_loop(ptr %first) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 1, ptr %a
  store i32 2, ptr %p
  %next = call ptr @get()
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: correct
define void @src_dead_store() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @f()
  store i32 2, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @tgt_dead_store() {
  %a = alloca i32
  call void @f()
  store i32 2, ptr %a
  call void @use(ptr %a)
  ret void
}

; EXPECT: correct
define ptr @src_null_for_pointer(ptr captures(none) %p) {
  %q = load ptr, ptr %p
  %c = icmp eq ptr %q, null
  br i1 %c, label %none, label %some
none:
  ret ptr null
some:
  call void @f()
  ret ptr %q
}
define ptr @tgt_null_for_pointer(ptr captures(none) %p) {
  %q = load ptr, ptr %p
  %c = icmp eq ptr %q, null
  br i1 %c, label %none, label %some
none:
  ret ptr %q
some:
  call void @f()
  ret ptr %q
}
