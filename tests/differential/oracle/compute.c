/* The LangRef's arithmetic, on the host's 128-bit integers: compute the exact result, then see whether it fits. */
#include <string.h>

#include "support/util.h"
#include "tests/differential/oracle/values.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

/* One lane of an operation. */
typedef struct {
  uint32_t width, result_width, predicate;
  Flags flags;
  uint64_t a, b, c;
  Wide sa, sb; /* the same, signed */
  bool is_signed;
  bool poison, undefined;
} Lane;

typedef uint64_t (*LaneFn)(Lane *);

static bool fits(Wide value, uint32_t width, bool is_signed) {
  Wide least = is_signed ? -((Wide)1 << (width - 1)) : 0;
  return value >= least && value < least + ((Wide)1 << width);
}

static Wide left(const Lane *l) { return l->is_signed ? l->sa : l->a; }
static Wide right(const Lane *l) { return l->is_signed ? l->sb : l->b; }

static uint64_t wrap(Lane *l, Wide as_unsigned, Wide as_signed) {
  l->poison |= l->flags & FLAG_NUW && !fits(as_unsigned, l->result_width, false);
  l->poison |= l->flags & FLAG_NSW && !fits(as_signed, l->result_width, true);
  return (uint64_t)as_unsigned;
}

static uint64_t clamp(const Lane *l, Wide value) {
  if (fits(value, l->width, l->is_signed)) return (uint64_t)value;
  uint64_t most = low_mask(l->width - l->is_signed);
  return value < 0 ? ~most : most;
}

static uint32_t amount(Lane *l) {
  l->poison |= l->b >= l->width;
  return (uint32_t)(l->b % l->width);
}

static uint64_t divide(Lane *l, bool remainder) {
  l->undefined = l->b == 0 || !fits(left(l) / right(l), l->width, l->is_signed);
  if (l->undefined) return 0;
  l->poison |= l->flags & FLAG_EXACT && left(l) % right(l) != 0;
  return (uint64_t)(remainder ? left(l) % right(l) : left(l) / right(l));
}

static uint64_t add(Lane *l) { return wrap(l, (Wide)l->a + l->b, l->sa + l->sb); }
static uint64_t sub(Lane *l) { return wrap(l, (Wide)l->a - l->b, l->sa - l->sb); }
static uint64_t mul(Lane *l) { return wrap(l, (Wide)((UnsignedWide)l->a * l->b), l->sa * l->sb); }
static uint64_t shl(Lane *l) { return wrap(l, (Wide)l->a << amount(l), l->sa * ((Wide)1 << amount(l))); }
static uint64_t quotient(Lane *l) { return divide(l, false); }
static uint64_t rem(Lane *l) { return divide(l, true); }
static uint64_t bit_and(Lane *l) { return l->a & l->b; }
static uint64_t bit_xor(Lane *l) { return l->a ^ l->b; }
static uint64_t narrow(Lane *l) { return wrap(l, l->a, l->sa); }
static uint64_t minimum(Lane *l) { return left(l) < right(l) ? l->a : l->b; }
static uint64_t maximum(Lane *l) { return left(l) > right(l) ? l->a : l->b; }
static uint64_t order(Lane *l) { return left(l) < right(l) ? UINT64_MAX : left(l) > right(l); }
static uint64_t add_sat(Lane *l) { return clamp(l, left(l) + right(l)); }
static uint64_t sub_sat(Lane *l) { return clamp(l, left(l) - right(l)); }
static uint64_t shl_sat(Lane *l) { return clamp(l, left(l) * ((Wide)1 << amount(l))); }
static uint64_t ctpop(Lane *l) { return (uint64_t)__builtin_popcountll(l->a); }
static uint64_t fshl(Lane *l) {
  return (uint64_t)(((UnsignedWide)l->a << l->width | l->b) >> (l->width - l->c % l->width));
}
static uint64_t fshr(Lane *l) { return (uint64_t)(((UnsignedWide)l->a << l->width | l->b) >> l->c % l->width); }

static uint64_t bit_or(Lane *l) {
  l->poison |= l->flags & FLAG_DISJOINT && l->a & l->b;
  return l->a | l->b;
}

static uint64_t shift_right(Lane *l) {
  l->poison |= l->flags & FLAG_EXACT && l->a & low_mask((uint32_t)(l->b % l->width));
  return (uint64_t)(left(l) >> amount(l));
}

static uint64_t extend(Lane *l) {
  l->poison |= l->flags & FLAG_NNEG && l->sa < 0;
  return (uint64_t)left(l);
}

static uint64_t compare(Lane *l) {
  l->poison |= l->flags & FLAG_SAMESIGN && (l->sa < 0) != (l->sb < 0);
  bool results[] = {
      [ICMP_EQ] = l->a == l->b,
      [ICMP_NE] = l->a != l->b,
      [ICMP_UGT] = l->a > l->b,
      [ICMP_UGE] = l->a >= l->b,
      [ICMP_ULT] = l->a<l->b, [ICMP_ULE] = l->a <= l->b, [ICMP_SGT] = l->sa> l->sb,
      [ICMP_SGE] = l->sa >= l->sb,
      [ICMP_SLT] = l->sa < l->sb,
      [ICMP_SLE] = l->sa <= l->sb,
  };
  return results[l->predicate];
}

static uint64_t absolute(Lane *l) {
  l->poison |= l->b && !fits(-l->sa, l->width, true);
  return (uint64_t)(l->sa < 0 ? -l->sa : l->sa);
}

static uint64_t reverse(Lane *l, uint32_t unit) {
  uint64_t result = 0;
  for (uint32_t i = 0; i < l->width; i += unit)
    result = result << unit | (l->a >> i & low_mask(unit));
  return result;
}
static uint64_t bitreverse(Lane *l) { return reverse(l, 1); }
static uint64_t bswap(Lane *l) { return reverse(l, 8); }

static uint64_t cttz(Lane *l) {
  l->poison |= l->b && !l->a;
  return l->a ? (uint64_t)__builtin_ctzll(l->a) : l->width;
}

static uint64_t ctlz(Lane *l) {
  l->a = bitreverse(l);
  return cttz(l);
}

/* ---- Whole values ---- */

typedef struct {
  const Operation *op;
  const Inst *inst;
  bool big_endian, undefined;
  const Datum **args;
  Datum result;
} Step;

struct Operation {
  const char *name; /* an instruction's or an intrinsic's */
  void (*shape)(Step *);
  LaneFn lane;
  bool is_signed;
};

static uint32_t width_of(const Type *type) { return type->lanes[0].type->bits; }
static bool poison_at(const Datum *d, uint32_t lane) { return d->poison >> lane & 1; }

static void put(Step *s, uint32_t lane, uint64_t bits, bool poison) {
  s->result.bits[lane] = poison ? 0 : bits & low_mask(s->inst->type->lanes[lane].type->bits);
  s->result.poison |= (uint64_t)poison << lane;
}

static void copy_lane(Step *s, uint32_t to, const Datum *from, uint32_t lane) {
  put(s, to, from->bits[lane], poison_at(from, lane));
}

static Lane lane_of(const Step *s, uint64_t a, uint64_t b) {
  uint32_t width = width_of(s->inst->operands[0]->type);
  return (Lane){.width = width,
                .result_width = width_of(s->inst->type),
                .predicate = s->inst->predicate,
                .flags = s->inst->flags,
                .a = a,
                .b = b,
                .sa = as_signed(a, width),
                .sb = as_signed(b, width),
                .is_signed = s->op->is_signed};
}

static Lane operands_at(const Step *s, uint32_t lane) {
  uint64_t bits[MAX_OPERANDS] = {0};
  bool poison = false;
  for (uint32_t i = 0; i < s->inst->operand_count; i++) {
    uint32_t at = s->inst->operands[i]->type->lane_count > 1 ? lane : 0;
    bits[i] = s->args[i]->bits[at];
    poison |= poison_at(s->args[i], at);
  }
  Lane l = lane_of(s, bits[0], bits[1]);
  l.c = bits[2];
  l.poison = poison;
  return l;
}

static void lanewise(Step *s) {
  for (uint32_t i = 0; i < s->inst->type->lane_count; i++) {
    Lane l = operands_at(s, i);
    uint64_t bits = s->op->lane(&l);
    put(s, i, bits, l.poison);
    s->undefined |= l.undefined;
  }
}

/* A poison divisor has no bits, so it is zero. A poison dividend could be the least number. */
static void signed_division(Step *s) {
  lanewise(s);
  for (uint32_t i = 0; i < s->inst->type->lane_count; i++)
    s->undefined |= poison_at(s->args[0], i) && operands_at(s, i).sb == -1;
}

static void with_overflow(Step *s) {
  uint32_t count = s->inst->type->lane_count / 2;
  for (uint32_t i = 0; i < count; i++) {
    Lane l = operands_at(s, i);
    bool poison = l.poison;
    l.flags = l.is_signed ? FLAG_NSW : FLAG_NUW;
    put(s, i, s->op->lane(&l), poison);
    put(s, count + i, l.poison, poison);
  }
}

static void reduce(Step *s) {
  uint64_t bits = s->args[0]->bits[0];
  for (uint32_t i = 1; i < s->inst->operands[0]->type->lane_count; i++) {
    Lane l = lane_of(s, bits, s->args[0]->bits[i]);
    bits = s->op->lane(&l) & low_mask(l.width);
  }
  put(s, 0, bits, s->args[0]->poison);
}

static void choose(Step *s) {
  for (uint32_t i = 0; i < s->inst->type->lane_count; i++) {
    uint32_t at = s->inst->operands[0]->type->lane_count > 1 ? i : 0;
    const Datum *arm = s->args[s->args[0]->bits[at] ? 1 : 2];
    put(s, i, arm->bits[i], poison_at(arm, i) || poison_at(s->args[0], at));
  }
}

static void extract(Step *s) {
  uint64_t index = s->args[1]->bits[0];
  if (s->args[1]->poison || index >= s->inst->operands[0]->type->lane_count)
    put(s, 0, 0, true);
  else
    copy_lane(s, 0, s->args[0], (uint32_t)index);
}

static void insert(Step *s) {
  uint64_t index = s->args[2]->bits[0];
  for (uint32_t i = 0; i < s->inst->type->lane_count; i++)
    if (s->args[2]->poison || index >= s->inst->type->lane_count)
      put(s, i, 0, true);
    else
      copy_lane(s, i, s->args[i == index], i == index ? 0 : i);
}

static void shuffle(Step *s) {
  uint32_t count = s->inst->operands[0]->type->lane_count;
  for (uint32_t i = 0; i < s->inst->type->lane_count; i++) {
    uint32_t from = (uint32_t)s->inst->indices[i];
    if (from >= 2 * count)
      put(s, i, 0, true);
    else
      copy_lane(s, i, s->args[from / count], from % count);
  }
}

/* Of a pair whose fields have as many lanes. */
static void field(Step *s) {
  uint32_t count = s->inst->type->lane_count;
  for (uint32_t i = 0; i < count; i++)
    copy_lane(s, i, s->args[0], (uint32_t)s->inst->indices[0] * count + i);
}

/* Through one long integer, in which a big-endian target has lane 0 at the top. */
static void bitcast(Step *s) {
  const Type *from = s->inst->operands[0]->type, *to = s->inst->type;
  for (uint32_t i = 0; i < to->lane_count; i++) {
    uint64_t bits = 0;
    bool poison = false;
    for (uint32_t bit = 0; bit < width_of(to); bit++) {
      uint32_t place = (s->big_endian ? to->lane_count - 1 - i : i) * width_of(to) + bit;
      uint32_t lane = s->big_endian ? from->lane_count - 1 - place / width_of(from) : place / width_of(from);
      bits |= (s->args[0]->bits[lane] >> place % width_of(from) & 1) << bit;
      poison |= poison_at(s->args[0], lane);
    }
    put(s, i, bits, poison);
  }
}

#define BOTH_SIGNS(before, after, shape, lane)                                                                         \
  {before "u" after, shape, lane, false}, { before "s" after, shape, lane, true }

static const Operation operations[] = {
    {"add", lanewise, add, false},
    {"sub", lanewise, sub, false},
    {"mul", lanewise, mul, false},
    {"shl", lanewise, shl, false},
    {"lshr", lanewise, shift_right, false},
    {"ashr", lanewise, shift_right, true},
    {"udiv", lanewise, quotient, false},
    {"urem", lanewise, rem, false},
    {"sdiv", signed_division, quotient, true},
    {"srem", signed_division, rem, true},
    {"and", lanewise, bit_and, false},
    {"or", lanewise, bit_or, false},
    {"xor", lanewise, bit_xor, false},
    {"icmp", lanewise, compare, false},
    {"trunc", lanewise, narrow, false},
    {"zext", lanewise, extend, false},
    {"sext", lanewise, extend, true},
    {"select", choose, NULL, false},
    {"bitcast", bitcast, NULL, false},
    {"extractelement", extract, NULL, false},
    {"insertelement", insert, NULL, false},
    {"shufflevector", shuffle, NULL, false},
    {"extractvalue", field, NULL, false},
    {"llvm.abs", lanewise, absolute, false},
    {"llvm.ctpop", lanewise, ctpop, false},
    {"llvm.ctlz", lanewise, ctlz, false},
    {"llvm.cttz", lanewise, cttz, false},
    {"llvm.bitreverse", lanewise, bitreverse, false},
    {"llvm.bswap", lanewise, bswap, false},
    {"llvm.fshl", lanewise, fshl, false},
    {"llvm.fshr", lanewise, fshr, false},
    {"llvm.vector.reduce.add", reduce, add, false},
    {"llvm.vector.reduce.mul", reduce, mul, false},
    {"llvm.vector.reduce.and", reduce, bit_and, false},
    {"llvm.vector.reduce.or", reduce, bit_or, false},
    {"llvm.vector.reduce.xor", reduce, bit_xor, false},
    BOTH_SIGNS("llvm.vector.reduce.", "min", reduce, minimum),
    BOTH_SIGNS("llvm.vector.reduce.", "max", reduce, maximum),
    BOTH_SIGNS("llvm.", "min", lanewise, minimum),
    BOTH_SIGNS("llvm.", "max", lanewise, maximum),
    BOTH_SIGNS("llvm.", "cmp", lanewise, order),
    BOTH_SIGNS("llvm.", "add.sat", lanewise, add_sat),
    BOTH_SIGNS("llvm.", "sub.sat", lanewise, sub_sat),
    BOTH_SIGNS("llvm.", "shl.sat", lanewise, shl_sat),
    BOTH_SIGNS("llvm.", "add.with.overflow", with_overflow, add),
    BOTH_SIGNS("llvm.", "sub.with.overflow", with_overflow, sub),
    BOTH_SIGNS("llvm.", "mul.with.overflow", with_overflow, mul),
};

const char *operation_name(const Inst *inst) {
  if (!inst->call) return ir_opcode_name(inst->opcode);
  return inst->call->function && inst->call->function->intrinsic ? inst->call->function->intrinsic : "";
}

const Operation *operation_of(const Inst *inst) {
  const char *name = operation_name(inst);
  for (size_t i = 0; i < COUNT_OF(operations); i++)
    if (strcmp(operations[i].name, name) == 0) return &operations[i];
  return NULL;
}

Applied operation_apply(const Operation *op, const Inst *inst, bool big_endian, const Datum *args[], Datum *result) {
  Step step = {.op = op, .inst = inst, .big_endian = big_endian, .args = args};
  op->shape(&step);
  *result = step.result;
  return step.undefined ? APPLIED_UB : APPLIED;
}
