; Accesses that are apart by the range or the stride of a variable offset.
; FLAGS: --method=regions


; EXPECT: correct
define i32 @src_beyond_field(ptr %p, i64 %i) {
  store i32 1, ptr %p
  %array = getelementptr inbounds i8, ptr %p, i64 4
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_beyond_field(ptr %p, i64 %i) {
  store i32 1, ptr %p
  %array = getelementptr inbounds i8, ptr %p, i64 4
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i32 1
}

; EXPECT: correct
define i32 @src_before_field(ptr %p, i8 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 512
  store i32 1, ptr %field
  %wide = zext i8 %i to i64
  %q = getelementptr inbounds i16, ptr %p, i64 %wide
  store i16 2, ptr %q
  %v = load i32, ptr %field
  ret i32 %v
}
define i32 @tgt_before_field(ptr %p, i8 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 512
  store i32 1, ptr %field
  %wide = zext i8 %i to i64
  %q = getelementptr inbounds i16, ptr %p, i64 %wide
  store i16 2, ptr %q
  ret i32 1
}

; EXPECT: correct
define i8 @src_masked(ptr %p, i64 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 17
  store i8 1, ptr %field
  %low = and i64 %i, 15
  %next = add nsw i64 %low, 1
  %q = getelementptr inbounds i8, ptr %p, i64 %next
  store i8 2, ptr %q
  %v = load i8, ptr %field
  ret i8 %v
}
define i8 @tgt_masked(ptr %p, i64 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 17
  store i8 1, ptr %field
  %low = and i64 %i, 15
  %next = add nsw i64 %low, 1
  %q = getelementptr inbounds i8, ptr %p, i64 %next
  store i8 2, ptr %q
  ret i8 1
}

; EXPECT: correct
define i32 @src_stride(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr {i32, i32}, ptr %p, i64 %i, i32 0
  %b = getelementptr {i32, i32}, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_stride(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr {i32, i32}, ptr %p, i64 %i, i32 0
  %b = getelementptr {i32, i32}, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i32 2, ptr %b
  ret i32 1
}

; EXPECT: correct
define i8 @src_flag_of_own_path(ptr %p, i64 %i, i1 %c) {
  %array = getelementptr inbounds i8, ptr %p, i64 1
  br i1 %c, label %one, label %other
one:
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i8 0
other:
  store i8 1, ptr %p
  %r = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_flag_of_own_path(ptr %p, i64 %i, i1 %c) {
  %array = getelementptr inbounds i8, ptr %p, i64 1
  br i1 %c, label %one, label %other
one:
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i8 0
other:
  store i8 1, ptr %p
  %r = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %r
  ret i8 1
}

; EXPECT: correct
define i8 @src_small_index_without_flags(ptr %p, i8 %i) {
  %index = zext i8 %i to i64
  %table = getelementptr i8, ptr %p, i64 %index
  %element = getelementptr i8, ptr %table, i64 8
  %old = load i8, ptr %element
  store i64 0, ptr %p, align 1
  %new = load i8, ptr %element
  ret i8 %new
}

define i8 @tgt_small_index_without_flags(ptr %p, i8 %i) {
  %index = zext i8 %i to i64
  %table = getelementptr i8, ptr %p, i64 %index
  %element = getelementptr i8, ptr %table, i64 8
  %old = load i8, ptr %element
  store i64 0, ptr %p, align 1
  ret i8 %old
}

; EXPECT: correct
define i8 @src_wrapping_index(ptr %p, i8 %i) {
  %index = zext i8 %i to i64
  %table = getelementptr i16, ptr %p, i64 %index
  %element = getelementptr i8, ptr %table, i64 8
  %old = load i8, ptr %element
  store i64 0, ptr %p, align 1
  %new = load i8, ptr %element
  ret i8 %new
}

define i8 @tgt_wrapping_index(ptr %p, i8 %i) {
  %index = zext i8 %i to i64
  %table = getelementptr i16, ptr %p, i64 %index
  %element = getelementptr i8, ptr %table, i64 8
  %old = load i8, ptr %element
  store i64 0, ptr %p, align 1
  ret i8 %old
}

; EXPECT: correct
define void @src_exact_quotient(ptr %p, i64 %bytes) {
  %count = sdiv exact i64 %bytes, 40
  %end = getelementptr inbounds [40 x i8], ptr %p, i64 %count
  store i8 0, ptr %end
  ret void
}

define void @tgt_exact_quotient(ptr %p, i64 %bytes) {
  %end = getelementptr inbounds i8, ptr %p, i64 %bytes
  store i8 0, ptr %end
  ret void
}

; EXPECT: correct
define void @src_aligned_like_neighbour(ptr %p) {
  store i64 0, ptr %p, align 8
  %next = getelementptr inbounds i8, ptr %p, i64 8
  store i8 0, ptr %next, align 1
  ret void
}

define void @tgt_aligned_like_neighbour(ptr %p) {
  store i64 0, ptr %p, align 8
  %next = getelementptr inbounds i8, ptr %p, i64 8
  store i8 0, ptr %next, align 8
  ret void
}
