/* Floats and float operations for tests, drawn from a seed. */
#pragma once

#include "smt/float/build.h"
#include "support/hash.h"

/* So small that random operands meet every corner. The wide one is wide enough for double rounding to be safe. */
#define FORMAT_TINY ((FloatFormat){3, 2})
#define FORMAT_SMALL ((FloatFormat){4, 3})
#define FORMAT_WIDE ((FloatFormat){6, 9})

/* A constant that is often a special value, next to one, or of few digits. */
Term draw_float(Smt *s, Random *random, FloatFormat f);
Term draw_integer(Smt *s, Random *random, uint32_t width);

/* The width of argument i, or 0 past the last; and a constant for it. */
uint32_t argument_width(FloatOp op, uint32_t i);
bool argument_is_float(FloatOp op, uint32_t i);
Term draw_argument(Smt *s, Random *random, FloatOp op, uint32_t i);
