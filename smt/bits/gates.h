/* Boolean gates, hash-consed and locally simplified. A gate's inputs are older than it is. */
#pragma once

#include <stdbool.h>

#include "support/vec.h"

/* Twice a gate's number, plus 1 for its negation. */
typedef uint32_t Lit;
enum { LIT_FALSE, LIT_TRUE };

typedef enum {
  GATE_INPUT, /* gate 0, the constant, counts as one */
  GATE_AND,
  GATE_XOR,
  GATE_MUX,      /* condition, then, else */
  GATE_MAJORITY, /* an adder's carry */
} GateKind;

typedef struct {
  GateKind kind;
  Lit in[3];
} Gate;

typedef struct {
  Arena *arena;
  VEC(Gate) list;
  uint32_t *slots;
  uint32_t slot_count;
} Gates;

static inline uint32_t lit_gate(Lit a) { return a >> 1; }
static inline uint32_t gate_arity(const Gate *gate) { return gate->kind >= GATE_MUX ? 3 : gate->kind ? 2 : 0; }

Gates gates_new(Arena *arena);
Lit gate_input(Gates *g);
Lit gate_and(Gates *g, Lit a, Lit b);
Lit gate_xor(Gates *g, Lit a, Lit b);
Lit gate_mux(Gates *g, Lit condition, Lit a, Lit b);
Lit gate_majority(Gates *g, Lit a, Lit b, Lit c);
static inline Lit gate_or(Gates *g, Lit a, Lit b) { return gate_and(g, a ^ 1, b ^ 1) ^ 1; }
