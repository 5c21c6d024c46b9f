/* Guesses at the solver's work. */
#include "smt/confirm/search/search.h"
#include "smt/term/store.h"

uint64_t cost_of_operation(const Smt *s, Term t) {
  const TermNode *node = node_of(s, t);
  if (!node->arity) return 0;
  uint64_t width = width_of(s, node->args[node->op == OP_ITE]);
  bool by_constant = node->arity == 2 && (is_const(s, node->args[0]) || is_const(s, node->args[1]));
  switch (node->op) {
  case OP_AND:
  case OP_OR:
  case OP_XOR:
  case OP_EQ: return 1 + width / 4;
  case OP_ITE: return width;
  case OP_ULT:
  case OP_SLT: return by_constant ? width : 3 * width;
  case OP_ADD:
  case OP_SUB: return by_constant ? 3 * width : 8 * width;
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR: return is_const(s, node->args[1]) ? 1 + width / 4 : 12 * width;
  case OP_MUL: return by_constant ? 16 * width : 4 * width * width;
  case OP_UDIV:
  case OP_UREM:
  case OP_SDIV:
  case OP_SREM:
  case OP_UMULO:
  case OP_SMULO: return 8 * width * width;
  default: return 0;
  }
}

uint64_t cost_of(const Smt *s, Term formula) {
  Arena scratch = {0};
  TermVec terms = smt_subterms(s, &scratch, &formula, 1, 0);
  uint64_t cost = 1;
  VEC_EACH (t, &terms)
    cost += cost_of_operation(s, *t);
  arena_free(&scratch);
  return cost;
}

/* A gate of a chain costs less than one of a whole word, and each further wide sum makes the latter far worse. */
bool chain_pays(Confirmer *c, const TermVec *claims, const Smt *s, Term whole) {
  enum { ADVANTAGE = 3, WIDE = 24, MOST_SUMS = 6 };
  Arena scratch = {0};
  TermVec terms = smt_subterms(s, &scratch, &whole, 1, 0);
  uint32_t sums = 0;
  VEC_EACH (t, &terms)
    sums +=
        (op_of(s, *t) == OP_ADD || op_of(s, *t) == OP_SUB) && width_of(s, *t) >= WIDE && !is_const(s, arg_of(s, *t, 1));
  Map seen = {0};
  uint64_t cost = 0;
  VEC_EACH (claim, claims) {
    if (!map_get(&seen, *claim) && !map_get(&c->queued, *claim)) cost += cost_of(c->smt, *claim);
    map_put(&scratch, &seen, *claim, 1);
  }
  arena_free(&scratch);
  return cost <= ADVANTAGE * cost_of(s, whole) << min_u32(sums, MOST_SUMS);
}
