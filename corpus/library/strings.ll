; String functions, on constants and on strings of any length.
target triple = "x86_64-unknown-linux-gnu"

@word = private constant [7 x i8] c"banana\00"
@part = private constant [3 x i8] c"na\00"

declare i32 @isdigit(i32)
declare i64 @strlen(ptr)
declare i64 @strcspn(ptr, ptr)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @strstr(ptr, ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strcat(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare ptr @__strcpy_chk(ptr, ptr, i64)
declare ptr @strdup(ptr)
declare ptr @strndup(ptr, i64)
declare i64 @strlcat(ptr, ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)

; EXPECT: correct
define i1 @src_is_empty(ptr noundef %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp ult i64 %n, 1
  ret i1 %r
}
define i1 @tgt_is_empty(ptr noundef %s) {
  %c = load i8, ptr %s
  %r = icmp eq i8 %c, 0
  ret i1 %r
}

; EXPECT: incorrect
define i1 @src_reads_past_terminator(ptr noundef %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp ult i64 %n, 2
  ret i1 %r
}
define i1 @tgt_reads_past_terminator(ptr noundef %s) {
  %second = getelementptr i8, ptr %s, i64 1
  %c = load i8, ptr %second
  %r = icmp eq i8 %c, 0
  ret i1 %r
}

; Only a long string tells these apart.
; EXPECT: unknown: a long string or range
define i1 @src_long(ptr noundef %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp eq i64 %n, 1000
  ret i1 %r
}
define i1 @tgt_long(ptr noundef %s) {
  ret i1 false
}

; EXPECT: correct
define ptr @src_find_terminator(ptr noundef %s) {
  %r = call ptr @strrchr(ptr %s, i32 256)
  ret ptr %r
}
define ptr @tgt_find_terminator(ptr noundef %s) {
  %n = call i64 @strlen(ptr %s)
  %r = getelementptr inbounds i8, ptr %s, i64 %n
  ret ptr %r
}

; EXPECT: incorrect
define ptr @src_first_or_last(i32 noundef %c) {
  %r = call ptr @strchr(ptr @word, i32 %c)
  ret ptr %r
}
define ptr @tgt_first_or_last(i32 noundef %c) {
  %r = call ptr @strrchr(ptr @word, i32 %c)
  ret ptr %r
}

; EXPECT: correct
define ptr @src_substring() {
  %at = call ptr @strstr(ptr @word, ptr @part)
  %n = call i64 @strcspn(ptr @word, ptr @part)
  %r = getelementptr i8, ptr %at, i64 %n
  ret ptr %r
}
define ptr @tgt_substring() {
  ret ptr getelementptr (i8, ptr @word, i64 3)
}

; EXPECT: correct
define void @src_end_unused(ptr noundef %to, ptr noundef %from) {
  call ptr @stpcpy(ptr %to, ptr %from)
  ret void
}
define void @tgt_end_unused(ptr noundef %to, ptr noundef %from) {
  call ptr @__strcpy_chk(ptr %to, ptr %from, i64 -1)
  ret void
}

; EXPECT: incorrect
define ptr @src_end_used(ptr noundef %to, ptr noundef %from) {
  %r = call ptr @stpcpy(ptr %to, ptr %from)
  ret ptr %r
}
define ptr @tgt_end_used(ptr noundef %to, ptr noundef %from) {
  %r = call ptr @strcpy(ptr %to, ptr %from)
  ret ptr %r
}

; EXPECT: unknown: a fortified call that fails
define void @src_check_dropped(ptr noundef %to) {
  call ptr @__strcpy_chk(ptr %to, ptr @word, i64 6)
  ret void
}
define void @tgt_check_dropped(ptr noundef %to) {
  call ptr @strcpy(ptr %to, ptr @word)
  ret void
}

; EXPECT: correct
define void @src_append(ptr noundef %to) {
  call ptr @strcat(ptr %to, ptr @part)
  ret void
}
define void @tgt_append(ptr noundef %to) {
  %n = call i64 @strlen(ptr %to)
  %end = getelementptr inbounds i8, ptr %to, i64 %n
  call void @llvm.memcpy(ptr %end, ptr @part, i64 3, i1 false)
  ret void
}

; EXPECT: incorrect
define void @src_padding_forgotten(ptr noundef %to) {
  call ptr @strncpy(ptr %to, ptr @part, i64 5)
  ret void
}
define void @tgt_padding_forgotten(ptr noundef %to) {
  call void @llvm.memcpy(ptr %to, ptr @part, i64 3, i1 false)
  ret void
}

; EXPECT: correct
define i1 @src_whole_is_there(ptr noundef dereferenceable(7) %s) {
  %order = call i32 @strcmp(ptr %s, ptr @word)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}
define i1 @tgt_whole_is_there(ptr noundef dereferenceable(7) %s) {
  %order = call i32 @bcmp(ptr %s, ptr @word, i64 7)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

; EXPECT: incorrect
define i32 @src_may_be_shorter(ptr noundef %s) {
  %r = call i32 @strcmp(ptr %s, ptr @word)
  ret i32 %r
}
define i32 @tgt_may_be_shorter(ptr noundef %s) {
  %r = call i32 @memcmp(ptr %s, ptr @word, i64 7)
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_sign_lost(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
  %r = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  ret i32 %r
}
define i32 @tgt_sign_lost(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
  %r = call i32 @bcmp(ptr %a, ptr %b, i64 %n)
  ret i32 %r
}

; EXPECT: correct
define i1 @src_prefix(ptr noundef %s) {
  %at = call ptr @strstr(ptr %s, ptr @part)
  %r = icmp eq ptr %at, %s
  ret i1 %r
}
define i1 @tgt_prefix(ptr noundef %s) {
  %order = call i32 @strncmp(ptr %s, ptr @part, i64 2)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

; The models do not look at attributes, so a false one must keep a call from its model.
; EXPECT: unknown: the library function strcpy
define void @src_false_attribute(ptr noundef %to) {
  call ptr @strcpy(ptr %to, ptr @part)
  ret void
}
define void @tgt_false_attribute(ptr noundef %to) {
  call ptr @strcpy(ptr readonly %to, ptr @part)
  ret void
}

; EXPECT: correct
define ptr @src_whole_duplicate() {
  %r = call ptr @strndup(ptr @word, i64 6)
  ret ptr %r
}
define ptr @tgt_whole_duplicate() {
  %r = call ptr @strdup(ptr @word)
  ret ptr %r
}

; EXPECT: incorrect
define ptr @src_cut_duplicate() {
  %r = call ptr @strndup(ptr @word, i64 5)
  ret ptr %r
}
define ptr @tgt_cut_duplicate() {
  %r = call ptr @strdup(ptr @word)
  ret ptr %r
}

; EXPECT: correct
define i64 @src_append_what_fits(ptr noundef %to) {
  store <2 x i8> <i8 120, i8 0>, ptr %to, align 1
  %r = call i64 @strlcat(ptr %to, ptr @word, i64 4)
  ret i64 %r
}
define i64 @tgt_append_what_fits(ptr noundef %to) {
  store <4 x i8> <i8 120, i8 98, i8 97, i8 0>, ptr %to, align 1
  ret i64 7
}

; The first characters are there, but nothing says that the strings end.
; EXPECT: unknown: a long string or range
define void @src_call_added(ptr noundef %a, ptr noundef %b) {
  call i32 @strncmp(ptr %a, ptr %b, i64 40)
  ret void
}
define void @tgt_call_added(ptr noundef %a, ptr noundef %b) {
  call i32 @strcmp(ptr %a, ptr %b)
  ret void
}

; EXPECT: unknown: a long string or range
define i64 @src_far_store_crossed(ptr noundef %s) {
  %far = getelementptr i8, ptr %s, i64 100
  store i8 0, ptr %far
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}
define i64 @tgt_far_store_crossed(ptr noundef %s) {
  %n = call i64 @strlen(ptr %s)
  %far = getelementptr i8, ptr %s, i64 100
  store i8 0, ptr %far
  ret i64 %n
}

; The lengths of two long strings have nothing to do with each other.
; EXPECT: unknown: a long string or range
define i1 @src_two_lengths(ptr noundef noalias %a, ptr noundef noalias %b) {
  %n = call i64 @strlen(ptr %a)
  %m = call i64 @strlen(ptr %b)
  %both = and i64 %n, %m
  %long = icmp ugt i64 %both, 99
  %differ = icmp ne i64 %n, %m
  %r = and i1 %long, %differ
  ret i1 %r
}
define i1 @tgt_two_lengths(ptr noundef noalias %a, ptr noundef noalias %b) {
  ret i1 false
}

@two_letters = constant [3 x i8] c"ab\00"

; The attribute names another function.
; EXPECT: correct
define i64 @src_other_builtin_refused() "no-builtin-memcpy" {
  %r = call i64 @strlen(ptr @two_letters)
  ret i64 %r
}
define i64 @tgt_other_builtin_refused() "no-builtin-memcpy" {
  ret i64 2
}

; The attribute names this function.
; EXPECT: incorrect
define i64 @src_this_builtin_refused() "no-builtin-strlen" {
  %r = call i64 @strlen(ptr @two_letters)
  ret i64 %r
}
define i64 @tgt_this_builtin_refused() "no-builtin-strlen" {
  ret i64 2
}

; Any result but 0 will do, and two calls may not agree on which.
; EXPECT: unknown: the size of a repeated call's result
define i32 @src_repeated_test(i32 noundef %c) {
  %a = call i32 @isdigit(i32 %c)
  %r = add i32 %a, %a
  ret i32 %r
}
define i32 @tgt_repeated_test(i32 noundef %c) {
  %a = call i32 @isdigit(i32 %c)
  %b = call i32 @isdigit(i32 %c)
  %r = add i32 %a, %b
  ret i32 %r
}

declare i64 @strspn(ptr, ptr)

; The first character need not be in the set.
; EXPECT: incorrect: value mismatch
define i1 @src_span_ends_at_once(ptr %text, ptr %set) {
  %n = call i64 @strspn(ptr %text, ptr %set)
  %any = icmp ne i64 %n, 0
  ret i1 %any
}
define i1 @tgt_span_ends_at_once(ptr %text, ptr %set) {
  ret i1 true
}

; EXPECT: correct
define i64 @src_span_kept(ptr %text, ptr %set) {
  %n = call i64 @strspn(ptr %text, ptr %set)
  %twice = mul i64 %n, 2
  ret i64 %twice
}
define i64 @tgt_span_kept(ptr %text, ptr %set) {
  %n = call i64 @strspn(ptr %text, ptr %set)
  %twice = shl i64 %n, 1
  ret i64 %twice
}
