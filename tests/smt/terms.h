/* Terms for tests: read from s-expressions, or drawn from a seed. */
#pragma once

#include "smt/term.h"
#include "support/hash.h"

/* Variables by name and width, so that several terms can share them. Set `smt` and `width`; the rest starts zeroed. */
typedef struct {
  Smt *smt;
  uint32_t width; /* of a leaf that states none */
  Map by_name;
  TermVec vars; /* in order of first use */
} TermScope;

/* The variable of that name and width. Its kind goes by the name's start: sc_ source choice, su_ source undef,
 * tc_ target choice, tu_ target undef, probe_; any other is an input. */
Term scope_var(TermScope *scope, const char *name, uint32_t width);

/* Reads a term such as "(ult (add x 1) (zext w y:4))". Bad text fails an assertion.
 *   leaves      a name, or a number (-1, 0xff), or min, max, true, false; each may end in :WIDTH.
 *               p, q and r are truth values, and other leaves have the scope's width
 *   widths      a number, or w (the scope's), 2w, w+1, w-1, 2w-1 and so on; such a formula is also a number
 *   operations  the Ops in lower case, neg, ne, ule, sle, implies, uaddo, saddo, usubo, ssubo; two-place ones take more
 *               (extract LOW WIDTH x), (trunc WIDTH x), (zext WIDTH x), (sext WIDTH x), (sign x)
 *               (f x), (g x y), (h x y z): unknown functions with results of the scope's width */
Term term_parse(TermScope *scope, const char *text);

/* A term of every operation but OP_APPLY and OP_FLOAT over the scope's variables, of which there must be one at least.
 * What is drawn depends only on the stream and the variables' widths, so two contexts can build the same term. */
Term term_random(TermScope *scope, Random *random, uint32_t width, uint32_t depth);
