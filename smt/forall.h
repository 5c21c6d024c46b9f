/* Refinement as an exists-forall problem. With the kinds of smt/term.h, a counterexample is
 *
 *   exists inputs, target choices.  for all source choices.  exists probes, target undefs.  for all source undefs.
 *       assumed and (not legal or bad)
 *
 * The inner pair is there because a value that still holds undef is a set: what the source has fixed, by a freeze
 * say, is fixed before anyone looks into that set or picks the address to compare. */
#pragma once

#include "smt/decide.h"

typedef struct {
  Term choice, guess; /* a source choice, and a term without source variables, probes or target undefs */
} Guess;

typedef struct {
  Term assumed; /* of inputs and the target's choices alone */
  Term legal;   /* which source choices are possible at all, such as addresses that do not overlap */
  Term bad;     /* the source is defined, and the target does something else */

  /* First guesses where the caller knows better than the origins do. */
  const Guess *guesses;
  uint32_t guess_count;
} ForallProblem;

/* ANSWER_UNSAT: the source can always match the target.
 * ANSWER_SAT: under the model's inputs and target choices, no legal choices of the source do. The model also has
 * values for the other variables under which `bad` holds, to show as one run. */
Decision forall_solve(Decider *d, const ForallProblem *problem, double deadline);
