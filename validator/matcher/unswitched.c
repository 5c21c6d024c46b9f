/* A condition that the target tests before a loop, and the source inside it. */
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

static bool is_register(const Operand *operand, uint32_t reg) {
  return operand->kind == OPERAND_REGISTER && operand->reg == reg;
}

static uint32_t count_unfrozen_uses(const Function *f, uint32_t reg) {
  uint32_t count = 0;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      for (uint32_t i = 0; inst->opcode != INST_FREEZE && i < inst->operand_count; i++)
        count += is_register(inst->operands[i], reg);
  return count;
}

bool unswitched_is_invariant(const Matcher *m, const Inst *branch, uint32_t head) {
  if (branch->operands[0]->kind != OPERAND_REGISTER) return false;
  const Inst *definition = m->definitions[SIDE_SOURCE][branch->operands[0]->reg];
  return !definition || !cfg_in_loop(m->proof->cfgs[SIDE_SOURCE], definition->parent->index, head);
}

bool unswitched_is_frozen_test(const Inst *inst) {
  const Inst *last = ir_terminator(inst->parent);
  return inst->opcode == INST_FREEZE && inst_class(last) == CLASS_BRANCH && is_register(last->operands[0], inst->reg);
}

/* Any other use of the operand in the target would no longer refine the source's. */
void unswitched_take_frozen(Matcher *m, Goal *goal, const Inst *freeze) {
  const Function *target = m->proof->pair->functions[SIDE_TARGET];
  if (freeze->operands[0]->kind != OPERAND_REGISTER) return;
  Node loose = goal_operand(m->proof, goal, SIDE_TARGET, freeze->operands[0]);
  if (!graph_at(m->graph, loose)->may_be_undef || count_unfrozen_uses(target, freeze->operands[0]->reg)) return;
  Node frozen = registers_get(&goal->sides[SIDE_TARGET].registers, freeze->reg);
  for (uint32_t reg = 0; reg < m->proof->pair->functions[SIDE_SOURCE]->reg_count; reg++)
    if (registers_get(&goal->sides[SIDE_SOURCE].registers, reg) == loose)
      step_refine_register(m->proof, goal, reg, frozen);
}
