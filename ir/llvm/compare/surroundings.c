/* The digest errs on the side of too much. A check learns of a symbol by a reference to it, as the counterpart of one
 * in the other module, or as a user of an internal symbol, and the search follows all three from every symbol. */
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/digests.h"
#include "ir/llvm/metadata.h"
#include "support/hash.h"

static void add_digest(IrFingerprint *hash, IrFingerprint other) {
  digest_add(hash, other.words[0]);
  digest_add(hash, other.words[1]);
}

static void add_bytes(IrFingerprint *hash, const char *bytes, size_t size) {
  digest_add(hash, hash_bytes(0, bytes, size));
}

static void add_properties(IrFingerprint *hash, Properties properties) {
  VEC_EACH (property, &properties) {
    digest_add(hash, hash_add(hash_add(hash_text(property->name), property->kind), property->index));
    digest_add(hash, hash_add(property->text ? hash_text(property->text) : 0, property->number));
    if (property->record) add_digest(hash, property->record->hash);
  }
}

static void add_symbol(IrFingerprint *hash, IrModule *module, Symbol *symbol) {
  digest_add(hash, hash_text(symbol->name));
  digest_add(hash, symbol_usage(symbol));
  digest_add(hash, LLVMGetFirstUse(symbol->value) != NULL);
  digest_add(hash, LLVMGetUnnamedAddress(symbol->value));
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
  digest_add(hash, line);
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
  digest_add(hash, hash_text(name));
  for (uint32_t i = 0; i < nodes.count; i++) {
    LLVMValueRef node = nodes.items[i];
    const char *text = metadata_string(&arena, node);
    if (LLVMIsAConstant(node)) text = take_text(&arena, native_print_name(module->native, node));
    digest_add(hash, text ? hash_text(text) : 0);
    uint32_t count = 0;
    LLVMValueRef *operands = !text && metadata_is_tuple(node) ? metadata_operands(&arena, node, &count) : NULL;
    for (uint32_t k = 0; k < count; k++) {
      if (operands[k] && !map_get(&numbers, (uintptr_t)operands[k])) {
        VEC_PUSH(&arena, &nodes, operands[k]);
        map_put(&arena, &numbers, (uintptr_t)operands[k], nodes.count);
      }
      digest_add(hash, map_get(&numbers, (uintptr_t)operands[k]));
    }
  }
  arena_free(&arena);
}

static void add_header(IrFingerprint *hash, IrModule *module) {
  size_t length;
  const char *assembly = LLVMGetModuleInlineAsm(module->llvm, &length);
  add_bytes(hash, assembly, length);
  digest_add(hash, hash_text(LLVMGetDataLayoutStr(module->llvm)));
  digest_add(hash, hash_text(LLVMGetTarget(module->llvm)));
  for (LLVMNamedMDNodeRef list = LLVMGetFirstNamedMetadata(module->llvm); list; list = LLVMGetNextNamedMetadata(list))
    add_named_metadata(hash, module, LLVMGetNamedMetadataName(list, &length));
}

/* A node is a symbol's address, with the side in its lowest bit. */
static uintptr_t node_of(Side side, const Symbol *symbol) { return (uintptr_t)symbol | side; }

static void reach(Merkle *merkle, Side side, const Symbol *symbol) {
  if (symbol) merkle_refer(merkle, node_of(side, symbol));
}

static void reach_references(Merkle *merkle, Side side, const Record *record) {
  for (uint32_t i = 0; i < record->reference_count; i++)
    reach(merkle, side, record->references[i]);
}

static void reach_users(Merkle *merkle, Side side, IrModule *module, const Symbol *symbol) {
  Arena arena = {0};
  Map seen = {0};
  VEC(LLVMValueRef) used = {0}; /* the symbol, and the constants that are made of it */
  VEC_PUSH(&arena, &used, symbol->value);
  while (used.count) {
    LLVMValueRef value = VEC_POP(&used);
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAInstruction(user)) user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
      if (map_get(&seen, (uintptr_t)user)) continue;
      map_put(&arena, &seen, (uintptr_t)user, 1);
      if (LLVMIsAGlobalValue(user))
        reach(merkle, side, module_symbol(module, user));
      else
        VEC_PUSH(&arena, &used, user);
    }
  }
  arena_free(&arena);
}

static void describe_symbol(Merkle *merkle, void *context, uintptr_t node) {
  IrModule **modules = ((IrSurroundingsCache *)context)->modules;
  Side side = node & 1;
  Symbol *symbol = (Symbol *)(node - side);
  IrModule *module = modules[side];
  const Symbol *counterpart =
      (side == SIDE_SOURCE ? symbol_counterpart : symbol_origin)(modules[SIDE_SOURCE], modules[SIDE_TARGET], symbol);
  IrFingerprint hash = {0};
  add_symbol(&hash, module, symbol);
  /* A variable may not be split if a constructor that changed reaches it. No reference need lead back to that one. */
  if (side == SIDE_SOURCE && LLVMIsAGlobalVariable(symbol->value) && symbol_usage(symbol) == USAGE_WRITTEN)
    digest_add(&hash, structors_changed_around(module, modules[SIDE_TARGET], symbol));
  merkle_add(merkle, hash.words);
  merkle_add(merkle, (uint64_t[]){side, counterpart ? hash_text(counterpart->name) : 0});

  reach_references(merkle, side, record_interface(module, symbol));
  reach_references(merkle, side, record_body(module, symbol));
  reach(merkle, !side, module_symbol_named(modules[!side], symbol->name));
  reach(merkle, !side, counterpart);
  if (symbol_is_internal(symbol)) reach_users(merkle, side, module, symbol);
}

IrFingerprint ir_surroundings(IrSurroundingsCache *cache, IrHandle source, IrHandle target) {
  if (cache->modules[SIDE_SOURCE] != source.module || cache->modules[SIDE_TARGET] != target.module) {
    *cache = (IrSurroundingsCache){.arena = cache->arena, .modules = {source.module, target.module}};
    cache->symbols = merkle_new(cache->arena, describe_symbol, cache);
    add_header(&cache->header, source.module);
    add_header(&cache->header, target.module);
  }
  IrFingerprint hash = cache->header;
  digest_add(&hash, source.module == target.module);
  const IrHandle roots[SIDE_COUNT] = {source, target};
  for (Side side = 0; side < SIDE_COUNT; side++) {
    add_wording(&hash, roots[side].function);
    Digest reached =
        merkle_digest(cache->symbols, node_of(side, module_symbol(roots[side].module, roots[side].function)));
    add_digest(&hash, (IrFingerprint){{reached.words[0], reached.words[1]}});
  }
  return hash;
}
