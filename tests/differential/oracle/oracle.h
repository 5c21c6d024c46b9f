/* Refinement by brute force: a second opinion that shares nothing with the validator but the importer. It runs both
 * functions on numbers, for each input and each sequence of choices. A register holds the set of all that a use of it
 * may see. An input is everything outside the function: its arguments, the initial memory, what each callee does, what
 * the caller does afterwards, and a second thread.
 *
 * The rules are taken from the LangRef. Where it can be read in two ways, the oracle passes over the input, so a
 * failure is one under every reading. Of a construct that prepare.c does not list it has no opinion. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

typedef enum {
  TRUTH_REFINES, /* every input was tried */
  TRUTH_FAILS,
  TRUTH_LIKELY,  /* no failure among many inputs on which the source is defined */
  TRUTH_OPEN,    /* no failure, but few inputs could be judged */
  TRUTH_FOREIGN, /* the pair has something that the oracle does not know */
} Truth;

/* Besides lanes and bytes that are wholly undef, an input may be a set of a few values. */
typedef enum {
  SETS_SAMPLED, /* samples have such sets, but "every input" leaves them out */
  SETS_COUNTED, /* "every input" includes all sets of two */
  SETS_NONE,
} OracleSets;

typedef struct {
  uint32_t never_undef; /* a bit for each parameter */
  bool outside_undef;   /* the initial memory and callees may give undef */
  OracleSets sets;
  uint64_t budget; /* instructions to evaluate */
} OracleOptions;

/* For TRUTH_FAILS, `*input` describes the input and the difference, in the arena. */
Truth oracle_judge(Arena *arena, const Pair *pair, OracleOptions options, const char **input);
