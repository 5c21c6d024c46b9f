/* Reduced ordered binary decision diagrams with negated edges: equal functions are equal numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Twice a node's number, plus 1 for its negation. BDD_FAILED is the result of anything once the budget is spent. */
typedef uint32_t Bdd;
enum { BDD_FALSE, BDD_TRUE, BDD_FAILED };

/* Operations recurse once for each level, so this bounds the stack. */
enum { BDD_MAX_LEVELS = 4096 };

typedef struct {
  uint32_t level;
  Bdd low, high; /* `low` is never negated */
  uint32_t next; /* in its hash bucket */
} BddNode;

typedef struct {
  Bdd f, g, h, result;
} BddMemo;

/* A zeroed one is empty. */
typedef struct {
  BddNode *nodes;
  uint32_t *buckets;
  BddMemo *memos;
  uint32_t count, capacity;
  uint64_t budget; /* the steps that are left; the caller may give more at any time */
} Bdds;

static inline bool bdd_failed(Bdd f) { return f >> 1 == BDD_FAILED >> 1; }

Bdd bdd_variable(Bdds *b, uint32_t level);
Bdd bdd_ite(Bdds *b, Bdd f, Bdd g, Bdd h);

/* Changes `values`, which go by level, so that f is true, keeping those near the top if it can. f is not BDD_FALSE. */
void bdd_satisfy(const Bdds *b, Bdd f, bool *values);

void bdd_free(Bdds *b);
