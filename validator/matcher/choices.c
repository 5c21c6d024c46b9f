/* Which result the source takes for a freeze, for float arithmetic and for a pure call. */
#include "validator/matcher/walk.h"
#include "validator/regions/operations.h"

enum { MOST_OUTCOMES = 200 };

static bool are_alike(const Inst *a, const Inst *b) {
  if (a->type != b->type || !a->call != !b->call) return false;
  return !a->call || a->call->callee->global == b->call->callee->global;
}

static bool step_by_outcome(Matcher *m, Task *task) {
  enum { MOST_TRIED = 3 };
  Node operation = step_operation(m->proof, task->goal, SIDE_SOURCE);
  const Fact *fact = task->goal->facts;
  for (uint32_t scanned = 0, tried = 0; operation && fact && scanned < MOST_OUTCOMES && tried < MOST_TRIED;
       fact = fact->parent, scanned++) {
    if (fact->claim.kind != CLAIM_OUTCOME) continue;
    NodeInfo own = *graph_at(m->graph, operation), other = *graph_at(m->graph, fact->claim.a);
    bool is_likely =
        own.inst->opcode == other.inst->opcode && are_alike(own.inst, other.inst) && own.count == other.count;
    uint32_t equal = 0;
    for (uint32_t i = 0; is_likely && i < own.count; i++)
      equal +=
          samples_suggest_equal(m, own.args[i], other.args[i]) || (own.count == 2 && own.args[i] == other.args[!i]);
    if (!is_likely || (equal < own.count && (tried || equal + 1 < own.count || scanned > MOST_OUTCOMES / 8))) continue;
    if (step_source(m->proof, task->goal, fact)) return true;
    tried++;
  }
  return false;
}

/* The target may have frozen something that the operand is computed from. */
static bool step_by_frozen_input(Matcher *m, Task *task) {
  enum { MOST_TRIED = 24 };
  const Inst *freeze = at(task, SIDE_SOURCE), *last = at(task, SIDE_TARGET);
  Node wanted = freeze->opcode == INST_FREEZE && m->frozen.count ? operand(m, task, SIDE_SOURCE, 0) : NO_NODE;
  for (uint32_t back = 1; wanted && back <= MOST_TRIED && back <= last->reg; back++) {
    Node value = registers_get(&task->goal->sides[SIDE_TARGET].registers, last->reg - back);
    if (!value || graph_type(m->graph, value) != freeze->type) continue;
    if (freeze->type == m->graph->boolean && !samples_suggest_equal(m, wanted, value))
      value = graph_not(m->graph, value);
    if (samples_suggest_equal(m, wanted, value) && step_freeze_to(m->proof, task->goal, value)) return true;
  }
  return false;
}

WalkStatus choices_step_source(Matcher *m, Task *task) {
  if (m->may_be_inlined[at(task, SIDE_SOURCE)->reg]) return progress_if(step_by_outcome(m, task));
  return progress_if(step_by_outcome(m, task) || step_by_frozen_input(m, task) ||
                     step_source(m->proof, task->goal, NULL));
}

static void note_freeze(Matcher *m, const Task *task, const Inst *inst) {
  if (inst->opcode != INST_FREEZE) return;
  Node result = registers_get(&task->goal->sides[SIDE_TARGET].registers, inst->reg);
  VEC_PUSH(m->arena, &m->freezes, result);
  map_put(m->arena, &m->frozen, result, goal_operand(m->proof, task->goal, SIDE_TARGET, inst->operands[0]));
}

bool choices_step_target(Matcher *m, Task *task, bool together) {
  const Inst *inst = at(task, SIDE_TARGET);
  if (!(together ? accesses_step_choices(m, task->goal) : step_target(m->proof, task->goal, NULL))) return false;
  note_freeze(m, task, inst);
  map_put(m->arena, &m->target_choices, registers_get(&task->goal->sides[SIDE_TARGET].registers, inst->reg), 1);
  return true;
}

bool choices_step_towards_outcome(Matcher *m, Task *task) {
  InstClass class = inst_class(at(task, SIDE_TARGET));
  if (step_by_outcome(m, task)) return true;
  if (class == CLASS_CHOICE) return choices_step_target(m, task, false);
  return is_access(class) && (accesses_step_covered(m, task->goal, true) || step_target(m->proof, task->goal, NULL));
}

WalkStatus choices_step_both(Matcher *m, Task *task) {
  const Inst *source = at(task, SIDE_SOURCE), *target = at(task, SIDE_TARGET);
  bool may_match = source->type == target->type && (source->opcode == INST_FREEZE) == (target->opcode == INST_FREEZE);
  if ((may_match && choices_step_target(m, task, true)) || step_by_outcome(m, task)) return WALK_ON;
  if (!source->call && choices_step_target(m, task, false)) return WALK_ON;
  return choices_step_source(m, task);
}
