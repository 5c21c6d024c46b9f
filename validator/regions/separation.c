#include "validator/regions/separation.h"

#include "validator/regions/proof.h"

/* ---- Using them ---- */

static bool offset_from(Memory *m, Address from, Location location, int64_t *offset) {
  Address to = address_of(m, location.pointer);
  *offset = (int64_t)((uint64_t)to.offset - (uint64_t)from.offset);
  return from.base == to.base && from.terms == to.terms && *offset >= INT32_MIN && *offset <= INT32_MAX &&
         location.type->store_size <= INT32_MAX;
}

static bool lies_in(Memory *m, const Separation *separation, Location location) {
  int64_t offset;
  return offset_from(m, separation->a, location, &offset) && separation->low <= offset &&
         offset + (int64_t)location.type->store_size - 1 <= separation->high;
}

bool separations_place(Memory *m, const Separation *separations, Location location, SeparationKind kind,
                       uint32_t scope) {
  for (const Separation *separation = separations; separation; separation = separation->earlier)
    if (separation->kind == kind && separation->scope == scope && lies_in(m, separation, location)) return true;
  return false;
}

/* The accesses overlap if the distance from the second to the first lies in (-a's size, b's size). */
static bool rules_out_distance(Memory *m, const Separation *separation, Location a, Location b) {
  int64_t a_offset, b_offset;
  return offset_from(m, separation->a, a, &a_offset) && offset_from(m, separation->b, b, &b_offset) &&
         separation->low <= b_offset - a_offset - (int64_t)a.type->store_size + 1 &&
         b_offset - a_offset + (int64_t)b.type->store_size - 1 <= separation->high;
}

static bool keeps_apart(Memory *m, const Separation *all, const Separation *separation, Location a, Location b) {
  if (separation->kind == SEPARATION_DISTANCE) return rules_out_distance(m, separation, a, b);
  return separation->kind == SEPARATION_INSIDE && lies_in(m, separation, a) &&
         separations_place(m, all, b, SEPARATION_OUTSIDE, separation->scope);
}

bool separations_keep_apart(Memory *m, const Separation *separations, Location a, Location b) {
  for (const Separation *separation = separations; separation; separation = separation->earlier)
    if (keeps_apart(m, separations, separation, a, b) || keeps_apart(m, separations, separation, b, a)) return true;
  return false;
}

/* ---- Showing them ---- */

/* NO_NODE unless it is a defined pointer whose address is a plain number. */
static Node address_number(Proof *p, const Goal *goal, Node pointer) {
  const Type *type = graph_type(p->graph, pointer);
  if (!type || type->kind != TYPE_POINTER || type->address_space || type->bits != type->index_bits) return NO_NODE;
  if (type->bits < 32 || type->bits > 64 || !goal_shows(p, goal, CLAIM_DEFINED, pointer)) return NO_NODE;
  return graph_cast(p->graph, INST_PTRTOINT, graph_integer_type(p->graph, type->bits), pointer);
}

static Node number_like(Graph *g, Node other, int64_t value) {
  return graph_integer(g, graph_type(g, other), (uint64_t)value);
}

static bool add_if_true(Proof *p, Goal *goal, Node condition, Separation separation) {
  if (goal->is_reduced || separation.low > separation.high || !goal_shows(p, goal, CLAIM_TRUE, condition)) return false;
  separation.earlier = goal->facts ? goal->facts->separations : NULL;
  goal->facts = facts_add_separation(&p->lemmas, goal->facts, arena_copy(p->arena, &separation, sizeof separation));
  return true;
}

bool step_separate(Proof *p, Goal *goal, Node a, Node b, int32_t low, int32_t high) {
  Graph *g = p->graph;
  Node x = address_number(p, goal, a), y = address_number(p, goal, b);
  if (!x || !y) return false;
  Node beyond_low = graph_binary(g, INST_SUB, graph_binary(g, INST_SUB, x, y), number_like(g, x, low));
  Node condition = graph_compare(g, ICMP_UGT, beyond_low, number_like(g, x, (int64_t)high - low));
  return add_if_true(
      p, goal, condition,
      (Separation){SEPARATION_DISTANCE, address_of(&p->memory, a), address_of(&p->memory, b), low, high, 0, NULL});
}

/* Ranges may wrap around. */
Node separation_placement(Proof *p, const Goal *goal, Placement placement) {
  Graph *g = p->graph;
  const ScopeRange *range = map_get_pointer(&p->scope_ranges, placement.scope);
  Node number = range ? address_number(p, goal, placement.pointer) : NO_NODE;
  if (!number || graph_type(g, number) != graph_type(g, range->start)) return NO_NODE;
  /* The size has to fit into an address, which may have only 32 bits. */
  if ((int64_t)placement.high - placement.low >= INT32_MAX) return NO_NODE;
  Node first = graph_binary(g, INST_ADD, number, number_like(g, number, placement.low));
  Node size = number_like(g, number, (int64_t)placement.high - placement.low + 1);
  Node into_range = graph_binary(g, INST_SUB, first, range->start);
  if (placement.is_inside)
    return graph_binary(g, INST_AND, graph_compare(g, ICMP_ULE, size, range->length),
                        graph_compare(g, ICMP_ULE, into_range, graph_binary(g, INST_SUB, range->length, size)));
  return graph_binary(g, INST_AND, graph_compare(g, ICMP_UGE, into_range, range->length),
                      graph_compare(g, ICMP_UGE, graph_binary(g, INST_SUB, range->start, first), size));
}

bool step_place(Proof *p, Goal *goal, Placement placement) {
  Node condition = separation_placement(p, goal, placement);
  return condition && add_if_true(p, goal, condition,
                                  (Separation){.kind = placement.is_inside ? SEPARATION_INSIDE : SEPARATION_OUTSIDE,
                                               .a = address_of(&p->memory, placement.pointer),
                                               .low = placement.low,
                                               .high = placement.high,
                                               .scope = placement.scope});
}
