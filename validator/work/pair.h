/* validate(), for two functions that stand in modules and under the user's options. */
#pragma once

#include "ir/llvm/whole.h"
#include "validator/options/options.h"

/* It begins the reason where --bidirectional found the target right, and the source no refinement of it. */
#define IN_REVERSE "in reverse: "

/* A counterexample that `knowledge` of the whole module may rule out becomes `unknown`. A proof is confirmed if the
 * options' budget allows, on top of `seconds`. */
Result pair_check(Arena *arena, const Options *options, IrHandle source, IrHandle target, Knowledge knowledge,
                  double seconds);

/* Turns a failure into `unknown`, for the reason that it cannot be trusted. */
void result_mark_spurious(Arena *arena, Result *result, const char *why_spurious);

/* Copies the texts that may lie in the modules of its pair. */
void result_keep_texts(Arena *arena, Result *result);

static inline bool result_stands(const Result *result) {
  return result->verdict == VERDICT_CORRECT || result->verdict == VERDICT_BOUNDED;
}

void stats_add(Stats *sum, const Stats *part);
