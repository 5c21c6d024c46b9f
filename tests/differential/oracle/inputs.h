/* Everything outside the function. A part is picked when it is first needed, and then holds for every run of both
 * functions. Parts are either sampled, or counted through with an odometer. */
#pragma once

#include "support/hash.h"
#include "support/vec.h"
#include "tests/differential/oracle/values.h"

enum { MAX_DIGITS = 64, MAX_ACTIONS = 3 };

/* Walks a tree of choices whose shape shows only on the way down. */
typedef struct {
  uint64_t digits[MAX_DIGITS], lasts[MAX_DIGITS];
  uint32_t count, next;
  bool overflowed;
} Odometer;

uint64_t odometer_pick(Odometer *o, uint64_t last); /* from 0 to `last` */
bool odometer_advance(Odometer *o);                 /* false after the last path */

typedef enum {
  INPUT_PARAMETER,
  INPUT_IS_ODD, /* these three make a pointer; an odd one is null or poison */
  INPUT_BLOCK,
  INPUT_OFFSET,
  INPUT_SIZE,
  INPUT_READ_ONLY,
  INPUT_DEVICE,
  INPUT_BYTE,         /* of the initial memory */
  INPUT_WRITTEN_BYTE, /* by a callee, the caller or the second thread */
  INPUT_CHANGES_LATER,
  INPUT_TAG, /* the !tbaa tag under which others use a place */
  INPUT_RESULT,
  INPUT_DEFINED_RESULT,
  INPUT_STATE,
  INPUT_SYNCHRONISES,
  INPUT_IS_UNDEFINED,
  INPUT_HANGS,
  INPUT_THROWS,
  INPUT_EXCEPTION_TYPE,
  INPUT_KINDS
} InputKind;

typedef struct {
  InputKind kind;
  uint64_t index;
  Set value;
} Input;

/* How a callee or the caller comes by a pointer. */
typedef enum {
  ROUTE_ARGUMENT, /* for the caller, the function's result */
  ROUTE_OWN,      /* a variable's name, or a pointer to a parameter's block that it had before */
  ROUTE_LINK,     /* it loads the variable @link */
  ROUTE_KEPT,     /* an earlier call kept it */
  ROUTE_COUNT
} Route;

typedef struct {
  Route route;
  uint32_t which; /* the argument, or the block */
  int32_t offset;
  uint32_t size;
  bool writes;
} Action;

/* What one call, or the caller, does with pointers and memory. */
typedef struct {
  uint64_t key;
  Action actions[MAX_ACTIONS];
  uint32_t action_count;
  bool sees_addresses;
  bool keeps, links; /* its first argument: for later calls, and in @link */
  bool frees, returns_argument;
  Action result; /* the route of a pointer that it returns */
} Plan;

typedef enum {
  THREAD_NONE,
  THREAD_READS, /* these two use plain accesses, between two points of synchronisation */
  THREAD_WRITES,
  THREAD_READS_ATOMIC, /* these two make one monotonic access, at any time */
  THREAD_WRITES_ATOMIC,
  THREAD_KINDS
} ThreadKind;

enum { STEP_BEFORE_ENTRY = 0, STEP_AFTER_EXIT = 1000, STEP_NEVER };

/* The second thread uses one place. A step is a call or an atomic access through which threads can signal. */
typedef struct {
  ThreadKind kind;
  uint32_t block; /* FIRST_LOCAL for the local that is published at `starts_at` */
  int64_t offset;
  uint32_t size;
  uint32_t starts_at; /* the step whose signal it waits for */
  uint32_t ends_at;   /* the step that sees its own signal */
} Thread;

typedef struct {
  Arena *scratch; /* for one input */
  OracleOptions options;
  Odometer odometer;
  Random *random; /* to sample instead, or NULL */
  bool calm;      /* this sample has no poison, undef or odd pointers, so that long functions are defined on it */
  uint64_t bases[FIRST_LOCAL];
  VEC(Input) known;
  VEC(const Plan *) plans;
  Thread thread;
  Set undef_byte;
  uint64_t work;
  bool gave_up; /* on this input */
  bool partial; /* there are inputs that it never tries */
} Inputs;

void inputs_begin(Inputs *in, const Datum undef_byte[256]); /* the next input */
const char *inputs_describe(Arena *arena, const Inputs *in);

Set input_value(Inputs *in, InputKind kind, uint64_t index, const Type *type);
Set input_byte(Inputs *in, InputKind kind, uint64_t index);
uint32_t input_number(Inputs *in, InputKind kind, uint64_t index, uint32_t last);
/* A calm sample takes `usual`. */
uint32_t input_usually(Inputs *in, InputKind kind, uint64_t index, uint32_t last, uint32_t usual);
/* A sample makes it true once in `one_in` times, and never if that is 0. Counting tries both. */
bool input_chance(Inputs *in, InputKind kind, uint64_t index, uint32_t one_in);

/* ---- sets.c ---- */

Set set_of(Inputs *in, Datum datum);
Set set_with_any_lane(Inputs *in, Set set, uint32_t lane, uint32_t width); /* the lane must be zero throughout */

typedef struct {
  Datum *items;
  uint32_t count;
} SetBuilder;

SetBuilder set_begin(Inputs *in, uint32_t most);
void set_include(Inputs *in, SetBuilder *builder, const Datum *datum);
static inline Set set_end(SetBuilder builder) { return (Set){builder.items, builder.count}; }

/* Whether the target's set refines the source's. Pointers in them must be as oracle_pointer_observe() gives them. */
bool set_allows(Inputs *in, Set source, Set target);
uint64_t set_hash(uint64_t hash, Set set);
