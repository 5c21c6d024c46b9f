/* The state at a cut: what a loop leaves alone stays as it was on arrival, and the rest becomes variables. */
#pragma once

#include "ir/sem/memory/contents.h"
#include "validator/induction/product.h"

/* The edge from which any iteration may start. */
Edge summary_enter(Product *p, ProductCut *cut, Exec *x, const Edge *entry);

/* Fills in what the variables stand for after the iteration that began with `any`, and grows the mod set if it has to.
 */
void summary_come_back(Product *p, ProductCut *cut, Exec *x, const Edge *any, const Edge *back);

/* Once both sides have been walked. */
void summary_finish(Product *p);

/* ---- Among the files that make a summary ---- */

typedef enum {
  TRAIT_CHANGES = 1,
  TRAIT_LOOSE = 2,  /* it may hold undef */
  TRAIT_MOVES = 4,  /* a pointer's provenance changes */
  TRAIT_SEALED = 8, /* its block may be a sealed one */
  TRAIT_LOCAL = 16,
  TRAIT_WILD = 32,
  TRAIT_REBORN = 64, /* a local's lifetime begins again */
} Trait;

uint32_t summary_traits(const ProductCut *cut, const Carried *carried);
void summary_add_traits(Product *p, ProductCut *cut, const Carried *carried, uint32_t traits);
void summary_set(Product *p, bool *flag);

/* Adds the scalar to the cut, given its value on arrival, and gives its value in any iteration. */
Lane summary_carry(Product *p, ProductCut *cut, Exec *x, Carried carried, Lane entry);
void summary_observe(Product *p, ProductCut *cut, Carried *carried, LoopEdge loop_edge, Lane lane);

/* memory.c. These work on the run's current state. */
void memory_reach_cut(Product *p, ProductCut *cut, Exec *x, LoopEdge loop_edge);
void memory_summarise(Product *p, ProductCut *cut, Exec *x);
void memory_find_changes(Product *p, ProductCut *cut, Exec *x);
Lane memory_read_cell(Product *p, ProductCut *cut, Exec *x, const Carried *cell, LoopEdge loop_edge);
void memory_finish(Product *p, ProductCut *cut);

Cell memory_read(Exec *x, const State *state, const MemoryLocation *location);

/* Whether the contents of the local, or of shared memory for NO_LOCAL, are forgotten as a whole. */
bool memory_is_forgotten(const ProductCut *cut, Side side, uint32_t local);

/* Unless the target forgets a local too, the source's have no twins to be like, and keep their own bytes. */
bool memory_has_twins(const ProductCut *cut);

/* locations.c */
void locations_finish(Product *p, const ProductCut *cut);

/* idioms.c, for the source. */
bool idiom_is_fixed(const Product *p, const ProductCut *cut, const LoopIdiom *idiom);
void idiom_finish(Product *p, const ProductCut *cut);
void idiom_summarise(Product *p, ProductCut *cut, Exec *x);
void idiom_come_back(Product *p, ProductCut *cut, Exec *x);
