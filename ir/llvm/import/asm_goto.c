#include "ir/llvm/import/asm_goto.h"

#include "ir/synthetic.h"

static bool has_labels(LLVMValueRef callbr) { return LLVMGetNumSuccessors(callbr) > 1; }

/* The call then gives a struct of the outputs and the number. */
static bool gives_struct(LLVMValueRef callbr) {
  return has_labels(callbr) && LLVMGetTypeKind(LLVMTypeOf(callbr)) != LLVMVoidTypeKind;
}

uint32_t import_inst_count(LLVMValueRef value) {
  if (!LLVMIsACallBrInst(value)) return 1;
  return gives_struct(value) ? 4 : 2;
}

uint32_t asm_goto_result_index(LLVMValueRef callbr) { return gives_struct(callbr) ? 1 : 0; }

static const Operand *result_of(Importer *im, const Inst *inst) {
  return arena_copy(im->arena, &(Operand){OPERAND_REGISTER, inst->type, .reg = inst->reg}, sizeof(Operand));
}

static void begin(Inst *inst, Opcode opcode, const Type *type) {
  inst->opcode = opcode;
  inst->type = type;
  inst->sync_scope = "";
  inst->result = synthetic_no_attributes();
}

static void extract(Importer *im, Inst *inst, const Inst *call, int32_t field, const Type *type) {
  const Operand *both = result_of(im, call);
  begin(inst, INST_EXTRACTVALUE, type);
  inst->operands = arena_copy(im->arena, &both, sizeof(const Operand *));
  inst->operand_count = 1;
  inst->indices = arena_copy(im->arena, &field, sizeof field);
  inst->index_count = 1;
}

/* Block 0 is the one that it falls through to. */
static void switch_on(Importer *im, Inst *jump, const Inst *number, LLVMTypeRef type) {
  const Operand **operands = ARENA_ARRAY(im->arena, const Operand *, jump->block_count);
  operands[0] = result_of(im, number);
  for (uint32_t i = 1; i < jump->block_count; i++)
    operands[i] = import_operand(im, LLVMConstInt(type, i, false));
  jump->opcode = INST_SWITCH;
  jump->operands = operands;
  jump->operand_count = jump->block_count;
}

/* What is said of the outputs would be said of the struct. */
static void refuse_promises_of_result(Importer *im, LLVMValueRef callbr, const Inst *call) {
  bool promises = LLVMGetCallSiteAttributeCount(callbr, LLVMAttributeReturnIndex) || call->result->flags ||
                  synthetic_has_attributes(call->result);
  for (uint32_t i = 0; i < call->operand_count; i++)
    promises |= call->call->arg_attrs[i].flags & ATTR_RETURNED;
  if (promises) import_fail(im, "an attribute on the result of a callbr");
}

void asm_goto_lower(Importer *im, LLVMValueRef callbr, Inst *insts) {
  Inst *call = insts, *jump = &insts[import_inst_count(callbr) - 1];
  if (call->call->callee->kind != OPERAND_ASM) import_fail(im, "a callbr of an intrinsic");
  /* The number of the block could be poison where only the target has the call. */
  if (call->call->attrs.flags & FN_SPECULATABLE) import_fail(im, "a speculatable callbr");
  refuse_promises_of_result(im, callbr, call);
  begin(jump, INST_BR, synthetic_void());
  jump->blocks = call->blocks;
  jump->block_count = call->block_count;
  jump->flags = call->flags & FLAG_LOOP_PROGRESS;
  call->block_count = 0;
  call->flags &= ~(Flags)FLAG_LOOP_PROGRESS;
  if (!has_labels(callbr)) return;

  LLVMContextRef context = im->here->module->context;
  LLVMTypeRef number = LLVMInt32TypeInContext(context);
  const Type *outputs = call->type;
  LLVMTypeRef fields[] = {LLVMTypeOf(callbr), number};
  call->type =
      import_value_type(im, gives_struct(callbr) ? LLVMStructTypeInContext(context, fields, 2, false) : number);
  if (gives_struct(callbr)) {
    extract(im, &insts[1], call, 0, outputs);
    extract(im, &insts[2], call, 1, import_value_type(im, number));
  }
  switch_on(im, jump, jump - 1, number);
}
