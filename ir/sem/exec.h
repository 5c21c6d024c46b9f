/* What the semantics of an instruction work with. They build terms and never call a solver.
 *
 * A value is a row of lanes, each of them bits and a poison condition. Undef needs no care here: operands arrive with
 * their undef choices already made afresh for this use. UB accumulates on the current path. */
#pragma once

#include "ir/ir.h"
#include "smt/term.h"

typedef struct {
  Term bits; /* of a pointer: the offset in its block */
  Term poison;
  Term provenance; /* of a pointer (ir/sem/memory/pointer.h); otherwise NO_TERM */
} Lane;

typedef struct {
  const Type *type;
  Lane *lanes; /* type->lane_count of them */
} Value;

typedef struct World World;
typedef struct Run Run;
typedef struct RunState RunState;

/* One side's execution, at one instruction. */
typedef struct {
  Smt *smt;
  Arena *arena;
  const Pair *pair;
  Side side;
  const Function *function; /* the one whose instruction is being run */
  World *world;             /* what both sides share: ir/sem/world.h */
  Run *run;                 /* what goes in and what comes out: ir/sem/run.h */
  RunState *now;            /* where it stands */
} Exec;

/* A value whose lanes are zero (null for pointers) and not poison. */
Value exec_new_value(Exec *x, const Type *type);

/* Reaching this instruction with `condition` true is undefined behaviour. */
void exec_ub_if(Exec *x, Term condition);

/* Bits that this side may pick freely, once for this run of the instruction. Choices with the same `what` are taken
 * for each other's counterparts, in order, when the source tries to match the target. An intrinsic without floats that
 * chooses has to be named in validator/undef/mark.c. */
Term exec_choose(Exec *x, uint32_t width, const char *what);

/* Bits that are undef: each later use picks them afresh. */
Term exec_undef(Exec *x, uint32_t width);

/* Something that both sides share and neither controls. The same name and widths give the same variable or function.
 * A function takes up to three arguments; pass NO_TERM for the rest, or for all of them to get a variable. */
Term exec_shared(Exec *x, const char *name, uint32_t width, Hint hint, Term a, Term b, Term c);

/* Where `condition` holds here, the model is good for a proof but not for a counterexample: it gives the source no
 * more behaviours than it has and the target no fewer, or both the same unknown function. The verdict is then
 * `unknown`, with `why`, unless another counterexample avoids the condition. */
void exec_approximate_if(Exec *x, Term condition, const char *why);

/* Gives up: the verdict is `unsupported`. The text names the construct alone; its place is added.
 * It returns a value of the current instruction's type, so that the caller can return that. */
Value exec_unsupported(Exec *x, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A plain access to memory through one pointer lane, made only where `enabled` holds (for masked operations).
 * It has the current instruction's alias metadata. Where it is not enabled, the loaded value is meaningless. */
Value exec_load(Exec *x, Lane pointer, const Type *type, uint64_t align, Term enabled);
void exec_store(Exec *x, Lane pointer, Value value, uint64_t align, Term enabled);

/* The pointer moved by a constant number of bytes, with no promise that it stays in bounds. */
Lane exec_advance(Exec *x, Lane pointer, uint64_t bytes);

static inline void lane_poison_if(Smt *s, Lane *lane, Term condition) {
  lane->poison = smt_or(s, lane->poison, condition);
}

static inline Lane lane_select(Smt *s, Term condition, Lane a, Lane b) {
  return (Lane){smt_ite(s, condition, a.bits, b.bits), smt_ite(s, condition, a.poison, b.poison),
                a.provenance ? smt_ite(s, condition, a.provenance, b.provenance) : NO_TERM};
}
