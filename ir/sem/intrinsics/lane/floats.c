#include "ir/sem/intrinsics/lane/floats.h"

#include "ir/sem/float/math.h"

bool floats_format(const Type *type, FloatFormat *format) {
  const Type *lane = type_scalar(type);
  *format = lane->real == REAL_HALF ? FORMAT_HALF : lane->real == REAL_FLOAT ? FORMAT_SINGLE : FORMAT_DOUBLE;
  return !type->scalable && lane->kind == TYPE_FLOAT && lane->bits == format_width(*format);
}

static bool is_ieee(DenormalMode mode) { return mode.input == DENORMAL_IEEE && mode.output == DENORMAL_IEEE; }

bool floats_are_default(const Exec *x) {
  const FunctionAttrs *attrs = &x->function->attrs;
  return is_ieee(attrs->denormal) && is_ieee(attrs->denormal_f32) && !attrs->fast_math && !(attrs->flags & FN_STRICTFP);
}

bool floats_are_plain(const Exec *x, const Inst *call) {
  return !(call->flags & ~(Flags)FLAG_TAIL) && floats_are_default(x);
}

Value unsupported_float_mode(Exec *x, const Inst *call) {
  return intrinsic_decline(x, call, "outside the default floating-point mode");
}

Term floats_to_int(Smt *s, FloatFormat f, Rounding rounding, Term a, bool sign, Term otherwise) {
  uint32_t width = smt_width(s, otherwise);
  if (rounding != ROUND_TO_ZERO) a = float_round(s, f, rounding, a);
  Term value = float_make(s, (FloatOp){.kind = FLOAT_TO_INT, .format = f, .int_width = width}, a, NO_TERM, NO_TERM);
  return smt_ite(s, float_fits_int(s, f, a, width, sign), value, otherwise);
}

Term floats_compare(Smt *s, FloatFormat f, uint32_t outcomes, Term a, Term b) {
  Term holds = smt_bool(s, false);
  if (outcomes & FCMP_EQUAL) holds = smt_or(s, holds, float_equal(s, f, a, b));
  if (outcomes & FCMP_GREATER) holds = smt_or(s, holds, float_less(s, f, b, a));
  if (outcomes & FCMP_LESS) holds = smt_or(s, holds, float_less(s, f, a, b));
  if (outcomes & FCMP_UNORDERED) holds = smt_or(s, holds, float_unordered(s, f, a, b));
  return holds;
}

Lane floats_compute(Exec *x, const Inst *call, uint32_t variant, const Type *type, const Lane *operands,
                    uint32_t count) {
  MathCall math = {.inst = call, .variant = variant, .count = count, .result = type_scalar(call->type)};
  for (uint32_t k = 0; k < count; k++) {
    math.types[k] = type;
    math.lanes[k] = operands[k];
  }
  return math_lane(x, &math);
}
