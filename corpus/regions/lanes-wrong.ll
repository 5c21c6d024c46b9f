; The wrong twins of lanes-right.ll.
; FLAGS: --method=regions

; One poison byte spreads over eight.
; EXPECT: unknown: no step fits
define void @src_coarser_lanes(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %bytes = load <16 x i8>, ptr %from, align 1
  %sum = add <16 x i8> %bytes, splat (i8 1)
  store <16 x i8> %sum, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_coarser_lanes(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <2 x i64>, ptr %from, align 1
  %bytes = bitcast <2 x i64> %x to <16 x i8>
  %sum = add <16 x i8> %bytes, splat (i8 1)
  %y = bitcast <16 x i8> %sum to <2 x i64>
  store <2 x i64> %y, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_coarser_copy(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <16 x i8>, ptr %from, align 1
  store <16 x i8> %x, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_coarser_copy(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <2 x i64>, ptr %from, align 1
  store <2 x i64> %x, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_copy_as_integer(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <16 x i8>, ptr %from, align 1
  store <16 x i8> %x, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_copy_as_integer(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load i128, ptr %from, align 1
  store i128 %x, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_forwarded_through_coarser_lanes(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <16 x i8>, ptr %from, align 1
  store <16 x i8> %x, ptr %to, align 1
  %y = load <8 x i16>, ptr %to, align 1
  store <8 x i16> %y, ptr %from, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_forwarded_through_coarser_lanes(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <16 x i8>, ptr %from, align 1
  store <16 x i8> %x, ptr %to, align 1
  %wide = bitcast <16 x i8> %x to <2 x i64>
  %y = bitcast <2 x i64> %wide to <8 x i16>
  store <8 x i16> %y, ptr %from, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_intrinsic_as_other_instruction(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <8 x i16>, ptr %from, align 1
  %y = call <8 x i16> @llvm.x86.sse2.psrli.w(<8 x i16> %x, i32 3)
  store <8 x i16> %y, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_intrinsic_as_other_instruction(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <8 x i16>, ptr %from, align 1
  %y = ashr <8 x i16> %x, splat (i16 3)
  store <8 x i16> %y, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; EXPECT: unknown: no step fits
define void @src_intrinsics_exchanged(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <8 x i16>, ptr %from, align 1
  %z = load <8 x i16>, ptr %to, align 1
  %u = call <8 x i16> @llvm.x86.sse2.pavg.w(<8 x i16> %x, <8 x i16> %z)
  %v = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %x, <8 x i16> %z)
  %y = sub <8 x i16> %u, %v
  store <8 x i16> %y, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_intrinsics_exchanged(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <8 x i16>, ptr %from, align 1
  %z = load <8 x i16>, ptr %to, align 1
  %v = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %x, <8 x i16> %z)
  %u = call <8 x i16> @llvm.x86.sse2.pavg.w(<8 x i16> %x, <8 x i16> %z)
  %y = sub <8 x i16> %v, %u
  store <8 x i16> %y, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The semantics say nothing of either call.
; EXPECT: unknown: no step fits
define void @src_immediate_out_of_range(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <8 x i16>, ptr %from, align 1
  %y = call <8 x i8> @llvm.aarch64.neon.rshrn.v8i8(<8 x i16> %x, i32 98)
  store <8 x i8> %y, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_immediate_out_of_range(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %p, i64 %i
  %to = getelementptr inbounds i8, ptr %q, i64 %i
  %x = load <8 x i16>, ptr %from, align 1
  %y = call <8 x i8> @llvm.aarch64.neon.rshrn.v8i8(<8 x i16> %x, i32 99)
  store <8 x i8> %y, ptr %to, align 1
  %i.next = add nuw i64 %i, 16
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; EXPECT: unknown: no step fits
define <4 x i32> @src_other_vector_in_struct({ <4 x i32>, <4 x i32> } noundef %pair) {
  %local = alloca { <4 x i32>, <4 x i32> }, align 16
  store { <4 x i32>, <4 x i32> } %pair, ptr %local, align 16
  %second = getelementptr inbounds i8, ptr %local, i64 16
  %x = load <4 x i32>, ptr %second, align 16
  ret <4 x i32> %x
}
define <4 x i32> @tgt_other_vector_in_struct({ <4 x i32>, <4 x i32> } noundef %pair) {
  %x = extractvalue { <4 x i32>, <4 x i32> } %pair, 0
  ret <4 x i32> %x
}

; EXPECT: unknown: no step fits
define void @src_phi_with_coarser_lanes(ptr %p, <4 x i32> noundef %start, i64 %n) {
entry:
  %first = bitcast <4 x i32> %start to <4 x i32>
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %carried = phi <4 x i32> [ %first, %entry ], [ %next, %loop ]
  %bytes = bitcast <4 x i32> %carried to <16 x i8>
  %sum = add <16 x i8> %bytes, splat (i8 1)
  store <16 x i8> %sum, ptr %p, align 16
  %next = bitcast <16 x i8> %sum to <4 x i32>
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_phi_with_coarser_lanes(ptr %p, <4 x i32> noundef %start, i64 %n) {
entry:
  %first = bitcast <4 x i32> %start to <2 x i64>
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %carried = phi <2 x i64> [ %first, %entry ], [ %next, %loop ]
  %bytes = bitcast <2 x i64> %carried to <16 x i8>
  %sum = add <16 x i8> %bytes, splat (i8 1)
  store <16 x i8> %sum, ptr %p, align 16
  %next = bitcast <16 x i8> %sum to <2 x i64>
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The second lane may be %p.
; EXPECT: unknown: no step fits
define float @src_masked_lane_breaks_noalias(ptr noalias %p, ptr align 4 dereferenceable(8) %q, float %x, float %y) {
  store float 1.0, ptr %p
  %v = load float, ptr %q
  %a = fadd float %v, %x
  ret float %a
}
define float @tgt_masked_lane_breaks_noalias(ptr noalias %p, ptr align 4 dereferenceable(8) %q, float %x, float %y) {
  store float 1.0, ptr %p
  %v = call <2 x float> @llvm.masked.load.v2f32.p0(ptr align 4 %q, <2 x i1> <i1 true, i1 true>, <2 x float> poison)
  %xs = insertelement <2 x float> poison, float %x, i64 0
  %a = fadd <2 x float> %v, %xs
  %r = extractelement <2 x float> %a, i64 0
  ret float %r
}
