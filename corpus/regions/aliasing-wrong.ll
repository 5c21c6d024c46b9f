; Looking through memory, comparing two memories, and what a pointer may lead to.
; Each pair has a right twin in aliasing-right.ll.
@g = global i32 0
@pg = global ptr null
declare ptr @find(ptr) memory(argmem: read) nounwind willreturn
declare void @f()
declare void @use(ptr)
declare void @lend(ptr captures(none))
declare void @bv(ptr byval(i32))

; EXPECT: incorrect
define i32 @src_inbounds_beyond_global(ptr %p) {
  store i32 1, ptr @g
  %q = getelementptr  i8, ptr %p, i64 100
  store i32 2, ptr %q
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_inbounds_beyond_global(ptr %p) {
  store i32 1, ptr @g
  %q = getelementptr  i8, ptr %p, i64 100
  store i32 2, ptr %q
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_index_taken_apart(ptr %p, i32 %i) {
  %j = add  i32 %i, 1
  %a = getelementptr i32, ptr %p, i32 %j
  %b = getelementptr i32, ptr %p, i32 %i
  %c = getelementptr i32, ptr %b, i32 1
  store i32 1, ptr %c
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_index_taken_apart(ptr %p, i32 %i) {
  %j = add  i32 %i, 1
  %a = getelementptr i32, ptr %p, i32 %j
  %b = getelementptr i32, ptr %p, i32 %i
  %c = getelementptr i32, ptr %b, i32 1
  store i32 1, ptr %c
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_hidden_from_call() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @f()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_hidden_from_call() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @f()
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_returned_by_reader() {
  %a = alloca i32
  %q = call ptr @find(ptr %a)
  call void @use(ptr %q)
  store i32 1, ptr %a
  call void @f()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_returned_by_reader() {
  %a = alloca i32
  %q = call ptr @find(ptr %a)
  call void @use(ptr %q)
  store i32 1, ptr %a
  call void @f()
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_across_volatile_store(ptr %p) {
  store i32 1, ptr @g
  store volatile i32 2, ptr %p
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_across_volatile_store(ptr %p) {
  store i32 1, ptr @g
  store volatile i32 2, ptr %p
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_part_of_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 3, i1 false)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_part_of_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 3, i1 false)
  ret i32 0
}

; EXPECT: incorrect
define void @src_aggregate_stored_back(ptr %p) {
  %v = load {i8, i32}, ptr %p
  store {i8, i32} %v, ptr %p
  ret void
}
define void @tgt_aggregate_stored_back(ptr %p) {
  ret void
}

; EXPECT: incorrect
define void @src_unstored_at_call() {
  %a = alloca i32
  call void @lend(ptr %a)
  store i32 1, ptr %a
  call void @bv(ptr byval(i32) %a)
  ret void
}
define void @tgt_unstored_at_call() {
  %a = alloca i32
  call void @lend(ptr %a)
  call void @bv(ptr byval(i32) %a)
  ret void
}

; EXPECT: incorrect
define void @src_same_address_as_dead() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %b, %a
  br i1 %c, label %y, label %n
y:
  call void @use(ptr %b)
  ret void
n:
  ret void
}
define void @tgt_same_address_as_dead() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  br i1 %c, label %y, label %n
y:
  call void @use(ptr %a)
  ret void
n:
  ret void
}

; EXPECT: incorrect
define void @src_exposure_dropped(i64 %x) {
  %a = alloca i32
  call void @lend(ptr %a)
  %q = inttoptr i64 %x to ptr
  %j = ptrtoint ptr %a to i64
  %c = icmp eq i64 %j, %x
  br i1 %c, label %y, label %n
y:
  store i32 1, ptr %q
  ret void
n:
  ret void
}
define void @tgt_exposure_dropped(i64 %x) {
  %a = alloca i32
  call void @lend(ptr %a)
  %q = inttoptr i64 %x to ptr
  %c = icmp eq ptr %a, %q
  br i1 %c, label %y, label %n
y:
  store i32 1, ptr %q
  ret void
n:
  ret void
}

; EXPECT: incorrect
define void @src_exposure_of_a_copy(i64 %x) {
  %a = alloca i32
  store ptr %a, ptr @pg
  %l = load ptr, ptr @pg
  %q = inttoptr i64 %x to ptr
  %j = ptrtoint ptr %l to i64
  %c = icmp eq i64 %j, %x
  br i1 %c, label %y, label %n
y:
  store i32 1, ptr %q
  ret void
n:
  ret void
}
define void @tgt_exposure_of_a_copy(i64 %x) {
  %a = alloca i32
  store ptr %a, ptr @pg
  %l = load ptr, ptr @pg
  %q = inttoptr i64 %x to ptr
  %c = icmp eq ptr %l, %q
  br i1 %c, label %y, label %n
y:
  store i32 1, ptr %q
  ret void
n:
  ret void
}

; EXPECT: incorrect
define void @src_integer_as_offset_from_null(i64 %x) {
  %q = inttoptr i64 %x to ptr
  store i32 1, ptr %q
  ret void
}
define void @tgt_integer_as_offset_from_null(i64 %x) {
  %q = getelementptr i8, ptr null, i64 %x
  store i32 1, ptr %q
  ret void
}

; EXPECT: incorrect
define i32 @src_promoted_in_loop(ptr %p, ptr %q, i32 %n) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = load i32, ptr %p, !tbaa !4
  %s = add i32 %v, 1
  store i32 %s, ptr %p, !tbaa !4
  store i32 %i, ptr %q, !tbaa !4
  %j = add i32 %i, 1
  %d = icmp eq i32 %j, %n
  br i1 %d, label %x, label %l
x:
  ret i32 0
}
define i32 @tgt_promoted_in_loop(ptr %p, ptr %q, i32 %n) {
e:
  %u = load i32, ptr %p, !tbaa !4
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = phi i32 [%u, %e], [%s, %l]
  %s = add i32 %v, 1
  store i32 %i, ptr %q, !tbaa !4
  %j = add i32 %i, 1
  %d = icmp eq i32 %j, %n
  br i1 %d, label %x, label %l
x:
  store i32 %s, ptr %p, !tbaa !4
  ret i32 0
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{i64 0, i64 4, !4}
