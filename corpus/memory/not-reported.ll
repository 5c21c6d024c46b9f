; Differences that rest on a detail of the model. Each has a twin that is wrong by any reading.

@table = global [4 x i32] zeroinitializer, align 16
@callback = global ptr null
@methods = unnamed_addr constant [2 x ptr] [ptr @write, ptr @type]
@type = external constant ptr

declare void @write(ptr)
declare i8 @pick()
declare ptr @make()
declare i8 @guess(i8) speculatable nounwind memory(none)
declare ptr @aligned(i64 allocalign)
declare void @fill(ptr captures(none)) memory(argmem: readwrite)

define i32 @read_cell(ptr noalias %cell) {
  %v = load i32, ptr %cell
  ret i32 %v
}
define i64 @identity(i64 %x) {
  ret i64 %x
}

; If %out points to the unused lane, the wide load breaks the promise of noalias.
; EXPECT: unknown: the only difference found depends on a load that overlaps a noalias parameter
define void @src_unused_lane_is_written(ptr noalias %out) {
  %v = load i32, ptr getelementptr (i32, ptr @table, i64 1)
  store i32 %v, ptr %out
  ret void
}
define void @tgt_unused_lane_is_written(ptr noalias %out) {
  %wide = load <2 x i32>, ptr @table
  %v = extractelement <2 x i32> %wide, i32 1
  store i32 %v, ptr %out
  ret void
}

; EXPECT: incorrect: memory mismatch
define void @src_another_lane_is_stored(ptr noalias %out) {
  %v = load i32, ptr getelementptr (i32, ptr @table, i64 1)
  store i32 %v, ptr %out
  ret void
}
define void @tgt_another_lane_is_stored(ptr noalias %out) {
  %wide = load <2 x i32>, ptr @table
  %v = extractelement <2 x i32> %wide, i32 0
  store i32 %v, ptr %out
  ret void
}

; EXPECT: unknown: spare bits
define i3 @src_short_vector_loaded_as_an_integer(ptr %p) {
  %v = load <3 x i1>, ptr %p
  %r = bitcast <3 x i1> %v to i3
  ret i3 %r
}
define i3 @tgt_short_vector_loaded_as_an_integer(ptr %p) {
  %r = load i3, ptr %p
  ret i3 %r
}

; EXPECT: incorrect: value mismatch
define i3 @src_short_vector_loaded_and_negated(ptr %p) {
  %v = load <3 x i1>, ptr %p
  %r = bitcast <3 x i1> %v to i3
  ret i3 %r
}
define i3 @tgt_short_vector_loaded_and_negated(ptr %p) {
  %v = load i3, ptr %p
  %r = sub i3 0, %v
  ret i3 %r
}

; EXPECT: bounded
define <3 x i8> @src_shuffles_merged(<2 x i8> %v) {
  %a = shufflevector <2 x i8> %v, <2 x i8> poison, <3 x i32> <i32 0, i32 1, i32 0>
  %r = shufflevector <3 x i8> %a, <3 x i8> poison, <3 x i32> <i32 2, i32 1, i32 0>
  ret <3 x i8> %r
}
define <3 x i8> @tgt_shuffles_merged(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <3 x i32> <i32 0, i32 1, i32 0>
  ret <3 x i8> %r
}

; EXPECT: incorrect: value mismatch
define <3 x i8> @src_shuffles_merged_wrongly(<2 x i8> %v) {
  %a = shufflevector <2 x i8> %v, <2 x i8> poison, <3 x i32> <i32 0, i32 1, i32 0>
  %r = shufflevector <3 x i8> %a, <3 x i8> poison, <3 x i32> <i32 2, i32 1, i32 0>
  ret <3 x i8> %r
}
define <3 x i8> @tgt_shuffles_merged_wrongly(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <3 x i32> <i32 0, i32 0, i32 1>
  ret <3 x i8> %r
}

; EXPECT: unknown: no function of that type
define double @src_indirect_call_promoted(double %x) {
  %f = load ptr, ptr @callback
  %r = call double %f(double %x)
  ret double %r
}
define double @tgt_indirect_call_promoted(double %x) {
  %f = load ptr, ptr @callback
  %is_known = icmp eq ptr %f, @identity
  br i1 %is_known, label %direct, label %indirect
direct:
  %bits = bitcast double %x to i64
  %known = call i64 @identity(i64 %bits)
  %back = bitcast i64 %known to double
  ret double %back
indirect:
  %r = call double %f(double %x)
  ret double %r
}

; EXPECT: incorrect
define i64 @src_indirect_call_promoted_for_the_others(i64 %x) {
  %f = load ptr, ptr @callback
  %r = call i64 %f(i64 %x)
  ret i64 %r
}
define i64 @tgt_indirect_call_promoted_for_the_others(i64 %x) {
  %f = load ptr, ptr @callback
  %is_other = icmp ne ptr %f, @identity
  br i1 %is_other, label %direct, label %indirect
direct:
  ret i64 %x
indirect:
  %r = call i64 %f(i64 %x)
  ret i64 %r
}

; A noalias parameter means nothing in a callee that writes nothing.
; EXPECT: incorrect
define i32 @src_inlined_reader_hoisted(ptr %p) {
  call void @write(ptr %p)
  %v = call i32 @read_cell(ptr %p)
  ret i32 %v
}
define i32 @tgt_inlined_reader_hoisted(ptr %p) {
  %v = load i32, ptr %p
  call void @write(ptr %p)
  ret i32 %v
}

; EXPECT: unknown: which objects an integer can point to
define <2 x i8> @src_loads_merged_where_null_is_valid(ptr addrspace(3) %p) {
  %next = getelementptr i8, ptr addrspace(3) %p, i32 1
  %a = load i8, ptr addrspace(3) %p
  %b = load i8, ptr addrspace(3) %next
  %low = insertelement <2 x i8> poison, i8 %a, i32 0
  %r = insertelement <2 x i8> %low, i8 %b, i32 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_loads_merged_where_null_is_valid(ptr addrspace(3) %p) {
  %r = load <2 x i8>, ptr addrspace(3) %p, align 1
  ret <2 x i8> %r
}

; EXPECT: incorrect: new undefined behaviour
define i8 @src_load_widened_where_null_is_valid(ptr addrspace(3) %p) {
  %r = load i8, ptr addrspace(3) %p
  ret i8 %r
}
define i8 @tgt_load_widened_where_null_is_valid(ptr addrspace(3) %p) {
  %wide = load <2 x i8>, ptr addrspace(3) %p, align 1
  %r = extractelement <2 x i8> %wide, i32 0
  ret i8 %r
}

; EXPECT: unknown: 'returned'
define i8 @src_undef_called_returned(i8 noundef %x) {
  ret i8 undef
}
define i8 @tgt_undef_called_returned(i8 noundef returned %x) {
  ret i8 undef
}

; EXPECT: incorrect: new undefined behaviour
define i8 @src_zero_called_returned(i8 noundef %x) {
  ret i8 0
}
define i8 @tgt_zero_called_returned(i8 noundef returned %x) {
  ret i8 0
}

; EXPECT: correct
define i8 @src_pure_call_made_direct(ptr %f) {
  %known = select i1 true, ptr @pick, ptr %f
  %r = call i8 %known() memory(none)
  ret i8 %r
}
define i8 @tgt_pure_call_made_direct(ptr %f) {
  %r = call i8 @pick() memory(none)
  ret i8 %r
}

; EXPECT: unknown: a speculatable call that does not return
define i8 @src_speculatable_call_hoisted(i1 noundef %c) {
  br i1 %c, label %yes, label %no
yes:
  %v = call i8 @guess(i8 1)
  ret i8 %v
no:
  ret i8 0
}
define i8 @tgt_speculatable_call_hoisted(i1 noundef %c) {
  %v = call i8 @guess(i8 1)
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}

; EXPECT: unknown: allocalign
define ptr @src_alignment_from_allocalign() {
  %p = call ptr @aligned(i64 32)
  ret ptr %p
}
define ptr @tgt_alignment_from_allocalign() {
  %p = call align 32 ptr @aligned(i64 32)
  ret ptr %p
}

; EXPECT: unknown: tell a temporary
define void @src_call_slot_has_escaped() {
  %kept = alloca i64
  %slot = alloca i64
  call void @write(ptr %kept)
  store i64 0, ptr %kept
  store i64 0, ptr %slot
  call void @fill(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %kept, ptr %slot, i64 8, i1 false)
  ret void
}
define void @tgt_call_slot_has_escaped() {
  %kept = alloca i64
  call void @write(ptr %kept)
  store i64 0, ptr %kept
  call void @fill(ptr %kept)
  ret void
}

; EXPECT: unknown: changes under an atomic or volatile access
define void @src_volatile_value_stored_back(ptr %p) {
  %v = load volatile i32, ptr %p
  store i32 %v, ptr %p
  ret void
}
define void @tgt_volatile_value_stored_back(ptr %p) {
  %v = load volatile i32, ptr %p
  ret void
}

; EXPECT: incorrect: memory mismatch
define void @src_volatile_value_incremented(ptr %p) {
  %v = load volatile i32, ptr %p
  %next = add i32 %v, 1
  store i32 %next, ptr %p
  ret void
}
define void @tgt_volatile_value_incremented(ptr %p) {
  %v = load volatile i32, ptr %p
  ret void
}

; The target's local has to avoid the blocks that the source finds through its own.
; EXPECT: unknown: may be merged
define void @src_table_found_in_a_local() {
  %object = alloca ptr
  call void @write(ptr %object)
  %found = load ptr, ptr %object
  %is_known = icmp eq ptr %found, @methods
  call void @llvm.assume(i1 %is_known)
  %method = load ptr, ptr %found
  call void %method(ptr %object)
  ret void
}
define void @tgt_table_found_in_a_local() {
  %object = alloca ptr
  call void @write(ptr %object)
  %found = load ptr, ptr %object
  %is_known = icmp eq ptr %found, @methods
  call void @llvm.assume(i1 %is_known)
  %method = load ptr, ptr @methods
  call void %method(ptr %object)
  ret void
}

; EXPECT: correct
define ptr @src_noalias_call_duplicated(ptr %f) {
  %r = call noalias ptr %f()
  store i8 1, ptr %r
  ret ptr %r
}
define ptr @tgt_noalias_call_duplicated(ptr %f) {
  %is_known = icmp eq ptr %f, @make
  br i1 %is_known, label %direct, label %indirect
direct:
  %known = call noalias ptr @make()
  store i8 1, ptr %known
  ret ptr %known
indirect:
  %r = call noalias ptr %f()
  store i8 1, ptr %r
  ret ptr %r
}

; EXPECT: incorrect: memory mismatch
define ptr @src_noalias_call_duplicated_without_its_store(ptr %f) {
  %r = call noalias ptr %f()
  store i8 1, ptr %r
  ret ptr %r
}
define ptr @tgt_noalias_call_duplicated_without_its_store(ptr %f) {
  %is_known = icmp eq ptr %f, @make
  br i1 %is_known, label %direct, label %indirect
direct:
  %known = call noalias ptr @make()
  store i8 1, ptr %known
  ret ptr %known
indirect:
  %r = call noalias ptr %f()
  ret ptr %r
}
