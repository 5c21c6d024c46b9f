#include "smt/float/build.h"

/* a + b  ==>  b + a, for the order in which the terms were made; the same for a product */
Term float_rewrite(Smt *s, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  FloatKind kind = float_op(aux).kind;
  bool commutes = kind == FLOAT_ADD || kind == FLOAT_MUL || kind == FLOAT_FMA;
  return commutes && a > b ? smt_make(s, OP_FLOAT, width, aux, b, a, c) : NO_TERM;
}
