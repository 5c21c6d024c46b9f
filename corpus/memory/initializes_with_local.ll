; What `initializes` has to remember is no local with an address.

declare void @use(ptr)

; EXPECT: correct
define void @src(ptr %p) {
  %local = alloca i8
  store i8 1, ptr %p
  call void @use(ptr %local)
  ret void
}
define void @tgt(ptr initializes((0, 1)) %p) {
  %local = alloca i8
  store i8 1, ptr %p
  call void @use(ptr %local)
  ret void
}
