; What covers an access of the target, and when the target needs no cover.
; FLAGS: --method=regions
@g = global i32 0
declare void @f()
declare void @use(ptr)
declare void @lend(ptr captures(none))

; EXPECT: correct
define void @src_store_after_load() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 false)
  %v = load i32, ptr %a
  ret void
}
define void @tgt_store_after_load() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 false)
  %v = load i32, ptr %a
  store i32 1, ptr %a
  ret void
}

; EXPECT: correct
define void @src_load_after_end() {
  %a = alloca i32
  call void @lend(ptr %a)
  ret void
}
define void @tgt_load_after_end() {
  %a = alloca i32
  call void @lend(ptr %a)
  %v = load i32, ptr %a
  ret void
}

; EXPECT: correct
define i32 @src_tagged_store_after_load() {
  %a = alloca i32
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 false)
  %y = load i32, ptr %a, !tbaa !5
  %x = load i32, ptr %a, !tbaa !4
  ret i32 %y
}
define i32 @tgt_tagged_store_after_load() {
  %a = alloca i32
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 false)
  %y = load i32, ptr %a, !tbaa !5
  %x = load i32, ptr %a, !tbaa !4
  store i32 7, ptr %a
  ret i32 %y
}

; EXPECT: correct
define void @src_store_back(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}
define void @tgt_store_back(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  store i32 %v, ptr %p
  ret void
}

; EXPECT: correct
define void @src_store_on_one_arm(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  ret void
b:
  store i32 1, ptr %p
  ret void
}
define void @tgt_store_on_one_arm(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}

; EXPECT: correct
define void @src_load_after_merge(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p
  br label %m
b:
  store i32 1, ptr %p
  br label %m
m:
  ret void
}
define void @tgt_load_after_merge(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p
  br label %m
b:
  store i32 1, ptr %p
  br label %m
m:
  %y = load i32, ptr %p
  ret void
}

; EXPECT: correct
define void @src_copy_from_global(ptr %p) {
  ret void
}
define void @tgt_copy_from_global(ptr %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @g, i64 4, i1 false)
  %v = load i32, ptr %a
  ret void
}

; EXPECT: correct
define void @src_speculated_alignment(ptr dereferenceable(4) %p) {
  ret void
}
define void @tgt_speculated_alignment(ptr dereferenceable(4) %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_speculated_after_free(ptr dereferenceable(4) %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_speculated_after_free(ptr dereferenceable(4) %p) {
  call void @use(ptr %p)
  %v = load i8, ptr %p
  ret void
}

; EXPECT: correct
define void @src_speculated_weak() {
  ret void
}
define void @tgt_speculated_weak() {
  %v = load i32, ptr @g
  ret void
}

; EXPECT: correct
define i32 @src_hoisted_over_call(ptr %p) {
  %u = load i32, ptr %p
  call void @f()
  %v = load i32, ptr %p
  ret i32 0
}
define i32 @tgt_hoisted_over_call(ptr %p) {
  %u = load i32, ptr %p
  %v = load i32, ptr %p
  call void @f()
  ret i32 0
}

; EXPECT: correct
define void @src_fill_alignment(ptr %p) {
  store i32 0, ptr %p, align 4
  ret void
}
define void @tgt_fill_alignment(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 4, i1 false)
  ret void
}

; EXPECT: correct
define void @src_copy_with_padding(ptr %p) {
  %a = alloca [2 x i32]
  call void @lend(ptr %a)
  %b = getelementptr inbounds i8, ptr %a, i64 4
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %x = load i32, ptr %a, !tbaa !4
  %y = load i32, ptr %b
  store i32 %x, ptr %p, !tbaa !4
  store i32 %y, ptr %q
  ret void
}
define void @tgt_copy_with_padding(ptr %p) {
  %a = alloca [2 x i32]
  call void @lend(ptr %a)
  %b = getelementptr inbounds i8, ptr %a, i64 4
  %q = getelementptr inbounds i8, ptr %p, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 8, i1 false)
  ret void
}

; EXPECT: correct
define i32 @src_dead_slice() {
  ret i32 1
}
define i32 @tgt_dead_slice() {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 1, ptr %a
  ret i32 1
}

; EXPECT: correct
define i32 @src_unwritten_slice() {
  ret i32 0
}
define i32 @tgt_unwritten_slice() {
  %a = alloca i32
  store i32 0, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

; EXPECT: correct
define void @src_popped_alloca() {
  %a = alloca i32
  %s = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %s)
  store i32 0, ptr %a
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @tgt_popped_alloca() {
  %a = alloca i32
  %s = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %s)
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{i64 0, i64 4, !4}
