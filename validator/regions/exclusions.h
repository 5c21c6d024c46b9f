/* Alias scopes that both sides have, under whatever numbers.
 *
 * The steps ignore scopes, and note a witness each time the target executes an instruction that has some. At the end,
 * wherever two of the target's instructions exclude each other, their witnesses have to as well. So if the target
 * breaks its scopes, the source has broken its own. */
#pragma once

#include "validator/regions/proof.h"

typedef enum {
  WITNESS_NONE,
  WITNESS_SOURCE,  /* the source's instruction accesses the same bytes, and writes them if the target's does */
  WITNESS_PRIVATE, /* the bytes are in an alloca that only the target has */
  WITNESS_PLACED,  /* they lie where scopes.c wants them */
} WitnessKind;

typedef struct {
  WitnessKind kind;
  bool writes;
  const Inst *source;
  Node alloca;
  uint64_t begin, end; /* within `alloca` */
} ScopeWitness;

Exclusions *exclusions_new(Proof *p);

/* For the instruction that the target is at. False if it has scopes, and the source has none to match them. */
bool exclusions_note(Proof *p, const Goal *goal, ScopeWitness witness);

/* The same for two calls, or other effects, that the sides are about to make together. */
bool exclusions_note_together(Proof *p, const Goal *goal);

/* The same for a load or a store, or a piece of one, that the source's access covers. That may be NULL. */
bool exclusions_note_covered(Proof *p, const Goal *goal, const PlainAccess *access, const PlainAccess *cover);

/* It declares a scope, and the side may do so by itself. The others are effects. */
bool exclusions_is_lone_declaration(const Proof *p, Side side, const Inst *inst);

bool exclusions_hold(const Proof *p);
