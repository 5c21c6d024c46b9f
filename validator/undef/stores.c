#include "validator/undef/stores.h"

#include <string.h>

#include "ir/each.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "support/util.h"
#include "validator/undef/mark.h"

static bool is_address(const Inst *inst, uint32_t operand) {
  if (inst->opcode == INST_LOAD || (inst->opcode == INST_STORE && operand == 1))
    return !inst->order && !(inst->flags & FLAG_VOLATILE);
  return inst_calls_intrinsic(inst, "llvm.lifetime.");
}

static void note_escape(bool *is_private, const Operand *operand) {
  if (operand->kind == OPERAND_REGISTER) is_private[operand->reg] = false;
}

const bool *stores_private_allocas(Arena *arena, const Function *function) {
  bool *is_private = ARENA_ARRAY(arena, bool, function->reg_count);
  EACH_INST (inst, function)
    is_private[inst->reg] = inst->opcode == INST_ALLOCA;
  EACH_INST (inst, function) {
    for (uint32_t i = 0; i < inst->operand_count; i++)
      if (!is_address(inst, i)) note_escape(is_private, inst->operands[i]);
    if (inst->call) note_escape(is_private, inst->call->callee);
    for (uint32_t i = 0; inst->call && i < inst->call->bundle_count; i++)
      for (uint32_t k = 0; k < inst->call->bundles[i].count; k++)
        note_escape(is_private, inst->call->bundles[i].operands[k]);
  }
  return is_private;
}

typedef enum {
  WRITES_NOTHING,
  WRITES_BYTES, /* that are independent of each other */
  WRITES_VALUE, /* of the instruction's stored type, at its alignment */
  WRITES_COPY,
  WRITES_ANYTHING,
} Writing;

static Writing writing_of_call(const Inst *inst) {
  const Function *callee = inst->call->function;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (inst->call->arg_attrs[i].flags & ATTR_BYVAL ||
        (callee && i < callee->param_count && callee->params[i].attrs.flags & ATTR_BYVAL))
      return callee && callee->blocks ? WRITES_ANYTHING : WRITES_COPY;
  if (!callee) return WRITES_NOTHING;
  if (callee->blocks) return WRITES_ANYTHING;
  if (callee->libcall || (callee->attrs.alloc_kind | inst->call->attrs.alloc_kind) & ALLOC_RESIZE)
    return inst_handles(inst, TYPE_POINTER) ? WRITES_COPY : WRITES_NOTHING;
  if (!callee->intrinsic || !intrinsic_find(callee->intrinsic)) return WRITES_NOTHING;
  if (inst_calls_intrinsic(inst, "llvm.lifetime.")) return WRITES_NOTHING;
  if (inst_calls_intrinsic(inst, "llvm.memcpy") || inst_calls_intrinsic(inst, "llvm.memmove")) return WRITES_COPY;
  if (inst_calls_intrinsic(inst, "llvm.memset") && inst->operands[1]->type->bits == 8) return WRITES_BYTES;
  uint32_t writes = EFFECT_WRITE_ARG | EFFECT_WRITE_OTHER;
  return (callee->attrs.excluded & writes) == writes ? WRITES_NOTHING : WRITES_ANYTHING;
}

/* A constant is undef bit by bit, so its bytes are independent. So are those of the first `bitwise` registers. */
static Writing writing_of(uint32_t bitwise, const bool *is_private, const Inst *inst) {
  switch (inst->opcode) {
  case INST_STORE: {
    const Operand *value = inst->operands[0], *address = inst->operands[1];
    if (address->kind == OPERAND_REGISTER && is_private[address->reg]) return WRITES_NOTHING;
    bool is_computed = value->kind == OPERAND_REGISTER ? value->reg >= bitwise : value->kind == OPERAND_EXPR;
    return is_computed ? WRITES_VALUE : WRITES_BYTES;
  }
  case INST_ATOMICRMW:
  case INST_CMPXCHG: return WRITES_VALUE;
  case INST_VA_ARG: return WRITES_ANYTHING;
  default: return inst->call ? writing_of_call(inst) : WRITES_NOTHING;
  }
}

static uint64_t unit_of_value(const Inst *inst) {
  uint64_t size = inst->operands[inst->opcode == INST_STORE ? 0 : 1]->type->store_size, unit = 1;
  while (unit < size)
    unit *= 2;
  return unit == 1 || inst->align >= unit ? unit : UNIT_IRREGULAR;
}

uint64_t stores_unit(Arena *arena, const Function *function, UndefKind kind) {
  const bool *is_private = stores_private_allocas(arena, function);
  uint64_t unit = 1;
  bool copies = false;
  EACH_INST (inst, function) {
    Writing writing = writing_of(kind == UNDEF_SETS ? 0 : function->param_count, is_private, inst);
    if (writing == WRITES_ANYTHING) return UNIT_IRREGULAR;
    if (writing == WRITES_VALUE) unit = max_u64(unit, unit_of_value(inst));
    copies |= writing == WRITES_COPY;
  }
  return copies && unit > 1 ? UNIT_IRREGULAR : unit;
}

bool stores_may_write(Arena *arena, const Function *function) {
  const bool *is_private = stores_private_allocas(arena, function);
  EACH_INST (inst, function)
    if (writing_of(0, is_private, inst) != WRITES_NOTHING) return true;
  return false;
}
