; From LLVM 23 on, a parameter is dereferenceable on entry, and a callee may free it.

declare void @may_free(ptr)
declare void @keeps(ptr) nofree nosync

; EXPECT: incorrect
define i8 @src_after_free(ptr noundef dereferenceable(1) %p, i1 noundef %c) {
  call void @may_free(ptr %p)
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %p
  ret i8 %v
skip:
  ret i8 1
}
define i8 @tgt_after_free(ptr noundef dereferenceable(1) %p, i1 noundef %c) {
  call void @may_free(ptr %p)
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 1
  ret i8 %r
}

; EXPECT: correct
define i8 @src_after_nofree(ptr noundef dereferenceable(1) %p, i1 noundef %c) {
  call void @keeps(ptr %p)
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %p
  ret i8 %v
skip:
  ret i8 1
}
define i8 @tgt_after_nofree(ptr noundef dereferenceable(1) %p, i1 noundef %c) {
  call void @keeps(ptr %p)
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 1
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_dead_load(ptr noundef dereferenceable(1) %p, i1 noundef %c) {
  call void @may_free(ptr %p)
  ret i8 0
}
define i8 @tgt_dead_load(ptr noundef dereferenceable(1) %p, i1 noundef %c) {
  call void @may_free(ptr %p)
  %v = load i8, ptr %p
  ret i8 0
}

; EXPECT: correct
define i8 @src_dead_load_on_entry(ptr noundef dereferenceable(1) %p, i1 noundef %c) {
  call void @may_free(ptr %p)
  ret i8 0
}
define i8 @tgt_dead_load_on_entry(ptr noundef dereferenceable(1) %p, i1 noundef %c) {
  %v = load i8, ptr %p
  call void @may_free(ptr %p)
  ret i8 0
}

!llvm.ident = !{!0}
!0 = !{!"clang version 23.1.0"}
