/* A decision diagram of sums and comparisons stays small when bits that meet in a column lie together. So words that
 * meet are lined up in a frame and interleaved, high bits first, which lets each carry build on the one below.
 * Frames that never meet lie apart. What steers the rest comes first: shift counts, flags, addresses. */
#include <stdlib.h>

#include "smt/bits/circuit.h"

/* Union-find: bit 0 of a node is bit `offset` of its parent. */
typedef struct {
  uint32_t parent;
  int64_t offset;
  uint32_t count_bits; /* how many of its low bits are part of a shift count */
  bool address;
} BitAlignment;

typedef enum { TIER_COUNT, TIER_FLAG, TIER_ADDRESS, TIER_DATA } Tier;

typedef struct {
  Tier tier;
  uint32_t frame;
  int64_t column;
  uint32_t gate;
} Rank;

static uint32_t frame_of(BitAlignment *places, uint32_t node, int64_t *offset) {
  for (*offset = 0; places[node].parent; node = places[node].parent) {
    BitAlignment *place = &places[node];
    const BitAlignment *parent = &places[place->parent];
    if (parent->parent) {
      place->offset += parent->offset;
      place->parent = parent->parent;
    }
    *offset += place->offset;
  }
  return node;
}

/* Bit 0 of a meets bit `offset` of b. Where two meetings disagree, the first one stands. */
static void line_up(const Flat *flat, BitAlignment *places, uint32_t a, uint32_t b, int64_t offset) {
  const FlatNode *x = &flat->nodes.items[a], *y = &flat->nodes.items[b];
  if (x->op == OP_CONST || y->op == OP_CONST || x->width == 1 || y->width == 1) return;
  int64_t a_offset, b_offset;
  uint32_t a_frame = frame_of(places, a, &a_offset), b_frame = frame_of(places, b, &b_offset);
  if (a_frame == b_frame) return;
  int64_t distance = b_offset + offset - a_offset;
  BitAlignment *later = &places[a_frame > b_frame ? a_frame : b_frame];
  later->parent = a_frame > b_frame ? b_frame : a_frame;
  later->offset = a_frame > b_frame ? distance : -distance;
}

static bool is_shift(Op op) { return op == OP_SHL || op == OP_LSHR || op == OP_ASHR; }

static void line_up_arguments(const Flat *flat, BitAlignment *places, uint32_t i) {
  const FlatNode *node = &flat->nodes.items[i];
  if (node->op == OP_CONCAT) {
    line_up(flat, places, node->args[0], i, flat_arg_width(flat, node, 1));
    line_up(flat, places, node->args[1], i, 0);
  } else if (node->op == OP_EXTRACT) {
    line_up(flat, places, i, node->args[0], node->aux);
  } else if (node->width == 1 && node->arity == 2) {
    line_up(flat, places, node->args[0], node->args[1], 0);
  } else {
    for (uint32_t k = 0; k < (is_shift(node->op) ? 1 : node->arity); k++)
      line_up(flat, places, node->args[k], i, 0);
  }
}

static void mark_counts(const Flat *flat, BitAlignment *places) {
  for (uint32_t i = flat->nodes.count; --i > 0;) {
    const FlatNode *node = &flat->nodes.items[i];
    for (uint32_t k = 0; k < node->arity; k++) {
      uint32_t bits = node->width > 1 ? places[i].count_bits : 0;
      if (is_shift(node->op) && k == 1) bits = 32 - (uint32_t)__builtin_clz((node->width - 1) | 1);
      if (node->op == OP_CONCAT && k == 0 && bits <= flat_arg_width(flat, node, 1)) bits = 0;
      if (bits > places[node->args[k]].count_bits) places[node->args[k]].count_bits = bits;
    }
  }
}

static int compare_ranks(const void *left, const void *right) {
  const Rank *a = left, *b = right;
  if (a->tier != b->tier) return a->tier < b->tier ? -1 : 1;
  if (a->frame != b->frame) return a->frame < b->frame ? -1 : 1;
  if (a->column != b->column) return a->column > b->column ? -1 : 1;
  return a->gate < b->gate ? -1 : 1;
}

IndexVec circuit_input_order(const Circuit *c) {
  const Flat *flat = c->flat;
  BitAlignment *places = ARENA_ARRAY(flat->arena, BitAlignment, flat->nodes.count);
  int64_t offset;
  for (uint32_t i = 1; i < flat->nodes.count; i++)
    line_up_arguments(flat, places, i);
  mark_counts(flat, places);
  for (uint32_t i = 1; i < flat->nodes.count; i++)
    if (flat->nodes.items[i].op == OP_VAR && smt_var_info(flat->smt, flat->nodes.items[i].term)->hint >= HINT_BLOCK)
      places[frame_of(places, i, &offset)].address = true;

  Rank *ranks = ARENA_ARRAY(flat->arena, Rank, c->inputs.count);
  uint32_t count = 0;
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    if (node->op != OP_VAR) continue;
    uint32_t frame = frame_of(places, i, &offset);
    Tier tier = node->width == 1 ? TIER_FLAG : places[frame].address ? TIER_ADDRESS : TIER_DATA;
    for (uint32_t bit = 0; bit < node->width; bit++) {
      uint32_t gate = lit_gate(c->bits[i][bit]);
      if (c->users[gate] && (!bit || c->bits[i][bit] != c->bits[i][bit - 1]))
        ranks[count++] = (Rank){bit < places[i].count_bits ? TIER_COUNT : tier, frame, offset + bit, gate};
    }
  }
  qsort(ranks, count, sizeof *ranks, compare_ranks);
  IndexVec order = {0};
  for (uint32_t i = 0; i < count; i++)
    VEC_PUSH(flat->arena, &order, ranks[i].gate);
  return order;
}
