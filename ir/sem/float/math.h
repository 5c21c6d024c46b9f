/* The floating-point operations, whether an instruction, an intrinsic or a library call asks for them. */
#pragma once

#include "ir/sem/float/float.h"

typedef enum {
  /* These may round, so the rewrite flags bear on them. */
  MATH_ADD,
  MATH_SUB,
  MATH_MUL,
  MATH_DIV,
  MATH_FMA,
  MATH_MULADD,
  MATH_SQRT,
  MATH_LDEXP,
  MATH_CONVERT,
  MATH_FDIM,
  MATH_POW, /* from here to MATH_REM: the functions of library.c */
  MATH_POWI,
  MATH_ATAN2,
  MATH_HYPOT,
#define FUNCTION(id, ...) MATH_##id,
#include "ir/sem/float/functions.def"
#undef FUNCTION
  /* These have one right result under any rewrite flags. */
  MATH_REM,
  MATH_ROUND, /* the variant has the Rounding, unless it is MATH_BY_MODE */
  MATH_CANONICALIZE,
  MATH_LOGB,
  MATH_MINNUM, /* these three are maxima with MATH_MAX */
  MATH_MINIMUM,
  MATH_MINIMUMNUM,
  MATH_FROM_INT,
  MATH_COMPARE, /* from here on the result is an integer */
  MATH_TO_INT,
  MATH_TO_INT_SAT,
  MATH_ROUND_TO_INT,
  MATH_ILOGB,
  MATH_NEG, /* from here on the operands are taken as bits */
  MATH_ABS,
  MATH_COPYSIGN,
  MATH_COPY,
} MathOp;

/* A variant is a MathOp with these. */
enum {
  MATH_OP_MASK = 0xff,
  MATH_SIGNED = 1 << 8,
  MATH_MAX = 1 << 9,
  MATH_BY_MODE = 1 << 10,     /* rounds by the current rounding mode */
  MATH_EITHER_ZERO = 1 << 11, /* C's fmin and fmax, which do not order -0 and +0 */
  MATH_LOUD = 1 << 12,        /* a comparison that signals on quiet NaNs too, or a rounding that signals if inexact */
  MATH_QUIETS = 1 << 13,      /* never gives a signalling NaN */
  MATH_FENCE = 1 << 14,       /* a copy that no rewrite may cross */
  MATH_OPAQUE = 1 << 15,      /* a copy of what an unknown function has computed */
  MATH_ROUNDING_SHIFT = 16,
};

static inline bool math_rounds(MathOp op) { return op < MATH_REM; }
static inline bool math_is_library(MathOp op) { return op >= MATH_POW && op < MATH_REM; }

/* The operation on one lane of each operand. `types` are scalar. The flags and modes are those of `inst`. */
typedef struct {
  const Inst *inst;
  uint32_t variant, count;
  const Type *result, *types[3];
  Lane lanes[3];
  const Operand *operands[3]; /* where the lanes come from, if nothing else is computed from them here; or NULL */
} MathCall;

Lane math_lane(Exec *x, const MathCall *call);

/* Lane by lane; a scalar operand serves every lane. It is an IntrinsicFn. */
Value math_lanewise(Exec *x, const Inst *inst, const Value *args, uint32_t variant);

/* The call for one lane of that. */
MathCall math_call(const Inst *inst, const Value *args, uint32_t variant, uint32_t lane);

/* When a library function sets errno to EDOM, and when to ERANGE. */
typedef struct {
  Term domain, range;
  Term disregarded; /* it may set errno all the same, in a case that passes assume away */
  Term key;         /* of the result, as fast_math_key() gives it; or NO_TERM */
} Errors;

Errors math_errors(Exec *x, const Inst *call, const Value *args, uint32_t variant);

/* Gives up, and returns false, if the instruction has a float whose format is not modelled. */
bool math_supported(Exec *x, const Inst *inst);
