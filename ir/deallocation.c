#include "ir/deallocation.h"

#include "ir/each.h"
#include "support/map.h"
#include "support/vec.h"

typedef VEC(const Inst *) InstWork;

static bool is_deallocator(const Function *f) {
  return f && !(f->attrs.flags & FN_NOFREE) && (f->libcall || f->attrs.alloc_kind);
}

static bool knows_deallocator(const Pair *pair) {
  for (uint32_t i = 0; i < pair->global_count; i++)
    if (is_deallocator(pair->globals[i]->sides[SIDE_SOURCE].function)) return true;
  return false;
}

static bool deallocates(const Pair *pair, const Inst *inst) {
  const Call *call = inst->call;
  if (!call) return pair->follows_llvm_23 && order_releases(inst->order);
  const Function *callee = call->function;
  if ((call->attrs.flags | (callee ? callee->attrs.flags : 0)) & FN_NOFREE) return false;
  if (pair->follows_llvm_23 || call->attrs.alloc_kind) return true;
  return callee ? is_deallocator(callee) : call->callee->kind != OPERAND_ASM && knows_deallocator(pair);
}

bool ir_may_deallocate(const Pair *pair, const Function *f) {
  EACH_INST (inst, f)
    if (deallocates(pair, inst)) return true;
  return false;
}

bool ir_may_deallocate_within(Arena *arena, const Pair *pair, const Function *f) {
  VEC(const Function *) work = {0};
  Map seen = {0};
  VEC_PUSH(arena, &work, f);
  while (work.count) {
    const Function *body = VEC_POP(&work);
    EACH_INST (inst, body) {
      if (deallocates(pair, inst)) return true;
      const Function *callee = inst->call ? inst->call->function : NULL;
      if (!callee || !callee->blocks || map_get(&seen, (uintptr_t)callee)) continue;
      map_put(arena, &seen, (uintptr_t)callee, 1);
      VEC_PUSH(arena, &work, callee);
    }
  }
  return false;
}

static const bool *may_follow_any(Arena *arena, const Function *f, InstWork work) {
  bool *follows = ARENA_ARRAY(arena, bool, f->reg_count);
  while (work.count) {
    const Inst *inst = VEC_POP(&work);
    bool ends_block = inst == ir_terminator(inst->parent);
    for (uint32_t i = 0; i < (ends_block ? inst->block_count : 1); i++) {
      const Inst *next = ends_block ? inst->blocks[i]->insts : inst + 1;
      if (!follows[next->reg]) VEC_PUSH(arena, &work, next);
      follows[next->reg] = true;
    }
  }
  return follows;
}

const bool *ir_may_follow_deallocation(Arena *arena, const Pair *pair, const Function *f) {
  InstWork work = {0};
  EACH_INST (inst, f)
    if (deallocates(pair, inst)) VEC_PUSH(arena, &work, inst);
  return may_follow_any(arena, f, work);
}

const bool *ir_may_follow_call(Arena *arena, const Function *f, const Inst *call) {
  InstWork work = {0};
  VEC_PUSH(arena, &work, call);
  return may_follow_any(arena, f, work);
}
