/* Calls whose place in the control flow matters: LangRef, 'convergent' and 'noduplicate', and "Convergent Operation
 * Semantics".
 *
 * Threads communicate in a convergent call if they make it at the same call site, in the same iteration of each loop
 * around it. Each thread's calls are matched anyway. So the same threads meet on both sides if the call sites are
 * paired one to one, and calls that match are at paired sites and in the same iterations. The pairing is a guess, and
 * that condition is an obligation. It is not necessary, since a branch may be uniform, so its failure is never sure.
 *
 * A noduplicate call site needs one site in the target too, but may share it with another. */
#include "support/hash.h"
#include "validator/obligations/obligations.h"

typedef struct {
  Obligations *o;
  Map partners; /* by the source's site: the target's */
  Map taken;    /* the target's sites that have a partner */
} ConvergencePairing;

static bool is_convergent(const Event *event) { return event->kind == EVENT_CALL && event->own.flags & FN_CONVERGENT; }

static bool is_pinned(const Event *event) {
  return event->kind == EVENT_CALL && event->own.flags & (FN_CONVERGENT | FN_NODUPLICATE);
}

/* Names the instruction with that register, together with the inlined calls that lead to it. Never 0. */
static uint64_t site_in(const Frame *frame, uint32_t reg) {
  uint64_t site = hash_add(1, reg);
  for (; frame->caller; frame = frame->caller)
    site = hash_add(site, frame->call->reg);
  return site | 1;
}

static uint64_t site_of(const Event *event) { return site_in(event->frame, event->inst->reg); }

static uint32_t loop_depth(const Event *event) {
  uint32_t depth = 0;
  const Inst *inst = event->inst;
  for (const Frame *frame = event->frame; frame; inst = frame->call, frame = frame->caller)
    depth += cfg_loop_depth(frame->cfg, inst->parent->index);
  return depth;
}

static Term together(Smt *s, const Event *a, const Event *b) {
  return smt_and(s, smt_and(s, a->executed, b->executed), smt_eq(s, a->key, b->key));
}

static void pair_sites(ConvergencePairing *p, bool only_twins) {
  Smt *s = p->o->smt;
  VEC_EACH (a, &p->o->source->events)
    VEC_EACH (b, &p->o->target->events) {
      if (!is_pinned(a) || map_get(&p->partners, site_of(a))) break;
      if (!events_are_alike(a, b) || (is_convergent(a) && map_get(&p->taken, site_of(b)))) continue;
      bool are_twins = a->executed == b->executed && a->key == b->key;
      if (only_twins ? !are_twins : smt_is_false(s, together(s, a, b))) continue;
      map_put(p->o->arena, &p->partners, site_of(a), site_of(b));
      map_put(p->o->arena, &p->taken, site_of(b), 1);
    }
}

/* A token stands for the latest execution of the call that defines it. */
static bool have_paired_tokens(const ConvergencePairing *p, const Event *a, const Event *b) {
  if (!a->token || !b->token) return !a->token && !b->token;
  return map_get(&p->partners, site_in(a->frame, a->token->reg)) == site_in(b->frame, b->token->reg);
}

/* NULL if `b` keeps what `a` needs. */
static const char *change_of_place(const ConvergencePairing *p, const Event *a, const Event *b) {
  /* An indirect call that turns out to reach an ordinary function is no longer special. */
  const Operand *callee = b->inst->call->callee;
  const Function *named = callee->kind == OPERAND_GLOBAL ? callee->global->sides[SIDE_SOURCE].function : NULL;
  if (named && !a->inst->call->function && !(named->attrs.flags & (FN_CONVERGENT | FN_NODUPLICATE))) return NULL;

  if (a->own.flags & ~b->own.flags & (FN_CONVERGENT | FN_NODUPLICATE))
    return "a call that is no longer convergent or noduplicate";
  if (map_get(&p->partners, site_of(a)) != site_of(b))
    return is_convergent(a) ? "which threads make a convergent call together"
                            : "a noduplicate call that has two places";
  if (is_convergent(a) && (a->iteration != b->iteration || loop_depth(a) != loop_depth(b)))
    return "the iteration in which threads make a convergent call";
  return have_paired_tokens(p, a, b) ? NULL : "the token of a convergent call";
}

static void require_same_places(Obligations *o) {
  ConvergencePairing pairing = {.o = o};
  pair_sites(&pairing, true);
  pair_sites(&pairing, false);
  VEC_EACH (a, &o->source->events)
    VEC_EACH (b, &o->target->events) {
      if (!is_pinned(a)) break;
      const char *change = events_are_alike(a, b) ? change_of_place(&pairing, a, b) : NULL;
      if (change) obligations_add_unsure(o, together(o->smt, a, b), change);
    }
}

/* "Inferring non-convergence": a function may lose the attribute only if it makes no convergent call. */
static void require_attribute(Obligations *o) {
  const Exec *x = &o->target->exec;
  if (!(run_source(x)->attrs.flags & ~run_checked(x)->attrs.flags & FN_CONVERGENT)) return;
  VEC_EACH (event, &o->target->events)
    if (is_convergent(event))
      obligations_add_unsure(o, event->executed, "a convergent call in a function that is no longer convergent");
}

void obligations_of_convergence(Obligations *o) {
  require_same_places(o);
  require_attribute(o);
}
