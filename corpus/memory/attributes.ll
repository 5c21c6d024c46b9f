; What a parameter's attribute justifies. Each twin lacks what justifies the pair before it.

declare void @other()
@slot = global ptr null

; EXPECT: correct
define i1 @src_nonnull(ptr nonnull %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_nonnull(ptr nonnull %p) {
  ret i1 false
}

; EXPECT: incorrect
define i1 @src_nonnull_twin(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_nonnull_twin(ptr %p) {
  ret i1 false
}

; EXPECT: correct
define i32 @src_align(ptr align 16 %p) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}
define i32 @tgt_align(ptr align 16 %p) {
  %v = load i32, ptr %p, align 16
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_align_twin(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}
define i32 @tgt_align_twin(ptr %p) {
  %v = load i32, ptr %p, align 16
  ret i32 %v
}

; EXPECT: correct
define i32 @src_dereferenceable(ptr dereferenceable(4) %p, i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  %v = load i32, ptr %p, align 1
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt_dereferenceable(ptr dereferenceable(4) %p, i1 %c) {
  %v = load i32, ptr %p, align 1
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; EXPECT: incorrect
define i32 @src_dereferenceable_twin(ptr %p, i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  %v = load i32, ptr %p, align 1
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt_dereferenceable_twin(ptr %p, i1 %c) {
  %v = load i32, ptr %p, align 1
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; EXPECT: correct
define void @src_dereferenceable_or_null(ptr noundef nonnull dereferenceable_or_null(4) %p) {
  ret void
}
define void @tgt_dereferenceable_or_null(ptr noundef nonnull dereferenceable_or_null(4) %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_dereferenceable_or_null_twin(ptr noundef nonnull %p) {
  ret void
}
define void @tgt_dereferenceable_or_null_twin(ptr noundef nonnull %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

; The copy dies with the function.
; EXPECT: correct
define void @src_byval(ptr byval(i32) %p) {
  store i32 1, ptr %p, align 1
  ret void
}
define void @tgt_byval(ptr byval(i32) %p) {
  ret void
}

; EXPECT: incorrect
define void @src_byval_twin(ptr %p) {
  store i32 1, ptr %p, align 1
  ret void
}
define void @tgt_byval_twin(ptr %p) {
  ret void
}

; EXPECT: correct
define void @src_sret(ptr sret(i32) %p) {
  ret void
}
define void @tgt_sret(ptr sret(i32) %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @src_sret_twin(ptr %p) {
  ret void
}
define void @tgt_sret_twin(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

; EXPECT: correct
define void @src_readonly(ptr readonly %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt_readonly(ptr readonly %p) {
  unreachable
}

; EXPECT: incorrect
define void @src_readonly_twin(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt_readonly_twin(ptr %p) {
  unreachable
}

; EXPECT: correct
define i32 @src_writeonly(ptr writeonly %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_writeonly(ptr writeonly %p) {
  ret i32 poison
}

; EXPECT: incorrect
define i32 @src_writeonly_twin(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_writeonly_twin(ptr %p) {
  ret i32 poison
}

; EXPECT: correct
define i32 @src_readnone(ptr readnone %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_readnone(ptr readnone %p) {
  unreachable
}

; EXPECT: incorrect
define i32 @src_readnone_twin(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_readnone_twin(ptr %p) {
  unreachable
}

; EXPECT: correct
define void @src_writable(ptr writable dereferenceable(1) %p) {
  ret void
}
define void @tgt_writable(ptr writable dereferenceable(1) %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_writable_twin(ptr dereferenceable(1) %p) {
  ret void
}
define void @tgt_writable_twin(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; EXPECT: correct
define void @src_captures(ptr noundef captures(none) %p) {
  store ptr %p, ptr @slot
  ret void
}
define void @tgt_captures(ptr noundef captures(none) %p) {
  unreachable
}

; EXPECT: incorrect
define void @src_captures_twin(ptr %p) {
  store ptr %p, ptr @slot
  ret void
}
define void @tgt_captures_twin(ptr %p) {
  unreachable
}

; EXPECT: correct
define i32 @src_initializes(ptr initializes((0, 4)) %p) {
  %v = load i32, ptr %p
  store i32 1, ptr %p
  ret i32 %v
}
define i32 @tgt_initializes(ptr initializes((0, 4)) %p) {
  store i32 1, ptr %p
  ret i32 0
}

; EXPECT: incorrect
define i32 @src_initializes_twin(ptr %p) {
  %v = load i32, ptr %p
  store i32 1, ptr %p
  ret i32 %v
}
define i32 @tgt_initializes_twin(ptr %p) {
  store i32 1, ptr %p
  ret i32 0
}

; EXPECT: correct
define void @src_dead_on_return(ptr dead_on_return %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt_dead_on_return(ptr dead_on_return %p) {
  ret void
}

; EXPECT: incorrect
define void @src_dead_on_return_twin(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt_dead_on_return_twin(ptr %p) {
  ret void
}

; The bytes count as written on entry, so they would be poison afterwards.
; EXPECT: unknown: a writable parameter
define void @src_writable_becomes_dead(ptr writable dereferenceable(2) %p) {
  ret void
}
define void @tgt_writable_becomes_dead(ptr dead_on_return writable dereferenceable(2) %p) {
  ret void
}

; EXPECT: correct
define void @src_unwritten_becomes_dead(ptr dereferenceable(2) %p) {
  ret void
}
define void @tgt_unwritten_becomes_dead(ptr dead_on_return dereferenceable(2) %p) {
  ret void
}

; EXPECT: correct
define void @src_nofree(ptr noalias nofree %p) {
  %v = load i32, ptr %p
  call void @other()
  ret void
}
define void @tgt_nofree(ptr noalias nofree %p) {
  call void @other()
  %v = load i32, ptr %p
  ret void
}

; EXPECT: incorrect
define void @src_nofree_twin(ptr %p) {
  %v = load i32, ptr %p
  call void @other()
  ret void
}
define void @tgt_nofree_twin(ptr %p) {
  call void @other()
  %v = load i32, ptr %p
  ret void
}

; EXPECT: correct
define void @src_memory(ptr %p) memory(argmem: readwrite) {
  store ptr null, ptr @slot
  ret void
}
define void @tgt_memory(ptr %p) memory(argmem: readwrite) {
  unreachable
}

; EXPECT: incorrect
define void @src_memory_twin(ptr %p) {
  store ptr null, ptr @slot
  ret void
}
define void @tgt_memory_twin(ptr %p) {
  unreachable
}

; EXPECT: correct
define i32 @src_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_noalias_twin(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_noalias_twin(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; EXPECT: correct
define i32 @src_noalias_across_call(ptr noalias %p) {
  store i32 1, ptr %p
  call void @other()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_noalias_across_call(ptr noalias %p) {
  store i32 1, ptr %p
  call void @other()
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_noalias_across_call_twin(ptr %p) {
  store i32 1, ptr %p
  call void @other()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_noalias_across_call_twin(ptr %p) {
  store i32 1, ptr %p
  call void @other()
  ret i32 1
}

; EXPECT: correct
define i32 @src_assumed_alignment(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 16)]
  %v = load i32, ptr %p, align 1
  ret i32 %v
}
define i32 @tgt_assumed_alignment(ptr %p) {
  %v = load i32, ptr %p, align 16
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_assumed_alignment_twin(ptr %p) {
  call void @llvm.assume(i1 true)
  %v = load i32, ptr %p, align 1
  ret i32 %v
}
define i32 @tgt_assumed_alignment_twin(ptr %p) {
  %v = load i32, ptr %p, align 16
  ret i32 %v
}
