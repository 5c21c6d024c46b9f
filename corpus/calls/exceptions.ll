; Which landing pad takes an exception, and what it is given.
@Base = external constant ptr
@Other = external constant ptr
@count = global i32 0
declare i32 @personality(...)
declare void @work()
declare void @raise(ptr)
declare void @note(i32) nounwind
declare void @terminate() noreturn nounwind
declare noalias ptr @malloc(i64)

define internal void @with_cleanup() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @count
  resume { ptr, i32 } %e
}

define internal void @with_catch() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @Other
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Other)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %done, label %pass
pass:
  resume { ptr, i32 } %e
}

; EXPECT: correct
define i32 @src_nounwind_above_catch_all() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
define i32 @tgt_nounwind_above_catch_all() nounwind personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}

; Exceptions of other types pass the pad.
; EXPECT: incorrect
define i32 @src_nounwind_above_one_type() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  ret i32 1
}
define i32 @tgt_nounwind_above_one_type() nounwind personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  ret i32 1
}

; EXPECT: correct
define i32 @src_nounwind_above_empty_filter() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer
  ret i32 1
}
define i32 @tgt_nounwind_above_empty_filter() nounwind personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer
  ret i32 1
}

; The listed type passes.
; EXPECT: incorrect
define i32 @src_nounwind_above_filter() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } filter [1 x ptr] [ptr @Base]
  ret i32 1
}
define i32 @tgt_nounwind_above_filter() nounwind personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } filter [1 x ptr] [ptr @Base]
  ret i32 1
}

; Nothing after a catch-all counts, nor a type that is listed twice.
; EXPECT: correct
define i32 @src_clauses_simplified() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @Base catch ptr @Base catch ptr null catch ptr @Other
  %selector = extractvalue { ptr, i32 } %e, 1
  ret i32 %selector
}
define i32 @tgt_clauses_simplified() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base catch ptr null
  %selector = extractvalue { ptr, i32 } %e, 1
  ret i32 %selector
}

; An exception may have both types.
; EXPECT: incorrect
define i32 @src_clauses_swapped() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base catch ptr @Other
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}
define i32 @tgt_clauses_swapped() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Other catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}

; A filter with null takes nothing, and one after its subset nothing more.
; EXPECT: correct
define i32 @src_filters_simplified() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup filter [2 x ptr] [ptr @Base, ptr null] filter [1 x ptr] [ptr @Base] filter [2 x ptr] [ptr @Other, ptr @Base]
  %selector = extractvalue { ptr, i32 } %e, 1
  ret i32 %selector
}
define i32 @tgt_filters_simplified() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup filter [1 x ptr] [ptr @Base]
  %selector = extractvalue { ptr, i32 } %e, 1
  ret i32 %selector
}

; Their selectors differ in sign.
; EXPECT: incorrect
define i32 @src_filter_for_catch_all() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %selector = extractvalue { ptr, i32 } %e, 1
  %filtered = icmp slt i32 %selector, 0
  %r = zext i1 %filtered to i32
  ret i32 %r
}
define i32 @tgt_filter_for_catch_all() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer
  %selector = extractvalue { ptr, i32 } %e, 1
  %filtered = icmp slt i32 %selector, 0
  %r = zext i1 %filtered to i32
  ret i32 %r
}

; EXPECT: correct
define i32 @src_empty_cleanup_removed() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define i32 @tgt_empty_cleanup_removed() personality ptr @personality {
  call void @work()
  ret i32 0
}

; EXPECT: incorrect
define i32 @src_cleanup_removed() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @count
  resume { ptr, i32 } %e
}
define i32 @tgt_cleanup_removed() personality ptr @personality {
  call void @work()
  ret i32 0
}

; EXPECT: correct
define i32 @src_narrow_cleanup_removed() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad i8 cleanup
  resume i8 %e
}
define i32 @tgt_narrow_cleanup_removed() personality ptr @personality {
  call void @work()
  ret i32 0
}

; What the clause does not take is resumed at once.
; EXPECT: correct
define i32 @src_needless_cleanup_flag() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}
define i32 @tgt_needless_cleanup_flag() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}

; Inlining adds clauses, so the test is needed.
; EXPECT: unknown: the clauses of a caller
define i32 @src_selector_test_dropped() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}
define i32 @tgt_selector_test_dropped() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  ret i32 1
}

; EXPECT: correct
define i32 @src_selector_test_added() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  ret i32 1
}
define i32 @tgt_selector_test_added() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}

; EXPECT: unknown: whether the unwinder runs a cleanup
define i32 @src_cleanup_for_catch_all() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
define i32 @tgt_cleanup_for_catch_all() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i32 1
}

; EXPECT: correct
define i32 @src_cleanup_inlined() personality ptr @personality {
  invoke void @with_cleanup() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}
define i32 @tgt_cleanup_inlined() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @Base
  store i32 1, ptr @count
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}

; EXPECT: incorrect
define i32 @src_cleanup_inlined_without_callers_clause() personality ptr @personality {
  invoke void @with_cleanup() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}
define i32 @tgt_cleanup_inlined_without_callers_clause() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @count
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}

; EXPECT: incorrect
define i32 @src_cleanup_inlined_without_flag() personality ptr @personality {
  invoke void @with_cleanup() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}
define i32 @tgt_cleanup_inlined_without_flag() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  store i32 1, ptr @count
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Base)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %handle, label %pass
handle:
  ret i32 1
pass:
  resume { ptr, i32 } %e
}

; EXPECT: correct
define i32 @src_catch_inlined_into_nounwind() nounwind personality ptr @personality {
  invoke void @with_catch() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
define i32 @tgt_catch_inlined_into_nounwind() nounwind personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @Other catch ptr null
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Other)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %done, label %outer
outer:
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_catch_inlined_after_callers_clause() personality ptr @personality {
  invoke void @with_catch() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
define i32 @tgt_catch_inlined_after_callers_clause() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null catch ptr @Other
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @Other)
  %mine = icmp eq i32 %selector, %id
  br i1 %mine, label %done, label %outer
outer:
  ret i32 1
}

; The callee may throw its argument.
; EXPECT: incorrect
define i32 @src_exception_is_an_escaped_local() personality ptr @personality {
  %box = alloca i32
  invoke void @raise(ptr %box) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %thrown = extractvalue { ptr, i32 } %e, 0
  store i32 1, ptr %box
  store i32 2, ptr %thrown
  %v = load i32, ptr %box
  ret i32 %v
}
define i32 @tgt_exception_is_an_escaped_local() personality ptr @personality {
  %box = alloca i32
  invoke void @raise(ptr %box) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %thrown = extractvalue { ptr, i32 } %e, 0
  store i32 1, ptr %box
  store i32 2, ptr %thrown
  %v = load i32, ptr %box
  ret i32 1
}

; EXPECT: correct
define i32 @src_exception_is_no_uncaptured_local() personality ptr @personality {
  %box = alloca i32
  invoke void @raise(ptr captures(none) %box) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %thrown = extractvalue { ptr, i32 } %e, 0
  store i32 1, ptr %box
  store i32 2, ptr %thrown
  %v = load i32, ptr %box
  ret i32 %v
}
define i32 @tgt_exception_is_no_uncaptured_local() personality ptr @personality {
  %box = alloca i32
  invoke void @raise(ptr captures(none) %box) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %thrown = extractvalue { ptr, i32 } %e, 0
  store i32 1, ptr %box
  store i32 2, ptr %thrown
  %v = load i32, ptr %box
  ret i32 1
}

; EXPECT: incorrect
define i32 @src_other_exception_resumed(ptr noundef %p) personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define i32 @tgt_other_exception_resumed(ptr noundef %p) personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  %f = insertvalue { ptr, i32 } %e, ptr %p, 0
  resume { ptr, i32 } %f
}

; EXPECT: incorrect
define void @src_throwing_captures(ptr %p) personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  %f = insertvalue { ptr, i32 } %e, ptr %p, 0
  resume { ptr, i32 } %f
}
define void @tgt_throwing_captures(ptr captures(none) %p) personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  %f = insertvalue { ptr, i32 } %e, ptr %p, 0
  resume { ptr, i32 } %f
}
