#include "ir/llvm/mutate/native_edit.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "ir/llvm/native.h"

using namespace llvm;

LLVMValueRef native_clone_function(LLVMValueRef function, const char *name) {
  ValueToValueMapTy map;
  Function *copy = CloneFunction(unwrap<Function>(function), map);
  copy->setName(name);
  copy->setLinkage(GlobalValue::ExternalLinkage);
  copy->setComdat(nullptr);
  return wrap(copy);
}

void native_move_function(LLVMValueRef function, LLVMModuleRef module) {
  unwrap<Function>(function)->removeFromParent();
  unwrap(module)->getFunctionList().push_back(unwrap<Function>(function));
}

bool native_function_is_valid(LLVMValueRef function) { return !verifyFunction(*unwrap<Function>(function)); }

void native_shorten_type_names(LLVMModuleRef module) {
  for (StructType *type : unwrap(module)->getIdentifiedStructTypes()) {
    StringRef name = type->getName();
    while (name.contains('.') && all_of(name.rsplit('.').second, isDigit))
      name = name.rsplit('.').first;
    type->setName(name.str());
  }
}

static hash_code hash_of_details(Instruction &inst) {
  SmallVector<std::pair<unsigned, MDNode *>> metadata;
  inst.getAllMetadata(metadata);
  hash_code hash = hash_combine(inst.getOpcode(), inst.getType(), inst.isVolatile(), native_flags(wrap(&inst)).all,
                                hash_combine_range(metadata.begin(), metadata.end()));
  if (auto *comparison = dyn_cast<CmpInst>(&inst)) return hash_combine(hash, comparison->getPredicate());
  if (auto *call = dyn_cast<CallBase>(&inst)) return hash_combine(hash, call->getAttributes().getRawPointer());
  if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&inst)) return hash_combine(hash, shuffle->getShuffleMask());
  if (isa<LoadInst, StoreInst>(inst)) return hash_combine(hash, getLoadStoreAlignment(&inst).value());
  return hash;
}

uint64_t native_function_hash(LLVMValueRef handle) {
  Function &function = *unwrap<Function>(handle);
  SmallDenseMap<const Value *, uintptr_t, 32> positions;
  for (Argument &argument : function.args())
    positions.try_emplace(&argument, positions.size());
  for (BasicBlock &block : function) {
    positions.try_emplace(&block, positions.size());
    for (Instruction &inst : block)
      positions.try_emplace(&inst, positions.size());
  }
  hash_code hash = hash_combine(function.getFunctionType(), function.getAttributes().getRawPointer());
  for (Instruction &inst : instructions(function)) {
    hash = hash_combine(hash, hash_of_details(inst));
    for (Value *operand : inst.operands())
      hash = hash_combine(hash, positions.lookup_or(operand, reinterpret_cast<uintptr_t>(operand)));
  }
  return hash;
}

void native_set_type(LLVMValueRef value, LLVMTypeRef type) { unwrap(value)->mutateType(unwrap(type)); }

void native_set_callee(LLVMValueRef call, LLVMValueRef function) {
  unwrap<CallBase>(call)->setCalledFunction(unwrap<Function>(function));
}

void native_set_predicate(LLVMValueRef comparison, unsigned predicate) {
  unwrap<CmpInst>(comparison)->setPredicate(static_cast<CmpInst::Predicate>(predicate));
}

void native_set_shuffle_lane(LLVMValueRef shuffle, unsigned lane, int from) {
  SmallVector<int> mask(unwrap<ShuffleVectorInst>(shuffle)->getShuffleMask());
  mask[lane] = from;
  unwrap<ShuffleVectorInst>(shuffle)->setShuffleMask(mask);
}

void native_swap_successors(LLVMValueRef branch) {
  Instruction *inst = unwrap<Instruction>(branch);
  BasicBlock *first = inst->getSuccessor(0);
  inst->setSuccessor(0, inst->getSuccessor(1));
  inst->setSuccessor(1, first);
}

void native_replace_fast_math_flags(LLVMValueRef inst, LLVMFastMathFlags flags) {
  unwrap<Instruction>(inst)->copyFastMathFlags(FastMathFlags());
  LLVMSetFastMathFlags(inst, flags);
}

void native_take_flags_and_name(LLVMValueRef inst, LLVMValueRef from) {
  unwrap<Instruction>(inst)->copyIRFlags(unwrap(from));
  unwrap(inst)->takeName(unwrap(from));
}

LLVMValueRef native_intrinsic_with_type(LLVMModuleRef module, unsigned id, LLVMTypeRef type) {
  SmallVector<Type *> overloads;
  if (!Intrinsic::getIntrinsicSignature(id, unwrap<FunctionType>(type), overloads)) return nullptr;
  return wrap(Intrinsic::getOrInsertDeclaration(unwrap(module), id, overloads));
}
