/* Neighbours of a test's functions. Nothing here is trusted: a mutant is printed, and then read like any other input.
 */
#pragma once

#include "ir/llvm/shrink/shrink.h"
#include "support/hash.h"
#include "support/vec.h"

typedef struct IrMutator IrMutator;

/* A function that lives in a mutator. */
typedef struct {
  void *function;
  const char *name; /* in the text of a batch */
  uint32_t seed;    /* the index of the seed that it descends from */
} IrMutant;
typedef VEC(IrMutant) IrMutants;

enum { IR_LARGEST_SEED = 200 }; /* instructions */

/* NULL, with `*error` set, if the test does not parse. It uses the arena until it is freed. */
IrMutator *ir_mutator_new(Arena *arena, const IrInput *test, const char **error);
void ir_mutator_free(IrMutator *mutator);

/* A copy of each of the test's functions, but for those that are too large. */
IrMutants ir_mutator_seeds(const IrMutator *mutator);
const char *ir_mutator_seed_name(const IrMutator *mutator, uint32_t seed); /* as the test calls it */
uint32_t ir_mutator_too_large(const IrMutator *mutator);

/* A valid function that differs from `parent` by a few mutations, and from all that were made before.
 * False if this attempt gave none. */
bool ir_mutate(IrMutator *mutator, IrMutant parent, Random *random, IrMutant *child);
void ir_mutant_discard(IrMutant mutant);
uint32_t ir_mutant_size(IrMutant mutant); /* instructions */

/* A module with these mutants and what they need of the test. */
char *ir_mutants_text(Arena *arena, IrMutator *mutator, const IrMutant *mutants, uint32_t count);
/* A module with one mutant, under the name of its seed where that is free. */
IrText ir_mutant_extract(Arena *arena, IrMutator *mutator, IrMutant mutant);
/* Takes back the text of `parent` after it has been edited. False if the function is the same, or no longer fits the
 * test. */
bool ir_mutant_import(IrMutator *mutator, IrText text, IrMutant parent, IrMutant *mutant);

/* A hash of what a pass did to a function: the kinds of instruction that went, and those that came. */
uint64_t ir_change_hash(IrHandle before, IrHandle after);
/* Whether the function has become a bare `ret poison` or `unreachable`, of which its neighbours would show no more. */
bool ir_is_degenerate(IrHandle function);

/* The text without the syntax that is newer than that major version of LLVM. Its meaning may change. */
const char *ir_text_for_older_llvm(Arena *arena, const char *text, uint32_t major);
