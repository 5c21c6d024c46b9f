/* The state at a cut: what a loop leaves alone stays as it was on arrival, and the rest becomes variables. */
#pragma once

#include "ir/sem/memory/contents.h"
#include "validator/loops/product.h"

/* The edge from which any turn may start. */
Edge summary_enter(Product *p, Cut *cut, Exec *x, const Edge *entry);

/* Fills in what the variables stand for after the turn that began with `any`, and grows the shape if it has to. */
void summary_come_back(Product *p, Cut *cut, Exec *x, const Edge *any, const Edge *back);

/* Keeps the operands of the loop's comparisons, as the turn that has just been run left them. */
void summary_note_comparisons(Product *p, Cut *cut, Exec *x, uint32_t head);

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

uint32_t summary_traits(const Cut *cut, const Carried *carried);
void summary_add_traits(Product *p, Cut *cut, const Carried *carried, uint32_t traits);
void summary_set(Product *p, bool *flag);

/* Adds the scalar to the cut, given its value on arrival, and gives its value in any turn. */
Lane summary_carry(Product *p, Cut *cut, Exec *x, Carried carried, Lane entry);
void summary_observe(Product *p, Cut *cut, Carried *carried, Moment moment, Lane lane);

/* memory.c. These work on the run's current state. */
void memory_reach_cut(Product *p, Cut *cut, Exec *x, Moment moment);
void memory_summarise(Product *p, Cut *cut, Exec *x);
void memory_find_changes(Product *p, Cut *cut, Exec *x);
Lane memory_read_cell(Product *p, Cut *cut, Exec *x, const Carried *cell, Moment moment);
void memory_finish(Product *p, Cut *cut);

Cell memory_read(Exec *x, const State *state, const Spot *spot);

/* Whether the contents of the local, or of shared memory for NO_LOCAL, are forgotten as a whole. */
bool memory_is_forgotten(const Cut *cut, Side side, uint32_t local);

/* Unless the target forgets a local too, the source's have no twins to be like, and keep their own bytes. */
bool memory_has_twins(const Cut *cut);

/* spots.c */
void spots_finish(Product *p, Cut *cut);

/* sweep.c, for the source. */
void sweep_recognise(Product *p, Cut *cut);
void sweep_summarise(Product *p, Cut *cut, Exec *x);
void sweep_come_back(Product *p, Cut *cut, Exec *x);
