/* Refinement between values and between memories: `after` may do whatever `before` can, and nothing else.
 * The two are mostly the source and the target, but may be two moments of one run. */
#pragma once

#include "ir/sem/memory/contents.h"
#include "ir/sem/run.h"

typedef struct {
  Exec *x;
  const State *state;
} MemoryView;

typedef struct {
  Term poison;      /* `after` is poison and `before` is not */
  Term value;       /* `before` is not poison, and they differ */
  Term approximate; /* a difference in value may be the model's doing */
} LaneDifference;

LaneDifference compare_lanes(MemoryView before, MemoryView after, const Type *scalar, Lane a, Lane b);

/* The pointer is based on a parameter with `captures`. Handing it on may be UB, so it does not refine poison. */
Term compare_may_not_be_captured(MemoryView view, Term provenance);

/* For a pointer at address 0. LangRef, "Pointer Aliasing Rules": one that the function has moved there is still based
 * on its object, and null is not. One that came from outside with that address is taken for a null pointer. */
Term compare_is_plain_null(Exec *x, const Type *type, Lane pointer);

/* The pointer's block as the outside knows it. */
Term compare_public_block(Exec *x, const Type *type, Lane pointer);

typedef struct {
  Term when, approximate;
  Place at; /* as `before` has it */
  uint32_t size;
  const Type *pointer; /* the cells were read as this; NULL for bytes */
  Cell before, after;  /* without bits if the block's life differs, not its contents */
} MemoryDifference;

typedef VEC(MemoryDifference) DifferenceVec;

/* Where the memories can differ, within `reach`, which is `before`'s. Writes through the source's parameters that have
 * one of the `dead` attributes do not count. The two have had the same events, so only their own writes can differ. */
DifferenceVec compare_memory(MemoryView before, MemoryView after, const Footprint *reach, uint32_t dead);

/* Whether source locals that callees only borrow, and never together, may have one counterpart. */
bool compare_merges_locals(const Run *source, const Run *target);

/* The same for what the events in between two moments may have written. */
void compare_anywhere(MemoryView before, MemoryView after, const Footprint *reach, DifferenceVec *differences);

/* Where the `size` bytes behind two pointers differ, as for a byval argument. */
DifferenceVec compare_pointees(MemoryView before, MemoryView after, const Type *type, Lane a, Lane b, uint64_t size);

/* What `b` has written does not refine what `a` has, in the byte at that offset. For NO_TERM the two have one length,
 * and are compared as wholes. */
Term compare_written(Exec *before, const Write *a, Exec *after, const Write *b, Term byte);

/* The same for one byte, against what it held before the write. */
Term compare_changes(Exec *x, const Write *write, Term byte);
