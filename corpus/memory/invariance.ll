; Memory that the target calls invariant.

@limit = constant i32 7

declare void @use(ptr)
declare ptr @make()

; EXPECT: correct
define i32 @src_widened(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %a = load i32, ptr %p, !invariant.load !0
  %b = load i32, ptr %q, !invariant.load !0
  %r = xor i32 %a, %b
  ret i32 %r
}
define i32 @tgt_widened(ptr %p) {
  %w = load <2 x i32>, ptr %p, align 4, !invariant.load !0
  %r = call i32 @llvm.vector.reduce.xor(<2 x i32> %w)
  ret i32 %r
}

; EXPECT: incorrect: claims more
define i32 @src_widened_over_variable(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %a = load i32, ptr %p, !invariant.load !0
  %b = load i32, ptr %q
  %r = xor i32 %a, %b
  ret i32 %r
}
define i32 @tgt_widened_over_variable(ptr %p) {
  %w = load <2 x i32>, ptr %p, align 4, !invariant.load !0
  %r = call i32 @llvm.vector.reduce.xor(<2 x i32> %w)
  ret i32 %r
}

; EXPECT: incorrect: claims more
define i32 @src_constant_tag_added(ptr %p) {
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}
define i32 @tgt_constant_tag_added(ptr %p) {
  %v = load i32, ptr %p, !tbaa !16
  ret i32 %v
}

; EXPECT: incorrect: claims more
define void @src_constant_tag_on_store(ptr %p) {
  store i32 0, ptr %p, !tbaa !11
  ret void
}
define void @tgt_constant_tag_on_store(ptr %p) {
  store i32 0, ptr %p, !tbaa !16
  ret void
}

; EXPECT: correct
define i32 @src_constant_global() {
  %v = load i32, ptr @limit
  ret i32 %v
}
define i32 @tgt_constant_global() {
  %v = load i32, ptr @limit, !invariant.load !0
  ret i32 %v
}

; EXPECT: incorrect: claims more
define i32 @src_volatile(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}
define i32 @tgt_volatile(ptr %p) {
  %v = load volatile i32, ptr %p, !invariant.load !0
  ret i32 %v
}

; EXPECT: incorrect: claims more
define i32 @src_private_local() {
  %a = alloca i32
  store i32 1, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_private_local() {
  %a = alloca i32
  store i32 1, ptr %a
  %v = load i32, ptr %a, !invariant.load !0
  ret i32 %v
}

; EXPECT: incorrect: claims more
define i32 @src_lent_local() {
  %a = alloca i32
  call void @use(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_lent_local() {
  %a = alloca i32
  call void @use(ptr %a)
  %v = load i32, ptr %a, !invariant.load !0
  ret i32 %v
}

; EXPECT: correct
define i32 @src_sunk_below_call(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !0
  call void @use(ptr %p) nofree nosync
  ret i32 %v
}
define i32 @tgt_sunk_below_call(ptr %p) {
  call void @use(ptr %p) nofree nosync
  %v = load i32, ptr %p, !invariant.load !0
  ret i32 %v
}

; EXPECT: unknown: a load calls invariant
define i32 @src_sunk_and_dropped(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !0
  call void @use(ptr %p) nofree nosync
  ret i32 %v
}
define i32 @tgt_sunk_and_dropped(ptr %p) {
  call void @use(ptr %p) nofree nosync
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: correct
define i32 @src_group_kept(ptr %p) {
  %v = load i32, ptr %p, !invariant.group !0
  %r = mul i32 %v, 2
  ret i32 %r
}
define i32 @tgt_group_kept(ptr %p) {
  %v = load i32, ptr %p, !invariant.group !0
  %r = shl i32 %v, 1
  ret i32 %r
}

; EXPECT: unknown: invariant.group
define void @src_group_given_another_value(ptr %p) {
  store i32 1, ptr %p, !invariant.group !0
  store i32 2, ptr %p
  ret void
}
define void @tgt_group_given_another_value(ptr %p) {
  store i32 2, ptr %p, !invariant.group !0
  ret void
}

; EXPECT: unknown: alias metadata
define void @src_call(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_call(ptr %p) {
  call void @use(ptr %p), !invariant.load !0
  ret void
}

; The new object may hold a pointer to the local from its start.
; EXPECT: unknown: the age of memory
define i32 @src_made_by_callee() {
  %a = alloca i32
  call void @use(ptr %a)
  %m = call ptr @make()
  %r = load ptr, ptr %m, !invariant.load !0
  store i32 1, ptr %a
  store i32 2, ptr %r
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_made_by_callee() {
  %a = alloca i32
  call void @use(ptr %a)
  %m = call ptr @make()
  %r = load ptr, ptr %m, !invariant.load !0
  store i32 1, ptr %a
  store i32 2, ptr %r
  ret i32 1
}

; EXPECT: incorrect: claims more
define i32 @src_group_added(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_group_added(ptr %p) {
  %v = load i32, ptr %p, !invariant.group !0
  ret i32 %v
}

; EXPECT: unknown: invariant.group
define i32 @src_group_past_barrier(ptr %p) {
  %l = call ptr @llvm.launder.invariant.group(ptr %p)
  %v = load i32, ptr %l, !invariant.group !0
  ret i32 %v
}
define i32 @tgt_group_past_barrier(ptr %p) {
  %v = load i32, ptr %p, !invariant.group !0
  ret i32 %v
}

; EXPECT: correct
define i32 @src_barrier_unneeded(ptr %p) {
  %l = call ptr @llvm.launder.invariant.group(ptr %p)
  %v = load i32, ptr %l
  ret i32 %v
}
define i32 @tgt_barrier_unneeded(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: unknown: launders
define ptr @src_barrier_dropped(ptr %p) {
  %l = call ptr @llvm.launder.invariant.group(ptr %p)
  ret ptr %l
}
define ptr @tgt_barrier_dropped(ptr %p) {
  ret ptr %p
}

!0 = !{}
!1 = !{!"root"}
!2 = !{!"int", !1, i64 0}
!11 = !{!2, !2, i64 0}
!16 = !{!2, !2, i64 0, i64 1}

; EXPECT: unknown: a change to memory that a load calls invariant
define void @src_passing_value(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !{}
  store i8 %v, ptr %p
  ret void
}
define void @tgt_passing_value(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !{}
  store i8 7, ptr %p
  store i8 %v, ptr %p
  ret void
}

; EXPECT: correct
define i8 @src_passing_value_of_both(ptr %p, ptr %q, ptr %r, i8 noundef %x) {
  %v = load i8, ptr %p, !invariant.load !{}
  %y = mul i8 %x, 2
  store i8 %y, ptr %q
  store i8 1, ptr %r
  ret i8 %v
}
define i8 @tgt_passing_value_of_both(ptr %p, ptr %q, ptr %r, i8 noundef %x) {
  %v = load i8, ptr %p, !invariant.load !{}
  %y = shl i8 %x, 1
  store i8 %y, ptr %q
  store i8 1, ptr %r
  ret i8 %v
}
