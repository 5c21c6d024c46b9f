/* Where an execution stands on one path, and how paths split and join. */
#pragma once

#include "ir/sem/exec.h"

/* Paths form a tree of branch conditions. Where two join, what they share is factored out, so that a phi's
 * condition is the branch's own, as a select's would be. */
typedef struct Path Path;
struct Path {
  const Path *parent;
  Term condition; /* beyond the parent's */
  Term reached;   /* all of them together */
  uint32_t depth;
};

typedef struct Mem Mem;
typedef struct Frame Frame;
typedef struct FloatEnv FloatEnv;

/* What can change about a local block. */
typedef struct {
  const Mem *contents; /* NULL on a path that did not allocate it */
  Term dead, escaped;
} Slot;

enum { EVENT_BITS = 24 };

typedef struct {
  const Path *path;
  const Mem *shared; /* the contents of every block that is not local */
  Slot *slots;       /* by local; shared between states, so change them through state_edit_slot() */
  uint32_t slot_count;

  Term events;            /* how many there have been */
  Term last_write;        /* the number of the latest event that may have written memory, or 0 */
  Term last_hidden_write; /* the same for inaccessible memory */
  Term last_free;         /* the same for freeing any block that it can reach */
  Term last_sync;         /* the same for synchronising with another thread */
  Term allocations;       /* how many blocks silent allocators were asked for */
  Term deallocations;     /* how many they have freed */
  Term captured;          /* a bit for each parameter of which a callee may hold a copy */
  Lane exception;         /* the one in flight */
  Term resumed;           /* it comes from a `resume`, */
  Lane selector;          /* which was given this selector */

  const FloatEnv *float_env; /* NULL in a pair without strictfp */

  uint32_t settled; /* the run's writes below this index were seen, and then overwritten, by a call on this path */
  uint32_t write_count, free_count, pointer_site_count; /* the lengths of the run's lists, in a snapshot */
} State;

/* A path on its way to a block or out of a function, with the values that it takes along. */
typedef struct {
  State state;
  Value *values;
  uint32_t value_count;
} Edge;

typedef VEC(Edge) EdgeVec;

State state_at_entry(Exec *x);

/* The part of `path` on which `condition` holds. */
const Path *path_narrow(Exec *x, const Path *path, Term condition);

/* The current state, safe from later changes. */
State state_snapshot(Exec *x);
void state_resume(Exec *x, const State *state);

Slot state_slot(Exec *x, const State *state, uint32_t local);
Slot *state_edit_slot(Exec *x, uint32_t local);

/* One edge for several that exclude each other. There must be at least one; the vector is left empty. */
Edge edges_merge(Exec *x, EdgeVec *edges);

Value value_select(Exec *x, Term condition, Value a, Value b);
