#include "smt/sim/draw.h"

#include "smt/float/operation.h"
#include "support/hash.h"
#include "support/util.h"

ConstantPool draw_pool(const Flat *flat) {
  ConstantPool pool = {0};
  VEC_PUSH(flat->arena, &pool, 1);
  VEC_EACH (node, &flat->nodes) {
    if (node->op == OP_CONST && node->width > 1) VEC_PUSH(flat->arena, &pool, *smt_const_words(flat->smt, node->term));
    /* Masks and shifts by constants have become slices. */
    if (node->op == OP_EXTRACT && node->aux < 64) VEC_PUSH(flat->arena, &pool, low_mask(node->width) << node->aux);
  }
  return pool;
}

/* Takes a number below `limit` out of a hash. */
static uint64_t take(uint64_t *hash, uint64_t limit) {
  unsigned __int128 product = (unsigned __int128)*hash * limit;
  *hash = (uint64_t)product;
  return (uint64_t)(product >> 64);
}

static uint64_t near_constant(const Draw *draw, uint64_t hash) {
  const ConstantPool *pool = draw->pool;
  uint64_t constant = pool->items[take(&hash, pool->count)], other = pool->items[take(&hash, pool->count)];
  const uint64_t forms[] = {constant, constant, constant, -constant, ~constant, constant - other, constant ^ other};
  const uint64_t steps[] = {0, 0, 1, UINT64_MAX};
  uint64_t form = forms[take(&hash, COUNT_OF(forms))];
  return form + steps[take(&hash, COUNT_OF(steps))];
}

/* In half of the runs most inputs are of one kind, so that every lane of a vector can be a valid shift count, say. */
static uint64_t kind_of(const Draw *draw, uint64_t *hash, uint64_t kinds) {
  uint64_t style = draw->style;
  if (take(&style, 2) && take(hash, 16)) return take(&style, kinds);
  return take(hash, kinds);
}

static uint64_t integer(const Draw *draw, uint64_t hash, uint32_t width) {
  uint64_t bits = hash_mix(hash), kind = kind_of(draw, &hash, 12), step = take(&hash, 3) - 1;
  switch (kind) {
  case 0: return step;
  case 1: return ((uint64_t)1 << (width - 1)) + step;
  case 2: return ((uint64_t)1 << take(&hash, width)) + step;
  case 3: return -((uint64_t)1 << take(&hash, width)) + step;
  case 4: return take(&hash, 33) - 16;
  case 5: return 1 + take(&hash, max_u32(width - 1, 1));
  case 6: return (uint64_t)((int64_t)bits >> (63 - take(&hash, width)));
  case 7:
  case 8:
  case 9: return near_constant(draw, hash);
  default: return bits;
  }
}

static uint64_t floating(const Draw *draw, uint64_t hash, uint32_t width) {
  FloatFormat format = draw->info->width > 64 ? (FloatFormat){15, 48}
                       : width == 64          ? FORMAT_DOUBLE
                       : width == 32          ? FORMAT_SINGLE
                       : take(&hash, 4)       ? FORMAT_HALF
                                              : FORMAT_BFLOAT;
  uint64_t bits = hash_mix(hash), kind = kind_of(draw, &hash, 10), sign = take(&hash, 2) << (width - 1);
  uint64_t all = low_mask(format.fraction), bias = (uint64_t)format_bias(format), top = low_mask(format.exponent);
  const uint64_t fractions[] = {0, 0, 1, all, (all + 1) / 2, bits & all & ~(all >> 3), bits & all, bits & all};
  uint64_t fraction = fractions[take(&hash, COUNT_OF(fractions))];
  switch (kind) {
  case 0: return sign;
  case 1: return sign | top << format.fraction | (take(&hash, 2) ? fraction : 0);
  case 2: return sign | take(&hash, 2) << format.fraction | fraction;
  case 3: return sign | (top - 1 - take(&hash, 2)) << format.fraction | fraction;
  case 4: return sign | (bias + take(&hash, 66)) << format.fraction | fraction;
  case 5:
  case 6: return sign | (bias - 2 + take(&hash, 6)) << format.fraction | fraction;
  case 7:
  case 8: return sign ^ near_constant(draw, hash);
  default: return bits;
  }
}

/* Half of the runs have nothing rare in them, and in the others it comes at different rates. */
static bool rare(const Draw *draw, uint64_t *hash) {
  static const uint64_t odds[] = {0, 0, 0, 0, 2, 4, 12, 48};
  uint64_t one_in = odds[draw->style & 7];
  return one_in && take(hash, one_in) == 0;
}

static uint64_t number(const Draw *draw, uint64_t hash, uint32_t width) {
  uint64_t typical = draw->info->typical;
  switch (draw->info->hint) {
  case HINT_DRAW: return take(&hash, 4);
  case HINT_RARE: return !rare(draw, &hash) ? 0 : width == 1 ? 1 : integer(draw, hash, width);
  case HINT_BLOCK:
    if (rare(draw, &hash)) return take(&hash, 2) ? 0 : take(&hash, typical + 4);
    return draw->style >> 3 & 1 || !typical ? typical : typical - take(&hash, min_u64(typical, 3));
  case HINT_OFFSET:
    if (rare(draw, &hash)) return take(&hash, 2) ? take(&hash, 17) : integer(draw, hash, width);
    return take(&hash, 2) ? 0 : 16 * take(&hash, 4);
  case HINT_SIZE: return rare(draw, &hash) ? take(&hash, 65) : typical;
  case HINT_BASE: return typical * draw->first_argument;
  case HINT_FLOAT: return width < 16 ? hash : floating(draw, hash, width);
  default: return width == 1 ? hash >> 63 : integer(draw, hash, width);
  }
}

uint64_t draw_word(const Draw *draw, uint32_t word) {
  uint32_t width = draw->info->width, last = (width - 1) / 64, bits = word < last ? 64 : width - 64 * last;
  if (!last) return number(draw, draw->hash, width) & low_mask(width);
  uint64_t hash = draw->hash, value;
  if (draw->info->hint == HINT_FLOAT)
    value = word == last ? number(draw, hash, 64) >> (64 - bits) : hash & 1 ? 0 : hash_add(hash, word);
  else if (draw->info->hint != HINT_INT || hash % 4 == 0) /* a small number */
    value = word ? (uint64_t)((int64_t)number(draw, hash, 64) >> 63) : number(draw, hash, 64);
  else if (hash % 4 == 1) /* a corner at the top */
    value = word == last ? number(draw, hash, bits) : -(hash >> 2 & 1);
  else
    value = number(draw, hash_add(hash, word), bits);
  return value & low_mask(bits);
}
