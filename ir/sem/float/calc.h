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
  Term number, bits;
  Payloads payloads;
  bool copied; /* its choice is the target's */

  /* The rest is for licence.h. */
  Flags licence;          /* the rewrite flags; a negation has its operand's */
  Flags promises;         /* nnan and ninf, of any operation in the formula */
  Term broken;            /* the poison that those cause */
  const Formula *formula; /* or NULL */
  Term args[2];           /* the first operands */
  MathOp op;
  const Formula *whole;    /* of the target: the formula through every operation, whatever its flags */
  const Outcome *parts[3]; /* of the operands, or NULL */
};

typedef struct {
  Term size; /* the magnitude of the result */
  Flags flags;
  uint32_t ulps;
} Claim;

/* A constrained operation that may raise an exception that counts. */
typedef struct {
  uint64_t key; /* the same for the same operation at the same point of an execution */
  bool strict;
} Raising;

/* What one run remembers. */
typedef struct FloatState {
  Map outcomes;   /* by the bits of the result, and by their set's name */
  Map use_counts; /* by function: a table by register */
  VEC(Raising) raisings;
  Map standard_undefs;    /* sets.h */
  Map picks, picks_taken; /* choices.h */
  bool more_choices;      /* the target has some only for the sake of copying */
  bool copied, doubted;   /* a choice of the target's was taken; calc_doubt() has had something to say */

  const Mem *after_errno; /* the shared memory as the latest change of errno left it */
  Errors errno_holds;     /* where errno surely has each value in that memory */

  /* The rest is for licence.h. */
  bool source_has_licence;
  Map by_number, by_formula; /* the target's outcomes */
  VEC(Claim) claims;         /* the licences that the target's operations have */
  Map granted;               /* by magnitude: the licence that the source has for it, and FLAG_NSZ as a mark */
  Map granted_ulps;          /* by magnitude: the error that the source's !fpmath allows */
  Map lacking;               /* by magnitude: the flags that some operation which gives it lacks */
  Map fenced;                /* the magnitudes that pass through a fence */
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
  Term loose;               /* where the result is left open: see calc_doubt() */
  Outcome outcome;
} Calc;

/* Reads the operands. */
Calc calc_begin(Exec *x, const MathCall *call);

Lane calc_float_result(Calc *c, Term number);
Lane calc_int_result(const Calc *c, Term bits);

/* Where `condition` holds, the operation may have other results than the one that is modelled. That is an
 * approximation, except under FLOATS_LOOSE: then the source's result is anything at all. */
void calc_doubt(Calc *c, Term condition, const char *why);

/* The same where the modelled result is surely a possible one, so that a counterexample may take it for the target. */
void calc_doubt_source(Calc *c, Term condition, const char *why);

/* fneg, fabs, copysign, and the plain copy that a select or a phi makes. */
Lane calc_on_bits(Exec *x, const MathCall *call);

/* The format of a scalar type, and the float of smt/float/ that its bits stand for. They differ for x86_fp80. */
FloatFormat calc_format(const Type *type);
Term calc_decode(Smt *s, const Type *type, Term bits);
Term calc_encode(Smt *s, const Type *type, Term a);

/* The text of the call's metadata operand that starts with `prefix`, after that; or NULL. */
const char *calc_metadata(const Inst *inst, const char *prefix);
