/* Running both sides on numbers. It follows the semantics closely enough to be right about most inputs, and no more. */
#pragma once

#include "ir/sem/run.h"
#include "support/hash.h"

/* A lane. A pointer is a number too: its block is in the upper half, as the semantics number them, and a signed offset
 * is added to that. */
typedef struct {
  uint64_t bits;
  bool is_poison;      /* or undef */
  bool is_address;     /* it depends on where a block lies */
  uint16_t origins[2]; /* inputs that went into it, plus one */
} Datum;

/* ---- inputs.c ---- */

typedef enum {
  TEST_INTEGER,
  TEST_FLOAT,
  TEST_POINTER,
  TEST_BYTES,  /* that are copied, and may be read as anything later */
  TEST_LENGTH, /* of a string, or an offset into it */
  TEST_CHOICE, /* 0 or 1, and mostly 0 */
} TestInputKind;

/* The key says where it is read: which parameter, which bytes of which block, or which call's result. */
typedef struct {
  uint64_t key, value;
  TestInputKind kind;
  uint32_t width;
} TestInput;
typedef VEC(TestInput) TestInputs;

/* A comparison that a run has made. */
typedef struct {
  const Inst *inst;
  Datum operands[2];
  bool result;
} TestComparison;

/* ---- memory.c ---- */

typedef struct {
  uint32_t epoch;     /* how often a callee has rewritten it */
  uint32_t canonical; /* the source's block, for a local of the target that has been paired; otherwise itself */
  int64_t size;       /* or -1 if it is as large as it has to be */
  int64_t highest;    /* offset that the source has used */
  int64_t lowest;     /* offset that either side has used */
  bool is_visible;    /* to callees */
  bool is_private;    /* an alloca that no callee has been given */
  const Global *global;
} TestBlock;

typedef struct {
  uint64_t address, size;
} TestWrite;

/* ---- execute.c ---- */

typedef enum {
  TEST_RUNS,
  TEST_AT_EVENT, /* before a call that may write */
  TEST_RETURNED,
  TEST_HALTED, /* in a call that never returns */
  TEST_UNDEFINED,
  TEST_STANDS_STILL, /* in a loop of the target */
  TEST_GAVE_UP,      /* out of steps, or at something that is not run here */
} TestStatus;

typedef struct {
  const Function *function;
  const uint32_t *first_lanes; /* by register */
  Datum *lanes;
  const Inst *inst; /* the next one */
} TestFrame;

/* What an instruction gave, for those whose result depends on the input. */
typedef struct {
  const Inst *inst;
  const Datum *lanes; /* NULL where the call never returns */
} TestValue;

typedef struct TestTrial TestTrial;

enum { TEST_DEEPEST_CALL = 16 };

typedef struct {
  TestTrial *trial;
  Side side;
  TestStatus status;
  TestFrame frames[TEST_DEEPEST_CALL];
  TestFrame *frame;
  uint32_t steps;
  const Block *standing_loop;   /* the head that it last came back to, since the last event */
  uint32_t standing_iterations; /* how often in a row its phis have kept their values */
  VEC(TestValue) values;        /* only if the trial records them */
  Run *semantics;               /* for constants and for the rarer operations */
  Map constants, sem_frames;
} TestMachine;

enum { TEST_COVERAGE_SIZE = 1 << 13 };

struct TestTrial {
  World *world;
  Arena *arena;  /* for all trials */
  Arena scratch; /* for this one */
  uint32_t offset_bits;
  VEC(uint64_t) constants; /* of the functions */
  Map avoided_calls;       /* at which a trial gives up */
  Map layouts;             /* of each function's registers */
  TestMachine machines[SIDE_COUNT];
  uint64_t work; /* of all trials, in instructions */

  /* What goes in. */
  const TestInputs *given;
  Map given_by_key;
  uint64_t seed; /* for what is not given */
  bool records_values;

  /* The state. */
  Map blocks, chunks, used_by_key;
  VEC(TestBlock *) block_list;
  VEC(TestWrite) writes; /* that have not been compared */
  uint32_t next_local, events;

  /* What comes out. */
  TestInputs used;
  Datum *arguments; /* the lanes of all */
  VEC(TestComparison) comparisons;
  uint8_t coverage[TEST_COVERAGE_SIZE]; /* how often each edge was taken */
  IndexVec covered;
  const Inst *differs_at; /* in the target, or NULL */
};

/* inputs.c */
Datum test_input(TestTrial *trial, uint64_t key, TestInputKind kind, uint32_t width);
Datum test_input_of_type(TestTrial *trial, uint64_t key, const Type *type);
uint64_t test_draw(const TestTrial *trial, const TestInput *input, Random *random);
uint64_t test_fresh_pointer(const TestTrial *trial, uint64_t key);

/* memory.c */
static inline uint32_t test_block_of(const TestTrial *trial, uint64_t address) {
  return (uint16_t)((address + (1ULL << (trial->offset_bits - 1))) >> trial->offset_bits);
}
static inline uint64_t test_base(const TestTrial *trial, uint32_t block) {
  return (uint64_t)block << trial->offset_bits;
}
int64_t test_offset_of(const TestTrial *trial, uint64_t address);
TestBlock *test_block(TestTrial *trial, uint32_t block);
Datum test_new_local(TestTrial *trial, int64_t size, bool is_private);
void test_note_address(TestMachine *m, uint64_t address);
/* These set the machine's status if the access is undefined. */
void test_load(TestMachine *m, Datum pointer, const Type *type, uint64_t align, Datum *lanes);
Datum test_load_byte(TestMachine *m, Datum pointer);
void test_store(TestMachine *m, Datum pointer, const Type *type, uint64_t align, const Datum *lanes);
void test_copy(TestMachine *m, Datum to, Datum from, uint64_t size);
void test_fill(TestMachine *m, Datum to, Datum byte, uint64_t size);
/* Makes a paired local visible. */
void test_capture(TestTrial *trial, Datum pointer);
/* Both pair the locals that they meet. */
bool test_data_agree(TestTrial *trial, Datum source, Datum target);
bool test_memories_agree(TestTrial *trial);

/* execute.c */
void test_enter(TestMachine *m, const Function *function, const Datum *arguments);
/* Until the status changes. */
void test_run(TestMachine *m);
const Datum *test_operand(TestMachine *m, const Operand *operand);
Datum *test_result(TestMachine *m);
/* Goes on after the current call, whose result has been written. */
void test_finish_call(TestMachine *m);
void test_stop(TestMachine *m, TestStatus status);
void test_record(TestMachine *m, const Datum *lanes);
/* Of the current instruction. */
void test_cover(TestMachine *m, uint32_t outcome);
void test_log_comparison(TestMachine *m, Datum a, Datum b, bool result);

/* strings.c: false if the function is none of those that it knows. */
bool test_run_string_function(TestMachine *m, const char *name);

/* bridge.c: to the semantics and back. */
const Datum *test_constant(TestMachine *m, const Operand *operand);
/* The current instruction, which must not touch memory. */
void test_run_in_semantics(TestMachine *m);

/* calls.c */
void test_call(TestMachine *m);
uint32_t test_call_flags(const Inst *call);
uint32_t test_call_effects(const Inst *call);

/* trial.c */
TestTrial *test_trial_new(World *world, Arena *arena);
void test_trial_free(TestTrial *trial);
/* Whether the source is defined on these inputs, and the target does something else. */
bool test_trial_run(TestTrial *trial, const TestInputs *given, uint64_t seed);
