#include "ir/bare_addresses.h"

static bool is_in_other_address_space(const Type *type) {
  const Type *scalar = type_scalar(type);
  return scalar->kind == TYPE_POINTER && scalar->address_space;
}

static bool inst_has_one(const Inst *inst);

/* The importer limits how deeply constants nest. */
static bool operand_has_one(const Operand *operand) { // NOLINT(misc-no-recursion)
  if (is_in_other_address_space(operand->type)) return true;
  if (operand->kind == OPERAND_EXPR) return inst_has_one(operand->expr);
  for (uint64_t i = 0; operand->kind == OPERAND_AGGREGATE && i < operand->type->count; i++)
    if (operand_has_one(operand->elements[i])) return true;
  return false;
}

static bool inst_has_one(const Inst *inst) { // NOLINT(misc-no-recursion)
  if (inst->opcode == INST_INTTOPTR) return true;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (operand_has_one(inst->operands[i])) return true;
  return false;
}

static bool function_has_one(const Function *f) {
  if (f->attrs.flags & FN_NULL_IS_VALID) return true;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (inst_has_one(inst)) return true;
  return false;
}

static bool initializer_has_one(const Initializer *initializer) {
  for (uint32_t i = 0; initializer && i < initializer->patch_count; i++)
    if (initializer->patches[i].value && operand_has_one(initializer->patches[i].value)) return true;
  return false;
}

bool ir_globals_may_hold_bare_addresses(const Pair *pair) {
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    for (uint32_t i = 0; i < pair->global_count; i++)
      if (initializer_has_one(pair->globals[i]->sides[side].initializer)) return true;
  return false;
}

bool ir_may_have_bare_addresses(const Pair *pair) {
  return function_has_one(pair->functions[SIDE_SOURCE]) || function_has_one(pair->functions[SIDE_TARGET]) ||
         ir_globals_may_hold_bare_addresses(pair);
}
