/* Escape: which locals, and which parameters' memory, the environment can get at. */
#pragma once

#include "ir/sem/memory/records.h"

/* Whether the place is within reach. */
Term footprint_holds(Exec *x, const Footprint *reach, const Place *place);

/* A growing set of locals and tracked parameters, each with the condition under which it is in. */
typedef struct {
  Term *locals;
  uint32_t local_count;
  Term parameters;
  Term stored_intact; /* after escape_set_close(): the parameters that it found in a pointer that is not poison */
} EscapeSet;

EscapeSet escape_set_nothing(Exec *x);
EscapeSet escape_set_escaped(Exec *x); /* in the current state */
void escape_set_add(Exec *x, EscapeSet *known, const Type *type, Lane pointer, Term when);

/* Adds what pointers in memory lead to: in blocks that are not local, in the locals of `known`, and in `readable`
 * (which may be NULL). Gives the parameters that were found there. */
Term escape_set_close(Exec *x, EscapeSet *known, const EscapeSet *readable);

/* Makes `known` what has escaped in the current state, where `when` holds. */
void escape_set_escape(Exec *x, const EscapeSet *known, Term when);

/* Notes that the environment can tell these locals from others. */
void escape_set_capture(Exec *x, const EscapeSet *known);

/* The live locals of `known` and its parameters, with no other memory yet. */
Footprint footprint_of(Exec *x, const EscapeSet *known);

/* An integer that was computed from a local's address lets the local escape, where `when` holds, and so does a pointer
 * that was made from one. Gives the condition under which any does. */
Term reach_expose_integers(Exec *x, Value value, Term when);
