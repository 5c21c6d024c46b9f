/* The product of two functions: one run of each, in which a single iteration from any state stands for all iterations
 * of a loop.
 *
 * Each loop is cut at one block. On arrival there, whatever the loop changes is replaced by variables, and the
 * iteration that follows either leaves the loop or comes back to the cut, where the run stops. An invariant over the
 * variables must hold on arrival and on coming back, and is assumed in between. docs/internals/loops.md has the
 * argument. */
#pragma once

#include "ir/sem/run.h"

/* The memory at a cut is like that after an event. These numbers, two for each cut, are beyond any event's. */
enum { FIRST_MEMORY_KEY = 1 << (EVENT_BITS - 1) };

typedef enum { AT_ENTRY, AT_BACK, LOOP_EDGE_COUNT } LoopEdge;

/* ---- What is kept from one walk to the next ---- */

/* How the source keeps step with an iteration of the target. */
typedef struct {
  uint32_t cut;        /* the source's block that answers to the target's head */
  uint32_t peel;       /* iterations that it takes first */
  uint32_t iterations; /* for each one of the target's; 0 if the loop is run out, not cut */
  uint32_t tail;       /* iterations that it may take after the target has left */
  bool unbroken;       /* it does not leave the loop between those iterations */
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

/* What a loop changes. It starts with nothing, and a walk that finds more adds it and is done again. */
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
  IndexVec partners;          /* the source's loops, likeliest first */
  VEC(Alignment) alignments;  /* likeliest first */
  uint32_t partner, alignment;
  bool measured; /* the alignments take account of the loops' strides */
  ModSet mod_set;
} LoopPair;

typedef VEC(LoopPair *) LoopPairVec;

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

typedef struct {
  Term a, b;
} Compared;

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

/* A guess at part of the invariant. Where `variable` is set, it says that this equals `value` unless `excuse` holds. */
typedef struct {
  Term holds, at[LOOP_EDGE_COUNT];
  Term variable, value, excuse;
  Term idle;                        /* where this holds, the variable's value plays no part */
  const Carried *superset, *subset; /* the first is a set that includes the second */
  bool refuted;
} CandidateInvariant;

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
  VEC(Compared) compared;
  TermVec hints; /* further candidates */
  Term defined;  /* what the variables for shared memory stand for */
  NoteVec violations[LOOP_EDGE_COUNT];
  VEC(CandidateInvariant) candidates;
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
  LoopPairVec *loop_pairs;
  Run *runs[SIDE_COUNT];
  ProductCutVec cuts;        /* by number, less one */
  ProductCutVec joined;      /* in the order in which the source comes to them */
  Term first_term, end_term; /* of this walk */
  VEC(UnwindingAssertion) unwinding_assertions;
  NoteVec violations;  /* beyond those of a pair without loops */
  Map owners;          /* of each variable: its cut */
  bool reshaped;       /* a mod set has grown, so the walk does not count */
  const char *refusal; /* why there can be no proof, or NULL */
} Product;

/* walk.c. It walks until the mod sets are stable. */
Product *product_build(World *world, LoopPairVec *loop_pairs, const RunLimits *limits);

static inline void product_refuse(Product *p, const char *why) {
  if (!p->refusal) p->refusal = why;
}

static inline void product_violation(Product *p, NoteVec *violations, Term when, const char *why) {
  if (!smt_is_false(p->smt, when)) VEC_PUSH(p->arena, violations, (Note){.when = when, .why = why});
}

static inline Alignment loop_pair_alignment(const LoopPair *loop_pair) {
  return loop_pair->alignments.items[loop_pair->alignment];
}
