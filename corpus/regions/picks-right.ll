; Values that may hold undef and are used more than once.
; FLAGS: --method=regions

; EXPECT: correct
define ptr @src_same_uses(ptr %p, i32 %x) {
  %low = and i32 %x, 1020
  %i = sext i32 %low to i64
  %q = getelementptr inbounds i16, ptr %p, i64 %i
  %r = getelementptr inbounds i8, ptr %q, i64 %i
  ret ptr %r
}
define ptr @tgt_same_uses(ptr %p, i32 %x) {
  %low = and i32 %x, 1020
  %i = zext nneg i32 %low to i64
  %q = getelementptr inbounds nuw i16, ptr %p, i64 %i
  %r = getelementptr inbounds nuw i8, ptr %q, i64 %i
  ret ptr %r
}

; EXPECT: correct
define i8 @src_sum_of_two_picks(i8 %x) {
  %y = xor i8 %x, 1
  %r = add i8 %y, %y
  ret i8 %r
}
define i8 @tgt_sum_of_two_picks(i8 %x) {
  %y = xor i8 %x, 1
  %negative = sub i8 0, %y
  %r = sub i8 %y, %negative
  ret i8 %r
}

; EXPECT: correct
define i8 @src_select_becomes_frozen_branch(i1 %c, ptr noundef %p, ptr noundef %q) {
  %r = select i1 %c, ptr %p, ptr %q
  %x = load i8, ptr %r
  ret i8 %x
}
define i8 @tgt_select_becomes_frozen_branch(i1 %c, ptr noundef %p, ptr noundef %q) {
entry:
  %frozen = freeze i1 %c
  br i1 %frozen, label %first, label %join
first:
  br label %join
join:
  %r = phi ptr [ %p, %first ], [ %q, %entry ]
  %x = load i8, ptr %r
  ret i8 %x
}

; EXPECT: correct
define i8 @src_fact_about_each_pick(i8 %x) {
  %small = icmp ult i8 %x, 100
  br i1 %small, label %sum, label %exit
sum:
  %r = add i8 %x, %x
  ret i8 %r
exit:
  ret i8 0
}
define i8 @tgt_fact_about_each_pick(i8 %x) {
  %small = icmp ult i8 %x, 100
  br i1 %small, label %sum, label %exit
sum:
  %r = add nuw i8 %x, %x
  ret i8 %r
exit:
  ret i8 0
}
