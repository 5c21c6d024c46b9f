#include "validator/regions/separation.h"

#include "validator/regions/proof.h"

static bool offset_from(Address from, Address to, int64_t *offset) {
  *offset = (int64_t)((uint64_t)to.offset - (uint64_t)from.offset);
  return from.base == to.base && from.terms == to.terms && *offset >= INT32_MIN && *offset <= INT32_MAX;
}

/* The accesses overlap if the distance from the second to the first lies in (-a's size, b's size). */
static bool keeps_apart(Memory *m, const Separation *separation, Location a, Location b) {
  int64_t a_offset, b_offset;
  if (!offset_from(separation->a, address_of(m, a.pointer), &a_offset) ||
      !offset_from(separation->b, address_of(m, b.pointer), &b_offset))
    return false;
  if (a.type->store_size > INT32_MAX || b.type->store_size > INT32_MAX) return false;
  return separation->low <= b_offset - a_offset - (int64_t)a.type->store_size + 1 &&
         b_offset - a_offset + (int64_t)b.type->store_size - 1 <= separation->high;
}

bool separations_keep_apart(Memory *m, const Separation *separations, Location a, Location b) {
  for (const Separation *separation = separations; separation; separation = separation->earlier)
    if (keeps_apart(m, separation, a, b) || keeps_apart(m, separation, b, a)) return true;
  return false;
}

bool step_separate(Proof *p, Goal *goal, Node a, Node b, int32_t low, int32_t high) {
  Graph *g = p->graph;
  const Type *pointer = graph_type(g, a);
  if (goal->is_reduced || low > high || !pointer || pointer->kind != TYPE_POINTER || pointer != graph_type(g, b))
    return false;
  if (pointer->bits != pointer->index_bits || pointer->bits < 32 || pointer->bits > 64) return false;
  if (!goal_shows(p, goal, CLAIM_DEFINED, a) || !goal_shows(p, goal, CLAIM_DEFINED, b)) return false;
  const Type *type = graph_integer_type(g, pointer->bits);
  Node distance =
      graph_binary(g, INST_SUB, graph_cast(g, INST_PTRTOINT, type, a), graph_cast(g, INST_PTRTOINT, type, b));
  Node beyond_low = graph_binary(g, INST_SUB, distance, graph_integer(g, type, (uint64_t)(int64_t)low));
  Node is_outside = graph_compare(g, ICMP_UGT, beyond_low, graph_integer(g, type, (uint64_t)((int64_t)high - low)));
  if (!goal_shows(p, goal, CLAIM_TRUE, is_outside)) return false;
  Separation separation = {address_of(&p->memory, a), address_of(&p->memory, b), low, high,
                           goal->facts ? goal->facts->separations : NULL};
  Claim nothing = {CLAIM_SAFE, graph_integer(g, g->boolean, 1), NO_NODE};
  goal->facts =
      facts_add_separation(&p->lemmas, goal->facts, nothing, arena_copy(p->arena, &separation, sizeof separation));
  return true;
}
