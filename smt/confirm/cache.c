/* Most rewrites recur in many functions. A claim is kept as its shape: its operations and constants, with a variable
 * or a function known only by its place. Shapes are compared whole, so a hash collision confirms nothing. */
#include <string.h>

#include "smt/confirm/confirmer.h"
#include "smt/solver/solver.h"
#include "support/hash.h"

enum { MOST_BYTES = 1 << 24, LARGEST_SHAPE = 1 << 16 };

typedef VEC(uint64_t) KeyWordVec;

typedef struct {
  uint32_t solvers;
  size_t size;
  uint64_t words[];
} CachedClaim;

static KeyWordVec shape_of(Smt *s, Arena *arena, Term claim) {
  Flat flat = {.smt = s, .arena = arena};
  flat_add(&flat, claim);
  KeyWordVec words = {0};
  Map functions = {0};
  VEC_EACH (node, &flat.nodes) {
    uint64_t aux = node->op == OP_VAR ? 0 : node->aux;
    if (node->op == OP_APPLY) {
      if (!map_get(&functions, aux)) map_put(arena, &functions, aux, functions.count + 1);
      aux = map_get(&functions, aux);
    }
    VEC_PUSH(arena, &words, (uint64_t)node->op << 32 | node->width);
    VEC_PUSH(arena, &words, aux << 32 | node->args[0]);
    VEC_PUSH(arena, &words, (uint64_t)node->args[1] << 32 | node->args[2]);
    for (uint32_t i = 0; node->op == OP_CONST && 64 * i < node->width; i++)
      VEC_PUSH(arena, &words, smt_const_words(s, node->term)[i]);
  }
  return words;
}

static uint64_t hash_words(const KeyWordVec *words) {
  uint64_t hash = 0;
  VEC_EACH (word, words)
    hash = hash_add(hash, *word);
  return hash;
}

uint32_t cache_find(Confirmer *c, Term claim) {
  const Solvers *solvers = c->options->solvers;
  if (!solvers->proved.count) return 0;
  Arena scratch = {0};
  KeyWordVec words = shape_of(c->smt, &scratch, claim);
  const CachedClaim *known = map_get_pointer(&solvers->proved, hash_words(&words));
  size_t size = words.count * sizeof *words.items;
  bool same = known && known->size == size && !memcmp(known->words, words.items, size);
  arena_free(&scratch);
  return same ? known->solvers : 0;
}

void cache_add(Confirmer *c, Term claim, uint32_t used) {
  Solvers *solvers = c->options->solvers;
  Arena scratch = {0};
  KeyWordVec words = shape_of(c->smt, &scratch, claim);
  size_t size = words.count * sizeof *words.items;
  uint64_t hash = hash_words(&words);
  if (size <= LARGEST_SHAPE && solvers->proved_bytes + size <= MOST_BYTES && !map_get(&solvers->proved, hash)) {
    CachedClaim *known = arena_alloc(solvers->arena, sizeof *known + size);
    known->solvers = used;
    known->size = size;
    memcpy(known->words, words.items, size);
    map_put_pointer(solvers->arena, &solvers->proved, hash, known);
    solvers->proved_bytes += size;
  }
  arena_free(&scratch);
}
