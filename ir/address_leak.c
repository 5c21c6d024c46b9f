#include "ir/address_leak.h"

#include "ir/each.h"

typedef enum { HOLDS_NOTHING, HOLDS_PARAMETER, HOLDS_ADDRESS } Holding;

static Holding held_by(const Holding *held, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? held[operand->reg] : HOLDS_NOTHING;
}

static Holding result_of(const Holding *held, const Inst *inst) {
  uint32_t counts[HOLDS_ADDRESS + 1] = {0};
  for (uint32_t i = 0; i < inst->operand_count; i++)
    counts[held_by(held, inst->operands[i])]++;
  if (inst->opcode == INST_PTRTOINT || inst->opcode == INST_PTRTOADDR)
    return counts[HOLDS_PARAMETER] ? HOLDS_ADDRESS : HOLDS_NOTHING;
  if (inst->opcode == INST_LOAD || inst->opcode == INST_ICMP) return HOLDS_NOTHING;
  if (inst->opcode == INST_GETELEMENTPTR) return held_by(held, inst->operands[0]);
  if (inst->opcode == INST_SUB && held_by(held, inst->operands[1]) == HOLDS_ADDRESS) return HOLDS_NOTHING;
  return counts[HOLDS_ADDRESS] ? HOLDS_ADDRESS : counts[HOLDS_PARAMETER] ? HOLDS_PARAMETER : HOLDS_NOTHING;
}

static bool hands_on(const Holding *held, const Inst *inst) {
  bool is_exit = inst->opcode == INST_RET || inst->opcode == INST_STORE || inst->opcode == INST_ATOMICRMW ||
                 (inst->call && !(inst->call->function && inst->call->function->intrinsic));
  for (uint32_t i = 0; is_exit && i < inst->operand_count; i++)
    if (held_by(held, inst->operands[i]) == HOLDS_ADDRESS) return true;
  return false;
}

static bool has_cast(const Function *f) {
  EACH_INST (inst, f)
    if (inst->opcode == INST_PTRTOINT || inst->opcode == INST_PTRTOADDR) return true;
  return false;
}

bool ir_leaks_new_address(Arena *arena, const Pair *pair) {
  const Function *f = pair->functions[SIDE_TARGET];
  if (!has_cast(f) || has_cast(pair->functions[SIDE_SOURCE])) return false;
  Holding *held = ARENA_ARRAY(arena, Holding, f->reg_count);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.uncaptured & CAPTURE_ADDRESS) held[i] = HOLDS_PARAMETER;
  for (bool grew = true; grew;) {
    grew = false;
    EACH_INST (inst, f) {
      if (hands_on(held, inst)) return true;
      Holding result = result_of(held, inst);
      if (result <= held[inst->reg]) continue;
      held[inst->reg] = result;
      grew = true;
    }
  }
  return false;
}
