// A plugin for opt, with passes that are wrong on purpose.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include <csignal>

using namespace llvm;

// It halves by shifting, which rounds a negative number the wrong way.
struct WrongHalfPass : PassInfoMixin<WrongHalfPass> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    for (Instruction &inst : make_early_inc_range(instructions(function))) {
      if (inst.getOpcode() != Instruction::SDiv || inst.getOperand(1) != ConstantInt::get(inst.getType(), 2)) continue;
      inst.replaceAllUsesWith(IRBuilder<>(&inst).CreateAShr(inst.getOperand(0), 1, "half"));
      inst.eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

// The same as part of -O2, for functions that ask for it by their name.
namespace {
struct PlantedFold : PassInfoMixin<PlantedFold> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (!function.getName().starts_with("planted")) return PreservedAnalyses::all();
    return WrongHalfPass().run(function, analyses);
  }
};
} // namespace

struct GiveUpPass : PassInfoMixin<GiveUpPass> {
  PreservedAnalyses run(Function &, FunctionAnalysisManager &) { std::_Exit(raise(SIGKILL)); }
};

static bool add_pass(StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
  if (name == "wrong-half") passes.addPass(WrongHalfPass());
  if (name == "give-up") passes.addPass(GiveUpPass());
  return name == "wrong-half" || name == "give-up";
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "wrong passes", "1", [](PassBuilder &builder) {
            builder.registerPipelineParsingCallback(add_pass);
            builder.registerPeepholeEPCallback(
                [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(PlantedFold()); });
          }};
}
