/* Terms as forms and literals. Each definition holds of the real values of every input. */
#pragma once

#include "smt/algebra/integers/prover.h"

typedef struct {
  Form dividend, divisor;
  bool truncates; /* rounds towards 0; otherwise down, and the divisor is not negative */
} Division;

/* A term that has a variable or a proposition, but no definition yet. */
typedef struct {
  Term term;
  Form form;
  bool sign;
  Lit lit;
} Deferred;

typedef struct {
  Prover *p;
  Smt *s;
  uint32_t depth;
  bool signs;            /* more of the formula is signed than unsigned */
  bool plain_factors;    /* each factor is one variable, where otherwise products are multiplied out */
  bool has_long_factors; /* so that it makes a difference */
  Map assumed;           /* the terms that the formula asserts outright */
  Map forms[2], lits;    /* by term; forms read as unsigned, and as signed */
  Map quotients[2], divisions, conjunctions, powers, bits, names;
  VEC(Deferred) deferred;
} Encoder;

Form encode_value(Encoder *e, Term t, bool sign);
Lit encode_truth(Encoder *e, Term t);
Lit encode_equal(Encoder *e, Term a, Term b);
void encode_assume(Encoder *e, Term t);
void encode_deferred(Encoder *e); /* before a search */

/* ---- Quotients (quotients.c) ---- */

/* Any number if the divisor is 0. */
Form encode_quotient(Encoder *e, Division d);

/* The number that equals f modulo 2^width, in the signed or the unsigned range. */
Form encode_wrapped(Encoder *e, Form f, uint32_t width, bool sign);

static inline uint64_t pair_key(Form a, Form b) { return (uint64_t)a->id << 32 | b->id; }
