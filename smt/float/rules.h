/* The rewrite rules for OP_FLOAT. Each gives a term with exactly the same bits, NaNs included, or NO_TERM. */
#pragma once

#include "smt/float/build.h"

typedef struct {
  Smt *s;
  FloatOp op;
  Term a, b, c;
} FloatNode;

#define RULE(name, kinds) Term float_rule_##name(const FloatNode *n);
#include "smt/float/rules.def"
#undef RULE

typedef struct {
  const char *name;
  uint32_t kinds; /* a bit for each FloatKind that it is tried on */
  Term (*apply)(const FloatNode *n);
} FloatRule;

/* In the order in which they are tried. A NULL name ends the table. */
extern const FloatRule float_rules[];

/* `value`, with the plain NaN of this sign in place of any NaN. */
Term float_plain_nan(const FloatNode *n, Term value, Term sign);

/* The node's operation on other arguments. */
static inline Term float_redo(const FloatNode *n, Term a, Term b, Term c) { return float_make(n->s, n->op, a, b, c); }
