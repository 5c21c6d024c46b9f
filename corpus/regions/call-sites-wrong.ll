; Calls that differ in their callee, their operands or their attributes.
; The right twins are in call-sites-right.ll.

declare void @use(i8)
declare void @usep(ptr)
declare void @effect()
declare i8 @get()
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare i8 @pure(i8) memory(none) willreturn nounwind
declare i8 @purep(ptr) memory(none) willreturn nounwind
declare i8 @reads(ptr) memory(read) willreturn nounwind
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite) willreturn nounwind
declare i32 @__gxx_personality_v0(...)
declare dereferenceable(4) ptr @place(i8) memory(none) willreturn nounwind

; EXPECT: incorrect
define void @src_asm() {
  call void asm sideeffect "nop", ""()
  ret void
}
define void @tgt_asm() {
  call void asm sideeffect "hlt", ""()
  ret void
}

; EXPECT: incorrect
define i32 @src_asm_constraint(i32 %x) {
  %r = call i32 asm "mov $1, $0", "=r,r"(i32 %x)
  ret i32 %r
}
define i32 @tgt_asm_constraint(i32 %x) {
  %r = call i32 asm "mov $1, $0", "=r,0"(i32 %x)
  ret i32 %r
}

; EXPECT: incorrect
define void @src_asm_invoke() personality ptr @__gxx_personality_v0 {
  invoke void asm sideeffect unwind "nop", ""() to label %a unwind label %b
a:
  ret void
b:
  %l = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %l
}
define void @tgt_asm_invoke() personality ptr @__gxx_personality_v0 {
  invoke void asm sideeffect unwind "hlt", ""() to label %a unwind label %b
a:
  ret void
b:
  %l = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %l
}

; EXPECT: incorrect
define i32 @src_asm_pure(i32 %x) {
  %r = call i32 asm "bswap $0", "=r,0"(i32 %x) memory(none) nounwind willreturn
  ret i32 %r
}
define i32 @tgt_asm_pure(i32 %x) {
  %r = call i32 asm "not $0", "=r,0"(i32 %x) memory(none) nounwind willreturn
  ret i32 %r
}

; EXPECT: incorrect
define void @src_asm_argument(i32 %x) {
  %y = add nsw i32 %x, 1
  call void asm sideeffect "nop", "r"(i32 %y)
  ret void
}
define void @tgt_asm_argument(i32 %x) {
  %y = add nuw i32 %x, 1
  call void asm sideeffect "nop", "r"(i32 %y)
  ret void
}

; EXPECT: incorrect
define half @src_round(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  ret half %r
}
define half @tgt_round(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.downward")
  ret half %r
}

; EXPECT: incorrect
define void @src_bundle(i8 %x) {
  call void @effect() ["deopt"(i8 %x)]
  ret void
}
define void @tgt_bundle(i8 %x) {
  call void @effect() ["deopt"(i8 0)]
  ret void
}

; EXPECT: incorrect
define void @src_callee(ptr %f, ptr %g) {
  call void %f()
  ret void
}
define void @tgt_callee(ptr %f, ptr %g) {
  call void %g()
  ret void
}

; EXPECT: incorrect
define void @src_arg_noundef(i8 %x) {
  call void @use(i8  %x)
  ret void
}
define void @tgt_arg_noundef(i8 %x) {
  call void @use(i8 noundef %x)
  ret void
}

; EXPECT: incorrect
define void @src_arg_nonnull(ptr %x) {
  call void @usep(ptr noundef %x)
  ret void
}
define void @tgt_arg_nonnull(ptr %x) {
  call void @usep(ptr noundef nonnull %x)
  ret void
}

; EXPECT: incorrect
define void @src_arg_or_null(ptr %x) {
  call void @usep(ptr dereferenceable_or_null(4) %x)
  ret void
}
define void @tgt_arg_or_null(ptr %x) {
  call void @usep(ptr dereferenceable(4) %x)
  ret void
}

; EXPECT: incorrect
define i1 @src_arg_poison_fact(ptr %x) {
  call void @usep(ptr nonnull %x)
  %c = icmp eq ptr %x, null
  ret i1 %c
}
define i1 @tgt_arg_poison_fact(ptr %x) {
  call void @usep(ptr nonnull %x)
  %c = icmp eq ptr %x, null
  ret i1 false
}

; EXPECT: incorrect
define i8 @src_result_range() {
  %r = call range(i8 0, 9) i8 @get()
  ret i8 %r
}
define i8 @tgt_result_range() {
  %r = call range(i8 0, 8) i8 @get()
  ret i8 %r
}

; EXPECT: incorrect
define void @src_call_nounwind() {
  call void @effect()
  ret void
}
define void @tgt_call_nounwind() {
  call void @effect() nounwind
  ret void
}

; EXPECT: incorrect
define void @src_pure_new(i8 %x) {
  ret void
}
define void @tgt_pure_new(i8 %x) {
  %r = call i8 @pure(i8 %x)
  ret void
}

; EXPECT: incorrect
define i8 @src_reads_over_store(ptr %p) {
  %a = call i8 @reads(ptr %p)
  store i8 0, ptr %p
  %b = call i8 @reads(ptr %p)
  ret i8 %b
}
define i8 @tgt_reads_over_store(ptr %p) {
  %a = call i8 @reads(ptr %p)
  store i8 0, ptr %p
  %b = call i8 @reads(ptr %p)
  ret i8 %a
}

; EXPECT: incorrect
define i8 @src_pure_after_free(ptr %p) {
  %r = call i8 @purep(ptr dereferenceable(4) %p)
  call void @free(ptr %p)
  ret i8 %r
}
define i8 @tgt_pure_after_free(ptr %p) {
  %r = call i8 @purep(ptr dereferenceable(4) %p)
  call void @free(ptr %p)
  %s = call i8 @purep(ptr dereferenceable(4) %p)
  ret i8 %r
}

; EXPECT: incorrect
define void @src_place_after_free(ptr %p) {
  %r = call ptr @place(i8 0)
  call void @free(ptr %p)
  ret void
}
define void @tgt_place_after_free(ptr %p) {
  %r = call ptr @place(i8 0)
  call void @free(ptr %p)
  %s = call ptr @place(i8 0)
  ret void
}

; EXPECT: incorrect
define void @src_mask_deref(ptr %p) {
  ret void
}
define void @tgt_mask_deref(ptr %p) {
  %q = call dereferenceable(8) ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret void
}

; EXPECT: incorrect
define void @src_mask_deref_arg(ptr %p) {
  ret void
}
define void @tgt_mask_deref_arg(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr dereferenceable_or_null(8) %p, i64 -8)
  ret void
}

; EXPECT: incorrect
define void @src_move(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_move(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; EXPECT: incorrect
define ptr @src_malloc() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt_malloc() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
