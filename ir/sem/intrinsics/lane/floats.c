#include "ir/sem/intrinsics/lane/floats.h"

bool floats_format(const Type *type, FloatFormat *format) {
  const Type *lane = type_scalar(type);
  *format = lane->real == REAL_HALF ? FORMAT_HALF : lane->real == REAL_FLOAT ? FORMAT_SINGLE : FORMAT_DOUBLE;
  return !type->scalable && lane->kind == TYPE_FLOAT && lane->bits == format_width(*format);
}

static bool is_ieee(DenormalMode mode) { return mode.input == DENORMAL_IEEE && mode.output == DENORMAL_IEEE; }

bool floats_are_plain(const Exec *x, const Inst *call) {
  const FunctionAttrs *attrs = &x->function->attrs;
  return !(call->flags & ~(Flags)FLAG_TAIL) && is_ieee(attrs->denormal) && is_ieee(attrs->denormal_f32) &&
         !attrs->fast_math && !(attrs->flags & FN_STRICTFP);
}

Value unsupported_float_mode(Exec *x, const Inst *call) {
  return exec_unsupported(x, "%s outside the default floating-point mode", call->call->function->intrinsic);
}

Term floats_to_int(Smt *s, FloatFormat f, Rounding rounding, Term a, bool sign, Term otherwise) {
  uint32_t width = smt_width(s, otherwise);
  if (rounding != ROUND_TO_ZERO) a = float_round(s, f, rounding, a);
  Term value = float_make(s, (FloatOp){.kind = FLOAT_TO_INT, .format = f, .int_width = width}, a, NO_TERM, NO_TERM);
  return smt_ite(s, float_fits_int(s, f, a, width, sign), value, otherwise);
}
