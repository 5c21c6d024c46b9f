; Vtable pointers, new objects, and pointers that pass through integers.
; The wrong twins are in objects-wrong.ll.

@table = constant { [3 x ptr] } { [3 x ptr] [ptr null, ptr @first, ptr @second] }
declare void @first()
declare void @second()
declare ptr @make()
declare void @keep(ptr)
declare void @llvm.assume(i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; EXPECT: correct
define void @src_vtable(ptr %p) {
  store ptr getelementptr inbounds inrange(-8, 8) ({ [3 x ptr] }, ptr @table, i32 0, i32 0, i32 1), ptr %p
  ret void
}

define void @tgt_vtable(ptr %p) {
  store ptr getelementptr inbounds nuw inrange(-8, 8) (i8, ptr @table, i64 8), ptr %p
  ret void
}

; EXPECT: correct
define ptr @src_virtual(ptr %p) {
  store ptr getelementptr inbounds inrange(-8, 8) ({ [3 x ptr] }, ptr @table, i32 0, i32 0, i32 1), ptr %p
  %t = load ptr, ptr %p
  %f = load ptr, ptr %t
  ret ptr %f
}

define ptr @tgt_virtual(ptr %p) {
  store ptr getelementptr inbounds nuw inrange(-8, 8) (i8, ptr @table, i64 8), ptr %p
  ret ptr @first
}

; EXPECT: correct
define i8 @src_new_object(ptr %p) {
  %n = call noalias ptr @make()
  store i8 1, ptr %p
  store i8 2, ptr %n
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_new_object(ptr %p) {
  %n = call noalias ptr @make()
  store i8 1, ptr %p
  store i8 2, ptr %n
  ret i8 1
}

; EXPECT: correct
define ptr @src_move(ptr %p, i64 %size) {
  %n = call noalias ptr @make()
  call void @llvm.memmove.p0.p0.i64(ptr %n, ptr %p, i64 %size, i1 false)
  ret ptr %n
}

define ptr @tgt_move(ptr %p, i64 %size) {
  %n = call noalias ptr @make()
  call void @llvm.memcpy.p0.p0.i64(ptr %n, ptr %p, i64 %size, i1 false)
  ret ptr %n
}

; EXPECT: correct
define i64 @src_address_loaded(ptr %p) {
  %q = load ptr, ptr %p, !noundef !{}
  %a = load i64, ptr %p
  ret i64 %a
}

define i64 @tgt_address_loaded(ptr %p) {
  %q = load ptr, ptr %p, !noundef !{}
  %a = ptrtoint ptr %q to i64
  ret i64 %a
}

; EXPECT: correct
define ptr @src_round_trip(ptr %p) {
  ret ptr %p
}

define ptr @tgt_round_trip(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %q = inttoptr i64 %a to ptr
  ret ptr %q
}

; EXPECT: correct
define i32 @src_assumed(i1 noundef %c, i32 noundef %x, i32 noundef %y) {
entry:
  br i1 %c, label %yes, label %join
yes:
  %h = shl i32 %x, 1
  %s = or disjoint i32 %h, 1
  br label %join
join:
  %v = phi i32 [ %s, %yes ], [ %y, %entry ]
  %small = icmp ult i32 %v, 100
  call void @llvm.assume(i1 %small)
  ret i32 %v
}

define i32 @tgt_assumed(i1 noundef %c, i32 noundef %x, i32 noundef %y) {
entry:
  br i1 %c, label %yes, label %join
yes:
  %h = shl i32 %x, 1
  %s = add nuw nsw i32 %h, 1
  br label %join
join:
  %v = phi i32 [ %s, %yes ], [ %y, %entry ]
  %small = icmp ult i32 %v, 100
  call void @llvm.assume(i1 %small)
  ret i32 %v
}
