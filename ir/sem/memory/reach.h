/* Escape: which locals, and which parameters' memory, the outside can get at. */
#pragma once

#include "ir/sem/memory/records.h"

/* Whether the place is within reach. */
Term reach_holds(Exec *x, const Reach *reach, const Place *place);

/* A growing set of locals and tracked parameters, each with the condition under which it is in. */
typedef struct {
  Term *locals;
  uint32_t local_count;
  Term parameters;
} Known;

Known known_nothing(Exec *x);
Known known_escaped(Exec *x); /* in the current state */
void known_add(Exec *x, Known *known, const Type *type, Lane pointer, Term when);

/* Adds what pointers in memory lead to: in blocks that are not local, in the locals of `known`, and in `readable`
 * (which may be NULL). Gives the parameters that were found there. */
Term known_close(Exec *x, Known *known, const Known *readable);

/* Makes `known` what has escaped in the current state, where `when` holds. */
void known_escape(Exec *x, const Known *known, Term when);

/* Notes that the outside can tell these locals from others. */
void known_capture(Exec *x, const Known *known);

/* The live locals of `known` and its parameters, with no other memory yet. */
Reach reach_of(Exec *x, const Known *known);

/* An integer that was computed from a local's address lets the local escape, where `when` holds, and so does a pointer
 * that was made from one. Gives the condition under which any does. */
Term reach_expose_integers(Exec *x, Value value, Term when);
