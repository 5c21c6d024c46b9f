/* Digests of the nodes of a graph that may have cycles. A node's digest covers all that the node reaches, and does not
 * depend on which nodes were asked for before. Each node is described once, so all digests together take linear time.
 */
#pragma once

#include <stdint.h>

#include "support/arena.h"

typedef struct {
  uint64_t words[2];
} Digest;

void digest_add(Digest *digest, uint64_t word);
void digest_add_text(Digest *digest, const char *text);
const char *digest_text(Arena *arena, Digest digest); /* 32 hexadecimal digits */

typedef struct Merkle Merkle;

/* Says what `node` holds and refers to, with merkle_add() and merkle_refer(). Within a cycle, nodes are told apart by
 * that alone: two that hold the same must be interchangeable, or be named by those that refer to them. */
typedef void MerkleDescribe(Merkle *merkle, void *context, uintptr_t node);

Merkle *merkle_new(Arena *arena, MerkleDescribe *describe, void *context);
Digest merkle_digest(Merkle *merkle, uintptr_t node);

void merkle_add(Merkle *merkle, const uint64_t words[2]);
void merkle_refer(Merkle *merkle, uintptr_t node);
