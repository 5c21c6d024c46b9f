/* How a claim is proved. The cheap rules come first: congruence, and the cases of a phi. Then come queries that see
 * more and more of the graph and of the facts, and last the cases of a merge that those ran into. */
#include <math.h>

#include "support/clock.h"
#include "support/hash.h"
#include "validator/matcher/matcher.h"
#include "validator/matcher/window.h"
#include "validator/regions/operations.h"
#include "validator/regions/rules.h"

enum {
  QUERIES_FOR_A_CLAIM = 160,
  QUERIES_FOR_A_GUESS = 60,
  DEEPEST_RECURSION = 1500,
  DEEPEST_CASES = 3,
  MOST_CASES = 128,
  CACHED_QUERY_WORK = 10,
  QUERY_WORK = 60, /* a query costs about as much as this many steps */
};

static const double SECONDS_FOR_A_QUERY = 0.25, SECONDS_FOR_A_GUESS = 0.008;

/* Those limits suit a search that has up to this long. A longer --timeout raises them, by a bounded factor. */
static const double SECONDS_FOR_A_SEARCH = 10, MOST_STRETCH = 8;

struct Tactician {
  Matcher *matcher;
  Lemmas *lemmas;
  Graph *graph;
  Map failed; /* by claim, facts and effort */
  Map cases;  /* by facts and merge */
  Map refuted_ranges;
  Map refined_by; /* by a node of the source: the latest of the target that was proved to refine it */
  uint32_t queries_left, depth;
  Effort effort; /* for the claim in hand */
};

typedef struct Tactician Tactician;

static bool prove(Tactician *t, const Fact *facts, Claim claim, uint32_t cases_left);

static bool is_out_of_work(const Tactician *t) { return !t->queries_left || t->matcher->work > t->matcher->most_work; }

/* ---- Cases ---- */

static const Fact *const *cases_of(Tactician *t, const Fact *facts, const Merge *merge) {
  uint64_t key = hash_add((uintptr_t)facts, merge->id);
  const Fact **cases = map_get_pointer(&t->cases, key);
  if (cases) return cases;
  cases = ARENA_ARRAY(t->matcher->arena, const Fact *, merge->count);
  for (uint32_t arm = 0; arm < merge->count; arm++)
    cases[arm] = facts_in_case(t->lemmas, facts, merge, arm);
  map_put_pointer(t->matcher->arena, &t->cases, key, cases);
  return cases;
}

/* An arm may be one that the branches of the other side have ruled out. */
static bool by_contradiction(Tactician *t, const Fact *facts, Claim claim, uint32_t cases_left) {
  Claim absurd = {CLAIM_TRUE, graph_integer(t->graph, t->graph->boolean, 0), NO_NODE};
  bool is_worth_it = t->effort == EFFORT_FULL && !t->matcher->has_same_branches && claim.a != absurd.a;
  return is_worth_it && prove(t, facts, absurd, cases_left) && lemma_by_contradiction(t->lemmas, facts, claim);
}

static bool by_cases(Tactician *t, const Fact *facts, Claim claim, const Merge *merge, uint32_t cases_left) {
  if (!facts_include(facts, merge->fact)) return false;
  const Fact *const *cases = cases_of(t, facts, merge);
  for (uint32_t arm = 0; arm < merge->count; arm++)
    if (!prove(t, cases[arm], claim, cases_left) && !by_contradiction(t, cases[arm], claim, cases_left)) {
      map_put(t->matcher->arena, &t->matcher->hard_arms, merge->id, arm + 1);
      return false;
    }
  return lemma_by_cases(t->lemmas, facts, claim, cases);
}

static const Merge *merge_of(const Graph *g, Node node) {
  return node && graph_kind(g, node) == NODE_PHI ? graph_at(g, node)->merge : NULL;
}

/* A proof from the facts at the merge alone serves every later path. */
static bool by_cases_of_phi(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  const Merge *a = merge_of(t->graph, plain.a), *b = merge_of(t->graph, plain.b),
              *merge = !a || (b && b->id > a->id) ? b : a;
  if (!merge || !facts_include(facts, merge->fact)) return false;
  Node other = a == b ? NO_NODE : merge == a ? plain.b : plain.a;
  bool is_settled_there = !other || graph_at(t->graph, other)->newest < (merge == a ? plain.a : plain.b);
  if (facts == merge->fact || !is_settled_there) return by_cases(t, facts, plain, merge, cases_left);
  return prove(t, merge->fact, plain, cases_left);
}

/* The guard of an unrolled loop follows from how its remainder ended, though no phi may show that. */
static const Merge *recent_merge(const Fact *fact) {
  while (fact && fact->claim.kind == CLAIM_DEFINED)
    fact = fact->parent;
  return fact && fact->claim.kind == CLAIM_MERGED ? fact->merge : NULL;
}

/* ---- Structure ---- */

static bool may_be_congruent(Tactician *t, Claim plain) {
  NodeInfo a = *graph_at(t->graph, plain.a), b = *graph_at(t->graph, plain.b);
  if (a.kind != b.kind || a.count != b.count) return false;
  if (a.kind == NODE_LOAD) return a.args[1] == b.args[1];
  if (a.kind != NODE_OPERATION || a.shape != b.shape || b.flags & ~a.flags) return false;
  for (uint32_t i = 0; i < a.count; i++) {
    if (graph_type(t->graph, a.args[i]) != graph_type(t->graph, b.args[i])) return false;
    if (plain.kind == CLAIM_REFINES && !samples_suggest_equal(t->matcher, a.args[i], b.args[i])) return false;
  }
  return true;
}

static bool by_congruence(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  if (!may_be_congruent(t, plain)) return false;
  for (uint32_t i = 0; i < graph_at(t->graph, plain.a)->count; i++)
    if (!prove(t, facts, claim_refines(graph_arg(t->graph, plain.a, i), graph_arg(t->graph, plain.b, i)), cases_left))
      return false;
  return lemma_by_congruence(t->lemmas, facts, plain);
}

/* The source has an attribute that the target lacks, or the target a freeze that the source lacks. */
static bool by_transitivity(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  Node frozen = (Node)map_get(&t->matcher->frozen, plain.b);
  if (frozen && prove(t, facts, claim_refines(plain.a, frozen), cases_left))
    return lemma_by_transitivity(t->lemmas, facts, plain, frozen);
  if (!graph_is_attributes(t->graph, plain.a) || graph_is_attributes(t->graph, plain.b)) return false;
  Node inner = graph_arg(t->graph, plain.a, 0);
  return prove(t, facts, claim_refines(inner, plain.b), cases_left) &&
         lemma_by_transitivity(t->lemmas, facts, plain, inner);
}

/* The target has an attribute that the source lacks, on a value that it computes in another way. */
static bool by_added_attributes(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  if (!graph_is_attributes(t->graph, plain.b) || graph_is_attributes(t->graph, plain.a)) return false;
  Node inner = graph_arg(t->graph, plain.b, 0), middle = graph_rebuild(t->graph, plain.b, &plain.a);
  if (middle == plain.b || !samples_suggest_equal(t->matcher, plain.a, inner)) return false;
  return prove(t, facts, claim_refines(middle, plain.b), cases_left) &&
         prove(t, facts, claim_refines(plain.a, middle), cases_left) &&
         lemma_by_transitivity(t->lemmas, facts, plain, middle);
}

static bool by_round_trip(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  Node pointer = operation_round_trip(t->graph, facts, plain.b);
  return pointer && prove(t, facts, claim_refines(plain.a, pointer), cases_left) &&
         lemma_by_round_trip(t->lemmas, facts, plain);
}

/* The target assumes what the source just has, of a value that it computes in another way. */
static bool by_true_condition(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  enum { MOST_FACTS = 12 };
  const Fact *fact = graph_opcode(t->graph, plain.a) == INST_ICMP ? facts : NULL;
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++) {
    Node known = fact->claim.a;
    if (fact->claim.kind != CLAIM_TRUE || !may_be_congruent(t, claim_refines(known, plain.a))) continue;
    return prove(t, facts, claim_refines(known, plain.a), cases_left) &&
           lemma_by_true_condition(t->lemmas, facts, plain, known);
  }
  return false;
}

/* The target's intrinsic is `noundef`, as the source's has just been. */
static bool by_defined_call(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  enum { MOST_FACTS = 12 };
  const Fact *fact = graph_opcode(t->graph, plain.a) == INST_CALL ? facts : NULL;
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++) {
    Node known = fact->claim.a;
    if (fact->claim.kind != CLAIM_DEFINED || graph_opcode(t->graph, known) != INST_CALL ||
        graph_type(t->graph, known) != graph_type(t->graph, plain.a))
      continue;
    return prove(t, facts, claim_refines(known, plain.a), cases_left) &&
           lemma_by_refinement(t->lemmas, facts, known, plain.a);
  }
  return false;
}

static bool by_operands(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  if (!operation_keeps_defined(t->graph, plain.a)) return false;
  for (uint32_t i = 0; i < graph_at(t->graph, plain.a)->count; i++)
    if (!prove(t, facts, (Claim){CLAIM_DEFINED, graph_arg(t->graph, plain.a, i), NO_NODE}, cases_left)) return false;
  return lemma_by_operands(t->lemmas, facts, plain);
}

/* ---- Queries ---- */

/* A phi or a load that only the source has is likely to be refined by one that only the target has. */
static void find_replacements(Tactician *t, const Fact *facts, Claim plain, QueryWindow *window, Map *replaced) {
  enum { MOST_TRIED = 6 };
  Matcher *m = t->matcher;
  uint32_t tried = 0;
  VEC_EACH (source, &window->own[SIDE_SOURCE]) {
    Node known = (Node)map_get(&t->refined_by, *source);
    if (known && *source != plain.a && window_has(window, known, SIDE_TARGET) &&
        lemma_is_known(t->lemmas, facts, claim_refines(*source, known))) {
      map_put(m->arena, replaced, *source, known);
      continue;
    }
    VEC_EACH (target, &window->own[SIDE_TARGET]) {
      NodeKind kind = graph_kind(t->graph, *source);
      bool is_frozen = map_get(&m->frozen, *target) == *source;
      bool is_alike = (kind == NODE_PHI || kind == NODE_LOAD) && kind == graph_kind(t->graph, *target) &&
                      graph_type(t->graph, *source) == graph_type(t->graph, *target) &&
                      (*source != plain.a || *target != plain.b) &&
                      (kind == NODE_LOAD ? graph_arg(t->graph, *source, 1) == graph_arg(t->graph, *target, 1)
                                         : samples_suggest_equal(m, *source, *target));
      if ((!is_frozen && !is_alike) || tried++ >= MOST_TRIED || !prove(t, facts, claim_refines(*source, *target), 1))
        continue;
      map_put(m->arena, replaced, *source, *target);
      break;
    }
  }
}

/* A branch on the source's value may have made it the target's constant. The samples know nothing of that. */
static bool may_be_propagated(Tactician *t, Claim claim) {
  return claim.kind == CLAIM_REFINES && graph_kind(t->graph, claim.b) == NODE_CONSTANT &&
         map_get(&t->matcher->index.conditions, claim.a);
}

static bool is_refuted_by_samples(Tactician *t, Claim plain) {
  if (plain.kind == CLAIM_REFINES &&
      (samples_of(t->matcher, plain.a)->is_from_lanes || samples_of(t->matcher, plain.b)->is_from_lanes))
    return false;
  if (plain.kind == CLAIM_REFINES)
    return graph_type(t->graph, plain.a)->kind != TYPE_STRUCT &&
           samples_agreeing(t->matcher, plain.a, plain.b) < SAMPLE_COUNT / 2 &&
           graph_type(t->graph, plain.a)->kind != TYPE_VECTOR && !samples_of(t->matcher, plain.a)->undefined &&
           !(graph_at(t->graph, plain.a)->may_be_undef && graph_kind(t->graph, plain.a) == NODE_LOAD);
  if (plain.kind != CLAIM_TRUE && plain.kind != CLAIM_NOT_FALSE) return false;
  return samples_agreeing(t->matcher, plain.a, graph_integer(t->graph, t->graph->boolean, 1)) < SAMPLE_COUNT / 2;
}

static bool ask(Tactician *t, const Fact *facts, Claim plain, RegionQuery *query) {
  Matcher *m = t->matcher;
  if (is_out_of_work(t)) return false;
  t->queries_left--;
  uint64_t solved = t->lemmas->queries_solved;
  double now = clock_now();
  if (now > m->deadline) m->most_work = 0;
  double stretch = fmin(fmax((m->deadline - now) / SECONDS_FOR_A_SEARCH, 1), MOST_STRETCH);
  double seconds = t->effort == EFFORT_BRIEF ? SECONDS_FOR_A_GUESS : SECONDS_FOR_A_QUERY;
  query->deadline = fmin(m->deadline, now + stretch * seconds);
  bool proved = lemma_by_query(t->lemmas, facts, plain, query);
  /* One that sees more is unlikely to be faster. */
  if (!proved && t->effort == EFFORT_BRIEF && clock_now() >= query->deadline) t->queries_left = 0;
  m->work += solved == t->lemmas->queries_solved ? CACHED_QUERY_WORK : QUERY_WORK;
  return proved;
}

static bool assume_ranges(Tactician *t, const Fact *facts, Claim plain, const QueryWindow *window, RegionQuery *query) {
  enum { MOST_RANGES = 8 };
  Matcher *m = t->matcher;
  VEC_EACH (leaf, &window->leaves) {
    const Merge *merge = merge_of(t->graph, *leaf);
    Node condition = merge && query->lemmas.count < MOST_RANGES && facts_include(facts, merge->fact)
                         ? ranges_guess(m, *leaf)
                         : NO_NODE;
    Claim range = {CLAIM_NOT_FALSE, condition, NO_NODE};
    if (!condition || condition == plain.a || map_get(&t->refuted_ranges, condition)) continue;
    if (!lemma_is_known(t->lemmas, facts, range) && !by_cases(t, merge->fact, range, merge, 1)) {
      map_put(m->arena, &t->refuted_ranges, condition, 1);
      continue;
    }
    VEC_PUSH(m->arena, &query->lemmas, condition);
    map_put(m->arena, &query->revealed, condition, 1);
    if (graph_arg(t->graph, condition, 0) != *leaf)
      map_put(m->arena, &query->revealed, graph_arg(t->graph, condition, 0), 1);
  }
  return query->lemmas.count;
}

/* The query would be slow, and few values that are computed from undef are defined. */
static bool is_guess_about_undef(Tactician *t, const Fact *facts, Claim plain, const QueryWindow *window) {
  if (plain.kind != CLAIM_DEFINED || t->effort != EFFORT_BRIEF) return false;
  VEC_EACH (leaf, &window->leaves)
    if (graph_at(t->graph, *leaf)->may_be_undef &&
        !lemma_is_known(t->lemmas, facts, (Claim){CLAIM_DEFINED, *leaf, NO_NODE}))
      return true;
  return false;
}

/* Leaves in `window` all that the last query saw. */
static bool by_growing_window(Tactician *t, const Fact *facts, Claim plain, QueryWindow *window, RegionQuery query) {
  Matcher *m = t->matcher;
  *window = window_new(m->arena, t->lemmas, facts, plain);
  if (plain.b) find_replacements(t, facts, plain, window, &query.replaced);
  uint32_t asked = UINT32_MAX;
  for (WindowSize reach = WINDOW_DIFFERENCE; reach <= WINDOW_FAR; reach++) {
    window_extend(window, &t->matcher->index, reach, &query);
    if (reach == WINDOW_DIFFERENCE && is_guess_about_undef(t, facts, plain, window)) return false;
    uint32_t size = query.revealed.count + query.assumed.count;
    bool is_hopeless = !query.assumed.count && !query.replaced.count && is_refuted_by_samples(t, plain);
    if (size != asked && !is_hopeless && ask(t, facts, plain, &query)) return true;
    asked = size;
  }
  return (may_be_propagated(t, plain) || !is_refuted_by_samples(t, plain)) &&
         assume_ranges(t, facts, plain, window, &query) && ask(t, facts, plain, &query);
}

/* Where values may hold undef, quick queries come first, in which the source picks as the target does. */
static bool by_queries(Tactician *t, const Fact *facts, Claim plain, QueryWindow *window) {
  uint64_t unfolded = t->lemmas->queries_unfolded;
  if (by_growing_window(t, facts, plain, window, (RegionQuery){.unfolds_sets = true})) return true;
  bool may_need_other_picks = unfolded != t->lemmas->queries_unfolded && t->effort == EFFORT_FULL;
  return may_need_other_picks && by_growing_window(t, facts, plain, window, (RegionQuery){0});
}

/* A select has become a branch on its frozen condition. If that may be undef, no fact ties it to the freeze, but the
 * source may pick what the freeze gave. */
static bool by_frozen_condition(Tactician *t, const Fact *facts, Claim plain) {
  enum { MOST_FREEZES = 8 };
  Matcher *m = t->matcher;
  Node condition = graph_opcode(t->graph, plain.a) == INST_SELECT ? graph_arg(t->graph, plain.a, 0) : NO_NODE;
  if (plain.kind != CLAIM_REFINES || !condition || !graph_at(t->graph, condition)->may_be_undef) return false;
  for (uint32_t i = m->freezes.count; i-- && m->freezes.count - i <= MOST_FREEZES;) {
    Node frozen = m->freezes.items[i];
    if (!lemma_is_known(t->lemmas, facts, claim_refines(condition, frozen))) continue;
    RegionQuery query = {.unfolds_sets = true};
    map_put(m->arena, &query.replaced, condition, frozen);
    if (by_growing_window(t, facts, plain, &(QueryWindow){0}, query)) return true;
  }
  return false;
}

/* ---- The order of the rules ---- */

static bool is_refuted_by_model(Tactician *t, const Fact *facts, Claim plain) {
  Matcher *m = t->matcher;
  if (!models_refute(m, facts, plain)) return false;
  if (plain.kind == CLAIM_REFINES && t->effort == EFFORT_FULL) m->refuted = (Mismatched){{plain.a, plain.b}, facts};
  return true;
}

static bool by_any_rule(Tactician *t, const Fact *facts, Claim plain, uint32_t cases_left) {
  if (plain.kind == CLAIM_REFINES && !graph_type(t->graph, plain.a))
    return lemma_by_stores(&t->matcher->proof->memory, facts, plain);
  if (t->graph->joins_steps && lemma_by_reassociation(t->lemmas, facts, plain)) return true;
  if (by_cases_of_phi(t, facts, plain, cases_left)) return true;
  if ((plain.kind == CLAIM_REFINES || plain.kind == CLAIM_REPLACES) && by_congruence(t, facts, plain, cases_left))
    return true;
  if (plain.kind == CLAIM_REFINES && by_transitivity(t, facts, plain, cases_left)) return true;
  if (plain.kind == CLAIM_REFINES && by_added_attributes(t, facts, plain, cases_left)) return true;
  if (plain.kind == CLAIM_REPLACES && lemma_by_call_attributes(t->lemmas, facts, plain)) return true;
  if (plain.kind == CLAIM_DEFINED && by_defined_call(t, facts, plain, cases_left)) return true;
  if (plain.kind == CLAIM_DEFINED && by_operands(t, facts, plain, cases_left)) return true;
  if (plain.kind == CLAIM_REFINES && by_round_trip(t, facts, plain, cases_left)) return true;
  if (plain.kind == CLAIM_TRUE && by_true_condition(t, facts, plain, cases_left)) return true;
  if (t->effort == EFFORT_NO_QUERIES) return false;
  if (is_refuted_by_model(t, facts, plain)) return false;
  QueryWindow window;
  if (by_queries(t, facts, plain, &window) || by_frozen_condition(t, facts, plain)) return true;
  const Merge *merge = cases_left ? window_best_merge(&window, &t->matcher->index) : NULL;
  if (merge && merge->count <= MOST_CASES && by_cases(t, facts, plain, merge, cases_left - 1)) return true;
  const Merge *latest = cases_left == DEEPEST_CASES && t->graph->joins_steps ? recent_merge(facts) : NULL;
  if (latest && latest != merge && by_cases(t, facts, plain, latest, cases_left - 1)) return true;
  VEC_EACH (leaf, &window.leaves)
    loops_suspect(t->matcher, *leaf);
  return false;
}

static bool prove(Tactician *t, const Fact *facts, Claim claim, uint32_t cases_left) {
  if (lemma_is_known(t->lemmas, facts, claim)) return true;
  Claim plain = {claim.kind, facts_resolve(t->graph, facts, claim.a),
                 claim.b ? facts_resolve(t->graph, facts, claim.b) : NO_NODE};
  uint64_t key = hash_add(hash_add((uint64_t)plain.a << 32 | plain.b, plain.kind), (uintptr_t)facts + t->effort);
  if (map_get(&t->failed, key) > cases_left || t->depth == DEEPEST_RECURSION || is_out_of_work(t)) return false;
  t->depth++;
  t->matcher->work++;
  bool proved = by_any_rule(t, facts, plain, cases_left);
  t->depth--;
  if (!proved) map_put(t->matcher->arena, &t->failed, key, cases_left + 1);
  if (proved && plain.kind == CLAIM_REFINES) map_put(t->matcher->arena, &t->refined_by, plain.a, plain.b);
  return proved;
}

static bool is_likely_refinement(Tactician *t, Claim claim) {
  return claim.kind == CLAIM_REFINES &&
         (!graph_type(t->graph, claim.a) || samples_suggest_refines(t->matcher, claim.a, claim.b) ||
          may_be_propagated(t, claim));
}

static void tactic(void *context, const Fact *facts, Claim claim) {
  Tactician *t = context;
  if (!t->depth) {
    t->effort = t->matcher->effort;
    if (t->effort == EFFORT_IN_PASSING) t->effort = EFFORT_FULL;
    if (t->effort == EFFORT_AT_CUT) t->effort = is_likely_refinement(t, claim) ? EFFORT_FULL : EFFORT_BRIEF;
    /* If the claim fails, the loop is gone through again with more contents, and so is the claim. */
    bool is_full = t->matcher->effort == EFFORT_FULL || t->matcher->effort == EFFORT_IN_PASSING;
    if (is_full && loops_want_more_loads(t->matcher)) t->effort = EFFORT_BRIEF;
    t->queries_left = t->effort == EFFORT_BRIEF ? QUERIES_FOR_A_GUESS : QUERIES_FOR_A_CLAIM;
  }
  /* The values in two memories are no more likely to agree than the samples say. */
  Effort outer = t->effort;
  bool is_stored_value = t->depth && claim.kind == CLAIM_REFINES && t->matcher->effort == EFFORT_IN_PASSING;
  if (is_stored_value && !is_likely_refinement(t, claim)) t->effort = EFFORT_BRIEF;
  prove(t, facts, claim, DEEPEST_CASES);
  t->effort = outer;
}

void tactic_attach(Matcher *m) {
  Tactician *t = ARENA_NEW(m->arena, Tactician);
  *t = (Tactician){.matcher = m, .lemmas = &m->proof->lemmas, .graph = m->graph};
  t->lemmas->tactic = tactic;
  t->lemmas->context = t;
}
