#include "ir/labels.h"

static bool is_label(const bool *holds_label, const Operand *operand) {
  return operand->kind == OPERAND_LABEL || (operand->kind == OPERAND_REGISTER && holds_label[operand->reg]);
}

static bool passes_on(const Inst *inst) { return inst->opcode == INST_SELECT || inst->opcode == INST_PHI; }

/* Marks the selects and phis that take a label. False if there is no new one. */
static bool spread(const Function *function, bool *holds_label) {
  bool changed = false;
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      for (uint32_t i = 0; passes_on(inst) && !holds_label[inst->reg] && i < inst->operand_count; i++)
        if (is_label(holds_label, inst->operands[i])) changed = holds_label[inst->reg] = true;
  return changed;
}

uint32_t labels_only_branched_to(Arena *arena, const Function *function) {
  bool *holds_label = ARENA_ARRAY(arena, bool, function->reg_count);
  while (spread(function, holds_label))
    continue;
  uint32_t count = 0;
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (inst->call && is_label(holds_label, inst->call->callee)) return LABELS_ARE_SHOWN;
      bool takes_labels = inst->opcode == INST_INDIRECTBR || (passes_on(inst) && holds_label[inst->reg]);
      for (uint32_t i = inst->opcode == INST_SELECT; i < inst->operand_count; i++) {
        if (is_label(holds_label, inst->operands[i]) != takes_labels) return LABELS_ARE_SHOWN;
        count += inst->operands[i]->kind == OPERAND_LABEL;
      }
    }
  return count;
}
