#include "validator/regions/offsets.h"

#include "support/util.h"

/* A bound beyond this is given up, so that no sum or product of two overflows. */
enum { LARGEST = 1 << 30 };

static OffsetRange bounded(int64_t low, int64_t high) {
  return (OffsetRange){low < -LARGEST  ? INT64_MIN
                       : low > LARGEST ? LARGEST
                                       : low,
                       high > LARGEST    ? INT64_MAX
                       : high < -LARGEST ? -LARGEST
                                         : high};
}

static OffsetRange sum(OffsetRange a, OffsetRange b) {
  return bounded(a.low == INT64_MIN || b.low == INT64_MIN ? INT64_MIN : a.low + b.low,
                 a.high == INT64_MAX || b.high == INT64_MAX ? INT64_MAX : a.high + b.high);
}

static OffsetRange scaled(OffsetRange a, uint64_t scale) {
  if (scale > LARGEST) return ANY_OFFSET;
  return bounded(a.low == INT64_MIN ? INT64_MIN : a.low * (int64_t)scale,
                 a.high == INT64_MAX ? INT64_MAX : a.high * (int64_t)scale);
}

static OffsetRange unsigned_range(uint32_t bits) { return bounded(0, (int64_t)low_mask(min_u32(bits, 63))); }

/* Of an integer that is not poison, read as signed. Recursion is bounded by `depth`. */
static OffsetRange range_of(const Graph *g, Node index, Flags trusted, uint32_t depth) {
  const NodeInfo *info = graph_at(g, index);
  uint32_t bits = info->type->bits;
  uint64_t constant;
  if (graph_get_integer(g, index, &constant))
    return bounded(sign_extended(constant, bits), sign_extended(constant, bits));
  if (!depth || info->kind != NODE_OPERATION || bits > 64) return ANY_OFFSET;
  Opcode opcode = info->inst->opcode;
  if (opcode == INST_SEXT) return range_of(g, info->args[0], trusted, depth - 1);
  if (opcode == INST_ZEXT) {
    OffsetRange narrow = range_of(g, info->args[0], trusted, depth - 1),
                all = unsigned_range(graph_type(g, info->args[0])->bits);
    return narrow.low >= 0 && narrow.high <= all.high ? narrow : all;
  }
  if (info->count != 2 || !graph_get_integer(g, info->args[1], &constant)) return ANY_OFFSET;
  bool is_positive = sign_extended(constant, graph_type(g, info->args[1])->bits) > 0;
  switch (opcode) {
  case INST_AND:
  case INST_UREM: return is_positive ? bounded(0, (int64_t)constant - (opcode == INST_UREM)) : ANY_OFFSET;
  case INST_LSHR: return is_positive && constant < bits ? unsigned_range(bits - (uint32_t)constant) : ANY_OFFSET;
  case INST_ADD:
    if (!(info->flags & trusted & FLAG_NSW)) return ANY_OFFSET;
    return sum(range_of(g, info->args[0], trusted, depth - 1), range_of(g, info->args[1], trusted, 0));
  case INST_SHL:
    if (!(info->flags & trusted & FLAG_NSW) || constant >= bits) return ANY_OFFSET;
    return scaled(range_of(g, info->args[0], trusted, depth - 1), (uint64_t)1 << constant);
  default: return ANY_OFFSET;
  }
}

/* LangRef, 'getelementptr': with `inbounds` no product and no sum wraps as a signed number. With `nuw` as well, no
 * offset is negative. */
static OffsetRange range_after(const Graph *g, OffsetRange before, Node gep, Flags trusted) {
  enum { DEEPEST = 4 };
  const NodeInfo *info = graph_at(g, gep);
  OffsetRange all = before;
  for (uint32_t i = 1; i < info->count; i++) {
    const GepStep *step = &info->inst->steps[i - 1];
    if (graph_type(g, info->args[i])->bits > info->type->index_bits) return ANY_OFFSET;
    OffsetRange own =
        scaled(step->is_field ? bounded(1, 1) : range_of(g, info->args[i], trusted, DEEPEST), step->bytes);
    if (info->flags & trusted & FLAG_NUW && own.low < 0) own.low = 0;
    all = sum(all, own);
  }
  return all;
}

OffsetRange offsets_after(const Graph *g, OffsetRange before, Node gep) {
  return range_after(g, before, gep, FLAG_NSW | FLAG_NUW);
}

/* Nothing wraps if all bounds are small. */
OffsetRange offsets_after_any(const Graph *g, OffsetRange before, Node gep) {
  uint64_t index;
  if (graph_at(g, gep)->count == 2 && !graph_at(g, gep)->flags && graph_get_integer(g, graph_arg(g, gep, 1), &index) &&
      !index)
    return ANY_OFFSET;
  OffsetRange range = range_after(g, before, gep, 0);
  return range.low == INT64_MIN || range.high == INT64_MAX ? ANY_OFFSET : range;
}
