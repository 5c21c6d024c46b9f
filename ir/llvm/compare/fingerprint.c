/* A symbol's fingerprint covers all that it reaches. Tarjan's algorithm finds the cycles, so that each symbol is hashed
 * once: a cycle's members share a sum, which does not depend on where the search entered. */
#include "ir/llvm/compare/record.h"
#include "support/hash.h"
#include "support/util.h"

typedef struct {
  Symbol *symbol;
  uint32_t next;
} SccFrame;

typedef struct {
  Arena arena;
  IrModule *module;
  VEC(SccFrame) path;
  VEC(Symbol *) open;
  uint32_t visits;
} SccSearch;

/* The initialiser of a variable that may be written has no bearing on a verdict. */
static Symbol *successor(IrModule *module, Symbol *symbol, uint32_t index) {
  const Record *record = record_interface(module, symbol);
  if (index >= record->reference_count && symbol->handle.function) {
    index -= record->reference_count;
    record = record_body(module, symbol);
  }
  return index < record->reference_count ? record->references[index] : NULL;
}

static void absorb(IrFingerprint *hash, IrFingerprint other) {
  fingerprint_add(hash, other.words[0]);
  fingerprint_add(hash, other.words[1]);
}

static void close_component(SccSearch *search, const Symbol *root) {
  uint32_t first = search->open.count - 1;
  while (search->open.items[first] != root)
    first--;
  IrFingerprint sum = {0};
  for (uint32_t i = first; i < search->open.count; i++) {
    Symbol *symbol = search->open.items[i], *next;
    IrFingerprint hash = record_interface(search->module, symbol)->hash;
    if (symbol->handle.function) absorb(&hash, record_body(search->module, symbol)->hash);
    for (uint32_t k = 0; (next = successor(search->module, symbol, k)); k++)
      absorb(&hash, next->hashed ? next->fingerprint : (IrFingerprint){0});
    symbol->fingerprint = hash;
    fingerprint_add(&hash, first + 1 < search->open.count ? hash_text(symbol->name) : 0);
    sum.words[0] += hash.words[0];
    sum.words[1] += hash.words[1];
  }
  while (search->open.count > first) {
    Symbol *symbol = VEC_POP(&search->open);
    absorb(&symbol->fingerprint, sum);
    symbol->hashed = true;
  }
}

static void enter(SccSearch *search, Symbol *symbol) {
  symbol->visit = symbol->low = ++search->visits;
  VEC_PUSH(&search->arena, &search->path, (SccFrame){symbol, 0});
  VEC_PUSH(&search->arena, &search->open, symbol);
}

IrFingerprint ir_fingerprint(IrHandle function) {
  SccSearch search = {.module = function.module};
  Symbol *root = module_symbol(function.module, function.function);
  if (!root->hashed) enter(&search, root);
  while (search.path.count) {
    SccFrame *top = &VEC_LAST(&search.path);
    Symbol *symbol = top->symbol, *next = successor(search.module, symbol, top->next);
    if (!next) {
      search.path.count--;
      if (symbol->low == symbol->visit) close_component(&search, symbol);
    } else if (!next->visit) {
      enter(&search, next);
    } else {
      if (!next->hashed) symbol->low = min_u32(symbol->low, next->low);
      top->next++;
    }
  }
  arena_free(&search.arena);
  IrFingerprint hash = root->fingerprint;
  fingerprint_add(&hash, hash_text(LLVMGetDataLayoutStr(function.module->llvm)));
  fingerprint_add(&hash, hash_text(LLVMGetTarget(function.module->llvm)));
  return hash;
}
