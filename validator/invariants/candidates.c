#include "validator/invariants/candidates.h"

#include "validator/induction/invariant.h"
#include "validator/induction/terms.h"

enum { MOST_CANDIDATES = 4000 };

static void add(CandidateGuesser *g, LoopInvariant candidate) {
  uint64_t key = (uint64_t)candidate.holds << 32 | candidate.variable;
  if (smt_is_const(g->smt, candidate.holds) || map_get(&g->seen, key) || g->seen.count > MOST_CANDIDATES) return;
  map_put(g->product->arena, &g->seen, key, 1);
  VEC_PUSH(g->product->arena, &g->cut->invariants, candidate);
}

void guess(CandidateGuesser *g, Term holds) { add(g, invariant_fact(g->product, g->cut, holds)); }

void guess_value(CandidateGuesser *g, const Carried *of, Term variable, Term value) {
  if (variable && value) add(g, invariant_equality(g->product, g->cut, of, variable, value));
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

static void guess_inclusions(CandidateGuesser *g) {
  VEC_EACH (source, &g->cut->carried)
    VEC_EACH (target, &g->cut->carried)
      if (source->side == SIDE_SOURCE && source->loose.now && target->side == SIDE_TARGET &&
          are_alike(g->smt, source, target) &&
          smt_width(g->smt, source->bits.now) == smt_width(g->smt, target->bits.now))
        VEC_PUSH(g->product->arena, &g->cut->invariants, invariant_inclusion(g->product, source, target));
}

void candidates_guess(Product *p, ProductCut *cut, Depth depth) {
  CandidateGuesser g = {p, p->smt, cut, {0}};
  cut->invariants.count = 0;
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
