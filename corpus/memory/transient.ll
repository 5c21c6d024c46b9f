; FLAGS: --uninit=poison
; Values that the target stores for a while. A caller may load the memory with !invariant.load, which is defined as long
; as the source stores only what is already there.

declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare noalias ptr @make()
declare void @use(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; EXPECT: unknown: stores for a while
define void @src_overwritten(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret void
}
define void @tgt_overwritten(ptr %p, i32 %x) {
  store i32 5, ptr %p
  store i32 %x, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_one_byte(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret void
}
define void @tgt_one_byte(ptr %p, i32 %x) {
  %q = getelementptr i8, ptr %p, i64 2
  store i8 5, ptr %q
  store i32 %x, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_cleared_first(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_cleared_first(ptr %p, ptr %q, i64 %n) {
  %same = icmp eq ptr %p, %q
  %m = select i1 %same, i64 0, i64 %n
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %m, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_pointer(ptr %p, ptr %a, ptr %b) {
  store ptr %a, ptr %p
  ret void
}
define void @tgt_pointer(ptr %p, ptr %a, ptr %b) {
  store ptr %b, ptr %p
  store ptr %a, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_freed(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed(ptr %p, i32 %x) {
  store i32 5, ptr %p
  call void @free(ptr %p)
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_dead_on_return(ptr dead_on_return %p, i32 %x) {
  store i32 %x, ptr %p
  ret void
}
define void @tgt_dead_on_return(ptr dead_on_return %p, i32 %x) {
  store i32 5, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define ptr @src_made_by_callee(i32 %x) {
  %p = call noalias ptr @make()
  store i32 %x, ptr %p
  ret ptr %p
}
define ptr @tgt_made_by_callee(i32 %x) {
  %p = call noalias ptr @make()
  store i32 5, ptr %p
  store i32 %x, ptr %p
  ret ptr %p
}

; EXPECT: unknown: stores for a while
define void @src_in_a_loop(ptr %p, i32 %x, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i32 %x, ptr %p
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_in_a_loop(ptr %p, i32 %x, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i32 5, ptr %p
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %x, ptr %p
  ret void
}

; EXPECT: correct: the source stores both values
define void @src_repeated(ptr %p, i32 %x, i32 %y) {
  store i32 %x, ptr %p
  store i32 %y, ptr %p
  ret void
}
define void @tgt_repeated(ptr %p, i32 %x, i32 %y) {
  store i32 %y, ptr %p
  store i32 %x, ptr %p
  store i32 %y, ptr %p
  ret void
}

; EXPECT: correct: each byte is one of the source's
define void @src_merged(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 7, ptr %p
  store i8 7, ptr %q
  store i8 0, ptr %other
  ret void
}
define void @tgt_merged(ptr %p, ptr %other) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 2, i1 false)
  store i8 0, ptr %other
  ret void
}

; EXPECT: correct: it was there
define void @src_stored_back(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  ret void
}
define void @tgt_stored_back(ptr %p, i16 %x) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  store i16 %x, ptr %p
  ret void
}

; EXPECT: correct: an alloca has no value to keep
define void @src_alloca(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  call void @use(ptr %p)
  ret void
}
define void @tgt_alloca(i32 %x) {
  %p = alloca i32
  store i32 5, ptr %p
  store i32 %x, ptr %p
  call void @use(ptr %p)
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_short_fill(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret void
}
define void @tgt_short_fill(ptr %p, i32 %x) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  store i32 %x, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_poison_lane_spreads(ptr %p, <2 x i16> %a) {
  store <2 x i16> %a, ptr %p
  %o = load i32, ptr %p
  store <2 x i16> %a, ptr %p
  ret void
}
define void @tgt_poison_lane_spreads(ptr %p, <2 x i16> %a) {
  store <2 x i16> %a, ptr %p
  %o = load i32, ptr %p
  store i32 %o, ptr %p
  store <2 x i16> %a, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_stored_back_in_part(ptr %p, i8 %a) {
  store i8 %a, ptr %p
  %o = load i4, ptr %p
  store i8 %a, ptr %p
  ret void
}
define void @tgt_stored_back_in_part(ptr %p, i8 %a) {
  store i8 %a, ptr %p
  %o = load i4, ptr %p
  store i4 %o, ptr %p
  store i8 %a, ptr %p
  ret void
}

; EXPECT: unknown: stores for a while
define void @src_stored_back_with_padding(ptr %p, i64 %a) {
  store i64 %a, ptr %p
  %o = load { i8, i32 }, ptr %p
  store i64 %a, ptr %p
  ret void
}
define void @tgt_stored_back_with_padding(ptr %p, i64 %a) {
  store i64 %a, ptr %p
  %o = load { i8, i32 }, ptr %p
  store { i8, i32 } %o, ptr %p
  store i64 %a, ptr %p
  ret void
}

; EXPECT: unknown: a pointer and an integer share memory
define void @src_stored_back_as_integer(ptr %p, ptr %a) {
  store ptr %a, ptr %p
  %o = load i64, ptr %p
  store ptr %a, ptr %p
  ret void
}
define void @tgt_stored_back_as_integer(ptr %p, ptr %a) {
  store ptr %a, ptr %p
  %o = load i64, ptr %p
  store i64 %o, ptr %p
  store ptr %a, ptr %p
  ret void
}

; EXPECT: unknown: calls invariant
define i32 @src_byval(ptr byval(i32) align 4 %p, i32 %x) {
  %v = load i32, ptr %p, !invariant.load !{}
  store i32 %x, ptr %p
  ret i32 %v
}
define i32 @tgt_byval(ptr byval(i32) align 4 %p, i32 %x) {
  %v = load i32, ptr %p, !invariant.load !{}
  store i32 5, ptr %p
  ret i32 %v
}
