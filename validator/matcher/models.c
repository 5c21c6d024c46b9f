/* A local search for values that satisfy a cone's constraints (Niemetz, Preiner and Biere, "Propagation based local
 * search for bit-precise reasoning"). Each move takes a constraint that fails, works out which value one of its inputs
 * would need, and goes on down to a free gate. */
#include <stdlib.h>

#include "support/util.h"
#include "validator/matcher/cone.h"

enum { MOST_PATHS = 3, SPARE_MOVES = 12, NO_GATE = UINT32_MAX };

typedef struct {
  Cone *cone;
  const Graph *graph;
  uint64_t order[MOST_GATES]; /* the gates that are computed, inputs first: the node, and below it the gate */
  uint32_t count;
} ModelSearch;

static uint32_t pick(ModelSearch *s, uint32_t count) { return random_below(&s->cone->random, count); }

/* Most values are small and positive, so that few flags make poison of them. */
static uint64_t some_value(ModelSearch *s, const WordGate *gate) {
  uint64_t random = random_next(&s->cone->random);
  if (graph_type(s->graph, gate->node)->kind == TYPE_POINTER)
    return (random >> 36 << 8 | 1u << 30) & low_mask(gate->width);
  return (random >> 8) % (random % 4 ? 24 : 1000) & low_mask(gate->width);
}

/* ---- Evaluation ---- */

static bool wraps(const NodeInfo *info, uint64_t a, uint64_t b, uint64_t result, uint32_t width) {
  __int128 x = sign_extended(a, width), y = sign_extended(b, width), exact;
  unsigned __int128 plain;
  switch (info->inst->opcode) {
  case INST_ADD: exact = x + y, plain = (unsigned __int128)a + b; break;
  case INST_SUB: exact = x - y, plain = (unsigned __int128)a - b; break;
  case INST_MUL: exact = x * y, plain = (unsigned __int128)a * b; break;
  case INST_SHL: exact = x * ((__int128)1 << b), plain = (unsigned __int128)a << b; break;
  default: exact = x, plain = a;
  }
  return (info->flags & FLAG_NSW && exact != sign_extended(result, info->type->bits)) ||
         (info->flags & FLAG_NUW && plain != result);
}

static bool is_outside(RangeList ranges, uint64_t value, uint32_t width) {
  for (const Range *range = ranges.items; range < ranges.items + ranges.count; range++)
    if (((value - *range->low) & low_mask(width)) < ((*range->high - *range->low) & low_mask(width))) return false;
  return ranges.count;
}

static bool breaks_attributes(const ValueAttrs *attrs, uint64_t value, uint32_t width) {
  return (attrs->flags & ATTR_NONNULL && !value) || is_outside(attrs->range, value, width) ||
         is_outside(attrs->range_metadata, value, width);
}

/* Poison or UB. `width` is that of the first argument. */
static bool is_invalid(const NodeInfo *info, const uint64_t *args, uint64_t result, uint32_t width) {
  uint64_t a = args[0], b = args[1];
  bool is_negative = sign_extended(a, width) < 0;
  switch (info->inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_MUL:
  case INST_TRUNC: return info->flags && wraps(info, a, b, result, width);
  case INST_SHL: return b >= width || wraps(info, a, b, result, width);
  case INST_LSHR:
  case INST_ASHR: return b >= width || (info->flags && a & low_mask((uint32_t)b));
  case INST_UDIV:
  case INST_SDIV: return !b || (info->flags && (result * b & low_mask(width)) != a);
  case INST_UREM:
  case INST_SREM: return !b;
  case INST_OR: return info->flags && a & b;
  case INST_ZEXT: return info->flags && is_negative;
  case INST_ICMP: return info->flags && is_negative != (sign_extended(b, width) < 0);
  case INST_GETELEMENTPTR: return info->flags && ((!a != !result) || (info->flags & FLAG_NUW && result < a));
  case INST_ATTRIBUTES: return breaks_attributes(info->inst->result, a, width);
  default: return false;
  }
}

/* Gives the first gate that is poison, or NO_GATE. */
static uint32_t evaluate(ModelSearch *s) {
  WordGate *gates = s->cone->gates;
  uint32_t invalid = NO_GATE;
  for (uint32_t k = 0; k < s->count; k++) {
    WordGate *gate = &gates[(uint32_t)s->order[k]];
    if (gate->kind == GATE_COPY) {
      gate->value = gates[gate->inputs[0]].value;
      continue;
    }
    const NodeInfo *info = graph_at(s->graph, gate->node);
    uint64_t args[MOST_GATE_INPUTS] = {0};
    for (uint32_t i = 0; i < info->count; i++)
      args[i] = gates[gate->inputs[i]].value;
    gate->value = samples_evaluate(s->graph, info, args) & low_mask(gate->width);
    if (invalid == NO_GATE && is_invalid(info, args, gate->value, gates[gate->inputs[0]].width))
      invalid = (uint32_t)s->order[k];
  }
  return invalid;
}

/* ---- Moves ---- */

static uint64_t value_for_comparison(ModelSearch *s, const WordGate *gate, uint32_t input, uint64_t wanted) {
  const WordGate *own = &s->cone->gates[gate->inputs[input]], *other = &s->cone->gates[gate->inputs[!input]];
  uint64_t gap = 1 + pick(s, 8);
  const uint64_t candidates[] = {other->value + gap, other->value - 1, other->value, other->value + 1};
  uint64_t args[MOST_GATE_INPUTS] = {other->value, other->value}, first = pick(s, COUNT_OF(candidates));
  for (size_t i = 0; i < COUNT_OF(candidates); i++) {
    args[input] = candidates[(first + i) % COUNT_OF(candidates)] & low_mask(own->width);
    if (samples_evaluate(s->graph, graph_at(s->graph, gate->node), args) == wanted) break;
  }
  return args[input];
}

/* A value of that input with which the gate is likely to give `wanted`. */
static uint64_t value_for_input(ModelSearch *s, const WordGate *gate, uint32_t input, uint64_t wanted) {
  const NodeInfo *info = graph_at(s->graph, gate->node);
  const WordGate *own = &s->cone->gates[gate->inputs[input]];
  uint64_t other = s->cone->gates[gate->inputs[info->count == 2 && !input]].value, missing = wanted - gate->value;
  switch (info->inst->opcode) {
  case INST_ICMP: return value_for_comparison(s, gate, input, wanted);
  case INST_ADD: return own->value + missing;
  case INST_SUB: return input ? own->value - missing : own->value + missing;
  case INST_XOR: return wanted ^ other;
  case INST_AND: return (own->value & ~other) | wanted;
  case INST_OR: return wanted & (own->value | ~other);
  case INST_SELECT: return input ? wanted : !own->value;
  case INST_MUL: return other ? wanted / other : some_value(s, own);
  case INST_SHL: return input ? pick(s, own->width) : wanted >> other % own->width;
  case INST_LSHR:
  case INST_ASHR: return input ? pick(s, own->width) : wanted << other % own->width;
  case INST_UDIV:
  case INST_SDIV: return input ? some_value(s, own) : wanted * other;
  case INST_GETELEMENTPTR: return input ? some_value(s, own) : own->value + missing;
  default: return wanted;
  }
}

static bool can_help(const ModelSearch *s, const WordGate *gate, uint32_t input, uint64_t wanted) {
  const WordGate *gates = s->cone->gates, *own = &gates[gate->inputs[input]];
  Opcode opcode = graph_opcode(s->graph, gate->node);
  if (own->kind == GATE_FIXED) return false;
  if (opcode == INST_AND || opcode == INST_OR) return own->value != wanted;
  if (opcode != INST_SELECT) return true;
  uint32_t chosen = gates[gate->inputs[0]].value ? 1 : 2;
  const WordGate *unchosen = &gates[gate->inputs[3 - chosen]];
  return input ? input == chosen : unchosen->kind != GATE_FIXED || unchosen->value == wanted;
}

static void steer(ModelSearch *s, uint32_t index, uint64_t wanted) {
  WordGate *gate = &s->cone->gates[index];
  while (gate->kind == GATE_COPY || gate->kind == GATE_OPERATION) {
    uint32_t input = 0;
    if (gate->kind == GATE_OPERATION) {
      uint32_t count = graph_at(s->graph, gate->node)->count, tried = 0;
      for (input = pick(s, count); !can_help(s, gate, input, wanted); input = (input + 1) % count)
        if (++tried == count) return;
      wanted = value_for_input(s, gate, input, wanted);
    }
    gate = &s->cone->gates[gate->inputs[input]];
    wanted &= low_mask(gate->width);
  }
  if (gate->kind == GATE_FREE) gate->value = wanted;
}

static void repair(ModelSearch *s, uint32_t invalid) {
  const WordGate *gate = &s->cone->gates[invalid];
  uint32_t input = gate->inputs[pick(s, graph_at(s->graph, gate->node)->count)];
  if (s->cone->gates[input].kind == GATE_FIXED) input = gate->inputs[input == gate->inputs[0] && gate->inputs[1]];
  steer(s, input, pick(s, 4) ? some_value(s, &s->cone->gates[input]) : 0);
}

/* Two values that agree may differ once something below them has changed. */
static void disturb(ModelSearch *s) {
  uint32_t index = pick(s, 2) ? pick(s, s->cone->claim_count) : s->cone->roots[pick(s, SIDE_COUNT)];
  const WordGate *gate = &s->cone->gates[index];
  steer(s, index, gate->width == 1 ? !gate->value : some_value(s, gate));
}

/* ---- The search ---- */

static int by_number(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

static void start(ModelSearch *s) {
  s->count = 0;
  for (uint32_t i = 0; i < s->cone->count; i++) {
    WordGate *gate = &s->cone->gates[i];
    if (gate->kind == GATE_FREE)
      gate->value = some_value(s, gate);
    else if (gate->kind != GATE_FIXED)
      s->order[s->count++] = (uint64_t)gate->node << 32 | i;
  }
  qsort(s->order, s->count, sizeof *s->order, by_number);
}

static uint32_t failing_constraint(ModelSearch *s) {
  Cone *c = s->cone;
  uint32_t first = pick(s, c->constraint_count);
  for (uint32_t i = 0; i < c->constraint_count; i++) {
    uint32_t gate = c->constraints[(first + i) % c->constraint_count];
    if (!c->gates[gate].value) return gate;
  }
  return NO_GATE;
}

/* A claim that a value is defined stands for no claim at all. */
static bool claim_holds(const Cone *c, Claim claim) {
  uint64_t value = c->gates[c->roots[SIDE_SOURCE]].value;
  return claim.b ? value == c->gates[c->roots[SIDE_TARGET]].value : claim.kind != CLAIM_DEFINED && value;
}

static bool search(Cone *c, Claim claim) {
  enum { MOST_ATTACKS = 6 };
  ModelSearch s;
  s.cone = c;
  s.graph = c->matcher->graph;
  start(&s);
  for (uint32_t moves = 0, attacks = 0; moves < SPARE_MOVES + 2 * c->constraint_count; moves++) {
    uint32_t invalid = evaluate(&s), failing = failing_constraint(&s);
    if (invalid != NO_GATE && (failing == NO_GATE || pick(&s, 2)))
      repair(&s, invalid);
    else if (failing != NO_GATE)
      steer(&s, failing, 1);
    else if (!claim_holds(c, claim))
      return true;
    else if (++attacks > MOST_ATTACKS)
      return false;
    else if (claim.b)
      disturb(&s);
    else
      steer(&s, c->roots[SIDE_SOURCE], 0);
  }
  return false;
}

static bool find_model(Matcher *m, const Fact *facts, Claim claim) {
  if (!m->cone) {
    m->cone = ARENA_NEW(m->arena, Cone);
    m->cone->matcher = m;
  }
  Cone *c = m->cone;
  for (uint32_t paths = 0; paths < MOST_PATHS; paths++) {
    c->prefers_hard_arms = !paths;
    if (cone_build(c, facts, claim) && search(c, claim)) return true;
    if (!c->conditions.count) break;
  }
  return false;
}

bool models_refute(Matcher *m, const Fact *facts, Claim claim) {
  if (claim.kind != CLAIM_REFINES && claim.kind != CLAIM_TRUE && claim.kind != CLAIM_NOT_FALSE) return false;
  if (!find_model(m, facts, claim)) return false;
  for (const WordGate *gate = m->cone->gates; gate < m->cone->gates + m->cone->count; gate++)
    if (gate->kind == GATE_FREE) loops_suspect(m, gate->node);
  return true;
}

bool models_find_value(Matcher *m, const Fact *facts, Node node, uint64_t *value) {
  if (!find_model(m, facts, (Claim){CLAIM_DEFINED, node, NO_NODE})) return false;
  *value = m->cone->gates[m->cone->roots[SIDE_SOURCE]].value;
  return true;
}
