; Loads, stores and their order. Each twin lacks what justifies the pair before it.

@a = global i32 0
@b = global i32 0
@table = constant [4 x i16] [i16 1, i16 2, i16 4, i16 8]
@weak_table = weak constant i16 7

; Only a store elsewhere leaves the value alone.
; EXPECT: correct
define i32 @src_forwarding(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %n = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %n
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_forwarding(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %n = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %n
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_forwarding_twin(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %n = getelementptr i8, ptr %q, i64 4
  store i32 2, ptr %n
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_forwarding_twin(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %n = getelementptr i8, ptr %q, i64 4
  store i32 2, ptr %n
  ret i32 1
}

; A store is dead if all of it is overwritten.
; EXPECT: correct
define void @src_dead_store(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}
define void @tgt_dead_store(ptr %p) {
  store i32 2, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_dead_store_twin(ptr %p) {
  store i32 1, ptr %p
  store i16 2, ptr %p
  ret void
}
define void @tgt_dead_store_twin(ptr %p) {
  store i16 2, ptr %p
  ret void
}

; Globals do not overlap.
; EXPECT: correct
define void @src_two_globals(ptr %p) {
  store i32 1, ptr @a
  store i32 2, ptr @b
  ret void
}
define void @tgt_two_globals(ptr %p) {
  store i32 2, ptr @b
  store i32 1, ptr @a
  ret void
}

; EXPECT: incorrect
define void @src_two_globals_twin(ptr %p) {
  store i32 1, ptr @a
  store i32 2, ptr %p
  ret void
}
define void @tgt_two_globals_twin(ptr %p) {
  store i32 2, ptr %p
  store i32 1, ptr @a
  ret void
}

; The low half comes first.
; EXPECT: correct
define void @src_merged_stores(ptr %p) {
  store i8 1, ptr %p
  %n = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %n
  ret void
}
define void @tgt_merged_stores(ptr %p) {
  store i16 513, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_merged_stores_twin(ptr %p) {
  store i8 1, ptr %p
  %n = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %n
  ret void
}
define void @tgt_merged_stores_twin(ptr %p) {
  store i16 258, ptr %p, align 1
  ret void
}

; An access may claim only the alignment that is known.
; EXPECT: correct
define i32 @src_alignment(ptr %p) {
  %v = load i32, ptr %p, align 8
  ret i32 %v
}
define i32 @tgt_alignment(ptr %p) {
  %v = load i32, ptr %p, align 8
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_alignment_twin(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
define i32 @tgt_alignment_twin(ptr %p) {
  %v = load i32, ptr %p, align 8
  ret i32 %v
}

; What lies between two accesses is in their block, and what lies beyond them may not be.
; EXPECT: correct
define void @src_between_accesses(ptr %p) {
  %x = load i8, ptr %p
  %e = getelementptr i8, ptr %p, i64 9
  %y = load i8, ptr %e
  ret void
}
define void @tgt_between_accesses(ptr %p) {
  %m = getelementptr i8, ptr %p, i64 5
  %z = load i8, ptr %m
  ret void
}

; EXPECT: incorrect
define void @src_between_accesses_twin(ptr %p) {
  %x = load i8, ptr %p
  %e = getelementptr i8, ptr %p, i64 9
  %y = load i8, ptr %e
  ret void
}
define void @tgt_between_accesses_twin(ptr %p) {
  %m = getelementptr i8, ptr %p, i64 10
  %z = load i8, ptr %m
  ret void
}

; An inbounds step starts inside its block.
; EXPECT: correct
define void @src_inbounds_base(ptr %p) {
  %e = getelementptr inbounds i8, ptr %p, i64 9
  %y = load i8, ptr %e
  ret void
}
define void @tgt_inbounds_base(ptr %p) {
  %z = load i8, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_inbounds_base_twin(ptr %p) {
  %e = getelementptr i8, ptr %p, i64 9
  %y = load i8, ptr %e
  ret void
}
define void @tgt_inbounds_base_twin(ptr %p) {
  %z = load i8, ptr %p
  ret void
}

; A constant table is looked up.
; EXPECT: correct
define i16 @src_table(i2 %i) {
  %w = zext i2 %i to i64
  %p = getelementptr inbounds i16, ptr @table, i64 %w
  %v = load i16, ptr %p
  ret i16 %v
}
define i16 @tgt_table(i2 %i) {
  %w = zext i2 %i to i16
  %v = shl i16 1, %w
  ret i16 %v
}

; EXPECT: incorrect
define i16 @src_table_twin(i2 %i) {
  %w = zext i2 %i to i64
  %p = getelementptr inbounds i16, ptr @table, i64 %w
  %v = load i16, ptr %p
  ret i16 %v
}
define i16 @tgt_table_twin(i2 %i) {
  %w = zext i2 %i to i16
  %v = shl i16 2, %w
  ret i16 %v
}

; The linker may pick another definition.
; EXPECT: incorrect
define i16 @src_replaceable_constant() {
  %v = load i16, ptr @weak_table
  ret i16 %v
}
define i16 @tgt_replaceable_constant() {
  ret i16 7
}

; The other fields keep their bits.
; EXPECT: correct
define void @src_bitfield(ptr %p, i8 %x) {
  %w = load i16, ptr %p
  %k = and i16 %w, -113
  %f = and i8 %x, 7
  %z = zext i8 %f to i16
  %s = shl i16 %z, 4
  %n = or i16 %k, %s
  store i16 %n, ptr %p
  ret void
}
define void @tgt_bitfield(ptr %p, i8 %x) {
  %w = load i16, ptr %p
  %z = zext i8 %x to i16
  %s = shl i16 %z, 4
  %m = and i16 %s, 112
  %k = and i16 %w, -113
  %n = or i16 %m, %k
  store i16 %n, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_bitfield_twin(ptr %p, i8 %x) {
  %w = load i16, ptr %p
  %k = and i16 %w, -113
  %f = and i8 %x, 7
  %z = zext i8 %f to i16
  %s = shl i16 %z, 4
  %n = or i16 %k, %s
  store i16 %n, ptr %p
  ret void
}
define void @tgt_bitfield_twin(ptr %p, i8 %x) {
  %w = load i16, ptr %p
  %z = zext i8 %x to i16
  %s = shl i16 %z, 4
  %m = and i16 %s, 240
  %k = and i16 %w, -113
  %n = or i16 %m, %k
  store i16 %n, ptr %p
  ret void
}

; An i4 can be loaded only from where an i4 was stored.
; EXPECT: correct
define void @src_odd_width(ptr %p) {
  store i4 3, ptr %p
  store i4 5, ptr %p
  ret void
}
define void @tgt_odd_width(ptr %p) {
  store i4 5, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_odd_width_twin(ptr %p) {
  store i4 3, ptr %p
  store i4 5, ptr %p
  ret void
}
define void @tgt_odd_width_twin(ptr %p) {
  store i8 5, ptr %p
  ret void
}

; A pointer in memory is compared as a pointer.
; EXPECT: correct
define void @src_stored_pointer(ptr %p, ptr %q) {
  %n = getelementptr i8, ptr %q, i64 2
  %m = getelementptr i8, ptr %n, i64 2
  store ptr %m, ptr %p
  ret void
}
define void @tgt_stored_pointer(ptr %p, ptr %q) {
  %m = getelementptr i8, ptr %q, i64 4
  store ptr %m, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_stored_pointer_twin(ptr %p, ptr %q) {
  %n = getelementptr i8, ptr %q, i64 2
  %m = getelementptr i8, ptr %n, i64 2
  store ptr %m, ptr %p
  ret void
}
define void @tgt_stored_pointer_twin(ptr %p, ptr %q) {
  %m = getelementptr i8, ptr %p, i64 4
  store ptr %m, ptr %p
  ret void
}

; Fresh memory is undef, which any value refines.
; EXPECT: correct
define i8 @src_fresh_is_undef() {
  %a = alloca i8
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_fresh_is_undef() {
  ret i8 3
}

; EXPECT: incorrect
define i8 @src_fresh_is_not_poison() {
  %a = alloca i8
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_fresh_is_not_poison() {
  ret i8 poison
}

; A dead stack object reads as poison.
; EXPECT: correct
define i8 @src_lifetime() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_lifetime() {
  ret i8 2
}

; EXPECT: incorrect
define i8 @src_lifetime_twin() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_lifetime_twin() {
  ret i8 2
}
