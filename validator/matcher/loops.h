/* The relation at the head of a loop. It starts with all that holds on entry, and loses whatever the back edge does not
 * keep (Houdini). What has been learnt is kept, so that an inner loop does not start afresh each time. */
#pragma once

#include "validator/matcher/matcher.h"

/* A register that changes in the loop. */
typedef struct {
  Side side;
  uint32_t reg;
  const Inst *computation; /* it follows from its operands by this instruction; or NULL */
  uint32_t partition;      /* only those of one partition may be equal */
  Opcode extension;        /* how it is made from a narrower one, once that has been tried; or INST_COUNT */
  bool may_be_undef, may_be_hidden, is_dropped;
  uint32_t captured;                      /* the tracked allocas that it may come to be based on */
  bool is_never_fixed, is_never_constant; /* as what the other side computes; as its first value */
  const Inst *store; /* it is no register, but the place of this store, which only the source makes; or NULL */

  /* In the relation in hand. */
  uint32_t class;    /* plus one; 0 for none */
  Node fixed;        /* the value that it seems to keep, or NO_NODE */
  Location location; /* of the store. It has no pointer while the relation cannot speak of it */
} Varying;

/* Registers that hold one variable, or its extension. */
typedef struct {
  Node variable;
  Node on_entry;  /* its value then */
  uint32_t first; /* its narrowest member */
  uint32_t sources, targets;
} EqualityClass;

/* A load of the source's whose result may be known at the head. */
typedef struct {
  const Inst *load;
  uint32_t variables_tried; /* it is guessed to be each that starts like it, and then to keep its first value */
  bool is_unknown;
  uint32_t content; /* its place among the contents of the relation in hand, plus one; or 0 */
} WantedLoad;

/* Each level has the candidates of those before it. */
typedef enum {
  INVARIANTS_NONE,
  INVARIANTS_SIGNS,    /* no integer is negative */
  INVARIANTS_COUNTERS, /* a counter lies between its first value and its bounds */
  INVARIANTS_ALL,
} InvariantLevel;

struct LoopShape {
  const Inst *at[SIDE_COUNT];
  uint32_t source_loop; /* its head, or NO_BLOCK */
  VEC(Varying) varying;
  uint32_t partitions;
  VEC(WantedLoad) loads;
  bool has_hoisted_loads, needs_first_iteration;
  bool forgets_memory, forgets_accesses, forgets_facts;
  MemoryUndef memory_undef;
  bool is_split_off; /* it is some of the latches of a loop that has become a nest, and lacks the phis that they keep */
  bool has_spread_calls; /* regions/spread.h */
  bool pairs_phis;       /* those in the same place are taken to be equal, and no others */
  const Fact *kept_facts;
  uint32_t captured; /* the tracked allocas that the loop captures */

  InvariantLevel invariants; /* they are sought only once a claim has needed one */
  Map refuted;               /* candidates, by key */
  Map refuted_on_entry;      /* the same, until an earlier loop gets more invariants */
  uint64_t suspect_at;       /* the work that was done when a claim about its variables last failed; or 0 */
  bool wants_more_loads;
  LoopCut *cut; /* the latest */
};

struct LoopCut {
  LoopShape *shape;
  uint32_t index; /* in Matcher.cuts */
  Task entry;
  TaskVec queue; /* as it was then */

  Relation relation;
  VEC(EqualityClass) classes;
  VEC(uint64_t) invariant_keys;
  NodeVec likely_invariants; /* those that follow from how the loop computes, and so deserve more time than a guess */
  Map values;                /* by side and register, where the relation differs from the entry: a node plus one */
  const Cut *cut;
};

/* relation.c */
Node *relation_values(Matcher *m, const LoopCut *cut, const Goal *goal);

/* relation_guess.c */
void relation_guess(Matcher *m, LoopCut *cut, const Goal *entry);

/* The operand as it is at the head, if it can be computed from what is known there. */
Node relation_evaluate(Matcher *m, LoopCut *cut, Side side, const Operand *operand);

/* relation_weaken.c: some of the values may hold undef, and its variable may not. */
bool relation_gains_undef(Matcher *m, const LoopCut *cut, const Goal *goal, const Node *values);

/* Takes out of the shape what does not hold for this goal. False if all of it holds. */
bool relation_weaken(Matcher *m, LoopCut *cut, const Goal *goal);

/* dead_slices.c: the relation leaves out the source's slices that are written before they are read. */
void dead_slices_drop(Matcher *m, LoopShape *shape);

/* large_loops.c: weakens a new shape at once, where walking its loop again would be costly. */
void large_loop_guess(Matcher *m, LoopShape *shape, const Goal *entry);

/* invariants.c */
void invariants_guess(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values);
void invariants_prove_likely(Matcher *m, const LoopCut *cut, const Goal *goal, const Node *values);
bool invariants_weaken(Matcher *m, LoopCut *cut, const Goal *goal, const Node *values);
