/* noalias, !tbaa and alias scopes make it UB for two accesses to meet, even in different iterations, and a product has
 * only one iteration. So each access of the target that could be one of such a pair must be an access of the source
 * too, under the same promises: then wherever two meet in the target, two meet in the source. The same goes for calls
 * with scopes. !tbaa on external memory needs the source's word anyway (validator/obligations/claims.h). */
#include <string.h>

#include "ir/sem/call/match.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/scopes.h"
#include "ir/sem/memory/tbaa.h"
#include "validator/induction/proof.h"
#include "validator/obligations/precedents.h"

#define PROMISES_MORE "the target promises more of how accesses in different iterations alias"

enum { BY_TYPE = 1, BY_SCOPE = 2, BY_PARAMETER = 4 };

/* An access of the target, or a call that has scopes. */
typedef struct {
  const Access *access;
  const Event *call;
  ScopeSite site;
  bool writes;
  uint32_t promises; /* those that keep it from something in another iteration */
} Member;

typedef VEC(Member) MemberVec;

/* ---- Which promises reach across iterations ---- */

static bool is_restricted(const Product *p, Term tag) {
  const Function *f = p->world->pair->functions[SIDE_TARGET];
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

/* The instruction of the checked function that the site is run from. */
static ScopeSite outermost(ScopeSite site) {
  for (; site.frame->caller; site.frame = site.frame->caller)
    site.inst = site.frame->call;
  return site;
}

static bool repeats(const Member *member) {
  ScopeSite site = outermost(member->site);
  return scopes_loop_of(site.frame, site.inst) != NO_BLOCK;
}

/* Each iteration that runs either site has declared the scope before, in the innermost loop of both. */
static bool is_renewed_for(const Run *run, uint32_t scope, const ScopeSite *a, const ScopeSite *b) {
  uint32_t loop = scopes_loop_of(a->frame, a->inst);
  if (loop == NO_BLOCK || loop != scopes_loop_of(b->frame, b->inst)) return false;
  VEC_EACH (declaration, &run->declarations)
    if (declaration->scope == scope && declaration->site.frame == a->frame &&
        scopes_loop_of(a->frame, declaration->site.inst) == loop && scopes_precedes(declaration, a) &&
        scopes_precedes(declaration, b))
      return true;
  return false;
}

/* The scopes of `a` that are left once those are taken out whose domains are renewed in each iteration. */
static ScopeList lasting_scopes(const Product *p, const ScopeSite *a, const ScopeSite *b) {
  ScopeList all = a->inst->scopes;
  Scope *kept = ARENA_ARRAY(p->arena, Scope, all.count);
  uint32_t count = 0;
  for (uint32_t i = 0; i < all.count; i++) {
    bool renewed = false;
    for (uint32_t k = 0; k < all.count && !renewed; k++)
      renewed =
          all.items[k].domain == all.items[i].domain && is_renewed_for(p->runs[SIDE_TARGET], all.items[k].id, a, b);
    if (!renewed) kept[count++] = all.items[i];
  }
  return (ScopeList){kept, count};
}

/* The scopes of an inlined callee end with its call. */
static bool scopes_reach(const Product *p, ScopeSite a, ScopeSite b) {
  a = outermost(a);
  b = outermost(b);
  if (!scopes_lists_exclude(a.inst, b.inst)) return false;
  Inst first = {.scopes = lasting_scopes(p, &a, &b), .noalias = a.inst->noalias};
  Inst second = {.scopes = lasting_scopes(p, &b, &a), .noalias = b.inst->noalias};
  return scopes_lists_exclude(&first, &second);
}

static bool types_may_conflict(const Inst *a, const Inst *b) {
  if (a->tbaa_field_count) return b->tbaa || b->tbaa_field_count;
  return b->tbaa_field_count ? a->tbaa != NULL : tbaa_conflict(a->tbaa, b->tbaa);
}

/* The terms of an access stand for other values in another iteration, so only constants tell anything here. */
static uint32_t kept_apart(const Product *p, const Member *first, const Member *second) {
  Smt *s = p->smt;
  const Access *a = first->access, *b = second->access;
  if (!first->writes && !second->writes) return 0;
  if (!a || !b) return scopes_reach(p, first->site, second->site) ? BY_SCOPE : 0;
  if (a->at.local != b->at.local) return 0;
  if (a->changes_life || b->changes_life) return scopes_reach(p, a->site, b->site) ? BY_SCOPE : 0;
  if (smt_is_const(s, a->at.block) && smt_is_const(s, b->at.block) && a->at.block != b->at.block) return 0;
  uint32_t promises = scopes_reach(p, a->site, b->site) ? BY_SCOPE : 0;
  if (a->at.local != NO_LOCAL && types_may_conflict(a->inst, b->inst)) promises |= BY_TYPE;
  bool same_tag = a->at.tag == b->at.tag && smt_is_const(s, a->at.tag);
  if (!same_tag && (is_restricted(p, a->at.tag) || is_restricted(p, b->at.tag))) promises |= BY_PARAMETER;
  return promises;
}

static void add_calls(Product *p, MemberVec *members, const EventVec *events) {
  VEC_EACH (call, events)
    if (scopes_cover_event(call) && scopes_apply(&call->site))
      VEC_PUSH(p->arena, members, (Member){.call = call, .site = call->site, .writes = !event_is_pure(call)});
}

static MemberVec members_of(Product *p) {
  const Run *target = p->runs[SIDE_TARGET];
  MemberVec members = {0};
  VEC_EACH (access, &target->accesses)
    VEC_PUSH(p->arena, &members, (Member){.access = access, .site = access->site, .writes = access->writes});
  add_calls(p, &members, &target->events);
  add_calls(p, &members, &target->pure_calls);
  VEC_EACH (first, &members) {
    if (!repeats(first)) continue;
    VEC_EACH (second, &members) {
      uint32_t promises = kept_apart(p, first, second);
      first->promises |= promises;
      second->promises |= promises;
    }
  }
  return members;
}

/* ---- Whether the source makes them too ---- */

typedef struct {
  Product *product;
  Map renewed; /* by scope of the source: 1 if it is not, 2 if it is */
} Checker;

static bool is_renewed(Checker *c, const Frame *frame, uint32_t scope) {
  if (!map_get(&c->renewed, scope))
    map_put(c->product->arena, &c->renewed, scope, scopes_is_renewed(frame, scope) ? 2 : 1);
  return map_get(&c->renewed, scope) == 2;
}

/* Equal numbers give equal relations between the lists, whichever nodes they stand for. */
static bool same_list(ScopeList a, ScopeList b) {
  return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

static bool gives_scopes(Checker *c, ScopeSite given, ScopeSite own) {
  given = outermost(given);
  own = outermost(own);
  ScopeList scopes = given.inst->scopes;
  if (!same_list(scopes, own.inst->scopes) || !same_list(given.inst->noalias, own.inst->noalias)) return false;
  for (uint32_t i = 0; i < scopes.count; i++)
    if (is_renewed(c, given.frame, scopes.items[i].id)) return false;
  return true;
}

static bool gives_type(const Product *p, const Access *given, const Access *own) {
  if (p->runs[SIDE_SOURCE]->locals.items[given->at.local].births.count > 1) return false;
  if (own->inst->tbaa_field_count) return false;
  return tbaa_generalises(own->inst->tbaa, given->inst->tbaa);
}

static Term is_uncovered_access(Checker *c, const Access *access, uint32_t promises) {
  Product *p = c->product;
  Smt *s = p->smt;
  const Run *source = p->runs[SIDE_SOURCE];
  Term distance = smt_var(s, (VarInfo){.name = "probe", .width = p->world->offset_bits, .kind = VAR_PROBE});
  Term uncovered = smt_and(s, access->at.when, smt_ult(s, distance, access->length));
  Term byte = smt_add(s, access->at.offset, distance), block = precedents_block(p->runs[SIDE_TARGET], &access->at);
  VEC_EACH (own, &source->accesses) {
    if ((own->possible && !(own->changes_life && access->changes_life)) || (access->writes && !own->writes)) continue;
    if ((own->at.local == NO_LOCAL) != (access->at.local == NO_LOCAL)) continue;
    if (promises & BY_TYPE && !gives_type(p, own, access)) continue;
    bool lives_again = own->at.local != NO_LOCAL && source->locals.items[own->at.local].births.count > 1;
    if (promises & BY_SCOPE && (lives_again || !gives_scopes(c, own->site, access->site))) continue;
    Term covers = smt_and(s, smt_eq(s, precedents_block(source, &own->at), block),
                          smt_ult(s, smt_sub(s, byte, own->at.offset), own->length));
    if (promises & BY_PARAMETER)
      covers = smt_and(s, covers, smt_and(s, smt_eq(s, own->at.tag, access->at.tag), smt_not(s, own->wild)));
    uncovered = smt_and(s, uncovered, smt_not(s, smt_and(s, own->at.when, covers)));
  }
  return uncovered;
}

static Term is_uncovered_call(Checker *c, const Event *call) {
  Smt *s = c->product->smt;
  Run *const *runs = c->product->runs;
  bool pure = event_is_pure(call);
  Term uncovered = call->executed;
  VEC_EACH (own, pure ? &runs[SIDE_SOURCE]->pure_calls : &runs[SIDE_SOURCE]->events) {
    if (!events_are_alike(own, call) || !gives_scopes(c, own->site, call->site)) continue;
    Term same = smt_eq(s, own->key, call->key);
    uncovered = smt_and(s, uncovered, smt_not(s, smt_and(s, own->executed, same)));
  }
  return uncovered;
}

void aliasing_across_iterations(Product *p) {
  Checker checker = {.product = p};
  MemberVec members = members_of(p);
  VEC_EACH (member, &members) {
    if (member->promises & BY_PARAMETER && adds_noalias(p->world->pair)) product_refuse(p, "the target adds noalias");
    if (!member->promises) continue;
    Term uncovered = member->call ? is_uncovered_call(&checker, member->call)
                                  : is_uncovered_access(&checker, member->access, member->promises);
    product_violation(p, &p->violations, uncovered, PROMISES_MORE);
  }
}
