#include "validator/matcher/mentions.h"

/* A condition on a phi may rule out arms of its merge, and of the merges before that feed it. Recursion is bounded by
 * `*budget`. */
static void mention_merges(FactIndex *index, const Fact *fact, Node node, uint32_t *budget) {
  const NodeInfo *info = graph_at(index->graph, node);
  if (!info->has_phi || !*budget) return;
  --*budget;
  if (info->kind == NODE_PHI) {
    const Mention *latest = map_get_pointer(&index->merges, info->merge->id);
    if (!latest || latest->fact != fact)
      map_put_pointer(index->arena, &index->merges, info->merge->id,
                      arena_copy(index->arena, &(Mention){fact, latest}, sizeof(Mention)));
  }
  for (uint32_t i = 0; i < info->count; i++)
    mention_merges(index, fact, info->args[i], budget);
}

/* The cases of a switch are a long chain of `or`, which costs no depth. Recursion is bounded by `*budget`. */
static void mention(FactIndex *index, const Fact *fact, Node node, uint32_t depth, uint32_t *budget) {
  const NodeInfo *info = graph_at(index->graph, node);
  Map *about = fact_is_condition(fact) ? &index->conditions : &index->definitions;
  const Mention *latest = map_get_pointer(about, node);
  if (info->kind == NODE_CONSTANT || !info->type || (latest && latest->fact == fact) || !*budget) return;
  --*budget;
  map_put_pointer(index->arena, about, node, arena_copy(index->arena, &(Mention){fact, latest}, sizeof(Mention)));
  for (uint32_t i = info->count; depth && info->kind == NODE_OPERATION && i--;)
    mention(index, fact, info->args[i], depth - (info->type != index->graph->boolean), budget);
}

static void note_argument(FactIndex *index, const Fact *fact) {
  const Graph *g = index->graph;
  if (fact->claim.kind != CLAIM_DEFINED || !graph_is_attributes(g, fact->claim.a)) return;
  Node node = graph_arg(g, fact->claim.a, 0);
  bool is_argument = node <= g->pair->functions[SIDE_SOURCE]->param_count;
  if (is_argument && graph_type(g, node)->kind == TYPE_INT && !map_get(&index->attributes, node))
    map_put_pointer(index->arena, &index->attributes, node,
                    arena_copy(index->arena, &(Mention){fact, NULL}, sizeof(Mention)));
}

void mentions_add(FactIndex *index, const Fact *facts) {
  enum { MOST_MENTIONS = 24 };
  VEC(const Fact *) work = {0}, found = {0};
  if (facts && !map_get(&index->indexed, (uintptr_t)facts)) VEC_PUSH(index->arena, &work, facts);
  while (work.count) {
    for (const Fact *fact = VEC_POP(&work); fact && !map_get(&index->indexed, (uintptr_t)fact); fact = fact->parent) {
      map_put(index->arena, &index->indexed, (uintptr_t)fact, 1);
      VEC_PUSH(index->arena, &found, fact);
      for (uint32_t arm = 0; fact->claim.kind == CLAIM_MERGED && arm < fact->merge->count; arm++)
        VEC_PUSH(index->arena, &work, fact->merge->arms[arm]);
    }
  }
  while (found.count) {
    const Fact *fact = VEC_POP(&found);
    uint32_t budget = MOST_MENTIONS;
    note_argument(index, fact);
    /* No query can use that a call is safe. */
    if (fact->claim.kind == CLAIM_SAFE && graph_opcode(index->graph, fact->claim.a) == INST_CALL) continue;
    if (fact->claim.kind >= CLAIM_TRUE && fact->claim.kind <= CLAIM_SAFE)
      mention(index, fact, fact->claim.a, FACT_DEPTH - 1, &budget);
    if (fact->claim.kind == CLAIM_TRUE) mention_merges(index, fact, fact->claim.a, &(uint32_t){MOST_MENTIONS});
  }
}
