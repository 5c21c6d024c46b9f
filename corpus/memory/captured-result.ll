; Returning a captures(none) parameter may be UB, so it does not refine poison, as any other pointer does.
; FLAGS: --method=whole

; EXPECT: unknown: captures(none)
define ptr @src_uncaptured(ptr captures(none) %p) {
  ret ptr poison
}
define ptr @tgt_uncaptured(ptr captures(none) %p) {
  ret ptr %p
}

; EXPECT: correct
define ptr @src_other(ptr captures(none) %p, ptr %q) {
  ret ptr poison
}
define ptr @tgt_other(ptr captures(none) %p, ptr %q) {
  ret ptr %q
}
