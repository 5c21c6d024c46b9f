; Writes that no instruction makes: on entry for `writable`, and on return for `initializes` and `dead_on_return`.

@g = global i32 0
@slot = global ptr null
declare i32 @peek() memory(read)
declare void @use(ptr)
declare i32 @read(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc" memory(argmem: readwrite, inaccessiblemem: readwrite)

; EXPECT: unknown: a writable parameter
define void @src_dead_parameter_grows(ptr dead_on_return writable dereferenceable(2) %p) {
  %same = icmp eq ptr %p, @g
  call void @llvm.assume(i1 %same)
  %v = load i32, ptr %p
  store i32 1, ptr @g
  ret void
}
define void @tgt_dead_parameter_grows(ptr dead_on_return writable dereferenceable(4) %p) {
  %same = icmp eq ptr %p, @g
  call void @llvm.assume(i1 %same)
  %v = load i32, ptr %p
  store i32 1, ptr @g
  ret void
}

; EXPECT: unknown: an argument that is dead
define i32 @src_dead_argument_is_read() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr dead_on_return writable dereferenceable(4) %a)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_dead_argument_is_read() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr dead_on_return writable dereferenceable(4) %a)
  %v = load i32, ptr %a
  ret i32 0
}

; EXPECT: unknown: should initialise
define void @src_unwritten_parameter_gains_alignment(ptr initializes((0, 1)) %p) {
  ret void
}
define void @tgt_unwritten_parameter_gains_alignment(ptr align 2 initializes((0, 1)) %p) {
  ret void
}

; EXPECT: unknown: writable implies
define i32 @src_writable_gains_noalias(ptr writable dereferenceable(4) %p) {
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_writable_gains_noalias(ptr noalias writable dereferenceable(4) %p) {
  %v = load i32, ptr @g
  ret i32 %v
}

; EXPECT: correct
define void @src_writable_gains_noalias_unused(ptr writable dereferenceable(4) %p) {
  ret void
}
define void @tgt_writable_gains_noalias_unused(ptr noalias writable dereferenceable(4) %p) {
  ret void
}

; EXPECT: unknown: writable implies
define i32 @src_neighbour_gains_noalias(ptr writable dereferenceable(4) %p, ptr %q) {
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt_neighbour_gains_noalias(ptr writable dereferenceable(4) %p, ptr noalias %q) {
  %v = load i32, ptr %q
  ret i32 %v
}

; EXPECT: unknown: should initialise
define void @src_unwritten_becomes_readonly(ptr initializes((0, 4)) %p) {
  ret void
}
define void @tgt_unwritten_becomes_readonly(ptr readonly initializes((0, 4)) %p) {
  ret void
}

; EXPECT: unknown: should initialise
define void @src_unwritten_becomes_dead(ptr initializes((0, 4)) %p) {
  ret void
}
define void @tgt_unwritten_becomes_dead(ptr dead_on_return initializes((0, 4)) %p) {
  ret void
}

; EXPECT: unknown: should initialise
define void @src_unwritten_without_effects(ptr initializes((0, 4)) %p) {
  ret void
}
define void @tgt_unwritten_without_effects(ptr initializes((0, 4)) %p) memory(none) {
  ret void
}

; EXPECT: unknown: an argument that is dead
define void @src_dead_argument_is_overwritten(ptr %p) {
  call void @use(ptr dead_on_return writable dereferenceable(4) %p)
  ret void
}
define void @tgt_dead_argument_is_overwritten(ptr %p) {
  call void @use(ptr dead_on_return writable dereferenceable(4) %p)
  store i32 0, ptr %p
  ret void
}

; EXPECT: unknown: depends on
define void @src_store_left_to_callee(ptr initializes((0, 4)) %p) {
  store i32 poison, ptr %p
  call void @use(ptr %p)
  ret void
}
define void @tgt_store_left_to_callee(ptr initializes((0, 4)) %p) {
  call void @use(ptr %p)
  ret void
}

; EXPECT: unknown: depends on
define void @src_store_through_equal_pointer(ptr initializes((0, 4)) %p) {
  %same = icmp eq ptr %p, @g
  call void @llvm.assume(i1 %same)
  store i32 1, ptr @g
  store i32 1, ptr %p
  ret void
}
define void @tgt_store_through_equal_pointer(ptr initializes((0, 4)) %p) {
  %same = icmp eq ptr %p, @g
  call void @llvm.assume(i1 %same)
  store i32 1, ptr @g
  ret void
}

; EXPECT: correct
define void @src_callee_initialises(ptr initializes((0, 4)) %p) {
  %unused = add i32 1, 2
  call void @use(ptr %p)
  ret void
}
define void @tgt_callee_initialises(ptr initializes((0, 4)) %p) {
  call void @use(ptr %p)
  ret void
}

; EXPECT: unknown: depends on
define void @src_freed_unwritten(ptr initializes((0, 4)) %p) {
  store i32 0, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed_unwritten(ptr initializes((0, 4)) %p) {
  call void @free(ptr %p)
  ret void
}

; EXPECT: unknown: depends on
define void @src_unwritten_range_dropped(ptr initializes((0, 4)) %p) {
  ret void
}
define void @tgt_unwritten_range_dropped(ptr %p) {
  ret void
}

; EXPECT: unknown: depends on
define void @src_poison_store_becomes_range(ptr %p) {
  store i32 poison, ptr %p
  ret void
}
define void @tgt_poison_store_becomes_range(ptr initializes((0, 4)) %p) {
  ret void
}

; EXPECT: unknown: depends on
define void @src_poison_store_dropped_with_noalias(ptr initializes((0, 4)) %p) {
  store i32 poison, ptr %p
  ret void
}
define void @tgt_poison_store_dropped_with_noalias(ptr noalias initializes((0, 4)) %p) {
  ret void
}

; EXPECT: unknown: writable implies
define i32 @src_callee_reads_beside_writable(ptr %p, ptr writable dereferenceable(4) %q) {
  %v = call i32 @read(ptr %p)
  ret i32 %v
}
define i32 @tgt_callee_reads_beside_writable(ptr noalias %p, ptr writable dereferenceable(4) %q) {
  %v = call i32 @read(ptr %p)
  ret i32 %v
}

; EXPECT: unknown: depends on
define void @src_undef_store_dropped(ptr initializes((0, 4)) %p) {
  store i32 undef, ptr %p
  ret void
}
define void @tgt_undef_store_dropped(ptr initializes((0, 4)) %p) {
  ret void
}

; EXPECT: incorrect
define i32 @src_range_grows_past_escape(ptr initializes((0, 4)) %p) {
  store i32 0, ptr %p
  store ptr %p, ptr @slot
  %v = call i32 @peek()
  store i64 0, ptr %p
  ret i32 %v
}
define i32 @tgt_range_grows_past_escape(ptr initializes((0, 8)) %p) {
  store i32 0, ptr %p
  store ptr %p, ptr @slot
  %v = call i32 @peek()
  store i64 0, ptr %p
  ret i32 %v
}

; EXPECT: unknown: depends on
define void @src_padding_left_unwritten(ptr initializes((0, 8)) %p) {
  store {i8, i32} {i8 1, i32 2}, ptr %p
  ret void
}
define void @tgt_padding_left_unwritten(ptr initializes((0, 8)) %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %q
  ret void
}

; EXPECT: correct
define void @src_copy_gains_range(ptr byval(i32) %p) {
  ret void
}
define void @tgt_copy_gains_range(ptr byval(i32) initializes((0, 4)) %p) {
  ret void
}

; EXPECT: unknown: depends on
define void @src_unused_gains_noalias(ptr %p, ptr %q) {
  call void @use(ptr %q)
  ret void
}
define void @tgt_unused_gains_noalias(ptr noalias %p, ptr %q) {
  call void @use(ptr %q)
  ret void
}
