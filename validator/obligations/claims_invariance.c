/* Claims that memory does not change: !invariant.load, a constant !tbaa tag, and !invariant.group. */
#include <string.h>

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/scopes.h"
#include "validator/obligations/claims.h"

/* ---- !invariant.load ---- */

#define NEW_INVARIANCE "memory that only the target calls invariant"

static Term has_same_life(const void *context, const Access *given, const Access *claim) {
  return claims_in_same_life((Obligations *)context, given, claim);
}

static Term is_written(Smt *s, const Run *run, const Access *load) {
  Term written = smt_bool(s, false);
  VEC_EACH (write, &run->accesses)
    if (write->writes && !write->possible) written = smt_or(s, written, accesses_overlap(s, load, write));
  return written;
}

/* A write surely changes an alloca, which begins without a value. Another local may be given the value that it has. */
static Term is_changed(Smt *s, const Run *run, const Access *load) {
  return run->locals.items[load->at.local].kind == LOCAL_STACK ? is_written(s, run, load) : smt_bool(s, false);
}

static void judge_private(Obligations *o, const MemoryClaim *claim) {
  Term written = is_changed(o->smt, o->target, &claim->access);
  claims_show(o, claim, written, "as invariant, and the source does not; the function itself changes that memory");
}

static bool writes_local(const Run *run, uint32_t local) {
  VEC_EACH (write, &run->accesses)
    if (write->writes && !write->possible && write->at.local == local) return true;
  return false;
}

/* A private local has no counterpart. If the target writes it, the claim is false, and the source has to make a false
 * claim too: of bytes of a local that it changes. */
static void check_private(Obligations *o, const Access *access) {
  Smt *s = o->smt;
  bool changes = writes_local(o->target, access->at.local);
  Term claimed = smt_bool(s, false);
  VEC_EACH (given, &o->source->accesses) {
    if (given->at.local == NO_LOCAL || !aliasing_is_invariant(given->inst)) continue;
    Term suffices = changes ? is_changed(s, o->source, given) : smt_bool(s, true);
    claimed = smt_or(s, claimed, smt_and(s, suffices, precedents_is_executed(s, given)));
  }
  Gap gap = {smt_and(s, precedents_is_executed(s, access), smt_not(s, claimed)), access->at.offset};
  claims_add(o, (MemoryClaim){*access, gap, NEW_INVARIANCE, judge_private, NULL});
}

static void judge_invariant(Obligations *o, const MemoryClaim *claim) {
  Term sure =
      smt_and(o->smt, smt_not(o->smt, claims_is_speculated(o, claim)), claims_outside_can(o, &claim->access, true));
  claims_show(o, claim, sure,
              "as invariant, and the source does not; any store that changes it, before or after the call, is UB in "
              "the target alone");
}

/* LangRef, 'load': the location "has to contain the same value at all points in the program". */
static void check_invariant(Precedents *words, const Access *access) {
  Obligations *o = words->o;
  Gap gap = precedents_gap(words, access, has_same_life, o);
  if (smt_is_false(o->smt, gap.when)) return;
  gap.when = smt_and(o->smt, gap.when, smt_not(o->smt, block_is_constant(&o->target->exec, &access->at)));
  claims_add(o, (MemoryClaim){*access, gap, NEW_INVARIANCE, judge_invariant, NULL});
}

static void check_invariant_loads(Obligations *o) {
  Precedents words = {.o = o};
  VEC_EACH (access, &o->source->accesses)
    if (aliasing_is_invariant(access->inst)) precedents_add(&words, access);
  VEC_EACH (access, &o->target->accesses) {
    if (!aliasing_is_invariant(access->inst) || access->possible) continue;
    if (precedents_is_shared(o->target, access))
      check_invariant(&words, access);
    else
      check_private(o, access);
  }
}

/* ---- !invariant.group ---- */

static bool is_zero(const Operand *index) {
  if (index->kind != OPERAND_BITS) return index->kind == OPERAND_ZERO;
  for (uint32_t i = 0; i < (index->type->bits + 63) / 64; i++)
    if (index->words[i]) return false;
  return true;
}

static bool keeps_pointer(const Inst *inst) {
  for (uint32_t i = 1; i < inst->operand_count; i++)
    if (!is_zero(inst->operands[i])) return false;
  return inst->opcode == INST_BITCAST || inst->opcode == INST_GETELEMENTPTR;
}

static bool is_barrier(const Inst *inst) {
  const char *name = inst && inst->call && inst->call->function ? inst->call->function->intrinsic : NULL;
  return name && (!strcmp(name, "llvm.launder.invariant.group") || !strcmp(name, "llvm.strip.invariant.group"));
}

/* LangRef, "'invariant.group' Metadata": a group is the accesses through one SSA value, up to casts. */
typedef struct {
  const Frame *frame;
  const Operand *operand;
  const Inst *definition; /* NULL for a parameter or a constant */
} Group;

static Group group_of(const Access *access) {
  const Function *function = access->site.frame->cfg->function;
  Group group = {access->site.frame, access->inst->operands[access->inst->opcode == INST_STORE], NULL};
  while ((group.definition = ir_definition(function, group.operand)) && keeps_pointer(group.definition))
    group.operand = group.definition->operands[0];
  return group;
}

static uint32_t loop_depth(const Group *group) {
  if (!group->definition->parent) return 0;
  uint32_t depth = 0;
  for (uint32_t head = scopes_loop_of(group->frame, group->definition); head != NO_BLOCK; depth++)
    head = group->frame->cfg->blocks[head].loop;
  return depth;
}

/* After inlining, a caller or a callee may use the same SSA value, unless it is a barrier's. */
static bool can_stand_for(const Group *own, const Group *given) {
  if (own->frame->caller || given->frame->caller) return false;
  if (own->definition) {
    if (!given->definition) return is_barrier(own->definition);
    bool alike = own->definition->opcode == given->definition->opcode && !is_barrier(given->definition);
    return (alike || is_barrier(own->definition)) && loop_depth(given) <= loop_depth(own);
  }
  if (given->definition || own->operand->kind != given->operand->kind) return false;
  if (own->operand->kind == OPERAND_GLOBAL) return own->operand->global == given->operand->global;
  return own->operand->kind != OPERAND_REGISTER || own->operand->reg == given->operand->reg;
}

static bool same_group(const Group *a, const Group *b) {
  if (a->definition || b->definition) return a->definition == b->definition;
  return can_stand_for(a, b);
}

static bool has_group(const Access *access) { return access->inst->flags & FLAG_INVARIANT_GROUP; }

/* One group of the source answers for each of the target's: the first that can, and that has its place. */
static const Access *partner_of(Obligations *o, const Group *own) {
  VEC_EACH (member, &o->target->accesses) {
    Group group = has_group(member) ? group_of(member) : (Group){0};
    if (!group.frame || !same_group(&group, own)) continue;
    VEC_EACH (given, &o->source->accesses) {
      if (!has_group(given) || given->at.offset != member->at.offset || given->writes != member->writes) continue;
      Group other = group_of(given);
      bool same_block =
          given->at.local == NO_LOCAL ? given->at.block == member->at.block : member->at.local != NO_LOCAL;
      if (same_block && can_stand_for(own, &other)) return given;
    }
  }
  return NULL;
}

typedef struct {
  Obligations *o;
  const Access *partner;
} Membership;

/* Each side has its own locals, so a pointer to one is never the same here. */
static Term same_value(Smt *s, Value a, Value b) {
  if (!a.type || a.type != b.type) return smt_bool(s, false);
  Term same = smt_bool(s, true);
  for (uint32_t i = 0; i < a.type->lane_count; i++) {
    Lane x = a.lanes[i], y = b.lanes[i];
    same = smt_and(s, same, smt_and(s, smt_eq(s, x.bits, y.bits), smt_eq(s, x.poison, y.poison)));
    if (!x.provenance) continue;
    Term is_local = smt_sign(s, provenance_block(s, x.provenance));
    same = smt_and(s, same, smt_and(s, smt_eq(s, x.provenance, y.provenance), smt_not(s, is_local)));
  }
  return same;
}

/* All accesses of a group have one value, so the precedent has to load or store the target's. */
static Term is_member(const void *context, const Access *given, const Access *claim) {
  const Membership *m = context;
  Smt *s = m->o->smt;
  if (!m->partner) return smt_bool(s, false);
  Group a = group_of(given), b = group_of(m->partner);
  return same_group(&a, &b) ? same_value(s, given->stored, claim->stored) : smt_bool(s, false);
}

static void judge_group(Obligations *o, const MemoryClaim *claim) {
  Group own = group_of(&claim->access);
  if (own.definition || own.frame->caller || claim->access.at.local != NO_LOCAL) return;
  VEC_EACH (given, &o->source->accesses)
    if (has_group(given)) return;
  claims_show(o, claim, claims_outside_can(o, &claim->access, true),
              "with !invariant.group, and the source does not; a caller's store of another value with !invariant.group "
              "through the same pointer is UB in the target alone");
}

static void check_group(Obligations *o, const Access *access) {
  Group own = group_of(access);
  Membership membership = {o, partner_of(o, &own)};
  Precedents words = {.o = o};
  VEC_EACH (given, &o->source->accesses)
    if (has_group(given)) precedents_add(&words, given);
  Gap gap = precedents_gap(&words, access, is_member, &membership);
  claims_add(o, (MemoryClaim){*access, gap, "the accesses that !invariant.group ties together", judge_group, NULL});
}

/* ---- Barriers ---- */

static bool makes_new_pointer(const Inst *inst) {
  if (!is_barrier(inst)) return false;
  OperandKind kind = inst->operands[0]->kind;
  return kind != OPERAND_ZERO && kind != OPERAND_UNDEF && kind != OPERAND_POISON;
}

static bool is_laundered(const bool *laundered, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER && laundered[operand->reg];
}

/* Where the results of a function's barriers go. */
typedef struct {
  bool *laundered; /* by register: it may be computed from such a result */
  bool given_away, stored, has_groups;
} Laundering;

static bool hands_on_operands(const Inst *inst) {
  return inst->opcode == INST_RET || inst->opcode == INST_RESUME || (inst->call && !is_barrier(inst));
}

/* True if the instruction's result is newly found to be laundered. */
static bool follow_laundering(Laundering *l, const Inst *inst) {
  bool uses = false;
  for (uint32_t i = 0; i < (inst->opcode == INST_STORE ? 1 : inst->operand_count); i++)
    uses |= is_laundered(l->laundered, inst->operands[i]);
  l->stored |= uses && (inst->opcode == INST_STORE || inst->opcode == INST_ATOMICRMW || inst->opcode == INST_CMPXCHG);
  l->given_away |= l->stored || (uses && hands_on_operands(inst));
  l->has_groups |= (inst->flags & FLAG_INVARIANT_GROUP) != 0;
  bool passes_on = uses && !inst->call && inst->opcode != INST_LOAD && inst->opcode != INST_ICMP;
  if (l->laundered[inst->reg] || !(passes_on || makes_new_pointer(inst))) return false;
  l->laundered[inst->reg] = true;
  return true;
}

static Laundering laundering_of(Arena *arena, const Function *function) {
  Laundering l = {.laundered = ARENA_ARRAY(arena, bool, function->reg_count)};
  for (bool grew = true; grew;) {
    grew = false;
    for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
        grew |= follow_laundering(&l, inst);
  }
  return l;
}

/* An operand that leaves the function, or that of an access with !invariant.group. */
typedef struct {
  const Inst *user;
  uint32_t barrier; /* whose result it is, numbered from 1 by first use; 0 for none */
} InvariantPointerUse;

typedef VEC(InvariantPointerUse) InvariantPointerUseVec;

/* False if the order of the text does not tell which barrier's result goes where. */
static bool list_uses(Arena *arena, const Function *function, const Laundering *l, InvariantPointerUseVec *uses) {
  if (function->block_count != 1 || l->stored) return false;
  Map numbers = {0};
  uint32_t count = 0;
  const Block *block = function->blocks;
  for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
    if (!hands_on_operands(inst) && !(inst->flags & FLAG_INVARIANT_GROUP)) continue;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
      const Inst *root =
          is_laundered(l->laundered, inst->operands[i]) ? ir_definition(function, inst->operands[i]) : NULL;
      while (root && (keeps_pointer(root) || root->opcode == INST_ADDRSPACECAST))
        root = ir_definition(function, root->operands[0]);
      if (root && !is_barrier(root)) return false;
      if (root && !map_get(&numbers, (uintptr_t)root)) map_put(arena, &numbers, (uintptr_t)root, ++count);
      VEC_PUSH(arena, uses, (InvariantPointerUse){inst, root ? (uint32_t)map_get(&numbers, (uintptr_t)root) : 0});
    }
  }
  return true;
}

static bool same_uses(const InvariantPointerUseVec *before, const InvariantPointerUseVec *after) {
  if (before->count != after->count) return false;
  for (uint32_t i = 0; i < before->count; i++) {
    const Inst *a = before->items[i].user, *b = after->items[i].user;
    if (before->items[i].barrier != after->items[i].barrier || a->opcode != b->opcode) return false;
    if (a->call && a->call->callee->global != b->call->callee->global) return false;
  }
  return true;
}

/* LangRef, 'llvm.launder.invariant.group'. The runs take a barrier's result for its operand. That is right within the
 * function, but whoever is given the result counts on its being another pointer than all others. */
static void check_barriers(Obligations *o) {
  bool any = false;
  VEC_EACH (call, &o->source->exec.world->survey.calls[SIDE_SOURCE])
    any |= is_barrier(*call);
  if (!any) return;
  const Function *source = run_checked(&o->source->exec), *target = run_checked(&o->target->exec);
  Laundering before = laundering_of(o->arena, source), after = laundering_of(o->arena, target);
  if (!before.given_away && !(after.given_away && after.has_groups)) return;
  InvariantPointerUseVec given = {0}, own = {0};
  bool same = list_uses(o->arena, source, &before, &given) && list_uses(o->arena, target, &after, &own) &&
              same_uses(&given, &own);
  obligations_add_unsure(o, smt_bool(o->smt, !same), "who relies on a pointer that the source launders");
}

void claims_of_invariance(Obligations *o) {
  check_invariant_loads(o);
  VEC_EACH (access, &o->target->accesses)
    if (has_group(access)) check_group(o, access);
  check_barriers(o);
}
