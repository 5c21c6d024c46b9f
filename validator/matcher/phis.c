#include "validator/matcher/matcher.h"

enum { MOST_CANDIDATES = 32, MOST_TRIED = 2 };

static void unify(Matcher *m, Goal *goal, uint32_t reg, Node phi) {
  const Position *target = &goal->sides[SIDE_TARGET];
  for (uint32_t back = 1, tried = 0; back <= MOST_CANDIDATES && back <= target->at->reg && tried < MOST_TRIED; back++) {
    Node node = registers_get(&target->registers, target->at->reg - back);
    if (node == phi) return;
    if (!node || graph_type(m->graph, node) != graph_type(m->graph, phi)) continue;
    bool is_choice = graph_kind(m->graph, node) == NODE_PHI || graph_opcode(m->graph, node) == INST_SELECT;
    if (!is_choice || !samples_are_related(m, phi, node) || samples_agreeing(m, phi, node) < SAMPLE_COUNT) continue;
    if (step_refine_register(m->proof, goal, reg, node)) return;
    tried++;
  }
}

void phis_unify(Matcher *m, Goal *goal) {
  const Position *source = &goal->sides[SIDE_SOURCE];
  m->effort = EFFORT_BRIEF;
  for (const Inst *inst = source->at->parent->insts; inst->opcode == INST_PHI; inst++) {
    Node phi = registers_get(&source->registers, inst->reg);
    if (phi && graph_kind(m->graph, phi) == NODE_PHI && graph_at(m->graph, phi)->merge->id == m->proof->merges)
      unify(m, goal, inst->reg, phi);
  }
  m->effort = EFFORT_FULL;
}
