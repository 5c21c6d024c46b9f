; Ways in which a callee comes by memory, or cannot.
declare void @any()
declare void @take(ptr)
declare ptr @pass(ptr)
declare i64 @echo(i64)
declare void @llvm.assume(i1)
declare void @take_integer(i64)
declare i64 @address_of(ptr)
declare i64 @pure_address_of(ptr) memory(none) nounwind willreturn
declare noalias ptr @box(ptr)
declare void @look(ptr captures(address, read_provenance))
declare void @fill(ptr initializes((0, 1))) nounwind
declare void @fill_alone(ptr initializes((0, 1))) nounwind memory(argmem: readwrite)
declare void @fill_or_throw(ptr initializes((0, 1))) memory(argmem: readwrite)
declare void @fill_from(ptr initializes((0, 1)), ptr) nounwind memory(argmem: readwrite)
declare ptr @reads(ptr) nounwind willreturn memory(read)

; The callee may return the local's address as an integer.
; EXPECT: incorrect
define i8 @src_address_from_callee() {
  %a = alloca i8
  %i = call i64 @address_of(ptr %a)
  store i8 1, ptr %a
  %p = inttoptr i64 %i to ptr
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_address_from_callee() {
  %a = alloca i8
  %i = call i64 @address_of(ptr %a)
  store i8 1, ptr %a
  %p = inttoptr i64 %i to ptr
  store i8 2, ptr %p
  ret i8 1
}

; So may one that touches no memory.
; EXPECT: unknown: an address that a pure call returns as an integer
define i8 @src_address_from_pure_callee() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = call i64 @pure_address_of(ptr %a)
  call void @take_integer(i64 %i)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_address_from_pure_callee() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = call i64 @pure_address_of(ptr %a)
  call void @take_integer(i64 %i)
  ret i8 1
}

; The new block may hold the pointer that the callee was given.
; EXPECT: incorrect
define i8 @src_pointer_in_fresh_block() {
  %a = alloca i8
  %b = call ptr @box(ptr %a)
  store i8 1, ptr %a
  %p = load ptr, ptr %b
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_pointer_in_fresh_block() {
  %a = alloca i8
  %b = call ptr @box(ptr %a)
  store i8 1, ptr %a
  %p = load ptr, ptr %b
  store i8 2, ptr %p
  ret i8 1
}

; The copy that the callee keeps cannot be written through.
; EXPECT: correct
define i8 @src_kept_for_reading() {
  %a = alloca i8
  call void @look(ptr %a)
  store i8 1, ptr %a
  call void @any()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_kept_for_reading() {
  %a = alloca i8
  call void @look(ptr %a)
  store i8 1, ptr %a
  call void @any()
  ret i8 1
}

; Nothing may write what is read through such a parameter.
; EXPECT: correct
define i8 @src_noalias_readonly_passed(ptr noalias readonly %p) {
  %a = load i8, ptr %p
  call void @take(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_noalias_readonly_passed(ptr noalias readonly %p) {
  %a = load i8, ptr %p
  call void @take(ptr %p)
  ret i8 %a
}

; The callee overwrites the byte, and has no other way to it.
; EXPECT: correct
define void @src_initializes_alone(ptr %p) {
  store i8 1, ptr %p
  call void @fill_alone(ptr %p)
  ret void
}
define void @tgt_initializes_alone(ptr %p) {
  call void @fill_alone(ptr %p)
  ret void
}

; Nor has it to a local that has not escaped.
; EXPECT: correct
define void @src_initializes_local() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @fill(ptr %a)
  ret void
}
define void @tgt_initializes_local() {
  %a = alloca i8
  call void @fill(ptr %a)
  ret void
}

; The callee may first read the byte through a global.
; EXPECT: unknown: a look at bytes that a call initialises
define void @src_initializes_other_memory(ptr %p) {
  store i8 1, ptr %p
  call void @fill(ptr %p)
  ret void
}
define void @tgt_initializes_other_memory(ptr %p) {
  call void @fill(ptr %p)
  ret void
}

; The callee may first read the byte through its second argument.
; EXPECT: unknown: a look at bytes that a call initialises
define void @src_initializes_other_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @fill_from(ptr %a, ptr %a)
  ret void
}
define void @tgt_initializes_other_argument() {
  %a = alloca i8
  call void @fill_from(ptr %a, ptr %a)
  ret void
}

; If the callee unwinds, the caller may see the old byte.
; EXPECT: unknown: a look at bytes that a call initialises
define void @src_initializes_unwinds(ptr %p) {
  store i8 1, ptr %p
  call void @fill_or_throw(ptr %p)
  ret void
}
define void @tgt_initializes_unwinds(ptr %p) {
  call void @fill_or_throw(ptr %p)
  ret void
}

; The source is defined where the callee returns its argument.
; EXPECT: incorrect
define i8 @src_callee_returns_local() {
  %a = alloca i8
  %p = call ptr @pass(ptr %a)
  %same = icmp eq ptr %p, %a
  call void @llvm.assume(i1 %same)
  ret i8 0
}
define i8 @tgt_callee_returns_local() {
  %a = alloca i8
  %p = call ptr @pass(ptr %a)
  %same = icmp eq ptr %p, %a
  call void @llvm.assume(i1 %same)
  ret i8 1
}

; So it is whatever the freeze gives.
; EXPECT: incorrect
define i8 @src_callee_returns_frozen() {
  %x = freeze i64 poison
  %y = call i64 @echo(i64 %x)
  %same = icmp eq i64 %x, %y
  call void @llvm.assume(i1 %same)
  ret i8 0
}
define i8 @tgt_callee_returns_frozen() {
  %x = freeze i64 poison
  %y = call i64 @echo(i64 %x)
  %same = icmp eq i64 %x, %y
  call void @llvm.assume(i1 %same)
  ret i8 1
}

; The source is defined where the callee returns its argument.
; EXPECT: incorrect
define i8 @src_pure_callee_returns_local() {
  %a = alloca i1
  %p = call ptr @reads(ptr %a)
  store i8 1, ptr %p
  %v = load i8, ptr %a, !noundef !{}
  ret i8 0
}
define i8 @tgt_pure_callee_returns_local() {
  %a = alloca i1
  %p = call ptr @reads(ptr %a)
  store i8 1, ptr %p
  %v = load i8, ptr %a, !noundef !{}
  ret i8 1
}

; The integer that is loaded may be the address.
; EXPECT: unknown: a pointer and an integer share memory
define i8 @src_address_through_memory() {
  %a = alloca i8
  %h = alloca ptr
  store ptr %a, ptr %h
  %i = load i64, ptr %h
  store i8 1, ptr %a
  call void @take_integer(i64 %i)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_address_through_memory() {
  %a = alloca i8
  %h = alloca ptr
  store ptr %a, ptr %h
  %i = load i64, ptr %h
  store i8 1, ptr %a
  call void @take_integer(i64 %i)
  ret i8 1
}
