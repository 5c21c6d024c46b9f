/* What a read sees while another thread, a signal handler or a device changes the same bytes.
 *
 * LangRef, "Memory Model for Concurrent Operations": a plain read that races gives undef, and an atomic one gives any
 * of the values that were stored. Without atomics, the only rule for a transformation is about stores, which
 * validator/obligations/threads.c checks. So races are modelled only where the source has atomic or volatile accesses.
 */
#pragma once

#include "ir/sem/memory/contents.h"

ThreadSharing sharing_now(Exec *x, const Place *place);

/* No other thread has a pointer to the place: it is in a local that has not escaped, or is reached through a noalias
 * parameter that has not been captured. */
Term sharing_is_exclusive(Exec *x, const ThreadSharing *sharing, const Place *place);

/* These know the memory intrinsics too. */
bool access_is_volatile(const Inst *inst);
bool access_is_atomic(const Inst *inst);

/* An unordered write that may hold a pointer which leads to the place. It is no event, so what that points to has not
 * escaped yet, although another thread can load it at once. */
bool races_may_publish(const Exec *x, const Access *access, const Place *place);

/* The size of the pieces that the instruction accesses atomically, or NO_TERM if it is not atomic. */
Term races_atomic_size(Exec *x, const Inst *inst, Term length);

/* The history that the current instruction reads: `held`, or where it races, undef or another thread's stores. */
const Mem *races_history(Exec *x, const Place *place, Term length, const Mem *held);

/* Whether an OutsideRead with that event number read another thread's store. */
bool races_is_key(uint64_t event);

/* Notes what an atomic or volatile load has found where memory holds `held`. Memory stays as it is. */
void races_note_load(Exec *x, const PlaceVec *places, Value held, Value found);

/* Makes an atomic store that is stronger than unordered. */
void races_store(Exec *x, const PlaceVec *places, Value value);

/* The result of a plain load that found `loaded` in memory. */
Value races_plain_load(Exec *x, const PlaceVec *places, Value loaded);
