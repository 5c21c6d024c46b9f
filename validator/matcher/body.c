#include "validator/matcher/body.h"

#include "support/util.h"
#include "validator/regions/operations.h"

static const Inst *definition_in(const Matcher *m, const LoopBody *body, const Operand *operand) {
  const Inst *inst = operand->kind == OPERAND_REGISTER ? m->definitions[body->side][operand->reg] : NULL;
  return inst && cfg_in_loop(m->proof->cfgs[body->side], inst->parent->index, body->head->index) ? inst : NULL;
}

bool body_defines(const Matcher *m, const LoopBody *body, const Operand *operand) {
  return definition_in(m, body, operand);
}

/* If it is computed from constants and vscale alone; or NO_NODE. Recursion is bounded by `depth`. */
static Node closed_value(const Matcher *m, Side side, const Operand *operand, uint32_t depth) {
  if (operand->kind != OPERAND_REGISTER) return graph_constant(m->graph, operand);
  const Inst *inst = m->definitions[side][operand->reg];
  Node args[2];
  if (!inst || !depth || inst_class(inst) != CLASS_FUNCTION || inst->operand_count > COUNT_OF(args)) return NO_NODE;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!(args[i] = closed_value(m, side, inst->operands[i], depth - 1))) return NO_NODE;
  return graph_operation(m->graph, inst, args);
}

static bool is_small_constant(const Matcher *m, Side side, const Operand *operand, int64_t *value) {
  enum { DEEPEST = 6 };
  Node node = closed_value(m, side, operand, DEEPEST);
  uint64_t bits;
  if (!node || !graph_get_integer(m->graph, node, &bits)) return false;
  *value = sign_extended(bits, operand->type->bits);
  return *value > INT16_MIN && *value < INT16_MAX;
}

/* What the value adds to the phi, or 0 if it is not that plus a constant. */
static int64_t offset_from(const Matcher *m, const LoopBody *body, const Inst *phi, const Operand *value) {
  if ((phi->type->kind != TYPE_INT && phi->type->kind != TYPE_POINTER) || phi->type->bits > 64) return 0;
  int64_t step = 0, amount;
  /* Each instruction comes before the last in the loop's order, so this ends. */
  for (const Inst *inst = definition_in(m, body, value); inst != phi;
       inst = definition_in(m, body, inst->operands[0])) {
    if (!inst || inst->operand_count != 2 || !is_small_constant(m, body->side, inst->operands[1], &amount)) return 0;
    if (inst->opcode == INST_ADD || (inst->opcode == INST_OR && inst->flags & FLAG_DISJOINT))
      step += amount;
    else if (inst->opcode == INST_SUB)
      step -= amount;
    else if (inst->opcode == INST_GETELEMENTPTR && inst->steps->bytes < INT16_MAX)
      step += amount * (int64_t)inst->steps->bytes;
    else
      return 0;
  }
  return step;
}

static bool feeds_itself(Matcher *m, const LoopBody *body, const CarriedValue *carried) {
  VEC(const Inst *) work = {0};
  Map seen = {0};
  VEC_PUSH(m->arena, &work, definition_in(m, body, carried->next));
  while (work.count) {
    const Inst *inst = VEC_POP(&work);
    if (inst == carried->phi) return true;
    if (!inst || map_get(&seen, inst->reg) || (inst->opcode == INST_PHI && inst->parent == body->head)) continue;
    map_put(m->arena, &seen, inst->reg, 1);
    for (uint32_t i = 0; i < inst->operand_count; i++)
      VEC_PUSH(m->arena, &work, definition_in(m, body, inst->operands[i]));
  }
  return false;
}

static bool find_blocks(Matcher *m, LoopBody *body) {
  const Cfg *cfg = m->proof->cfgs[body->side];
  const CfgBlock *head = &cfg->blocks[body->head->index];
  for (uint32_t i = 0; i < head->loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[head->position + i]];
    const CfgBlock *own = &cfg->blocks[block->index];
    if (i && own->loop_size) return false;
    VEC_PUSH(m->arena, &body->blocks, block);
    body->has_branches |= i && own->predecessors.count > 1;
    for (const Inst *inst = block->insts + own->phi_count; inst <= ir_terminator(block); inst++) {
      if (inst_class(inst) == CLASS_EFFECT) return false;
      body->has_scopes |= body->side == SIDE_TARGET && (inst->scopes.count || inst->noalias.count);
      body->size++;
      if (inst->opcode == INST_LOAD || inst->opcode == INST_STORE) VEC_PUSH(m->arena, &body->accesses, inst);
      body->stores |= inst_class(inst) == CLASS_STORE;
      body->has_choices |= inst_class(inst) == CLASS_CHOICE;
    }
  }
  body->latch = VEC_LAST(&body->blocks);
  uint32_t latches = 0;
  VEC_EACH (block, &head->predecessors)
    latches += cfg_in_loop(cfg, *block, body->head->index);
  return latches == 1;
}

static bool is_used_after(const LoopBody *body, const Operand *value) {
  const Inst *last = ir_terminator(body->latch);
  for (uint32_t i = 0; value->kind == OPERAND_REGISTER && i < last->block_count; i++)
    for (const Inst *phi = last->blocks[i]->insts; last->blocks[i] != body->head && phi->opcode == INST_PHI; phi++)
      for (uint32_t k = 0; k < phi->operand_count; k++)
        if (phi->operands[k]->kind == OPERAND_REGISTER && phi->operands[k]->reg == value->reg) return true;
  return false;
}

static void find_carried(Matcher *m, LoopBody *body) {
  for (const Inst *phi = body->head->insts; phi->opcode == INST_PHI; phi++) {
    CarriedValue carried = {.phi = phi};
    for (uint32_t i = 0; i < phi->operand_count; i++)
      *(phi->blocks[i] == body->latch ? &carried.next : &carried.first) = phi->operands[i];
    carried.step = offset_from(m, body, phi, carried.next);
    carried.feeds_itself = carried.step || feeds_itself(m, body, &carried);
    carried.is_used_after = carried.next && is_used_after(body, carried.next);
    VEC_PUSH(m->arena, &body->carried, carried);
  }
}

static void find_exit_test(const Matcher *m, LoopBody *body) {
  const Inst *branch = ir_terminator(body->latch);
  const Inst *test =
      branch->opcode == INST_BR && branch->operand_count ? definition_in(m, body, branch->operands[0]) : NULL;
  for (uint32_t i = 0; test && test->opcode == INST_ICMP && i < 2; i++)
    VEC_EACH (carried, &body->carried) {
      const Inst *tested = definition_in(m, body, test->operands[i]);
      bool is_truncated = tested && tested->opcode == INST_TRUNC && test->predicate <= ICMP_NE;
      const Operand *value = is_truncated ? tested->operands[0] : test->operands[i];
      tested = definition_in(m, body, value);
      int64_t offset = offset_from(m, body, carried->phi, value);
      bool is_counter = tested == carried->phi || (offset && (offset == carried->step || test->predicate <= ICMP_NE));
      if (!carried->step || !is_counter || body_defines(m, body, test->operands[!i])) continue;
      body->exit_counter = carried;
      body->exit_bound = test->operands[!i];
      body->is_signed = test->predicate >= ICMP_SGT;
      body->is_truncated = is_truncated;
      body->tests_equality = test->predicate <= ICMP_NE;
      body->tests_next = offset == carried->step;
      body->exit_offset = body->tests_next ? 0 : offset;
    }
}

bool body_keeps_order(const LoopBody *source, const LoopBody *target) {
  if (!source->accesses.count || target->accesses.count % source->accesses.count) return false;
  for (uint32_t i = 0; i < target->accesses.count; i++)
    if (target->accesses.items[i]->opcode != source->accesses.items[i % source->accesses.count]->opcode) return false;
  return true;
}

const LoopBody *body_of(Matcher *m, Side side, const Block *head) {
  LoopBody *body = map_get_pointer(&m->bodies[side], head->index);
  if (!body) {
    body = ARENA_NEW(m->arena, LoopBody);
    *body = (LoopBody){.side = side, .head = head};
    map_put_pointer(m->arena, &m->bodies[side], head->index, body);
    if (m->proof->cfgs[side]->blocks[head->index].loop_size && find_blocks(m, body)) {
      find_carried(m, body);
      find_exit_test(m, body);
    } else {
      body->latch = NULL;
    }
  }
  return body->latch ? body : NULL;
}

const LoopBody *body_at(Matcher *m, const Goal *goal, Side side) {
  const Position *position = &goal->sides[side];
  const LoopBody *body = body_of(m, side, position->at->parent);
  if (!body || position->at != body->head->insts + body->carried.count) return NULL;
  VEC_EACH (carried, &body->carried)
    if (!registers_get(&position->registers, carried->phi->reg)) return NULL;
  return !body->exit_counter || goal_operand(m->proof, goal, side, body->exit_bound) ? body : NULL;
}
