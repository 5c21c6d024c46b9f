; Initial memory, what callees write and what calls return may be undef. Without that, every pair here is correct.

declare i8 @get()
declare noundef i8 @get_defined()
declare void @fill(ptr)
declare void @put(i8)
declare i8 @pure(i8) nounwind willreturn memory(none)
declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)
@global = external global i8
@empty = constant [1 x i8] zeroinitializer
@table = external constant i8

; EXPECT: incorrect
define i8 @src_load_used_twice(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_load_used_twice(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: correct
define i8 @src_load_used_once(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}
define i8 @tgt_load_used_once(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}

; EXPECT: correct
define i8 @src_noundef_load(ptr noundef %p) {
  %v = load i8, ptr %p, !noundef !{}
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_noundef_load(ptr noundef %p) {
  %v = load i8, ptr %p, !noundef !{}
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: correct
define i8 @src_frozen_load(ptr noundef %p) {
  %l = load i8, ptr %p
  %v = freeze i8 %l
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_frozen_load(ptr noundef %p) {
  %l = load i8, ptr %p
  %v = freeze i8 %l
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_global() {
  %v = load i8, ptr @global
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_global() {
  %v = load i8, ptr @global
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_declared_constant() {
  %v = load i8, ptr @table
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_declared_constant() {
  %v = load i8, ptr @table
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_volatile_load(ptr noundef %p) {
  %v = load volatile i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_volatile_load(ptr noundef %p) {
  %v = load volatile i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_byval(ptr byval(i8) %p) {
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_byval(ptr byval(i8) %p) {
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_copied_in(ptr noundef %p) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 1, i1 false)
  %v = load i8, ptr %a
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_copied_in(ptr noundef %p) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 1, i1 false)
  %v = load i8, ptr %a
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: correct
define i8 @src_overwritten(ptr noundef %p, i8 noundef %x) {
  store i8 %x, ptr %p
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_overwritten(ptr noundef %p, i8 noundef %x) {
  store i8 %x, ptr %p
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_result() {
  %v = call i8 @get()
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_result() {
  %v = call i8 @get()
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: correct
define i8 @src_noundef_result() {
  %v = call i8 @get_defined()
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_noundef_result() {
  %v = call i8 @get_defined()
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_pure_result() {
  %v = call i8 @pure(i8 1)
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_pure_result() {
  %v = call i8 @pure(i8 1)
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: correct
define i8 @src_library_result(ptr noundef %p) {
  %l = call i64 @strlen(ptr %p)
  %v = trunc i64 %l to i8
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_library_result(ptr noundef %p) {
  %l = call i64 @strlen(ptr %p)
  %v = trunc i64 %l to i8
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_callee_writes_a_local() {
  %a = alloca i8
  store i8 0, ptr %a
  call void @fill(ptr %a)
  %v = load i8, ptr %a
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_callee_writes_a_local() {
  %a = alloca i8
  store i8 0, ptr %a
  call void @fill(ptr %a)
  %v = load i8, ptr %a
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_callee_writes_memory(ptr noundef %p) {
  store i8 0, ptr %p
  call void @put(i8 0)
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_callee_writes_memory(ptr noundef %p) {
  store i8 0, ptr %p
  call void @put(i8 0)
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: correct
define i8 @src_loads_merged(ptr noundef %p) {
  %v = load i8, ptr %p
  %w = load i8, ptr %p
  %r = sub i8 %v, %w
  ret i8 %r
}
define i8 @tgt_loads_merged(ptr noundef %p) {
  ret i8 0
}

; EXPECT: incorrect
define i8 @src_load_repeated(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = and i8 %v, 0
  ret i8 %r
}
define i8 @tgt_load_repeated(ptr noundef %p) {
  %v = load i8, ptr %p
  %w = load i8, ptr %p
  %r = sub i8 %v, %w
  ret i8 %r
}

; EXPECT: correct
define i8 @src_pure_calls_merged() {
  %v = call i8 @pure(i8 1)
  %w = call i8 @pure(i8 1)
  %r = add i8 %v, %w
  ret i8 %r
}
define i8 @tgt_pure_calls_merged() {
  %v = call i8 @pure(i8 1)
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: correct
define i8 @src_operands_swapped(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %p
  %w = load i8, ptr %q
  %r = mul i8 %v, %w
  ret i8 %r
}
define i8 @tgt_operands_swapped(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %p
  %w = load i8, ptr %q
  %r = mul i8 %w, %v
  ret i8 %r
}

; EXPECT: correct
define i8 @src_maximum_recognised(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %p
  %w = load i8, ptr %q
  %c = icmp ult i8 %v, %w
  %r = select i1 %c, i8 %w, i8 %v
  ret i8 %r
}
define i8 @tgt_maximum_recognised(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %p
  %w = load i8, ptr %q
  %r = call i8 @llvm.umax.i8(i8 %v, i8 %w)
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_maximum_expanded(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %p
  %w = load i8, ptr %q
  %r = call i8 @llvm.umax.i8(i8 %v, i8 %w)
  ret i8 %r
}
define i8 @tgt_maximum_expanded(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %p
  %w = load i8, ptr %q
  %c = icmp ult i8 %v, %w
  %r = select i1 %c, i8 %w, i8 %v
  ret i8 %r
}

; With one byte undef and the other not 0, only the comparison is well defined.
; EXPECT: incorrect
define i8 @src_branch_to_switch(ptr noundef %p) {
  %v = load i16, ptr %p
  %c = icmp eq i16 %v, 0
  br i1 %c, label %zero, label %other
zero:
  ret i8 0
other:
  ret i8 1
}
define i8 @tgt_branch_to_switch(ptr noundef %p) {
  %v = load i16, ptr %p
  switch i16 %v, label %other [ i16 0, label %zero ]
zero:
  ret i8 0
other:
  ret i8 1
}

; EXPECT: correct
define i8 @src_switch_to_branch(ptr noundef %p) {
  %v = load i16, ptr %p
  switch i16 %v, label %other [ i16 0, label %zero ]
zero:
  ret i8 0
other:
  ret i8 1
}
define i8 @tgt_switch_to_branch(ptr noundef %p) {
  %v = load i16, ptr %p
  %c = icmp eq i16 %v, 0
  br i1 %c, label %zero, label %other
zero:
  ret i8 0
other:
  ret i8 1
}

; EXPECT: correct
define void @src_store_back_dropped(ptr noundef %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}
define void @tgt_store_back_dropped(ptr noundef %p) {
  ret void
}

; The source can choose any one value, but not undef.
; EXPECT: incorrect
define void @src_store_of_a_choice_dropped(ptr noundef %p) {
  %v = load i8, ptr %p
  %z = and i8 %v, 0
  %f = freeze i8 poison
  %r = or i8 %z, %f
  store i8 %r, ptr %p
  ret void
}
define void @tgt_store_of_a_choice_dropped(ptr noundef %p) {
  ret void
}

; EXPECT: incorrect
define i1 @src_loaded_pointer_compared_twice(ptr noundef %p) {
  %q = load ptr, ptr %p
  %c = icmp eq ptr %q, null
  %r = and i1 %c, false
  ret i1 %r
}
define i1 @tgt_loaded_pointer_compared_twice(ptr noundef %p) {
  %q = load ptr, ptr %p
  %c = icmp eq ptr %q, null
  %r = xor i1 %c, %c
  ret i1 %r
}

; EXPECT: correct
define i8 @src_loaded_pointer_followed(ptr noundef %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  %s = load ptr, ptr %p
  %w = load i8, ptr %s
  %r = add i8 %v, %w
  ret i8 %r
}
define i8 @tgt_loaded_pointer_followed(ptr noundef %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  %r = shl i8 %v, 1
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_gathered_twice(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_gathered_twice(ptr noundef %p) {
  %s = insertelement <2 x ptr> poison, ptr %p, i32 0
  %ps = insertelement <2 x ptr> %s, ptr %p, i32 1
  %v = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> align 1 %ps, <2 x i1> splat (i1 true), <2 x i8> poison)
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %v)
  ret i8 %r
}

; The caller may have stored an i8.
; EXPECT: incorrect
define i4 @src_narrowed_to_an_odd_width(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = trunc i8 %v to i4
  ret i4 %r
}
define i4 @tgt_narrowed_to_an_odd_width(ptr noundef %p) {
  %r = load i4, ptr %p
  ret i4 %r
}

; EXPECT: correct
define i4 @src_widened_from_an_odd_width(ptr noundef %p) {
  %r = load i4, ptr %p
  ret i4 %r
}
define i4 @tgt_widened_from_an_odd_width(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = trunc i8 %v to i4
  ret i4 %r
}

; EXPECT: correct
define i8 @src_summed_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i8 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %at
  %d = add i8 %v, %v
  %t = add i8 %s, %d
  %next = add i32 %i, 1
  br label %head
exit:
  ret i8 %s
}
define i8 @tgt_summed_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i8 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %at
  %d = shl i8 %v, 1
  %t = add i8 %d, %s
  %next = add i32 %i, 1
  br label %head
exit:
  ret i8 %s
}

; EXPECT: incorrect
define i8 @src_used_twice_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i8 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %at
  %d = shl i8 %v, 1
  %t = add i8 %d, %s
  %next = add i32 %i, 1
  br label %head
exit:
  ret i8 %s
}
define i8 @tgt_used_twice_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i8 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %at
  %d = add i8 %v, %v
  %t = add i8 %s, %d
  %next = add i32 %i, 1
  br label %head
exit:
  ret i8 %s
}

; EXPECT: correct
define i8 @src_updated_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %at
  %d = mul i8 %v, %v
  %e = add i8 %d, 0
  store i8 %e, ptr %at
  %next = add i32 %i, 1
  br label %head
exit:
  ret i8 0
}
define i8 @tgt_updated_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %at
  %d = mul i8 %v, %v
  store i8 %d, ptr %at
  %next = add i32 %i, 1
  br label %head
exit:
  ret i8 0
}

; EXPECT: correct
define i8 @src_sum_vectorised(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %d = shl i8 %v, 1
  %t = add i8 %s, %d
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, 1048576
  br i1 %end, label %exit, label %loop
exit:
  ret i8 %t
}
define i8 @tgt_sum_vectorised(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi <2 x i8> [ zeroinitializer, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load <2 x i8>, ptr %at, align 1
  %d = shl <2 x i8> %v, splat (i8 1)
  %t = add <2 x i8> %s, %d
  %next = add nuw i64 %i, 2
  %end = icmp eq i64 %next, 1048576
  br i1 %end, label %exit, label %loop
exit:
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %t)
  ret i8 %r
}

; No run ends within the bound, but the proof must not go through.
; EXPECT: bounded: undef
define i8 @src_sum_vectorised_with_two_uses(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %d = shl i8 %v, 1
  %t = add i8 %s, %d
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, 1048576
  br i1 %end, label %exit, label %loop
exit:
  ret i8 %t
}
define i8 @tgt_sum_vectorised_with_two_uses(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi <2 x i8> [ zeroinitializer, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load <2 x i8>, ptr %at, align 1
  %d = add <2 x i8> %v, %v
  %t = add <2 x i8> %s, %d
  %next = add nuw i64 %i, 2
  %end = icmp eq i64 %next, 1048576
  br i1 %end, label %exit, label %loop
exit:
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %t)
  ret i8 %r
}

; EXPECT: correct
define void @src_load_hoisted_past_stores(ptr noundef noalias %p, ptr noundef noalias %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i8, ptr %q
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %w = xor i8 %v, %k
  store i8 %w, ptr %at
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  ret void
}
define void @tgt_load_hoisted_past_stores(ptr noundef noalias %p, ptr noundef noalias %q, i64 noundef %n) {
entry:
  %k = load i8, ptr %q
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %w = xor i8 %v, %k
  store i8 %w, ptr %at
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

; EXPECT: incorrect
define void @src_hoisted_load_used_twice(ptr noundef noalias %p, ptr noundef noalias %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %l = load i8, ptr %q
  %k = shl i8 %l, 1
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %w = xor i8 %v, %k
  store i8 %w, ptr %at
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  ret void
}
define void @tgt_hoisted_load_used_twice(ptr noundef noalias %p, ptr noundef noalias %q, i64 noundef %n) {
entry:
  %l = load i8, ptr %q
  %k = add i8 %l, %l
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %w = xor i8 %v, %k
  store i8 %w, ptr %at
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

; EXPECT: correct
define ptr @src_list_reversed(ptr noundef %p) {
entry:
  br label %head
head:
  %done = phi ptr [ null, %entry ], [ %node, %body ]
  %node = phi ptr [ %p, %entry ], [ %rest, %body ]
  %end = icmp eq ptr %node, null
  br i1 %end, label %exit, label %body
body:
  %field = getelementptr i8, ptr %node, i64 0
  %rest = load ptr, ptr %field
  store ptr %done, ptr %field
  br label %head
exit:
  ret ptr %done
}
define ptr @tgt_list_reversed(ptr noundef %p) {
entry:
  br label %head
head:
  %done = phi ptr [ null, %entry ], [ %node, %body ]
  %node = phi ptr [ %p, %entry ], [ %rest, %body ]
  %end = icmp eq ptr %node, null
  br i1 %end, label %exit, label %body
body:
  %rest = load ptr, ptr %node
  store ptr %done, ptr %node
  br label %head
exit:
  ret ptr %done
}

; EXPECT: correct
define i16 @src_branch_to_select_in_a_loop(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %s = phi i16 [ 0, %entry ], [ %t, %join ]
  %at = getelementptr i16, ptr %p, i64 %i
  %v = load i16, ptr %at
  %c = icmp slt i16 %v, 7
  %more = add i16 %s, 1
  br i1 %c, label %count, label %join
count:
  br label %join
join:
  %t = phi i16 [ %more, %count ], [ %s, %loop ]
  %next = add i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  %r = mul i16 %t, %t
  ret i16 %r
}
define i16 @tgt_branch_to_select_in_a_loop(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %s = phi i16 [ 0, %entry ], [ %t, %join ]
  %at = getelementptr i16, ptr %p, i64 %i
  %v = load i16, ptr %at
  %c = icmp slt i16 %v, 7
  %more = add i16 %s, 1
  br label %join
join:
  %t = select i1 %c, i16 %more, i16 %s
  %next = add i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  %r = mul i16 %t, %t
  ret i16 %r
}

; EXPECT: incorrect
define i1 @src_range_compared_with_itself(ptr noundef %p) {
  %v = load i8, ptr %p
  %z = and i8 %v, 0
  %c = icmp eq i8 %z, 0
  ret i1 %c
}
define i1 @tgt_range_compared_with_itself(ptr noundef %p) {
  %r = call i32 @memcmp(ptr %p, ptr %p, i64 1)
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

; EXPECT: incorrect
define i8 @src_used_twice_in_a_late_iteration(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  %v = load i8, ptr %p
  %d = shl i8 %v, 1
  call void @put(i8 %d)
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  ret i8 0
}
define i8 @tgt_used_twice_in_a_late_iteration(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  %v = load i8, ptr %p
  %d = add i8 %v, %v
  call void @put(i8 %d)
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  ret i8 0
}

; EXPECT: incorrect
define i4 @src_product_as_a_loop(ptr noundef %p, i32 noundef %n) {
  %l = load i8, ptr %p
  %v = trunc i8 %l to i4
  %m = trunc i32 %n to i4
  %c = icmp eq i32 %n, 0
  %x = mul i4 %v, %m
  %r = select i1 %c, i4 0, i4 %x
  ret i4 %r
}
define i4 @tgt_product_as_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  %l = load i8, ptr %p
  %v = trunc i8 %l to i4
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i4 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %t = add i4 %s, %v
  %next = add i32 %i, 1
  br label %head
exit:
  ret i4 %s
}

; EXPECT: incorrect
define i8 @src_noundef_claimed_from_one_byte(ptr noundef %p) {
  %v = load i16, ptr %p
  %t = trunc i16 %v to i8
  switch i8 %t, label %n []
n:
  ret i8 0
}
define i8 @tgt_noundef_claimed_from_one_byte(ptr noundef %p) {
  %v = load i16, ptr %p, !noundef !{}
  ret i8 0
}

; EXPECT: correct
define i8 @src_noundef_claimed_from_a_switch(ptr noundef %p) {
  %v = load i8, ptr %p
  switch i8 %v, label %n []
n:
  ret i8 0
}
define i8 @tgt_noundef_claimed_from_a_switch(ptr noundef %p) {
  %v = load i8, ptr %p, !noundef !{}
  ret i8 0
}

; EXPECT: incorrect
define i8 @src_variable_argument(ptr noundef %p) {
  %v = va_arg ptr %p, i8
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_variable_argument(ptr noundef %p) {
  %v = va_arg ptr %p, i8
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_atomic_load(ptr noundef %p) {
  %v = load atomic i8, ptr %p monotonic, align 1
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_atomic_load(ptr noundef %p) {
  %v = load atomic i8, ptr %p monotonic, align 1
  %r = add i8 %v, %v
  ret i8 %r
}

; EXPECT: correct
define i32 @src_compared_with_the_empty_string(ptr noundef %p) {
  %n = call i32 @strcmp(ptr %p, ptr @empty)
  ret i32 %n
}
define i32 @tgt_compared_with_the_empty_string(ptr noundef %p) {
  %v = load i8, ptr %p
  %c = zext i8 %v to i32
  ret i32 %c
}

; EXPECT: bounded: undef
define i8 @src_vectorised_sum_used_twice(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %t = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, 1048576
  br i1 %end, label %exit, label %loop
exit:
  %d = shl i8 %t, 1
  ret i8 %d
}
define i8 @tgt_vectorised_sum_used_twice(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi <2 x i8> [ zeroinitializer, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load <2 x i8>, ptr %at, align 1
  %t = add <2 x i8> %s, %v
  %next = add nuw i64 %i, 2
  %end = icmp eq i64 %next, 1048576
  br i1 %end, label %exit, label %loop
exit:
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %t)
  %d = add i8 %r, %r
  ret i8 %d
}

; EXPECT: bounded: undef
define i8 @src_vectorised_sum_loaded_again(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %t = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, 1048576
  br i1 %end, label %exit, label %loop
exit:
  store i8 %t, ptr @global
  %d = shl i8 %t, 1
  ret i8 %d
}
define i8 @tgt_vectorised_sum_loaded_again(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi <2 x i8> [ zeroinitializer, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load <2 x i8>, ptr %at, align 1
  %t = add <2 x i8> %s, %v
  %next = add nuw i64 %i, 2
  %end = icmp eq i64 %next, 1048576
  br i1 %end, label %exit, label %loop
exit:
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %t)
  store i8 %r, ptr @global
  %x = load i8, ptr @global
  %d = add i8 %x, %x
  ret i8 %d
}

; EXPECT: incorrect
define i8 @src_joined_with_its_copy(ptr noundef align 2 %p) {
  %v = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %v, ptr %q
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_joined_with_its_copy(ptr noundef align 2 %p) {
  %v = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %v, ptr %q
  %w = load <2 x i8>, ptr %p, align 2
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %w)
  ret i8 %r
}
