/* The reading under which LLVM's known departures from the LangRef are right (docs/internals/memory.md).
 *
 * - A loaded value is poison only in the bits of its poison bytes, for as long as instructions just move bits around
 *   (ir/sem/memory/bit_poison.h).
 * - A store of bytes that were loaded copies them, as a memcpy does, so a pointer stays a pointer.
 * - A short memcmp of the source's that the target has lost is poison if any of its bytes is (library/memory.c).
 * - Where the source stores undef, the poison that was there may stay (read.c). */
#pragma once

#include "ir/sem/memory/records.h"

/* What the two functions show of the departures. */
typedef struct CopySurvey {
  bool touches_memory;
  bool loses_copy;     /* the target has fewer calls of memcpy and its kin */
  bool splits_local;   /* it has fewer allocas, and the source accesses one in parts */
  bool loses_memcmp;   /* it has fewer calls of memcmp and bcmp */
  bool keeps_undef;    /* the source stores undef, and the target has lost no store, call or alloca */
  bool may_depart;     /* one of the first three, a load of a new type, or fewer stores of undef */
  bool regroups_bytes; /* it has lost a copy, or loads lanes of a new width */
  bool keeps_pointers; /* the source has a memcpy, and no pointer has more to it than its bits */
} CopySurvey;

const CopySurvey *exact_copy_survey(World *world);
bool exact_copy_keeps_undef(Arena *arena, const Pair *pair); /* that one field */

/* A store that was made as a copy. */
typedef struct {
  Access load, store;
} ShortCopy;

typedef VEC(ShortCopy) ShortCopyVec;

/* The current side is read as above. */
bool exact_copy_applies(const Exec *x);

/* The current side is the source, and its stores of undef may have been dropped. */
bool exact_copy_drops_undef(const Exec *x);

/* For the current instruction, which has loaded `value` from there. */
void exact_copy_note_load(Exec *x, const PlaceVec *places, Value value);

/* Makes the current instruction's store piece by piece. False if it is an ordinary one, which is left to the caller. */
bool exact_copy_store(Exec *x, const PlaceVec *places, Value value);

/* LLVM passes a copied word on to a load or a store of the other kind by an inttoptr or a ptrtoint. So the target's
 * cast of a loaded word is those bytes as its own type. False if it is an ordinary cast, which is left to the caller.
 */
bool exact_copy_cast(Exec *x, const Inst *inst, Value word, Value *result);
