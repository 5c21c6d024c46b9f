; Structs as values, empty allocas, a choice of allocas and llvm.is.constant.
; The wrong twins are in values-wrong.ll.

declare void @take(ptr)
declare { ptr, i8 } @make()
declare void @number(i8)
declare i8 @llvm.umin.i8(i8, i8)
declare i1 @llvm.is.constant.i8(i8)

; EXPECT: correct
define { i8, i32 } @src_fields_loaded(i8 noundef %x, i32 noundef %y) {
  %p = alloca { i8, i32 }
  store i8 %x, ptr %p
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i32 %y, ptr %q
  %v = load { i8, i32 }, ptr %p
  ret { i8, i32 } %v
}

define { i8, i32 } @tgt_fields_loaded(i8 noundef %x, i32 noundef %y) {
  %u = insertvalue { i8, i32 } poison, i8 %x, 0
  %v = insertvalue { i8, i32 } %u, i32 %y, 1
  ret { i8, i32 } %v
}

; EXPECT: correct
define { ptr, i8 } @src_rebuilt() {
  %v = call noundef { ptr, i8 } @make()
  %a = extractvalue { ptr, i8 } %v, 0
  %b = extractvalue { ptr, i8 } %v, 1
  %u = insertvalue { ptr, i8 } poison, ptr %a, 0
  %w = insertvalue { ptr, i8 } %u, i8 %b, 1
  ret { ptr, i8 } %w
}

define { ptr, i8 } @tgt_rebuilt() {
  %v = call noundef { ptr, i8 } @make()
  ret { ptr, i8 } %v
}

; EXPECT: correct
define i8 @src_last_inserted(i8 %x, i8 %y) {
  %u = insertvalue { i8, i8 } poison, i8 %x, 0
  %v = insertvalue { i8, i8 } %u, i8 %y, 1
  %r = extractvalue { i8, i8 } %v, 0
  ret i8 %r
}

define i8 @tgt_last_inserted(i8 %x, i8 %y) {
  ret i8 %x
}

; EXPECT: correct
define void @src_empty() {
  %a = alloca [0 x i8]
  %b = alloca [0 x i8]
  call void @take(ptr %a)
  ret void
}

define void @tgt_empty() {
  %a = alloca [0 x i8]
  call void @take(ptr %a)
  ret void
}

; EXPECT: correct
define i8 @src_either(i8 %x, i8 %y, i1 noundef %c) {
  %a = alloca i8
  %b = alloca i8
  store i8 %x, ptr %a
  store i8 %y, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_either(i8 %x, i8 %y, i1 noundef %c) {
  %v = select i1 %c, i8 %x, i8 %y
  ret i8 %v
}

; EXPECT: correct
define i8 @src_defined_result(i8 %x) {
  %m = call i8 @llvm.umin.i8(i8 %x, i8 3)
  call void @number(i8 noundef %m)
  ret i8 %m
}

define i8 @tgt_defined_result(i8 %x) {
  %m = call noundef i8 @llvm.umin.i8(i8 %x, i8 3)
  call void @number(i8 noundef %m)
  ret i8 %m
}

; EXPECT: correct
define i1 @src_not_constant(i8 %x) {
  %c = call i1 @llvm.is.constant.i8(i8 %x)
  ret i1 %c
}

define i1 @tgt_not_constant(i8 %x) {
  ret i1 false
}

; EXPECT: correct
define i1 @src_constant() {
  %c = call i1 @llvm.is.constant.i8(i8 3)
  ret i1 %c
}

define i1 @tgt_constant() {
  ret i1 true
}
