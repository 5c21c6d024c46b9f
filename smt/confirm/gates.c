/* The circuits have the same gates as Boolector's own, so that it finds them equal without a search. */
#include "smt/confirm/gates.h"

#include <assert.h>

#include "smt/term/store.h"

enum { LARGEST_FACTOR = 1 << 12 };

static Term gate_not(Smt *s, Term a) { return op_of(s, a) == OP_NOT ? arg_of(s, a, 0) : smt_not(s, a); }

static Term gate_xor(Smt *s, Term a, Term b) {
  if (is_const(s, a)) return a == TERM_TRUE ? gate_not(s, b) : b;
  if (is_const(s, b)) return b == TERM_TRUE ? gate_not(s, a) : a;
  return smt_xor(s, a, b);
}

/* Not an OP_ITE: invariants are made of those, and no part of one may be the same term as a gate. */
static Term gate_select(Smt *s, Term condition, Term a, Term b) {
  return a == b ? a : smt_or(s, smt_and(s, condition, a), smt_and(s, gate_not(s, condition), b));
}

/* `sum` may be `a`. */
static void add(Smt *s, uint32_t width, const Term *a, const Term *b, Term *sum) {
  Term carry = TERM_FALSE;
  for (uint32_t i = 0; i < width; i++) {
    Term both = smt_and(s, a[i], b[i]), one = gate_xor(s, a[i], b[i]);
    sum[i] = gate_xor(s, one, carry);
    carry = smt_or(s, both, smt_and(s, one, carry));
  }
}

/* -a is ~a + 1. */
static void negate(Smt *s, uint32_t width, const Term *a, Term *result) {
  Term carry = TERM_TRUE;
  for (uint32_t i = 0; i < width; i++) {
    result[i] = gate_xor(s, gate_not(s, a[i]), carry);
    carry = smt_and(s, gate_not(s, a[i]), carry);
  }
}

/* The highest bit that differs decides. A sign bit counts the other way round. */
static Term less(Smt *s, uint32_t width, const Term *a, const Term *b, bool sign) {
  Term result = TERM_FALSE;
  for (uint32_t i = 0; i < width; i++) {
    bool swap = sign && i == width - 1;
    Term x = swap ? b[i] : a[i], y = swap ? a[i] : b[i];
    Term above = smt_and(s, x, gate_not(s, y)), below = smt_and(s, gate_not(s, x), y);
    result = smt_or(s, below, smt_and(s, gate_not(s, above), result));
  }
  return result;
}

static Term equal(Smt *s, uint32_t width, const Term *a, const Term *b) {
  Term result = TERM_TRUE;
  for (uint32_t i = 0; i < width; i++)
    result = smt_and(s, result, gate_not(s, gate_xor(s, a[i], b[i])));
  return result;
}

bool gates_have_carries(Op op) { return op == OP_ADD || op == OP_SUB || op == OP_ULT || op == OP_SLT; }

bool gates_can_do(const Smt *s, Term t) {
  uint64_t count;
  switch (op_of(s, t)) {
  case OP_CONST:
  case OP_VAR:
  case OP_NOT:
  case OP_AND:
  case OP_OR:
  case OP_XOR:
  case OP_CONCAT:
  case OP_EXTRACT:
  case OP_SEXT:
  case OP_EQ:
  case OP_ITE: return true;
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR: return smt_get_u64(s, arg_of(s, t, 1), &count) && count < width_of(s, t);
  default: return gates_have_carries(op_of(s, t));
  }
}

/* Bit i of an operation without carries. */
static Term plain_bit(Smt *s, Term t, Term *const operands[3], uint32_t i) {
  const Term *a = operands[0], *b = operands[1], *c = operands[2];
  uint32_t a_width = width_of(s, arg_of(s, t, 0)), b_width = width_of(s, arg_of(s, t, 1));
  uint64_t count = 0;
  smt_get_u64(s, arg_of(s, t, 1), &count);
  switch (op_of(s, t)) {
  case OP_NOT: return gate_not(s, a[i]);
  case OP_AND: return smt_and(s, a[i], b[i]);
  case OP_OR: return smt_or(s, a[i], b[i]);
  case OP_XOR: return gate_xor(s, a[i], b[i]);
  case OP_ITE: return gate_select(s, a[0], b[i], c[i]);
  case OP_CONCAT: return i < b_width ? b[i] : a[i - b_width];
  case OP_EXTRACT: return a[aux_of(s, t) + i];
  case OP_SEXT: return a[min_u32(i, a_width - 1)];
  case OP_SHL: return i < count ? TERM_FALSE : a[i - count];
  case OP_LSHR: return i + count < a_width ? a[i + count] : TERM_FALSE;
  case OP_ASHR: return a[min_u64(i + count, a_width - 1)];
  default: return smt_bit(s, t, i);
  }
}

Term *gates_of(Smt *s, Arena *arena, Term t, Term *const operands[3]) {
  assert(gates_can_do(s, t));
  Op op = op_of(s, t);
  uint32_t width = width_of(s, t), operand_width = width_of(s, arg_of(s, t, 0));
  Term *bits = ARENA_ARRAY(arena, Term, width);
  if (op == OP_ADD) {
    add(s, width, operands[0], operands[1], bits);
  } else if (op == OP_SUB) {
    negate(s, width, operands[1], bits);
    add(s, width, bits, operands[0], bits);
  } else if (op == OP_ULT || op == OP_SLT) {
    bits[0] = less(s, operand_width, operands[0], operands[1], op == OP_SLT);
  } else if (op == OP_EQ) {
    bits[0] = equal(s, operand_width, operands[0], operands[1]);
  } else {
    for (uint32_t i = 0; i < width; i++)
      bits[i] = plain_bit(s, t, operands, i);
  }
  return bits;
}

Term gates_differ(Smt *s, Arena *arena, Op op, uint32_t width) {
  VarInfo info = {.name = "operand", .width = width, .kind = VAR_INPUT};
  Term x = smt_var(s, info), y = smt_var(s, info);
  Term t = smt_make(s, op, op == OP_ULT || op == OP_SLT ? 1 : width, 0, x, y, NO_TERM);
  Term *operands[3] = {NULL};
  operands[0] = gates_of(s, arena, x, operands);
  operands[1] = gates_of(s, arena, y, operands);
  const Term *bits = gates_of(s, arena, t, operands);
  Term differs = TERM_FALSE;
  for (uint32_t i = 0; i < width_of(s, t); i++)
    differs = smt_or(s, differs, smt_xor(s, smt_bit(s, t, i), bits[i]));
  return differs;
}

/* x * c is the sum of x << i for each bit i of c, and x * -c is the negation of that. */
static Term expand_product(void *context, Term t, const Term operands[3]) {
  Smt *s = context;
  int64_t factor;
  bool by_constant = op_of(s, t) == OP_MUL && smt_get_i64(s, operands[1], &factor);
  if (!by_constant || factor < -LARGEST_FACTOR || factor > LARGEST_FACTOR) return smt_remake(s, t, operands);
  uint32_t width = width_of(s, t);
  Term sum = NO_TERM;
  for (uint64_t rest = (uint64_t)(factor < 0 ? -factor : factor); rest; rest &= rest - 1) {
    Term shifted = smt_shl(s, operands[0], smt_const(s, width, (uint64_t)__builtin_ctzll(rest)));
    sum = sum ? smt_add(s, sum, shifted) : shifted;
  }
  return !sum ? smt_zero(s, width) : factor < 0 ? smt_neg(s, sum) : sum;
}

Term gates_expand_products(Smt *s, Arena *arena, Term t) {
  return walk_rebuild(s, arena, &(Map){0}, t, 0, expand_product, s);
}
