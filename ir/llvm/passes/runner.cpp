#include "ir/llvm/passes/runner.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

static char *message(Error error) { return strdup(toString(std::move(error)).c_str()); }

// LLVM's options are global, so those of the last pipeline are undone first.
static char *set_flags(const IrPipeline &pipeline) {
  cl::ResetAllOptionOccurrences();
  if (!pipeline.flag_count) return nullptr;
  std::vector<const char *> argv = {"opt"};
  argv.insert(argv.end(), pipeline.flags, pipeline.flags + pipeline.flag_count);
  std::string problem;
  raw_string_ostream out(problem);
  if (cl::ParseCommandLineOptions(static_cast<int>(argv.size()), argv.data(), "", &out)) return nullptr;
  return strdup(problem.substr(0, problem.find('\n')).c_str());
}

static std::unique_ptr<TargetMachine> target_machine(const Triple &triple, const IrPipeline &pipeline) {
  if (triple.getArch() == Triple::UnknownArch) return nullptr;
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (!target) return nullptr;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, pipeline.cpu ? pipeline.cpu : "", pipeline.features ? pipeline.features : "", {}, std::nullopt));
}

static bool only_runs_others(StringRef pass) {
  return isSpecialPass(pass, {"PassManager", "PassAdaptor", "AnalysisManagerProxy", "DevirtSCCRepeatedPass",
                              "ModuleInlinerWrapperPass", "RequireAnalysisPass", "InvalidateAnalysisPass"});
}

static void report_start(const PassHooks &hooks, StringRef name, Any &unit) {
  SmallVector<LLVMValueRef> functions;
  PassScope scope = PASS_ON_FUNCTION;
  if (auto *function = any_cast<const Function *>(&unit)) {
    functions.push_back(wrap(*function));
  } else if (auto *loop = any_cast<const Loop *>(&unit)) {
    functions.push_back(wrap((*loop)->getHeader()->getParent()));
  } else if (auto *cycle = any_cast<const LazyCallGraph::SCC *>(&unit)) {
    scope = PASS_ON_CYCLE;
    for (LazyCallGraph::Node &node : **cycle)
      functions.push_back(wrap(&node.getFunction()));
  } else {
    scope = PASS_ON_MODULE;
  }
  hooks.before(hooks.context, name.str().c_str(), scope, functions.data(), functions.size());
}

static void install(PassInstrumentationCallbacks &callbacks, const PassHooks &hooks) {
  callbacks.registerBeforeNonSkippedPassCallback([&](StringRef pass, Any unit) {
    StringRef name = callbacks.getPassNameForClassName(pass);
    if (!only_runs_others(pass)) report_start(hooks, name.empty() ? pass : name, unit);
  });
  callbacks.registerAfterPassCallback([&](StringRef pass, const Any &, const PreservedAnalyses &preserved) {
    if (!only_runs_others(pass)) hooks.after(hooks.context, !preserved.areAllPreserved());
  });
  callbacks.registerAfterPassInvalidatedCallback([&](StringRef pass, const PreservedAnalyses &) {
    if (!only_runs_others(pass)) hooks.after(hooks.context, true);
  });
}

char *runner_run(LLVMModuleRef module, const IrPipeline *pipeline, const PassHooks *hooks) {
  if (char *problem = set_flags(*pipeline)) return problem;
  auto machine = target_machine(unwrap(module)->getTargetTriple(), *pipeline);
  PassInstrumentationCallbacks callbacks;
  OptNoneInstrumentation optnone(false);
  optnone.registerCallbacks(callbacks);
  install(callbacks, *hooks);
  PassBuilder builder(machine.get(), PipelineTuningOptions(), std::nullopt, &callbacks);

  AAManager aliases;
  if (Error error = builder.parseAAPipeline(aliases, pipeline->alias_analyses ? pipeline->alias_analyses : "default"))
    return message(std::move(error));
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  functions.registerPass([&] { return std::move(aliases); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline->passes)) return message(std::move(error));
  passes.run(*unwrap(module), modules);
  return nullptr;
}
