/* Proves guessed facts about the source of two modules, as they are asked for. ir/llvm/relation/facts.c says why a set
 * of facts is true if each obligation holds under the others. A fact whose obligation fails is dropped, and the
 * obligations that assumed it are checked again (Houdini). */
#pragma once

#include "ir/llvm/relation/relation.h"
#include "validator/validate.h"

/* It remembers each obligation's outcome. */
typedef struct FactProver FactProver;

FactProver *fact_prover_new(Arena *arena, const IrRelation *relation);

typedef struct {
  IndexVec facts;    /* those of the wanted ones that hold */
  IndexVec support;  /* these, and all that their proofs assume */
  IrHandles debtors; /* the functions whose obligations were checked */
  bool timed_out;    /* then there are no facts */
} ProvedFacts;

/* `options.timeout` is for one obligation. */
ProvedFacts facts_prove(Arena *arena, FactProver *prover, const CheckOptions *options, IndexVec wanted,
                        double deadline);
