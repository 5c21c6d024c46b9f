/* With --exact-copies, a load and a store keep the pointers in the bytes that they move. That is accepted in place of
 * a memcpy, whose bytes have no type. The LangRef does not say that an integer carries a pointer's provenance, so it is
 * not accepted in place of a load and a store of the other kind. */
#include "ir/sem/memory/access.h"
#include "validator/obligations/obligations.h"

typedef enum { MOVES_BYTES, MOVES_INTEGERS, MOVES_POINTERS } Moves;

static Moves moves_of(const Access *access) {
  const Inst *inst = access->inst;
  if (inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return MOVES_BYTES;
  const Type *type = inst->opcode == INST_LOAD ? inst->type : inst->operands[0]->type;
  if (type->kind > TYPE_VECTOR) return MOVES_BYTES;
  return type_scalar(type)->kind == TYPE_POINTER ? MOVES_POINTERS : MOVES_INTEGERS;
}

static bool is_other_kind(const Access *own, const Access *access) {
  return own->writes == access->writes && moves_of(own) != MOVES_BYTES && moves_of(own) != moves_of(access);
}

/* The source makes the access too, but only with the other kind of type. */
static Term is_retyped(Obligations *o, const Access *access) {
  Smt *s = o->smt;
  Term retyped = smt_bool(s, false), alike = retyped;
  VEC_EACH (own, &o->source->accesses)
    if (!own->possible && is_other_kind(own, access)) retyped = smt_or(s, retyped, accesses_overlap(s, own, access));
  VEC_EACH (own, &o->source->accesses) {
    if (smt_is_false(s, retyped) || own->possible || own->writes != access->writes || is_other_kind(own, access))
      continue;
    bool is_same = own->at.block == access->at.block && own->at.offset == access->at.offset;
    alike = smt_or(s, alike, is_same ? own->at.when : accesses_overlap(s, own, access));
  }
  return smt_and(s, retyped, smt_not(s, alike));
}

static const Inst *definition(const Function *function, const Operand *operand) {
  for (uint32_t b = 0; operand->kind == OPERAND_REGISTER && b < function->block_count; b++) {
    const Block *block = &function->blocks[b];
    uint32_t index = operand->reg - block->insts[0].reg;
    if (index < block->inst_count) return &block->insts[index];
  }
  return NULL;
}

/* The two sides' locals cannot be compared by place. So the source must have a memcpy of a local, or a copy from a
 * local of the same kind as this load, and no copy of the other kind. */
static bool is_retyped_from_local(Obligations *o, const Access *load, bool to_local) {
  Map local_loads = {0};
  bool has_precedent = false;
  VEC_EACH (own, &o->source->accesses) {
    bool is_local = own->at.local != NO_LOCAL;
    if (own->possible || (to_local && !is_local)) continue;
    if (is_local && !own->writes) map_put(o->arena, &local_loads, (uintptr_t)own->inst, 1);
    has_precedent |= is_local && own->inst->call;
    if (own->inst->opcode != INST_STORE) continue;
    const Inst *stored = definition(own->frame->cfg->function, own->inst->operands[0]);
    if (!stored || stored->opcode != INST_LOAD || !map_get(&local_loads, (uintptr_t)stored)) continue;
    if (moves_of(own) != moves_of(load)) return true;
    has_precedent = true;
  }
  return !has_precedent;
}

void obligations_of_short_copies(Obligations *o) {
  Smt *s = o->smt;
  VEC_EACH (copy, &o->target->short_copies) {
    bool from_local = copy->load.at.local != NO_LOCAL, to_local = copy->store.at.local != NO_LOCAL;
    Term retyped = smt_bool(s, false);
    if (!from_local) retyped = is_retyped(o, &copy->load);
    if (!to_local) retyped = smt_or(s, retyped, is_retyped(o, &copy->store));
    /* A store elsewhere tells of the load's kind too, unless there is a cast between them. */
    bool is_told = !to_local && moves_of(&copy->load) == moves_of(&copy->store);
    if (from_local && !is_told && is_retyped_from_local(o, &copy->load, to_local)) retyped = copy->store.at.when;
    obligations_add_unsure(o, retyped, "a pointer that is copied as an integer, or the reverse");
  }
}
