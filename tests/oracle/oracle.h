/* Our semantics against real executions. Small functions run on corner and seeded random inputs twice: in our
 * semantics, and compiled by LLVM, under lli or qemu. A batch is one module and one process. */
#pragma once

#include "ir/sem/intrinsics/intrinsics.h"
#include "support/hash.h"
#include "tests/harness/program.h"

typedef enum { ORACLE_HOST, ORACLE_AARCH64, ORACLE_AARCH64_BE, ORACLE_ARM, ORACLE_ARM_BE } OracleTarget;
enum { ORACLE_VSCALE = 4 };

/* Parameters are scalars or vectors, and the result is one of those or a struct of them. The three texts share one
 * function. Without `poison` and `ub`, we must report neither. */
typedef struct {
  const char *result;
  const char *params; /* "i8 %a, i8 %b" */
  const char *body;   /* it defines %r */
  const char *poison; /* it defines %p, an i1 for each lane of a scalar or vector %r: whether that lane is poison */
  const char *ub;     /* it runs first and defines the i1 %u: whether the body is UB. If so, nothing else runs */
  bool trusting;      /* what we call poison or UB is not compared, and `ub` only keeps the body from trapping */
} OracleCase;

typedef struct {
  Sandbox *box;
  OracleTarget target;
  uint32_t inputs;          /* for each case; 48 if left 0 */
  const char *declarations; /* optional text for the top of the module */
  const char *uncompilable; /* optional: the intrinsics that have no code here, each followed by a space */
  bool only_exact;          /* rows that are marked approximate need no case */
  /* Optional: draws one lane of an input, or gives NO_TERM to leave it to the harness. */
  Term (*draw)(Smt *s, Random *random, const Type *lane);
  /* Optional: whether two different constants may pass for each other. */
  bool (*alike)(Smt *s, const Type *lane, Term ours, Term real);
  VEC(OracleCase) cases;
} Oracle;

/* For `alike`, where a NaN's payload is the processor's to pick. */
bool oracle_both_nan(Smt *s, const Type *lane, Term ours, Term real);

void oracle_add(Oracle *o, OracleCase c);

/* Runs the batch and fails the test on any disagreement. Where we leave a choice open, the real result must be what
 * comes of setting the open variables to zeros, to ones, or to that result. */
void oracle_check(Oracle *o);

/* ---- Writing cases ---- */

/* A vector of integers, or with no lanes a scalar. */
typedef struct {
  uint32_t lanes, bits;
  bool scalable;
} Shape;

/* Fills in $T, the type; $E, its element; $M, a mask for it; $W and $N, it with elements twice and half as wide;
 * $H, it with half as many elements, twice as wide; $F, it with floats; $w, the width; $n, the lanes; and $k.
 * $(...) is a constant of type $T with that element; a minus sign may stand before $w, $n and $k. */
const char *oracle_expand(Oracle *o, const char *text, Shape shape, int64_t k);

/* Adds the case with all its texts expanded. */
void oracle_add_shaped(Oracle *o, OracleCase c, Shape shape, int64_t k);

/* The case of one call. In a signature such as "$T($T, i32 $k)" an operand without a value is an input; they are
 * %a, %b and so on. The name has no type suffixes. */
OracleCase oracle_call(Oracle *o, const char *name, const char *signature);

/* Adds that call for each of the names, which spaces separate and `prefix` starts. */
void oracle_add_calls(Oracle *o, const char *prefix, const char *names, const char *signature, Shape shape, int64_t k);

/* Fails the test if a row of the table whose name starts with `prefix` is called by no case, unless it is among
 * the `uncompilable`. */
void oracle_assert_covers(const Oracle *o, const Intrinsic *table, const char *prefix);
