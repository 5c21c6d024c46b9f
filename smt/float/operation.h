/* What the `aux` of an OP_FLOAT says. Every operation is a function of its arguments' bits.
 *
 * Where IEEE 754 gives a NaN, the arithmetic here gives the quiet one without a payload. Its sign is the one that a
 * number would have got: the product of the signs for FLOAT_MUL and FLOAT_DIV, the first argument's for FLOAT_REM,
 * FLOAT_ROUND, FLOAT_SCALE and FLOAT_CONVERT, and otherwise clear. So signs move through operations without a case for
 * NaNs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A binary interchange format: a sign, an exponent of 2 to 15 bits, and a fraction of 2 to 127 without its leading 1.
 */
typedef struct {
  uint8_t exponent, fraction;
} FloatFormat;

#define FORMAT_HALF ((FloatFormat){5, 10})
#define FORMAT_BFLOAT ((FloatFormat){8, 7})
#define FORMAT_SINGLE ((FloatFormat){8, 23})
#define FORMAT_DOUBLE ((FloatFormat){11, 52})
#define FORMAT_X87 ((FloatFormat){15, 63}) /* without its explicit integer bit */
#define FORMAT_QUAD ((FloatFormat){15, 112})

static inline uint32_t format_width(FloatFormat f) { return 1u + f.exponent + f.fraction; }
static inline uint32_t format_precision(FloatFormat f) { return 1u + f.fraction; }
static inline int32_t format_bias(FloatFormat f) { return (1 << f.exponent) / 2 - 1; } /* also the largest exponent */
/* The smallest denormal is 2 to this power. */
static inline int32_t format_least_exponent(FloatFormat f) { return 1 - format_bias(f) - f.fraction; }
static inline bool format_equal(FloatFormat f, FloatFormat g) {
  return f.exponent == g.exponent && f.fraction == g.fraction;
}
/* Whether every value of `narrow` is one of `wide`. */
static inline bool format_contains(FloatFormat wide, FloatFormat narrow) {
  return wide.exponent >= narrow.exponent && wide.fraction >= narrow.fraction;
}

typedef enum { ROUND_NEAREST_EVEN, ROUND_NEAREST_AWAY, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Rounding;

typedef enum {
  FLOAT_ADD,
  FLOAT_MUL,
  FLOAT_DIV,
  FLOAT_REM, /* C's fmod */
  FLOAT_FMA,
  FLOAT_SQRT,
  FLOAT_ROUND,         /* to an integral value */
  FLOAT_SCALE,         /* times 2 to the power of b, a signed number of FLOAT_SCALE_BITS */
  FLOAT_CONVERT,       /* from the format `from` */
  FLOAT_FROM_SIGNED,   /* from an integer of `int_width` */
  FLOAT_FROM_UNSIGNED, /* the same */
  FLOAT_TO_INT,        /* the integer part modulo 2 to the `int_width`; 0 for infinities and NaNs */
  /* The last two are a few gates. They are operations so that users that do not care can see through them. */
  FLOAT_WITH_NAN,  /* a, unless it is a NaN: then one with the sign of b, and with its fraction if c and it is not 0 */
  FLOAT_WITH_ZERO, /* a, unless it is a zero: then the zero whose sign is the bit b */
} FloatKind;

enum { FLOAT_SCALE_BITS = 18, FLOAT_MAX_INT_WIDTH = (1 << 14) - 1 };

typedef struct {
  FloatKind kind;
  FloatFormat format; /* of the result; for FLOAT_TO_INT, of the argument */
  Rounding rounding;
  FloatFormat from;
  uint32_t int_width;
} FloatOp;

static inline uint32_t float_aux(FloatOp op) {
  uint32_t other = op.kind == FLOAT_CONVERT ? (uint32_t)op.from.exponent << 7 | op.from.fraction : op.int_width;
  return (uint32_t)op.kind | (uint32_t)op.rounding << 4 | (uint32_t)op.format.fraction << 7 |
         (uint32_t)op.format.exponent << 14 | other << 18;
}

/* `from` comes back as the format of the float arguments, whatever the kind. */
static inline FloatOp float_op(uint32_t aux) {
  FloatOp op = {.kind = aux & 15, .rounding = aux >> 4 & 7, .format = {aux >> 14 & 15, aux >> 7 & 127}};
  op.from = op.kind == FLOAT_CONVERT ? (FloatFormat){aux >> 25 & 15, aux >> 18 & 127} : op.format;
  op.int_width = op.kind == FLOAT_CONVERT ? 0 : aux >> 18;
  return op;
}

static inline uint32_t float_result_width(FloatOp op) {
  return op.kind == FLOAT_TO_INT ? op.int_width : format_width(op.format);
}

static inline bool float_takes_int(FloatOp op) {
  return op.kind == FLOAT_FROM_SIGNED || op.kind == FLOAT_FROM_UNSIGNED;
}

/* Whether the circuit is so small that nothing is gained by abstracting the operation. */
static inline bool float_is_cheap(uint32_t aux) { return float_op(aux).kind >= FLOAT_WITH_NAN; }
