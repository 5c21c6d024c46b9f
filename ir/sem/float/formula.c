#include "ir/sem/float/formula.h"

#include <math.h>

#include "ir/sem/float/sets.h"
#include "support/hash.h"
#include "support/util.h"

#define PRIME (UINT64_MAX - 58)

enum { MAX_LEAVES = 512, MAX_POWER = 1024 };

static Residue plus(Residue a, Residue b) { return (Residue)(((unsigned __int128)a + b) % PRIME); }
static Residue times(Residue a, Residue b) { return (Residue)((unsigned __int128)a * b % PRIME); }
Residue residue_negate(Residue a) { return a ? PRIME - a : 0; }

static Residue to_the(Residue a, int64_t exponent) {
  Residue result = 1;
  for (uint64_t rest = exponent < 0 ? PRIME - 1 + (uint64_t)exponent : (uint64_t)exponent; rest; rest /= 2) {
    if (rest & 1) result = times(result, a);
    a = times(a, a);
  }
  return result;
}

static Residue of_double(double value) {
  int exponent;
  Residue size = (Residue)ldexp(frexp(fabs(value), &exponent), 53);
  while (size && size % 2 == 0 && exponent < 53) {
    size /= 2;
    exponent++;
  }
  size = times(size, to_the(2, exponent - 53));
  return value < 0 ? residue_negate(size) : size;
}

static Residue unknown(uint64_t name, Residue a, Residue b) { return hash_add(hash_add(hash_mix(name), a), b) % PRIME; }

typedef struct {
  Exec *x;
  FloatFormat f;
} Algebra;

static Term number(const Algebra *g, double value) { return float_from_double(g->x->smt, g->f, value); }
static Term fold(const Algebra *g, FloatKind kind, Term a, Term b) { return float_binary(g->x->smt, kind, g->f, a, b); }
static bool is_zero(const Algebra *g, Term a) { return smt_is_true(g->x->smt, float_is_zero(g->x->smt, g->f, a)); }
static bool is_constant(const Formula *a) { return !a->leaves.count && !a->core; }

static Scale scale_of(const Algebra *g, Term a) { return (Scale){a, number(g, 1), a}; }
static Term scale_value(const Algebra *g, Scale a) { return fold(g, FLOAT_DIV, a.times, a.over); }

static Scale scale_product(const Algebra *g, FloatKind kind, Scale a, Scale b) {
  if (kind == FLOAT_DIV) b = (Scale){b.over, b.times, fold(g, FLOAT_DIV, number(g, 1), b.by_reciprocals)};
  return (Scale){fold(g, FLOAT_MUL, a.times, b.times), fold(g, FLOAT_MUL, a.over, b.over),
                 fold(g, FLOAT_MUL, a.by_reciprocals, b.by_reciprocals)};
}

static Formula *fresh(const Algebra *g, Residue value) {
  Formula *result = ARENA_NEW(g->x->arena, Formula);
  *result = (Formula){.value = value, .core = value, .scale = scale_of(g, number(g, 1)), .offset = number(g, 0)};
  return result;
}

static TermVec merged(const Algebra *g, TermVec left, TermVec right, bool repeats) {
  TermVec all = {0};
  for (uint32_t i = 0, k = 0; i < left.count || k < right.count;) {
    bool from_left = k == right.count || (i < left.count && left.items[i] < right.items[k]);
    Term next = from_left ? left.items[i++] : right.items[k++];
    if (repeats || !all.count || VEC_LAST(&all) != next) VEC_PUSH(g->x->arena, &all, next);
  }
  return all;
}

/* A formula made of those two; the second may be NULL. */
static Formula *joined(const Algebra *g, Residue value, const Formula *a, const Formula *b) {
  Formula *result = fresh(g, value);
  result->leaves = merged(g, a->leaves, b ? b->leaves : (TermVec){0}, true);
  result->operations = 1 + a->operations + (b ? b->operations : 0);
  result->has_sum = a->has_sum || (b && b->has_sum);
  return result;
}

const Formula *formula_leaf(Exec *x, FloatFormat f, Term a) {
  Smt *s = x->smt;
  Algebra g = {x, f};
  double value;
  if (is_zero(&g, a)) a = number(&g, 0); /* whose sign may be a choice */
  if (float_get_double(s, f, a, &value)) {
    if (!isfinite(value)) return NULL;
    Formula *constant = fresh(&g, of_double(value));
    constant->core = 0;
    constant->offset = a;
    return constant;
  }
  a = float_any_zero(s, f, a);
  Term sign = smt_sign(s, a);
  bool negated = smt_op(s, sign) == OP_NOT || smt_is_true(s, sign);
  a = set_name(x, negated ? float_neg(s, a) : a);
  Formula *leaf = fresh(&g, unknown(MATH_COPY, a, f.fraction));
  VEC_PUSH(x->arena, &leaf->leaves, a);
  return negated ? formula_negate(x, leaf) : leaf;
}

static const Formula *constant(const Algebra *g, double value) { return formula_leaf(g->x, g->f, number(g, value)); }

const Formula *formula_negate(Exec *x, const Formula *a) {
  Formula *result = arena_copy(x->arena, a, sizeof *a);
  result->value = residue_negate(a->value);
  result->scale.times = float_neg(x->smt, a->scale.times);
  result->scale.by_reciprocals = float_neg(x->smt, a->scale.by_reciprocals);
  result->offset = float_neg(x->smt, a->offset);
  result->base = NULL;
  return result;
}

/* It fails where a constant overflows or underflows. */
static bool fold_constants(const Algebra *g, const Formula *a, Folding folding, Residue *value) {
  Smt *s = g->x->smt;
  Term divisor = fold(g, FLOAT_DIV, a->scale.over, a->scale.times);
  Term ways[FOLD_COUNT] = {scale_value(g, a->scale), divisor, fold(g, FLOAT_DIV, number(g, 1), divisor),
                           a->scale.by_reciprocals};
  double scale, offset;
  if (!smt_is_true(s, float_is_normal(s, g->f, ways[folding])) || !float_get_double(s, g->f, ways[folding], &scale) ||
      !float_get_double(s, g->f, a->offset, &offset) || !isfinite(offset))
    return false;
  *value = plus(times(a->core, to_the(of_double(scale), folding == FOLD_DIVISOR ? -1 : 1)), of_double(offset));
  return true;
}

Residue formula_folded(Exec *x, FloatFormat f, const Formula *a, Folding folding) {
  Residue value;
  return fold_constants(&(Algebra){x, f}, a, folding, &value) ? value : a->value;
}

static const Formula *sum(const Algebra *g, const Formula *a, const Formula *b) {
  Formula *result = joined(g, plus(a->value, b->value), a, b);
  result->has_sum = true;
  result->offset = fold(g, FLOAT_ADD, a->offset, b->offset);
  if (!a->core || !b->core || a->core == b->core) {
    result->core = a->core ? a->core : b->core;
    result->scale = a->core ? a->scale : b->scale;
    if (a->core == b->core)
      result->scale = scale_of(g, fold(g, FLOAT_ADD, scale_value(g, a->scale), scale_value(g, b->scale)));
    return result;
  }
  Formula left = *a, right = *b;
  left.offset = right.offset = number(g, 0);
  Residue cores[2];
  if (fold_constants(g, &left, FOLD_FACTOR, &cores[0]) && fold_constants(g, &right, FOLD_FACTOR, &cores[1]))
    result->core = plus(cores[0], cores[1]);
  else
    result->offset = number(g, 0);
  return result;
}

/* A product or a quotient, with no regard for powers. */
static Formula *plain_product(const Algebra *g, FloatKind kind, const Formula *a, const Formula *b) {
  int64_t exponent = kind == FLOAT_DIV ? -1 : 1;
  Formula *result = joined(g, times(a->value, to_the(b->value, exponent)), a, b);
  if (is_constant(b)) {
    result->core = a->core;
    result->scale = scale_product(g, kind, a->scale, scale_of(g, b->offset));
    result->offset = fold(g, kind, a->offset, b->offset);
  } else if (b->core && is_zero(g, b->offset) && (!a->core || is_zero(g, a->offset))) {
    result->core = times(a->core ? a->core : 1, to_the(b->core, exponent));
    result->scale = scale_product(g, kind, a->core ? a->scale : scale_of(g, a->offset), b->scale);
  }
  return result;
}

static bool whole_number(const Algebra *g, const Formula *a, int64_t *n) {
  double value;
  if (a->core || !float_get_double(g->x->smt, g->f, a->offset, &value) || !(fabs(value) <= MAX_POWER)) return false;
  *n = (int64_t)value;
  return (double)*n == value && of_double(value) == a->value;
}

/* b^-e and (1 / b)^e are both 1 / b^e, so one of the four stands for all. */
static Residue fractional_power(Residue base, Residue exponent) {
  Residue inverse = to_the(base, -1), opposite = residue_negate(exponent);
  Residue power = unknown(MATH_POW, min_u64(base, inverse), min_u64(exponent, opposite));
  return exponent && base != 1 ? to_the(power, (inverse < base) != (opposite < exponent) ? -1 : 1) : 1;
}

/* b^(n + e) is b^n * b^e for the whole part n of the exponent's constant. */
static const Formula *power(const Algebra *g, const Formula *base, const Formula *exponent) {
  int64_t n = 0;
  double offset;
  if (float_get_double(g->x->smt, g->f, exponent->offset, &offset) && fabs(offset) <= MAX_POWER && offset != -0.5)
    n = (int64_t)floor(offset);
  if (!base->value) return NULL;
  Residue fractional = fractional_power(base->value, plus(exponent->value, of_double((double)-n)));
  Formula *result = joined(g, times(to_the(base->value, n), fractional), base, exponent);
  result->function = MATH_POW;
  result->base = base;
  result->exponent = exponent;
  return result;
}

static bool is_power(const Formula *a) { return a->base && a->function == MATH_POW; }

/* b^e * b^f is b^(e + f), and a^e * b^e is (a * b)^e, wherever the left side is a real number. */
static const Formula *product(const Algebra *g, FloatKind kind, const Formula *a, const Formula *b) {
  int64_t n;
  if (kind == FLOAT_DIV && !b->value) return NULL;
  if (is_power(a) && is_power(b) && a->base->value == b->base->value)
    return power(g, a->base, sum(g, a->exponent, kind == FLOAT_DIV ? formula_negate(g->x, b->exponent) : b->exponent));
  if (is_power(a) && is_power(b) && a->exponent->value == b->exponent->value && !whole_number(g, a->exponent, &n))
    return power(g, plain_product(g, kind, a->base, b->base), a->exponent);
  return kind == FLOAT_MUL && is_constant(a) ? plain_product(g, kind, b, a) : plain_product(g, kind, a, b);
}

/* The base of exp, exp2 or exp10, or of the logarithm that undoes it. */
static const Formula *natural_base(const Algebra *g, MathOp op) {
  if (op == MATH_EXP || op == MATH_LOG) return fresh(g, unknown(MATH_EXP, 0, 0));
  return constant(g, op == MATH_EXP2 || op == MATH_LOG2 ? 2 : 10);
}

/* Whether outer(inner(a)) is a wherever it is a real number. */
static bool undoes(MathOp outer, MathOp inner) {
  static const MathOp pairs[][2] = {{MATH_TAN, MATH_ATAN},   {MATH_SIN, MATH_ASIN},   {MATH_COS, MATH_ACOS},
                                    {MATH_SINH, MATH_ASINH}, {MATH_ASINH, MATH_SINH}, {MATH_COSH, MATH_ACOSH},
                                    {MATH_TANH, MATH_ATANH}, {MATH_ATANH, MATH_TANH}, {MATH_EXP, MATH_LOG},
                                    {MATH_EXP2, MATH_LOG2},  {MATH_EXP10, MATH_LOG10}};
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
    if (pairs[i][0] == outer && pairs[i][1] == inner) return true;
  return false;
}

static bool is_exponential(const Algebra *g, const Formula *a) {
  if (!is_power(a) || a->base->leaves.count) return false;
  return a->base->core || smt_is_false(g->x->smt, smt_sign(g->x->smt, a->base->offset));
}

static bool positive_constant(const Algebra *g, const Formula *a, double *value) {
  return is_constant(a) && float_get_double(g->x->smt, g->f, a->offset, value) && *value > 0 &&
         of_double(*value) == a->value;
}

/* That of a constant is folded. */
static const Formula *logarithm(const Algebra *g, MathOp op, const Formula *a) {
  double value;
  if (a->value == natural_base(g, op)->value) return constant(g, 1);
  if (a->value == natural_base(g, MATH_EXP)->value) a = constant(g, M_E);
  if (!positive_constant(g, a, &value)) return joined(g, unknown(op, a->value, 0), a, NULL);
  return constant(g, (op == MATH_LOG ? log : op == MATH_LOG2 ? log2 : log10)(value));
}

static const Formula *function(const Algebra *g, MathOp op, const Formula *a) {
  if (a->base && undoes(op, a->function)) {
    Formula *result = arena_copy(g->x->arena, a->base, sizeof *a);
    result->operations += 2;
    result->has_sum = true; /* it asks for the same flags as a cancellation does */
    return result;
  }
  if (op >= MATH_EXP && op <= MATH_EXP10) return power(g, natural_base(g, op), a);
  if (op >= MATH_LOG && op <= MATH_LOG10 && is_power(a))
    return plain_product(g, FLOAT_MUL, a->exponent, logarithm(g, op, a->base));
  Residue value = unknown(op, a->value, 0);
  if (op == MATH_TAN) value = times(unknown(MATH_SIN, a->value, 0), to_the(unknown(MATH_COS, a->value, 0), -1));
  if (op == MATH_TANH) value = times(unknown(MATH_SINH, a->value, 0), to_the(unknown(MATH_COSH, a->value, 0), -1));
  Formula *result = joined(g, value, a, NULL);
  result->function = op;
  result->base = a;
  return result;
}

/* (b^e)^f is b^(e * f) for a positive b, and a constant base that has no function of its own becomes 2. */
static const Formula *raised(const Algebra *g, const Formula *a, const Formula *exponent) {
  if (!exponent) return NULL;
  if (is_exponential(g, a)) return power(g, a->base, plain_product(g, FLOAT_MUL, a->exponent, exponent));
  double base;
  if (!positive_constant(g, a, &base) || base == 10 || is_constant(exponent)) return power(g, a, exponent);
  return power(g, constant(g, 2), plain_product(g, FLOAT_MUL, exponent, logarithm(g, MATH_LOG2, a)));
}

const Formula *formula_out_of_root(Exec *x, FloatFormat f, const Formula *root) {
  Algebra g = {x, f};
  if (!is_power(root) || root->exponent->value != of_double(0.5)) return NULL;
  const TermVec *leaves = &root->base->leaves;
  for (uint32_t i = 1; i < leaves->count; i++) {
    if (leaves->items[i] != leaves->items[i - 1]) continue;
    const Formula *twice = formula_leaf(x, f, leaves->items[i]),
                  *size = formula_leaf(x, f, float_abs(x->smt, leaves->items[i]));
    Residue rest = times(root->base->value, to_the(twice->value, -2));
    Formula *result = joined(&g, times(size->value, fractional_power(rest, of_double(0.5))), size, root);
    result->divisors = root->divisors;
    result->partials = root->partials;
    return result;
  }
  return NULL;
}

static const Formula *build(const Algebra *g, const Calc *c, const Formula *a, const Formula *b,
                            const Formula *addend) {
  switch (c->op) {
  case MATH_ADD: return sum(g, a, b);
  case MATH_SUB: return sum(g, a, formula_negate(g->x, b));
  case MATH_MUL: return product(g, FLOAT_MUL, a, b);
  case MATH_DIV: return product(g, FLOAT_DIV, a, b);
  case MATH_FMA:
  case MATH_MULADD: return sum(g, plain_product(g, FLOAT_MUL, a, b), addend);
  case MATH_SQRT: return raised(g, a, constant(g, 0.5));
  case MATH_POW:
  case MATH_POWI: return raised(g, a, b);
  case MATH_LDEXP: return plain_product(g, FLOAT_MUL, a, power(g, constant(g, 2), b));
  case MATH_HYPOT:
    return raised(g, sum(g, plain_product(g, FLOAT_MUL, a, a), plain_product(g, FLOAT_MUL, b, b)), constant(g, 0.5));
  default: return c->op > MATH_HYPOT ? function(g, c->op, a) : NULL;
  }
}

static bool is_partial(const Algebra *g, MathOp op, const Formula *const operands[3]) {
  int64_t n;
  if (!operands[0]->leaves.count) return false;
  if (op == MATH_POW) return !whole_number(g, operands[1], &n);
  return op == MATH_SQRT || op == MATH_HYPOT || op == MATH_ASIN || op == MATH_ACOS || op == MATH_ACOSH ||
         op == MATH_ATANH || (op >= MATH_LOG && op <= MATH_LOG1P);
}

static const Formula *divisor_of(const Algebra *g, MathOp op, const Formula *const operands[3]) {
  double exponent;
  if (op == MATH_DIV) return operands[1];
  if (op == MATH_POW || op == MATH_POWI) return positive_constant(g, operands[1], &exponent) ? NULL : operands[0];
  return op == MATH_TAN || op == MATH_TANH ? operands[0] : NULL;
}

/* This follows the operations as they stand, whatever the algebra makes of them. */
static const Formula *with_domain(const Algebra *g, const Calc *c, const Formula *a, const Formula *const operands[3]) {
  Formula *result = arena_copy(g->x->arena, a, sizeof *a);
  const Formula *divisor = divisor_of(g, c->op, operands);
  result->divisors = divisor ? divisor->leaves : (TermVec){0};
  result->partials = (TermVec){0};
  if (is_partial(g, c->op, operands)) VEC_PUSH(g->x->arena, &result->partials, set_name(g->x, c->outcome.number));
  for (uint32_t i = 0; i < c->call->count; i++) {
    result->divisors = merged(g, result->divisors, operands[i]->divisors, false);
    result->partials = merged(g, result->partials, operands[i]->partials, false);
  }
  return result;
}

const Formula *formula_of(const Calc *c, const Formula *const operands[3]) {
  uint32_t leaves = 0;
  for (uint32_t i = 0; i < c->call->count; i++) {
    if (!operands[i]) return NULL;
    if (operands[i]->partials.count > MAX_LEAVES) return NULL;
    leaves += operands[i]->leaves.count;
  }
  Algebra g = {c->x, c->format};
  const Formula *result = leaves <= MAX_LEAVES ? build(&g, c, operands[0], operands[1], operands[2]) : NULL;
  return result ? with_domain(&g, c, result, operands) : NULL;
}
