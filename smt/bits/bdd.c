#include "smt/bits/bdd.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/arena.h"
#include "support/util.h"

enum { FIRST_CAPACITY = 512, RESERVED_NODES = 2 };

static uint32_t hash(const Bdds *b, uint32_t x, uint32_t y, uint32_t z) {
  uint64_t mixed = x * 0x9e3779b97f4a7c15 + y * 0xbf58476d1ce4e5b9 + z * 0x94d049bb133111eb;
  return (uint32_t)(mixed >> 36) & (b->capacity - 1);
}

static void *resized(void *memory, size_t count, size_t size) {
  void *larger = reallocarray(memory, count, size);
  if (!larger) _exit(EXIT_OUT_OF_MEMORY);
  return larger;
}

/* A memo stays true wherever it lies, so each is copied to both of the places where it may now be looked for. */
static void grow(Bdds *b) {
  uint32_t old = b->capacity;
  b->capacity = old ? 2 * old : FIRST_CAPACITY;
  b->nodes = resized(b->nodes, b->capacity, sizeof *b->nodes);
  b->memos = resized(b->memos, b->capacity, sizeof *b->memos);
  b->buckets = memset(resized(b->buckets, b->capacity, sizeof *b->buckets), 0, b->capacity * sizeof *b->buckets);
  if (old) {
    memcpy(b->memos + old, b->memos, old * sizeof *b->memos);
  } else {
    memset(b->memos, 0, b->capacity * sizeof *b->memos);
    for (; b->count < RESERVED_NODES; b->count++)
      b->nodes[b->count] = (BddNode){.level = BDD_MAX_LEVELS};
  }
  for (uint32_t i = RESERVED_NODES; i < b->count; i++) {
    BddNode *node = &b->nodes[i];
    uint32_t *bucket = &b->buckets[hash(b, node->level, node->low, node->high)];
    node->next = *bucket;
    *bucket = i;
  }
}

static Bdd make(Bdds *b, uint32_t level, Bdd low, Bdd high) {
  if (low == high) return low;
  if (b->count == b->capacity) grow(b);
  Bdd sign = low & 1;
  low ^= sign;
  high ^= sign;
  uint32_t *bucket = &b->buckets[hash(b, level, low, high)];
  for (uint32_t i = *bucket; i; i = b->nodes[i].next)
    if (b->nodes[i].low == low && b->nodes[i].high == high && b->nodes[i].level == level) return 2 * i + sign;
  b->nodes[b->count] = (BddNode){level, low, high, *bucket};
  *bucket = b->count++;
  return 2 * *bucket + sign;
}

Bdd bdd_variable(Bdds *b, uint32_t level) { return make(b, level, BDD_FALSE, BDD_TRUE); }

static Bdd cofactor(const Bdds *b, Bdd f, uint32_t level, bool value) {
  const BddNode *node = &b->nodes[f >> 1];
  return node->level != level ? f : (value ? node->high : node->low) ^ (f & 1);
}

// NOLINTNEXTLINE(misc-no-recursion): at most BDD_MAX_LEVELS deep
static Bdd ite(Bdds *b, Bdd f, Bdd g, Bdd h) {
  if (f <= BDD_TRUE) return f ? g : h;
  if (g >> 1 == f >> 1) g = g == f;
  if (h >> 1 == f >> 1) h = h != f;
  if (g == h) return g;
  if (g <= BDD_TRUE && h <= BDD_TRUE) return f ^ h;

  BddMemo key = f & 1 ? (BddMemo){f ^ 1, h, g, 0} : (BddMemo){f, g, h, 0};
  Bdd sign = key.g & 1;
  key.g ^= sign;
  key.h ^= sign;
  const BddMemo *memo = &b->memos[hash(b, key.f, key.g, key.h)];
  if (memo->f == key.f && memo->g == key.g && memo->h == key.h) return memo->result ^ sign;
  if (!b->budget) return BDD_FAILED;
  b->budget--;

  uint32_t level = min_u32(b->nodes[f >> 1].level, min_u32(b->nodes[g >> 1].level, b->nodes[h >> 1].level));
  Bdd low = ite(b, cofactor(b, f, level, false), cofactor(b, g, level, false), cofactor(b, h, level, false));
  if (low == BDD_FAILED) return BDD_FAILED;
  Bdd high = ite(b, cofactor(b, f, level, true), cofactor(b, g, level, true), cofactor(b, h, level, true));
  if (high == BDD_FAILED) return BDD_FAILED;
  key.result = make(b, level, low, high) ^ sign;
  b->memos[hash(b, key.f, key.g, key.h)] = key;
  return key.result ^ sign;
}

Bdd bdd_ite(Bdds *b, Bdd f, Bdd g, Bdd h) {
  return bdd_failed(f) || bdd_failed(g) || bdd_failed(h) ? BDD_FAILED : ite(b, f, g, h);
}

void bdd_satisfy(const Bdds *b, Bdd f, bool *values) {
  while (f != BDD_TRUE) {
    uint32_t level = b->nodes[f >> 1].level;
    if (cofactor(b, f, level, values[level]) == BDD_FALSE) values[level] = !values[level];
    f = cofactor(b, f, level, values[level]);
  }
}

void bdd_free(Bdds *b) {
  free(b->nodes);
  free(b->buckets);
  free(b->memos);
  *b = (Bdds){0};
}
