/* The digest errs on the side of too much. A check learns of a symbol by a reference to it, as the counterpart of one
 * in the other module, or as a user of an internal symbol, and the search follows all three from every symbol. */
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/digests.h"
#include "ir/llvm/metadata.h"
#include "support/hash.h"

/* Beyond this much work for one pair, the digest is that of both modules whole, which is computed once. */
enum { MOST_EDGES = 4000 };

typedef struct {
  Side side;
  Symbol *symbol;
} SymbolNode;

typedef struct {
  Arena arena;
  IrModule *modules[SIDE_COUNT];
  VEC(SymbolNode) nodes;
  Map seen;
  uint32_t edges;
} SymbolSearch;

static void add_digest(IrFingerprint *hash, IrFingerprint other) {
  fingerprint_add(hash, other.words[0]);
  fingerprint_add(hash, other.words[1]);
}

static void add_bytes(IrFingerprint *hash, const char *bytes, size_t size) {
  fingerprint_add(hash, hash_bytes(0, bytes, size));
}

static void add_properties(IrFingerprint *hash, Properties properties) {
  VEC_EACH (property, &properties) {
    fingerprint_add(hash, hash_add(hash_add(hash_text(property->name), property->kind), property->index));
    fingerprint_add(hash, hash_add(property->text ? hash_text(property->text) : 0, property->number));
    if (property->record) add_digest(hash, property->record->hash);
  }
}

static void add_symbol(IrFingerprint *hash, IrModule *module, Symbol *symbol) {
  fingerprint_add(hash, hash_text(symbol->name));
  fingerprint_add(hash, symbol_usage(symbol));
  fingerprint_add(hash, LLVMGetFirstUse(symbol->value) != NULL);
  fingerprint_add(hash, LLVMGetUnnamedAddress(symbol->value));
  Arena arena = {0};
  add_properties(hash, properties_of_name(&arena, symbol));
  if (LLVMIsAFunction(symbol->value) || LLVMIsAGlobalVariable(symbol->value))
    add_properties(hash, properties_of_object(module, symbol));
  arena_free(&arena);
  add_digest(hash, record_interface(module, symbol)->hash);
  add_digest(hash, record_body(module, symbol)->hash);
}

static void add_value_name(IrFingerprint *hash, LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  add_bytes(hash, name, length);
}

static void add_origin(IrFingerprint *hash, LLVMValueRef value) {
  unsigned length = 0, line = LLVMGetDebugLocLine(value);
  const char *file = line ? LLVMGetDebugLocFilename(value, &length) : NULL;
  fingerprint_add(hash, line);
  add_bytes(hash, file, length);
}

/* Records leave out the names and source lines that a report shows. */
static void add_wording(IrFingerprint *hash, LLVMValueRef function) {
  add_origin(hash, function);
  for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param))
    add_value_name(hash, param);
  EACH_INSTRUCTION (inst, function) {
    if (!LLVMGetPreviousInstruction(inst)) add_value_name(hash, LLVMBasicBlockAsValue(LLVMGetInstructionParent(inst)));
    add_value_name(hash, inst);
    add_origin(hash, inst);
  }
}

/* Nodes are numbered as they are met, so cycles end. Debug information is not entered. */
static void add_named_metadata(IrFingerprint *hash, IrModule *module, const char *name) {
  Arena arena = {0};
  VEC(LLVMValueRef) nodes = {0};
  Map numbers = {0};
  nodes.count = nodes.capacity = LLVMGetNamedMetadataNumOperands(module->llvm, name);
  if (!nodes.count) return;
  nodes.items = ARENA_ARRAY(&arena, LLVMValueRef, nodes.count);
  LLVMGetNamedMetadataOperands(module->llvm, name, nodes.items);
  fingerprint_add(hash, hash_text(name));
  for (uint32_t i = 0; i < nodes.count; i++) {
    LLVMValueRef node = nodes.items[i];
    const char *text = metadata_string(&arena, node);
    if (LLVMIsAConstant(node)) text = take_text(&arena, native_print_name(module->native, node));
    fingerprint_add(hash, text ? hash_text(text) : 0);
    uint32_t count = 0;
    LLVMValueRef *operands = !text && metadata_is_tuple(node) ? metadata_operands(&arena, node, &count) : NULL;
    for (uint32_t k = 0; k < count; k++) {
      if (operands[k] && !map_get(&numbers, (uintptr_t)operands[k])) {
        VEC_PUSH(&arena, &nodes, operands[k]);
        map_put(&arena, &numbers, (uintptr_t)operands[k], nodes.count);
      }
      fingerprint_add(hash, map_get(&numbers, (uintptr_t)operands[k]));
    }
  }
  arena_free(&arena);
}

static void add_header(IrFingerprint *hash, IrModule *module) {
  size_t length;
  const char *assembly = LLVMGetModuleInlineAsm(module->llvm, &length);
  add_bytes(hash, assembly, length);
  fingerprint_add(hash, hash_text(LLVMGetDataLayoutStr(module->llvm)));
  fingerprint_add(hash, hash_text(LLVMGetTarget(module->llvm)));
  for (LLVMNamedMDNodeRef list = LLVMGetFirstNamedMetadata(module->llvm); list; list = LLVMGetNextNamedMetadata(list))
    add_named_metadata(hash, module, LLVMGetNamedMetadataName(list, &length));
}

static bool is_new(SymbolSearch *search, const void *object) {
  search->edges++;
  if (!object || map_get(&search->seen, (uintptr_t)object)) return false;
  map_put(&search->arena, &search->seen, (uintptr_t)object, 1);
  return true;
}

static void reach(SymbolSearch *search, Side side, Symbol *symbol) {
  if (is_new(search, symbol)) VEC_PUSH(&search->arena, &search->nodes, (SymbolNode){side, symbol});
}

static void reach_references(SymbolSearch *search, Side side, const Record *record) {
  for (uint32_t i = 0; i < record->reference_count; i++)
    reach(search, side, record->references[i]);
}

static void reach_users(SymbolSearch *search, Side side, const Symbol *symbol) {
  VEC(LLVMValueRef) used = {0}; /* the symbol, and the constants that are made of it */
  VEC_PUSH(&search->arena, &used, symbol->value);
  while (used.count) {
    LLVMValueRef value = VEC_POP(&used);
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && search->edges <= MOST_EDGES; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAInstruction(user)) user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
      if (LLVMIsAGlobalValue(user))
        reach(search, side, module_symbol(search->modules[side], user));
      else if (is_new(search, user))
        VEC_PUSH(&search->arena, &used, user);
    }
  }
}

static Symbol *counterpart_of(IrModule *const *modules, SymbolNode node) {
  return (node.side == SIDE_SOURCE ? symbol_counterpart : symbol_origin)(modules[SIDE_SOURCE], modules[SIDE_TARGET],
                                                                         node.symbol);
}

static void reach_neighbours(SymbolSearch *search, SymbolNode node) {
  IrModule *module = search->modules[node.side], *other = search->modules[!node.side];
  reach_references(search, node.side, record_interface(module, node.symbol));
  reach_references(search, node.side, record_body(module, node.symbol));
  reach(search, !node.side, module_symbol_named(other, node.symbol->name));
  reach(search, !node.side, counterpart_of(search->modules, node));
  if (symbol_is_internal(node.symbol)) reach_users(search, node.side, node.symbol);
}

static IrFingerprint whole_modules(IrSurroundingsCache *cache, IrModule *const *modules) {
  for (Side side = 0; side < SIDE_COUNT && !cache->has_whole; side++) {
    fingerprint_add(&cache->whole, modules[side]->symbol_count);
    for (uint32_t i = 0; i < modules[side]->symbol_count; i++)
      add_symbol(&cache->whole, modules[side], &modules[side]->symbols[i]);
  }
  cache->has_whole = true;
  return cache->whole;
}

IrFingerprint ir_surroundings(IrSurroundingsCache *cache, IrHandle source, IrHandle target) {
  SymbolSearch search = {.modules = {source.module, target.module}};
  if (cache->modules[SIDE_SOURCE] != source.module || cache->modules[SIDE_TARGET] != target.module) {
    *cache = (IrSurroundingsCache){.modules = {source.module, target.module}};
    add_header(&cache->header, source.module);
    add_header(&cache->header, target.module);
  }
  IrFingerprint hash = cache->header;
  fingerprint_add(&hash, source.module == target.module);
  const IrHandle roots[SIDE_COUNT] = {source, target};
  for (Side side = 0; side < SIDE_COUNT; side++) {
    fingerprint_add(&hash, hash_text(roots[side].name));
    add_wording(&hash, roots[side].function);
    reach(&search, side, module_symbol(roots[side].module, roots[side].function));
  }
  for (uint32_t i = 0; i < search.nodes.count && search.edges <= MOST_EDGES; i++) {
    SymbolNode node = search.nodes.items[i];
    fingerprint_add(&hash, node.side);
    add_symbol(&hash, search.modules[node.side], node.symbol);
    const Symbol *counterpart = counterpart_of(search.modules, node);
    fingerprint_add(&hash, counterpart ? hash_text(counterpart->name) : 0);
    reach_neighbours(&search, node);
  }
  if (search.edges > MOST_EDGES) add_digest(&hash, whole_modules(cache, search.modules));
  arena_free(&search.arena);
  return hash;
}
