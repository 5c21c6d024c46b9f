#include "ir/straying.h"

#include <string.h>

static bool calls_intrinsic(const Inst *inst) {
  return inst->call && inst->call->function && inst->call->function->intrinsic;
}

static bool may_leave_object(const Inst *inst) {
  if (inst->opcode == INST_GETELEMENTPTR) return !(inst->flags & (FLAG_INBOUNDS | FLAG_NUW));
  return calls_intrinsic(inst) && !strcmp(inst->call->function->intrinsic, "llvm.ptrmask");
}

/* The importer limits how deep constants nest. */
static bool has_strayed(const bool *strayed, const Operand *operand) { // NOLINT(misc-no-recursion)
  if (operand->kind == OPERAND_REGISTER) return strayed[operand->reg];
  bool any = operand->kind == OPERAND_EXPR && may_leave_object(operand->expr);
  for (uint32_t i = 0; operand->kind == OPERAND_EXPR && i < operand->expr->operand_count; i++)
    any |= has_strayed(strayed, operand->expr->operands[i]);
  for (uint64_t i = 0; operand->kind == OPERAND_AGGREGATE && i < operand->type->count; i++)
    any |= has_strayed(strayed, operand->elements[i]);
  return any;
}

static bool uses_strayed(const bool *strayed, const Inst *inst) {
  uint32_t count = inst->opcode == INST_LOAD ? 0 : inst->opcode == INST_STORE ? 1 : inst->operand_count;
  bool any = false;
  for (uint32_t i = 0; i < count; i++)
    any |= has_strayed(strayed, inst->operands[i]);
  for (uint32_t i = 0; inst->call && i < inst->call->bundle_count; i++)
    for (uint32_t k = 0; k < inst->call->bundles[i].count; k++)
      any |= has_strayed(strayed, inst->call->bundles[i].operands[k]);
  return any;
}

/* Of an instruction that uses such a pointer, or a value that is computed from one. */
static Straying straying_by(const Inst *user) {
  switch (user->opcode) {
  case INST_GETELEMENTPTR:
  case INST_PHI:
  case INST_SELECT: return STRAYS_UNSEEN;
  case INST_STORE:
  case INST_ATOMICRMW:
  case INST_CMPXCHG: return STRAYS_INTO_MEMORY;
  default: return user->call && !may_leave_object(user) ? STRAYS_INTO_MEMORY : STRAYS_IN_REGISTERS;
  }
}

Straying straying_of(Arena *arena, const Function *function) {
  bool *strayed = ARENA_ARRAY(arena, bool, function->reg_count);
  Straying most = STRAYS_UNSEEN;
  for (bool grew = true; grew;) {
    grew = false;
    for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
        bool uses = uses_strayed(strayed, inst);
        if (uses && straying_by(inst) > most) most = straying_by(inst);
        bool passes_on = uses && inst->opcode != INST_ICMP && inst->type->lane_count;
        if (strayed[inst->reg] || !(passes_on || may_leave_object(inst))) continue;
        strayed[inst->reg] = grew = true;
      }
  }
  return most;
}
