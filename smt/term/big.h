/* Constants as GMP integers. */
#pragma once

#include <gmp.h>

#include "smt/term.h"

/* Sets `out`, which is initialised, to the constant t. */
void big_from_term(const Smt *s, mpz_t out, Term t, bool sign);

/* `value` modulo 2^width. It is left reduced. */
Term big_to_term(Smt *s, uint32_t width, mpz_t value);
