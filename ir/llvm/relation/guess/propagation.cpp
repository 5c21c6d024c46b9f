#include "ir/llvm/relation/guess/propagation.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueLattice.h>
#include <llvm/Analysis/ValueLatticeUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SCCPSolver.h>

using namespace llvm;

namespace {

struct Reporter {
  const DataLayout &layout;
  DenseMap<const Value *, Value *> originals;
  void (*found)(void *context, Propagated what);
  void *context;

  void report(const Value &global, int place, Propagated what = {}, int field = -1) const {
    what.field = field;
    what.global = wrap(originals.lookup(&global));
    what.place = place;
    found(context, what);
  }

  void report_constant(const Value &global, int place, Constant *constant, int field = -1) const {
    Propagated what = {};
    if (constant->getType()->isPointerTy() && !constant->isNullValue()) {
      APInt offset(layout.getIndexTypeSizeInBits(constant->getType()), 0);
      what.base = wrap(originals.lookup(constant->stripAndAccumulateConstantOffsets(layout, offset, true)));
      what.offset = offset.sextOrTrunc(64).getSExtValue();
    } else if (isa<ConstantData>(constant)) {
      what.constant = wrap(constant);
    }
    if (what.base || what.constant) report(global, place, what, field);
  }

  // A single integer is reported as a range too, which is easier to prove since it allows poison.
  void report_value(const SCCPSolver &solver, const Value &global, int place, Type *type,
                    const ValueLatticeElement &value) const {
    if (Constant *constant = solver.getConstant(value, type)) report_constant(global, place, constant);
    Propagated what = {};
    if (value.isConstantRange() && !value.getConstantRange().isFullSet())
      what.attribute = wrap(Attribute::get(type->getContext(), Attribute::Range, value.getConstantRange()));
    if (value.isNotConstant() && type->isPointerTy() && value.getNotConstant()->isNullValue())
      what.attribute = wrap(Attribute::get(type->getContext(), Attribute::NonNull));
    if (what.attribute) report(global, place, what);
  }
};

// Unoptimised code keeps its parameters in allocas.
void promote_allocas(Function &function, DominatorTree &dominators) {
  SmallVector<AllocaInst *> allocas;
  for (Instruction &inst : function.getEntryBlock())
    if (auto *slot = dyn_cast<AllocaInst>(&inst); slot && isAllocaPromotable(slot)) allocas.push_back(slot);
  PromoteMemToReg(allocas, dominators);
}

void track(SCCPSolver &solver, Function &function) {
  if (canTrackReturnsInterprocedurally(&function)) solver.addTrackedFunction(&function);
  if (canTrackArgumentsInterprocedurally(&function)) return solver.addArgumentTrackedFunction(&function);
  solver.markBlockExecutable(&function.front());
  for (Argument &parameter : function.args())
    solver.trackValueOfArgument(&parameter);
}

void report_parameters(const Reporter &reporter, const SCCPSolver &solver, Function &function) {
  if (!solver.isBlockExecutable(&function.front())) return reporter.report(function, PROPAGATED_NO_CALL);
  for (Argument &parameter : function.args())
    if (!parameter.getType()->isStructTy())
      reporter.report_value(solver, function, static_cast<int>(parameter.getArgNo()), parameter.getType(),
                            solver.getLatticeValueFor(&parameter));
}

// The solver tells the fields of a result only at a call.
void report_fields(const Reporter &reporter, const SCCPSolver &solver, Function &function) {
  for (User *user : function.users()) {
    auto *call = dyn_cast<CallBase>(user);
    if (!call || call->getCalledFunction() != &function || !solver.isBlockExecutable(call->getParent())) continue;
    std::vector<ValueLatticeElement> fields = solver.getStructLatticeValueFor(call);
    for (unsigned i = 0; i < fields.size(); i++)
      if (Constant *constant = solver.getConstant(fields[i], call->getType()->getStructElementType(i)))
        reporter.report_constant(function, PROPAGATED_RESULT, constant, static_cast<int>(i));
    return;
  }
}

} // namespace

void propagate_constants(LLVMModuleRef module, void (*found)(void *context, Propagated what), void *context) {
  ValueToValueMapTy copies;
  std::unique_ptr<Module> copy = CloneModule(*unwrap(module), copies);
  Reporter reporter = {copy->getDataLayout(), DenseMap<const Value *, Value *>(), found, context};
  for (GlobalValue &global : unwrap(module)->global_values())
    reporter.originals[copies[&global]] = &global;

  TargetLibraryInfoImpl functions(copy->getTargetTriple());
  TargetLibraryInfo library(functions);
  std::vector<std::unique_ptr<DominatorTree>> dominators;
  std::vector<std::unique_ptr<AssumptionCache>> assumptions;
  SCCPSolver solver(
      copy->getDataLayout(), [&](Function &) -> const TargetLibraryInfo & { return library; }, copy->getContext());
  for (Function &function : *copy) {
    if (function.isDeclaration()) continue;
    dominators.push_back(std::make_unique<DominatorTree>(function));
    promote_allocas(function, *dominators.back());
    assumptions.push_back(std::make_unique<AssumptionCache>(function));
    solver.addPredicateInfo(function, *dominators.back(), *assumptions.back());
    track(solver, function);
  }
  for (GlobalVariable &variable : copy->globals())
    if (canTrackGlobalVariableInterprocedurally(&variable)) solver.trackValueOfGlobalVariable(&variable);
  solver.solveWhileResolvedUndefsIn(*copy);

  for (Function &function : *copy)
    if (solver.isArgumentTrackedFunction(&function)) report_parameters(reporter, solver, function);
  for (Function &function : *copy)
    if (solver.getMRVFunctionsTracked().contains(&function)) report_fields(reporter, solver, function);
  for (const auto &[function, value] : solver.getTrackedRetVals())
    reporter.report_value(solver, *function, PROPAGATED_RESULT, function->getReturnType(), value);
  for (GlobalVariable &variable : copy->globals())
    if (auto tracked = solver.getTrackedGlobals().find(&variable); tracked != solver.getTrackedGlobals().end())
      reporter.report_value(solver, variable, PROPAGATED_CONTENTS, variable.getValueType(), tracked->second);
  for (Function &function : *copy)
    solver.removeSSACopies(function);
}
