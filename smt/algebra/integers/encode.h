/* Terms as forms and literals. Each definition holds of the real values of every input. */
#pragma once

#include "smt/algebra/integers/int_solver.h"

typedef struct {
  Form dividend, divisor;
  bool truncates; /* rounds towards 0; otherwise down, and the divisor is not negative */
} Division;

/* A term that has a variable or a proposition, but no definition yet. */
typedef struct {
  Term term;
  Form form;
  bool sign;
  IntLit lit;
} Deferred;

typedef struct {
  IntSolver *p;
  Smt *s;
  uint32_t depth;
  bool signs;            /* more of the formula is signed than unsigned */
  bool plain_factors;    /* each factor is one variable, where otherwise products are multiplied out */
  bool has_long_factors; /* so that it makes a difference */
  Map assumed;           /* the terms that the formula asserts outright */
  Map forms[2], lits;    /* by term; forms read as unsigned, and as signed */
  Map quotients[2], divisions, conjunctions, powers, bits, names;
  VEC(Deferred) deferred;
} IntEncoder;

Form encode_value(IntEncoder *e, Term t, bool sign);
IntLit encode_truth(IntEncoder *e, Term t);
IntLit encode_equal(IntEncoder *e, Term a, Term b);
void encode_assume(IntEncoder *e, Term t);
void encode_deferred(IntEncoder *e); /* before a search */

/* ---- Quotients (quotients.c) ---- */

/* Any number if the divisor is 0. */
Form encode_quotient(IntEncoder *e, Division d);

/* The number that equals f modulo 2^width, in the signed or the unsigned range. */
Form encode_wrapped(IntEncoder *e, Form f, uint32_t width, bool sign);

static inline uint64_t pair_key(Form a, Form b) { return (uint64_t)a->id << 32 | b->id; }
