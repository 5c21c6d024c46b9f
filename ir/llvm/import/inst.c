/* Instructions and constant expressions. */
#include <string.h>

#include "ir/llvm/downgrade.h"
#include "ir/llvm/import/importer.h"
#include "support/util.h"

static Opcode opcode_of(Importer *im, LLVMValueRef value) {
  if (LLVMIsACallBrInst(value)) return INST_CALL; /* and more: asm_goto.h */
  const char *name = native_opcode_name(value);
  for (Opcode opcode = 0; opcode < INST_COUNT; opcode++)
    if (*ir_opcode_name(opcode) == *name && strcmp(ir_opcode_name(opcode), name) == 0) return opcode;
  import_fail(im, "%s", name);
}

static Flags flag_if(bool condition, Flag flag) { return condition ? flag : 0; }

static Flags fast_math_flags(LLVMValueRef value) {
  LLVMFastMathFlags f = LLVMGetFastMathFlags(value);
  return flag_if(f & LLVMFastMathNoNaNs, FLAG_NNAN) | flag_if(f & LLVMFastMathNoInfs, FLAG_NINF) |
         flag_if(f & LLVMFastMathNoSignedZeros, FLAG_NSZ) | flag_if(f & LLVMFastMathAllowReciprocal, FLAG_ARCP) |
         flag_if(f & LLVMFastMathAllowContract, FLAG_CONTRACT) | flag_if(f & LLVMFastMathApproxFunc, FLAG_AFN) |
         flag_if(f & LLVMFastMathAllowReassoc, FLAG_REASSOC);
}

/* The count shows whether a newer LLVM has put a flag on an operation that had none, and that we did not ask for. */
static Flags optional_flags(Importer *im, LLVMValueRef value, Opcode opcode) {
  NativeFlags native = native_flags(value);
  Flags flags = flag_if(native.nsw, FLAG_NSW) | flag_if(native.nuw, FLAG_NUW) | flag_if(native.exact, FLAG_EXACT);
  if (opcode == INST_GETELEMENTPTR) {
    LLVMGEPNoWrapFlags gep = LLVMGEPGetNoWrapFlags(value);
    flags |= flag_if(gep & LLVMGEPFlagInBounds, FLAG_INBOUNDS) | flag_if(gep & LLVMGEPFlagNUSW, FLAG_NUSW) |
             flag_if(gep & LLVMGEPFlagNUW, FLAG_NUW);
  } else if (native.all && LLVMIsAInstruction(value)) {
    if (LLVMCanValueUseFastMathFlags(value)) flags |= fast_math_flags(value);
    if (opcode == INST_OR) flags |= flag_if(LLVMGetIsDisjoint(value), FLAG_DISJOINT);
    if (opcode == INST_ZEXT || opcode == INST_UITOFP) flags |= flag_if(LLVMGetNNeg(value), FLAG_NNEG);
    if (opcode == INST_ICMP) flags |= flag_if(LLVMGetICmpSameSign(value), FLAG_SAMESIGN);
  }
  if (__builtin_popcount(flags) != __builtin_popcount(native.all))
    import_fail(im, "unknown flag on %s", ir_opcode_name(opcode));
  const char *unknown = module_unknown_keywords(im->arena, im->here->module, value);
  if (unknown) import_fail(im, "%s on %s", unknown, ir_opcode_name(opcode));
  return flags | flag_if(native.inrange, FLAG_INRANGE);
}

static Ordering ordering(LLVMAtomicOrdering order) {
  switch (order) {
  case LLVMAtomicOrderingNotAtomic: return ORDER_NONE;
  case LLVMAtomicOrderingUnordered: return ORDER_UNORDERED;
  case LLVMAtomicOrderingMonotonic: return ORDER_MONOTONIC;
  case LLVMAtomicOrderingAcquire: return ORDER_ACQUIRE;
  case LLVMAtomicOrderingRelease: return ORDER_RELEASE;
  case LLVMAtomicOrderingAcquireRelease: return ORDER_ACQ_REL;
  default: return ORDER_SEQ_CST;
  }
}

static void access(Importer *im, LLVMValueRef value, Inst *inst) {
  if (inst->opcode == INST_CMPXCHG) {
    inst->order = ordering(LLVMGetCmpXchgSuccessOrdering(value));
    inst->failure_order = ordering(LLVMGetCmpXchgFailureOrdering(value));
    inst->flags |= flag_if(LLVMGetWeak(value), FLAG_WEAK);
  } else {
    inst->order = ordering(LLVMGetOrdering(value));
  }
  if (inst->order != ORDER_NONE) {
    size_t length;
    const char *scope = native_sync_scope(value, &length);
    if (length) inst->sync_scope = arena_strndup(im->arena, scope, length);
  }
  if (inst->opcode == INST_FENCE) return;
  if (inst->opcode == INST_ATOMICRMW) inst->rmw = native_rmw_name(value);
  inst->align = LLVMGetAlignment(value);
  if (!inst->align) inst->align = (uint64_t)1 << 32; /* the largest there is, which the C API cuts to 0 */
  inst->flags |= flag_if(LLVMGetVolatile(value), FLAG_VOLATILE);
  import_require_byte_order(im);
  LLVMTypeRef type = LLVMTypeOf(inst->opcode == INST_STORE ? LLVMGetOperand(value, 0) : value);
  if (import_type(im, type)->kind >= TYPE_ARRAY) import_memory_type(im, type);
}

static bool has_lifetime(LLVMValueRef alloca) {
  for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMIsAIntrinsicInst(LLVMGetUser(use));
    if (call &&
        strcmp(native_intrinsic_base_name(LLVMGetIntrinsicID(LLVMGetCalledValue(call))), "llvm.lifetime.start") == 0)
      return true;
  }
  return false;
}

static void allocation(Importer *im, LLVMValueRef value, Inst *inst) {
  if (native_alloca_marks(value)) import_fail(im, "inalloca or swifterror alloca");
  inst->allocated = import_memory_type(im, LLVMGetAllocatedType(value));
  inst->align = LLVMGetAlignment(value);
  if (!inst->align) inst->align = (uint64_t)1 << 32;
  inst->flags |= flag_if(has_lifetime(value), FLAG_HAS_LIFETIME);
}

static uint64_t field_number(const Operand *index) {
  if (index->kind == OPERAND_AGGREGATE) index = index->elements[0];
  return index->kind == OPERAND_BITS ? index->words[0] : 0;
}

static void gep_steps(Importer *im, LLVMValueRef value, Inst *inst) {
  const Type *type = import_memory_type(im, LLVMGetGEPSourceElementType(value));
  GepStep *steps = ARENA_ARRAY(im->arena, GepStep, inst->operand_count - 1);
  for (uint32_t i = 0; i + 1 < inst->operand_count; i++) {
    if (i == 0) {
      steps[i].bytes = type->alloc_size;
    } else if (type->kind == TYPE_STRUCT) {
      uint64_t field = field_number(inst->operands[i + 1]);
      steps[i] = (GepStep){.is_field = true, .bytes = import_field_offset(type, field)};
      type = type->fields[field];
    } else {
      if (type->kind == TYPE_VECTOR && type->element->bits % 8) import_fail(im, "getelementptr into a vector of bits");
      steps[i].bytes = type->kind == TYPE_VECTOR ? type->element->store_size : type->element->alloc_size;
      type = type->element;
    }
    steps[i].scalable = im->pair->uses_vscale && type_is_scalable(type);
    im->pair->scales_offsets |= steps[i].scalable;
  }
  inst->steps = steps;
}

static void shuffle_mask(Importer *im, LLVMValueRef value, Inst *inst) {
  if (!LLVMIsAInstruction(value)) import_fail(im, "shufflevector as a constant");
  int32_t *mask = ARENA_ARRAY(im->arena, int32_t, inst->type->count);
  for (unsigned i = 0; i < inst->type->count; i++)
    mask[i] = LLVMGetMaskValue(value, inst->type->scalable ? 0 : i);
  inst->indices = mask;
  inst->index_count = (uint32_t)inst->type->count;
}

static void read_operands(Importer *im, LLVMValueRef value, Inst *inst, unsigned count) {
  const Operand **operands = ARENA_ARRAY(im->arena, const Operand *, count);
  for (unsigned i = 0; i < count; i++)
    operands[i] = import_operand(im, LLVMGetOperand(value, i));
  inst->operands = operands;
  inst->operand_count = count;
}

static void switch_operands(Importer *im, LLVMValueRef value, Inst *inst) {
  const Operand **operands = ARENA_ARRAY(im->arena, const Operand *, inst->block_count);
  for (unsigned i = 0; i < inst->block_count; i++)
    operands[i] = import_operand(im, i ? LLVMGetSwitchCaseValue(value, i) : LLVMGetOperand(value, 0));
  inst->operands = operands;
  inst->operand_count = inst->block_count;
}

static void read_blocks(Importer *im, LLVMValueRef value, Inst *inst) {
  bool phi = inst->opcode == INST_PHI;
  inst->block_count = phi ? LLVMCountIncoming(value) : LLVMGetNumSuccessors(value);
  const Block **blocks = ARENA_ARRAY(im->arena, const Block *, inst->block_count);
  for (unsigned i = 0; i < inst->block_count; i++)
    blocks[i] =
        map_get_pointer(&im->here->blocks, (uintptr_t)(phi ? LLVMGetIncomingBlock : LLVMGetSuccessor)(value, i));
  inst->blocks = blocks;
}

static void read_bundles(Importer *im, LLVMValueRef value, Call *call) {
  call->bundle_count = LLVMGetNumOperandBundles(value);
  Bundle *bundles = ARENA_ARRAY(im->arena, Bundle, call->bundle_count);
  for (unsigned i = 0, next = LLVMGetNumArgOperands(value); i < call->bundle_count; i++) {
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(value, i);
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    bundles[i] = (Bundle){.tag = arena_strndup(im->arena, tag, length), .count = LLVMGetNumOperandBundleArgs(bundle)};
    LLVMDisposeOperandBundle(bundle);
    const Operand **operands = ARENA_ARRAY(im->arena, const Operand *, bundles[i].count);
    for (uint32_t k = 0; k < bundles[i].count; k++)
      operands[k] = import_operand(im, LLVMGetOperand(value, next++));
    bundles[i].operands = operands;
  }
  call->bundles = bundles;
}

static void scope_declaration(Importer *im, LLVMValueRef list, Inst *inst) {
  Operand *operand = ARENA_NEW(im->arena, Operand);
  *operand = (Operand){OPERAND_METADATA, import_value_type(im, LLVMTypeOf(list)), .text = ""};
  inst->operands = arena_copy(im->arena, &operand, sizeof(Operand *));
  inst->operand_count = 1;
  inst->scopes = import_scopes(im, list);
}

static Call *read_call(Importer *im, LLVMValueRef value, Inst *inst) {
  LLVMValueRef callee = LLVMGetCalledValue(value);
  LLVMTypeRef type = LLVMGetCalledFunctionType(value);
  Call *call = ARENA_NEW(im->arena, Call);
  call->callee = import_operand(im, callee);
  while (alias_is_transparent(im->here->module, callee))
    callee = LLVMAliasGetAliasee(callee);
  if (LLVMIsAFunction(callee) && LLVMGlobalGetValueType(callee) == type)
    call->function = import_declaration(im, callee);
  call->signature = import_signature(im, type);
  call->fixed_count = LLVMCountParamTypes(type);
  call->convention = import_convention(im, value);
  call->attrs = import_function_attrs(im, value);
  import_site(im, value, callee, call);

  if (im->side == SIDE_TARGET && downgrade_hides_a_write(value, im->options.bodies))
    import_fail(im, "attribute dead_on_return with a size");
  const char *intrinsic = call->function && call->function->intrinsic ? call->function->intrinsic : "";
  if (*intrinsic && call->convention != call->function->convention)
    import_fail(im, "an intrinsic that is called in another convention");
  if (strstr(intrinsic, ".element.unordered.atomic")) inst->order = ORDER_UNORDERED;
  im->pair->calls_sve |= strstr(intrinsic, "llvm.aarch64.sve.") == intrinsic;
  im->pair->uses_vscale |= strcmp(intrinsic, "llvm.vscale") == 0 || im->pair->calls_sve;
  if (strcmp(intrinsic, "llvm.experimental.noalias.scope.decl") == 0)
    scope_declaration(im, LLVMGetOperand(value, 0), inst);
  else
    read_operands(im, value, inst, LLVMGetNumArgOperands(value));
  ValueAttrs *attrs = ARENA_ARRAY(im->arena, ValueAttrs, inst->operand_count);
  for (uint32_t i = 0; i < inst->operand_count; i++)
    attrs[i] = import_value_attrs(im, value, i + 1, inst->operands[i]->type);
  call->arg_attrs = attrs;
  read_bundles(im, value, call);
  LLVMTailCallKind tail = LLVMIsACallInst(value) ? LLVMGetTailCallKind(value) : LLVMTailCallKindNone;
  inst->flags |= flag_if(tail == LLVMTailCallKindTail, FLAG_TAIL) |
                 (tail == LLVMTailCallKindMustTail ? FLAG_TAIL | FLAG_MUSTTAIL : 0);
  return call;
}

static void read_details(Importer *im, LLVMValueRef value, Inst *inst) {
  switch (inst->opcode) {
  case INST_ALLOCA: allocation(im, value, inst); break;
  case INST_LOAD:
  case INST_STORE:
  case INST_FENCE:
  case INST_CMPXCHG:
  case INST_ATOMICRMW: access(im, value, inst); break;
  case INST_GETELEMENTPTR: gep_steps(im, value, inst); break;
  case INST_ICMP: inst->predicate = LLVMGetICmpPredicate(value) - LLVMIntEQ; break;
  case INST_FCMP: inst->predicate = LLVMGetFCmpPredicate(value); break;
  case INST_SHUFFLEVECTOR: shuffle_mask(im, value, inst); break;
  case INST_EXTRACTVALUE:
  case INST_INSERTVALUE:
    inst->index_count = LLVMGetNumIndices(value);
    inst->indices = (const int32_t *)LLVMGetIndices(value);
    break;
  case INST_LANDINGPAD: inst->flags |= flag_if(LLVMIsCleanup(value), FLAG_CLEANUP); break;
  case INST_BITCAST:
    if (inst->type->lane_count != inst->operands[0]->type->lane_count) import_require_byte_order(im);
    break;
  default: break;
  }
}

void import_inst(Importer *im, LLVMValueRef value, Inst *inst) {
  static const ValueAttrs no_promise;
  bool is_instruction = LLVMIsAInstruction(value);
  inst->opcode = opcode_of(im, value);
  inst->flags = optional_flags(im, value, inst->opcode);
  if (inst->flags & FLAG_INRANGE) {
    NativeFlags native = native_flags(value);
    inst->inrange = arena_copy(im->arena, (int64_t[]){native.inrange_low, native.inrange_high}, 2 * sizeof(int64_t));
  }
  inst->sync_scope = "";
  inst->result = &no_promise;
  if (inst->opcode == INST_PHI || (is_instruction && LLVMIsATerminatorInst(value))) read_blocks(im, value, inst);

  Call *call = NULL;
  if (inst->opcode == INST_CALL || inst->opcode == INST_INVOKE)
    inst->call = call = read_call(im, value, inst);
  else if (inst->opcode == INST_SWITCH)
    switch_operands(im, value, inst);
  else
    read_operands(im, value, inst,
                  (unsigned)LLVMGetNumOperands(value) - (inst->opcode == INST_PHI ? 0 : inst->block_count));
  read_details(im, value, inst);

  if (!call && !(is_instruction && LLVMHasMetadata(value))) return;
  ValueAttrs *result = ARENA_NEW(im->arena, ValueAttrs);
  if (call) *result = import_value_attrs(im, value, LLVMAttributeReturnIndex, inst->type);
  import_attachments(im, value, inst, result, call);
  inst->result = result;
}
