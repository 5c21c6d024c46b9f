#include "smt/ackermann.h"

#include "support/hash.h"

void ackermann_note(AckermannLemmas *congruences, const Flat *flat, const Term *values, uint32_t index) {
  const FlatNode *node = &flat->nodes.items[index];
  Term a = values[node->args[0]], b = values[node->args[1]];
  bool commutes = flat_commutes(node);
  uint64_t key = commutes && a > b ? (uint64_t)b << 32 | a : (uint64_t)a << 32 | b;
  key = hash_add(hash_add(hash_add(node->op, node->aux), key), values[node->args[2]]);
  uint32_t first = (uint32_t)map_get(&congruences->first_alike, key);
  const FlatNode *other = &flat->nodes.items[first];
  if (!first)
    map_put(flat->arena, &congruences->first_alike, key, index);
  else if (flat_same_operation(flat, node, other))
    VEC_PUSH(flat->arena, &congruences->list,
             (AckermannLemma){first, index, commutes && values[other->args[0]] != a, values[first] != values[index]});
}

Term ackermann_premise(const Flat *flat, const AckermannLemma *congruent, uint32_t k) {
  const FlatNode *nodes = flat->nodes.items;
  uint32_t x = nodes[congruent->a].args[k], y = nodes[congruent->b].args[ackermann_counterpart(congruent, k)];
  return x == y ? smt_bool(flat->smt, true) : smt_eq(flat->smt, nodes[x].term, nodes[y].term);
}

static uint64_t hash_premises(const Flat *flat, const AckermannLemma *congruent) {
  uint64_t hash = 0;
  for (uint32_t k = 0; k < 3; k++) {
    Term premise = ackermann_premise(flat, congruent, k);
    if (!smt_is_true(flat->smt, premise)) hash = hash_add(hash, premise);
  }
  return hash;
}

void ackermann_select(AckermannLemmas *congruences, const Flat *flat) {
  Map premises = {0};
  VEC_EACH (congruent, &congruences->list)
    if (congruent->broken) map_put(flat->arena, &premises, hash_premises(flat, congruent), 1);
  uint32_t kept = 0;
  VEC_EACH (congruent, &congruences->list)
    if (congruent->broken || (premises.count && map_get(&premises, hash_premises(flat, congruent))))
      congruences->list.items[kept++] = *congruent;
  congruences->list.count = kept;
}
