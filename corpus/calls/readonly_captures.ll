; What a callee that only reads can capture.

declare void @check(ptr) nounwind memory(read)
declare void @check_or_throw(ptr) memory(read)

; function-attrs infers this.
; EXPECT: correct
define void @src_no_provenance(ptr %p) {
  call void @check(ptr %p)
  ret void
}
define void @tgt_no_provenance(ptr captures(address) %p) {
  call void @check(ptr %p)
  ret void
}

; Whether the callee returns may depend on the address.
; EXPECT: unknown: the capture of an address
define void @src_address(ptr %p) {
  call void @check(ptr %p)
  ret void
}
define void @tgt_address(ptr captures(none) %p) {
  call void @check(ptr %p)
  ret void
}

; The exception may be the pointer.
; EXPECT: incorrect
define void @src_thrown(ptr %p) {
  call void @check_or_throw(ptr %p)
  ret void
}
define void @tgt_thrown(ptr captures(address) %p) {
  call void @check_or_throw(ptr %p)
  ret void
}
