; Calls that are made twice. A callee that reads nothing writes the same again.
@count = global i32 0
declare i32 @reset(i32) memory(write)
declare void @fill(ptr) memory(argmem: write) nounwind willreturn
declare i32 @step(i32)
declare i32 @pure(i32) memory(none) nounwind willreturn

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

; EXPECT: correct
define i32 @src_pure_calls_merged(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_pure_calls_merged(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  %r = sub i32 %a, %a
  ret i32 %r
}

; The callee may freeze poison.
; EXPECT: unknown: gives the same result twice
define i32 @src_pure_call_duplicated(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  %r = sub i32 %a, %a
  ret i32 %r
}
define i32 @tgt_pure_call_duplicated(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}

; EXPECT: correct
define i32 @src_pure_call_sunk_into_both_arms(i1 noundef %c, i32 noundef %x) {
  %r = call i32 @pure(i32 %x)
  br i1 %c, label %then, label %else
then:
  ret i32 %r
else:
  %s = add i32 %r, 1
  ret i32 %s
}
define i32 @tgt_pure_call_sunk_into_both_arms(i1 noundef %c, i32 noundef %x) {
  br i1 %c, label %then, label %else
then:
  %q = call i32 @pure(i32 %x)
  ret i32 %q
else:
  %r = call i32 @pure(i32 %x)
  %s = add i32 %r, 1
  ret i32 %s
}

; EXPECT: incorrect: noduplicate
define i32 @src_noduplicate_pure_call_sunk(i1 noundef %c, i32 noundef %x) {
  %r = call i32 @pure(i32 %x) noduplicate
  br i1 %c, label %then, label %else
then:
  ret i32 %r
else:
  %s = add i32 %r, 1
  ret i32 %s
}
define i32 @tgt_noduplicate_pure_call_sunk(i1 noundef %c, i32 noundef %x) {
  br i1 %c, label %then, label %else
then:
  %q = call i32 @pure(i32 %x) noduplicate
  ret i32 %q
else:
  %r = call i32 @pure(i32 %x) noduplicate
  %s = add i32 %r, 1
  ret i32 %s
}

; EXPECT: correct
define i32 @src_calls_merged_without_their_attributes(i1 noundef %c) {
  br i1 %c, label %then, label %else
then:
  %a = call i32 @step(i32 0) memory(none)
  ret i32 %a
else:
  %b = call i32 @step(i32 0)
  ret i32 %b
}
define i32 @tgt_calls_merged_without_their_attributes(i1 noundef %c) {
  %a = call i32 @step(i32 0)
  ret i32 %a
}
