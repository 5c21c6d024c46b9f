/* LangRef, 'Fast-Math Flags'. Up to LLVM 22, nsz frees the sign of any zero result. From 23 on, "the sign bit of 0.0 or
 * -0.0 input operands can be non-deterministically flipped", so a result's sign is free only where that can change it.
 * Together with reassoc, it still lets a rewrite give either zero. */
#include "ir/sem/float/choices.h"

/* The sign is free where `surely` holds, and fixed unless `perhaps` does. */
typedef struct {
  Term surely, perhaps;
} SignFreedom;

static Term is_zero_operand(const Calc *c, uint32_t i) {
  bool is_float = i < c->call->count && c->call->types[i]->kind == TYPE_FLOAT;
  return is_float ? float_is_zero(c->s, c->from, c->args[i]) : smt_bool(c->s, false);
}

static SignFreedom exactly(Term is_free) { return (SignFreedom){is_free, is_free}; }

/* It is asked only of a result that is zero. */
static SignFreedom freedom_by_operands(const Calc *c) {
  Smt *s = c->s;
  Term a = is_zero_operand(c, 0), b = is_zero_operand(c, 1), addend = is_zero_operand(c, 2);
  switch (c->op) {
  case MATH_ADD:
  case MATH_SUB: return exactly(smt_and(s, a, b));
  case MATH_MUL: return exactly(smt_or(s, a, b));
  case MATH_DIV:
  case MATH_REM:
  case MATH_LDEXP:
  case MATH_CONVERT:
  case MATH_ROUND: return exactly(a);
  case MATH_FMA:
  case MATH_MULADD: return (SignFreedom){smt_and(s, smt_or(s, a, b), addend), addend};
  /* These give a zero only for a zero. For an integer, the LangRef says that the result's sign is free. */
  case MATH_NEG:
  case MATH_COPY:
  case MATH_SQRT:
  case MATH_CANONICALIZE:
  case MATH_FROM_INT: return exactly(smt_bool(s, true));
  default: return (SignFreedom){smt_bool(s, false), smt_or(s, a, b)};
  }
}

Term signed_zero_is_free(Calc *c, Term number) {
  Smt *s = c->s;
  if (!(c->flags & FLAG_NSZ)) return smt_bool(s, false);
  if (!c->x->pair->follows_llvm_23) return smt_bool(s, true);
  if (c->op == MATH_ABS || c->op == MATH_COPYSIGN) return smt_bool(s, false); /* copysign flips its own operand */
  if (c->flags & FLAG_REASSOC) return smt_bool(s, true);

  /* In doubt, the source has fewer choices and the target more. */
  SignFreedom freedom = freedom_by_operands(c);
  Term in_doubt = smt_and(s, freedom.perhaps, smt_not(s, freedom.surely));
  exec_approximate_if(c->x, smt_and(s, in_doubt, float_is_zero(s, c->format, number)), "the sign of a zero under nsz");
  return c->x->side == SIDE_SOURCE ? freedom.surely : freedom.perhaps;
}
