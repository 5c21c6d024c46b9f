/* Random functions, as statements over a few mutable slots. SSA form is made only in printing, so any change that
 * keeps the operands' sorts and the nesting gives valid IR. That keeps the mutator and the shrinker simple. */
#pragma once

#include <stdbool.h>

#include "support/arena.h"
#include "support/hash.h"

enum {
#define FEATURE(id, name, one_in, implied) FEATURE_INDEX_##id,
#include "tests/differential/generator/features.def"
#undef FEATURE
  FEATURE_COUNT
};

typedef enum {
#define FEATURE(id, name, one_in, implied) FEATURE_##id = 1 << FEATURE_INDEX_##id,
#include "tests/differential/generator/features.def"
#undef FEATURE
  FEATURE_ALL = (1 << FEATURE_COUNT) - 1,
  FEATURE_RISKY =
      1 << FEATURE_COUNT, /* what is UB or poison for many operands; every function but a large one has it */
} Feature;

/* With a width of w: i1, iw, i2w, <2 x i1>, <2 x iw>, ptr. Forms write them as the letters of SORT_LETTERS. */
typedef enum { SORT_BOOL, SORT_INT, SORT_WIDE, SORT_BOOLS, SORT_INTS, SORT_POINTER, SORT_NONE } Sort;
#define SORT_LETTERS "biwBIp-"

typedef enum {
  ROLE_PLAIN,
  ROLE_IF,     /* these three open a region */
  ROLE_INVOKE, /* an if whose first arm is the landing pad */
  ROLE_LOOP,
  ROLE_ELSE,
  ROLE_EXIT,
  ROLE_END, /* of an if-else, or of a loop, which has one exit */
  ROLE_LEAVE,
} Role;

static inline bool role_opens(Role role) { return role >= ROLE_IF && role <= ROLE_LOOP; }

/* A kind of statement. Neighbours in the table are easily mistaken for each other. */
typedef struct {
  /* The result's sort, then the operands'. Also t: the statement's own sort, c: what comparing that gives,
   * r: the function's result. */
  const char *sorts;
  /* Its lines, with these placeholders:
   *   $0 to $2, $r   the operands and the result    #0 to #2, #r   their types
   *   $p             the last operand, a pointer, moved on by the statement's cell
   *   #m, #d         the type of a cell of memory, and one of twice its size
   *   #i, #f         the integer and the float type of the program's width
   *   $f             the flags
   *   $k, $K         a constant, and another one        $n             a small number of bytes
   *   $s, $S         the bytes of one cell, and of two
   *   $> and $<      the casts to and from #m           $d and $u      those to and from i8
   *   $t             the cast from i64
   *   $a and $b      the labels of the region           $i             the innermost loop's counter
   *   $e             the innermost landing pad's value
   *   ^ and a letter the statement's attributes for that site; attributes.c lists the sites */
  const char *text;
  const char *flags; /* those that it may have, each followed by a space */
  uint32_t features;
  uint32_t weight;
  Role role;
} Form;

extern const Form forms[];
extern const uint32_t form_count;

/* An attribute, a piece of metadata, an ordering or a clause. */
typedef struct {
  const char *text;  /* with a Form's placeholders */
  const char *sites; /* a letter for each kind of place where it may stand */
  char group;        /* only one of a group is printed at a site; 0 for none */
  uint32_t features;
  uint32_t one_in; /* how seldom the generator gives it to a site */
} Attribute;

extern const Attribute attribute_table[];
extern const uint32_t attribute_count;

__extension__ typedef unsigned __int128 AttributeSet; /* a bit for each row of the table */

typedef enum { ARG_SLOT, ARG_CONSTANT, ARG_UNDEF, ARG_POISON } ArgKind;

enum { SLOTS = 3, CELLS = 3, MAX_ARGS = 3, MAX_PARAMS = 4, MAX_STATEMENTS = 512 };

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
  uint32_t cell;
  int64_t constant;
  AttributeSet attributes;
  Arg args[MAX_ARGS];
} Statement;

/* A parameter, the result, the function itself, or the declaration of @touch. */
typedef struct {
  Sort sort;
  int64_t constant;
  AttributeSet attributes;
} Port;

enum { PORT_RESULT = MAX_PARAMS, PORT_FUNCTION, PORT_CALLEE, PORT_COUNT };

typedef struct {
  uint32_t width, features;
  bool big_endian;
  Port ports[PORT_COUNT]; /* the parameters first */
  uint32_t param_count, count;
  Statement statements[MAX_STATEMENTS]; /* the last one returns */
} Program;

/* ---- forms.c ---- */

uint32_t form_arg_count(const Form *form);
bool form_mentions(const Form *form, const char *text);
const Form *form_with_text(const char *part, const char *sorts);
Sort statement_sort(const Program *program, const Statement *statement, uint32_t position); /* 0 is the result's */

/* The statement that ends the arm or the loop which holds statement `at`, or that opens it; or the count. */
uint32_t program_arm_end(const Program *program, uint32_t at);
uint32_t program_opener(const Program *program, uint32_t at);

/* ---- attributes.c ---- */

AttributeSet attribute_with_text(const char *part, char site);
AttributeSet attribute_set_at_site(char site, uint32_t features);
/* All that may stand there. */
AttributeSet attribute_set_of_statement(const Program *program, const Statement *statement);
AttributeSet attribute_set_of_port(const Program *program, uint32_t port);

AttributeSet attribute_set_draw(const Program *program, Random *random, AttributeSet candidates, uint32_t sparsity);
AttributeSet attribute_set_pick(Random *random, AttributeSet candidates); /* one of them, or 0 if there are none */
AttributeSet attribute_set_add(AttributeSet set, AttributeSet added);     /* it replaces the others of its group */
uint32_t attribute_set_features(AttributeSet set);

/* ---- generate.c ---- */

/* It uses some of `features`, and all if there are no more than three. Every other statement is a gap. */
Program program_generate(Random *random, uint32_t features);
int64_t program_constant(const Program *program, Random *random);
const char *feature_name(uint32_t index);

/* ---- mutate.c ---- */

/* One mistake of the kind that compilers make, which is sometimes harmless. Statements keep their places. It gives the
 * mistake's name. */
const char *program_mutate(Program *program, Random *random);
void program_drop_flags(Program *program, Random *random);

/* The features of the statements and attributes in which the two differ. */
uint32_t program_difference(const Program *a, const Program *b);

/* ---- shrink.c ---- */

uint32_t program_simplification_count(const Program *program);
bool program_simplify(Program *program, uint32_t step); /* false if that step changes nothing */

/* ---- print.c ---- */

char *program_print(Arena *arena, const Program *program); /* a module that defines @f */
