#include "validator/regions/facts.h"

#include <assert.h>

#include "support/hash.h"
#include "validator/regions/operations.h"
#include "validator/regions/rules.h"

typedef struct Lemma Lemma;
struct Lemma {
  uint64_t claim;
  const Fact *facts;
  const Lemma *next;
};

static uint32_t depth_of(const Fact *fact) { return fact ? fact->depth : 0; }

/* The jumps are those of a skew-binary list (Myers, 1983). */
static Fact *append(Lemmas *l, const Fact *facts, Claim claim) {
  Fact *fact = ARENA_NEW(l->arena, Fact);
  *fact = (Fact){.claim = claim, .parent = facts, .jump = facts, .depth = depth_of(facts) + 1};
  if (!facts) return fact;
  fact->last_case = facts->last_case;
  fact->separations = facts->separations;
  const Fact *jump = facts->jump;
  if (jump && facts->depth - jump->depth == jump->depth - depth_of(jump->jump)) fact->jump = jump->jump;
  return fact;
}

static const Fact *ancestor_at(const Fact *fact, uint32_t depth) {
  while (depth_of(fact) > depth)
    fact = depth_of(fact->jump) >= depth ? fact->jump : fact->parent;
  return fact;
}

static const Fact *earlier_case(const Fact *fact) { return fact->parent ? fact->parent->last_case : NULL; }

static bool descends_from(const Fact *fact, const Fact *ancestor) {
  return ancestor_at(fact, depth_of(ancestor)) == ancestor;
}

bool facts_include(const Fact *facts, const Fact *part) {
  if (descends_from(facts, part)) return true;
  for (const Fact *taken = facts ? facts->last_case : NULL; taken; taken = earlier_case(taken))
    if (descends_from(taken->merge->arms[taken->claim.a], part)) return true;
  return false;
}

const Fact *facts_in_common(const Fact *a, const Fact *b) {
  a = ancestor_at(a, depth_of(b));
  b = ancestor_at(b, depth_of(a));
  while (a != b) {
    bool far = a->jump != b->jump;
    a = far ? a->jump : a->parent;
    b = far ? b->jump : b->parent;
  }
  return a;
}

/* Two sets of integers are equal for every pair of picks only if both are one value. */
static void record_equality(Lemmas *l, const Fact *facts, Node condition) {
  const Graph *g = l->graph;
  if (graph_opcode(g, condition) != INST_ICMP || graph_at(g, condition)->inst->predicate != ICMP_EQ) return;
  for (uint32_t i = 0; i < 2; i++) {
    Claim defined = {CLAIM_DEFINED, graph_arg(g, condition, i), NO_NODE};
    if (graph_type(g, defined.a)->kind != TYPE_INT || lemma_is_known(l, facts, defined)) continue;
    lemma_record(l, facts, defined);
    lemma_spread_definition(l, facts, defined.a);
  }
}

const Fact *facts_add(Lemmas *l, const Fact *facts, Claim claim) {
  assert(claim.kind < CLAIM_MERGED && claim.a);
  if (claim.kind != CLAIM_OUTCOME && claim.kind != CLAIM_SAFE && lemma_is_known(l, facts, claim)) return facts;
  facts = append(l, facts, claim);
  if (claim.kind != CLAIM_OUTCOME) lemma_record(l, facts, claim);
  if (claim.kind == CLAIM_TRUE) lemma_record(l, facts, (Claim){CLAIM_DEFINED, claim.a, NO_NODE});
  if (claim.kind == CLAIM_TRUE || claim.kind == CLAIM_DEFINED) lemma_spread_definition(l, facts, claim.a);
  if (claim.kind == CLAIM_TRUE) record_equality(l, facts, claim.a);
  return facts;
}

const Fact *facts_add_separation(Lemmas *l, const Fact *facts, const Separation *separations) {
  Fact *fact = append(l, facts, (Claim){CLAIM_SAFE, graph_integer(l->graph, l->graph->boolean, 1), NO_NODE});
  fact->separations = separations;
  return fact;
}

const Fact *facts_add_merge(Lemmas *l, const Fact *facts, Merge *merge) {
  Fact *fact = append(l, facts, (Claim){.kind = CLAIM_MERGED});
  fact->merge = merge;
  return merge->fact = fact;
}

const Fact *facts_in_case(Lemmas *l, const Fact *facts, const Merge *merge, uint32_t arm) {
  assert(arm < merge->count);
  Fact *fact = append(l, facts, (Claim){.kind = CLAIM_CASE, .a = arm});
  fact->merge = merge;
  return fact->last_case = fact;
}

Node facts_resolve(const Graph *g, const Fact *facts, Node node) {
  const Fact *taken = facts ? facts->last_case : NULL;
  while (taken && graph_kind(g, node) == NODE_PHI) {
    if (taken->merge != graph_at(g, node)->merge) {
      taken = earlier_case(taken);
      continue;
    }
    node = graph_arg(g, node, taken->claim.a);
    taken = facts->last_case;
  }
  return node;
}

/* ---- Lemmas ---- */

static uint64_t key_of(Claim claim) { return (uint64_t)claim.kind << 60 | (uint64_t)claim.a << 30 | claim.b; }

static uint64_t exact_key(const Fact *facts, Claim claim) { return hash_add(key_of(claim), (uintptr_t)facts); }

bool lemma_record(Lemmas *l, const Fact *facts, Claim claim) {
  Lemma *lemma = ARENA_NEW(l->arena, Lemma);
  *lemma = (Lemma){key_of(claim), facts, map_get_pointer(&l->known, key_of(claim))};
  map_put_pointer(l->arena, &l->known, key_of(claim), lemma);
  if (facts && facts->claim.kind == CLAIM_CASE)
    map_put_pointer(l->arena, &l->known_in_case, exact_key(facts, claim), lemma);
  return true;
}

/* Only the latest few are looked at, since a claim that recurs on many paths would otherwise cost their number. */
static bool is_recorded(const Lemmas *l, const Fact *facts, Claim claim) {
  enum { MOST_TRIED = 12 };
  const Lemma *lemma = map_get_pointer(&l->known, key_of(claim));
  for (uint32_t i = 0; lemma && i < MOST_TRIED; i++, lemma = lemma->next)
    if (facts_include(facts, lemma->facts)) return true;
  lemma = lemma ? map_get_pointer(&l->known_in_case, exact_key(facts, claim)) : NULL;
  return lemma && lemma->claim == key_of(claim) && lemma->facts == facts;
}

static bool is_evident_refinement(const Lemmas *l, Node source, Node target) {
  const Graph *g = l->graph;
  const NodeInfo *to = graph_at(g, target);
  if (source == target) return true;
  if (!to->type || to->type != graph_type(g, source)) return false;
  if (l->keeps_provenance && type_holds_pointer(to->type) && to->kind != NODE_CONSTANT) return false;
  if (graph_is_special(g, source, OPERAND_POISON)) return true;
  if (graph_is_special(g, source, OPERAND_UNDEF)) return to->is_defined && !type_holds_pointer(to->type);
  return graph_is_attributes(g, source) && graph_arg(g, source, 0) == target;
}

static bool is_evident(const Lemmas *l, Claim claim) {
  uint64_t value;
  switch (claim.kind) {
  case CLAIM_REFINES: return is_evident_refinement(l, claim.a, claim.b);
  case CLAIM_TRUE:
  case CLAIM_NOT_FALSE: return graph_get_integer(l->graph, claim.a, &value) && value;
  case CLAIM_DEFINED: return graph_at(l->graph, claim.a)->is_defined;
  case CLAIM_REPLACES: return claim.a == claim.b;
  case CLAIM_SAFE: return !operation_may_trap(l->graph, claim.a);
  default: return false;
  }
}

static Claim resolved(const Lemmas *l, const Fact *facts, Claim claim) {
  claim.a = facts_resolve(l->graph, facts, claim.a);
  if (claim.b) claim.b = facts_resolve(l->graph, facts, claim.b);
  return claim;
}

bool lemma_is_known(Lemmas *l, const Fact *facts, Claim claim) {
  if (is_evident(l, claim) || is_recorded(l, facts, claim)) return true;
  bool adds_attributes = claim.kind == CLAIM_REFINES && graph_is_attributes(l->graph, claim.b) &&
                         graph_arg(l->graph, claim.b, 0) == claim.a;
  if (adds_attributes && is_recorded(l, facts, (Claim){CLAIM_DEFINED, claim.b, NO_NODE})) return true;
  Claim plain = resolved(l, facts, claim);
  return key_of(plain) != key_of(claim) && (is_evident(l, plain) || is_recorded(l, facts, plain));
}

bool lemma_holds(Lemmas *l, const Fact *facts, Claim claim) {
  if (!claim.a || ((claim.kind == CLAIM_REFINES || claim.kind >= CLAIM_REPLACES) && !claim.b)) return false;
  if (claim.kind == CLAIM_REFINES && graph_type(l->graph, claim.a) != graph_type(l->graph, claim.b)) return false;
  if (lemma_is_known(l, facts, claim)) return true;
  l->tactic(l->context, facts, claim);
  return lemma_is_known(l, facts, claim);
}

/* ---- Rules ---- */

/* Every operation is monotone: arguments that refine others give a result that refines the other's. So is a load in its
 * memory. A flag only adds poison, UB or choices. */
bool lemma_by_congruence(Lemmas *l, const Fact *facts, Claim claim) {
  if (claim.kind != CLAIM_REFINES && claim.kind != CLAIM_REPLACES) return false;
  Claim plain = resolved(l, facts, claim);
  NodeInfo a = *graph_at(l->graph, plain.a), b = *graph_at(l->graph, plain.b);
  if (a.kind != b.kind || a.type != b.type || a.count != b.count) return false;
  bool alike = a.kind == NODE_LOAD ? a.args[1] == b.args[1]
                                   : a.kind == NODE_OPERATION && a.shape == b.shape && !(b.flags & ~a.flags);
  bool needs_facts = key_of(plain) != key_of(claim);
  for (uint32_t i = 0; alike && i < a.count; i++) {
    Claim premise = claim_refines(a.args[i], b.args[i]);
    if (lemma_is_known(l, NULL, premise)) continue;
    needs_facts = true;
    alike = lemma_is_known(l, facts, premise);
  }
  return alike && lemma_record(l, needs_facts ? facts : NULL, claim);
}

bool lemma_by_cases(Lemmas *l, const Fact *facts, Claim claim, const Fact *const *cases) {
  const Merge *merge = cases[0]->merge;
  if (!facts_include(facts, merge->fact)) return false;
  for (uint32_t arm = 0; arm < merge->count; arm++) {
    const Fact *taken = cases[arm];
    if (taken->claim.kind != CLAIM_CASE || taken->merge != merge || taken->claim.a != arm) return false;
    if (!facts_include(facts, taken->parent) || !lemma_is_known(l, taken, claim)) return false;
  }
  return lemma_record(l, facts, claim);
}

bool lemma_by_contradiction(Lemmas *l, const Fact *facts, Claim claim) {
  Claim absurd = {CLAIM_TRUE, graph_integer(l->graph, l->graph->boolean, 0), NO_NODE};
  return claim.kind < CLAIM_OUTCOME && lemma_is_known(l, facts, absurd) && lemma_record(l, facts, claim);
}

bool lemma_by_transitivity(Lemmas *l, const Fact *facts, Claim claim, Node middle) {
  return claim.kind == CLAIM_REFINES && lemma_is_known(l, facts, claim_refines(claim.a, middle)) &&
         lemma_is_known(l, facts, claim_refines(middle, claim.b)) && lemma_record(l, facts, claim);
}
