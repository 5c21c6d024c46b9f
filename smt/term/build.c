/* The constructors. All of them come down to smt_make. */
#include <assert.h>

#include "smt/confirm/log.h"
#include "smt/rewrite/rewrite.h"
#include "smt/term/store.h"

static bool well_formed(const Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  uint32_t wa = width_of(s, a), wb = width_of(s, b), wc = width_of(s, c);
  switch (op) {
  case OP_CONST:
  case OP_VAR: return false;
  case OP_APPLY:
  case OP_FLOAT: return (a || !b) && (b || !c);
  case OP_NOT: return wa == width;
  case OP_CONCAT: return wa && wb && wa + wb == width;
  case OP_EXTRACT: return aux + width <= wa;
  case OP_SEXT: return wa && wa <= width;
  case OP_EQ:
  case OP_ULT:
  case OP_SLT:
  case OP_UMULO:
  case OP_SMULO: return wa && wa == wb && width == 1;
  case OP_ITE: return wa == 1 && wb == width && wc == width;
  default: return wa == width && wb == width;
  }
}

/* The terms that the rules build on their way are no steps of the proof: the result is confirmed as a whole. */
static Term rewrite_and_log(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  ProofLog *log = proof_log_pause(s);
  Term result = rewrite(s, op, width, aux, a, b, c);
  proof_log_resume(s, log);
  log_rewrite(s, op, aux, a, b, c, result);
  return result;
}

Term smt_make(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  assert(width && well_formed(s, op, width, aux, a, b, c));
  if (op == OP_APPLY) return store_node(s, op, width, aux, a, b, c);
  if (is_const(s, a)) {
    if (op == OP_ITE) return a == TERM_TRUE ? b : c;
    if ((!b || is_const(s, b)) && (!c || is_const(s, c))) return fold_constants(s, op, width, aux, a, b, c);
  }
  if ((op == OP_EXTRACT || op == OP_SEXT) && width == width_of(s, a)) return a;

  /* The semantics ask whether a flag is plainly set, so truth values fold even with rewriting off. */
  if (op == OP_AND || op == OP_OR) {
    Term unit = op == OP_AND ? TERM_TRUE : TERM_FALSE;
    if (a <= TERM_TRUE) return a == unit ? b : a;
    if (b <= TERM_TRUE) return b == unit ? a : b;
  }
  if (op == OP_ITE && b == c) return b;
  if (!s->rewriter) return store_node(s, op, width, aux, a, b, c);
  return s->recording ? rewrite_and_log(s, op, width, aux, a, b, c) : rewrite(s, op, width, aux, a, b, c);
}

Term smt_remake(Smt *s, Term t, const Term args[3]) {
  const TermNode *node = node_of(s, t);
  if (args[0] == node->args[0] && args[1] == node->args[1] && args[2] == node->args[2]) return t;
  return smt_make(s, (Op)node->op, node->width, node->aux, args[0], args[1], args[2]);
}

Term smt_apply(Smt *s, SmtFunction f, Term a, Term b, Term c) {
  return smt_make(s, OP_APPLY, s->vars.items[f]->width, f, a, b, c);
}

Term smt_zero(Smt *s, uint32_t width) { return smt_const(s, width, 0); }
Term smt_ones(Smt *s, uint32_t width) { return smt_const_signed(s, width, -1); }
Term smt_int_max(Smt *s, uint32_t width) { return smt_not(s, smt_int_min(s, width)); }

Term smt_int_min(Smt *s, uint32_t width) {
  if (width <= 64) return smt_const(s, width, (uint64_t)1 << (width - 1));
  return smt_concat(s, TERM_TRUE, smt_zero(s, width - 1));
}

static Term binary(Smt *s, Op op, Term a, Term b) { return smt_make(s, op, width_of(s, a), 0, a, b, NO_TERM); }
static Term predicate(Smt *s, Op op, Term a, Term b) { return smt_make(s, op, 1, 0, a, b, NO_TERM); }

Term smt_not(Smt *s, Term a) { return binary(s, OP_NOT, a, NO_TERM); }
Term smt_and(Smt *s, Term a, Term b) { return binary(s, OP_AND, a, b); }
Term smt_or(Smt *s, Term a, Term b) { return binary(s, OP_OR, a, b); }
Term smt_xor(Smt *s, Term a, Term b) { return binary(s, OP_XOR, a, b); }
Term smt_implies(Smt *s, Term a, Term b) { return smt_or(s, smt_not(s, a), b); }
Term smt_ite(Smt *s, Term condition, Term a, Term b) { return smt_make(s, OP_ITE, width_of(s, a), 0, condition, a, b); }

Term smt_neg(Smt *s, Term a) { return smt_sub(s, smt_zero(s, width_of(s, a)), a); }
Term smt_add(Smt *s, Term a, Term b) { return binary(s, OP_ADD, a, b); }
Term smt_sub(Smt *s, Term a, Term b) { return binary(s, OP_SUB, a, b); }
Term smt_mul(Smt *s, Term a, Term b) { return binary(s, OP_MUL, a, b); }
Term smt_udiv(Smt *s, Term a, Term b) { return binary(s, OP_UDIV, a, b); }
Term smt_urem(Smt *s, Term a, Term b) { return binary(s, OP_UREM, a, b); }
Term smt_sdiv(Smt *s, Term a, Term b) { return binary(s, OP_SDIV, a, b); }
Term smt_srem(Smt *s, Term a, Term b) { return binary(s, OP_SREM, a, b); }
Term smt_shl(Smt *s, Term a, Term b) { return binary(s, OP_SHL, a, b); }
Term smt_lshr(Smt *s, Term a, Term b) { return binary(s, OP_LSHR, a, b); }
Term smt_ashr(Smt *s, Term a, Term b) { return binary(s, OP_ASHR, a, b); }

Term smt_concat(Smt *s, Term high, Term low) {
  return smt_make(s, OP_CONCAT, width_of(s, high) + width_of(s, low), 0, high, low, NO_TERM);
}

Term smt_extract(Smt *s, Term a, uint32_t low, uint32_t width) {
  return smt_make(s, OP_EXTRACT, width, low, a, NO_TERM, NO_TERM);
}

Term smt_bit(Smt *s, Term a, uint32_t index) { return smt_extract(s, a, index, 1); }
Term smt_sign(Smt *s, Term a) { return smt_bit(s, a, width_of(s, a) - 1); }
Term smt_trunc(Smt *s, Term a, uint32_t width) { return smt_extract(s, a, 0, width); }
Term smt_sext(Smt *s, Term a, uint32_t width) { return smt_make(s, OP_SEXT, width, 0, a, NO_TERM, NO_TERM); }

Term smt_zext(Smt *s, Term a, uint32_t width) {
  assert(width >= width_of(s, a));
  return width == width_of(s, a) ? a : smt_concat(s, smt_zero(s, width - width_of(s, a)), a);
}

Term smt_resize(Smt *s, Term a, uint32_t width, bool sign) {
  if (width <= width_of(s, a)) return smt_trunc(s, a, width);
  return sign ? smt_sext(s, a, width) : smt_zext(s, a, width);
}

Term smt_eq(Smt *s, Term a, Term b) { return predicate(s, OP_EQ, a, b); }
Term smt_ne(Smt *s, Term a, Term b) { return smt_not(s, smt_eq(s, a, b)); }
Term smt_ult(Smt *s, Term a, Term b) { return predicate(s, OP_ULT, a, b); }
Term smt_ule(Smt *s, Term a, Term b) { return smt_not(s, smt_ult(s, b, a)); }
Term smt_slt(Smt *s, Term a, Term b) { return predicate(s, OP_SLT, a, b); }
Term smt_sle(Smt *s, Term a, Term b) { return smt_not(s, smt_slt(s, b, a)); }
Term smt_is_zero(Smt *s, Term a) { return smt_eq(s, a, smt_zero(s, width_of(s, a))); }
Term smt_is_nonzero(Smt *s, Term a) { return smt_not(s, smt_is_zero(s, a)); }
Term smt_is_all_ones(Smt *s, Term a) { return smt_eq(s, a, smt_ones(s, width_of(s, a))); }
Term smt_is_int_min(Smt *s, Term a) { return smt_eq(s, a, smt_int_min(s, width_of(s, a))); }

/* The sum or difference overflows when, worked out one bit wider, it does not fit. */
static Term overflows(Smt *s, Op op, Term a, Term b, bool sign) {
  uint32_t width = width_of(s, a);
  Term wide_a = smt_resize(s, a, width + 1, sign), wide_b = smt_resize(s, b, width + 1, sign);
  Term wide = binary(s, op, wide_a, wide_b);
  if (sign) wide = smt_add(s, wide, smt_zext(s, smt_int_min(s, width), width + 1));
  return smt_not(s, smt_ult(s, wide, smt_int_min(s, width + 1)));
}

Term smt_add_overflows(Smt *s, Term a, Term b, bool sign) { return overflows(s, OP_ADD, a, b, sign); }
Term smt_sub_overflows(Smt *s, Term a, Term b, bool sign) { return overflows(s, OP_SUB, a, b, sign); }
Term smt_mul_overflows(Smt *s, Term a, Term b, bool sign) { return predicate(s, sign ? OP_SMULO : OP_UMULO, a, b); }
