/* Promises that two accesses do not meet: noalias parameters, !tbaa and !noalias.
 * It is UB for two such accesses to overlap if one of them writes. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/run.h"
#include "support/util.h"

Term accesses_overlap(Smt *s, const Access *a, const Access *b) {
  Term together = smt_eq(s, a->at.block, b->at.block);
  if (smt_is_false(s, together)) return together;
  uint64_t length;
  bool in_step = a->length == b->length && smt_get_u64(s, a->length, &length) && !(length & (length - 1)) &&
                 length <= min_u64(a->at.align, b->at.align);
  Term meet = in_step ? smt_eq(s, a->at.offset, b->at.offset)
                      : smt_or(s, smt_ult(s, smt_sub(s, a->at.offset, b->at.offset), b->length),
                               smt_ult(s, smt_sub(s, b->at.offset, a->at.offset), a->length));
  if (smt_is_false(s, meet)) return meet;
  return smt_and(s, smt_and(s, a->at.when, b->at.when), smt_and(s, together, meet));
}

static const TbaaType *parent(const TbaaType *type) { return type->count ? type->fields[0] : NULL; }

static const TbaaType *common_ancestor(const TbaaType *a, const TbaaType *b) {
  for (; a; a = parent(a))
    for (const TbaaType *other = b; other; other = parent(other))
      if (a == other) return a;
  return NULL;
}

/* The field that holds `*offset`, which becomes relative to it. */
static const TbaaType *field_at(const TbaaType *type, uint64_t *offset) {
  if (!type->count) return NULL;
  uint32_t i = 0;
  while (i + 1 < type->count && type->offsets[i + 1] <= *offset)
    i++;
  *offset -= type->offsets[i];
  return type->fields[i];
}

/* LangRef, "'tbaa' Metadata": follows the outer access down its path, looking for the inner one's base type. */
static bool may_contain(const TbaaTag *outer, const TbaaTag *inner, const TbaaType *common) {
  if (outer->base == outer->access && outer->access == common) return true;
  uint64_t offset = outer->offset;
  for (const TbaaType *type = outer->base; type; type = field_at(type, &offset))
    if (type == inner->base) return offset == inner->offset || type == outer->access || inner->base == inner->access;
  return false;
}

bool aliasing_types_differ(const TbaaTag *a, const TbaaTag *b) {
  if (!a || !b || a == b) return false;
  const TbaaType *common = common_ancestor(a->access, b->access);
  return common && !may_contain(a, b, common) && !may_contain(b, a, common);
}

bool aliasing_type_follows(const TbaaTag *claimed, const TbaaTag *given) {
  return given && common_ancestor(claimed->access, given->access) == claimed->access;
}

static bool lists(ScopeList list, uint32_t id) {
  for (uint32_t i = 0; i < list.count; i++)
    if (list.items[i].id == id) return true;
  return false;
}

/* LangRef, "'noalias' and 'alias.scope' Metadata": in some domain, all of one's scopes are in the other's list. */
static bool excluded_by(ScopeList scopes, ScopeList noalias) {
  for (uint32_t i = 0; i < scopes.count; i++) {
    bool all = true;
    for (uint32_t k = 0; k < scopes.count; k++)
      all &= scopes.items[k].domain != scopes.items[i].domain || lists(noalias, scopes.items[k].id);
    if (all) return true;
  }
  return false;
}

static bool exclude_each_other(const Inst *a, const Inst *b) {
  return excluded_by(a->scopes, b->noalias) || excluded_by(b->scopes, a->noalias);
}

bool aliasing_keeps_apart(const Inst *a, const Inst *b) {
  return aliasing_types_differ(a->tbaa, b->tbaa) || exclude_each_other(a, b);
}

bool aliasing_is_invariant(const Inst *inst) {
  return inst->flags & FLAG_INVARIANT_LOAD || (inst->tbaa && inst->tbaa->constant);
}

static bool scopes_differ(const Access *a, const Access *b) {
  return a->frame == b->frame && a->scope_epoch == b->scope_epoch && exclude_each_other(a->inst, b->inst);
}

/* `excused` spares the parameters that are noalias in the source too. */
static Term is_restricted(Exec *x, Term tag, Term excused) {
  Smt *s = x->smt;
  Term restricted = smt_bool(s, false);
  const Function *f = run_checked(x);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (permission_added(x, i) & ATTR_NOALIAS)
      restricted = smt_or(s, restricted, tag_is(s, tag, i));
    else if (f->params[i].attrs.flags & ATTR_NOALIAS)
      restricted = smt_or(s, restricted, smt_and(s, tag_is(s, tag, i), smt_not(s, excused)));
  return restricted;
}

static bool has_noalias_parameter(const Function *f) {
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_NOALIAS) return true;
  return false;
}

/* Some parameter's address may have got into an integer, by a cast, a callee or memory. */
static Term has_leaked(Exec *x) {
  VEC_EACH (site, &x->run->pointer_sites)
    if (site->tracked) return smt_bool(x->smt, true);
  return smt_is_nonzero(x->smt, x->run->state.captured);
}

/* From then on, a pointer made from an integer may be based on any parameter. */
static Term breaks_noalias(Exec *x, const Access *a, const Access *b) {
  Smt *s = x->smt;
  if (a->at.tag == b->at.tag) return smt_bool(s, false);
  Term excused = a->possible || b->possible ? smt_bool(s, true) : smt_or(s, a->wild, b->wild);
  if (!a->possible && !b->possible && !smt_is_false(s, excused)) excused = smt_and(s, excused, has_leaked(x));
  Term either = smt_or(s, is_restricted(x, a->at.tag, excused), is_restricted(x, b->at.tag, excused));
  return smt_and(s, either, smt_ne(s, a->at.tag, b->at.tag));
}

void aliasing_record(Exec *x, Access access) {
  Smt *s = x->smt;
  Run *run = x->run;
  const Inst *inst = run->inst;
  if (!inst) return;
  access.inst = inst;
  access.frame = run->frame;
  access.step = run->trace.count;
  access.sharing = sharing_now(x, &access.at);
  access.scope_epoch = run->scope_epoch;
  if (access.at.local != NO_LOCAL) access.life = run->locals.items[access.at.local].births.count;
  Access recorded = access;
  recorded.at.when = smt_and(s, run->state.path->reached, access.at.when);

  bool restricted = has_noalias_parameter(run_checked(x));
  if (restricted || inst->tbaa || inst->scopes.count || inst->noalias.count)
    VEC_EACH (earlier, &run->accesses) {
      if ((!access.writes && !earlier->writes) || earlier->at.local != access.at.local) continue;
      bool certain = !access.possible && !earlier->possible && access.life == earlier->life;
      if (certain && aliasing_types_differ(inst->tbaa, earlier->inst->tbaa))
        run_ub_if(x, accesses_overlap(s, &access, earlier), "accesses of different !tbaa types overlap");
      else if (certain && inst != earlier->inst && scopes_differ(&access, earlier))
        run_ub_if(x, accesses_overlap(s, &access, earlier), "accesses that !noalias keeps apart overlap");
      else if (restricted && !smt_is_false(s, breaks_noalias(x, &access, earlier)))
        run_ub_if(x, smt_and(s, breaks_noalias(x, &access, earlier), accesses_overlap(s, &access, earlier)),
                  "memory of a noalias parameter is reached another way");
    }
  VEC_PUSH(x->arena, &run->accesses, recorded);
}

void aliasing_record_possible(Exec *x, Access access) {
  uint32_t added = 0;
  for (uint32_t i = 0; i < run_checked(x)->param_count; i++)
    added |= permission_added(x, i);
  access.possible = true;
  if (added & ATTR_NOALIAS) aliasing_record(x, access);
}
