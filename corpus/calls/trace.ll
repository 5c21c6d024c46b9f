; Calls are observed in order, as far as their attributes say. Each twin lacks what justifies the pair before it.

declare void @first()
declare void @second()
declare void @take(i32)
declare i32 @ask(i32)
declare fastcc void @fast()
@g = global i32 0

define i32 @twice(i32 noundef %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define weak i32 @weak_twice(i32 noundef %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

; EXPECT: incorrect
define void @src_swapped() {
  call void @first()
  call void @second()
  ret void
}
define void @tgt_swapped() {
  call void @second()
  call void @first()
  ret void
}

; EXPECT: correct
define void @src_sunk_call(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @take(i32 1)
  ret void
b:
  call void @take(i32 2)
  ret void
}
define void @tgt_sunk_call(i1 %c) {
  %v = select i1 %c, i32 1, i32 2
  call void @take(i32 %v)
  ret void
}

; EXPECT: incorrect
define void @src_sunk_call_twin(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @take(i32 1)
  ret void
b:
  call void @take(i32 2)
  ret void
}
define void @tgt_sunk_call_twin(i1 %c) {
  %v = select i1 %c, i32 2, i32 1
  call void @take(i32 %v)
  ret void
}

; EXPECT: correct
define void @src_willreturn() {
  %v = call i32 @ask(i32 1) nounwind willreturn memory(none)
  ret void
}
define void @tgt_willreturn() {
  ret void
}

; EXPECT: incorrect
define void @src_willreturn_twin() {
  %v = call i32 @ask(i32 1) nounwind memory(none)
  ret void
}
define void @tgt_willreturn_twin() {
  ret void
}

; EXPECT: correct
define void @src_nounwind() {
  %v = call i32 @ask(i32 1) nounwind willreturn memory(none)
  ret void
}
define void @tgt_nounwind() {
  ret void
}

; EXPECT: incorrect
define void @src_nounwind_twin() {
  %v = call i32 @ask(i32 1) willreturn memory(none)
  ret void
}
define void @tgt_nounwind_twin() {
  ret void
}

; EXPECT: correct
define void @src_noreturn() {
  call void @first() noreturn
  call void @second()
  ret void
}
define void @tgt_noreturn() {
  call void @first() noreturn
  unreachable
}

; EXPECT: incorrect
define void @src_noreturn_twin() {
  call void @first()
  call void @second()
  ret void
}
define void @tgt_noreturn_twin() {
  call void @first()
  unreachable
}

; EXPECT: correct
define i32 @src_merged_reads() {
  %a = call i32 @ask(i32 1) memory(none)
  store i32 1, ptr @g
  %b = call i32 @ask(i32 1) memory(none)
  %r = xor i32 %a, %b
  ret i32 %r
}
define i32 @tgt_merged_reads() {
  %a = call i32 @ask(i32 1) memory(none)
  store i32 1, ptr @g
  ret i32 0
}

; EXPECT: incorrect
define i32 @src_merged_reads_twin() {
  %a = call i32 @ask(i32 1) memory(read)
  store i32 1, ptr @g
  %b = call i32 @ask(i32 1) memory(read)
  %r = xor i32 %a, %b
  ret i32 %r
}
define i32 @tgt_merged_reads_twin() {
  %a = call i32 @ask(i32 1) memory(read)
  store i32 1, ptr @g
  ret i32 0
}

; Even a pure call may be undefined.
; EXPECT: incorrect
define void @src_invented_call() {
  ret void
}
define void @tgt_invented_call() {
  %v = call i32 @ask(i32 1) nounwind willreturn memory(none)
  ret void
}

; The call may never return.
; EXPECT: incorrect
define void @src_call_before_unreachable() {
  call void @first()
  unreachable
}
define void @tgt_call_before_unreachable() {
  unreachable
}

; EXPECT: incorrect
define void @src_store_seen_by_callee() {
  store i32 1, ptr @g
  call void @first()
  store i32 2, ptr @g
  ret void
}
define void @tgt_store_seen_by_callee() {
  call void @first()
  store i32 2, ptr @g
  ret void
}

; EXPECT: incorrect
define void @src_invented_promise() {
  call void @first()
  ret void
}
define void @tgt_invented_promise() {
  call void @first() nounwind
  ret void
}

; A call in another convention is UB.
; EXPECT: correct
define void @src_convention() {
  call void @fast()
  ret void
}
define void @tgt_convention() {
  unreachable
}

; EXPECT: incorrect
define void @src_convention_twin() {
  call fastcc void @fast()
  ret void
}
define void @tgt_convention_twin() {
  unreachable
}

; EXPECT: correct
define void @src_indirect(ptr %f, ptr %h) {
  %p = select i1 true, ptr %f, ptr %h
  call void %p()
  ret void
}
define void @tgt_indirect(ptr %f, ptr %h) {
  call void %f()
  ret void
}

; EXPECT: incorrect
define void @src_indirect_twin(ptr %f, ptr %h) {
  %p = select i1 true, ptr %f, ptr %h
  call void %p()
  ret void
}
define void @tgt_indirect_twin(ptr %f, ptr %h) {
  call void %h()
  ret void
}

; EXPECT: incorrect
define void @src_lost_musttail() {
  musttail call void @first()
  ret void
}
define void @tgt_lost_musttail() {
  call void @first()
  ret void
}

; A body counts only if it cannot be replaced.
; EXPECT: correct
define i32 @src_inlined(i32 %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}
define i32 @tgt_inlined(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_inlined_twin(i32 %x) {
  %r = call i32 @weak_twice(i32 %x)
  ret i32 %r
}
define i32 @tgt_inlined_twin(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_inlined_wrongly(i32 %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}
define i32 @tgt_inlined_wrongly(i32 %x) {
  %r = shl i32 %x, 2
  ret i32 %r
}

; Each va_arg takes the next argument.
; EXPECT: correct
define i32 @src_variadic(...) {
  %l = alloca ptr
  %m = alloca ptr
  call void @llvm.va_start.p0(ptr %l)
  call void @llvm.va_copy.p0(ptr %m, ptr %l)
  %a = va_arg ptr %l, i32
  %b = va_arg ptr %m, i32
  ret i32 %b
}
define i32 @tgt_variadic(...) {
  %l = alloca ptr
  call void @llvm.va_start.p0(ptr %l)
  %a = va_arg ptr %l, i32
  ret i32 %a
}

; EXPECT: incorrect
define i32 @src_variadic_twin(...) {
  %l = alloca ptr
  %m = alloca ptr
  call void @llvm.va_start.p0(ptr %l)
  call void @llvm.va_copy.p0(ptr %m, ptr %l)
  %a = va_arg ptr %l, i32
  %b = va_arg ptr %l, i32
  ret i32 %b
}
define i32 @tgt_variadic_twin(...) {
  %l = alloca ptr
  call void @llvm.va_start.p0(ptr %l)
  %a = va_arg ptr %l, i32
  ret i32 %a
}

; The attribute and the keyword contradict each other.
; EXPECT: unknown: assembly that has side effects and yet writes nothing
define void @src_assembly_with_effects() {
  call void asm sideeffect "nop", ""() nounwind willreturn memory(none)
  ret void
}
define void @tgt_assembly_with_effects() {
  ret void
}

; EXPECT: correct
define void @src_assembly_without_effects() {
  call void asm "nop", ""() nounwind willreturn memory(none)
  ret void
}
define void @tgt_assembly_without_effects() {
  ret void
}

; EXPECT: unknown: what @first can observe
define void @src_invented_progress() {
  call void @first()
  ret void
}
define void @tgt_invented_progress() {
  call void @first() mustprogress
  ret void
}

declare i8 @llvm.bitreverse.i8(i8)

; EXPECT: unsupported: called in another convention
define i8 @src_convention_of_intrinsic(i8 %x) {
  %r = call i8 @llvm.bitreverse.i8(i8 %x)
  ret i8 %r
}
define i8 @tgt_convention_of_intrinsic(i8 %x) {
  %r = call fastcc i8 @llvm.bitreverse.i8(i8 %x)
  ret i8 %r
}

; EXPECT: correct
define i8 @src_initializes_through_undef(i8 returned %x, ptr noalias %p) {
  %r = call i8 @glance(ptr %p)
  call void @fill(ptr initializes((1, 2)) %p)
  ret i8 %r
}
define i8 @tgt_initializes_through_undef(i8 %x, ptr noalias %p) {
  %r = call i8 @glance(ptr %p)
  call void @fill(ptr initializes((1, 2)) %p)
  ret i8 %r
}
declare i8 @glance(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare void @fill(ptr) nounwind

; EXPECT: unknown: what a call that is run in place initialises
define void @src_intrinsic_initializes(ptr %p) {
  call void @llvm.memset.p0.i64(ptr initializes((0, 1)) %p, i8 0, i64 0, i1 false)
  ret void
}
define void @tgt_intrinsic_initializes(ptr %p) {
  call void @llvm.memset.p0.i64(ptr initializes((1, 2)) %p, i8 0, i64 0, i1 false)
  ret void
}
