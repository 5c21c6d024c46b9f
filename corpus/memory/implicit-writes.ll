; Writes that no instruction makes: on entry for `writable`, and on return for `initializes` and `dead_on_return`.

@g = global i32 0
declare void @use(ptr)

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
