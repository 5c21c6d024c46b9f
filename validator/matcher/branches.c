/* Whether two branches are taken together, or one side branches alone, or the facts leave it one way to go. */
#include "support/util.h"
#include "validator/matcher/walk.h"
#include "validator/regions/operations.h"

static uint32_t samples_true(Matcher *m, Node condition) {
  return samples_agreeing(m, condition, graph_integer(m->graph, m->graph->boolean, 1));
}

static bool step_both_branches(Matcher *m, Task *task) {
  Node a = operand(m, task, SIDE_SOURCE, 0), b = operand(m, task, SIDE_TARGET, 0);
  if (!a || !b || at(task, SIDE_SOURCE)->opcode != at(task, SIDE_TARGET)->opcode ||
      graph_type(m->graph, a) != graph_type(m->graph, b))
    return false;
  if (samples_suggest_equal(m, a, b) && step_branches(m->proof, task->goal, false)) return true;
  return at(task, SIDE_SOURCE)->opcode == INST_BR && samples_suggest_equal(m, a, graph_not(m->graph, b)) &&
         step_branches(m->proof, task->goal, true);
}

/* The conditions may be the same given the facts, of which the samples know nothing. */
static bool step_likely_branches(Matcher *m, Task *task) {
  Node a = operand(m, task, SIDE_SOURCE, 0), b = operand(m, task, SIDE_TARGET, 0);
  if (!a || !b || at(task, SIDE_SOURCE)->opcode != at(task, SIDE_TARGET)->opcode ||
      graph_type(m->graph, a) != graph_type(m->graph, b))
    return false;
  if (!samples_are_related(m, a, b)) return false;
  if (at(task, SIDE_SOURCE)->opcode != INST_BR) return step_branches(m->proof, task->goal, false);
  bool opposite = samples_agreeing(m, a, b) < SAMPLE_COUNT / 2;
  return step_branches(m->proof, task->goal, opposite) || step_branches(m->proof, task->goal, !opposite);
}

/* Where a switch goes for that value. */
static const Block *destination(Matcher *m, const Inst *inst, uint64_t value) {
  for (uint32_t i = 1; i < inst->block_count; i++) {
    uint64_t own;
    if (graph_get_integer(m->graph, graph_constant(m->graph, inst->operands[i]), &own) && own == value)
      return inst->blocks[i];
  }
  return inst->blocks[0];
}

static bool take_edge(Matcher *m, Task *task, Side side, const Block *to) {
  const Inst *inst = at(task, side);
  /* The guards around a remainder loop follow from each other, but not plainly. */
  m->effort = m->graph->joins_steps ? EFFORT_FULL : EFFORT_BRIEF;
  bool is_taken = step_edge(m->proof, task->goal, side, to);
  m->effort = EFFORT_FULL;
  if (is_taken) walk_note_edge(m, task, side, inst);
  return is_taken;
}

/* Whether a recent condition compares something with the case's constant. */
static bool is_tested(Matcher *m, const Fact *fact, const Operand *value) {
  enum { MOST_FACTS = 4 };
  Graph *g = m->graph;
  uint64_t wanted, constant;
  if (!graph_get_integer(g, graph_constant(g, value), &wanted)) return false;
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++) {
    Node test = fact->claim.kind == CLAIM_TRUE ? fact->claim.a : NO_NODE;
    if (test && (graph_opcode(g, test) == INST_OR || graph_opcode(g, test) == INST_XOR))
      test = graph_arg(g, test, graph_opcode(g, test) == INST_OR);
    if (test && graph_opcode(g, test) == INST_ICMP && graph_get_integer(g, graph_arg(g, test, 1), &constant) &&
        !((constant ^ wanted) & low_mask(min_u32(value->type->bits, graph_type(g, graph_arg(g, test, 1))->bits))))
      return true;
  }
  return false;
}

/* If one edge is sure to be taken, it is taken for any value that fits the facts. */
static bool step_decided_switch(Matcher *m, Task *task, Side side) {
  enum { FEW_EDGES = 4 };
  const Inst *inst = at(task, side);
  uint64_t value;
  if (models_find_value(m, task->goal->facts, operand(m, task, side, 0), &value))
    return take_edge(m, task, side, destination(m, inst, value));
  for (uint32_t i = inst->block_count; i--;) {
    bool is_likely = !i || inst->block_count <= FEW_EDGES || i == task->last_edge ||
                     is_tested(m, task->goal->facts, inst->operands[i]);
    if (is_likely && take_edge(m, task, side, inst->blocks[i])) return true;
  }
  return false;
}

bool branches_step_decided(Matcher *m, Task *task, Side side) {
  const Inst *inst = at(task, side);
  Node tested = operand(m, task, side, 0);
  if (!tested) return false;
  if (inst->opcode == INST_SWITCH) return step_decided_switch(m, task, side);
  uint64_t value;
  bool has_model = models_find_value(m, task->goal->facts, tested, &value);
  if (!has_model) value = samples_true(m, tested) >= SAMPLE_COUNT / 2;
  return take_edge(m, task, side, inst->blocks[!value]) ||
         (!has_model && take_edge(m, task, side, inst->blocks[value]));
}

bool branches_is_plainly_impossible(Matcher *m, Goal *goal) {
  m->effort = EFFORT_BRIEF;
  bool is_impossible = step_impossible(m->proof, goal);
  m->effort = EFFORT_FULL;
  return is_impossible;
}

bool branches_took_impossible_edge(Matcher *m, Goal *goal) {
  enum { MOST_FACTS = 100, MOST_EDGES = 4 };
  Claim absurd = {CLAIM_TRUE, graph_integer(m->graph, m->graph->boolean, 0), NO_NODE};
  const Fact *fact = goal->facts;
  for (uint32_t scanned = 0, tried = 0; fact && scanned < MOST_FACTS && tried < MOST_EDGES; scanned++) {
    bool is_lone = map_get(&m->lone_edges, (uintptr_t)fact);
    if (is_lone && lemma_holds(&m->proof->lemmas, fact, absurd)) return step_impossible(m->proof, goal);
    tried += is_lone;
    fact = fact->parent;
  }
  return false;
}

WalkStatus branches_step_one(Matcher *m, Task *task, Side side) {
  if (branches_step_decided(m, task, side)) return WALK_ON;
  if (!step_branch(m->proof, task->goal, side)) return WALK_STUCK;
  VEC_EACH (next, &task->goal->next) {
    map_put(m->arena, &m->lone_edges, (uintptr_t)(*next)->facts, 1);
    if (task->goal->next.count > 2) branches_is_plainly_impossible(m, *next);
  }
  Task parent = *task;
  parent.has_split = true;
  Goal rest = *task->goal;
  rest.next = (GoalVec){0};
  VEC_EACH (next, &task->goal->next)
    if (!(*next)->is_reduced) VEC_PUSH(m->arena, &rest.next, *next);
  parent.goal = &rest;
  return walk_enqueue_successors(m, &parent);
}

bool branches_are_twins(const Matcher *m, const Task *task) {
  return shapes_are_twins(m, at(task, SIDE_SOURCE), at(task, SIDE_TARGET));
}

static WalkStatus step_at_twins(Matcher *m, Task *task) {
  const Inst *source = at(task, SIDE_SOURCE), *target = at(task, SIDE_TARGET);
  if (source->opcode == INST_SWITCH &&
      (source->operands[0]->type != target->operands[0]->type || !step_both_branches(m, task)))
    return branches_step_one(m, task, SIDE_SOURCE);
  if (source->opcode == INST_SWITCH ||
      step_branches(m->proof, task->goal, m->has_same_blocks && source->blocks[0]->index != target->blocks[0]->index))
    return walk_enqueue_successors(m, task);
  bool has_constant = source->operands[0]->kind != OPERAND_REGISTER || target->operands[0]->kind != OPERAND_REGISTER;
  if (!m->has_same_blocks && step_branches(m->proof, task->goal, true)) return walk_enqueue_successors(m, task);
  return progress_if(has_constant && branches_step_decided(m, task, SIDE_SOURCE));
}

bool branches_tests_constant(Matcher *m, const Task *task, Side side) {
  Node tested = inst_class(at(task, side)) == CLASS_BRANCH ? operand(m, task, side, 0) : NO_NODE;
  return tested && graph_kind(m->graph, tested) == NODE_CONSTANT;
}

/* The other side has a select on what this side's branch tests. */
static bool is_select_elsewhere(Matcher *m, const Task *task, Side side) {
  Node tested = operand(m, task, side, 0), frozen = (Node)map_get(&m->frozen, tested);
  return map_get(&m->selected_by[!side], frozen ? frozen : tested);
}

/* The condition is made of that one and others. Recursion is bounded by `depth`. */
static bool combines(const Graph *g, Node whole, Node part, uint32_t depth) {
  Opcode opcode = depth && graph_type(g, whole) == g->boolean ? graph_opcode(g, whole) : INST_COUNT;
  if (opcode != INST_AND && opcode != INST_OR && opcode != INST_SELECT) return false;
  for (uint32_t i = 0; i < graph_at(g, whole)->count; i++)
    if (graph_arg(g, whole, i) == part || combines(g, graph_arg(g, whole, i), part, depth - 1)) return true;
  return false;
}

static bool folds_branches(Matcher *m, const Task *task) {
  enum { DEEPEST = 4 };
  Node source = operand(m, task, SIDE_SOURCE, 0), target = operand(m, task, SIDE_TARGET, 0);
  return source && target && combines(m->graph, target, source, DEEPEST);
}

WalkStatus branches_step_both(Matcher *m, Task *task) {
  if (branches_are_twins(m, task)) return step_at_twins(m, task);
  if (folds_branches(m, task)) return branches_step_one(m, task, SIDE_SOURCE);
  if (step_both_branches(m, task)) return walk_enqueue_successors(m, task);
  if (branches_step_decided(m, task, SIDE_TARGET) || branches_step_decided(m, task, SIDE_SOURCE)) return WALK_ON;
  if (step_likely_branches(m, task)) return walk_enqueue_successors(m, task);
  bool source_has_lapped = task->source_laps && block_of(m, SIDE_SOURCE, at(task, SIDE_SOURCE))->loop != NO_BLOCK;
  bool was_select = is_select_elsewhere(m, task, SIDE_TARGET) && !is_select_elsewhere(m, task, SIDE_SOURCE);
  WalkStatus progress = source_has_lapped || was_select ? branches_step_one(m, task, SIDE_TARGET) : WALK_STUCK;
  return progress == WALK_STUCK ? branches_step_one(m, task, SIDE_SOURCE) : progress;
}

/* ---- Before a join ---- */

void branches_decide_before_join(Matcher *m, Task *task) {
  Side behind = task->at_join[SIDE_SOURCE] ? SIDE_TARGET : SIDE_SOURCE;
  task->has_split = false;
  while (!task->at_join[behind] && inst_class(at(task, behind)) == CLASS_BRANCH &&
         branches_step_decided(m, task, behind) && walk_run_freely(m, task, behind, false))
    m->work++;
}

/* The block only computes a condition from its phis, and branches on it. */
static bool is_threadable(const Matcher *m, const Inst *first) {
  enum { LONGEST = 8 };
  const Inst *branch = ir_terminator(first->parent);
  if (inst_class(branch) != CLASS_BRANCH || branch - first > LONGEST || block_of(m, SIDE_SOURCE, first)->loop_size)
    return false;
  for (const Inst *inst = first; inst < branch; inst++)
    if (inst_class(inst) != CLASS_FUNCTION) return false;
  return first > first->parent->insts;
}

static bool is_before_branch(const Inst *inst) {
  while (inst_class(inst) == CLASS_FUNCTION)
    inst++;
  return inst_class(inst) == CLASS_BRANCH;
}

void branches_thread_source(Matcher *m, Task *task) {
  while (task->at_join[SIDE_SOURCE] && is_threadable(m, at(task, SIDE_SOURCE)) &&
         !is_before_branch(at(task, SIDE_TARGET))) {
    Task trial = *task;
    trial.goal = goal_copy(m->proof, task->goal);
    trial.at_join[SIDE_SOURCE] = false;
    if (!walk_run_freely(m, &trial, SIDE_SOURCE, true) || !branches_step_decided(m, &trial, SIDE_SOURCE)) return;
    const Block *taken = at(&trial, SIDE_SOURCE)->parent;
    task->at_join[SIDE_SOURCE] = false;
    if (!walk_run_freely(m, task, SIDE_SOURCE, true) || !take_edge(m, task, SIDE_SOURCE, taken)) return;
    if (walk_run_freely(m, task, SIDE_SOURCE, true) && !task->at_join[SIDE_SOURCE])
      branches_decide_before_join(m, task);
  }
}
