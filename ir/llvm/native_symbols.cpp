#include "ir/llvm/native_symbols.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

NativeFields native_symbol_fields(LLVMValueRef global) {
  const GlobalValue &value = *unwrap<GlobalValue>(global);
  NativeFields fields = {};
  fields.partition = value.getPartition().data();
  fields.partition_length = value.getPartition().size();
  fields.tls_model = value.getThreadLocalMode();
  fields.dso_local = value.isDSOLocal();
  if (value.hasSanitizerMetadata()) {
    const GlobalValue::SanitizerMetadata &sanitizer = value.getSanitizerMetadata();
    fields.no_sanitize_address = sanitizer.NoAddress;
    fields.no_sanitize_hwaddress = sanitizer.NoHWAddress;
    fields.sanitize_memtag = sanitizer.Memtag;
    fields.sanitize_address_dyninit = sanitizer.IsDynInit;
  }
  if (const auto *object = dyn_cast<GlobalObject>(&value)) {
    fields.section = object->getSection().data();
    fields.section_length = object->getSection().size();
    if (const Comdat *comdat = object->getComdat()) {
      fields.comdat = comdat->getName().data();
      fields.comdat_length = comdat->getName().size();
      fields.comdat_selection = comdat->getSelectionKind() + 1;
    }
  }
  if (const auto *function = dyn_cast<Function>(&value); function && function->getAlign())
    fields.alignment = function->getAlign().valueOrOne().value();
  if (const auto *variable = dyn_cast<GlobalVariable>(&value)) {
    if (variable->getAlign()) fields.alignment = variable->getAlign().valueOrOne().value();
    if (std::optional<CodeModel::Model> model = variable->getCodeModel()) fields.code_model = *model + 1;
  }
  return fields;
}

static GlobalObject *copy_without_known_fields(Module &scratch, const Function &model) {
  Function *copy = Function::Create(FunctionType::get(Type::getVoidTy(scratch.getContext()), false),
                                    GlobalValue::ExternalLinkage, "x", scratch);
  copy->copyAttributesFrom(&model);
  copy->setAttributes({});
  copy->setCallingConv(CallingConv::C);
  copy->setAlignment(MaybeAlign());
  copy->clearGC();
  copy->setPersonalityFn(nullptr);
  copy->setPrefixData(nullptr);
  copy->setPrologueData(nullptr);
  return copy;
}

static GlobalObject *copy_without_known_fields(Module &scratch, const GlobalVariable &model) {
  auto *copy = new GlobalVariable(scratch, Type::getInt8Ty(scratch.getContext()), false, GlobalValue::ExternalLinkage,
                                  nullptr, "x");
  copy->copyAttributesFrom(&model);
  copy->setAttributes({});
  copy->setAlignment(MaybeAlign());
  copy->setExternallyInitialized(false);
  copy->clearCodeModel();
  return copy;
}

char *native_unknown_fields(LLVMValueRef global) {
  const GlobalValue &value = *unwrap<GlobalValue>(global);
  Module scratch("", value.getContext());
  GlobalObject *copy = isa<Function>(value) ? copy_without_known_fields(scratch, cast<Function>(value))
                                            : copy_without_known_fields(scratch, cast<GlobalVariable>(value));
  copy->setVisibility(GlobalValue::DefaultVisibility);
  copy->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  copy->setThreadLocalMode(GlobalValue::NotThreadLocal);
  copy->setDLLStorageClass(GlobalValue::DefaultStorageClass);
  copy->setDSOLocal(false);
  copy->setPartition("");
  copy->setSection("");
  if (copy->hasSanitizerMetadata()) copy->removeSanitizerMetadata();
  std::string text;
  raw_string_ostream out(text);
  copy->print(out);
  return strdup(text.c_str());
}

bool native_comdat_has_members(LLVMModuleRef module, const char *name, size_t length) {
  const Module::ComdatSymTabType &comdats = unwrap(module)->getComdatSymbolTable();
  auto found = comdats.find(StringRef(name, length));
  return found != comdats.end() && !found->second.getUsers().empty();
}

uint64_t native_type_size(LLVMModuleRef module, LLVMTypeRef type) {
  return unwrap(module)->getDataLayout().getTypeAllocSize(unwrap(type)).getKnownMinValue();
}

unsigned native_variable_attributes(LLVMValueRef variable, LLVMAttributeRef *attributes) {
  unsigned count = 0;
  for (Attribute attribute : unwrap<GlobalVariable>(variable)->getAttributes()) {
    if (attributes) attributes[count] = wrap(attribute);
    count++;
  }
  return count;
}

LLVMValueRef native_pointer_base(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset) {
  const DataLayout &layout = unwrap(module)->getDataLayout();
  Value *value = unwrap(pointer);
  if (!value->getType()->isPointerTy()) return nullptr;
  APInt distance(layout.getIndexTypeSizeInBits(value->getType()), 0);
  value = value->stripAndAccumulateConstantOffsets(layout, distance, true);
  if (!isa<GlobalValue>(value) || distance.getSignificantBits() > 64) return nullptr;
  *offset = distance.getSExtValue();
  return wrap(value);
}

LLVMModuleRef native_infer_attributes(LLVMValueRef function, bool bare, bool *is_library) {
  const Function &model = *unwrap<Function>(function);
  const Module &home = *model.getParent();
  auto *scratch = new Module("", model.getContext());
  scratch->setTargetTriple(home.getTargetTriple());
  scratch->setDataLayout(home.getDataLayout());
  if (Metadata *size = home.getModuleFlag("wchar_size")) scratch->addModuleFlag(Module::Error, "wchar_size", size);
  Function *twin = Function::Create(model.getFunctionType(), GlobalValue::ExternalLinkage, model.getName(), *scratch);
  if (!bare) twin->setAttributes(model.getAttributes());
  TargetLibraryInfoImpl names(home.getTargetTriple());
  TargetLibraryInfo library(names);
  LibFunc which;
  *is_library = model.isDeclarationForLinker() && library.getLibFunc(*twin, which) && library.has(which);
  if (*is_library && !twin->hasFnAttribute(Attribute::NoBuiltin)) inferNonMandatoryLibFuncAttrs(*twin, library);
  inferAttributesFromOthers(*twin);
  return wrap(scratch);
}

const char *native_attribute_kind_name(unsigned kind) {
  if (kind >= Attribute::EndAttrKinds) return nullptr;
  return Attribute::getNameFromAttrKind(static_cast<Attribute::AttrKind>(kind)).data();
}

const char *native_bundle_tag(LLVMContextRef context, unsigned number) {
  SmallVector<StringRef, 16> tags;
  unwrap(context)->getOperandBundleTags(tags);
  return number < tags.size() ? tags[number].data() : nullptr;
}

// Without a module, LLVM prints a reference to a node as its address.
char *native_node_fields(LLVMMetadataRef node) {
  std::string text;
  raw_string_ostream out(text);
  unwrap(node)->print(out);
  for (size_t start = 0; (start = text.find("<0x", start)) != std::string::npos;)
    text.erase(start, text.find('>', start) - start);
  return strdup(text.c_str());
}
