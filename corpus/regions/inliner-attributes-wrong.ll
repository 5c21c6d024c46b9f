; Attributes and scopes that the inliner leaves, as in C++ and Rust.
; The right twins are in inliner-attributes-right.ll.
; FLAGS: --disable-undef-input

@g = global i8 0
declare i32 @__gxx_personality_v0(...)
declare void @use(ptr)
declare void @effect()
declare ptr @next(ptr)
declare void @may_throw(i8)
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"

define void @passes_on(ptr %p) {
  call void @effect()
  call void @use(ptr %p)
  ret void
}

define void @frees_between(ptr %p) {
  call void @use(ptr %p)
  call void @free(ptr %p)
  call void @use(ptr %p)
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}

; EXPECT: incorrect
define void @src_size(ptr %p) {
  call void @passes_on(ptr dereferenceable(8) %p)
  ret void
}

define void @tgt_size(ptr %p) {
  call void @effect()
  call void @use(ptr dereferenceable(9) %p)
  ret void
}

; EXPECT: incorrect
define void @src_size_after_free(ptr %p) {
  call void @frees_between(ptr dereferenceable(8) %p)
  ret void
}

define void @tgt_size_after_free(ptr %p) {
  call void @use(ptr dereferenceable(8) %p)
  call void @free(ptr %p)
  call void @use(ptr dereferenceable(8) %p)
  ret void
}

; EXPECT: incorrect
define void @src_invoke(i8 %x) personality ptr @__gxx_personality_v0 {
  %half = lshr i8 %x, 1
  invoke void @may_throw(i8 %half) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @effect()
  resume { ptr, i32 } %e
}

define void @tgt_invoke(i8 %x) personality ptr @__gxx_personality_v0 {
  %half = lshr i8 %x, 1
  invoke void @may_throw(i8 range(i8 0, 127) %half) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @effect()
  resume { ptr, i32 } %e
}

; EXPECT: incorrect
define void @src_invoke_in_nounwind(i8 %x) nounwind personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 1) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  call void @effect()
  ret void
}

define void @tgt_invoke_in_nounwind(i8 %x) nounwind personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 noundef 1) nounwind to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  call void @effect()
  ret void
}

; EXPECT: incorrect
define i1 @src_defined_minimum(i8 %x, i8 %y) {
  %min = call noundef i8 @llvm.umin.i8(i8 noundef %x, i8 %y)
  %r = icmp ult i8 %min, %x
  ret i1 %r
}

define i1 @tgt_defined_minimum(i8 %x, i8 %y) {
  %min = call noundef i8 @llvm.umin.i8(i8 noundef %x, i8 %y)
  ret i1 true
}

; EXPECT: incorrect
define i8 @src_defined_argument(i8 %x, i8 noundef %y) {
  %min = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  ret i8 %min
}

define i8 @tgt_defined_argument(i8 %x, i8 noundef %y) {
  %min = call i8 @llvm.umin.i8(i8 noundef %x, i8 %y)
  ret i8 %min
}

; EXPECT: incorrect
define void @src_hoisted_over_declaration(ptr noalias readonly %p, ptr %q, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %v = load i8, ptr %p, !alias.scope !3, !noundef !{}
  store i8 %v, ptr %q, !noalias !3
  %old = load i8, ptr %p, !alias.scope !3
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @tgt_hoisted_over_declaration(ptr noalias readonly %p, ptr %q, i1 noundef %c) {
entry:
  %v = load i16, ptr %p, align 1, !noundef !{}
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %low = trunc i16 %v to i8
  store i8 %low, ptr %q, !noalias !3
  %old = load i8, ptr %p, !alias.scope !3
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; EXPECT: incorrect
define void @src_hoisted_with_scopes(ptr %p, ptr %q) {
entry:
  store i8 1, ptr %q, !noalias !3
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %w = load i8, ptr %p, !alias.scope !4
  store i8 %w, ptr @g, !noalias !4
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @tgt_hoisted_with_scopes(ptr %p, ptr %q) {
entry:
  store i8 1, ptr %q, !noalias !3
  %v = load i8, ptr %p, !alias.scope !3
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %w = load i8, ptr %p, !alias.scope !4
  store i8 %w, ptr @g, !noalias !4
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; EXPECT: incorrect
define void @src_assumed_before_copy(ptr noundef %p, ptr %q) {
  call void @effect()
  call void @use(ptr nonnull noundef %p)
  ret void
}

define void @tgt_assumed_before_copy(ptr noundef %p, ptr %q) {
  %set = icmp ne ptr %p, null
  call void @llvm.assume(i1 %set)
  call void @effect()
  call void @use(ptr nonnull noundef %p)
  ret void
}

; EXPECT: incorrect
define i1 @src_folded_constant_test() {
  %address = ptrtoint ptr @g to i64
  %is_null = icmp eq i64 %address, 0
  %r = call i1 @llvm.is.constant.i1(i1 false)
  ret i1 %r
}

define i1 @tgt_folded_constant_test() {
  ret i1 false
}

; EXPECT: incorrect
define i1 @src_exposed_after_capture(ptr noalias %self) {
  %item = call ptr @next(ptr %self)
  %address = ptrtoint ptr %item to i64
  %r = icmp ule i64 %address, 0
  ret i1 %r
}

define i1 @tgt_exposed_after_capture(ptr noalias %self) {
  %item = call ptr @next(ptr %self)
  %address = ptrtoint ptr %item to i64
  %r = icmp ne i64 %address, 0
  ret i1 %r
}

; EXPECT: incorrect
define i8 @src_result_exposed_after_capture(ptr %q) {
  %a = alloca i8
  %p = load ptr, ptr %q
  store i8 0, ptr %a
  %item = call ptr @next(ptr %a)
  %old = load i8, ptr %item
  store i8 1, ptr %a
  %new = load i8, ptr %item
  %end = call ptr @next(ptr %a)
  %address = ptrtoint ptr %end to i8
  %r = add i8 %new, %address
  ret i8 %r
}

define i8 @tgt_result_exposed_after_capture(ptr %q) {
  %a = alloca i8
  %p = load ptr, ptr %q
  store i8 0, ptr %a
  %item = call ptr @next(ptr %a)
  %old = load i8, ptr %item
  store i8 1, ptr %a
  %end = call ptr @next(ptr %a)
  %address = ptrtoint ptr %end to i8
  %r = add i8 %old, %address
  ret i8 %r
}

; EXPECT: incorrect
define void @src_assumed_for_dead_end(i1 noundef %c) {
entry:
  br i1 %c, label %done, label %never
never:
  call void @llvm.assume(i1 true)
  call void @effect()
  unreachable
done:
  ret void
}

define void @tgt_assumed_for_dead_end(i1 noundef %c) {
entry:
  call void @llvm.assume(i1 %c)
  ret void
}

define void @call_and_use(ptr %p, ptr %f) {
  call void %f(ptr %p)
  call void @use(ptr %p)
  ret void
}
define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @release_and_use(ptr %p) {
  call void @release(ptr %p)
  call void @use(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @src_freed_through_pointer(ptr %p) {
  call void @call_and_use(ptr dereferenceable(4) %p, ptr @free)
  ret void
}
define void @tgt_freed_through_pointer(ptr %p) {
  call void @free(ptr dereferenceable(4) %p)
  call void @use(ptr dereferenceable(4) %p)
  ret void
}

; EXPECT: incorrect
define void @src_freed_by_inner_callee(ptr %p) {
  call void @release_and_use(ptr dereferenceable(4) %p)
  ret void
}
define void @tgt_freed_by_inner_callee(ptr %p) {
  call void @free(ptr dereferenceable(4) %p)
  call void @use(ptr dereferenceable(4) %p)
  ret void
}

declare ptr @look(ptr) memory(read)
declare void @use_address(i64)

; A callee that only reads cannot keep the pointer.
; EXPECT: unknown: when ptrtoint lets a callee reach a parameter
define void @src_exposed_later_after_reading(ptr noalias %p) {
  store i8 1, ptr %p
  %r = call ptr @look(ptr %p)
  %i = ptrtoint ptr %r to i64
  call void @effect()
  call void @use_address(i64 %i)
  ret void
}
define void @tgt_exposed_later_after_reading(ptr noalias %p) {
  store i8 1, ptr %p
  %r = call ptr @look(ptr %p)
  call void @effect()
  %i = ptrtoint ptr %r to i64
  call void @use_address(i64 %i)
  ret void
}
