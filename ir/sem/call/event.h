/* Events: the calls, volatile accesses and atomics that the outside sees, in order.
 *
 * The nth event gets its result, and what it does to memory, from unknown functions of n that both sides share. That
 * is sound because the nth events must also match: up to the first pair that does not, the outside has seen the same.
 *
 * A pure call writes nothing, so it may be repeated, moved or dropped. It has no number; its result is an unknown
 * function of a key, and calls that match share a key. */
#pragma once

#include "ir/sem/memory/records.h"

/* What a callee is said to keep to. */
typedef struct {
  uint32_t flags;    /* FunctionAttrs */
  uint32_t excluded; /* Effects */
  uint32_t result;   /* ValueAttrs' flags */
  ValueAttrs *args;  /* those that bind the callee; the ones about the value itself have been applied */
  uint32_t count;
  uint32_t hidden_excluded; /* as in FunctionAttrs. It only has to match */
} CallAttrs;

#define OPTIONAL_CALL "which calls the source leaves out"

typedef enum { EVENT_CALL, EVENT_VOLATILE, EVENT_ATOMIC } EventKind;

typedef struct {
  EventKind kind;
  const Inst *inst;
  const char *name;  /* for people: "@f", "volatile load" */
  const char *label; /* what a match has in common beyond the callee and the arguments */
  Value callee;      /* its type is NULL if the label says it all */
  const Value *args;
  uint32_t arg_count;
  const Type *type;   /* of the result */
  Term enabled;       /* on its path */
  CallAttrs own;      /* as this side declares them */
  CallAttrs promises; /* in force: the target's callees keep the source's promises too */
  Ordering order, failure_order;
  const Operand *token;    /* of its "convergencectrl" bundle, or NULL */
  const char *approximate; /* why more may be known of the callee than its attributes say, or NULL */
  uint32_t part;           /* tells apart the pure calls that one instruction makes */

  const char *reshaped; /* why the target may make the call in another form, or NULL */

  /* ir/sem/call/optional.h. `optional` is NO_TERM for a call that has to be made. */
  Term optional;
  bool has_rivals;    /* another call may be the one that a like call of the other side's stands for */
  bool is_allocation; /* it has no result of its own; see event_allocation_fails() */

  /* Filled when it is run. */
  const Frame *frame;
  uint64_t iteration; /* as in Frame */
  uint32_t summaries; /* as in Run */
  Term executed;
  Term key; /* an event's number, or a pure call's key */
  State state;
  ScopeSite site;
  Footprint sees;
  const Value *samples; /* a pure call's arguments, with their undef fixed */
  Value result;
  Term halts, unwinds;
  Term ub_before; /* the run was undefined by then */
  uint32_t step;  /* how many steps had been traced */
} Event;

typedef VEC(Event) EventVec;

/* Runs the event on the current path, and gives its result. Paths on which it unwinds go to RunState.thrown. */
Value event_run(Exec *x, Event event);

bool event_is_pure(const Event *event);

/* The input that says whether the allocator which is the event of that number gives null. */
Term event_allocation_fails(Exec *x, Term key);

/* A callee that cannot write everything may be moved or merged in ways that a trace does not allow. One that is sure
 * to end may be dropped too, as an atomic may. */
bool event_is_narrow(const Event *event);
bool event_is_loose(const Event *event);

/* For pure.c. */
Term pure_call_key(Exec *x, Event *call);
