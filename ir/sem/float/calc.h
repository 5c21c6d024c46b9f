/* One operation on one lane: read the operands, compute a number, write the result.
 *
 * A "number" is a float of smt/float/ whose NaNs all mean the same. Reading and writing add the rest of the LangRef's
 * rules: poison by flags, denormal modes, and the choice of a NaN or of a zero's sign. */
#pragma once

#include "ir/sem/float/math.h"
#include "ir/sem/run.h"
#include "smt/float/build.h"

/* A NaN whose quiet bit and payload a result may take over. */
typedef struct {
  Term present, fraction;
} Payload;

enum { MAX_PAYLOADS = 12 };

typedef struct {
  Payload items[MAX_PAYLOADS];
  uint32_t count;
} Payloads;

typedef struct Formula Formula;

/* How a result came about. */
typedef struct Outcome Outcome;
struct Outcome {
  const Inst *inst;
  Term number;
  Payloads payloads;

  /* The rest is for licence.h. */
  Flags licence;           /* the rewrite flags; a negation has its operand's */
  Flags promises;          /* nnan and ninf, of any operation in the formula */
  Term broken;             /* the poison that those cause */
  const Formula *formula;  /* or NULL */
  const Formula *whole;    /* of the target: the formula through every operation, whatever its flags */
  const Outcome *parts[3]; /* of the operands, or NULL */
};

typedef struct {
  Term size; /* the magnitude of the result */
  Flags flags;
} Claim;

/* A constrained operation that may raise an exception that counts. */
typedef struct {
  uint64_t key; /* the same for the same operation at the same point of an execution */
  bool strict;
} Raising;

/* What one run remembers. */
typedef struct FloatState {
  Map outcomes;   /* by the bits of the result */
  Map use_counts; /* by function: a table by register */
  VEC(Raising) raisings;

  /* The rest is for licence.h. */
  bool source_has_licence;
  Map by_number, by_formula; /* the target's outcomes */
  VEC(Claim) claims;         /* the licences that the target's operations have */
  Map granted;               /* by magnitude: the licence that the source has for it, and FLAG_NSZ as a mark */
  Flags withheld;            /* the flags that some operation of the source lacks */
  bool rounds;               /* the source has an operation on which they bear */
} FloatState;

FloatState *float_state(Exec *x);

typedef struct {
  Exec *x;
  Smt *s;
  const MathCall *call;
  MathOp op;
  Flags flags;
  FloatFormat format, from; /* of the result, if that is a float; of the first operand, if that is one */
  Term args[3];             /* numbers, or integers as they are */
  Term poison;              /* of the operands */
  Term broken;              /* the poison that this operation's flags cause */
  Outcome outcome;
} Calc;

/* Reads the operands. */
Calc calc_begin(Exec *x, const MathCall *call);

Lane calc_float_result(Calc *c, Term number);
Lane calc_int_result(const Calc *c, Term bits);

/* Under nsz, the number with either sign if it is a zero. For operands whose sign shows in more than a zero result. */
Term calc_free_zero(Calc *c, Term number);

/* fneg, fabs, copysign, and the plain copy that a select or a phi makes. */
Lane calc_on_bits(Exec *x, const MathCall *call);

/* The format of a scalar type, and the float of smt/float/ that its bits stand for. They differ for x86_fp80. */
FloatFormat calc_format(const Type *type);
Term calc_decode(Smt *s, const Type *type, Term bits);
Term calc_encode(Smt *s, const Type *type, Term a);

/* The text of the call's metadata operand that starts with `prefix`, after that; or NULL. */
const char *calc_metadata(const Inst *inst, const char *prefix);
