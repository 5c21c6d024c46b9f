; An attribute that the target adds is an obligation. Each twin's body breaks it.

declare void @other()
declare void @calm() nounwind willreturn memory(none)
@slot = global ptr null

; EXPECT: correct
define i32 @src_readonly(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_readonly(ptr readonly %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_readonly_twin(ptr %p) {
  %v = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %v
}
define i32 @tgt_readonly_twin(ptr readonly %p) {
  %v = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %v
}

; EXPECT: correct
define i32 @src_writeonly(ptr %p) {
  store i32 0, ptr %p
  ret i32 0
}
define i32 @tgt_writeonly(ptr writeonly %p) {
  store i32 0, ptr %p
  ret i32 0
}

; EXPECT: incorrect
define i32 @src_writeonly_twin(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_writeonly_twin(ptr writeonly %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: correct
define void @src_captures(ptr %p) {
  store ptr null, ptr @slot
  ret void
}
define void @tgt_captures(ptr captures(none) %p) {
  store ptr null, ptr @slot
  ret void
}

; EXPECT: incorrect
define void @src_captures_twin(ptr %p) {
  store ptr %p, ptr @slot
  ret void
}
define void @tgt_captures_twin(ptr captures(none) %p) {
  store ptr %p, ptr @slot
  ret void
}

; EXPECT: correct
define void @src_initializes(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_initializes(ptr initializes((0, 4)) %p) {
  store i32 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_initializes_twin(ptr %p) {
  store i16 0, ptr %p
  ret void
}
define void @tgt_initializes_twin(ptr initializes((0, 4)) %p) {
  store i16 0, ptr %p
  ret void
}

; EXPECT: correct
define void @src_argmem(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_argmem(ptr %p) memory(argmem: write) {
  store i8 0, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_argmem_twin(ptr %p) {
  store i8 0, ptr @slot
  ret void
}
define void @tgt_argmem_twin(ptr %p) memory(argmem: write) {
  store i8 0, ptr @slot
  ret void
}

; EXPECT: correct
define void @src_nounwind() {
  call void @calm()
  ret void
}
define void @tgt_nounwind() nounwind {
  call void @calm()
  ret void
}

; EXPECT: incorrect
define void @src_nounwind_twin() {
  call void @other()
  ret void
}
define void @tgt_nounwind_twin() nounwind {
  call void @other()
  ret void
}

; EXPECT: correct
define void @src_willreturn() {
  call void @calm()
  ret void
}
define void @tgt_willreturn() willreturn {
  call void @calm()
  ret void
}

; EXPECT: incorrect
define void @src_willreturn_twin() {
  call void @other()
  ret void
}
define void @tgt_willreturn_twin() willreturn {
  call void @other()
  ret void
}

; EXPECT: correct
define i8 @src_noundef(i8 %x) {
  %f = freeze i8 %x
  ret i8 %f
}
define noundef i8 @tgt_noundef(i8 %x) {
  %f = freeze i8 %x
  ret i8 %f
}

; EXPECT: incorrect
define i8 @src_noundef_twin(i8 %x) {
  %f = add i8 %x, 0
  ret i8 %f
}
define noundef i8 @tgt_noundef_twin(i8 %x) {
  %f = add i8 %x, 0
  ret i8 %f
}

; EXPECT: correct
define i8 @src_range(i8 %x) {
  %f = and i8 %x, 7
  ret i8 %f
}
define range(i8 0, 8) i8 @tgt_range(i8 %x) {
  %f = and i8 %x, 7
  ret i8 %f
}

; EXPECT: incorrect
define i8 @src_range_twin(i8 %x) {
  %f = and i8 %x, 8
  ret i8 %f
}
define range(i8 0, 8) i8 @tgt_range_twin(i8 %x) {
  %f = and i8 %x, 8
  ret i8 %f
}

; EXPECT: correct
define i8 @src_returned(i8 %x) {
  %f = add i8 %x, 0
  ret i8 %f
}
define i8 @tgt_returned(i8 returned %x) {
  %f = add i8 %x, 0
  ret i8 %f
}

; EXPECT: incorrect
define i8 @src_returned_twin(i8 %x) {
  %f = add i8 %x, 1
  ret i8 %f
}
define i8 @tgt_returned_twin(i8 returned %x) {
  %f = add i8 %x, 1
  ret i8 %f
}

; EXPECT: correct
define void @src_noalias(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %p
  ret void
}
define void @tgt_noalias(ptr noalias %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_noalias_twin(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q
  ret void
}
define void @tgt_noalias_twin(ptr noalias %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q
  ret void
}

; The caller extends the argument as the source says.
; EXPECT: incorrect
define i8 @src_abi(i8 signext %x) {
  ret i8 %x
}
define i8 @tgt_abi(i8 zeroext %x) {
  ret i8 %x
}

; EXPECT: incorrect
define i8 @src_convention(i8 %x) {
  ret i8 %x
}
define fastcc i8 @tgt_convention(i8 %x) {
  ret i8 %x
}

; What is captured is the copy.
; EXPECT: correct
define void @src_byval_copy(ptr byval(i8) %p) {
  store ptr %p, ptr @slot
  ret void
}
define void @tgt_byval_copy(ptr byval(i8) captures(none) %p) {
  store ptr %p, ptr @slot
  ret void
}

; EXPECT: correct
define void @src_bare_address(ptr %p) null_pointer_is_valid {
  store i8 0, ptr %p
  ret void
}
define void @tgt_bare_address(ptr initializes((0, 1)) %p) null_pointer_is_valid {
  store i8 0, ptr %p
  ret void
}

; EXPECT: correct
define ptr @src_valid_null() null_pointer_is_valid {
  ret ptr null
}
define noalias ptr @tgt_valid_null() null_pointer_is_valid {
  ret ptr null
}

; Whether this is UB is disputed.
; EXPECT: unknown: a load from memory that is only for writing
define i32 @src_reads_own_write(ptr %p) {
  store i32 0, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_reads_own_write(ptr writeonly %p) {
  store i32 0, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
