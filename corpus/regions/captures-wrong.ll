; An alloca that escapes is out of reach until it does.
; Each pair has a right twin in captures-right.ll.
@slot = global ptr null
declare void @f()
declare void @use(ptr)
declare void @lend(ptr captures(none))
declare ptr @get()
declare ptr @same(ptr) memory(none) nounwind willreturn
declare i1 @more()

; EXPECT: incorrect
define i32 @src_across_call_passed() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @f()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_across_call_passed() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @f()
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_across_call_stored() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @slot
  call void @f()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_across_call_stored() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @slot
  call void @f()
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_across_call_lent() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @lend(ptr @slot)
  call void @lend(ptr %a)
  %v = load i32, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_across_call_lent() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @lend(ptr @slot)
  call void @lend(ptr %a)
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: unknown: stored as an integer
define i32 @src_across_call_exposed() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  store i64 %i, ptr @slot
  call void @f()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_across_call_exposed() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  store i64 %i, ptr @slot
  call void @f()
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_across_call_stored_on_one_path() {
  %a = alloca i32
  store i32 1, ptr %a
  %c = call i1 @more()
  br i1 %c, label %yes, label %join
yes:
  store ptr %a, ptr @slot
  br label %join
join:
  call void @f()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_across_call_stored_on_one_path() {
  %a = alloca i32
  store i32 1, ptr %a
  %c = call i1 @more()
  br i1 %c, label %yes, label %join
yes:
  store ptr %a, ptr @slot
  br label %join
join:
  call void @f()
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_across_call_through_pure_call() {
  %a = alloca i32
  store i32 1, ptr %a
  %b = call ptr @same(ptr %a)
  store ptr %b, ptr @slot
  call void @f()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_across_call_through_pure_call() {
  %a = alloca i32
  store i32 1, ptr %a
  %b = call ptr @same(ptr %a)
  store ptr %b, ptr @slot
  call void @f()
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_loaded_pointer_after_capture() {
  %a = alloca i32
  call void @use(ptr %a)
  %p = load ptr, ptr @slot
  call void @use(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_loaded_pointer_after_capture() {
  %a = alloca i32
  call void @use(ptr %a)
  %p = load ptr, ptr @slot
  call void @use(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %p
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_loaded_pointer_returned() {
  %a = alloca i32
  call void @use(ptr %a)
  %p = call ptr @get()
  call void @use(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_loaded_pointer_returned() {
  %a = alloca i32
  call void @use(ptr %a)
  %p = call ptr @get()
  call void @use(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %p
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_after_loop_captured_in_loop(ptr %first) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 1, ptr %a
  store i32 2, ptr %p
  %v = load i32, ptr %a
  call void @use(ptr %a)
  %next = call ptr @get()
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt_after_loop_captured_in_loop(ptr %first) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 1, ptr %a
  store i32 2, ptr %p
  call void @use(ptr %a)
  %next = call ptr @get()
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_after_loop_carried(ptr %first) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %a, %loop ]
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
define i32 @tgt_after_loop_carried(ptr %first) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %a, %loop ]
  store i32 1, ptr %a
  store i32 2, ptr %p
  %next = call ptr @get()
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %a)
  ret i32 1
}

; EXPECT: incorrect
define void @src_dead_store_captured() {
  %a = alloca i32
  store ptr %a, ptr @slot
  store i32 1, ptr %a
  call void @f()
  store i32 2, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @tgt_dead_store_captured() {
  %a = alloca i32
  store ptr %a, ptr @slot
  call void @f()
  store i32 2, ptr %a
  call void @use(ptr %a)
  ret void
}

; EXPECT: incorrect
define ptr @src_null_for_pointer_not_null(ptr captures(none) %p) {
  %q = load ptr, ptr %p
  %c = icmp ne ptr %q, null
  br i1 %c, label %none, label %some
none:
  ret ptr null
some:
  call void @f()
  ret ptr %q
}
define ptr @tgt_null_for_pointer_not_null(ptr captures(none) %p) {
  %q = load ptr, ptr %p
  %c = icmp ne ptr %q, null
  br i1 %c, label %none, label %some
none:
  ret ptr %q
some:
  call void @f()
  ret ptr %q
}

declare i64 @to_number(ptr)
declare ptr @from_number(i64) memory(none) nounwind willreturn

; A callee needs no memory to turn an address back into a pointer.
; EXPECT: incorrect
define i32 @src_back_from_a_number() {
  %a = alloca i32
  %number = call i64 @to_number(ptr %a)
  %p = call ptr @from_number(i64 %number)
  store i32 1, ptr %a
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_back_from_a_number() {
  %a = alloca i32
  %number = call i64 @to_number(ptr %a)
  %p = call ptr @from_number(i64 %number)
  store i32 1, ptr %a
  store i32 2, ptr %p
  ret i32 1
}

@base = constant ptr inttoptr (i64 8 to ptr)
declare noalias ptr @allocate()

; The base is older than the capture, but it is a bare address.
; EXPECT: incorrect
define i32 @src_offset_from_a_constant_address() {
  %a = alloca i32
  %base = load ptr, ptr @base
  %number = call i64 @to_number(ptr %a)
  %p = getelementptr i8, ptr %base, i64 %number
  store i32 1, ptr %a
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_offset_from_a_constant_address() {
  %a = alloca i32
  %base = load ptr, ptr @base
  %number = call i64 @to_number(ptr %a)
  %p = getelementptr i8, ptr %base, i64 %number
  store i32 1, ptr %a
  store i32 2, ptr %p
  ret i32 1
}

; Where null is a valid address, an offset from it can lead into a new object.
; EXPECT: incorrect
define i32 @src_new_object_at_an_offset_from_null() null_pointer_is_valid {
  %a = call ptr @allocate()
  %number = call i64 @to_number(ptr %a)
  %p = getelementptr i8, ptr null, i64 %number
  store i32 1, ptr %a
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_new_object_at_an_offset_from_null() null_pointer_is_valid {
  %a = call ptr @allocate()
  %number = call i64 @to_number(ptr %a)
  %p = getelementptr i8, ptr null, i64 %number
  store i32 1, ptr %a
  store i32 2, ptr %p
  ret i32 1
}
