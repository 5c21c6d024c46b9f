/* Facts about a result that cost a few comparisons. Rounding is monotonic, so a bound on the exact result that is
 * itself a float is a bound on the rounded one. */
#include "smt/float/build.h"
#include "smt/float/special.h"

typedef struct {
  Smt *s;
  FloatOp op;
  Term result, facts[FLOAT_LEMMA_COUNT];
} FloatLemmas;

static void state_as(FloatLemmas *l, FloatLemma kind, Term fact) {
  l->facts[kind] = smt_and(l->s, l->facts[kind], fact);
}
static void state(FloatLemmas *l, Term fact) { state_as(l, LEMMA_SIZE, fact); }
static void state_if(FloatLemmas *l, Term condition, Term fact) { state(l, smt_implies(l->s, condition, fact)); }

static Term no_larger(Smt *s, Term a, Term b) { return smt_ule(s, float_magnitude(s, a), float_magnitude(s, b)); }
static Term same_size(Smt *s, Term a, Term b) { return smt_eq(s, float_magnitude(s, a), float_magnitude(s, b)); }
static Term is_nothing(Smt *s, Term a) { return smt_is_zero(s, float_magnitude(s, a)); }
static Term constant(const FloatLemmas *l, int32_t exponent) {
  return float_power_of_two(l->s, l->op.format, exponent);
}
static void state_sign(FloatLemmas *l, Term sign) {
  state_as(l, LEMMA_CLASS, smt_eq(l->s, smt_sign(l->s, l->result), sign));
}

/* The size of a finite `a` is below 2^(order + 1), and that of a normal one at least 2^order. */
static Term order(Smt *s, FloatFormat f, Term a) {
  return smt_sub(s, smt_zext(s, float_exponent(s, f, a), FLOAT_SCALE_BITS + 1),
                 smt_const_signed(s, FLOAT_SCALE_BITS + 1, format_bias(f)));
}

static Term plus(Smt *s, Term a, int32_t b) { return smt_add(s, a, smt_const_signed(s, smt_width(s, a), b)); }

/* Where `condition` holds, the exact result is at most 2^bound in size. */
static void state_at_most(FloatLemmas *l, Term condition, Term bound) {
  Smt *s = l->s;
  FloatFormat f = l->op.format;
  Term tiny = no_larger(s, l->result, constant(l, 1 - format_bias(f)));
  state_as(l, LEMMA_EXPONENT, smt_implies(s, condition, smt_or(s, tiny, smt_sle(s, order(s, f, l->result), bound))));
}

/* Where `condition` holds, the exact result is at least 2^bound in size. */
static void state_at_least(FloatLemmas *l, Term condition, Term bound) {
  Smt *s = l->s;
  FloatFormat f = l->op.format;
  Term huge = l->op.rounding <= ROUND_NEAREST_AWAY ? float_infinity(s, f) : constant(l, format_bias(f));
  Term large = smt_or(s, no_larger(s, huge, l->result), smt_sle(s, bound, order(s, f, l->result)));
  state_as(l, LEMMA_EXPONENT, smt_implies(s, condition, large));
}

static Term is_normal(const FloatLemmas *l, Term a) {
  return smt_is_nonzero(l->s, float_exponent(l->s, l->op.from, a));
}

static void add(FloatLemmas *l, Term a, Term b) {
  Smt *s = l->s;
  Term r = l->result, swap = no_larger(s, a, b), opposite = smt_xor(s, smt_sign(s, a), smt_sign(s, b));
  Term large = smt_ite(s, swap, b, a), small = smt_ite(s, swap, a, b);
  Term cancels = smt_and(s, opposite, same_size(s, a, b));
  state_sign(l, smt_ite(s, cancels, smt_bool(s, l->op.rounding == ROUND_DOWN), smt_sign(s, large)));
  state(l, smt_eq(s, is_nothing(s, r), smt_or(s, cancels, is_nothing(s, large))));
  state_if(l, is_nothing(s, small), same_size(s, r, large));
  state(l, smt_ite(s, opposite, no_larger(s, r, large), no_larger(s, large, r)));
  state_at_most(l, smt_bool(s, true), plus(s, order(s, l->op.from, large), 2));
}

/* A product by `factor`, or a quotient, against the other operand. */
static void scaled(FloatLemmas *l, Term a, Term factor, bool inverse) {
  Smt *s = l->s;
  Term low = no_larger(s, factor, constant(l, 0)), high = no_larger(s, constant(l, 0), factor);
  state_if(l, inverse ? high : low, no_larger(s, l->result, a));
  state_if(l, inverse ? low : high, no_larger(s, a, l->result));
}

static void multiply(FloatLemmas *l, Term a, Term b) {
  Smt *s = l->s;
  Term total = smt_add(s, order(s, l->op.from, a), order(s, l->op.from, b));
  state_sign(l, smt_xor(s, smt_sign(s, a), smt_sign(s, b)));
  scaled(l, a, b, false);
  scaled(l, b, a, false);
  state_at_most(l, smt_bool(s, true), plus(s, total, 2));
  state_at_least(l, smt_and(s, is_normal(l, a), is_normal(l, b)), total);
}

static void divide(FloatLemmas *l, Term a, Term b) {
  Smt *s = l->s;
  Term difference = smt_sub(s, order(s, l->op.from, a), order(s, l->op.from, b));
  state_sign(l, smt_xor(s, smt_sign(s, a), smt_sign(s, b)));
  scaled(l, a, b, true);
  state_if(l, no_larger(s, a, b), no_larger(s, l->result, constant(l, 0)));
  state_if(l, no_larger(s, b, a), no_larger(s, constant(l, 0), l->result));
  state_at_most(l, is_normal(l, b), plus(s, difference, 1));
  state_at_least(l, is_normal(l, a), plus(s, difference, -1));
}

static void modulo(FloatLemmas *l, Term a, Term b) {
  Smt *s = l->s;
  state_sign(l, smt_sign(s, a));
  state(l, smt_not(s, no_larger(s, b, l->result)));
  state(l, smt_or(s, no_larger(s, b, a), same_size(s, l->result, a)));
  state_if(l, same_size(s, a, b), is_nothing(s, l->result));
}

static void fused(FloatLemmas *l, Term a, Term b, Term c) {
  Smt *s = l->s;
  Term r = l->result, sign = smt_xor(s, smt_sign(s, a), smt_sign(s, b)), alike = smt_eq(s, sign, smt_sign(s, c));
  Term no_product = smt_or(s, is_nothing(s, a), is_nothing(s, b));
  state_if(l, alike, smt_and(s, smt_eq(s, smt_sign(s, r), sign), no_larger(s, c, r)));
  state_if(l, smt_and(s, is_nothing(s, c), smt_not(s, no_product)), smt_eq(s, smt_sign(s, r), sign));
  Term zero = float_with_sign(s, c, smt_ite(s, alike, sign, smt_bool(s, l->op.rounding == ROUND_DOWN)));
  state_if(l, no_product, smt_eq(s, r, smt_ite(s, is_nothing(s, c), zero, c)));
}

static void root(FloatLemmas *l, Term a) {
  Smt *s = l->s;
  Term r = l->result, one = constant(l, 0);
  Term half = smt_ashr(s, order(s, l->op.from, a), smt_const(s, FLOAT_SCALE_BITS + 1, 1));
  state_sign(l, smt_bool(s, false));
  state_if(l, no_larger(s, a, one), smt_and(s, no_larger(s, a, r), no_larger(s, r, one)));
  state_if(l, no_larger(s, one, a), smt_and(s, no_larger(s, one, r), no_larger(s, r, a)));
  state(l, no_larger(s, constant(l, (format_least_exponent(l->op.format) - 1) / 2), r));
  state_at_most(l, smt_bool(s, true), plus(s, half, 1));
  state_at_least(l, is_normal(l, a), half);
}

static void scale(FloatLemmas *l, Term a, Term b) {
  Smt *s = l->s;
  Term total = smt_add(s, order(s, l->op.from, a), smt_sext(s, b, FLOAT_SCALE_BITS + 1));
  state_sign(l, smt_sign(s, a));
  state_if(l, smt_sle(s, b, smt_zero(s, FLOAT_SCALE_BITS)), no_larger(s, l->result, a));
  state_if(l, smt_not(s, smt_sign(s, b)), no_larger(s, a, l->result));
  state_at_most(l, smt_bool(s, true), plus(s, total, 1));
  state_at_least(l, is_normal(l, a), total);
}

/* The circuit of a conversion is one shifter, and many proofs about conversions need all of it. */
static void conversion(FloatLemmas *l, Term a) {
  Smt *s = l->s;
  FloatOp op = l->op;
  state_sign(l, op.kind == FLOAT_FROM_UNSIGNED ? smt_bool(s, false) : smt_sign(s, a));
  if (float_takes_int(op) || (op.kind == FLOAT_CONVERT && format_contains(op.format, op.from)))
    state_as(l, LEMMA_CLASS, smt_not(s, is_nothing(s, l->result)));
  state_as(l, LEMMA_EXPONENT, smt_eq(s, l->result, float_circuit(s, float_aux(op), a, NO_TERM, NO_TERM)));
}

void float_lemmas(Smt *s, uint32_t aux, Term a, Term b, Term c, Term result, Term lemmas[FLOAT_LEMMA_COUNT]) {
  FloatOp op = float_op(aux);
  FloatLemmas l = {s, op, result, {0}};
  for (FloatLemma kind = 0; kind < FLOAT_LEMMA_COUNT; kind++)
    lemmas[kind] = l.facts[kind] = smt_bool(s, true);
  switch (op.kind) {
  case FLOAT_ADD: add(&l, a, b); break;
  case FLOAT_MUL: multiply(&l, a, b); break;
  case FLOAT_DIV: divide(&l, a, b); break;
  case FLOAT_REM: modulo(&l, a, b); break;
  case FLOAT_FMA: fused(&l, a, b, c); break;
  case FLOAT_SQRT: root(&l, a); break;
  case FLOAT_SCALE: scale(&l, a, b); break;
  case FLOAT_TO_INT:
  case FLOAT_WITH_NAN:
  case FLOAT_WITH_ZERO: lemmas[LEMMA_EXPONENT] = smt_eq(s, result, float_circuit(s, aux, a, b, c)); return;
  default: conversion(&l, a); break;
  }
  Special special = float_special(s, op, a, b, c);
  lemmas[LEMMA_NAN] = smt_eq(s, special.nan, smt_not(s, no_larger(s, result, float_infinity(s, op.format))));
  lemmas[LEMMA_CLASS] = smt_ite(s, special.applies, smt_eq(s, result, special.result), l.facts[LEMMA_CLASS]);
  for (FloatLemma kind = LEMMA_SIZE; kind < FLOAT_LEMMA_COUNT; kind++)
    lemmas[kind] = smt_or(s, special.applies, l.facts[kind]);
}
