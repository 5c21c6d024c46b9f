; Locals whose lives overlap in the source alone, and metadata across lifetimes.

declare void @f()
declare void @use(ptr)
declare void @ad(ptr captures(address))
declare void @usei(i64)
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite)
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc" memory(argmem: readwrite, inaccessiblemem: readwrite)

; EXPECT: bounded
define void @src_apart_after_late_iteration(i32 %n) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  call void @f()
  br label %latch
latch:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  %late = icmp eq i32 %i, 1000000
  br i1 %late, label %then, label %else
then:
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  br label %else
else:
  ret void
}
define void @tgt_apart_after_late_iteration(i32 %n) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  call void @f()
  br label %latch
latch:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  %late = icmp eq i32 %i, 1000000
  br i1 %late, label %then, label %else
then:
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  br label %else
else:
  ret void
}

; EXPECT: bounded
define void @src_apart_in_late_iteration(i32 %n) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  %late = icmp eq i32 %i, 1000000
  br i1 %late, label %then, label %else
then:
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  br label %else
else:
  br label %latch
latch:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}
define void @tgt_apart_in_late_iteration(i32 %n) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  %late = icmp eq i32 %i, 1000000
  br i1 %late, label %then, label %else
then:
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  br label %else
else:
  br label %latch
latch:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_together_in_each_iteration(i32 %n) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %a)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %b)
  br label %latch
latch:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}
define void @tgt_together_in_each_iteration(i32 %n) {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %a)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  br label %latch
latch:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_apart_with_address_as_integer() {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %x = ptrtoaddr ptr %a to i64
  call void @usei(i64 %x)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}
define void @tgt_apart_with_address_as_integer() {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  %x = ptrtoaddr ptr %a to i64
  call void @usei(i64 %x)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

; EXPECT: correct
define void @src_together_with_address_as_integer() {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %x = ptrtoaddr ptr %a to i64
  call void @usei(i64 %x)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %unused = add i32 1, 1
  ret void
}
define void @tgt_together_with_address_as_integer() {
entry:
  %a = alloca i64, align 8
  %b = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %x = ptrtoaddr ptr %a to i64
  call void @usei(i64 %x)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

; EXPECT: unknown: share an address
define void @src_allocated_after_free(ptr %a) {
entry:
  call void @ad(ptr %a)
  %b = call ptr @malloc(i64 8)
  call void @free(ptr %a)
  call void @ad(ptr %b)
  ret void
}
define void @tgt_allocated_after_free(ptr %a) {
entry:
  call void @ad(ptr %a)
  call void @free(ptr %a)
  %b = call ptr @malloc(i64 8)
  call void @ad(ptr %b)
  ret void
}

; EXPECT: correct
define ptr @src_allocated_after_free_on_both_sides(ptr %a) {
entry:
  call void @free(ptr %a)
  %b = call ptr @malloc(i64 8)
  %unused = add i32 1, 1
  ret ptr %b
}
define ptr @tgt_allocated_after_free_on_both_sides(ptr %a) {
entry:
  call void @free(ptr %a)
  %b = call ptr @malloc(i64 8)
  ret ptr %b
}

; EXPECT: unknown: llvm.stacksave
define void @src_apart_by_stackrestore(i32 %n) {
entry:
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  call void @ad(ptr %a)
  %b = alloca i8, i32 %n
  call void @ad(ptr %b)
  ret void
}
define void @tgt_apart_by_stackrestore(i32 %n) {
entry:
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  call void @ad(ptr %a)
  call void @llvm.stackrestore.p0(ptr %s)
  %b = alloca i8, i32 %n
  call void @ad(ptr %b)
  ret void
}

; EXPECT: unknown: share an address
define void @src_heap_and_stack_apart() {
entry:
  %b = alloca i64, align 8
  %a = call ptr @malloc(i64 8)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @ad(ptr %a)
  call void @free(ptr %a)
  call void @ad(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}
define void @tgt_heap_and_stack_apart() {
entry:
  %b = alloca i64, align 8
  %a = call ptr @malloc(i64 8)
  call void @ad(ptr %a)
  call void @free(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @ad(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

; EXPECT: incorrect
define i32 @src_tag_conflict_where_not_restarted(i1 %c) {
entry:
  %a = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a, !tbaa !11
  br i1 %c, label %then, label %else
then:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 2, ptr %a
  br label %else
else:
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_tag_conflict_where_not_restarted(i1 %c) {
entry:
  %a = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a, !tbaa !11
  br i1 %c, label %then, label %else
then:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 2, ptr %a
  br label %else
else:
  %v = load i32, ptr %a, !tbaa !12
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_scope_conflict_where_not_restarted(i1 %c) {
entry:
  %a = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a, !alias.scope !33
  br i1 %c, label %then, label %else
then:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 2, ptr %a
  br label %else
else:
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_scope_conflict_where_not_restarted(i1 %c) {
entry:
  %a = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a, !alias.scope !33
  br i1 %c, label %then, label %else
then:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 2, ptr %a
  br label %else
else:
  %v = load i32, ptr %a, !noalias !33
  ret i32 %v
}

; EXPECT: correct
define i32 @src_restarted_on_both_paths(i1 %c) {
entry:
  %a = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a, !tbaa !11
  br i1 %c, label %then, label %else
then:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %join
else:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %join
join:
  store i32 2, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_restarted_on_both_paths(i1 %c) {
entry:
  %a = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a, !tbaa !11
  br i1 %c, label %then, label %else
then:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %join
else:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %join
join:
  store i32 2, ptr %a, !tbaa !12
  %v = load i32, ptr %a
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!30 = distinct !{!30}
!31 = distinct !{!31, !30}
!33 = !{!31}
