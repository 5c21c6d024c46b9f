; Functions that call setjmp. The whole function has no model of that, and so no counterexample.
; The right twins are in setjmp-right.ll.

@g = global i8 0
declare i32 @setjmp(ptr) returns_twice
declare void @may_jump(i8)

; EXPECT: unsupported: returns twice
define i8 @src_promoted(ptr %env, i8 noundef %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  %again = call i32 @setjmp(ptr %env)
  %v = load i8, ptr %a
  call void @may_jump(i8 %v)
  ret i8 %x
}

define i8 @tgt_promoted(ptr %env, i8 noundef %x) {
  %again = call i32 @setjmp(ptr %env)
  call void @may_jump(i8 0)
  ret i8 %x
}

; EXPECT: unsupported: returns twice
define i8 @src_volatile_local(ptr %env) {
  %a = alloca i8
  store i8 0, ptr %a
  %again = call i32 @setjmp(ptr %env)
  %v = load i8, ptr %a
  store volatile i8 1, ptr %a
  %product = mul i8 %v, 2
  call void @may_jump(i8 %product)
  ret i8 0
}

define i8 @tgt_volatile_local(ptr %env) {
  %a = alloca i8
  store i8 0, ptr %a
  %again = call i32 @setjmp(ptr %env)
  %v = load i8, ptr %a
  store volatile i8 1, ptr %a
  %product = shl i8 0, 1
  call void @may_jump(i8 %product)
  ret i8 0
}

; EXPECT: unsupported: returns twice
define void @src_store_before_jump(ptr %env) {
  %a = alloca i8
  store i8 0, ptr %a
  %again = call i32 @setjmp(ptr %env)
  %v = load i8, ptr %a
  store i8 3, ptr @g
  store i8 4, ptr @g
  store i8 1, ptr %a
  call void @may_jump(i8 %v)
  store i8 2, ptr %a
  ret void
}

define void @tgt_store_before_jump(ptr %env) {
  %a = alloca i8
  store i8 0, ptr %a
  %again = call i32 @setjmp(ptr %env)
  %v = load i8, ptr %a
  store i8 4, ptr @g
  call void @may_jump(i8 %v)
  store i8 2, ptr %a
  ret void
}

; EXPECT: unsupported: returns twice
define void @src_tail_call(ptr %env) {
  %again = call i32 @setjmp(ptr %env)
  call void @may_jump(i8 1)
  ret void
}

define void @tgt_tail_call(ptr %env) {
  %again = call i32 @setjmp(ptr %env)
  tail call void @may_jump(i8 noundef 1)
  ret void
}

; EXPECT: unsupported: returns twice
define void @src_demoted(ptr %env) {
  %again = call i32 @setjmp(ptr %env)
  call void @may_jump(i8 1)
  ret void
}

define void @tgt_demoted(ptr %env) {
  %a = alloca i8
  store i8 1, ptr %a
  %again = call i32 @setjmp(ptr %env)
  %v = load i8, ptr %a
  store i8 2, ptr %a
  call void @may_jump(i8 %v)
  ret void
}

; A callee that jumps back has returned, as far as willreturn goes. It may do that for ever.
; EXPECT: unsupported: returns twice
define void @src_jumps_for_ever(ptr %env) {
  %again = call i32 @setjmp(ptr %env) willreturn
  call void @may_jump(i8 1) willreturn
  ret void
}

define void @tgt_jumps_for_ever(ptr %env) willreturn {
  %again = call i32 @setjmp(ptr %env) willreturn
  call void @may_jump(i8 1) willreturn
  ret void
}
