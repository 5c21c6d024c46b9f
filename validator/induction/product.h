/* The product of two functions: one run of each, in which a single iteration from any state stands for all iterations
 * of a loop.
 *
 * Each loop is cut at one block. On arrival there, whatever the loop changes is replaced by variables, and the
 * iteration that follows either leaves the loop or comes back to the cut, where the run stops. An invariant over the
 * variables must hold on arrival and on coming back, and is assumed in between. docs/internals/loops.md has the
 * argument. */
#pragma once

#include "validator/check/check.h"

/* The memory at a cut is like that after an event. These numbers, two for each cut, are beyond any event's. */
enum { FIRST_MEMORY_KEY = 1 << (EVENT_BITS - 1) };

typedef enum { AT_ENTRY, AT_BACK, LOOP_EDGE_COUNT } LoopEdge;

/* ---- The plan: what is kept from one walk to the next ----
 * Any plan is sound. A walk notes what has to be shown for it, or refuses it. */

/* How the source keeps step with an iteration of the target. */
typedef struct {
  uint32_t cut;        /* the source's block that answers to the target's head */
  uint32_t peel;       /* iterations that it takes first */
  uint32_t iterations; /* for each one of the target's; 0 if the loop is run out, not cut */
  uint32_t tail;       /* iterations that it may take after the target has left */
} Alignment;

/* Bytes of memory at a fixed place. */
typedef struct {
  Place at;
  uint32_t size;
  const Type *pointer; /* NULL if they hold an integer */
} MemoryLocation;

typedef VEC(MemoryLocation) MemoryLocationVec;

/* A range that the source fills or copies a piece in each iteration. The accesses are those of the first. */
typedef struct {
  Access to, from; /* a fill has no `from.inst` */
  Lane byte;
  bool downwards;
} LoopIdiom;

typedef VEC(LoopIdiom) LoopIdiomVec;

/* What a loop changes. It starts with nothing, and a walk that finds more adds it and is done again.
 * `apart`, `kept` and `idioms` are guessed. */
typedef struct {
  Map traits[SIDE_COUNT];              /* Traits, by storage */
  MemoryLocationVec cells[SIDE_COUNT]; /* parts of locals that are carried like registers */
  MemoryLocationVec apart;             /* where the two sides' shared memory may differ */
  WriteVec kept;                       /* ranges of shared memory that no iteration writes, where its undef matters */
  LoopIdiomVec idioms;
  bool calls, writes, hidden_writes, frees, syncs;
  /* 0 unless the target's forgotten memory may hold undef. Then, how many bytes may share one. */
  uint32_t loose_shared, loose_locals;
} ModSet;

/* A loop of the target with its partner, or a loop of the source that has none. */
typedef struct {
  uint32_t heads[SIDE_COUNT]; /* NO_BLOCK for a side without one */
  Alignment alignment;
  ModSet mod_set;
} LoopPair;

typedef VEC(LoopPair *) LoopPairVec;

typedef struct {
  LoopPairVec pairs; /* one for each loop of the target */
  LoopPairVec alone; /* one for each loop of the source, for when the target has no partner waiting */
} LoopPlan;

/* NULL if none of them has that head on that side. */
LoopPair *loop_pair_at(const LoopPairVec *loop_pairs, Side side, uint32_t head);

/* ---- One walk ---- */

/* `now` is free during the iteration; it is NO_TERM where no variable is needed. `at` has what it stands for. */
typedef struct {
  Term now, at[LOOP_EDGE_COUNT];
} LoopVariable;

typedef enum {
  STORAGE_REGISTER,
  STORAGE_CELL,
  STORAGE_MEMORY,
  STORAGE_IDIOM,
  STORAGE_DEAD,
  STORAGE_ESCAPED,
  STORAGE_CAPTURED,
  STORAGE_ALLOCATIONS,
  STORAGE_DEALLOCATIONS,
  STORAGE_CONTENTS
} StorageKind;

/* A scalar that goes round a loop. One that holds undef is a set: `bits` and `poison` are then the element that comes
 * of taking every undef for 0, `loose` says that there may be others, and `set` names them. */
typedef struct {
  Side side;
  StorageKind storage;
  uint32_t index, lane, lane_count; /* of the edge's value, the access or the local */
  MemoryLocation location;          /* of a cell or of memory. `pointer` is set for a register too */
  LoopVariable bits, poison, block, tag, loose;
  Term set;
  Lane whole[LOOP_EDGE_COUNT]; /* with its undef */
} Carried;

enum { PART_COUNT = 5 };

static inline const LoopVariable *carried_part(const Carried *c, uint32_t k) {
  return (const LoopVariable *[PART_COUNT]){&c->poison, &c->bits, &c->block, &c->tag, &c->loose}[k];
}

/* The operands of an icmp in a loop, as an iteration leaves them. No proof rests on these: they suggest invariants. */
typedef struct {
  Term a, b;
} LoopComparison;

typedef struct {
  uint32_t begin, end;
} Portion;

/* One side of a cut loop. */
typedef struct {
  uint32_t cut;
  Term first_term; /* those from here on were made in the loop or after it */
  Term reached[LOOP_EDGE_COUNT];
  Term ub[LOOP_EDGE_COUNT]; /* by then; the source's includes that of the next iteration */
  Term previous;            /* the number of the cut that was passed last before this one, or 0 */
  State states[LOOP_EDGE_COUNT], iteration;
  uint32_t local_count;            /* on arrival */
  uint32_t *lives;                 /* by local: how often its lifetime has begun before the iteration */
  Portion events, accesses, frees; /* of the iteration, in the run's lists */
} CutSide;

/* A part of the invariant, as invariant.h makes it. Where `variable` is set, it says that this equals `value` unless
 * `excuse` holds. */
typedef struct {
  Term holds, at[LOOP_EDGE_COUNT];
  Term variable, value, excuse;
  Term idle;                        /* where this holds, the variable's value plays no part */
  const Carried *superset, *subset; /* the first is a set that includes the second */
  bool refuted;                     /* it has been given up */
} LoopInvariant;

/* A ranking function: an iteration takes `measure` to a value that compares with the old one in that way. */
typedef struct {
  Term measure; /* NO_TERM for none */
  bool is_signed, grows;
} LoopRanking;

typedef struct ProductCut ProductCut;
struct ProductCut {
  uint32_t number; /* from 1; the target's in the order of its walk */
  LoopPair *loop_pair;
  const ProductCut *outer;
  bool paired, joined; /* it is the target's; the source has come to it */
  uint32_t key;        /* the events of its iteration are numbered on from here */
  CutSide sides[SIDE_COUNT];
  uint32_t joined_by_back; /* how many cuts the source has come to when it comes back */

  VEC(Carried) carried;
  VEC(LoopComparison) comparisons;
  TermVec hints; /* likely invariants */
  Term defined;  /* what the variables for shared memory stand for */
  NoteVec violations[LOOP_EDGE_COUNT];

  /* These are guessed, and induction_check() checks them. */
  VEC(LoopInvariant) invariants;
  LoopRanking ranking;
};

typedef VEC(ProductCut *) ProductCutVec;

/* A path that is still in a loop when its iterations are used up. */
typedef struct {
  Term when;
  LoopPair *loop_pair; /* or NULL */
} UnwindingAssertion;

typedef struct {
  Smt *smt;
  Arena *arena;
  World *world;
  const LoopPlan *plan;
  Run *runs[SIDE_COUNT];
  ProductCutVec cuts;        /* by number, less one */
  ProductCutVec joined;      /* in the order in which the source comes to them */
  Term first_term, end_term; /* of this walk */
  VEC(UnwindingAssertion) unwinding_assertions;
  NoteVec violations;  /* beyond those of a pair without loops */
  Map owners;          /* of each variable: its cut */
  bool reshaped;       /* the plan has changed, so the walk does not count */
  const char *refusal; /* why there can be no proof, or NULL */
} Product;

/* That the target refines the source, on the inputs of which `given` holds. */
typedef struct {
  Check *check; /* with the modes that an induction needs */
  Term given;
  RunLimits limits;
} InductionGoal;

/* The inputs that may be undef are as in Modes. */
InductionGoal induction_goal(Check *c, const bool *undef_inputs, Term given, double deadline);

/* Walks until the mod sets are stable. */
Product *product_build(InductionGoal *goal, const LoopPlan *plan);

/* Gives the cut variables for what that place holds, so that an invariant can speak of it. */
void product_watch(Product *p, ProductCut *cut, Side side, const MemoryLocation *location);

static inline void product_refuse(Product *p, const char *why) {
  if (!p->refusal) p->refusal = why;
}

static inline void product_violation(Product *p, NoteVec *violations, Term when, const char *why) {
  if (!smt_is_false(p->smt, when)) VEC_PUSH(p->arena, violations, (Note){.when = when, .why = why});
}
