; Invokes: callees that are spliced at one, and those that become calls.
; The right twins are in unwinding-right.ll.

@type = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare void @may_throw(i8)
declare void @note(i8) nounwind

define i8 @twice(i8 %x) {
  call void @may_throw(i8 %x)
  call void @note(i8 0)
  call void @may_throw(i8 1)
  ret i8 %x
}

define void @cleans_up(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 7)
  resume { ptr, i32 } %e
}

; EXPECT: incorrect
define i8 @src_calls_other_phi(i8 %x) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @may_throw(i8 9) to label %next unwind label %pad
next:
  %r = invoke i8 @twice(i8 %x) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %where = phi i8 [ 3, %entry ], [ 4, %next ]
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 %where)
  resume { ptr, i32 } %e
}

define i8 @tgt_calls_other_phi(i8 %x) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @may_throw(i8 9) to label %next unwind label %pad
next:
  invoke void @may_throw(i8 %x) to label %last unwind label %pad
last:
  call void @note(i8 0)
  invoke void @may_throw(i8 1) to label %done unwind label %pad
done:
  ret i8 %x
pad:
  %where = phi i8 [ 3, %entry ], [ 4, %next ], [ 3, %last ]
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 %where)
  resume { ptr, i32 } %e
}

; EXPECT: incorrect
define i8 @src_calls_misses_pad(i8 %x) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @may_throw(i8 9) to label %next unwind label %pad
next:
  %r = invoke i8 @twice(i8 %x) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %where = phi i8 [ 3, %entry ], [ 4, %next ]
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 %where)
  resume { ptr, i32 } %e
}

define i8 @tgt_calls_misses_pad(i8 %x) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @may_throw(i8 9) to label %next unwind label %pad
next:
  invoke void @may_throw(i8 %x) to label %last unwind label %pad
last:
  call void @note(i8 0)
  call void @may_throw(i8 1)
  ret i8 %x
pad:
  %where = phi i8 [ 3, %entry ], [ 4, %next ]
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 %where)
  resume { ptr, i32 } %e
}

; EXPECT: incorrect
define i8 @src_resumes_skips_outer(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @cleans_up(i8 %x) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  call void @note(i8 8)
  ret i8 1
}

define i8 @tgt_resumes_skips_outer(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  call void @note(i8 7)
  resume { ptr, i32 } %e
}

; EXPECT: incorrect
define i8 @src_resumes_skips_inner(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @cleans_up(i8 %x) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  call void @note(i8 8)
  ret i8 1
}

define i8 @tgt_resumes_skips_inner(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  call void @note(i8 8)
  ret i8 1
}

; EXPECT: incorrect
define i8 @src_resumes_other_clause(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @cleans_up(i8 %x) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  call void @note(i8 8)
  ret i8 1
}

define i8 @tgt_resumes_other_clause(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @type
  call void @note(i8 7)
  call void @note(i8 8)
  ret i8 1
}

; EXPECT: incorrect
define void @src_passes_on_does_more(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 1)
  br label %out
out:
  %again = phi { ptr, i32 } [ %e, %pad ]
  resume { ptr, i32 } %again
}

define void @tgt_passes_on_does_more(i8 %x) personality ptr @__gxx_personality_v0 {
  call void @may_throw(i8 %x)
  ret void
}

; EXPECT: incorrect
define void @src_passes_on_as_nounwind(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %out
out:
  %again = phi { ptr, i32 } [ %e, %pad ]
  resume { ptr, i32 } %again
}

define void @tgt_passes_on_as_nounwind(i8 %x) personality ptr @__gxx_personality_v0 {
  call void @may_throw(i8 %x) nounwind
  ret void
}

; EXPECT: incorrect
define void @src_passes_on_other_exception(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %out
out:
  %again = phi { ptr, i32 } [ zeroinitializer, %pad ]
  resume { ptr, i32 } %again
}

define void @tgt_passes_on_other_exception(i8 %x) personality ptr @__gxx_personality_v0 {
  call void @may_throw(i8 %x)
  ret void
}

; EXPECT: incorrect
define void @src_never_lands_stops_first(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 1)
  unreachable
}

define void @tgt_never_lands_stops_first(i8 %x) personality ptr @__gxx_personality_v0 {
  call void @may_throw(i8 %x) nounwind
  ret void
}

; EXPECT: incorrect
define void @src_cannot_throw_may_throw(i8 %x) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i8 %x) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 1)
  ret void
}

define void @tgt_cannot_throw_may_throw(i8 %x) personality ptr @__gxx_personality_v0 {
  call void @may_throw(i8 %x)
  ret void
}

declare i32 @__C_specific_handler(...)

; EXPECT: unsupported: asynchronous exceptions
define void @src_may_trap(i8 %x) personality ptr @__C_specific_handler {
  invoke void @note(i8 %x) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i8 1)
  ret void
}

define void @tgt_may_trap(i8 %x) personality ptr @__C_specific_handler {
  call void @note(i8 %x)
  ret void
}
