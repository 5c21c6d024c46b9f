/* Candidate invariants of a loop's variables: how each compares with its first value, with zero, and with what the loop
 * compares anything with. Each is true or poison. */
#include <stdlib.h>
#include <string.h>

#include "support/hash.h"
#include "support/util.h"
#include "validator/matcher/counted.h"
#include "validator/matcher/recurrences.h"
#include "validator/matcher/relation.h"
#include "validator/regions/operations.h"

enum { MOST_BOUNDS = 6, MOST_LOW_BITS = 3, MOST_BLOCKS_SEARCHED = 200 };

typedef struct {
  Node node;
  uint64_t key;           /* the same in each round */
  IntPredicate predicate; /* of the comparison that it is from */
  Node subject;           /* the variable, or the extension of it that is compared; or NO_NODE for the variable */
  int64_t step;           /* of a subject that is another counter; or 0 */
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
  if (map_get(&shape->refuted, key) || map_get(&shape->refuted_on_entry, key)) return false;
  if (!goal_shows(m->proof, g->entry, claim.kind, relation_instance(m->proof, &g->cut->relation, g->values, claim.a))) {
    map_put(m->arena, &shape->refuted_on_entry, key, 1);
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

static void add_likely(RelationGuesser *g, IntPredicate predicate, Node value, LoopBound bound, uint64_t key) {
  if (add_comparison(g, predicate, value, bound, key))
    VEC_PUSH(g->matcher->arena, &g->cut->likely_invariants, VEC_LAST(&g->cut->relation.invariants).a);
}

/* Of a strict comparison and its weaker twin, only the first that holds. With a `direction`, the variable is only taken
 * to lie below the bound (1) or above it (-1). */
static void add_order(RelationGuesser *g, Node variable, LoopBound bound, uint64_t key, int32_t direction,
                      bool may_be_strict) {
  static const IntPredicate pairs[][2] = {
      {ICMP_SLT, ICMP_SLE}, {ICMP_ULT, ICMP_ULE}, {ICMP_SGT, ICMP_SGE}, {ICMP_UGT, ICMP_UGE}};
  uint64_t constant;
  bool is_zero = graph_get_integer(g->matcher->graph, bound.node, &constant) && !constant;
  bool is_pointer = graph_type(g->matcher->graph, variable)->kind == TYPE_POINTER;
  bool keeps_sign = g->cut->shape->invariants < INVARIANTS_ALL && bound.predicate > ICMP_NE;
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    bool is_signed = pairs[i][0] >= ICMP_SGT;
    if (direction == (i < 2 ? -1 : 1) || (is_pointer && is_signed)) continue;
    if (keeps_sign && is_signed != (bound.predicate >= ICMP_SGT)) continue;
    if (!(may_be_strict && add_comparison(g, pairs[i][0], variable, bound, key)) &&
        !(is_zero && pairs[i][1] == ICMP_UGE))
      add_comparison(g, pairs[i][1], variable, bound, key);
  }
}

/* Whether the operand is computed from the variable in a few steps. Recursion is bounded by `depth`. */
static bool depends_on(const Graph *g, Node node, Node variable, uint32_t depth) {
  const NodeInfo *info = graph_at(g, node);
  for (uint32_t i = 0; depth && info->kind == NODE_OPERATION && i < info->count; i++)
    if (depends_on(g, info->args[i], variable, depth - 1)) return true;
  return node == variable;
}

/* The extension of the variable that the node is, or adds a constant to; or NO_NODE. */
static Node extension_in(const Graph *g, Node node, Node variable) {
  if (graph_opcode(g, node) == INST_ADD) node = graph_arg(g, node, 0);
  bool extends = graph_opcode(g, node) == INST_SEXT || graph_opcode(g, node) == INST_ZEXT;
  return extends && graph_arg(g, node, 0) == variable ? node : NO_NODE;
}

/* The counter of this loop that the operand adds constants to. */
static Recurrence counter_in(RelationGuesser *g, Side side, const Operand *operand, const Operand **phi) {
  Matcher *m = g->matcher;
  const Inst *inst = operand->kind == OPERAND_REGISTER ? m->definitions[side][operand->reg] : NULL;
  if (inst && inst->opcode == INST_ADD && inst->operands[1]->kind == OPERAND_BITS) operand = inst->operands[0];
  inst = operand->kind == OPERAND_REGISTER ? m->definitions[side][operand->reg] : NULL;
  *phi = operand;
  bool is_carried = inst && inst->opcode == INST_PHI && inst->parent == g->cut->shape->at[side]->parent;
  return is_carried ? recurrence_of(m, side, inst) : (Recurrence){0};
}

static void add_bound(RelationGuesser *g, LoopBoundVec *bounds, Side side, const Inst *compare, uint32_t index,
                      Node variable) {
  Matcher *m = g->matcher;
  Node own = relation_evaluate(m, g->cut, side, compare->operands[!index]);
  Node node = own && depends_on(m->graph, own, variable, 5)
                  ? relation_evaluate(m, g->cut, side, compare->operands[index])
                  : NO_NODE;
  if (!node || node == variable || bounds->count >= MOST_BOUNDS) return;
  const Operand *phi;
  int64_t step = counter_in(g, side, compare->operands[!index], &phi).step;
  Node follower = step ? relation_evaluate(m, g->cut, side, phi) : NO_NODE;
  if (follower && follower != variable && !extension_in(m->graph, own, variable)) {
    VEC_PUSH(m->arena, bounds, (LoopBound){node, (uintptr_t)compare + index, compare->predicate, follower, step});
    return;
  }
  uint64_t constant;
  const Type *type = graph_type(m->graph, variable);
  if (graph_type(m->graph, node) != type && type->kind == TYPE_INT && graph_get_integer(m->graph, node, &constant))
    node = graph_integer(m->graph, type, constant);
  Node subject = graph_type(m->graph, node) == type ? variable : extension_in(m->graph, own, variable);
  if (!subject || graph_type(m->graph, subject) != graph_type(m->graph, node)) return;
  VEC_EACH (bound, bounds)
    if (bound->node == node) return;
  VEC_PUSH(m->arena, bounds, (LoopBound){node, (uintptr_t)compare + index, compare->predicate, subject, 0});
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
      const Type *type = graph_type(m->graph, variable);
      if (!node || (!strstr(name, "max") && !strstr(name, "min")) || inst->type->kind != TYPE_INT ||
          type->kind != TYPE_INT || inst->type->bits < type->bits)
        continue;
      bool is_signed = strstr(name, ".sm");
      Node subject = varying_extend(m->graph, is_signed ? INST_SEXT : INST_ZEXT, inst->type, variable);
      VEC_PUSH(m->arena, bounds, (LoopBound){node, (uintptr_t)inst, is_signed ? ICMP_SLE : ICMP_ULE, subject, 0});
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

static int64_t step_of(RelationGuesser *g, const EqualityClass *class) {
  return recurrence_of_class(g->matcher, g->cut, class).step;
}

/* A counter that is stepped by a power of two, and must meet its bound exactly. */
static void add_multiple(RelationGuesser *g, Node variable, LoopBound bound, int64_t step, uint64_t key) {
  Graph *graph = g->matcher->graph;
  uint64_t size = (uint64_t)(step < 0 ? -step : step);
  if (size < 2 || size & (size - 1)) return;
  const Type *type = graph_integer_type(graph, graph_type(graph, variable)->bits);
  Node distance = graph_binary(graph, INST_SUB, resized(graph, bound.node, type), resized(graph, variable, type));
  Node low = graph_binary(graph, INST_AND, distance, graph_integer(graph, type, size - 1));
  add_comparison(g, ICMP_EQ, low, (LoopBound){.node = graph_integer(graph, type, 0), .key = hash_add(bound.key, size)},
                 key);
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
    LoopBound bound = {.node = graph_constant(m->graph, test->operands[1]), .key = hash_add(8, sentinel)};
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
    add_comparison(g, ICMP_ULE, class->variable, (LoopBound){.node = graph_integer(graph, type, greatest), .key = 7},
                   key);
}

static void add_bounds(RelationGuesser *g, const EqualityClass *class, Node first, uint64_t key) {
  Recurrence recurrence = recurrence_of_class(g->matcher, g->cut, class);
  bool tries_all = g->cut->shape->invariants == INVARIANTS_ALL;
  LoopBoundVec bounds = bounds_of(g, class->variable);
  VEC_EACH (bound, &bounds) {
    uint64_t constant;
    bool tests_equality = bound->predicate <= ICMP_NE, is_own = bound->subject == class->variable;
    if (tests_equality && (is_own || bound->step) && g->matcher->has_unrolled_loops)
      add_multiple(g, bound->subject, *bound, is_own ? recurrence.step : bound->step, key);
    int32_t direction = bound->step                     ? (bound->step > 0 ? 1 : -1)
                        : tries_all && !recurrence.step ? 0
                                                        : recurrence.direction;
    if (bound->node == first || (graph_get_integer(g->matcher->graph, bound->node, &constant) && !constant)) continue;
    add_order(g, bound->subject, *bound, key, direction, true);
    if (tests_equality && tries_all) add_comparison(g, ICMP_NE, bound->subject, *bound, key);
  }
}

/* The index of a vector loop starts at zero, or where a longer one has ended. */
static void add_low_bits(RelationGuesser *g, const EqualityClass *class, Node first, uint64_t key) {
  Graph *graph = g->matcher->graph;
  const Type *type = graph_type(graph, class->variable);
  uint64_t start = 0, step = (uint64_t)step_of(g, class), masks[] = {(step & -step) - 1, 0, 0};
  bool is_known = graph_get_integer(graph, first, &start);
  for (uint32_t i = 0; !step && i < COUNT_OF(masks); i++)
    masks[i] = is_known && type->bits > MOST_LOW_BITS ? low_mask(MOST_LOW_BITS - i) : 0;
  for (uint32_t i = 0; i < COUNT_OF(masks) && masks[i]; i++) {
    Node low = graph_binary(graph, INST_AND, class->variable, graph_integer(graph, type, masks[i]));
    add_comparison(g, ICMP_EQ, low, (LoopBound){.node = graph_integer(graph, type, start & masks[i]), .key = 10 + i},
                   key);
  }
}

/* A step such as 3 meets a constant bound only from a multiple of it. */
static void add_remainder(RelationGuesser *g, const EqualityClass *class, Node first, uint64_t key) {
  Graph *graph = g->matcher->graph;
  const Type *type = graph_type(graph, class->variable);
  uint64_t start, size = (uint64_t)llabs(step_of(g, class));
  if (!(size & (size - 1)) || !graph_get_integer(graph, first, &start)) return;
  Node rest = graph_binary(graph, INST_UREM, class->variable, graph_integer(graph, type, size));
  add_likely(g, ICMP_EQ, rest, (LoopBound){.node = graph_integer(graph, type, start % size), .key = 9}, key);
}

static void guess_for_integer(RelationGuesser *g, const EqualityClass *class, Node first, uint64_t key) {
  Graph *graph = g->matcher->graph;
  Node variable = class->variable;
  const Type *type = graph_type(graph, variable);
  LoopBound zero = {.node = graph_integer(graph, type, 0), .key = 2};
  InvariantLevel level = g->cut->shape->invariants;
  int32_t direction = recurrence_of_class(g->matcher, g->cut, class).direction;
  if (level == INVARIANTS_SIGNS || (level == INVARIANTS_COUNTERS && !direction)) {
    add_comparison(g, ICMP_SGE, variable, zero, key);
    return;
  }
  if (first != zero.node && counted_is_one_value(g->matcher, g->entry, first))
    add_order(g, variable, (LoopBound){first, 1, ICMP_SLE, variable, 0}, key, -direction, false);
  if (!((level == INVARIANTS_ALL || direction < 0) && add_comparison(g, ICMP_SGT, variable, zero, key))) {
    bool is_natural = add_comparison(g, ICMP_SGE, variable, zero, key);
    if (level == INVARIANTS_ALL && !is_natural) add_comparison(g, ICMP_SLE, variable, zero, key);
    if (level == INVARIANTS_ALL) add_comparison(g, ICMP_NE, variable, zero, key);
  }
  add_bounds(g, class, first, key);
  if (level == INVARIANTS_ALL || step_of(g, class)) add_low_bits(g, class, first, key);
  if (level == INVARIANTS_ALL || g->matcher->has_unrolled_loops) add_remainder(g, class, first, key);
  if (level < INVARIANTS_ALL) return;
  uint64_t start = 0;
  if (graph_get_integer(graph, first, &start) && start <= 1 && type->bits > 1)
    add_comparison(g, ICMP_ULE, variable, (LoopBound){.node = graph_integer(graph, type, 1), .key = 6}, key);
  guess_sentinel(g, class, key);
  add_greatest(g, class, key);
}

/* ---- Flags ---- */

/* A sum that has gained `nuw` or `nsw` may be kept from wrapping by the test in the iteration before. */
static void guess_no_wrap(RelationGuesser *g, const Inst *add) {
  Matcher *m = g->matcher;
  Graph *graph = m->graph;
  Node a = relation_evaluate(m, g->cut, SIDE_TARGET, add->operands[0]);
  Node b = relation_evaluate(m, g->cut, SIDE_TARGET, add->operands[1]);
  Node sum = a && b ? graph_binary(graph, INST_ADD, a, b) : NO_NODE;
  if (!sum || graph_at(graph, sum)->newest < g->cut->relation.first_variable) return;
  uint64_t key = (uintptr_t)add, constant;
  if (add->flags & FLAG_NUW) add_comparison(g, ICMP_UGE, sum, (LoopBound){.node = a}, key);
  if (add->flags & FLAG_NSW && graph_get_integer(graph, b, &constant))
    add_comparison(g, sign_extended(constant, add->type->bits) < 0 ? ICMP_SLT : ICMP_SGT, sum, (LoopBound){.node = a},
                   key);
}

static void guess_for_new_flags(RelationGuesser *g) {
  const Matcher *m = g->matcher;
  const Cfg *cfg = m->proof->cfgs[SIDE_TARGET];
  uint32_t head = g->cut->shape->at[SIDE_TARGET]->parent->index;
  for (uint32_t i = 0; m->has_same_blocks && i < min_u32(cfg->blocks[head].loop_size, MOST_BLOCKS_SEARCHED); i++) {
    const Block *block = &cfg->function->blocks[cfg->order[cfg->blocks[head].position + i]];
    const Block *twin = &m->proof->pair->functions[SIDE_SOURCE]->blocks[block->index];
    for (uint32_t k = 0; twin->inst_count == block->inst_count && k < block->inst_count; k++) {
      const Inst *inst = &block->insts[k];
      if (inst->opcode == INST_ADD && inst->type->kind == TYPE_INT && twin->insts[k].opcode == INST_ADD &&
          inst->flags & ~twin->insts[k].flags)
        guess_no_wrap(g, inst);
    }
  }
}

/* What the target requires to have reached a bound when it leaves the loop has not passed it before. */
static void guess_from_requirements(RelationGuesser *g) {
  Matcher *m = g->matcher;
  const Cfg *cfg = m->proof->cfgs[SIDE_TARGET];
  uint32_t head = g->cut->shape->at[SIDE_TARGET]->parent->index;
  const Inst *last =
      ir_terminator(&cfg->function->blocks[cfg->order[cfg->blocks[head].position + cfg->blocks[head].loop_size - 1]]);
  for (uint32_t i = 0; i < last->block_count; i++) {
    const Block *exit = last->blocks[i];
    for (const Inst *inst = exit->insts; !cfg_in_loop(cfg, exit->index, head) && inst < ir_terminator(exit); inst++) {
      if (inst->opcode != INST_ICMP || inst->predicate != ICMP_EQ || inst[1].opcode != INST_REQUIRE) continue;
      Node value = relation_evaluate(m, g->cut, SIDE_TARGET, inst->operands[0]);
      Node bound = relation_evaluate(m, g->cut, SIDE_TARGET, inst->operands[1]);
      if (value && bound) add_likely(g, ICMP_ULE, value, (LoopBound){.node = bound}, (uintptr_t)inst);
    }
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
  add_comparison(g, ICMP_EQ, resized(graph, shared->variable, type), (LoopBound){.node = value, .key = own->first},
                 hash_add(shared->first, UINT32_MAX));
}

/* Every other counter keeps step with the one that has the least step. The wider of two is computed from the narrower.
 */
static void guess_distances(RelationGuesser *g) {
  Matcher *m = g->matcher;
  const LoopCut *cut = g->cut;
  const EqualityClass *leader = recurrence_leader(m, cut);
  VEC_EACH (class, &cut->classes) {
    if (!leader || class == leader || !class->sources || !class->targets) continue;
    const Type *type = graph_type(m->graph, class->variable);
    bool is_narrower = type->bits < graph_type(m->graph, leader->variable)->bits &&
                       llabs(step_of(g, class)) == llabs(step_of(g, leader));
    const EqualityClass *own = is_narrower ? leader : class, *other = is_narrower ? class : leader;
    Node first = class_value(m, cut, g->entry, (uint32_t)(own - cut->classes.items));
    Node other_first = class_value(m, cut, g->entry, (uint32_t)(other - cut->classes.items));
    Node value = recurrence_follow(m->graph, recurrence_of_class(m, cut, own), counted_without_flags(m->graph, first),
                                   recurrence_of_class(m, cut, other), other_first, other->variable);
    if (value && (type->kind == TYPE_INT || cut->shape->invariants == INVARIANTS_ALL))
      add_likely(g, ICMP_EQ, own->variable, (LoopBound){.node = value, .key = other->first},
                 hash_add(own->first, UINT32_MAX - 1));
  }
}

/* A value that each iteration shifts is its first value, shifted as often as a counter has been stepped. */
static void guess_shifted(RelationGuesser *g, const EqualityClass *shifted, Node shifted_first,
                          const EqualityClass *counter, Node counter_first) {
  Graph *graph = g->matcher->graph;
  const Inst *shift = recurrence_of_class(g->matcher, g->cut, shifted).shift;
  const Type *type = graph_type(graph, shifted->variable), *narrow = graph_type(graph, counter->variable);
  int64_t step = shift && narrow->kind == TYPE_INT ? step_of(g, counter) : 0;
  uint64_t amount = step ? shift->operands[1]->words[0] : 0, key = hash_add(shifted->first, counter->first);
  if (!amount || amount >= type->bits || shift->type != type) return;
  Node distance = step > 0 ? graph_binary(graph, INST_SUB, counter->variable, counter_first)
                           : graph_binary(graph, INST_SUB, counter_first, counter->variable);
  Node size = graph_integer(graph, narrow, (uint64_t)llabs(step)), count = distance;
  Node most = graph_integer(graph, narrow, (uint64_t)llabs(step) * ((type->bits - 1) / amount));
  add_likely(g, ICMP_ULE, distance, (LoopBound){.node = most, .key = 20}, key);
  if (llabs(step) > 1) {
    count = graph_binary(graph, INST_UDIV, distance, size);
    add_likely(g, ICMP_EQ, graph_binary(graph, INST_MUL, count, size), (LoopBound){.node = distance, .key = 21}, key);
  }
  Node bits = graph_binary(graph, INST_MUL, resized(graph, count, type), graph_integer(graph, type, amount));
  /* That it has lost so many bits is much easier to prove than its value, and it is what ends the loop. */
  bool shrinks = shift->opcode == INST_LSHR;
  Node start = shrinks ? graph_integer(graph, type, low_mask(type->bits)) : shifted_first;
  LoopBound value = {.node = graph_binary(graph, shift->opcode, start, bits), .key = 22};
  add_likely(g, shrinks ? ICMP_ULE : ICMP_EQ, shifted->variable, value, key);
}

static void guess_all_counters(RelationGuesser *g) {
  const LoopCut *cut = g->cut;
  const Node *own_first = g->values;
  VEC_EACH (own, &cut->classes) {
    const Node *shared_first = g->values;
    VEC_EACH (shared, &cut->classes) {
      if (own->targets && !own->sources && shared->targets && shared->sources)
        guess_counters(g, own, *own_first, shared, *shared_first);
      if (own->variable && shared->variable) guess_shifted(g, own, *own_first, shared, *shared_first);
      shared_first += shared->variable != NO_NODE;
    }
    own_first += own->variable != NO_NODE;
  }
}

/* The range that SCCP or correlated value propagation may have found for the source's phi. */
static void add_range(RelationGuesser *g, const EqualityClass *class, uint64_t key) {
  Matcher *m = g->matcher;
  const Inst *phi = source_phi_of(g, class);
  if (!phi || !interval_fits_type(phi->type) || phi->type != graph_type(m->graph, class->variable)) return;
  if (!m->source_ranges)
    m->source_ranges = register_ranges(m->arena, m->proof->cfgs[SIDE_SOURCE], m->definitions[SIDE_SOURCE]);
  const SignedInterval *range = &m->source_ranges[phi->reg];
  bool is_only_sign = !range->low && range->high == interval_whole(phi->type->bits).high;
  if (range->low > range->high || (is_only_sign && class->targets)) return;
  Claim claim = {CLAIM_NOT_FALSE, ranges_condition(m, class->variable, *range), NO_NODE};
  if (claim.a && add_if_it_holds(g, claim, hash_add(key, UINT32_MAX - 2)))
    map_put_pointer(m->arena, &m->ranges, class->variable, range);
}

void invariants_guess(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values) {
  RelationGuesser g = {m, cut, entry, values};
  uint32_t next = 0;
  if (cut->shape->invariants == INVARIANTS_ALL) guess_all_counters(&g);
  if (cut->shape->invariants >= INVARIANTS_COUNTERS) {
    guess_distances(&g);
    guess_for_new_flags(&g);
    guess_from_requirements(&g);
  }
  VEC_EACH (class, &cut->classes) {
    if (!class->variable) continue;
    Node first = values[next++];
    const Type *type = graph_type(m->graph, first);
    uint64_t key = hash_add(class->first, cut->shape->varying.items[class->first].partition);
    add_range(&g, class, key);
    if (!class->targets) continue;
    bool counts = cut->shape->invariants >= INVARIANTS_COUNTERS && recurrence_of_class(m, cut, class).direction;
    if (cut->shape->invariants == INVARIANTS_ALL || (counts && !class->sources))
      add_if_it_holds(&g, (Claim){CLAIM_DEFINED, class->variable, NO_NODE}, key);
    if (type->kind == TYPE_INT && type->bits <= 64) guess_for_integer(&g, class, first, key);
    if (type->kind == TYPE_POINTER && counts) add_bounds(&g, class, first, key);
    if (type->kind == TYPE_POINTER)
      add_comparison(&g, ICMP_NE, class->variable,
                     (LoopBound){.node = graph_special(m->graph, type, OPERAND_ZERO), .key = 2}, key);
  }
}

void invariants_prove_likely(Matcher *m, const LoopCut *cut, const Goal *goal, const Node *values) {
  Effort effort = m->effort;
  m->effort = EFFORT_FULL;
  VEC_EACH (invariant, &cut->likely_invariants)
    goal_shows(m->proof, goal, CLAIM_NOT_FALSE, relation_instance(m->proof, &cut->relation, values, *invariant));
  m->effort = effort;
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
