/* What the oracle knows. It is a list of what is allowed, so that anything new is foreign. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

/* ---- Types and attributes ---- */

static bool is_landing_type(const Type *type) {
  return type->kind == TYPE_STRUCT && type->count == 2 && type->fields[0]->kind == TYPE_POINTER &&
         type->fields[1]->kind == TYPE_INT;
}

static bool knows_type(const Type *type) {
  if (type->kind == TYPE_VOID || is_landing_type(type)) return true;
  if (type->kind == TYPE_POINTER) return type->address_space == 0 && type->bits == 64 && type->index_bits == 64;
  if (type->kind == TYPE_FLOAT) return type->real == REAL_HALF || type->real == REAL_FLOAT;
  if (type->lane_count == 0 || type->lane_count > MAX_LANES || type->kind == TYPE_ARRAY || type->scalable) return false;
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->kind != TYPE_INT || type->lanes[i].type->bits > 64) return false;
  return type->kind != TYPE_STRUCT || (type->count == 2 && type->fields[0]->lane_count == type->fields[1]->lane_count);
}

enum {
  VALUE_FLAGS = ATTR_NOUNDEF | ATTR_NONNULL,
  ARGUMENT_FLAGS = VALUE_FLAGS | ATTR_RETURNED | ATTR_NOALIAS | ATTR_NOREAD | ATTR_NOWRITE | ATTR_NOFREE,
  PARAMETER_FLAGS = ARGUMENT_FLAGS | ATTR_WRITABLE | ATTR_DEAD_ON_UNWIND | ATTR_DEAD_ON_RETURN,
  FUNCTION_FLAGS = FN_NOUNWIND | FN_WILLRETURN | FN_NORETURN | FN_MUSTPROGRESS | FN_NOFREE | FN_NOSYNC | FN_NORECURSE,
};

static bool knows_attrs(Survey *survey, const ValueAttrs *attrs, uint32_t flags) {
  survey->has_returned |= (attrs->flags & ATTR_RETURNED) != 0;
  return !(attrs->flags & ~flags) && !attrs->nofpclass;
}

static bool knows_function_attrs(Survey *survey, const FunctionAttrs *attrs) {
  survey->has_nosync |= (attrs->flags & FN_NOSYNC) != 0;
  return !(attrs->flags & ~(uint32_t)FUNCTION_FLAGS) && !attrs->alloc_kind && !attrs->fast_math &&
         !attrs->denormal.input && !attrs->denormal.output && !attrs->denormal_f32.input && !attrs->denormal_f32.output;
}

static bool knows_signature(Survey *survey, const Function *f, uint32_t parameter_flags) {
  if (f->param_count > MAX_PARAMETERS || f->variadic || f->convention) return false;
  for (const Param *param = f->params; param < f->params + f->param_count; param++)
    if (!knows_type(param->type) || !knows_attrs(survey, &param->attrs, parameter_flags)) return false;
  return knows_attrs(survey, &f->result_attrs, VALUE_FLAGS) && knows_function_attrs(survey, &f->attrs);
}

/* ---- Globals ---- */

uint32_t code_block_of(const Code *code, const Global *global) {
  for (uint32_t i = 0; i < code->survey->variable_count; i++)
    if (code->survey->variables[i] == global) return FIRST_VARIABLE + i;
  return 0;
}

static bool is_plain_variable(const Global *global) {
  for (const GlobalSide *side = global->sides; side < global->sides + SIDE_COUNT; side++)
    if (!side->present || side->function || side->constant || side->internal || side->per_thread ||
        side->definition != DEFINITION_EXACT)
      return false;
  return global->sides[SIDE_SOURCE].size == global->sides[SIDE_TARGET].size;
}

static void find_variables(const Pair *pair, Survey *survey) {
  for (uint32_t i = 0; i < pair->global_count && survey->variable_count < MAX_VARIABLES; i++) {
    const Global *global = pair->globals[i];
    if (!is_plain_variable(global)) continue;
    if (strcmp(global->name, "link") == 0) survey->link = FIRST_VARIABLE + survey->variable_count;
    survey->variables[survey->variable_count++] = global;
  }
}

static bool knows_exception_type(Survey *survey, const Operand *type) {
  if (type->kind != OPERAND_GLOBAL) return type->kind == OPERAND_ZERO;
  for (uint32_t i = 0; i < COUNT_OF(survey->exception_types); i++) {
    if (!survey->exception_types[i]) survey->exception_types[i] = type->global;
    if (survey->exception_types[i] == type->global) return true;
  }
  return false;
}

static bool knows_clause(Survey *survey, const Operand *clause) {
  if (clause->type->kind == TYPE_POINTER) return knows_exception_type(survey, clause);
  for (uint32_t i = 0; clause->kind == OPERAND_AGGREGATE && i < clause->type->count; i++)
    if (!knows_exception_type(survey, clause->elements[i])) return false;
  return clause->kind == OPERAND_AGGREGATE || clause->kind == OPERAND_ZERO || clause->type->count == 0;
}

/* ---- Metadata ---- */

uint32_t code_scope_index(const Code *code, Scope scope) {
  uint32_t index = 0;
  while (index < code->scope_count && code->scopes[index] != scope.id)
    index++;
  return index;
}

static bool knows_scopes(Code *code, ScopeList list) {
  for (uint32_t i = 0; i < list.count; i++) {
    if (code_scope_index(code, list.items[i]) < code->scope_count) continue;
    if (code->scope_count == MAX_SCOPES) return false;
    code->scopes[code->scope_count++] = list.items[i].id;
  }
  return true;
}

static bool knows_tag(Survey *survey, const Inst *inst) {
  if (!inst->tbaa) return !inst->tbaa_field_count;
  for (TbaaPlace place = {inst->tbaa->base, inst->tbaa->offset}; place.type; place = oracle_tbaa_parent(place)) {
    uint32_t i = 0;
    while (i < survey->tag_count && (survey->tags[i].type != place.type || survey->tags[i].offset != place.offset))
      i++;
    if (i == MAX_TAGS) return false;
    if (i == survey->tag_count) survey->tags[survey->tag_count++] = place;
  }
  return !inst->tbaa->constant && (!inst->call || oracle_is_bulk_operation(inst));
}

/* ---- Instructions ---- */

static bool knows_operand(const Code *code, const Operand *operand) {
  if (operand->kind == OPERAND_GLOBAL) return code_block_of(code, operand->global);
  if (!knows_type(operand->type)) return false;
  if (operand->kind == OPERAND_EXPR) {
    const Inst *expr = operand->expr;
    bool is_step = expr->opcode == INST_GETELEMENTPTR && expr->operand_count == 2 && !(expr->flags & FLAG_INRANGE) &&
                   expr->operands[1]->kind <= OPERAND_ZERO;
    bool is_cast = expr->opcode == INST_PTRTOINT || expr->opcode == INST_PTRTOADDR;
    return (is_step || is_cast) && knows_operand(code, expr->operands[0]);
  }
  for (uint32_t i = 0; operand->kind == OPERAND_AGGREGATE && i < operand->type->count; i++)
    if (operand->elements[i]->kind > OPERAND_POISON || operand->elements[i]->type->kind != TYPE_INT) return false;
  return operand->kind <= OPERAND_AGGREGATE;
}

static bool is_named(const Inst *inst, const char *name) { return strcmp(operation_name(inst), name) == 0; }

bool oracle_is_bulk_operation(const Inst *inst) {
  return is_named(inst, "llvm.memset") || is_named(inst, "llvm.memcpy") || is_named(inst, "llvm.memmove");
}

static bool is_false(const Operand *operand) {
  return operand->kind == OPERAND_ZERO || (operand->kind == OPERAND_BITS && !operand->words[0]);
}

/* Nothing but its attributes says what it does. */
static bool is_unknown_function(const Call *call, Side side) {
  return !call->function->libcall && !call->function->familiar && call->callee->kind == OPERAND_GLOBAL &&
         call->callee->global->sides[side].definition == DEFINITION_NONE;
}

static bool knows_call(Survey *survey, Side side, const Inst *inst) {
  const Call *call = inst->call;
  const Function *callee = call->function;
  if (!callee || call->bundle_count || call->convention || inst->operand_count > MAX_PARAMETERS) return false;
  if (call->unmodelled || call->stack_alignments || call->abi_mismatch || call->callee_count) return false;
  bool has_frame = oracle_is_bulk_operation(inst) || !(callee->intrinsic || callee->attrs.alloc_kind);
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const ValueAttrs *attrs = &call->arg_attrs[i];
    if (!knows_attrs(survey, attrs, has_frame ? ARGUMENT_FLAGS : VALUE_FLAGS)) return false;
    if (!has_frame && attrs->initializes_count) return false;
  }
  survey->restricts_effects |= call->attrs.excluded != 0;
  if (has_frame ? !knows_function_attrs(survey, &call->attrs) : call->attrs.flags & ~(uint32_t)FN_NOUNWIND)
    return false;
  if (oracle_is_bulk_operation(inst)) return is_false(inst->operands[3]);
  if (has_frame)
    return is_unknown_function(call, side) && !is_landing_type(inst->type) && !(callee->attrs.flags & FN_NORETURN) &&
           knows_signature(survey, callee, ARGUMENT_FLAGS);
  if (call->attrs.excluded || inst->opcode == INST_INVOKE) return false;
  if (callee->attrs.alloc_kind && (callee->attrs.excluded & EFFECT_WRITE_OTHER) == 0) return false;
  if (callee->attrs.alloc_kind)
    return (callee->attrs.alloc_kind & ALLOC_FREE && inst->operand_count == 1) ||
           (callee->attrs.alloc_kind & ALLOC_NEW && inst->operands[0]->kind == OPERAND_BITS);
  return operation_of(inst) || float_is_known(inst) || is_named(inst, "llvm.assume");
}

static bool is_whole_bytes(const Type *type) { return type->kind != TYPE_STRUCT && type_scalar(type)->bits % 8 == 0; }

static bool knows_flags(const Inst *inst) {
  Flags known = (2 * FLAG_NUSW - 1) | FLAG_TAIL | FLAG_CLEANUP | FLAG_INVARIANT_LOAD;
  if (float_is_known(inst)) known |= FLAG_NNAN | FLAG_NINF | FLAG_NSZ;
  if (inst->opcode == INST_LOAD || inst->opcode == INST_STORE) known |= FLAG_VOLATILE;
  if (inst->flags & ~known) return false;
  if (inst->order == ORDER_NONE || !*inst->sync_scope) return true;
  return inst->opcode == INST_FENCE && strcmp(inst->sync_scope, "singlethread") == 0;
}

static bool knows_opcode(Survey *survey, Side side, const Inst *inst) {
  switch (inst->opcode) {
  case INST_CALL:
  case INST_INVOKE: return knows_call(survey, side, inst);
  case INST_GETELEMENTPTR: return inst->operand_count == 2 && !inst->steps[0].is_field && !inst->steps[0].scalable;
  case INST_FREEZE: return type_scalar(inst->type)->kind == TYPE_INT || inst->type->kind == TYPE_POINTER;
  case INST_LOAD: return is_whole_bytes(inst->type);
  case INST_STORE: return is_whole_bytes(inst->operands[0]->type);
  case INST_ATOMICRMW:
  case INST_CMPXCHG: return oracle_update_is_known(inst);
  case INST_ALLOCA: return inst->operands[0]->kind == OPERAND_BITS;
  case INST_EXTRACTVALUE: return inst->type->kind != TYPE_POINTER;
  case INST_INTTOPTR: return inst->operands[0]->type->bits == 64;
  case INST_PTRTOINT:
  case INST_PTRTOADDR:
  case INST_FENCE:
  case INST_RET:
  case INST_BR:
  case INST_SWITCH:
  case INST_RESUME:
  case INST_UNREACHABLE:
  case INST_PHI: return true;
  default: return operation_of(inst) || float_is_known(inst);
  }
}

static bool knows_inst(Survey *survey, Code *code, const Inst *inst) {
  bool allocates = inst->call && inst->call->function && inst->call->function->attrs.alloc_kind;
  if (!knows_attrs(survey, inst->result, VALUE_FLAGS | (allocates ? ATTR_NOALIAS : 0))) return false;
  if (!knows_type(inst->type) || !knows_flags(inst) || !knows_tag(survey, inst)) return false;
  if (!knows_scopes(code, inst->scopes) || !knows_scopes(code, inst->noalias)) return false;
  if (is_named(inst, "llvm.experimental.noalias.scope.decl")) return inst->scopes.count == 1;
  if (is_named(inst, "llvm.eh.typeid.for")) return knows_exception_type(survey, inst->operands[0]);
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (inst->opcode == INST_LANDINGPAD ? !knows_clause(survey, operand) : !knows_operand(code, operand)) return false;
  }
  return inst->opcode == INST_LANDINGPAD ? is_landing_type(inst->type) : knows_opcode(survey, code->side, inst);
}

static void note_access(Survey *survey, const Code *code, const Inst *inst) {
  survey->has_invariant_load |= (inst->flags & FLAG_INVARIANT_LOAD) != 0;
  if (code->side != SIDE_SOURCE || (inst->opcode != INST_LOAD && inst->opcode != INST_STORE)) return;
  const Type *type = inst->opcode == INST_LOAD ? inst->type : inst->operands[0]->type;
  if (type->kind != TYPE_POINTER) survey->unit = max_u32(survey->unit, (uint32_t)min_u64(inst->align, 8));
}

static bool knows_function(Survey *survey, Code *code) {
  const Function *f = code->function;
  if (!knows_signature(survey, f, PARAMETER_FLAGS) || !knows_type(f->result) || is_landing_type(f->result))
    return false;
  survey->restricts_effects |= f->attrs.excluded != 0;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (!knows_inst(survey, code, inst)) return false;
      note_access(survey, code, inst);
      code->has_ptrtoint |= inst->opcode == INST_PTRTOINT;
      code->operations[inst->reg] = operation_of(inst);
    }
  return true;
}

bool code_prepare(Arena *arena, const Pair *pair, Code codes[SIDE_COUNT]) {
  Survey *survey = ARENA_NEW(arena, Survey);
  *survey = (Survey){.big_endian = pair->big_endian, .unit = 1};
  find_variables(pair, survey);
  for (Side side = 0; side < SIDE_COUNT; side++) {
    const Function *f = pair->functions[side];
    codes[side] = (Code){survey, f, side, .operations = ARENA_ARRAY(arena, const Operation *, f->reg_count)};
    if (!knows_function(survey, &codes[side])) return false;
  }
  const Global *personality = pair->functions[SIDE_SOURCE]->personality;
  const Global *other = pair->functions[SIDE_TARGET]->personality;
  return !pair->forgotten && (!personality || !other || personality == other);
}
