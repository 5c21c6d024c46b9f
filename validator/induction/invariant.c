#include "validator/induction/invariant.h"

#include <assert.h>

#include "ir/sem/undef.h"
#include "support/util.h"
#include "validator/induction/terms.h"

LoopInvariant invariant_fact(Product *p, const ProductCut *cut, Term holds) {
  Term excuse = term_excuse(p, cut, holds);
  return (LoopInvariant){.holds = smt_or(p->smt, excuse, holds), .excuse = excuse};
}

LoopInvariant invariant_equality(Product *p, const ProductCut *cut, const Carried *of, Term variable, Term value) {
  Smt *s = p->smt;
  bool is_flag = variable == of->poison.now || variable == of->loose.now;
  assert(is_flag || variable == of->bits.now || variable == of->block.now || variable == of->tag.now);
  uint32_t width = max_u32(smt_width(s, variable), smt_width(s, value));
  LoopInvariant invariant = invariant_fact(p, cut, smt_eq(s, smt_zext(s, variable, width), smt_zext(s, value, width)));
  invariant.variable = variable;
  invariant.value = smt_resize(s, value, smt_width(s, variable), false);
  invariant.idle = is_flag ? smt_bool(s, false) : carried_is_idle(s, of);
  return invariant;
}

static Term or_absent(Smt *s, Term flag) { return flag ? flag : smt_bool(s, false); }

static Lane for_one_use(Product *p, const Carried *c, LoopEdge loop_edge) {
  Lane lane = c->whole[loop_edge];
  undef_rename(&p->runs[c->side]->exec, (Term *[]){&lane.bits, &lane.poison, &lane.provenance}, 3);
  return lane;
}

/* Where the target's element has the provenance of its set's first, so has the source's. Otherwise both have the same
 * external one. */
static Term same_provenance_in_sets(Product *p, Term source, Term target) {
  Smt *s = p->smt;
  Term same_external = smt_and(s, smt_eq(s, source, target), provenance_is_external(s, source));
  return smt_ite(s, smt_eq(s, target, term_first_element(p, target)), smt_eq(s, source, term_first_element(p, source)),
                 same_external);
}

/* A source's set that includes the target's may be taken for it. Every other invariant excuses a loose value of the
 * source's, so its variables are free to say this. */
LoopInvariant invariant_inclusion(Product *p, const Carried *source, const Carried *target) {
  Smt *s = p->smt;
  assert(source->side == SIDE_SOURCE && source->loose.now && target->side == SIDE_TARGET);
  Term same = smt_and(s, smt_not(s, target->poison.now), smt_eq(s, source->bits.now, target->bits.now));
  same = smt_and(s, same, smt_implies(s, or_absent(s, target->loose.now), source->loose.now));
  LoopInvariant c = {.holds = smt_or(s, source->poison.now, same), .superset = source, .subset = target};
  for (LoopEdge loop_edge = AT_ENTRY;
       loop_edge < LOOP_EDGE_COUNT && source->whole[loop_edge].bits && target->whole[loop_edge].bits; loop_edge++) {
    Lane a = for_one_use(p, source, loop_edge), b = for_one_use(p, target, loop_edge);
    Term equal = smt_eq(s, a.bits, b.bits);
    if (a.provenance) equal = smt_and(s, equal, same_provenance_in_sets(p, a.provenance, b.provenance));
    Term included = smt_or(s, a.poison, smt_and(s, smt_not(s, b.poison), equal));
    Term firm = smt_not(s, smt_or(s, source->loose.at[loop_edge], source->poison.at[loop_edge]));
    c.at[loop_edge] = smt_and(s, included, smt_not(s, smt_and(s, firm, or_absent(s, target->loose.at[loop_edge]))));
  }
  return c;
}

bool invariant_is_standing(const ProductCut *cut, const LoopInvariant *invariant) {
  for (const LoopInvariant *c = invariant;
       invariant->superset && c-- > cut->invariants.items && c->superset == invariant->superset;)
    if (!c->refuted) return false;
  return !invariant->refuted;
}

void invariants_instantiate(Product *p, ProductCut *cut, LoopEdge loop_edge) {
  Map memo = {0};
  VEC_EACH (c, &cut->invariants)
    if (!c->refuted && !c->at[loop_edge]) c->at[loop_edge] = term_at_edge(p, cut, loop_edge, &memo, c->holds);
}

bool invariant_is_about_state(Product *p, const ProductCut *cut, Term t) {
  Arena scratch = {0};
  TermVec first_values = {0};
  VEC_EACH (c, &cut->carried)
    for (uint32_t k = 0; k < PART_COUNT; k++)
      if (carried_part(c, k)->at[AT_ENTRY]) VEC_PUSH(&scratch, &first_values, carried_part(c, k)->at[AT_ENTRY]);
  VEC_EACH (c, &cut->carried)
    if (c->whole[AT_ENTRY].provenance)
      VEC_PUSH(&scratch, &first_values, term_first_element(p, c->whole[AT_ENTRY].provenance));
  Map on_arrival = {0};
  TermVec inside = smt_subterms(p->smt, &scratch, first_values.items, first_values.count, VAR_ALL);
  VEC_EACH (u, &inside)
    map_put(&scratch, &on_arrival, *u, 1);
  bool is_about_state = term_constancy_given(p, cut, t, &on_arrival) != TRANSIENT;
  arena_free(&scratch);
  return is_about_state;
}
