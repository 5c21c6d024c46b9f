#include "validator/regions/exposure.h"

#include "validator/regions/operations.h"

typedef struct {
  uint32_t exposures;  /* ptrtoint instructions whose result is more than compared with 0 */
  bool accesses;       /* through the result of an inttoptr; or it has an address that exposes nothing */
  bool makes_pointers; /* it has an inttoptr */
  bool hands_on;       /* such a result gets into memory or a call */
} Casts;

static bool is_access(Use use) {
  const Inst *inst = use.inst;
  if (inst->call) return *inst_intrinsic(inst) && (use_at(use).reads || use_at(use).writes);
  if (inst->opcode == INST_STORE) return use.index == 1;
  return use_at(use).reads || use_at(use).writes;
}

static void note_use(bool *is_used, const Operand *operand) {
  if (operand->kind == OPERAND_REGISTER) is_used[operand->reg] = true;
}

static bool is_zero(const Operand *operand) {
  return operand->kind == OPERAND_ZERO ||
         (operand->kind == OPERAND_BITS && operand->type->bits <= 64 && !operand->words[0]);
}

/* By register. No pointer is made of an address of which only that is known. */
static const bool *used_beyond_null_tests(Proof *p, const Function *f) {
  bool *is_used = ARENA_ARRAY(p->arena, bool, f->reg_count);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (inst->opcode == INST_ICMP && inst->predicate <= ICMP_NE && is_zero(inst->operands[1])) continue;
      for (uint32_t i = 0; i < inst->operand_count; i++)
        note_use(is_used, inst->operands[i]);
      for (uint32_t b = 0; inst->call && b < inst->call->bundle_count; b++)
        for (uint32_t i = 0; i < inst->call->bundles[b].count; i++)
          note_use(is_used, inst->call->bundles[b].operands[i]);
    }
  return is_used;
}

static void note_casts(Proof *p, Side side, Casts *casts) {
  const Function *f = p->pair->functions[side];
  const bool *is_used = used_beyond_null_tests(p, f);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      casts->exposures += inst->opcode == INST_PTRTOINT && is_used[inst->reg];
      casts->accesses |= inst->opcode == INST_PTRTOADDR;
      if (inst->opcode != INST_INTTOPTR) continue;
      casts->makes_pointers = true;
      UseVec uses = {0};
      PointerUse all = use_of_pointer(p->arena, p->uses[side], inst->reg, &uses);
      casts->hands_on |= all.reads || all.writes;
      VEC_EACH (use, &uses)
        casts->accesses |= is_access(*use);
    }
}

static bool makes_local_object(const Inst *inst) {
  if (!inst->call) return inst->opcode == INST_ALLOCA;
  const Function *callee = inst->call->function;
  if (inst->type->kind != TYPE_POINTER) return false;
  if (inst->result->flags & ATTR_NOALIAS || inst->call->attrs.alloc_kind) return true;
  return callee && (callee->result_attrs.flags & ATTR_NOALIAS || callee->libcall || callee->attrs.alloc_kind);
}

/* One that escapes may come back from memory or a call, and be exposed then. */
static bool may_be_exposed(Proof *p, uint32_t object, bool by_any_copy) {
  PointerUse use = use_of_pointer(p->arena, p->uses[SIDE_SOURCE], object, NULL);
  return by_any_copy ? use_escapes(use) : use.is_exposed;
}

bool exposure_may_be_lost(Proof *p) {
  Casts source = {0}, target = {0};
  note_casts(p, SIDE_SOURCE, &source);
  note_casts(p, SIDE_TARGET, &target);
  bool accesses = source.accesses || target.accesses;
  if (!accesses && !source.hands_on && !target.hands_on) return false;
  bool by_any_copy = accesses || source.exposures;
  const Function *f = p->pair->functions[SIDE_SOURCE];
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_BYVAL && may_be_exposed(p, i, by_any_copy)) return true;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (makes_local_object(inst) && may_be_exposed(p, inst->reg, by_any_copy)) return true;
  return false;
}

static bool is_exposed_before_capture(Proof *p, Side side, uint32_t root) {
  UseVec uses = uses_up_to_capture(p->arena, p->uses[side], root);
  VEC_EACH (use, &uses)
    if (use_at(*use).is_exposed) return true;
  return false;
}

/* It makes no difference to a parameter that is `readonly` too: whoever writes what is read through it breaks one of
 * the two attributes. Nor does it once a callee may have kept the pointer, and so have let all others use it. */
bool exposure_of_parameter_may_move(Proof *p, Side side) {
  const Function *f = p->pair->functions[side];
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (!(f->params[i].attrs.flags & ATTR_NOALIAS) || parameter_is_constant(p->pair, i)) continue;
    if (!use_of_pointer(p->arena, p->uses[side], i, NULL).is_exposed) continue;
    Casts casts = {0};
    note_casts(p, SIDE_SOURCE, &casts);
    note_casts(p, SIDE_TARGET, &casts);
    if (casts.makes_pointers || casts.accesses || is_exposed_before_capture(p, side, i)) return true;
  }
  return false;
}
