#include "validator/check/align.h"

#include <math.h>

#include "ir/sem/poison.h"
#include "support/clock.h"
#include "support/hash.h"

enum { SAMPLES = 12, MOST_REFUTERS = 24, TRIES = 3, MOST_VOTERS = 48, POISON_FAILURES = 12 };
static const double LONGEST_QUERY = 0.1; /* seconds */

typedef struct {
  Check *check;
  Smt *smt;
  Arena *arena;
  double deadline;
  VEC(Model *) models; /* the samples, then those that refuted a guess */
  Map poisons;         /* the target's terms, each with the poison of its first lane */
  Map by_sample;       /* what a term comes to in a sample -> those terms */
  Map by_leaves;       /* the same for truth values, by what they depend on */
  Map leaves;
  Map tried;
  uint32_t poison_failures;
} Aligner;

static bool is_shared(const Smt *s, Term t) { return !(smt_kinds(s, t) & (VAR_ANY_SOURCE | VAR_ANY_UNDEF)); }

/* The variables and applications in a term, as a set in which several may share a bit. */
static uint64_t leaves_of(Aligner *a, Term root) {
  TermVec stack = {0};
  VEC_PUSH(a->arena, &stack, root);
  while (stack.count) {
    Term t = VEC_LAST(&stack), open = NO_TERM;
    bool is_leaf = smt_op(a->smt, t) == OP_VAR || smt_op(a->smt, t) == OP_APPLY;
    uint64_t set = is_leaf ? (uint64_t)2 << hash_mix(t) % 63 | 1 : 1;
    for (uint32_t i = 0; !is_leaf && i < smt_arity(a->smt, t); i++) {
      uint64_t inner = map_get(&a->leaves, smt_arg(a->smt, t, i));
      if (!inner) open = smt_arg(a->smt, t, i);
      set |= inner;
    }
    if (open)
      VEC_PUSH(a->arena, &stack, open);
    else
      map_put(a->arena, &a->leaves, VEC_POP(&stack), set);
  }
  return map_get(&a->leaves, root);
}

static void file_under(Aligner *a, Map *index, uint64_t key, Term t) {
  TermVec *terms = map_get_pointer(index, key);
  if (!terms) map_put_pointer(a->arena, index, key, terms = ARENA_NEW(a->arena, TermVec));
  VEC_PUSH(a->arena, terms, t);
}

static uint64_t sample_key(Aligner *a, uint32_t sample, Term t) {
  return (uint64_t)sample << 32 | model_eval(a->models.items[sample], t);
}

static void learn(Aligner *a, Term t, Term poison) {
  if (!t || smt_is_const(a->smt, t) || !is_shared(a->smt, t) || map_get(&a->poisons, t)) return;
  map_put(a->arena, &a->poisons, t, poison);
  if (smt_width(a->smt, t) == 1) {
    Term opposite = smt_not(a->smt, t);
    if (!map_get(&a->poisons, opposite)) map_put(a->arena, &a->poisons, opposite, poison);
    file_under(a, &a->by_leaves, leaves_of(a, t), t);
    file_under(a, &a->by_leaves, leaves_of(a, t), opposite);
  } else {
    for (uint32_t i = 0; i < SAMPLES; i++)
      file_under(a, &a->by_sample, sample_key(a, i, t), t);
  }
}

/* That the instruction is reached, on a run that is defined so far, with a value that matters. */
static Term matters(Exec *x, Term poison) {
  return smt_and(x->smt, smt_and(x->smt, run_reached(x), smt_not(x->smt, x->run->ub)), smt_not(x->smt, poison));
}

/* Most differences are ruled out by the value's own flags, so its whole context comes second. */
static bool is_impossible(Aligner *a, Exec *x, Term difference, Term poison) {
  Smt *s = a->smt;
  Term local = smt_and(s, difference, smt_not(s, poison)), whole = smt_and(s, difference, matters(x, poison));
  bool needs_context = false;
  VEC_EACH (model, &a->models) {
    if (!model_holds(*model, local)) continue;
    if (model_holds(*model, whole)) return false;
    needs_context = true;
  }
  double deadline = fmin(a->deadline, clock_now() + LONGEST_QUERY);
  if (!needs_context && decide(a->check->decider, local, deadline).answer == ANSWER_UNSAT) return true;
  Decision decision = decide(a->check->decider, whole, deadline);
  if (decision.answer == ANSWER_SAT && a->models.count < SAMPLES + MOST_REFUTERS)
    VEC_PUSH(a->arena, &a->models, decision.model);
  return decision.answer == ANSWER_UNSAT;
}

typedef struct {
  Term term;
  uint32_t votes;
} EqualTermCandidate;

typedef VEC(EqualTermCandidate) EqualTermCandidateVec;

static uint32_t agreement(Aligner *a, Term t, Term other) {
  uint32_t votes = 0;
  for (uint32_t i = 0; i < SAMPLES; i++)
    votes += model_eval(a->models.items[i], t) == model_eval(a->models.items[i], other);
  return votes;
}

static void nominate(Aligner *a, EqualTermCandidateVec *candidates, Map *seen, Term t, const TermVec *others) {
  for (uint32_t i = others ? others->count : 0; i-- && i + MOST_VOTERS >= others->count;) {
    Term other = others->items[i];
    if (map_get(seen, other) || leaves_of(a, other) & ~leaves_of(a, t)) continue;
    map_put(a->arena, seen, other, 1);
    uint32_t votes = agreement(a, t, other);
    if (3 * votes >= SAMPLES)
      VEC_PUSH(a->arena, candidates, (EqualTermCandidate){other, 2 * votes + (leaves_of(a, other) == leaves_of(a, t))});
  }
}

/* The target's terms that depend on nothing more than t does, and often have its value. */
static EqualTermCandidateVec candidates_for(Aligner *a, Term t) {
  EqualTermCandidateVec candidates = {0};
  Map seen = {0};
  if (smt_width(a->smt, t) == 1) nominate(a, &candidates, &seen, t, map_get_pointer(&a->by_leaves, leaves_of(a, t)));
  for (uint32_t i = 0; smt_width(a->smt, t) > 1 && i < SAMPLES; i++)
    nominate(a, &candidates, &seen, t, map_get_pointer(&a->by_sample, sample_key(a, i, t)));
  return candidates;
}

static Term settle(Aligner *a, Exec *x, Term t, Term poison) {
  if (!t || smt_is_const(a->smt, t) || !is_shared(a->smt, t) || map_get(&a->poisons, t) || map_get(&a->tried, t))
    return t;
  EqualTermCandidateVec candidates = candidates_for(a, t);
  for (uint32_t round = 0; round < TRIES && candidates.count; round++) {
    EqualTermCandidate *best = candidates.items;
    VEC_EACH (candidate, &candidates)
      if (candidate->votes > best->votes) best = candidate;
    if (is_impossible(a, x, smt_ne(a->smt, t, best->term), poison)) return best->term;
    *best = VEC_POP(&candidates);
  }
  map_put(a->arena, &a->tried, t, 1);
  return t;
}

/* Where the target's value is poison only if the source's is, the source's may as well say so. */
static Term settle_poison(Aligner *a, Exec *x, Lane lane) {
  Term other = (Term)map_get(&a->poisons, lane.bits);
  if (!other || !is_shared(a->smt, other) || a->poison_failures >= POISON_FAILURES ||
      smt_is_false(a->smt, poison_is_added(x->world, lane.poison, other)))
    return lane.poison;
  if (is_impossible(a, x, other, lane.poison)) return smt_or(a->smt, lane.poison, other);
  a->poison_failures++;
  return lane.poison;
}

static Value watch(void *context, Exec *x, Value value) {
  Aligner *a = context;
  if (clock_now() > a->deadline || !value.type->lane_count) return value;
  Value r = {value.type, arena_copy(a->arena, value.lanes, value.type->lane_count * sizeof(Lane))};
  for (Lane *lane = r.lanes; lane < r.lanes + r.type->lane_count; lane++) {
    if (x->side == SIDE_TARGET) {
      learn(a, lane->bits, lane->poison);
      learn(a, lane->provenance, lane->poison);
    } else if (!(smt_kinds(a->smt, lane->poison) & VAR_ANY_UNDEF)) {
      lane->bits = settle(a, x, lane->bits, lane->poison);
      lane->provenance = settle(a, x, lane->provenance, lane->poison);
      lane->poison = settle_poison(a, x, *lane);
    }
  }
  return r;
}

void align_values(Check *c, Attempt *attempt, double deadline) {
  Aligner *a = ARENA_NEW(c->arena, Aligner);
  *a = (Aligner){.check = c, .smt = c->smt, .arena = c->arena, .deadline = deadline};
  for (uint32_t i = 0; i < SAMPLES; i++)
    VEC_PUSH(c->arena, &a->models, model_seeded(c->smt, i + 1));
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    attempt->options[side].watcher = (Watcher){watch, a};
}
