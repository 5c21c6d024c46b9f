/* Normal forms, made while terms are built. */
#pragma once

#include "smt/term/store.h"

Rewriter *rewriter_new(Smt *s);

/* From now on, float arithmetic only has its operands put in order. */
void rewriter_keep_floats(Rewriter *r);

/* The normal form of an operation whose arguments are in normal form, and not all constants. */
Term rewrite(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c);
