/* What memory holds: a history of writes, newest first, which a read walks back through.
 * Each local has a history of its own, and all other blocks share one. */
#pragma once

#include "ir/sem/memory/records.h"

/* What the bytes of a cell were written as. A cell of several bytes has the union. */
enum {
  HOLDS_INTEGER = 1,
  HOLDS_POINTER = 2,
  HOLDS_UNKNOWN = 4, /* the outside wrote it, as either */
  HOLDS_NOTHING = 8, /* nothing has been written */
  HOLDS_TIED = 16,   /* a loop has left it, and it may share an undef with the bytes around it */
  HOLDS_ODD_SHIFT =
      5, /* from this bit up: the width of a value that does not fill its last byte, if all bytes have it */
  HOLDS_BITS = 29,
};

typedef struct {
  Term bits;       /* read as a pointer: the offset */
  Term provenance; /* only when read as a pointer */
  Term poison;     /* any of the bits that were asked for is */
  Term holds;
  bool uniform;  /* `poison` and `holds` are the same for every bit */
  uint32_t span; /* how many bytes, here and around, may share an undef; 0 or 1 if each has its own */
} Cell;

typedef struct {
  Place at; /* `when` plays no part */
  uint32_t size;
  uint8_t bits;        /* of a single byte: those whose poison counts. 0 for all */
  uint32_t odd_bits;   /* of a load of a value that does not fill its last byte: its width */
  const Type *pointer; /* read it as part of a pointer of this type; NULL to read an integer */
  uint32_t skew;       /* how far into that pointer, or that value, the bytes lie */
  const TbaaTag *tbaa; /* of a load: a write that this rules out is passed over, since meeting it is UB */
  bool observing;      /* for a comparison of memories: bits that the comparison ignores read as zero */
  bool is_written;     /* every byte of the block has been, so a read in bounds never finds it fresh */
} Query;

typedef enum {
  MEM_OUTSIDE, /* the end of a history: what the outside left there before an event */
  MEM_FRESH,   /* the end of a history: nothing, or the byte `value` everywhere */
  MEM_STORE,
  MEM_FILL,
  MEM_COPY,
  MEM_HAVOC, /* a callee may have written all that it can reach */
  MEM_MERGE,
} MemKind;

typedef struct StoreIndex StoreIndex;

struct Mem {
  MemKind kind;
  const Mem *previous;
  const Mem *other; /* merge: where `at.when` is false. Copy: the history that it reads */
  Place at;         /* `when` is relative to the path */
  Term length;
  Term rest;               /* at.offset as rest + constant */
  uint64_t shift;          /* that constant */
  Place from;              /* copy */
  StoreIndex *store_index; /* ir/sem/memory/store_index.h; or NULL */
  uint32_t position;
  ByteRange written; /* of a local: bytes that this history has written on every path */

  Lane value;       /* store; fill: a byte, or no bits for "nothing" */
  const Type *type; /* of a stored pointer */
  const TbaaTag *tbaa;
  uint32_t odd_bits; /* as in Query */
  uint32_t span;     /* as in Cell. For forgotten memory, 0 says that it holds no undef */
  Map *renaming;     /* copy: its own names for the undef that it reads */
  bool is_notional;  /* no instruction stores it: it only says that the old bytes do not matter */
  Term poison_mask;  /* a stored vector of odd-sized lanes is poison bit by bit */

  Term event;             /* outside, havoc: the number of the event, 0 before any */
  const Footprint *reach; /* havoc: what it can write */
  const Footprint *known; /* outside, havoc: what it can write pointers to */
  bool forgotten;         /* outside: it stands for what earlier iterations of a loop have left */
  const WriteVec *kept;   /* forgotten: ranges that the loop leaves as `previous` has them; or NULL */
  Term draw;              /* forgotten: the undef that all bytes share, or NO_TERM */
};

const Mem *contents_initial(Exec *x, Term event, const Footprint *known);
const Mem *contents_fresh(Exec *x);
const Mem *contents_poison(Exec *x);
const Mem *contents_zero(Exec *x);
const Mem *contents_merge(Exec *x, Term condition, const Mem *a, const Mem *b);

/* The history that a place is in. */
const Mem *contents_of(Exec *x, const State *state, const Place *place);

/* Adds a store, fill or copy to the current state, and to the run's writes. */
void contents_write(Exec *x, Mem write);

/* The same, for a change that no comparison needs to visit. */
void contents_append(Exec *x, Mem write);

/* Replaces the whole history of a local of that size, where `start->when` holds. */
void contents_reset(Exec *x, const Place *start, Term size, const Mem *contents);

/* The pointers that may lie in a range, if only in part: those at the run's first `count` sites, and those in
 * constants. Their offsets are from the start of the range. */
WriteVec contents_pointers_in(Exec *x, const Place *start, Term length, uint32_t count);

void contents_havoc(Exec *x, Term event, const Footprint *reach, const Footprint *known, Term enabled);

Cell contents_read(Exec *x, const State *state, Query query);

/* For initial.c and read.c. */
Cell cell_select(Smt *s, Term condition, Cell a, Cell b);
Cell cell_join(Exec *x, Cell first, Cell second);               /* in the order of their addresses */
Cell cell_slice(Exec *x, Cell cell, Term start, uint32_t size); /* from byte `start`, in that order too */
Cell cell_of_lane(Exec *x, const Query *query, Lane lane, const Type *pointer);
Cell cell_of_nothing(Exec *x, const Query *query, uint32_t size, bool poison);
Cell cell_from_outside(Exec *x, const Query *query, const Mem *mem); /* of a MEM_OUTSIDE or a MEM_HAVOC */

/* `otherwise`, unless the place is in a constant whose initialiser is known. */
Cell cell_of_constants(Exec *x, const Query *query, Cell otherwise);

static inline Term cell_holds(Smt *s, Cell cell, uint32_t what) {
  return smt_is_nonzero(s, smt_and(s, cell.holds, smt_const(s, HOLDS_BITS, what)));
}

static inline uint32_t odd_width(uint32_t bits) { return bits % 8 ? bits : 0; }

static inline Term holds_odd_width(Smt *s, uint32_t odd_bits) {
  return smt_const(s, HOLDS_BITS, (uint64_t)odd_bits << HOLDS_ODD_SHIFT);
}

static inline Term cell_odd_width(Smt *s, Cell cell) {
  return smt_extract(s, cell.holds, HOLDS_ODD_SHIFT, HOLDS_BITS - HOLDS_ODD_SHIFT);
}
