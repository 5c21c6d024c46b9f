#include "smt/rewrite/rewrite.h"

#include "smt/float/float.h"

struct Rewriter {
  uint32_t depth;
};

Rewriter *rewriter_new(Smt *s) { return ARENA_NEW(s->arena, Rewriter); }

Term rewrite(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  if (op == OP_NOT && op_of(s, a) == OP_NOT) return arg_of(s, a, 0);
  if (a == b && (op == OP_AND || op == OP_OR)) return a;
  if (a == b && op == OP_EQ) return TERM_TRUE;
  if (op == OP_ADD && is_const(s, a)) return smt_add(s, b, a);
  if (op == OP_ADD && b == smt_zero(s, width)) return a;
  if (op == OP_ADD && is_const(s, b) && op_of(s, a) == OP_ADD && is_const(s, arg_of(s, a, 1)))
    return smt_add(s, arg_of(s, a, 0), smt_add(s, arg_of(s, a, 1), b));
  Term simpler = op == OP_FLOAT ? float_rewrite(s, width, aux, a, b, c) : NO_TERM;
  return simpler ? simpler : store_node(s, op, width, aux, a, b, c);
}

void smt_bounds(Smt *s, Term t, uint64_t *low, uint64_t *high) {
  *low = 0;
  *high = low_mask(width_of(s, t));
  if (smt_get_u64(s, t, low)) *high = *low;
}

Term smt_split_constant(Smt *s, Term t, uint64_t *constant) {
  *constant = 0;
  if (smt_get_u64(s, t, constant)) return NO_TERM;
  return op_of(s, t) == OP_ADD && smt_get_u64(s, arg_of(s, t, 1), constant) ? arg_of(s, t, 0) : t;
}
