; A load is reused across a call, with and without the promise of llvm.invariant.start.

declare void @anything()

; Memory that may be undef is not proved.
; EXPECT: bounded
define i32 @src_covered(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %mark = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  %old = load i32, ptr %field
  call void @anything()
  %new = load i32, ptr %field
  ret i32 %new
}
define i32 @tgt_covered(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %mark = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  %old = load i32, ptr %field
  call void @anything()
  %new = load i32, ptr %field
  ret i32 %old
}

; EXPECT: unknown: declared invariant
define i32 @src_partly_covered(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %mark = call ptr @llvm.invariant.start.p0(i64 7, ptr %p)
  %old = load i32, ptr %field
  call void @anything()
  %new = load i32, ptr %field
  ret i32 %new
}
define i32 @tgt_partly_covered(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %mark = call ptr @llvm.invariant.start.p0(i64 7, ptr %p)
  %old = load i32, ptr %field
  call void @anything()
  %new = load i32, ptr %field
  ret i32 %old
}

; EXPECT: unknown: declared invariant
define i32 @src_ended(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %mark = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  %old = load i32, ptr %field
  call void @llvm.invariant.end.p0(ptr %mark, i64 8, ptr %p)
  call void @anything()
  %new = load i32, ptr %field
  ret i32 %new
}
define i32 @tgt_ended(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %mark = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  %old = load i32, ptr %field
  call void @llvm.invariant.end.p0(ptr %mark, i64 8, ptr %p)
  call void @anything()
  %new = load i32, ptr %field
  ret i32 %old
}

; EXPECT: unknown: declared invariant
define i32 @src_marked_after_the_call(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %old = load i32, ptr %field
  call void @anything()
  %mark = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  %new = load i32, ptr %field
  ret i32 %new
}
define i32 @tgt_marked_after_the_call(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %old = load i32, ptr %field
  call void @anything()
  %mark = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  %new = load i32, ptr %field
  ret i32 %old
}

; EXPECT: incorrect: value mismatch
define i32 @src_marked_on_one_path(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %old = load i32, ptr %field
  br i1 %c, label %marks, label %join
marks:
  %mark = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  br label %join
join:
  call void @anything()
  %new = load i32, ptr %field
  ret i32 %new
}
define i32 @tgt_marked_on_one_path(ptr %p, i1 noundef %c) {
  %field = getelementptr i8, ptr %p, i64 4
  %old = load i32, ptr %field
  br i1 %c, label %marks, label %join
marks:
  %mark = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  br label %join
join:
  call void @anything()
  %new = load i32, ptr %field
  ret i32 %old
}
