/* 64-bit hashes and a seeded random stream. Both give the same numbers on every machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The SplitMix64 finaliser: a bijection in which every bit depends on every other. */
static inline uint64_t hash_mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

static inline uint64_t hash_add(uint64_t hash, uint64_t x) { return hash_mix(hash * 0x9e3779b97f4a7c15 + x + 1); }

static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
  return hash_add(hash, size);
}

static inline uint64_t hash_text(const char *text) { return hash_bytes(0xcbf29ce484222325, text, strlen(text)); }

typedef struct {
  uint64_t state; /* the seed, to begin with */
} Random;

static inline uint64_t random_next(Random *random) { return hash_mix(random->state += 0x9e3779b97f4a7c15); }
static inline uint32_t random_below(Random *random, uint32_t limit) {
  return (uint32_t)((random_next(random) >> 32) * limit >> 32);
}
