; Without its loop, each pair is unknown. An induction must not prove it by losing sight of an iteration.
; FLAGS: --method=whole --disable-stage=turns --disable-undef-input --timeout=5

declare void @g()
declare void @use(ptr)
declare void @llvm.va_start.p0(ptr)

; The callee may find the local once it has been accessed as volatile.
; EXPECT: bounded
define i32 @src_volatile_local(i32 noundef %n) {
entry:
  %a = alloca i32
  store i32 0, ptr %a
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %c = icmp eq i32 %i, 1000000
  br i1 %c, label %vol, label %next
vol:
  store volatile i32 0, ptr %a
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_volatile_local(i32 noundef %n) {
entry:
  %a = alloca i32
  store i32 0, ptr %a
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %c = icmp eq i32 %i, 1000000
  br i1 %c, label %vol, label %next
vol:
  store volatile i32 0, ptr %a
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}

; The callee may read the variable arguments through the list.
; EXPECT: bounded
define void @src_tail_call_after_va_start(i32 noundef %n, ptr %ap, ...) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %c = icmp eq i32 %i, 1000000
  br i1 %c, label %vol, label %next
vol:
  call void @llvm.va_start.p0(ptr %ap)
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  call void @use(ptr %ap)
  ret void
}
define void @tgt_tail_call_after_va_start(i32 noundef %n, ptr %ap, ...) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %c = icmp eq i32 %i, 1000000
  br i1 %c, label %vol, label %next
vol:
  call void @llvm.va_start.p0(ptr %ap)
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  tail call void @use(ptr %ap)
  ret void
}

; The first load comes after the first call.
; EXPECT: unknown: grows an object
define void @src_callee_grows_object(ptr noundef %p, i1 noundef %again) {
entry:
  br label %loop
loop:
  call void @g() nounwind willreturn
  %v = load i64, ptr %p, align 1
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_callee_grows_object(ptr noundef dereferenceable(8) %p, i1 noundef %again) {
entry:
  br label %loop
loop:
  call void @g() nounwind willreturn
  %v = load i64, ptr %p, align 1
  br i1 %again, label %loop, label %done
done:
  ret void
}
