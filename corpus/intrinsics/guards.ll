; Guards, which may fail even where their condition holds.

; EXPECT: correct
define i32 @src_known_afterwards(i32 noundef %x) {
  %small = icmp ult i32 %x, 8
  call void (i1, ...) @llvm.experimental.guard(i1 %small) [ "deopt"(i32 %x) ]
  %again = icmp ult i32 %x, 9
  call void (i1, ...) @llvm.experimental.guard(i1 %again) [ "deopt"() ]
  %r = lshr i32 %x, 3
  ret i32 %r
}
define i32 @tgt_known_afterwards(i32 noundef %x) {
  %small = icmp ult i32 %x, 8
  call void (i1, ...) @llvm.experimental.guard(i1 %small) [ "deopt"(i32 %x) ]
  ret i32 0
}

; EXPECT: correct
define void @src_widened(i1 noundef %a, i1 noundef %b) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"(i32 2) ]
  ret void
}
define void @tgt_widened(i1 noundef %a, i1 noundef %b) {
  %both = and i1 %a, %b
  call void (i1, ...) @llvm.experimental.guard(i1 %both) [ "deopt"(i32 1) ]
  ret void
}

; EXPECT: unknown: a guard that fails
define i32 @src_hoisted(i32 noundef %x) {
  %safe = icmp ne i32 %x, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %safe) [ "deopt"() ]
  %r = udiv i32 100, %x
  ret i32 %r
}
define i32 @tgt_hoisted(i32 noundef %x) {
  %r = udiv i32 100, %x
  %safe = icmp ne i32 %x, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %safe) [ "deopt"() ]
  ret i32 %r
}

; EXPECT: unknown: a guard that fails
define void @src_dropped(i1 noundef %a) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"() ]
  ret void
}
define void @tgt_dropped(i1 noundef %a) {
  ret void
}
