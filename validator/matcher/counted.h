/* A cut at the head of a loop whose iterations a counter numbers. The relation has a variable for some of that loop's
 * phis, and says that the counter is short of its bound. */
#pragma once

#include "validator/matcher/body.h"

enum { MOST_CUT_ATTEMPTS = 4 };

/* What earlier attempts at the same loop have found. */
typedef struct {
  uint64_t refuted; /* a bit for each candidate invariant */
  bool values_may_be_undef, memory_may_be_undef;
} CutLessons;

typedef enum { CUT_HOLDS, CUT_FAILED, CUT_TOO_STRONG /* another attempt may do better */ } CutOutcome;

typedef struct {
  Matcher *matcher;
  Proof *proof;
  Graph *graph;
  const LoopBody *body;
  Goal *entry, *arrival;
  CutLessons *lessons;

  Relation relation;
  const Cut *cut;
  VEC(const CarriedValue *) holders; /* for each variable, its phi. The first is the counter's, if there is one */
  Node *variables;                   /* by the place of the phi; or NO_NODE */
  Node counter, bound;               /* the variable that ends the loop, and what it is compared with; or NO_NODE */
  Node left;                         /* how far it is from there */
  Node count;                        /* `factor` times the iterations since the entry; or NO_NODE */
  uint32_t candidates;
  IndexVec invariant_numbers;
} CountedLoop;

void counted_begin(CountedLoop *loop, Matcher *m, const LoopBody *body, Goal *entry, uint32_t factor,
                   CutLessons *lessons);

/* It is neither undef nor partly so. */
bool counted_is_one_value(Matcher *m, const Goal *goal, Node value);

Node counted_variable(CountedLoop *loop, const CarriedValue *carried);
void counted_set(CountedLoop *loop, Side side, uint32_t reg, Node node);
void counted_forget_body(CountedLoop *loop, const LoopBody *body); /* what earlier iterations have computed */

/* If it holds on entry, and has not been refuted. */
bool counted_add_invariant(CountedLoop *loop, ClaimKind kind, Node condition);

Node *counted_values(const CountedLoop *loop, const Goal *goal);
Node counted_on_entry(const CountedLoop *loop, Node node);

/* start + count * step */
Node counted_advance(Graph *g, Node start, Node count, int64_t step);

/* The same sum or product, but one that wraps. An invariant says nothing where a value in it is poison. */
Node counted_without_flags(Graph *g, Node value);

/* Makes the cut, and gives its goal; NULL if the entry does not fit. */
Goal *counted_open(CountedLoop *loop);

/* For a goal that has come back to the head. */
CutOutcome counted_close(CountedLoop *loop, Goal *goal);
