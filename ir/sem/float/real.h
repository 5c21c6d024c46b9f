/* Rational functions over unknown real numbers, as hash-consed integers.
 *
 * Two expressions get the same number only if they are identical as rational functions, which identity.h decides with
 * exact arithmetic. Identical ones get the same number unless that test runs out of room. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "support/map.h"
#include "support/vec.h"

typedef uint32_t RealExpr;
enum { REAL_ZERO, REAL_ONE };

typedef enum { EXPR_CONSTANT, EXPR_ATOM, EXPR_SUM, EXPR_PRODUCT, EXPR_POWER, EXPR_KIND_COUNT } ExprKind;

/* Operands have smaller numbers than the expression that uses them. */
typedef struct {
  ExprKind kind;
  RealExpr a, b;
  int32_t exponent; /* of a power. If it is negative, the base is not the zero function */
  double value;     /* of a constant */
  bool has_atoms;

  /* The value at one point, modulo a prime. It only selects the expressions that are worth an exact comparison. */
  uint64_t residue;
  RealExpr next; /* the previous one with this residue, plus one */
} ExprNode;

typedef struct RealTable {
  Arena *arena;
  VEC(ExprNode) nodes;
  Map by_parts[EXPR_KIND_COUNT], by_residue; /* numbers, plus one */
} RealTable;

RealTable *real_table_new(Arena *arena);

RealExpr real_constant(RealTable *t, double finite);

/* An unknown, identified by the three numbers. `name` is below 255, and the others are below 2^28. */
RealExpr real_atom(RealTable *t, uint32_t name, uint32_t a, uint32_t b);

RealExpr real_add(RealTable *t, RealExpr a, RealExpr b);
RealExpr real_multiply(RealTable *t, RealExpr a, RealExpr b);
RealExpr real_negate(RealTable *t, RealExpr a);
RealExpr real_power(RealTable *t, RealExpr a, int32_t exponent);
