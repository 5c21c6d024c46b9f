/* Every property of a module or a symbol, as a list that can be compared. Attributes, metadata and flags are taken as
 * LLVM gives them, whatever their names. */
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/metadata.h"
#include "ir/llvm/native_symbols.h"
#include "support/hash.h"

enum { NEWEST_LLVM_WITH_KNOWN_FIELDS = 22 };

typedef struct {
  Arena *arena;
  Properties list;
  Map node_counts; /* by the hash of a name */
} Lister;

static void add(Lister *l, Property property) { VEC_PUSH(l->arena, &l->list, property); }

static void add_number(Lister *l, PropertyKind kind, const char *name, uint64_t number) {
  if (number) add(l, (Property){kind, name, .number = number});
}

/* LLVM's strings may hold zero bytes. */
static const char *escaped(Arena *arena, const char *bytes, size_t length) {
  char *text = arena_alloc(arena, 2 * length + 1), *out = text;
  for (size_t i = 0; i < length; i++) {
    if (!bytes[i] || bytes[i] == '\\') *out++ = '\\';
    *out++ = (char)(bytes[i] ? bytes[i] : '0');
  }
  return text;
}

static void add_text(Lister *l, PropertyKind kind, const char *name, const char *bytes, size_t length) {
  if (length) add(l, (Property){kind, name, .text = escaped(l->arena, bytes, length)});
}

static void add_constant(Lister *l, IrModule *module, const char *name, LLVMValueRef constant) {
  add(l, (Property){PROPERTY_OBJECT, name, .record = record_value(module, constant)});
}

/* Meaningless nodes are left out here, since debug information is large. */
static void add_node(Lister *l, IrModule *module, PropertyKind kind, const char *name, LLVMValueRef node) {
  if (property_is_meaningless(kind, name)) return;
  uint64_t key = hash_add(hash_text(name), kind), index = map_get(&l->node_counts, key);
  map_put(l->arena, &l->node_counts, key, index + 1);
  add(l, (Property){kind, name, (uint32_t)index, .record = record_value(module, node)});
}

int property_order(const Property *a, const Property *b) {
  if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
  if (a->index != b->index) return a->index < b->index ? -1 : 1;
  return strcmp(a->name, b->name);
}

static int by_order(const void *a, const void *b) { return property_order(a, b); }

static Properties sorted(Lister *l) {
  if (l->list.count) qsort(l->list.items, l->list.count, sizeof(Property), by_order);
  return l->list;
}

const Property *properties_find(const Properties *list, PropertyKind kind, const char *name, uint32_t index) {
  Property key = {.kind = kind, .name = name, .index = index};
  return list->count ? bsearch(&key, list->items, list->count, sizeof key, by_order) : NULL;
}

void properties_remove(Properties *list, PropertyKind kind, const char *name) {
  uint32_t kept = 0;
  VEC_EACH (property, list)
    if (property->kind != kind || strcmp(property->name, name) != 0) list->items[kept++] = *property;
  list->count = kept;
}

static void add_named_metadata(Lister *l, IrModule *module, LLVMNamedMDNodeRef named) {
  size_t length;
  const char *bytes = LLVMGetNamedMetadataName(named, &length);
  const char *name = escaped(l->arena, bytes, length), *plain = arena_strndup(l->arena, bytes, length);
  unsigned count = LLVMGetNamedMetadataNumOperands(module->llvm, plain);
  LLVMValueRef *nodes = ARENA_ARRAY(l->arena, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module->llvm, plain, nodes);
  bool are_flags = strcmp(name, "llvm.module.flags") == 0;
  for (unsigned i = 0; i < count; i++) {
    uint32_t part_count; /* of a flag: its behaviour, key and value */
    const char *key =
        are_flags ? metadata_string(l->arena, metadata_operands(l->arena, nodes[i], &part_count)[1]) : NULL;
    add_node(l, module, key ? PROPERTY_MODULE_FLAG : PROPERTY_NAMED_METADATA, key ? key : name, nodes[i]);
  }
}

Properties properties_of_module(Arena *arena, IrModule *module) {
  Lister l = {.arena = arena};
  const char *triple = LLVMGetTarget(module->llvm), *layout = LLVMGetDataLayoutStr(module->llvm);
  add_text(&l, PROPERTY_MODULE, "target triple", triple, strlen(triple));
  add_text(&l, PROPERTY_MODULE, "data layout", layout, strlen(layout));
  size_t length;
  const char *text = LLVMGetModuleInlineAsm(module->llvm, &length);
  add_text(&l, PROPERTY_MODULE, "module asm", text, length);
  text = LLVMGetSourceFileName(module->llvm, &length);
  add_text(&l, PROPERTY_MODULE, "source_filename", text, length);
  for (LLVMNamedMDNodeRef named = LLVMGetFirstNamedMetadata(module->llvm); named;
       named = LLVMGetNextNamedMetadata(named))
    add_named_metadata(&l, module, named);
  return sorted(&l);
}

Properties properties_of_name(Arena *arena, const Symbol *symbol) {
  Lister l = {.arena = arena};
  LLVMValueRef value = symbol->value;
  NativeFields fields = native_symbol_fields(value);
  add_number(&l, PROPERTY_NAME, "visibility", LLVMGetVisibility(value));
  add_number(&l, PROPERTY_NAME, "DLL storage class", LLVMGetDLLStorageClass(value));
  add_number(&l, PROPERTY_NAME, "dso_local", fields.dso_local);
  add_number(&l, PROPERTY_NAME, "unnamed_addr", LLVMGetUnnamedAddress(value));
  add_number(&l, PROPERTY_NAME, "address space", LLVMGetPointerAddressSpace(LLVMTypeOf(value)));
  add_number(&l, PROPERTY_NAME, "thread_local", fields.tls_model != 0);
  add_number(&l, PROPERTY_NAME, "TLS model", fields.tls_model);
  add_text(&l, PROPERTY_NAME, "partition", fields.partition, fields.partition_length);
  return sorted(&l);
}

/* The type in byval and its like counts by its size and alignment. */
static const char *layout_of(Arena *arena, LLVMModuleRef module, LLVMTypeRef type) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  if (!LLVMTypeIsSized(type)) return "unsized";
  return arena_printf(arena, "%llu %u", (unsigned long long)native_type_size(module, type),
                      LLVMABIAlignmentOfType(layout, type));
}

static void add_attribute(Lister *l, LLVMModuleRef module, unsigned index, LLVMAttributeRef attribute) {
  Property property = {.kind = PROPERTY_ATTRIBUTE};
  if (index != FUNCTION_INDEX) property = (Property){.kind = PROPERTY_VALUE_ATTRIBUTE, .index = index};
  property.name = attribute_name(l->arena, attribute);
  if (LLVMIsStringAttribute(attribute)) {
    unsigned length;
    const char *bytes = LLVMGetStringAttributeValue(attribute, &length);
    property.text = escaped(l->arena, bytes, length);
  } else if (LLVMIsEnumAttribute(attribute)) {
    property.number = LLVMGetEnumAttributeValue(attribute);
  } else if (LLVMIsTypeAttribute(attribute)) {
    property.text = layout_of(l->arena, module, LLVMGetTypeAttributeValue(attribute));
  } else {
    property.text = take_text(l->arena, native_attribute_text(attribute));
  }
  add(l, property);
}

/* The function's index is one below the result's, which the parameters' follow. */
static void add_function_attributes(Lister *l, LLVMModuleRef module, LLVMValueRef function) {
  for (unsigned index = FUNCTION_INDEX; index != LLVMCountParams(function) + 1; index++) {
    unsigned count;
    const LLVMAttributeRef *list = attribute_list(l->arena, function, index, &count);
    for (unsigned i = 0; i < count; i++)
      add_attribute(l, module, index, list[i]);
  }
}

Properties properties_of_attributes(Arena *arena, LLVMModuleRef module, LLVMValueRef function) {
  Lister l = {.arena = arena};
  add_function_attributes(&l, module, function);
  return sorted(&l);
}

static void add_function_fields(Lister *l, IrModule *module, LLVMValueRef function, NativeFields fields) {
  add_number(l, PROPERTY_OBJECT, "alignment", fields.alignment);
  add_number(l, PROPERTY_OBJECT, "calling convention", LLVMGetFunctionCallConv(function));
  add(l, (Property){PROPERTY_OBJECT, "type", .record = record_type(module, LLVMGlobalGetValueType(function))});
  const char *gc = LLVMGetGC(function);
  add_text(l, PROPERTY_OBJECT, "gc", gc, gc ? strlen(gc) : 0);
  if (LLVMHasPersonalityFn(function)) add_constant(l, module, "personality", LLVMGetPersonalityFn(function));
  if (LLVMHasPrefixData(function)) add_constant(l, module, "prefix data", LLVMGetPrefixData(function));
  if (LLVMHasPrologueData(function)) add_constant(l, module, "prologue data", LLVMGetPrologueData(function));
  add_function_attributes(l, module->llvm, function);
}

static void add_variable_fields(Lister *l, IrModule *module, LLVMValueRef variable, NativeFields fields) {
  add_number(l, PROPERTY_OBJECT, "alignment", native_global_alignment(variable));
  add_number(l, PROPERTY_OBJECT, "constant", LLVMIsGlobalConstant(variable) != 0);
  add_number(l, PROPERTY_OBJECT, "externally_initialized", LLVMIsExternallyInitialized(variable) != 0);
  add_number(l, PROPERTY_OBJECT, "code_model", fields.code_model);
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  if (LLVMTypeIsSized(type)) add_number(l, PROPERTY_OBJECT, "size", native_type_size(module->llvm, type));
  unsigned count = native_variable_attributes(variable, NULL);
  LLVMAttributeRef *attributes = ARENA_ARRAY(l->arena, LLVMAttributeRef, count);
  native_variable_attributes(variable, attributes);
  for (unsigned i = 0; i < count; i++)
    add_attribute(l, module->llvm, FUNCTION_INDEX, attributes[i]);
}

static void add_attachments(Lister *l, IrModule *module, LLVMValueRef object) {
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(object, &count);
  for (unsigned i = 0; i < count; i++) {
    const char *name = module_metadata_name(module, LLVMValueMetadataEntriesGetKind(entries, i));
    LLVMValueRef node = LLVMMetadataAsValue(module->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    add_node(l, module, PROPERTY_SYMBOL_METADATA, name, node);
  }
  LLVMDisposeValueMetadataEntries(entries);
}

static Properties list_object(Arena *arena, IrModule *module, const Symbol *symbol) {
  Lister l = {.arena = arena};
  LLVMValueRef value = symbol->value;
  NativeFields fields = native_symbol_fields(value);
  add_text(&l, PROPERTY_OBJECT, "section", fields.section, fields.section_length);
  if (fields.comdat_selection)
    add(&l, (Property){PROPERTY_OBJECT, "comdat", .number = fields.comdat_selection,
                       .text = escaped(arena, fields.comdat, fields.comdat_length)});
  add_number(&l, PROPERTY_OBJECT, "no_sanitize_address", fields.no_sanitize_address);
  add_number(&l, PROPERTY_OBJECT, "no_sanitize_hwaddress", fields.no_sanitize_hwaddress);
  add_number(&l, PROPERTY_OBJECT, "sanitize_memtag", fields.sanitize_memtag);
  add_number(&l, PROPERTY_OBJECT, "sanitize_address_dyninit", fields.sanitize_address_dyninit);
  add_attachments(&l, module, value);
  if (LLVMIsAFunction(value)) add_function_fields(&l, module, value, fields);
  if (LLVMIsAGlobalVariable(value)) add_variable_fields(&l, module, value, fields);
  if (LLVMIsAGlobalIFunc(value)) add_constant(&l, module, "resolver", LLVMGetGlobalIFuncResolver(value));
  if (LLVM_VERSION_MAJOR > NEWEST_LLVM_WITH_KNOWN_FIELDS && !LLVMIsAGlobalIFunc(value))
    add(&l,
        (Property){PROPERTY_OBJECT, "a field of a newer LLVM", .text = take_text(arena, native_unknown_fields(value))});
  return sorted(&l);
}

Properties properties_of_object(IrModule *module, Symbol *symbol) {
  if (!symbol->properties) {
    Properties list = list_object(&module->arena, module, symbol);
    symbol->properties = arena_copy(&module->arena, &list, sizeof list);
  }
  return *symbol->properties;
}
