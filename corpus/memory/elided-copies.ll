; FLAGS: --exact-copies
; MemCpyOpt lets callees share memory that had a copy between them, whatever !tbaa tags they use.

declare void @keep(ptr)
declare void @lend(ptr captures(none))
declare void @fill(ptr captures(none)) nounwind
declare void @may_throw(ptr captures(none))

; EXPECT: correct
define void @src_call_slot() {
  %w = alloca [32 x i8], align 8
  %t = alloca [24 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %m, ptr %t, i64 24, i1 false)
  call void @keep(ptr %w)
  ret void
}
define void @tgt_call_slot() {
  %w = alloca [32 x i8], align 8
  store i64 1, ptr %w
  %m = getelementptr i8, ptr %w, i64 8
  call void @fill(ptr %m)
  call void @keep(ptr %w)
  ret void
}

; EXPECT: correct
define void @src_result_slot(ptr noalias writable dereferenceable(8) align 8 %p) {
  %t = alloca i64
  store i64 0, ptr %t
  call void @fill(ptr %t)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 8, i1 false)
  ret void
}
define void @tgt_result_slot(ptr noalias writable dereferenceable(8) align 8 %p) {
  store i64 0, ptr %p
  call void @fill(ptr %p)
  ret void
}

; EXPECT: correct
define void @src_result_slot_dead_on_unwind(ptr noalias dead_on_unwind writable dereferenceable(8) align 8 %p) {
  %t = alloca i64
  store i64 0, ptr %t
  call void @may_throw(ptr %t)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 8, i1 false)
  ret void
}
define void @tgt_result_slot_dead_on_unwind(ptr noalias dead_on_unwind writable dereferenceable(8) align 8 %p) {
  store i64 0, ptr %p
  call void @may_throw(ptr %p)
  ret void
}

; The caller would find it half written.
; EXPECT: incorrect: memory mismatch
define void @src_result_slot_unwinds(ptr noalias writable dereferenceable(8) align 8 %p) {
  %t = alloca i64
  store i64 0, ptr %t
  call void @may_throw(ptr %t)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 8, i1 false)
  ret void
}
define void @tgt_result_slot_unwinds(ptr noalias writable dereferenceable(8) align 8 %p) {
  store i64 0, ptr %p
  call void @may_throw(ptr %p)
  ret void
}

; EXPECT: correct
define void @src_merged() {
  %a = alloca i32
  %b = alloca i32
  call void @lend(ptr %a)
  %v = load i32, ptr %a
  store i32 %v, ptr %b
  call void @lend(ptr %b)
  ret void
}
define void @tgt_merged() {
  %a = alloca i32
  call void @lend(ptr %a)
  call void @lend(ptr %a)
  ret void
}

; The two arrays differ from the ninth turn on, although the calls cannot tell them apart.
; EXPECT: incorrect
define i8 @src_two_locals_for_one(i32 noundef %n) {
entry:
  %a = alloca [8 x i8], align 8
  %b = alloca [8 x i8], align 8
  call void @lend(ptr %a)
  store i64 0, ptr %b
  call void @lend(ptr %b)
  store i64 0, ptr %a
  store i64 0, ptr %b
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%k, %loop]
  %j = and i32 %i, 7
  %c = icmp eq i32 %i, 8
  %z = zext i1 %c to i8
  %p = getelementptr i8, ptr %a, i32 %j
  %q = getelementptr i8, ptr %b, i32 %j
  store i8 %z, ptr %p
  store i8 0, ptr %q
  %k = add i32 %i, 1
  %m = icmp ult i32 %i, %n
  br i1 %m, label %loop, label %exit
exit:
  br i1 %c, label %other, label %later
other:
  ret i8 0
later:
  %v = load i8, ptr %a
  %w = load i8, ptr %b
  %r = sub i8 %v, %w
  ret i8 %r
}
define i8 @tgt_two_locals_for_one(i32 noundef %n) {
entry:
  %a = alloca [8 x i8], align 8
  call void @lend(ptr %a)
  store i64 0, ptr %a
  call void @lend(ptr %a)
  ret i8 0
}
