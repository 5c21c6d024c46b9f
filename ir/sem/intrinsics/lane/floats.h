/* What the floating-point instructions of all targets share. They run in the default environment, and give exactly
 * the processor's bits. */
#pragma once

#include "ir/sem/intrinsics/lane/shapes.h"
#include "smt/float/build.h"

/* Whether the lanes are halves, floats or doubles, and which. */
bool floats_format(const Type *type, FloatFormat *format);

/* Whether the call has no fast-math flag, in a function with IEEE denormals that leaves the environment alone. */
bool floats_are_plain(const Exec *x, const Inst *call);
Value unsupported_float_mode(Exec *x, const Inst *call);

/* `a` rounded to an integer of `width` bits, or `otherwise` if it is a NaN or out of range. */
Term floats_to_int(Smt *s, FloatFormat f, Rounding rounding, Term a, bool sign, Term otherwise);
