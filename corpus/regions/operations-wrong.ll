; What tells operations apart, what is folded, and what a query is told of an address.
; The right twins are in operations-right.ll.

@g = global i32 0
@weak = extern_weak global i32
declare void @usep(ptr)
@table = private unnamed_addr constant [4 x i8] c"\01\02\03\00"
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite) willreturn nounwind

; EXPECT: incorrect
define i8 @src_fold_nsw() {
  %r = add  i8 127, 1
  ret i8 %r
}
define i8 @tgt_fold_nsw() {
  %r = add nsw i8 127, 1
  ret i8 %r
}

; EXPECT: incorrect
define i64 @src_fold_nuw() {
  %r = sub  i64 0, 1
  ret i64 %r
}
define i64 @tgt_fold_nuw() {
  %r = sub nuw i64 0, 1
  ret i64 %r
}

; EXPECT: incorrect
define i1 @src_fold_trunc() {
  %r = trunc  i8 1 to i1
  ret i1 %r
}
define i1 @tgt_fold_trunc() {
  %r = trunc nsw i8 1 to i1
  ret i1 %r
}

; EXPECT: incorrect
define i1 @src_fold_samesign() {
  %r = icmp  ult i8 1, -1
  ret i1 %r
}
define i1 @tgt_fold_samesign() {
  %r = icmp samesign ult i8 1, -1
  ret i1 %r
}

; EXPECT: incorrect
define i16 @src_fold_nneg() {
  %r = zext  i8 -1 to i16
  ret i16 %r
}
define i16 @tgt_fold_nneg() {
  %r = zext nneg i8 -1 to i16
  ret i16 %r
}

; EXPECT: incorrect
define i8 @src_fold_lane(<2 x i8> %v, i8 %x) {
  ret i8 %x
}
define i8 @tgt_fold_lane(<2 x i8> %v, i8 %x) {
  %a = insertelement <2 x i8> %v, i8 %x, i32 0
  %b = insertelement <2 x i8> %a, i8 1, i32 2
  %r = extractelement <2 x i8> %b, i32 0
  ret i8 %r
}

; EXPECT: incorrect
define i128 @src_wide(i128 %x) {
  %r = add i128 %x, 1
  ret i128 %r
}
define i128 @tgt_wide(i128 %x) {
  %r = add i128 %x, 18446744073709551617
  ret i128 %r
}

; EXPECT: incorrect
define ptr @src_packed(ptr %p) {
  %r = getelementptr {i8, i32}, ptr %p, i64 0, i32 1
  ret ptr %r
}
define ptr @tgt_packed(ptr %p) {
  %r = getelementptr <{i8, i32}>, ptr %p, i64 0, i32 1
  ret ptr %r
}

; EXPECT: incorrect
define <2 x i8> @src_mask(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_mask(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

; EXPECT: incorrect
define i8 @src_abs_flag(i8 %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %r
}
define i8 @tgt_abs_flag(i8 %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 true)
  ret i8 %r
}

; EXPECT: incorrect
define float @src_nofpclass(float %x) {
  %r = call  float @llvm.fabs.f32(float %x)
  ret float %r
}
define float @tgt_nofpclass(float %x) {
  %r = call nofpclass(nan) float @llvm.fabs.f32(float %x)
  ret float %r
}

; EXPECT: incorrect
define void @src_sdiv_minus(i8 %x) {
  ret void
}
define void @tgt_sdiv_minus(i8 %x) {
  %r = sdiv i8 %x, -1
  ret void
}

; EXPECT: incorrect
define void @src_sdiv_udiv(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  ret void
}
define void @tgt_sdiv_udiv(i8 %x, i8 %y) {
  %r = sdiv i8 %x, %y
  ret void
}

; EXPECT: incorrect
define void @src_vdiv(<2 x i8> %x) {
  ret void
}
define void @tgt_vdiv(<2 x i8> %x) {
  %r = udiv <2 x i8> %x, <i8 1, i8 undef>
  ret void
}

; EXPECT: incorrect
define i8 @src_table_value(i64 noundef %i) {
  %p = getelementptr i8, ptr @table, i64 %i
  %v = load i8, ptr %p
  %r = and i8 %v, 3
  ret i8 %r
}
define i8 @tgt_table_value(i64 noundef %i) {
  %p = getelementptr i8, ptr @table, i64 %i
  %v = load i8, ptr %p
  %r = and i8 %v, 1
  ret i8 %r
}

; EXPECT: incorrect
define void @src_table_bounds(i64 noundef %i) {
  %m = and i64 %i, 3
  %p = getelementptr i8, ptr @table, i64 %m
  %v = load i8, ptr %p
  ret void
}
define void @tgt_table_bounds(i64 noundef %i) {
  %m = and i64 %i, 7
  %p = getelementptr i8, ptr @table, i64 %m
  %v = load i8, ptr %p
  ret void
}

; EXPECT: incorrect
define i1 @src_weak_null() {
  %c = icmp eq ptr @weak, null
  ret i1 %c
}
define i1 @tgt_weak_null() {
  %c = icmp eq ptr @weak, null
  ret i1 false
}

; EXPECT: incorrect
define ptr @src_global_bounds() {
  %p = getelementptr  i8, ptr @g, i64 5
  ret ptr %p
}
define ptr @tgt_global_bounds() {
  %p = getelementptr inbounds i8, ptr @g, i64 5
  ret ptr %p
}

; EXPECT: incorrect
define i64 @src_alloca_align() {
  %a = alloca i32, align 4
  call void @usep(ptr %a)
  %i = ptrtoint ptr %a to i64
  %r = and i64 %i, 7
  ret i64 %r
}
define i64 @tgt_alloca_align() {
  %a = alloca i32, align 4
  call void @usep(ptr %a)
  %i = ptrtoint ptr %a to i64
  %r = and i64 %i, 7
  ret i64 0
}

; EXPECT: incorrect
define i8 @src_dead_twin() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @usep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.start.p0(ptr %a)
  %c = icmp eq ptr %a, %b
  br i1 %c, label %t, label %e
t:
  call void @usep(ptr %a)
  ret i8 1
e:
  ret i8 0
}
define i8 @tgt_dead_twin() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @usep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.start.p0(ptr %a)
  %c = icmp eq ptr %a, %b
  br i1 %c, label %t, label %e
t:
  call void @usep(ptr %b)
  ret i8 1
e:
  ret i8 0
}

; EXPECT: incorrect
define void @src_dead_select() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @usep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @usep(ptr %a)
  %c = icmp eq ptr %a, %b
  %s = select i1 %c, ptr %a, ptr %b
  call void @usep(ptr %s)
  ret void
}
define void @tgt_dead_select() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @usep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @usep(ptr %a)
  %c = icmp eq ptr %a, %b
  %s = select i1 %c, ptr %a, ptr %b
  call void @usep(ptr %b)
  ret void
}

; EXPECT: incorrect
define void @src_dead_or_heap() {
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @usep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %p = call noundef ptr @malloc(i64 1)
  %c = icmp eq ptr %p, %b
  br i1 %c, label %t, label %e
t:
  call void @usep(ptr %p)
  ret void
e:
  ret void
}
define void @tgt_dead_or_heap() {
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @usep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %p = call noundef ptr @malloc(i64 1)
  %c = icmp eq ptr %p, %b
  br i1 %c, label %t, label %e
t:
  call void @usep(ptr %b)
  ret void
e:
  ret void
}

; EXPECT: incorrect
define void @src_past_the_alloca(ptr noundef %p) {
  %a = alloca i8
  call void @usep(ptr %a)
  %c = icmp eq ptr %p, %a
  br i1 %c, label %t, label %e
t:
  %q = getelementptr i8, ptr %p, i64 -1
  store i8 0, ptr %q
  ret void
e:
  ret void
}
define void @tgt_past_the_alloca(ptr noundef %p) {
  %a = alloca i8
  call void @usep(ptr %a)
  %c = icmp eq ptr %p, %a
  br i1 %c, label %t, label %e
t:
  %q = getelementptr i8, ptr %a, i64 -1
  store i8 0, ptr %q
  ret void
e:
  ret void
}

; EXPECT: incorrect
define void @src_provenance(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %t, label %e
t:
  store i8 0, ptr %p
  ret void
e:
  ret void
}
define void @tgt_provenance(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %t, label %e
t:
  store i8 0, ptr %q
  ret void
e:
  ret void
}

; EXPECT: incorrect
define void @src_dynamic_alloca(i32 %n) {
  %a = alloca i16, i32 %n
  call void @usep(ptr %a)
  ret void
}
define void @tgt_dynamic_alloca(i32 %n) {
  %a = alloca i8, i32 %n
  call void @usep(ptr %a)
  ret void
}

; EXPECT: incorrect
define <16 x i8> @src_vector_through_wider_lanes(<16 x i8> %x) {
  %cell = alloca <4 x i32>
  store <4 x i32> zeroinitializer, ptr %cell
  store <16 x i8> %x, ptr %cell
  %bytes = load <16 x i8>, ptr %cell
  ret <16 x i8> %bytes
}
define <16 x i8> @tgt_vector_through_wider_lanes(<16 x i8> %x) {
  %words = bitcast <16 x i8> %x to <4 x i32>
  %bytes = bitcast <4 x i32> %words to <16 x i8>
  ret <16 x i8> %bytes
}

; EXPECT: incorrect
define i8 @src_returned_loses_range(i8 returned range(i8 0, 4) %y, i8 %x) {
  ret i8 %x
}
define i8 @tgt_returned_loses_range(i8 returned %y, i8 %x) {
  ret i8 %x
}
