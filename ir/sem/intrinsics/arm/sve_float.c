/* SVE's floating point. LLVM exchanges the arithmetic for the plain instructions, so it has their semantics. Of the
 * other instructions only the predication is modelled. */
#include <string.h>

#include "ir/sem/float/math.h"
#include "ir/sem/intrinsics/arm/sve.h"
#include "ir/sem/intrinsics/lane/floats.h"

enum {
  MATH_VARIANT = (1 << 24) - 1,
  ROTATED = 1 << 24, /* the first operand is the operation's last */
  NEGATE_PRODUCT = 1 << 25,
  NEGATE_ADDEND = 1 << 26,
};

/* The operand where the lane is active. That shows a sum the product that an instruction with its predicate gave. */
static Lane when_active(Smt *s, Lane predicate, Lane operand) {
  if (smt_op(s, operand.bits) != OP_ITE) return operand;
  Term condition = smt_arg(s, operand.bits, 0);
  if (condition == predicate.bits || condition == smt_not(s, predicate.bits))
    operand.bits = smt_arg(s, operand.bits, condition == predicate.bits ? 1 : 2);
  return operand;
}

/* Operands: the predicate, then those of the operation, whose first gives the inactive lanes. */
static Value arithmetic(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  if (!floats_are_default(x)) return unsupported_float_mode(x, call);
  Value result = exec_new_value(x, call->type), inactive = sem_float_result_flags(x, call, args[1]);
  uint32_t count = call->operand_count - 1;
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane operands[3] = {0};
    for (uint32_t k = 0; k < count; k++)
      operands[k] = when_active(s, args[0].lanes[i], args[1 + (variant & ROTATED ? (k + 1) % count : k)].lanes[i]);
    if (variant & NEGATE_PRODUCT) operands[0].bits = float_neg(s, operands[0].bits);
    if (variant & NEGATE_ADDEND) operands[2].bits = float_neg(s, operands[2].bits);
    Lane active = floats_compute(x, call, variant & MATH_VARIANT, call->type->element, operands, count);
    result.lanes[i] = sve_govern(x, variant, args[0].lanes[i], active, inactive.lanes[i]);
  }
  return result;
}

/* Operands: the inactive lanes, the predicate, the operand. */
static Value unary(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  if (!floats_are_default(x)) return unsupported_float_mode(x, call);
  Value result = exec_new_value(x, call->type), inactive = sem_float_result_flags(x, call, args[0]);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane active = floats_compute(x, call, variant, call->type->element, &args[2].lanes[i], 1);
    result.lanes[i] = sve_govern(x, 0, args[1].lanes[i], active, inactive.lanes[i]);
  }
  return result;
}

/* The variant is a set of FCMP_ outcomes, and perhaps this. */
enum { OF_MAGNITUDES = 1 << 8 };

static Value compare(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  FloatFormat f;
  if (!floats_format(args[1].type->element, &f) || !floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane a = args[1].lanes[i], b = args[2].lanes[i];
    if (variant & OF_MAGNITUDES) a.bits = float_abs(s, a.bits), b.bits = float_abs(s, b.bits);
    Lane holds = {.bits = floats_compare(s, f, variant, a.bits, b.bits), .poison = smt_or(s, a.poison, b.poison)};
    result.lanes[i] = sve_govern(x, ZEROING, args[0].lanes[i], holds, holds);
  }
  return result;
}

/* The name without ".u", with the type. */
static const char *operation_of(Exec *x, const Inst *call, uint32_t variant) {
  const char *name = call->call->function->intrinsic;
  return arena_printf(x->arena, "%.*s on %s", (int)strlen(name) - (variant & UNDEFINED ? 2 : 0), name,
                      call->call->signature);
}

/* As `arithmetic`, for an unknown function of two lanes. */
static Value unknown_binary(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = exec_new_value(x, call->type);
  const char *name = operation_of(x, call, variant);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane operands = lanes_join(x->smt, (Lane[]){args[1].lanes[i], args[2].lanes[i]}, 2);
    Lane active = lanes_unknown(x, name, lane_width(result), operands, args[0].lanes[i].bits);
    result.lanes[i] = sve_govern(x, variant, args[0].lanes[i], active, args[1].lanes[i]);
  }
  return result;
}

/* As `unary`. A conversion has a predicate lane for each of its wider lanes, and takes or gives the narrower one in the
 * bottom of that, or in the top. One that gives it in the top keeps the bottom. */
enum { FROM_TOP = 1, TO_TOP = 2 };

static Value unknown_unary(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = shape_identity(x, call, args, 0);
  uint32_t count = lane_count(args[1]), given = lane_count(result) / count, taken = lane_count(args[2]) / count;
  if (!given || !taken) return unsupported_type(x, call);
  for (uint32_t i = 0; i < count; i++) {
    Lane predicate = args[1].lanes[i], operand = args[2].lanes[i * taken + (variant & FROM_TOP ? taken - 1 : 0)];
    Lane whole = lanes_unknown(x, operation_of(x, call, 0), given * lane_width(result), operand, predicate.bits);
    for (uint32_t k = variant & TO_TOP ? given - 1 : 0; k < given; k++) {
      Lane part = {.bits = smt_extract(s, whole.bits, k * lane_width(result), lane_width(result)),
                   .poison = whole.poison};
      result.lanes[i * given + k] = sve_govern(x, 0, predicate, part, result.lanes[i * given + k]);
    }
  }
  return result;
}

#define ROUNDED(rounding) (MATH_ROUND | ROUND_##rounding << MATH_ROUNDING_SHIFT)

const Intrinsic sve_float_intrinsics[] = {
    {"llvm.aarch64.sve.fadd", arithmetic, MATH_ADD, false},
    {"llvm.aarch64.sve.fadd.u", arithmetic, MATH_ADD | UNDEFINED, false},
    {"llvm.aarch64.sve.fsub", arithmetic, MATH_SUB, false},
    {"llvm.aarch64.sve.fsub.u", arithmetic, MATH_SUB | UNDEFINED, false},
    {"llvm.aarch64.sve.fmul", arithmetic, MATH_MUL, false},
    {"llvm.aarch64.sve.fmul.u", arithmetic, MATH_MUL | UNDEFINED, false},
    {"llvm.aarch64.sve.fdiv", arithmetic, MATH_DIV, false},
    {"llvm.aarch64.sve.fdiv.u", arithmetic, MATH_DIV | UNDEFINED, false},
    {"llvm.aarch64.sve.fmla", arithmetic, MATH_FMA | ROTATED, false},
    {"llvm.aarch64.sve.fmla.u", arithmetic, MATH_FMA | ROTATED | UNDEFINED, false},
    {"llvm.aarch64.sve.fmls", arithmetic, MATH_FMA | ROTATED | NEGATE_PRODUCT, false},
    {"llvm.aarch64.sve.fmls.u", arithmetic, MATH_FMA | ROTATED | NEGATE_PRODUCT | UNDEFINED, false},
    {"llvm.aarch64.sve.fnmla", arithmetic, MATH_FMA | ROTATED | NEGATE_PRODUCT | NEGATE_ADDEND, false},
    {"llvm.aarch64.sve.fnmla.u", arithmetic, MATH_FMA | ROTATED | NEGATE_PRODUCT | NEGATE_ADDEND | UNDEFINED, false},
    {"llvm.aarch64.sve.fnmls", arithmetic, MATH_FMA | ROTATED | NEGATE_ADDEND, false},
    {"llvm.aarch64.sve.fnmls.u", arithmetic, MATH_FMA | ROTATED | NEGATE_ADDEND | UNDEFINED, false},
    {"llvm.aarch64.sve.fsubr", arithmetic, MATH_SUB | ROTATED, false},
    {"llvm.aarch64.sve.fdivr", arithmetic, MATH_DIV | ROTATED, false},
    {"llvm.aarch64.sve.fmad", arithmetic, MATH_FMA, false},
    {"llvm.aarch64.sve.fmsb", arithmetic, MATH_FMA | NEGATE_PRODUCT, false},
    {"llvm.aarch64.sve.fnmad", arithmetic, MATH_FMA | NEGATE_PRODUCT | NEGATE_ADDEND, false},
    {"llvm.aarch64.sve.fnmsb", arithmetic, MATH_FMA | NEGATE_ADDEND, false},

    {"llvm.aarch64.sve.fabs", unary, MATH_ABS, false},
    {"llvm.aarch64.sve.fneg", unary, MATH_NEG, false},
    {"llvm.aarch64.sve.fsqrt", unary, MATH_SQRT, false},
    {"llvm.aarch64.sve.frinta", unary, ROUNDED(NEAREST_AWAY), false},
    {"llvm.aarch64.sve.frinti", unary, ROUNDED(NEAREST_EVEN), false},
    {"llvm.aarch64.sve.frintn", unary, ROUNDED(NEAREST_EVEN), false},
    {"llvm.aarch64.sve.frintx", unary, ROUNDED(NEAREST_EVEN), false},
    {"llvm.aarch64.sve.frintm", unary, ROUNDED(DOWN), false},
    {"llvm.aarch64.sve.frintp", unary, ROUNDED(UP), false},
    {"llvm.aarch64.sve.frintz", unary, ROUNDED(TO_ZERO), false},

    {"llvm.aarch64.sve.fcmpeq", compare, FCMP_EQUAL, false},
    {"llvm.aarch64.sve.fcmpne", compare, FCMP_LESS | FCMP_GREATER | FCMP_UNORDERED, false},
    {"llvm.aarch64.sve.fcmpgt", compare, FCMP_GREATER, false},
    {"llvm.aarch64.sve.fcmpge", compare, FCMP_GREATER | FCMP_EQUAL, false},
    {"llvm.aarch64.sve.fcmpuo", compare, FCMP_UNORDERED, false},
    {"llvm.aarch64.sve.facgt", compare, FCMP_GREATER | OF_MAGNITUDES, false},
    {"llvm.aarch64.sve.facge", compare, FCMP_GREATER | FCMP_EQUAL | OF_MAGNITUDES, false},

    {"llvm.aarch64.sve.fabd", unknown_binary, 0, true},
    {"llvm.aarch64.sve.fabd.u", unknown_binary, UNDEFINED, true},
    {"llvm.aarch64.sve.fmax", unknown_binary, 0, true},
    {"llvm.aarch64.sve.fmax.u", unknown_binary, UNDEFINED, true},
    {"llvm.aarch64.sve.fmaxnm", unknown_binary, 0, true},
    {"llvm.aarch64.sve.fmaxnm.u", unknown_binary, UNDEFINED, true},
    {"llvm.aarch64.sve.fmin", unknown_binary, 0, true},
    {"llvm.aarch64.sve.fmin.u", unknown_binary, UNDEFINED, true},
    {"llvm.aarch64.sve.fminnm", unknown_binary, 0, true},
    {"llvm.aarch64.sve.fminnm.u", unknown_binary, UNDEFINED, true},
    {"llvm.aarch64.sve.fmulx", unknown_binary, 0, true},
    {"llvm.aarch64.sve.fmulx.u", unknown_binary, UNDEFINED, true},
    {"llvm.aarch64.sve.fscale", unknown_binary, 0, true},

    {"llvm.aarch64.sve.frecpx", unknown_unary, 0, true},
    {"llvm.aarch64.sve.flogb", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvt.bf16f32.v2", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvt.f16f32", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvt.f16f64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvt.f32f16", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvt.f32f64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvt.f64f16", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvt.f64f32", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtx.f32f64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzs", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzs.i32f16", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzs.i32f64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzs.i64f16", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzs.i64f32", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzu", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzu.i32f16", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzu.i32f64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzu.i64f16", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtzu.i64f32", unknown_unary, 0, true},
    {"llvm.aarch64.sve.scvtf", unknown_unary, 0, true},
    {"llvm.aarch64.sve.scvtf.f16i32", unknown_unary, 0, true},
    {"llvm.aarch64.sve.scvtf.f16i64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.scvtf.f32i64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.scvtf.f64i32", unknown_unary, 0, true},
    {"llvm.aarch64.sve.ucvtf", unknown_unary, 0, true},
    {"llvm.aarch64.sve.ucvtf.f16i32", unknown_unary, 0, true},
    {"llvm.aarch64.sve.ucvtf.f16i64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.ucvtf.f32i64", unknown_unary, 0, true},
    {"llvm.aarch64.sve.ucvtf.f64i32", unknown_unary, 0, true},
    {"llvm.aarch64.sve.fcvtlt.f32f16", unknown_unary, FROM_TOP, true},
    {"llvm.aarch64.sve.fcvtlt.f64f32", unknown_unary, FROM_TOP, true},
    {"llvm.aarch64.sve.fcvtnt.bf16f32.v2", unknown_unary, TO_TOP, true},
    {"llvm.aarch64.sve.fcvtnt.f16f32", unknown_unary, TO_TOP, true},
    {"llvm.aarch64.sve.fcvtnt.f32f64", unknown_unary, TO_TOP, true},
    {"llvm.aarch64.sve.fcvtxnt.f32f64", unknown_unary, TO_TOP, true},
    {0},
};
