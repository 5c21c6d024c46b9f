; Attributes on calls that are run in place: intrinsics and bodies.
target triple = "x86_64-unknown-linux-gnu"
declare void @any()
declare void @use(ptr)
declare i64 @strlen(ptr)
declare ptr @malloc(i64)
declare i32 @statistics() memory(inaccessiblemem: read) nounwind willreturn

define internal void @calls_any() {
  call void @any()
  ret void
}
define internal void @claims_to_be_pure(ptr %p) memory(none) {
  store i32 0, ptr %p
  ret void
}
define internal void @clear(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_noalias_destination(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_noalias_destination(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_noalias_source(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_noalias_source(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr noalias %q, i64 8, i1 false)
  ret void
}

; EXPECT: correct
define void @src_noalias_makes_a_memcpy(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_noalias_makes_a_memcpy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr noalias %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT: correct
define void @src_noalias_of_distinct_blocks(ptr noalias %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_noalias_of_distinct_blocks(ptr noalias %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_readonly_destination(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_readonly_destination(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr readonly %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_readnone_source(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_readnone_source(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr readnone %q, i64 8, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_writeonly_source(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_writeonly_source(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr writeonly %q, i64 8, i1 false)
  ret void
}

; EXPECT: correct
define void @src_true_attributes(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_true_attributes(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr nofree writeonly captures(none) %p, ptr nofree readonly captures(none) %q, i64 8, i1 false) nosync norecurse memory(argmem: readwrite)
  ret void
}

; EXPECT: incorrect
define void @src_no_argument_memory(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_no_argument_memory(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false) memory(readwrite, argmem: none)
  ret void
}

; EXPECT: incorrect
define void @src_no_reads(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_no_reads(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false) memory(write)
  ret void
}

; EXPECT: unknown: an argument that the call declares dead
define void @src_dead_destination(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_dead_destination(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr dead_on_return %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT: unknown: what a call that is run in place initialises
define void @src_initializes_too_much(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_initializes_too_much(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr initializes((0, 16)) %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT: correct
define void @src_initializes_kept(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr initializes((0, 8)) %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_initializes_kept(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr initializes((0, 8)) %p, ptr %q, i64 8, i1 false) nounwind
  ret void
}

; EXPECT: incorrect
define <2 x i32> @src_masked_load_without_memory(ptr %p, <2 x i1> %m) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> %m, <2 x i32> zeroinitializer)
  ret <2 x i32> %v
}
define <2 x i32> @tgt_masked_load_without_memory(ptr %p, <2 x i1> %m) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> %m, <2 x i32> zeroinitializer) memory(none)
  ret <2 x i32> %v
}

; EXPECT: incorrect
define ptr @src_mask_does_not_capture(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_mask_does_not_capture(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr captures(none) %p, i64 -8)
  ret ptr %r
}

; EXPECT: incorrect
define ptr @src_mask_is_fresh(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_mask_is_fresh(ptr %p) {
  %r = call noalias ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}

; EXPECT: incorrect
define ptr @src_mask_has_a_size(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_mask_has_a_size(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8) allocsize(1)
  ret ptr %r
}

; EXPECT: incorrect
define i8 @src_shift_makes_no_poison(i8 %x) {
  %r = call i8 @llvm.ushl.sat.i8(i8 1, i8 %x)
  ret i8 0
}
define i8 @tgt_shift_makes_no_poison(i8 %x) {
  %r = call i8 @llvm.ushl.sat.i8(i8 1, i8 %x) nocreateundeforpoison
  ret i8 0
}

; EXPECT: incorrect
define void @src_volatile_fill_never_returns(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true)
  ret void
}
define void @tgt_volatile_fill_never_returns(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true) noreturn
  ret void
}

; EXPECT: unknown: a callee that does what
define void @src_volatile_fill_is_nosync(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true)
  ret void
}
define void @tgt_volatile_fill_is_nosync(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true) nosync
  ret void
}

; EXPECT: incorrect
define void @src_body_writes_nothing(ptr %p) {
  call void @clear(ptr %p)
  ret void
}
define void @tgt_body_writes_nothing(ptr %p) {
  call void @clear(ptr %p) memory(read)
  ret void
}

; EXPECT: correct
define void @src_body_keeps_its_word(ptr %p) {
  call void @clear(ptr %p)
  ret void
}
define void @tgt_body_keeps_its_word(ptr %p) {
  call void @clear(ptr writeonly captures(none) %p) nofree nosync nounwind willreturn memory(argmem: write)
  ret void
}

; EXPECT: correct
define void @src_fake_use_split({ i8, ptr } %x) {
  call void (...) @llvm.fake.use({ i8, ptr } %x)
  ret void
}
define void @tgt_fake_use_split({ i8, ptr } %x) {
  %a = extractvalue { i8, ptr } %x, 0
  call void (...) @llvm.fake.use(i8 %a)
  %b = extractvalue { i8, ptr } %x, 1
  call void (...) @llvm.fake.use(ptr %b)
  ret void
}

; EXPECT: correct
define i1 @src_argument_is_no_constant(i32 %x) {
  %r = call i1 @llvm.is.constant.i32(i32 %x)
  ret i1 %r
}
define i1 @tgt_argument_is_no_constant(i32 %x) {
  ret i1 false
}

; EXPECT: unknown: whether a value is known to be constant
define i1 @src_argument_is_a_constant(i32 %x) {
  %r = call i1 @llvm.is.constant.i32(i32 %x)
  ret i1 %r
}
define i1 @tgt_argument_is_a_constant(i32 %x) {
  ret i1 true
}

; EXPECT: incorrect
define i1 @src_literal_is_no_constant(i32 %x) {
  %r = call i1 @llvm.is.constant.i32(i32 5)
  ret i1 %r
}
define i1 @tgt_literal_is_no_constant(i32 %x) {
  ret i1 false
}

; EXPECT: unknown: llvm.objectsize
define i64 @src_size_of_null_is_unknown() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 true, i1 false)
  ret i64 %r
}
define i64 @tgt_size_of_null_is_unknown() {
  ret i64 0
}

; Two addresses may well lie in different blocks.
; EXPECT: unknown: the storage of a pointer without a block
define i32 @src_separate_addresses(i64 %a, i64 %b) {
  %p = inttoptr i64 %a to ptr
  %q = inttoptr i64 %b to ptr
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %q)]
  ret i32 0
}
define i32 @tgt_separate_addresses(i64 %a, i64 %b) {
  %p = inttoptr i64 %a to ptr
  %q = inttoptr i64 %b to ptr
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %q)]
  ret i32 1
}

; EXPECT: incorrect
define void @src_body_unwinds_at_site() {
  call void @calls_any()
  ret void
}
define void @tgt_body_unwinds_at_site() {
  call void @calls_any() nounwind
  ret void
}

; EXPECT: incorrect
define void @src_body_unwinds_in_function() {
  call void @calls_any()
  ret void
}
define void @tgt_body_unwinds_in_function() nounwind {
  call void @calls_any()
  ret void
}

; EXPECT: correct
define void @src_outlined(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_outlined(ptr %p) {
  call void @clear(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @src_outlined_with_false_attributes(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_outlined_with_false_attributes(ptr %p) {
  call void @claims_to_be_pure(ptr %p)
  ret void
}

; Target-specific state is still allowed.
; EXPECT: incorrect
define void @src_inaccessible_memory_alone_at_site() {
  call void @any()
  ret void
}
define void @tgt_inaccessible_memory_alone_at_site() {
  call void @any() memory(readwrite, inaccessiblemem: none)
  ret void
}

; EXPECT: incorrect
define void @src_inaccessible_memory_alone_in_function() {
  call void @any()
  ret void
}
define void @tgt_inaccessible_memory_alone_in_function() memory(readwrite, inaccessiblemem: none) {
  call void @any()
  ret void
}

; EXPECT: incorrect
define i32 @src_inaccessible_memory_across_malloc(ptr %out) {
  %a = call i32 @statistics()
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr %out
  %b = call i32 @statistics()
  ret i32 %b
}
define i32 @tgt_inaccessible_memory_across_malloc(ptr %out) {
  %a = call i32 @statistics()
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr %out
  %b = call i32 @statistics()
  ret i32 %a
}

; EXPECT: incorrect
define i64 @src_tail_reads_byval_parameter(ptr byval(i32) %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt_tail_reads_byval_parameter(ptr byval(i32) %p) {
  %n = tail call i64 @strlen(ptr %p)
  ret i64 %n
}

; EXPECT: unknown: what @use can observe
define void @src_tail_reads_variable_arguments(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  call void @use(ptr %list)
  ret void
}
define void @tgt_tail_reads_variable_arguments(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  tail call void @use(ptr %list)
  ret void
}

; EXPECT: unknown: a va_list that is smaller
define void @src_list_too_small(...) {
  %list = alloca [24 x i8]
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}
define void @tgt_list_too_small(...) {
  %list = alloca [8 x i8]
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

; EXPECT: unknown: llvm.stacksave
define ptr @src_stack_pointer_is_no_constant() {
  %saved = call ptr @llvm.stacksave.p0()
  ret ptr %saved
}
define ptr @tgt_stack_pointer_is_no_constant() {
  %saved = call ptr @llvm.stacksave.p0()
  ret ptr getelementptr (i8, ptr null, i64 1)
}

; EXPECT: unknown: what an intrinsic does to its argument
define void @src_marker_without_effects() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @use(ptr %p)
  ret void
}
define void @tgt_marker_without_effects() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p) memory(none)
  call void @use(ptr %p)
  ret void
}

; EXPECT: unknown: llvm.memset.inline
define void @src_fill_by_value(ptr %p) {
  call void @llvm.memset.inline.p0.i64(ptr %p, i8 0, i64 64, i1 false)
  ret void
}
define void @tgt_fill_by_value(ptr %p) {
  call void @llvm.memset.inline.p0.i64(ptr byval(i32) %p, i8 0, i64 64, i1 false)
  ret void
}

; EXPECT: unknown: may now call the library
define void @src_fill_no_longer_inline(ptr %p) {
  call void @llvm.memset.inline.p0.i64(ptr %p, i8 0, i64 64, i1 false)
  ret void
}
define void @tgt_fill_no_longer_inline(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 64, i1 false)
  ret void
}

; EXPECT: correct
define void @src_fill_made_inline(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 64, i1 false)
  ret void
}
define void @tgt_fill_made_inline(ptr %p) {
  call void @llvm.memset.inline.p0.i64(ptr %p, i8 0, i64 64, i1 false)
  ret void
}
