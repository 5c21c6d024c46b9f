#include "validator/matcher/cone.h"

#include "support/util.h"

enum {
  MOST_OWN_GATES = 240,    /* for the claim, where its two parts differ */
  MOST_SHARED_GATES = 80,  /* for the claim otherwise */
  MOST_PATH_FACTS = 256,   /* on all arms together */
  MOST_ARM_CONDITIONS = 6, /* the latest of an arm are constraints, whatever they speak of */
  MOST_MENTIONS = 48,
  BOTH_SIDES = 3,
};

enum { FACT_IS_ON_PATH = 1, FACT_IS_USED = 2 };

static bool has_room(const Cone *c) { return c->count + MOST_GATE_INPUTS < MOST_GATES; }

static uint32_t gate_for(Cone *c, Node node, uint8_t sides) {
  uint32_t index = (uint32_t)map_get(&c->gate_of, node);
  if (!index) {
    const Type *type = graph_type(c->matcher->graph, node);
    bool is_word = type->kind == TYPE_INT || type->kind == TYPE_POINTER;
    c->gates[c->count] = (WordGate){.node = node, .kind = GATE_FREE, .width = is_word ? min_u32(type->bits, 64) : 64};
    index = ++c->count;
    map_put(c->matcher->arena, &c->gate_of, node, index);
  }
  c->gates[index - 1].sides |= sides;
  return index - 1;
}

/* ---- The path ---- */

static uint32_t arm_of(Cone *c, const Merge *merge, bool is_needed);

/* Recursion is bounded by the number of facts on the path. */
static void follow_arm(Cone *c, const Merge *merge, uint32_t arm, bool is_needed) {
  Arena *arena = c->matcher->arena;
  uint32_t conditions = is_needed ? MOST_ARM_CONDITIONS : 0;
  map_put(arena, &c->arms, merge->id, (uint64_t)is_needed << 32 | (arm + 1));
  for (const Fact *fact = merge->arms[arm]; fact && fact != merge->fact->parent; fact = fact->parent) {
    if (c->path.count > MOST_PATH_FACTS && !conditions) return;
    map_put(arena, &c->path, (uintptr_t)fact, map_get(&c->path, (uintptr_t)fact) | FACT_IS_ON_PATH);
    if (fact->claim.kind == CLAIM_MERGED && c->path.count < MOST_PATH_FACTS) arm_of(c, fact->merge, conditions > 0);
    if (conditions && fact->claim.kind == CLAIM_TRUE) VEC_PUSH(arena, &c->conditions, fact);
    conditions -= conditions && (fact->claim.kind == CLAIM_TRUE || fact->claim.kind == CLAIM_MERGED);
  }
}

/* The arm of a merge is needed if a phi of the circuit depends on it. */
static uint32_t arm_of(Cone *c, const Merge *merge, bool is_needed) {
  uint64_t known = map_get(&c->arms, merge->id);
  uint32_t arm = (uint32_t)known;
  if (!arm && c->prefers_hard_arms) arm = (uint32_t)map_get(&c->matcher->hard_arms, merge->id);
  if (!arm) arm = random_below(&c->random, merge->count) + 1;
  if (!known || (is_needed && !(known >> 32))) follow_arm(c, merge, arm - 1, is_needed);
  return arm - 1;
}

static void follow_cases(Cone *c) {
  const Fact *latest = c->facts ? c->facts->last_case : NULL;
  for (const Fact *taken = latest; taken; taken = taken->parent ? taken->parent->last_case : NULL)
    map_put(c->matcher->arena, &c->arms, taken->merge->id, taken->claim.a + 1);
  for (const Fact *taken = latest; taken && c->path.count < MOST_PATH_FACTS / 2;
       taken = taken->parent ? taken->parent->last_case : NULL)
    follow_arm(c, taken->merge, taken->claim.a, taken == latest);
}

/* A claim may follow from each arm of a recent merge, although no phi is involved. */
static void follow_recent_merges(Cone *c, const Fact *fact) {
  enum { MOST_FACTS = 64 };
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS && c->path.count < MOST_PATH_FACTS; scanned++) {
    if (fact->claim.kind == CLAIM_MERGED) arm_of(c, fact->merge, false);
    fact = fact->parent;
  }
}

/* ---- Gates ---- */

static void copy_from(Cone *c, WordGate *gate, Node node) {
  gate->kind = GATE_COPY;
  gate->inputs[0] = gate_for(c, node, gate->sides);
}

/* Two loads of one place may be provably equal, where their memories differ only in stores. */
static void tie_load(Cone *c, WordGate *gate) {
  const Graph *g = c->matcher->graph;
  NodeKind memory = graph_kind(g, graph_arg(g, gate->node, 0));
  if (memory == NODE_VARIABLE || memory == NODE_CLOBBER) return;
  Node pointer = graph_arg(g, gate->node, 1);
  uint32_t first = (uint32_t)map_get(&c->loads, pointer);
  if (!first)
    map_put(c->matcher->arena, &c->loads, pointer, (uint64_t)(gate - c->gates) + 1);
  else if (c->gates[first - 1].width == gate->width)
    copy_from(c, gate, c->gates[first - 1].node);
}

/* Gives the gate its inputs. False if it stays free although its node is not. */
static bool connect_gate(Cone *c, WordGate *gate, bool may_grow) {
  const Graph *g = c->matcher->graph;
  const NodeInfo *info = graph_at(g, gate->node);
  Node frozen = info->kind == NODE_VARIABLE ? (Node)map_get(&c->matcher->frozen, gate->node) : NO_NODE;
  bool has_inputs = frozen || info->kind == NODE_PHI || info->kind == NODE_OPERATION;
  if (has_inputs && !(may_grow && has_room(c))) return false;
  gate->is_visited = true;
  switch (info->kind) {
  case NODE_CONSTANT:
    if (!graph_get_integer(g, gate->node, &gate->value) && !graph_is_special(g, gate->node, OPERAND_ZERO)) return false;
    gate->kind = GATE_FIXED;
    return true;
  case NODE_GLOBAL:
  case NODE_ALLOCA:
    gate->kind = GATE_FIXED;
    gate->value = (uint64_t)gate->node << 20 & low_mask(gate->width);
    return true;
  case NODE_PHI: copy_from(c, gate, info->args[arm_of(c, info->merge, true)]); return true;
  case NODE_LOAD: tie_load(c, gate); return true;
  case NODE_OPERATION:
    if (info->count > MOST_GATE_INPUTS || !samples_are_exact(g, gate->node)) return false;
    gate->kind = GATE_OPERATION;
    for (uint32_t i = 0; i < info->count; i++)
      gate->inputs[i] = gate_for(c, info->args[i], gate->sides);
    return true;
  default:
    if (frozen) copy_from(c, gate, frozen);
    return true;
  }
}

/* The newest node comes first, so all that use a gate have been seen before it. What only one part of the claim has
 * must be known to the end, since the other may compute the same in another way. */
static bool connect_claim(Cone *c, bool has_two_parts) {
  uint32_t waiting[MOST_GATES], count = 0;
  for (uint32_t seen = 0;;) {
    while (seen < c->count)
      waiting[count++] = seen++;
    if (!count) return true;
    uint32_t newest = 0;
    for (uint32_t i = 1; i < count; i++)
      if (c->gates[waiting[i]].node > c->gates[waiting[newest]].node) newest = i;
    WordGate *gate = &c->gates[waiting[newest]];
    waiting[newest] = waiting[--count];
    bool is_own = has_two_parts && gate->sides != BOTH_SIDES;
    bool may_grow = c->count < (is_own ? MOST_OWN_GATES : MOST_SHARED_GATES);
    if (connect_gate(c, gate, may_grow)) continue;
    bool is_table = graph_opcode(c->matcher->graph, gate->node) == INST_LOAD;
    if (is_own || (gate->is_visited && (!has_two_parts || is_table))) return false;
  }
}

/* ---- Constraints ---- */

/* Recursion is bounded by the number of gates. */
static void connect_below(Cone *c, uint32_t index, uint32_t depth) {
  WordGate *gate = &c->gates[index];
  if (gate->is_visited || !connect_gate(c, gate, depth || gate->width == 1)) return;
  uint32_t count =
      gate->kind == GATE_OPERATION ? graph_at(c->matcher->graph, gate->node)->count : gate->kind == GATE_COPY;
  for (uint32_t i = 0; i < count; i++)
    connect_below(c, gate->inputs[i], depth - (depth && gate->width > 1));
}

/* No gate may be poison, so a fact that says only that needs no constraint. */
static void use_fact(Cone *c, const Fact *fact) {
  uint64_t state = map_get(&c->path, (uintptr_t)fact);
  if (state & FACT_IS_USED || c->constraint_count == MOST_CONSTRAINTS || !has_room(c)) return;
  map_put(c->matcher->arena, &c->path, (uintptr_t)fact, state | FACT_IS_USED);
  uint32_t gate = gate_for(c, fact->claim.a, 0);
  connect_below(c, gate, FACT_DEPTH);
  if (fact_is_condition(fact)) c->constraints[c->constraint_count++] = gate;
}

static void use_mentions(Cone *c, const Map *index, uint32_t key, uint32_t most) {
  const Mention *mention = map_get_pointer(index, key);
  for (uint32_t scanned = 0; mention && most && scanned < MOST_MENTIONS; mention = mention->earlier, scanned++) {
    const Fact *fact = mention->fact;
    if (!map_get(&c->path, (uintptr_t)fact) && !facts_include(c->facts, fact)) continue;
    use_fact(c, fact);
    most--;
  }
}

static void use_latest(Cone *c, const Fact *fact) {
  enum { MOST_USED = 4 };
  for (uint32_t scanned = 0, used = 0; fact && scanned < MOST_MENTIONS && used < MOST_USED; scanned++) {
    used += fact_is_condition(fact);
    if (fact_is_condition(fact) || (fact->claim.kind == CLAIM_DEFINED && scanned < 2)) use_fact(c, fact);
    fact = fact->parent;
  }
}

/* A later branch on a phi may rule out the arm that a case has taken, or that a phi of the claim has. */
static void use_conditions_on_merges(Cone *c) {
  enum { FOR_EACH = 4 };
  const FactIndex *index = &c->matcher->index;
  const Fact *taken = c->facts ? c->facts->last_case : NULL;
  for (; taken; taken = taken->parent ? taken->parent->last_case : NULL)
    use_mentions(c, &index->merges, taken->merge->id, FOR_EACH);
  for (uint32_t i = 0; i < c->claim_count; i++) {
    const NodeInfo *info = graph_at(index->graph, c->gates[i].node);
    if (info->kind == NODE_PHI) use_mentions(c, &index->merges, info->merge->id, FOR_EACH);
  }
}

/* That a value is defined bears only on whether a pointer is null or aligned, and on the range of a parameter or a
 * result. */
static void add_constraints(Cone *c) {
  enum { MOST_CONDITIONS = 16, MOST_DEFINITIONS = 2 };
  const FactIndex *index = &c->matcher->index;
  uint32_t used = 0;
  bool has_null = false, has_attributes = false;
  for (const WordGate *gate = c->gates; gate < c->gates + c->claim_count; gate++)
    has_attributes |= graph_is_attributes(index->graph, gate->node);
  for (const WordGate *gate = c->gates; gate < c->gates + c->claim_count; gate++)
    has_null |= graph_type(index->graph, gate->node)->kind == TYPE_POINTER && gate->kind == GATE_FIXED && !gate->value;
  for (uint32_t i = 0; i < c->count || used < c->conditions.count; i++) {
    if (used < c->conditions.count) use_fact(c, c->conditions.items[used++]);
    if (i >= c->count || c->gates[i].kind == GATE_FIXED || c->constraint_count == MOST_CONSTRAINTS) continue;
    use_mentions(c, &index->conditions, c->gates[i].node, MOST_CONDITIONS);
    bool may_have_range = c->gates[i].width > 1 && graph_type(index->graph, c->gates[i].node)->kind == TYPE_INT &&
                          graph_kind(index->graph, c->gates[i].node) == NODE_VARIABLE;
    bool may_be_aligned = has_attributes && graph_kind(index->graph, c->gates[i].node) == NODE_VARIABLE;
    if (may_have_range) use_mentions(c, &index->attributes, c->gates[i].node, 1);
    if ((has_null || may_have_range || may_be_aligned) && i < c->claim_count)
      use_mentions(c, &index->definitions, c->gates[i].node, MOST_DEFINITIONS);
  }
}

bool cone_build(Cone *c, const Fact *facts, Claim claim) {
  c->facts = facts;
  c->count = c->constraint_count = c->conditions.count = 0;
  map_clear(&c->gate_of);
  map_clear(&c->loads);
  map_clear(&c->arms);
  map_clear(&c->path);
  follow_cases(c);
  c->roots[SIDE_SOURCE] = gate_for(c, claim.a, 1u << SIDE_SOURCE);
  if (claim.b) c->roots[SIDE_TARGET] = gate_for(c, claim.b, 1u << SIDE_TARGET);
  if (!connect_claim(c, claim.b != NO_NODE)) return false;
  if (!claim.b && graph_kind(c->matcher->graph, claim.a) == NODE_CONSTANT) use_latest(c, facts);
  c->claim_count = c->count;
  for (const WordGate *gate = c->gates; gate < c->gates + c->count && !claim.b; gate++)
    if (graph_is_special(c->matcher->graph, gate->node, OPERAND_POISON)) return false;
  mentions_add(&c->matcher->index, facts);
  follow_recent_merges(c, facts);
  use_conditions_on_merges(c);
  add_constraints(c);
  /* A constant that was reached when there was no more room still has its value. */
  for (WordGate *gate = c->gates; gate < c->gates + c->count; gate++)
    if (!gate->is_visited) connect_gate(c, gate, false);
  return true;
}
