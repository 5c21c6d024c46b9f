/* Every input in turn, 256 to a machine operation. */
#include "smt/bits/circuit.h"

enum { WORD_INPUTS = 6, BLOCK_WORDS = 4, BLOCK_INPUTS = 8, MAX_INPUTS = 36 };

typedef uint64_t InputBlock __attribute__((vector_size(8 * BLOCK_WORDS), aligned(8)));

/* The needed gates, numbered anew: the constant, the inputs, the rest. */
typedef struct {
  VEC(Gate) gates;
  IndexVec roots;
  uint32_t input_count;
  InputBlock *values;
} Program;

static Lit renumbered(const uint32_t *numbers, Lit a) { return 2 * numbers[lit_gate(a)] + (a & 1); }

static Program compile(const Circuit *c) {
  Arena *arena = c->flat->arena;
  Program p = {.input_count = c->inputs.count, .values = ARENA_ARRAY(arena, InputBlock, c->size + 1)};
  uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, c->gates.list.count);
  for (uint32_t i = 0; i < c->inputs.count; i++)
    numbers[c->inputs.items[i]] = 1 + i;
  for (uint32_t i = 1; i < c->gates.list.count; i++) {
    Gate gate = c->gates.list.items[i];
    if (!c->users[i] || gate.kind == GATE_INPUT) continue;
    for (uint32_t k = 0; k < 3; k++)
      gate.in[k] = renumbered(numbers, gate.in[k]);
    numbers[i] = 1 + p.input_count + p.gates.count;
    VEC_PUSH(arena, &p.gates, gate);
  }
  for (uint32_t i = 0; i < c->flat->roots.count; i++)
    VEC_PUSH(arena, &p.roots, renumbered(numbers, circuit_root(c, i)));
  return p;
}

/* The value of an input in the 64 assignments from 64 * `word` on. */
static uint64_t input_word(uint32_t input, uint64_t word) {
  if (input >= WORD_INPUTS) return -(word >> (input - WORD_INPUTS) & 1);
  return ~(UINT64_MAX / (((uint64_t)1 << (1 << input)) + 1));
}

#define VALUE(values, lit) ((values)[lit_gate(lit)] ^ -(uint64_t)((lit)&1))

/* The first assignment that makes every root true, with a bit for each input; -1 if there is none. */
static inline __attribute__((always_inline)) int64_t run(const Program *p) {
  InputBlock *values = p->values;
  uint64_t blocks = p->input_count > BLOCK_INPUTS ? (uint64_t)1 << (p->input_count - BLOCK_INPUTS) : 1;
  for (uint64_t block = 0; block < blocks; block++) {
    uint32_t changed = block ? BLOCK_INPUTS + 1 + (uint32_t)__builtin_ctzll(block) : p->input_count;
    for (uint32_t i = block ? BLOCK_INPUTS : 0; i < changed; i++)
      for (uint32_t word = 0; word < BLOCK_WORDS; word++)
        values[1 + i][word] = input_word(i, BLOCK_WORDS * block + word);
    InputBlock *result = values + 1 + p->input_count, all = ~values[0];
    for (const Gate *gate = p->gates.items, *end = gate + p->gates.count; gate != end; gate++) {
      InputBlock a = VALUE(values, gate->in[0]), b = VALUE(values, gate->in[1]);
      if (gate->kind == GATE_AND)
        *result++ = a & b;
      else if (gate->kind == GATE_XOR)
        *result++ = a ^ b;
      else if (gate->kind == GATE_MUX)
        *result++ = (a & b) | (~a & VALUE(values, gate->in[2]));
      else
        *result++ = (a & b) | ((a | b) & VALUE(values, gate->in[2]));
    }
    VEC_EACH (root, &p->roots)
      all &= VALUE(values, *root);
    for (uint32_t word = 0; word < BLOCK_WORDS; word++)
      if (all[word]) return (int64_t)(64 * (BLOCK_WORDS * block + word)) + __builtin_ctzll(all[word]);
  }
  return -1;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static int64_t run_avx2(const Program *p) { return run(p); }
#endif

static int64_t first_model(const Program *p, bool portable) {
#ifdef __x86_64__
  if (!portable && __builtin_cpu_supports("avx2")) return run_avx2(p);
#endif
  (void)portable;
  return run(p);
}

Answer circuit_enumerate(Circuit *c, uint64_t budget, bool portable) {
  if (c->inputs.count > MAX_INPUTS || (uint64_t)c->size << c->inputs.count >> BLOCK_INPUTS > budget)
    return ANSWER_UNKNOWN;
  Program p = compile(c);
  int64_t model = first_model(&p, portable);
  if (model < 0) return ANSWER_UNSAT;
  for (uint32_t i = 0; i < c->inputs.count; i++)
    c->values[c->inputs.items[i]] = model >> i & 1;
  return ANSWER_SAT;
}
