#include "validator/loops/conjecture.h"

#include "ir/sem/undef.h"
#include "support/util.h"
#include "validator/loops/terms.h"

enum { MOST_CONJECTURES = 4000 };

Term conjecture_at(Product *p, const Cut *cut, Moment moment, Map *memo, Term t) {
  for (uint32_t i = 0, fresh = !memo->count; fresh && i < cut->carried.count; i++) {
    const Carried *c = &cut->carried.items[i];
    for (uint32_t k = 0; k < PART_COUNT; k++) {
      const Variable *part = carried_part(c, k);
      if (part->now && part->at[moment]) map_put(p->arena, memo, part->now, part->at[moment]);
    }
  }
  return smt_substitute(p->smt, p->arena, memo, t, VAR_INPUT);
}

static Term or_absent(Smt *s, Term flag) { return flag ? flag : smt_bool(s, false); }

/* The bits of poison mean nothing, on either side. The target's are kept all the same, so that equalities among them
 * hold without a condition. */
static Term idle_when(Smt *s, const Carried *c) {
  return c->side == SIDE_SOURCE && c->home != HOME_MEMORY ? or_absent(s, c->poison.now) : smt_bool(s, false);
}

Term conjecture_excuse(Product *p, const Cut *cut, Term t) {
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
    /* All elements of a set of pointers have one provenance. */
    if (map_get(&inside, c->bits.now) || map_get(&inside, c->poison.now))
      excuse = smt_or(s, excuse, or_absent(s, c->loose.now));
  }
  arena_free(&scratch);
  return excuse;
}

static void add(Guesser *g, Conjecture conjecture) {
  conjecture.excuse = conjecture_excuse(g->product, g->cut, conjecture.holds);
  conjecture.holds = smt_or(g->smt, conjecture.excuse, conjecture.holds);
  uint64_t key = (uint64_t)conjecture.holds << 32 | conjecture.variable;
  if (smt_is_const(g->smt, conjecture.holds) || map_get(&g->seen, key) || g->seen.count > MOST_CONJECTURES) return;
  map_put(g->product->arena, &g->seen, key, 1);
  VEC_PUSH(g->product->arena, &g->cut->conjectures, conjecture);
}

void guess(Guesser *g, Term holds) { add(g, (Conjecture){.holds = holds}); }

void guess_value(Guesser *g, const Carried *of, Term variable, Term value) {
  Smt *s = g->smt;
  if (!variable || !value) return;
  uint32_t width = max_u32(smt_width(s, variable), smt_width(s, value));
  bool is_flag = variable == of->poison.now || variable == of->loose.now;
  add(g, (Conjecture){.holds = smt_eq(s, smt_zext(s, variable, width), smt_zext(s, value, width)),
                      .variable = variable,
                      .value = smt_resize(s, value, smt_width(s, variable), false),
                      .idle = is_flag ? smt_bool(s, false) : idle_when(s, of)});
}

static void guess_unchanged(Guesser *g, const Carried *c) {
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

static Term block_of(Guesser *g, const Carried *c) {
  return c->block.now ? c->block.now
                      : provenance_block(g->smt, term_first_element(g->product, c->whole[AT_ENTRY].provenance));
}

static void guess_equal(Guesser *g, const Carried *a, const Carried *b) {
  Smt *s = g->smt;
  uint32_t width = smt_width(s, a->bits.now), other = smt_width(s, b->bits.now);
  guess_value(g, a, a->loose.now, b->loose.now);
  guess_value(g, a, a->poison.now, b->poison.now);
  for (int sign = 2; width < other && sign--;)
    guess_value(g, b, b->bits.now, smt_resize(s, a->bits.now, other, sign));
  guess_value(g, a, a->bits.now, smt_resize(s, b->bits.now, width, false));
  if (width > other) guess_value(g, a, a->bits.now, smt_sext(s, b->bits.now, width));

  if (!a->spot.pointer || !b->spot.pointer) return;
  guess_value(g, a, a->block.now, block_of(g, b));
  if (!a->block.now) guess_value(g, b, b->block.now, block_of(g, a));
  guess_value(g, a, a->tag.now, b->tag.now);
}

static bool are_alike(Smt *s, const Carried *a, const Carried *b) {
  if (a->home >= HOME_SWEEP || b->home >= HOME_SWEEP) return a->home == b->home && a->side != b->side;
  if (a->lane != b->lane || a->lane_count != b->lane_count || !a->spot.pointer != !b->spot.pointer) return false;
  return (smt_width(s, a->bits.now) == 1) == (smt_width(s, b->bits.now) == 1);
}

/* The source's values are defined by the target's, and the target's by earlier ones of its own. */
static void guess_pairs(Guesser *g, bool across, bool same_width) {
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
static void guess_poison(Guesser *g) {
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

static Lane for_one_use(Product *p, const Carried *c, Moment moment) {
  Lane lane = c->whole[moment];
  undef_rename(&p->runs[c->side]->exec, (Term *[]){&lane.bits, &lane.poison, &lane.provenance}, 3);
  return lane;
}

/* A source's set that includes the target's may be taken for it. Every other conjecture excuses a loose value of the
 * source's, so its variables are free to say this. */
static void guess_inclusion(Guesser *g, const Carried *source, const Carried *target) {
  Smt *s = g->smt;
  Term same = smt_and(s, smt_not(s, target->poison.now), smt_eq(s, source->bits.now, target->bits.now));
  same = smt_and(s, same, smt_implies(s, or_absent(s, target->loose.now), source->loose.now));
  Conjecture c = {.holds = smt_or(s, source->poison.now, same), .tied = source, .tie = target};
  for (Moment moment = AT_ENTRY; moment < MOMENT_COUNT && source->whole[moment].bits && target->whole[moment].bits;
       moment++) {
    Lane a = for_one_use(g->product, source, moment), b = for_one_use(g->product, target, moment);
    Term equal = smt_eq(s, a.bits, b.bits);
    if (a.provenance) equal = smt_and(s, equal, smt_eq(s, a.provenance, term_first_element(g->product, a.provenance)));
    Term included = smt_or(s, a.poison, smt_and(s, smt_not(s, b.poison), equal));
    Term firm = smt_not(s, smt_or(s, source->loose.at[moment], source->poison.at[moment]));
    c.at[moment] = smt_and(s, included, smt_not(s, smt_and(s, firm, or_absent(s, target->loose.at[moment]))));
  }
  VEC_PUSH(g->product->arena, &g->cut->conjectures, c);
}

static void guess_inclusions(Guesser *g) {
  VEC_EACH (source, &g->cut->carried)
    VEC_EACH (target, &g->cut->carried)
      if (source->side == SIDE_SOURCE && source->loose.now && target->side == SIDE_TARGET &&
          are_alike(g->smt, source, target) &&
          smt_width(g->smt, source->bits.now) == smt_width(g->smt, target->bits.now))
        guess_inclusion(g, source, target);
}

void conjecture_all(Product *p, Cut *cut, Depth depth) {
  Guesser g = {p, p->smt, cut, {0}};
  cut->conjectures.count = 0;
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
