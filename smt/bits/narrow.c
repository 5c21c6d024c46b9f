/* Words are cut into runs, such that runs which meet are cut alike, and constants are all zeros or all ones in each.
 * A run of any word then holds one of those two values or the run of some variable. Comparisons go run by run, so they
 * come out the same under any map of those values that keeps their order and both ends. With n variables, the numbers
 * up to n + 1 are enough for that, each with its lowest bit repeated. */
#include "smt/bits/narrow.h"

#include "support/util.h"

/* A gap lies below a bit of a word, or above its last. Gaps that must be cut alike form a class, and CUT is the class
 * of those that are cut. */
enum { CUT = 0 };

typedef struct {
  const Flat *flat;
  uint32_t *first; /* by node: its gap below bit 0 */
  uint32_t *parents;
} Gaps;

static const FlatNode *node_at(const Gaps *g, uint32_t node) { return &g->flat->nodes.items[node]; }
static bool is_constant(const Gaps *g, uint32_t node) { return node_at(g, node)->op == OP_CONST; }

static uint32_t class_of(Gaps *g, uint32_t node, uint32_t bit) {
  if (!bit || bit == node_at(g, node)->width) return CUT;
  uint32_t gap = g->first[node] + bit;
  for (; g->parents[gap] != gap; gap = g->parents[gap])
    g->parents[gap] = g->parents[g->parents[gap]];
  return gap;
}

static void cut(Gaps *g, uint32_t node, uint32_t bit) { g->parents[class_of(g, node, bit)] = CUT; }

static void cut_everywhere(Gaps *g, uint32_t node) {
  for (uint32_t bit = 1; bit < node_at(g, node)->width && !is_constant(g, node); bit++)
    cut(g, node, bit);
}

static void cut_like(Gaps *g, uint32_t node, uint32_t low, const uint64_t *constant, uint32_t width) {
  for (uint32_t i = 0; i <= width; i++)
    if (!i || i == width || (constant[i / 64] >> i % 64 ^ constant[(i - 1) / 64] >> (i - 1) % 64) & 1)
      cut(g, node, low + i);
}

/* All of `part` meets the bits of `whole` from `low` on. A constant serves many words that have nothing to do with
 * each other, so it joins no class. */
static void meet(Gaps *g, uint32_t part, uint32_t whole, uint32_t low) {
  uint32_t width = node_at(g, part)->width;
  if (is_constant(g, part)) {
    cut_like(g, whole, low, smt_const_words(g->flat->smt, node_at(g, part)->term), width);
    return;
  }
  for (uint32_t i = 0; i <= width; i++) {
    uint32_t a = class_of(g, part, i), b = class_of(g, whole, low + i);
    g->parents[max_u32(a, b)] = min_u32(a, b);
  }
}

static bool get_constant(const Gaps *g, uint32_t node, uint64_t *value) {
  return node_at(g, node)->width <= 64 && smt_get_u64(g->flat->smt, node_at(g, node)->term, value);
}

/* x + k < c compares x with -k and with c - k. So does c < x + k. */
static bool meet_interval(Gaps *g, uint32_t sum, uint32_t bound) {
  const FlatNode *node = node_at(g, sum);
  uint64_t k, c;
  if (node->op != OP_ADD || !get_constant(g, node->args[1], &k) || !get_constant(g, bound, &c)) return false;
  cut_like(g, node->args[0], 0, &(uint64_t){-k}, node->width);
  cut_like(g, node->args[0], 0, &(uint64_t){c - k}, node->width);
  return true;
}

/* False if the node does more with its arguments than to move, select or compare them. */
static bool meet_arguments(Gaps *g, uint32_t i) {
  const FlatNode *node = node_at(g, i);
  uint32_t a = node->args[0], b = node->args[1];
  switch (node->op) {
  case OP_CONST:
  case OP_VAR: return true;
  case OP_CONCAT:
    meet(g, a, i, node_at(g, b)->width);
    meet(g, b, i, 0);
    return true;
  case OP_EXTRACT: meet(g, i, a, node->aux); return !is_constant(g, a);
  case OP_ITE:
    meet(g, b, i, 0);
    meet(g, node->args[2], i, 0);
    return true;
  case OP_EQ:
  case OP_ULT:
  case OP_SLT:
    if (is_constant(g, b)) a = b, b = node->args[0];
    meet(g, a, b, 0);
    if (node->op == OP_SLT) cut(g, b, node_at(g, b)->width - 1);
    return true;
  default: return false;
  }
}

/* Users come first, so that a sum is known to matter, or to be read by nothing but tests of intervals. */
static void cut_words(Gaps *g) {
  bool *read = ARENA_ARRAY(g->flat->arena, bool, g->flat->nodes.count);
  VEC_EACH (root, &g->flat->roots)
    read[*root] = true;
  for (uint32_t i = g->flat->nodes.count; --i > 0;) {
    const FlatNode *node = node_at(g, i);
    if (!read[i]) continue;
    uint32_t side = node->op == OP_ULT && is_constant(g, node->args[0]);
    if (node->op == OP_ULT && meet_interval(g, node->args[side], node->args[1 - side])) {
      read[node_at(g, node->args[side])->args[0]] = true;
      continue;
    }
    bool computes = !meet_arguments(g, i);
    if (computes) cut_everywhere(g, i);
    for (uint32_t k = 0; k < node->arity; k++) {
      read[node->args[k]] = true;
      if (computes) cut_everywhere(g, node->args[k]);
    }
  }
}

static bool *repeats_of(Gaps *g, uint32_t var, const uint32_t *members) {
  uint32_t width = node_at(g, var)->width;
  bool *repeats = ARENA_ARRAY(g->flat->arena, bool, width);
  for (uint32_t low = 0, high = 1; low < width; low = high++) {
    while (class_of(g, var, high) != CUT)
      high++;
    uint32_t kept = 32 - (uint32_t)__builtin_clz(members[class_of(g, var, low + 1)] + 1);
    for (uint32_t bit = low + 1; bit + kept <= high; bit++)
      repeats[bit] = true;
  }
  return repeats;
}

bool **narrow_variables(const Flat *flat) {
  uint32_t count = flat->nodes.count, gaps = 1;
  Gaps g = {flat, ARENA_ARRAY(flat->arena, uint32_t, count), NULL};
  for (uint32_t i = 1; i < count; i++) {
    g.first[i] = gaps - 1;
    gaps += node_at(&g, i)->width - 1;
  }
  g.parents = ARENA_ARRAY(flat->arena, uint32_t, gaps);
  for (uint32_t gap = 0; gap < gaps; gap++)
    g.parents[gap] = gap;
  cut_words(&g);

  uint32_t *members = ARENA_ARRAY(flat->arena, uint32_t, gaps); /* by class: how many runs of variables have it */
  for (uint32_t i = 1; i < count; i++)
    for (uint32_t bit = 1; node_at(&g, i)->op == OP_VAR && bit < node_at(&g, i)->width; bit++)
      members[class_of(&g, i, bit)]++;
  bool **repeats = ARENA_ARRAY(flat->arena, bool *, count);
  for (uint32_t i = 1; i < count; i++)
    if (node_at(&g, i)->op == OP_VAR) repeats[i] = repeats_of(&g, i, members);
  return repeats;
}
