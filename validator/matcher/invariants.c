/* Candidate invariants of a loop's variables: how each compares with its first value, with zero, and with what the loop
 * compares anything with. Each is true or poison. */
#include <string.h>

#include "support/hash.h"
#include "support/util.h"
#include "validator/matcher/loops.h"
#include "validator/regions/operations.h"

enum { MOST_BOUNDS = 6, MOST_LOW_BITS = 3, MOST_BLOCKS_SEARCHED = 200 };

typedef struct {
  Node node;
  uint64_t key; /* the same in each round */
  bool tests_equality;
} LoopBound;

typedef VEC(LoopBound) LoopBoundVec;

typedef struct {
  Matcher *matcher;
  LoopCut *cut;
  const Goal *entry;
  const Node *values;
} RelationGuesser;

static bool add_if_it_holds(RelationGuesser *g, Claim claim, uint64_t key) {
  Matcher *m = g->matcher;
  LoopShape *shape = g->cut->shape;
  if (map_get(&shape->refuted, key)) return false;
  if (!goal_shows(m->proof, g->entry, claim.kind, relation_instance(m->proof, &g->cut->relation, g->values, claim.a))) {
    map_put(m->arena, &shape->refuted, key, 1);
    return false;
  }
  VEC_PUSH(m->arena, &g->cut->relation.invariants, claim);
  VEC_PUSH(m->arena, &g->cut->invariant_keys, key);
  return true;
}

static bool add_comparison(RelationGuesser *g, IntPredicate predicate, Node variable, LoopBound bound, uint64_t key) {
  Claim claim = {CLAIM_NOT_FALSE, graph_compare(g->matcher->graph, predicate, variable, bound.node), NO_NODE};
  return add_if_it_holds(g, claim, hash_add(hash_add(key, bound.key), predicate));
}

/* Of a strict comparison and its weaker twin, only the first that holds. */
static void add_order(RelationGuesser *g, Node variable, LoopBound bound, uint64_t key, bool may_be_strict) {
  static const IntPredicate pairs[][2] = {
      {ICMP_SLT, ICMP_SLE}, {ICMP_ULT, ICMP_ULE}, {ICMP_SGT, ICMP_SGE}, {ICMP_UGT, ICMP_UGE}};
  uint64_t constant;
  bool is_zero = graph_get_integer(g->matcher->graph, bound.node, &constant) && !constant;
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    if (!(may_be_strict && add_comparison(g, pairs[i][0], variable, bound, key)) &&
        !(is_zero && pairs[i][1] == ICMP_UGE))
      add_comparison(g, pairs[i][1], variable, bound, key);
}

/* Whether the operand is computed from the variable in a few steps. Recursion is bounded by `depth`. */
static bool depends_on(const Graph *g, Node node, Node variable, uint32_t depth) {
  const NodeInfo *info = graph_at(g, node);
  for (uint32_t i = 0; depth && info->kind == NODE_OPERATION && i < info->count; i++)
    if (depends_on(g, info->args[i], variable, depth - 1)) return true;
  return node == variable;
}

static void add_bound(RelationGuesser *g, LoopBoundVec *bounds, Side side, const Inst *compare, uint32_t index,
                      Node variable) {
  Matcher *m = g->matcher;
  Node own = relation_evaluate(m, g->cut, side, compare->operands[!index]);
  Node node = own && depends_on(m->graph, own, variable, 3)
                  ? relation_evaluate(m, g->cut, side, compare->operands[index])
                  : NO_NODE;
  if (!node || node == variable || bounds->count >= MOST_BOUNDS) return;
  uint64_t constant;
  const Type *type = graph_type(m->graph, variable);
  if (graph_type(m->graph, node) != type && graph_get_integer(m->graph, node, &constant))
    node = graph_integer(m->graph, type, constant);
  if (graph_type(m->graph, node) != type) return;
  VEC_EACH (bound, bounds)
    if (bound->node == node) return;
  VEC_PUSH(m->arena, bounds, (LoopBound){node, (uintptr_t)compare + index, compare->predicate <= ICMP_NE});
}

/* A trip count or an exit value has the greater of the first value and the bound in it, computed before the loop. */
static void add_extremes(RelationGuesser *g, LoopBoundVec *bounds, Node variable) {
  Matcher *m = g->matcher;
  const Cfg *cfg = m->proof->cfgs[SIDE_TARGET];
  uint32_t head = g->cut->shape->at[SIDE_TARGET]->parent->index;
  VEC_EACH (before, &cfg->blocks[head].predecessors) {
    const Block *block = &cfg->function->blocks[*before];
    for (const Inst *inst = block->insts; !cfg_in_loop(cfg, *before, head) && inst < ir_terminator(block); inst++) {
      const char *name = inst_intrinsic(inst);
      Node node = registers_get(&g->entry->sides[SIDE_TARGET].registers, inst->reg);
      if (node && (strstr(name, "max") || strstr(name, "min")) && inst->type == graph_type(m->graph, variable))
        VEC_PUSH(m->arena, bounds, (LoopBound){node, (uintptr_t)inst, false});
    }
  }
}

static LoopBoundVec bounds_of(RelationGuesser *g, Node variable) {
  LoopBoundVec bounds = {0};
  add_extremes(g, &bounds, variable);
  const LoopShape *shape = g->cut->shape;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Cfg *cfg = g->matcher->proof->cfgs[side];
    uint32_t head = side == SIDE_SOURCE ? shape->source_loop : shape->at[SIDE_TARGET]->parent->index;
    for (uint32_t i = 0; head != NO_BLOCK && i < min_u32(cfg->blocks[head].loop_size, MOST_BLOCKS_SEARCHED); i++) {
      const Block *block = &cfg->function->blocks[cfg->order[cfg->blocks[head].position + i]];
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
        for (uint32_t k = 0; inst->opcode == INST_ICMP && k < 2; k++)
          add_bound(g, &bounds, side, inst, k, variable);
    }
  }
  return bounds;
}

static Node resized(Graph *g, Node value, const Type *type) {
  if (graph_type(g, value)->kind == TYPE_POINTER)
    value = graph_cast(g, INST_PTRTOINT, graph_integer_type(g, graph_type(g, value)->bits), value);
  uint32_t bits = graph_type(g, value)->bits;
  return bits == type->bits ? value : graph_cast(g, bits > type->bits ? INST_TRUNC : INST_ZEXT, type, value);
}

/* NULL if the class has none. */
static const Inst *target_phi_of(const RelationGuesser *g, const EqualityClass *class) {
  const Matcher *m = g->matcher;
  const Inst *phi = NULL;
  VEC_EACH (v, &g->cut->shape->varying)
    if (v->side == SIDE_TARGET && v->class == class - g->cut->classes.items + 1 &&
        v->reg < m->proof->pair->functions[SIDE_TARGET]->reg_count)
      phi = m->definitions[SIDE_TARGET][v->reg];
  return phi && phi->opcode == INST_PHI ? phi : NULL;
}

/* What the target adds to the phi in each iteration, or 0 if that is no constant. */
static int64_t step_of(RelationGuesser *g, const EqualityClass *class) {
  enum { LONGEST_CHAIN = 40 };
  Matcher *m = g->matcher;
  const Inst *phi = target_phi_of(g, class);
  const Operand *next = NULL;
  for (uint32_t i = 0; phi && i < phi->operand_count; i++)
    if (cfg_in_loop(m->proof->cfgs[SIDE_TARGET], phi->blocks[i]->index, phi->parent->index)) next = phi->operands[i];
  int64_t step = 0;
  for (uint32_t length = 0; next && next->kind == OPERAND_REGISTER && length < LONGEST_CHAIN; length++) {
    const Inst *inst = m->definitions[SIDE_TARGET][next->reg];
    if (inst == phi) return step;
    if (!inst || (inst->opcode != INST_ADD && inst->opcode != INST_GETELEMENTPTR) || inst->operand_count != 2) break;
    const Operand *amount = inst->operands[1];
    if (amount->kind != OPERAND_BITS || amount->type->bits > 64) break;
    step += (int64_t)((uint64_t)sign_extended(amount->words[0], amount->type->bits) *
                      (inst->steps ? inst->steps->bytes : 1)) %
            INT32_MAX;
    next = inst->operands[0];
  }
  return 0;
}

/* A counter that is stepped by a power of two, and must meet its bound exactly. */
static void add_multiple(RelationGuesser *g, Node variable, LoopBound bound, int64_t step, uint64_t key) {
  Graph *graph = g->matcher->graph;
  uint64_t size = (uint64_t)(step < 0 ? -step : step);
  if (size < 2 || size & (size - 1)) return;
  const Type *type = graph_integer_type(graph, graph_type(graph, variable)->bits);
  Node distance = graph_binary(graph, INST_SUB, resized(graph, bound.node, type), resized(graph, variable, type));
  Node low = graph_binary(graph, INST_AND, distance, graph_integer(graph, type, size - 1));
  add_comparison(g, ICMP_EQ, low, (LoopBound){graph_integer(graph, type, 0), hash_add(bound.key, size), false}, key);
}

/* The source's phi for the variable, or NULL. */
static const Inst *source_phi_of(const RelationGuesser *g, const EqualityClass *class) {
  const Matcher *m = g->matcher;
  VEC_EACH (v, &g->cut->shape->varying) {
    if (v->side != SIDE_SOURCE || v->class != class - g->cut->classes.items + 1) continue;
    const Inst *inst =
        v->reg < m->proof->pair->functions[SIDE_SOURCE]->reg_count ? m->definitions[SIDE_SOURCE][v->reg] : NULL;
    if (inst && inst->opcode == INST_PHI) return inst;
  }
  return NULL;
}

static bool is_incoming(const Inst *phi, const Operand *value) {
  for (uint32_t i = 0; value->kind == OPERAND_REGISTER && i < phi->operand_count; i++)
    if (phi->operands[i]->kind == OPERAND_REGISTER && phi->operands[i]->reg == value->reg) return true;
  return false;
}

/* A loop that ends when the next value is some constant, such as the -1 at the end of a list, never goes on with it. */
static void guess_sentinel(RelationGuesser *g, const EqualityClass *class, uint64_t key) {
  Matcher *m = g->matcher;
  const Inst *phi = source_phi_of(g, class);
  const Function *source = m->proof->pair->functions[SIDE_SOURCE];
  for (uint32_t reg = 0; phi && phi->type == graph_type(m->graph, class->variable) && reg < source->reg_count; reg++) {
    const Inst *test = m->definitions[SIDE_SOURCE][reg];
    if (!test || test->opcode != INST_ICMP || test->predicate > ICMP_NE || test->operands[1]->kind != OPERAND_BITS ||
        !is_incoming(phi, test->operands[0]))
      continue;
    uint64_t sentinel = test->operands[1]->words[0];
    LoopBound bound = {graph_constant(m->graph, test->operands[1]), hash_add(8, sentinel), true};
    if (sentinel) add_comparison(g, ICMP_NE, class->variable, bound, key);
    return;
  }
}

/* A bound on the operand as an unsigned number, or UINT64_MAX. Recursion is bounded by `depth`. */
static uint64_t greatest_value(const Matcher *m, const Operand *operand, const Inst *root, uint32_t depth) {
  if (operand->kind == OPERAND_BITS || operand->kind == OPERAND_ZERO)
    return operand->kind == OPERAND_BITS ? operand->words[0] : 0;
  const Inst *inst = operand->kind == OPERAND_REGISTER && depth ? m->definitions[SIDE_TARGET][operand->reg] : NULL;
  if (!inst) return UINT64_MAX;
  uint64_t greatest = 0;
  switch (inst->opcode) {
  case INST_AND:
  case INST_UREM: return greatest_value(m, inst->operands[1], root, 0);
  case INST_ZEXT: return low_mask(inst->operands[0]->type->bits);
  case INST_PHI:
  case INST_SELECT:
    for (uint32_t i = inst->opcode == INST_SELECT; inst != root && i < inst->operand_count; i++)
      greatest = max_u64(greatest, greatest_value(m, inst->operands[i], root, depth - 1));
    return greatest;
  default: return UINT64_MAX;
  }
}

/* Every value that reaches the phi may have been masked or extended. */
static void add_greatest(RelationGuesser *g, const EqualityClass *class, uint64_t key) {
  enum { DEEPEST = 3 };
  Graph *graph = g->matcher->graph;
  const Inst *phi = target_phi_of(g, class);
  uint64_t greatest = 0;
  for (uint32_t i = 0; phi && i < phi->operand_count; i++)
    greatest = max_u64(greatest, greatest_value(g->matcher, phi->operands[i], phi, DEEPEST));
  const Type *type = graph_type(graph, class->variable);
  if (greatest > 1 && greatest < low_mask(type->bits))
    add_comparison(g, ICMP_ULE, class->variable, (LoopBound){graph_integer(graph, type, greatest), 7, false}, key);
}

static void guess_for_integer(RelationGuesser *g, const EqualityClass *class, Node first, uint64_t key) {
  Graph *graph = g->matcher->graph;
  Node variable = class->variable;
  const Type *type = graph_type(graph, variable);
  Node zero = graph_integer(graph, type, 0);
  uint64_t start = 0;
  if (g->cut->shape->invariants < INVARIANTS_ALL) {
    add_comparison(g, ICMP_SGE, variable, (LoopBound){zero, 2, false}, key);
    return;
  }
  bool is_one_value =
      !graph_at(graph, first)->may_be_undef ||
      lemma_is_known(&g->matcher->proof->lemmas, g->entry->facts, (Claim){CLAIM_DEFINED, first, NO_NODE});
  if (first != zero && is_one_value) add_order(g, variable, (LoopBound){first, 1, false}, key, false);
  if (!add_comparison(g, ICMP_SGT, variable, (LoopBound){zero, 2, false}, key)) {
    add_comparison(g, ICMP_SGE, variable, (LoopBound){zero, 2, false}, key);
    add_comparison(g, ICMP_NE, variable, (LoopBound){zero, 2, false}, key);
  }
  if (graph_get_integer(graph, first, &start) && start <= 1 && type->bits > 1)
    add_comparison(g, ICMP_ULE, variable, (LoopBound){graph_integer(graph, type, 1), 6, false}, key);
  guess_sentinel(g, class, key);
  add_greatest(g, class, key);
  LoopBoundVec bounds = bounds_of(g, variable);
  VEC_EACH (bound, &bounds) {
    if (bound->tests_equality && g->matcher->has_unrolled_loops)
      add_multiple(g, variable, *bound, step_of(g, class), key);
    if (bound->node == zero || bound->node == first) continue;
    add_order(g, variable, *bound, key, true);
    if (bound->tests_equality) add_comparison(g, ICMP_NE, variable, *bound, key);
  }
  /* The index of a vector loop starts at zero, or where a longer one has ended. */
  int64_t step = step_of(g, class);
  bool is_known = graph_get_integer(graph, first, &start);
  if (step > 1 && !(step & (step - 1)) && (!is_known || step > 1 << MOST_LOW_BITS)) {
    Node low = graph_binary(graph, INST_AND, variable, graph_integer(graph, type, (uint64_t)step - 1));
    add_comparison(g, ICMP_EQ, low, (LoopBound){graph_integer(graph, type, start & ((uint64_t)step - 1)), 7, false},
                   key);
  }
  for (uint32_t bits = MOST_LOW_BITS; bits && type->bits > MOST_LOW_BITS && graph_get_integer(graph, first, &start);
       bits--) {
    Node low = graph_binary(graph, INST_AND, variable, graph_integer(graph, type, low_mask(bits)));
    add_comparison(g, ICMP_EQ, low, (LoopBound){graph_integer(graph, type, start & low_mask(bits)), 2 + bits, false},
                   key);
  }
}

/* ---- Counters ---- */

/* A counter that only the target has, as unrolling makes, keeps step with one that both have. */
static void guess_counters(RelationGuesser *g, const EqualityClass *own, Node own_first, const EqualityClass *shared,
                           Node shared_first) {
  Graph *graph = g->matcher->graph;
  const Type *counter = graph_type(graph, own->variable), *type = graph_type(graph, shared->variable);
  if (counter->kind != TYPE_INT || (type->kind != TYPE_INT && type->kind != TYPE_POINTER) || type->bits > 64) return;
  int64_t own_step = step_of(g, own), shared_step = step_of(g, shared);
  if (!own_step || !shared_step || shared_step % own_step) return;
  type = graph_integer_type(graph, type->bits);
  Node count = own_step < 0 ? graph_binary(graph, INST_SUB, own_first, own->variable)
                            : graph_binary(graph, INST_SUB, own->variable, own_first);
  Node scale = graph_integer(graph, type, (uint64_t)(shared_step / (own_step < 0 ? -own_step : own_step)));
  Node value = graph_binary(graph, INST_ADD, resized(graph, shared_first, type),
                            graph_binary(graph, INST_MUL, resized(graph, count, type), scale));
  add_comparison(g, ICMP_EQ, resized(graph, shared->variable, type), (LoopBound){value, own->first, false},
                 hash_add(shared->first, UINT32_MAX));
}

/* Two counters with one step stay as far apart as they start. */
static void guess_distance(RelationGuesser *g, const EqualityClass *a, Node a_first, const EqualityClass *b,
                           Node b_first) {
  Graph *graph = g->matcher->graph;
  const Type *type = graph_type(graph, a->variable);
  if (type->kind != TYPE_INT || type != graph_type(graph, b->variable) || !step_of(g, a) ||
      step_of(g, a) != step_of(g, b))
    return;
  Node value = graph_binary(graph, INST_ADD, b->variable, graph_binary(graph, INST_SUB, a_first, b_first));
  add_comparison(g, ICMP_EQ, a->variable, (LoopBound){value, b->first, false}, hash_add(a->first, UINT32_MAX - 1));
}

static void guess_all_counters(RelationGuesser *g) {
  const LoopCut *cut = g->cut;
  const Node *own_first = g->values;
  VEC_EACH (own, &cut->classes) {
    const Node *shared_first = g->values;
    VEC_EACH (shared, &cut->classes) {
      if (own->targets && !own->sources && shared->targets && shared->sources)
        guess_counters(g, own, *own_first, shared, *shared_first);
      if (own < shared && own->targets && own->sources && shared->targets && shared->sources)
        guess_distance(g, own, *own_first, shared, *shared_first);
      shared_first += shared->variable != NO_NODE;
    }
    own_first += own->variable != NO_NODE;
  }
}

void invariants_guess(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values) {
  RelationGuesser g = {m, cut, entry, values};
  uint32_t next = 0;
  if (cut->shape->invariants == INVARIANTS_ALL) guess_all_counters(&g);
  VEC_EACH (class, &cut->classes) {
    if (!class->variable) continue;
    Node first = values[next++];
    const Type *type = graph_type(m->graph, first);
    uint64_t key = hash_add(class->first, cut->shape->varying.items[class->first].partition);
    if (!class->targets) continue;
    if (cut->shape->invariants == INVARIANTS_ALL)
      add_if_it_holds(&g, (Claim){CLAIM_DEFINED, class->variable, NO_NODE}, key);
    if (type->kind == TYPE_INT && type->bits <= 64) guess_for_integer(&g, class, first, key);
    if (type->kind == TYPE_POINTER)
      add_comparison(&g, ICMP_NE, class->variable, (LoopBound){graph_special(m->graph, type, OPERAND_ZERO), 2, false},
                     key);
  }
}

bool invariants_weaken(Matcher *m, LoopCut *cut, const Goal *goal, const Node *values) {
  bool weakened = false;
  for (uint32_t i = 0; i < cut->relation.invariants.count; i++) {
    Claim claim = cut->relation.invariants.items[i];
    if (goal_shows(m->proof, goal, claim.kind, relation_instance(m->proof, &cut->relation, values, claim.a))) continue;
    map_put(m->arena, &cut->shape->refuted, cut->invariant_keys.items[i], 1);
    weakened = true;
  }
  return weakened;
}
