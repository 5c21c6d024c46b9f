/* Poison bit by bit, for the reading of exact_copy.h. It is kept beside a lane, by the lane's address, so whatever
 * makes a new lane in another way forgets it. Lane.poison always says whether any bit is poison. */
#pragma once

#include "ir/sem/memory/records.h"

/* A load, with memory as it was then. */
typedef struct {
  const Inst *inst;
  PlaceVec places;
  State state;
} Loaded;

typedef struct {
  Term poison;
  uint32_t position;    /* eight times the byte's distance from the load's address, plus the bit's place in it */
  bool from_memory;     /* it is computed from a load */
  const Loaded *loaded; /* the bit is what this load found there; or NULL */
} Bit;

typedef struct {
  Term whole; /* the lane is poison for a reason that no mask or shift removes */
  Bit *bits;  /* from the least significant */
} LaneBits;

enum { WIDEST_BIT_POISON = 512 };

LaneBits *bit_poison_new(Exec *x, uint32_t width);
void bit_poison_attach(Exec *x, const Lane *lane, const LaneBits *bits);
const LaneBits *bit_poison_of(const Exec *x, const Lane *lane); /* or NULL */

/* Whether the result of such an instruction may keep its operands' poison bit by bit. */
bool bit_poison_passes(const Inst *inst);

/* Runs the instruction if it only moves bits. False if it is left to the caller. */
bool bit_poison_run(Exec *x, const Inst *inst, const Value *args, Value *result);

/* For `result`, which is `a` where the condition holds and `b` otherwise. */
void bit_poison_merge(Exec *x, Term condition, Value a, Value b, Value result);

/* undef_use() for a value that may have such lanes. */
Value bit_poison_use(Exec *x, Value value);
