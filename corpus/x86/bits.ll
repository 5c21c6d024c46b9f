; BMI and carries.

; EXPECT: correct
define i64 @src_extract_contiguous(i64 %x) {
  %r = call i64 @llvm.x86.bmi.pext.64(i64 %x, i64 65280)
  ret i64 %r
}
define i64 @tgt_extract_contiguous(i64 %x) {
  %a = lshr i64 %x, 8
  %r = and i64 %a, 255
  ret i64 %r
}

; EXPECT: correct
define i32 @src_deposit_after_extract(i32 %x) {
  %a = call i32 @llvm.x86.bmi.pext.32(i32 %x, i32 -1431655766)
  %r = call i32 @llvm.x86.bmi.pdep.32(i32 %a, i32 -1431655766)
  ret i32 %r
}
define i32 @tgt_deposit_after_extract(i32 %x) {
  %r = and i32 %x, -1431655766
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_index_does_not_wrap(i32 %x, i32 %n) {
  %r = call i32 @llvm.x86.bmi.bzhi.32(i32 %x, i32 %n)
  ret i32 %r
}
define i32 @tgt_index_does_not_wrap(i32 %x, i32 %n) {
  %k = and i32 %n, 31
  %r = call i32 @llvm.x86.bmi.bzhi.32(i32 %x, i32 %k)
  ret i32 %r
}

; EXPECT: incorrect
define {i8, i32} @src_any_nonzero_carry(i8 %c, i32 %x, i32 %y) {
  %r = call {i8, i32} @llvm.x86.addcarry.32(i8 %c, i32 %x, i32 %y)
  ret {i8, i32} %r
}
define {i8, i32} @tgt_any_nonzero_carry(i8 %c, i32 %x, i32 %y) {
  %low = and i8 %c, 1
  %r = call {i8, i32} @llvm.x86.addcarry.32(i8 %low, i32 %x, i32 %y)
  ret {i8, i32} %r
}
