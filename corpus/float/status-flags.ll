; The status flags and the rounding mode are state, which callees and the caller see.
declare i32 @read_flags() nounwind willreturn memory(inaccessiblemem: read)
declare void @change_environment() nounwind willreturn memory(inaccessiblemem: readwrite)
declare float @opaque(float) nounwind willreturn memory(none)
declare float @nearbyintf(float) nounwind willreturn memory(none)

; The order of exceptions is not guaranteed.
; EXPECT: correct
define void @src_reordered(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %b = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt_reordered(float noundef %x, float noundef %y) strictfp {
  %b = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

; Nor is their number.
; EXPECT: correct
define float @src_merged(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %b = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %b
}
define float @tgt_merged(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %a
}

; The callee may have cleared the flags.
; EXPECT: incorrect: floating-point environment differs
define void @src_merged_across_call(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  call void @change_environment() strictfp
  %b = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt_merged_across_call(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  call void @change_environment() strictfp
  ret void
}

; EXPECT: incorrect: floating-point environment differs
define void @src_unused_dropped(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt_unused_dropped(float noundef %x, float noundef %y) strictfp {
  ret void
}

; EXPECT: correct
define void @src_unused_maytrap_dropped(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret void
}
define void @tgt_unused_maytrap_dropped(float noundef %x, float noundef %y) strictfp {
  ret void
}

; EXPECT: incorrect: floating-point environment differs
define float @src_weakened(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %a
}
define float @tgt_weakened(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret float %a
}

; EXPECT: correct
define float @src_strengthened(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret float %a
}
define float @tgt_strengthened(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %a
}

; A later pass may speculate it.
; EXPECT: unknown: the target ignores floating-point exceptions
define float @src_now_ignored(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret float %a
}
define float @tgt_now_ignored(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %a
}

; EXPECT: incorrect: floating-point environment differs
define float @src_speculated(float noundef %x, float noundef %y, i1 noundef %c) strictfp {
  br i1 %c, label %t, label %e
t:
  %r = call float @llvm.experimental.constrained.sqrt(float %x, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret float %r
e:
  ret float %y
}
define float @tgt_speculated(float noundef %x, float noundef %y, i1 noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.sqrt(float %x, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  %s = select i1 %c, float %r, float %y
  ret float %s
}

; EXPECT: correct
define float @src_ignored_speculated(float noundef %x, float noundef %y, i1 noundef %c) strictfp {
  br i1 %c, label %t, label %e
t:
  %r = call float @llvm.experimental.constrained.sqrt(float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
e:
  ret float %y
}
define float @tgt_ignored_speculated(float noundef %x, float noundef %y, i1 noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.sqrt(float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %s = select i1 %c, float %r, float %y
  ret float %s
}

; That another operation ignores its exceptions is no excuse.
; EXPECT: unknown: the target ignores floating-point exceptions
define float @src_speculated_beside_ignored(float noundef %x, float noundef %y, i1 noundef %c) strictfp {
  %u = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  br i1 %c, label %t, label %e
t:
  %r = call float @llvm.experimental.constrained.sqrt(float %x, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret float %r
e:
  ret float %y
}
define float @tgt_speculated_beside_ignored(float noundef %x, float noundef %y, i1 noundef %c) strictfp {
  %u = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %r = call float @llvm.experimental.constrained.sqrt(float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %s = select i1 %c, float %r, float %y
  ret float %s
}

; EXPECT: incorrect
define i32 @src_hoisted_above_read(float noundef %x, float noundef %y) strictfp {
  %e = call i32 @read_flags() strictfp
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret i32 %e
}
define i32 @tgt_hoisted_above_read(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %e = call i32 @read_flags() strictfp
  ret i32 %e
}

; EXPECT: correct
define i32 @src_reads_merged(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %e = call i32 @read_flags() strictfp
  %f = call i32 @read_flags() strictfp
  %r = add i32 %e, %f
  ret i32 %r
}
define i32 @tgt_reads_merged(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %e = call i32 @read_flags() strictfp
  %r = shl i32 %e, 1
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_reads_merged_across_operation(float noundef %x, float noundef %y) strictfp {
  %e = call i32 @read_flags() strictfp
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %f = call i32 @read_flags() strictfp
  %r = add i32 %e, %f
  ret i32 %r
}
define i32 @tgt_reads_merged_across_operation(float noundef %x, float noundef %y) strictfp {
  %e = call i32 @read_flags() strictfp
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %r = shl i32 %e, 1
  ret i32 %r
}

; EXPECT: incorrect: floating-point environment differs
define i1 @src_comparison_made_quiet(float noundef %x, float noundef %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmps(float %x, float %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}
define i1 @tgt_comparison_made_quiet(float noundef %x, float noundef %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float %x, float %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}

; EXPECT: correct
define i1 @src_comparison_swapped(float noundef %x, float noundef %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmps(float %x, float %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}
define i1 @tgt_comparison_swapped(float noundef %x, float noundef %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmps(float %y, float %x, metadata !"ogt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}

; A comparison signals on a signalling NaN.
; EXPECT: incorrect: floating-point environment differs
define i1 @src_class_test_as_comparison(float noundef %x) strictfp {
  %r = call i1 @llvm.is.fpclass(float %x, i32 3) strictfp
  ret i1 %r
}
define i1 @tgt_class_test_as_comparison(float noundef %x) strictfp {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}

; The sum is a quiet NaN, and its operand need not be.
; EXPECT: incorrect: floating-point environment differs
define i1 @src_signalling_operand(float noundef %x) strictfp {
  %q = call float @llvm.experimental.constrained.fadd(float %x, float -0.0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  call void @change_environment() strictfp
  %r = call i1 @llvm.experimental.constrained.fcmp(float %q, float 0.0, metadata !"uno", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}
define i1 @tgt_signalling_operand(float noundef %x) strictfp {
  %q = call float @llvm.experimental.constrained.fadd(float %x, float -0.0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  call void @change_environment() strictfp
  %r = call i1 @llvm.experimental.constrained.fcmp(float %x, float 0.0, metadata !"uno", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}

; EXPECT: incorrect: floating-point environment differs
define float @src_rint_as_nearbyint(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.rint(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_rint_as_nearbyint(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.nearbyint(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}

; EXPECT: incorrect: floating-point environment differs
define void @src_conversion_dropped(float noundef %x) strictfp {
  %r = call i32 @llvm.experimental.constrained.fptosi(float %x, metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt_conversion_dropped(float noundef %x) strictfp {
  ret void
}

; EXPECT: correct
define void @src_exact_conversion_dropped(i16 noundef %n) strictfp {
  %r = call float @llvm.experimental.constrained.sitofp(i16 %n, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt_exact_conversion_dropped(i16 noundef %n) strictfp {
  ret void
}

; EXPECT: incorrect: floating-point environment differs
define void @src_inexact_conversion_dropped(i32 noundef %n) strictfp {
  %r = call float @llvm.experimental.constrained.sitofp(i32 %n, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt_inexact_conversion_dropped(i32 noundef %n) strictfp {
  ret void
}

; EXPECT: correct
define void @src_vectorised(<2 x float> noundef %v) strictfp {
  %x = extractelement <2 x float> %v, i32 0
  %y = extractelement <2 x float> %v, i32 1
  %a = call float @llvm.experimental.constrained.sqrt(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %b = call float @llvm.experimental.constrained.sqrt(float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt_vectorised(<2 x float> noundef %v) strictfp {
  %a = call <2 x float> @llvm.experimental.constrained.sqrt(<2 x float> %v, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

; EXPECT: incorrect: floating-point environment differs
define void @src_vectorised_with_spare_lane(<2 x float> noundef %v) strictfp {
  %x = extractelement <2 x float> %v, i32 0
  %a = call float @llvm.experimental.constrained.sqrt(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt_vectorised_with_spare_lane(<2 x float> noundef %v) strictfp {
  %a = call <2 x float> @llvm.experimental.constrained.sqrt(<2 x float> %v, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

; EXPECT: correct
define float @src_fused(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fmuladd(float %x, float %y, float %x, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_fused(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fma(float %x, float %y, float %x, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret float %r
}

; EXPECT: incorrect
define float @src_moved_across_mode_change(float noundef %x, float noundef %y) strictfp {
  call void @change_environment() strictfp
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %a
}
define float @tgt_moved_across_mode_change(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @change_environment() strictfp
  ret float %a
}

; EXPECT: incorrect: new undefined behaviour
define float @src_mode_assumed(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %a
}
define float @tgt_mode_assumed(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %a
}

; EXPECT: correct
define float @src_mode_known(float noundef %x, float noundef %y) strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %a
}
define float @tgt_mode_known(float noundef %x, float noundef %y) strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %a
}

; EXPECT: incorrect
define float @src_mode_mistaken(float noundef %x, float noundef %y) strictfp {
  call void @llvm.set.rounding(i32 3) strictfp
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %a
}
define float @tgt_mode_mistaken(float noundef %x, float noundef %y) strictfp {
  call void @llvm.set.rounding(i32 3) strictfp
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %a
}

; EXPECT: correct
define void @src_mode_restored() strictfp {
  %m = call i32 @llvm.get.rounding() strictfp
  call void @llvm.set.rounding(i32 0) strictfp
  call void @llvm.set.rounding(i32 %m) strictfp
  ret void
}
define void @tgt_mode_restored() strictfp {
  ret void
}

; EXPECT: incorrect: floating-point environment differs
define void @src_mode_not_restored() strictfp {
  %m = call i32 @llvm.get.rounding() strictfp
  call void @llvm.set.rounding(i32 0) strictfp
  call void @llvm.set.rounding(i32 %m) strictfp
  ret void
}
define void @tgt_mode_not_restored() strictfp {
  call void @llvm.set.rounding(i32 0) strictfp
  ret void
}

; A strictfp call of the library rounds by the mode, whatever it says of memory.
; EXPECT: incorrect
define float @src_library_call_moved(float noundef %x) strictfp {
  call void @change_environment() strictfp
  %r = call float @nearbyintf(float %x) strictfp
  ret float %r
}
define float @tgt_library_call_moved(float noundef %x) strictfp {
  %r = call float @nearbyintf(float %x) strictfp
  call void @change_environment() strictfp
  ret float %r
}

; EXPECT: correct
define float @src_library_call_as_intrinsic(float noundef %x) strictfp {
  %r = call float @nearbyintf(float %x) strictfp
  ret float %r
}
define float @tgt_library_call_as_intrinsic(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.nearbyint(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}

; EXPECT: unknown: what @opaque can observe
define float @src_pure_call_moved(float noundef %x) strictfp {
  call void @change_environment() strictfp
  %r = call float @opaque(float %x) strictfp
  ret float %r
}
define float @tgt_pure_call_moved(float noundef %x) strictfp {
  %r = call float @opaque(float %x) strictfp
  call void @change_environment() strictfp
  ret float %r
}

; EXPECT: unknown: the status flags that @opaque sets
define void @src_pure_call_dropped(float noundef %x) strictfp {
  %r = call float @opaque(float %x) strictfp
  ret void
}
define void @tgt_pure_call_dropped(float noundef %x) strictfp {
  ret void
}

; EXPECT: correct
define float @src_pure_call_kept(float noundef %x) strictfp {
  %r = call float @opaque(float %x) strictfp
  %n = fneg float %r
  %m = fneg float %n
  ret float %m
}
define float @tgt_pure_call_kept(float noundef %x) strictfp {
  %r = call float @opaque(float %x) strictfp
  ret float %r
}

; EXPECT: unknown: strictfp
define void @src_attribute_dropped() strictfp {
  call void @change_environment() strictfp
  ret void
}
define void @tgt_attribute_dropped() {
  call void @change_environment() strictfp
  ret void
}

; EXPECT: incorrect: new undefined behaviour
define float @src_said_to_touch_nothing(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %a
}
define float @tgt_said_to_touch_nothing(float noundef %x, float noundef %y) strictfp memory(none) {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %a
}

; EXPECT: correct
define void @src_loop_kept(float noundef %x, i32 noundef %n) strictfp {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %f, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @change_environment() strictfp
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt_loop_kept(float noundef %x, i32 noundef %n) strictfp {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %f, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @change_environment() strictfp
  %j = sub i32 %i, -1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}

; Only a late iteration meets a NaN.
; EXPECT: bounded
define void @src_loop_raises_late(i32 noundef %n) strictfp {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %late = icmp ult i32 %i, 1000000
  %g = select i1 %late, float 1.0, float %f
  %a = call i1 @llvm.experimental.constrained.fcmps(float %g, float 1.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt_loop_raises_late(i32 noundef %n) strictfp {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT: bounded
define void @src_loop_deleted(i32 noundef %n) strictfp {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %f = bitcast i32 %i to float
  %late = icmp ult i32 %i, 1000000
  %g = select i1 %late, float 1.0, float %f
  %a = call i1 @llvm.experimental.constrained.fcmps(float %g, float 1.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt_loop_deleted(i32 noundef %n) strictfp {
  ret void
}

; EXPECT: unknown: exceptions are unmasked
define void @src_dropped_before_endless_loop(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  br label %l
l:
  br label %l
}
define void @tgt_dropped_before_endless_loop(float noundef %x, float noundef %y) strictfp {
  br label %l
l:
  br label %l
}

; That is no licence for anything at all.
; EXPECT: unknown: outside the default rounding mode
define i32 @src_plain_operation_in_another_mode(float noundef %x, float noundef %y) strictfp {
  call void @llvm.set.rounding(i32 0) strictfp
  %a = fadd float %x, %y
  call void @llvm.set.rounding(i32 1) strictfp
  ret i32 1
}
define i32 @tgt_plain_operation_in_another_mode(float noundef %x, float noundef %y) strictfp {
  call void @llvm.set.rounding(i32 1) strictfp
  ret i32 2
}

; EXPECT: correct
define float @src_plain_operation_constrained(float noundef %x, float noundef %y) strictfp {
  %a = fadd float %x, %y
  ret float %a
}
define float @tgt_plain_operation_constrained(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %a
}

; EXPECT: unknown: the status flags that @opaque sets
define i32 @src_pure_call_moved_past_read(float noundef %x) strictfp {
  %r = call float @opaque(float %x) strictfp
  %e = call i32 @read_flags() strictfp
  ret i32 %e
}
define i32 @tgt_pure_call_moved_past_read(float noundef %x) strictfp {
  %e = call i32 @read_flags() strictfp
  %r = call float @opaque(float %x) strictfp
  ret i32 %e
}

; EXPECT: unknown: a denormal mode that the source leaves dynamic
define float @src_denormal_mode_fixed(float noundef %x, float noundef %y) "denormal-fp-math"="dynamic,ieee" {
  %a = fmul float %x, %y
  ret float %a
}
define float @tgt_denormal_mode_fixed(float noundef %x, float noundef %y) {
  %a = fmul float %x, %y
  ret float %a
}

; Poison may be a signalling NaN.
; EXPECT: incorrect: floating-point environment differs
define void @src_operation_on_poison_added() strictfp {
  ret void
}
define void @tgt_operation_on_poison_added() strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float poison, float 0.0, metadata !"oeq", metadata !"fpexcept.strict") strictfp
  ret void
}
