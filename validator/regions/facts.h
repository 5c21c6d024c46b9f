/* What is known on a path, and the lemmas that have been proved from it.
 *
 * Facts form a tree: each adds one claim to those of its parent. A list of facts is named by its latest, and NULL is
 * the empty one. A lemma is recorded only by one of the rules below, each of which checks its premises. Finding the
 * rules that prove a claim is left to a tactic, which is not trusted. */
#pragma once

#include "ir/straying.h"
#include "validator/regions/graph.h"
#include "validator/validate.h"

typedef enum {
  CLAIM_REFINES,   /* `b` refines `a`; both are values, or both memories */
  CLAIM_TRUE,      /* `a` is true, and so neither poison nor undef */
  CLAIM_NOT_FALSE, /* `a` is true or poison */
  CLAIM_DEFINED,   /* `a` is neither poison nor undef */
  CLAIM_SAFE,      /* the operation `a` has no UB */
  CLAIM_REPLACES, /* executing the operation `b` refines executing `a`, in its UB, its effects, and a result of the same
                     type */
  CLAIM_REPLACES_BUT_RESULT,    /* the same, but nothing is said of the results */
  CLAIM_REPLACES_BUT_MAGNITUDE, /* the same, but of two integer results only whether they are zero */

  /* These are only ever facts. */
  CLAIM_OUTCOME, /* the variable `b` is a result that the operation `a` can have */
  CLAIM_MERGED,  /* one arm of `merge` was taken */
  CLAIM_CASE,    /* it was number `a` */
} ClaimKind;

typedef struct {
  ClaimKind kind;
  Node a, b;
} Claim;

typedef struct Separation Separation;

struct Fact {
  Claim claim;
  const Merge *merge;
  const Fact *parent;
  const Fact *jump;              /* an ancestor, such that any other is found in logarithmic time */
  const Fact *last_case;         /* the latest CLAIM_CASE up to here */
  const Separation *separations; /* those that hold by now (separation.h) */
  uint32_t depth;
};

typedef struct Lemmas Lemmas;

/* Applies rules in the hope of proving the claim. */
typedef void (*Tactic)(void *context, const Fact *facts, Claim claim);

struct Lemmas {
  Arena *arena;
  Graph *graph;
  const CheckOptions *options;
  Stats *stats;
  Map known;               /* by claim: the facts under which it holds */
  Map known_in_case;       /* by claim and facts */
  uint64_t queries_solved; /* those that no cache answered */
  uint64_t queries_unfolded;
  Tactic tactic;
  void *context;
  bool parameters_stay_alive; /* nothing frees what is `dereferenceable` */
  Straying straying;          /* of the source */
  bool keeps_provenance;      /* a pointer refines poison only if it is computed from the same pointers */
};

/* The caller vouches for the claim. */
const Fact *facts_add(Lemmas *l, const Fact *facts, Claim claim);
const Fact *facts_add_separation(Lemmas *l, const Fact *facts, const Separation *separations);
const Fact *facts_add_merge(Lemmas *l, const Fact *facts, Merge *merge);

/* The facts under the further assumption that the merge was reached by that arm. */
const Fact *facts_in_case(Lemmas *l, const Fact *facts, const Merge *merge, uint32_t arm);

/* Whether `part`, with all its ancestors, is among the facts. */
bool facts_include(const Fact *facts, const Fact *part);
const Fact *facts_in_common(const Fact *a, const Fact *b);

/* The node, or if it is a phi whose arm the facts name, that arm. */
Node facts_resolve(const Graph *g, const Fact *facts, Node node);

static inline Claim claim_refines(Node source, Node target) { return (Claim){CLAIM_REFINES, source, target}; }

/* Whether the claim is evident, a fact or a lemma. */
bool lemma_is_known(Lemmas *l, const Fact *facts, Claim claim);

/* The same, after the tactic has had its turn. */
bool lemma_holds(Lemmas *l, const Fact *facts, Claim claim);

/* For the rules alone. It gives true. */
bool lemma_record(Lemmas *l, const Fact *facts, Claim claim);

/* ---- The rules. Each says whether it has proved the claim. ---- */

/* The same operation, with no more flags, on arguments that are known to refine the source's. */
bool lemma_by_congruence(Lemmas *l, const Fact *facts, Claim claim);

/* The claim is known in each of `cases`, which are those of one merge, in order. */
bool lemma_by_cases(Lemmas *l, const Fact *facts, Claim claim, const Fact *const *cases);

/* The facts are known to contradict each other. */
bool lemma_by_contradiction(Lemmas *l, const Fact *facts, Claim claim);

/* `middle` is known to refine the source's node, and the target's to refine `middle`. */
bool lemma_by_transitivity(Lemmas *l, const Fact *facts, Claim claim, Node middle);

/* Which facts a query assumes, and which operations it looks into. Any other node is an arbitrary value. */
typedef struct {
  VEC(const Fact *) assumed;
  NodeVec lemmas;    /* conditions that are known to be true or poison */
  Map revealed;      /* by node */
  Map replaced;      /* from a node of the source to one that is known to refine it */
  bool unfolds_sets; /* the source's picks from a set are fixed, which proves less and needs no quantifier */
  double deadline;
} RegionQuery;

/* query.c: the semantics and the solver prove the claim. */
bool lemma_by_query(Lemmas *l, const Fact *facts, Claim claim, const RegionQuery *query);
