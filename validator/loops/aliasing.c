/* noalias, !tbaa and !noalias make it UB for two accesses to meet, even in different turns, and a product has only one
 * turn. So each access of the target's that could be one of such a pair must be an access of the source's too, under
 * the same promises: then wherever two meet in the target, two meet in the source. */
#include <string.h>

#include "ir/sem/memory/access.h"
#include "validator/loops/induction.h"

enum { BY_METADATA = 1, BY_PARAMETER = 2 };

static bool is_restricted(const Product *p, Side side, Term tag) {
  const Function *f = p->world->pair->functions[side];
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_NOALIAS && !smt_is_false(p->smt, tag_is(p->smt, tag, i))) return true;
  return false;
}

static bool adds_noalias(const Pair *pair) {
  for (uint32_t i = 0; i < pair->functions[SIDE_TARGET]->param_count; i++)
    if (pair->functions[SIDE_TARGET]->params[i].attrs.flags & ~pair->functions[SIDE_SOURCE]->params[i].attrs.flags &
        ATTR_NOALIAS)
      return true;
  return false;
}

/* The terms of an access stand for other values in another turn, so only constants tell anything here. */
static uint32_t kept_apart(const Product *p, const Access *a, const Access *b) {
  Smt *s = p->smt;
  if ((!a->writes && !b->writes) || a->at.local != b->at.local) return 0;
  if (smt_is_const(s, a->at.block) && smt_is_const(s, b->at.block) && a->at.block != b->at.block) return 0;
  bool same_tag = a->at.tag == b->at.tag && smt_is_const(s, a->at.tag);
  bool restricted = !same_tag && (is_restricted(p, SIDE_TARGET, a->at.tag) || is_restricted(p, SIDE_TARGET, b->at.tag));
  return (aliasing_keeps_apart(a->inst, b->inst) ? BY_METADATA : 0u) | (restricted ? BY_PARAMETER : 0u);
}

static bool same_scopes(ScopeList a, ScopeList b) {
  return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

typedef VEC(const TbaaTag *) TagVec;

static TagVec tags_of(const Product *p) {
  TagVec tags = {0};
  Map seen = {0};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (access, &p->runs[side]->accesses) {
      const TbaaTag *tag = access->inst->tbaa;
      if (tag && !map_get(&seen, (uintptr_t)tag)) VEC_PUSH(p->arena, &tags, tag);
      map_put(p->arena, &seen, (uintptr_t)tag, 1);
    }
  return tags;
}

/* Where a pass merges two accesses, the result has a more general tag. */
static bool promises_as_much(const Product *p, const TagVec *tags, const Inst *source, const Inst *target) {
  for (uint32_t i = 0; source->tbaa != target->tbaa && i < tags->count; i++)
    if (aliasing_types_differ(target->tbaa, tags->items[i]) && !aliasing_types_differ(source->tbaa, tags->items[i]))
      return false;
  if (!target->scopes.count && !target->noalias.count) return true;
  return same_scopes(source->scopes, target->scopes) && same_scopes(source->noalias, target->noalias) &&
         !p->runs[SIDE_SOURCE]->declared_scopes.count && p->world->follow == FOLLOW_NONE;
}

static Term public_block(const Run *run, const Place *place) {
  return place->local == NO_LOCAL ? place->block : run->locals.items[place->local].name;
}

static Term is_uncovered(Product *p, const TagVec *tags, const Access *access, uint32_t promises) {
  Smt *s = p->smt;
  Term distance = smt_var(s, (VarInfo){.name = "probe", .width = p->world->offset_bits, .kind = VAR_PROBE});
  Term uncovered = smt_and(s, access->at.when, smt_ult(s, distance, access->length));
  Term byte = smt_add(s, access->at.offset, distance), block = public_block(p->runs[SIDE_TARGET], &access->at);
  VEC_EACH (own, &p->runs[SIDE_SOURCE]->accesses) {
    if ((access->writes && !own->writes) || (own->at.local == NO_LOCAL) != (access->at.local == NO_LOCAL)) continue;
    bool lives_again = own->at.local != NO_LOCAL && p->runs[SIDE_SOURCE]->locals.items[own->at.local].births.count > 1;
    if (own->possible ||
        (promises & BY_METADATA && (lives_again || !promises_as_much(p, tags, own->inst, access->inst))))
      continue;
    Term covers = smt_and(s, smt_eq(s, public_block(p->runs[SIDE_SOURCE], &own->at), block),
                          smt_ult(s, smt_sub(s, byte, own->at.offset), own->length));
    if (promises & BY_PARAMETER)
      covers = smt_and(s, covers, smt_and(s, smt_eq(s, own->at.tag, access->at.tag), smt_not(s, own->wild)));
    uncovered = smt_and(s, uncovered, smt_not(s, smt_and(s, own->at.when, covers)));
  }
  return uncovered;
}

void aliasing_across_turns(Product *p) {
  const AccessVec *accesses = &p->runs[SIDE_TARGET]->accesses;
  uint32_t *promises = ARENA_ARRAY(p->arena, uint32_t, accesses->count);
  VEC_EACH (cut, &p->cuts) {
    Portion turn = (*cut)->sides[SIDE_TARGET].accesses;
    for (uint32_t i = turn.begin; i < turn.end && !(*cut)->outer; i++)
      for (uint32_t j = i; j < accesses->count; j++) {
        uint32_t how = kept_apart(p, &accesses->items[i], &accesses->items[j]);
        promises[i] |= how;
        promises[j] |= how;
      }
  }
  TagVec tags = tags_of(p);
  for (uint32_t i = 0; i < accesses->count; i++) {
    if (promises[i] & BY_PARAMETER && adds_noalias(p->world->pair)) product_refuse(p, "the target adds noalias");
    if (promises[i])
      product_fault(p, &p->faults, is_uncovered(p, &tags, &accesses->items[i], promises[i]),
                    "the target promises more of how accesses in different turns alias");
  }
}
