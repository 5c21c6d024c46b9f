/* Refinement, as the list of ways in which a run of the target can fail to refine one of the source. */
#pragma once

#include "ir/sem/call/match.h"
#include "ir/sem/run.h"
#include "smt/forall.h"

#define HELD_BACK "a callee that its caller's attributes keep from writing"

#define CLAIMS_MORE "target claims more of memory"

/* Of several violations that hold together, the one of the earliest kind is reported. */
typedef enum {
  VIOLATION_INTERFACE,
  VIOLATION_EVENT,
  VIOLATION_UB,
  VIOLATION_PURE_CALL,
  VIOLATION_ENDING,
  VIOLATION_RESULT,
  VIOLATION_MEMORY,
  VIOLATION_CLAIM,     /* only a caller or a callee can be hurt by it: validator/obligations/claims.h */
  VIOLATION_THREAD,    /* only another thread can see it */
  VIOLATION_TRANSIENT, /* it is never sure, and so never shown */
} ViolationKind;

typedef enum { STORE_INTRODUCED, STORE_TORN, STORE_OTHER_VALUE } StoreViolation;

typedef struct {
  ViolationKind kind;
  const char *reason;
  Term when;
  Term maybe_spurious;             /* the violation may be the model's doing; NO_TERM for never */
  const char *why_spurious;        /* why */
  const Event *events[SIDE_COUNT]; /* NULL for the side that lacks the event */
  Mismatch detail;
  bool is_undef;        /* for a MISMATCH_VALUE: the target's value is a plain undef */
  uint32_t step;        /* for the last two kinds: how many steps had been traced at the access */
  StoreViolation store; /* for VIOLATION_THREAD, whose `detail.memory.at` is the byte as the target has it */
  const char *claim;    /* for a sure claim or a lost ordering: what the target does, and whom that hurts */
  ScopeSite site;       /* for VIOLATION_CLAIM: the access, if there is one; `detail.memory.at` is then the byte */
} Violation;

typedef struct {
  Smt *smt;
  Arena *arena;
  Run *source, *target;
  VEC(Violation) violations;
  NoteVec spurious_cases; /* where one holds, no violation is to be trusted */
  Term trace_diverged;    /* before any UB, the source's choices made an event differ from the target's */
  VEC(const struct MemoryClaim *) claims; /* those that a violation was added for */
  struct Precedents *source_accesses;     /* metadata.c's own */
} Obligations;

Obligations obligations_new(Run *source, Run *target);
void obligations_add(Obligations *o, Violation violation);
void obligations_approximate_if(Obligations *o, Term when, const char *why);

/* The parts, for runs that stop before the function's end. */
void obligations_of_interface(Obligations *o); /* interface.c */
/* A change that is neither proved harmless nor shown to do harm. */
void obligations_add_unsure(Obligations *o, Term when, const char *what);

void obligations_of_ub(Obligations *o);
void obligations_of_events(Obligations *o); /* trace.c; pure calls too */
void obligations_of_exits(Obligations *o);
void obligations_of_float_env(Obligations *o);    /* float_env.c */
void obligations_of_short_copies(Obligations *o); /* short_copies.c */
void obligations_of_exceptions(Obligations *o);   /* exceptions.c; a part of the exits */
void obligations_of_duplicates(Obligations *o);   /* duplicates.c */
void obligations_of_convergence(Obligations *o);  /* convergence.c */

/* freeing.c: what the target's 'dereferenceable' adds, and the approximations about what the source's attributes keep
 * alive. */
void obligations_of_freeing(Obligations *o);
void obligations_flag_spurious_freeing(Obligations *o);

/* metadata.c: for two events that stand for each other where `together` holds, and for a pure call of the target. */
void obligations_of_call_metadata(Obligations *o, const Event *before, const Event *after, Term together);
void obligations_of_pure_metadata(Obligations *o, const Event *after);

/* claims.c. The second adds the approximations, and the violations that are sure; it gives the condition that one of
 * those holds.
 */
void obligations_of_claims(Obligations *o);
Term obligations_flag_spurious_claims(Obligations *o);

void obligations_of_threads(Obligations *o);          /* threads.c: the target's stores */
void obligations_of_transient_values(Obligations *o); /* transient.c */

/* ordering.c, with Modes.uninterrupted: the orderings that the target has lost, and the races that show a loss. */
void obligations_of_ordering(Obligations *o);
void obligations_flag_spurious_ordering(Obligations *o);

/* racing.c: the approximations about counterexamples with a race; and that a race happens. */
void obligations_flag_spurious_races(Obligations *o);
Term obligations_need_race(const Obligations *o);

/* All of them. */
Obligations obligations_between(Run *source, Run *target);

/* The source is defined, neither side is cut off too early to tell, and some violation holds. */
Term obligations_violated(const Obligations *o);

/* spurious.c: the same, by a violation that rests on no approximation. It adds the approximations that only this needs.
 * The problem's guesses say which local stands for which. */
Term obligations_surely_violated(Obligations *o, const ForallProblem *problem);

/* Why the model's violation is not sure. */
const char *obligations_approximation_in(const Obligations *o, Model *model);

/* The sure violation that an execution meets first. */
const Violation *obligations_violation_in(const Obligations *o, Model *model);

/* For spurious.c: that `when` is seen, as obligations_violated() has it. `ub` is the target's. */
Term obligations_observed(const Obligations *o, Term ub, Term when);

bool obligations_is_undef(const Obligations *o, Lane target);
const char *obligations_value_reason(const Obligations *o, Lane target);
