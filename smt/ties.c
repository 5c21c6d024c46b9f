#include "smt/ties.h"

#include "support/hash.h"

void ties_note(Ties *ties, const Flat *flat, const Term *values, uint32_t index) {
  const FlatNode *node = &flat->nodes.items[index];
  Term a = values[node->args[0]], b = values[node->args[1]];
  bool commutes = flat_commutes(node);
  uint64_t key = commutes && a > b ? (uint64_t)b << 32 | a : (uint64_t)a << 32 | b;
  key = hash_add(hash_add(hash_add(node->op, node->aux), key), values[node->args[2]]);
  uint32_t first = (uint32_t)map_get(&ties->first_alike, key);
  const FlatNode *other = &flat->nodes.items[first];
  if (!first)
    map_put(flat->arena, &ties->first_alike, key, index);
  else if (flat_same_operation(flat, node, other))
    VEC_PUSH(flat->arena, &ties->list,
             (Tie){first, index, commutes && values[other->args[0]] != a, values[first] != values[index]});
}

Term tie_premise(const Flat *flat, const Tie *tie, uint32_t k) {
  const FlatNode *nodes = flat->nodes.items;
  uint32_t x = nodes[tie->a].args[k], y = nodes[tie->b].args[tie_counterpart(tie, k)];
  return x == y ? smt_bool(flat->smt, true) : smt_eq(flat->smt, nodes[x].term, nodes[y].term);
}

static uint64_t hash_premises(const Flat *flat, const Tie *tie) {
  uint64_t hash = 0;
  for (uint32_t k = 0; k < 3; k++) {
    Term premise = tie_premise(flat, tie, k);
    if (!smt_is_true(flat->smt, premise)) hash = hash_add(hash, premise);
  }
  return hash;
}

void ties_select(Ties *ties, const Flat *flat) {
  Map premises = {0};
  VEC_EACH (tie, &ties->list)
    if (tie->broken) map_put(flat->arena, &premises, hash_premises(flat, tie), 1);
  uint32_t kept = 0;
  VEC_EACH (tie, &ties->list)
    if (tie->broken || (premises.count && map_get(&premises, hash_premises(flat, tie))))
      ties->list.items[kept++] = *tie;
  ties->list.count = kept;
}
