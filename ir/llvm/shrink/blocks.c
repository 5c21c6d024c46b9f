/* Putting a function's blocks in order after its branches were cut. */
#include "ir/llvm/shrink/draft.h"

typedef VEC(LLVMBasicBlockRef) Blocks;

static Map reachable(Arena *arena, LLVMValueRef function) {
  Map seen = {0};
  Blocks waiting = {0};
  VEC_PUSH(arena, &waiting, LLVMGetEntryBasicBlock(function));
  while (waiting.count) {
    LLVMBasicBlockRef block = VEC_POP(&waiting);
    if (map_get(&seen, (uintptr_t)block)) continue;
    map_put(arena, &seen, (uintptr_t)block, 1);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
      VEC_PUSH(arena, &waiting, LLVMGetSuccessor(end, i));
  }
  return seen;
}

/* A block loses all its edges to another, or all but one. */
static unsigned edges(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(from);
  unsigned count = 0;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
    count += LLVMGetSuccessor(end, i) == to;
  return count;
}

/* The C API cannot remove an entry, so the phi is made again. */
static void prune_phi(DraftModule *draft, LLVMValueRef phi, const Map *live) {
  Values values = {0};
  Blocks blocks = {0};
  Map kept = {0};
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    uint64_t count = map_get(&kept, (uintptr_t)from);
    if (!map_get(live, (uintptr_t)from) || count == edges(from, LLVMGetInstructionParent(phi))) continue;
    map_put(draft->arena, &kept, (uintptr_t)from, count + 1);
    VEC_PUSH(draft->arena, &values, LLVMGetIncomingValue(phi, i));
    VEC_PUSH(draft->arena, &blocks, from);
  }
  if (values.count == LLVMCountIncoming(phi)) return;
  if (values.count == 1 && values.items[0] != phi) {
    draft_replace(phi, values.items[0]);
    return;
  }
  size_t length;
  const char *name = arena_strdup(draft->arena, LLVMGetValueName2(phi, &length));
  LLVMPositionBuilderBefore(draft->builder, phi);
  LLVMValueRef smaller = LLVMBuildPhi(draft->builder, LLVMTypeOf(phi), "");
  LLVMAddIncoming(smaller, values.items, blocks.items, values.count);
  draft_replace(phi, smaller);
  LLVMSetValueName2(smaller, name, length);
}

/* The block that only this one leads to, if it can be appended to it. */
static LLVMBasicBlockRef sequel(LLVMBasicBlockRef block) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  if (!LLVMIsABranchInst(end) || LLVMIsConditional(end)) return NULL;
  LLVMBasicBlockRef next = LLVMGetSuccessor(end, 0);
  bool alone = !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next)));
  return alone && next != block && !LLVMIsAPHINode(LLVMGetFirstInstruction(next)) ? next : NULL;
}

static void append(DraftModule *draft, LLVMBasicBlockRef block, LLVMBasicBlockRef next) {
  draft_replace(LLVMGetBasicBlockTerminator(block), NULL);
  LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(next), LLVMBasicBlockAsValue(block)); /* in its successors' phis */
  LLVMPositionBuilderAtEnd(draft->builder, block);
  for (LLVMValueRef inst; (inst = LLVMGetFirstInstruction(next));) {
    size_t length;
    const char *name = arena_strdup(draft->arena, LLVMGetValueName2(inst, &length));
    LLVMInstructionRemoveFromParent(inst);
    LLVMInsertIntoBuilderWithName(draft->builder, inst, name);
  }
  LLVMDeleteBasicBlock(next);
}

void draft_tidy_blocks(DraftModule *draft, LLVMValueRef function) {
  Map live = reachable(draft->arena, function);
  Values all = draft_instructions(draft->arena, function), dead = {0};
  VEC_EACH (inst, &all) {
    if (!map_get(&live, (uintptr_t)LLVMGetInstructionParent(*inst)))
      VEC_PUSH(draft->arena, &dead, *inst);
    else if (LLVMIsAPHINode(*inst))
      prune_phi(draft, *inst, &live);
  }
  VEC_EACH (inst, &dead)
    draft_replace(*inst, LLVMGetFirstUse(*inst) ? LLVMGetPoison(LLVMTypeOf(*inst)) : NULL);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function), next; block; block = next) {
    next = LLVMGetNextBasicBlock(block);
    if (!LLVMGetFirstInstruction(block)) LLVMDeleteBasicBlock(block);
  }
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
    while (sequel(block))
      append(draft, block, sequel(block));
}
