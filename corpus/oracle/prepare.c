/* What the oracle knows. It is a list of what is allowed, so that anything new is foreign. */
#include "corpus/oracle/machine.h"

static bool knows_type(const Type *type) {
  if (type->kind == TYPE_VOID || type->kind == TYPE_POINTER) return true;
  if (type->lane_count == 0 || type->lane_count > MAX_LANES || type->kind == TYPE_ARRAY || type->scalable) return false;
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->kind != TYPE_INT || type->lanes[i].type->bits > 64) return false;
  return type->kind != TYPE_STRUCT || (type->count == 2 && type->fields[0]->lane_count == type->fields[1]->lane_count);
}

static bool knows_attrs(const ValueAttrs *attrs) {
  return !(attrs->flags & ~(uint32_t)ATTR_NOUNDEF) && !attrs->align && !attrs->dereferenceable &&
         !attrs->dereferenceable_or_null;
}

/* A pointer to one aligned cell, so that two of them are equal or apart. */
static bool knows_param(const Param *param) {
  const ValueAttrs *attrs = &param->attrs;
  if (param->type->kind != TYPE_POINTER) return knows_type(param->type) && knows_attrs(attrs);
  return attrs->flags == ATTR_NOUNDEF && attrs->align && attrs->dereferenceable == attrs->align;
}

static bool knows_operand(const Operand *operand) {
  if (!knows_type(operand->type) || operand->kind > OPERAND_AGGREGATE) return false;
  if (operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_POISON) return true;
  for (uint32_t i = 0; operand->kind == OPERAND_AGGREGATE && i < operand->type->count; i++)
    if (operand->elements[i]->kind > OPERAND_POISON || operand->elements[i]->type->kind != TYPE_INT) return false;
  return operand->type->kind != TYPE_POINTER;
}

static bool knows_call(const Inst *inst) {
  const Function *callee = inst->call->function;
  if (!callee || inst->call->bundle_count || inst->call->attrs.flags) return false;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!knows_attrs(&inst->call->arg_attrs[i]) || inst->operands[i]->type->kind == TYPE_POINTER) return false;
  if (callee->intrinsic) return operation_of(inst) || strcmp(callee->intrinsic, "llvm.assume") == 0;
  return inst->operand_count <= 1 && callee->attrs.flags == FN_NOUNWIND &&
         callee->attrs.excluded == (EFFECT_ALL & ~(EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE)) &&
         (inst->type->kind == TYPE_VOID || callee->result_attrs.flags == ATTR_NOUNDEF);
}

static bool knows_inst(const Inst *inst) {
  if (!knows_type(inst->type) || !knows_attrs(inst->result) || inst->tbaa || inst->order != ORDER_NONE) return false;
  if (inst->flags & ~(uint32_t)((2 * FLAG_NUSW - 1) | FLAG_TAIL)) return false;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!knows_operand(inst->operands[i])) return false;
  switch (inst->opcode) {
  case INST_CALL: return knows_call(inst);
  case INST_GETELEMENTPTR: return inst->operand_count == 2 && !inst->steps[0].is_field;
  case INST_LOAD:
  case INST_FREEZE: return type_scalar(inst->type)->kind == TYPE_INT;
  case INST_STORE: return inst->operands[0]->type->kind == TYPE_INT;
  case INST_ALLOCA: return inst->parent->index == 0 && inst->operands[0]->kind == OPERAND_BITS;
  case INST_RET:
  case INST_BR:
  case INST_SWITCH:
  case INST_UNREACHABLE:
  case INST_PHI: return true;
  default: return operation_of(inst);
  }
}

bool code_prepare(Arena *arena, const Pair *pair, Side side, Code *code) {
  const Function *f = pair->functions[side];
  *code = (Code){f, pair->big_endian, ARENA_ARRAY(arena, const Operation *, f->reg_count)};
  if (f->attrs.flags & ~(uint32_t)FN_MUSTPROGRESS || f->attrs.excluded || f->param_count > FIRST_LOCAL) return false;
  if (f->result->kind == TYPE_POINTER || !knows_attrs(&f->result_attrs)) return false;
  for (uint32_t i = 0; i < f->param_count; i++)
    if (!knows_param(&f->params[i])) return false;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (!knows_inst(inst)) return false;
      code->operations[inst->reg] = operation_of(inst);
    }
  return true;
}
