/* What the oracle knows. It is a list of what is allowed, so that anything new is foreign. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

static bool knows_type(const Type *type) {
  if (type->kind == TYPE_VOID || type->kind == TYPE_POINTER) return true;
  if (type->kind == TYPE_FLOAT) return type->real == REAL_HALF || type->real == REAL_FLOAT;
  if (type->lane_count == 0 || type->lane_count > MAX_LANES || type->kind == TYPE_ARRAY || type->scalable) return false;
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->kind != TYPE_INT || type->lanes[i].type->bits > 64) return false;
  return type->kind != TYPE_STRUCT || (type->count == 2 && type->fields[0]->lane_count == type->fields[1]->lane_count);
}

/* No pointer is null. */
static bool knows_attrs(const ValueAttrs *attrs) {
  return !(attrs->flags & ~(uint32_t)(ATTR_NOUNDEF | ATTR_NONNULL)) && !attrs->align && !attrs->dereferenceable &&
         !attrs->dereferenceable_or_null && !attrs->nofpclass && !attrs->uncaptured;
}

static bool knows_param(const Param *param) {
  ValueAttrs others = param->attrs;
  others.align = others.dereferenceable = 0;
  return knows_type(param->type) && knows_attrs(&others);
}

bool is_link(const Operand *operand) {
  return operand->kind == OPERAND_GLOBAL && strcmp(operand->global->name, "link") == 0;
}

static bool knows_operand(const Operand *operand) {
  if (operand->kind == OPERAND_GLOBAL) return !operand->global->sides[SIDE_SOURCE].function && !is_link(operand);
  if (!knows_type(operand->type) || operand->kind > OPERAND_AGGREGATE) return false;
  if (operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_POISON) return true;
  for (uint32_t i = 0; operand->kind == OPERAND_AGGREGATE && i < operand->type->count; i++)
    if (operand->elements[i]->kind > OPERAND_POISON || operand->elements[i]->type->kind != TYPE_INT) return false;
  return operand->type->kind != TYPE_POINTER;
}

/* What LLVM adds to these calls' pointers follows from the access, but for the alignment. */
static bool knows_fill_or_copy(const Inst *inst) {
  const char *name = operation_name(inst);
  if (strcmp(name, "llvm.memset") != 0 && strcmp(name, "llvm.memcpy") != 0 && strcmp(name, "llvm.memmove") != 0)
    return false;
  return inst->operands[3]->kind == OPERAND_ZERO ||
         (inst->operands[3]->kind == OPERAND_BITS && !inst->operands[3]->words[0]);
}

/* A callee allocates, or is pure, or touches no memory of ours, or may touch any. None unwinds. */
static bool knows_callee(const Inst *inst, const FunctionAttrs *attrs) {
  enum { OUR_MEMORY = EFFECT_ALL & ~(EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE) };
  if (attrs->alloc_kind) return attrs->alloc_kind & ALLOC_FREE || inst->operands[0]->kind == OPERAND_BITS;
  if (inst->operand_count > 1) return false;
  if (attrs->flags & FN_WILLRETURN) return (attrs->excluded & EFFECT_WRITES) == EFFECT_WRITES && inst->operand_count;
  if (!attrs->excluded) return !(attrs->flags & ~(uint32_t)FN_NOUNWIND) && !(inst->flags & FLAG_TAIL);
  return attrs->flags == FN_NOUNWIND && attrs->excluded == OUR_MEMORY &&
         (inst->type->kind == TYPE_VOID || inst->call->function->result_attrs.flags == ATTR_NOUNDEF);
}

static bool knows_call(const Inst *inst) {
  const Function *callee = inst->call->function;
  if (!callee || inst->call->bundle_count || inst->call->attrs.flags) return false;
  if (knows_fill_or_copy(inst)) return true;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!knows_attrs(&inst->call->arg_attrs[i])) return false;
  if (!callee->intrinsic) return knows_callee(inst, &callee->attrs);
  return operation_of(inst) || float_is_known(inst) || strcmp(callee->intrinsic, "llvm.assume") == 0;
}

static bool is_whole_bytes(const Type *type) {
  return type_scalar(type)->kind != TYPE_POINTER && type->kind != TYPE_STRUCT && type_scalar(type)->bits % 8 == 0;
}

static bool knows_inst(const Inst *inst) {
  if (!knows_type(inst->type) || !knows_attrs(inst->result) || inst->tbaa || inst->order != ORDER_NONE) return false;
  Flags float_flags = float_is_known(inst) ? FLAG_NNAN | FLAG_NINF | FLAG_NSZ : 0;
  if (inst->flags & ~((2 * FLAG_NUSW - 1) | FLAG_TAIL | float_flags)) return false;
  if (inst->opcode == INST_LOAD && is_link(inst->operands[0])) return inst->type->kind == TYPE_POINTER;
  if (inst->opcode == INST_STORE && is_link(inst->operands[1]))
    return inst->operands[0]->type->kind == TYPE_POINTER && knows_operand(inst->operands[0]);
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!knows_operand(inst->operands[i])) return false;
  switch (inst->opcode) {
  case INST_CALL: return knows_call(inst);
  case INST_GETELEMENTPTR: return inst->operand_count == 2 && !inst->steps[0].is_field;
  case INST_FREEZE: return type_scalar(inst->type)->kind == TYPE_INT;
  case INST_LOAD: return is_whole_bytes(inst->type);
  case INST_STORE: return is_whole_bytes(inst->operands[0]->type);
  case INST_ALLOCA: return inst->operands[0]->kind == OPERAND_BITS;
  case INST_RET:
  case INST_BR:
  case INST_SWITCH:
  case INST_UNREACHABLE:
  case INST_PHI: return true;
  default: return operation_of(inst) || float_is_known(inst);
  }
}

static uint32_t widest_alignment(const Function *f) {
  uint64_t widest = 1;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (inst->opcode != INST_ALLOCA) widest = max_u64(widest, inst->align);
  return (uint32_t)min_u64(widest, 8);
}

bool code_prepare(Arena *arena, const Pair *pair, Side side, Code *code) {
  const Function *f = pair->functions[side];
  *code = (Code){f, pair->big_endian, NULL, widest_alignment(pair->functions[SIDE_SOURCE]),
                 ARENA_ARRAY(arena, const Operation *, f->reg_count)};
  for (uint32_t i = 0; i < pair->global_count; i++) {
    const GlobalSide *global = &pair->globals[i]->sides[SIDE_SOURCE];
    if (strcmp(pair->globals[i]->name, "link") == 0 || global->function ||
        pair->globals[i]->sides[SIDE_TARGET].function)
      continue;
    if (code->global || global->constant || global->definition != DEFINITION_EXACT) return false;
    code->global = global;
  }
  if (f->attrs.flags & ~(uint32_t)FN_MUSTPROGRESS || f->attrs.excluded || f->param_count > BLOCK_GLOBAL) return false;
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
