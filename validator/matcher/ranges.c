/* A guess at the signed range of an integer, from its operations and from the conditions on the way to it. */
#include "support/util.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

enum { DEEPEST = 10, MOST_FACTS = 24, MOST_STEPS = 400 };

typedef struct {
  Matcher *matcher;
  uint32_t steps;
} RangeEstimator;

static SignedInterval estimate(RangeEstimator *e, const Fact *facts, Node node, uint32_t depth);

/* Recursion is bounded by `depth`. */
static SignedInterval under_condition(RangeEstimator *e, SignedInterval x, Node node, Node condition, bool holds,
                                      uint32_t depth) {
  const Graph *g = e->matcher->graph;
  const NodeInfo *info = graph_at(g, condition);
  Opcode opcode = depth < DEEPEST ? graph_opcode(g, condition) : INST_COUNT;
  uint64_t constant;
  if (opcode == INST_XOR && graph_get_integer(g, info->args[1], &constant))
    return under_condition(e, x, node, info->args[0], holds != constant, depth + 1);
  bool is_conjunction =
      opcode == INST_SELECT && graph_get_integer(g, info->args[holds ? 2 : 1], &constant) && constant != holds;
  if (is_conjunction || opcode == (holds ? INST_AND : INST_OR))
    return under_condition(e, under_condition(e, x, node, info->args[0], holds, depth + 1), node,
                           info->args[is_conjunction && !holds ? 2 : 1], holds, depth + 1);
  if (opcode != INST_ICMP || !interval_fits_type(graph_type(g, info->args[0]))) return x;
  IntPredicate predicate = holds ? info->inst->predicate : predicate_opposite(info->inst->predicate);
  Node tested = info->args[0];
  if (info->args[1] == node)
    return interval_given(x, predicate_swapped(predicate), estimate(e, NULL, tested, depth + 4));
  bool is_shifted = graph_opcode(g, tested) == INST_ADD && graph_get_integer(g, graph_arg(g, tested, 1), &constant);
  if (tested != node && !((is_shifted || graph_opcode(g, tested) == INST_SEXT) && graph_arg(g, tested, 0) == node))
    return x;
  SignedInterval other = estimate(e, NULL, info->args[1], depth + 4);
  if (tested == node || !is_shifted) return interval_given(x, predicate, other);
  uint32_t bits = graph_type(g, node)->bits;
  SignedInterval sum = interval_given(interval_whole(bits), predicate, other),
                 shift = {sign_extended(constant, bits), sign_extended(constant, bits)};
  if (!interval_is_small(sum) || !interval_is_small(shift) || sum.low - shift.low < interval_whole(bits).low ||
      sum.high - shift.low > interval_whole(bits).high)
    return x;
  return interval_meet(x, (SignedInterval){sum.low - shift.low, sum.high - shift.low});
}

static SignedInterval of_operation(RangeEstimator *e, const Fact *facts, const NodeInfo *info, uint32_t depth) {
  const Graph *g = e->matcher->graph;
  Opcode opcode = info->inst->opcode;
  uint32_t bits = info->type->bits, first = opcode == INST_SELECT;
  if (opcode == INST_ZEXT && graph_type(g, info->args[0]) == g->boolean) return (SignedInterval){0, 1};
  if (info->count <= first || !interval_fits_type(graph_type(g, info->args[first]))) return interval_whole(bits);
  SignedInterval a = estimate(e, facts, info->args[first], depth + 1), b = a;
  if (info->count > first + 1 && interval_fits_type(graph_type(g, info->args[first + 1])))
    b = estimate(e, facts, info->args[first + 1], depth + 1);
  if (opcode == INST_SELECT)
    return interval_hull(under_condition(e, a, info->args[1], info->args[0], true, depth),
                         under_condition(e, b, info->args[2], info->args[0], false, depth));
  return interval_of_operation(info->inst, info->flags, graph_type(g, info->args[0])->bits, a, b);
}

static SignedInterval of_phi(RangeEstimator *e, Node phi, uint32_t depth) {
  Matcher *m = e->matcher;
  const SignedInterval *known = map_get_pointer(&m->ranges, phi);
  if (known) return *known;
  NodeInfo info = *graph_at(m->graph, phi);
  SignedInterval all = {INT64_MAX, INT64_MIN};
  for (uint32_t arm = 0; arm < info.count; arm++) {
    if (graph_is_special(m->graph, info.args[arm], OPERAND_POISON)) continue;
    all = interval_hull(all, estimate(e, info.merge->arms[arm], info.args[arm], depth + 1));
  }
  if (all.low > all.high) all = interval_whole(info.type->bits);
  map_put_pointer(m->arena, &m->ranges, phi, arena_copy(m->arena, &all, sizeof all));
  return all;
}

static SignedInterval estimate(RangeEstimator *e, const Fact *facts, Node node, uint32_t depth) {
  const Graph *g = e->matcher->graph;
  NodeInfo info = *graph_at(g, node);
  uint32_t bits = info.type->bits;
  uint64_t constant;
  if (graph_get_integer(g, node, &constant))
    return (SignedInterval){sign_extended(constant, bits), sign_extended(constant, bits)};
  SignedInterval x = interval_whole(bits);
  if (depth >= 2 * DEEPEST || ++e->steps > MOST_STEPS) return x;
  if (info.kind == NODE_VARIABLE && map_get(&e->matcher->ranges, node))
    x = *(const SignedInterval *)map_get_pointer(&e->matcher->ranges, node);
  if (info.kind == NODE_PHI) x = of_phi(e, node, depth);
  if (info.kind == NODE_OPERATION) x = of_operation(e, facts, &info, depth);
  /* An unsigned bound from below counts only once the value is known not to be negative, hence the second round. */
  for (uint32_t round = 0; round < 2; round++) {
    const Fact *fact = facts;
    for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++)
      if (fact->claim.kind == CLAIM_TRUE || fact->claim.kind == CLAIM_NOT_FALSE)
        x = under_condition(e, x, node, fact->claim.a, true, 0);
  }
  return x;
}

Node ranges_condition(Matcher *m, Node node, SignedInterval x) {
  Graph *g = m->graph;
  const Type *type = graph_type(g, node);
  if (x.low == interval_whole(type->bits).low && x.high == interval_whole(type->bits).high) return NO_NODE;
  Node shifted = x.low ? graph_binary(g, INST_SUB, node, graph_integer(g, type, (uint64_t)x.low)) : node;
  return graph_compare(g, ICMP_ULE, shifted, graph_integer(g, type, (uint64_t)x.high - (uint64_t)x.low));
}

Node ranges_guess(Matcher *m, Node phi) {
  if (!interval_fits_type(graph_type(m->graph, phi))) return NO_NODE;
  return ranges_condition(m, phi, of_phi(&(RangeEstimator){.matcher = m}, phi, 0));
}
