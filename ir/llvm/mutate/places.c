/* Choosing where to mutate. */
#include "ir/llvm/mutate/mutation.h"

static bool is_vector(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind;
}

LLVMTypeRef lane_type(LLVMTypeRef type) { return is_vector(type) ? LLVMGetElementType(type) : type; }

LLVMTypeRef with_lane_type(LLVMTypeRef shape, LLVMTypeRef lane) {
  if (!is_vector(shape)) return lane;
  if (LLVMGetTypeKind(shape) == LLVMVectorTypeKind) return LLVMVectorType(lane, LLVMGetVectorSize(shape));
  return LLVMScalableVectorType(lane, LLVMGetVectorSize(shape));
}

uint32_t lane_width(LLVMTypeRef type) {
  return LLVMGetTypeKind(lane_type(type)) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(lane_type(type)) : 0;
}

bool has_float_lanes(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(lane_type(type));
  return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind ||
         kind == LLVMDoubleTypeKind;
}

bool is_number(LLVMValueRef value) { return lane_width(LLVMTypeOf(value)) || has_float_lanes(LLVMTypeOf(value)); }

LLVMValueRef pick_among(Mutation *m, Values values) {
  return values.count ? values.items[pick(m, values.count)] : NULL;
}

LLVMValueRef pick_instruction(Mutation *m, bool (*is_wanted)(LLVMValueRef inst)) {
  Values wanted = {0};
  EACH_INSTRUCTION (inst, m->draft.function)
    if (is_wanted(inst)) VEC_PUSH(m->draft.arena, &wanted, inst);
  return pick_among(m, wanted);
}

/* A variadic intrinsic, such as a statepoint. The verifier trusts its counts. */
static bool counts_its_arguments(LLVMValueRef call) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  return callee && LLVMGetIntrinsicID(callee) && LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call));
}

/* Callees, the cases of a switch and the indices that may select a field of a struct stay as they are. */
static unsigned replaceable_operands(LLVMValueRef inst) {
  if (LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst))
    return counts_its_arguments(inst) ? 0 : LLVMGetNumArgOperands(inst);
  if (LLVMIsASwitchInst(inst)) return 1;
  if (LLVMIsAAllocaInst(inst) || LLVMIsALandingPadInst(inst)) return 0;
  unsigned count = (unsigned)LLVMGetNumOperands(inst);
  return LLVMIsAGetElementPtrInst(inst) && count > 2 ? 2 : count;
}

OperandPlace pick_operand(Mutation *m, bool (*is_wanted)(LLVMValueRef operand)) {
  VEC(OperandPlace) places = {0};
  EACH_INSTRUCTION (inst, m->draft.function)
    for (unsigned i = 0; i < replaceable_operands(inst); i++)
      if (is_wanted(LLVMGetOperand(inst, i))) VEC_PUSH(m->draft.arena, &places, (OperandPlace){inst, i});
  return places.count ? places.items[pick(m, places.count)] : (OperandPlace){0};
}

LLVMValueRef insertion_point(OperandPlace place) {
  if (!LLVMIsAPHINode(place.user)) return place.user;
  return LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(place.user, place.index));
}

Values function_parameters(Mutation *m) {
  Values parameters = {0};
  for (LLVMValueRef parameter = LLVMGetFirstParam(m->draft.function); parameter;
       parameter = LLVMGetNextParam(parameter))
    VEC_PUSH(m->draft.arena, &parameters, parameter);
  return parameters;
}

/* Without a dominator tree, the entry block and the user's own are those that are known to come first. */
LLVMValueRef pick_available(Mutation *m, LLVMValueRef user, LLVMTypeRef type, LLVMValueRef other_than) {
  Values all = function_parameters(m), fitting = {0};
  for (LLVMValueRef inst = user; (inst = LLVMGetPreviousInstruction(inst));)
    VEC_PUSH(m->draft.arena, &all, inst);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(m->draft.function);
  if (LLVMGetInstructionParent(user) != entry)
    for (LLVMValueRef inst = LLVMGetLastInstruction(entry); (inst = LLVMGetPreviousInstruction(inst));)
      VEC_PUSH(m->draft.arena, &all, inst);
  VEC_EACH (value, &all)
    if (*value != other_than && (type ? LLVMTypeOf(*value) == type : is_number(*value)))
      VEC_PUSH(m->draft.arena, &fitting, *value);
  return pick_among(m, fitting);
}

/* It replaces the function, so parameters that the caller holds are stale afterwards. Instructions stay. */
LLVMValueRef add_parameter(Mutation *m, LLVMTypeRef type) {
  LLVMValueRef function = m->draft.function;
  LLVMPositionBuilderBefore(m->draft.builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  Values parameters = function_parameters(m);
  LLVMValueRef placeholder = LLVMBuildFreeze(m->draft.builder, LLVMGetPoison(type), "p");
  VEC_PUSH(m->draft.arena, &parameters, placeholder);
  draft_retype(&m->draft, LLVMGetReturnType(LLVMGlobalGetValueType(function)), parameters);
  return LLVMGetLastParam(m->draft.function);
}
