; No observable result may depend on a fast-math flag, or an !fpmath, that the source's does not.
declare void @use(float)
declare float @tgammaf(float)

; EXPECT: correct
define float @src_kept_apart(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  call void @use(float %a)
  ret float %b
}
define float @tgt_kept_apart(float noundef %x, float noundef %y) {
  %b = fdiv float %x, %y
  %a = fdiv arcp float %x, %y
  call void @use(float %a)
  ret float %b
}

; EXPECT: correct
define float @src_merged_without(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  call void @use(float %a)
  ret float %b
}
define float @tgt_merged_without(float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y
  call void @use(float %a)
  ret float %a
}

; EXPECT: incorrect
define float @src_exchanged(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  call void @use(float %a)
  ret float %b
}
define float @tgt_exchanged(float noundef %x, float noundef %y) {
  %b = fdiv float %x, %y
  %a = fdiv arcp float %x, %y
  call void @use(float %b)
  ret float %a
}

; EXPECT: incorrect
define void @src_exchanged_in_memory(float noundef %x, float noundef %y, ptr noalias noundef %p, ptr noalias noundef %q) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  store float %a, ptr %p
  store float %b, ptr %q
  ret void
}
define void @tgt_exchanged_in_memory(float noundef %x, float noundef %y, ptr noalias noundef %p, ptr noalias noundef %q) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  store float %b, ptr %p
  store float %a, ptr %q
  ret void
}

; EXPECT: incorrect
define float @src_arms_exchanged(float noundef %x, float noundef %y, i1 noundef %c) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  %r = select i1 %c, float %a, float %b
  ret float %r
}
define float @tgt_arms_exchanged(float noundef %x, float noundef %y, i1 noundef %c) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  %r = select i1 %c, float %b, float %a
  ret float %r
}

; A result that nobody sees may have any flag.
; EXPECT: correct
define float @src_unused_flag(float noundef %x, float noundef %y) {
  %b = fdiv float %x, %y
  ret float %b
}
define float @tgt_unused_flag(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %y, %x
  %b = fdiv float %x, %y
  ret float %b
}

; The two divisors are equal, but not as terms.
; EXPECT: incorrect
define float @src_equal_by_proof(float noundef %x, i32 noundef %n, i32 noundef %m) {
  %o = or i32 %n, %m
  %k = and i32 %n, %m
  %s = add i32 %o, %k
  %t = add i32 %n, %m
  %y = bitcast i32 %s to float
  %w = bitcast i32 %t to float
  %a = fdiv arcp float %x, %w
  %b = fdiv float %x, %y
  call void @use(float %a)
  ret float %b
}
define float @tgt_equal_by_proof(float noundef %x, i32 noundef %n, i32 noundef %m) {
  %t = add i32 %n, %m
  %w = bitcast i32 %t to float
  %a = fdiv arcp float %x, %w
  call void @use(float %a)
  ret float %a
}

; EXPECT: correct
define float @src_error_bounds_merged(float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y, !fpmath !{float 64.0}
  %b = fdiv float %x, %y, !fpmath !{float 2.5}
  call void @use(float %a)
  ret float %b
}
define float @tgt_error_bounds_merged(float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y, !fpmath !{float 2.5}
  call void @use(float %a)
  ret float %a
}

; EXPECT: incorrect
define float @src_error_bounds_merged_loosely(float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y, !fpmath !{float 64.0}
  %b = fdiv float %x, %y, !fpmath !{float 2.5}
  call void @use(float %a)
  ret float %b
}
define float @tgt_error_bounds_merged_loosely(float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y, !fpmath !{float 64.0}
  call void @use(float %a)
  ret float %a
}

; EXPECT: unknown: the target has a fast-math flag
define float @src_error_bound_slightly_looser(float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %a
}
define float @tgt_error_bound_slightly_looser(float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y, !fpmath !{float 3.0}
  ret float %a
}

; EXPECT: incorrect
define float @src_contraction_gained(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul float %x, %y
  %r = fadd float %a, %z
  ret float %r
}
define float @tgt_contraction_gained(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul contract float %x, %y
  %r = fadd contract float %a, %z
  ret float %r
}

; EXPECT: incorrect
define float @src_approximation_gained(float noundef %x) {
  %r = call float @llvm.sqrt(float %x)
  ret float %r
}
define float @tgt_approximation_gained(float noundef %x) {
  %r = call afn float @llvm.sqrt(float %x)
  ret float %r
}

; EXPECT: correct
define float @src_intersection(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc contract float %a, %z
  ret float %r
}
define float @tgt_intersection(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %y, %z
  %r = fadd reassoc float %x, %a
  ret float %r
}

; InstCombine copies the flags of the last operation.
; EXPECT: unknown: a fast-math flag
define float @src_more_than_the_intersection(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc contract float %a, %z
  ret float %r
}
define float @tgt_more_than_the_intersection(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc contract float %y, %z
  %r = fadd reassoc contract float %x, %a
  ret float %r
}

; The first product stays, so its flags do not count.
; EXPECT: correct
define float @src_intersection_of_what_goes(float noundef %x, float noundef %y, float noundef %z) {
  %w = fmul reassoc float %x, %x
  %a = fadd reassoc contract float %w, %y
  %r = fadd reassoc contract float %a, %z
  ret float %r
}
define float @tgt_intersection_of_what_goes(float noundef %x, float noundef %y, float noundef %z) {
  %w = fmul reassoc float %x, %x
  %a = fadd reassoc contract float %y, %z
  %r = fadd reassoc contract float %w, %a
  ret float %r
}

; EXPECT: correct
define void @src_loop_kept(float noundef %x, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %late = icmp ugt i32 %i, 1000000
  %a = fdiv arcp float %x, %f
  %b = fdiv float %f, %x
  %s = select i1 %late, float %b, float %a
  call void @use(float %s)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt_loop_kept(float noundef %x, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %late = icmp ugt i32 %i, 1000000
  %a = fdiv arcp float %x, %f
  %b = fdiv float %f, %x
  %s = select i1 %late, float %b, float %a
  call void @use(float %s)
  %j = sub i32 %i, -1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT: bounded
define void @src_loop_gains_late(float noundef %x, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %late = icmp ugt i32 %i, 1000000
  %a = fdiv arcp float %x, %f
  %b = fdiv float %f, %x
  %s = select i1 %late, float %b, float %a
  call void @use(float %s)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt_loop_gains_late(float noundef %x, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %late = icmp ugt i32 %i, 1000000
  %a = fdiv arcp float %x, %f
  %b = fdiv arcp float %f, %x
  %s = select i1 %late, float %b, float %a
  call void @use(float %s)
  %j = sub i32 %i, -1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}

; A later pass may regroup the sum.
; EXPECT: incorrect
define float @src_fence_dropped(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  %r = fadd reassoc float %f, %z
  ret float %r
}
define float @tgt_fence_dropped(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}

; EXPECT: correct
define float @src_fence_between_exact_sums(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  %r = fadd float %f, %z
  ret float %r
}
define float @tgt_fence_between_exact_sums(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd float %a, %z
  ret float %r
}

; EXPECT: correct
define float @src_fence_before_exact_sum(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  %r = fadd float %f, %z
  ret float %r
}
define float @tgt_fence_before_exact_sum(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd float %a, %z
  ret float %r
}

; The fence also keeps its operand from cancelling against another use of it.
; EXPECT: unknown: llvm.arithmetic.fence
define float @src_fence_after_exact_sum(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  %r = fadd reassoc float %f, %z
  ret float %r
}
define float @tgt_fence_after_exact_sum(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}

; EXPECT: correct
define float @src_fence_dropped_with_the_flags(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  %r = fadd reassoc float %f, %z
  ret float %r
}
define float @tgt_fence_dropped_with_the_flags(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd float %a, %z
  ret float %r
}

; EXPECT: correct
define float @src_fence_added(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_fence_added(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  %r = fadd reassoc float %f, %z
  ret float %r
}

; EXPECT: correct
define float @src_fence_doubled(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %g = call float @llvm.arithmetic.fence(float %a)
  %f = call float @llvm.arithmetic.fence(float %g)
  %r = fadd reassoc float %f, %z
  ret float %r
}
define float @tgt_fence_doubled(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  %r = fadd reassoc float %f, %z
  ret float %r
}

; EXPECT: incorrect
define float @src_fence_kept_for_another_use(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  call void @use(float %f)
  %r = fadd reassoc float %f, %z
  ret float %r
}
define float @tgt_fence_kept_for_another_use(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  call void @use(float %f)
  %r = fadd reassoc float %a, %z
  ret float %r
}

; Once the function is inlined, its caller may regroup the sum.
; EXPECT: unknown: a fast-math flag
define float @src_fence_on_the_result(float noundef %x, float noundef %y) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  ret float %f
}
define float @tgt_fence_on_the_result(float noundef %x, float noundef %y) {
  %a = fadd reassoc float %x, %y
  ret float %a
}

; EXPECT: unknown: a fast-math flag
define float @src_fence_on_an_argument(float noundef %x, float noundef %y) {
  %f = call float @llvm.arithmetic.fence(float %x)
  %a = fadd fast float %f, %y
  %r = fsub fast float %a, %x
  ret float %r
}
define float @tgt_fence_on_an_argument(float noundef %x, float noundef %y) {
  ret float %y
}

; EXPECT: unknown: a fast-math flag
define float @src_fence_on_a_constant(float noundef %x) {
  %f = call float @llvm.arithmetic.fence(float 8388608.0)
  %a = fadd fast float %x, %f
  %r = fsub fast float %a, 8388608.0
  ret float %r
}
define float @tgt_fence_on_a_constant(float noundef %x) {
  ret float %x
}

; Every operation of the source has the flag, and none gives its result.
; EXPECT: incorrect
define float @src_constant_now_computed(float noundef %x) {
  %a = fdiv arcp float %x, %x
  call void @use(float %a)
  ret float 2.0
}
define float @tgt_constant_now_computed(float noundef %x) {
  %a = fdiv arcp float %x, %x
  call void @use(float %a)
  %r = fdiv arcp float 82.0, 41.0
  ret float %r
}

; EXPECT: unknown: a fast-math flag
define float @src_conversion_loosened(i32 noundef %n) {
  %r = sitofp i32 %n to float
  ret float %r
}
define float @tgt_conversion_loosened(i32 noundef %n) {
  %r = sitofp i32 %n to float, !fpmath !{float 8.0}
  ret float %r
}

; EXPECT: unknown: !fpmath
define float @src_load_loosened(ptr %p) {
  %r = load float, ptr %p
  ret float %r
}
define float @tgt_load_loosened(ptr %p) {
  %r = load float, ptr %p, !fpmath !{float 8.0}
  ret float %r
}

; EXPECT: unknown: the target has a fast-math flag
define float @src_remainder_approximated(float noundef %x, float noundef %y) {
  %r = frem float %x, %y
  ret float %r
}
define float @tgt_remainder_approximated(float noundef %x, float noundef %y) {
  %r = frem afn float %x, %y
  ret float %r
}

; EXPECT: unknown: the target has a fast-math flag
define float @src_unknown_function_approximated(float noundef %x) {
  %r = call float @tgammaf(float %x)
  ret float %r
}
define float @tgt_unknown_function_approximated(float noundef %x) {
  %r = call afn float @tgammaf(float %x)
  ret float %r
}

; EXPECT: correct
define float @src_unknown_function_made_exact(float noundef %x) {
  %r = call afn float @tgammaf(float %x)
  ret float %r
}
define float @tgt_unknown_function_made_exact(float noundef %x) {
  %r = call float @tgammaf(float %x)
  ret float %r
}

; EXPECT: unknown: reassoc on a comparison
define i1 @src_comparison_joins(float noundef %x, float noundef %y) {
  %a = fadd reassoc float %x, %y
  %r = fcmp olt float %a, %y
  ret i1 %r
}
define i1 @tgt_comparison_joins(float noundef %x, float noundef %y) {
  %a = fadd reassoc float %x, %y
  %r = fcmp reassoc olt float %a, %y
  ret i1 %r
}

; The product allows no rewrite, but it has gone too.
; EXPECT: unknown: a fast-math flag
define float @src_fence_before_a_neutral_product(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %f = call float @llvm.arithmetic.fence(float %a)
  %n = fmul float %f, 1.0
  %r = fadd reassoc float %n, %z
  ret float %r
}
define float @tgt_fence_before_a_neutral_product(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}

; EXPECT: unknown: a fast-math flag
define float @src_neutral_product_lends_nothing(float noundef %x, float noundef %y) {
  %b = fdiv float %x, %y
  %a = fdiv arcp float %x, %y
  call void @use(float %a)
  %c = fmul arcp float %b, 1.0
  ret float %c
}
define float @tgt_neutral_product_lends_nothing(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  call void @use(float %a)
  ret float %a
}

; EXPECT: correct
define float @src_neutral_product_dropped(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %c = fmul float %a, 1.0
  ret float %c
}
define float @tgt_neutral_product_dropped(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  ret float %a
}
