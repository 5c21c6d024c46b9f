/* What the floating-point instructions of all targets share. They run in the default environment. */
#pragma once

#include "ir/sem/intrinsics/lane/shapes.h"
#include "smt/float/build.h"

/* Whether the lanes are halves, floats or doubles, and which. */
bool floats_format(const Type *type, FloatFormat *format);

/* Whether the function has IEEE denormals and leaves the environment alone; and the call has no fast-math flag. */
bool floats_are_default(const Exec *x);
bool floats_are_plain(const Exec *x, const Inst *call);
Value unsupported_float_mode(Exec *x, const Inst *call);

/* `a` rounded to an integer of `width` bits, or `otherwise` if it is a NaN or out of range. */
Term floats_to_int(Smt *s, FloatFormat f, Rounding rounding, Term a, bool sign, Term otherwise);

/* Whether the comparison has one of these FCMP_ outcomes. */
Term floats_compare(Smt *s, FloatFormat f, uint32_t outcomes, Term a, Term b);

/* An operation of ir/sem/float/math.h on lanes of `type`, with the call's flags and the scalar of its result type. */
Lane floats_compute(Exec *x, const Inst *call, uint32_t variant, const Type *type, const Lane *operands,
                    uint32_t count);
