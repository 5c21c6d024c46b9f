; !tbaa in the format of clang's -new-struct-path-tbaa.

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; EXPECT: correct: two fields of one struct do not alias
define i32 @src_fields(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  store i32 2, ptr %q, !tbaa !12
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}
define i32 @tgt_fields(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  store i32 2, ptr %q, !tbaa !12
  ret i32 1
}

; A plain int may be that field.
; EXPECT: incorrect
define i32 @src_field_and_scalar(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  store i32 2, ptr %q, !tbaa !10
  %v = load i32, ptr %p, !tbaa !11
  ret i32 %v
}
define i32 @tgt_field_and_scalar(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  store i32 2, ptr %q, !tbaa !10
  ret i32 1
}

; EXPECT: correct: the fourth operand is a size, and the fifth marks a constant
define i8 @src_odd_size(ptr %p) {
  %v = load i8, ptr %p, !tbaa !15
  ret i8 %v
}
define i8 @tgt_odd_size(ptr %p) {
  %v = load i8, ptr %p, !tbaa !14
  ret i8 %v
}

; EXPECT: incorrect
define i8 @src_made_constant(ptr %p) {
  %v = load i8, ptr %p, !tbaa !14
  ret i8 %v
}
define i8 @tgt_made_constant(ptr %p) {
  %v = load i8, ptr %p, !tbaa !15
  ret i8 %v
}

; EXPECT: correct
define i32 @src_struct_kept(ptr %p, ptr %q, i32 %x) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa !13
  %y = mul i32 %x, 2
  ret i32 %y
}
define i32 @tgt_struct_kept(ptr %p, ptr %q, i32 %x) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa !13
  %y = shl i32 %x, 1
  ret i32 %y
}

; EXPECT: unknown: whole struct
define void @src_struct_added(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_struct_added(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa !13
  ret void
}

; EXPECT: unknown: whole struct
define i32 @src_struct_over_field(ptr %p, ptr %q, ptr %r) {
  store i32 1, ptr %r, !tbaa !10
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa !13
  %v = load i32, ptr %r, !tbaa !10
  ret i32 %v
}
define i32 @tgt_struct_over_field(ptr %p, ptr %q, ptr %r) {
  store i32 1, ptr %r, !tbaa !10
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa !13
  ret i32 1
}

; A struct holds its members.
; EXPECT: correct
define i32 @src_local_member(i64 %x) {
  %a = alloca i64
  store i64 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_local_member(i64 %x) {
  %a = alloca i64
  store i64 %x, ptr %a, !tbaa !13
  %v = load i32, ptr %a, !tbaa !10
  ret i32 %v
}

; It holds no float.
; EXPECT: unknown: whole struct
define i32 @src_local_other_type(i64 %x) {
  %a = alloca i64
  store i64 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_local_other_type(i64 %x) {
  %a = alloca i64
  store i64 %x, ptr %a, !tbaa !13
  %v = load i32, ptr %a, !tbaa !16
  ret i32 %v
}

; Both paths lead into the first pair.
; EXPECT: correct
define i32 @src_local_inner_struct(i64 %x) {
  %a = alloca i64
  store i64 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_local_inner_struct(i64 %x) {
  %a = alloca i64
  store i64 %x, ptr %a, !tbaa !17
  %v = load i32, ptr %a, !tbaa !18
  ret i32 %v
}

; They lead into different pairs.
; EXPECT: unknown: whole struct
define i32 @src_local_other_member(i64 %x) {
  %a = alloca i64
  store i64 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_local_other_member(i64 %x) {
  %a = alloca i64
  store i64 %x, ptr %a, !tbaa !17
  %v = load i32, ptr %a, !tbaa !19
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!0, i64 1, !"char"}
!2 = !{!1, i64 4, !"int"}
!3 = !{!1, i64 8, !"pair", !2, i64 0, i64 4, !2, i64 4, i64 4}
!4 = !{!1, i64 4, !"float"}
!5 = !{!1, i64 16, !"pairs", !3, i64 0, i64 8, !3, i64 8, i64 8}
!10 = !{!2, !2, i64 0, i64 4}
!11 = !{!3, !2, i64 0, i64 4}
!12 = !{!3, !2, i64 4, i64 4}
!13 = !{!3, !3, i64 0, i64 8}
!14 = !{!1, !1, i64 0, i64 1}
!15 = !{!1, !1, i64 0, i64 1, i64 1}
!16 = !{!4, !4, i64 0, i64 4}
!17 = !{!5, !3, i64 0, i64 8}
!18 = !{!5, !2, i64 4, i64 4}
!19 = !{!5, !2, i64 8, i64 4}
