/* Whether two accesses overlap, or a branch is taken, often follows from a few small facts about addresses and counts.
 * With those conditions settled, the large terms on the two sides tend to come out the same. */
#include "smt/algebra/algebra.h"
#include "smt/tactics/tactics.h"
#include "smt/term/store.h"

enum { LARGEST_PLAIN = 250, PASSES = 3 };

/* By node, whether it is small as a tree and free of operations on bits. Applications and floats count as leaves. */
static bool *find_plain(const Flat *flat) {
  uint32_t *sizes = ARENA_ARRAY(flat->arena, uint32_t, flat->nodes.count);
  bool *plain = ARENA_ARRAY(flat->arena, bool, flat->nodes.count);
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    sizes[i] = is_bitwise(node->op) && node->width > 1 ? LARGEST_PLAIN + 1 : !is_wiring(node->op);
    for (uint32_t k = 0; k < node->arity && node->op != OP_APPLY && node->op != OP_FLOAT; k++)
      sizes[i] = min_u32(sizes[i] + sizes[node->args[k]], LARGEST_PLAIN + 1);
    plain[i] = sizes[i] <= LARGEST_PLAIN;
  }
  return plain;
}

static TermVec conditions_of(const Flat *flat, const bool *plain, uint32_t near_nodes) {
  TermVec conditions = {0};
  bool *listed = ARENA_ARRAY(flat->arena, bool, flat->nodes.count);
  for (uint32_t i = 1; i < near_nodes; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    uint32_t condition = node->args[0];
    if (node->op != OP_ITE || !plain[condition] || listed[condition]) continue;
    listed[condition] = true;
    VEC_PUSH(flat->arena, &conditions, flat->nodes.items[condition].term);
  }
  return conditions;
}

/* Whether the goal has changed. Each settled condition becomes a fact, so nothing is lost. */
static bool prune_once(Problem *p, Subgoal *g, Arena *scratch, Map *asked) {
  Smt *s = p->smt;
  Flat flat = {.smt = s, .arena = scratch};
  flat_add_roots(&flat, g->facts.items, g->near);
  uint32_t near_nodes = flat.nodes.count;
  flat_add_roots(&flat, g->facts.items + g->near, g->related - g->near);
  const bool *plain = find_plain(&flat);
  TermVec assumed = {0}, conditions = conditions_of(&flat, plain, near_nodes), fresh = {0};
  VEC_EACH (root, &flat.roots)
    if (plain[*root]) VEC_PUSH(scratch, &assumed, flat.nodes.items[*root].term);
  VEC_EACH (condition, &conditions) {
    if (!map_get(asked, *condition)) VEC_PUSH(scratch, &fresh, *condition);
    map_put(scratch, asked, *condition, 1);
  }
  if (!fresh.count) return false;
  TermVec settled = algebra_settle(s, scratch, &assumed, &fresh, (int64_t)p->effort / INTEGER_STEP);
  if (!settled.count) return false;

  Map values = {0};
  VEC_EACH (fact, &settled) {
    bool negated = op_of(s, *fact) == OP_NOT;
    if (!is_const(s, *fact)) map_put(scratch, &values, negated ? arg_of(s, *fact, 0) : *fact, smt_bool(s, !negated));
  }
  goal_rewrite(p, g, &values, &settled);
  g->leans_on_related = true;
  return true;
}

Answer step_prune(Problem *p, Subgoal *g) {
  Arena scratch = {0};
  Map asked = {0};
  for (uint32_t pass = 0; p->smt->rewriter && pass < PASSES && !goal_is_false(g); pass++)
    if (!prune_once(p, g, &scratch, &asked)) break;
  arena_free(&scratch);
  g->used = g->near;
  return goal_is_false(g) ? ANSWER_UNSAT : ANSWER_UNKNOWN;
}
