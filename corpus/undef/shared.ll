; The bytes of one store may share an undef, so that not every mix of their values can be loaded.

declare void @look(ptr)

; EXPECT: incorrect
define void @src_store_split(ptr noundef %p) {
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  ret void
}
define void @tgt_store_split(ptr noundef %p) {
  %u = select i1 undef, i16 255, i16 256
  %low = trunc i16 %u to i8
  %up = lshr i16 %u, 8
  %high = trunc i16 %up to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p
  store i8 %high, ptr %second
  ret void
}

; EXPECT: correct
define void @src_stores_merged(ptr noundef %p) {
  %u = select i1 undef, i16 255, i16 256
  %low = trunc i16 %u to i8
  %up = lshr i16 %u, 8
  %high = trunc i16 %up to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p, align 2
  store i8 %high, ptr %second
  ret void
}
define void @tgt_stores_merged(ptr noundef %p) {
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_conditional_store_split(ptr noundef %p, i1 noundef %c) {
  br i1 %c, label %write, label %done
write:
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_conditional_store_split(ptr noundef %p, i1 noundef %c) {
  br i1 %c, label %write, label %done
write:
  %u = select i1 undef, i16 255, i16 256
  %low = trunc i16 %u to i8
  %up = lshr i16 %u, 8
  %high = trunc i16 %up to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p
  store i8 %high, ptr %second
  br label %done
done:
  ret void
}

; EXPECT: incorrect
define void @src_split_before_a_call() {
  %p = alloca i16
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  call void @look(ptr %p)
  ret void
}
define void @tgt_split_before_a_call() {
  %p = alloca i16
  %u = select i1 undef, i16 255, i16 256
  %low = trunc i16 %u to i8
  %up = lshr i16 %u, 8
  %high = trunc i16 %up to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p
  store i8 %high, ptr %second
  call void @look(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @src_split_before_a_long_copy(ptr noundef %out) {
  %p = alloca [100 x i8], align 2
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %p, i64 100, i1 false)
  ret void
}
define void @tgt_split_before_a_long_copy(ptr noundef %out) {
  %p = alloca [100 x i8], align 2
  %u = select i1 undef, i16 255, i16 256
  %low = trunc i16 %u to i8
  %up = lshr i16 %u, 8
  %high = trunc i16 %up to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p
  store i8 %high, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %p, i64 100, i1 false)
  ret void
}

; EXPECT: correct
define void @src_merged_before_a_long_copy(ptr noundef %out) {
  %p = alloca [100 x i8], align 2
  %u = select i1 undef, i16 255, i16 256
  %low = trunc i16 %u to i8
  %up = lshr i16 %u, 8
  %high = trunc i16 %up to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p
  store i8 %high, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %p, i64 100, i1 false)
  ret void
}
define void @tgt_merged_before_a_long_copy(ptr noundef %out) {
  %p = alloca [100 x i8], align 2
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %p, i64 100, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_lanes_split(ptr noundef %p) {
  %v = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  store <2 x i8> %v, ptr %p
  ret void
}
define void @tgt_lanes_split(ptr noundef %p) {
  %v = select <2 x i1> undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  store <2 x i8> %v, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_argument_split(ptr noundef %p, i1 %x) {
  %v = sext i1 %x to i16
  store i16 %v, ptr %p
  ret void
}
define void @tgt_argument_split(ptr noundef %p, i1 %x) {
  %v = sext i1 %x to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %v, ptr %p
  store i8 %v, ptr %second
  ret void
}

; EXPECT: incorrect
define void @src_plain_argument_split(ptr noundef %p, i16 %u) {
  store i16 %u, ptr %p
  ret void
}
define void @tgt_plain_argument_split(ptr noundef %p, i16 %u) {
  %low = trunc i16 %u to i8
  %up = lshr i16 %u, 8
  %high = trunc i16 %up to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p
  store i8 %high, ptr %second
  ret void
}

; EXPECT: incorrect
define i16 @src_split_in_a_late_iteration(ptr noundef %p, i32 noundef %n) {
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
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  ret i16 0
}
define i16 @tgt_split_in_a_late_iteration(ptr noundef %p, i32 noundef %n) {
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
  %u = select i1 undef, i16 255, i16 256
  %low = trunc i16 %u to i8
  %up = lshr i16 %u, 8
  %high = trunc i16 %up to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p
  store i8 %high, ptr %second
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  ret i16 0
}

; EXPECT: incorrect
define i16 @src_load_split_after_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  store i16 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_load_split_after_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  store i16 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %second = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %second
  %x = zext i8 %a to i16
  %y = zext i8 %b to i16
  %z = shl i16 %y, 8
  %r = or i16 %x, %z
  ret i16 %r
}

; EXPECT: correct
define i16 @src_loads_merged_after_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  store i16 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %second = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %second
  %x = zext i8 %a to i16
  %y = zext i8 %b to i16
  %z = shl i16 %y, 8
  %r = or i16 %x, %z
  ret i16 %r
}
define i16 @tgt_loads_merged_after_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  store i16 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %r = load i16, ptr %p
  ret i16 %r
}

; EXPECT: incorrect
define i16 @src_lanes_of_a_local_split_in_a_loop(i32 noundef %n) {
entry:
  %p = alloca i16
  store i16 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  %v = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  store <2 x i8> %v, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_lanes_of_a_local_split_in_a_loop(i32 noundef %n) {
entry:
  %p = alloca i16
  store i16 0, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %now = icmp eq i32 %i, 6
  br i1 %now, label %write, label %latch
write:
  %v = select <2 x i1> undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  store <2 x i8> %v, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
exit:
  %r = load i16, ptr %p
  ret i16 %r
}

; EXPECT: incorrect
define void @src_masked_store_split(ptr noundef %p) {
  %v = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> splat (i1 1))
  ret void
}
define void @tgt_masked_store_split(ptr noundef %p) {
  %v = select <2 x i1> undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  store <2 x i8> %v, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define <2 x i8> @src_masked_load_split() {
  %a = alloca i16
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %a
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %a, <2 x i1> splat (i1 1), <2 x i8> poison)
  ret <2 x i8> %v
}
define <2 x i8> @tgt_masked_load_split() {
  %a = alloca i16
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %a
  %q = getelementptr i8, ptr %a, i64 1
  %x = load i8, ptr %a
  %y = load i8, ptr %q
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %w = insertelement <2 x i8> %v, i8 %y, i32 1
  ret <2 x i8> %w
}

; EXPECT: correct
define <2 x i8> @src_load_masked() {
  %a = alloca i16
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %a
  %v = load <2 x i8>, ptr %a
  ret <2 x i8> %v
}
define <2 x i8> @tgt_load_masked() {
  %a = alloca i16
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %a
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %a, <2 x i1> splat (i1 1), <2 x i8> poison)
  ret <2 x i8> %v
}

; EXPECT: incorrect
define void @src_copy_split(ptr noundef %p) {
  %a = alloca i16
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 2, i1 false)
  ret void
}
define void @tgt_copy_split(ptr noundef %p) {
  %a = alloca i16
  %u = select i1 undef, i16 255, i16 256
  store i16 %u, ptr %a
  %q = getelementptr i8, ptr %a, i64 1
  %p2 = getelementptr i8, ptr %p, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p2, ptr %q, i64 1, i1 false)
  ret void
}
