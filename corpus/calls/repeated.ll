; A callee that reads nothing does the same when it is called again.
@count = global i32 0
declare i32 @reset(i32) memory(write)
declare void @fill(ptr) memory(argmem: write) nounwind willreturn
declare i32 @step(i32)

; EXPECT: correct
define i32 @src_repeated(i32 %x, i32 %y) {
  %a = call i32 @reset(i32 %x)
  %b = call i32 @reset(i32 %x)
  ret i32 %b
}
define i32 @tgt_repeated(i32 %x, i32 %y) {
  %a = call i32 @reset(i32 %x)
  ret i32 %a
}

; EXPECT: correct
define i32 @src_both_kept(i32 %x, i32 %y) {
  %a = call i32 @reset(i32 %x)
  %b = call i32 @reset(i32 %x)
  ret i32 %b
}
define i32 @tgt_both_kept(i32 %x, i32 %y) {
  %a = call i32 @reset(i32 %x)
  %b = call i32 @reset(i32 %x)
  %c = add i32 %b, 0
  ret i32 %c
}

; EXPECT: incorrect
define i32 @src_other_argument(i32 %x, i32 %y) {
  %a = call i32 @reset(i32 %x)
  %b = call i32 @reset(i32 %y)
  ret i32 %b
}
define i32 @tgt_other_argument(i32 %x, i32 %y) {
  %a = call i32 @reset(i32 %x)
  ret i32 %a
}

; EXPECT: incorrect
define i32 @src_store_between(i32 %x, i32 %y) {
  %a = call i32 @reset(i32 %x)
  store i32 1, ptr @count
  %b = call i32 @reset(i32 %x)
  ret i32 %b
}
define i32 @tgt_store_between(i32 %x, i32 %y) {
  %a = call i32 @reset(i32 %x)
  store i32 1, ptr @count
  ret i32 %a
}

; EXPECT: incorrect
define i32 @src_callee_reads(i32 %x, i32 %y) {
  %a = call i32 @step(i32 %x)
  %b = call i32 @step(i32 %x)
  ret i32 %b
}
define i32 @tgt_callee_reads(i32 %x, i32 %y) {
  %a = call i32 @step(i32 %x)
  ret i32 %a
}

; EXPECT: correct
define i32 @src_store_out_of_reach() {
  %p = alloca i32
  call void @fill(ptr %p)
  store i32 1, ptr @count
  call void @fill(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_store_out_of_reach() {
  %p = alloca i32
  call void @fill(ptr %p)
  store i32 1, ptr @count
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: unknown: which calls the source leaves out
define i32 @src_repeated_by_the_target(i32 noundef %x) {
  %a = call i32 @reset(i32 %x)
  ret i32 %a
}
define i32 @tgt_repeated_by_the_target(i32 noundef %x) {
  %a = call i32 @reset(i32 %x)
  %b = call i32 @reset(i32 %x)
  ret i32 %a
}
