; Control flow, poison and freeze. Each twin lacks what justifies the pair before it.

; EXPECT: correct
define i8 @src_branch_as_select(i1 %c, i8 %x, i8 %y) {
  br i1 %c, label %a, label %b
a:
  br label %j
b:
  br label %j
j:
  %r = phi i8 [ %x, %a ], [ %y, %b ]
  ret i8 %r
}
define i8 @tgt_branch_as_select(i1 %c, i8 %x, i8 %y) {
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_branch_as_select_twin(i1 %c, i8 %x, i8 %y) {
  br i1 %c, label %a, label %b
a:
  br label %j
b:
  br label %j
j:
  %r = phi i8 [ %x, %a ], [ %y, %b ]
  ret i8 %r
}
define i8 @tgt_branch_as_select_twin(i1 %c, i8 %x, i8 %y) {
  %r = select i1 %c, i8 %y, i8 %x
  ret i8 %r
}

; A branch on poison is UB.
; EXPECT: correct
define i8 @src_select_as_branch(i1 noundef %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @tgt_select_as_branch(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

; EXPECT: incorrect
define i8 @src_select_as_branch_twin(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @tgt_select_as_branch_twin(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

; A select keeps out the poison of the arm that it does not take.
; EXPECT: correct
define i1 @src_select_as_and(i1 %a, i1 noundef %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt_select_as_and(i1 %a, i1 noundef %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

; EXPECT: incorrect
define i1 @src_select_as_and_twin(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt_select_as_and_twin(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

; EXPECT: correct
define i8 @src_switch_as_arithmetic(i8 %x) {
  switch i8 %x, label %rest [ i8 0, label %a i8 1, label %b ]
a:
  ret i8 5
b:
  ret i8 6
rest:
  unreachable
}
define i8 @tgt_switch_as_arithmetic(i8 %x) {
  %r = add i8 %x, 5
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_switch_as_arithmetic_twin(i8 %x) {
  switch i8 %x, label %rest [ i8 0, label %a i8 1, label %b ]
a:
  ret i8 5
b:
  ret i8 6
rest:
  ret i8 0
}
define i8 @tgt_switch_as_arithmetic_twin(i8 %x) {
  %r = add i8 %x, 5
  ret i8 %r
}

; EXPECT: correct
define i8 @src_hoisted_division(i8 noundef %x, i8 noundef %y, i1 %c) {
  %d = or i8 %y, 1
  br i1 %c, label %a, label %b
a:
  %q = udiv i8 %x, %d
  ret i8 %q
b:
  ret i8 0
}
define i8 @tgt_hoisted_division(i8 noundef %x, i8 noundef %y, i1 %c) {
  %d = or i8 %y, 1
  %q = udiv i8 %x, %d
  %r = select i1 %c, i8 %q, i8 0
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_hoisted_division_twin(i8 noundef %x, i8 noundef %y, i1 %c) {
  %d = or i8 %y, 0
  br i1 %c, label %a, label %b
a:
  %q = udiv i8 %x, %d
  ret i8 %q
b:
  ret i8 0
}
define i8 @tgt_hoisted_division_twin(i8 noundef %x, i8 noundef %y, i1 %c) {
  %d = or i8 %y, 0
  %q = udiv i8 %x, %d
  %r = select i1 %c, i8 %q, i8 0
  ret i8 %r
}

; EXPECT: correct
define i1 @src_assumption(i8 %x) {
  %c = icmp ult i8 %x, 8
  call void @llvm.assume(i1 %c)
  %r = icmp slt i8 %x, 0
  ret i1 %r
}
define i1 @tgt_assumption(i8 %x) {
  ret i1 false
}

; EXPECT: incorrect
define i1 @src_assumption_twin(i8 %x) {
  %c = icmp ult i8 %x, 200
  call void @llvm.assume(i1 %c)
  %r = icmp slt i8 %x, 0
  ret i1 %r
}
define i1 @tgt_assumption_twin(i8 %x) {
  ret i1 false
}

; A frozen value is one value.
; EXPECT: correct
define i8 @src_one_freeze(i8 %x) {
  %f = freeze i8 %x
  %r = sub i8 %f, %f
  ret i8 %r
}
define i8 @tgt_one_freeze(i8 %x) {
  %f = freeze i8 %x
  %g = freeze i8 %x
  %r = sub i8 %f, %f
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_one_freeze_twin(i8 %x) {
  %f = freeze i8 %x
  %r = sub i8 %f, %f
  ret i8 %r
}
define i8 @tgt_one_freeze_twin(i8 %x) {
  %f = freeze i8 %x
  %g = freeze i8 %x
  %r = sub i8 %f, %g
  ret i8 %r
}
