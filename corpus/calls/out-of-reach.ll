; Memory that aliasing rules keep a callee from, although it has the block. Each right pair has a wrong twin.

@g = global i32 0, align 4
declare void @u()
declare void @nu() nounwind
declare void @nc(ptr captures(none))
declare ptr @getp()
declare i32 @rd(ptr) memory(read) nounwind willreturn
declare void @am(ptr) memory(argmem: readwrite) nounwind willreturn
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc" memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @longjmp(ptr, i32) noreturn nounwind
declare void @abort() noreturn nounwind
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn

; EXPECT: correct
define i32 @src_load_over_lent(ptr noalias %m, ptr %q) {
  %a = load i32, ptr %q
  call void @am(ptr %m)
  %b = load i32, ptr %q
  ret i32 %b
}
define i32 @tgt_load_over_lent(ptr noalias %m, ptr %q) {
  %a = load i32, ptr %q
  call void @am(ptr %m)
  %b = load i32, ptr %q
  ret i32 %a
}

; EXPECT: incorrect
define i32 @src_load_over_lent_twin(ptr %m, ptr %q) {
  %a = load i32, ptr %q
  call void @am(ptr %m)
  %b = load i32, ptr %q
  ret i32 %b
}
define i32 @tgt_load_over_lent_twin(ptr %m, ptr %q) {
  %a = load i32, ptr %q
  call void @am(ptr %m)
  %b = load i32, ptr %q
  ret i32 %a
}

; EXPECT: unknown: the only difference found
define i32 @src_reader_over_store(ptr noalias %m, ptr %q) {
  %a = call i32 @peek(ptr %m)
  store i32 1, ptr %q
  %b = call i32 @peek(ptr %m)
  ret i32 %b
}
define i32 @tgt_reader_over_store(ptr noalias %m, ptr %q) {
  %a = call i32 @peek(ptr %m)
  store i32 1, ptr %q
  %b = call i32 @peek(ptr %m)
  ret i32 %a
}

; EXPECT: incorrect
define i32 @src_reader_over_store_twin(ptr noalias %m) {
  %a = call i32 @peek(ptr %m)
  store i32 1, ptr %m
  %b = call i32 @peek(ptr %m)
  ret i32 %b
}
define i32 @tgt_reader_over_store_twin(ptr noalias %m) {
  %a = call i32 @peek(ptr %m)
  store i32 1, ptr %m
  %b = call i32 @peek(ptr %m)
  ret i32 %a
}

; EXPECT: unknown: can observe
define i32 @src_reader_over_lent(ptr noalias %p) {
  call void @am(ptr captures(none) %p)
  %b = call i32 @rd(ptr null)
  ret i32 %b
}
define i32 @tgt_reader_over_lent(ptr noalias %p) {
  %b = call i32 @rd(ptr null)
  call void @am(ptr captures(none) %p)
  ret i32 %b
}

; EXPECT: incorrect
define i32 @src_reader_over_lent_twin(ptr %p) {
  call void @am(ptr captures(none) %p)
  %b = call i32 @rd(ptr null)
  ret i32 %b
}
define i32 @tgt_reader_over_lent_twin(ptr %p) {
  %b = call i32 @rd(ptr null)
  call void @am(ptr captures(none) %p)
  ret i32 %b
}

; EXPECT: unknown: can observe
define i32 @src_tagged_reader(ptr %p) {
  %a = call i32 @rd(ptr %p), !tbaa !1
  store float 1.0, ptr @g, !tbaa !2
  %b = call i32 @rd(ptr %p), !tbaa !1
  ret i32 %b
}
define i32 @tgt_tagged_reader(ptr %p) {
  %a = call i32 @rd(ptr %p), !tbaa !1
  store float 1.0, ptr @g, !tbaa !2
  ret i32 %a
}

; EXPECT: incorrect
define i32 @src_tagged_reader_twin(ptr %p) {
  %a = call i32 @rd(ptr %p)
  store float 1.0, ptr @g, !tbaa !2
  %b = call i32 @rd(ptr %p)
  ret i32 %b
}
define i32 @tgt_tagged_reader_twin(ptr %p) {
  %a = call i32 @rd(ptr %p)
  store float 1.0, ptr @g, !tbaa !2
  ret i32 %a
}

; EXPECT: unknown: freed through another pointer
define i32 @src_load_after_free(ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  call void @free(ptr %q)
  ret i32 %a
}
define i32 @tgt_load_after_free(ptr noalias %p, ptr %q) {
  call void @free(ptr %q)
  %a = load i32, ptr %p
  ret i32 %a
}

; EXPECT: incorrect
define i32 @src_load_after_free_twin(ptr noalias %p) {
  %a = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %a
}
define i32 @tgt_load_after_free_twin(ptr noalias %p) {
  call void @free(ptr %p)
  %a = load i32, ptr %p
  ret i32 %a
}

; EXPECT: unknown: noalias result
define i32 @src_pure_noalias_result() {
  %a = call noalias ptr @getp() memory(read) nounwind willreturn
  store i32 1, ptr @g
  store i32 2, ptr %a
  %x = load i32, ptr @g
  ret i32 %x
}
define i32 @tgt_pure_noalias_result() {
  %a = call noalias ptr @getp() memory(read) nounwind willreturn
  store i32 1, ptr @g
  store i32 2, ptr %a
  %x = load i32, ptr @g
  ret i32 1
}

; EXPECT: unknown: empty noalias result
define i1 @src_noalias_result_compared() {
  %a = call noalias ptr @getp()
  %c = icmp eq ptr %a, @g
  ret i1 %c
}
define i1 @tgt_noalias_result_compared() {
  %a = call noalias ptr @getp()
  %c = icmp eq ptr %a, @g
  ret i1 false
}

; A volatile access captures its pointer.
; EXPECT: unknown: accessed as volatile
define i32 @src_volatile_local() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  store i32 1, ptr %a
  call void @u()
  %x = load i32, ptr %a
  ret i32 %x
}
define i32 @tgt_volatile_local() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  store i32 1, ptr %a
  call void @u()
  %x = load i32, ptr %a
  ret i32 1
}

; EXPECT: correct
define i32 @src_volatile_local_and_no_call() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  store i32 1, ptr %a
  %x = load i32, ptr %a
  ret i32 %x
}
define i32 @tgt_volatile_local_and_no_call() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  store i32 1, ptr %a
  %x = load i32, ptr %a
  ret i32 1
}

; The calls' tags conflict once they have one local.
; EXPECT: unknown: now share a local
define void @src_tagged_callees_meet() {
  %a = alloca i32
  %b = alloca i32
  call void @nc(ptr %a), !tbaa !1
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  call void @nc(ptr %b), !tbaa !2
  ret void
}
define void @tgt_tagged_callees_meet() {
  %a = alloca i32
  call void @nc(ptr %a), !tbaa !1
  call void @nc(ptr %a), !tbaa !2
  ret void
}

; An uncaptured noalias store is seen when the callee unwinds.
; EXPECT: incorrect
define void @src_store_sunk_past_call(ptr noalias %p) {
  store i32 1, ptr %p
  call void @u()
  ret void
}
define void @tgt_store_sunk_past_call(ptr noalias %p) {
  call void @u()
  store i32 1, ptr %p
  ret void
}

; EXPECT: correct
define void @src_store_sunk_past_nounwind_call(ptr noalias nofree %p) {
  store i32 1, ptr %p
  call void @nu()
  ret void
}
define void @tgt_store_sunk_past_nounwind_call(ptr noalias nofree %p) {
  call void @nu()
  store i32 1, ptr %p
  ret void
}

; EXPECT: unknown: accessed as volatile
define void @src_volatile_local_store_dropped() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  store i32 1, ptr %a
  call void @u()
  ret void
}
define void @tgt_volatile_local_store_dropped() {
  %a = alloca i32
  store volatile i32 0, ptr %a
  call void @u()
  ret void
}

; The caller that has called setjmp reads it.
; EXPECT: incorrect
define void @src_store_before_longjmp(ptr noalias %p, ptr %env) {
  store i32 1, ptr %p
  call void @longjmp(ptr %env, i32 1)
  unreachable
}
define void @tgt_store_before_longjmp(ptr noalias %p, ptr %env) {
  call void @longjmp(ptr %env, i32 1)
  unreachable
}

; EXPECT: correct
define void @src_store_before_abort(ptr noalias %p) {
  store i32 1, ptr %p
  call void @abort()
  unreachable
}
define void @tgt_store_before_abort(ptr noalias %p) {
  call void @abort()
  unreachable
}

; Returning the parameter may be UB.
; EXPECT: unknown: captures(none)
define ptr @src_uncaptured_for_poison(ptr captures(none) %p) {
  ret ptr poison
}
define ptr @tgt_uncaptured_for_poison(ptr captures(none) %p) {
  ret ptr %p
}

!0 = !{!"root"}
!1 = !{!3, !3, i64 0}
!2 = !{!4, !4, i64 0}
!3 = !{!"int", !0, i64 0}
!4 = !{!"float", !0, i64 0}
