/* The LangRef's integer intrinsics. */
#include "ir/sem/intrinsics/lane/shapes.h"
#include "ir/sem/run.h"

/* LangRef, 'Arithmetic with Overflow Intrinsics': the wrapped results, then their overflow bits. */
static Value with_overflow(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  uint32_t count = lane_count(args[0]), kind = op & LANE_OP_MASK;
  for (uint32_t i = 0; i < count; i++) {
    Term a = args[0].lanes[i].bits, b = args[1].lanes[i].bits;
    result.lanes[i] = result.lanes[count + i] = lanes_apply_at(s, op, lane_width(args[0]), args, 2, i);
    result.lanes[count + i].bits = kind == LANE_ADD   ? smt_add_overflows(s, a, b, op & SIGNED)
                                   : kind == LANE_SUB ? smt_sub_overflows(s, a, b, op & SIGNED)
                                                      : smt_mul_overflows(s, a, b, op & SIGNED);
  }
  return result;
}

/* An exact result, as the integer below it and whether it lies above that. */
typedef struct {
  Term floor, inexact;
} Scaled;

static Scaled scaled_product(Smt *s, Term a, Term b, uint32_t scale, bool sign) {
  uint32_t wide = 2 * smt_width(s, a);
  Term product = lane_op(s, LANE_MUL | (sign ? SIGNED : 0), wide, a, b, NO_TERM);
  Term inexact = scale ? smt_is_nonzero(s, smt_trunc(s, product, scale)) : smt_bool(s, false);
  return (Scaled){smt_resize(s, smt_extract(s, product, scale, wide - scale), wide - scale + 1, sign), inexact};
}

static Scaled scaled_quotient(Smt *s, Term a, Term b, uint32_t scale, bool sign) {
  uint32_t wide = smt_width(s, a) + scale + 1;
  Term dividend = smt_resize(s, a, wide, sign), divisor = smt_resize(s, b, wide, sign);
  dividend = smt_shl(s, dividend, smt_const(s, wide, scale));
  Term inexact = smt_is_nonzero(s, sign ? smt_srem(s, dividend, divisor) : smt_urem(s, dividend, divisor));
  if (!sign) return (Scaled){smt_udiv(s, dividend, divisor), inexact};
  Term truncated_upward = smt_zext(s, smt_and(s, inexact, smt_sign(s, smt_xor(s, a, b))), wide);
  return (Scaled){smt_sub(s, smt_sdiv(s, dividend, divisor), truncated_upward), inexact};
}

/* LangRef, 'Fixed Point Arithmetic Intrinsics'. The direction of rounding is unspecified.
 * UB: a divisor that is zero, or poison, which could be; without saturation, a result that does not fit. */
static Value fixed_point(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  uint32_t width = lane_width(result), scale = (uint32_t)lanes_constant(s, args[2]);
  bool sign = op & SIGNED, divides = (op & LANE_OP_MASK) == LANE_DIV;
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane a = args[0].lanes[i], b = args[1].lanes[i];
    if (divides) exec_ub_if(x, smt_or(s, b.poison, smt_is_zero(s, b.bits)));
    Scaled exact = (divides ? scaled_quotient : scaled_product)(s, a.bits, b.bits, scale, sign);
    uint32_t wide = smt_width(s, exact.floor);
    Term up = smt_and(s, exact.inexact, exec_choose(x, 1, "fixed-point rounding"));
    Term rounded = smt_add(s, exact.floor, smt_zext(s, up, wide));

    Term poison = smt_or(s, a.poison, b.poison);
    result.lanes[i] = (Lane){.bits = lane_narrow(s, op, width, rounded), .poison = poison};
    if (op & SATURATING) continue;
    Term fits = smt_eq(s, smt_resize(s, result.lanes[i].bits, wide, sign), rounded);
    exec_ub_if(x, smt_not(s, smt_or(s, poison, fits)));
    /* 'sdiv' counts poison as a dividend that overflows. These sections do not say. */
    Term may_overflow = scale ? smt_bool(s, true) : sign ? smt_is_all_ones(s, b.bits) : smt_bool(s, false);
    if (divides) run_disputed_ub_if(x, smt_and(s, a.poison, may_overflow), "a fixed-point division of poison");
  }
  return result;
}

const Intrinsic integer_intrinsics[] = {
    {"llvm.abs", shape_lanewise, LANE_ABS | CHECKED, false},
    {"llvm.smin", shape_lanewise, LANE_MIN | SIGNED, false},
    {"llvm.umin", shape_lanewise, LANE_MIN, false},
    {"llvm.smax", shape_lanewise, LANE_MAX | SIGNED, false},
    {"llvm.umax", shape_lanewise, LANE_MAX, false},
    {"llvm.scmp", shape_lanewise, LANE_ORDER | SIGNED, false},
    {"llvm.ucmp", shape_lanewise, LANE_ORDER, false},

    {"llvm.ctpop", shape_lanewise, LANE_COUNT_ONES, false},
    {"llvm.ctlz", shape_lanewise, LANE_LEADING_ZEROS | CHECKED, false},
    {"llvm.cttz", shape_lanewise, LANE_TRAILING_ZEROS | CHECKED, false},
    {"llvm.bswap", shape_lanewise, LANE_REVERSE_BYTES, false},
    {"llvm.bitreverse", shape_lanewise, LANE_REVERSE_BITS, false},
    {"llvm.fshl", shape_lanewise, LANE_FUNNEL_LEFT, false},
    {"llvm.fshr", shape_lanewise, LANE_FUNNEL_RIGHT, false},
    {"llvm.clmul", shape_lanewise, LANE_CARRYLESS_MUL, false},

    {"llvm.sadd.with.overflow", with_overflow, LANE_ADD | SIGNED, false},
    {"llvm.uadd.with.overflow", with_overflow, LANE_ADD, false},
    {"llvm.ssub.with.overflow", with_overflow, LANE_SUB | SIGNED, false},
    {"llvm.usub.with.overflow", with_overflow, LANE_SUB, false},
    {"llvm.smul.with.overflow", with_overflow, LANE_MUL | SIGNED, false},
    {"llvm.umul.with.overflow", with_overflow, LANE_MUL, false},

    {"llvm.sadd.sat", shape_lanewise, LANE_ADD | SATURATING | SIGNED, false},
    {"llvm.uadd.sat", shape_lanewise, LANE_ADD | SATURATING, false},
    {"llvm.ssub.sat", shape_lanewise, LANE_SUB | SATURATING | SIGNED, false},
    {"llvm.usub.sat", shape_lanewise, LANE_SUB | SATURATING, false},
    {"llvm.sshl.sat", shape_lanewise, LANE_SHIFT_LEFT | SATURATING | CHECKED | SIGNED, false},
    {"llvm.ushl.sat", shape_lanewise, LANE_SHIFT_LEFT | SATURATING | CHECKED, false},

    {"llvm.smul.fix", fixed_point, LANE_MUL | SIGNED, false},
    {"llvm.umul.fix", fixed_point, LANE_MUL, false},
    {"llvm.smul.fix.sat", fixed_point, LANE_MUL | SATURATING | SIGNED, false},
    {"llvm.umul.fix.sat", fixed_point, LANE_MUL | SATURATING, false},
    {"llvm.sdiv.fix", fixed_point, LANE_DIV | SIGNED, false},
    {"llvm.udiv.fix", fixed_point, LANE_DIV, false},
    {"llvm.sdiv.fix.sat", fixed_point, LANE_DIV | SATURATING | SIGNED, false},
    {"llvm.udiv.fix.sat", fixed_point, LANE_DIV | SATURATING, false},

    {"llvm.vector.reduce.add", shape_across, LANE_ADD, false},
    {"llvm.vector.reduce.mul", shape_across, LANE_MUL, false},
    {"llvm.vector.reduce.and", shape_across, LANE_AND, false},
    {"llvm.vector.reduce.or", shape_across, LANE_OR, false},
    {"llvm.vector.reduce.xor", shape_across, LANE_XOR, false},
    {"llvm.vector.reduce.smin", shape_across, LANE_MIN | SIGNED, false},
    {"llvm.vector.reduce.umin", shape_across, LANE_MIN, false},
    {"llvm.vector.reduce.smax", shape_across, LANE_MAX | SIGNED, false},
    {"llvm.vector.reduce.umax", shape_across, LANE_MAX, false},

    {"llvm.expect", shape_identity, 0, false},
    {"llvm.expect.with.probability", shape_identity, 0, false},
    {"llvm.ssa.copy", shape_identity, 0, false},
    {0}};
