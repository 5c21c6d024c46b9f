/* Tarjan's algorithm finds the cycles. A cycle's members share a sum, which does not depend on where the search
 * entered. */
#include "support/merkle.h"

#include <inttypes.h>
#include <stdbool.h>

#include "support/hash.h"
#include "support/map.h"
#include "support/util.h"
#include "support/vec.h"

typedef struct MerkleNode MerkleNode;
typedef VEC(MerkleNode *) MerkleNodes;

struct MerkleNode {
  uintptr_t key;
  Digest content, digest;
  MerkleNodes successors;
  uint32_t next;       /* the successor at which the search goes on */
  uint32_t visit, low; /* 0 until the search has entered it */
  bool finished;
};

struct Merkle {
  Arena *arena;
  MerkleDescribe *describe;
  void *context;
  Map nodes;
  MerkleNodes path, open;
  uint32_t visits;
};

void digest_add(Digest *digest, uint64_t word) {
  digest->words[0] = hash_add(digest->words[0], word);
  digest->words[1] = hash_mix(digest->words[1] ^ word) + digest->words[0];
}

void digest_add_text(Digest *digest, const char *text) {
  size_t length = strlen(text);
  for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, text + at, min_u64(sizeof word, length - at));
    digest_add(digest, word);
  }
  digest_add(digest, length);
}

const char *digest_text(Arena *arena, Digest digest) {
  return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, digest.words[0], digest.words[1]);
}

static void absorb(Digest *digest, const uint64_t words[2]) {
  digest_add(digest, words[0]);
  digest_add(digest, words[1]);
}

Merkle *merkle_new(Arena *arena, MerkleDescribe *describe, void *context) {
  Merkle *merkle = ARENA_NEW(arena, Merkle);
  *merkle = (Merkle){.arena = arena, .describe = describe, .context = context};
  return merkle;
}

static MerkleNode *node_of(Merkle *merkle, uintptr_t key) {
  MerkleNode *node = map_get_pointer(&merkle->nodes, key);
  if (node) return node;
  node = ARENA_NEW(merkle->arena, MerkleNode);
  node->key = key;
  map_put_pointer(merkle->arena, &merkle->nodes, key, node);
  return node;
}

void merkle_add(Merkle *merkle, const uint64_t words[2]) { absorb(&VEC_LAST(&merkle->path)->content, words); }

void merkle_refer(Merkle *merkle, uintptr_t node) {
  MerkleNode *successor = node_of(merkle, node);
  VEC_PUSH(merkle->arena, &VEC_LAST(&merkle->path)->successors, successor);
}

static void enter(Merkle *merkle, MerkleNode *node) {
  node->visit = node->low = ++merkle->visits;
  VEC_PUSH(merkle->arena, &merkle->path, node);
  VEC_PUSH(merkle->arena, &merkle->open, node);
  merkle->describe(merkle, merkle->context, node->key);
}

static void close_component(Merkle *merkle, const MerkleNode *root) {
  uint32_t first = merkle->open.count - 1;
  while (merkle->open.items[first] != root)
    first--;
  Digest sum = {0};
  for (uint32_t i = first; i < merkle->open.count; i++) {
    MerkleNode *node = merkle->open.items[i];
    node->digest = node->content;
    VEC_EACH (successor, &node->successors)
      absorb(&node->digest, (*successor)->finished ? (*successor)->digest.words : (*successor)->content.words);
    sum.words[0] += node->digest.words[0];
    sum.words[1] += node->digest.words[1];
  }
  while (merkle->open.count > first) {
    MerkleNode *node = VEC_POP(&merkle->open);
    absorb(&node->digest, sum.words);
    node->finished = true;
  }
}

Digest merkle_digest(Merkle *merkle, uintptr_t key) {
  MerkleNode *root = node_of(merkle, key);
  if (!root->finished) enter(merkle, root);
  while (merkle->path.count) {
    MerkleNode *node = VEC_LAST(&merkle->path);
    if (node->next == node->successors.count) {
      merkle->path.count--;
      if (node->low == node->visit) close_component(merkle, node);
      continue;
    }
    MerkleNode *successor = node->successors.items[node->next];
    if (!successor->visit) {
      enter(merkle, successor);
      continue;
    }
    if (!successor->finished) node->low = min_u32(node->low, successor->low);
    node->next++;
  }
  return root->digest;
}
