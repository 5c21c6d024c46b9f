; Calls that differ in their callee, their operands or their attributes.
; The wrong twins are in call-sites-wrong.ll, or here if the whole function has no counterexample for them.
; FLAGS: --method=regions

declare void @use(i8)
declare void @usep(ptr)
declare void @effect()
declare i8 @get()
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare i8 @purep(ptr) memory(none) willreturn nounwind
declare i8 @reads(ptr) memory(read) willreturn nounwind
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite) willreturn nounwind
declare i32 @__gxx_personality_v0(...)
declare dereferenceable(4) ptr @place(i8) memory(none) willreturn nounwind

; EXPECT: correct
define void @src_asm() {
  call void asm sideeffect "nop", ""()
  ret void
}
define void @tgt_asm() {
  call void asm sideeffect "nop", ""()
  ret void
}

; EXPECT: correct
define i32 @src_asm_constraint(i32 %x) {
  %r = call i32 asm "mov $1, $0", "=r,r"(i32 %x)
  ret i32 %r
}
define i32 @tgt_asm_constraint(i32 %x) {
  %r = call i32 asm "mov $1, $0", "=r,r"(i32 %x)
  ret i32 %r
}

; EXPECT: correct
define void @src_asm_invoke() personality ptr @__gxx_personality_v0 {
  invoke void asm sideeffect unwind "nop", ""() to label %a unwind label %b
a:
  ret void
b:
  %l = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %l
}
define void @tgt_asm_invoke() personality ptr @__gxx_personality_v0 {
  invoke void asm sideeffect unwind "nop", ""() to label %a unwind label %b
a:
  ret void
b:
  %l = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %l
}

; EXPECT: correct
define i32 @src_asm_pure(i32 %x) {
  %r = call i32 asm "bswap $0", "=r,0"(i32 %x) memory(none) nounwind willreturn
  ret i32 %r
}
define i32 @tgt_asm_pure(i32 %x) {
  %r = call i32 asm "bswap $0", "=r,0"(i32 %x) memory(none) nounwind willreturn
  ret i32 %r
}

; EXPECT: correct
define void @src_asm_argument(i32 %x) {
  %y = add nsw i32 %x, 1
  call void asm sideeffect "nop", "r"(i32 %y)
  ret void
}
define void @tgt_asm_argument(i32 %x) {
  %y = add  i32 %x, 1
  call void asm sideeffect "nop", "r"(i32 %y)
  ret void
}

; EXPECT: unknown: no step fits
define i1 @src_type_test_wrong(ptr %p) {
  %r = call i1 @llvm.type.test(ptr %p, metadata !"a")
  ret i1 %r
}
define i1 @tgt_type_test_wrong(ptr %p) {
  %r = call i1 @llvm.type.test(ptr %p, metadata !"b")
  ret i1 %r
}

; EXPECT: correct
define i1 @src_type_test(ptr %p) {
  %r = call i1 @llvm.type.test(ptr %p, metadata !"a")
  ret i1 %r
}
define i1 @tgt_type_test(ptr %p) {
  %r = call i1 @llvm.type.test(ptr %p, metadata !"a")
  ret i1 %r
}

; EXPECT: unknown: no step fits
define i64 @src_reg_wrong() {
  %r = call i64 @llvm.read_register.i64(metadata !2)
  ret i64 %r
}
define i64 @tgt_reg_wrong() {
  %r = call i64 @llvm.read_register.i64(metadata !3)
  ret i64 %r
}

; EXPECT: correct
define i64 @src_reg() {
  %r = call i64 @llvm.read_register.i64(metadata !2)
  ret i64 %r
}
define i64 @tgt_reg() {
  %r = call i64 @llvm.read_register.i64(metadata !2)
  ret i64 %r
}

; EXPECT: correct
define half @src_round(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  ret half %r
}
define half @tgt_round(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  ret half %r
}

; EXPECT: correct
define void @src_bundle(i8 %x) {
  call void @effect() ["deopt"(i8 %x)]
  ret void
}
define void @tgt_bundle(i8 %x) {
  call void @effect() ["deopt"(i8 %x)]
  ret void
}

; EXPECT: correct
define void @src_callee(ptr %f, ptr %g) {
  call void %f()
  ret void
}
define void @tgt_callee(ptr %f, ptr %g) {
  call void %f()
  ret void
}

; EXPECT: unknown: no step fits
define void @src_zeroext_wrong(i8 %x) {
  call void @use(i8 zeroext %x)
  ret void
}
define void @tgt_zeroext_wrong(i8 %x) {
  call void @use(i8 signext %x)
  ret void
}

; EXPECT: correct
define void @src_zeroext(i8 %x) {
  call void @use(i8 zeroext %x)
  ret void
}
define void @tgt_zeroext(i8 %x) {
  call void @use(i8 zeroext %x)
  ret void
}

; EXPECT: correct
define void @src_arg_noundef(i8 %x) {
  call void @use(i8  %x)
  ret void
}
define void @tgt_arg_noundef(i8 %x) {
  call void @use(i8  %x)
  ret void
}

; EXPECT: correct
define void @src_arg_nonnull(ptr %x) {
  call void @usep(ptr noundef %x)
  ret void
}
define void @tgt_arg_nonnull(ptr %x) {
  call void @usep(ptr  %x)
  ret void
}

; EXPECT: correct
define void @src_arg_or_null(ptr %x) {
  call void @usep(ptr dereferenceable_or_null(4) %x)
  ret void
}
define void @tgt_arg_or_null(ptr %x) {
  call void @usep(ptr dereferenceable_or_null(2) %x)
  ret void
}

; EXPECT: correct
define i1 @src_arg_poison_fact(ptr %x) {
  call void @usep(ptr nonnull %x)
  %c = icmp eq ptr %x, null
  ret i1 %c
}
define i1 @tgt_arg_poison_fact(ptr %x) {
  call void @usep(ptr nonnull %x)
  %c = icmp eq ptr %x, null
  ret i1 %c
}

; EXPECT: correct
define i8 @src_result_range() {
  %r = call range(i8 0, 9) i8 @get()
  ret i8 %r
}
define i8 @tgt_result_range() {
  %r = call  i8 @get()
  ret i8 %r
}

; EXPECT: correct
define void @src_call_nounwind() {
  call void @effect()
  ret void
}
define void @tgt_call_nounwind() {
  call void @effect()
  ret void
}

; EXPECT: correct
define void @src_pure_new(i8 %x) {
  ret void
}
define void @tgt_pure_new(i8 %x) {
  ret void
}

; EXPECT: correct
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
  ret i8 %b
}

; EXPECT: correct
define i8 @src_pure_after_free(ptr %p) {
  %r = call i8 @purep(ptr dereferenceable(4) %p)
  call void @free(ptr %p)
  ret i8 %r
}
define i8 @tgt_pure_after_free(ptr %p) {
  %r = call i8 @purep(ptr dereferenceable(4) %p)
  call void @free(ptr %p)
  ret i8 %r
}

; EXPECT: correct
define void @src_place_after_free(ptr %p) {
  %r = call ptr @place(i8 0)
  call void @free(ptr %p)
  ret void
}
define void @tgt_place_after_free(ptr %p) {
  %r = call ptr @place(i8 0)
  call void @free(ptr %p)
  ret void
}

; EXPECT: correct
define void @src_mask_deref(ptr %p) {
  ret void
}
define void @tgt_mask_deref(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret void
}

; EXPECT: correct
define void @src_mask_deref_arg(ptr %p) {
  ret void
}
define void @tgt_mask_deref_arg(ptr %p) {
  ret void
}

; EXPECT: unknown: no step fits
define void @src_invariant_start_wrong(ptr noundef %p) {
  call void @llvm.sideeffect()
  store i8 1, ptr %p
  ret void
}
define void @tgt_invariant_start_wrong(ptr noundef %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  store i8 1, ptr %p
  ret void
}

; EXPECT: correct
define void @src_invariant_start(ptr noundef %p) {
  call void @llvm.sideeffect()
  store i8 1, ptr %p
  ret void
}
define void @tgt_invariant_start(ptr noundef %p) {
  call void @llvm.sideeffect()
  store i8 1, ptr %p
  ret void
}

; EXPECT: unknown: no step fits
define void @src_invariant_size_wrong(ptr noundef %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  ret void
}
define void @tgt_invariant_size_wrong(ptr noundef %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 2, ptr %p)
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  ret void
}

; EXPECT: correct
define void @src_invariant_size(ptr noundef %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  ret void
}
define void @tgt_invariant_size(ptr noundef %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  ret void
}

; EXPECT: unknown: no step fits
define void @src_restore_wrong(i32 noundef %n) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  %t = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %t)
  store i8 0, ptr %a
  call void @usep(ptr %a)
  ret void
}
define void @tgt_restore_wrong(i32 noundef %n) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  %t = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %s)
  store i8 0, ptr %a
  call void @usep(ptr %a)
  ret void
}

; EXPECT: correct
define void @src_restore(i32 noundef %n) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  %t = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %t)
  store i8 0, ptr %a
  call void @usep(ptr %a)
  ret void
}
define void @tgt_restore(i32 noundef %n) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  %t = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %t)
  store i8 0, ptr %a
  call void @usep(ptr %a)
  ret void
}

; EXPECT: unknown: no step fits
define void @src_sideeffect_wrong() mustprogress {
  br label %l
l:
  call void @llvm.sideeffect()
  br label %l
}
define void @tgt_sideeffect_wrong() mustprogress {
  br label %l
l:
  call void @llvm.donothing()
  br label %l
}

; EXPECT: correct
define void @src_sideeffect() mustprogress {
  br label %l
l:
  call void @llvm.sideeffect()
  br label %l
}
define void @tgt_sideeffect() mustprogress {
  br label %l
l:
  call void @llvm.sideeffect()
  br label %l
}

; EXPECT: correct
define void @src_move(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_move(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; EXPECT: correct
define ptr @src_malloc() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt_malloc() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

!2 = !{!"sp"}
!3 = !{!"fp"}
