; With --exact-copies, LLVM's known departures from the LangRef are accepted, and nothing else.
; FLAGS: --exact-copies

declare void @look(ptr)

; EXPECT: correct
define void @src_word(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_word(ptr %p, ptr %q) {
  %v = load i64, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_lanes(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_lanes(ptr %p, ptr %q) {
  %v = load <2 x i32>, ptr %q, align 1
  store <2 x i32> %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_as_a_float(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_as_a_float(ptr %p, ptr %q) {
  %v = load double, ptr %q, align 1
  store double %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_as_a_pointer(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_as_a_pointer(ptr %p, ptr %q) {
  %v = load ptr, ptr %q, align 1
  store ptr %v, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_too_short(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_too_short(ptr %p, ptr %q) {
  %v = load i32, ptr %q, align 1
  store i32 %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_shifted_together(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_shifted_together(ptr %p, ptr %q) {
  %q2 = getelementptr i8, ptr %q, i64 2
  %a = load i16, ptr %q, align 1
  %b = load i16, ptr %q2, align 1
  %x = zext i16 %a to i32
  %y = zext i16 %b to i32
  %z = shl i32 %y, 16
  %v = or i32 %z, %x
  store i32 %v, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_shifted_too_little(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_shifted_too_little(ptr %p, ptr %q) {
  %q2 = getelementptr i8, ptr %q, i64 2
  %a = load i16, ptr %q, align 1
  %b = load i16, ptr %q2, align 1
  %x = zext i16 %a to i32
  %y = zext i16 %b to i32
  %z = shl i32 %y, 8
  %v = or i32 %z, %x
  store i32 %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_shifted_apart(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_shifted_apart(ptr %p, ptr %q) {
  %v = load i32, ptr %q, align 1
  %a = trunc i32 %v to i16
  %up = lshr i32 %v, 16
  %b = trunc i32 %up to i16
  %p2 = getelementptr i8, ptr %p, i64 2
  store i16 %a, ptr %p, align 1
  store i16 %b, ptr %p2, align 1
  ret void
}

; An addition spreads poison over all bytes.
; EXPECT: incorrect
define void @src_through_arithmetic(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_through_arithmetic(ptr %p, ptr %q) {
  %v = load i32, ptr %q, align 1
  %w = add i32 %v, 1
  %x = sub i32 %w, 1
  store i32 %x, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_called_defined(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_called_defined(ptr %p, ptr %q) {
  %v = load i32, ptr %q, align 1, !noundef !{}
  store i32 %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_through_a_phi(ptr %p, ptr dereferenceable(4) %q, ptr dereferenceable(4) %r, i1 noundef %c) {
  %from = select i1 %c, ptr %q, ptr %r
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %from, i64 4, i1 false)
  ret void
}
define void @tgt_through_a_phi(ptr %p, ptr dereferenceable(4) %q, ptr dereferenceable(4) %r, i1 noundef %c) {
entry:
  br i1 %c, label %first, label %second
first:
  %a = load i32, ptr %q, align 1
  br label %join
second:
  %b = load i32, ptr %r, align 1
  br label %join
join:
  %v = phi i32 [ %a, %first ], [ %b, %second ]
  store i32 %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_in_a_loop(ptr %p, ptr %q, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr i32, ptr %p, i32 %i
  %from = getelementptr i32, ptr %q, i32 %i
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_in_a_loop(ptr %p, ptr %q, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr i32, ptr %p, i32 %i
  %from = getelementptr i32, ptr %q, i32 %i
  %v = load i32, ptr %from, align 1
  store i32 %v, ptr %to, align 1
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

; The bytes of a memcpy have no type.
; EXPECT: correct
define i8 @src_pointer_in_a_memcpy(ptr %p, ptr noalias %q, ptr %x) {
  store ptr %x, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  %y = load ptr, ptr %p
  %r = load i8, ptr %y
  ret i8 %r
}
define i8 @tgt_pointer_in_a_memcpy(ptr %p, ptr noalias %q, ptr %x) {
  store ptr %x, ptr %q
  %v = load i64, ptr %q
  store i64 %v, ptr %p
  %y = load ptr, ptr %p
  %r = load i8, ptr %y
  ret i8 %r
}

; The LangRef does not say that an integer carries provenance.
; EXPECT: unknown: pointer
define void @src_pointer_copy_retyped(ptr %p, ptr %q) {
  %v = load ptr, ptr %q, align 1
  store ptr %v, ptr %p, align 1
  ret void
}
define void @tgt_pointer_copy_retyped(ptr %p, ptr %q) {
  %v = load i64, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}

; EXPECT: unknown: pointer
define void @src_pointer_copy_retyped_beside_a_memcpy(ptr %p, ptr %q, ptr %a, ptr %b) {
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 2, i1 false)
  %v = load ptr, ptr %q, align 1
  store ptr %v, ptr %p, align 1
  ret void
}
define void @tgt_pointer_copy_retyped_beside_a_memcpy(ptr %p, ptr %q, ptr %a, ptr %b) {
  %w = load i16, ptr %b, align 1
  store i16 %w, ptr %a, align 1
  %v = load i64, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define i8 @src_load_widened(ptr align 4 dereferenceable(4) %p) {
  %second = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %second
  ret i8 %r
}
define i8 @tgt_load_widened(ptr align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p
  %s = lshr i32 %v, 8
  %r = trunc i32 %s to i8
  ret i8 %r
}

; EXPECT: correct
define i32 @src_load_widened_and_masked(ptr align 4 dereferenceable(4) %p) {
  %b = load i8, ptr %p
  %m = and i8 %b, 7
  %r = zext i8 %m to i32
  ret i32 %r
}
define i32 @tgt_load_widened_and_masked(ptr align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p
  %r = and i32 %v, 7
  ret i32 %r
}

; EXPECT: incorrect
define i8 @src_other_bytes_used(ptr align 4 dereferenceable(4) %p) {
  %second = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %second
  ret i8 %r
}
define i8 @tgt_other_bytes_used(ptr align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p
  %s = udiv i32 %v, 256
  %r = trunc i32 %s to i8
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_other_bytes_flagged(ptr align 4 dereferenceable(4) %p) {
  %second = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %second
  ret i8 %r
}
define i8 @tgt_other_bytes_flagged(ptr align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p
  %s = lshr exact i32 %v, 8
  %r = trunc i32 %s to i8
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_loaded_poison_branched_on(ptr dereferenceable(2) %p) {
  ret i8 0
}
define i8 @tgt_loaded_poison_branched_on(ptr dereferenceable(2) %p) {
  %v = load i16, ptr %p, align 1
  %c = trunc i16 %v to i1
  br i1 %c, label %done, label %done
done:
  ret i8 0
}

; EXPECT: incorrect
define i1 @src_loaded_poison_no_longer_guarded(ptr %p, i1 %c) {
  %v = load i16, ptr %p
  %t = trunc i16 %v to i1
  %r = select i1 %c, i1 %t, i1 false
  ret i1 %r
}
define i1 @tgt_loaded_poison_no_longer_guarded(ptr %p, i1 %c) {
  %v = load i16, ptr %p
  %t = trunc i16 %v to i1
  %r = and i1 %c, %t
  ret i1 %r
}

; EXPECT: correct
define i32 @src_fields_in_one_integer(i32 %a, i32 %b) {
  %s = alloca i64
  %second = getelementptr i8, ptr %s, i64 4
  store i32 %a, ptr %s
  store i32 %b, ptr %second
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @tgt_fields_in_one_integer(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %z = shl i64 %y, 32
  %v = or i64 %z, %x
  %r = trunc i64 %v to i32
  ret i32 %r
}

; No memory was promoted here.
; EXPECT: incorrect
define i32 @src_values_in_one_integer(i32 %a, i32 %b) {
  ret i32 %a
}
define i32 @tgt_values_in_one_integer(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %z = shl i64 %y, 32
  %v = or i64 %z, %x
  %r = trunc i64 %v to i32
  ret i32 %r
}

; EXPECT: correct
define void @src_store_of_undef_dropped_over_own_poison(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  store i8 undef, ptr %p
  ret void
}
define void @tgt_store_of_undef_dropped_over_own_poison(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_poison_in_place_of_undef(ptr %p, i8 %x) {
  store i8 undef, ptr %p
  ret void
}
define void @tgt_poison_in_place_of_undef(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  ret void
}

; EXPECT: correct
define i8 @src_store_of_undef_dropped_before_a_load(ptr %p) {
  store i8 undef, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_store_of_undef_dropped_before_a_load(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define void @src_store_of_a_frozen_value_dropped(ptr %p) {
  %v = load i8, ptr %p
  %f = freeze i8 %v
  store i8 %f, ptr %p
  ret void
}
define void @tgt_store_of_a_frozen_value_dropped(ptr %p) {
  ret void
}

; EXPECT: correct
define void @src_low_half_changed(ptr %p, ptr %q) {
  %s = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %q, i64 4, i1 false)
  %a = load i16, ptr %s
  %b = add i16 %a, 1
  store i16 %b, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %s, i64 4, i1 false)
  ret void
}
define void @tgt_low_half_changed(ptr %p, ptr %q) {
  %v = load i32, ptr %q, align 1
  %high = and i32 %v, -65536
  %sum = add i32 %v, 1
  %low = and i32 %sum, 65535
  %w = or i32 %low, %high
  store i32 %w, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_copied_by_adding_zero(ptr %p, ptr %q) {
  %q2 = getelementptr i8, ptr %q, i64 2
  %p2 = getelementptr i8, ptr %p, i64 2
  %a = load i16, ptr %q2, align 1
  %b = add i16 %a, 1
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  store i16 %b, ptr %p2, align 1
  ret void
}
define void @tgt_copied_by_adding_zero(ptr %p, ptr %q) {
  %v = load <2 x i16>, ptr %q, align 1
  %w = add <2 x i16> %v, <i16 0, i16 1>
  store <2 x i16> %w, ptr %p, align 1
  ret void
}

; EXPECT: correct
define i8 @src_copied_pointer_forwarded(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  %y = load ptr, ptr %p, align 1
  %r = load i8, ptr %y
  ret i8 %r
}
define i8 @tgt_copied_pointer_forwarded(ptr %p, ptr %q) {
  %v = load i64, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  %y = inttoptr i64 %v to ptr
  %r = load i8, ptr %y
  ret i8 %r
}

; EXPECT: unknown: pointer
define i8 @src_loaded_pointer_retyped_beside_a_memcpy(ptr %q, ptr %a, ptr %b) {
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 2, i1 false)
  %y = load ptr, ptr %q
  %r = load i8, ptr %y
  ret i8 %r
}
define i8 @tgt_loaded_pointer_retyped_beside_a_memcpy(ptr %q, ptr %a, ptr %b) {
  %w = load i16, ptr %b, align 1
  store i16 %w, ptr %a, align 1
  %v = load i64, ptr %q, align 8
  %y = inttoptr i64 %v to ptr
  %r = load i8, ptr %y
  ret i8 %r
}

; EXPECT: incorrect
define i32 @src_no_part_of_a_load_used(ptr align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p
  ret i32 0
}
define i32 @tgt_no_part_of_a_load_used(ptr align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p
  %z = and i32 %v, 0
  ret i32 %z
}

; EXPECT: incorrect
define i32 @src_load_shifted_out(ptr align 4 dereferenceable(4) %p, i32 noundef %x) {
  %v = load i32, ptr %p
  ret i32 %x
}
define i32 @tgt_load_shifted_out(ptr align 4 dereferenceable(4) %p, i32 noundef %x) {
  %v = load i32, ptr %p
  %a = shl i32 %v, 16
  %z = and i32 %a, 255
  %r = or i32 %z, %x
  ret i32 %r
}

; EXPECT: unknown: pointer
define void @src_pointer_retyped_between_locals(ptr %p, ptr %q, ptr %a, ptr %b) {
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 2, i1 false)
  %m = alloca ptr
  store ptr %q, ptr %m
  call void @look(ptr %m)
  ret void
}
define void @tgt_pointer_retyped_between_locals(ptr %p, ptr %q, ptr %a, ptr %b) {
  %w = load i16, ptr %b, align 1
  store i16 %w, ptr %a, align 1
  %l = alloca ptr
  %m = alloca ptr
  store ptr %q, ptr %l
  %v = load i64, ptr %l
  store i64 %v, ptr %m
  call void @look(ptr %m)
  ret void
}

; EXPECT: incorrect
define void @src_stores_of_values_merged(ptr align 2 %p, i8 %x, i8 %y) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  store i8 %y, ptr %q
  ret void
}
define void @tgt_stores_of_values_merged(ptr align 2 %p, i8 %x, i8 %y) {
  %a = zext i8 %x to i16
  %b = zext i8 %y to i16
  %c = shl i16 %b, 8
  %w = or i16 %a, %c
  store i16 %w, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_copied_too_early(ptr %p, ptr %q) {
  store i8 1, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}
define void @tgt_copied_too_early(ptr %p, ptr %q) {
  %v = load i16, ptr %q, align 1
  store i8 1, ptr %q
  store i16 %v, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_padding_not_written(ptr %p, i8 %x) {
  %s = insertvalue {i8, i32} zeroinitializer, i8 %x, 0
  store {i8, i32} %s, ptr %p
  ret void
}
define void @tgt_padding_not_written(ptr %p, i8 %x) {
  %q = getelementptr i8, ptr %p, i64 4
  store i8 %x, ptr %p
  store i32 0, ptr %q
  ret void
}

; EXPECT: correct
define void @src_memset_of_undef_dropped(ptr %p, i8 %x) {
  call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 100, i1 0)
  ret void
}
define void @tgt_memset_of_undef_dropped(ptr %p, i8 %x) {
  ret void
}

; EXPECT: correct
define void @src_store_of_undef_dropped_in_a_loop(ptr %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %a = getelementptr i16, ptr %p, i32 %i
  store i16 undef, ptr %a
  store i8 1, ptr %a
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_store_of_undef_dropped_in_a_loop(ptr %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %a = getelementptr i16, ptr %p, i32 %i
  store i8 1, ptr %a
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

; EXPECT: correct
define i32 @src_widened_as_a_float(ptr align 8 dereferenceable(8) %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_widened_as_a_float(ptr align 8 dereferenceable(8) %p) {
  %v = load double, ptr %p
  %b = bitcast double %v to <2 x i32>
  %r = extractelement <2 x i32> %b, i32 0
  ret i32 %r
}

; EXPECT: correct
define void @src_copied_through_a_cast(ptr %p) {
  %a = alloca i64
  call void @look(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 8, i1 false)
  ret void
}
define void @tgt_copied_through_a_cast(ptr %p) {
  %a = alloca i64
  call void @look(ptr %a)
  %v = load i64, ptr %a
  %w = inttoptr i64 %v to ptr
  store ptr %w, ptr %p, align 1
  ret void
}

; EXPECT: unknown: pointer
define void @src_pointer_copied_through_a_cast(ptr %p, ptr %b, ptr %c) {
  %a = alloca i64
  call void @look(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %c, i64 2, i1 false)
  %w = load ptr, ptr %a
  store ptr %w, ptr %p, align 1
  ret void
}
define void @tgt_pointer_copied_through_a_cast(ptr %p, ptr %b, ptr %c) {
  %a = alloca i64
  call void @look(ptr %a)
  %h = load i16, ptr %c, align 1
  store i16 %h, ptr %b, align 1
  %v = load i64, ptr %a
  %w = inttoptr i64 %v to ptr
  store ptr %w, ptr %p, align 1
  ret void
}
