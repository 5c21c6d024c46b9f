/* Blocks: their sizes, addresses and lives. Those of external blocks are inputs. */
#pragma once

#include "ir/sem/run.h"

uint32_t block_of_global(const World *world, const Global *global);

/* The global that a constant block is, or NULL. */
const Global *block_global(const World *world, Term block);

/* The global as the running side has it, or as the other does if only that one has it. */
const GlobalSide *block_global_side(const Exec *x, const Global *global);

/* The bytes that a global which is defined elsewhere has beyond those of its type. */
Term global_surplus(World *world, const Global *global);

/* These take a block that is not local. `type` is that of a pointer to it. */
Term external_size(World *world, Term block, const Type *type);
Term external_extent(World *world, Term block, const Type *type); /* the addresses that it takes up */
Term external_base(World *world, Term block, const Type *type);
Term external_base_low(World *world, Term block, const Type *type, uint32_t width);
Term external_owner(World *world, Term address, const Type *type);
Term external_is_anonymous(World *world, Term block); /* it is neither null's nor a global */
Term external_is_heap(World *world, Term block);
Term external_starts_alive(World *world, Term block);

Term block_size(Exec *x, const Place *place, const Type *type);
Term block_base(Exec *x, const Place *place, const Type *type);
Term block_is_aligned(Exec *x, const Place *place, const Type *type, uint64_t align);
Term block_is_alive(Exec *x, const State *state, const Place *place);
Term block_is_pinned(Exec *x, Term block); /* no callee frees it */

/* The input that lets callees free a nofree parameter's block, as the LangRef may allow through another pointer. */
#define NOFREE_BYPASSED "a free of a nofree parameter through another pointer"
Term block_nofree_is_bypassed(Exec *x);

Term block_holds_errno(Exec *x, Term block);
Term block_is_writable(Exec *x, const Place *place);
Term block_is_constant(Exec *x, const Place *place);

/* Adds a live local with the given contents, and gives a pointer to its start. */
Lane local_new(Exec *x, Local local, const Mem *contents);
void local_begin_life(Exec *x, uint32_t local, Term when);
bool local_can_die_early(const Local *local); /* by free or a lifetime marker */
Place local_place(Exec *x, uint32_t local, Term offset);

/* An AxiomFn over a World: external blocks are not at null, do not wrap and do not overlap. */
Term block_axioms(void *world, Term formula);

/* The block at `base` lies where a block can. */
Term block_is_placed(Smt *s, Term base, Term size, bool may_be_null);
Term blocks_are_apart(Smt *s, Term base, Term size, Term other_base, Term other_size);

/* Whether a block's address may serve again after a call frees it. Overlapping blocks make no counterexample. */
Term block_reuse_allowed(World *world);
