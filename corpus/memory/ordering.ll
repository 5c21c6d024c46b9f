; What the memory model forbids is incorrect. Each twin that it allows must not be.

@lock = global i32 0
@data = global i32 0
@own = internal global i32 0

declare void @__atomic_store_4(ptr, i32, i32)

; EXPECT: incorrect
define void @src_release_made_plain(ptr %lock) {
  store atomic i32 0, ptr %lock release, align 4
  ret void
}
define void @tgt_release_made_plain(ptr %lock) {
  store i32 0, ptr %lock
  ret void
}

; EXPECT: unknown: the memory model
define void @src_overwritten_release_dropped(ptr %lock) {
  store atomic i32 1, ptr %lock release, align 4
  store atomic i32 0, ptr %lock release, align 4
  ret void
}
define void @tgt_overwritten_release_dropped(ptr %lock) {
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

; EXPECT: incorrect: a store is no longer atomic
define void @src_monotonic_store_made_plain(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}
define void @tgt_monotonic_store_made_plain(ptr %p) {
  store i32 1, ptr %p
  ret void
}

; EXPECT: incorrect: target weakens an ordering
define void @src_unused_acquire_dropped(ptr %lock) {
  %seen = load atomic i32, ptr %lock acquire, align 4
  ret void
}
define void @tgt_unused_acquire_dropped(ptr %lock) {
  ret void
}

; EXPECT: unknown: the memory model
define void @src_unused_monotonic_load_dropped(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret void
}
define void @tgt_unused_monotonic_load_dropped(ptr %p) {
  ret void
}

; EXPECT: incorrect
define i32 @src_monotonic_load_made_plain(ptr %data) {
  %v = load atomic i32, ptr %data monotonic, align 4
  ret i32 %v
}
define i32 @tgt_monotonic_load_made_plain(ptr %data) {
  %v = load i32, ptr %data
  ret i32 %v
}

; EXPECT: unknown: the memory model
define i32 @src_acquire_of_own_store_dropped(ptr %lock) {
  store atomic i32 0, ptr %lock release, align 4
  %seen = load atomic i32, ptr %lock acquire, align 4
  ret i32 %seen
}
define i32 @tgt_acquire_of_own_store_dropped(ptr %lock) {
  store atomic i32 0, ptr %lock release, align 4
  ret i32 0
}

; EXPECT: unknown: the memory model
define i32 @src_acquire_becomes_a_fence(ptr %lock) {
  %seen = load atomic i32, ptr %lock acquire, align 4
  ret i32 %seen
}
define i32 @tgt_acquire_becomes_a_fence(ptr %lock) {
  %seen = load atomic i32, ptr %lock monotonic, align 4
  fence acquire
  ret i32 %seen
}

; EXPECT: incorrect: target weakens an ordering
define void @src_fence_dropped() {
  fence release
  fence acquire
  ret void
}
define void @tgt_fence_dropped() {
  fence release
  ret void
}

; EXPECT: unknown: the memory model
define void @src_fences_merged() {
  fence release
  fence acquire
  ret void
}
define void @tgt_fences_merged() {
  fence acq_rel
  ret void
}

; EXPECT: incorrect: target weakens an ordering
define i32 @src_seq_cst_lost_among_others(ptr %lock, ptr %data) {
  store atomic i32 1, ptr %data seq_cst, align 4
  %v = load atomic i32, ptr %lock seq_cst, align 4
  ret i32 %v
}
define i32 @tgt_seq_cst_lost_among_others(ptr %lock, ptr %data) {
  store atomic i32 1, ptr %data seq_cst, align 4
  %v = load atomic i32, ptr %lock acquire, align 4
  ret i32 %v
}

; EXPECT: incorrect: target weakens an ordering
define i32 @src_idempotent_update_made_a_load(ptr %p) {
  %v = atomicrmw add ptr %p, i32 0 monotonic
  ret i32 %v
}
define i32 @tgt_idempotent_update_made_a_load(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

; EXPECT: incorrect: target weakens an ordering
define void @src_unused_exchange_made_a_store(ptr %p) {
  %v = atomicrmw xchg ptr %p, i32 1 monotonic
  ret void
}
define void @tgt_unused_exchange_made_a_store(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}

; EXPECT: unknown: the memory model
define void @src_updates_merged(ptr %p) {
  %a = atomicrmw add ptr %p, i32 1 monotonic
  %b = atomicrmw add ptr %p, i32 2 monotonic
  ret void
}
define void @tgt_updates_merged(ptr %p) {
  %a = atomicrmw add ptr %p, i32 3 monotonic
  ret void
}

; EXPECT: incorrect: memory mismatch
define void @src_updates_merged_wrongly(ptr %p) {
  %a = atomicrmw add ptr %p, i32 1 monotonic
  %b = atomicrmw add ptr %p, i32 2 monotonic
  ret void
}
define void @tgt_updates_merged_wrongly(ptr %p) {
  %a = atomicrmw add ptr %p, i32 2 monotonic
  ret void
}

; EXPECT: incorrect: target moves a store out of a critical section
define void @src_store_sunk_below_release() {
  store i32 0, ptr @data
  store atomic i32 0, ptr @lock release, align 4
  ret void
}
define void @tgt_store_sunk_below_release() {
  store atomic i32 0, ptr @lock release, align 4
  store i32 0, ptr @data
  ret void
}

; EXPECT: unknown: can observe
define void @src_store_hoisted_above_release() {
  store atomic i32 0, ptr @lock release, align 4
  store i32 1, ptr @data
  ret void
}
define void @tgt_store_hoisted_above_release() {
  store i32 1, ptr @data
  store atomic i32 0, ptr @lock release, align 4
  ret void
}

; EXPECT: incorrect: target moves a store out of a critical section
define void @src_store_hoisted_above_acquire() {
  %seen = load atomic i32, ptr @lock acquire, align 4
  store i32 1, ptr @data
  ret void
}
define void @tgt_store_hoisted_above_acquire() {
  store i32 1, ptr @data
  %seen = load atomic i32, ptr @lock acquire, align 4
  ret void
}

; EXPECT: unknown: can observe
define void @src_store_sunk_below_acquire() {
  store i32 1, ptr @data
  %seen = load atomic i32, ptr @lock acquire, align 4
  ret void
}
define void @tgt_store_sunk_below_acquire() {
  %seen = load atomic i32, ptr @lock acquire, align 4
  store i32 1, ptr @data
  ret void
}

; EXPECT: incorrect
define i32 @src_load_sunk_below_release() {
  %v = load i32, ptr @data
  store atomic i32 0, ptr @lock release, align 4
  ret i32 %v
}
define i32 @tgt_load_sunk_below_release() {
  store atomic i32 0, ptr @lock release, align 4
  %v = load i32, ptr @data
  ret i32 %v
}

; EXPECT: unknown: the memory model
define i32 @src_load_hoisted_above_release() {
  store atomic i32 0, ptr @lock release, align 4
  %v = load i32, ptr @data
  ret i32 %v
}
define i32 @tgt_load_hoisted_above_release() {
  %v = load i32, ptr @data
  store atomic i32 0, ptr @lock release, align 4
  ret i32 %v
}

; EXPECT: incorrect
define i32 @src_load_hoisted_above_acquire_fence() {
  fence acquire
  %v = load i32, ptr @data
  ret i32 %v
}
define i32 @tgt_load_hoisted_above_acquire_fence() {
  %v = load i32, ptr @data
  fence acquire
  ret i32 %v
}

; EXPECT: unknown: the memory model
define i32 @src_load_sunk_below_acquire_fence() {
  %v = load i32, ptr @data
  fence acquire
  ret i32 %v
}
define i32 @tgt_load_sunk_below_acquire_fence() {
  fence acquire
  %v = load i32, ptr @data
  ret i32 %v
}

; EXPECT: unknown: the memory model
define i32 @src_load_reused_across_acquire() {
  %early = load i32, ptr @data
  %seen = load atomic i32, ptr @lock acquire, align 4
  %v = load i32, ptr @data
  %sum = add i32 %early, %v
  ret i32 %sum
}
define i32 @tgt_load_reused_across_acquire() {
  %early = load i32, ptr @data
  %seen = load atomic i32, ptr @lock acquire, align 4
  %sum = add i32 %early, %early
  ret i32 %sum
}

; EXPECT: unknown: a free by another thread
define i32 @src_noalias_load_sunk_below_release(ptr noalias %data) {
  %v = load i32, ptr %data
  store atomic i32 0, ptr @lock release, align 4
  ret i32 %v
}
define i32 @tgt_noalias_load_sunk_below_release(ptr noalias %data) {
  store atomic i32 0, ptr @lock release, align 4
  %v = load i32, ptr %data
  ret i32 %v
}

; EXPECT: unknown: the memory model
define void @src_acquire_of_an_internal_variable_dropped() {
  %v = load atomic i32, ptr @own acquire, align 4
  ret void
}
define void @tgt_acquire_of_an_internal_variable_dropped() {
  ret void
}

; EXPECT: unknown: the memory model
define void @src_release_by_a_library_call(ptr %lock) {
  store atomic i32 0, ptr %lock release, align 4
  ret void
}
define void @tgt_release_by_a_library_call(ptr %lock) {
  call void @__atomic_store_4(ptr %lock, i32 0, i32 3)
  ret void
}
