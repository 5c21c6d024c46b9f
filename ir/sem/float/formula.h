/* Expressions as real arithmetic, to tell whether two of them are algebraically equivalent.
 *
 * A formula's value is a rational function (real.h) whose atoms are the unknown numbers, their fractional powers and
 * their functions. Two formulas with one value are equal wherever both are defined (domain.h). */
#pragma once

#include "ir/sem/float/calc.h"
#include "ir/sem/float/real.h"

/* The last operation as it stands, whatever the algebra makes of it. */
typedef struct {
  MathOp op; /* MATH_COPY for a leaf */
  const Formula *operands[3];
  double literal;     /* of a constant leaf */
  bool unsigned_leaf; /* its sign bit is clear */
} WrittenOp;

typedef VEC(const WrittenOp *) WrittenOpVec;

/* A product of constants, folded as floats: times / over, or with a reciprocal for each divisor. */
typedef struct {
  Term times, over, by_reciprocals;
} Scale;

struct Formula {
  RealExpr value;

  /* The same with its constants folded as floats, as a pass would: core * scale + offset. A constant has no core. */
  RealExpr core;
  Scale scale;
  Term offset;

  /* Where the value is a power or a function's result. `base` is NULL otherwise. */
  MathOp function;
  const Formula *base, *exponent;

  TermVec leaves; /* the unknown numbers, sorted, each as often as it occurs */

  WrittenOp written;
  WrittenOpVec restricted; /* its operations that take only some numbers */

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
RealExpr formula_folded(Exec *x, FloatFormat f, const Formula *a, Folding folding);

/* The value of base^exponent for an exponent that has no constant part. */
RealExpr formula_power_value(RealTable *table, RealExpr base, RealExpr exponent);

/* Both sides share it. */
RealTable *formula_table(Exec *x);
