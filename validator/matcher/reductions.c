/* Each iteration of the source changes the reduction as the target changes one lane. That is one small query, the same
 * for every lane, in which the other lanes are a single unknown. */
#include "validator/matcher/body.h"
#include "validator/regions/operations.h"
#include "validator/regions/rules.h"

static bool uses(const Inst *inst, const Inst *value) {
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (inst->operands[i]->kind == OPERAND_REGISTER && inst->operands[i]->reg == value->reg) return true;
  return false;
}

const Inst *reduction_operation(Matcher *m, const LoopBody *target, const CarriedValue *lane) {
  Node unknown = graph_special(m->graph, lane->phi->type, OPERAND_POISON);
  VEC_EACH (block, &target->blocks)
    for (const Inst *inst = (*block)->insts; inst < ir_terminator(*block); inst++) {
      if (inst->operand_count != 2 || inst->opcode == INST_PHI || inst->type != lane->phi->type ||
          !uses(inst, lane->phi))
        continue;
      Inst *plain = arena_copy(m->arena, inst, sizeof *inst);
      plain->flags = 0;
      if (inst->opcode == INST_SUB) plain->opcode = INST_ADD;
      if (inst_class(plain) == CLASS_FUNCTION &&
          operation_is_associative(m->graph, graph_operation(m->graph, plain, (Node[]){unknown, unknown})))
        return plain;
    }
  return NULL;
}

/* Either may be NO_NODE. */
static Node combine(Graph *g, const Inst *operation, Node a, Node b) {
  return a && b ? graph_operation(g, operation, (Node[]){a, b}) : a ? a : b;
}

Node reduction_of(Graph *g, const Inst *operation, const NodeVec *values) {
  /* A balanced tree, since a cut's nodes may not be deep. */
  Node *level = arena_copy(g->arena, values->items, values->count * sizeof(Node));
  for (uint32_t count = values->count; count > 1; count = (count + 1) / 2)
    for (uint32_t i = 0; i < count; i += 2)
      level[i / 2] = combine(g, operation, level[i], i + 1 < count ? level[i + 1] : NO_NODE);
  return level[0];
}

/* Down to `stop`, to `other_stop`, and to what does not depend on those. Gives whether the node does. Recursion is
 * bounded by `depth`. */
static void reveal(Matcher *m, RegionQuery *query, Node node, const Node stops[3], uint32_t depth) {
  NodeInfo info = *graph_at(m->graph, node);
  if (!depth || info.kind != NODE_OPERATION || node == stops[0] || node == stops[1] || node == stops[2]) return;
  if (map_get(&query->revealed, node) >= depth) return;
  map_put(m->arena, &query->revealed, node, depth);
  for (uint32_t i = 0; i < info.count; i++)
    reveal(m, query, info.args[i], stops, depth - 1);
}

typedef struct {
  Node source, lane; /* the source's whole value, and the target's lane */
} LaneState;

/* Given that `known` refines the source's value before, gives what refines it afterwards; or NO_NODE. */
static Node carry_lane(Matcher *m, const Fact *facts, const Inst *operation, Node known, Node others, LaneState before,
                       LaneState after) {
  enum { DEEPEST = 12 };
  Lemmas *l = &m->proof->lemmas;
  Node from = combine(m->graph, operation, others, before.lane), to = combine(m->graph, operation, others, after.lane);
  if (!lemma_by_reassociation(l, facts, claim_refines(known, from)) ||
      !lemma_by_transitivity(l, facts, claim_refines(before.source, from), known))
    return NO_NODE;
  RegionQuery query = {.deadline = m->deadline};
  if (before.source != from) map_put(m->arena, &query.replaced, before.source, from);
  Node stops[] = {before.source == from ? others : before.source, others, before.lane};
  reveal(m, &query, from, stops, 1);
  reveal(m, &query, to, stops, DEEPEST);
  reveal(m, &query, after.source, stops, DEEPEST);
  return lemma_by_query(l, facts, claim_refines(after.source, to), &query) ? to : NO_NODE;
}

static bool carry_by_lanes(const Iterations *run, const LoopBody *source, const Fact *facts,
                           const LaneReduction *reduction, const NodeVec *next, Node all) {
  Matcher *m = run->matcher;
  Graph *g = m->graph;
  uint32_t count = next->count, phis = source->carried.count;
  if (run->carried.count != count * phis) return false;
  Node *later = ARENA_ARRAY(m->arena, Node, count), earlier = NO_NODE;
  for (uint32_t i = count - 1; i--;)
    later[i] = combine(g, reduction->operation, reduction->variables.items[i + 1], later[i + 1]);
  Node value = reduction_of(g, reduction->operation, &reduction->variables), known = value;
  for (uint32_t i = 0; i < count; i++) {
    LaneState before = {value, reduction->variables.items[i]};
    LaneState after = {run->carried.items[i * phis + (uint32_t)(reduction->whole - source->carried.items)],
                       next->items[i]};
    Node others = combine(g, reduction->operation, earlier, later[i]);
    if (!after.source || !(known = carry_lane(m, facts, reduction->operation, known, others, before, after)))
      return false;
    value = after.source;
    earlier = combine(g, reduction->operation, earlier, after.lane);
  }
  return lemma_by_reassociation(&m->proof->lemmas, facts, claim_refines(known, all)) &&
         lemma_by_transitivity(&m->proof->lemmas, facts, claim_refines(value, all), known);
}

bool reduction_carry(const Iterations *run, const LoopBody *source, Goal *goal, const LaneReduction *reduction) {
  Matcher *m = run->matcher;
  const Operand *result = reduction->whole->next;
  NodeVec next = {0};
  VEC_EACH (lane, &reduction->lanes) {
    VEC_PUSH(m->arena, &next, goal_operand(m->proof, goal, SIDE_TARGET, (*lane)->next));
    if (!VEC_LAST(&next)) return false;
  }
  Node own = goal_operand(m->proof, goal, SIDE_SOURCE, result),
       all = reduction_of(m->graph, reduction->operation, &next);
  if (own && !lemma_by_reassociation(&m->proof->lemmas, goal->facts, claim_refines(own, all)))
    carry_by_lanes(run, source, goal->facts, reduction, &next, all);
  return step_refine_register(m->proof, goal, result->reg, all);
}
