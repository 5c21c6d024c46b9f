/* The same terms built twice, with rewriting and without, to compare their values. */
#pragma once

#include "tests/smt/terms.h"

typedef struct {
  Arena arena;
  TermScope plain, rewritten; /* with the same variables in the same order */
  TermVec plain_terms, rewritten_terms;
} Twins;

void twins_init(Twins *twins, uint32_t width);
void twins_add(Twins *twins, Term plain, Term rewritten);
Term twins_parse(Twins *twins, const char *text); /* adds both, and returns the rewritten one */

/* Whether each pair has equal values, within the rewritten one's bounds: on every input if there are at most 2^8, else
 * on seeded ones. Prints the first pair that has not. */
bool twins_agree(Twins *twins);
