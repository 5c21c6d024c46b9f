/* Reasoning about whole formulas, as words and numbers. A formula is a list of facts that all hold. */
#pragma once

#include "smt/decide.h"

/* An equivalent list, with the facts taken apart and each simplified on the assumption of the others. It is the one
 * fact `false` if they clash. The context must have rewriting on. */
TermVec algebra_simplify(Smt *s, Arena *arena, const Term *facts, uint32_t count);

typedef struct {
  Answer answer;
  Model *model;   /* for ANSWER_SAT: it satisfies all the facts */
  uint32_t used;  /* for ANSWER_UNSAT: the first so many facts were enough */
  bool exhausted; /* for ANSWER_UNKNOWN: more work might help */
  int64_t work;   /* what was used */
} IntegerResult;

/* Decides the facts over the integers, looking at those after the `first` only as needed. `work` is a budget, of which
 * about 50 million take a second. The context must have rewriting on. */
IntegerResult algebra_by_integers(Smt *s, const TermVec *facts, uint32_t first, int64_t work);

/* Those of the conditions and their negations that are found to follow from the facts; `false` if these clash. */
TermVec algebra_settle(Smt *s, Arena *arena, const TermVec *facts, const TermVec *conditions, int64_t work);
