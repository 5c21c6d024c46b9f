#include "ir/deallocation.h"

#include "support/vec.h"

static bool deallocates(const Inst *inst, bool follows_llvm_23) {
  const Call *call = inst->call;
  if (!call) return false;
  const Function *callee = call->function;
  if ((call->attrs.flags | (callee ? callee->attrs.flags : 0)) & FN_NOFREE) return false;
  return follows_llvm_23 || call->attrs.alloc_kind || (callee && (callee->libcall || callee->attrs.alloc_kind));
}

bool ir_may_deallocate(const Function *f, bool follows_llvm_23) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (deallocates(inst, follows_llvm_23)) return true;
  return false;
}

const bool *ir_may_follow_deallocation(Arena *arena, const Function *f, bool follows_llvm_23) {
  bool *follows = ARENA_ARRAY(arena, bool, f->reg_count);
  VEC(const Inst *) work = {0};
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (deallocates(inst, follows_llvm_23)) VEC_PUSH(arena, &work, inst);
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
