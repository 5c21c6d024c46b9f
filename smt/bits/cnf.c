/* Gates as clauses for CaDiCaL. */
#include <ccadical.h>

#include "smt/bits/circuit.h"
#include "support/clock.h"

enum { CADICAL_SAT = 10, CADICAL_UNSAT = 20 };

typedef struct {
  const Circuit *circuit;
  CCaDiCaL *solver;
  int *variables; /* by gate; 0 for one that has no clauses of its own */
  IndexVec conjuncts, stack;
} CnfEncoder;

static int literal(const CnfEncoder *e, Lit a) {
  return a & 1 ? -e->variables[lit_gate(a)] : e->variables[lit_gate(a)];
}

static void clause(const CnfEncoder *e, int a, int b, int c) {
  ccadical_add(e->solver, a);
  if (b) ccadical_add(e->solver, b);
  if (c) ccadical_add(e->solver, c);
  ccadical_add(e->solver, 0);
}

/* A tree of ands whose inner gates nothing else reads is one wide gate. */
static void encode_and(CnfEncoder *e, int out, const Gate *gate) {
  Arena *arena = e->circuit->flat->arena;
  e->conjuncts.count = 0;
  for (;; gate = &e->circuit->gates.list.items[VEC_POP(&e->stack)]) {
    for (uint32_t k = 0; k < 2; k++) {
      if (literal(e, gate->in[k]))
        VEC_PUSH(arena, &e->conjuncts, gate->in[k]);
      else
        VEC_PUSH(arena, &e->stack, lit_gate(gate->in[k]));
    }
    if (!e->stack.count) break;
  }
  VEC_EACH (conjunct, &e->conjuncts)
    clause(e, -out, literal(e, *conjunct), 0);
  VEC_EACH (conjunct, &e->conjuncts)
    ccadical_add(e->solver, -literal(e, *conjunct));
  clause(e, out, 0, 0);
}

static void encode_gate(CnfEncoder *e, int out, const Gate *gate) {
  int a = literal(e, gate->in[0]), b = literal(e, gate->in[1]), c = literal(e, gate->in[2]);
  if (gate->kind == GATE_AND) encode_and(e, out, gate);
  for (int sign = -1; sign <= 1; sign += 2) {
    if (gate->kind == GATE_XOR) {
      clause(e, -out, sign * a, sign * b);
      clause(e, out, sign * a, -sign * b);
    } else if (gate->kind == GATE_MUX) {
      clause(e, -sign * out, -a, sign * b);
      clause(e, -sign * out, a, sign * c);
      clause(e, -sign * out, sign * b, sign * c);
    } else if (gate->kind == GATE_MAJORITY) {
      clause(e, -sign * out, sign * a, sign * b);
      clause(e, -sign * out, sign * a, sign * c);
      clause(e, -sign * out, sign * b, sign * c);
    }
  }
}

static void encode(CnfEncoder *e) {
  const Circuit *c = e->circuit;
  const Gate *gates = c->gates.list.items;
  bool *inner = ARENA_ARRAY(c->flat->arena, bool, c->gates.list.count);
  for (uint32_t i = 1; i < c->gates.list.count; i++)
    for (uint32_t k = 0; c->users[i] && gates[i].kind == GATE_AND && k < 2; k++) {
      uint32_t input = lit_gate(gates[i].in[k]);
      inner[input] = !(gates[i].in[k] & 1) && gates[input].kind == GATE_AND && c->users[input] == 1;
    }
  int count = e->variables[0] = 1;
  clause(e, literal(e, LIT_TRUE), 0, 0);
  for (uint32_t i = 1; i < c->gates.list.count; i++) {
    if (!c->users[i] || inner[i]) continue;
    e->variables[i] = ++count;
    encode_gate(e, count, &gates[i]);
  }
  for (uint32_t i = 0; i < c->flat->roots.count; i++)
    clause(e, literal(e, circuit_root(c, i)), 0, 0);
}

static int is_late(void *deadline) { return clock_now() >= *(double *)deadline; }

Answer circuit_search(Circuit *c, double deadline) {
  CnfEncoder e = {c, ccadical_init(), .variables = ARENA_ARRAY(c->flat->arena, int, c->gates.list.count)};
  ccadical_set_option(e.solver, "quiet", 1);
  ccadical_set_option(e.solver, "phase", 0);
  ccadical_set_terminate(e.solver, &deadline, is_late);
  encode(&e);
  int status = ccadical_solve(e.solver);
  for (uint32_t i = 0; status == CADICAL_SAT && i < c->inputs.count; i++)
    c->values[c->inputs.items[i]] = ccadical_val(e.solver, e.variables[c->inputs.items[i]]) > 0;
  ccadical_release(e.solver);
  return status == CADICAL_SAT ? ANSWER_SAT : status == CADICAL_UNSAT ? ANSWER_UNSAT : ANSWER_UNKNOWN;
}
