/* Tail recursion as a loop. The rewritten source refines the source, so it may stand in for it.
 *
 * A call of the function itself becomes a jump to its start, if nothing is left to do after the call but to return
 *   - its result, or nothing;
 *   - `result op x`, for an operation that is associative and commutative. The x are gathered in an accumulator,
 *     which is combined with the result of the innermost call in the end;
 *   - some other value. The outermost such value is kept, and returned in the end.
 * The attributes of the calls and the flags of `op` are lost, which only makes the source more defined. */
#include "ir/llvm/attribute_list.h"
#include "ir/llvm/compare/record.h"
#include "ir/llvm/relation/copy.h"
#include "ir/llvm/relation/native_edit.h"

typedef struct {
  LLVMValueRef call;
  LLVMValueRef accumulation; /* `result op x`, or NULL */
  LLVMValueRef other_result; /* what is returned, if that does not depend on the call; or NULL */
} TailCall;
typedef VEC(TailCall) TailCalls;

/* The phis at the start of the loop. Those that are not needed are NULL. */
typedef struct {
  const ModuleCopy *copy;
  LLVMBasicBlockRef entry, head;
  ValueVec parameters;
  LLVMValueRef accumulation; /* a model of the operation */
  LLVMValueRef accumulator, kept_result, has_kept_result;
} RecursionLoop;

/* ---- Whether one frame can serve all calls ---- */

static const char *intrinsic_name(LLVMValueRef inst) {
  unsigned id = LLVMIsAIntrinsicInst(inst) ? LLVMGetIntrinsicID(LLVMGetCalledValue(inst)) : 0;
  return id ? native_intrinsic_base_name(id) : "";
}

static bool is_lent_to_another_function(LLVMUseRef use) {
  LLVMValueRef call = LLVMGetUser(use);
  LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
  for (unsigned i = 0; callee && callee != function_of(call) && i < LLVMGetNumArgOperands(call); i++) {
    if (use != LLVMGetOperandUse(call, i)) continue;
    LLVMAttributeRef captures = attribute_named(call, i + 1, "captures");
    if (!captures && i < LLVMCountParams(callee)) captures = attribute_named(callee, i + 1, "captures");
    return captures && !LLVMGetEnumAttributeValue(captures);
  }
  return false;
}

/* No inner call can reach the alloca of an outer one, and llvm.lifetime.start makes it fresh each time. */
static bool may_be_reused(Arena *arena, LLVMValueRef alloca) {
  bool has_lifetime = false;
  ValueVec pointers = {0};
  VEC_PUSH(arena, &pointers, alloca);
  while (pointers.count) {
    LLVMValueRef pointer = VEC_POP(&pointers);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
      has_lifetime |= strcmp(intrinsic_name(LLVMGetUser(use)), "llvm.lifetime.start") == 0;
      if (is_offset_from(use))
        VEC_PUSH(arena, &pointers, LLVMGetUser(use));
      else if (!is_plain_access(use) && !is_lent_to_another_function(use))
        return false;
    }
  }
  return has_lifetime && LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)) &&
         LLVMGetInstructionParent(alloca) == LLVMGetEntryBasicBlock(function_of(alloca));
}

/* Whether it is an intrinsic that can tell one call of its function from another, as llvm.frameaddress can. */
static bool knows_its_frame(LLVMValueRef inst) {
  const char *const *const words = NAMES("address", ".stack", ".local", ".sponentry", ".invariant.", ".experimental.",
                                         ".coro.", ".eh.", ".seh.", ".gcroot", ".preallocated.", "_register");
  for (const char *const *word = words; *word; word++)
    if (strstr(intrinsic_name(inst), *word) && !strstr(intrinsic_name(inst), "threadlocal")) return true;
  return false;
}

static bool needs_one_frame(Arena *arena, LLVMValueRef function) {
  if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) || native_calls_returns_twice(function)) return false;
  if (has_any_attribute(function, FUNCTION_INDEX, NAMES("convergent", "naked", "presplitcoroutine"))) return false;
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (has_any_attribute(function, i + 1, NAMES("byval", "inalloca", "preallocated", "swifterror"))) return false;
  EACH_INSTRUCTION (inst, function)
    if (knows_its_frame(inst) || (LLVMIsAAllocaInst(inst) && !may_be_reused(arena, inst))) return false;
  return true;
}

/* These speak of one call of the function, and would come to speak of all. */
static void drop_metadata_of_one_call(const ModuleCopy *copy) {
  EACH_INSTRUCTION (inst, copy->root)
    remove_metadata(inst, NAMES("alias.scope", "noalias", "invariant.group"));
}

/* ---- The tail calls ---- */

static bool is_lifetime_end(LLVMValueRef inst) { return strcmp(intrinsic_name(inst), "llvm.lifetime.end") == 0; }

/* A load gives the same before the call if that writes nothing, and adds no UB there if the call is sure to return. */
static bool may_run_before(LLVMValueRef inst, LLVMValueRef function) {
  switch (LLVMGetInstructionOpcode(inst)) {
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem: return false;
  case LLVMLoad: {
    LLVMAttributeRef memory = attribute_named(function, FUNCTION_INDEX, "memory");
    return is_plain_access(LLVMGetOperandUse(inst, 0)) && memory &&
           !(native_attribute_effects(memory) & EFFECT_WRITES) &&
           attribute_named(function, FUNCTION_INDEX, "willreturn") &&
           attribute_named(function, FUNCTION_INDEX, "nounwind");
  }
  default:
    return LLVMIsABinaryOperator(inst) || LLVMIsACastInst(inst) || LLVMIsACmpInst(inst) || LLVMIsASelectInst(inst) ||
           LLVMIsAGetElementPtrInst(inst) || is_lifetime_end(inst);
  }
}

/* The `ret` that a block ends in, or jumps to with nothing but phis and the ends of lifetimes in between; or NULL. */
static LLVMValueRef return_after(LLVMBasicBlockRef block) {
  LLVMValueRef inst = LLVMGetBasicBlockTerminator(block);
  if (LLVMIsAReturnInst(inst)) return inst;
  if (LLVMGetInstructionOpcode(inst) != LLVMBr || LLVMGetNumSuccessors(inst) != 1) return NULL;
  inst = LLVMGetFirstInstruction(LLVMGetSuccessor(inst, 0));
  while (LLVMIsAPHINode(inst) || is_lifetime_end(inst))
    inst = LLVMGetNextInstruction(inst);
  return LLVMIsAReturnInst(inst);
}

static LLVMValueRef returned_from(LLVMBasicBlockRef block, LLVMValueRef ret) {
  LLVMValueRef value = LLVMGetNumOperands(ret) ? LLVMGetOperand(ret, 0) : NULL;
  LLVMBasicBlockRef last = LLVMGetInstructionParent(ret);
  if (!value || last == block || !LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != last) return value;
  unsigned i = 0;
  while (LLVMGetIncomingBlock(value, i) != block)
    i++;
  return LLVMGetIncomingValue(value, i);
}

static unsigned operands_that_are(LLVMValueRef inst, LLVMValueRef value) {
  unsigned count = 0;
  for (unsigned i = 0; value && i < (unsigned)LLVMGetNumOperands(inst); i++)
    count += LLVMGetOperand(inst, i) == value;
  return count;
}

static bool is_tail_call(LLVMValueRef call, TailCall *tail) {
  LLVMValueRef function = function_of(call);
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  LLVMValueRef ret = return_after(block);
  if (!ret || !LLVMIsACallInst(call) || LLVMGetNumOperandBundles(call) ||
      LLVMGetInstructionCallConv(call) != LLVMGetFunctionCallConv(function))
    return false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (has_any_attribute(call, i + 1, NAMES("byval", "inalloca", "preallocated"))) return false;
  LLVMValueRef result = returned_from(block, ret);
  *tail = (TailCall){.call = call};
  for (LLVMValueRef inst = LLVMGetNextInstruction(call); !LLVMIsATerminatorInst(inst);
       inst = LLVMGetNextInstruction(inst)) {
    if (inst == result && operands_that_are(inst, call) == 1 && native_identity_of(inst))
      tail->accumulation = inst;
    else if (!may_run_before(inst, function) || operands_that_are(inst, call) ||
             operands_that_are(inst, tail->accumulation))
      return false;
  }
  if (result != call && !tail->accumulation) tail->other_result = result;
  return true;
}

/* One accumulator serves one call. */
static TailCalls tail_calls_of(Arena *arena, LLVMValueRef function) {
  TailCalls tails = {0};
  bool accumulates = false;
  EACH_INSTRUCTION (inst, function) {
    TailCall tail;
    if (!LLVMIsACallInst(inst) || LLVMGetCalledValue(inst) != function ||
        LLVMGetCalledFunctionType(inst) != LLVMGlobalGetValueType(function) || !is_tail_call(inst, &tail))
      continue;
    if (!accumulates || !tail.accumulation) VEC_PUSH(arena, &tails, tail);
    accumulates |= tail.accumulation != NULL;
  }
  return tails;
}

/* ---- The loop ---- */

static void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
  if (phi) LLVMAddIncoming(phi, &value, &from, 1);
}

static LLVMValueRef new_phi(const RecursionLoop *loop, LLVMValueRef first) {
  LLVMValueRef place = LLVMGetFirstInstruction(loop->head);
  while (LLVMIsAPHINode(place))
    place = LLVMGetNextInstruction(place);
  LLVMPositionBuilderBefore(loop->copy->builder, place);
  LLVMValueRef phi = LLVMBuildPhi(loop->copy->builder, LLVMTypeOf(first), "");
  if (LLVMIsAArgument(first)) LLVMReplaceAllUsesWith(first, phi);
  add_incoming(phi, first, loop->entry);
  return phi;
}

static bool is_passed_on(const TailCalls *tails, LLVMValueRef parameter, unsigned i) {
  VEC_EACH (tail, tails)
    if (LLVMGetOperand(tail->call, i) != parameter) return false;
  return true;
}

static RecursionLoop open_loop(const ModuleCopy *copy, const TailCalls *tails) {
  RecursionLoop loop = {.copy = copy, .head = LLVMGetEntryBasicBlock(copy->root)};
  loop.entry = LLVMInsertBasicBlockInContext(copy->context, loop.head, "");
  LLVMPositionBuilderAtEnd(copy->builder, loop.entry);
  for (LLVMValueRef inst = LLVMGetFirstInstruction(loop.head), next; inst; inst = next) {
    next = LLVMGetNextInstruction(inst);
    if (!LLVMIsAAllocaInst(inst)) continue;
    LLVMInstructionRemoveFromParent(inst);
    LLVMInsertIntoBuilder(copy->builder, inst);
  }
  LLVMBuildBr(copy->builder, loop.head);
  for (unsigned i = 0; i < LLVMCountParams(copy->root); i++) {
    LLVMValueRef parameter = LLVMGetParam(copy->root, i);
    LLVMValueRef phi = is_passed_on(tails, parameter, i) ? NULL : new_phi(&loop, parameter);
    VEC_PUSH(copy->arena, &loop.parameters, phi);
  }
  VEC_EACH (tail, tails) {
    if (tail->accumulation) {
      loop.accumulation = tail->accumulation;
      loop.accumulator = new_phi(&loop, native_identity_of(tail->accumulation));
    }
    if (tail->other_result && !loop.kept_result) {
      loop.kept_result = new_phi(&loop, LLVMGetPoison(LLVMTypeOf(tail->call)));
      loop.has_kept_result = new_phi(&loop, LLVMConstNull(LLVMInt1TypeInContext(copy->context)));
    }
  }
  return loop;
}

/* What the outermost call returns, if this one returns `value`. It is built in front of `place`. */
static LLVMValueRef outermost_result(const RecursionLoop *loop, LLVMValueRef value, LLVMValueRef place) {
  if (loop->accumulator) value = native_operation_like(loop->accumulation, loop->accumulator, value, place);
  if (!loop->kept_result) return value;
  LLVMPositionBuilderBefore(loop->copy->builder, place);
  return LLVMBuildSelect(loop->copy->builder, loop->has_kept_result, loop->kept_result, value, "");
}

static void jump_back(const RecursionLoop *loop, const TailCall *tail) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(tail->call);
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  LLVMValueRef accumulator = loop->accumulator, kept = loop->kept_result, has_kept = loop->has_kept_result;
  if (tail->accumulation) {
    LLVMValueRef x = LLVMGetOperand(tail->accumulation, LLVMGetOperand(tail->accumulation, 0) == tail->call);
    accumulator = native_operation_like(tail->accumulation, accumulator, x, end);
  }
  if (tail->other_result) {
    kept = outermost_result(loop, returned_from(block, return_after(block)), end);
    has_kept = LLVMConstAllOnes(LLVMTypeOf(has_kept));
  }
  for (uint32_t i = 0; i < loop->parameters.count; i++)
    add_incoming(loop->parameters.items[i], LLVMGetOperand(tail->call, i), block);
  add_incoming(loop->accumulator, accumulator, block);
  add_incoming(loop->kept_result, kept, block);
  add_incoming(loop->has_kept_result, has_kept, block);
  if (!LLVMIsAReturnInst(end)) native_remove_predecessor(LLVMGetSuccessor(end, 0), block);
  LLVMInstructionEraseFromParent(end);
  LLVMPositionBuilderAtEnd(loop->copy->builder, block);
  LLVMBuildBr(loop->copy->builder, loop->head);
}

/* Only code that can no longer be reached still uses it. */
static void erase(LLVMValueRef inst) {
  if (!inst) return;
  if (LLVMGetFirstUse(inst)) LLVMReplaceAllUsesWith(inst, LLVMGetPoison(LLVMTypeOf(inst)));
  LLVMInstructionEraseFromParent(inst);
}

static bool turn_into_loop(const ModuleCopy *copy) {
  TailCalls tails = tail_calls_of(copy->arena, copy->root);
  if (!tails.count || !needs_one_frame(copy->arena, copy->root)) return false;
  drop_metadata_of_one_call(copy);
  RecursionLoop loop = open_loop(copy, &tails);
  VEC_EACH (tail, &tails)
    jump_back(&loop, tail);
  ValueVec returns = returns_of(copy->arena, copy->root);
  VEC_EACH (ret, &returns)
    if (LLVMGetNumOperands(*ret)) LLVMSetOperand(*ret, 0, outermost_result(&loop, LLVMGetOperand(*ret, 0), *ret));
  VEC_EACH (tail, &tails) {
    erase(tail->accumulation);
    erase(tail->call);
  }
  return true;
}

uint32_t ir_recursive_calls(IrHandle function) {
  if (!record_body(function.module, module_symbol(function.module, function.function))->calls_itself) return 0;
  uint32_t count = 0;
  EACH_INSTRUCTION (inst, function.function)
    count += (LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) && LLVMGetCalledValue(inst) == function.function;
  return count;
}

IrMadePair ir_tail_recursion_pair(IrHandle source, IrHandle target) {
  Symbol *before = module_symbol(source.module, source.function),
         *after = module_symbol(target.module, target.function);
  if (symbol_definition(before) < DEFINITION_EQUIVALENT) return (IrMadePair){0};
  Arena arena = {0};
  ModuleCopy first = copy_open(&arena, source, 1, (SymbolVec){0}, source.module->context);
  ModuleCopy second = copy_open(&arena, target, 1, (SymbolVec){0}, target.module->context);
  bool fits = copy_align_convention(&first, before, after) && turn_into_loop(&first);
  IrMadePair pair = copy_close_pair(&first, &second, fits);
  arena_free(&arena);
  return pair;
}
