#include "ir/sem/float/real.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "ir/sem/float/identity.h"
#include "support/hash.h"
#include "support/util.h"

#define PRIME (UINT64_MAX - 58)

enum { PART_BITS = 28, NAME_OF_INVERSE = 255 };

static uint64_t residue_sum(uint64_t a, uint64_t b) { return (uint64_t)(((unsigned __int128)a + b) % PRIME); }
static uint64_t residue_product(uint64_t a, uint64_t b) { return (uint64_t)((unsigned __int128)a * b % PRIME); }

static uint64_t residue_power(uint64_t a, int64_t exponent) {
  uint64_t result = 1;
  for (uint64_t rest = exponent < 0 ? PRIME - 1 + (uint64_t)exponent : (uint64_t)exponent; rest; rest /= 2) {
    if (rest & 1) result = residue_product(result, a);
    a = residue_product(a, a);
  }
  return result;
}

static uint64_t residue_of_double(double value) {
  int exponent;
  uint64_t digits = (uint64_t)ldexp(frexp(fabs(value), &exponent), 53);
  uint64_t size = residue_product(digits, residue_power(2, exponent - 53));
  return value < 0 ? PRIME - size : size;
}

static uint64_t residue_of(const RealTable *t, const ExprNode *node, uint64_t key) {
  const ExprNode *nodes = t->nodes.items;
  switch (node->kind) {
  case EXPR_CONSTANT: return residue_of_double(node->value);
  case EXPR_SUM: return residue_sum(nodes[node->a].residue, nodes[node->b].residue);
  case EXPR_PRODUCT: return residue_product(nodes[node->a].residue, nodes[node->b].residue);
  case EXPR_POWER: return residue_power(nodes[node->a].residue, node->exponent);
  default: return hash_add(EXPR_ATOM, key) % PRIME;
  }
}

/* `key` identifies the node among those of its kind. */
static RealExpr intern(RealTable *t, ExprNode node, uint64_t key) {
  uint64_t known = map_get(&t->by_parts[node.kind], key);
  if (known) return (RealExpr)known - 1;

  node.residue = residue_of(t, &node, key);
  node.next = (RealExpr)map_get(&t->by_residue, node.residue);
  RealExpr result = t->nodes.count;
  assert(result < 1 << PART_BITS);
  VEC_PUSH(t->arena, &t->nodes, node);

  RealExpr same = node.next;
  while (same && !identity_holds(t, result, same - 1))
    same = t->nodes.items[same - 1].next;
  if (same) {
    t->nodes.count--;
    result = same - 1;
  } else {
    map_put(t->arena, &t->by_residue, node.residue, result + 1);
  }
  map_put(t->arena, &t->by_parts[node.kind], key, result + 1);
  return result;
}

RealExpr real_constant(RealTable *t, double finite) {
  assert(isfinite(finite));
  uint64_t bits;
  memcpy(&bits, &finite, sizeof bits);
  return intern(t, (ExprNode){.kind = EXPR_CONSTANT, .value = finite}, bits);
}

RealTable *real_table_new(Arena *arena) {
  RealTable *t = ARENA_NEW(arena, RealTable);
  t->arena = arena;
  real_constant(t, REAL_ZERO);
  real_constant(t, REAL_ONE);
  return t;
}

RealExpr real_atom(RealTable *t, uint32_t name, uint32_t a, uint32_t b) {
  assert(name <= NAME_OF_INVERSE && a < 1 << PART_BITS && b < 1 << PART_BITS);
  uint64_t key = ((uint64_t)name << PART_BITS | a) << PART_BITS | b;
  return intern(t, (ExprNode){.kind = EXPR_ATOM, .has_atoms = true}, key);
}

static RealExpr commutative(RealTable *t, ExprKind kind, RealExpr a, RealExpr b) {
  ExprNode node = {.kind = kind, .a = min_u32(a, b), .b = max_u32(a, b)};
  node.has_atoms = t->nodes.items[a].has_atoms || t->nodes.items[b].has_atoms;
  return intern(t, node, (uint64_t)node.a << 32 | node.b);
}

RealExpr real_add(RealTable *t, RealExpr a, RealExpr b) {
  if (a == REAL_ZERO) return b;
  return b == REAL_ZERO ? a : commutative(t, EXPR_SUM, a, b);
}

RealExpr real_multiply(RealTable *t, RealExpr a, RealExpr b) {
  if (a == REAL_ZERO || b == REAL_ONE) return a;
  return b == REAL_ZERO || a == REAL_ONE ? b : commutative(t, EXPR_PRODUCT, a, b);
}

RealExpr real_negate(RealTable *t, RealExpr a) { return real_multiply(t, a, real_constant(t, -1)); }

RealExpr real_power(RealTable *t, RealExpr a, int32_t exponent) {
  if (exponent == 0) return REAL_ONE;
  /* Only a residue other than 0 shows that the base is not the zero function. Otherwise nothing is known of 1 / a. */
  if (exponent < 0 && !t->nodes.items[a].residue) {
    a = real_atom(t, NAME_OF_INVERSE, a, 0);
    exponent = -exponent;
  }
  if (exponent == 1 || a == REAL_ZERO || a == REAL_ONE) return a;
  ExprNode node = {.kind = EXPR_POWER, .a = a, .exponent = exponent, .has_atoms = t->nodes.items[a].has_atoms};
  return intern(t, node, (uint64_t)a << 32 | (uint32_t)exponent);
}
