/* Neighbouring opcodes, intrinsics and predicates, and other operands. */
#include <string.h>

#include "ir/llvm/mutate/mutation.h"
#include "support/util.h"

/* An opcode, or else an intrinsic. */
typedef struct {
  LLVMOpcode opcode;
  const char *intrinsic;
} FamilyMember;

/* The members of a family take the same operands. The first without an opcode or a name ends it. */
enum { LARGEST_FAMILY = 16 };
typedef FamilyMember Family[LARGEST_FAMILY];

#define OP(name)                                                                                                       \
  { .opcode = LLVM##name }
#define CALL(name)                                                                                                     \
  { .intrinsic = "llvm." name }
static const Family integer_families[] = {
    {OP(Add), OP(Sub), OP(Mul), OP(Or), OP(Xor), OP(Shl)},
    {OP(And), OP(Or), OP(Xor)},
    {OP(Shl), OP(LShr), OP(AShr)},
    {OP(UDiv), OP(SDiv), OP(URem), OP(SRem)},
    {OP(UDiv), OP(SDiv), OP(LShr), OP(AShr), OP(Mul)},
    {CALL("smin"), CALL("smax"), CALL("umin"), CALL("umax")},
    {OP(Add), OP(Sub), CALL("uadd.sat"), CALL("sadd.sat"), CALL("usub.sat"), CALL("ssub.sat")},
};
static const Family float_families[] = {
    {OP(FAdd), OP(FSub), OP(FMul), OP(FDiv)},
    {OP(FDiv), OP(FRem), OP(FMul), CALL("copysign")},
    {CALL("minnum"), CALL("maxnum"), CALL("minimum"), CALL("maximum"), CALL("minimumnum"), CALL("maximumnum")},
};
static const Family other_families[] = {
    {OP(ZExt), OP(SExt)},
    {OP(UIToFP), OP(SIToFP)},
    {OP(FPToUI), OP(FPToSI), CALL("fptoui.sat"), CALL("fptosi.sat")},
    {OP(Shl), CALL("ushl.sat"), CALL("sshl.sat")},
    {CALL("ctlz"), CALL("cttz"), CALL("abs")},
    {CALL("ctpop"), CALL("bswap"), CALL("bitreverse")},
    {CALL("fshl"), CALL("fshr")},
    {CALL("scmp"), CALL("ucmp")},
    {CALL("sadd.with.overflow"), CALL("uadd.with.overflow"), CALL("ssub.with.overflow"), CALL("usub.with.overflow"),
     CALL("smul.with.overflow"), CALL("umul.with.overflow")},
    {OP(FNeg), CALL("fabs"), CALL("sqrt"), CALL("canonicalize")},
    {CALL("floor"), CALL("ceil"), CALL("trunc"), CALL("round"), CALL("rint"), CALL("roundeven"), CALL("fabs")},
    {CALL("fma"), CALL("fmuladd")},
    {CALL("vector.reduce.add"), CALL("vector.reduce.mul"), CALL("vector.reduce.and"), CALL("vector.reduce.or"),
     CALL("vector.reduce.xor"), CALL("vector.reduce.smin"), CALL("vector.reduce.smax"), CALL("vector.reduce.umin"),
     CALL("vector.reduce.umax")},
    {CALL("memcpy"), CALL("memmove")},
};
#undef OP
#undef CALL

static uint32_t family_size(const FamilyMember *family) {
  uint32_t size = 0;
  while (family[size].opcode || family[size].intrinsic)
    size++;
  return size;
}

static unsigned intrinsic_id(const char *name) { return LLVMLookupIntrinsicID(name, strlen(name)); }

static bool is_member(FamilyMember member, LLVMValueRef inst) {
  if (member.opcode) return LLVMGetInstructionOpcode(inst) == member.opcode;
  return LLVMIsAIntrinsicInst(inst) && LLVMGetIntrinsicID(LLVMGetCalledValue(inst)) == intrinsic_id(member.intrinsic);
}

typedef VEC(FamilyMember) FamilyMembers;

static void add_relatives(Mutation *m, LLVMValueRef inst, const Family *families, size_t count, FamilyMembers *all) {
  for (const Family *family = families; family < families + count; family++) {
    uint32_t size = family_size(*family), own = 0;
    while (own < size && !is_member((*family)[own], inst))
      own++;
    for (uint32_t i = 0; own < size && i < size; i++)
      if (i != own) VEC_PUSH(m->draft.arena, all, (*family)[i]);
  }
}

LLVMValueRef build_intrinsic(Mutation *m, unsigned id, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef *types = ARENA_ARRAY(m->draft.arena, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  LLVMValueRef callee = native_intrinsic_with_type(m->draft.module, id, type);
  return callee ? LLVMBuildCall2(m->draft.builder, type, callee, arguments, count, "") : NULL;
}

static LLVMValueRef build(Mutation *m, FamilyMember member, LLVMTypeRef result, LLVMValueRef *operands,
                          unsigned count) {
  LLVMBuilderRef builder = m->draft.builder;
  if (member.intrinsic) return build_intrinsic(m, intrinsic_id(member.intrinsic), result, operands, count);
  if (member.opcode == LLVMFNeg) return LLVMBuildFNeg(builder, operands[0], "");
  if (count == 1) return LLVMBuildCast(builder, member.opcode, operands[0], result, "");
  return LLVMBuildBinOp(builder, member.opcode, operands[0], operands[1], "");
}

LLVMValueRef build_random_operation(Mutation *m, LLVMValueRef a, LLVMValueRef b) {
  const FamilyMember *family = lane_width(LLVMTypeOf(a)) ? PICK(m, integer_families) : PICK(m, float_families);
  return build(m, family[pick(m, family_size(family))], LLVMTypeOf(a), (LLVMValueRef[]){a, b}, 2);
}

static bool may_have_relatives(LLVMValueRef inst) {
  return LLVMIsABinaryOperator(inst) || LLVMIsACastInst(inst) || LLVMIsAUnaryOperator(inst) ||
         LLVMIsAIntrinsicInst(inst);
}

bool mutate_opcode(Mutation *m) {
  LLVMValueRef inst = pick_instruction(m, may_have_relatives);
  if (!inst) return false;
  FamilyMembers relatives = {0};
  add_relatives(m, inst, integer_families, COUNT_OF(integer_families), &relatives);
  add_relatives(m, inst, float_families, COUNT_OF(float_families), &relatives);
  add_relatives(m, inst, other_families, COUNT_OF(other_families), &relatives);
  if (!relatives.count) return false;
  unsigned count = LLVMIsACallInst(inst) ? LLVMGetNumArgOperands(inst) : (unsigned)LLVMGetNumOperands(inst);
  LLVMValueRef *operands = ARENA_ARRAY(m->draft.arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    operands[i] = LLVMGetOperand(inst, i);
  LLVMPositionBuilderBefore(m->draft.builder, inst);
  LLVMValueRef fresh = build(m, relatives.items[pick(m, relatives.count)], LLVMTypeOf(inst), operands, count);
  if (!fresh) return false;
  if (LLVMIsAInstruction(fresh)) native_take_flags_and_name(fresh, inst);
  draft_replace(inst, LLVMGetFirstUse(inst) ? fresh : NULL);
  return true;
}

static bool is_comparison(LLVMValueRef inst) { return LLVMIsACmpInst(inst); }

bool mutate_predicate(Mutation *m) {
  LLVMValueRef comparison = pick_instruction(m, is_comparison);
  if (!comparison) return false;
  if (LLVMIsAICmpInst(comparison))
    native_set_predicate(comparison, LLVMIntEQ + pick(m, LLVMIntSLE - LLVMIntEQ + 1));
  else
    native_set_predicate(comparison, LLVMRealOEQ + pick(m, LLVMRealUNE - LLVMRealOEQ + 1));
  return true;
}

/* The first of two neighbouring operands that could change places, or -1. */
static int first_of_a_pair(LLVMValueRef inst) {
  if (LLVMIsASelectInst(inst)) return 1;
  bool has_two = LLVMIsABinaryOperator(inst) || LLVMIsACmpInst(inst) || LLVMIsAShuffleVectorInst(inst) ||
                 (LLVMIsACallInst(inst) && LLVMGetNumArgOperands(inst) >= 2 &&
                  !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(inst)));
  return has_two && LLVMTypeOf(LLVMGetOperand(inst, 0)) == LLVMTypeOf(LLVMGetOperand(inst, 1)) ? 0 : -1;
}

static bool is_two_way_branch(LLVMValueRef inst) { return LLVMIsABranchInst(inst) && LLVMGetNumSuccessors(inst) == 2; }

static bool has_order(LLVMValueRef inst) { return first_of_a_pair(inst) >= 0 || is_two_way_branch(inst); }

bool mutate_operand_order(Mutation *m) {
  LLVMValueRef inst = pick_instruction(m, has_order);
  if (!inst) return false;
  if (is_two_way_branch(inst)) {
    native_swap_successors(inst);
    return true;
  }
  unsigned first = (unsigned)first_of_a_pair(inst);
  LLVMValueRef moved = LLVMGetOperand(inst, first);
  LLVMSetOperand(inst, first, LLVMGetOperand(inst, first + 1));
  LLVMSetOperand(inst, first + 1, moved);
  return true;
}

static bool is_number_or_pointer(LLVMValueRef value) {
  return is_number(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

/* It becomes another value, a constant or a new parameter. */
bool mutate_operand(Mutation *m) {
  OperandPlace place = pick_operand(m, is_number_or_pointer);
  if (!place.user) return false;
  LLVMValueRef old = LLVMGetOperand(place.user, place.index), fresh;
  LLVMTypeRef type = LLVMTypeOf(old);
  if (one_in(m, 2))
    fresh = pick_available(m, insertion_point(place), type, old);
  else if (LLVMIsAConstant(old) || one_in(m, 3))
    fresh = add_parameter(m, type);
  else
    fresh = constant_at_a_limit(m, type);
  if (fresh) LLVMSetOperand(place.user, place.index, fresh);
  return fresh;
}

static bool may_move(LLVMValueRef inst) {
  return (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst) || LLVMIsACallInst(inst)) && LLVMGetPreviousInstruction(inst);
}

/* An access or a call moves up a little, or is repeated at the end of its block. */
bool mutate_position(Mutation *m) {
  LLVMValueRef inst = pick_instruction(m, may_move);
  if (!inst) return false;
  if (one_in(m, 3)) {
    LLVMPositionBuilderBefore(m->draft.builder, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(inst)));
    LLVMInsertIntoBuilder(m->draft.builder, LLVMInstructionClone(inst));
    return true;
  }
  LLVMValueRef before = LLVMGetPreviousInstruction(inst);
  while (LLVMGetPreviousInstruction(before) && one_in(m, 2))
    before = LLVMGetPreviousInstruction(before);
  LLVMInstructionRemoveFromParent(inst);
  LLVMPositionBuilderBefore(m->draft.builder, before);
  LLVMInsertIntoBuilder(m->draft.builder, inst);
  return true;
}
