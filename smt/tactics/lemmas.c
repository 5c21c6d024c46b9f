/* What is cheap to say of a product or a quotient. */
#include "smt/tactics/lemmas.h"

#include "smt/float/float.h"

typedef struct {
  Smt *smt;
  Arena *arena;
  TermVec *lemmas;
  Term zero, one, ones;
} LemmaWriter;

static void always(LemmaWriter *w, Term fact) { VEC_PUSH(w->arena, w->lemmas, fact); }
static void when(LemmaWriter *w, Term condition, Term fact) { always(w, smt_implies(w->smt, condition, fact)); }
static void when_equal(LemmaWriter *w, Term a, Term b, Term r, Term value) {
  when(w, smt_eq(w->smt, a, b), smt_eq(w->smt, r, value));
}

static Term below_lowest_bit(LemmaWriter *w, Term a) {
  return smt_and(w->smt, smt_not(w->smt, a), smt_sub(w->smt, a, w->one));
}

static Term magnitude(Smt *s, Term a) { return smt_ite(s, smt_sign(s, a), smt_neg(s, a), a); }

/* Said once for each order of the factors. */
static void product(LemmaWriter *w, Term a, Term b, Term r) {
  Smt *s = w->smt;
  when_equal(w, a, w->one, r, b);
  when_equal(w, a, w->ones, r, smt_neg(s, b));
  always(w, smt_is_zero(s, smt_and(s, r, below_lowest_bit(w, a))));
  when(w, smt_bit(s, a, 0), smt_eq(s, below_lowest_bit(w, r), below_lowest_bit(w, b)));
}

static void product_overflow(LemmaWriter *w, Term a, Term b, Term r, bool sign) {
  Smt *s = w->smt;
  when(w, smt_ule(s, a, w->one), smt_not(s, r));
  if (sign) when_equal(w, a, w->ones, r, smt_is_int_min(s, b));
}

static void quotient(LemmaWriter *w, Term a, Term b, Term r) {
  Smt *s = w->smt;
  when_equal(w, b, w->zero, r, w->ones);
  when_equal(w, b, w->one, r, a);
  when(w, smt_ult(s, w->one, b), smt_ule(s, r, smt_lshr(s, a, w->one)));
  always(w, smt_eq(s, smt_ult(s, a, b), smt_is_zero(s, r)));
  when(w, smt_and(s, smt_ule(s, b, a), smt_ult(s, smt_sub(s, a, b), b)), smt_eq(s, r, w->one));
}

static void remainder_of(LemmaWriter *w, Term a, Term b, Term r) {
  Smt *s = w->smt;
  Term mask = smt_sub(s, b, w->one);
  always(w, smt_ule(s, r, mask));
  when(w, smt_ule(s, a, mask), smt_eq(s, r, a));
  when(w, smt_ule(s, b, a), smt_ule(s, r, smt_sub(s, a, b)));
  when(w, smt_and(s, smt_ule(s, b, a), smt_ult(s, smt_sub(s, a, b), b)), smt_eq(s, r, smt_sub(s, a, b)));
  always(w, smt_is_zero(s, smt_and(s, smt_xor(s, r, a), below_lowest_bit(w, b))));
}

/* Signed division is unsigned division of the magnitudes, and so shares its lemmas. */
static void signed_division(LemmaWriter *w, Op op, Term a, Term b, Term r) {
  Smt *s = w->smt;
  Term size = (op == OP_SDIV ? smt_udiv : smt_urem)(s, magnitude(s, a), magnitude(s, b));
  Term negative = op == OP_SDIV ? smt_xor(s, smt_sign(s, a), smt_sign(s, b)) : smt_sign(s, a);
  always(w, smt_eq(s, r, smt_ite(s, negative, smt_neg(s, size), size)));
}

static void float_operation(LemmaWriter *w, uint32_t aux, const Term args[3], Term r) {
  Term facts[FLOAT_LEMMA_COUNT];
  float_lemmas(w->smt, aux, args[0], args[1], args[2], r, facts);
  for (FloatLemma kind = 0; kind < FLOAT_LEMMA_COUNT; kind++)
    always(w, facts[kind]);
}

void lemmas_append(Smt *s, Arena *arena, TermVec *lemmas, const FlatNode *node, const Term args[3], Term result) {
  uint32_t width = smt_width(s, args[0]);
  LemmaWriter w = {s, arena, lemmas, smt_zero(s, width), smt_const(s, width, 1), smt_ones(s, width)};
  if (width == 1 && node->op != OP_FLOAT) return;
  switch (node->op) {
  case OP_FLOAT: float_operation(&w, node->aux, args, result); break;
  case OP_MUL:
    for (uint32_t k = 0; k < 2; k++)
      product(&w, args[k], args[1 - k], result);
    break;
  case OP_UMULO:
  case OP_SMULO:
    for (uint32_t k = 0; k < 2; k++)
      product_overflow(&w, args[k], args[1 - k], result, node->op == OP_SMULO);
    break;
  case OP_UDIV: quotient(&w, args[0], args[1], result); break;
  case OP_UREM: remainder_of(&w, args[0], args[1], result); break;
  case OP_SDIV:
  case OP_SREM: signed_division(&w, node->op, args[0], args[1], result); break;
  default: break;
  }
}
