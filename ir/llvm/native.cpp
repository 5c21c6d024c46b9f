#include "ir/llvm/native.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

template <typename Writer> static char *written(Writer write) {
  std::string text;
  raw_string_ostream out(text);
  write(out);
  return strdup(text.c_str());
}

static const char *sized(StringRef text, size_t *length) {
  *length = text.size();
  return text.data();
}

static void copy_words(const APInt &value, uint64_t *words) {
  std::copy_n(value.getRawData(), value.getNumWords(), words);
}

LLVMModuleRef native_parse(LLVMContextRef context, const IrInput *input, NativeError *error) {
  // The upgrade ends the process when a module with debug information is broken; native_verify does its work.
  if (cl::Option *option = cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"))
    static_cast<cl::opt<bool> *>(option)->setValue(true);
  ParserCallbacks callbacks([&](StringRef triple, StringRef layout) -> std::optional<std::string> {
    if (input->layout) return input->layout;
    if (input->triple) triple = input->triple;
    if (!layout.empty() || Triple(triple).getArch() == Triple::UnknownArch) return std::nullopt;
    return Triple(triple).computeDataLayout();
  });
  SMDiagnostic problem;
  auto module =
      parseIR(MemoryBufferRef(StringRef(input->data, input->size), input->name), problem, *unwrap(context), callbacks);
  if (!module)
    *error = {std::max(problem.getLineNo(), 0), problem.getColumnNo() + 1, strdup(problem.getMessage().str().c_str())};
  if (module && input->triple) module->setTargetTriple(Triple(Triple::normalize(input->triple)));
  return wrap(module.release());
}

const char *native_identification(LLVMModuleRef module, unsigned index) {
  NamedMDNode *list = unwrap(module)->getNamedMetadata("llvm.ident");
  if (!list || index >= list->getNumOperands() || !list->getOperand(index)->getNumOperands()) return nullptr;
  auto *text = dyn_cast_or_null<MDString>(list->getOperand(index)->getOperand(0));
  return text ? text->getString().data() : nullptr;
}

bool native_knows_metadata_kind(LLVMModuleRef module, const char *name) {
  SmallVector<StringRef> names;
  unwrap(module)->getMDKindNames(names);
  return is_contained(names, name);
}

unsigned native_bitcode_version(const IrInput *input) {
  auto producer =
      expectedToOptional(getBitcodeProducerString(MemoryBufferRef(StringRef(input->data, input->size), "")));
  StringRef text = producer ? StringRef(*producer) : "";
  unsigned major = 0;
  return text.consume_front("LLVM") && !text.consumeInteger(10, major) ? major : 0;
}

char *native_verify(LLVMModuleRef module) {
  Module &m = *unwrap(module);
  bool broken_debug_info = false;
  if (verifyModule(m, nullptr, &broken_debug_info))
    return written([&](raw_ostream &out) { verifyModule(m, &out, &broken_debug_info); });
  if (broken_debug_info || getDebugMetadataVersionFromModule(m) != DEBUG_METADATA_VERSION) StripDebugInfo(m);
  return nullptr;
}

struct NativeCache {
  Module &module;
  ModuleSlotTracker slots;
  std::optional<TargetLibraryInfoImpl> library;
  std::unique_ptr<Module> twins;
  std::unique_ptr<Function> idle; // what `slots` stands at between two functions
};

static std::unique_ptr<Module> empty_like(const Module &module) {
  auto result = std::make_unique<Module>("", module.getContext());
  result->setTargetTriple(module.getTargetTriple());
  result->setDataLayout(module.getDataLayout());
  return result;
}

NativeCache *native_cache_new(LLVMModuleRef module) {
  return new NativeCache{*unwrap(module), ModuleSlotTracker(unwrap(module), false), {}, {}, {}};
}

void native_cache_free(NativeCache *cache) { delete cache; }

// Printing a whole function drops its slots, and the tracker numbers them again only after it has seen another
// function.
char *native_print(NativeCache *cache, LLVMValueRef value) {
  char *text = written([&](raw_ostream &out) { unwrap(value)->print(out, cache->slots); });
  if (!isa<Function>(unwrap(value))) return text;
  if (!cache->idle)
    cache->idle.reset(Function::Create(FunctionType::get(Type::getVoidTy(cache->module.getContext()), false),
                                       GlobalValue::ExternalLinkage, 0U));
  cache->slots.incorporateFunction(*cache->idle);
  return text;
}

char *native_print_name(NativeCache *cache, LLVMValueRef value) {
  Value *v = unwrap(value);
  if (auto *argument = dyn_cast<Argument>(v)) cache->slots.incorporateFunction(*argument->getParent());
  if (auto *block = dyn_cast<BasicBlock>(v)) cache->slots.incorporateFunction(*block->getParent());
  return written([&](raw_ostream &out) { v->printAsOperand(out, false, cache->slots); });
}

static TargetLibraryInfo library_of(NativeCache *cache) {
  if (!cache->library) {
    cache->library.emplace(cache->module.getTargetTriple());
    cache->twins = empty_like(cache->module);
    if (Metadata *size = cache->module.getModuleFlag("wchar_size"))
      cache->twins->addModuleFlag(Module::Error, "wchar_size", size);
  }
  return TargetLibraryInfo(*cache->library);
}

bool native_is_familiar(NativeCache *cache, LLVMValueRef function) {
  Function &f = *unwrap<Function>(function);
  StringRef name = f.getName();
  TargetLibraryInfo library = library_of(cache);
  LibFunc which;
  if (library.getLibFunc(f, which)) return true; // some folds do not ask whether the target has the function
  for (unsigned i = LibFunc::Begin_LibFunc; i < LibFunc::End_LibFunc; i++) // a target's own spelling, such as __exp10
    if (library.getName(LibFunc(i)) == name) return library.getStandardName(LibFunc(i)) != name;
  for (StringRef runtime : {"__kmpc_", "__tgt_", "omp_", "objc_", "__nvvm_reflect"})
    if (name.starts_with(runtime)) return true;
  return cache->module.getTargetTriple().isAMDGPU() && f.isDeclaration() && name.starts_with("_Z"); // OpenCL's library
}

LLVMValueRef native_library_twin(NativeCache *cache, LLVMValueRef function) {
  Function &f = *unwrap<Function>(function);
  if (f.hasLocalLinkage() || f.isIntrinsic()) return nullptr;
  TargetLibraryInfo library = library_of(cache);
  LibFunc which;
  if (!library.getLibFunc(f, which) || !library.has(which)) return nullptr;
  if (!f.isDeclaration() || f.hasFnAttribute(Attribute::NoBuiltin)) return function;
  Function *twin = cache->twins->getFunction(f.getName());
  if (!twin) {
    twin = Function::Create(f.getFunctionType(), GlobalValue::ExternalLinkage, f.getName(), *cache->twins);
    twin->setAttributes(f.getAttributes());
    inferNonMandatoryLibFuncAttrs(*twin, library);
  }
  return wrap(twin);
}

// Every reader gives an intrinsic its own attributes, and an older one may not know ours.
static char *print_plainly(Module &module) {
  for (Function &function : module)
    if (function.getIntrinsicID()) function.setAttributes({});
  return written([&](raw_ostream &out) { module.print(out, nullptr); });
}

static GlobalValue *declare(Module &module, const NativeExport &item) {
  const GlobalValue &old = *unwrap<GlobalValue>(item.global);
  bool defined = item.defined;
  auto linkage = defined || old.isDeclaration() ? old.getLinkage() : GlobalValue::ExternalLinkage;
  if (item.exposed) linkage = GlobalValue::ExternalLinkage;
  Type *type = old.getValueType();
  GlobalValue *result;
  if (isa<GlobalAlias>(old) && defined) {
    result = GlobalAlias::create(type, old.getAddressSpace(), linkage, item.name, &module);
  } else if (auto *signature = dyn_cast<FunctionType>(type)) {
    Function *function = Function::Create(signature, linkage, old.getAddressSpace(), item.name, &module);
    if (auto *model = dyn_cast<Function>(&old)) {
      function->setAttributes(model->getAttributes());
      function->setCallingConv(model->getCallingConv());
      function->setAlignment(model->getAlign());
      // As a declaration, a static function could pass for the library's function of that name.
      if (!defined && model->hasLocalLinkage()) function->addFnAttr(Attribute::NoBuiltin);
    }
    result = function;
  } else {
    auto *variable = new GlobalVariable(module, type, false, linkage, nullptr, item.name, nullptr,
                                        old.getThreadLocalMode(), old.getAddressSpace());
    if (auto *model = dyn_cast<GlobalVariable>(&old)) {
      variable->copyAttributesFrom(model);
      variable->setConstant(model->isConstant());
      if (item.written && !item.exposed) variable->setExternallyInitialized(true);
    }
    result = variable;
  }
  result->setUnnamedAddr(old.getUnnamedAddr());
  return result;
}

LLVMAttributeRef native_copy_attribute(LLVMContextRef context, LLVMAttributeRef attribute) {
  Attribute model = unwrap(attribute);
  return wrap(model.isConstantRangeAttribute()
                  ? Attribute::get(*unwrap(context), model.getKindAsEnum(), model.getRange())
                  : Attribute::get(*unwrap(context), model.getKindAsEnum()));
}

char *native_print_extract(LLVMModuleRef extract) { return print_plainly(*std::unique_ptr<Module>(unwrap(extract))); }

// A compile unit lists variables and types of the whole module, which each extract would otherwise copy.
static void leave_out_lists(const Module &module, ValueToValueMapTy &map) {
  for (DICompileUnit *unit : module.debug_compile_units())
    for (Metadata *list : {unit->getRawGlobalVariables(), unit->getRawEnumTypes(), unit->getRawRetainedTypes(),
                           unit->getRawImportedEntities(), unit->getRawMacros()})
      if (list) map.MD()[list].reset(MDTuple::get(module.getContext(), {}));
}

using BlockStandIns = SmallVector<std::pair<BlockAddress *, GlobalVariable *>>;

// A function may name a block of another that has not been copied yet, which LLVM's mapper cannot bear.
static BlockStandIns stand_in_for_blocks(Module &result, ArrayRef<NativeExport> items, ValueToValueMapTy &map) {
  BlockStandIns stand_ins;
  for (const NativeExport &item : items) {
    auto *function = dyn_cast<Function>(unwrap(item.global));
    if (!function || !item.defined) continue;
    for (BasicBlock &block : *function) {
      BlockAddress *address = BlockAddress::lookup(&block);
      if (!address) continue;
      auto *stand_in =
          new GlobalVariable(result, Type::getInt8Ty(result.getContext()), false, GlobalValue::ExternalLinkage, nullptr,
                             "", nullptr, GlobalValue::NotThreadLocal, function->getAddressSpace());
      map[address] = stand_in;
      stand_ins.emplace_back(address, stand_in);
    }
  }
  return stand_ins;
}

LLVMModuleRef native_extract(LLVMModuleRef module, const NativeExport *items, size_t count, bool debug_info,
                             bool identified) {
  auto result = empty_like(*unwrap(module));
  if (identified)
    for (MDNode *entry : unwrap(module)->getNamedMetadata("llvm.ident")->operands())
      result->getOrInsertNamedMetadata("llvm.ident")->addOperand(entry);
  ValueToValueMapTy map;
  leave_out_lists(*unwrap(module), map);
  for (size_t i = 0; i < count; i++)
    map[unwrap(items[i].global)] = declare(*result, items[i]);
  BlockStandIns stand_ins = stand_in_for_blocks(*result, {items, count}, map);
  // The functions come first, since an initialiser may hold the address of one of their blocks.
  for (size_t turn = 0; turn < 2 * count; turn++) {
    size_t i = turn % count;
    Value *old = unwrap(items[i].global), *copy = map[old];
    if (!items[i].defined || isa<Function>(old) != (turn < count)) continue;
    if (auto *variable = dyn_cast<GlobalVariable>(old)) {
      cast<GlobalVariable>(copy)->setInitializer(MapValue(variable->getInitializer(), map));
    } else if (auto *alias = dyn_cast<GlobalAlias>(old)) {
      cast<GlobalAlias>(copy)->setAliasee(MapValue(alias->getAliasee(), map));
    } else {
      for (Argument &argument : cast<Function>(copy)->args()) {
        Argument *model = cast<Function>(old)->getArg(argument.getArgNo());
        argument.setName(model->getName());
        map[model] = &argument;
      }
      SmallVector<ReturnInst *> returns;
      CloneFunctionInto(cast<Function>(copy), cast<Function>(old), map, CloneFunctionChangeType::DifferentModule,
                        returns);
    }
  }
  for (auto [address, stand_in] : stand_ins) {
    stand_in->replaceAllUsesWith(BlockAddress::get(cast<BasicBlock>(map[address->getBasicBlock()])));
    stand_in->eraseFromParent();
  }
  if (!debug_info)
    StripDebugInfo(*result);
  else
    result->addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  return wrap(result.release());
}

char *native_join(LLVMValueRef source, LLVMValueRef target) {
  Function *first = unwrap<Function>(source), *second = unwrap<Function>(target);
  Module &module = *first->getParent(), &other = *second->getParent();
  for (auto [function, name] : {std::pair(first, "src"), std::pair(second, "tgt")}) {
    function->setName("");
    for (Module *m : {&module, &other})
      if (GlobalValue *namesake = m->getNamedValue(name)) namesake->setName(Twine(name) + ".other");
    function->setName(name);
    function->setLinkage(GlobalValue::ExternalLinkage);
  }
  SmallVector<GlobalValue *> globals;
  for (GlobalValue &global : other.global_values())
    globals.push_back(&global);
  for (GlobalValue *global : globals) {
    if (GlobalValue *shared = module.getNamedValue(global->getName())) {
      global->replaceAllUsesWith(shared);
      continue;
    }
    global->removeFromParent();
    if (auto *function = dyn_cast<Function>(global)) module.getFunctionList().push_back(function);
    if (auto *variable = dyn_cast<GlobalVariable>(global)) module.insertGlobalVariable(variable);
    if (auto *alias = dyn_cast<GlobalAlias>(global)) module.insertAlias(alias);
  }
  other.dropAllReferences();
  return print_plainly(module);
}

void native_delete_body(LLVMValueRef function) { unwrap<Function>(function)->deleteBody(); }

void native_constant_bits(LLVMValueRef constant, uint64_t *words) {
  auto *real = dyn_cast<ConstantFP>(unwrap(constant));
  copy_words(real ? real->getValueAPF().bitcastToAPInt() : unwrap<ConstantInt>(constant)->getValue(), words);
}

LLVMValueRef native_splat_value(LLVMValueRef constant) { return wrap(unwrap<Constant>(constant)->getSplatValue()); }

const char *native_intrinsic_base_name(unsigned id) { return Intrinsic::getBaseName(id).data(); }

static unsigned as_bits(std::initializer_list<bool> flags) {
  unsigned bits = 0;
  for (bool flag : flags)
    bits = bits << 1 | unsigned{flag};
  return bits;
}

static unsigned fast_math_flags(Value *v) {
  if (!isa<FPMathOperator>(v)) return 0;
  FastMathFlags f = cast<FPMathOperator>(v)->getFastMathFlags();
  return as_bits({f.noNaNs(), f.noInfs(), f.noSignedZeros(), f.allowReciprocal(), f.allowContract(), f.approxFunc(),
                  f.allowReassoc()});
}

// An operation has at most one of these kinds.
static unsigned other_flags(Value *v) {
  if (auto *gep = dyn_cast<GEPOperator>(v))
    return as_bits({gep->isInBounds(), gep->hasNoUnsignedSignedWrap(), gep->hasNoUnsignedWrap()});
  if (auto *disjunction = dyn_cast<PossiblyDisjointInst>(v)) return disjunction->isDisjoint();
  if (auto *conversion = dyn_cast<PossiblyNonNegInst>(v)) return conversion->hasNonNeg();
  if (auto *comparison = dyn_cast<ICmpInst>(v)) return comparison->hasSameSign();
  return 0;
}

NativeFlags native_flags(LLVMValueRef instruction_or_expression) {
  Value *v = unwrap(instruction_or_expression);
  NativeFlags flags = {};
  if (auto *op = dyn_cast<OverflowingBinaryOperator>(v)) {
    flags.nsw = op->hasNoSignedWrap();
    flags.nuw = op->hasNoUnsignedWrap();
  } else if (auto *trunc = dyn_cast<TruncInst>(v)) {
    flags.nsw = trunc->hasNoSignedWrap();
    flags.nuw = trunc->hasNoUnsignedWrap();
  } else if (auto *division = dyn_cast<PossiblyExactOperator>(v)) {
    flags.exact = division->isExact();
  } else if (auto *gep = dyn_cast<GEPOperator>(v); gep && gep->getInRange()) {
    flags.inrange = true;
    flags.inrange_low = gep->getInRange()->getLower().sextOrTrunc(64).getSExtValue();
    flags.inrange_high = gep->getInRange()->getUpper().sextOrTrunc(64).getSExtValue();
  }
  flags.all = as_bits({flags.nsw, flags.nuw, flags.exact}) << 14 | other_flags(v) << 7 | fast_math_flags(v);
  return flags;
}

unsigned native_alloca_marks(LLVMValueRef alloca) {
  return (unwrap<AllocaInst>(alloca)->isUsedWithInAlloca() ? 1 : 0) |
         (unwrap<AllocaInst>(alloca)->isSwiftError() ? 2 : 0);
}

bool native_block_has_address(LLVMBasicBlockRef block) { return unwrap(block)->hasAddressTaken(); }

const char *native_opcode_name(LLVMValueRef instruction_or_expression) {
  return Instruction::getOpcodeName(Operator::getOpcode(unwrap(instruction_or_expression)));
}

const char *native_rmw_name(LLVMValueRef atomicrmw) {
  return AtomicRMWInst::getOperationName(unwrap<AtomicRMWInst>(atomicrmw)->getOperation()).data();
}

const char *native_sync_scope(LLVMValueRef atomic, size_t *length) {
  Instruction *inst = unwrap<Instruction>(atomic);
  return sized(inst->getContext().getSyncScopeName(*getAtomicSyncScopeID(inst)).value_or(""), length);
}

const char *native_metadata_kind(LLVMContextRef context, unsigned kind, size_t *length) {
  SmallVector<StringRef, 64> names;
  unwrap(context)->getMDKindNames(names);
  return sized(names[kind], length);
}

bool native_metadata_is_distinct(LLVMMetadataRef node) { return unwrap<MDNode>(node)->isDistinct(); }

LLVMTypeRef native_layout_type(LLVMTypeRef target_extension) {
  return wrap(unwrap<TargetExtType>(target_extension)->getLayoutType());
}

bool native_is_interposable(LLVMValueRef global) { return unwrap<GlobalValue>(global)->isInterposable(); }

uint64_t native_global_alignment(LLVMValueRef global) {
  return unwrap(global)->getPointerAlignment(unwrap<GlobalValue>(global)->getDataLayout()).value();
}

unsigned native_index_bits(LLVMModuleRef module, unsigned address_space) {
  return unwrap(module)->getDataLayout().getIndexSizeInBits(address_space);
}

bool native_is_unstable(LLVMModuleRef module, unsigned address_space) {
  const DataLayout &layout = unwrap(module)->getDataLayout();
  return layout.hasUnstableRepresentation(address_space) || layout.hasExternalState(address_space);
}

const char *native_attribute_name(LLVMAttributeRef attribute) {
  return Attribute::getNameFromAttrKind(unwrap(attribute).getKindAsEnum()).data();
}

char *native_attribute_text(LLVMAttributeRef attribute) { return strdup(unwrap(attribute).getAsString().c_str()); }

unsigned native_attribute_range(LLVMAttributeRef attribute, unsigned index, uint64_t *low, uint64_t *high) {
  Attribute a = unwrap(attribute);
  if (!a.isConstantRangeAttribute() && !a.isConstantRangeListAttribute()) return 0;
  ArrayRef<ConstantRange> ranges = a.isConstantRangeAttribute() ? ArrayRef(a.getRange()) : a.getInitializes();
  if (low) {
    copy_words(ranges[index].getLower(), low);
    copy_words(ranges[index].getUpper(), high);
  }
  return static_cast<unsigned>(ranges.size());
}

unsigned native_attribute_hidden_effects(LLVMAttributeRef attribute) {
  MemoryEffects effects = unwrap(attribute).getMemoryEffects();
  unsigned result = 0, shift = 0;
  for (IRMemLocation place : MemoryEffects::locations()) {
    if (place == IRMemLocation::ArgMem || place == IRMemLocation::ErrnoMem || place == IRMemLocation::Other) continue;
    ModRefInfo access = effects.getModRef(place);
    result |= (unsigned{isRefSet(access)} | unsigned{isModSet(access)} << 1) << shift;
    shift += 2;
  }
  return result;
}

unsigned native_attribute_effects(LLVMAttributeRef attribute) {
  MemoryEffects effects = unwrap(attribute).getMemoryEffects();
  unsigned result = 0;
  for (IRMemLocation place : MemoryEffects::locations()) {
    int shift = place == IRMemLocation::ArgMem     ? 0
                : place == IRMemLocation::ErrnoMem ? 4
                : place == IRMemLocation::Other    ? 6
                                                   : 2;
    result |= (unsigned{isRefSet(effects.getModRef(place))} | unsigned{isModSet(effects.getModRef(place))} << 1)
              << shift;
  }
  return result;
}
