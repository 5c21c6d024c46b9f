; Structs, enums and strings that are built in locals and copied, as in Rust and C++.
; The wrong twins are in payloads-wrong.ll.
; FLAGS: --method=regions --exact-copies --disable-undef-input

declare void @use(ptr)

; EXPECT: correct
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
  %bits = load i64, ptr %from, align 1
  %copied = inttoptr i64 %bits to ptr
  br label %join
set:
  br label %join
join:
  %v = phi ptr [ %copied, %copy ], [ %p, %set ]
  call void @use(ptr %v)
  ret void
}

; EXPECT: correct
define void @src_assumed_before_copies(ptr %from) {
  %a = alloca [8 x i8]
  %b = alloca [8 x i8]
  %c = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 8, i1 false)
  %v = load ptr, ptr %c, align 1, !nonnull !{}, !noundef !{}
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

@text = private constant [6 x i8] c"ab\00cd\00"
declare i64 @strlen(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare void @fill(ptr)

; EXPECT: correct
define void @src_split_struct(ptr noalias %to) {
  %made = alloca [24 x i8], align 8
  %a = alloca [24 x i8], align 8
  %b = alloca [24 x i8], align 8
  call void @fill(ptr %made)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %made, i64 24, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 24, i1 false)
  call void @fill(ptr %made)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %b, i64 24, i1 false)
  ret void
}

define void @tgt_split_struct(ptr noalias %to) {
  %made = alloca [24 x i8], align 8
  %rest = alloca [16 x i8], align 8
  call void @fill(ptr %made)
  %head = load i64, ptr %made, align 1
  %made.8 = getelementptr inbounds i8, ptr %made, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %rest, ptr %made.8, i64 16, i1 false)
  call void @fill(ptr %made)
  store i64 %head, ptr %to, align 1
  %to.8 = getelementptr inbounds i8, ptr %to, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %to.8, ptr %rest, i64 16, i1 false)
  ret void
}

; EXPECT: correct
define i32 @src_halves_of_a_load() {
  %made = alloca [8 x i8], align 8
  %a = alloca [2 x i32], align 8
  call void @fill(ptr captures(none) %made)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %made, i64 8, i1 false)
  %a.4 = getelementptr inbounds i8, ptr %a, i64 4
  %high = load i32, ptr %a.4
  ret i32 %high
}

define i32 @tgt_halves_of_a_load() {
  %made = alloca [8 x i8], align 8
  call void @fill(ptr captures(none) %made)
  %both = load i64, ptr %made, align 1
  %shifted = lshr i64 %both, 32
  %high = trunc i64 %shifted to i32
  ret i32 %high
}

; EXPECT: correct
define void @src_copies_forwarded(ptr noalias %to, ptr noalias %from) {
  %a = alloca [24 x i8], align 8
  %b = alloca [24 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 24, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 24, i1 false)
  call void @fill(ptr %from)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %b, i64 24, i1 false)
  ret void
}

define void @tgt_copies_forwarded(ptr noalias %to, ptr noalias %from) {
  %a = alloca [24 x i8], align 8
  %b = alloca [24 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 24, i1 false)
  call void @fill(ptr %from)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %a, i64 24, i1 false)
  ret void
}

; EXPECT: correct
define void @src_start_dropped() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @fill(ptr %a)
  ret void
}

define void @tgt_start_dropped() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @fill(ptr %a)
  ret void
}

; EXPECT: correct
define i64 @src_constant_length() {
  %second = getelementptr inbounds i8, ptr @text, i64 1
  %length = call i64 @strlen(ptr %second)
  ret i64 %length
}

define i64 @tgt_constant_length() {
  ret i64 1
}

; EXPECT: correct
define i64 @src_length_in_both() {
  %length = call i64 @strlen(ptr @text)
  ret i64 2
}

define i64 @tgt_length_in_both() {
  %length = call i64 @strlen(ptr @text)
  ret i64 %length
}
