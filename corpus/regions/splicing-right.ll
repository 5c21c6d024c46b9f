; Callees whose bodies are spliced into the source.
; The wrong twins are in splicing-wrong.ll, or here if the whole function has no counterexample for them.
; FLAGS: --method=regions

declare void @usep(ptr)
declare void @effect()

define i8 @inc(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

define weak i8 @weak_inc(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

define void @spin(i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}

define i8 @never() {
  call void @effect()
  unreachable
}

define void @tails(ptr %p) {
  tail call void @usep(ptr %p)
  ret void
}

define i8 @null_ok(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  %c = icmp eq ptr %p, null
  %r = zext i1 %c to i8
  ret i8 %r
}

define i8 @local(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @usep(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @frozen(i8 %x) {
  %f = freeze i8 %x
  ret i8 %f
}

define void @copy(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}

define void @throws() {
  call void @effect()
  ret void
}

define void @ends(i1 %c) mustprogress {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT: correct
define i8 @src_inline_flag(i8 %x) {
  %r = call i8 @inc(i8 %x)
  ret i8 %r
}
define i8 @tgt_inline_flag(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

; EXPECT: correct
define i8 @src_inline_weak(i8 %x) {
  %r = call i8 @weak_inc(i8 %x)
  ret i8 %r
}
define i8 @tgt_inline_weak(i8 %x) {
  %r = call i8 @weak_inc(i8 %x)
  ret i8 %r
}

; EXPECT: correct
define i8 @src_inline_never() {
  %r = call i8 @never()
  ret i8 %r
}
define i8 @tgt_inline_never() {
  call void @effect()
  unreachable
}

; EXPECT: correct
define void @src_inline_tail() {
  %a = alloca i8
  call void @usep(ptr %a)
  call void @tails(ptr null)
  ret void
}
define void @tgt_inline_tail() {
  %a = alloca i8
  call void @usep(ptr %a)
  call void @usep(ptr null)
  ret void
}

; EXPECT: unknown: no step fits
define i8 @src_inline_null_wrong(ptr %p) {
  %r = call i8 @null_ok(ptr %p)
  ret i8 %r
}
define i8 @tgt_inline_null_wrong(ptr %p) {
  ret i8 0
}

; EXPECT: correct
define i8 @src_inline_null(ptr %p) {
  %r = call i8 @null_ok(ptr %p)
  ret i8 %r
}
define i8 @tgt_inline_null(ptr %p) {
  %r = call i8 @null_ok(ptr %p)
  ret i8 %r
}

; EXPECT: correct
define i8 @src_inline_local(i8 %x) {
  %r = call i8 @local(i8 %x)
  ret i8 %r
}
define i8 @tgt_inline_local(i8 %x) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 %x, ptr %a
  call void @usep(ptr %a)
  %r = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %r
}

; EXPECT: correct
define i8 @src_inline_freeze(i8 %x) {
  %r = call i8 @frozen(i8 %x)
  ret i8 %r
}
define i8 @tgt_inline_freeze(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}

; EXPECT: correct
define void @src_inline_byval(ptr %p) {
  call void @copy(ptr byval(i8) %p)
  ret void
}
define void @tgt_inline_byval(ptr %p) {
  call void @copy(ptr byval(i8) %p)
  ret void
}

; EXPECT: correct
define void @src_inline_nounwind() {
  call void @throws()
  ret void
}
define void @tgt_inline_nounwind() {
  call void @effect()
  ret void
}

; EXPECT: correct
define void @src_inline_spin(i1 %c) mustprogress {
  call void @spin(i1 %c)
  ret void
}
define void @tgt_inline_spin(i1 %c) mustprogress {
  call void @spin(i1 %c)
  ret void
}

; EXPECT: correct
define void @src_inline_spin_mark(i1 %c) {
  call void @spin(i1 %c)
  ret void
}
define void @tgt_inline_spin_mark(i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT: correct
define void @src_inline_progress(i1 %c, i1 %d) {
  br label %o
o:
  call void @ends(i1 %c)
  br i1 %d, label %o, label %x
x:
  ret void
}
define void @tgt_inline_progress(i1 %c, i1 %d) {
  br label %o
o:
  br label %l
l:
  br i1 %c, label %l, label %e, !llvm.loop !0
e:
  br i1 %d, label %o, label %x
x:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
