; FLAGS: --disable-undef-input
; The target's !tbaa tags need the source's, byte by byte.

@table = constant [2 x i32] [i32 3, i32 4]

declare void @use(ptr)
declare noalias ptr @fresh()
declare void @lend(ptr captures(none))
declare void @may_exit() memory(inaccessiblemem: readwrite)
declare ptr @malloc(i64) nounwind allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

; Two fields have their scalar type in common.
; EXPECT: correct
define void @src_fields_merged(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p, !tbaa !13
  store i32 1, ptr %q, !tbaa !14
  ret void
}
define void @tgt_fields_merged(ptr %p) {
  store <2 x i32> splat (i32 1), ptr %p, align 4, !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_fields_merged_as_first(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p, !tbaa !13
  store i32 1, ptr %q, !tbaa !14
  ret void
}
define void @tgt_fields_merged_as_first(ptr %p) {
  store <2 x i32> splat (i32 1), ptr %p, align 4, !tbaa !13
  ret void
}

; EXPECT: correct
define void @src_split(ptr %p) {
  store i64 0, ptr %p, !tbaa !11
  ret void
}
define void @tgt_split(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %p, !tbaa !11
  store i32 0, ptr %q, !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_split_retyped(ptr %p) {
  store i64 0, ptr %p, !tbaa !11
  ret void
}
define void @tgt_split_retyped(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %p, !tbaa !11
  store i32 0, ptr %q, !tbaa !12
  ret void
}

; An int need not be a Pair's.
; EXPECT: incorrect: claims more
define i32 @src_path_added(ptr %p) {
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}
define i32 @tgt_path_added(ptr %p) {
  %v = load i32, ptr %p, !tbaa !13
  ret i32 %v
}

; EXPECT: correct
define i32 @src_path_dropped(ptr %p) {
  %v = load i32, ptr %p, !tbaa !13
  ret i32 %v
}
define i32 @tgt_path_dropped(ptr %p) {
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}

; EXPECT: incorrect: claims more
define i32 @src_tag_added(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_tag_added(ptr %p) {
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}

; Only a second type right below the root conflicts with char.
; EXPECT: unknown: a !tbaa tag that the source does not give
define i32 @src_char_added(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_char_added(ptr %p) {
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

; EXPECT: correct
define i32 @src_address_selected(ptr %p, ptr %q, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p, !tbaa !11
  ret i32 %x
b:
  %y = load i32, ptr %q, !tbaa !12
  ret i32 %y
}
define i32 @tgt_address_selected(ptr %p, ptr %q, i1 noundef %c) {
  %r = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %r, !tbaa !10
  ret i32 %v
}

; EXPECT: incorrect: claims more
define i32 @src_address_selected_keeps_one(ptr %p, ptr %q, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p, !tbaa !11
  ret i32 %x
b:
  %y = load i32, ptr %q, !tbaa !12
  ret i32 %y
}
define i32 @tgt_address_selected_keeps_one(ptr %p, ptr %q, i1 noundef %c) {
  %r = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %r, !tbaa !11
  ret i32 %v
}

; EXPECT: correct
define i32 @src_speculated(ptr dereferenceable(4) align 4 %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p, !tbaa !11
  ret i32 %x
b:
  ret i32 0
}
define i32 @tgt_speculated(ptr dereferenceable(4) align 4 %p, i1 noundef %c) {
  %x = load i32, ptr %p
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}

; LLVM does this to loads whose value then goes unused.
; EXPECT: unknown: a !tbaa tag that the source does not give
define i32 @src_speculated_with_tag(ptr dereferenceable(4) align 4 %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p, !tbaa !11
  ret i32 %x
b:
  ret i32 0
}
define i32 @tgt_speculated_with_tag(ptr dereferenceable(4) align 4 %p, i1 noundef %c) {
  %x = load i32, ptr %p, !tbaa !11
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}

; The source gives the tag only if the call returns.
; EXPECT: incorrect: claims more
define i32 @src_tag_moved_over_exit(ptr %p) {
  %u = load i32, ptr %p
  call void @may_exit() nofree
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}
define i32 @tgt_tag_moved_over_exit(ptr %p) {
  %u = load i32, ptr %p, !tbaa !11
  call void @may_exit() nofree
  ret i32 %u
}

; Nothing writes a constant, under any tag.
; EXPECT: correct
define i32 @src_constant(i1 noundef %c) {
  %i = zext i1 %c to i64
  %p = getelementptr i32, ptr @table, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_constant(i1 noundef %c) {
  %i = zext i1 %c to i64
  %p = getelementptr i32, ptr @table, i64 %i
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}

; EXPECT: correct
define i32 @src_private_local() {
  %a = alloca i32
  store i32 1, ptr %a, !tbaa !11
  %v = load i32, ptr %a, !tbaa !11
  ret i32 %v
}
define i32 @tgt_private_local() {
  %a = alloca i32
  store i32 1, ptr %a, !tbaa !12
  %v = load i32, ptr %a, !tbaa !12
  ret i32 %v
}

; EXPECT: incorrect: undefined
define i32 @src_private_local_conflicts() {
  %a = alloca i32
  store i32 1, ptr %a, !tbaa !11
  %v = load i32, ptr %a, !tbaa !11
  ret i32 %v
}
define i32 @tgt_private_local_conflicts() {
  %a = alloca i32
  store i32 1, ptr %a, !tbaa !12
  %v = load i32, ptr %a, !tbaa !11
  ret i32 %v
}

; EXPECT: correct
define i32 @src_lent_local() {
  %a = alloca i32
  call void @use(ptr %a)
  %v = load i32, ptr %a, !tbaa !13
  ret i32 %v
}
define i32 @tgt_lent_local() {
  %a = alloca i32
  call void @use(ptr %a)
  %v = load i32, ptr %a, !tbaa !11
  ret i32 %v
}

; EXPECT: incorrect: claims more
define i32 @src_lent_local_retyped() {
  %a = alloca i32
  call void @use(ptr %a)
  %v = load i32, ptr %a, !tbaa !11
  ret i32 %v
}
define i32 @tgt_lent_local_retyped() {
  %a = alloca i32
  call void @use(ptr %a)
  %v = load i32, ptr %a, !tbaa !12
  ret i32 %v
}

; EXPECT: incorrect: claims more
define ptr @src_returned_block_retyped() {
  %m = call ptr @malloc(i64 4)
  store i32 0, ptr %m, !tbaa !11
  ret ptr %m
}
define ptr @tgt_returned_block_retyped() {
  %m = call ptr @malloc(i64 4)
  store i32 0, ptr %m, !tbaa !12
  ret ptr %m
}

; EXPECT: incorrect: claims more
define i32 @src_callees_block_retyped() {
  %m = call ptr @fresh()
  %v = load i32, ptr %m, !tbaa !11
  ret i32 %v
}
define i32 @tgt_callees_block_retyped() {
  %m = call ptr @fresh()
  %v = load i32, ptr %m, !tbaa !12
  ret i32 %v
}

; EXPECT: correct
define void @src_lifetimes() {
  %a = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !tbaa !11
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !tbaa !12
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  ret void
}
define void @tgt_lifetimes() {
  %a = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !tbaa !11
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !tbaa !10
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  ret void
}

; A tag from another lifetime is no precedent.
; EXPECT: unknown: a !tbaa tag that the source does not give
define void @src_lifetimes_mixed_up() {
  %a = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !tbaa !11
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !tbaa !12
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  ret void
}
define void @tgt_lifetimes_mixed_up() {
  %a = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !tbaa !11
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %a)
  store i32 0, ptr %a, !tbaa !11
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  ret void
}

; EXPECT: unknown: --exact-copies accepts that
define void @src_locals_merged() {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a, !tbaa !11
  call void @lend(ptr %a)
  store i32 2, ptr %b
  call void @lend(ptr %b)
  ret void
}
define void @tgt_locals_merged() {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  call void @lend(ptr %a)
  store i32 2, ptr %a
  call void @lend(ptr %a)
  ret void
}

; The second callee may use its local as a float.
; EXPECT: unknown: the only difference found
define void @src_locals_merged_with_tag() {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a, !tbaa !11
  call void @lend(ptr %a)
  store i32 2, ptr %b
  call void @lend(ptr %b)
  ret void
}
define void @tgt_locals_merged_with_tag() {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a, !tbaa !11
  call void @lend(ptr %a)
  store i32 2, ptr %a
  call void @lend(ptr %a)
  ret void
}

; EXPECT: correct
define void @src_volatile(ptr %p) {
  store volatile i32 0, ptr %p, !tbaa !13
  ret void
}
define void @tgt_volatile(ptr %p) {
  store volatile i32 0, ptr %p, !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_volatile_retyped(ptr %p) {
  store volatile i32 0, ptr %p, !tbaa !13
  ret void
}
define void @tgt_volatile_retyped(ptr %p) {
  store volatile i32 0, ptr %p, !tbaa !12
  ret void
}

; EXPECT: correct
define void @src_atomic(ptr %p) {
  store atomic i32 0, ptr %p release, align 4, !tbaa !13
  ret void
}
define void @tgt_atomic(ptr %p) {
  store atomic i32 0, ptr %p release, align 4, !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_atomic_retyped(ptr %p) {
  store atomic i32 0, ptr %p release, align 4, !tbaa !13
  ret void
}
define void @tgt_atomic_retyped(ptr %p) {
  store atomic i32 0, ptr %p release, align 4, !tbaa !12
  ret void
}

; EXPECT: correct
define void @src_update(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic, !tbaa !13
  ret void
}
define void @tgt_update(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic, !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_update_retyped(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic, !tbaa !13
  ret void
}
define void @tgt_update_retyped(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic, !tbaa !12
  ret void
}

; EXPECT: correct
define void @src_fill(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false), !tbaa !13
  ret void
}
define void @tgt_fill(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false), !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_fill_retyped(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false), !tbaa !13
  ret void
}
define void @tgt_fill_retyped(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false), !tbaa !12
  ret void
}

; EXPECT: correct
define void @src_volatile_fill(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 true), !tbaa !13
  ret void
}
define void @tgt_volatile_fill(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 true), !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_volatile_fill_retyped(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 true), !tbaa !13
  ret void
}
define void @tgt_volatile_fill_retyped(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 true), !tbaa !12
  ret void
}

; EXPECT: correct
define void @src_masked(ptr %p) {
  call void @llvm.masked.store(<2 x i32> zeroinitializer, ptr %p, <2 x i1> <i1 false, i1 true>), !tbaa !13
  ret void
}
define void @tgt_masked(ptr %p) {
  call void @llvm.masked.store(<2 x i32> zeroinitializer, ptr %p, <2 x i1> <i1 false, i1 true>), !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_masked_retyped(ptr %p) {
  call void @llvm.masked.store(<2 x i32> zeroinitializer, ptr %p, <2 x i1> <i1 false, i1 true>), !tbaa !13
  ret void
}
define void @tgt_masked_retyped(ptr %p) {
  call void @llvm.masked.store(<2 x i32> zeroinitializer, ptr %p, <2 x i1> <i1 false, i1 true>), !tbaa !12
  ret void
}

; EXPECT: correct
define void @src_call(ptr %p) {
  call void @use(ptr %p), !tbaa !13
  ret void
}
define void @tgt_call(ptr %p) {
  call void @use(ptr %p), !tbaa !11
  ret void
}

; EXPECT: incorrect: claims more
define void @src_call_retyped(ptr %p) {
  call void @use(ptr %p), !tbaa !13
  ret void
}
define void @tgt_call_retyped(ptr %p) {
  call void @use(ptr %p), !tbaa !12
  ret void
}

; EXPECT: correct
define i32 @src_volatile_keeps_apart(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  store volatile float 0.0, ptr %q, !tbaa !12
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}
define i32 @tgt_volatile_keeps_apart(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  store volatile float 0.0, ptr %q, !tbaa !12
  ret i32 1
}

; SROA takes its tags from !tbaa.struct.
; EXPECT: correct
define float @src_field_read(ptr %p) {
  %t = alloca [8 x i8], align 4
  call void @llvm.memcpy(ptr align 4 %t, ptr align 4 %p, i64 8, i1 false), !tbaa.struct !20
  %u = getelementptr i8, ptr %t, i64 4
  %v = load float, ptr %u, !tbaa !12
  ret float %v
}
define float @tgt_field_read(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %v = load float, ptr %q, !tbaa !12
  ret float %v
}

; EXPECT: incorrect: claims more
define float @src_field_read_as_neighbour(ptr %p) {
  %t = alloca [8 x i8], align 4
  call void @llvm.memcpy(ptr align 4 %t, ptr align 4 %p, i64 8, i1 false), !tbaa.struct !20
  %u = getelementptr i8, ptr %t, i64 4
  %v = load float, ptr %u, !tbaa !12
  ret float %v
}
define float @tgt_field_read_as_neighbour(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %v = load float, ptr %q, !tbaa !11
  ret float %v
}

; EXPECT: incorrect: claims more
define void @src_fields_changed(ptr %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 8, i1 false), !tbaa.struct !20
  ret void
}
define void @tgt_fields_changed(ptr %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 8, i1 false), !tbaa.struct !21
  ret void
}

; EXPECT: incorrect: claims more
define void @src_fields_added(ptr %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 8, i1 false)
  ret void
}
define void @tgt_fields_added(ptr %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 8, i1 false), !tbaa.struct !20
  ret void
}

; EXPECT: correct
define void @src_fields_shifted(ptr %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 8, i1 false), !tbaa.struct !20
  store i32 0, ptr %p
  ret void
}
define void @tgt_fields_shifted(ptr %p, ptr %r) {
  %q = getelementptr i8, ptr %p, i64 4
  %s = getelementptr i8, ptr %r, i64 4
  call void @llvm.memcpy(ptr align 4 %q, ptr align 4 %s, i64 4, i1 false), !tbaa.struct !23
  store i32 0, ptr %p
  ret void
}

; EXPECT: unknown: calls padding
define void @src_padding_added(ptr %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 16, i1 false), !tbaa.struct !24
  ret void
}
define void @tgt_padding_added(ptr %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 16, i1 false), !tbaa.struct !22
  ret void
}

; Padding need not be preserved.
; EXPECT: unknown: padding
define void @src_padding_skipped(ptr noalias %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 16, i1 false), !tbaa.struct !22
  ret void
}
define void @tgt_padding_skipped(ptr noalias %p, ptr %r) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %r, i64 4, i1 false)
  %q = getelementptr i8, ptr %p, i64 12
  %s = getelementptr i8, ptr %r, i64 12
  call void @llvm.memcpy(ptr align 4 %q, ptr align 4 %s, i64 4, i1 false)
  ret void
}

; EXPECT: correct
define void @src_loop(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %q, !tbaa !13
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_loop(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %q, !tbaa !11
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: incorrect: claims more
define void @src_loop_retyped_late(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %latch ]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %late = icmp eq i64 %i, 40
  br i1 %late, label %odd, label %even
odd:
  store i32 0, ptr %q, !tbaa !12
  br label %latch
even:
  store i32 0, ptr %q, !tbaa !11
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_loop_retyped_late(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %latch ]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %late = icmp eq i64 %i, 40
  br i1 %late, label %odd, label %even
odd:
  store i32 0, ptr %q, !tbaa !11
  br label %latch
even:
  store i32 0, ptr %q, !tbaa !11
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: correct
define void @src_loop_as_fill(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %q, !tbaa !11
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_loop_as_fill(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  %size = shl i64 %n, 2
  call void @llvm.memset(ptr align 4 %p, i8 0, i64 %size, i1 false), !tbaa !11
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; EXPECT: incorrect: claims more
define void @src_loop_as_fill_retyped(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %q, !tbaa !11
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_loop_as_fill_retyped(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  %size = shl i64 %n, 2
  call void @llvm.memset(ptr align 4 %p, i8 0, i64 %size, i1 false), !tbaa !12
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}

; LICM's promotion.
; EXPECT: correct
define void @src_promoted(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %v = load i64, ptr %p, !tbaa !11
  %w = add i64 %v, %i
  store i64 %w, ptr %p, !tbaa !11
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_promoted(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  %first = load i64, ptr %p, !tbaa !11
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %v = phi i64 [ %first, %before ], [ %w, %loop ]
  %w = add i64 %v, %i
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  store i64 %w, ptr %p, !tbaa !11
  br label %exit
exit:
  ret void
}

; EXPECT: incorrect
define void @src_promoted_retyped(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %v = load i64, ptr %p, !tbaa !11
  %w = add i64 %v, %i
  store i64 %w, ptr %p, !tbaa !11
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  br label %exit
exit:
  ret void
}
define void @tgt_promoted_retyped(ptr %p, i64 noundef %n) {
entry:
  %go = icmp ne i64 %n, 0
  br i1 %go, label %before, label %exit
before:
  %first = load i64, ptr %p, !tbaa !11
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %v = phi i64 [ %first, %before ], [ %w, %loop ]
  %w = add i64 %v, %i
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %after
after:
  store i64 %w, ptr %p, !tbaa !13
  br label %exit
exit:
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"Pair", !2, i64 0, !2, i64 4}
!5 = !{!"Mixed", !2, i64 0, !3, i64 4}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!5, !2, i64 0}

!20 = !{i64 0, i64 4, !11, i64 4, i64 4, !12}
!21 = !{i64 0, i64 4, !11, i64 4, i64 4, !11}
!22 = !{i64 0, i64 4, !11, i64 12, i64 4, !11}
!23 = !{i64 0, i64 4, !12}
!24 = !{i64 0, i64 16, !11}
