/* Liveness of the source's allocas that are kept as slices. Most are temporaries of one statement. At the head of a
 * loop they would all look equal, and it would take more walks of the loop to tell them apart. */
#include "validator/matcher/loops.h"
#include "validator/regions/operations.h"

static bool is_operand(const Inst *inst, uint32_t index, const Inst *alloca) {
  return inst->operands[index]->kind == OPERAND_REGISTER && inst->operands[index]->reg == alloca->reg;
}

static bool overwrites(const Inst *inst, const Inst *alloca) {
  if (inst->opcode != INST_STORE) return inst_is_lifetime_marker(inst) && is_operand(inst, 0, alloca);
  return is_operand(inst, 1, alloca) && inst->operands[0]->type->store_size >= inst_alloca_size(alloca);
}

static bool is_overwritten_before(const Inst *load, const Inst *alloca) {
  for (const Inst *inst = load; inst > load->parent->insts; inst--)
    if (overwrites(inst - 1, alloca)) return true;
  return false;
}

enum { BLOCK_OVERWRITES = 1, BLOCK_IS_REACHED = 2 };

static void reach(Arena *arena, Map *marks, IndexVec *work, uint32_t block) {
  if (map_get(marks, block) & BLOCK_IS_REACHED) return;
  map_put(arena, marks, block, map_get(marks, block) | BLOCK_IS_REACHED);
  VEC_PUSH(arena, work, block);
}

/* It searches backwards from the loads. */
static bool is_live(Arena *arena, const Matcher *m, const Inst *alloca, uint32_t block) {
  Map marks = {0};
  IndexVec work = {0};
  VEC_EACH (use, &m->proof->uses[SIDE_SOURCE][alloca->reg]) {
    const Inst *inst = use->inst;
    uint32_t own = inst->parent->index;
    if (inst->opcode == INST_LOAD) {
      if (!is_overwritten_before(inst, alloca)) reach(arena, &marks, &work, own);
    } else if (overwrites(inst, alloca)) {
      map_put(arena, &marks, own, map_get(&marks, own) | BLOCK_OVERWRITES);
    } else if (inst->opcode != INST_STORE) {
      return true;
    }
  }
  while (work.count) {
    uint32_t live = VEC_POP(&work);
    if (live == block) return true;
    VEC_EACH (earlier, &m->proof->cfgs[SIDE_SOURCE]->blocks[live].predecessors)
      if (!(map_get(&marks, *earlier) & BLOCK_OVERWRITES)) reach(arena, &marks, &work, *earlier);
  }
  return false;
}

void dead_slices_drop(Matcher *m, LoopShape *shape) {
  const Proof *p = m->proof;
  const Inst *at = shape->at[SIDE_SOURCE];
  uint32_t first_slice = p->pair->functions[SIDE_SOURCE]->reg_count;
  if (at != at->parent->insts + p->cfgs[SIDE_SOURCE]->blocks[at->parent->index].phi_count) return;
  Arena scratch = {0};
  VEC_EACH (v, &shape->varying) {
    if (v->side != SIDE_SOURCE || v->reg < first_slice) continue;
    const Inst *alloca = m->definitions[SIDE_SOURCE][p->given.slices[SIDE_SOURCE].items[v->reg - first_slice].alloca];
    v->is_dropped = !is_live(&scratch, m, alloca, at->parent->index);
  }
  arena_free(&scratch);
}
