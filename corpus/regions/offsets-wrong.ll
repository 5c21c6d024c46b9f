; Accesses that are apart by the range or the stride of a variable offset.
; Each pair has a right twin in offsets-right.ll.


; EXPECT: incorrect
define i32 @src_beyond_field_may_be_negative(ptr %p, i64 %i) {
  store i32 1, ptr %p
  %array = getelementptr inbounds i8, ptr %p, i64 4
  %q = getelementptr inbounds i8, ptr %array, i64 %i
  store i8 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_beyond_field_may_be_negative(ptr %p, i64 %i) {
  store i32 1, ptr %p
  %array = getelementptr inbounds i8, ptr %p, i64 4
  %q = getelementptr inbounds i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_beyond_field_overlaps(ptr %p, i64 %i) {
  store i32 1, ptr %p
  %array = getelementptr inbounds i8, ptr %p, i64 3
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_beyond_field_overlaps(ptr %p, i64 %i) {
  store i32 1, ptr %p
  %array = getelementptr inbounds i8, ptr %p, i64 3
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_beyond_field_may_wrap(ptr %p, i64 %i) {
  store i32 1, ptr %p
  %array = getelementptr inbounds i8, ptr %p, i64 4
  %q = getelementptr i32, ptr %array, i64 %i
  store i8 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_beyond_field_may_wrap(ptr %p, i64 %i) {
  store i32 1, ptr %p
  %array = getelementptr inbounds i8, ptr %p, i64 4
  %q = getelementptr i32, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_before_field_overlaps(ptr %p, i8 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 508
  store i32 1, ptr %field
  %wide = zext i8 %i to i64
  %q = getelementptr inbounds i16, ptr %p, i64 %wide
  store i16 2, ptr %q
  %v = load i32, ptr %field
  ret i32 %v
}
define i32 @tgt_before_field_overlaps(ptr %p, i8 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 508
  store i32 1, ptr %field
  %wide = zext i8 %i to i64
  %q = getelementptr inbounds i16, ptr %p, i64 %wide
  store i16 2, ptr %q
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_before_field_wider_index(ptr %p, i9 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 512
  store i32 1, ptr %field
  %wide = zext i9 %i to i64
  %q = getelementptr inbounds i16, ptr %p, i64 %wide
  store i16 2, ptr %q
  %v = load i32, ptr %field
  ret i32 %v
}
define i32 @tgt_before_field_wider_index(ptr %p, i9 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 512
  store i32 1, ptr %field
  %wide = zext i9 %i to i64
  %q = getelementptr inbounds i16, ptr %p, i64 %wide
  store i16 2, ptr %q
  ret i32 1
}

; EXPECT: incorrect
define i8 @src_masked_reaches(ptr %p, i64 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 17
  store i8 1, ptr %field
  %low = and i64 %i, 15
  %next = add nsw i64 %low, 2
  %q = getelementptr inbounds i8, ptr %p, i64 %next
  store i8 2, ptr %q
  %v = load i8, ptr %field
  ret i8 %v
}
define i8 @tgt_masked_reaches(ptr %p, i64 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 17
  store i8 1, ptr %field
  %low = and i64 %i, 15
  %next = add nsw i64 %low, 2
  %q = getelementptr inbounds i8, ptr %p, i64 %next
  store i8 2, ptr %q
  ret i8 1
}

; EXPECT: incorrect
define i8 @src_masked_negative_mask(ptr %p, i64 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 17
  store i8 1, ptr %field
  %low = and i64 %i, -15
  %next = add nsw i64 %low, 1
  %q = getelementptr inbounds i8, ptr %p, i64 %next
  store i8 2, ptr %q
  %v = load i8, ptr %field
  ret i8 %v
}
define i8 @tgt_masked_negative_mask(ptr %p, i64 %i) {
  %field = getelementptr inbounds i8, ptr %p, i64 17
  store i8 1, ptr %field
  %low = and i64 %i, -15
  %next = add nsw i64 %low, 1
  %q = getelementptr inbounds i8, ptr %p, i64 %next
  store i8 2, ptr %q
  ret i8 1
}

; EXPECT: incorrect
define i32 @src_stride_odd_size(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr {i32, i32, i32}, ptr %p, i64 %i, i32 0
  %b = getelementptr {i32, i32}, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_stride_odd_size(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr {i32, i32, i32}, ptr %p, i64 %i, i32 0
  %b = getelementptr {i32, i32}, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i32 2, ptr %b
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_stride_wider_store(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr {i32, i32}, ptr %p, i64 %i, i32 0
  %b = getelementptr {i32, i32}, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i64 2, ptr %b, align 4
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_stride_wider_store(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr {i32, i32}, ptr %p, i64 %i, i32 0
  %b = getelementptr {i32, i32}, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i64 2, ptr %b, align 4
  ret i32 1
}

; EXPECT: incorrect
define i8 @src_flag_of_own_path_only_the_first(ptr %p, i64 %i, i1 %c) {
  %array = getelementptr inbounds i8, ptr %p, i64 1
  br i1 %c, label %one, label %other
one:
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i8 0
other:
  store i8 1, ptr %p
  %r = getelementptr inbounds i8, ptr %array, i64 %i
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_flag_of_own_path_only_the_first(ptr %p, i64 %i, i1 %c) {
  %array = getelementptr inbounds i8, ptr %p, i64 1
  br i1 %c, label %one, label %other
one:
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i8 0
other:
  store i8 1, ptr %p
  %r = getelementptr inbounds i8, ptr %array, i64 %i
  store i8 2, ptr %r
  ret i8 1
}

; EXPECT: incorrect
define i8 @src_flag_of_own_path_only_the_second(ptr %p, i64 %i, i1 %c) {
  %array = getelementptr inbounds i8, ptr %p, i64 1
  br i1 %c, label %other, label %one
one:
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i8 0
other:
  store i8 1, ptr %p
  %r = getelementptr inbounds i8, ptr %array, i64 %i
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_flag_of_own_path_only_the_second(ptr %p, i64 %i, i1 %c) {
  %array = getelementptr inbounds i8, ptr %p, i64 1
  br i1 %c, label %other, label %one
one:
  %q = getelementptr inbounds nuw i8, ptr %array, i64 %i
  store i8 2, ptr %q
  ret i8 0
other:
  store i8 1, ptr %p
  %r = getelementptr inbounds i8, ptr %array, i64 %i
  store i8 2, ptr %r
  ret i8 1
}

@table = global [8 x i32] zeroinitializer
declare void @write_near(ptr) memory(argmem: write)

; The argument lies beyond the first element, but the callee may step back from it.
; EXPECT: incorrect
define i32 @src_callee_writes_before_argument(ptr %p) {
  store i32 1, ptr @table
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @write_near(ptr %q)
  %v = load i32, ptr @table
  ret i32 %v
}
define i32 @tgt_callee_writes_before_argument(ptr %p) {
  store i32 1, ptr @table
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @write_near(ptr %q)
  ret i32 1
}

; EXPECT: incorrect
define i8 @src_small_index_without_flags(ptr %p, i8 %i) {
  %index = zext i8 %i to i64
  %table = getelementptr i8, ptr %p, i64 %index
  %element = getelementptr i8, ptr %table, i64 7
  %old = load i8, ptr %element
  store i64 0, ptr %p, align 1
  %new = load i8, ptr %element
  ret i8 %new
}

define i8 @tgt_small_index_without_flags(ptr %p, i8 %i) {
  %index = zext i8 %i to i64
  %table = getelementptr i8, ptr %p, i64 %index
  %element = getelementptr i8, ptr %table, i64 7
  %old = load i8, ptr %element
  store i64 0, ptr %p, align 1
  ret i8 %old
}

; EXPECT: incorrect
define i8 @src_wrapping_index(ptr %p, i64 %i) {
  %index = and i64 %i, 9223372036854775807
  %table = getelementptr i16, ptr %p, i64 %index
  %element = getelementptr i8, ptr %table, i64 8
  %old = load i8, ptr %element
  store i64 0, ptr %p, align 1
  %new = load i8, ptr %element
  ret i8 %new
}

define i8 @tgt_wrapping_index(ptr %p, i64 %i) {
  %index = and i64 %i, 9223372036854775807
  %table = getelementptr i16, ptr %p, i64 %index
  %element = getelementptr i8, ptr %table, i64 8
  %old = load i8, ptr %element
  store i64 0, ptr %p, align 1
  ret i8 %old
}

; EXPECT: incorrect
define void @src_exact_quotient(ptr %p, i64 %bytes) {
  %count = sdiv i64 %bytes, 40
  %end = getelementptr inbounds [40 x i8], ptr %p, i64 %count
  store i8 0, ptr %end
  ret void
}

define void @tgt_exact_quotient(ptr %p, i64 %bytes) {
  %end = getelementptr inbounds i8, ptr %p, i64 %bytes
  store i8 0, ptr %end
  ret void
}

; EXPECT: incorrect
define void @src_aligned_like_neighbour(ptr %p) {
  store i64 0, ptr %p, align 8
  %next = getelementptr inbounds i8, ptr %p, i64 12
  store i8 0, ptr %next, align 1
  ret void
}

define void @tgt_aligned_like_neighbour(ptr %p) {
  store i64 0, ptr %p, align 8
  %next = getelementptr inbounds i8, ptr %p, i64 12
  store i8 0, ptr %next, align 8
  ret void
}
