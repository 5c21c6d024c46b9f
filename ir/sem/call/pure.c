/* The keys of pure calls. A call that reads no memory has its arguments for a key. One that does has a key of its
 * own, unless it matches an earlier call and takes that one's. The target is run first, and the source may take the
 * key of any call of the target's that refines its own: a callee can do with poison what it does with any value. */
#include "ir/sem/call/match.h"
#include "ir/sem/undef.h"
#include "support/hash.h"

static bool reads_memory(const Event *call) { return (call->promises.excluded & EFFECT_READS) != EFFECT_READS; }

static Term append(Smt *s, Term key, Term part) { return key ? smt_concat(s, key, part) : part; }

static Term append_value(Exec *x, Term key, Value value) {
  Smt *s = x->smt;
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    Lane lane = value.lanes[i];
    key = append(s, key, smt_concat(s, lane.poison, lane.bits));
    if (lane.provenance) key = append(s, key, compare_public_block(x, value.type->lanes[i].type, lane));
  }
  return key;
}

static bool passes_by_value(const Event *call) {
  for (uint32_t i = 0; i < call->arg_count; i++)
    if (call->promises.args[i].flags & ATTR_BYVAL) return true;
  return false;
}

static bool is_keyed_by_arguments(const Event *call) { return !reads_memory(call) && !passes_by_value(call); }

static Term own_key(Exec *x, const Event *call) {
  Smt *s = x->smt;
  if (!is_keyed_by_arguments(call))
    return smt_const(
        s, 64,
        hash_add(x->now->frame->instance, (uint64_t)call->part << 40 | (2 * (uint64_t)call->inst->reg + x->side)));
  Term key = call->callee.type ? append_value(x, NO_TERM, call->callee) : smt_zero(s, 1);
  for (uint32_t i = 0; i < call->arg_count; i++)
    key = append_value(x, key, call->samples[i]);
  return key;
}

static Term refines(Exec *x, const Event *before, Exec *y, const Event *after, bool sampled) {
  MismatchVec mismatches = event_mismatches(x, before, y, after, sampled);
  return smt_not(x->smt, mismatches_any(x->smt, &mismatches));
}

typedef struct {
  Term key, matched, ambiguous;
} PureCallSearch;

/* The first match wins. If a later one has another key, the source had a choice that this does not explore. */
static void consider(Exec *x, PureCallSearch *search, Term match, Term key) {
  Smt *s = x->smt;
  /* The callee reads any undef in memory once, so its result holds none. */
  match = undef_fix_term(x, x->run->hints ? undef_fix_term(x->run->hints->exec, match) : match);
  search->ambiguous =
      smt_or(s, search->ambiguous, smt_and(s, smt_and(s, search->matched, match), smt_ne(s, search->key, key)));
  search->key = smt_ite(s, smt_and(s, match, smt_not(s, search->matched)), key, search->key);
  search->matched = smt_or(s, search->matched, match);
}

/* Whether `other` was made. A key counts only where its call is made, so that may be assumed. */
static Term was_made(Smt *s, const Event *call, const Event *other) {
  return smt_is_true(s, smt_implies(s, call->executed, other->executed)) ? smt_bool(s, true) : other->executed;
}

static bool has_undef(Smt *s, const Event *call) {
  for (uint32_t i = 0; i < call->arg_count; i++)
    if (undef_in_lanes(s, call->args[i].lanes, call->args[i].type->lane_count)) return true;
  return false;
}

static bool share_keys(const Event *a, const Event *b) {
  return events_are_alike(a, b) && is_keyed_by_arguments(a) == is_keyed_by_arguments(b);
}

static void note_pure_match(Smt *s, PureCallMatch *pure_match, Term executed, Term match,
                            const MismatchVec *mismatches) {
  Term nearly = executed;
  VEC_EACH (mismatch, mismatches)
    nearly = smt_and(s, nearly, smt_implies(s, mismatch->when, mismatch->approximate));
  pure_match->made = smt_or(s, pure_match->made ? pure_match->made : smt_bool(s, false), smt_and(s, executed, match));
  pure_match->nearly = smt_or(s, pure_match->nearly ? pure_match->nearly : smt_bool(s, false), nearly);
}

/* The nth call of a callee most likely became the target's nth, so that is tried first. */
static uint32_t counterpart(Exec *x, const Event *call) {
  const EventVec *others = x->run->hints->pure_calls;
  uint32_t rank = 0, found = 0;
  VEC_EACH (earlier, &x->run->pure_calls)
    rank += events_are_alike(call, earlier);
  for (uint32_t i = 0; i < others->count; i++) {
    if (!events_are_alike(call, &others->items[i])) continue;
    found = i;
    if (!rank--) break;
  }
  return found;
}

static void search_target(Exec *x, const Event *call, PureCallSearch *search) {
  Smt *s = x->smt;
  const Hints *hints = x->run->hints;
  if (!x->run->pure_matches) x->run->pure_matches = ARENA_ARRAY(x->arena, PureCallMatch, hints->pure_calls->count);
  uint32_t first = counterpart(x, call);
  for (uint32_t n = 0; n < hints->pure_calls->count; n++) {
    uint32_t i = (first + n) % hints->pure_calls->count;
    const Event *other = &hints->pure_calls->items[i];
    if (!events_are_alike(call, other)) continue;
    MismatchVec mismatches = event_mismatches(x, call, hints->exec, other, false);
    Term match = smt_not(s, mismatches_any(s, &mismatches));
    note_pure_match(s, &x->run->pure_matches[i], call->executed, match, &mismatches);
    if (!share_keys(call, other)) continue;
    if (has_undef(s, call) || has_undef(s, other)) match = refines(x, call, hints->exec, other, true);
    consider(x, search, is_keyed_by_arguments(call) ? match : smt_and(s, was_made(s, call, other), match), other->key);
  }
}

static void search_own(Exec *x, const Event *call, PureCallSearch *search) {
  Smt *s = x->smt;
  VEC_EACH (earlier, &x->run->pure_calls) {
    if (smt_is_true(s, search->matched)) return;
    if (!share_keys(call, earlier)) continue;
    Term match = smt_and(s, was_made(s, call, earlier), refines(x, call, x, earlier, true));
    /* The target may not count on a callee's treating poison as a value. */
    if (x->side == SIDE_TARGET && !smt_is_false(s, match))
      match = smt_and(s, match, refines(x, earlier, x, call, true));
    consider(x, search, match, earlier->key);
  }
}

Term pure_call_key(Exec *x, Event *call) {
  Smt *s = x->smt;
  Value *samples = ARENA_ARRAY(x->arena, Value, call->arg_count);
  for (uint32_t i = 0; i < call->arg_count; i++)
    samples[i] = undef_fix(x, call->args[i]);
  call->samples = samples;
  PureCallSearch search = {own_key(x, call), smt_bool(s, false), smt_bool(s, false)};
  if (x->run->hints) search_target(x, call, &search);
  if (!is_keyed_by_arguments(call)) search_own(x, call, &search);
  exec_approximate_if(x, search.ambiguous, "a pure call matches several others");
  return search.key;
}
