; Which callees can free a block that the function goes on to use.

declare void @log() nounwind memory(inaccessiblemem: readwrite)
declare void @log_or_free(ptr) nounwind memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @anything() nounwind

; The sink pass does this, though the callee lacks nofree.
; EXPECT: unknown: a free of a block that the callee may not write
define i8 @src_load_sunk_past_log(ptr %p) {
  %v = load i8, ptr %p
  call void @log()
  ret i8 %v
}
define i8 @tgt_load_sunk_past_log(ptr %p) {
  call void @log()
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: incorrect: undefined behaviour
define void @src_reloaded_after_anything(ptr %p) {
  %v = load i8, ptr %p
  call void @anything()
  ret void
}
define void @tgt_reloaded_after_anything(ptr %p) {
  call void @anything()
  %v = load i8, ptr %p
  ret void
}

; EXPECT: incorrect: undefined behaviour
define void @src_reloaded_after_passing(ptr %p) {
  %v = load i8, ptr %p
  call void @log_or_free(ptr %p)
  ret void
}
define void @tgt_reloaded_after_passing(ptr %p) {
  call void @log_or_free(ptr %p)
  %v = load i8, ptr %p
  ret void
}

; The callee may free inaccessible memory.
; EXPECT: incorrect
define void @src_nofree_added() {
  call void @log()
  ret void
}
define void @tgt_nofree_added() nofree {
  call void @log()
  ret void
}
