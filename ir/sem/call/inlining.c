/* Which calls have their callee's body run in place.
 *
 * LangRef, "Linkage Types": an *_odr or available_externally body may be inlined. But a call that stays reaches the
 * copy that the linker picks, which may be less optimised and so do more. So the target never runs such a body, and
 * the source runs it only for the calls that the target has lost. Which those are is a guess, and any guess is sound.
 */
#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/control.h"
#include "ir/sem/run.h"
#include "support/util.h"

enum { DEEPEST_CALL = 24 };

static const Global *direct_callee(const Inst *inst) {
  return inst->call && inst->call->callee->kind == OPERAND_GLOBAL ? inst->call->callee->global : NULL;
}

static uint32_t direct_calls(const Function *caller, const Global *callee) {
  uint32_t count = 0;
  for (const Block *block = caller->blocks; block < caller->blocks + caller->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      count += direct_callee(inst) == callee;
  return count;
}

static bool has_body(const Inst *inst) {
  const Function *callee = inst->call->function;
  return direct_callee(inst) && callee && callee->blocks && !callee->variadic;
}

static bool inlines_exact_body(const Exec *x, const Global *callee) {
  if (x->world->options.inline_mode == INLINE_ALL) return true;
  uint32_t remaining = direct_calls(x->pair->functions[SIDE_TARGET], callee);
  return !remaining || remaining < direct_calls(x->pair->functions[SIDE_SOURCE], callee);
}

/* The calls of `callee` in one side's function, and in the exact definitions that it runs in place. */
static InstVec call_sites(const Exec *x, Arena *arena, Side side, const Global *callee) {
  InstVec sites = {0};
  VEC(const Function *) functions = {0};
  Map seen = {0};
  VEC_PUSH(arena, &functions, x->pair->functions[side]);
  for (uint32_t i = 0; i < functions.count; i++) {
    const Function *f = functions.items[i];
    for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
        const Global *called = direct_callee(inst);
        if (called == callee) VEC_PUSH(arena, &sites, inst);
        if (!called || called->sides[side].definition != DEFINITION_EXACT || !has_body(inst)) continue;
        if (inst->call->function->handle == functions.items[0]->handle || map_get(&seen, (uintptr_t)called)) continue;
        map_put(arena, &seen, (uintptr_t)called, 1);
        if (inlines_exact_body(x, called)) VEC_PUSH(arena, &functions, inst->call->function);
      }
  }
  return sites;
}

static uint32_t operand_likeness(const Operand *a, const Operand *b) {
  if (a->kind != b->kind || a->type != b->type) return 0;
  switch (a->kind) {
  case OPERAND_BITS: return a->words[0] == b->words[0] ? 4 : 0;
  case OPERAND_GLOBAL: return a->global == b->global ? 4 : 0;
  case OPERAND_REGISTER: return a->reg == b->reg ? 3 : 2;
  default: return 4;
  }
}

static bool are_alike(const Inst *a, const Inst *b) {
  return a->opcode == b->opcode && a->type == b->type && direct_callee(a) == direct_callee(b);
}

/* How likely it is that the one call became the other. */
static uint32_t likeness(const Inst *a, const Inst *b) {
  const Block *first = a->parent, *second = b->parent;
  uint32_t score = *first->name && strcmp(first->name, second->name) == 0 ? 2 : 0;
  for (uint32_t i = 0; i < min_u32(a->operand_count, b->operand_count); i++)
    score += operand_likeness(a->operands[i], b->operands[i]);
  if (a == first->insts || b == second->insts)
    score += a == first->insts && b == second->insts;
  else
    score += are_alike(a - 1, b - 1);
  if (a->opcode == INST_CALL && b->opcode == INST_CALL) score += are_alike(a + 1, b + 1);
  return score;
}

/* Each of the target's calls, in order, stands for the likest of the source's that leaves enough for the rest. */
static bool stays(const Inst *call, InstVec source, InstVec target) {
  if (target.count >= source.count) return target.count;
  for (uint32_t k = 0, next = 0; k < target.count; k++) {
    uint32_t best = next;
    for (uint32_t i = next + 1; i + target.count - k <= source.count; i++)
      if (likeness(source.items[i], target.items[k]) > likeness(source.items[best], target.items[k])) best = i;
    if (source.items[best] == call) return true;
    next = best + 1;
  }
  return false;
}

static bool was_inlined(const Exec *x, const Inst *call) {
  Arena scratch = {0};
  InstVec target = call_sites(x, &scratch, SIDE_TARGET, direct_callee(call));
  InstVec source = target.count ? call_sites(x, &scratch, SIDE_SOURCE, direct_callee(call)) : (InstVec){0};
  bool inlined = !stays(call, source, target);
  arena_free(&scratch);
  return inlined;
}

bool call_is_inlined(Exec *x, const Inst *inst) {
  if (x->world->options.inline_mode == INLINE_NONE || !has_body(inst) || x->now->frame->depth == DEEPEST_CALL)
    return false;
  const Global *callee = direct_callee(inst);
  Definition definition = callee->sides[x->side].definition;
  if (definition < DEFINITION_EQUIVALENT) return false;
  for (const Frame *frame = x->now->frame; frame && !x->world->modes.inlines_recursion; frame = frame->caller)
    if (frame->cfg->function->handle == inst->call->function->handle) return false;
  if (definition == DEFINITION_EXACT || callee->sides[SIDE_TARGET].definition == DEFINITION_EXACT)
    return inlines_exact_body(x, callee);
  return x->side == SIDE_SOURCE && was_inlined(x, inst);
}
