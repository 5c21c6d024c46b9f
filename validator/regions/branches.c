/* Conditional branches and switches. LangRef, 'br' and 'switch': a condition that is poison or undef is UB. */
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

static Node tested(Proof *p, const Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  return !goal->is_reduced && inst_class(inst) == CLASS_BRANCH ? goal_operand(p, goal, side, inst->operands[0])
                                                               : NO_NODE;
}

static Node either(Graph *g, Node a, Node b) { return a ? graph_binary(g, INST_OR, a, b) : b; }

/* The cases of a switch that go to that block, or with `others`, those that do not. NO_NODE if there are none. */
static Node any_case(Graph *g, const Inst *inst, Node value, const Block *to, bool others) {
  Node any = NO_NODE;
  for (uint32_t i = 1; i < inst->block_count; i++)
    if ((inst->blocks[i] == to) != others)
      any = either(g, any, graph_compare(g, ICMP_EQ, value, graph_constant(g, inst->operands[i])));
  return any;
}

Node branch_condition(Proof *p, const Goal *goal, Side side, const Block *to) {
  Graph *g = p->graph;
  const Inst *inst = goal->sides[side].at;
  Node value = tested(p, goal, side), always = graph_integer(g, g->boolean, 1), never = graph_integer(g, g->boolean, 0);
  if (!value) return NO_NODE;
  if (inst->opcode == INST_BR) {
    uint64_t constant;
    if (inst->blocks[0] == inst->blocks[1]) return to == inst->blocks[0] ? always : never;
    if (graph_get_integer(g, value, &constant)) return to == inst->blocks[!constant] ? always : never;
    return to == inst->blocks[0] ? value : to == inst->blocks[1] ? graph_not(g, value) : never;
  }
  bool is_default = to == inst->blocks[0];
  Node any = any_case(g, inst, value, to, is_default);
  if (!any) return is_default ? always : never;
  return is_default ? graph_not(g, any) : any;
}

/* The source may assume that its value is defined. The target's has to be. */
static bool is_defined(Proof *p, Goal *goal, Side side, Node value) {
  if (side == SIDE_TARGET) return lookahead_shows(p, goal, (Claim){CLAIM_DEFINED, value, NO_NODE});
  goal_assume(p, goal, CLAIM_DEFINED, value);
  return true;
}

bool step_edge(Proof *p, Goal *goal, Side side, const Block *to) {
  Node value = tested(p, goal, side), condition = branch_condition(p, goal, side, to);
  if (!value || graph_is_special(p->graph, condition, OPERAND_POISON)) return false;
  const Inst *inst = goal->sides[side].at;
  bool is_successor = false;
  for (uint32_t i = 0; i < inst->block_count; i++)
    is_successor |= inst->blocks[i] == to;
  if (!is_successor || (side == SIDE_SOURCE && !is_defined(p, goal, side, value)) ||
      !goal_shows(p, goal, CLAIM_TRUE, condition))
    return false;
  bool shows_value = inst->opcode == INST_BR && inst->blocks[0] != inst->blocks[1];
  if (!shows_value && !is_defined(p, goal, side, value)) return false;
  goal_jump(p, goal, side, to);
  return true;
}

static bool is_first_edge_to(const Inst *inst, uint32_t edge) {
  for (uint32_t i = 0; i < edge; i++)
    if (inst->blocks[i] == inst->blocks[edge]) return false;
  return true;
}

static void take_edge(Proof *p, Goal *next, Side side, const Block *to, Node condition) {
  goal_assume(p, next, CLAIM_TRUE, condition);
  goal_jump(p, next, side, to);
}

static bool is_never(const Graph *g, Node condition) {
  uint64_t value;
  return graph_get_integer(g, condition, &value) && !value;
}

bool step_branch(Proof *p, Goal *goal, Side side) {
  Node value = tested(p, goal, side);
  if (!value || !is_defined(p, goal, side, value)) return false;
  const Inst *inst = goal->sides[side].at;
  for (uint32_t i = 0; i < inst->block_count; i++) {
    if (!is_first_edge_to(inst, i)) continue;
    Goal *next = goal_add_next(p, goal);
    Node condition = branch_condition(p, next, side, inst->blocks[i]);
    if (is_never(p->graph, condition))
      goal->next.count--;
    else
      take_edge(p, next, side, inst->blocks[i], condition);
  }
  return true;
}

bool step_assume_either(Proof *p, Goal *goal, Node condition) {
  if (goal->is_reduced || graph_type(p->graph, condition) != p->graph->boolean ||
      !goal_shows(p, goal, CLAIM_DEFINED, condition))
    return false;
  p->guided_choices++;
  goal_assume(p, goal_add_next(p, goal), CLAIM_TRUE, condition);
  goal_assume(p, goal_add_next(p, goal), CLAIM_TRUE, graph_not(p->graph, condition));
  return true;
}

/* ---- Both sides ---- */

typedef struct {
  const Block *to[SIDE_COUNT];
} Destinations;

typedef VEC(Destinations) DestinationsVec;

static void add_destinations(Proof *p, DestinationsVec *all, const Block *source, const Block *target) {
  VEC_EACH (known, all)
    if (known->to[SIDE_SOURCE] == source && known->to[SIDE_TARGET] == target) return;
  VEC_PUSH(p->arena, all, (Destinations){{source, target}});
}

static const Block *destination(Graph *g, const Inst *inst, Node value, uint32_t guess) {
  if (guess < inst->block_count && graph_constant(g, inst->operands[guess]) == value) return inst->blocks[guess];
  for (uint32_t i = 1; i < inst->block_count; i++)
    if (graph_constant(g, inst->operands[i]) == value) return inst->blocks[i];
  return inst->blocks[0];
}

/* Where the two go for each value. */
static DestinationsVec destinations(Proof *p, const Inst *source, const Inst *target, bool opposite) {
  DestinationsVec all = {0};
  add_destinations(p, &all, source->blocks[0], target->blocks[opposite]);
  if (source->opcode == INST_BR) {
    add_destinations(p, &all, source->blocks[1], target->blocks[!opposite]);
    return all;
  }
  for (uint32_t i = 1; i < source->block_count; i++)
    add_destinations(p, &all, source->blocks[i],
                     destination(p->graph, target, graph_constant(p->graph, source->operands[i]), i));
  for (uint32_t i = 1; i < target->block_count; i++)
    add_destinations(p, &all, destination(p->graph, source, graph_constant(p->graph, target->operands[i]), i),
                     target->blocks[i]);
  return all;
}

bool step_branches(Proof *p, Goal *goal, bool opposite) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *target = goal->sides[SIDE_TARGET].at;
  Node before = tested(p, goal, SIDE_SOURCE), after = tested(p, goal, SIDE_TARGET);
  if (!before || !after || source->opcode != target->opcode || (opposite && source->opcode != INST_BR)) return false;
  goal_assume(p, goal, CLAIM_DEFINED, before);
  if (!goal_refines(p, goal, before, opposite ? graph_not(p->graph, after) : after)) return false;
  goal_assume(p, goal, CLAIM_DEFINED, after);
  DestinationsVec all = destinations(p, source, target, opposite);
  VEC_EACH (way, &all) {
    Goal *next = goal_add_next(p, goal);
    Node conditions[] = {branch_condition(p, next, SIDE_SOURCE, way->to[SIDE_SOURCE]),
                         branch_condition(p, next, SIDE_TARGET, way->to[SIDE_TARGET])};
    if (is_never(p->graph, conditions[SIDE_SOURCE]) || is_never(p->graph, conditions[SIDE_TARGET])) {
      goal->next.count--;
      continue;
    }
    for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
      take_edge(p, next, side, way->to[side], conditions[side]);
  }
  return true;
}

/* LangRef, 'indirectbr': it is UB unless the address is that of a listed block. */
bool step_indirect_branches(Proof *p, Goal *goal) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *target = goal->sides[SIDE_TARGET].at;
  if (goal->is_reduced || source->opcode != INST_INDIRECTBR || target->opcode != INST_INDIRECTBR) return false;
  Map listed = {0};
  for (uint32_t i = 0; i < target->block_count; i++)
    map_put(p->arena, &listed, target->blocks[i]->index, 1);
  for (uint32_t i = 0; i < source->block_count; i++) {
    const Block *partner = map_get_pointer(&p->labels[SIDE_SOURCE], source->blocks[i]->index);
    if (!partner || !map_get(&listed, partner->index)) return false;
  }
  if (!goal_refines(p, goal, goal_operand(p, goal, SIDE_SOURCE, source->operands[0]),
                    goal_operand(p, goal, SIDE_TARGET, target->operands[0])))
    return false;
  goal->is_reduced = true;
  for (uint32_t i = 0; i < source->block_count; i++) {
    Goal *next = goal_add_next(p, goal);
    goal_jump(p, next, SIDE_SOURCE, source->blocks[i]);
    goal_jump(p, next, SIDE_TARGET, map_get_pointer(&p->labels[SIDE_SOURCE], source->blocks[i]->index));
  }
  return true;
}
