#include "validator/matcher/window.h"

#include "validator/regions/operations.h"

enum { MOST_COMPARED = 160, MOST_SCANNED = 48 };

typedef struct {
  uint32_t depth, operations;  /* that are revealed beyond the difference */
  uint32_t conditions, others; /* facts */
  uint32_t rounds;
} WindowLimits;

static const WindowLimits LIMITS[] = {[WINDOW_NEAR] = {2, 24, 6, 4, 1}, [WINDOW_FAR] = {12, 120, 20, 12, 2}};

static bool is_operation(const Graph *g, Node node) { return graph_kind(g, node) == NODE_OPERATION; }

/* ---- The difference ---- */

static NodeVec reach_from(QueryWindow *w, Node root, Side side) {
  NodeVec nodes = {0};
  VEC_PUSH(w->arena, &nodes, root);
  map_put(w->arena, &w->sides, root, map_get(&w->sides, root) | 1u << side);
  for (uint32_t i = 0; i < nodes.count && nodes.count < MOST_COMPARED; i++) {
    NodeInfo info = *graph_at(w->graph, nodes.items[i]);
    for (uint32_t k = 0; info.kind == NODE_OPERATION && k < info.count; k++) {
      Node arg = facts_resolve(w->graph, w->facts, info.args[k]);
      uint64_t sides = map_get(&w->sides, arg);
      if (sides & 1u << side || !graph_type(w->graph, arg)) continue;
      map_put(w->arena, &w->sides, arg, sides | 1u << side);
      VEC_PUSH(w->arena, &nodes, arg);
    }
  }
  return nodes;
}

bool window_has(const QueryWindow *window, Node node, Side side) { return map_get(&window->sides, node) & 1u << side; }

QueryWindow window_new(Arena *arena, Lemmas *lemmas, const Fact *facts, Claim claim) {
  Graph *graph = lemmas->graph;
  QueryWindow w = {.arena = arena, .graph = graph, .lemmas = lemmas, .facts = facts, .claim = claim};
  if (!claim.b) return w;
  NodeVec reached[] = {reach_from(&w, claim.a, SIDE_SOURCE), reach_from(&w, claim.b, SIDE_TARGET)};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (node, &reached[side])
      if (!window_has(&w, *node, !side)) VEC_PUSH(arena, &w.own[side], *node);
  return w;
}

static void add_node(QueryWindow *w, const RegionQuery *query, Node node) {
  node = facts_resolve(w->graph, w->facts, node);
  Node replacement = (Node)map_get(&query->replaced, node);
  if (replacement) add_node(w, &(RegionQuery){0}, replacement);
  if (map_get(&w->seen, node) || graph_kind(w->graph, node) == NODE_CONSTANT || !graph_type(w->graph, node)) return;
  map_put(w->arena, &w->seen, node, 1);
  VEC_PUSH(w->arena, &w->nodes, node);
}

static bool is_known_defined(const QueryWindow *w, Node node) {
  return lemma_is_known(w->lemmas, w->facts, (Claim){CLAIM_DEFINED, node, NO_NODE});
}

/* A minimum, say, may be one value though its arguments are not. A query that looked into it would not know. */
static bool is_better_opaque(const QueryWindow *w, Node node) {
  const NodeInfo *info = graph_at(w->graph, node);
  if (!info->may_be_undef || !info->inst->call || node == w->claim.a || node == w->claim.b) return false;
  for (uint32_t i = 0; i < info->count; i++)
    if (graph_at(w->graph, info->args[i])->may_be_undef && !is_known_defined(w, info->args[i]))
      return is_known_defined(w, node);
  return false;
}

static void reveal(QueryWindow *w, RegionQuery *query, Node node) {
  if (!is_operation(w->graph, node) || map_get(&query->revealed, node) || is_better_opaque(w, node)) return;
  map_put(w->arena, &query->revealed, node, 1);
  for (uint32_t i = 0; i < graph_at(w->graph, node)->count; i++)
    add_node(w, query, graph_arg(w->graph, node, i));
}

/* What is computed from constants alone costs the solver nothing. */
static bool is_closed(const Graph *g, Node node) {
  const NodeInfo *info = graph_at(g, node);
  return !info->newest && !info->has_phi && graph_opcode(g, node) != INST_LOAD;
}

static void reveal_difference(QueryWindow *w, RegionQuery *query) {
  enum { MOST_CLOSED = 300 };
  add_node(w, query, w->claim.a);
  if (w->claim.b) add_node(w, query, w->claim.b);
  uint32_t roots = w->nodes.count;
  for (uint32_t i = 0; i < w->nodes.count; i++) {
    Node node = w->nodes.items[i];
    uint64_t sides = map_get(&w->sides, node);
    bool is_own = w->claim.b ? sides == 1 || sides == 2 : i < roots || graph_type(w->graph, node) == w->graph->boolean;
    if (map_get(&query->replaced, node)) continue;
    if (is_own ? query->revealed.count < MOST_COMPARED : is_closed(w->graph, node) && i < MOST_CLOSED)
      reveal(w, query, node);
  }
}

/* ---- Beyond it ---- */

/* A table is large, and its entries seldom matter. */
static void reveal_levels(QueryWindow *w, RegionQuery *query, uint32_t first, uint32_t depth, uint32_t most) {
  uint32_t limit = query->revealed.count + most;
  for (uint32_t level = 0; level < depth; level++) {
    uint32_t end = w->nodes.count;
    for (; first < end && query->revealed.count < limit; first++)
      if (!map_get(&query->replaced, w->nodes.items[first]) &&
          (depth > FACT_DEPTH || graph_opcode(w->graph, w->nodes.items[first]) != INST_LOAD))
        reveal(w, query, w->nodes.items[first]);
  }
}

/* A fact is revealed down to the nodes that the query has already. Recursion is bounded by `*budget`. */
static void reveal_fact(QueryWindow *w, RegionQuery *query, Node node, uint32_t depth, uint32_t *budget) {
  node = facts_resolve(w->graph, w->facts, node);
  bool is_boolean = graph_type(w->graph, node) == w->graph->boolean;
  if (!*budget || !is_operation(w->graph, node) || graph_opcode(w->graph, node) == INST_LOAD) return;
  if (map_get(&w->seen, node) == 2 || (!depth && !is_boolean && !is_closed(w->graph, node))) return;
  --*budget;
  reveal(w, query, node);
  for (uint32_t i = graph_at(w->graph, node)->count; i--;)
    reveal_fact(w, query, graph_arg(w->graph, node, i), depth - (depth && !is_boolean), budget);
}

static void assume(QueryWindow *w, RegionQuery *query, const Fact *fact) {
  enum { MOST_OPERATIONS = 64 };
  uint32_t budget = MOST_OPERATIONS;
  map_put(w->arena, &w->assumed, (uintptr_t)fact, 1);
  VEC_PUSH(w->arena, &query->assumed, fact);
  add_node(w, query, fact->claim.a);
  if (fact->claim.kind == CLAIM_SAFE) reveal(w, query, fact->claim.a);
  reveal_fact(w, query, fact->claim.a, FACT_DEPTH - 1, &budget);
}

static void assume_about(QueryWindow *w, const Map *about, RegionQuery *query, uint32_t end, uint32_t for_each,
                         uint32_t *left) {
  for (uint32_t i = 0; i < end && *left; i++) {
    const Mention *mention = map_get_pointer(about, w->nodes.items[i]);
    for (uint32_t scanned = 0, taken = 0; mention && scanned < MOST_SCANNED && taken < for_each && *left;
         mention = mention->earlier, scanned++) {
      const Fact *fact = mention->fact;
      if (map_get(&w->assumed, (uintptr_t)fact) || !facts_include(w->facts, fact)) continue;
      assume(w, query, fact);
      taken++;
      --*left;
    }
  }
}

/* That the facts cannot hold is most likely due to the latest conditions. */
static void assume_latest(QueryWindow *w, RegionQuery *query, const Fact *fact, uint32_t count) {
  for (uint32_t scanned = 0; fact && count && scanned < MOST_SCANNED; fact = fact->parent, scanned++) {
    bool counts = fact_is_condition(fact) ||
                  (fact->claim.kind == CLAIM_DEFINED && scanned < 2 && graph_is_attributes(w->graph, fact->claim.a));
    if (!counts) continue;
    if (!map_get(&w->assumed, (uintptr_t)fact)) assume(w, query, fact);
    count--;
  }
}

/* A later branch on a phi may rule out the arm that a case has taken, or say what the arm's value is. */
static void assume_about_cases(QueryWindow *w, const FactIndex *index, RegionQuery *query, uint32_t for_each) {
  enum { MOST_CASES = 6 };
  const Fact *taken = w->facts ? w->facts->last_case : NULL;
  for (uint32_t i = 0; taken && i < MOST_CASES; i++, taken = taken->parent ? taken->parent->last_case : NULL) {
    const Mention *mention = map_get_pointer(&index->merges, taken->merge->id);
    for (uint32_t scanned = 0, found = 0; mention && scanned < MOST_SCANNED && found < for_each;
         mention = mention->earlier, scanned++) {
      if (!facts_include(w->facts, mention->fact)) continue;
      if (!map_get(&w->assumed, (uintptr_t)mention->fact)) assume(w, query, mention->fact);
      found++;
    }
  }
}

void window_extend(QueryWindow *w, FactIndex *index, WindowSize size, RegionQuery *query) {
  if (size == WINDOW_DIFFERENCE) {
    reveal_difference(w, query);
  } else {
    WindowLimits limits = LIMITS[size];
    mentions_add(index, w->facts);
    const Fact *taken = w->facts ? w->facts->last_case : NULL;
    bool is_absurd = !w->claim.b && graph_kind(w->graph, w->claim.a) == NODE_CONSTANT;
    if (is_absurd || (taken && size == WINDOW_FAR)) assume_latest(w, query, w->facts, size == WINDOW_NEAR ? 2 : 4);
    for (; taken && (is_absurd || size == WINDOW_FAR); taken = taken->parent ? taken->parent->last_case : NULL)
      assume_latest(w, query, taken->merge->arms[taken->claim.a], 2);
    assume_about_cases(w, index, query, size == WINDOW_NEAR ? 1 : 4);
    reveal_levels(w, query, 0, limits.depth, limits.operations);
    for (uint32_t round = 0; round < limits.rounds; round++) {
      uint32_t end = w->nodes.count;
      for (uint32_t i = 0; i < end; i++)
        map_put(w->arena, &w->seen, w->nodes.items[i], map_get(&query->revealed, w->nodes.items[i]) ? 1 : 2);
      assume_about(w, &index->conditions, query, end, size == WINDOW_NEAR ? 4 : 12, &limits.conditions);
      if (!round) assume_about(w, &index->attributes, query, end, 1, &limits.others);
      if (!round) assume_about(w, &index->definitions, query, end, 2, &limits.others);
    }
  }
  w->leaves.count = 0;
  VEC_EACH (node, &w->nodes)
    if (!map_get(&query->revealed, *node) && !map_get(&query->replaced, *node)) VEC_PUSH(w->arena, &w->leaves, *node);
}

static bool arm_mentions(const QueryWindow *w, const Mention *mention, const Merge *merge) {
  for (uint32_t scanned = 0; mention && scanned < MOST_SCANNED / 4; mention = mention->earlier, scanned++)
    if (!facts_include(w->facts, mention->fact) && facts_include(merge->arms[0], mention->fact)) return true;
  return false;
}

static bool arms_speak_of(QueryWindow *w, FactIndex *index, const Merge *merge) {
  VEC_EACH (node, &w->nodes) {
    bool is_pointer =
        graph_type(w->graph, *node)->kind == TYPE_POINTER && (!w->claim.b || graph_is_attributes(w->graph, w->claim.b));
    if (arm_mentions(w, map_get_pointer(&index->conditions, *node), merge) ||
        (is_pointer && arm_mentions(w, map_get_pointer(&index->definitions, *node), merge)))
      return true;
  }
  return false;
}

static bool is_split(const Fact *facts, const Merge *merge) {
  for (const Fact *taken = facts ? facts->last_case : NULL; taken;
       taken = taken->parent ? taken->parent->last_case : NULL)
    if (taken->merge == merge) return true;
  return false;
}

/* The latest merge among those facts whose arms say something about the window's nodes, or NULL. */
static const Merge *telling_merge(QueryWindow *w, FactIndex *index, const Fact *fact) {
  enum { MOST_FACTS = 64 };
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++)
    if (fact->claim.kind == CLAIM_MERGED && !is_split(w->facts, fact->merge) && arms_speak_of(w, index, fact->merge))
      return fact->merge;
  return NULL;
}

const Merge *window_best_merge(QueryWindow *w, FactIndex *index) {
  const Merge *best = NULL;
  /* A phi that only one side has must be explained. Otherwise the nearest to the claim is taken. */
  VEC_EACH (leaf, &w->leaves) {
    const Merge *merge = graph_kind(w->graph, *leaf) == NODE_PHI ? graph_at(w->graph, *leaf)->merge : NULL;
    uint64_t sides = map_get(&w->sides, *leaf);
    if (merge && (sides == 1 || sides == 2) && facts_include(w->facts, merge->fact) && (!best || merge->id > best->id))
      best = merge;
  }
  bool is_needed = best != NULL;
  VEC_EACH (leaf, &w->leaves)
    if (!best && graph_kind(w->graph, *leaf) == NODE_PHI &&
        facts_include(w->facts, graph_at(w->graph, *leaf)->merge->fact))
      best = graph_at(w->graph, *leaf)->merge;
  bool is_in_case = w->facts && w->facts->claim.kind == CLAIM_CASE;
  const Merge *telling = is_in_case ? telling_merge(w, index, w->facts->merge->arms[w->facts->claim.a]) : NULL;
  if (!telling) telling = telling_merge(w, index, w->facts);
  return !best || (telling && telling->id > best->id && !is_needed) ? telling : best;
}
