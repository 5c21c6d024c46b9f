/* A guess at the signed range of an integer, from its operations and from the conditions on the way to it. */
#include "support/util.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

typedef struct {
  int64_t low, high;
} SignedInterval;

enum { DEEPEST = 10, MOST_FACTS = 24, MOST_STEPS = 400 };

typedef struct {
  Matcher *matcher;
  uint32_t steps;
} RangeEstimator;

static SignedInterval whole(uint32_t bits) {
  return (SignedInterval){-(int64_t)(low_mask(bits) / 2) - 1, (int64_t)(low_mask(bits) / 2)};
}
static SignedInterval hull(SignedInterval a, SignedInterval b) {
  return (SignedInterval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static SignedInterval meet(SignedInterval a, SignedInterval b) {
  SignedInterval both = {a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
  return both.low <= both.high ? both : a;
}

static bool is_narrow(const Type *type) { return type && type->kind == TYPE_INT && type->bits > 1 && type->bits <= 64; }

/* Small enough to compute with. */
static bool is_small(SignedInterval a) { return a.low >= INT32_MIN && a.high <= INT32_MAX; }

static SignedInterval as_unsigned(SignedInterval a, uint32_t bits) {
  return a.low >= 0 || bits > 62 ? a : (SignedInterval){0, (int64_t)low_mask(bits)};
}

static SignedInterval given(SignedInterval x, IntPredicate predicate, SignedInterval other) {
  bool is_signed = predicate >= ICMP_SGT, is_strict = predicate % 2 == 0;
  if (predicate == ICMP_EQ) return meet(x, other);
  if (predicate == ICMP_NE)
    return other.low != other.high || x.low == x.high
               ? x
               : (SignedInterval){x.low + (x.low == other.low), x.high - (x.high == other.low)};
  bool is_less = predicate == ICMP_ULT || predicate == ICMP_ULE || predicate == ICMP_SLT || predicate == ICMP_SLE;
  if (is_less && other.high != INT64_MIN && (is_signed || other.low >= 0))
    return meet(x, (SignedInterval){is_signed ? INT64_MIN : 0, other.high - is_strict});
  if (!is_less && other.low != INT64_MAX && (is_signed || (other.low >= 0 && x.low >= 0)))
    return meet(x, (SignedInterval){other.low + is_strict, INT64_MAX});
  return x;
}

static SignedInterval estimate(RangeEstimator *e, const Fact *facts, Node node, uint32_t depth);

/* Recursion is bounded by `depth`. */
static SignedInterval under_condition(RangeEstimator *e, SignedInterval x, Node node, Node condition, bool holds,
                                      uint32_t depth) {
  static const IntPredicate opposite[] = {ICMP_NE,  ICMP_EQ,  ICMP_ULE, ICMP_ULT, ICMP_UGE,
                                          ICMP_UGT, ICMP_SLE, ICMP_SLT, ICMP_SGE, ICMP_SGT};
  static const IntPredicate swapped[] = {ICMP_EQ,  ICMP_NE,  ICMP_ULT, ICMP_ULE, ICMP_UGT,
                                         ICMP_UGE, ICMP_SLT, ICMP_SLE, ICMP_SGT, ICMP_SGE};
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
  if (opcode != INST_ICMP || !is_narrow(graph_type(g, info->args[0]))) return x;
  IntPredicate predicate = holds ? info->inst->predicate : opposite[info->inst->predicate];
  Node tested = info->args[0];
  if (info->args[1] == node) return given(x, swapped[predicate], estimate(e, NULL, tested, depth + 4));
  bool is_shifted = graph_opcode(g, tested) == INST_ADD && graph_get_integer(g, graph_arg(g, tested, 1), &constant);
  if (tested != node && !((is_shifted || graph_opcode(g, tested) == INST_SEXT) && graph_arg(g, tested, 0) == node))
    return x;
  SignedInterval other = estimate(e, NULL, info->args[1], depth + 4);
  if (tested == node || !is_shifted) return given(x, predicate, other);
  uint32_t bits = graph_type(g, node)->bits;
  SignedInterval sum = given(whole(bits), predicate, other),
                 shift = {sign_extended(constant, bits), sign_extended(constant, bits)};
  if (!is_small(sum) || !is_small(shift) || sum.low - shift.low < whole(bits).low ||
      sum.high - shift.low > whole(bits).high)
    return x;
  return meet(x, (SignedInterval){sum.low - shift.low, sum.high - shift.low});
}

static SignedInterval product(SignedInterval a, SignedInterval b) {
  return hull(
      hull((SignedInterval){a.low * b.low, a.low * b.low}, (SignedInterval){a.low * b.high, a.low * b.high}),
      hull((SignedInterval){a.high * b.low, a.high * b.low}, (SignedInterval){a.high * b.high, a.high * b.high}));
}

static SignedInterval of_bits(Opcode opcode, SignedInterval a, SignedInterval b, uint32_t bits) {
  bool by_constant = b.low == b.high && b.low >= 0 && b.low < bits;
  if (opcode == INST_AND && (a.low >= 0 || b.low >= 0))
    return (SignedInterval){0, a.low < 0 || (b.low >= 0 && b.high < a.high) ? b.high : a.high};
  if ((opcode == INST_OR || opcode == INST_XOR) && a.low >= 0 && b.low >= 0)
    return (SignedInterval){0, (int64_t)low_mask(64 - (uint32_t)__builtin_clzll((uint64_t)(a.high | b.high | 1)))};
  if (opcode == INST_UREM && b.low > 0) return (SignedInterval){0, b.high - 1};
  if (opcode == INST_LSHR && by_constant && b.low && a.low < 0)
    return (SignedInterval){0, (int64_t)(low_mask(bits) >> b.low)};
  if ((opcode == INST_ASHR || (opcode == INST_LSHR && a.low >= 0)) && by_constant)
    return (SignedInterval){a.low >> b.low, a.high >> b.low};
  if ((opcode == INST_SDIV || (opcode == INST_UDIV && a.low >= 0)) && b.low > 0 && b.low == b.high)
    return (SignedInterval){a.low / b.low, a.high / b.low};
  if (opcode == INST_SHL && by_constant && b.low < 31 && is_small(a))
    return product(a, (SignedInterval){1 << b.low, 1 << b.low});
  return whole(bits);
}

static SignedInterval of_operation(RangeEstimator *e, const Fact *facts, const NodeInfo *info, uint32_t depth) {
  const Graph *g = e->matcher->graph;
  Opcode opcode = info->inst->opcode;
  uint32_t bits = info->type->bits, first = opcode == INST_SELECT;
  if (opcode == INST_ZEXT && graph_type(g, info->args[0]) == g->boolean) return (SignedInterval){0, 1};
  if (info->count <= first || !is_narrow(graph_type(g, info->args[first]))) return whole(bits);
  SignedInterval a = estimate(e, facts, info->args[first], depth + 1), b = a;
  if (info->count > first + 1 && is_narrow(graph_type(g, info->args[first + 1])))
    b = estimate(e, facts, info->args[first + 1], depth + 1);
  RangeList ranges = info->inst->result->range.count ? info->inst->result->range : info->inst->result->range_metadata;
  if (ranges.count == 1 && sign_extended(*ranges.items->low, bits) < sign_extended(*ranges.items->high, bits))
    return (SignedInterval){sign_extended(*ranges.items->low, bits), sign_extended(*ranges.items->high, bits) - 1};
  switch (opcode) {
  case INST_ZEXT: return as_unsigned(a, graph_type(g, info->args[0])->bits);
  case INST_SEXT:
  case INST_TRUNC:
  case INST_ATTRIBUTES: return a;
  case INST_SELECT:
    return hull(under_condition(e, a, info->args[1], info->args[0], true, depth),
                under_condition(e, b, info->args[2], info->args[0], false, depth));
  case INST_ADD: return is_small(a) && is_small(b) ? (SignedInterval){a.low + b.low, a.high + b.high} : whole(bits);
  case INST_SUB: return is_small(a) && is_small(b) ? (SignedInterval){a.low - b.high, a.high - b.low} : whole(bits);
  case INST_MUL: return is_small(a) && is_small(b) ? product(a, b) : whole(bits);
  default: return of_bits(opcode, a, b, bits);
  }
}

static SignedInterval of_phi(RangeEstimator *e, Node phi, uint32_t depth) {
  Matcher *m = e->matcher;
  const SignedInterval *known = map_get_pointer(&m->ranges, phi);
  if (known) return *known;
  NodeInfo info = *graph_at(m->graph, phi);
  SignedInterval all = {INT64_MAX, INT64_MIN};
  for (uint32_t arm = 0; arm < info.count; arm++) {
    if (graph_is_special(m->graph, info.args[arm], OPERAND_POISON)) continue;
    all = hull(all, estimate(e, info.merge->arms[arm], info.args[arm], depth + 1));
  }
  if (all.low > all.high) all = whole(info.type->bits);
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
  SignedInterval x = whole(bits);
  if (depth >= 2 * DEEPEST || ++e->steps > MOST_STEPS) return x;
  if (info.kind == NODE_PHI) x = of_phi(e, node, depth);
  if (info.kind == NODE_OPERATION) x = of_operation(e, facts, &info, depth);
  if (x.low < whole(bits).low || x.high > whole(bits).high)
    x = info.flags & FLAG_NSW ? meet(whole(bits), x) : whole(bits);
  /* An unsigned bound from below counts only once the value is known not to be negative, hence the second round. */
  for (uint32_t round = 0; round < 2; round++) {
    const Fact *fact = facts;
    for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++)
      if (fact->claim.kind == CLAIM_TRUE || fact->claim.kind == CLAIM_NOT_FALSE)
        x = under_condition(e, x, node, fact->claim.a, true, 0);
  }
  return x;
}

Node ranges_guess(Matcher *m, Node phi) {
  Graph *g = m->graph;
  const Type *type = graph_type(g, phi);
  if (!is_narrow(type)) return NO_NODE;
  SignedInterval x = of_phi(&(RangeEstimator){.matcher = m}, phi, 0);
  if (x.low == whole(type->bits).low && x.high == whole(type->bits).high) return NO_NODE;
  Node shifted = x.low ? graph_binary(g, INST_SUB, phi, graph_integer(g, type, (uint64_t)x.low)) : phi;
  return graph_compare(g, ICMP_ULE, shifted, graph_integer(g, type, (uint64_t)x.high - (uint64_t)x.low));
}
