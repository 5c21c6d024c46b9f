/* Whether each byte that the target accesses has a precedent: an access of the source to the same byte, in the same
 * execution, that fits by the caller's rule. Locals are matched by their names.
 *
 * Where the source has a fitting access at the same terms, which is the common case, the answer costs one look-up and
 * adds nothing to the formula. */
#pragma once

#include "validator/obligations/obligations.h"

typedef struct Precedents {
  Obligations *o;
  AccessVec accesses; /* of the source */
  IndexVec older;     /* by access: the one before it that starts at the same place, plus one */
  Map by_start;       /* the last access that starts at a place, plus one */
} Precedents;

/* An access to a local that the outside never sees is left out. */
void precedents_add(Precedents *p, const Access *access);

/* Where `given` can be a precedent for `claim`, provided that it has the byte. */
typedef Term (*Fits)(const void *context, const Access *given, const Access *claim);

typedef struct {
  Term when;   /* the claim is executed and this byte has no precedent */
  Term offset; /* of the byte */
} Gap;

Gap precedents_gap(Precedents *p, const Access *claim, Fits fits, const void *context);

/* Whenever the target makes the access, the source plainly makes one that fits, or a row of those that it was merged
 * from. This adds nothing to the formula. */
bool precedents_is_plain(Precedents *p, const Access *claim, Fits fits, const void *context);

/* The block of a place in that run, as both sides know it. */
Term precedents_block(const Run *run, const Place *place);

/* A Fits that takes any access. Its context is the Smt. */
Term precedents_any(const void *context, const Access *given, const Access *claim);

/* The source executes `given`, and it has the byte at `offset` of the claim's block. */
Term precedents_has_byte(Obligations *o, const Access *given, const Access *claim, Term offset);

/* The source accesses that byte at all. */
Term precedents_source_touches(Obligations *o, const Access *claim, Term offset);

/* The access is executed: it is on the path, and no earlier call has kept the run from getting there. */
Term precedents_is_executed(Smt *s, const Access *access);

/* Callers or callees may get at the memory. */
bool precedents_is_shared(const Run *run, const Access *access);
