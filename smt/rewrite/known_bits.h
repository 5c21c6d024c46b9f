/* Known bits and ranges. They are worked out once, as a term is stored, from those of its arguments.
 * Nothing is known of a term wider than KNOWN_BITS_WIDTH, and nobody may ask. */
#pragma once

#include "smt/term/store.h"

enum { KNOWN_BITS_WIDTH = 128 };

/* Aligned as words are, so that structs of both have no padding and can be compared as bytes. */
typedef unsigned __int128 Wide __attribute__((aligned(8)));
typedef __int128 SignedWide __attribute__((aligned(8)));

struct KnownBits {
  Wide zeros, ones; /* the bits known to be 0, and to be 1 */
  Wide umin, umax;
  SignedWide smin, smax;
};

static inline Wide wide_mask(uint32_t width) { return width >= 128 ? ~(Wide)0 : ((Wide)1 << width) - 1; }
static inline Wide wide_bit(uint32_t index) { return index >= 128 ? 0 : (Wide)1 << index; }
static inline SignedWide wide_signed(Wide x, uint32_t width) {
  return (SignedWide)(x << (128 - width)) >> (128 - width);
}
static inline Wide wide_min(Wide a, Wide b) { return a < b ? a : b; }
static inline Wide wide_max(Wide a, Wide b) { return a > b ? a : b; }
static inline SignedWide signed_min(SignedWide a, SignedWide b) { return a < b ? a : b; }
static inline SignedWide signed_max(SignedWide a, SignedWide b) { return a > b ? a : b; }
static inline bool is_power_of_two(Wide x) { return x && !(x & (x - 1)); }

static inline uint32_t wide_length(Wide x) {
  if (x >> 64) return 128 - (uint32_t)__builtin_clzll((uint64_t)(x >> 64));
  return x ? 64 - (uint32_t)__builtin_clzll((uint64_t)x) : 0;
}
static inline uint32_t trailing_zeros(Wide x) { return x ? wide_length(x & -x) - 1 : 128; }
static inline uint32_t wide_popcount(Wide x) {
  return (uint32_t)(__builtin_popcountll((uint64_t)x) + __builtin_popcountll((uint64_t)(x >> 64)));
}

/* The inverse of an odd number modulo 2^128. Each step of Newton's method doubles the bits that are right. */
static inline Wide odd_inverse(Wide x) {
  Wide inverse = x;
  for (int i = 0; i < 6; i++)
    inverse *= 2 - x * inverse;
  return inverse;
}

static inline bool has_known_bits(const Smt *s, Term t) { return width_of(s, t) <= KNOWN_BITS_WIDTH; }

/* Whether t is a constant of at most KNOWN_BITS_WIDTH bits. */
static inline bool get_wide(const Smt *s, Term t, Wide *value) {
  const TermNode *node = node_of(s, t);
  if (node->op != OP_CONST || node->width > KNOWN_BITS_WIDTH) return false;
  *value = node->width <= 64 ? node->value : (Wide)node->words[1] << 64 | node->words[0];
  return true;
}

static inline Term wide_const(Smt *s, uint32_t width, Wide value) {
  return smt_const_from_words(s, width, (uint64_t[]){(uint64_t)value, (uint64_t)(value >> 64)});
}

KnownBits known_bits_unknown(uint32_t width);
KnownBits known_bits_of(const Smt *s, Term t);
KnownBits known_bits_derive(const Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c);

/* Lets bits and ranges inform each other. */
void known_bits_tighten(KnownBits *f, uint32_t width);

/* The fewest bits that hold every value, at least 1. */
uint32_t known_bits_unsigned_width(const KnownBits *f);
uint32_t known_bits_signed_width(const KnownBits *f);
uint32_t unsigned_width(const Smt *s, Term t);
uint32_t signed_width(const Smt *s, Term t);

static inline bool is_nonnegative(const Smt *s, Term t) {
  return has_known_bits(s, t) && known_bits_of(s, t).smin >= 0;
}

typedef enum { WRAPS_NEVER, WRAPS_ONCE, WRAPS_MAYBE } Wraps;

/* How OP_ADD, OP_SUB or OP_MUL departs from the same operation on integers. A signed one is never WRAPS_ONCE. */
Wraps known_bits_wraps(const Smt *s, Op op, Term a, Term b, bool sign);
