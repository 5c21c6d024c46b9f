#include "ir/ir.h"

#include <stddef.h>

const char *ir_opcode_name(Opcode opcode) {
  static const char *const names[] = {
#define OPCODE(id, name) name,
#include "ir/opcodes.def"
#undef OPCODE
  };
  return names[opcode];
}

const Inst *ir_definition(const Function *function, const Operand *operand) {
  if (operand->kind == OPERAND_EXPR) return operand->expr;
  if (operand->kind != OPERAND_REGISTER) return NULL;
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++) {
    uint32_t index = operand->reg - block->insts->reg;
    if (index < block->inst_count) return &block->insts[index];
  }
  return NULL;
}
