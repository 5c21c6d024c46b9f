; What surrounds a call: the caller's attributes, its arguments, and metadata that ties it to other instructions.

@count = global i32 0
@fixed = constant i32 1
declare void @tick() nounwind willreturn
declare void @use(ptr)
declare i32 @peek(ptr) memory(read) nounwind willreturn
declare void @take(ptr byval(i32))
declare i32 @personality(...)

; The second call sees the added store, whatever the target believes of the first.
; EXPECT: unknown: attributes that the target's call of @tick lacks
define void @src_store_before_narrow_call() {
  call void @tick() memory(inaccessiblemem: readwrite)
  call void @tick()
  ret void
}
define void @tgt_store_before_narrow_call() {
  store i32 1, ptr @count
  call void @tick()
  call void @tick()
  ret void
}

; The caller's memory(read) keeps the callee from writing.
; EXPECT: unknown: a callee that its caller's attributes keep from writing
define i32 @src_reading_caller(ptr %p) memory(read) {
  call void @tick()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_reading_caller(ptr %p) memory(read) {
  %v = load i32, ptr %p
  call void @tick()
  ret i32 %v
}

; The callee's only way to the memory is readonly.
; EXPECT: unknown: a callee that its caller's attributes keep from writing
define i32 @src_readonly_passed_on(ptr readonly %p) {
  call void @use(ptr %p) memory(argmem: readwrite) nofree nounwind willreturn
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_readonly_passed_on(ptr readonly %p) {
  %v = load i32, ptr %p
  call void @use(ptr %p) memory(argmem: readwrite) nofree nounwind willreturn
  ret i32 %v
}

; No callee writes or frees a constant.
; EXPECT: unknown: what @use can observe
define void @src_constant_argument() {
  call void @use(ptr @fixed)
  ret void
}
define void @tgt_constant_argument() {
  call void @use(ptr nofree readonly @fixed)
  ret void
}

; But it may write a variable.
; EXPECT: incorrect
define void @src_variable_argument() {
  call void @use(ptr @count)
  ret void
}
define void @tgt_variable_argument() {
  call void @use(ptr nofree readonly @count)
  ret void
}

; EXPECT: correct: the source is undefined if the call returns
define void @src_noreturn_before_unreachable(ptr %p) {
  call void @use(ptr %p)
  unreachable
}
define void @tgt_noreturn_before_unreachable(ptr %p) {
  call void @use(ptr %p) noreturn
  unreachable
}

; Here it is not.
; EXPECT: incorrect
define void @src_noreturn_before_return(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_noreturn_before_return(ptr %p) {
  call void @use(ptr %p) noreturn
  unreachable
}

; The target says that the pure call does not read the store.
; EXPECT: unknown: alias metadata that keeps a call from more memory
define i32 @src_scope_and_pure_call(ptr %p) {
  store i32 1, ptr %p
  %v = call i32 @peek(ptr %p), !noalias !2
  ret i32 %v
}
define i32 @tgt_scope_and_pure_call(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2
  %v = call i32 @peek(ptr %p), !noalias !2
  ret i32 %v
}

; The same of a local that the callee is given.
; EXPECT: incorrect: claims more
define void @src_scope_and_local() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a), !noalias !2
  ret void
}
define void @tgt_scope_and_local() {
  %a = alloca i32
  store i32 1, ptr %a, !alias.scope !2
  call void @use(ptr %a), !noalias !2
  ret void
}

; And of two calls.
; EXPECT: unknown: alias metadata that keeps a call from more memory
define void @src_scope_between_calls(ptr %p) {
  call void @use(ptr %p), !noalias !2
  call void @use(ptr %p), !noalias !2
  ret void
}
define void @tgt_scope_between_calls(ptr %p) {
  call void @use(ptr %p), !alias.scope !2
  call void @use(ptr %p), !noalias !2
  ret void
}

; EXPECT: correct: the source has made each of these promises
define i32 @src_scopes_kept(ptr %p, ptr %q) {
  %dead = alloca i8
  %a = alloca i32
  store i32 1, ptr %a, !alias.scope !2
  call void @use(ptr %a), !alias.scope !2
  call void @use(ptr %q), !noalias !2
  %v = call i32 @peek(ptr %q), !noalias !2
  ret i32 %v
}
define i32 @tgt_scopes_kept(ptr %p, ptr %q) {
  %a = alloca i32
  store i32 1, ptr %a, !alias.scope !2
  call void @use(ptr %a), !alias.scope !2
  call void @use(ptr %q), !noalias !2
  %v = call i32 @peek(ptr %q), !noalias !2
  ret i32 %v
}

; The callee may rely on its slot's alignment.
; EXPECT: unknown: what @take can observe
define void @src_byval_slot(ptr %p) {
  call void @take(ptr byval(i32) align 16 %p)
  ret void
}
define void @tgt_byval_slot(ptr %p) {
  call void @take(ptr byval(i32) align 4 %p)
  ret void
}

; And callers put the argument where the old alignment says.
; EXPECT: unknown: where callers put a byval argument
define void @src_byval_parameter(ptr byval(i32) align 16 %p) {
  ret void
}
define void @tgt_byval_parameter(ptr byval(i32) align 4 %p) {
  ret void
}

; A caller that inlines the function would dispatch on another selector.
; EXPECT: unknown: the only difference found depends on
define void @src_selector(ptr %p) personality ptr @personality {
  invoke void @use(ptr %p) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}
define void @tgt_selector(ptr %p) personality ptr @personality {
  invoke void @use(ptr %p) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup
  %f = insertvalue {ptr, i32} %e, i32 7, 1
  resume {ptr, i32} %f
}

; EXPECT: correct: the function never unwinds
define void @src_dead_on_unwind_without_calls(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt_dead_on_unwind_without_calls(ptr dead_on_unwind %p) {
  store i32 1, ptr %p
  ret void
}

; EXPECT: correct: llvm.memset is declared willreturn, volatile or not
define void @src_volatile_fill_returns(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true)
  ret void
}
define void @tgt_volatile_fill_returns(ptr %p) willreturn {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true)
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
