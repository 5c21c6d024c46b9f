/* NEON's floating point, after the manual's pseudocode. AArch64 keeps denormals and passes NaNs on. A32's vector unit
 * always flushes single-precision denormals and gives the default NaN. */
#include "ir/sem/intrinsics/arm/neon.h"

#include <string.h>

#include "ir/sem/intrinsics/lane/floats.h"

/* A row's NUMBER. For A32's names that take integers too, the rest of the variant is the integer operation. */
typedef enum {
  FP_ADD,
  FP_DISTANCE,
  FP_MIN,
  FP_MAX,
  FP_MIN_NUMBER,
  FP_MAX_NUMBER,
  FP_MUL_EXTENDED,
  FP_RECIPROCAL_STEP,
  FP_ABS_GREATER,
  FP_ABS_GREATER_EQUAL,
} FloatInstruction;

typedef struct {
  Exec *x;
  FloatFormat format;
  bool a32;
} NeonFloatUnit;

static bool open_unit(Exec *x, const Inst *call, const Type *type, NeonFloatUnit *unit) {
  *unit = (NeonFloatUnit){.x = x, .a32 = !strncmp(call->call->function->intrinsic, "llvm.arm.", 9)};
  return floats_format(type, &unit->format);
}

static Term flushed(const NeonFloatUnit *u, Term a) {
  Smt *s = u->x->smt;
  if (!u->a32 || !format_equal(u->format, FORMAT_SINGLE)) return a;
  Term zero = float_with_sign(s, smt_zero(s, 32), smt_sign(s, a));
  return smt_ite(s, float_is_denormal(s, u->format, a), zero, a);
}

/* FPProcessNaNs: a signalling operand before a quiet one, and the first before the second; else the default NaN. */
static Term with_nans(const NeonFloatUnit *u, Term a, Term b, Term result) {
  Smt *s = u->x->smt;
  FloatFormat f = u->format;
  Term nan = float_nan(s, f), is_nan = smt_or(s, float_unordered(s, f, a, b), float_is_nan(s, f, result));
  if (!u->a32) {
    Term second_first = smt_and(s, float_is_signalling(s, f, b), smt_not(s, float_is_signalling(s, f, a)));
    Term second = smt_ite(s, float_is_nan(s, f, b), b, nan);
    nan = smt_or(s, nan, smt_ite(s, smt_and(s, float_is_nan(s, f, a), smt_not(s, second_first)), a, second));
  }
  /* LLVM rewrites these calls by its own, looser rules for NaNs. */
  exec_approximate_if(u->x, is_nan, "the bits of a NaN from a NEON instruction");
  return smt_ite(s, is_nan, nan, result);
}

static Term extreme(const NeonFloatUnit *u, Term a, Term b, bool least) {
  Smt *s = u->x->smt;
  return with_nans(u, a, b, smt_ite(s, float_precedes(s, a, b), least ? a : b, least ? b : a));
}

/* FPMinNum and FPMaxNum: one quiet NaN gives way to the other operand. */
static Term without_quiet_nan(const NeonFloatUnit *u, Term a, Term other) {
  Smt *s = u->x->smt;
  Term quiet = smt_and(s, float_is_nan(s, u->format, a), smt_not(s, float_is_signalling(s, u->format, a)));
  return smt_ite(s, smt_and(s, quiet, smt_not(s, float_is_nan(s, u->format, other))), other, a);
}

/* Zero times infinity, which FMULX and FRECPS take to have a result. */
static Term is_invalid_product(const NeonFloatUnit *u, Term a, Term b) {
  Smt *s = u->x->smt;
  Term first = smt_and(s, float_is_zero(s, u->format, a), float_is_infinite(s, u->format, b));
  return smt_or(s, first, smt_and(s, float_is_infinite(s, u->format, a), float_is_zero(s, u->format, b)));
}

static Term arithmetic(const NeonFloatUnit *u, FloatInstruction instruction, Term a, Term b) {
  Smt *s = u->x->smt;
  FloatFormat f = u->format;
  Term two = float_power_of_two(s, f, 1);
  switch (instruction) {
  case FP_ADD: return with_nans(u, a, b, flushed(u, float_binary(s, FLOAT_ADD, f, a, b)));
  case FP_DISTANCE:
    return float_abs(s, with_nans(u, a, b, flushed(u, float_binary(s, FLOAT_ADD, f, a, float_neg(s, b)))));
  case FP_MIN:
  case FP_MAX: return extreme(u, a, b, instruction == FP_MIN);
  case FP_MIN_NUMBER:
  case FP_MAX_NUMBER:
    return extreme(u, without_quiet_nan(u, a, b), without_quiet_nan(u, b, a), instruction == FP_MIN_NUMBER);
  case FP_MUL_EXTENDED: {
    Term signed_two = float_with_sign(s, two, smt_sign(s, smt_xor(s, a, b)));
    return with_nans(u, a, b, smt_ite(s, is_invalid_product(u, a, b), signed_two, float_binary(s, FLOAT_MUL, f, a, b)));
  }
  case FP_RECIPROCAL_STEP: {
    a = float_neg(s, a);
    Term step = u->a32 ? float_binary(s, FLOAT_ADD, f, two, float_binary(s, FLOAT_MUL, f, a, b))
                       : float_compute(s, (FloatOp){.kind = FLOAT_FMA, .format = f}, a, b, two);
    return with_nans(u, a, b, smt_ite(s, is_invalid_product(u, a, b), two, step));
  }
  default:
    a = float_abs(s, a);
    b = float_abs(s, b);
    return smt_or(s, float_less(s, f, b, a),
                  instruction == FP_ABS_GREATER ? smt_bool(s, false) : float_equal(s, f, a, b));
  }
}

static Lane apply(const NeonFloatUnit *u, uint32_t variant, uint32_t width, Lane a, Lane b) {
  Smt *s = u->x->smt;
  Term first = flushed(u, a.bits), bits = arithmetic(u, variant_number(variant), first, flushed(u, b.bits));
  return (Lane){.bits = smt_resize(s, bits, width, true), .poison = smt_or(s, a.poison, b.poison)};
}

static bool takes_integers(const Value *args, uint32_t variant) {
  return (variant & LANE_OP_MASK) && type_scalar(args[0].type)->kind == TYPE_INT;
}

static Value lanewise(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  NeonFloatUnit unit;
  if (takes_integers(args, variant)) return neon_lanewise(x, call, args, (uint16_t)variant);
  Value result = exec_new_value(x, call->type);
  if (!open_unit(x, call, args[0].type, &unit) || lane_count(result) != lane_count(args[0]))
    return unsupported_type(x, call);
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = apply(&unit, variant, lane_width(result), args[0].lanes[i], args[1].lanes[i]);
  return result;
}

/* Neighbours are combined until the result's lanes are left: once for two operands, and in a tree for one. */
static Value pairwise(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  NeonFloatUnit unit;
  if (takes_integers(args, variant)) return neon_pairwise(x, call, args, (uint16_t)variant);
  uint32_t count = lane_count(args[0]) * call->operand_count;
  if (!open_unit(x, call, args[0].type, &unit) || count & (count - 1) ||
      type_scalar(call->type) != args[0].type->element)
    return unsupported_type(x, call);
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Lane *row = lanes_in_a_row(x, args, call->operand_count);
  for (; count > call->type->lane_count; count /= 2)
    for (uint32_t i = 0; i < count; i += 2)
      row[i / 2] = apply(&unit, variant, lane_width(args[0]), row[i], row[i + 1]);
  return (Value){call->type, row};
}

/* The fixed-point conversions have a second operand: the bits after the point. */
static bool fraction_bits(Exec *x, const Inst *call, const Value *args, uint32_t width, int64_t *bits) {
  *bits = 0;
  return call->operand_count == 1 || lanes_immediate(x->smt, args[1], 1, width, bits);
}

static Term scaled(Smt *s, FloatFormat f, Term a, int64_t exponent) {
  if (!exponent) return a;
  return float_compute(s, (FloatOp){.kind = FLOAT_SCALE, .format = f}, a,
                       smt_const_signed(s, FLOAT_SCALE_BITS, exponent), NO_TERM);
}

/* FPToFixed, with the rounding as the NUMBER. It saturates, and a NaN gives 0. */
static Value to_integer(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  NeonFloatUnit unit;
  int64_t bits;
  Value result = exec_new_value(x, call->type);
  uint32_t width = lane_width(result);
  if (!open_unit(x, call, args[0].type, &unit) || lane_count(result) != lane_count(args[0]) ||
      type_scalar(call->type)->kind != TYPE_INT || width < lane_width(args[0]) / 2 || width < 16 || width > 64)
    return unsupported_type(x, call);
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  if (!fraction_bits(x, call, args, width, &bits)) return unsupported_immediate(x, call);
  /* A scaled half can be past the largest half and still fit. */
  FloatFormat f = bits && format_equal(unit.format, FORMAT_HALF) ? FORMAT_SINGLE : unit.format;
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Term a = flushed(&unit, args[0].lanes[i].bits), zero = smt_zero(s, width);
    if (!format_equal(f, unit.format)) a = float_convert(s, f, unit.format, a);
    Term highest = variant & SIGNED ? smt_int_max(s, width) : smt_ones(s, width);
    Term limit = smt_ite(s, float_is_nan(s, f, a), zero, smt_ite(s, smt_sign(s, a), smt_not(s, highest), highest));
    result.lanes[i].bits = floats_to_int(s, f, variant_number(variant), scaled(s, f, a, bits), variant & SIGNED, limit);
    result.lanes[i].poison = args[0].lanes[i].poison;
  }
  return result;
}

/* FixedToFP. Floats and doubles have the range to scale exactly, so this rounds once. */
static Value from_fixed_point(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  NeonFloatUnit unit;
  int64_t bits;
  Value result = exec_new_value(x, call->type);
  if (!open_unit(x, call, call->type, &unit) || lane_count(result) != lane_count(args[0]) || lane_width(result) < 32 ||
      lane_width(args[0]) > 64)
    return unsupported_type(x, call);
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  if (!fraction_bits(x, call, args, lane_width(args[0]), &bits)) return unsupported_immediate(x, call);
  FloatOp op = {.kind = variant & SIGNED ? FLOAT_FROM_SIGNED : FLOAT_FROM_UNSIGNED,
                .format = unit.format,
                .int_width = lane_width(args[0])};
  for (uint32_t i = 0; i < lane_count(result); i++) {
    result.lanes[i] = args[0].lanes[i];
    result.lanes[i].bits = scaled(s, unit.format, float_compute(s, op, result.lanes[i].bits, NO_TERM, NO_TERM), -bits);
  }
  return result;
}

const Intrinsic neon_float_intrinsics[] = {
    {"llvm.aarch64.neon.fabd", lanewise, NUMBER(FP_DISTANCE), true},
    {"llvm.aarch64.sisd.fabd", lanewise, NUMBER(FP_DISTANCE), true},
    {"llvm.arm.neon.vabds", lanewise, NUMBER(FP_DISTANCE) | LANE_DISTANCE | SIGNED, true},
    {"llvm.aarch64.neon.fmulx", lanewise, NUMBER(FP_MUL_EXTENDED), true},
    {"llvm.aarch64.neon.frecps", lanewise, NUMBER(FP_RECIPROCAL_STEP), true},
    {"llvm.arm.neon.vrecps", lanewise, NUMBER(FP_RECIPROCAL_STEP), true},
    {"llvm.aarch64.neon.facgt", lanewise, NUMBER(FP_ABS_GREATER), false},
    {"llvm.arm.neon.vacgt", lanewise, NUMBER(FP_ABS_GREATER), false},
    {"llvm.aarch64.neon.facge", lanewise, NUMBER(FP_ABS_GREATER_EQUAL), false},
    {"llvm.arm.neon.vacge", lanewise, NUMBER(FP_ABS_GREATER_EQUAL), false},
    {"llvm.aarch64.neon.fmin", lanewise, NUMBER(FP_MIN), true},
    {"llvm.arm.neon.vmins", lanewise, NUMBER(FP_MIN) | LANE_MIN | SIGNED, true},
    {"llvm.aarch64.neon.fmax", lanewise, NUMBER(FP_MAX), true},
    {"llvm.arm.neon.vmaxs", lanewise, NUMBER(FP_MAX) | LANE_MAX | SIGNED, true},
    {"llvm.aarch64.neon.fminnm", lanewise, NUMBER(FP_MIN_NUMBER), true},
    {"llvm.arm.neon.vminnm", lanewise, NUMBER(FP_MIN_NUMBER), true},
    {"llvm.aarch64.neon.fmaxnm", lanewise, NUMBER(FP_MAX_NUMBER), true},
    {"llvm.arm.neon.vmaxnm", lanewise, NUMBER(FP_MAX_NUMBER), true},

    {"llvm.aarch64.neon.faddp", pairwise, NUMBER(FP_ADD), true},
    {"llvm.aarch64.neon.faddv", pairwise, NUMBER(FP_ADD), true},
    {"llvm.arm.neon.vpadd", pairwise, NUMBER(FP_ADD) | LANE_ADD, true},
    {"llvm.aarch64.neon.fminp", pairwise, NUMBER(FP_MIN), true},
    {"llvm.aarch64.neon.fminv", pairwise, NUMBER(FP_MIN), true},
    {"llvm.arm.neon.vpmins", pairwise, NUMBER(FP_MIN) | LANE_MIN | SIGNED, true},
    {"llvm.aarch64.neon.fmaxp", pairwise, NUMBER(FP_MAX), true},
    {"llvm.aarch64.neon.fmaxv", pairwise, NUMBER(FP_MAX), true},
    {"llvm.arm.neon.vpmaxs", pairwise, NUMBER(FP_MAX) | LANE_MAX | SIGNED, true},
    {"llvm.aarch64.neon.fminnmp", pairwise, NUMBER(FP_MIN_NUMBER), true},
    {"llvm.aarch64.neon.fminnmv", pairwise, NUMBER(FP_MIN_NUMBER), true},
    {"llvm.aarch64.neon.fmaxnmp", pairwise, NUMBER(FP_MAX_NUMBER), true},
    {"llvm.aarch64.neon.fmaxnmv", pairwise, NUMBER(FP_MAX_NUMBER), true},

    {"llvm.aarch64.neon.fcvtas", to_integer, NUMBER(ROUND_NEAREST_AWAY) | SIGNED, false},
    {"llvm.arm.neon.vcvtas", to_integer, NUMBER(ROUND_NEAREST_AWAY) | SIGNED, false},
    {"llvm.aarch64.neon.fcvtau", to_integer, NUMBER(ROUND_NEAREST_AWAY), false},
    {"llvm.arm.neon.vcvtau", to_integer, NUMBER(ROUND_NEAREST_AWAY), false},
    {"llvm.aarch64.neon.fcvtns", to_integer, NUMBER(ROUND_NEAREST_EVEN) | SIGNED, false},
    {"llvm.arm.neon.vcvtns", to_integer, NUMBER(ROUND_NEAREST_EVEN) | SIGNED, false},
    {"llvm.aarch64.neon.fcvtnu", to_integer, NUMBER(ROUND_NEAREST_EVEN), false},
    {"llvm.arm.neon.vcvtnu", to_integer, NUMBER(ROUND_NEAREST_EVEN), false},
    {"llvm.aarch64.neon.fcvtms", to_integer, NUMBER(ROUND_DOWN) | SIGNED, false},
    {"llvm.arm.neon.vcvtms", to_integer, NUMBER(ROUND_DOWN) | SIGNED, false},
    {"llvm.aarch64.neon.fcvtmu", to_integer, NUMBER(ROUND_DOWN), false},
    {"llvm.arm.neon.vcvtmu", to_integer, NUMBER(ROUND_DOWN), false},
    {"llvm.aarch64.neon.fcvtps", to_integer, NUMBER(ROUND_UP) | SIGNED, false},
    {"llvm.arm.neon.vcvtps", to_integer, NUMBER(ROUND_UP) | SIGNED, false},
    {"llvm.aarch64.neon.fcvtpu", to_integer, NUMBER(ROUND_UP), false},
    {"llvm.arm.neon.vcvtpu", to_integer, NUMBER(ROUND_UP), false},
    {"llvm.aarch64.neon.fcvtzs", to_integer, NUMBER(ROUND_TO_ZERO) | SIGNED, false},
    {"llvm.aarch64.neon.vcvtfp2fxs", to_integer, NUMBER(ROUND_TO_ZERO) | SIGNED, false},
    {"llvm.arm.neon.vcvtfp2fxs", to_integer, NUMBER(ROUND_TO_ZERO) | SIGNED, false},
    {"llvm.aarch64.neon.fcvtzu", to_integer, NUMBER(ROUND_TO_ZERO), false},
    {"llvm.aarch64.neon.vcvtfp2fxu", to_integer, NUMBER(ROUND_TO_ZERO), false},
    {"llvm.arm.neon.vcvtfp2fxu", to_integer, NUMBER(ROUND_TO_ZERO), false},
    {"llvm.aarch64.neon.vcvtfxs2fp", from_fixed_point, SIGNED, false},
    {"llvm.arm.neon.vcvtfxs2fp", from_fixed_point, SIGNED, false},
    {"llvm.aarch64.neon.vcvtfxu2fp", from_fixed_point, 0, false},
    {"llvm.arm.neon.vcvtfxu2fp", from_fixed_point, 0, false},
    {0}};
