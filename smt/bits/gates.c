#include "smt/bits/gates.h"

#include <string.h>

#include "support/util.h"

Gates gates_new(Arena *arena) {
  Gates g = {.arena = arena};
  gate_input(&g);
  return g;
}

static Lit append(Gates *g, Gate gate) {
  VEC_PUSH(g->arena, &g->list, gate);
  return 2 * (g->list.count - 1);
}

Lit gate_input(Gates *g) { return append(g, (Gate){0}); }

static uint32_t *slot_of(const Gates *g, const Gate *gate) {
  uint64_t hash = (gate->in[0] * 0x9e3779b97f4a7c15 + gate->in[1]) * 0xbf58476d1ce4e5b9 + gate->in[2] + gate->kind;
  uint32_t mask = g->slot_count - 1, i = (uint32_t)(hash * 0x94d049bb133111eb >> 32) & mask;
  while (g->slots[i] && memcmp(&g->list.items[g->slots[i]], gate, sizeof *gate) != 0)
    i = (i + 1) & mask;
  return &g->slots[i];
}

static Lit intern(Gates *g, Gate gate) {
  if (2 * g->list.count >= g->slot_count) {
    for (g->slot_count = 512; g->slot_count < 6 * g->list.count;)
      g->slot_count *= 2;
    g->slots = ARENA_ARRAY(g->arena, uint32_t, g->slot_count);
    for (uint32_t i = 1; i < g->list.count; i++)
      if (g->list.items[i].kind != GATE_INPUT) *slot_of(g, &g->list.items[i]) = i;
  }
  uint32_t *slot = slot_of(g, &gate);
  if (!*slot) *slot = lit_gate(append(g, gate));
  return 2 * *slot;
}

Lit gate_and(Gates *g, Lit a, Lit b) {
  Lit old = min_u32(a, b), young = max_u32(a, b);
  if (old == LIT_FALSE || old == (young ^ 1)) return LIT_FALSE;
  if (old == LIT_TRUE || old == young) return young;
  const Gate *inner = &g->list.items[lit_gate(young)];
  for (uint32_t i = 0; inner->kind == GATE_AND && i < 2; i++) {
    if (inner->in[i] == (old ^ 1)) return young & 1 ? old : LIT_FALSE;
    if (inner->in[i] == old && !(young & 1)) return young;
  }
  return intern(g, (Gate){GATE_AND, {old, young}});
}

Lit gate_xor(Gates *g, Lit a, Lit b) {
  Lit sign = (a ^ b) & 1, old = min_u32(a, b) & ~1u, young = max_u32(a, b) & ~1u;
  if (old == LIT_FALSE) return young ^ sign;
  if (old == young) return sign;
  const Gate *inner = &g->list.items[lit_gate(young)];
  for (uint32_t i = 0; inner->kind == GATE_XOR && i < 2; i++)
    if (inner->in[i] == old) return inner->in[1 - i] ^ sign;
  return intern(g, (Gate){GATE_XOR, {old, young}}) ^ sign;
}

Lit gate_mux(Gates *g, Lit condition, Lit a, Lit b) {
  Lit c = condition & ~1u, high = condition & 1 ? b : a, low = condition & 1 ? a : b;
  if (c == LIT_FALSE || high == low) return low;
  if (high == LIT_TRUE || high == c) return gate_or(g, c, low);
  if (high == LIT_FALSE || high == (c ^ 1)) return gate_and(g, c ^ 1, low);
  if (low == LIT_FALSE || low == c) return gate_and(g, c, high);
  if (low == LIT_TRUE || low == (c ^ 1)) return gate_or(g, c ^ 1, high);
  if (high == (low ^ 1)) return gate_xor(g, c, low);
  Lit sign = high & 1;
  return intern(g, (Gate){GATE_MUX, {c, high ^ sign, low ^ sign}}) ^ sign;
}

Lit gate_majority(Gates *g, Lit a, Lit b, Lit c) {
  Lit first = min_u32(a, min_u32(b, c)), last = max_u32(a, max_u32(b, c)), middle = a ^ b ^ c ^ first ^ last;
  if (lit_gate(first) == lit_gate(middle)) return first == middle ? first : last;
  if (lit_gate(middle) == lit_gate(last)) return middle == last ? last : first;
  if (first == LIT_FALSE) return gate_and(g, middle, last);
  if (first == LIT_TRUE) return gate_or(g, middle, last);
  Lit sign = first & 1;
  return intern(g, (Gate){GATE_MAJORITY, {first ^ sign, middle ^ sign, last ^ sign}}) ^ sign;
}
