; What keeps a block alive across a call.
declare void @any()
declare void @keeps() nofree nosync
declare void @may_delegate() nofree
declare dereferenceable(4) ptr @find()
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr)

; EXPECT: incorrect
define i32 @src_load_after_any_call(ptr %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @any()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_load_after_any_call(ptr %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @any()
  %v = load i32, ptr %p
  br i1 %c, label %read, label %done
read:
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: correct
define i32 @src_load_after_nofree_nosync(ptr %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @keeps()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_load_after_nofree_nosync(ptr %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @keeps()
  %v = load i32, ptr %p
  br i1 %c, label %read, label %done
read:
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: unknown: a free by another thread
define i32 @src_load_after_nofree(ptr %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @may_delegate()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_load_after_nofree(ptr %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @may_delegate()
  %v = load i32, ptr %p
  br i1 %c, label %read, label %done
read:
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: correct
define i32 @src_load_of_dereferenceable_parameter(ptr dereferenceable(4) %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @any()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_load_of_dereferenceable_parameter(ptr dereferenceable(4) %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @any()
  %v = load i32, ptr %p
  br i1 %c, label %read, label %done
read:
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: unknown: through another pointer
define i32 @src_load_of_nofree_parameter(ptr nofree %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @any()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_load_of_nofree_parameter(ptr nofree %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @any()
  %v = load i32, ptr %p
  br i1 %c, label %read, label %done
read:
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: unknown: for how long a result stays
define i32 @src_load_of_dereferenceable_result(i1 noundef %c) {
  %p = call ptr @find()
  %first = load i32, ptr %p
  call void @any()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_load_of_dereferenceable_result(i1 noundef %c) {
  %p = call ptr @find()
  %first = load i32, ptr %p
  call void @any()
  %v = load i32, ptr %p
  br i1 %c, label %read, label %done
read:
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: correct
define i32 @src_dereferenceable_throughout(ptr %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @keeps()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_dereferenceable_throughout(ptr dereferenceable(4) %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @keeps()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: unknown: may be freed during the call
define i32 @src_dereferenceable_at_entry(ptr %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @any()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_dereferenceable_at_entry(ptr dereferenceable(4) %p, i1 noundef %c) {
  %first = load i32, ptr %p
  call void @any()
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}

; EXPECT: incorrect: leaks
define void @src_block_leaked() {
  %p = call ptr @malloc(i64 4)
  call void @use(ptr %p)
  call void @free(ptr %p)
  ret void
}
define void @tgt_block_leaked() {
  %p = call ptr @malloc(i64 4)
  call void @use(ptr %p)
  ret void
}

; EXPECT: correct
define void @src_free_guarded() {
  %p = call ptr @malloc(i64 4)
  call void @use(ptr %p)
  call void @free(ptr %p)
  ret void
}
define void @tgt_free_guarded() {
  %p = call ptr @malloc(i64 4)
  call void @use(ptr %p)
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %free
free:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}
