#include "ir/sem/float/formula.h"

#include <math.h>

#include "ir/sem/float/domain.h"
#include "ir/sem/float/sets.h"
#include "support/util.h"

enum { MAX_LEAVES = 512, MAX_OPERATIONS = 4096, MAX_POWER = 1024 };

/* An atom's name is the MathOp of its function, or for an unknown number this plus the length of its fraction. */
enum { NAME_OF_LEAF = MATH_COPY };

typedef struct {
  Exec *x;
  FloatFormat f;
} Algebra;

RealTable *formula_table(Exec *x) {
  if (!x->world->caches->reals) x->world->caches->reals = real_table_new(x->world->arena);
  return x->world->caches->reals;
}

static RealExpr plus(const Algebra *g, RealExpr a, RealExpr b) { return real_add(formula_table(g->x), a, b); }
static RealExpr times(const Algebra *g, RealExpr a, RealExpr b) { return real_multiply(formula_table(g->x), a, b); }
static RealExpr to_the(const Algebra *g, RealExpr a, int64_t n) {
  return real_power(formula_table(g->x), a, (int32_t)n);
}
static RealExpr of_double(const Algebra *g, double value) { return real_constant(formula_table(g->x), value); }
static RealExpr applied(const Algebra *g, MathOp op, RealExpr a) { return real_atom(formula_table(g->x), op, a, 0); }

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

static Formula *fresh(const Algebra *g, RealExpr value) {
  Formula *result = ARENA_NEW(g->x->arena, Formula);
  *result = (Formula){.value = value, .core = value, .scale = scale_of(g, number(g, 1)), .offset = number(g, 0)};
  return result;
}

static TermVec merged(const Algebra *g, TermVec left, TermVec right) {
  TermVec all = {0};
  for (uint32_t i = 0, k = 0; i < left.count || k < right.count;) {
    bool from_left = k == right.count || (i < left.count && left.items[i] < right.items[k]);
    VEC_PUSH(g->x->arena, &all, from_left ? left.items[i++] : right.items[k++]);
  }
  return all;
}

/* A formula made of those two; the second may be NULL. */
static Formula *joined(const Algebra *g, RealExpr value, const Formula *a, const Formula *b) {
  Formula *result = fresh(g, value);
  result->leaves = merged(g, a->leaves, b ? b->leaves : (TermVec){0});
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
    Formula *constant = fresh(&g, of_double(&g, value));
    constant->core = 0;
    constant->offset = a;
    constant->written = (WrittenOp){.op = MATH_COPY, .literal = value};
    return constant;
  }
  a = float_any_zero(s, f, a);
  Term sign = smt_sign(s, a);
  bool negated = smt_op(s, sign) == OP_NOT || smt_is_true(s, sign);
  a = set_name(x, negated ? float_neg(s, a) : a);
  Formula *leaf = fresh(&g, real_atom(formula_table(x), NAME_OF_LEAF + f.fraction, a, 0));
  leaf->written = (WrittenOp){.op = MATH_COPY, .unsigned_leaf = smt_is_const(s, sign)};
  VEC_PUSH(x->arena, &leaf->leaves, a);
  return negated ? formula_negate(x, leaf) : leaf;
}

static const Formula *constant(const Algebra *g, double value) { return formula_leaf(g->x, g->f, number(g, value)); }

const Formula *formula_negate(Exec *x, const Formula *a) {
  Formula *result = arena_copy(x->arena, a, sizeof *a);
  result->value = real_negate(formula_table(x), a->value);
  result->written = (WrittenOp){.op = MATH_NEG, .operands = {a}};
  if (a->written.op == MATH_COPY && !a->leaves.count)
    result->written = (WrittenOp){.op = MATH_COPY, .literal = -a->written.literal};
  result->scale.times = float_neg(x->smt, a->scale.times);
  result->scale.by_reciprocals = float_neg(x->smt, a->scale.by_reciprocals);
  result->offset = float_neg(x->smt, a->offset);
  result->base = NULL;
  return result;
}

/* It fails where a constant overflows or underflows. */
static bool fold_constants(const Algebra *g, const Formula *a, Folding folding, RealExpr *value) {
  Smt *s = g->x->smt;
  Term divisor = fold(g, FLOAT_DIV, a->scale.over, a->scale.times);
  Term ways[FOLD_COUNT] = {scale_value(g, a->scale), divisor, fold(g, FLOAT_DIV, number(g, 1), divisor),
                           a->scale.by_reciprocals};
  double scale, offset;
  if (!smt_is_true(s, float_is_normal(s, g->f, ways[folding])) || !float_get_double(s, g->f, ways[folding], &scale) ||
      !float_get_double(s, g->f, a->offset, &offset) || !isfinite(offset))
    return false;
  *value = plus(g, times(g, a->core, to_the(g, of_double(g, scale), folding == FOLD_DIVISOR ? -1 : 1)),
                of_double(g, offset));
  return true;
}

RealExpr formula_folded(Exec *x, FloatFormat f, const Formula *a, Folding folding) {
  RealExpr value;
  return fold_constants(&(Algebra){x, f}, a, folding, &value) ? value : a->value;
}

static const Formula *sum(const Algebra *g, const Formula *a, const Formula *b) {
  Formula *result = joined(g, plus(g, a->value, b->value), a, b);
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
  RealExpr cores[2];
  if (fold_constants(g, &left, FOLD_FACTOR, &cores[0]) && fold_constants(g, &right, FOLD_FACTOR, &cores[1]))
    result->core = plus(g, cores[0], cores[1]);
  else
    result->offset = number(g, 0);
  return result;
}

/* A product or a quotient, with no regard for powers. */
static Formula *plain_product(const Algebra *g, FloatKind kind, const Formula *a, const Formula *b) {
  int64_t exponent = kind == FLOAT_DIV ? -1 : 1;
  Formula *result = joined(g, times(g, a->value, to_the(g, b->value, exponent)), a, b);
  if (is_constant(b)) {
    result->core = a->core;
    result->scale = scale_product(g, kind, a->scale, scale_of(g, b->offset));
    result->offset = fold(g, kind, a->offset, b->offset);
  } else if (b->core && is_zero(g, b->offset) && (!a->core || is_zero(g, a->offset))) {
    result->core = times(g, a->core ? a->core : 1, to_the(g, b->core, exponent));
    result->scale = scale_product(g, kind, a->core ? a->scale : scale_of(g, a->offset), b->scale);
  }
  return result;
}

static bool whole_number(const Algebra *g, const Formula *a, int64_t *n) {
  double value;
  if (a->core || !float_get_double(g->x->smt, g->f, a->offset, &value) || !(fabs(value) <= MAX_POWER)) return false;
  *n = (int64_t)value;
  return (double)*n == value && of_double(g, value) == a->value;
}

/* b^-e and (1 / b)^e are both 1 / b^e, so one of the four stands for all. */
RealExpr formula_power_value(RealTable *table, RealExpr base, RealExpr exponent) {
  if (exponent == REAL_ZERO || base == REAL_ONE) return REAL_ONE;
  RealExpr inverse = real_power(table, base, -1), opposite = real_negate(table, exponent);
  RealExpr power = real_atom(table, MATH_POW, min_u32(base, inverse), min_u32(exponent, opposite));
  return real_power(table, power, (inverse < base) != (opposite < exponent) ? -1 : 1);
}

/* b^(n + e) is b^n * b^e for the whole part n of the exponent's constant. */
static const Formula *power(const Algebra *g, const Formula *base, const Formula *exponent) {
  int64_t n = 0;
  double offset;
  if (float_get_double(g->x->smt, g->f, exponent->offset, &offset) && fabs(offset) <= MAX_POWER && offset != -0.5)
    n = (int64_t)floor(offset);
  if (!base->value) return NULL;
  RealExpr rest = plus(g, exponent->value, of_double(g, (double)-n));
  RealExpr fractional = formula_power_value(formula_table(g->x), base->value, rest);
  Formula *result = joined(g, times(g, to_the(g, base->value, n), fractional), base, exponent);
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
  if (op == MATH_EXP || op == MATH_LOG) return fresh(g, applied(g, MATH_EXP, REAL_ONE));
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

static bool positive_constant(const Algebra *g, const Formula *a, double *value) {
  return is_constant(a) && float_get_double(g->x->smt, g->f, a->offset, value) && *value > 0 &&
         of_double(g, *value) == a->value;
}

static bool is_exponential(const Algebra *g, const Formula *a) {
  if (!is_power(a) || a->base->leaves.count) return false;
  double value;
  return a->base->value == natural_base(g, MATH_EXP)->value || positive_constant(g, a->base, &value);
}

/* That of a constant is folded. */
static const Formula *logarithm(const Algebra *g, MathOp op, const Formula *a) {
  double value;
  if (a->value == natural_base(g, op)->value) return constant(g, 1);
  if (a->value == natural_base(g, MATH_EXP)->value) a = constant(g, M_E);
  if (!positive_constant(g, a, &value)) return joined(g, applied(g, op, a->value), a, NULL);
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
  RealExpr value = applied(g, op, a->value);
  if (op == MATH_TAN) value = times(g, applied(g, MATH_SIN, a->value), to_the(g, applied(g, MATH_COS, a->value), -1));
  if (op == MATH_TANH)
    value = times(g, applied(g, MATH_SINH, a->value), to_the(g, applied(g, MATH_COSH, a->value), -1));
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
  const Algebra *g = &(Algebra){x, f};
  if (!is_power(root) || root->exponent->value != of_double(g, 0.5)) return NULL;
  const TermVec *leaves = &root->base->leaves;
  for (uint32_t i = 1; i < leaves->count; i++) {
    if (leaves->items[i] != leaves->items[i - 1]) continue;
    const Formula *twice = formula_leaf(x, f, leaves->items[i]),
                  *size = formula_leaf(x, f, float_abs(x->smt, leaves->items[i]));
    RealExpr rest = times(g, root->base->value, to_the(g, twice->value, -2));
    RealExpr rest_root = formula_power_value(formula_table(x), rest, of_double(g, 0.5));
    Formula *result = joined(g, times(g, size->value, rest_root), size, root);
    result->written = root->written;
    result->restricted = root->restricted;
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

static const Formula *as_written(const Calc *c, const Formula *a, const Formula *const operands[3]) {
  Arena *arena = c->x->arena;
  Formula *result = arena_copy(arena, a, sizeof *a);
  result->written = (WrittenOp){.op = c->op, .operands = {operands[0], operands[1], operands[2]}};
  result->restricted = (WrittenOpVec){0};
  if (domain_is_restricted(c->op)) VEC_PUSH(arena, &result->restricted, &result->written);
  for (uint32_t i = 0; i < c->call->count; i++)
    VEC_EACH (operation, &operands[i]->restricted)
      VEC_PUSH(arena, &result->restricted, *operation);
  return result;
}

const Formula *formula_of(const Calc *c, const Formula *const operands[3]) {
  uint32_t leaves = 0, operations = 0, restricted = 0;
  for (uint32_t i = 0; i < c->call->count; i++) {
    if (!operands[i]) return NULL;
    leaves += operands[i]->leaves.count;
    operations += operands[i]->operations;
    restricted += operands[i]->restricted.count;
  }
  if (leaves > MAX_LEAVES || restricted > MAX_LEAVES || operations > MAX_OPERATIONS) return NULL;
  Algebra g = {c->x, c->format};
  const Formula *result = build(&g, c, operands[0], operands[1], operands[2]);
  return result ? as_written(c, result, operands) : NULL;
}
