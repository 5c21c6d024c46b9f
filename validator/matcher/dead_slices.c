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

typedef struct {
  bool is_always_live; /* its address is used in other ways than to load and store */
  Map live_in;         /* by block */
} AllocaLiveness;

static void mark_live(Arena *arena, AllocaLiveness *liveness, IndexVec *work, uint32_t block) {
  if (map_get(&liveness->live_in, block)) return;
  map_put(arena, &liveness->live_in, block, 1);
  VEC_PUSH(arena, work, block);
}

/* It searches backwards from the loads. */
static AllocaLiveness find_liveness(Matcher *m, const Inst *alloca) {
  AllocaLiveness liveness = {0};
  Map overwriting = {0}; /* by block */
  IndexVec work = {0};
  VEC_EACH (use, &m->proof->uses[SIDE_SOURCE][alloca->reg]) {
    const Inst *inst = use->inst;
    if (inst->opcode == INST_LOAD) {
      if (!is_overwritten_before(inst, alloca)) mark_live(m->arena, &liveness, &work, inst->parent->index);
    } else if (overwrites(inst, alloca)) {
      map_put(m->arena, &overwriting, inst->parent->index, 1);
    } else if (inst->opcode != INST_STORE) {
      return (AllocaLiveness){.is_always_live = true};
    }
  }
  while (work.count) {
    uint32_t block = VEC_POP(&work);
    VEC_EACH (earlier, &m->proof->cfgs[SIDE_SOURCE]->blocks[block].predecessors)
      if (!map_get(&overwriting, *earlier)) mark_live(m->arena, &liveness, &work, *earlier);
  }
  return liveness;
}

static bool is_live(Matcher *m, const Inst *alloca, uint32_t block) {
  AllocaLiveness *liveness = map_get_pointer(&m->alloca_liveness, alloca->reg);
  if (!liveness) {
    liveness = ARENA_NEW(m->arena, AllocaLiveness);
    *liveness = find_liveness(m, alloca);
    map_put_pointer(m->arena, &m->alloca_liveness, alloca->reg, liveness);
  }
  return liveness->is_always_live || map_get(&liveness->live_in, block);
}

void dead_slices_drop(Matcher *m, LoopShape *shape) {
  const Proof *p = m->proof;
  const Inst *at = shape->at[SIDE_SOURCE];
  uint32_t first_slice = p->pair->functions[SIDE_SOURCE]->reg_count;
  if (at != at->parent->insts + p->cfgs[SIDE_SOURCE]->blocks[at->parent->index].phi_count) return;
  VEC_EACH (v, &shape->varying) {
    if (v->side != SIDE_SOURCE || v->reg < first_slice) continue;
    const Inst *alloca = m->definitions[SIDE_SOURCE][p->given.slices[SIDE_SOURCE].items[v->reg - first_slice].alloca];
    v->is_dropped = !is_live(m, alloca, at->parent->index);
  }
}
