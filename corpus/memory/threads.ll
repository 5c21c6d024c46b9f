; What other threads can see: LangRef, "Memory Model for Concurrent Operations".
@count = global i32 0
@pair = global [2 x i32] zeroinitializer, align 8
@list = global ptr null
declare void @lock()
declare void @quiet() nosync
declare void @share(ptr)
declare noalias ptr @malloc(i64)

; EXPECT: incorrect: introduces a store
define void @src_store_on_a_new_path(i32 noundef %n) {
  %big = icmp ugt i32 %n, 9
  br i1 %big, label %set, label %done
set:
  store i32 %n, ptr @count
  br label %done
done:
  ret void
}
define void @tgt_store_on_a_new_path(i32 noundef %n) {
  %big = icmp ugt i32 %n, 9
  %old = load <4 x i8>, ptr @count
  %bytes = bitcast i32 %n to <4 x i8>
  %new = select i1 %big, <4 x i8> %bytes, <4 x i8> %old
  store <4 x i8> %new, ptr @count
  ret void
}

; EXPECT: correct
define void @src_speculated_after_a_store(i32 noundef %n) {
  store i32 0, ptr @count
  %big = icmp ugt i32 %n, 9
  br i1 %big, label %set, label %done
set:
  store i32 %n, ptr @count
  br label %done
done:
  ret void
}
define void @tgt_speculated_after_a_store(i32 noundef %n) {
  store i32 0, ptr @count
  %big = icmp ugt i32 %n, 9
  %new = select i1 %big, i32 %n, i32 0
  store i32 %new, ptr @count
  ret void
}

; EXPECT: incorrect: introduces a store
define void @src_stored_back_after_a_call(ptr noundef %p) {
  store i8 1, ptr @count
  call void @lock()
  ret void
}
define void @tgt_stored_back_after_a_call(ptr noundef %p) {
  store i8 1, ptr @count
  call void @lock()
  %v = load i8, ptr @count
  store i8 %v, ptr @count
  ret void
}

; EXPECT: correct
define void @src_stored_back_after_nosync() {
  store i8 1, ptr @count
  call void @quiet()
  ret void
}
define void @tgt_stored_back_after_nosync() {
  store i8 1, ptr @count
  call void @quiet()
  %v = load i8, ptr @count
  store i8 %v, ptr @count
  ret void
}

; EXPECT: correct
define void @src_merged(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %q
  store i32 0, ptr %p
  ret void
}
define void @tgt_merged(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret void
}

; EXPECT: incorrect: introduces a store
define void @src_mask_dropped(<2 x i32> noundef %v) {
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr align 8 @pair, <2 x i1> <i1 true, i1 false>)
  ret void
}
define void @tgt_mask_dropped(<2 x i32> noundef %v) {
  %old = load <8 x i8>, ptr @pair
  %new = bitcast <2 x i32> %v to <8 x i8>
  %all = shufflevector <8 x i8> %new, <8 x i8> %old, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 12, i32 13, i32 14, i32 15>
  store <8 x i8> %all, ptr @pair
  ret void
}

; EXPECT: correct
define void @src_writable_noalias(ptr noalias writable dereferenceable(1) %p) {
  call void @lock()
  ret void
}
define void @tgt_writable_noalias(ptr noalias writable dereferenceable(1) %p) {
  call void @lock()
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; EXPECT: correct
define void @src_writable_on_entry(ptr writable dereferenceable(1) %p) {
  ret void
}
define void @tgt_writable_on_entry(ptr writable dereferenceable(1) %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; EXPECT: incorrect: introduces a store
define void @src_writable_after_a_call(ptr writable dereferenceable(1) %p) nofree {
  call void @lock() nofree
  ret void
}
define void @tgt_writable_after_a_call(ptr writable dereferenceable(1) %p) nofree {
  call void @lock() nofree
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; EXPECT: correct
define void @src_private_local() {
  %a = alloca i8
  call void @share(ptr %a)
  ret void
}
define void @tgt_private_local() {
  %a = alloca i8
  store i8 3, ptr %a
  call void @share(ptr %a)
  ret void
}

; EXPECT: incorrect: introduces a store
define void @src_escaped_local() {
  %a = alloca i8
  call void @share(ptr %a)
  call void @lock()
  ret void
}
define void @tgt_escaped_local() {
  %a = alloca i8
  call void @share(ptr %a)
  %v = load i8, ptr %a
  store i8 %v, ptr %a
  call void @lock()
  ret void
}

; EXPECT: incorrect: introduces a store
define void @src_published_too_early(i32 noundef %v) {
  %node = call ptr @malloc(i64 4)
  store i32 %v, ptr %node
  fence seq_cst
  store atomic ptr %node, ptr @list monotonic, align 8
  ret void
}
define void @tgt_published_too_early(i32 noundef %v) {
  %node = call ptr @malloc(i64 4)
  fence seq_cst
  store i32 %v, ptr %node
  store atomic ptr %node, ptr @list monotonic, align 8
  ret void
}

; LICM may keep the counter in a register only if some iteration is sure to store it.
; EXPECT: incorrect: introduces a store
define void @src_promoted(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i8 %i, 100
  br i1 %hit, label %set, label %latch
set:
  store i8 1, ptr @count
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_promoted(i8 noundef %n) {
entry:
  %first = load i8, ptr @count
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %old = phi i8 [ %first, %entry ], [ %new, %loop ]
  %hit = icmp eq i8 %i, 100
  %new = select i1 %hit, i8 1, i8 %old
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i8 %new, ptr @count
  ret void
}

; EXPECT: incorrect: no longer atomic
define void @src_store_made_plain(i32 noundef %v) {
  store atomic i32 %v, ptr @count unordered, align 4
  ret void
}
define void @tgt_store_made_plain(i32 noundef %v) {
  store i32 %v, ptr @count
  ret void
}

; EXPECT: incorrect: no longer atomic
define void @src_store_split() {
  store atomic i64 0, ptr @pair unordered, align 8
  ret void
}
define void @tgt_store_split() {
  store atomic i32 0, ptr @pair unordered, align 8
  store atomic i32 0, ptr getelementptr (i8, ptr @pair, i64 4) unordered, align 4
  ret void
}

; EXPECT: incorrect: another value
define void @src_scratch_value() {
  store atomic i32 1, ptr @count unordered, align 4
  ret void
}
define void @tgt_scratch_value() {
  store atomic i32 7, ptr @count unordered, align 4
  store atomic i32 1, ptr @count unordered, align 4
  ret void
}

; EXPECT: correct
define i32 @src_unordered_kept(ptr noundef %p, i32 noundef %v) {
  store atomic i32 %v, ptr %p unordered, align 4
  store atomic i32 2, ptr %p unordered, align 4
  %a = load atomic i32, ptr @count unordered, align 4
  %b = load atomic i32, ptr @count unordered, align 4
  %c = load i32, ptr @count
  %ab = xor i32 %a, %b
  %r = or i32 %ab, %c
  ret i32 %r
}
define i32 @tgt_unordered_kept(ptr noundef %p, i32 noundef %v) {
  store atomic i32 %v, ptr %p unordered, align 4
  store atomic i32 2, ptr %p unordered, align 4
  %a = load atomic i32, ptr @count unordered, align 4
  ret i32 %a
}

; EXPECT: incorrect: value mismatch
define i1 @src_unordered_reloaded() {
  %a = load atomic i32, ptr @count unordered, align 4, !noundef !{}
  ret i1 true
}
define i1 @tgt_unordered_reloaded() {
  %a = load atomic i32, ptr @count unordered, align 4, !noundef !{}
  %b = load atomic i32, ptr @count unordered, align 4
  %r = icmp eq i32 %a, %b
  ret i1 %r
}

; EXPECT: incorrect
define i32 @src_load_made_plain() {
  %a = load atomic i32, ptr @count unordered, align 4
  ret i32 %a
}
define i32 @tgt_load_made_plain() {
  %a = load i32, ptr @count
  ret i32 %a
}

; EXPECT: incorrect
define i32 @src_monotonic_reloaded() {
  %a = load atomic i32, ptr @count monotonic, align 4
  ret i32 %a
}
define i32 @tgt_monotonic_reloaded() {
  %a = load atomic i32, ptr @count monotonic, align 4
  %b = load i32, ptr @count
  ret i32 %b
}

; EXPECT: incorrect
define i32 @src_stored_value_reloaded(i32 noundef %v) {
  store atomic i32 %v, ptr @count monotonic, align 4
  ret i32 %v
}
define i32 @tgt_stored_value_reloaded(i32 noundef %v) {
  store atomic i32 %v, ptr @count monotonic, align 4
  %b = load i32, ptr @count
  ret i32 %b
}

; EXPECT: correct
define i32 @src_forwarded_from_atomics(i32 noundef %v) {
  %a = load atomic i32, ptr @pair acquire, align 4
  %b = load atomic i32, ptr @pair unordered, align 4
  store atomic i32 %v, ptr @count monotonic, align 4
  %c = load i32, ptr @count
  %r = xor i32 %b, %c
  ret i32 %r
}
define i32 @tgt_forwarded_from_atomics(i32 noundef %v) {
  %a = load atomic i32, ptr @pair acquire, align 4
  store atomic i32 %v, ptr @count monotonic, align 4
  %r = xor i32 %a, %v
  ret i32 %r
}

; EXPECT: correct
define i32 @src_forwarded_over_a_load(ptr noundef %p, ptr noundef %flag) {
  %a = load i32, ptr %p, !noundef !{}
  %f = load atomic volatile i32, ptr %flag monotonic, align 4
  %b = load i32, ptr %p
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_forwarded_over_a_load(ptr noundef %p, ptr noundef %flag) {
  %f = load atomic volatile i32, ptr %flag monotonic, align 4
  ret i32 0
}

; EXPECT: incorrect
define i32 @src_volatile_value_replaced(ptr noundef %p) {
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %p
  ret i32 %b
}
define i32 @tgt_volatile_value_replaced(ptr noundef %p) {
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %p
  ret i32 %a
}

; EXPECT: incorrect: undefined behaviour
define void @src_volatile_fill_captures(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 true)
  ret void
}
define void @tgt_volatile_fill_captures(ptr captures(none) %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 true)
  ret void
}

; EXPECT: incorrect
define void @src_volatile_captures_the_provenance(ptr %p) {
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt_volatile_captures_the_provenance(ptr captures(address) %p) {
  store volatile i8 1, ptr %p
  ret void
}

; EXPECT: incorrect: undefined behaviour
define void @src_atomic_initialises(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 4, i32 4)
  ret void
}
define void @tgt_atomic_initialises(ptr initializes((0, 4)) %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 4, i32 4)
  ret void
}

; EXPECT: correct
define i32 @src_nosync_within_a_thread() {
  %v = load atomic i32, ptr @count syncscope("singlethread") acquire, align 4
  ret i32 %v
}
define i32 @tgt_nosync_within_a_thread() nosync {
  %v = load atomic i32, ptr @count syncscope("singlethread") acquire, align 4
  ret i32 %v
}

; EXPECT: incorrect: undefined behaviour
define void @src_nosync_on_failure() {
  %r = cmpxchg ptr @count, i32 0, i32 1 monotonic acquire
  ret void
}
define void @tgt_nosync_on_failure() nosync {
  %r = cmpxchg ptr @count, i32 0, i32 1 monotonic acquire
  ret void
}

; An added `writable` is a store on entry.
; EXPECT: correct
define void @src_writable_added(ptr dereferenceable(2) %p) {
  store i16 0, ptr %p, align 1
  ret void
}
define void @tgt_writable_added(ptr writable dereferenceable(2) %p) {
  store i16 0, ptr %p, align 1
  ret void
}

; EXPECT: incorrect: introduces a store
define void @src_writable_added_beyond_the_store(ptr dereferenceable(2) %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_writable_added_beyond_the_store(ptr writable dereferenceable(2) %p) {
  store i8 0, ptr %p
  ret void
}

; EXPECT: incorrect: introduces a store
define void @src_writable_extended(ptr writable dereferenceable(1) %p) {
  %v = load i16, ptr %p, align 1
  ret void
}
define void @tgt_writable_extended(ptr writable dereferenceable(2) %p) {
  ret void
}

; EXPECT: incorrect: weakens an ordering
define void @src_volatile_no_longer_atomic(ptr %p) {
  store atomic volatile i32 1, ptr %p unordered, align 4
  ret void
}
define void @tgt_volatile_no_longer_atomic(ptr %p) {
  store volatile i32 1, ptr %p, align 4
  ret void
}

; EXPECT: correct
define void @src_volatile_made_atomic(ptr %p) {
  store volatile i32 1, ptr %p, align 4
  ret void
}
define void @tgt_volatile_made_atomic(ptr %p) {
  store atomic volatile i32 1, ptr %p unordered, align 4
  ret void
}

; The address is taken and not used.
; EXPECT: correct
define void @src_volatile_local_with_dead_cast() {
  %local = alloca i32
  %address = ptrtoint ptr %local to i64
  store volatile i32 1, ptr %local
  ret void
}
define void @tgt_volatile_local_with_dead_cast() {
  %local = alloca i32
  store volatile i32 1, ptr %local
  ret void
}

; EXPECT: incorrect: value mismatch
define void @src_volatile_local_with_dead_cast_twin() {
  %local = alloca i32
  %address = ptrtoint ptr %local to i64
  store volatile i32 1, ptr %local
  ret void
}
define void @tgt_volatile_local_with_dead_cast_twin() {
  %local = alloca i32
  store volatile i32 2, ptr %local
  ret void
}

; The pair is right. Only a thread that races with the source's store could tell the two apart.
; EXPECT: correct
define void @src_write_back_dropped_beside_an_atomic(ptr %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}
define void @tgt_write_back_dropped_beside_an_atomic(ptr %p) {
  ret void
}
