/* The product of two functions: one run of each, in which a single turn from any state stands for all turns of a loop.
 *
 * Each loop is cut at one block. On arrival there, whatever the loop changes is replaced by variables, and the turn
 * that follows either leaves the loop or comes back to the cut, where the run stops. An invariant over the variables
 * must hold on arrival and on coming back, and is assumed in between. docs/loops.md has the argument. */
#pragma once

#include "ir/sem/run.h"

/* The memory at a cut is like that after an event. These numbers, two for each cut, are beyond any event's. */
enum { FIRST_MEMORY_KEY = 1 << (EVENT_BITS - 1) };

typedef enum { AT_ENTRY, AT_BACK, MOMENT_COUNT } Moment;

/* ---- What is kept from one walk to the next ---- */

/* How the source keeps step with a turn of the target. */
typedef struct {
  uint32_t cut;   /* the source's block that answers to the target's head */
  uint32_t peel;  /* turns that it takes first */
  uint32_t turns; /* for each one of the target's; 0 if the loop is run out, not cut */
  uint32_t tail;  /* turns that it may take after the target has left */
  bool unbroken;  /* it does not leave the loop between those turns */
} Alignment;

/* Bytes of memory at a fixed place. */
typedef struct {
  Place at;
  uint32_t size;
  const Type *pointer; /* NULL if they hold an integer */
} Spot;

typedef VEC(Spot) SpotVec;

/* A range that the source fills or copies a piece in each turn. The accesses are those of the first. */
typedef struct {
  Access to, from; /* a fill has no `from.inst` */
  Lane byte;
  bool downwards;
} Sweep;

typedef VEC(Sweep) SweepVec;

/* What a loop changes. It starts with nothing, and a walk that finds more adds it and is done again. */
typedef struct {
  Map traits[SIDE_COUNT];    /* Traits, by home */
  SpotVec cells[SIDE_COUNT]; /* parts of locals that are carried like registers */
  SpotVec apart;             /* where the two sides' shared memory may differ */
  WriteVec kept;             /* ranges of shared memory that no turn writes, where its undef matters */
  SweepVec sweeps;
  bool calls, writes, hidden_writes, frees, syncs;
  /* 0 unless the target's forgotten memory may hold undef. Then, how many bytes may share one. */
  uint32_t loose_shared, loose_locals;
} Shape;

/* A loop of the target with its partner, or a loop of the source that has none. */
typedef struct {
  uint32_t heads[SIDE_COUNT]; /* NO_BLOCK for a side without one */
  IndexVec partners;          /* the source's loops, likeliest first */
  VEC(Alignment) alignments;  /* likeliest first */
  uint32_t partner, alignment;
  bool measured; /* the alignments take account of the loops' strides */
  Shape shape;
} Link;

typedef VEC(Link *) LinkVec;

/* ---- One walk ---- */

/* `now` is free during the turn; it is NO_TERM where no variable is needed. `at` has what it stands for. */
typedef struct {
  Term now, at[MOMENT_COUNT];
} Variable;

typedef enum {
  HOME_REGISTER,
  HOME_CELL,
  HOME_MEMORY,
  HOME_SWEEP,
  HOME_DEAD,
  HOME_ESCAPED,
  HOME_CAPTURED,
  HOME_ALLOCATIONS,
  HOME_DEALLOCATIONS,
  HOME_CONTENTS
} Home;

/* A scalar that goes round a loop. One that holds undef is a set: `bits` and `poison` are then the element that comes
 * of taking every undef for 0, `loose` says that there may be others, and `set` names them. */
typedef struct {
  Side side;
  Home home;
  uint32_t index, lane, lane_count; /* of the edge's value, the access or the local */
  Spot spot;                        /* of a cell or of memory. `pointer` is set for a register too */
  Variable bits, poison, block, tag, loose;
  Term set;
  Lane whole[MOMENT_COUNT]; /* with its undef */
} Carried;

enum { PART_COUNT = 5 };

static inline const Variable *carried_part(const Carried *c, uint32_t k) {
  return (const Variable *[PART_COUNT]){&c->poison, &c->bits, &c->block, &c->tag, &c->loose}[k];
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
  Term reached[MOMENT_COUNT];
  Term ub[MOMENT_COUNT]; /* by then; the source's includes that of the next turn */
  Term previous;         /* the number of the cut that was passed last before this one, or 0 */
  State states[MOMENT_COUNT], turn;
  uint32_t local_count;            /* on arrival */
  uint32_t *lives;                 /* by local: how often its lifetime has begun before the turn */
  Portion events, accesses, frees; /* of the turn, in the run's lists */
} Course;

/* A guess at part of the invariant. Where `variable` is set, it says that this equals `value` unless `excuse` holds. */
typedef struct {
  Term holds, at[MOMENT_COUNT];
  Term variable, value, excuse;
  Term idle;                 /* where this holds, the variable's value plays no part */
  const Carried *tied, *tie; /* the first is a set that includes the second */
  bool refuted;
} Conjecture;

typedef struct Cut Cut;
struct Cut {
  uint32_t number; /* from 1; the target's in the order of its walk */
  Link *link;
  const Cut *outer;
  bool paired, joined; /* it is the target's; the source has come to it */
  uint32_t key;        /* the events of its turn are numbered on from here */
  Course sides[SIDE_COUNT];
  uint32_t joined_by_back; /* how many cuts the source has come to when it comes back */

  VEC(Carried) carried;
  VEC(Compared) compared;
  TermVec hints; /* further conjectures */
  Term defined;  /* what the variables for shared memory stand for */
  NoteVec faults[MOMENT_COUNT];
  VEC(Conjecture) conjectures;
};

typedef VEC(Cut *) CutVec;

/* A path that is still in a loop when its turns are used up. */
typedef struct {
  Term when;
  Link *link; /* or NULL */
} Stranded;

typedef struct {
  Smt *smt;
  Arena *arena;
  World *world;
  LinkVec *links;
  Run *runs[SIDE_COUNT];
  CutVec cuts;               /* by number, less one */
  CutVec joined;             /* in the order in which the source comes to them */
  Term first_term, end_term; /* of this walk */
  VEC(Stranded) stranded;
  NoteVec faults;      /* beyond those of a pair without loops */
  Map owners;          /* of each variable: its cut */
  bool reshaped;       /* a shape has grown, so the walk does not count */
  const char *refusal; /* why there can be no proof, or NULL */
} Product;

/* walk.c. It walks until the shapes are stable. */
Product *product_build(World *world, LinkVec *links, const RunLimits *limits);

static inline void product_refuse(Product *p, const char *why) {
  if (!p->refusal) p->refusal = why;
}

static inline void product_fault(Product *p, NoteVec *faults, Term when, const char *why) {
  if (!smt_is_false(p->smt, when)) VEC_PUSH(p->arena, faults, (Note){.when = when, .why = why});
}

static inline Alignment link_alignment(const Link *link) { return link->alignments.items[link->alignment]; }
