; FLAGS: --method=whole
; Allocas that are alive in the target during a call for which they are dead in the source.

declare void @use(ptr)

; Only a callee that writes poison to the dead alloca would tell the two apart.
; EXPECT: unknown: an alloca that is dead
define i8 @src_passed_before_start() {
  %a = alloca i8
  call void @use(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_passed_before_start() {
  %a = alloca i8
  call void @use(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

; Both sides end the same one of two allocas, which excuses nothing.
; EXPECT: incorrect
define i8 @src_one_of_two_ended() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  ret i8 1
}
define i8 @tgt_one_of_two_ended() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  ret i8 2
}
