; Structs as values, empty allocas, a choice of allocas and llvm.is.constant.
; The right twins are in values-right.ll.

declare void @take(ptr)
declare { ptr, i8 } @make()
declare void @number(i8)
declare i8 @llvm.umin.i8(i8, i8)
declare i1 @llvm.is.constant.i8(i8)

; EXPECT: incorrect
define { i8, i32 } @src_fields_loaded_overwritten(i8 noundef %x, i32 noundef %y) {
  %p = alloca { i8, i32 }
  store i8 %x, ptr %p
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i32 %y, ptr %q
  store i8 0, ptr %q
  %v = load { i8, i32 }, ptr %p
  ret { i8, i32 } %v
}

define { i8, i32 } @tgt_fields_loaded_overwritten(i8 noundef %x, i32 noundef %y) {
  %u = insertvalue { i8, i32 } poison, i8 %x, 0
  %v = insertvalue { i8, i32 } %u, i32 %y, 1
  ret { i8, i32 } %v
}

; EXPECT: incorrect
define { ptr, i8 } @src_rebuilt_other_field() {
  %v = call noundef { ptr, i8 } @make()
  %a = extractvalue { ptr, i8 } %v, 0
  %b = extractvalue { ptr, i8 } %v, 1
  %u = insertvalue { ptr, i8 } poison, ptr %a, 0
  %w = insertvalue { ptr, i8 } %u, i8 0, 1
  ret { ptr, i8 } %w
}

define { ptr, i8 } @tgt_rebuilt_other_field() {
  %v = call noundef { ptr, i8 } @make()
  ret { ptr, i8 } %v
}

; EXPECT: incorrect
define i8 @src_last_inserted_overwritten(i8 %x, i8 %y) {
  %u = insertvalue { i8, i8 } poison, i8 %x, 0
  %v = insertvalue { i8, i8 } %u, i8 %y, 0
  %r = extractvalue { i8, i8 } %v, 0
  ret i8 %r
}

define i8 @tgt_last_inserted_overwritten(i8 %x, i8 %y) {
  ret i8 %x
}

; EXPECT: incorrect
define void @src_empty_shrunk() {
  %a = alloca [1 x i8]
  %b = alloca [0 x i8]
  call void @take(ptr %a)
  ret void
}

define void @tgt_empty_shrunk() {
  %a = alloca [0 x i8]
  call void @take(ptr %a)
  ret void
}

; EXPECT: incorrect
define i8 @src_either_swapped(i8 %x, i8 %y, i1 noundef %c) {
  %a = alloca i8
  %b = alloca i8
  store i8 %x, ptr %a
  store i8 %y, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_either_swapped(i8 %x, i8 %y, i1 noundef %c) {
  %v = select i1 %c, i8 %y, i8 %x
  ret i8 %v
}

; EXPECT: incorrect
define i8 @src_defined_result_unpromised(i8 %x) {
  %m = call i8 @llvm.umin.i8(i8 %x, i8 3)
  call void @number(i8 %m)
  ret i8 %m
}

define i8 @tgt_defined_result_unpromised(i8 %x) {
  %m = call noundef i8 @llvm.umin.i8(i8 %x, i8 3)
  call void @number(i8 noundef %m)
  ret i8 %m
}

; EXPECT: incorrect
define i1 @src_not_constant_literal(i8 %x) {
  %c = call i1 @llvm.is.constant.i8(i8 3)
  ret i1 %c
}

define i1 @tgt_not_constant_literal(i8 %x) {
  ret i1 false
}

; EXPECT: incorrect
define i1 @src_constant_denied() {
  %c = call i1 @llvm.is.constant.i8(i8 3)
  ret i1 %c
}

define i1 @tgt_constant_denied() {
  ret i1 false
}
