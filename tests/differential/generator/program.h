/* Small random functions, as statements over a few mutable slots. SSA form is made only in printing, so any change that
 * keeps the operands' sorts and the nesting gives valid IR. That keeps the mutator and the shrinker simple. */
#pragma once

#include <stdbool.h>

#include "support/arena.h"
#include "support/hash.h"

typedef enum {
  FEATURE_UNDEF = 1 << 0, /* literal undef and poison, freeze, noundef */
  FEATURE_VECTOR = 1 << 1,
  FEATURE_INTRINSIC = 1 << 2,
  FEATURE_BRANCH = 1 << 3,
  FEATURE_LOOP = 1 << 4,
  FEATURE_MEMORY = 1 << 5,
  FEATURE_CALL = 1 << 6,
  FEATURE_FLOAT = 1 << 7,   /* at widths 16 and 32 */
  FEATURE_TARGET = 1 << 8,  /* NEON and x86, at width 64 */
  FEATURE_WIDE = 1 << 9,    /* widths at which the inputs cannot all be tried */
  FEATURE_HEAP = 1 << 10,   /* allocation, stored pointers, pure and unwinding calls */
  FEATURE_PASSES = 1 << 11, /* LLVM's passes make one side of some pairs; otherwise a mutation alone does */
  FEATURE_ALL = (1 << 12) - 1,
} Feature;

/* With a width of w: i1, iw, i2w, <2 x i1>, <2 x iw>, ptr. Forms write them as the letters of SORT_LETTERS. */
typedef enum { SORT_BOOL, SORT_INT, SORT_WIDE, SORT_BOOLS, SORT_INTS, SORT_POINTER, SORT_NONE } Sort;
#define SORT_LETTERS "biwBIp-"

typedef enum {
  ROLE_PLAIN,
  ROLE_IF, /* these four end a block */
  ROLE_ELSE,
  ROLE_LOOP,
  ROLE_EXIT,
  ROLE_END, /* of an if-else, or of a loop, which has one exit */
  ROLE_LEAVE,
} Role;

/* A kind of statement. Neighbours in the table are easily mistaken for each other. */
typedef struct {
  /* The result's sort, then the operands'. Also t: the statement's own sort, c: what comparing that gives,
   * r: the function's result. */
  const char *sorts;
  /* $0 to $2: the operands, $r: the result, #0 to #2 and #r: their types, #f: the float type of the program's width,
   * #m: the type in memory, #d: one of twice its size, $f: the flags, $k: a constant, $n: a small one, $> and $<: the
   * casts to and from #m, $d and $u: those to and from i8, $a and $b: labels. */
  const char *text;
  const char *flags; /* those that it may have, each followed by a space */
  uint32_t features;
  uint32_t weight;
  Role role;
} Form;

extern const Form forms[];
extern const uint32_t form_count;

typedef enum { ARG_SLOT, ARG_CONSTANT, ARG_UNDEF, ARG_POISON } ArgKind;

enum { SLOTS = 3, MAX_ARGS = 3, MAX_PARAMS = 4, MAX_STATEMENTS = 64 };

typedef struct {
  ArgKind kinds[2]; /* of each lane; the first says whether it is a slot */
  int64_t values[2];
  uint32_t slot;
} Arg;

typedef struct {
  const Form *form; /* NULL for a gap */
  Sort sort;
  uint32_t flags; /* a bit for each of the form's */
  uint32_t slot;  /* of the result */
  int64_t constant;
  Arg args[MAX_ARGS];
} Statement;

typedef struct {
  Sort sort;
  bool noundef, ranged; /* a pointer's range is the cell that it promises */
  int64_t low, length;
} Port;

typedef struct {
  uint32_t width, features;
  bool big_endian, must_progress;
  Port params[MAX_PARAMS], result;
  uint32_t param_count, count;
  Statement statements[MAX_STATEMENTS]; /* the last one returns */
} Program;

/* forms.c */
uint32_t form_arg_count(const Form *form);
Sort statement_sort(const Program *program, const Statement *statement, uint32_t position); /* 0 is the result's */
const Form *form_with_text(const char *start, const char *sorts);

/* generate.c: it uses some of `features`, and all if there are no more than three. Every other statement is a gap. */
Program program_generate(Random *random, uint32_t features);
int64_t program_constant(const Program *program, Random *random);

/* mutate.c: one mistake of the kind that compilers make, which is sometimes harmless. Statements keep their places. */
void program_mutate(Program *program, Random *random);
void program_drop_flags(Program *program, Random *random);

/* The `step`th way to make the program simpler; false once there are no more. It may change nothing. */
bool program_simplify(Program *program, uint32_t step);

/* print.c: a module that defines @f. */
char *program_print(Arena *arena, const Program *program);
