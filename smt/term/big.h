/* Constants as GMP integers. */
#pragma once

#include <gmp.h>

#include "smt/term.h"

/* Sets `out`, which is initialised, to the constant t. */
void big_from_term(const Smt *s, mpz_t out, Term t, bool sign);

/* `value` modulo 2^width. It is left reduced. */
Term big_to_term(Smt *s, uint32_t width, mpz_t value);

static inline bool big_is_signed(Op op) {
  return op == OP_SDIV || op == OP_SREM || op == OP_ASHR || op == OP_SEXT || op == OP_SLT || op == OP_SMULO;
}

/* An operation on a, of `width` bits, and b. It leaves the result in a. Signed operations have signed arguments. */
void fold_big(Op op, uint32_t aux, uint32_t width, mpz_t a, uint32_t b_width, const mpz_t b);
