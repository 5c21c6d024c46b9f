#include "smt/float/special.h"

#include "smt/float/build.h"

typedef struct {
  Term sign, nan, infinite, zero;
} Class;

static Class classify(Smt *s, FloatFormat f, Term a) {
  return (Class){smt_sign(s, a), float_is_nan(s, f, a), float_is_infinite(s, f, a), float_is_zero(s, f, a)};
}

/* In these, a NaN overrules an infinity, and both overrule a zero. */

static Class product(Smt *s, Class a, Class b) {
  Term invalid = smt_or(s, smt_and(s, a.infinite, b.zero), smt_and(s, a.zero, b.infinite));
  return (Class){smt_xor(s, a.sign, b.sign), smt_or(s, smt_or(s, a.nan, b.nan), invalid),
                 smt_or(s, a.infinite, b.infinite), smt_or(s, a.zero, b.zero)};
}

static Class sum(Smt *s, Class a, Class b) {
  Term invalid = smt_and(s, smt_and(s, a.infinite, b.infinite), smt_xor(s, a.sign, b.sign));
  Term nan = smt_or(s, smt_or(s, a.nan, b.nan), invalid);
  return (Class){smt_and(s, smt_not(s, nan), smt_ite(s, a.infinite, a.sign, b.sign)), nan,
                 smt_or(s, a.infinite, b.infinite), smt_bool(s, false)};
}

static Class result_class(Smt *s, FloatOp op, Term a, Term b, Term c) {
  Term no = smt_bool(s, false);
  if (float_takes_int(op)) return (Class){no, no, no, smt_is_zero(s, a)};
  Class x = classify(s, op.from, a), y = b && op.kind != FLOAT_SCALE ? classify(s, op.from, b) : x;
  switch (op.kind) {
  case FLOAT_ADD: return sum(s, x, y);
  case FLOAT_MUL: return product(s, x, y);
  case FLOAT_DIV: return product(s, x, (Class){y.sign, y.nan, y.zero, y.infinite});
  case FLOAT_FMA: return sum(s, product(s, x, y), classify(s, op.from, c));
  case FLOAT_REM: return (Class){x.sign, smt_or(s, smt_or(s, x.nan, x.infinite), smt_or(s, y.nan, y.zero)), no, x.zero};
  case FLOAT_SQRT:
    return (Class){smt_and(s, x.sign, x.zero), smt_or(s, x.nan, smt_and(s, x.sign, smt_not(s, x.zero))), x.infinite,
                   x.zero};
  default: return x;
  }
}

Special float_special(Smt *s, FloatOp op, Term a, Term b, Term c) {
  Class r = result_class(s, op, a, b, c);
  Term size = smt_ite(s, r.nan, float_nan(s, op.format),
                      smt_ite(s, r.infinite, float_infinity(s, op.format), smt_zero(s, format_width(op.format))));
  return (Special){smt_or(s, smt_or(s, r.nan, r.infinite), r.zero), float_with_sign(s, size, r.sign), r.nan};
}
