/* The parts of the oracle. */
#pragma once

#include "support/hash.h"
#include "support/vec.h"
#include "tests/differential/oracle/oracle.h"

enum { MAX_LANES = 4, MAX_OPERANDS = 3, MAX_SET = 300, MAX_CALLS = 12, MAX_DIGITS = 64 };

/* One value. A poison lane has no bits. A pointer is its block times 2^32 plus a signed 32-bit offset. */
typedef struct {
  uint64_t bits[MAX_LANES];
  uint64_t poison; /* a bit for each lane */
} Datum;

typedef struct {
  const Datum *items;
  uint32_t count;
} Set;

/* ---- compute.c: instructions without effects, on single values ---- */

typedef struct Operation Operation;

typedef enum { APPLIED, APPLIED_UB, APPLIED_UNKNOWN } Applied;

const Operation *operation_of(const Inst *inst); /* NULL if it is none of these */
Applied operation_apply(const Operation *op, const Inst *inst, bool big_endian, const Datum *args[], Datum *result);

/* floats.c: the same for a scalar half or float. Where the LangRef leaves a choice, the result is unknown. */
bool float_is_known(const Inst *inst);
Applied float_apply(const Inst *inst, const Datum *args[], Datum *result);

const char *operation_name(const Inst *inst); /* the instruction's or the intrinsic's; "" for any other call */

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

typedef enum {
  INPUT_PARAM,
  INPUT_BLOCK,
  INPUT_OFFSET,
  INPUT_SIZE,
  INPUT_READ_ONLY,
  INPUT_BYTE,
  INPUT_RESULT,
  INPUT_WRITES,
  INPUT_PURE,
  INPUT_KINDS
} InputKind;

typedef struct {
  InputKind kind;
  uint64_t index;
  Set value;
} Input;

/* Inputs are picked when they are first needed, and then hold for every run of both functions. */
typedef struct {
  Arena *scratch; /* for one input */
  uint32_t never_undef;
  Odometer odometer;
  Random *random; /* to sample instead, or NULL */
  VEC(Input) known;
  uint64_t work;
  bool gave_up; /* on this input */
  bool partial; /* there are inputs that it never tries */
} Inputs;

Set input_get(Inputs *in, InputKind kind, uint64_t index, const Type *type);
uint32_t input_number(Inputs *in, InputKind kind, uint64_t index, uint32_t last);
const char *inputs_describe(Arena *arena, const Inputs *in);

Set set_of(Inputs *in, Datum datum);
Set set_with_any_lane(Inputs *in, Set set, uint32_t lane, uint32_t width); /* the lane must be zero throughout */
bool set_is_defined(Set set);                                              /* one value, without poison */

bool set_allows(Inputs *in, Set source, Set target);

/* ---- run.c ---- */

/* The blocks below the first of these are the parameters'. Whichever local escapes goes by BLOCK_ESCAPED. */
enum { BLOCK_GLOBAL = 8, BLOCK_ESCAPED, FIRST_LOCAL };

typedef struct {
  uint64_t address;
  Set content;
  bool lent; /* a callee could have written it since */
} Byte;

typedef struct {
  VEC(Byte) written;
  uint32_t last_write, last_write_to_local; /* the number of the call that filled the other bytes, or 0 */
  Set link; /* what the variable @link points to, the one place that holds a pointer; empty until it is written */
  bool local_lent;
} Memory;

typedef struct {
  const char *callee;
  Set argument;       /* empty if it has none */
  const Memory *seen; /* or NULL */
} Event;

typedef struct {
  enum { END_RETURN, END_UNDEFINED, END_NEVER } end;
  Set result;
  Event calls[MAX_CALLS];
  uint32_t call_count;
  bool leaks; /* the escaped local outlives the function */
  Memory memory;
} Outcome;

typedef struct {
  const Function *function;
  bool big_endian;
  const GlobalSide *global;     /* the one variable, or NULL */
  uint32_t unit;                /* of the sizes of blocks and of the parameters' offsets */
  const Operation **operations; /* by register */
} Code;

typedef struct {
  int64_t size; /* 0 until it is allocated */
  uint64_t align;
  bool on_heap, freed;
} Local;

typedef struct {
  const Code *code;
  Inputs *in;
  Odometer *choices;
  Outcome *out;
  Set *regs;
  Local *locals;    /* by register; a local's block is FIRST_LOCAL plus that */
  uint64_t escaped; /* that local's block, or 0 */
} Machine;

static inline bool stopped(const Machine *m) { return m->out->end != END_RETURN || m->in->gave_up; }

static inline void undefined_if(Machine *m, bool condition) {
  if (condition && !stopped(m)) m->out->end = END_UNDEFINED;
}

bool is_link(const Operand *operand);
bool code_prepare(Arena *arena, const Pair *pair, Side side, Code *code); /* false if it has something foreign */
void code_run(const Code *code, Inputs *in, Odometer *choices, Outcome *outcome);

/* ---- memory.c ---- */

Set memory_parameter(Machine *m, uint32_t index);
Datum memory_advance(Machine *m, const Inst *inst, const Datum *base, const Datum *index);
Datum memory_compare(Machine *m, const Inst *inst, const Datum *a, const Datum *b);

Set memory_allocate(Machine *m, const Inst *inst, Local local);
void memory_free(Machine *m, uint64_t address);

Set memory_link(Inputs *in, const Memory *memory, uint64_t escaped);
Set memory_peek(Machine *m, uint64_t address);
Set memory_load(Machine *m, const Inst *inst, uint64_t address);
void memory_store(Machine *m, const Inst *inst, uint64_t address, Set value);
void memory_fill(Machine *m, uint64_t address, uint64_t align, uint64_t size, Set byte);
void memory_copy(Machine *m, const Inst *inst, uint64_t to, uint64_t from, uint64_t size);

/* The next call may do anything with the memory that it can reach, which it is given a pointer to or has been. */
void memory_hand_over(Machine *m, Event *event, bool passes_pointer);

void memory_leave(Machine *m);

/* In the blocks below `end`. */
bool memory_allows(Inputs *in, const Memory *source, const Memory *target, uint32_t end);
