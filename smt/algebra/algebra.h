/* Reasoning about whole formulas, as words and numbers. A formula is a list of facts that all hold. */
#pragma once

#include "smt/decide.h"

/* An equivalent list, with the facts taken apart and each simplified on the assumption of the others. It is the one
 * fact `false` if they clash. The context must have rewriting on. */
TermVec algebra_simplify(Smt *s, Arena *arena, const Term *facts, uint32_t count);

/* Decides the facts over the integers. `work` is a budget, of which about 50 million take a second; what is used is
 * taken off. For ANSWER_SAT, `*model` satisfies them all. */
Answer algebra_by_integers(Smt *s, const Term *facts, uint32_t count, int64_t *work, Model **model);
