; Each source would be UB if its locals lay at null or on top of each other. No proof may put them there.
; FLAGS: --method=whole --disable-stage=turns --disable-undef-input

declare void @llvm.assume(i1)
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @free(ptr allocptr captures(none)) allockind("free") "alloc-family"="malloc" memory(argmem: readwrite, inaccessiblemem: readwrite) nounwind willreturn

; EXPECT: correct
define void @src_apart(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %third = icmp eq i32 %i, 3
  br i1 %third, label %rare, label %next
rare:
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  %a = alloca i32
  %b = alloca i32
  %l = icmp ult ptr %a, %b
  %h = icmp ugt ptr %a, %b
  %c = or i1 %l, %h
  call void @llvm.assume(i1 %c)
  %z = add i32 %n, %n
  store i32 %z, ptr %p
  ret void
}
define void @tgt_apart(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %third = icmp eq i32 %i, 3
  br i1 %third, label %rare, label %next
rare:
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  %a = alloca i32
  %b = alloca i32
  %l = icmp ult ptr %a, %b
  %h = icmp ugt ptr %a, %b
  %c = or i1 %l, %h
  call void @llvm.assume(i1 %c)
  %z = shl i32 %n, 1
  store i32 %z, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_apart_after_loop(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %third = icmp eq i32 %i, 3
  br i1 %third, label %rare, label %next
rare:
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  %a = alloca i32
  %b = alloca i32
  %l = icmp ult ptr %a, %b
  %h = icmp ugt ptr %a, %b
  %c = or i1 %l, %h
  call void @llvm.assume(i1 %c)
  store i8 1, ptr %p
  ret void
}
define void @tgt_apart_after_loop(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %third = icmp eq i32 %i, 3
  br i1 %third, label %rare, label %next
rare:
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  %a = alloca i32
  %b = alloca i32
  %l = icmp ult ptr %a, %b
  %h = icmp ugt ptr %a, %b
  %c = or i1 %l, %h
  call void @llvm.assume(i1 %c)
  store i8 2, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_only_in_source(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %third = icmp eq i32 %i, 3
  br i1 %third, label %rare, label %next
rare:
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  %a = alloca i32
  %b = alloca i32
  %l = icmp ult ptr %a, %b
  %h = icmp ugt ptr %a, %b
  %c = or i1 %l, %h
  call void @llvm.assume(i1 %c)
  store i8 1, ptr %p
  ret void
}
define void @tgt_only_in_source(i32 noundef %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %next]
  %k = icmp eq i32 %i, %n
  br i1 %k, label %done, label %body
body:
  %third = icmp eq i32 %i, 3
  br i1 %third, label %rare, label %next
rare:
  br label %next
next:
  %j = add i32 %i, 1
  br label %loop
done:
  store i8 2, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_apart_in_loop(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  %a = alloca i32
  %b = alloca i32
  %a1 = getelementptr i8, ptr %a, i64 1
  %b1 = getelementptr i8, ptr %b, i64 1
  %l = icmp ult ptr %a1, %b1
  %h = icmp ugt ptr %a1, %b1
  %c = or i1 %l, %h
  call void @llvm.assume(i1 %c)
  store i8 1, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_apart_in_loop(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  %a = alloca i32
  %b = alloca i32
  %a1 = getelementptr i8, ptr %a, i64 1
  %b1 = getelementptr i8, ptr %b, i64 1
  %l = icmp ult ptr %a1, %b1
  %h = icmp ugt ptr %a1, %b1
  %c = or i1 %l, %h
  call void @llvm.assume(i1 %c)
  store i8 2, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}

; EXPECT: incorrect
define void @src_above_null(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  %a = alloca i32
  %c = icmp ugt ptr %a, null
  call void @llvm.assume(i1 %c)
  store i8 1, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_above_null(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  %a = alloca i32
  %c = icmp ugt ptr %a, null
  call void @llvm.assume(i1 %c)
  store i8 2, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}

; EXPECT: incorrect
define void @src_heap_blocks(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  %a = call ptr @malloc(i64 4)
  %b = call ptr @malloc(i64 4)
  store i8 0, ptr %a
  store i8 0, ptr %b
  %c = icmp ne ptr %a, %b
  call void @llvm.assume(i1 %c)
  call void @free(ptr %a)
  call void @free(ptr %b)
  store i8 1, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_heap_blocks(i1 noundef %again, ptr %p) {
entry:
  br label %loop
loop:
  %a = call ptr @malloc(i64 4)
  %b = call ptr @malloc(i64 4)
  store i8 0, ptr %a
  store i8 0, ptr %b
  %c = icmp ne ptr %a, %b
  call void @llvm.assume(i1 %c)
  call void @free(ptr %a)
  call void @free(ptr %b)
  store i8 2, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret void
}
