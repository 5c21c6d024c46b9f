#include "ir/sem/float/domain.h"

#include <math.h>

/* How many operations deep a property is followed. */
enum { DEEPEST = 10 };

/* What is known where the narrow formula is defined. */
typedef struct {
  Arena *arena;
  RealTable *table;
  Map nonzero, nonnegative; /* by value */
  Map powers;               /* by base and exponent: those that are defined */
  Map functions;            /* by operation and operand: the same */
} DomainFacts;

static uint64_t pair_key(uint32_t a, uint32_t b) { return (uint64_t)a << 32 | b; }
static bool is_logarithm(MathOp op) { return op >= MATH_LOG && op <= MATH_LOG10; }
static bool is_power(MathOp op) { return op == MATH_POW || op == MATH_POWI; }
static bool is_always_positive(MathOp op) { return (op >= MATH_EXP && op <= MATH_EXP10) || op == MATH_COSH; }

/* The tangent's poles are irrational, so no float is one. */
bool domain_is_restricted(MathOp op) {
  return op == MATH_DIV || op == MATH_SQRT || is_power(op) || is_logarithm(op) || op == MATH_LOG1P || op == MATH_ASIN ||
         op == MATH_ACOS || op == MATH_ACOSH || op == MATH_ATANH;
}

static bool literal(const Formula *a, double *value) {
  *value = a->written.literal;
  return a->written.op == MATH_COPY && !a->leaves.count;
}

/* tan and tanh are zero where sin and sinh are. */
static RealExpr numerator_of(DomainFacts *k, const Formula *a) {
  MathOp op = a->written.op;
  if (op != MATH_TAN && op != MATH_TANH) return a->value;
  return real_atom(k->table, op == MATH_TAN ? MATH_SIN : MATH_SINH, a->written.operands[0]->value, 0);
}

/* ---- Learning ---- */

static void learn_nonzero(DomainFacts *k, const Formula *root) {
  VEC(const Formula *) stack = {0};
  VEC_PUSH(k->arena, &stack, root);
  while (stack.count) {
    const Formula *a = VEC_POP(&stack), *const *operands = a->written.operands;
    MathOp op = a->written.op;
    double exponent;
    map_put(k->arena, &k->nonzero, a->value, 1);
    map_put(k->arena, &k->nonzero, numerator_of(k, a), 1);
    bool by_first = op == MATH_NEG || op == MATH_MUL || op == MATH_DIV || op == MATH_SQRT ||
                    (is_power(op) && literal(operands[1], &exponent) && exponent != 0);
    if (by_first) VEC_PUSH(k->arena, &stack, operands[0]);
    if (op == MATH_MUL) VEC_PUSH(k->arena, &stack, operands[1]);
  }
}

static void learn(DomainFacts *k, const WrittenOp *operation) {
  const Formula *a = operation->operands[0], *b = operation->operands[1];
  MathOp op = operation->op;
  double exponent = 0;
  if (is_power(op) && !literal(b, &exponent)) exponent = 0;
  if (op == MATH_DIV) learn_nonzero(k, b);
  if (is_logarithm(op) || exponent < 0) learn_nonzero(k, a);
  if (is_logarithm(op) || op == MATH_SQRT || exponent != trunc(exponent))
    map_put(k->arena, &k->nonnegative, a->value, 1);
  if (is_power(op))
    map_put(k->arena, &k->powers, pair_key(a->value, b->value), 1);
  else
    map_put(k->arena, &k->functions, pair_key(op, a->value), 1);
}

/* ---- Proving. Each of these may assume that the operands are defined. ---- */

static bool is_nonzero(DomainFacts *k, const Formula *a, int depth) { // NOLINT(misc-no-recursion)
  const Formula *const *operands = a->written.operands;
  MathOp op = a->written.op;
  double value;
  if (literal(a, &value)) return value != 0;
  if (is_always_positive(op) || map_get(&k->nonzero, numerator_of(k, a)) ||
      map_get(&k->nonzero, real_negate(k->table, a->value)))
    return true;
  if (!depth) return false;
  if (op == MATH_MUL) return is_nonzero(k, operands[0], depth - 1) && is_nonzero(k, operands[1], depth - 1);
  return (op == MATH_NEG || op == MATH_DIV || op == MATH_SQRT || is_power(op)) && is_nonzero(k, operands[0], depth - 1);
}

static bool is_nonnegative(DomainFacts *k, const Formula *a, int depth) { // NOLINT(misc-no-recursion)
  const Formula *const *operands = a->written.operands;
  MathOp op = a->written.op;
  double value;
  if (literal(a, &value)) return value >= 0;
  if (a->written.unsigned_leaf || is_always_positive(op) || op == MATH_SQRT || op == MATH_HYPOT ||
      map_get(&k->nonnegative, a->value))
    return true;
  if (!depth--) return false;
  if (is_power(op))
    return (literal(operands[1], &value) && fmod(value, 2) == 0) || is_nonnegative(k, operands[0], depth);

  bool adds_third = op == MATH_FMA || op == MATH_MULADD;
  if (op != MATH_ADD && op != MATH_MUL && op != MATH_DIV && !adds_third) return false;
  if (adds_third && !is_nonnegative(k, operands[2], depth)) return false;
  if (op != MATH_ADD && operands[0]->value == operands[1]->value) return true;
  return is_nonnegative(k, operands[0], depth) && is_nonnegative(k, operands[1], depth);
}

/* A negative base needs a whole exponent, and 0 one that is not negative. */
static bool power_is_defined(DomainFacts *k, const Formula *base, const Formula *exponent, // NOLINT(misc-no-recursion)
                             bool whole, int depth) {
  double value;
  if (map_get(&k->powers, pair_key(base->value, exponent->value))) return true;
  whole |= literal(exponent, &value) && value == trunc(value);
  bool nonzero = is_nonzero(k, base, DEEPEST);
  if ((whole || is_nonnegative(k, base, DEEPEST)) && (nonzero || is_nonnegative(k, exponent, DEEPEST))) return true;
  if (!depth--) return false;

  const Formula *const *terms = exponent->written.operands, *const *factors = base->written.operands;
  MathOp op = exponent->written.op;
  if ((op == MATH_ADD || (op == MATH_SUB && nonzero)) && power_is_defined(k, base, terms[0], false, depth) &&
      power_is_defined(k, base, terms[1], false, depth))
    return true;
  if (op == MATH_MUL && literal(terms[1], &value) && value == trunc(value) && value > 0 &&
      power_is_defined(k, base, terms[0], false, depth))
    return true;
  /* b^-e is defined where b^e is and may be divided by. */
  if (op == MATH_NEG && power_is_defined(k, base, terms[0], false, depth) &&
      (nonzero || map_get(&k->nonzero, formula_power_value(k->table, base->value, terms[0]->value))))
    return true;
  return base->written.op == MATH_MUL && power_is_defined(k, factors[0], exponent, whole, depth) &&
         power_is_defined(k, factors[1], exponent, whole, depth);
}

static bool is_defined(DomainFacts *k, const WrittenOp *operation) {
  const Formula *a = operation->operands[0], *b = operation->operands[1];
  MathOp op = operation->op;
  if (op == MATH_DIV) return is_nonzero(k, b, DEEPEST);
  if (op == MATH_SQRT) return is_nonnegative(k, a, DEEPEST);
  if (is_logarithm(op)) return is_nonnegative(k, a, DEEPEST) && is_nonzero(k, a, DEEPEST);
  if (is_power(op)) return power_is_defined(k, a, b, op == MATH_POWI, DEEPEST / 2);
  return map_get(&k->functions, pair_key(op, a->value));
}

bool domain_contains(Exec *x, const Formula *wide, const Formula *narrow) {
  if (!wide->restricted.count) return true;
  Arena scratch = {0};
  DomainFacts k = {.arena = &scratch, .table = formula_table(x)};
  VEC_EACH (operation, &narrow->restricted)
    learn(&k, *operation);
  bool contains = true;
  VEC_EACH (operation, &wide->restricted)
    contains = contains && is_defined(&k, *operation);
  arena_free(&scratch);
  return contains;
}
