/* The meaning of each operation on up to 64 bits. It is inline so that a loop over one operation can be vectorised. */
#pragma once

#include <assert.h>

#include "smt/term/store.h"

/* `width` is that of a, and `b_width` that of b. Bits above the result's width may be anything. */
static inline __attribute__((always_inline)) uint64_t fold_words(Op op, uint32_t aux, uint32_t width, uint64_t a,
                                                                 uint32_t b_width, uint64_t b) {
  int64_t sa = sign_extend(a, width), sb = sign_extend(b, width), signed_product;
  uint64_t product;
  switch (op) {
  case OP_NOT: return ~a;
  case OP_AND: return a & b;
  case OP_OR: return a | b;
  case OP_XOR: return a ^ b;
  case OP_ADD: return a + b;
  case OP_SUB: return a - b;
  case OP_MUL: return a * b;
  case OP_UDIV: return b ? a / b : UINT64_MAX;
  case OP_UREM: return b ? a % b : a;
  case OP_SDIV: return sb == 0 ? (sa < 0 ? 1 : UINT64_MAX) : sb == -1 ? -a : (uint64_t)(sa / sb);
  case OP_SREM: return sb == 0 ? a : sb == -1 ? 0 : (uint64_t)(sa % sb);
  case OP_SHL: return b < width ? a << b : 0;
  case OP_LSHR: return b < width ? a >> b : 0;
  case OP_ASHR: return (uint64_t)(sa >> min_u64(b, 63));
  case OP_CONCAT: return a << b_width | b;
  case OP_EXTRACT: return a >> aux;
  case OP_SEXT: return (uint64_t)sa;
  case OP_EQ: return a == b;
  case OP_ULT: return a < b;
  case OP_SLT: return sa < sb;
  case OP_UMULO: return __builtin_mul_overflow(a, b, &product) || product > low_mask(width);
  case OP_SMULO:
    return __builtin_mul_overflow(sa, sb, &signed_product) ||
           sign_extend((uint64_t)signed_product, width) != signed_product;
  default: assert(!"not an operation on words"); return 0;
  }
}
