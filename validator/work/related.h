/* pair_check(), for two functions of two whole modules. What does not hold of the functions alone may hold under the
 * relation between the modules. What fails there is reported only with an input from the outside. */
#pragma once

#include "ir/llvm/relation/relation.h"
#include "validator/work/pair.h"
#include "validator/work/unit.h"

/* It ends `decided_by`. */
#define UNDER_THE_RELATION ", for the calls that are made"

/* What a proof under the relation took from the two modules, beyond the pair itself. */
typedef struct {
  IrHandles bodies[SIDE_COUNT]; /* it rests on what these functions do */
  IrHandles checked;            /* these were checked as they stand in their modules */
  IrNames variables;            /* it rests on the initialisers of these in the source ... */
  IrNames pieces;               /* ... and of these in the target */
} RelationPremises;

typedef struct {
  Result result;
  bool is_related;           /* it stands, and only under the relation */
  RelationPremises premises; /* they live as long as the batch and the two modules */
  double fact_seconds;       /* what it took of RelatedTime.for_facts */
  IrMadePair outside;        /* what the counterexample is to, if it starts outside. The batch frees it */
} RelatedResult;

typedef struct {
  double seconds;
  double for_facts; /* on top of those, since a fact serves many functions */
} RelatedTime;

/* The relation is used only if `knowledge` has KNOWS_CALLERS. */
RelatedResult related_check(Arena *arena, Batch *batch, const Options *options, IrHandle source, IrHandle target,
                            Knowledge knowledge, RelatedTime time);

/* It is guessed once for a batch. */
const IrRelation *batch_relation(Batch *batch, IrModule *source, IrModule *target);
