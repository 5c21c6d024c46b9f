/* The parts of the oracle. */
#pragma once

#include "corpus/oracle/oracle.h"
#include "support/hash.h"

enum { MAX_LANES = 4, MAX_OPERANDS = 3, MAX_SET = 300, MAX_CELLS = 8, MAX_CALLS = 12, MAX_DIGITS = 64 };

/* One value. A poison lane has no bits. A pointer is its block times 2^32 plus a signed 32-bit offset. */
typedef struct {
  uint64_t bits[MAX_LANES];
  uint64_t poison; /* a bit for each lane, or PARTLY_POISON */
} Datum;
enum { PARTLY_POISON = 1 << MAX_LANES }; /* in initial memory alone: some bits are poison and some are not */

typedef struct {
  const Datum *items;
  uint32_t count;
} Set;

/* ---- compute.c: instructions without effects, on single values ---- */

typedef struct Operation Operation;

const Operation *operation_of(const Inst *inst); /* NULL if it is none of these */
bool operation_apply(const Operation *op, const Inst *inst, bool big_endian, const Datum *args[], Datum *result);

static inline int64_t as_signed(uint64_t bits, uint32_t width) {
  return (int64_t)(bits << (64 - width)) >> (64 - width);
}

/* ---- inputs.c ---- */

/* Walks a tree of choices whose shape shows only on the way down. */
typedef struct {
  uint64_t digits[MAX_DIGITS], lasts[MAX_DIGITS];
  uint32_t count, next;
  bool overflowed;
} Odometer;

uint64_t odometer_pick(Odometer *o, uint64_t last); /* from 0 to `last` */
bool odometer_advance(Odometer *o);                 /* false after the last path */

typedef enum { INPUT_PARAM, INPUT_ALIAS, INPUT_CELL, INPUT_READ_ONLY, INPUT_CALL, INPUT_KINDS } InputKind;

/* Inputs are picked when they are first needed, and then hold for every run of both functions. */
typedef struct {
  Arena *scratch; /* for one input */
  bool no_undef;
  Odometer odometer;
  Random *random; /* to sample instead, or NULL */
  Set known[INPUT_KINDS][MAX_CALLS];
  uint64_t work;
  bool gave_up; /* on this input */
} Inputs;

Set input_get(Inputs *in, InputKind kind, uint32_t index, const Type *type);
uint32_t input_number(Inputs *in, InputKind kind, uint32_t index, uint32_t last);
const char *inputs_describe(Arena *arena, const Inputs *in);

Set set_of(Inputs *in, Datum datum);
Set set_with_any_lane(Inputs *in, Set set, uint32_t lane, uint32_t width); /* the lane must be zero throughout */
bool set_is_defined(Set set);                                              /* one value, without poison */

/* ---- run.c ---- */

typedef struct {
  uint64_t address;
  const Type *type;
  Set content;
} Cell;

typedef struct {
  const char *callee;
  Set argument; /* empty if it has none */
} Event;

typedef struct {
  enum { END_RETURN, END_UNDEFINED, END_NEVER } end;
  Set result;
  Event calls[MAX_CALLS];
  Cell cells[MAX_CELLS]; /* those that were written */
  uint32_t call_count, cell_count;
} Outcome;

enum { FIRST_LOCAL = MAX_CALLS }; /* the blocks below are those of the parameters */

typedef struct {
  const Function *function;
  bool big_endian;
  const Operation **operations; /* by register */
} Code;

bool code_prepare(Arena *arena, const Pair *pair, Side side, Code *code); /* false if it has something foreign */
void code_run(const Code *code, Inputs *in, Odometer *choices, Outcome *outcome);
