; Constants with unnamed_addr may be merged.

@exported = constant [2 x i8] c"a\00"
@text = private unnamed_addr constant [2 x i8] c"a\00"
@other_text = private unnamed_addr constant [2 x i8] c"b\00"
@key = private constant [2 x i8] c"a\00"

declare void @use(ptr)

; EXPECT: correct
define void @src_merged() {
  call void @use(ptr @text)
  ret void
}
define void @tgt_merged() {
  call void @use(ptr @exported)
  ret void
}

; EXPECT: incorrect
define void @src_other_bytes() {
  call void @use(ptr @other_text)
  ret void
}
define void @tgt_other_bytes() {
  call void @use(ptr @exported)
  ret void
}

; EXPECT: incorrect
define void @src_significant() {
  call void @use(ptr @key)
  ret void
}
define void @tgt_significant() {
  call void @use(ptr @exported)
  ret void
}
