; What a call site says beside its promises: ABI attributes, and what the semantics do not model.

declare void @by_value(ptr byval(i64))
declare zeroext i8 @narrow(i8 signext)
declare void @aligned([2 x double] alignstack(16))
declare void @variadic(i32, ...)
declare void @plain(ptr)
declare i32 @puts(ptr)

define internal i32 @widen(i8 signext %x) {
  %r = sext i8 %x to i32
  ret i32 %r
}

; EXPECT: incorrect
define void @src_byval_dropped(ptr noundef %p) {
  call void @by_value(ptr byval(i64) %p)
  ret void
}
define void @tgt_byval_dropped(ptr noundef %p) {
  call void @by_value(ptr %p)
  ret void
}

; EXPECT: incorrect
define i8 @src_argument_extension_dropped(i8 %x) {
  %r = call zeroext i8 @narrow(i8 signext %x)
  ret i8 %r
}
define i8 @tgt_argument_extension_dropped(i8 %x) {
  %r = call zeroext i8 @narrow(i8 %x)
  ret i8 %r
}

; EXPECT: incorrect
define i8 @src_result_extension_dropped(i8 %x) {
  %r = call zeroext i8 @narrow(i8 signext %x)
  ret i8 %r
}
define i8 @tgt_result_extension_dropped(i8 %x) {
  %r = call i8 @narrow(i8 signext %x)
  ret i8 %r
}

; EXPECT: correct
define i8 @src_extension_added(i8 %x) {
  %r = call i8 @narrow(i8 %x)
  ret i8 %r
}
define i8 @tgt_extension_added(i8 %x) {
  %r = call zeroext i8 @narrow(i8 signext %x)
  ret i8 %r
}

; EXPECT: correct
define i8 @src_left_out_on_both_sides(i8 %x) {
  %y = add i8 %x, 0
  %r = call i8 @narrow(i8 %y)
  ret i8 %r
}
define i8 @tgt_left_out_on_both_sides(i8 %x) {
  %r = call i8 @narrow(i8 %x)
  ret i8 %r
}

; EXPECT: unknown: ABI attributes that differ from the callee's
define void @src_left_out_of_another_call(i8 %x) {
  call i8 @narrow(i8 0)
  call zeroext i8 @narrow(i8 signext %x)
  ret void
}
define void @tgt_left_out_of_another_call(i8 %x) {
  call zeroext i8 @narrow(i8 signext 0)
  call i8 @narrow(i8 %x)
  ret void
}

; EXPECT: correct
define i32 @src_outlined(i8 %x) {
  %r = sext i8 %x to i32
  ret i32 %r
}
define i32 @tgt_outlined(i8 %x) {
  %r = call i32 @widen(i8 signext %x)
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_outlined_without_extension(i8 %x) {
  %r = sext i8 %x to i32
  ret i32 %r
}
define i32 @tgt_outlined_without_extension(i8 %x) {
  %r = call i32 @widen(i8 %x)
  ret i32 %r
}

; EXPECT: incorrect
define void @src_alignstack_dropped([2 x double] %x) {
  call void @aligned([2 x double] alignstack(16) %x)
  ret void
}
define void @tgt_alignstack_dropped([2 x double] %x) {
  call void @aligned([2 x double] %x)
  ret void
}

; EXPECT: incorrect
define void @src_variadic_alignstack([2 x double] %x) {
  call void (i32, ...) @variadic(i32 1, [2 x double] alignstack(16) %x)
  ret void
}
define void @tgt_variadic_alignstack([2 x double] %x) {
  call void (i32, ...) @variadic(i32 1, [2 x double] alignstack(8) %x)
  ret void
}

; EXPECT: unknown: what @by_value can observe
define void @src_slot_realigned(ptr noundef align 32 %p) {
  call void @by_value(ptr byval(i64) align 8 %p)
  ret void
}
define void @tgt_slot_realigned(ptr noundef align 32 %p) {
  call void @by_value(ptr byval(i64) align 32 %p)
  ret void
}

; EXPECT: correct
define void @src_elementtype_kept(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 0
  call void asm sideeffect "incl $0", "*m"(ptr elementtype(i32) %q)
  ret void
}
define void @tgt_elementtype_kept(ptr %p) {
  call void asm sideeffect "incl $0", "*m"(ptr elementtype(i32) %p)
  ret void
}

; EXPECT: unknown: elementtype(i32)
define void @src_elementtype_changed(ptr %p) {
  call void asm sideeffect "incl $0", "*m"(ptr elementtype(i32) %p)
  ret void
}
define void @tgt_elementtype_changed(ptr %p) {
  call void asm sideeffect "incl $0", "*m"(ptr elementtype(i8) %p)
  ret void
}

; EXPECT: unknown: llvm.aarch64.ldxr
define i64 @src_exclusive_load_narrowed(ptr %p) {
  %r = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i32) %p)
  ret i64 %r
}
define i64 @tgt_exclusive_load_narrowed(ptr %p) {
  %r = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i8) %p)
  ret i64 %r
}

; EXPECT: unknown: notail
define void @src_notail(ptr %p) {
  notail call void @plain(ptr %p)
  ret void
}
define void @tgt_notail(ptr %p) {
  tail call void @plain(ptr %p)
  ret void
}

; EXPECT: unknown: "streaming"
define void @src_string_moved(ptr %p) {
  call void @plain(ptr %p) "streaming"
  call void @plain(ptr %p)
  ret void
}
define void @tgt_string_moved(ptr %p) {
  call void @plain(ptr %p)
  call void @plain(ptr %p) "streaming"
  ret void
}

; EXPECT: incorrect
define void @src_string_hides_nothing(ptr %p) {
  call void @plain(ptr %p) "streaming"
  ret void
}
define void @tgt_string_hides_nothing(ptr %p) {
  call void @plain(ptr null) "streaming"
  ret void
}

; EXPECT: unknown: llvm.trap
define void @src_trap_handler() {
  call void @llvm.trap() "trap-func-name"="report"
  unreachable
}
define void @tgt_trap_handler() {
  call void @llvm.trap()
  unreachable
}

; EXPECT: unknown: puts
define i32 @src_nobuiltin_dropped(ptr %p) {
  %r = call i32 @puts(ptr %p) nobuiltin
  ret i32 %r
}
define i32 @tgt_nobuiltin_dropped(ptr %p) {
  %r = call i32 @puts(ptr %p)
  ret i32 %r
}

; EXPECT: correct
define i32 @src_trap_handler_on_another_call(i8 %x) {
  %r = call i32 @widen(i8 signext %x) "trap-func-name"="report"
  ret i32 %r
}
define i32 @tgt_trap_handler_on_another_call(i8 %x) {
  %r = sext i8 %x to i32
  ret i32 %r
}

; EXPECT: correct
define void @src_inalloca_dies(ptr inalloca(i8) %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_inalloca_dies(ptr inalloca(i8) %p) {
  ret void
}

; EXPECT: incorrect
define void @src_byref_lives(ptr byref(i8) %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_byref_lives(ptr byref(i8) %p) {
  ret void
}
