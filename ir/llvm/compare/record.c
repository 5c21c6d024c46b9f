/* Every type, value and metadata node gets a number when it is first met, and its description follows later, in that
 * order. So shared parts are written once, cycles end, and nothing recurses. */
#include "ir/llvm/compare/record.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/metadata.h"
#include "ir/llvm/native_symbols.h"
#include "support/hash.h"

typedef struct {
  void *object;
  bool is_type;
} RecordItem;

typedef struct {
  Arena arena;
  IrModule *module;
  LLVMValueRef self;
  bool by_content;        /* constants appear as what they hold, and not by name ... */
  uint32_t content_depth; /* ... up to this many pointers away */
  bool literal, has_labels, calls_itself;
  VEC(uint64_t) words;
  VEC(RecordItem) items;
  Map numbers;
  VEC(Symbol *) references;
} RecordWriter;

static void put(RecordWriter *w, uint64_t word) { VEC_PUSH(&w->arena, &w->words, word); }

static void put_bytes(RecordWriter *w, const char *bytes, size_t size) {
  put(w, size);
  for (size_t i = 0; i < size; i += 8) {
    uint64_t word = 0;
    memcpy(&word, bytes + i, size - i < 8 ? size - i : 8);
    put(w, word);
  }
}

static void put_text(RecordWriter *w, const char *text) { put_bytes(w, text, text ? strlen(text) : 0); }

static void put_owned_text(RecordWriter *w, char *text) {
  put_text(w, text);
  free(text);
}

static void put_item(RecordWriter *w, void *object, bool is_type) {
  uint64_t number = map_get(&w->numbers, (uintptr_t)object);
  if (!number && object) {
    VEC_PUSH(&w->arena, &w->items, (RecordItem){object, is_type});
    number = w->items.count;
    map_put(&w->arena, &w->numbers, (uintptr_t)object, number);
  }
  put(w, number);
}

static void put_type(RecordWriter *w, LLVMTypeRef type) { put_item(w, type, true); }

static const Record *content_to_depth(IrModule *module, Symbol *symbol, uint32_t depth);

static bool stands_for_content(const RecordWriter *w, LLVMValueRef value) {
  return w->by_content && value && LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value) &&
         symbol_has_initializer(module_symbol(w->module, value));
}

/* It gets no number, so that a table is the same whether or not two of its strings have been merged. */
static void put_content(RecordWriter *w, LLVMValueRef constant) {
  put(w, UINT64_MAX);
  if (!w->content_depth) return;
  put(w, content_to_depth(w->module, module_symbol(w->module, constant), w->content_depth - 1)->hash.words[0]);
}

static void put_value(RecordWriter *w, LLVMValueRef value) {
  if (stands_for_content(w, value))
    put_content(w, value);
  else
    put_item(w, value, false);
}

static void describe_type(RecordWriter *w, LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  put(w, kind);
  switch (kind) {
  case LLVMIntegerTypeKind: put(w, LLVMGetIntTypeWidth(type)); break;
  case LLVMPointerTypeKind: put(w, LLVMGetPointerAddressSpace(type)); break;
  case LLVMArrayTypeKind: put(w, LLVMGetArrayLength2(type)); break;
  case LLVMVectorTypeKind:
  case LLVMScalableVectorTypeKind: put(w, LLVMGetVectorSize(type)); break;
  case LLVMStructTypeKind: put(w, LLVMIsOpaqueStruct(type) ? 2 : LLVMIsPackedStruct(type) != 0); break;
  case LLVMFunctionTypeKind: put(w, LLVMIsFunctionVarArg(type) != 0); break;
  default: put_owned_text(w, LLVMPrintTypeToString(type));
  }
  unsigned count = LLVMGetNumContainedTypes(type);
  LLVMTypeRef *parts = ARENA_ARRAY(&w->arena, LLVMTypeRef, count);
  LLVMGetSubtypes(type, parts);
  put(w, count);
  for (unsigned i = 0; i < count; i++)
    put_type(w, parts[i]);
}

static void put_attribute(RecordWriter *w, LLVMAttributeRef attribute) {
  bool is_string = LLVMIsStringAttribute(attribute);
  put(w, is_string ? 0 : LLVMGetEnumAttributeKind(attribute));
  if (is_string) {
    unsigned length;
    const char *text = LLVMGetStringAttributeKind(attribute, &length);
    put_bytes(w, text, length);
    text = LLVMGetStringAttributeValue(attribute, &length);
    put_bytes(w, text, length);
  } else if (LLVMIsEnumAttribute(attribute)) {
    put(w, LLVMGetEnumAttributeValue(attribute));
  } else if (LLVMIsTypeAttribute(attribute)) {
    put_type(w, LLVMGetTypeAttributeValue(attribute));
  } else {
    put_owned_text(w, native_attribute_text(attribute));
  }
}

/* The function's index is one below the result's, which the parameters' follow. */
static void put_attributes(RecordWriter *w, LLVMValueRef owner, unsigned parameters) {
  for (unsigned index = FUNCTION_INDEX; index != parameters + 1; index++) {
    unsigned count;
    const LLVMAttributeRef *list = attribute_list(&w->arena, owner, index, &count);
    put(w, count);
    for (unsigned i = 0; i < count; i++)
      put_attribute(w, list[i]);
  }
}

static void put_operands(RecordWriter *w, LLVMValueRef user) {
  unsigned count = (unsigned)LLVMGetNumOperands(user);
  bool is_call = LLVMIsACallInst(user) || LLVMIsAInvokeInst(user);
  put(w, count);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    bool recursion = is_call && i + 1 == count && operand == w->self;
    w->calls_itself |= recursion;
    put_value(w, recursion ? NULL : operand);
  }
}

static void put_operation(RecordWriter *w, LLVMValueRef value, LLVMOpcode opcode) {
  NativeFlags flags = native_flags(value);
  put(w, (uint64_t)opcode << 32 | flags.all << 1 | flags.inrange);
  const char *unknown = module_unknown_keywords(&w->arena, w->module, value);
  if (unknown) put_text(w, unknown);
  if (flags.inrange) {
    put(w, (uint64_t)flags.inrange_low);
    put(w, (uint64_t)flags.inrange_high);
  }
  if (opcode == LLVMGetElementPtr) put_type(w, LLVMGetGEPSourceElementType(value));
  put_operands(w, value);
}

static void describe_metadata(RecordWriter *w, LLVMValueRef value) {
  LLVMMetadataRef metadata = LLVMValueAsMetadata(value);
  put(w, LLVMGetMetadataKind(metadata));
  if (LLVMIsAMDString(value)) {
    unsigned length;
    const char *text = LLVMGetMDString(value, &length);
    put_bytes(w, text, length);
  } else if (LLVMIsAMDNode(value) && LLVMGetMetadataKind(metadata) != LLVMDILocationMetadataKind) {
    /* Debug information has a meaning where it is reached from here, as the type of a BPF relocation is. */
    if (!metadata_is_tuple(value) && !LLVMIsAValueAsMetadata(value)) put_owned_text(w, native_node_fields(metadata));
    uint32_t count;
    LLVMValueRef *items = metadata_operands(&w->arena, value, &count);
    put(w, (uint64_t)count << 1 | (metadata_is_tuple(value) && native_metadata_is_distinct(metadata)));
    for (uint32_t i = 0; i < count; i++)
      put_value(w, items[i]);
  }
}

static void describe_global(RecordWriter *w, LLVMValueRef value) {
  Symbol *symbol = module_symbol(w->module, value);
  put_text(w, symbol->name);
  VEC_PUSH(&w->arena, &w->references, symbol);
}

static void describe_number(RecordWriter *w, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetNumContainedTypes(type)) type = LLVMGetElementType(type);
  size_t count = LLVMIsAConstantInt(value) ? (LLVMGetIntTypeWidth(type) + 63) / 64 : 2;
  uint64_t *words = ARENA_ARRAY(&w->arena, uint64_t, count);
  native_constant_bits(value, words);
  for (size_t i = 0; i < count; i++)
    put(w, words[i]);
}

static void describe_value(RecordWriter *w, LLVMValueRef value) {
  LLVMValueKind kind = LLVMGetValueKind(value);
  put(w, kind);
  put_type(w, LLVMTypeOf(value));
  if (LLVMIsAGlobalValue(value)) {
    describe_global(w, value);
  } else if (kind == LLVMConstantIntValueKind || kind == LLVMConstantFPValueKind) {
    describe_number(w, value);
  } else if (LLVMIsAConstantDataSequential(value)) {
    size_t size;
    const char *data = LLVMGetRawDataValues(value, &size);
    put_bytes(w, data, size);
  } else if (kind == LLVMMetadataAsValueValueKind) {
    describe_metadata(w, value);
  } else if (kind == LLVMBlockAddressValueKind) {
    w->has_labels = true;
    uint64_t position = 0;
    for (LLVMBasicBlockRef b = LLVMGetBlockAddressBasicBlock(value); b; b = LLVMGetPreviousBasicBlock(b))
      position++;
    put(w, position);
    /* A check matches the labels of two functions by name, and ir_identical() by position. */
    LLVMBasicBlockRef block = LLVMGetBlockAddressBasicBlock(value);
    put_text(w, LLVMGetBlockAddressFunction(value) == w->self ? NULL : LLVMGetBasicBlockName(block));
    put_value(w, LLVMGetBlockAddressFunction(value));
  } else if (kind == LLVMConstantExprValueKind) {
    put_operation(w, value, LLVMGetConstOpcode(value));
    if (LLVMGetConstOpcode(value) == LLVMShuffleVector) put_owned_text(w, native_print_name(w->module->native, value));
  } else if (LLVMIsAConstant(value)) {
    put_operands(w, value);
    /* dso_local_equivalent and no_cfi have no kind of their own in the C API. */
    if (kind == LLVMInstructionValueKind) put_owned_text(w, native_print_name(w->module->native, value));
  } else if (kind == LLVMInlineAsmValueKind) {
    put_owned_text(w, native_print_name(w->module->native, value));
  }
}

static void put_call(RecordWriter *w, LLVMValueRef call) {
  put_type(w, LLVMGetCalledFunctionType(call));
  put(w, w->literal ? LLVMGetInstructionCallConv(call) : module_convention(w->module, call));
  if (LLVMIsACallInst(call)) put(w, LLVMGetTailCallKind(call));
  put(w, LLVMGetNumArgOperands(call));
  put_attributes(w, call, LLVMGetNumArgOperands(call));
  put(w, LLVMGetNumOperandBundles(call));
  for (unsigned i = 0; i < LLVMGetNumOperandBundles(call); i++) {
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, i);
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    put_bytes(w, tag, length);
    put(w, LLVMGetNumOperandBundleArgs(bundle));
    LLVMDisposeOperandBundle(bundle);
  }
}

static void put_access(RecordWriter *w, LLVMValueRef inst, LLVMOpcode opcode) {
  if (opcode != LLVMFence) put(w, (uint64_t)LLVMGetAlignment(inst) << 1 | (LLVMGetVolatile(inst) != 0));
  if (opcode == LLVMAtomicRMW) put_text(w, native_rmw_name(inst));
  if (opcode == LLVMAtomicCmpXchg) {
    put(w, LLVMGetCmpXchgSuccessOrdering(inst));
    put(w, LLVMGetCmpXchgFailureOrdering(inst));
    put(w, LLVMGetWeak(inst) != 0);
  } else {
    put(w, LLVMGetOrdering(inst));
  }
  if (!LLVMIsAtomic(inst)) return;
  size_t length;
  const char *scope = native_sync_scope(inst, &length);
  put_bytes(w, scope, length);
}

/* What an instruction holds apart from its flags and operands. */
static void put_details(RecordWriter *w, LLVMValueRef inst, LLVMOpcode opcode) {
  switch (opcode) {
  case LLVMCall:
  case LLVMInvoke:
  case LLVMCallBr: put_call(w, inst); break;
  case LLVMLoad:
  case LLVMStore:
  case LLVMFence:
  case LLVMAtomicCmpXchg:
  case LLVMAtomicRMW: put_access(w, inst, opcode); break;
  case LLVMAlloca:
    put_type(w, LLVMGetAllocatedType(inst));
    put(w, (uint64_t)LLVMGetAlignment(inst) << 2 | native_alloca_marks(inst));
    break;
  case LLVMICmp: put(w, LLVMGetICmpPredicate(inst)); break;
  case LLVMFCmp: put(w, LLVMGetFCmpPredicate(inst)); break;
  case LLVMLandingPad: put(w, LLVMIsCleanup(inst) != 0); break;
  case LLVMCatchSwitch: put(w, LLVMGetNumHandlers(inst)); break;
  case LLVMPHI:
    for (unsigned i = 0; i < LLVMCountIncoming(inst); i++)
      put_value(w, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(inst, i)));
    break;
  case LLVMSwitch:
    for (unsigned i = 1; i < LLVMGetNumSuccessors(inst); i++)
      put_value(w, LLVMGetSwitchCaseValue(inst, i));
    break;
  case LLVMShuffleVector:
    put(w, LLVMGetNumMaskElements(inst));
    for (unsigned i = 0; i < LLVMGetNumMaskElements(inst); i++)
      put(w, (uint64_t)LLVMGetMaskValue(inst, i));
    break;
  case LLVMExtractValue:
  case LLVMInsertValue:
    put_bytes(w, (const char *)LLVMGetIndices(inst), LLVMGetNumIndices(inst) * sizeof(unsigned));
    break;
  default: break;
  }
}

static void put_attachments(RecordWriter *w, LLVMValueRef inst) {
  uint32_t count;
  const Attachment *list = metadata_attachments(&w->arena, w->module, inst, &count);
  for (uint32_t i = 0; i < count; i++) {
    if (list[i].role != ROLE_LOOP) {
      put_text(w, list[i].name);
      put_value(w, list[i].node);
    } else if (metadata_loop_unmodelled(&w->arena, list[i].node)) {
      put_text(w, list[i].name);
      put_value(w, list[i].node);
    } else if (metadata_loop_has(&w->arena, list[i].node, "llvm.loop.mustprogress")) {
      put_text(w, "mustprogress");
    }
  }
  put(w, 0);
}

static void put_function_body(RecordWriter *w, LLVMValueRef function) {
  put_value(w, LLVMHasPersonalityFn(function) ? LLVMGetPersonalityFn(function) : NULL);
  put_value(w, LLVMHasPrologueData(function) ? LLVMGetPrologueData(function) : NULL);
  put_value(w, LLVMHasPrefixData(function) ? LLVMGetPrefixData(function) : NULL);
  put_text(w, LLVMGetGC(function));
  put(w, LLVMCountParams(function));
  for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param))
    put_value(w, param);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
    put_value(w, LLVMBasicBlockAsValue(block));
    for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst; inst = LLVMGetNextInstruction(inst)) {
      LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
      put_value(w, inst);
      put_operation(w, inst, opcode);
      put_details(w, inst, opcode);
      put_attachments(w, inst);
    }
    put(w, 0);
  }
  put(w, 0);
}

static const Record *finish(RecordWriter *w) {
  for (uint32_t i = 0; i < w->items.count; i++) {
    RecordItem item = w->items.items[i];
    if (item.is_type)
      describe_type(w, item.object);
    else
      describe_value(w, item.object);
  }
  put(w, w->items.count);
  Arena *arena = &w->module->arena;
  Record *record = ARENA_NEW(arena, Record);
  *record = (Record){.words = arena_copy(arena, w->words.items, w->words.count * sizeof(uint64_t)),
                     .word_count = w->words.count,
                     .reference_count = w->references.count,
                     .has_labels = w->has_labels,
                     .calls_itself = w->calls_itself};
  if (w->references.count)
    record->references = arena_copy(arena, w->references.items, w->references.count * sizeof(Symbol *));
  VEC_EACH (word, &w->words)
    digest_add(&record->hash, *word);
  arena_free(&w->arena);
  return record;
}

const Record *record_interface(IrModule *module, Symbol *symbol) {
  if (symbol->interface) return symbol->interface;
  RecordWriter w = {.module = module};
  LLVMValueRef value = symbol->value;
  put(&w, LLVMGetValueKind(value));
  put_type(&w, LLVMTypeOf(value));
  put_type(&w, LLVMGlobalGetValueType(value));
  put(&w, symbol_definition(symbol));
  put(&w, LLVMGetLinkage(value));
  put(&w, LLVMGetUnnamedAddress(value) == LLVMGlobalUnnamedAddr && symbol_usage(symbol) == USAGE_ESCAPED);
  put(&w, native_global_alignment(value));
  put_value(&w, metadata_of_global(module, value, "absolute_symbol"));
  if (LLVMIsAFunction(value)) {
    put(&w, module_convention(module, value));
    put_attributes(&w, value, LLVMCountParams(value));
  } else if (LLVMIsAGlobalVariable(value)) {
    put(&w, LLVMIsGlobalConstant(value) != 0);
    put(&w, LLVMGetThreadLocalMode(value));
    put_value(&w, symbol_is_fixed(symbol) ? LLVMGetInitializer(value) : NULL);
  } else {
    put_operands(&w, value);
  }
  return symbol->interface = finish(&w);
}

const Record *record_body(IrModule *module, Symbol *symbol) {
  if (symbol->body) return symbol->body;
  RecordWriter w = {.module = module, .self = symbol->value};
  if (symbol->handle.function) put_function_body(&w, symbol->value);
  if (LLVMIsAGlobalVariable(symbol->value)) put_value(&w, LLVMGetInitializer(symbol->value));
  return symbol->body = finish(&w);
}

const Record *record_code(IrModule *module, Symbol *symbol) {
  if (symbol->code) return symbol->code;
  RecordWriter w = {.module = module, .self = symbol->value, .literal = true};
  put_type(&w, LLVMGlobalGetValueType(symbol->value));
  put(&w, LLVMGetFunctionCallConv(symbol->value));
  put_attributes(&w, symbol->value, LLVMCountParams(symbol->value));
  put_function_body(&w, symbol->value);
  return symbol->code = finish(&w);
}

static const Record *content_to_depth(IrModule *module, Symbol *symbol, uint32_t depth) {
  if (symbol->content[depth]) return symbol->content[depth];
  RecordWriter w = {.module = module, .by_content = true, .content_depth = depth};
  put_type(&w, LLVMTypeOf(symbol->value));
  put(&w, LLVMGetThreadLocalMode(symbol->value));
  put_value(&w, LLVMGetInitializer(symbol->value));
  return symbol->content[depth] = finish(&w);
}

const Record *record_content(IrModule *module, Symbol *symbol) {
  return content_to_depth(module, symbol, CONTENT_DEPTH);
}

const Record *record_value(IrModule *module, LLVMValueRef value) {
  RecordWriter w = {.module = module};
  put_value(&w, value);
  return finish(&w);
}

const Record *record_type(IrModule *module, LLVMTypeRef type) {
  RecordWriter w = {.module = module};
  put_type(&w, type);
  return finish(&w);
}

bool record_equal(const Record *a, const Record *b) {
  return a == b || (a->hash.words[0] == b->hash.words[0] && a->word_count == b->word_count &&
                    memcmp(a->words, b->words, a->word_count * sizeof(uint64_t)) == 0);
}
