/* Expressions as real arithmetic, to tell whether two of them are algebraically equivalent.
 *
 * A formula is held as its value modulo a 64-bit prime, with a hash in place of each unknown. Equivalent formulas get
 * equal values; two others of degree d do so with a chance of about d / 2^64 (Schwartz and Zippel). */
#pragma once

#include "ir/sem/float/calc.h"

typedef uint64_t Residue;

/* A product of constants, folded as floats: times / over, or with a reciprocal for each divisor. */
typedef struct {
  Term times, over, by_reciprocals;
} Scale;

struct Formula {
  Residue value;

  /* The same with its constants folded as floats, as a pass would: core * scale + offset. A constant has no core. */
  Residue core;
  Scale scale;
  Term offset;

  /* Where the value is a power or a function's result. `base` is NULL otherwise. */
  MathOp function;
  const Formula *base, *exponent;

  TermVec leaves; /* the unknown numbers, sorted, each as often as it occurs */

  /* Where it may be undefined. Both are sorted, without repeats. */
  TermVec divisors; /* the unknowns that have a part in a divisor */
  TermVec partials; /* the results of its roots, logarithms and other functions that take only some numbers */

  uint32_t operations;
  bool has_sum;
};

/* These return NULL for what real arithmetic has no word for, or if the formula is too large. */
const Formula *formula_leaf(Exec *x, FloatFormat f, Term number);
const Formula *formula_negate(Exec *x, const Formula *a);
const Formula *formula_of(const Calc *c, const Formula *const operands[3]);

/* The root of a product with one unknown taken out of it, sqrt(a * a * b) as |a| * sqrt(b); or NULL. */
const Formula *formula_out_of_root(Exec *x, FloatFormat f, const Formula *root);

/* The value of the folded form. Passes fold a quotient of constants in several ways. */
typedef enum { FOLD_FACTOR, FOLD_DIVISOR, FOLD_INVERTED_DIVISOR, FOLD_RECIPROCALS, FOLD_COUNT } Folding;
Residue formula_folded(Exec *x, FloatFormat f, const Formula *a, Folding folding);
Residue residue_negate(Residue a);
