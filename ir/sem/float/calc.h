/* One operation on one lane: read the operands, compute a number, write the result.
 *
 * A "number" is a float of smt/float/ whose NaNs all mean the same. Reading and writing add the rest of the LangRef's
 * rules: poison by flags, denormal modes, and the choice of a NaN or of a zero's sign. */
#pragma once

#include "ir/sem/float/math.h"
#include "ir/sem/float/survey.h"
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

/* fast_math.h */
typedef struct {
  Flags flags;
  uint32_t ulps; /* as in Inst */
} FastMath;

/* tolerance.h */
typedef struct {
  Term centre; /* the number as written, or NO_TERM */
  double radius;
  bool is_range; /* the result is any float within the radius */
} FloatEstimate;

/* How a result came about. */
typedef struct FloatOutcome FloatOutcome;
struct FloatOutcome {
  const Inst *inst;
  MathOp op;
  Term args[2];                 /* the first operands */
  const FloatOutcome *parts[3]; /* of the operands, or NULL */
  Term number, bits;
  Payloads payloads;
  bool copied; /* its choice is the target's */
  FloatEstimate estimate;

  /* The rest is set only in a pair that has flags which allow rewrites. */
  Term key;               /* as fast_math_key() gives it */
  FastMath fmf;           /* a negation has its operand's */
  FastMath claim;         /* the part of that which bears on this operation */
  const Formula *formula; /* or NULL */
  const Formula *whole;   /* of the target: the formula through every operation, whatever its flags */
};

/* An operation of the target's that rounds, or has fast-math flags. */
typedef struct {
  Term key, number;
  FloatFormat format;
  MathOp op;
  bool rounds;
  FastMath fmf; /* as FloatOutcome.claim */
} TargetFloatOp;

typedef VEC(TargetFloatOp) TargetFloatOpVec;

/* An operation that a rewrite has brought in, and one of the source's instructions that it replaces. */
typedef struct {
  Term key;
  const Inst *replaced;
} Introduced;

/* What one run remembers. */
typedef struct FloatState {
  Map outcomes;              /* by the bits of the result, and by their set's name */
  Map use_counts;            /* by function: a table by register */
  Map standard_undefs;       /* sets.h */
  Map picks, picks_taken;    /* choices.h */
  bool more_choices;         /* the target has some only for the sake of copying */
  bool copied, approximated; /* a choice of the target's was taken; calc_approximate_if() has had something to say */
  bool inexact;              /* an operation has fast-math flags, or is a function of the maths library */
  const Inst *computed;      /* the latest instruction that did more than copy a float */
  FloatFactVec facts;
  FloatInputVec inputs;

  VEC(Errors) errors;          /* of each library call. `disregarded` includes that the call is reached */
  Map rewritable_calls;        /* by instruction: where a library call that may be rewritten into others is reached */
  VEC(Introduced) introduced;  /* rewrite.c */
  const Mem *after_errno;      /* the shared memory as the latest change of errno left it */
  Errors errno_holds;          /* where errno surely has each value in that memory */
  const FloatEnv *endless_env; /* environment.c: as float_env_in_endless_loop() gives them */
  Term endless;
  Map ignored;  /* exceptions.c: the exceptions of each operation that ignores them */
  Map fenced;   /* fence.c: the operand of each fence, by its result */
  Map unfenced; /* by key: the operands of the fences that the target has dropped */
  Map sampled;  /* tolerance.c: the target's operations with their operands */

  Map by_number, by_formula; /* rewrite.c: the target's outcomes */
  TargetFloatOpVec claims;   /* fast_math.c, as are the rest */
  Map granted;               /* by key */
  Map comparisons;           /* by result */
  /* What the source's operations have in common: at 1 those that round, at 0 the others. NULL if there are none. */
  const FastMath *everywhere[2];
} FloatState;

FloatState *float_state(Exec *x);

/* Adds a line to a counterexample in which `condition` holds here. With an instruction, it is the line's subject. */
void float_tell(Exec *x, Term condition, const Inst *inst, const char *text);

typedef struct {
  Exec *x;
  Smt *s;
  const MathCall *call;
  MathOp op;
  Flags flags;
  FloatFormat format, from; /* of the result, if that is a float; of the first operand, if that is one */
  Term args[3];             /* numbers, or integers as they are */
  Term given[3];            /* the floats among them with their NaNs and denormals as they came */
  Term poison;              /* of the operands */
  Term broken;              /* the poison that this operation's flags cause */
  Term loose;               /* where the result is left open: see calc_approximate_if() */
  Term unfused;             /* of fmuladd: it rounds its product */
  bool either_zero;         /* of minnum and maxnum: given -0 and +0, it may give either */
  bool rewritten_to_nan;    /* the result comes from a rewrite, which may give a NaN in spite of nnan */
  bool by_host;             /* the number comes from the host's maths library */
  FloatOutcome outcome;
} Calc;

/* Reads the operands. */
Calc calc_begin(Exec *x, const MathCall *call);

/* Whether the operation may round, so that the flags which allow rewrites bear on it. */
bool calc_rounds(const Calc *c);

/* The outcome of the instruction that gives operand i, or NULL. FloatOutcome.parts may be of any with the same result.
 */
const FloatOutcome *calc_direct_part(const Calc *c, uint32_t i);

/* Whether the nnan or ninf among `flags` rules the number out. */
Term calc_breaks_flags(Smt *s, Flags flags, FloatFormat f, Term a);

Term calc_is_signalling(const Calc *c, uint32_t i);

/* math.c: the first operand, rounded to a whole number as the operation says. */
Term math_integral(Calc *c);

Lane calc_float_result(Calc *c, Term number);
Lane calc_int_result(const Calc *c, Term bits);

/* Where `condition` holds, the operation may have other results than the one that is modelled. That is an
 * approximation, except under FLOATS_LOOSE: then the source's result is anything at all. */
void calc_approximate_if(Calc *c, Term condition, const char *why);

/* The same where the modelled result is surely a possible one, so that a counterexample may take it for the target. */
void calc_approximate_source_if(Calc *c, Term condition, const char *why);

/* fneg, fabs, copysign, and the plain copy that a select or a phi makes. */
Lane calc_on_bits(Exec *x, const MathCall *call);

/* The format of a scalar type, and the float of smt/float/ that its bits stand for. They differ for x86_fp80. */
FloatFormat calc_format(const Type *type);
Term calc_decode(Smt *s, const Type *type, Term bits);
Term calc_read(Exec *x, const Type *type, Term bits); /* as an operation takes it, whatever the encoding */
Term calc_encode(Smt *s, const Type *type, Term a);
