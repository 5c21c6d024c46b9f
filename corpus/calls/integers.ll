; A local whose address gets out by way of an integer.

declare void @use(ptr)
declare void @fill(ptr) memory(argmem: write) nounwind willreturn
declare void @other()
declare i32 @peek_at(i64) memory(read) nounwind willreturn
declare ptr @malloc(i64)

; The callee can clear the tag and write the local.
; EXPECT: incorrect
define i32 @src_tagged() {
  %a = alloca [4 x i32], align 16
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = or i64 %i, 1
  %p = inttoptr i64 %j to ptr
  call void @use(ptr %p)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_tagged() {
  %a = alloca [4 x i32], align 16
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = or i64 %i, 1
  %p = inttoptr i64 %j to ptr
  call void @use(ptr %p)
  ret i32 1
}

; So can one that touches only its arguments.
; EXPECT: incorrect
define i32 @src_tagged_argument() {
  %a = alloca [4 x i32], align 16
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = or i64 %i, 1
  %p = inttoptr i64 %j to ptr
  call void @fill(ptr %p)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_tagged_argument() {
  %a = alloca [4 x i32], align 16
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = or i64 %i, 1
  %p = inttoptr i64 %j to ptr
  call void @fill(ptr %p)
  ret i32 1
}

; EXPECT: correct: both sides leave the same value there
define void @src_tagged_alike() {
  %a = alloca [4 x i32], align 16
  store i32 0, ptr %a
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = add i64 %i, 1
  %p = inttoptr i64 %j to ptr
  call void @use(ptr %p)
  ret void
}
define void @tgt_tagged_alike() {
  %a = alloca [4 x i32], align 16
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = or disjoint i64 %i, 1
  %p = inttoptr i64 %j to ptr
  call void @use(ptr %p)
  ret void
}

; The caller can read the block behind a tagged result.
; EXPECT: incorrect
define ptr @src_tagged_result() {
  %a = call ptr @malloc(i64 64)
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = or i64 %i, 1
  %p = inttoptr i64 %j to ptr
  ret ptr %p
}
define ptr @tgt_tagged_result() {
  %a = call ptr @malloc(i64 64)
  %i = ptrtoint ptr %a to i64
  %j = or i64 %i, 1
  %p = inttoptr i64 %j to ptr
  ret ptr %p
}

; A round trip gives the callee the local itself.
; EXPECT: incorrect
define void @src_round_trip() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %p = inttoptr i64 %i to ptr
  call void @use(ptr %p)
  ret void
}
define void @tgt_round_trip() {
  %a = alloca i32
  %i = ptrtoint ptr %a to i64
  %p = inttoptr i64 %i to ptr
  call void @use(ptr %p)
  ret void
}

; A pure callee reads through the integer.
; EXPECT: incorrect
define i32 @src_read_by_pure_call() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %v = call i32 @peek_at(i64 %i)
  ret i32 %v
}
define i32 @tgt_read_by_pure_call() {
  %a = alloca i32
  store i32 2, ptr %a
  %i = ptrtoint ptr %a to i64
  %v = call i32 @peek_at(i64 %i)
  ret i32 %v
}

; EXPECT: correct: but it keeps nothing for a later callee
define i32 @src_not_kept_by_pure_call() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %v = call i32 @peek_at(i64 %i)
  store i32 2, ptr %a
  call void @other()
  ret i32 %v
}
define i32 @tgt_not_kept_by_pure_call() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %v = call i32 @peek_at(i64 %i)
  call void @other()
  ret i32 %v
}

; The callee can step back from the end of the local.
; EXPECT: incorrect
define i32 @src_past_the_end() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = add i64 %i, 4
  %p = inttoptr i64 %j to ptr
  call void @fill(ptr %p)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_past_the_end() {
  %a = alloca i32
  %i = ptrtoint ptr %a to i64
  %j = add i64 %i, 4
  %p = inttoptr i64 %j to ptr
  call void @fill(ptr %p)
  ret i32 1
}
