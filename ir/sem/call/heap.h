/* What the environment decides of an allocation: whether it fails, and the low bits of its address.
 *
 * Both are inputs, by the number of the allocation. If the source could choose them, it could choose to be undefined
 * wherever it uses a block unchecked or over-aligned, and any target would refine it.
 *
 * The source's allocation has the number of the target's that it stands for. Which that is, is a guess. Any guess is
 * safe for a proof, since it only narrows what the source may do. No counterexample rests on one that may be wrong. */
#pragma once

#include "ir/sem/call/allocator.h"

/* A call of a silent allocator. */
typedef struct {
  const Function *function;
  const Inst *inst;
  Term executed, number, size;
} Allocation;

typedef VEC(Allocation) AllocationVec;

typedef struct {
  Term failed;
  Term left_out; /* the source does without the allocator, as the target does, and the block comes from nowhere */
} HeapOutcome;

#define HEAP_TOO_LARGE "an allocation that is too large"

/* Runs a silent allocator. `overflows` says that a product of sizes does, and implies `too_large`. */
HeapOutcome heap_allocate(Exec *x, const Allocator *a, Term size, Term overflows, Term too_large);

/* Gives the block that has just been allocated the low bits of its address. */
void heap_place(Exec *x, const Allocator *a, Local *local);

/* Whether silent allocators have left inaccessible memory in another state on one side than on the other. */
Term heap_differs(Smt *s, const State *before, const State *after);
