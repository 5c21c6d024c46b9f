/* The floating-point intrinsics and library functions, by name. */
#include <string.h>

#include "ir/sem/float/exceptions.h"

static Value is_fpclass(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  uint64_t mask = 0;
  smt_get_u64(x->smt, args[1].lanes[0].bits, &mask);
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < call->type->lane_count; i++) {
    result.lanes[i].bits = sem_float_in_class(x, args[0].type, args[0].lanes[i].bits, (uint32_t)mask);
    result.lanes[i].poison = args[0].lanes[i].poison;
  }
  return result;
}

/* LangRef, 'llvm.vector.reduce.fadd': in order, from the start value if there is one. */
static Value reduce(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = exec_new_value(x, call->type), vector = args[call->operand_count - 1];
  if (!math_supported(x, call)) return result;
  const Type *type = call->type;
  MathCall step = {call, variant, 2, type, {type, type}, {args[0].lanes[0]}, {NULL}};
  for (uint32_t i = call->operand_count == 1; i < vector.type->lane_count; i++) {
    step.lanes[1] = vector.lanes[i];
    step.lanes[0] = math_lane(x, &step);
  }
  result.lanes[0] = step.lanes[0];
  return result;
}

/* LangRef, 'llvm.frexp'. The exponent of an infinity or a NaN is unspecified. */
static void split_exponent(Exec *x, MathCall call, const Type *exponent_type, Lane results[2]) {
  Smt *s = x->smt;
  Calc c = calc_begin(x, &call);
  Term a = c.args[0], exponent, fraction = float_split(s, c.format, a, &exponent);
  Term zero = float_is_zero(s, c.format, a), finite = float_is_finite(s, c.format, a);
  exponent = smt_ite(s, zero, smt_zero(s, exponent_type->bits), smt_resize(s, exponent, exponent_type->bits, true));
  if (!smt_is_true(s, finite)) exponent = smt_ite(s, finite, exponent, exec_choose(x, exponent_type->bits, "exponent"));
  results[0] = calc_float_result(&c, smt_ite(s, smt_and(s, finite, smt_not(s, zero)), fraction, a));
  results[1] = calc_int_result(&c, exponent);
  exceptions_raise(&c, a, c.poison);
}

/* LangRef, 'llvm.modf' */
static void split_point(Exec *x, MathCall call, Lane results[2]) {
  Smt *s = x->smt;
  Calc c = calc_begin(x, &call), other = c;
  Term a = c.args[0], whole = float_round(s, c.format, ROUND_TO_ZERO, a);
  Term rest = smt_ite(s, float_is_infinite(s, c.format, a), smt_zero(s, format_width(c.format)),
                      float_binary(s, FLOAT_ADD, c.format, a, float_neg(s, whole)));
  results[0] = calc_float_result(&c, float_with_sign(s, rest, smt_sign(s, a)));
  results[1] = calc_float_result(&other, whole);
  exceptions_raise(&c, a, c.poison);
}

enum { TWO_FREXP, TWO_MODF, TWO_SINCOS, TWO_SINCOSPI };

/* The intrinsics that give a pair of values. */
static Value two_results(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = exec_new_value(x, call->type);
  uint32_t count = args[0].type->lane_count;
  for (uint32_t i = 0; i < count && math_supported(x, call); i++) {
    MathCall lane = math_call(call, args, MATH_CANONICALIZE, i);
    Lane pair[2];
    lane.operands[0] = NULL;
    if (variant == TWO_FREXP) split_exponent(x, lane, call->type->lanes[count].type, pair);
    if (variant == TWO_MODF) split_point(x, lane, pair);
    for (uint32_t k = 0; k < 2; k++) {
      lane.variant = (variant == TWO_SINCOS ? MATH_SIN : MATH_SINPI) + k;
      result.lanes[k * count + i] = variant >= TWO_SINCOS ? math_lane(x, &lane) : pair[k];
    }
  }
  return result;
}

#define ROUNDING(op, rounding) (MATH_##op | ROUND_##rounding << MATH_ROUNDING_SHIFT)
#define ROW(name, variant)                                                                                             \
  {name, math_lanewise, variant, ((variant)&MATH_OP_MASK) >= MATH_POW && ((variant)&MATH_OP_MASK) < MATH_REM},

/* Each list takes the rows of names.def that it has. */
#define NO_ROW(name, variant)
#define INTRINSIC_ROW(name, variant) ROW("llvm." name, variant)
#define CONSTRAINED_ROW(name, variant) ROW("llvm.experimental.constrained." name, (variant) | MATH_QUIETS)

const Intrinsic float_intrinsics[] = {
#define INTRINSIC INTRINSIC_ROW
#define CONSTRAINED NO_ROW
#define LIBRARY NO_ROW
#include "ir/sem/float/names.def"
    {"llvm.is.fpclass", is_fpclass, 0, false},
    {"llvm.frexp", two_results, TWO_FREXP, false},
    {"llvm.modf", two_results, TWO_MODF, false},
    {"llvm.sincos", two_results, TWO_SINCOS, true},
    {"llvm.sincospi", two_results, TWO_SINCOSPI, true},
    {"llvm.vector.reduce.fadd", reduce, MATH_ADD, false},
    {"llvm.vector.reduce.fmul", reduce, MATH_MUL, false},
    {"llvm.vector.reduce.fmin", reduce, MATH_MINNUM, false},
    {"llvm.vector.reduce.fmax", reduce, MATH_MINNUM | MATH_MAX, false},
    {"llvm.vector.reduce.fminimum", reduce, MATH_MINIMUM, false},
    {"llvm.vector.reduce.fmaximum", reduce, MATH_MINIMUM | MATH_MAX, false},
    {NULL, NULL, 0, false}};

const Intrinsic constrained_intrinsics[] = {
#define INTRINSIC NO_ROW
#define CONSTRAINED CONSTRAINED_ROW
#define LIBRARY NO_ROW
#include "ir/sem/float/names.def"
    {NULL, NULL, 0, false}};

static const Intrinsic library[] = {
#define INTRINSIC NO_ROW
#define CONSTRAINED NO_ROW
#define LIBRARY ROW
#include "ir/sem/float/names.def"
    {"__sincospi_stret", two_results, TWO_SINCOSPI, true},
    {"__sincospif_stret", two_results, TWO_SINCOSPI, true},
    {NULL, NULL, 0, false}};

const Intrinsic *sem_float_libcall(const char *name) {
  for (const Intrinsic *function = library; function->name; function++) {
    size_t length = strlen(function->name);
    if (strncmp(name, function->name, length) != 0) continue;
    if (!name[length] || !strcmp(name + length, "f") || !strcmp(name + length, "l")) return function;
  }
  return NULL;
}
