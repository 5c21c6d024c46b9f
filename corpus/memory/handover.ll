; How memory gets to another thread other than by a synchronising event, and what that thread sees of unordered
; accesses. A memmove onto itself stores back the bytes that are there.

@g = global i32 0
@h = global i32 0
@gp = global ptr null
declare void @sync()
declare void @syncw() willreturn nounwind
declare void @keep(ptr)
declare void @arg(ptr) nofree memory(argmem: readwrite) nounwind willreturn
declare void @argns(ptr) nofree memory(argmem: readwrite) nounwind willreturn nosync
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc" memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @bv(ptr byval(i32))

; EXPECT: incorrect: target introduces a store
define void @src_stored_back_after_an_argmem_call(ptr %p) {
  store i32 1, ptr %p
  call void @arg(ptr %p)
  ret void
}
define void @tgt_stored_back_after_an_argmem_call(ptr %p) {
  store i32 1, ptr %p
  call void @arg(ptr %p)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  ret void
}

; EXPECT: correct
define void @src_stored_back_after_a_nosync_argmem_call(ptr %p) {
  store i32 1, ptr %p
  call void @argns(ptr %p)
  ret void
}
define void @tgt_stored_back_after_a_nosync_argmem_call(ptr %p) {
  store i32 1, ptr %p
  call void @argns(ptr %p)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  ret void
}

; EXPECT: correct
define void @src_stored_back_beyond_an_argmem_call() {
  store i32 1, ptr @g
  call void @arg(ptr @h)
  ret void
}
define void @tgt_stored_back_beyond_an_argmem_call() {
  store i32 1, ptr @g
  call void @arg(ptr @h)
  call void @llvm.memmove.p0.p0.i64(ptr @g, ptr @g, i64 4, i1 false)
  ret void
}

; EXPECT: bounded
define void @src_argmem_call_in_a_late_iteration(i32 %n, ptr %p) {
entry:
  store i32 1, ptr %p
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %k ]
  %c = icmp ult i32 %i, %n
  br i1 %c, label %b, label %x
b:
  %e = icmp eq i32 %i, 1000000
  br i1 %e, label %w, label %k
w:
  call void @arg(ptr %p)
  br label %k
k:
  %j = add i32 %i, 1
  br label %l
x:
  ret void
}
define void @tgt_argmem_call_in_a_late_iteration(i32 %n, ptr %p) {
entry:
  store i32 1, ptr %p
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %k ]
  %c = icmp ult i32 %i, %n
  br i1 %c, label %b, label %x
b:
  %e = icmp eq i32 %i, 1000000
  br i1 %e, label %w, label %k
w:
  call void @arg(ptr %p)
  br label %k
k:
  %j = add i32 %i, 1
  br label %l
x:
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  ret void
}

; EXPECT: incorrect: target introduces a store
define void @src_private_local_covers_no_other() {
  %a = alloca i32
  %t = alloca i32
  call void @keep(ptr %a)
  store i32 1, ptr %t
  call void @sync()
  ret void
}
define void @tgt_private_local_covers_no_other() {
  %a = alloca i32
  call void @keep(ptr %a)
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 4, i1 false)
  call void @sync()
  ret void
}

; EXPECT: incorrect: target introduces a store
define void @src_atomic_initialisation_after_the_fence() {
  %a = alloca i32
  store i32 1, ptr %a
  fence release
  store atomic ptr %a, ptr @gp monotonic, align 8
  call void @sync()
  ret void
}
define void @tgt_atomic_initialisation_after_the_fence() {
  %a = alloca i32
  fence release
  store atomic i32 1, ptr %a monotonic, align 4
  store atomic ptr %a, ptr @gp monotonic, align 8
  call void @sync()
  ret void
}

; EXPECT: correct
define void @src_private_atomic_made_plain() {
  %a = alloca i32
  fence release
  store atomic i32 1, ptr %a monotonic, align 4
  store atomic ptr %a, ptr @gp release, align 8
  call void @sync()
  ret void
}
define void @tgt_private_atomic_made_plain() {
  %a = alloca i32
  fence release
  store i32 1, ptr %a
  store atomic ptr %a, ptr @gp release, align 8
  call void @sync()
  ret void
}

; EXPECT: unknown: the memory model
define void @src_initialised_after_a_call() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @syncw()
  call void @keep(ptr %a)
  ret void
}
define void @tgt_initialised_after_a_call() {
  %a = alloca i32
  call void @syncw()
  store i32 1, ptr %a
  call void @keep(ptr %a)
  ret void
}

; EXPECT: correct
define void @src_initialised_before_a_call() {
  %a = alloca i32
  call void @syncw()
  store i32 1, ptr %a
  call void @keep(ptr %a)
  ret void
}
define void @tgt_initialised_before_a_call() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @syncw()
  call void @keep(ptr %a)
  ret void
}

; EXPECT: unknown: the memory model
define void @src_noalias_initialised_after_a_call(ptr noalias dereferenceable(4) %a) {
  store i32 1, ptr %a
  call void @syncw()
  call void @keep(ptr %a)
  ret void
}
define void @tgt_noalias_initialised_after_a_call(ptr noalias dereferenceable(4) %a) {
  call void @syncw()
  store i32 1, ptr %a
  call void @keep(ptr %a)
  ret void
}

; EXPECT: correct
define void @src_noalias_sunk_and_never_captured(ptr noalias dereferenceable(4) %a) {
  store i32 1, ptr %a
  call void @syncw()
  ret void
}
define void @tgt_noalias_sunk_and_never_captured(ptr noalias dereferenceable(4) %a) {
  call void @syncw()
  store i32 1, ptr %a
  ret void
}

; EXPECT: unknown: the memory model
define void @src_published_by_an_unordered_store() {
  %a = alloca i32
  store atomic ptr %a, ptr @gp unordered, align 8
  call void @sync()
  ret void
}
define void @tgt_published_by_an_unordered_store() {
  %a = alloca i32
  store atomic ptr %a, ptr @gp unordered, align 8
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 4, i1 false)
  call void @sync()
  ret void
}

; EXPECT: correct
define void @src_stored_back_before_the_unordered_store() {
  %a = alloca i32
  store atomic ptr %a, ptr @gp unordered, align 8
  call void @sync()
  ret void
}
define void @tgt_stored_back_before_the_unordered_store() {
  %a = alloca i32
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 4, i1 false)
  store atomic ptr %a, ptr @gp unordered, align 8
  call void @sync()
  ret void
}

; EXPECT: incorrect: value mismatch
define i64 @src_load_torn_into_elements(ptr align 8 %p) {
  %v = load atomic i64, ptr %p unordered, align 8
  ret i64 %v
}
define i64 @tgt_load_torn_into_elements(ptr align 8 %p) {
  %a = alloca i64
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %a, ptr align 4 %p, i64 8, i32 4)
  %v = load i64, ptr %a
  ret i64 %v
}

; EXPECT: correct
define i32 @src_one_element_loaded(ptr align 4 %p) {
  %a = alloca i32
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %a, ptr align 4 %p, i64 4, i32 4)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_one_element_loaded(ptr align 4 %p) {
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

; EXPECT: incorrect: a store is no longer atomic
define void @src_fill_with_smaller_elements(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 1, i64 8, i32 4)
  ret void
}
define void @tgt_fill_with_smaller_elements(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 1, i64 8, i32 2)
  ret void
}

; EXPECT: correct
define void @src_fill_split_between_elements(ptr align 4 %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 1, i64 8, i32 4)
  ret void
}
define void @tgt_fill_split_between_elements(ptr align 4 %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store atomic i32 16843009, ptr %p unordered, align 4
  store atomic i32 16843009, ptr %q unordered, align 4
  ret void
}

; EXPECT: incorrect: target stores another value atomically
define void @src_other_value_before_an_endless_loop() {
  store atomic i32 1, ptr @g unordered, align 4
  br label %l
l:
  br label %l
}
define void @tgt_other_value_before_an_endless_loop() {
  store atomic i32 2, ptr @g unordered, align 4
  br label %l
l:
  br label %l
}

; EXPECT: bounded
define void @src_scratch_value_in_a_late_iteration(i32 %n) {
entry:
  store atomic i32 0, ptr @g unordered, align 4
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %b ]
  %c = icmp ult i32 %i, %n
  br i1 %c, label %b, label %x
b:
  %j = add i32 %i, 1
  br label %l
x:
  store atomic i32 0, ptr @g unordered, align 4
  ret void
}
define void @tgt_scratch_value_in_a_late_iteration(i32 %n) {
entry:
  store atomic i32 0, ptr @g unordered, align 4
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %b ]
  %c = icmp ult i32 %i, %n
  br i1 %c, label %b, label %x
b:
  %w = lshr i32 %i, 20
  store atomic i32 %w, ptr @g unordered, align 4
  %j = add i32 %i, 1
  br label %l
x:
  store atomic i32 0, ptr @g unordered, align 4
  ret void
}

; EXPECT: incorrect: value mismatch
define i32 @src_unordered_store_reloaded(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  ret i32 1
}
define i32 @tgt_unordered_store_reloaded(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  %b = load atomic i32, ptr %p unordered, align 4
  ret i32 %b
}

; EXPECT: correct
define i32 @src_unordered_store_forwarded(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  %b = load atomic i32, ptr %p unordered, align 4
  ret i32 %b
}
define i32 @tgt_unordered_store_forwarded(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  ret i32 1
}

; EXPECT: unknown: whether a plain load that races may give poison
define i32 @src_plain_load_made_unordered(ptr %p) {
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @tgt_plain_load_made_unordered(ptr %p) {
  %b = load atomic i32, ptr %p unordered, align 4
  ret i32 %b
}

; EXPECT: unknown: the memory model
define void @src_stored_back_before_a_writable_argument(ptr %p) {
  call void @keep(ptr writable dereferenceable(4) %p)
  ret void
}
define void @tgt_stored_back_before_a_writable_argument(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  call void @keep(ptr writable dereferenceable(4) %p)
  ret void
}

; EXPECT: unknown: whether the block of a noalias parameter is freed through another pointer
define void @src_noalias_sunk_past_a_call_that_frees(ptr noalias %p) {
  store i32 1, ptr %p
  call void @syncw()
  ret void
}
define void @tgt_noalias_sunk_past_a_call_that_frees(ptr noalias %p) {
  call void @syncw()
  store i32 1, ptr %p
  ret void
}

; EXPECT: incorrect: target has new undefined behaviour
define void @src_noalias_sunk_past_its_free(ptr noalias %p) {
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_noalias_sunk_past_its_free(ptr noalias %p) {
  call void @free(ptr %p)
  store i32 1, ptr %p
  ret void
}

; EXPECT: incorrect: a store is no longer atomic
define void @src_store_across_two_atomics(ptr align 8 %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %p, i64 2
  store atomic i16 0, ptr %p unordered, align 2
  store atomic i16 0, ptr %r unordered, align 2
  ret void
}
define void @tgt_store_across_two_atomics(ptr align 8 %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %p, i64 2
  store atomic i16 0, ptr %p unordered, align 2
  store atomic i16 0, ptr %r unordered, align 2
  store atomic i16 0, ptr %q unordered, align 1
  ret void
}

; EXPECT: correct
define void @src_atomics_merged(ptr align 8 %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store atomic i32 0, ptr %p unordered, align 4
  store atomic i32 0, ptr %q unordered, align 4
  ret void
}
define void @tgt_atomics_merged(ptr align 8 %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store atomic i64 0, ptr %p unordered, align 8
  ret void
}

; EXPECT: incorrect: target stores another value atomically
define void @src_other_value_in_dead_memory(ptr dead_on_return %p) {
  store atomic i32 1, ptr %p unordered, align 4
  ret void
}
define void @tgt_other_value_in_dead_memory(ptr dead_on_return %p) {
  store atomic i32 2, ptr %p unordered, align 4
  ret void
}

; EXPECT: correct
define void @src_same_value_in_dead_memory(ptr dead_on_return %p, i32 %x) {
  %y = add i32 %x, %x
  store atomic i32 %y, ptr %p unordered, align 4
  ret void
}
define void @tgt_same_value_in_dead_memory(ptr dead_on_return %p, i32 %x) {
  %y = shl i32 %x, 1
  store atomic i32 %y, ptr %p unordered, align 4
  ret void
}

; EXPECT: unknown: what an unordered store of a pointer publishes
define i32 @src_published_load_made_plain() {
  %a = alloca i32
  store i32 0, ptr %a
  fence release
  store atomic ptr %a, ptr @gp unordered, align 8
  %v = load atomic i32, ptr %a unordered, align 4
  call void @sync()
  ret i32 %v
}
define i32 @tgt_published_load_made_plain() {
  %a = alloca i32
  store i32 0, ptr %a
  fence release
  store atomic ptr %a, ptr @gp unordered, align 8
  %v = load i32, ptr %a
  call void @sync()
  ret i32 %v
}

; EXPECT: unknown: the memory model
define void @src_published_for_a_moment() {
  %a = alloca i32
  store atomic ptr %a, ptr @gp unordered, align 8
  store atomic ptr null, ptr @gp unordered, align 8
  call void @sync()
  ret void
}
define void @tgt_published_for_a_moment() {
  %a = alloca i32
  store atomic ptr %a, ptr @gp unordered, align 8
  store atomic ptr null, ptr @gp unordered, align 8
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 4, i1 false)
  call void @sync()
  ret void
}

; EXPECT: correct
define i32 @src_local_beside_a_published_parameter(ptr %q, i32 %x) {
  %a = alloca i32
  store atomic ptr %q, ptr @gp unordered, align 8
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_local_beside_a_published_parameter(ptr %q, i32 %x) {
  store atomic ptr %q, ptr @gp unordered, align 8
  ret i32 %x
}

; EXPECT: unknown: a byval copy of bytes that the source accesses atomically
define void @src_unordered_load_made_byval(ptr align 4 %p) {
  %t = alloca i32
  %v = load atomic i32, ptr %p unordered, align 4
  store i32 %v, ptr %t
  call void @bv(ptr byval(i32) %t)
  ret void
}
define void @tgt_unordered_load_made_byval(ptr align 4 %p) {
  call void @bv(ptr byval(i32) %p)
  ret void
}

; EXPECT: unknown: a byval copy of bytes that the source accesses atomically
define void @src_plain_copy_made_byval(ptr align 4 %p) {
  store atomic i32 1, ptr @g unordered, align 4
  %t = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %p, i64 4, i1 false)
  call void @bv(ptr byval(i32) %t)
  ret void
}
define void @tgt_plain_copy_made_byval(ptr align 4 %p) {
  store atomic i32 1, ptr @g unordered, align 4
  call void @bv(ptr byval(i32) %p)
  ret void
}

; EXPECT: incorrect: target introduces a store
define void @src_born_on_another_path(i1 %c) {
  %a = alloca i32
  br i1 %c, label %y, label %n
y:
  fence release
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  ret void
n:
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  fence release
  store atomic ptr %a, ptr @gp monotonic, align 8
  call void @sync()
  ret void
}
define void @tgt_born_on_another_path(i1 %c) {
  %a = alloca i32
  br i1 %c, label %y, label %n
y:
  fence release
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  ret void
n:
  call void @llvm.lifetime.start.p0(ptr %a)
  fence release
  store i32 1, ptr %a
  store atomic ptr %a, ptr @gp monotonic, align 8
  call void @sync()
  ret void
}

; EXPECT: unknown: alias metadata on a call
define void @src_hoisted_past_a_call_in_another_scope(ptr dereferenceable(4) %p) {
  call void @syncw(), !noalias !2
  store i32 1, ptr %p, !alias.scope !2
  ret void
}
define void @tgt_hoisted_past_a_call_in_another_scope(ptr dereferenceable(4) %p) {
  store i32 1, ptr %p, !alias.scope !2
  call void @syncw(), !noalias !2
  ret void
}

; EXPECT: correct
define i32 @src_plain_store_forwarded(ptr %p, i32 %x) {
  store atomic i32 1, ptr @g unordered, align 4
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_plain_store_forwarded(ptr %p, i32 %x) {
  store atomic i32 1, ptr @g unordered, align 4
  store i32 %x, ptr %p
  ret i32 %x
}

; EXPECT: unknown: a race on bytes that the source writes plainly
define i32 @src_plain_store_reloaded(ptr %p, i32 %x) {
  store atomic i32 1, ptr @g unordered, align 4
  store i32 %x, ptr %p
  ret i32 %x
}
define i32 @tgt_plain_store_reloaded(ptr %p, i32 %x) {
  store atomic i32 1, ptr @g unordered, align 4
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

!0 = !{!0}
!1 = !{!1, !0}
!2 = !{!1}
