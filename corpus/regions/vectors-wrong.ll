; The wrong twins of vectors-right.ll. Some go wrong too late for a counterexample, so only the proof is tried.
; FLAGS: --method=regions

; Wrong only where %out is three elements past %in.
; EXPECT: unknown: no step fits
define void @src_distance_check_one_lane_short(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_distance_check_one_lane_short(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %few = icmp eq i64 %n.vec, 0
  %out.at = ptrtoint ptr %out to i64
  %in.at = ptrtoint ptr %in to i64
  %distance = sub i64 %out.at, %in.at
  %overlap = icmp ult i64 %distance, 12
  %skip = or i1 %few, %overlap
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %ys = add <4 x i32> %xs, splat (i32 1)
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  store <4 x i32> %ys, ptr %wide.to, align 4
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The distance is taken the wrong way round.
; EXPECT: unknown: no step fits
define void @src_distance_check_reversed(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_distance_check_reversed(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %few = icmp eq i64 %n.vec, 0
  %out.at = ptrtoint ptr %out to i64
  %in.at = ptrtoint ptr %in to i64
  %distance = sub i64 %in.at, %out.at
  %overlap = icmp ult i64 %distance, 16
  %skip = or i1 %few, %overlap
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %ys = add <4 x i32> %xs, splat (i32 1)
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  store <4 x i32> %ys, ptr %wide.to, align 4
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The source promises four bytes of alignment.
; EXPECT: unknown: no step fits
define void @src_overaligned(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_overaligned(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %few = icmp eq i64 %n.vec, 0
  %out.at = ptrtoint ptr %out to i64
  %in.at = ptrtoint ptr %in to i64
  %distance = sub i64 %out.at, %in.at
  %overlap = icmp ult i64 %distance, 16
  %skip = or i1 %few, %overlap
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 16
  %ys = add <4 x i32> %xs, splat (i32 1)
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  store <4 x i32> %ys, ptr %wide.to, align 4
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Nothing keeps the arrays apart.
; EXPECT: unknown: no step fits
define void @src_floats_that_may_overlap(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  %y = fmul float %x, 3.0
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_floats_that_may_overlap(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds float, ptr %in, i64 %index
  %xs = load <4 x float>, ptr %wide.from, align 4
  %ys = fmul <4 x float> %xs, splat (float 3.0)
  %wide.to = getelementptr inbounds float, ptr %out, i64 %index
  store <4 x float> %ys, ptr %wide.to, align 4
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  %y = fmul float %x, 3.0
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The last lane has another factor.
; EXPECT: unknown: no step fits
define void @src_one_float_lane(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  %y = fmul float %x, 3.0
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_one_float_lane(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds float, ptr %in, i64 %index
  %xs = load <4 x float>, ptr %wide.from, align 4
  %ys = fmul <4 x float> %xs, <float 3.0, float 3.0, float 3.0, float 2.0>
  %wide.to = getelementptr inbounds float, ptr %out, i64 %index
  store <4 x float> %ys, ptr %wide.to, align 4
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  %y = fmul float %x, 3.0
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The last vector goes past the end.
; EXPECT: unknown: no step fits
define void @src_past_the_end(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  %y = fmul float %x, 3.0
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_past_the_end(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.up = add i64 %n, 3
  %n.vec = and i64 %n.up, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds float, ptr %in, i64 %index
  %xs = load <4 x float>, ptr %wide.from, align 4
  %ys = fmul <4 x float> %xs, splat (float 3.0)
  %wide.to = getelementptr inbounds float, ptr %out, i64 %index
  store <4 x float> %ys, ptr %wide.to, align 4
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  %y = fmul float %x, 3.0
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A lane may overflow where the whole sum does not.
; EXPECT: unknown: no step fits
define i32 @src_sum_keeps_nsw(ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 5, %entry ], [ %s.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %s.next = add nsw i32 %s, %x
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ 5, %entry ], [ %s.next, %loop ]
  ret i32 %result
}
define i32 @tgt_sum_keeps_nsw(ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %sums = phi <4 x i32> [ <i32 5, i32 0, i32 0, i32 0>, %guard ], [ %sums.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %sums.next = add nsw <4 x i32> %sums, %xs
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %sums.next)
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %s = phi i32 [ 5, %guard ], [ %r, %middle ], [ %s.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %s.next = add nsw i32 %s, %x
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ 5, %entry ], [ %s.next, %loop ], [ %r, %middle ]
  ret i32 %result
}

; The first value counts four times.
; EXPECT: unknown: no step fits
define i32 @src_sum_starts_in_each_lane(ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 5, %entry ], [ %s.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %s.next = add nsw i32 %s, %x
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ 5, %entry ], [ %s.next, %loop ]
  ret i32 %result
}
define i32 @tgt_sum_starts_in_each_lane(ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %sums = phi <4 x i32> [ splat (i32 5), %guard ], [ %sums.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %sums.next = add <4 x i32> %sums, %xs
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %sums.next)
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %s = phi i32 [ 5, %guard ], [ %r, %middle ], [ %s.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %s.next = add nsw i32 %s, %x
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ 5, %entry ], [ %s.next, %loop ], [ %r, %middle ]
  ret i32 %result
}

; The lanes are put together by another operation.
; EXPECT: unknown: no step fits
define i32 @src_maximum_reduced_as_minimum(ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %counts = icmp ne i32 %x, 9
  %larger = call i32 @llvm.smax(i32 %s, i32 %x)
  %s.next = select i1 %counts, i32 %larger, i32 %s
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  ret i32 %result
}
define i32 @tgt_maximum_reduced_as_minimum(ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %best = phi <4 x i32> [ zeroinitializer, %guard ], [ %best.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %mask = icmp ne <4 x i32> %xs, splat (i32 9)
  %largers = call <4 x i32> @llvm.smax(<4 x i32> %best, <4 x i32> %xs)
  %best.next = select <4 x i1> %mask, <4 x i32> %largers, <4 x i32> %best
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %r = call i32 @llvm.vector.reduce.smin(<4 x i32> %best.next)
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %guard ], [ %r, %middle ], [ %s.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %counts = icmp ne i32 %x, 9
  %larger = call i32 @llvm.smax(i32 %s, i32 %x)
  %s.next = select i1 %counts, i32 %larger, i32 %s
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ 0, %entry ], [ %s.next, %loop ], [ %r, %middle ]
  ret i32 %result
}

; Wrong from iteration 1,073,741,824 on.
; EXPECT: unknown: no step fits
define void @src_counter_cut_to_thirty_bits(ptr noundef %out, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %y = trunc i64 %i to i32
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_counter_cut_to_thirty_bits(ptr noundef %out, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %counts = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %guard ], [ %counts.next, %vector ]
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  %cut = and <4 x i32> %counts, splat (i32 1073741823)
  store <4 x i32> %cut, ptr %wide.to, align 4
  %counts.next = add <4 x i32> %counts, splat (i32 4)
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %y = trunc i64 %i to i32
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Poison from iteration 2,147,483,648 on.
; EXPECT: unknown: no step fits
define void @src_counter_may_not_wrap(ptr noundef %out, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %y = trunc i64 %i to i32
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_counter_may_not_wrap(ptr noundef %out, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %counts = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %guard ], [ %counts.next, %vector ]
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  store <4 x i32> %counts, ptr %wide.to, align 4
  %counts.next = add nsw <4 x i32> %counts, splat (i32 4)
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %y = trunc i64 %i to i32
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Wrong in the remainder's first iteration.
; EXPECT: unknown: no step fits
define void @src_recurrence_resumes_from_another_lane(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %s.next = load i32, ptr %from
  %y = sub i32 %s.next, %s
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_recurrence_resumes_from_another_lane(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %earlier = phi <4 x i32> [ <i32 poison, i32 poison, i32 poison, i32 0>, %guard ], [ %xs, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %lasts = shufflevector <4 x i32> %earlier, <4 x i32> %xs, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  %ys = sub <4 x i32> %xs, %lasts
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  store <4 x i32> %ys, ptr %wide.to, align 4
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %r = extractelement <4 x i32> %xs, i32 2
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %guard ], [ %r, %middle ], [ %s.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %s.next = load i32, ptr %from
  %y = sub i32 %s.next, %s
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The mask has one more value.
; EXPECT: unknown: no step fits
define void @src_mask_lets_zero_through(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %then, label %latch
then:
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_mask_lets_zero_through(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %mask = icmp sge <4 x i32> %xs, zeroinitializer
  %wide.to = getelementptr i32, ptr %out, i64 %index
  call void @llvm.masked.store(<4 x i32> %xs, ptr align 4 %wide.to, <4 x i1> %mask)
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %latch ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %then, label %latch
then:
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The mask lacks one value.
; EXPECT: unknown: no step fits
define void @src_mask_keeps_one_out(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %then, label %latch
then:
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_mask_keeps_one_out(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %mask = icmp sgt <4 x i32> %xs, splat (i32 1)
  %wide.to = getelementptr i32, ptr %out, i64 %index
  call void @llvm.masked.store(<4 x i32> %xs, ptr align 4 %wide.to, <4 x i1> %mask)
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %latch ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %then, label %latch
then:
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; It writes back what the source does not touch.
; EXPECT: unknown: no step fits
define void @src_blend_for_masked_store(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %then, label %latch
then:
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_blend_for_masked_store(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4
  %mask = icmp sgt <4 x i32> %xs, zeroinitializer
  %wide.to = getelementptr i32, ptr %out, i64 %index
  %old = load <4 x i32>, ptr %wide.to, align 4
  %new = select <4 x i1> %mask, <4 x i32> %xs, <4 x i32> %old
  store <4 x i32> %new, ptr %wide.to, align 4
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %latch ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %then, label %latch
then:
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The arrays may share one element, which is read in the last iteration and written in the first.
; EXPECT: unknown: no step fits
define void @src_range_one_element_short(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_range_one_element_short(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %few = icmp eq i64 %n.vec, 0
  %out.end = getelementptr i32, ptr %out, i64 %n
  %last = sub i64 %n, 1
  %in.end = getelementptr i32, ptr %in, i64 %last
  %below = icmp ult ptr %out, %in.end
  %above = icmp ult ptr %in, %out.end
  %overlap = and i1 %below, %above
  %skip = or i1 %few, %overlap
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4, !alias.scope !3
  %ys = add <4 x i32> %xs, splat (i32 1)
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  store <4 x i32> %ys, ptr %wide.to, align 4, !alias.scope !4, !noalias !3
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The lanes are right, but the scopes claim more.
; EXPECT: unknown: no step fits
define void @src_range_of_one_vector(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_range_of_one_vector(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %few = icmp eq i64 %n.vec, 0
  %out.end = getelementptr i32, ptr %out, i64 %n
  %in.end = getelementptr i32, ptr %in, i64 4
  %below = icmp ult ptr %out, %in.end
  %above = icmp ult ptr %in, %out.end
  %overlap = and i1 %below, %above
  %skip = or i1 %few, %overlap
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4, !alias.scope !3
  %ys = add <4 x i32> %xs, splat (i32 1)
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  store <4 x i32> %ys, ptr %wide.to, align 4, !alias.scope !4, !noalias !3
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; With so large an element the end may wrap, though the source stays in bounds.
; EXPECT: unknown: no step fits
define void @src_range_check_that_wraps(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_range_check_that_wraps(ptr noundef %out, ptr noundef %in, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %few = icmp eq i64 %n.vec, 0
  %out.end = getelementptr i32, ptr %out, i64 %n
  %in.end = getelementptr [1073741824 x [4 x i32]], ptr %in, i64 %n
  %below = icmp ult ptr %out, %in.end
  %above = icmp ult ptr %in, %out.end
  %overlap = and i1 %below, %above
  %skip = or i1 %few, %overlap
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %wide.from = getelementptr inbounds i32, ptr %in, i64 %index
  %xs = load <4 x i32>, ptr %wide.from, align 4, !alias.scope !3
  %ys = add <4 x i32> %xs, splat (i32 1)
  %wide.to = getelementptr inbounds i32, ptr %out, i64 %index
  store <4 x i32> %ys, ptr %wide.to, align 4, !alias.scope !4, !noalias !3
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The tail has one lane too many.
; EXPECT: unknown: no step fits
define void @src_tail_one_too_long(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) vscale_range(1,4) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_tail_one_too_long(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) vscale_range(1,4) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  %vscale = call i64 @llvm.vscale()
  %lanes = shl nuw i64 %vscale, 1
  %spare = sub i64 %lanes, 1
  %n.up = add i64 %n, %spare
  %over = urem i64 %n.up, %lanes
  %n.vec = sub i64 %n.up, %over
  br i1 %empty, label %exit, label %vector
vector:
  %index = phi i64 [ 0, %entry ], [ %index.next, %vector ]
  %more = add i64 %n, 1
  %mask = call <vscale x 2 x i1> @llvm.get.active.lane.mask(i64 %index, i64 %more)
  %from = getelementptr i32, ptr %in, i64 %index
  %xs = call <vscale x 2 x i32> @llvm.masked.load(ptr align 4 %from, <vscale x 2 x i1> %mask, <vscale x 2 x i32> poison)
  %to = getelementptr i32, ptr %out, i64 %index
  call void @llvm.masked.store(<vscale x 2 x i32> %xs, ptr align 4 %to, <vscale x 2 x i1> %mask)
  %index.next = add i64 %index, %lanes
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %exit, label %vector
exit:
  ret void
}

; Right for a vscale of 1 or 2, and wrong for 4.
; EXPECT: unknown: no step fits
define void @src_tail_for_small_vscale(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) vscale_range(1,4) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_tail_for_small_vscale(ptr noalias noundef %out, ptr noundef %in, i32 noundef %count) vscale_range(1,4) {
entry:
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  %vscale = call i64 @llvm.vscale()
  %lanes = shl nuw i64 %vscale, 1
  %less = sub i64 %lanes, 1
  %spare = and i64 %less, 3
  %n.up = add i64 %n, %spare
  %over = urem i64 %n.up, %lanes
  %n.vec = sub i64 %n.up, %over
  br i1 %empty, label %exit, label %vector
vector:
  %index = phi i64 [ 0, %entry ], [ %index.next, %vector ]
  %mask = call <vscale x 2 x i1> @llvm.get.active.lane.mask(i64 %index, i64 %n)
  %from = getelementptr i32, ptr %in, i64 %index
  %xs = call <vscale x 2 x i32> @llvm.masked.load(ptr align 4 %from, <vscale x 2 x i1> %mask, <vscale x 2 x i32> poison)
  %to = getelementptr i32, ptr %out, i64 %index
  call void @llvm.masked.store(<vscale x 2 x i32> %xs, ptr align 4 %to, <vscale x 2 x i1> %mask)
  %index.next = add i64 %index, %lanes
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %exit, label %vector
exit:
  ret void
}

; The source may go on from one object into the next. One vector cannot lie in both.
; EXPECT: unknown: no step fits
define void @src_lanes_in_two_objects(i64 noundef %address, i32 noundef %count) null_pointer_is_valid {
entry:
  %out = getelementptr i8, ptr null, i64 %address
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %y = trunc i64 %i to i32
  %to = getelementptr i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_lanes_in_two_objects(i64 noundef %address, i32 noundef %count) null_pointer_is_valid {
entry:
  %out = getelementptr i8, ptr null, i64 %address
  %n = zext i32 %count to i64
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %guard
guard:
  %n.vec = and i64 %n, -4
  %skip = icmp eq i64 %n.vec, 0
  br i1 %skip, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %guard ], [ %index.next, %vector ]
  %counts = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %guard ], [ %counts.next, %vector ]
  %wide.to = getelementptr i32, ptr %out, i64 %index
  store <4 x i32> %counts, ptr %wide.to, align 4
  %counts.next = add <4 x i32> %counts, splat (i32 4)
  %index.next = add nuw i64 %index, 4
  %all = icmp eq i64 %index.next, %n.vec
  br i1 %all, label %middle, label %vector
middle:
  %none.left = icmp eq i64 %n, %n.vec
  br i1 %none.left, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %guard ], [ %n.vec, %middle ], [ %i.next, %loop ]
  %y = trunc i64 %i to i32
  %to = getelementptr i32, ptr %out, i64 %i
  store i32 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
