/* Bit-vector terms. A truth value is a term of width 1.
 *
 * Terms are hash-consed integers, so == compares structure, and a term's arguments are smaller numbers than it is.
 * Constructors fold constants and, unless `rewrite` is off, return normal forms: the result has the value that the
 * name promises, but may have any shape. Every operation is total, with SMT-LIB's results for a division by zero
 * and for a shift by the width or more. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "support/arena.h"
#include "support/map.h"
#include "support/vec.h"

typedef uint32_t Term;
typedef VEC(Term) TermVec;
enum { NO_TERM = 0 };

typedef struct Smt Smt;

typedef enum {
  OP_CONST,
  OP_VAR,
  OP_APPLY, /* an unknown function of up to three terms; aux is the function */
  OP_NOT,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_ADD,
  OP_SUB,
  OP_MUL,
  OP_UDIV,
  OP_UREM,
  OP_SDIV,
  OP_SREM,
  OP_SHL,
  OP_LSHR,
  OP_ASHR,
  OP_CONCAT,  /* high, low */
  OP_EXTRACT, /* aux is the lowest bit */
  OP_SEXT,
  OP_EQ,
  OP_ULT,
  OP_SLT,
  OP_UMULO, /* whether the unsigned product overflows */
  OP_SMULO, /* whether the signed product overflows */
  OP_ITE,
  OP_FLOAT, /* an IEEE operation of up to three terms; aux says which (smt/float/float.h) */
  OP_COUNT
} Op;

/* Who picks a variable's value (smt/forall.h has the order of the quantifiers). */
typedef enum {
  VAR_INPUT = 1 << 0,         /* the environment; both functions see the same value */
  VAR_PROBE = 1 << 1,         /* the observer: where in a long range of memory to look */
  VAR_TARGET_CHOICE = 1 << 2, /* picked once in a run of the target: freeze, a NaN payload, an address */
  VAR_TARGET_UNDEF = 1 << 3,  /* picked afresh by each use of the value that holds it */
  VAR_SOURCE_CHOICE = 1 << 4,
  VAR_SOURCE_UNDEF = 1 << 5,
  VAR_FUNCTION = 1 << 6, /* an unknown function, which is an input too */
  VAR_ANY_UNDEF = VAR_TARGET_UNDEF | VAR_SOURCE_UNDEF,
  VAR_ANY_SOURCE = VAR_SOURCE_CHOICE | VAR_SOURCE_UNDEF,
  VAR_ANY_TARGET = VAR_TARGET_CHOICE | VAR_TARGET_UNDEF,
  VAR_ALL = (1 << 7) - 1
} VarKind;

/* What values make an interesting run. Hints steer simulation and fill the gaps in a model; no proof rests on one. */
typedef enum {
  HINT_INT,    /* corners, the formula's constants, random bits. Plain value: 0 */
  HINT_FLOAT,  /* the same for the float format of that width. Plain value: 0 */
  HINT_DRAW,   /* which element of a set is taken, so only its equality to other draws counts. Plain value: 0 */
  HINT_RARE,   /* mostly 0: poison flags, "this call never returns". Plain value: 0 */
  HINT_BLOCK,  /* a small number, seldom 0, so that pointers alias now and then. Plain value: `typical` */
  HINT_OFFSET, /* mostly 0 or a small multiple of 16. Plain value: 0 */
  HINT_SIZE,   /* mostly `typical`, else small. Plain value: `typical` */
  HINT_BASE,   /* `typical` times the first argument (a variable: `typical`). That is the plain value too */
} Hint;

/* A variable or an unknown function. */
typedef struct {
  const char *name; /* for people; it need not be unique */
  uint32_t width;
  VarKind kind;
  Hint hint;
  uint64_t typical;
  uint64_t origin;        /* choices of equal origin, other than 0, stand for the same thing in source and target */
  bool plain_is_argument; /* of a function: its plain value is its first argument, whatever the hint says */
} VarInfo;

/* The context lives as long as the arena. */
Smt *smt_new(Arena *arena, bool rewrite);
Arena *smt_arena(const Smt *s);
uint32_t smt_term_count(const Smt *s); /* every term is below this number */

/* ---- Looking at terms ---- */

Op smt_op(const Smt *s, Term t);
uint32_t smt_width(const Smt *s, Term t);
uint32_t smt_arity(const Smt *s, Term t);
Term smt_arg(const Smt *s, Term t, uint32_t i); /* NO_TERM past the arity, for i < 3 */
uint32_t smt_aux(const Smt *s, Term t);
uint32_t smt_kinds(const Smt *s, Term t);          /* the union of the VarKinds in t, in constant time */
const VarInfo *smt_var_info(const Smt *s, Term t); /* of an OP_VAR, or of an OP_APPLY's function */

bool smt_is_const(const Smt *s, Term t);
bool smt_is_true(const Smt *s, Term t);                    /* t is the constant 1 of width 1 */
bool smt_is_false(const Smt *s, Term t);                   /* t is the constant 0 of width 1 */
bool smt_get_u64(const Smt *s, Term t, uint64_t *value);   /* t is a constant that fits */
bool smt_get_i64(const Smt *s, Term t, int64_t *value);    /* the same, read as signed */
const uint64_t *smt_const_words(const Smt *s, Term t);     /* least significant first; spare bits are 0 */
char *smt_const_text(Smt *s, Term t, int base, bool sign); /* digits alone, in the arena */

/* Bounds on t as an unsigned number, from known bits and ranges. `high` saturates at UINT64_MAX. */
void smt_bounds(Smt *s, Term t, uint64_t *low, uint64_t *high);

/* t as rest + constant. The rest is NO_TERM for a constant t. Terms that differ by a constant, as polynomials,
 * have the same rest. A term wider than 64 bits is all rest. */
Term smt_split_constant(Smt *s, Term t, uint64_t *constant);

/* ---- Leaves ---- */

Term smt_const(Smt *s, uint32_t width, uint64_t value);       /* truncated or zero-extended */
Term smt_const_signed(Smt *s, uint32_t width, int64_t value); /* truncated or sign-extended */
Term smt_const_from_words(Smt *s, uint32_t width, const uint64_t *words);
Term smt_bool(Smt *s, bool value);
Term smt_zero(Smt *s, uint32_t width);
Term smt_ones(Smt *s, uint32_t width);
Term smt_int_min(Smt *s, uint32_t width);
Term smt_int_max(Smt *s, uint32_t width);

Term smt_var(Smt *s, VarInfo info); /* a new variable each time */

typedef uint32_t SmtFunction;                                  /* never 0 */
SmtFunction smt_function(Smt *s, VarInfo info);                /* a new function each time; `width` is the result's */
Term smt_apply(Smt *s, SmtFunction f, Term a, Term b, Term c); /* trailing arguments may be NO_TERM */

/* ---- Operations ---- */

/* Any operation but OP_CONST and OP_VAR, from its parts. */
Term smt_make(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c);

Term smt_not(Smt *s, Term a);
Term smt_and(Smt *s, Term a, Term b);
Term smt_or(Smt *s, Term a, Term b);
Term smt_xor(Smt *s, Term a, Term b);
Term smt_implies(Smt *s, Term a, Term b);
Term smt_ite(Smt *s, Term condition, Term a, Term b);

Term smt_neg(Smt *s, Term a);
Term smt_add(Smt *s, Term a, Term b);
Term smt_sub(Smt *s, Term a, Term b);
Term smt_mul(Smt *s, Term a, Term b);
Term smt_udiv(Smt *s, Term a, Term b);
Term smt_urem(Smt *s, Term a, Term b);
Term smt_sdiv(Smt *s, Term a, Term b);
Term smt_srem(Smt *s, Term a, Term b);
Term smt_shl(Smt *s, Term a, Term b);
Term smt_lshr(Smt *s, Term a, Term b);
Term smt_ashr(Smt *s, Term a, Term b);

Term smt_concat(Smt *s, Term high, Term low);
Term smt_extract(Smt *s, Term a, uint32_t low, uint32_t width);
Term smt_bit(Smt *s, Term a, uint32_t index);
Term smt_sign(Smt *s, Term a); /* the highest bit */
Term smt_trunc(Smt *s, Term a, uint32_t width);
Term smt_zext(Smt *s, Term a, uint32_t width); /* to `width` bits, which may be the width of a */
Term smt_sext(Smt *s, Term a, uint32_t width);
Term smt_resize(Smt *s, Term a, uint32_t width, bool sign); /* extends or truncates */

Term smt_eq(Smt *s, Term a, Term b);
Term smt_ne(Smt *s, Term a, Term b);
Term smt_ult(Smt *s, Term a, Term b);
Term smt_ule(Smt *s, Term a, Term b);
Term smt_slt(Smt *s, Term a, Term b);
Term smt_sle(Smt *s, Term a, Term b);
Term smt_is_zero(Smt *s, Term a);
Term smt_is_nonzero(Smt *s, Term a);
Term smt_is_all_ones(Smt *s, Term a);
Term smt_is_int_min(Smt *s, Term a);

Term smt_add_overflows(Smt *s, Term a, Term b, bool sign);
Term smt_sub_overflows(Smt *s, Term a, Term b, bool sign);
Term smt_mul_overflows(Smt *s, Term a, Term b, bool sign);

/* ---- Walking (without recursion, so at any depth) ---- */

/* The distinct subterms of the roots that hold one of `kinds` (0: every subterm), arguments before their users. */
TermVec smt_subterms(const Smt *s, Arena *arena, const Term *roots, uint32_t count, uint32_t kinds);

/* The variables among those, oldest first. */
TermVec smt_variables(const Smt *s, Arena *arena, const Term *roots, uint32_t count, uint32_t kinds);

/* Rebuilds t with each key of `map` replaced by its value. It enters only subterms that hold one of `kinds`
 * (0: all), and adds what it rebuilt to the map, so several roots can share one. The map grows in `arena`. */
Term smt_substitute(Smt *s, Arena *arena, Map *map, Term t, uint32_t kinds);

/* An s-expression with shared subterms named, for tests and debugging. */
char *smt_show(Smt *s, Term t);
const char *smt_op_name(Op op);
