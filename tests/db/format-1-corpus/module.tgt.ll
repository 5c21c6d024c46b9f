target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, i32 }

@table = constant [2 x i32] [i32 3, i32 5]
@setting = global i32 2

declare void @report(i32) nounwind

define internal i32 @helper(i32 noundef %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @calls(i32 noundef %x) {
  %h = call i32 @helper(i32 %x)
  call void @report(i32 9)
  ret i32 %h
}

define i32 @looks_up() {
  %v = load i32, ptr @table
  ret i32 5
}

define i32 @_Z5fieldP4pair(ptr noundef %p) {
  %q = getelementptr %pair, ptr %p, i64 0, i32 1
  %v = load i32, ptr %q, !tbaa !0
  %w = call i32 @llvm.smin.i32(i32 %v, i32 0)
  ret i32 %w
}

define i32 @stays_right(i32 noundef %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
