/* Callees are compared by their declarations; their bodies are pairs of their own. */
#include <string.h>

#include "ir/llvm/compare/record.h"
#include "ir/llvm/relation/native_edit.h"

typedef struct {
  Symbol *symbol;
  uint32_t from; /* the step that led here, plus one */
} VisitedSymbol;

typedef struct {
  Arena arena;
  VEC(VisitedSymbol) steps;
  Map seen;
} IdentitySearch;

static void reach(IdentitySearch *search, const Record *record, uint32_t from) {
  for (uint32_t i = 0; i < record->reference_count; i++) {
    Symbol *symbol = record->references[i];
    if (map_get(&search->seen, (uintptr_t)symbol)) continue;
    map_put(&search->arena, &search->seen, (uintptr_t)symbol, 1);
    VEC_PUSH(&search->arena, &search->steps, (VisitedSymbol){symbol, from});
  }
}

static void remember(Symbol *symbol, const IrModule *other, bool same) {
  symbol->compared_with = other->serial;
  symbol->same = same;
}

/* Whether all that the two records reach is the same in both modules. Outcomes are remembered, so that a large table
 * is compared once however many functions use it. */
static bool same_globals(IrModule *source, IrModule *target, const Record *interface, const Record *body) {
  IdentitySearch search = {0};
  reach(&search, interface, 0);
  reach(&search, body, 0);
  uint32_t differing = 0;
  for (uint32_t i = 0; i < search.steps.count && !differing; i++) {
    Symbol *symbol = search.steps.items[i].symbol, *other = module_symbol_named(target, symbol->name);
    if (symbol->compared_with == target->serial)
      differing = symbol->same ? 0 : i + 1;
    else if (other && record_equal(record_interface(source, symbol), record_interface(target, other)))
      reach(&search, symbol->interface, i + 1);
    else
      differing = i + 1;
  }
  for (uint32_t i = differing; i; i = search.steps.items[i - 1].from)
    remember(search.steps.items[i - 1].symbol, target, false);
  for (uint32_t i = 0; i < search.steps.count && !differing; i++)
    remember(search.steps.items[i].symbol, target, true);
  arena_free(&search.arena);
  return !differing;
}

uint32_t ir_instruction_count(IrHandle function) {
  uint32_t count = 0;
  EACH_INSTRUCTION (inst, (LLVMValueRef)function.function)
    count++;
  return count;
}

uint32_t ir_block_count(IrHandle function) { return LLVMCountBasicBlocks(function.function); }

/* Most pairs that differ do so here, which saves making their records. */
static bool same_outline(IrHandle first, IrHandle second) {
  LLVMBasicBlockRef a = LLVMGetFirstBasicBlock(first.function), b = LLVMGetFirstBasicBlock(second.function);
  for (; a && b; a = LLVMGetNextBasicBlock(a), b = LLVMGetNextBasicBlock(b)) {
    LLVMValueRef x = LLVMGetFirstInstruction(a), y = LLVMGetFirstInstruction(b);
    for (; x && y; x = LLVMGetNextInstruction(x), y = LLVMGetNextInstruction(y))
      if (LLVMGetInstructionOpcode(x) != LLVMGetInstructionOpcode(y) || native_flags(x).all != native_flags(y).all)
        return false;
    if (x || y) return false;
  }
  return !a && !b;
}

bool ir_identical(IrHandle source, IrHandle target) {
  IrModule *a = source.module, *b = target.module;
  if (!same_outline(source, target) || strcmp(LLVMGetDataLayoutStr(a->llvm), LLVMGetDataLayoutStr(b->llvm)) != 0 ||
      strcmp(LLVMGetTarget(a->llvm), LLVMGetTarget(b->llvm)) != 0)
    return false;
  Symbol *f = module_symbol(a, source.function), *g = module_symbol(b, target.function);
  return record_equal(record_interface(a, f), record_interface(b, g)) &&
         record_equal(record_body(a, f), record_body(b, g)) && (a == b || same_globals(a, b, f->interface, f->body));
}

bool ir_same_code(IrHandle a, IrHandle b) {
  if (a.function == b.function) return true;
  return same_outline(a, b) && record_equal(record_code(a.module, module_symbol(a.module, a.function)),
                                            record_code(b.module, module_symbol(b.module, b.function)));
}

bool ir_may_loop(IrHandle function) {
  if (native_calls_returns_twice(function.function)) return true;
  Arena arena = {0};
  Map seen = {0};
  bool goes_back = false;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function.function); block && !goes_back;
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    map_put(&arena, &seen, (uintptr_t)block, 1);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
      goes_back |= map_get(&seen, (uintptr_t)LLVMGetSuccessor(last, i)) != 0;
  }
  arena_free(&arena);
  return goes_back;
}
