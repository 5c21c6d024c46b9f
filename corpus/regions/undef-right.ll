; Values that hold undef or poison, and the choices of freeze and of float arithmetic.
; The wrong twins are in undef-wrong.ll, or here if the whole function has no counterexample for them.
; FLAGS: --method=regions

@holes = constant [2 x i8] [i8 undef, i8 1]
declare void @use(i8)
declare void @usep(ptr)

; EXPECT: correct
define i8 @src_table_undef(i64 noundef %i) {
  %p = getelementptr i8, ptr @holes, i64 %i
  %v = load i8, ptr %p
  %r = mul i8 %v, 2
  ret i8 %r
}
define i8 @tgt_table_undef(i64 noundef %i) {
  %p = getelementptr i8, ptr @holes, i64 %i
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}

; EXPECT: correct
define i8 @src_holes_fact(i64 noundef %i) {
  %p = getelementptr i8, ptr @holes, i64 %i
  %q = getelementptr i8, ptr %p, i64 0
  %v = load i8, ptr %q
  %r = and i8 %v, 0
  ret i8 %r
}
define i8 @tgt_holes_fact(i64 noundef %i) {
  %p = getelementptr i8, ptr @holes, i64 %i
  %q = getelementptr i8, ptr %p, i64 0
  %v = load i8, ptr %q
  %r = mul i8 %v, 0
  ret i8 %r
}

; EXPECT: correct
define i8 @src_dup(i8 noundef %y) {
  %x = and i8 undef, %y
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_dup(i8 noundef %y) {
  %x = and i8 undef, %y
  %r = shl i8 %x, 1
  ret i8 %r
}

; EXPECT: correct
define i8 @src_dup_phi(i1 %c, i8 noundef %y) {
  br i1 %c, label %a, label %j
a:
  br label %j
j:
  %x = phi i8 [undef, %a], [%y, %0]
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_dup_phi(i1 %c, i8 noundef %y) {
  br i1 %c, label %a, label %j
a:
  br label %j
j:
  %x = phi i8 [undef, %a], [%y, %0]
  %r = shl i8 %x, 1
  ret i8 %r
}

; EXPECT: correct
define i8 @src_dup_loop(i8 noundef %y) {
  br label %l
l:
  %x = phi i8 [%y, %0], [undef, %l]
  %r = mul i8 %x, 2
  call void @use(i8 %r)
  br label %l
}
define i8 @tgt_dup_loop(i8 noundef %y) {
  br label %l
l:
  %x = phi i8 [%y, %0], [undef, %l]
  %r = shl i8 %x, 1
  call void @use(i8 %r)
  br label %l
}

; EXPECT: correct
define i8 @src_dup_fact(i8 noundef %y) {
  %x = and i8 undef, %y
  %c = icmp ult i8 %x, 2
  br i1 %c, label %t, label %e
t:
  %r = mul i8 %x, 2
  ret i8 %r
e:
  ret i8 0
}
define i8 @tgt_dup_fact(i8 noundef %y) {
  %x = and i8 undef, %y
  %c = icmp ult i8 %x, 2
  br i1 %c, label %t, label %e
t:
  %r = shl i8 %x, 1
  ret i8 %r
e:
  ret i8 0
}

; EXPECT: correct
define i8 @src_unfreeze(i8 noundef %y) {
  %x = and i8 undef, %y
  %c = icmp ult i8 %x, 2
  br i1 %c, label %t, label %e
t:
  %r = freeze i8 %x
  ret i8 %r
e:
  ret i8 0
}
define i8 @tgt_unfreeze(i8 noundef %y) {
  %x = and i8 undef, %y
  %c = icmp ult i8 %x, 2
  br i1 %c, label %t, label %e
t:
  %r = freeze i8 %x
  ret i8 %r
e:
  ret i8 0
}

; EXPECT: correct
define i8 @src_freeze_twice(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  %r = sub i8 %a, %a
  ret i8 %r
}
define i8 @tgt_freeze_twice(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  %r = sub i8 %a, %a
  ret i8 %r
}

; EXPECT: correct
define void @src_freeze_loop(i8 %x) {
  %a = freeze i8 %x
  br label %l
l:
  call void @use(i8 %a)
  br label %l
}
define void @tgt_freeze_loop(i8 %x) {
  %a = freeze i8 %x
  br label %l
l:
  call void @use(i8 %a)
  br label %l
}

; EXPECT: correct
define i8 @src_freeze_flag(i8 %x) {
  %a = add  i8 %x, 1
  %r = freeze i8 %a
  ret i8 %r
}
define i8 @tgt_freeze_flag(i8 %x) {
  %a = add  i8 %x, 1
  %r = freeze i8 %a
  ret i8 %r
}

; EXPECT: correct
define i1 @src_freeze_to(i8 %x) {
  %c = icmp ult i8 %x, 4
  %r = freeze i1 %c
  ret i1 %r
}
define i1 @tgt_freeze_to(i8 %x) {
  %f = freeze i8 %x
  %r = icmp ult i8 %f, 4
  ret i1 %r
}

; EXPECT: correct
define i8 @src_freeze_to_flag(i8 %x) {
  %c = add nsw i8 %x, 4
  %r = freeze i8 %c
  ret i8 %r
}
define i8 @tgt_freeze_to_flag(i8 %x) {
  %f = freeze i8 %x
  %r = add i8 %f, 4
  ret i8 %r
}

; EXPECT: correct
define i8 @src_freeze_fact(i8 %x) {
  %f = freeze i8 %x
  %c = icmp eq i8 %f, 0
  br i1 %c, label %t, label %e
t:
  ret i8 0
e:
  ret i8 1
}
define i8 @tgt_freeze_fact(i8 %x) {
  %f = freeze i8 %x
  %c = icmp eq i8 %f, 0
  br i1 %c, label %t, label %e
t:
  ret i8 %f
e:
  ret i8 1
}

; EXPECT: correct
define <2 x i8> @src_splat(i8 noundef %y) {
  %x = and i8 undef, %y
  %f = freeze i8 %x
  %v = insertelement <2 x i8> poison, i8 %f, i32 0
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}
define <2 x i8> @tgt_splat(i8 noundef %y) {
  %x = and i8 undef, %y
  %f = freeze i8 %x
  %v = insertelement <2 x i8> poison, i8 %f, i32 0
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}

; EXPECT: correct
define i8 @src_undef_poison(i8 %x) {
  ret i8 undef
}
define i8 @tgt_undef_poison(i8 %x) {
  ret i8 7
}

; EXPECT: correct
define i1 @src_select_and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt_select_and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; EXPECT: unknown: no step fits
define i8 @src_uninit_dup_wrong() {
  %a = alloca i8
  call void @usep(ptr readnone captures(none) %a)
  %x = load i8, ptr %a
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_uninit_dup_wrong() {
  %a = alloca i8
  call void @usep(ptr readnone captures(none) %a)
  %x = load i8, ptr %a
  %r = add i8 %x, %x
  ret i8 %r
}

; EXPECT: correct
define i8 @src_uninit_dup() {
  %a = alloca i8
  call void @usep(ptr readnone captures(none) %a)
  %x = load i8, ptr %a
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_uninit_dup() {
  %a = alloca i8
  call void @usep(ptr readnone captures(none) %a)
  %x = load i8, ptr %a
  %r = shl i8 %x, 1
  ret i8 %r
}

; EXPECT: correct
define i32 @src_choice_dup() {
  %f = fadd float undef, 0.0
  %x = bitcast float %f to i32
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @tgt_choice_dup() {
  %f = fadd float undef, 0.0
  %x = bitcast float %f to i32
  %r = shl i32 %x, 1
  ret i32 %r
}

; EXPECT: correct
define void @src_and_defined(i8 noundef %y) {
  %x = and i8 undef, %y
  %m = and i8 %x, 2
  call void @use(i8 noundef %m)
  call void @use(i8  %x)
  ret void
}
define void @tgt_and_defined(i8 noundef %y) {
  %x = and i8 undef, %y
  %m = and i8 %x, 2
  call void @use(i8 noundef %m)
  call void @use(i8  %x)
  ret void
}

; EXPECT: correct
define void @src_select_defined(i1 %c, i8 %x) {
  %m = select i1 %c, i8 %x, i8 0
  call void @use(i8 noundef %m)
  call void @use(i8  %x)
  ret void
}
define void @tgt_select_defined(i1 %c, i8 %x) {
  %m = select i1 %c, i8 %x, i8 0
  call void @use(i8 noundef %m)
  call void @use(i8  %x)
  ret void
}

; EXPECT: correct
define void @src_shift_defined(i8 noundef %x, i8 noundef %y) {
  %m = shl i8 %x, %y
  call void @use(i8  %m)
  ret void
}
define void @tgt_shift_defined(i8 noundef %x, i8 noundef %y) {
  %m = shl i8 %x, %y
  call void @use(i8  %m)
  ret void
}

; EXPECT: correct
define void @src_lane_defined(<2 x i8> %x) {
  %e = extractelement <2 x i8> %x, i32 0
  call void @use(i8 noundef %e)
  %f = extractelement <2 x i8> %x, i32 1
  call void @use(i8  %f)
  ret void
}
define void @tgt_lane_defined(<2 x i8> %x) {
  %e = extractelement <2 x i8> %x, i32 0
  call void @use(i8 noundef %e)
  %f = extractelement <2 x i8> %x, i32 1
  call void @use(i8  %f)
  ret void
}

; EXPECT: unknown: no step fits
define float @src_fmf_wrong(float %x, float %y) {
  %r = fadd nnan float %x, %y
  ret float %r
}
define float @tgt_fmf_wrong(float %x, float %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}

; EXPECT: correct
define float @src_fmf(float %x, float %y) {
  %r = fadd nnan float %x, %y
  ret float %r
}
define float @tgt_fmf(float %x, float %y) {
  %r = fadd  float %x, %y
  ret float %r
}

; EXPECT: correct
define float @src_nsz(float %x, float %y) {
  %r = fmul  float %x, %y
  ret float %r
}
define float @tgt_nsz(float %x, float %y) {
  %r = fmul  float %x, %y
  ret float %r
}

; EXPECT: correct
define float @src_fpmath(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}
define float @tgt_fpmath(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}

; EXPECT: correct
define i32 @src_fadd_twice(float noundef %x) {
  %a = fadd float %x, %x
  %b = fadd float %x, %x
  %i = bitcast float %a to i32
  %j = bitcast float %a to i32
  %r = xor i32 %i, %j
  ret i32 %r
}
define i32 @tgt_fadd_twice(float noundef %x) {
  %a = fadd float %x, %x
  %b = fadd float %x, %x
  %i = bitcast float %a to i32
  %j = bitcast float %a to i32
  %r = xor i32 %i, %j
  ret i32 %r
}

; EXPECT: correct
define i32 @src_nan_sign(float noundef %x) {
  %c = fcmp olt float %x, 0.0
  %n = fneg float %x
  %s = select i1 %c, float %n, float %x
  %a = call float @llvm.fabs.f32(float %x)
  %r = bitcast float %s to i32
  ret i32 %r
}
define i32 @tgt_nan_sign(float noundef %x) {
  %c = fcmp olt float %x, 0.0
  %n = fneg float %x
  %s = select i1 %c, float %n, float %x
  %a = call float @llvm.fabs.f32(float %x)
  %r = bitcast float %s to i32
  ret i32 %r
}

; EXPECT: correct
define float @src_zero_sign(float noundef %x) {
  %c = fcmp oeq float %x, 0.0
  br i1 %c, label %t, label %e
t:
  ret float %x
e:
  ret float 1.0
}
define float @tgt_zero_sign(float noundef %x) {
  %c = fcmp oeq float %x, 0.0
  br i1 %c, label %t, label %e
t:
  ret float %x
e:
  ret float 1.0
}

; EXPECT: correct
define i8 @src_equal_values_are_defined(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, %y
  br i1 %c, label %test, label %out
test:
  switch i8 %y, label %out [i8 1, label %one]
one:
  ret i8 1
out:
  ret i8 0
}
define i8 @tgt_equal_values_are_defined(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, %y
  br i1 %c, label %test, label %out
test:
  switch i8 %x, label %out [i8 1, label %one]
one:
  ret i8 1
out:
  ret i8 0
}
