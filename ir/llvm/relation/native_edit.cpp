#include "ir/llvm/relation/native_edit.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

static AttributeList rearranged(LLVMContextRef context, AttributeList model, ArrayRef<int> origins, bool keeps_result) {
  LLVMContext &c = *unwrap(context);
  SmallVector<AttributeSet> parameters;
  for (int origin : origins) {
    AttributeSet attributes = origin < 0 ? AttributeSet() : model.getParamAttrs(static_cast<unsigned>(origin));
    parameters.push_back(keeps_result ? attributes : attributes.removeAttribute(c, Attribute::Returned));
  }
  return AttributeList::get(c, model.getFnAttrs(), keeps_result ? model.getRetAttrs() : AttributeSet(), parameters);
}

LLVMValueRef native_function_like(LLVMValueRef model, LLVMTypeRef type, const int *origins) {
  Function &old = *unwrap<Function>(model);
  FunctionType *signature = unwrap<FunctionType>(type);
  Function *function = Function::Create(signature, old.getLinkage(), old.getAddressSpace(), "", old.getParent());
  function->copyAttributesFrom(&old);
  function->setAttributes(rearranged(LLVMGetTypeContext(type), old.getAttributes(),
                                     ArrayRef(origins, signature->getNumParams()),
                                     signature->getReturnType() == old.getReturnType()));
  return wrap(function);
}

LLVMValueRef native_call_like(LLVMValueRef model, LLVMValueRef callee, const LLVMValueRef *arguments,
                              const int *origins) {
  CallBase &old = *unwrap<CallBase>(model);
  Function *function = unwrap<Function>(callee);
  SmallVector<Value *> values;
  SmallVector<int> places(origins, origins + function->arg_size());
  for (size_t i = 0; i < function->arg_size(); i++)
    values.push_back(unwrap(arguments[i]));
  for (unsigned i = old.getFunctionType()->getNumParams(); function->isVarArg() && i < old.arg_size(); i++) {
    values.push_back(old.getArgOperand(i));
    places.push_back(static_cast<int>(i));
  }
  SmallVector<OperandBundleDef> bundles;
  old.getOperandBundlesAsDefs(bundles);
  CallBase *call;
  if (auto *invoke = dyn_cast<InvokeInst>(&old)) {
    call = InvokeInst::Create(function, invoke->getNormalDest(), invoke->getUnwindDest(), values, bundles, "",
                              old.getIterator());
  } else {
    CallInst *plain = CallInst::Create(function, values, bundles, "", old.getIterator());
    plain->setTailCallKind(cast<CallInst>(old).getTailCallKind());
    call = plain;
  }
  call->setCallingConv(function->getCallingConv());
  if (call->getType() == old.getType()) {
    call->copyMetadata(old);
    call->copyIRFlags(&old);
  }
  call->setAttributes(
      rearranged(wrap(&old.getContext()), old.getAttributes(), places, call->getType() == old.getType()));
  return wrap(call);
}

void native_move_body(LLVMValueRef from, LLVMValueRef to) {
  Function *function = unwrap<Function>(to);
  function->splice(function->begin(), unwrap<Function>(from));
}

static AttrBuilder abi_attributes(LLVMContext &context, AttributeSet model) {
  AttrBuilder result(context);
  for (Attribute::AttrKind kind :
       {Attribute::SExt, Attribute::ZExt, Attribute::InReg, Attribute::Nest, Attribute::StructRet, Attribute::ByVal})
    if (model.hasAttribute(kind)) result.addAttribute(model.getAttribute(kind));
  if (model.hasAttribute(Attribute::ByVal)) result.addAlignmentAttr(model.getAlignment());
  return result;
}

void native_copy_abi_attributes(LLVMValueRef from, LLVMValueRef to, unsigned parameter) {
  const Function *model = unwrap<Function>(from);
  unwrap<Function>(to)->addParamAttrs(
      parameter, abi_attributes(model->getContext(), model->getAttributes().getParamAttrs(parameter)));
}

void native_adopt_callee_abi(LLVMValueRef call) {
  CallBase *site = unwrap<CallBase>(call);
  const Function *callee = site->getCalledFunction();
  site->setCallingConv(callee->getCallingConv());
  site->addRetAttrs(abi_attributes(site->getContext(), callee->getAttributes().getRetAttrs()));
  for (unsigned i = 0; i < callee->arg_size(); i++)
    site->addParamAttrs(i, abi_attributes(site->getContext(), callee->getAttributes().getParamAttrs(i)));
}

void native_restrict_to_inaccessible_memory(LLVMValueRef function) {
  unwrap<Function>(function)->setOnlyAccessesInaccessibleMemory();
}

LLVMValueRef native_duplicate_function(LLVMValueRef function) {
  ValueToValueMapTy map;
  return wrap(CloneFunction(unwrap<Function>(function), map));
}

void native_widen_argument_memory(LLVMValueRef owner) {
  auto widen = [](auto *holder, Attribute memory) {
    if (!memory.isValid()) return;
    MemoryEffects effects = memory.getMemoryEffects();
    holder->setMemoryEffects(effects | MemoryEffects::argMemOnly(effects.getModRef(IRMemLocation::Other)));
  };
  if (auto *function = dyn_cast<Function>(unwrap(owner))) widen(function, function->getFnAttribute(Attribute::Memory));
  if (auto *call = dyn_cast<CallBase>(unwrap(owner))) widen(call, call->getAttributes().getFnAttr(Attribute::Memory));
}

void native_expand_constant_users(LLVMValueRef global) {
  convertUsersOfConstantsToInstructions(unwrap<Constant>(global));
}

bool native_is_only_loaded(LLVMValueRef pointer) {
  auto is_load = [](const User *user) { return isa<LoadInst>(user); };
  return all_of(unwrap(pointer)->users(), [&](const User *user) {
    return is_load(user) || (isa<GetElementPtrInst>(user) && all_of(user->users(), is_load));
  });
}

LLVMValueRef native_strip_offsets(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset) {
  const DataLayout &layout = unwrap(module)->getDataLayout();
  APInt sum(layout.getIndexTypeSizeInBits(unwrap(pointer)->getType()), 0);
  Value *base = unwrap(pointer)->stripAndAccumulateConstantOffsets(layout, sum, true);
  *offset = sum.sextOrTrunc(64).getSExtValue();
  return wrap(base);
}

LLVMValueRef native_initial_value(LLVMValueRef variable, LLVMTypeRef type, int64_t offset) {
  GlobalVariable *global = unwrap<GlobalVariable>(variable);
  const DataLayout &layout = global->getDataLayout();
  APInt bytes = APInt(64, static_cast<uint64_t>(offset)).zextOrTrunc(layout.getIndexTypeSizeInBits(global->getType()));
  return wrap(ConstantFoldLoadFromConst(global->getInitializer(), unwrap(type), bytes, layout));
}

LLVMValueRef native_identity_of(LLVMValueRef inst) {
  Instruction *operation = unwrap<Instruction>(inst);
  Type *type = operation->getType();
  if (auto *extremum = dyn_cast<MinMaxIntrinsic>(operation))
    return wrap(ConstantExpr::getIntrinsicIdentity(extremum->getIntrinsicID(), type));
  unsigned opcode = operation->getOpcode();
  return Instruction::isAssociative(opcode) ? wrap(ConstantExpr::getBinOpIdentity(opcode, type)) : nullptr;
}

LLVMValueRef native_operation_like(LLVMValueRef model, LLVMValueRef a, LLVMValueRef b, LLVMValueRef place) {
  auto where = unwrap<Instruction>(place)->getIterator();
  if (auto *call = dyn_cast<CallInst>(unwrap(model)))
    return wrap(CallInst::Create(call->getCalledFunction(), {unwrap(a), unwrap(b)}, "", where));
  return wrap(BinaryOperator::Create(unwrap<BinaryOperator>(model)->getOpcode(), unwrap(a), unwrap(b), "", where));
}

void native_remove_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef from) {
  for (PHINode &phi : make_early_inc_range(unwrap(block)->phis()))
    phi.removeIncomingValue(unwrap(from));
}

bool native_range_contains(LLVMAttributeRef attribute, LLVMValueRef value) {
  auto *number = dyn_cast<ConstantInt>(unwrap(value));
  if (!number || !unwrap(attribute).hasAttribute(Attribute::Range)) return false;
  const ConstantRange &range = unwrap(attribute).getRange();
  return range.getBitWidth() == number->getBitWidth() && range.contains(number->getValue());
}

/* Nothing if the load's metadata has several ranges. */
static std::optional<ConstantRange> own_range(const Instruction &inst) {
  ConstantRange any = ConstantRange::getFull(inst.getType()->getScalarSizeInBits());
  if (const auto *call = dyn_cast<CallBase>(&inst)) {
    Attribute range = call->getAttributes().getRetAttr(Attribute::Range);
    return range.isValid() ? range.getRange() : any;
  }
  const MDNode *ranges = inst.getMetadata(LLVMContext::MD_range);
  if (!ranges) return any;
  if (ranges->getNumOperands() != 2) return std::nullopt;
  return getConstantRangeFromMetadata(*ranges);
}

void native_narrow_range(LLVMValueRef load_or_call, LLVMAttributeRef range) {
  Instruction *inst = unwrap<Instruction>(load_or_call);
  std::optional<ConstantRange> values = own_range(*inst);
  if (values) values = values->exactIntersectWith(unwrap(range).getRange());
  if (!values || values->isEmptySet() || values->isFullSet()) return;
  if (auto *call = dyn_cast<CallBase>(inst))
    call->addRangeRetAttr(*values);
  else
    inst->setMetadata(LLVMContext::MD_range,
                      MDBuilder(inst->getContext()).createRange(values->getLower(), values->getUpper()));
}

bool native_is_always_reached(LLVMValueRef inst) {
  const Instruction *goal = unwrap<Instruction>(inst);
  if (!goal->getParent()->isEntryBlock()) return false;
  return std::all_of(goal->getParent()->begin(), goal->getIterator(),
                     [](const Instruction &earlier) { return isGuaranteedToTransferExecutionToSuccessor(&earlier); });
}

bool native_calls_returns_twice(LLVMValueRef function) {
  return unwrap<Function>(function)->callsFunctionThatReturnsTwice();
}
