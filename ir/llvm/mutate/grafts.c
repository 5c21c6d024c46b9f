/* New instructions: extra uses, operations around an operand, conditions, and pieces of the test's other functions. */
#include <stdio.h>
#include <string.h>

#include "ir/llvm/mutate/mutation.h"

LLVMValueRef use_function(LLVMModuleRef module, LLVMTypeRef type) {
  LLVMTypeRef signature = LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetTypeContext(type)), &type, 1, false);
  for (unsigned number = 0;; number++) {
    char name[32];
    snprintf(name, sizeof name, "extra.use.%u", number);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function) return LLVMAddFunction(module, name, signature);
    if (LLVMGlobalGetValueType(function) == signature) return function;
  }
}

static bool gives_a_number(LLVMValueRef inst) { return is_number(inst) && !LLVMIsATerminatorInst(inst); }

bool mutate_with_extra_use(Mutation *m) {
  LLVMValueRef used = pick_instruction(m, gives_a_number);
  if (!used) return false;
  LLVMValueRef next = LLVMGetNextInstruction(used);
  if (LLVMIsAPHINode(used) || one_in(m, 3)) next = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(used));
  LLVMPositionBuilderBefore(m->draft.builder, next);
  LLVMValueRef callee = use_function(m->draft.module, LLVMTypeOf(used));
  LLVMBuildCall2(m->draft.builder, LLVMGlobalGetValueType(callee), callee, &used, 1, "");
  return true;
}

static bool is_variable_number(LLVMValueRef value) {
  return is_number(value) && !LLVMIsAConstant(value) &&
         LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMScalableVectorTypeKind;
}

static LLVMValueRef pick_partner(Mutation *m, LLVMValueRef at, LLVMValueRef value) {
  LLVMValueRef partner = one_in(m, 3) ? pick_available(m, at, LLVMTypeOf(value), value) : NULL;
  return partner ? partner : constant_at_a_limit(m, LLVMTypeOf(value));
}

static LLVMValueRef build_comparison(Mutation *m, LLVMValueRef at, LLVMValueRef value) {
  LLVMValueRef partner = pick_partner(m, at, value);
  if (has_float_lanes(LLVMTypeOf(value)))
    return LLVMBuildFCmp(m->draft.builder, LLVMRealOEQ + pick(m, LLVMRealUNE - LLVMRealOEQ + 1), value, partner, "c");
  return LLVMBuildICmp(m->draft.builder, LLVMIntEQ + pick(m, LLVMIntSLE - LLVMIntEQ + 1), value, partner, "c");
}

static LLVMValueRef build_select(Mutation *m, LLVMValueRef at, LLVMValueRef value) {
  LLVMValueRef condition = pick_available(m, at, LLVMInt1TypeInContext(m->context), NULL);
  if (!condition || one_in(m, 2)) condition = build_comparison(m, at, value);
  LLVMValueRef other = pick_partner(m, at, value);
  bool is_first = one_in(m, 2);
  return LLVMBuildSelect(m->draft.builder, condition, is_first ? value : other, is_first ? other : value, "s");
}

/* Through a narrower type and back. */
static LLVMValueRef build_round_trip(Mutation *m, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  uint32_t width = one_in(m, 4) ? 1 : (lane_width(type) + 1) / 2;
  LLVMTypeRef narrow = with_lane_type(type, LLVMIntTypeInContext(m->context, width));
  LLVMValueRef truncated = LLVMBuildTrunc(m->draft.builder, value, narrow, "t");
  return LLVMBuildIntCast2(m->draft.builder, truncated, type, one_in(m, 2), "e");
}

static LLVMValueRef build_around(Mutation *m, LLVMValueRef at, LLVMValueRef value) {
  LLVMBuilderRef builder = m->draft.builder;
  bool is_integer = lane_width(LLVMTypeOf(value));
  switch (pick(m, 10)) {
  case 0: return LLVMBuildFreeze(builder, value, "f");
  case 1: return is_integer ? LLVMBuildNeg(builder, value, "n") : LLVMBuildFNeg(builder, value, "n");
  case 2: return is_integer ? LLVMBuildNot(builder, value, "n") : NULL;
  case 3: return is_integer ? build_round_trip(m, value) : NULL;
  case 4:
  case 5: return build_select(m, at, value);
  case 6: return build_random_operation(m, pick_partner(m, at, value), value);
  default: return build_random_operation(m, value, pick_partner(m, at, value));
  }
}

bool mutate_with_new_operation(Mutation *m) {
  OperandPlace place = pick_operand(m, is_variable_number);
  if (!place.user) return false;
  LLVMValueRef at = insertion_point(place);
  LLVMPositionBuilderBefore(m->draft.builder, at);
  LLVMValueRef fresh = build_around(m, at, LLVMGetOperand(place.user, place.index));
  if (fresh) LLVMSetOperand(place.user, place.index, fresh);
  return fresh;
}

static bool is_variable_scalar(LLVMValueRef value) {
  return is_variable_number(value) && lane_type(LLVMTypeOf(value)) == LLVMTypeOf(value);
}

/* An assumption about an operand, for the analyses that folds ask. */
bool mutate_with_condition(Mutation *m) {
  OperandPlace place = pick_operand(m, is_variable_scalar);
  if (!place.user) return false;
  LLVMValueRef at = insertion_point(place);
  LLVMPositionBuilderBefore(m->draft.builder, at);
  LLVMValueRef condition = build_comparison(m, at, LLVMGetOperand(place.user, place.index));
  unsigned assume = LLVMLookupIntrinsicID("llvm.assume", strlen("llvm.assume"));
  return build_intrinsic(m, assume, LLVMVoidTypeInContext(m->context), &condition, 1);
}

/* ---- Pieces of other functions ---- */

enum { DEEPEST_PIECE = 3 };

typedef struct {
  LLVMValueRef at, wrapped; /* the piece is built before `at`, and one of its leaves is to be `wrapped` */
  LLVMTypeRef from, to;     /* the type of its root in the donor, and here */
  Map copies;
} GraftedPiece;

static bool is_pure_operation(LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || !is_number(value)) return false;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
    if (!is_number(LLVMGetOperand(value, i)) && !LLVMIsAFunction(LLVMGetOperand(value, i))) return false;
  return LLVMIsABinaryOperator(value) || LLVMIsAUnaryOperator(value) || LLVMIsACastInst(value) ||
         LLVMIsACmpInst(value) || LLVMIsASelectInst(value) || LLVMIsAIntrinsicInst(value);
}

static LLVMValueRef choose_leaf(Mutation *m, GraftedPiece *piece, LLVMValueRef leaf) {
  LLVMTypeRef type = LLVMTypeOf(leaf) == piece->from ? piece->to : LLVMTypeOf(leaf);
  if (piece->wrapped && type == piece->to) {
    LLVMValueRef wrapped = piece->wrapped;
    piece->wrapped = NULL;
    return wrapped;
  }
  LLVMValueRef available = pick_available(m, piece->at, type, NULL);
  return available ? available : constant_at_a_limit(m, type);
}

/* NULL if it does not fit. The depth bounds the recursion. */
static LLVMValueRef copy_piece(Mutation *m, GraftedPiece *piece, LLVMValueRef value, uint32_t depth) {
  LLVMValueRef copy = map_get_pointer(&piece->copies, (uintptr_t)value);
  if (copy) return copy;
  if (!depth || !is_pure_operation(value)) {
    copy = choose_leaf(m, piece, value);
  } else {
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    LLVMValueRef *operands = ARENA_ARRAY(m->draft.arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
      LLVMValueRef operand = LLVMGetOperand(value, i);
      operands[i] = LLVMIsAConstant(operand) ? operand : copy_piece(m, piece, operand, depth - 1);
      if (!operands[i]) return NULL;
    }
    copy = LLVMInstructionClone(value);
    LLVMInsertIntoBuilder(m->draft.builder, copy);
    for (unsigned i = 0; i < count; i++)
      if (!LLVMIsAConstant(operands[i])) LLVMSetOperand(copy, i, operands[i]);
    if (!retype_instruction(m, copy, piece->from, piece->to)) return NULL;
    for (unsigned i = 0; i < count; i++)
      if (!LLVMIsAConstant(LLVMGetOperand(value, i))) LLVMSetOperand(copy, i, operands[i]);
  }
  if (copy) map_put_pointer(m->draft.arena, &piece->copies, (uintptr_t)value, copy);
  return copy;
}

/* Booleans come from comparisons, which give no other type. */
static bool may_stand_for(LLVMTypeRef donor, LLVMTypeRef type) {
  if (donor == type) return true;
  bool are_scalars = lane_type(donor) == donor && lane_type(type) == type;
  return are_scalars &&
         ((lane_width(donor) > 1 && lane_width(type) > 1) || (has_float_lanes(donor) && has_float_lanes(type)));
}

bool mutate_with_piece(Mutation *m) {
  OperandPlace place = pick_operand(m, is_variable_number);
  if (!place.user) return false;
  LLVMValueRef old = LLVMGetOperand(place.user, place.index);
  LLVMValueRef donor = m->donors.items[pick(m, m->donors.count)].function;
  Values roots = {0};
  EACH_INSTRUCTION (inst, donor)
    if (is_pure_operation(inst) && may_stand_for(LLVMTypeOf(inst), LLVMTypeOf(old)))
      VEC_PUSH(m->draft.arena, &roots, inst);
  LLVMValueRef root = pick_among(m, roots);
  if (!root) return false;
  GraftedPiece piece = {.at = insertion_point(place), .wrapped = old, .from = LLVMTypeOf(root), .to = LLVMTypeOf(old)};
  LLVMPositionBuilderBefore(m->draft.builder, piece.at);
  LLVMValueRef fresh = copy_piece(m, &piece, root, 1 + pick(m, DEEPEST_PIECE));
  if (fresh) LLVMSetOperand(place.user, place.index, fresh);
  return fresh;
}
