/* One round of a campaign, in a worker. */
#pragma once

#include "ir/llvm/mutate/mutate.h"
#include "validator/fuzz/campaign.h"

/* For Unit.data. */
typedef struct {
  const Campaign *campaign;
  const Unit *test;
  uint32_t number;
} RoundOrder;

/* For Unit.open. It does all the work, sends the reduced failures, and leaves no items. */
const char *round_open(Batch *batch, Outlet *outlet);

/* ---- What the files of a round share ---- */

typedef struct {
  const Campaign *campaign;
  const Unit *test;
  Batch *batch;
  Outlet *outlet;
  IrPipeline pipeline;
  IrMutator *mutator;
  double last_sign_of_life;
} FuzzRound;

/* Mutants before and after the passes. */
typedef struct {
  Arena arena;
  const char *text;
  IrModule *source; /* NULL unless they were compiled */
  CompileResult compilation;
  IrModule *old_target; /* the baseline's, once it has been asked; NULL if it gave none */
  bool has_asked_baseline;
} MutantBatch;

/* batch.c */
void mutant_batch_compile(FuzzRound *round, MutantBatch *batch, const IrMutant *mutants, uint32_t count);
void mutant_batch_free(MutantBatch *batch);
/* The first of the mutants that makes the compiler end as it did on all of them, or -1 if none does so alone. */
int32_t mutant_batch_culprit(FuzzRound *round, const MutantBatch *failed, const IrMutant *mutants, uint32_t count);
/* False if the passes left it alone, or removed it. */
bool mutant_batch_pair(const MutantBatch *batch, IrMutant mutant, IrHandle *source, IrHandle *target);
/* The result has no counterexample, and its texts live in the batch. */
Result mutant_batch_check(FuzzRound *round, MutantBatch *batch, IrHandle source, IrHandle target, double seconds);
bool mutant_batch_baseline_fails(FuzzRound *round, MutantBatch *batch, IrHandle source, IrHandle target);
bool mutant_baseline_crashes(FuzzRound *round, IrMutant mutant);
/* What a check of the mutant may take at most. */
double mutant_time_limit(const FuzzRound *round, IrMutant mutant);
/* Tells the parent that the worker will be heard of again within `seconds`. */
void round_announce(FuzzRound *round, double seconds);
/* The text of mutants, in syntax that the compilers read. */
const char *round_readable(const FuzzRound *round, Arena *arena, const char *text);

/* shrink.c. A failure is a wrong target, or else the compiler's crash. */
typedef struct {
  IrMutant mutant;
  Needs needs;
  uint64_t change;   /* ir_change_hash() */
  const char *crash; /* the message, or NULL */
} MutantFailure;

/* The smallest mutant that was found to fail in the same way. */
MutantFailure shrink_failure(FuzzRound *round, MutantFailure failure);
