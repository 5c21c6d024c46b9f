#include "validator/loops/candidates.h"

#include "ir/sem/undef.h"
#include "support/util.h"
#include "validator/loops/terms.h"

enum { MOST_CANDIDATES = 4000 };

Term candidate_at(Product *p, const ProductCut *cut, LoopEdge loop_edge, Map *memo, Term t) {
  for (uint32_t i = 0, fresh = !memo->count; fresh && i < cut->carried.count; i++) {
    const Carried *c = &cut->carried.items[i];
    for (uint32_t k = 0; k < PART_COUNT; k++) {
      const LoopVariable *part = carried_part(c, k);
      if (part->now && part->at[loop_edge]) map_put(p->arena, memo, part->now, part->at[loop_edge]);
    }
  }
  return smt_substitute(p->smt, p->arena, memo, t, VAR_INPUT);
}

static Term or_absent(Smt *s, Term flag) { return flag ? flag : smt_bool(s, false); }

/* The bits of poison mean nothing, on either side. The target's are kept all the same, so that equalities among them
 * hold without a condition. */
static Term idle_when(Smt *s, const Carried *c) {
  return c->side == SIDE_SOURCE && c->storage != STORAGE_MEMORY ? or_absent(s, c->poison.now) : smt_bool(s, false);
}

Term candidate_excuse(Product *p, const ProductCut *cut, Term t) {
  Smt *s = p->smt;
  Arena scratch = {0};
  Map inside = {0};
  TermVec terms = smt_subterms(s, &scratch, &t, 1, VAR_INPUT);
  VEC_EACH (u, &terms)
    if (smt_op(s, *u) == OP_VAR) map_put(&scratch, &inside, *u, 1);
  Term excuse = smt_bool(s, false);
  VEC_EACH (c, &cut->carried) {
    if (c->side != SIDE_SOURCE) continue;
    bool valued = map_get(&inside, c->bits.now) || map_get(&inside, c->block.now) || map_get(&inside, c->tag.now);
    if (valued) excuse = smt_or(s, excuse, idle_when(s, c));
    /* The provenance of a set's first element is kept even so, for guess_inclusion(). */
    if (map_get(&inside, c->bits.now) || map_get(&inside, c->poison.now))
      excuse = smt_or(s, excuse, or_absent(s, c->loose.now));
  }
  arena_free(&scratch);
  return excuse;
}

static void add(CandidateGuesser *g, CandidateInvariant candidate) {
  candidate.excuse = candidate_excuse(g->product, g->cut, candidate.holds);
  candidate.holds = smt_or(g->smt, candidate.excuse, candidate.holds);
  uint64_t key = (uint64_t)candidate.holds << 32 | candidate.variable;
  if (smt_is_const(g->smt, candidate.holds) || map_get(&g->seen, key) || g->seen.count > MOST_CANDIDATES) return;
  map_put(g->product->arena, &g->seen, key, 1);
  VEC_PUSH(g->product->arena, &g->cut->candidates, candidate);
}

void guess(CandidateGuesser *g, Term holds) { add(g, (CandidateInvariant){.holds = holds}); }

void guess_value(CandidateGuesser *g, const Carried *of, Term variable, Term value) {
  Smt *s = g->smt;
  if (!variable || !value) return;
  uint32_t width = max_u32(smt_width(s, variable), smt_width(s, value));
  bool is_flag = variable == of->poison.now || variable == of->loose.now;
  add(g, (CandidateInvariant){.holds = smt_eq(s, smt_zext(s, variable, width), smt_zext(s, value, width)),
                              .variable = variable,
                              .value = smt_resize(s, value, smt_width(s, variable), false),
                              .idle = is_flag ? smt_bool(s, false) : idle_when(s, of)});
}

static void guess_unchanged(CandidateGuesser *g, const Carried *c) {
  for (uint32_t k = 0; k < PART_COUNT; k++)
    guess_value(g, c, carried_part(c, k)->now, carried_part(c, k)->at[AT_ENTRY]);
  if (c->poison.now) guess(g, smt_implies(g->smt, c->poison.now, c->poison.at[AT_ENTRY]));
  if (c->poison.now) guess(g, smt_implies(g->smt, c->poison.at[AT_ENTRY], c->poison.now));
  if (c->loose.now) guess(g, smt_implies(g->smt, c->loose.now, c->loose.at[AT_ENTRY]));
  if (!c->tag.now) return;
  Term untagged = smt_is_zero(g->smt, c->tag.now);
  guess_value(g, c, c->tag.now, smt_zero(g->smt, 1));
  guess(g, smt_or(g->smt, untagged, smt_eq(g->smt, c->tag.now, c->tag.at[AT_ENTRY])));
}

static Term block_of(CandidateGuesser *g, const Carried *c) {
  return c->block.now ? c->block.now
                      : provenance_block(g->smt, term_first_element(g->product, c->whole[AT_ENTRY].provenance));
}

static void guess_equal(CandidateGuesser *g, const Carried *a, const Carried *b) {
  Smt *s = g->smt;
  uint32_t width = smt_width(s, a->bits.now), other = smt_width(s, b->bits.now);
  guess_value(g, a, a->loose.now, b->loose.now);
  guess_value(g, a, a->poison.now, b->poison.now);
  for (int sign = 2; width < other && sign--;)
    guess_value(g, b, b->bits.now, smt_resize(s, a->bits.now, other, sign));
  guess_value(g, a, a->bits.now, smt_resize(s, b->bits.now, width, false));
  if (width > other) guess_value(g, a, a->bits.now, smt_sext(s, b->bits.now, width));

  if (!a->location.pointer || !b->location.pointer) return;
  guess_value(g, a, a->block.now, block_of(g, b));
  if (!a->block.now) guess_value(g, b, b->block.now, block_of(g, a));
  guess_value(g, a, a->tag.now, b->tag.now);
}

static bool are_alike(Smt *s, const Carried *a, const Carried *b) {
  if (a->storage >= STORAGE_IDIOM || b->storage >= STORAGE_IDIOM) return a->storage == b->storage && a->side != b->side;
  if (a->lane != b->lane || a->lane_count != b->lane_count || !a->location.pointer != !b->location.pointer)
    return false;
  return (smt_width(s, a->bits.now) == 1) == (smt_width(s, b->bits.now) == 1);
}

/* The source's values are defined by the target's, and the target's by earlier ones of its own. */
static void guess_pairs(CandidateGuesser *g, bool across, bool same_width) {
  Smt *s = g->smt;
  VEC_EACH (a, &g->cut->carried)
    for (const Carried *b = g->cut->carried.items; b < g->cut->carried.items + g->cut->carried.count; b++) {
      bool wanted = across ? a->side == SIDE_SOURCE && b->side == SIDE_TARGET
                           : a->side == b->side && b < a && (a->side == SIDE_TARGET || !g->cut->paired);
      if (wanted && are_alike(s, a, b) && same_width == (smt_width(s, a->bits.now) == smt_width(s, b->bits.now)))
        guess_equal(g, a, b);
    }
}

/* Where the target has poison, the source has too. */
static void guess_poison(CandidateGuesser *g) {
  Smt *s = g->smt;
  Term any_lane = smt_bool(s, false);
  VEC_EACH (t, &g->cut->carried) {
    if (t->side != SIDE_TARGET || !t->poison.now) continue;
    any_lane = t->lane ? smt_or(s, any_lane, t->poison.now) : t->poison.now;
    VEC_EACH (c, &g->cut->carried) {
      if (c->side != SIDE_SOURCE || !c->poison.now) continue;
      if (c->lane_count == t->lane_count && c->lane == t->lane)
        guess(g, smt_implies(s, t->poison.now, c->poison.now));
      else if (c->lane_count == 1 && t->lane + 1 == t->lane_count)
        guess(g, smt_implies(s, any_lane, c->poison.now));
    }
  }
}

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

/* A source's set that includes the target's may be taken for it. Every other candidate excuses a loose value of the
 * source's, so its variables are free to say this. */
static void guess_inclusion(CandidateGuesser *g, const Carried *source, const Carried *target) {
  Smt *s = g->smt;
  Term same = smt_and(s, smt_not(s, target->poison.now), smt_eq(s, source->bits.now, target->bits.now));
  same = smt_and(s, same, smt_implies(s, or_absent(s, target->loose.now), source->loose.now));
  CandidateInvariant c = {.holds = smt_or(s, source->poison.now, same), .superset = source, .subset = target};
  for (LoopEdge loop_edge = AT_ENTRY;
       loop_edge < LOOP_EDGE_COUNT && source->whole[loop_edge].bits && target->whole[loop_edge].bits; loop_edge++) {
    Lane a = for_one_use(g->product, source, loop_edge), b = for_one_use(g->product, target, loop_edge);
    Term equal = smt_eq(s, a.bits, b.bits);
    if (a.provenance) equal = smt_and(s, equal, same_provenance_in_sets(g->product, a.provenance, b.provenance));
    Term included = smt_or(s, a.poison, smt_and(s, smt_not(s, b.poison), equal));
    Term firm = smt_not(s, smt_or(s, source->loose.at[loop_edge], source->poison.at[loop_edge]));
    c.at[loop_edge] = smt_and(s, included, smt_not(s, smt_and(s, firm, or_absent(s, target->loose.at[loop_edge]))));
  }
  VEC_PUSH(g->product->arena, &g->cut->candidates, c);
}

static void guess_inclusions(CandidateGuesser *g) {
  VEC_EACH (source, &g->cut->carried)
    VEC_EACH (target, &g->cut->carried)
      if (source->side == SIDE_SOURCE && source->loose.now && target->side == SIDE_TARGET &&
          are_alike(g->smt, source, target) &&
          smt_width(g->smt, source->bits.now) == smt_width(g->smt, target->bits.now))
        guess_inclusion(g, source, target);
}

void candidates_guess(Product *p, ProductCut *cut, Depth depth) {
  CandidateGuesser g = {p, p->smt, cut, {0}};
  cut->candidates.count = 0;
  VEC_EACH (c, &cut->carried)
    guess_value(&g, c, c->loose.now, smt_bool(p->smt, false));
  VEC_EACH (c, &cut->carried)
    guess_value(&g, c, c->poison.now, smt_bool(p->smt, false));
  VEC_EACH (c, &cut->carried)
    guess_unchanged(&g, c);
  guess_pairs(&g, true, true);
  guess_inclusions(&g);
  guess_pairs(&g, false, true);
  guess_pairs(&g, true, false);
  guess_poison(&g);
  if (depth == DEPTH_ARITHMETIC) guess_arithmetic(&g);
}
