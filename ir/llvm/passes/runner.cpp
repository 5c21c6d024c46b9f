#include "ir/llvm/passes/runner.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

static char *message(Error error) { return strdup(toString(std::move(error)).c_str()); }

// The options that opt has beside those of LLVM's libraries.
struct OptOptions {
  codegen::RegisterCodeGenFlags codegen;
  cl::opt<unsigned> codegen_level{"codegen-opt-level"};
  cl::opt<bool> no_unrolling{"disable-loop-unrolling"};
  cl::opt<bool> no_library_calls{"disable-simplify-libcalls"};
  cl::list<std::string> disabled_builtins{"disable-builtin"};
  cl::list<std::string> enabled_builtins{"enable-builtin"};
};

static OptOptions &opt_options() {
  static OptOptions options;
  return options;
}

// What these set outlives a reset, and would switch passes off for the next module.
static bool cannot_be_undone(StringRef flag) {
  return is_contained({"opt-bisect-limit", "opt-bisect", "opt-disable", "debug-counter"},
                      flag.ltrim('-').split('=').first);
}

char *runner_set_flags(const char *const *flags, uint32_t count) {
  opt_options();
  cl::ResetAllOptionOccurrences();
  if (!count) return nullptr;
  std::vector<const char *> argv = {"opt"};
  for (const char *flag : ArrayRef(flags, count)) {
    if (cannot_be_undone(flag)) return strdup((Twine(flag) + " needs --opt").str().c_str());
    argv.push_back(flag);
  }
  std::string problem;
  raw_string_ostream out(problem);
  if (cl::ParseCommandLineOptions(static_cast<int>(argv.size()), argv.data(), "", &out)) return nullptr;
  StringRef first = StringRef(problem).split('\n').first.split("  Try: ").first;
  return strdup(first.empty() ? "an option has a value that LLVM does not take" : first.str().c_str());
}

// As in opt, a module may have no target, or one that this LLVM lacks.
static std::unique_ptr<TargetMachine> target_machine(const Triple &triple) {
  if (triple.getArch() == Triple::UnknownArch) return nullptr;
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();
  auto level = CodeGenOpt::getLevel(static_cast<int>(opt_options().codegen_level)).value_or(CodeGenOptLevel::None);
  return expectedToOptional(codegen::createTargetMachineForTriple(triple.str(), level)).value_or(nullptr);
}

static TargetLibraryInfoImpl library_for(const Triple &triple) {
  TargetLibraryInfoImpl library(triple, codegen::getVectorLibrary());
  TargetLibraryInfo names(library);
  LibFunc function;
  for (const std::string &name : opt_options().disabled_builtins)
    if (names.getLibFunc(name, function)) library.setUnavailable(function);
  for (const std::string &name : opt_options().enabled_builtins)
    if (names.getLibFunc(name, function)) library.setAvailable(function);
  if (opt_options().no_library_calls) library.disableAllFunctions();
  return library;
}

// LLVM 23 has no default<Os> or default<Oz>. It optimises for size in default<O2>, by the functions' attributes.
static std::string without_size_levels(Module &module, StringRef passes) {
  if (LLVM_VERSION_MAJOR < 23 || (passes != "default<Os>" && passes != "default<Oz>")) return passes.str();
  for (Function &function : module) {
    if (function.isDeclaration() || function.hasOptNone()) continue;
    function.addFnAttr(Attribute::OptimizeForSize);
    if (passes == "default<Oz>") function.addFnAttr(Attribute::MinSize);
  }
  return "default<O2>";
}

static bool only_runs_others(StringRef pass) {
  return isSpecialPass(pass, {"PassManager", "PassAdaptor", "AnalysisManagerProxy", "DevirtSCCRepeatedPass",
                              "ModuleInlinerWrapperPass", "RequireAnalysisPass", "InvalidateAnalysisPass"});
}

// What a pass runs on is an llvm::Any up to LLVM 23, and an IRUnitRef after that.
template <typename Kind, typename Unit> static const Kind *unit_as(const Unit &unit) {
#if __has_include(<llvm/IR/IRUnitRef.h>)
  return dyn_cast<Kind>(unit);
#else
  const Kind *const *found = any_cast<const Kind *>(&unit);
  return found ? *found : nullptr;
#endif
}

template <typename Unit> static void report_start(const PassHooks &hooks, StringRef name, const Unit &unit) {
  SmallVector<LLVMValueRef> functions;
  PassScope scope = PASS_ON_FUNCTION;
  if (auto *function = unit_as<Function>(unit)) {
    functions.push_back(wrap(function));
  } else if (auto *loop = unit_as<Loop>(unit)) {
    functions.push_back(wrap(loop->getHeader()->getParent()));
  } else if (auto *cycle = unit_as<LazyCallGraph::SCC>(unit)) {
    scope = PASS_ON_CYCLE;
    for (LazyCallGraph::Node &node : *cycle)
      functions.push_back(wrap(&node.getFunction()));
  } else {
    scope = PASS_ON_MODULE;
  }
  hooks.before(hooks.context, name.str().c_str(), scope, functions.data(), functions.size());
}

static void install(PassInstrumentationCallbacks &callbacks, const PassHooks &hooks) {
  callbacks.registerBeforeNonSkippedPassCallback([&](StringRef pass, const auto &unit) {
    StringRef name = callbacks.getPassNameForClassName(pass);
    if (!only_runs_others(pass)) report_start(hooks, name.empty() ? pass : name, unit);
  });
  callbacks.registerAfterPassCallback([&](StringRef pass, const auto &, const PreservedAnalyses &preserved) {
    if (!only_runs_others(pass)) hooks.after(hooks.context, !preserved.areAllPreserved());
  });
  callbacks.registerAfterPassInvalidatedCallback([&](StringRef pass, const PreservedAnalyses &) {
    if (!only_runs_others(pass)) hooks.after(hooks.context, true);
  });
}

// What an instruction holds apart from its operands and flags.
static uint64_t detail_of(const Instruction &inst) {
  if (auto *call = dyn_cast<CallBase>(&inst)) return reinterpret_cast<uintptr_t>(call->getAttributes().getRawPointer());
  if (auto *comparison = dyn_cast<CmpInst>(&inst)) return comparison->getPredicate();
  if (auto *slot = dyn_cast<AllocaInst>(&inst)) return slot->getAlign().value();
  return isa<LoadInst, StoreInst>(inst) ? getLoadStoreAlignment(&inst).value() : 0;
}

uint64_t runner_glance(LLVMValueRef function) {
  const Function &f = *unwrap<Function>(function);
  uint64_t hash = reinterpret_cast<uintptr_t>(f.getAttributes().getRawPointer()) + f.getCallingConv();
  auto add = [&](uint64_t word) { hash = (rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15; };
  for (const BasicBlock &block : f)
    for (const Instruction &inst : block) {
      add(reinterpret_cast<uintptr_t>(&inst));
      add(detail_of(inst) ^ uint64_t{inst.getRawSubclassOptionalData()} << 56 ^ uint64_t{inst.getOpcode()} << 48);
      for (const Value *operand : inst.operand_values())
        add(reinterpret_cast<uintptr_t>(operand));
    }
  return hash;
}

char *runner_run(LLVMModuleRef module, const IrPipeline *pipeline, const PassHooks *hooks) {
  const Triple &triple = unwrap(module)->getTargetTriple();
  auto machine = target_machine(triple);
  codegen::setFunctionAttributes(machine ? codegen::getCPUStr() : "", machine ? codegen::getFeaturesStr() : "",
                                 *unwrap(module));
  PipelineTuningOptions tuning;
  tuning.LoopUnrolling = !opt_options().no_unrolling;
  PassInstrumentationCallbacks callbacks;
  OptNoneInstrumentation optnone(false);
  optnone.registerCallbacks(callbacks);
  install(callbacks, *hooks);
  PassBuilder builder(machine.get(), tuning, std::nullopt, &callbacks);

  AAManager aliases;
  if (Error error = builder.parseAAPipeline(aliases, pipeline->alias_analyses ? pipeline->alias_analyses : "default"))
    return message(std::move(error));
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  functions.registerPass([&] { return std::move(aliases); });
  functions.registerPass([&] { return TargetLibraryAnalysis(library_for(triple)); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  ModulePassManager passes;
  std::string text = without_size_levels(*unwrap(module), pipeline->passes);
  if (Error error = builder.parsePassPipeline(passes, text)) return message(std::move(error));
  passes.run(*unwrap(module), modules);
  return nullptr;
}
