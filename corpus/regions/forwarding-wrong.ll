; Loads that are forwarded past a store or an atomic load which may touch their place.
; Each pair has a right twin in forwarding-right.ll.
; FLAGS: --disable-undef-input
@g = external global i32
declare void @f()

; EXPECT: incorrect
define i32 @src_same_value_store_unaligned(ptr %p, ptr %q) {
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 2
  %w = load i32, ptr %p, align 4
  ret i32 %w
}
define i32 @tgt_same_value_store_unaligned(ptr %p, ptr %q) {
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 2
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_same_value_load_unaligned(ptr %p, ptr %q) {
  %v = load i32, ptr %p, align 2
  store i32 %v, ptr %q, align 4
  %w = load i32, ptr %p, align 2
  ret i32 %w
}
define i32 @tgt_same_value_load_unaligned(ptr %p, ptr %q) {
  %v = load i32, ptr %p, align 2
  store i32 %v, ptr %q, align 4
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_same_value_changed_before(ptr %p, ptr %q) {
  %v = load i32, ptr %p, align 4
  store i32 0, ptr @g
  store i32 %v, ptr %q, align 4
  %w = load i32, ptr %p, align 4
  ret i32 %w
}
define i32 @tgt_same_value_changed_before(ptr %p, ptr %q) {
  %v = load i32, ptr %p, align 4
  store i32 0, ptr @g
  store i32 %v, ptr %q, align 4
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_near_start_not_inbounds(ptr %p) {
  %v = load i32, ptr @g
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %q
  %w = load i32, ptr @g
  ret i32 %w
}
define i32 @tgt_near_start_not_inbounds(ptr %p) {
  %v = load i32, ptr @g
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %q
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_near_start_backwards(ptr %p) {
  %v = load i32, ptr @g
  %q = getelementptr inbounds i8, ptr %p, i64 -4
  store i32 1, ptr %q
  %w = load i32, ptr @g
  ret i32 %w
}
define i32 @tgt_near_start_backwards(ptr %p) {
  %v = load i32, ptr @g
  %q = getelementptr inbounds i8, ptr %p, i64 -4
  store i32 1, ptr %q
  ret i32 %v
}

; EXPECT: unknown: the memory model
define i32 @src_monotonic_acquire(ptr %p, ptr %flag) {
  %v = load i32, ptr %p
  %seen = load atomic i32, ptr %flag acquire, align 4
  %w = load i32, ptr %p
  ret i32 %w
}
define i32 @tgt_monotonic_acquire(ptr %p, ptr %flag) {
  %v = load i32, ptr %p
  %seen = load atomic i32, ptr %flag acquire, align 4
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_apart_by_condition_other_index(ptr %p, i64 %i) {
  %v = load i32, ptr %p
  %c = icmp eq i64 %i, 1
  br i1 %c, label %done, label %other
other:
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %q
  %w = load i32, ptr %p
  ret i32 %w
done:
  ret i32 0
}
define i32 @tgt_apart_by_condition_other_index(ptr %p, i64 %i) {
  %v = load i32, ptr %p
  %c = icmp eq i64 %i, 1
  br i1 %c, label %done, label %other
other:
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %q
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: incorrect
define void @src_byte_switch_partly_undef(ptr %p) {
  %a = alloca i8
  store ptr %a, ptr %p
  call void @f()
  %half = and i8 undef, 4
  %odd = or i8 %half, 8
  store i8 %odd, ptr %a
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  %one = icmp eq i8 %v, 1
  br i1 %one, label %yes, label %next
next:
  %two = icmp eq i8 %v, 2
  br i1 %two, label %yes, label %no
yes:
  call void @f()
  ret void
no:
  ret void
}
define void @tgt_byte_switch_partly_undef(ptr %p) {
  %a = alloca i8
  store ptr %a, ptr %p
  call void @f()
  %half = and i8 undef, 4
  %odd = or i8 %half, 8
  store i8 %odd, ptr %a
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  switch i8 %v, label %no [ i8 1, label %yes  i8 2, label %yes ]
yes:
  call void @f()
  ret void
no:
  ret void
}
