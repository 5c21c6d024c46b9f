/* For each node, the facts that speak of it. */
#pragma once

#include "validator/regions/facts.h"

/* A fact speaks of the nodes that lie less than this many operations below it. */
enum { FACT_DEPTH = 5 };

typedef struct Mention Mention;
struct Mention {
  const Fact *fact;
  const Mention *earlier;
};

typedef struct {
  Arena *arena;
  Graph *graph;
  Map indexed;
  Map conditions;  /* by node: the latest Mention in a condition */
  Map definitions; /* the same, in a fact that something is defined or safe */
  Map attributes;  /* by an argument: the fact that it keeps its attributes, which later mentions would bury */
  Map merges;      /* by a merge's number: the latest Mention of one of its phis in a condition */
} FactIndex;

static inline bool fact_is_condition(const Fact *fact) {
  return fact->claim.kind == CLAIM_TRUE || fact->claim.kind == CLAIM_NOT_FALSE;
}

/* Adds those of the facts that are new, with the facts of their merges' arms. */
void mentions_add(FactIndex *index, const Fact *facts);
