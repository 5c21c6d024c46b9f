/* From gates to a decision diagram. */
#include "smt/bits/bdd.h"
#include "smt/bits/circuit.h"

typedef struct {
  Circuit *circuit;
  Bdds bdds;
  Bdd *of_gate;
  bool *built;
  IndexVec stack;
} Builder;

static Bdd of_lit(const Builder *b, Lit a) { return b->of_gate[lit_gate(a)] ^ (a & 1); }

static Bdd combine(Builder *b, const Gate *gate) {
  Bdd x = of_lit(b, gate->in[0]), y = of_lit(b, gate->in[1]), z = of_lit(b, gate->in[2]);
  switch (gate->kind) {
  case GATE_AND: return bdd_ite(&b->bdds, x, y, BDD_FALSE);
  case GATE_XOR: return bdd_ite(&b->bdds, x, y ^ 1, y);
  case GATE_MUX: return bdd_ite(&b->bdds, x, y, z);
  default: break;
  }
  Bdd both = bdd_ite(&b->bdds, x, y, BDD_FALSE);
  return bdd_ite(&b->bdds, z, bdd_ite(&b->bdds, x, BDD_TRUE, y), both);
}

/* An input that the gate needs and that is not built yet; 0 if there is none. One that is passed over reads as false.
 */
static uint32_t missing_input(const Builder *b, const Gate *gate) {
  for (uint32_t k = 0; k < gate_arity(gate); k++) {
    Bdd first = of_lit(b, gate->in[0]);
    bool idle = (gate->kind != GATE_XOR && gate->kind != GATE_MAJORITY && k == 1 && first == BDD_FALSE) ||
                (k == 2 && gate->kind == GATE_MUX && first == BDD_TRUE);
    if (!idle && !b->built[lit_gate(gate->in[k])]) return lit_gate(gate->in[k]);
  }
  return 0;
}

static Bdd build(Builder *b, Lit root) {
  Arena *arena = b->circuit->flat->arena;
  b->stack.count = 0;
  if (!b->built[lit_gate(root)]) VEC_PUSH(arena, &b->stack, lit_gate(root));
  while (b->stack.count) {
    uint32_t top = VEC_LAST(&b->stack);
    const Gate *gate = &b->circuit->gates.list.items[top];
    uint32_t missing = missing_input(b, gate);
    if (missing) {
      VEC_PUSH(arena, &b->stack, missing);
      continue;
    }
    Bdd result = combine(b, gate);
    if (bdd_failed(result)) return BDD_FAILED;
    b->of_gate[top] = result;
    b->built[top] = true;
    b->stack.count--;
  }
  return of_lit(b, root);
}

/* Cheap roots go first, since a few of them are often enough for a contradiction. Work on the others is not lost. */
static Bdd conjoin_roots(Builder *b, uint64_t *budget) {
  const Circuit *c = b->circuit;
  bool *joined = ARENA_ARRAY(c->flat->arena, bool, c->flat->roots.count);
  uint32_t left = c->flat->roots.count;
  Bdd all = BDD_TRUE;
  for (uint64_t share = 1000; left && *budget; share *= 4) {
    for (uint32_t i = 0; i < c->flat->roots.count && *budget; i++) {
      if (joined[i]) continue;
      b->bdds.budget = left > 1 && share < *budget ? share : *budget;
      *budget -= b->bdds.budget;
      Bdd more = bdd_ite(&b->bdds, all, build(b, circuit_root(c, i)), BDD_FALSE);
      *budget += b->bdds.budget;
      if (more == BDD_FALSE) return BDD_FALSE;
      if (bdd_failed(more)) continue;
      all = more;
      joined[i] = true;
      left--;
    }
  }
  return left ? BDD_FAILED : all;
}

Answer circuit_diagram(Circuit *c, uint64_t *budget) {
  if (c->inputs.count > BDD_MAX_LEVELS || c->size > 2 * *budget) return ANSWER_UNKNOWN;
  Arena *arena = c->flat->arena;
  Builder b = {.circuit = c,
               .of_gate = ARENA_ARRAY(arena, Bdd, c->gates.list.count),
               .built = ARENA_ARRAY(arena, bool, c->gates.list.count)};
  IndexVec order = circuit_input_order(c);
  bool *values = ARENA_ARRAY(arena, bool, order.count);
  b.built[0] = true;
  for (uint32_t level = 0; level < order.count; level++) {
    b.of_gate[order.items[level]] = bdd_variable(&b.bdds, level);
    b.built[order.items[level]] = true;
    values[level] = c->values[order.items[level]];
  }
  Bdd all = conjoin_roots(&b, budget);
  Answer answer = bdd_failed(all) ? ANSWER_UNKNOWN : all == BDD_FALSE ? ANSWER_UNSAT : ANSWER_SAT;
  if (answer == ANSWER_SAT) bdd_satisfy(&b.bdds, all, values);
  for (uint32_t level = 0; level < order.count; level++)
    c->values[order.items[level]] = values[level];
  bdd_free(&b.bdds);
  return answer;
}
