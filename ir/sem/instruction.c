#include "ir/sem/instruction.h"

#include "ir/sem/attributes.h"
#include "ir/sem/call/call.h"
#include "ir/sem/call/exception.h"
#include "ir/sem/float/float.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/bit_poison.h"
#include "ir/sem/memory/exact_copy.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/undef.h"

Value sem_result_flags(Exec *x, const Inst *inst, Value result) {
  bool is_float = result.type->lane_count && result.type->lanes[0].type->kind == TYPE_FLOAT;
  return is_float ? sem_float_result_flags(x, inst, result) : result;
}

static Value require(Exec *x, const Inst *inst, Value value) {
  Smt *s = x->smt;
  if (inst->predicate == REQUIRE_DEFINED) {
    undef_require_defined(x, value, smt_bool(s, true), "a requirement fails");
  } else {
    Lane lane = value.lanes[0];
    Term is_false = smt_and(s, smt_not(s, lane.bits), smt_not(s, lane.poison));
    exec_ub_if(x, inst->predicate == REQUIRE_TRUE ? smt_or(s, is_false, lane.poison) : is_false);
  }
  return exec_new_value(x, inst->type);
}

Value sem_instruction(Exec *x, const Inst *inst) {
  Value *args = sem_operands(x, inst->operands, inst->operand_count);
  Value moved;
  if (exact_copy_applies(x) && bit_poison_run(x, inst, args, &moved)) return moved;
  switch (inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_MUL:
  case INST_UDIV:
  case INST_SDIV:
  case INST_UREM:
  case INST_SREM:
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR:
  case INST_AND:
  case INST_OR:
  case INST_XOR: return sem_binary(x, inst, args);
  case INST_ICMP: return sem_icmp(x, inst, args);
  case INST_SELECT: return sem_result_flags(x, inst, sem_select(x, inst, args));
  case INST_FREEZE: return sem_freeze(x, args[0]);
  case INST_TRUNC:
  case INST_ZEXT:
  case INST_SEXT: return sem_resize(x, inst, args[0]);
  case INST_BITCAST: return sem_bitcast(x, inst->type, args[0]);

  case INST_EXTRACTELEMENT: return sem_extractelement(x, inst, args);
  case INST_INSERTELEMENT: return sem_insertelement(x, inst, args);
  case INST_SHUFFLEVECTOR: return sem_shufflevector(x, inst, args);
  case INST_EXTRACTVALUE: return sem_extractvalue(inst, args);
  case INST_INSERTVALUE: return sem_insertvalue(x, inst, args);

  case INST_FNEG:
  case INST_FADD:
  case INST_FSUB:
  case INST_FMUL:
  case INST_FDIV:
  case INST_FREM:
  case INST_FCMP:
  case INST_FPTOUI:
  case INST_FPTOSI:
  case INST_UITOFP:
  case INST_SITOFP:
  case INST_FPTRUNC:
  case INST_FPEXT: return sem_float_instruction(x, inst, args);

  case INST_GETELEMENTPTR: return sem_getelementptr(x, inst, args);
  case INST_PTRTOINT:
  case INST_PTRTOADDR:
  case INST_INTTOPTR:
  case INST_ADDRSPACECAST: return sem_pointer_cast(x, inst, args[0]);
  case INST_ALLOCA: return sem_alloca(x, inst, args[0]);
  case INST_LOAD: return sem_load(x, inst, args);
  case INST_STORE: return sem_store(x, inst, args);

  case INST_FENCE:
  case INST_CMPXCHG:
  case INST_ATOMICRMW: return sem_ordered_access(x, inst, args);
  case INST_CALL:
  case INST_INVOKE: return sem_call(x, inst, args);
  case INST_LANDINGPAD: return sem_landingpad(x, inst);
  case INST_ATTRIBUTES: return attributes_apply(x, inst->result, args[0]);
  case INST_REQUIRE: return require(x, inst, args[0]);
  case INST_VA_ARG: return sem_va_arg(x, inst, args);
  default: return exec_unsupported(x, "%s", ir_opcode_name(inst->opcode));
  }
}
