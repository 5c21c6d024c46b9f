/* Flags, metadata and attributes, added and dropped. */
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/mutate/mutation.h"

static bool has_flags(LLVMValueRef inst) {
  switch (LLVMGetInstructionOpcode(inst)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMTrunc:
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMLShr:
  case LLVMAShr:
  case LLVMOr:
  case LLVMZExt:
  case LLVMUIToFP:
  case LLVMICmp:
  case LLVMGetElementPtr: return true;
  default: return LLVMCanValueUseFastMathFlags(inst);
  }
}

static LLVMFastMathFlags other_fast_math_flags(Mutation *m, LLVMFastMathFlags old) {
  static const LLVMFastMathFlags flags[] = {
      LLVMFastMathNoNaNs,        LLVMFastMathNoInfs,        LLVMFastMathNoSignedZeros, LLVMFastMathNoNaNs,
      LLVMFastMathNoInfs,        LLVMFastMathNoSignedZeros, LLVMFastMathAllowReassoc,  LLVMFastMathAllowReciprocal,
      LLVMFastMathAllowContract, LLVMFastMathApproxFunc};
  if (one_in(m, 10)) return old ? LLVMFastMathNone : LLVMFastMathAll;
  return old ^ PICK(m, flags);
}

bool mutate_flag(Mutation *m) {
  static const LLVMGEPNoWrapFlags gep_flags[] = {0, LLVMGEPFlagInBounds, LLVMGEPFlagNUSW, LLVMGEPFlagNUW,
                                                 LLVMGEPFlagInBounds | LLVMGEPFlagNUW};
  LLVMValueRef inst = pick_instruction(m, has_flags);
  if (!inst) return false;
  switch (LLVMGetInstructionOpcode(inst)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMTrunc:
    if (one_in(m, 2))
      LLVMSetNSW(inst, !LLVMGetNSW(inst));
    else
      LLVMSetNUW(inst, !LLVMGetNUW(inst));
    break;
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMLShr:
  case LLVMAShr: LLVMSetExact(inst, !LLVMGetExact(inst)); break;
  case LLVMOr: LLVMSetIsDisjoint(inst, !LLVMGetIsDisjoint(inst)); break;
  case LLVMZExt:
  case LLVMUIToFP: LLVMSetNNeg(inst, !LLVMGetNNeg(inst)); break;
  case LLVMICmp: LLVMSetICmpSameSign(inst, !LLVMGetICmpSameSign(inst)); break;
  case LLVMGetElementPtr: LLVMGEPSetNoWrapFlags(inst, PICK(m, gep_flags)); break;
  default: native_replace_fast_math_flags(inst, other_fast_math_flags(m, LLVMGetFastMathFlags(inst)));
  }
  return true;
}

static bool is_access(LLVMValueRef inst) { return LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst); }

static bool is_pointer(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMPointerTypeKind; }

static void toggle_metadata(Mutation *m, LLVMValueRef load, const char *name, LLVMMetadataRef *operands, size_t count) {
  unsigned kind = LLVMGetMDKindIDInContext(m->context, name, (unsigned)strlen(name));
  LLVMValueRef node = LLVMMetadataAsValue(m->context, LLVMMDNodeInContext2(m->context, operands, count));
  LLVMSetMetadata(load, kind, LLVMGetMetadata(load, kind) ? NULL : node);
}

static void mutate_load_metadata(Mutation *m, LLVMValueRef load) {
  LLVMTypeRef type = LLVMTypeOf(load);
  if (is_pointer(type) && one_in(m, 2)) {
    toggle_metadata(m, load, "nonnull", NULL, 0);
  } else if (lane_width(type) > 1 && one_in(m, 2)) {
    LLVMMetadataRef bounds[2];
    bounds[0] = LLVMValueAsMetadata(constant_at_a_limit(m, lane_type(type)));
    bounds[1] = LLVMValueAsMetadata(constant_at_a_limit(m, lane_type(type)));
    if (bounds[0] != bounds[1]) toggle_metadata(m, load, "range", bounds, 2);
  } else {
    toggle_metadata(m, load, "noundef", NULL, 0);
  }
}

bool mutate_access(Mutation *m) {
  LLVMValueRef access = pick_instruction(m, is_access);
  if (!access) return false;
  if (one_in(m, 6))
    LLVMSetVolatile(access, !LLVMGetVolatile(access));
  else if (LLVMIsAStoreInst(access) || one_in(m, 3))
    LLVMSetAlignment(access, 1U << pick(m, 6));
  else
    mutate_load_metadata(m, access);
  return true;
}

static LLVMAttributeRef plain_attribute(Mutation *m, const char *name, uint64_t value) {
  return LLVMCreateEnumAttribute(m->context, attribute_kind(name), value);
}

static LLVMAttributeRef range_attribute(Mutation *m, LLVMTypeRef type) {
  LLVMValueRef low = constant_at_a_limit(m, lane_type(type));
  LLVMValueRef high = constant_at_a_limit(m, lane_type(type));
  if (low == high) return NULL;
  uint64_t low_words[WIDEST_CONSTANT / 64] = {0}, high_words[WIDEST_CONSTANT / 64] = {0};
  native_constant_bits(low, low_words);
  native_constant_bits(high, high_words);
  return LLVMCreateConstantRangeAttribute(m->context, attribute_kind("range"), lane_width(type), low_words, high_words);
}

static LLVMAttributeRef pick_attribute(Mutation *m, LLVMTypeRef type) {
  /* The bits are those of llvm.is.fpclass: NaNs, infinities, zeros, the negative numbers, denormals. */
  static const uint64_t float_classes[] = {0x3, 0x204, 0x207, 0x60, 0x20, 0x3c, 0x90};
  if (LLVMGetTypeKind(type) == LLVMVoidTypeKind) return NULL;
  if (one_in(m, 3)) return plain_attribute(m, "noundef", 0);
  if (has_float_lanes(type)) return plain_attribute(m, "nofpclass", PICK(m, float_classes));
  if (lane_width(type) > 1 && lane_width(type) <= WIDEST_CONSTANT) return range_attribute(m, type);
  if (!is_pointer(type)) return NULL;
  switch (pick(m, 4)) {
  case 0: return plain_attribute(m, "nonnull", 0);
  case 1: return plain_attribute(m, "align", 1U << pick(m, 6));
  case 2: return plain_attribute(m, "dereferenceable", 1U << pick(m, 6));
  default: return plain_attribute(m, "noalias", 0);
  }
}

static bool is_call(LLVMValueRef inst) { return LLVMIsACallInst(inst); }

static bool drop_attribute(Mutation *m, LLVMValueRef holder, unsigned index) {
  unsigned count;
  LLVMAttributeRef *list = attribute_list(m->draft.arena, holder, index, &count);
  LLVMAttributeRef dropped = count ? list[pick(m, count)] : NULL;
  if (!dropped || LLVMIsStringAttribute(dropped)) return false;
  if (is_call(holder))
    LLVMRemoveCallSiteEnumAttribute(holder, index, LLVMGetEnumAttributeKind(dropped));
  else
    LLVMRemoveEnumAttributeAtIndex(holder, index, LLVMGetEnumAttributeKind(dropped));
  return true;
}

/* On a result, on a parameter or on the whole, of the function or of a call in it. */
bool mutate_attribute(Mutation *m) {
  LLVMValueRef call = one_in(m, 3) ? pick_instruction(m, is_call) : NULL;
  LLVMValueRef holder = call ? call : m->draft.function;
  if (one_in(m, 6) && drop_attribute(m, holder, FUNCTION_INDEX)) return true;
  unsigned index = pick(m, 1 + (call ? LLVMGetNumArgOperands(call) : LLVMCountParams(holder)));
  if (!one_in(m, 3) && drop_attribute(m, holder, index)) return true;

  LLVMTypeRef type;
  if (call)
    type = LLVMTypeOf(index ? LLVMGetOperand(call, index - 1) : call);
  else
    type = index ? LLVMTypeOf(LLVMGetParam(holder, index - 1)) : LLVMGetReturnType(LLVMGlobalGetValueType(holder));
  LLVMAttributeRef attribute = pick_attribute(m, type);
  if (!attribute) return false;
  if (call)
    LLVMAddCallSiteAttribute(call, index, attribute);
  else
    LLVMAddAttributeAtIndex(holder, index, attribute);
  return true;
}
