; Formats, streams and conversions.
target triple = "x86_64-unknown-linux-gnu"

@line = private constant [7 x i8] c"ready\0A\00"
@bare = private constant [6 x i8] c"ready\00"
@string_line = private constant [4 x i8] c"%s\0A\00"
@tagged = private constant [6 x i8] c"%c%%!\00"
@number = private constant [6 x i8] c" -0x7\00"

declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @puts(ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i64 @strtol(ptr, ptr, i32)

; EXPECT: correct
define void @src_constant_line() {
  call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt_constant_line() {
  call i32 @puts(ptr @bare)
  ret void
}

; EXPECT: unknown: the library function printf
define void @src_line_ended_twice() {
  call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt_line_ended_twice() {
  call i32 @puts(ptr @line)
  ret void
}

; EXPECT: unknown: the library function printf
define i32 @src_result_used() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret i32 %r
}
define i32 @tgt_result_used() {
  %r = call i32 @puts(ptr @bare)
  ret i32 %r
}

; EXPECT: correct
define void @src_any_line(ptr noundef %s) {
  call i32 (ptr, ...) @printf(ptr @string_line, ptr %s)
  ret void
}
define void @tgt_any_line(ptr noundef %s) {
  call i32 @puts(ptr %s)
  ret void
}

; EXPECT: correct
define void @src_to_stream(ptr noundef %file) {
  call i32 (ptr, ptr, ...) @fprintf(ptr %file, ptr @bare)
  ret void
}
define void @tgt_to_stream(ptr noundef %file) {
  call i64 @fwrite(ptr @line, i64 5, i64 1, ptr %file)
  ret void
}

; EXPECT: correct
define void @src_calls_merged(i1 noundef %c) {
  br i1 %c, label %one, label %other
one:
  call i32 @puts(ptr @line)
  ret void
other:
  call i32 @puts(ptr @bare)
  ret void
}
define void @tgt_calls_merged(i1 noundef %c) {
  %s = select i1 %c, ptr @line, ptr @bare
  call i32 @puts(ptr %s)
  ret void
}

; EXPECT: correct
define i32 @src_truncated(ptr noundef %to) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %to, i64 3, ptr @tagged, i32 65)
  ret i32 %r
}
define i32 @tgt_truncated(ptr noundef %to) {
  store <3 x i8> <i8 65, i8 37, i8 0>, ptr %to, align 1
  ret i32 3
}

; EXPECT: incorrect
define i32 @src_counts_what_fits(ptr noundef %to) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %to, i64 3, ptr @tagged, i32 65)
  ret i32 %r
}
define i32 @tgt_counts_what_fits(ptr noundef %to) {
  store <3 x i8> <i8 65, i8 37, i8 0>, ptr %to, align 1
  ret i32 2
}

; EXPECT: correct
define i64 @src_conversion(ptr noundef nonnull %end) {
  %r = call i64 @strtol(ptr @number, ptr %end, i32 0)
  ret i64 %r
}
define i64 @tgt_conversion(ptr noundef nonnull %end) {
  store ptr getelementptr (i8, ptr @number, i64 5), ptr %end, align 1
  ret i64 -7
}
