/* The same function at another width, in another float format, or on vectors. */
#include "ir/llvm/attribute_list.h"
#include "ir/llvm/mutate/mutation.h"
#include "support/util.h"

typedef struct {
  LLVMTypeRef from, to; /* of lanes; NULL if they stay */
  unsigned lanes;       /* every number becomes a vector of this many, unless it is 0 */
} TypeChange;

static LLVMTypeRef change_number(TypeChange change, LLVMTypeRef type) {
  if (change.from && lane_type(type) == change.from) return with_lane_type(type, change.to);
  bool is_scalar_number = lane_type(type) == type && (lane_width(type) || has_float_lanes(type));
  return change.lanes && is_scalar_number ? LLVMVectorType(type, change.lanes) : type;
}

/* Intrinsics such as llvm.sadd.with.overflow return a pair. */
static LLVMTypeRef change_type(TypeChange change, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind || !LLVMIsLiteralStruct(type) ||
      LLVMCountStructElementTypes(type) != 2)
    return change_number(change, type);
  LLVMTypeRef fields[] = {change_number(change, LLVMStructGetTypeAtIndex(type, 0)),
                          change_number(change, LLVMStructGetTypeAtIndex(type, 1))};
  return LLVMStructTypeInContext(LLVMGetTypeContext(type), fields, COUNT_OF(fields), LLVMIsPackedStruct(type));
}

static WideInt largest_of(uint32_t width) {
  return (WideInt)(((unsigned __int128)1 << (min_u32(width, WIDEST_CONSTANT) - 1)) - 1);
}

/* The number that plays the same part at the new width: the extremes and the width itself move, with their neighbours.
 */
static WideInt at_new_width(WideInt value, uint32_t from, uint32_t to) {
  if (value >= -2 && value <= 2) return value;
  if (value >= largest_of(from) - 1) return largest_of(to) - (largest_of(from) - value);
  if (value <= -largest_of(from)) return -largest_of(to) + (value + largest_of(from));
  if (value >= (WideInt)from - 1 && value <= (WideInt)from + 1) return value - from + to;
  return value;
}

static LLVMValueRef change_lane(LLVMValueRef constant, LLVMTypeRef type) {
  if (LLVMTypeOf(constant) == type) return constant;
  if (LLVMIsPoison(constant)) return LLVMGetPoison(type);
  if (LLVMIsUndef(constant)) return LLVMGetUndef(type);
  if (LLVMIsAConstantFP(constant)) return LLVMConstReal(type, LLVMConstRealGetDouble(constant, &(LLVMBool){0}));
  if (!LLVMIsAConstantInt(constant)) return NULL;
  return constant_integer(type,
                          at_new_width(constant_value(constant), lane_width(LLVMTypeOf(constant)), lane_width(type)));
}

/* NULL if it has no counterpart. */
static LLVMValueRef change_constant(Mutation *m, LLVMValueRef constant, LLVMTypeRef type) {
  if (LLVMTypeOf(constant) == type) return constant;
  if (!is_number(constant) || LLVMIsAConstantExpr(constant) || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
    return NULL;
  if (LLVMGetTypeKind(LLVMTypeOf(constant)) != LLVMVectorTypeKind) {
    LLVMValueRef lane = change_lane(constant, lane_type(type));
    return lane ? constant_splat(type, lane) : NULL;
  }
  unsigned count = LLVMGetVectorSize(type);
  LLVMValueRef *lanes = ARENA_ARRAY(m->draft.arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++) {
    lanes[i] = change_lane(LLVMGetAggregateElement(constant, i), lane_type(type));
    if (!lanes[i]) return NULL;
  }
  return LLVMConstVector(lanes, count);
}

static bool is_immediate(LLVMValueRef inst, unsigned index) {
  if (LLVMIsAGetElementPtrInst(inst)) return index > 1;
  if (LLVMIsAAllocaInst(inst)) return true;
  if (!LLVMIsAIntrinsicInst(inst)) return false;
  unsigned immarg = attribute_kind("immarg");
  return LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(inst), index + 1, immarg);
}

/* An intrinsic gives way to another overload, and a function that only takes a value to one that takes the new type. */
static bool change_callee(Mutation *m, LLVMValueRef call) {
  unsigned count = LLVMGetNumArgOperands(call);
  LLVMTypeRef *types = ARENA_ARRAY(m->draft.arena, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(LLVMGetOperand(call, i));
  LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), types, count, false);
  if (type == LLVMGetCalledFunctionType(call)) return true;
  LLVMValueRef callee = NULL;
  if (LLVMIsAIntrinsicInst(call))
    callee = native_intrinsic_with_type(m->draft.module, LLVMGetIntrinsicID(LLVMGetCalledValue(call)), type);
  else if (count == 1 && LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
    callee = use_function(m->draft.module, types[0]);
  if (callee) native_set_callee(call, callee);
  return callee;
}

/* The operands that are no constants have their new types already. */
static bool change_operands(Mutation *m, LLVMValueRef inst, TypeChange change) {
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(inst); i++) {
    LLVMValueRef operand = LLVMGetOperand(inst, i);
    if (!LLVMIsAConstant(operand) || is_immediate(inst, i)) continue;
    operand = change_constant(m, operand, change_type(change, LLVMTypeOf(operand)));
    if (!operand) return false;
    LLVMSetOperand(inst, i, operand);
  }
  return !LLVMIsACallInst(inst) || change_callee(m, inst);
}

bool retype_instruction(Mutation *m, LLVMValueRef inst, LLVMTypeRef from, LLVMTypeRef to) {
  if (from == to) return true;
  TypeChange change = {.from = from, .to = to};
  native_set_type(inst, change_type(change, LLVMTypeOf(inst)));
  return change_operands(m, inst, change);
}

static bool change_function(Mutation *m, TypeChange change) {
  Values parameters = function_parameters(m);
  VEC_EACH (parameter, &parameters)
    native_set_type(*parameter, change_type(change, LLVMTypeOf(*parameter)));
  EACH_INSTRUCTION (inst, m->draft.function)
    native_set_type(inst, change_type(change, LLVMTypeOf(inst)));
  draft_retype(&m->draft, change_type(change, LLVMGetReturnType(LLVMGlobalGetValueType(m->draft.function))),
               parameters);
  EACH_INSTRUCTION (inst, m->draft.function)
    if (!change_operands(m, inst, change)) return false;
  return true;
}

static bool is_wider_than_a_bit(LLVMValueRef value) { return lane_width(LLVMTypeOf(value)) > 1; }

static bool is_float(LLVMValueRef value) { return has_float_lanes(LLVMTypeOf(value)); }

static LLVMTypeRef pick_lane_type(Mutation *m, bool (*is_wanted)(LLVMValueRef operand)) {
  OperandPlace place = pick_operand(m, is_wanted);
  return place.user ? lane_type(LLVMTypeOf(LLVMGetOperand(place.user, place.index))) : NULL;
}

/* Narrow ones are the most frequent: they are quick to check, and their constants meet the limits sooner. */
bool mutate_width(Mutation *m) {
  static const unsigned widths[] = {1, 1, 1, 2, 2, 3, 4, 4, 5, 7, 8, 8, 8, 9, 16, 32, 33, 64, 65, 128, 128};
  LLVMTypeRef from = pick_lane_type(m, is_wider_than_a_bit);
  return from &&
         change_function(m, (TypeChange){.from = from, .to = LLVMIntTypeInContext(m->context, PICK(m, widths))});
}

bool mutate_float_type(Mutation *m) {
  const LLVMTypeRef formats[] = {LLVMHalfTypeInContext(m->context), LLVMHalfTypeInContext(m->context),
                                 LLVMBFloatTypeInContext(m->context), LLVMFloatTypeInContext(m->context),
                                 LLVMDoubleTypeInContext(m->context)};
  LLVMTypeRef from = pick_lane_type(m, is_float);
  return from && change_function(m, (TypeChange){.from = from, .to = PICK(m, formats)});
}

static bool prevents_vectors(LLVMValueRef inst) {
  return lane_type(LLVMTypeOf(inst)) != LLVMTypeOf(inst) || LLVMIsAExtractElementInst(inst) ||
         LLVMIsAGetElementPtrInst(inst) || (LLVMIsATerminatorInst(inst) && LLVMGetNumSuccessors(inst) > 1);
}

/* Splats alone seldom show anything, so a constant changes too. */
bool mutate_lanes(Mutation *m) {
  if (pick_instruction(m, prevents_vectors)) return false;
  if (!change_function(m, (TypeChange){.lanes = one_in(m, 4) ? 3 : 2})) return false;
  mutate_constant(m);
  return true;
}
