/* Calls that return twice. C11 7.13.2.1: the second return comes from a longjmp in some later call. Memory is then as
 * that call left it, but a local that is not volatile and has changed since the setjmp is indeterminate.
 *
 * At every later call both sides have the same memory, since no store may be left over one. So the goal after the
 * setjmp stands for each of its returns, if it knows nothing of memory, nor of which allocas are alive or captured.
 * Registers keep their values. So do the source's slices, which is one of the values that they may have. The target
 * has no such choice, and so must have no slices. */
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

bool setjmp_can_be_checked(Proof *p) {
  bool has_scopes = false;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Function *f = p->pair->functions[side];
    for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
        p->returns_twice |= inst_returns_twice(inst);
        has_scopes |= inst->noalias.count > 0;
      }
  }
  if (!p->returns_twice) return true;
  /* A longjmp makes a loop, which nothing shows to end. */
  uint32_t gained = p->pair->functions[SIDE_TARGET]->attrs.flags & ~p->pair->functions[SIDE_SOURCE]->attrs.flags;
  if (gained & (FN_WILLRETURN | FN_MUSTPROGRESS)) return false;
  /* Which accesses a scope relates goes by the edges between blocks, and a longjmp takes none. */
  return !has_scopes && !p->given.slices[SIDE_TARGET].count;
}

void setjmp_forget_state(Proof *p, Goal *goal) {
  goal->sides[SIDE_SOURCE].memory = goal->sides[SIDE_TARGET].memory = graph_variable(p->graph, NULL, true);
  const Block *entry = p->pair->functions[SIDE_SOURCE]->blocks;
  for (const Inst *inst = entry->insts; inst < entry->insts + entry->inst_count; inst++)
    if (inst_class(inst) == CLASS_ALLOCA)
      registers_set(p->arena, &goal->sides[SIDE_SOURCE].registers, life_register(p, p->allocas[SIDE_SOURCE][inst->reg]),
                    NO_NODE);
}
