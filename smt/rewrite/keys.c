/* Keys and notes. */
#include "smt/rewrite/rules.h"
#include "support/hash.h"

Key key_intern(Smt *s, KeyKind kind, const void *data, size_t size) {
  Rewriter *r = s->rewriter;
  uint32_t size_and_kind = (uint32_t)size | kind;
  uint64_t hash = size_and_kind;
  for (size_t i = 0; i < size; i += 8) {
    uint64_t word;
    memcpy(&word, (const char *)data + i, 8);
    hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
  }
  /* Keys of equal hash take consecutive places in the map. */
  for (Key key; (key = (Key)map_get(&r->keys_by_hash, hash)); hash++) {
    const KeyEntry *entry = &r->keys.items[key - 1];
    if (entry->size_and_kind == size_and_kind && !memcmp(entry->data, data, size)) return key;
  }
  VEC_PUSH(s->arena, &r->keys, (KeyEntry){arena_copy(s->arena, data, size), size_and_kind, NO_TERM});
  map_put(s->arena, &r->keys_by_hash, hash, r->keys.count);
  return r->keys.count;
}

const void *key_data(const Smt *s, Key key) { return s->rewriter->keys.items[key - 1].data; }
Term key_term(const Smt *s, Key key) { return s->rewriter->keys.items[key - 1].term; }

void key_offer(Smt *s, Key key, Term t) {
  if (!key_term(s, key)) s->rewriter->keys.items[key - 1].term = t;
}

uint64_t note_get(const Smt *s, Term t, KeyRole note) { return map_get(&s->rewriter->notes, (uint64_t)t << 8 | note); }

void note_put(Smt *s, Term t, KeyRole note, uint64_t value) {
  map_put(s->arena, &s->rewriter->notes, (uint64_t)t << 8 | note, value);
}
