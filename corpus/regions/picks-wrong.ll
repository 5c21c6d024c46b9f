; The pairs of picks-right.ll, each with one mistake.

; EXPECT: incorrect
define ptr @src_uses_of_wider_value(ptr %p, i32 %x) {
  %low = and i32 %x, -4
  %i = sext i32 %low to i64
  %q = getelementptr inbounds i16, ptr %p, i64 %i
  %r = getelementptr inbounds i8, ptr %q, i64 %i
  ret ptr %r
}
define ptr @tgt_uses_of_wider_value(ptr %p, i32 %x) {
  %low = and i32 %x, -4
  %i = zext nneg i32 %low to i64
  %q = getelementptr inbounds nuw i16, ptr %p, i64 %i
  %r = getelementptr inbounds nuw i8, ptr %q, i64 %i
  ret ptr %r
}

; EXPECT: incorrect
define i8 @src_one_pick_becomes_two(i8 %x) {
  %y = xor i8 %x, 1
  %r = shl i8 %y, 1
  ret i8 %r
}
define i8 @tgt_one_pick_becomes_two(i8 %x) {
  %y = xor i8 %x, 1
  %negative = sub i8 0, %y
  %r = sub i8 %y, %negative
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_frozen_branch_swapped(i1 %c, ptr noundef %p, ptr noundef %q) {
  %r = select i1 %c, ptr %p, ptr %q
  %x = load i8, ptr %r
  ret i8 %x
}
define i8 @tgt_frozen_branch_swapped(i1 %c, ptr noundef %p, ptr noundef %q) {
entry:
  %frozen = freeze i1 %c
  br i1 %frozen, label %first, label %join
first:
  br label %join
join:
  %r = phi ptr [ %q, %first ], [ %p, %entry ]
  %x = load i8, ptr %r
  ret i8 %x
}

; EXPECT: incorrect
define i8 @src_fact_too_weak_for_two_picks(i8 %x) {
  %small = icmp ult i8 %x, 200
  br i1 %small, label %sum, label %exit
sum:
  %r = add i8 %x, %x
  ret i8 %r
exit:
  ret i8 0
}
define i8 @tgt_fact_too_weak_for_two_picks(i8 %x) {
  %small = icmp ult i8 %x, 200
  br i1 %small, label %sum, label %exit
sum:
  %r = add nuw i8 %x, %x
  ret i8 %r
exit:
  ret i8 0
}
