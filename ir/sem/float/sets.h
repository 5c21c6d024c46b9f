/* A number that holds undef is a set, and each use of it is another term. Matching the source's expressions with the
 * target's needs one name for all those terms. */
#pragma once

#include "ir/sem/exec.h"

/* t with its undef variables replaced by standard ones, so that equal names mean equal sets. */
Term set_name(Exec *x, Term t);

/* Makes the target's terms, or names, the source's own: their undefs are renamed together, in place. */
void set_take_over(Exec *x, Term *const *terms, uint32_t count);
