/* Bytes can share an undef, as the two of `sext i1 undef to i16` do, and a copy keeps that. In pieces they would vary
 * independently, and the source could do more than it can. That shows only where pieces are read together again.
 *
 * So an alloca's slices may be given pieces that share an undef, or be read together, but not both. All allocas between
 * which slices are copied together count as one. */
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

enum { MAY_SHARE = 1, IS_JOINED = 2, IS_LINKED = 4 };
enum { ALL_LINKED = NO_NODE }; /* the key for the allocas that count as one */

static bool note(Proof *p, Node alloca, uint64_t flags) {
  flags |= map_get(&p->shared_undef, alloca);
  if (flags & IS_LINKED) flags |= map_get(&p->shared_undef, ALL_LINKED);
  if (flags & MAY_SHARE && flags & IS_JOINED) return false;
  map_put(p->arena, &p->shared_undef, alloca, flags);
  if (flags & IS_LINKED) map_put(p->arena, &p->shared_undef, ALL_LINKED, flags);
  return true;
}

static bool is_copy(const Inst *inst) { return inst_bulk_kind(inst, &(uint64_t){0}) == BULK_COPY; }

/* The source's load or copy reads more bytes than that at once. */
static bool reads_more_than(const Goal *goal, uint64_t size) {
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  uint64_t length;
  return (inst_bulk_kind(inst, &length) ? length : inst->type->store_size) > size;
}

static bool copies_between_slices(Proof *p, const Goal *goal) {
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  if (!is_copy(inst)) return false;
  Node to = goal_operand(p, goal, SIDE_SOURCE, inst->operands[0]);
  Node from = goal_operand(p, goal, SIDE_SOURCE, inst->operands[1]);
  return to && from && graph_at(p->graph, to)->is_private && graph_at(p->graph, from)->is_private;
}

/* What the slices hold by now plays no part, since each may have been refined by itself. */
bool shared_undef_allows_load(Proof *p, const Goal *goal, Node alloca, const NodeVec *slices, uint64_t size) {
  if (slices->count > 1 && !note(p, alloca, IS_JOINED)) return false;
  return !reads_more_than(goal, size) || note(p, alloca, copies_between_slices(p, goal) ? IS_LINKED : IS_JOINED);
}

bool shared_undef_allows_store(Proof *p, const Goal *goal, Node alloca, Node value, bool is_taken_apart) {
  if (!is_copy(goal->sides[SIDE_SOURCE].at)) return true;
  bool is_part = reads_more_than(goal, graph_type(p->graph, value)->store_size);
  bool is_linked = is_part && copies_between_slices(p, goal);
  if (is_linked && !note(p, alloca, IS_LINKED)) return false;
  bool is_split = is_taken_apart || (is_part && !is_linked);
  return !is_split || value_has_whole_bytes(&p->lemmas, goal->facts, value) || note(p, alloca, MAY_SHARE);
}

bool shared_undef_allows_copy(Proof *p, const Goal *goal, const NodeVec *pieces) {
  const Inst *copy = goal->sides[SIDE_SOURCE].at;
  for (uint32_t i = 0; i < 2; i++) {
    Node pointer = goal_operand(p, goal, SIDE_SOURCE, copy->operands[i]);
    if (pointer && graph_at(p->graph, pointer)->is_private) return true;
  }
  uint32_t sharing = 0;
  VEC_EACH (piece, pieces)
    sharing += !value_has_whole_bytes(&p->lemmas, goal->facts, *piece);
  return sharing <= 1;
}
