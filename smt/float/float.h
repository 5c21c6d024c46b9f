/* IEEE operations on bit patterns, as OP_FLOAT terms. This header has what the rest of smt/ needs to know of them. */
#pragma once

#include <stddef.h>

#include "smt/float/operation.h"
#include "smt/term.h"

/* The value of an OP_FLOAT with constant arguments. */
Term float_fold(Smt *s, uint32_t width, uint32_t aux, Term a, Term b, Term c);

/* The same for `count` inputs at once, where result and arguments have at most 64 bits. Absent arguments are NULL. */
void float_fold_many(uint32_t aux, size_t count, const uint64_t *a, const uint64_t *b, const uint64_t *c,
                     uint64_t *result);

/* A simpler term for the operation, or NO_TERM. */
Term float_rewrite(Smt *s, uint32_t width, uint32_t aux, Term a, Term b, Term c);

/* The operation as a circuit over its arguments, with no OP_FLOAT of its own; NO_TERM where none is practical. */
Term float_circuit(Smt *s, uint32_t aux, Term a, Term b, Term c);

/* What a lemma speaks of, from the cheapest to the most expensive. */
typedef enum { LEMMA_NAN, LEMMA_CLASS, LEMMA_SIZE, LEMMA_EXPONENT, FLOAT_LEMMA_COUNT } FloatLemma;

/* Facts that hold whenever `result` is the operation's value. They add no OP_FLOAT. */
void float_lemmas(Smt *s, uint32_t aux, Term a, Term b, Term c, Term result, Term lemmas[FLOAT_LEMMA_COUNT]);
