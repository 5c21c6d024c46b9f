; A callee reads and writes the locals that it can get at. Each twin lacks what justifies the pair before it.

declare void @use(ptr)
declare void @borrow(ptr captures(none))
declare void @use_two(ptr, ptr)
declare void @other()
@slot = global ptr null

; EXPECT: correct
define void @src_seen_value() {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @tgt_seen_value() {
  %a = alloca i32
  store i32 2, ptr %a
  call void @use(ptr %a)
  ret void
}

; EXPECT: incorrect
define void @src_seen_value_twin() {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @tgt_seen_value_twin() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}

; EXPECT: correct
define i32 @src_kept_pointer() {
  %a = alloca i32
  call void @borrow(ptr %a)
  store i32 1, ptr %a
  call void @other()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_kept_pointer() {
  %a = alloca i32
  call void @borrow(ptr %a)
  store i32 1, ptr %a
  call void @other()
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_kept_pointer_twin() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @other()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_kept_pointer_twin() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @other()
  ret i32 1
}

; EXPECT: correct
define i32 @src_through_memory() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr null, ptr @slot
  call void @other()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_through_memory() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr null, ptr @slot
  call void @other()
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_through_memory_twin() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @slot
  call void @other()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_through_memory_twin() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @slot
  call void @other()
  ret i32 1
}

; EXPECT: correct
define void @src_through_a_local() {
  %a = alloca i32
  %box = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %box
  call void @use(ptr %box)
  ret void
}
define void @tgt_through_a_local() {
  %a = alloca i32
  %box = alloca ptr
  store ptr %a, ptr %box
  store i32 1, ptr %a
  call void @use(ptr %box)
  ret void
}

; EXPECT: incorrect
define void @src_through_a_local_twin() {
  %a = alloca i32
  %box = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %box
  call void @use(ptr %box)
  ret void
}
define void @tgt_through_a_local_twin() {
  %a = alloca i32
  %box = alloca ptr
  store ptr %a, ptr %box
  store i32 2, ptr %a
  call void @use(ptr %box)
  ret void
}

; EXPECT: correct
define void @src_dead_at_return() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 1, ptr %a
  ret void
}
define void @tgt_dead_at_return() {
  %a = alloca i32
  call void @use(ptr %a)
  ret void
}

; Locals are matched by how they escape, and two stay two.
; EXPECT: correct
define void @src_matched_by_use() {
  %a = alloca i32
  %b = alloca i32
  call void @use_two(ptr %a, ptr %b)
  ret void
}
define void @tgt_matched_by_use() {
  %b = alloca i32
  %a = alloca i32
  call void @use_two(ptr %a, ptr %b)
  ret void
}

; EXPECT: incorrect
define void @src_matched_by_use_twin() {
  %a = alloca i32
  %b = alloca i32
  call void @use_two(ptr %a, ptr %b)
  ret void
}
define void @tgt_matched_by_use_twin() {
  %b = alloca i32
  %a = alloca i32
  call void @use_two(ptr %a, ptr %a)
  ret void
}

; EXPECT: correct
define void @src_size() {
  %a = alloca i32
  call void @use(ptr %a)
  ret void
}
define void @tgt_size() {
  %a = alloca i64, align 8
  call void @use(ptr %a)
  ret void
}

; EXPECT: incorrect
define void @src_size_twin() {
  %a = alloca i32
  call void @use(ptr %a)
  ret void
}
define void @tgt_size_twin() {
  %a = alloca i16, align 8
  call void @use(ptr %a)
  ret void
}

; The two callees may use conflicting !tbaa tags.
; EXPECT: unknown: --exact-copies accepts that
define void @src_merged() {
  %a = alloca i32
  %b = alloca i32
  call void @borrow(ptr %a)
  %v = load i32, ptr %a
  store i32 %v, ptr %b
  call void @borrow(ptr %b)
  ret void
}
define void @tgt_merged() {
  %a = alloca i32
  call void @borrow(ptr %a)
  call void @borrow(ptr %a)
  ret void
}

; EXPECT: incorrect
define void @src_merged_twin() {
  %a = alloca i32
  %b = alloca i32
  call void @use(ptr %a)
  %v = load i32, ptr %a
  store i32 %v, ptr %b
  call void @use(ptr %b)
  ret void
}
define void @tgt_merged_twin() {
  %a = alloca i32
  call void @use(ptr %a)
  call void @use(ptr %a)
  ret void
}

; The first local is lent again, after the second was written.
; EXPECT: incorrect
define void @src_merged_too_early() {
  %a = alloca i32
  %b = alloca i32
  call void @borrow(ptr %a)
  call void @borrow(ptr %b)
  call void @borrow(ptr %a)
  ret void
}
define void @tgt_merged_too_early() {
  %a = alloca i32
  call void @borrow(ptr %a)
  call void @borrow(ptr %a)
  call void @borrow(ptr %a)
  ret void
}

; A byval argument is its bytes.
; EXPECT: correct
define void @src_byval_argument(ptr dereferenceable(4) %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @use(ptr byval(i32) align 1 %a)
  ret void
}
define void @tgt_byval_argument(ptr dereferenceable(4) %p) {
  call void @use(ptr byval(i32) align 1 %p)
  ret void
}

; EXPECT: incorrect
define void @src_byval_argument_twin(ptr dereferenceable(4) %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  store i8 0, ptr %a
  call void @use(ptr byval(i32) align 1 %a)
  ret void
}
define void @tgt_byval_argument_twin(ptr dereferenceable(4) %p) {
  call void @use(ptr byval(i32) align 1 %p)
  ret void
}

; A tail call touches no alloca.
; EXPECT: correct
define void @src_tail(ptr %p) {
  %a = alloca i32
  call void @use(ptr %p)
  ret void
}
define void @tgt_tail(ptr %p) {
  %a = alloca i32
  tail call void @use(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @src_tail_twin(ptr %p) {
  %a = alloca i32
  call void @use(ptr %a)
  ret void
}
define void @tgt_tail_twin(ptr %p) {
  %a = alloca i32
  tail call void @use(ptr %a)
  ret void
}

declare void @use_address(i64)
declare ptr @give()

; The callee can undo the xor and read the local.
; EXPECT: incorrect
define void @src_disguised_address() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = xor i64 %i, 5
  call void @use_address(i64 %j)
  ret void
}
define void @tgt_disguised_address() {
  %a = alloca i32
  %i = ptrtoint ptr %a to i64
  %j = xor i64 %i, 5
  call void @use_address(i64 %j)
  ret void
}

; A later call may hand the local back.
; EXPECT: incorrect
define i1 @src_handed_back_and_compared() {
  %a = alloca i32
  call void @use(ptr %a)
  %q = call ptr @give()
  %same = icmp eq ptr %a, %q
  ret i1 %same
}
define i1 @tgt_handed_back_and_compared() {
  %a = alloca i32
  call void @use(ptr %a)
  %q = call ptr @give()
  ret i1 false
}

; A poison pointer gives the callee no way to the local.
; EXPECT: unknown: what a callee finds through a poison pointer
define i32 @src_poison_gives_nothing_away() {
  %a = alloca i32
  store i32 1, ptr %a
  %p = getelementptr inbounds i8, ptr %a, i64 100
  call void @use(ptr %p)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_poison_gives_nothing_away() {
  call void @use(ptr poison)
  ret i32 1
}
