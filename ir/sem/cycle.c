/* The iterations repeat if they chose nothing, made no event, and all that they depend on is as it was. They do not
 * depend on memory that they do not read, nor on a counter that steps past its limit for ever. */
#include "ir/sem/cycle.h"

#include <string.h>

#include "ir/sem/instruction.h"

Arrival cycle_arrival(const Run *run, const Edge *edge) {
  return (Arrival){*edge, run->now.choices, run->accesses.count, run->pure_calls.count};
}

/* ---- Memory ---- */

static bool only_plain_stores(const Run *run, const Arrival *since) {
  for (uint32_t i = since->accesses; i < run->accesses.count; i++)
    if (run->accesses.items[i].inst->opcode != INST_STORE) return false;
  return run->pure_calls.count == since->pure_calls;
}

static bool same_state(const Run *run, const Arrival *earlier, const State *now) {
  const State *then = &earlier->edge.state;
  if (then->events != now->events || then->free_count != now->free_count || then->slot_count != now->slot_count)
    return false;
  bool same_contents = then->shared == now->shared;
  for (uint32_t k = 0; then->slots != now->slots && k < now->slot_count; k++) {
    if (then->slots[k].dead != now->slots[k].dead || then->slots[k].escaped != now->slots[k].escaped) return false;
    same_contents &= then->slots[k].contents == now->slots[k].contents;
  }
  return same_contents || only_plain_stores(run, earlier);
}

/* ---- Counters ---- */

typedef struct {
  Exec *x;
  const Cfg *cfg;
  uint32_t head;
  const Inst *phi, *step;
  Term low_bits; /* those that the step leaves alone */
} CycleCounter;

static bool is_register(const Operand *operand, const Inst *inst) {
  return operand->kind == OPERAND_REGISTER && operand->reg == inst->reg;
}

static bool is_counter(const CycleCounter *c, const Operand *operand) {
  return is_register(operand, c->phi) || is_register(operand, c->step);
}

static const Block *loop_block(const CycleCounter *c, uint32_t index) {
  return &c->cfg->function->blocks[c->cfg->order[c->cfg->blocks[c->head].position + index]];
}

static const Inst *definition_in_loop(const CycleCounter *c, const Operand *operand) {
  for (uint32_t b = 0; b < c->cfg->blocks[c->head].loop_size; b++) {
    const Block *block = loop_block(c, b);
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (is_register(operand, inst)) return inst;
  }
  return NULL;
}

/* The `add` of a constant, without flags, that every latch gives to the phi; or NULL. */
static const Inst *find_step(const CycleCounter *c) {
  const Inst *step = NULL;
  for (uint32_t i = 0; i < c->phi->operand_count; i++) {
    if (!cfg_in_loop(c->cfg, c->phi->blocks[i]->index, c->head)) continue;
    const Inst *given = definition_in_loop(c, c->phi->operands[i]);
    if (!given || (step && given != step)) return NULL;
    step = given;
  }
  bool adds = step && step->opcode == INST_ADD && !step->flags && is_register(step->operands[0], c->phi);
  return adds && step->operands[1]->kind == OPERAND_BITS && step->operands[1]->words[0] ? step : NULL;
}

static bool never_equals(const CycleCounter *c, const Operand *limit) {
  Smt *s = c->x->smt;
  bool is_fixed = limit->kind == OPERAND_REGISTER ? !definition_in_loop(c, limit)
                                                  : limit->kind == OPERAND_BITS || limit->kind == OPERAND_ZERO;
  if (!is_fixed) return false;
  Value value = limit->kind == OPERAND_REGISTER ? c->x->now->frame->values[limit->reg] : sem_operand(c->x, limit);
  if (!value.type) return false;
  Term low_bits = smt_trunc(s, value.lanes[0].bits, smt_width(s, c->low_bits));
  return smt_is_true(s, smt_ne(s, low_bits, c->low_bits));
}

/* Whether the instruction does the same whatever the counter's high bits are. */
static bool ignores_counter(const CycleCounter *c, const Inst *inst) {
  if (inst == c->phi || inst == c->step) return true;
  if (inst->call && inst->call->bundle_count) return false;
  bool tests_equality = inst->opcode == INST_ICMP && !inst->flags && inst->predicate <= ICMP_NE;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (is_counter(c, inst->operands[i]) && !(tests_equality && never_equals(c, inst->operands[1 - i]))) return false;
  return true;
}

static bool is_idle_counter(Exec *x, uint32_t head, uint32_t index, Value then, Value now) {
  const Cfg *cfg = x->now->frame->cfg;
  if (index >= cfg->blocks[head].phi_count || now.type->kind != TYPE_INT) return false;
  if (!smt_is_const(x->smt, now.lanes[0].bits) || now.lanes[0].poison != then.lanes[0].poison) return false;
  CycleCounter c = {.x = x, .cfg = cfg, .head = head, .phi = &cfg->function->blocks[head].insts[index]};
  c.step = find_step(&c);
  uint32_t fixed_bits = c.step ? (uint32_t)__builtin_ctzll(c.step->operands[1]->words[0]) : 0;
  if (!fixed_bits) return false;
  c.low_bits = smt_trunc(x->smt, now.lanes[0].bits, fixed_bits);
  for (uint32_t b = 0; b < cfg->blocks[head].loop_size; b++) {
    const Block *block = loop_block(&c, b);
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (!ignores_counter(&c, inst)) return false;
  }
  return true;
}

static bool same_lanes(Value a, Value b) {
  return a.lanes == b.lanes || !memcmp(a.lanes, b.lanes, a.type->lane_count * sizeof(Lane));
}

bool cycle_repeats(Exec *x, uint32_t head, const Arrival *earlier, const Edge *now) {
  const Edge *then = &earlier->edge;
  if (!then->state.path || earlier->choices != x->now->choices) return false;
  for (uint32_t i = 0; i < now->value_count; i++)
    if (!same_lanes(then->values[i], now->values[i]) && !is_idle_counter(x, head, i, then->values[i], now->values[i]))
      return false;
  return same_state(x->run, earlier, &now->state);
}
