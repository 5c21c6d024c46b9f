/* Constants, floats, vectors and intrinsics are left to the semantics, which are slower but know them all. */
#include "ir/sem/control.h"
#include "ir/sem/instruction.h"
#include "support/util.h"
#include "validator/testgen/machine.h"

enum { COST_OF_A_LANE = 100 }; /* in instructions */

/* A choice gets its plain value. */
static uint64_t number_of(TestMachine *m, Term term) {
  Smt *s = m->trial->world->smt;
  if (!smt_is_const(s, term)) term = model_eval(model_new(s), term);
  return smt_const_words(s, term)[0];
}

static void from_value(TestMachine *m, Value value, Datum *lanes) {
  Smt *s = m->trial->world->smt;
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    Lane lane = value.lanes[i];
    if (value.type->lanes[i].type->bits > 64) test_stop(m, TEST_GAVE_UP);
    lanes[i] = (Datum){.bits = number_of(m, lane.bits), .is_poison = number_of(m, lane.poison)};
    uint32_t block = lane.provenance ? (uint32_t)number_of(m, provenance_block(s, lane.provenance)) : 0;
    lanes[i].bits = (lanes[i].bits + test_base(m->trial, block)) & low_mask(value.type->lanes[i].type->bits);
    lanes[i].is_address = block;
  }
}

/* A pointer goes in as a bare address, which is all that moving it between lanes needs. */
static Value to_value(Exec *x, const Type *type, const Datum *lanes) {
  Value value = exec_new_value(x, type);
  for (uint32_t i = 0; i < type->lane_count; i++) {
    value.lanes[i].bits = smt_const(x->smt, type->lanes[i].type->bits, lanes[i].bits);
    value.lanes[i].poison = smt_bool(x->smt, lanes[i].is_poison);
  }
  return value;
}

static Exec *enter_semantics(TestMachine *m) {
  Run *run = m->semantics;
  Exec *x = &run->exec;
  x->function = m->frame->function;
  Frame *frame = map_get_pointer(&m->sem_frames, (uintptr_t)x->function);
  x->now->frame = NULL;
  if (!frame) map_put_pointer(x->arena, &m->sem_frames, (uintptr_t)x->function, frame = frame_new(x, x->function));
  x->now->frame = frame;
  x->now->inst = m->frame->inst;
  x->now->state = state_at_entry(x);
  run->ub = smt_bool(x->smt, false);
  run->unsupported = run->exhausted = NULL;
  run->ub_notes.count = run->approximations.count = 0;
  map_clear(&run->noted_ub);
  return x;
}

const Datum *test_constant(TestMachine *m, const Operand *operand) {
  Datum *lanes = map_get_pointer(&m->constants, (uintptr_t)operand);
  if (lanes) return lanes;
  lanes = ARENA_ARRAY(m->trial->arena, Datum, max_u32(operand->type->lane_count, 1));
  if (operand->type->lane_count) from_value(m, sem_operand(enter_semantics(m), operand), lanes);
  for (uint32_t i = 0; operand->kind == OPERAND_UNDEF && i < operand->type->lane_count; i++)
    lanes[i].is_poison = true;
  if (m->status != TEST_GAVE_UP) map_put_pointer(m->trial->arena, &m->constants, (uintptr_t)operand, lanes);
  return lanes;
}

void test_run_in_semantics(TestMachine *m) {
  const Inst *inst = m->frame->inst;
  Exec *x = enter_semantics(m);
  Datum inherited = {0};
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (operand->kind != OPERAND_REGISTER || !operand->type->lane_count) continue;
    const Datum *lanes = test_operand(m, operand);
    x->now->frame->values[operand->reg] = to_value(x, operand->type, lanes);
    m->trial->work += COST_OF_A_LANE * (uint64_t)operand->type->lane_count;
    inherited.is_address |= lanes->is_address;
    inherited.origins[inherited.origins[0] != 0] = lanes->origins[0];
  }
  uint32_t events = x->run->events.count + x->run->pure_calls.count;
  Value value = sem_instruction(x, inst);
  if (run_failed(x->run) || x->run->events.count + x->run->pure_calls.count != events) {
    test_stop(m, TEST_GAVE_UP);
    return;
  }
  if (number_of(m, x->run->ub)) test_stop(m, TEST_UNDEFINED);
  Datum *result = test_result(m);
  if (inst->type->lane_count) from_value(m, value, result);
  for (uint32_t i = 0; i < inst->type->lane_count; i++) {
    bool is_pointer = inst->type->lanes[i].type->kind == TYPE_POINTER;
    result[i].is_address = is_pointer ? result[i].bits != 0 : inherited.is_address;
    result[i].origins[0] = inherited.origins[0];
    result[i].origins[1] = inherited.origins[1];
  }
}
