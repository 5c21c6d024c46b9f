/* One block: its phis, its instructions, and the edges that its terminator makes. */
#include "ir/sem/control.h"

#include "ir/sem/attributes.h"
#include "ir/sem/float/float.h"
#include "ir/sem/instruction.h"
#include "ir/sem/memory/bounds_range.h"
#include "ir/sem/undef.h"
#include "support/hash.h"

Frame *frame_new(Exec *x, const Function *function) {
  Frame *frame = ARENA_NEW(x->arena, Frame);
  const Frame *caller = x->now->frame;
  *frame = (Frame){.cfg = world_cfg(x->world, function),
                   .caller = caller,
                   .call = caller ? x->now->inst : NULL,
                   .iteration = caller ? caller->iteration : 0,
                   .depth = caller ? caller->depth + 1 : 0,
                   .values = ARENA_ARRAY(x->arena, Value, function->reg_count),
                   .used = ARENA_ARRAY(x->arena, bool, function->reg_count),
                   .pending = ARENA_ARRAY(x->arena, EdgeVec, function->block_count),
                   .instance = caller ? hash_add(caller->instance, x->now->inst->reg) : 0};
  return frame;
}

static void define(Exec *x, const Inst *inst, Value value) {
  Run *run = x->run;
  Watcher watcher = run->options.watcher;
  run->now.frame->values[inst->reg] = watcher.see && !run_failed(run) ? watcher.see(watcher.context, x, value) : value;
  /* What comes out of memory or through a phi shares its undef variables with what stays there. */
  run->now.frame->used[inst->reg] = inst->opcode == INST_LOAD || inst->opcode == INST_PHI || inst->call;
}

static void trace(Exec *x, const Inst *inst) {
  x->now->inst = inst;
  if (x->run->options.trace) VEC_PUSH(x->arena, &x->run->trace, (TraceStep){x->function, inst, run_reached(x), {0}});
}

static void jump_from(Exec *x, const State *state, const Block *from, const Block *to) {
  if (smt_is_false(x->smt, state->path->reached)) return;
  Frame *frame = x->now->frame;
  const CfgBlock *place = &frame->cfg->blocks[to->index];
  uint32_t count = place->phi_count + place->carried.count;
  Edge edge = {*state, ARENA_ARRAY(x->arena, Value, count), count};
  for (uint32_t i = 0, k = 0; i < place->phi_count; i++) {
    const Inst *phi = &to->insts[i];
    if (phi->blocks[k] != from)
      for (k = 0; phi->blocks[k] != from;)
        k++;
    /* A phi only passes its operand on, so it leaves the choice of an undef to its own uses. */
    const Operand *operand = phi->operands[k];
    edge.values[i] = operand->kind == OPERAND_REGISTER ? frame->values[operand->reg] : sem_operand(x, operand);
  }
  for (uint32_t i = 0; i < place->carried.count; i++)
    edge.values[place->phi_count + i] = frame->values[place->carried.items[i]];
  VEC_PUSH(x->arena, &frame->pending[to->index], edge);
}

static void jump_if(Exec *x, const Inst *inst, const Block *to, Term condition) {
  State state = state_snapshot(x);
  state.path = path_narrow(x, state.path, condition);
  jump_from(x, &state, inst->parent, to);
}

/* LangRef, 'br' and 'switch': UB if the condition is poison or undef. */
static Lane condition_of(Exec *x, const Inst *inst) {
  Lane condition = sem_operand(x, inst->operands[0]).lanes[0];
  return undef_require_defined_lane(x, condition, smt_bool(x->smt, true), "branch on poison or undef");
}

static void branch(Exec *x, const Inst *inst) {
  Term taken = inst->operand_count ? condition_of(x, inst).bits : smt_bool(x->smt, true);
  jump_if(x, inst, inst->blocks[0], taken);
  if (inst->operand_count) jump_if(x, inst, inst->blocks[1], smt_not(x->smt, taken));
}

/* One edge for each destination, however many cases lead there. */
static void jump_by_cases(Exec *x, const Inst *inst, const Term *conditions) {
  Map taken = {0};
  for (uint32_t i = 0; i < inst->block_count; i++) {
    Term before = (Term)map_get(&taken, inst->blocks[i]->index);
    map_put(x->arena, &taken, inst->blocks[i]->index, before ? smt_or(x->smt, before, conditions[i]) : conditions[i]);
  }
  for (uint32_t i = 0; i < inst->block_count; i++) {
    jump_if(x, inst, inst->blocks[i], (Term)map_get(&taken, inst->blocks[i]->index));
    map_put(x->arena, &taken, inst->blocks[i]->index, smt_bool(x->smt, false));
  }
}

static void switch_on(Exec *x, const Inst *inst) {
  Smt *s = x->smt;
  Term value = condition_of(x, inst).bits, any = smt_bool(s, false);
  Term *conditions = ARENA_ARRAY(x->arena, Term, inst->block_count);
  for (uint32_t i = 1; i < inst->block_count; i++) {
    conditions[i] = smt_eq(s, value, sem_operand(x, inst->operands[i]).lanes[0].bits);
    any = smt_or(s, any, conditions[i]);
  }
  conditions[0] = smt_not(s, any);
  jump_by_cases(x, inst, conditions);
}

/* LangRef, 'indirectbr': UB unless the address is that of a listed block. */
static void branch_indirectly(Exec *x, const Inst *inst) {
  Smt *s = x->smt;
  Lane address = condition_of(x, inst);
  Term *conditions = ARENA_ARRAY(x->arena, Term, inst->block_count), any = smt_bool(s, false);
  for (uint32_t i = 0; i < inst->block_count; i++) {
    Lane label = sem_label(x, inst->blocks[i], inst->operands[0]->type);
    conditions[i] =
        smt_and(s, smt_eq(s, address.bits, label.bits), smt_is_zero(s, provenance_block(s, address.provenance)));
    any = smt_or(s, any, conditions[i]);
  }
  run_ub_if(x, smt_not(s, any), "indirectbr to an address that it does not list");
  jump_by_cases(x, inst, conditions);
}

static void leave(Exec *x, EdgeVec *exits, Value result) {
  Edge edge = {state_snapshot(x), arena_copy(x->arena, &result, sizeof result), result.type ? 1 : 0};
  if (!smt_is_false(x->smt, edge.state.path->reached)) VEC_PUSH(x->arena, exits, edge);
}

static void return_from(Exec *x, const Inst *inst) {
  Value result = {0};
  if (inst->operand_count) result = attributes_of_result(x, sem_operand(x, inst->operands[0]));
  if (x->function->attrs.flags & FN_NORETURN) run_ub_if(x, smt_bool(x->smt, true), "a noreturn function returns");
  if (x->run->options.trace) VEC_LAST(&x->run->trace).value = result;
  leave(x, &x->now->frame->returns, result);
}

static void resume(Exec *x, const Inst *inst) {
  exception_resume(x, sem_operand(x, inst->operands[0]));
  leave(x, &x->now->frame->unwinds, (Value){0});
}

/* Sends the paths on which a call unwound to its landing pad, or out of the function. */
static void route_exceptions(Exec *x, const Inst *inst) {
  Run *run = x->run;
  VEC_EACH (edge, &run->now.thrown) {
    Term lands = exception_lands(x, inst, &edge->state);
    State caught = edge->state, passed = edge->state;
    caught.path = path_narrow(x, caught.path, lands);
    passed.path = path_narrow(x, passed.path, smt_not(x->smt, lands));
    if (inst->opcode == INST_INVOKE) jump_from(x, &caught, inst->parent, inst->blocks[1]);
    if (!smt_is_false(x->smt, passed.path->reached))
      VEC_PUSH(x->arena, &run->now.frame->unwinds, (Edge){.state = passed});
  }
  run->now.thrown.count = 0;
}

static void compute(Exec *x, const Inst *inst) {
  uint32_t step = x->run->trace.count;
  Value value = sem_instruction(x, inst);
  define(x, inst, value);
  if (step) x->run->trace.items[step - 1].value = value;
  route_exceptions(x, inst);
}

static void execute(Exec *x, const Inst *inst) {
  switch (inst->opcode) {
  case INST_BR: branch(x, inst); break;
  case INST_SWITCH: switch_on(x, inst); break;
  case INST_INDIRECTBR: branch_indirectly(x, inst); break;
  case INST_RET: return_from(x, inst); break;
  case INST_RESUME: resume(x, inst); break;
  case INST_UNREACHABLE: run_ub_if(x, smt_bool(x->smt, true), "unreachable is reached"); break;
  case INST_INVOKE:
    compute(x, inst);
    jump_if(x, inst, inst->blocks[0], smt_bool(x->smt, true));
    break;
  default: compute(x, inst);
  }
}

void control_run_block(Exec *x, const Block *block, const Edge *entry) {
  Run *run = x->run;
  const CfgBlock *place = &run->now.frame->cfg->blocks[block->index];
  state_resume(x, &entry->state);
  for (uint32_t i = 0; i < place->carried.count; i++) {
    run->now.frame->values[place->carried.items[i]] = entry->values[place->phi_count + i];
    run->now.frame->used[place->carried.items[i]] = true;
  }
  for (uint32_t i = 0; i < place->phi_count; i++) {
    const Inst *phi = &block->insts[i];
    Value value = entry->values[i];
    trace(x, phi);
    run->now.undef_operands = undef_in_lanes(x->smt, value.lanes, value.type->lane_count);
    define(x, phi, value = sem_result_flags(x, phi, value));
    if (run->options.trace) VEC_LAST(&run->trace).value = value;
  }
  for (uint32_t i = place->phi_count; i < block->inst_count; i++) {
    run->steps++;
    run_check_limits(x);
    if (run_failed(run) || smt_is_true(x->smt, run->ub) || smt_is_false(x->smt, run_reached(x))) break;
    trace(x, &block->insts[i]);
    execute(x, &block->insts[i]);
  }
  bounds_range_flush(x);
}
