; What LLVM's passes do, by facts that the model has to know or to doubt.
@reader = constant ptr @reads
declare void @any()
declare void @take(ptr)
declare void @set(ptr writeonly captures(none)) nounwind willreturn memory(argmem: write)
declare void @by_value(ptr byval(i64))
declare i8 @reads(ptr) nounwind willreturn memory(read)
declare i32 @personality(...)

; No integer holds the parameter's address, so the second store is elsewhere.
; EXPECT: correct
define i8 @src_noalias_beside_integer(ptr noalias %p, i64 %i) {
  store i8 1, ptr %p
  %q = inttoptr i64 %i to ptr
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_noalias_beside_integer(ptr noalias %p, i64 %i) {
  store i8 1, ptr %p
  %q = inttoptr i64 %i to ptr
  store i8 2, ptr %q
  ret i8 1
}

; Here one does.
; EXPECT: incorrect
define i8 @src_noalias_cast_to_integer(ptr noalias %p, i64 %i) {
  store i8 1, ptr %p
  %a = ptrtoint ptr %p to i64
  %b = add i64 %a, %i
  %q = inttoptr i64 %b to ptr
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_noalias_cast_to_integer(ptr noalias %p, i64 %i) {
  store i8 1, ptr %p
  %a = ptrtoint ptr %p to i64
  %b = add i64 %a, %i
  %q = inttoptr i64 %b to ptr
  store i8 2, ptr %q
  ret i8 1
}

; A tail call does not write the alloca, although that has escaped.
; EXPECT: unknown: a tail call while an alloca has escaped
define i8 @src_tail_spares_stack() {
  %a = alloca i8
  call void @take(ptr %a)
  store i8 1, ptr %a
  tail call void @any()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_tail_spares_stack() {
  %a = alloca i8
  call void @take(ptr %a)
  store i8 1, ptr %a
  tail call void @any()
  ret i8 1
}

; The metadata says that the callee leaves the byte alone.
; EXPECT: unknown: alias metadata on a call
define i8 @src_call_outside_scope(ptr %p) {
  %a = load i8, ptr %p
  call void @any(), !noalias !2
  %b = load i8, ptr %p, !alias.scope !2
  ret i8 %b
}
define i8 @tgt_call_outside_scope(ptr %p) {
  %a = load i8, ptr %p
  call void @any(), !noalias !2
  ret i8 %a
}

; The first load says that the byte never changes.
; EXPECT: unknown: a change to memory that a load calls invariant
define i8 @src_invariant_earlier(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !{}
  call void @any()
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_invariant_earlier(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !{}
  call void @any()
  ret i8 %a
}

; A function without effects neither frees nor synchronises.
; EXPECT: correct
define void @src_effects_on_locals_alone() {
  %a = alloca i8
  call void @set(ptr %a)
  ret void
}
define void @tgt_effects_on_locals_alone() nofree nosync memory(none) {
  %a = alloca i8
  call void @set(ptr %a)
  ret void
}

; To synchronise counts as a write.
; EXPECT: correct
define i8 @src_reader_is_nosync(ptr %p) {
  %v = call i8 @reads(ptr %p)
  ret i8 %v
}
define i8 @tgt_reader_is_nosync(ptr %p) {
  %v = call i8 @reads(ptr %p) nosync
  ret i8 %v
}

; The callee gets a copy.
; EXPECT: correct
define void @src_byval_argument_is_read(ptr %p) {
  call void @by_value(ptr byval(i64) %p)
  ret void
}
define void @tgt_byval_argument_is_read(ptr %p) {
  call void @by_value(ptr byval(i64) readonly captures(none) %p)
  ret void
}

; So does the function.
; EXPECT: correct
define void @src_byval_parameter_is_noalias(ptr byval(i64) %p) {
  store i8 0, ptr %p
  call void @any()
  ret void
}
define void @tgt_byval_parameter_is_noalias(ptr noalias byval(i64) %p) {
  store i8 0, ptr %p
  call void @any()
  ret void
}

; The source is undefined if the callee unwinds.
; EXPECT: correct
define void @src_pad_is_unreachable() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  unreachable
done:
  ret void
}
define void @tgt_pad_is_unreachable() personality ptr @personality {
  call void @any() nounwind
  ret void
}

; Here it is not.
; EXPECT: incorrect
define void @src_pad_is_reachable() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
done:
  ret void
}
define void @tgt_pad_is_reachable() personality ptr @personality {
  call void @any() nounwind
  ret void
}

; The pointer can only be to the function that the target names.
; EXPECT: unknown: an indirect call of a function that writes nothing
define i8 @src_reader_through_table(ptr %p) {
  %f = load ptr, ptr @reader
  %v = call i8 %f(ptr %p)
  ret i8 %v
}
define i8 @tgt_reader_through_table(ptr %p) {
  %v = call i8 @reads(ptr %p)
  ret i8 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
