; Volatile accesses, atomics and exceptions. Each twin lacks what justifies the pair before it.

declare void @work()
declare void @calm() nounwind
declare i32 @personality(...)

; EXPECT: correct
define void @src_volatile_store(ptr %p) {
  store i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}
define void @tgt_volatile_store(ptr %p) {
  store volatile i32 2, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_volatile_store_twin(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}
define void @tgt_volatile_store_twin(ptr %p) {
  store volatile i32 2, ptr %p
  ret void
}

; EXPECT: incorrect
define i32 @src_volatile_reads_differ(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  ret i32 %b
}
define i32 @tgt_volatile_reads_differ(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  ret i32 %a
}

; EXPECT: correct
define i32 @src_plain_after_volatile(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @tgt_plain_after_volatile(ptr %p) {
  %a = load volatile i32, ptr %p
  ret i32 %a
}

; EXPECT: correct
define void @src_register_field(ptr %p) {
  %r = load volatile i32, ptr %p
  %k = and i32 %r, -16
  %n = or i32 %k, 15
  store volatile i32 %n, ptr %p
  ret void
}
define void @tgt_register_field(ptr %p) {
  %r = load volatile i32, ptr %p
  %n = or i32 %r, 15
  store volatile i32 %n, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_register_field_twin(ptr %p) {
  %r = load volatile i32, ptr %p
  %k = and i32 %r, -16
  %n = or i32 %k, 15
  store volatile i32 %n, ptr %p
  ret void
}
define void @tgt_register_field_twin(ptr %p) {
  %r = load volatile i32, ptr %p
  %n = or i32 %r, 7
  store volatile i32 %n, ptr %p
  ret void
}

; A private local may move, but keeps its value.
; EXPECT: correct
define i32 @src_volatile_local(i32 %x) {
  %a = alloca [2 x i32]
  %p = getelementptr i32, ptr %a, i64 1
  store i32 %x, ptr %p
  %v = load volatile i32, ptr %p
  ret i32 %v
}
define i32 @tgt_volatile_local(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %v = load volatile i32, ptr %p
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_volatile_local_twin(i32 %x) {
  %a = alloca [2 x i32]
  %p = getelementptr i32, ptr %a, i64 1
  store i32 %x, ptr %p
  %v = load volatile i32, ptr %p
  ret i32 %v
}
define i32 @tgt_volatile_local_twin(i32 %x) {
  %p = alloca i32
  store i32 0, ptr %p
  %v = load volatile i32, ptr %p
  ret i32 %v
}

; An ordering may grow stronger, and not weaker.
; EXPECT: correct
define void @src_ordering(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}
define void @tgt_ordering(ptr %p) {
  store atomic i32 1, ptr %p seq_cst, align 4
  ret void
}

; EXPECT: incorrect
define void @src_ordering_twin(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}
define void @tgt_ordering_twin(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}

; Whether another thread can tell is for the memory model to say.
; EXPECT: unknown: what atomic store can observe
define void @src_published_late(ptr noalias %p, ptr %q, ptr %r) {
  store i32 1, ptr %q
  store atomic i32 1, ptr %p release, align 4
  ret void
}
define void @tgt_published_late(ptr noalias %p, ptr %q, ptr %r) {
  store atomic i32 1, ptr %p release, align 4
  store i32 1, ptr %q
  ret void
}

; EXPECT: correct
define i32 @src_private_atomic(i32 %x) {
  %a = alloca i32
  store i32 1, ptr %a
  %o = atomicrmw add ptr %a, i32 %x seq_cst
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_private_atomic(i32 %x) {
  %v = add i32 %x, 1
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_private_atomic_twin(i32 %x) {
  %a = alloca i32
  store i32 1, ptr %a
  %o = atomicrmw add ptr %a, i32 %x seq_cst
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_private_atomic_twin(i32 %x) {
  %v = sub i32 %x, 1
  ret i32 %v
}

; EXPECT: correct
define void @src_cleanup(ptr %p) personality ptr @personality {
  invoke void @calm() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr %p
  resume { ptr, i32 } %e
done:
  ret void
}
define void @tgt_cleanup(ptr %p) personality ptr @personality {
  call void @calm()
  ret void
}

; EXPECT: incorrect
define void @src_cleanup_twin(ptr %p) personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr %p
  resume { ptr, i32 } %e
done:
  ret void
}
define void @tgt_cleanup_twin(ptr %p) personality ptr @personality {
  call void @work()
  ret void
}

; EXPECT: correct
define void @src_empty_cleanup() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
done:
  ret void
}
define void @tgt_empty_cleanup() personality ptr @personality {
  call void @work()
  ret void
}

; EXPECT: correct
define void @src_dead_on_unwind(ptr dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @work() willreturn memory(none)
  store i8 2, ptr %p
  ret void
}
define void @tgt_dead_on_unwind(ptr dead_on_unwind %p) {
  call void @work() willreturn memory(none)
  store i8 2, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_dead_on_unwind_twin(ptr %p) {
  store i8 1, ptr %p
  call void @work() willreturn memory(none)
  store i8 2, ptr %p
  ret void
}
define void @tgt_dead_on_unwind_twin(ptr %p) {
  call void @work() willreturn memory(none)
  store i8 2, ptr %p
  ret void
}

; EXPECT: correct
define i8 @src_volatile_local_with_unused_address() {
  %local = alloca i8
  %unused = ptrtoint ptr %local to i64
  %v = load volatile i8, ptr %local
  ret i8 %v
}
define i8 @tgt_volatile_local_with_unused_address() {
  %local = alloca i8
  %v = load volatile i8, ptr %local
  ret i8 %v
}
