; Promises that the target gains, and that only a caller, a callee or another thread can be hurt by.

@g = global i32 0, align 4
declare void @u()
declare void @nu() nounwind
declare i32 @__gxx_personality_v0(...)
declare ptr @getp()
declare void @fill(ptr writable dereferenceable(4))
declare float @measure(float)
declare ptr @locate(ptr) memory(none) nounwind willreturn speculatable
declare float @gauge(float) memory(none) nounwind willreturn speculatable
declare i32 @__C_specific_handler(...)
declare i32 @cheap(i32) speculatable
@wide = global i64 0
@chosen = ifunc void (), ptr @choose

define ptr @choose() {
  ret ptr @u
}

define void @idle(ptr writable dereferenceable(4) %p) {
  ret void
}

define i32 @same(i32 returned %x) {
  %y = freeze i32 %x
  ret i32 %y
}

define ptr @forward() {
  %p = call ptr @getp()
  ret ptr %p
}

define void @swallow() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @u() to label %done unwind label %pad
done:
  ret void
pad:
  %x = landingpad { ptr, i32 } cleanup
  ret void
}

define i32 @frozen(i32 %x) {
  %y = freeze i32 %x
  ret i32 %y
}

; The callee now stores to four more bytes.
; EXPECT: unknown: can observe
define void @src_writable_grows() {
  call void @fill(ptr dereferenceable(4) @wide)
  ret void
}
define void @tgt_writable_grows() {
  call void @fill(ptr dereferenceable(8) @wide)
  ret void
}

; EXPECT: correct
define void @src_writable_stays() {
  call void @fill(ptr @wide)
  ret void
}
define void @tgt_writable_stays() {
  call void @fill(ptr dereferenceable(4) @wide)
  ret void
}

; Another thread may store to the same counter.
; EXPECT: unknown: becomes noalias
define i32 @src_noalias_atomic(ptr %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  ret i32 %a
}
define i32 @tgt_noalias_atomic(ptr noalias %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  ret i32 %a
}

; EXPECT: correct
define i32 @src_noalias_plain(ptr %p) {
  %a = load i32, ptr %p
  ret i32 %a
}
define i32 @tgt_noalias_plain(ptr noalias %p) {
  %a = load i32, ptr %p
  ret i32 %a
}

; A caller may use the argument, which can be poison, in place of the result.
; EXPECT: incorrect: more poisonous
define i32 @src_returned_frozen(i32 %p) {
  %r = freeze i32 %p
  ret i32 %r
}
define i32 @tgt_returned_frozen(i32 returned %p) {
  %r = freeze i32 %p
  ret i32 %r
}

; EXPECT: correct
define i32 @src_returned_defined(i32 noundef %p) {
  %r = freeze i32 %p
  ret i32 %r
}
define i32 @tgt_returned_defined(i32 noundef returned %p) {
  %r = freeze i32 %p
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_returned_at_call(i32 %x) {
  %r = call i32 @frozen(i32 %x)
  ret i32 %r
}
define i32 @tgt_returned_at_call(i32 %x) {
  %r = call i32 @frozen(i32 returned %x)
  ret i32 %r
}

; EXPECT: incorrect
define <2 x i32> @src_returned_as_other_lanes(<4 x i16> noundef %p) {
  ret <2 x i32> zeroinitializer
}
define <2 x i32> @tgt_returned_as_other_lanes(<4 x i16> noundef returned %p) {
  ret <2 x i32> zeroinitializer
}

; EXPECT: correct
define <2 x i32> @src_returned_by_bitcast(<4 x i16> noundef %p) {
  %b = bitcast <4 x i16> %p to <2 x i32>
  ret <2 x i32> %b
}
define <2 x i32> @tgt_returned_by_bitcast(<4 x i16> noundef returned %p) {
  %b = bitcast <4 x i16> %p to <2 x i32>
  ret <2 x i32> %b
}

; EXPECT: unsupported: metadata !dereferenceable
define ptr @src_dereferenceable_integer(i64 %i) {
  %p = inttoptr i64 %i to ptr
  ret ptr %p
}
define ptr @tgt_dereferenceable_integer(i64 %i) {
  %p = inttoptr i64 %i to ptr, !dereferenceable !0
  ret ptr %p
}

; EXPECT: correct
define ptr @src_dereferenceable_integer_dropped(i64 %i) {
  %p = inttoptr i64 %i to ptr, !dereferenceable !0
  ret ptr %p
}
define ptr @tgt_dereferenceable_integer_dropped(i64 %i) {
  %p = inttoptr i64 %i to ptr
  ret ptr %p
}

; The unwinder looks for a handler in the callers before it runs the cleanup.
; EXPECT: unknown: search for a handler
define void @src_nounwind_above_cleanup() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @u() to label %done unwind label %pad
done:
  ret void
pad:
  %x = landingpad { ptr, i32 } cleanup
  ret void
}
define void @tgt_nounwind_above_cleanup() nounwind personality ptr @__gxx_personality_v0 {
entry:
  invoke void @u() to label %done unwind label %pad
done:
  ret void
pad:
  %x = landingpad { ptr, i32 } cleanup
  ret void
}

; EXPECT: correct
define void @src_nounwind_above_catch() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @u() to label %done unwind label %pad
done:
  ret void
pad:
  %x = landingpad { ptr, i32 } catch ptr null
  ret void
}
define void @tgt_nounwind_above_catch() nounwind personality ptr @__gxx_personality_v0 {
entry:
  invoke void @u() to label %done unwind label %pad
done:
  ret void
pad:
  %x = landingpad { ptr, i32 } catch ptr null
  ret void
}

; With SEH, a trap in a nounwind callee reaches the pad.
; EXPECT: unsupported: asynchronous
define void @src_trap_handler_dropped() personality ptr @__C_specific_handler {
entry:
  invoke void @nu() to label %done unwind label %pad
done:
  ret void
pad:
  %x = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @g
  resume { ptr, i32 } %x
}
define void @tgt_trap_handler_dropped() personality ptr @__C_specific_handler {
entry:
  call void @nu()
  br label %done
done:
  ret void
}

; The callee may now be given the other zero.
; EXPECT: unknown: can observe
define float @src_nsz_on_call(float %a) {
  %r = call float @measure(float %a)
  %s = fadd float %r, 0.0
  ret float %s
}
define float @tgt_nsz_on_call(float %a) {
  %r = call nsz float @measure(float %a)
  %s = fadd float %r, 0.0
  ret float %s
}

; EXPECT: unknown: can observe
define float @src_nsz_other_zero() {
  %r = call nsz float @measure(float -0.0)
  ret float %r
}
define float @tgt_nsz_other_zero() {
  %r = call nsz float @measure(float 0.0)
  ret float %r
}

; EXPECT: incorrect
define float @src_other_zero() {
  %r = call float @measure(float -0.0)
  ret float %r
}
define float @tgt_other_zero() {
  %r = call float @measure(float 0.0)
  ret float %r
}

; A struct is no pointer argument.
; EXPECT: incorrect
define void @src_argmem_in_struct([1 x ptr] %s) {
  %p = extractvalue [1 x ptr] %s, 0
  store i32 0, ptr %p
  ret void
}
define void @tgt_argmem_in_struct([1 x ptr] %s) memory(argmem: write) {
  %p = extractvalue [1 x ptr] %s, 0
  store i32 0, ptr %p
  ret void
}

; EXPECT: correct
define void @src_writes_in_struct([1 x ptr] %s) {
  %p = extractvalue [1 x ptr] %s, 0
  store i32 0, ptr %p
  ret void
}
define void @tgt_writes_in_struct([1 x ptr] %s) memory(write) {
  %p = extractvalue [1 x ptr] %s, 0
  store i32 0, ptr %p
  ret void
}

; The object need not lie in the other address space.
; EXPECT: unknown: addrspacecast
define void @src_new_cast(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_new_cast(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(3)
  store i32 0, ptr addrspace(3) %q
  ret void
}

; EXPECT: correct
define void @src_dropped_cast(ptr addrspace(1) %p) {
  %q = addrspacecast ptr addrspace(1) %p to ptr
  store i32 0, ptr %q
  ret void
}
define void @tgt_dropped_cast(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}

; EXPECT: unknown: speculatable
define i32 @src_speculatable_argument(i32 %x) {
  %c = icmp eq i32 %x, 0
  %r = call i32 @cheap(i32 %x)
  %s = select i1 %c, i32 %r, i32 1
  ret i32 %s
}
define i32 @tgt_speculatable_argument(i32 %x) {
  %c = icmp eq i32 %x, 0
  %r = call i32 @cheap(i32 0)
  %s = select i1 %c, i32 %r, i32 1
  ret i32 %s
}

; The callee stores to its argument on entry.
; EXPECT: unknown: the only difference found
define void @src_new_writable_call() {
  ret void
}
define void @tgt_new_writable_call() {
  call void @idle(ptr @g)
  ret void
}

; EXPECT: correct
define void @src_new_writable_call_on_local() {
  ret void
}
define void @tgt_new_writable_call_on_local() {
  %a = alloca i32
  call void @idle(ptr %a)
  ret void
}

; EXPECT: incorrect
define i32 @src_new_returned_call(i32 %x) {
  %r = freeze i32 %x
  ret i32 %r
}
define i32 @tgt_new_returned_call(i32 %x) {
  %r = call i32 @same(i32 %x)
  ret i32 %r
}

; The inliner passes the attribute on to the inner call.
; EXPECT: unknown: the only difference found
define ptr @src_inherited_noalias() {
  %r = call noalias ptr @forward()
  ret ptr %r
}
define ptr @tgt_inherited_noalias() {
  %r = call noalias ptr @getp()
  ret ptr %r
}

; The callee may make the object larger, as mremap does.
; EXPECT: unknown: grows an object
define void @src_dereferenceable_after_call(ptr %p) {
  call void @u() nounwind willreturn nofree nosync
  %x = load i32, ptr %p, align 1
  ret void
}
define void @tgt_dereferenceable_after_call(ptr dereferenceable(4) %p) {
  call void @u() nounwind willreturn nofree nosync
  %x = load i32, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_dereferenceable_before_call(ptr %p) {
  %x = load i32, ptr %p, align 1
  call void @u() nounwind willreturn nofree nosync
  ret void
}
define void @tgt_dereferenceable_before_call(ptr dereferenceable(4) %p) {
  %x = load i32, ptr %p, align 1
  call void @u() nounwind willreturn nofree nosync
  ret void
}

; EXPECT: unknown: the only difference found
define void @src_nounwind_call_above_cleanup() {
  call void @swallow()
  ret void
}
define void @tgt_nounwind_call_above_cleanup() {
  call void @swallow() nounwind
  ret void
}

; EXPECT: unknown: the only difference found
define float @src_nsz_on_speculatable(float %a) {
  %r = call float @gauge(float %a)
  %s = fadd float %r, 0.0
  ret float %s
}
define float @tgt_nsz_on_speculatable(float %a) {
  %r = call nsz float @gauge(float %a)
  %s = fadd float %r, 0.0
  ret float %s
}

; EXPECT: unknown: speculatable call
define ptr @src_speculatable_uncaptured(ptr %p) {
  %r = call ptr @locate(ptr %p)
  ret ptr %r
}
define ptr @tgt_speculatable_uncaptured(ptr %p) {
  %r = call ptr @locate(ptr captures(none) %p)
  ret ptr %r
}

; EXPECT: correct
define void @src_speculatable_added(ptr %p) {
  ret void
}
define void @tgt_speculatable_added(ptr %p) {
  %r = call ptr @locate(ptr %p)
  ret void
}

; EXPECT: unknown: writable argument
define void @src_writable_on_intrinsic(ptr dereferenceable(2) %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false)
  ret void
}
define void @tgt_writable_on_intrinsic(ptr dereferenceable(2) %p) {
  call void @llvm.memset.p0.i64(ptr writable dereferenceable(2) %p, i8 0, i64 1, i1 false)
  ret void
}

; EXPECT: unsupported: address of an ifunc
define i1 @src_ifunc_compared() {
  %c = icmp eq ptr @chosen, @u
  ret i1 %c
}
define i1 @tgt_ifunc_compared() {
  %c = icmp eq ptr @chosen, @u
  ret i1 false
}

!0 = !{i64 4}
