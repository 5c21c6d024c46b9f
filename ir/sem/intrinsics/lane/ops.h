/* What an integer intrinsic does to one lane. Every architecture draws on this one list: a table row's variant is an
 * operation, its modifiers and perhaps a number, and the row's function (lane/shapes.h) says which lanes meet. */
#pragma once

#include "ir/sem/exec.h"

/* Operands are a, b and c. Unless the result is said to be narrower, narrow operands are first extended to it. */
typedef enum {
  LANE_COPY,
  LANE_ADD, /* SATURATING */
  LANE_SUB, /* SATURATING */
  LANE_MUL,
  LANE_DIV, /* 0 for a divisor of 0, and INT_MIN / -1 wraps */
  LANE_REM,
  LANE_NEG, /* SATURATING */
  LANE_ABS, /* SATURATING; CHECKED: poison for INT_MIN if b */
  LANE_MIN,
  LANE_MAX,
  LANE_EQUAL, /* one bit, as are the next two */
  LANE_LESS,
  LANE_GREATER,
  LANE_ORDER,        /* -1, 0 or 1, in any width */
  LANE_DISTANCE,     /* |a - b| */
  LANE_HALVING_ADD,  /* (a + b) / 2, ROUNDING */
  LANE_HALVING_SUB,  /* (a - b) / 2 */
  LANE_MIXED_ADD,    /* a + b, saturating as a, where b has the other signedness */
  LANE_ADD_HIGH,     /* the high half of a + b, ROUNDING */
  LANE_SUB_HIGH,     /* the high half of a - b, ROUNDING */
  LANE_MUL_HIGH,     /* the high half of the full product */
  LANE_DOUBLED_MUL,  /* 2ab of signed operands, saturating */
  LANE_DOUBLED_HIGH, /* the high half of 2ab, ROUNDING, SATURATING */
  LANE_DOUBLED_ADD,  /* a plus the rounded high half of 2bc, saturating */
  LANE_DOUBLED_SUB,  /* a plus the rounded high half of -2bc, saturating */
  LANE_NARROW,       /* a, SATURATING, TO_UNSIGNED */
  LANE_TAKE_SIGN,    /* a, 0 or -a, by the sign of b */
  LANE_AND,
  LANE_OR,
  LANE_XOR,
  LANE_AND_NOT,    /* a & ~b */
  LANE_OR_NOT,     /* a | ~b */
  LANE_BIT_SELECT, /* the bits of b where a has ones, and of c elsewhere */
  LANE_COUNT_ONES,
  LANE_LEADING_ZEROS,  /* CHECKED: poison for 0 if b */
  LANE_TRAILING_ZEROS, /* likewise */
  LANE_LEADING_SIGNS,  /* the copies of the sign bit below it, in any width */
  LANE_REVERSE_BITS,
  LANE_REVERSE_BYTES,
  LANE_CARRYLESS_MUL,
  LANE_CRC32,
  LANE_CRC32C,
  LANE_FUNNEL_LEFT,
  LANE_FUNNEL_RIGHT,
  LANE_SHIFT_LEFT,    /* by b, of any size and width. SATURATING, TO_UNSIGNED; CHECKED: poison from the width on */
  LANE_SHIFT_RIGHT,   /* likewise, and ROUNDING; the result may be narrower */
  LANE_SHIFT_BY_BYTE, /* by the signed low byte of b: left, or right if that is negative */
} LaneOp;

enum {
  LANE_OP_MASK = 0xff,
  SIGNED = 1 << 8,
  SATURATING = 1 << 9,
  ROUNDING = 1 << 10,    /* to the nearest, ties upward */
  TO_UNSIGNED = 1 << 11, /* a signed operand saturates to the unsigned range */
  CHECKED = 1 << 12,     /* the LangRef's poison applies */
  INVERTED = 1 << 13,    /* the result's bits are flipped */
  MIXED = 1 << 14,       /* in a sum of products, the second factor has the other signedness */
};

/* A row's own number, such as an element width or an operand count. */
#define NUMBER(n) ((uint32_t)(n) << 16)
static inline uint32_t variant_number(uint32_t variant) { return variant >> 16; }

/* The result has `width` bits. Operands that the operation does not have are NO_TERM. */
Term lane_op(Smt *s, uint32_t op, uint32_t width, Term a, Term b, Term c);

/* The same with poison, which any of the `count` operands passes on. */
Lane lane_apply(Smt *s, uint32_t op, uint32_t width, const Lane *operands, uint32_t count);
Lane lane_apply2(Smt *s, uint32_t op, uint32_t width, Lane a, Lane b);

/* `a` in `width` bits, no more than it has: truncated, or clamped as the modifiers of `op` say. */
Term lane_narrow(Smt *s, uint32_t op, uint32_t width, Term a);

/* The value that leaves the other operand of an associative operation unchanged. */
Term lane_neutral(Smt *s, uint32_t op, uint32_t width);
