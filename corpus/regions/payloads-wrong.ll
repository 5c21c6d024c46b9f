; Copies of locals whose bytes are a pointer on one path and an integer on another, as in a Rust enum.
; The right twins are in payloads-right.ll.
; FLAGS: --exact-copies --disable-undef-input

declare void @use(ptr)

; EXPECT: incorrect
define void @src_integer_into_pointer_slice(ptr %from, ptr %to, ptr %p, i1 %c) {
entry:
  %a = alloca [8 x i8]
  br i1 %c, label %copy, label %set
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 8, i1 false)
  br label %join
set:
  store ptr %p, ptr %a, align 1
  br label %join
join:
  %v = load ptr, ptr %a, align 1
  call void @use(ptr %v)
  ret void
}

define void @tgt_integer_into_pointer_slice(ptr %from, ptr %to, ptr %p, i1 %c) {
entry:
  br i1 %c, label %copy, label %set
copy:
  %bits = load i64, ptr %to, align 1
  %copied = inttoptr i64 %bits to ptr
  br label %join
set:
  br label %join
join:
  %v = phi ptr [ %copied, %copy ], [ %p, %set ]
  call void @use(ptr %v)
  ret void
}

; EXPECT: incorrect
define void @src_assumed_before_copies(ptr %from) {
  %a = alloca [8 x i8]
  %b = alloca [8 x i8]
  %c = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 8, i1 false)
  %v = load ptr, ptr %c, align 1, !nonnull !{}
  call void @use(ptr %v)
  ret void
}

define void @tgt_assumed_before_copies(ptr %from) {
  %v = load ptr, ptr %from, align 1
  %set = icmp ne ptr %v, null
  call void @llvm.assume(i1 %set)
  call void @use(ptr %v)
  ret void
}
