/* One input. The two sides run from event to event, and are compared at each. */
#include <math.h>
#include <string.h>

#include "support/util.h"
#include "validator/testgen/machine.h"

static void collect_constants(TestTrial *trial, const Function *function, Map *seen) {
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      for (uint32_t i = 0; i < inst->operand_count && inst->opcode != INST_GETELEMENTPTR; i++) {
        const Operand *operand = inst->operands[i];
        if (operand->kind != OPERAND_BITS || operand->type->kind != TYPE_INT) continue;
        uint64_t value = (uint64_t)sign_extended(operand->words[0], operand->type->bits);
        if (!map_get(seen, value)) VEC_PUSH(trial->arena, &trial->constants, value);
        map_put(trial->arena, seen, value, 1);
      }
}

TestTrial *test_trial_new(World *world, Arena *arena) {
  TestTrial *trial = ARENA_NEW(arena, TestTrial);
  trial->world = world;
  trial->arena = arena;
  trial->offset_bits = world->pair->pointer_bits / 2;
  Map seen = {0};
  for (Side side = 0; side < SIDE_COUNT; side++) {
    Run *run = run_new(world, side, &(RunLimits){.deadline = INFINITY}, NULL, NULL);
    trial->machines[side] = (TestMachine){.trial = trial, .side = side, .semantics = run};
    collect_constants(trial, world->pair->functions[side], &seen);
  }
  return trial;
}

void test_trial_free(TestTrial *trial) { arena_free(&trial->scratch); }

static void reset(TestTrial *trial, const TestInputs *given, uint64_t seed) {
  arena_free(&trial->scratch);
  map_clear(&trial->blocks);
  map_clear(&trial->chunks);
  map_clear(&trial->used_by_key);
  map_clear(&trial->given_by_key);
  VEC_EACH (slot, &trial->covered)
    trial->coverage[*slot] = 0;
  trial->block_list.count = trial->writes.count = trial->used.count = 0;
  trial->comparisons.count = trial->covered.count = 0;
  trial->next_local = trial->events = 0;
  trial->differs_at = NULL;
  trial->given = given;
  trial->seed = seed;
  for (uint32_t i = 0; i < given->count; i++)
    map_put(trial->arena, &trial->given_by_key, given->items[i].key, i + 1);
  trial->work += 50 + given->count + (trial->chunks.capacity + trial->used_by_key.capacity) / 32;
}

static void start(TestTrial *trial) {
  const Function *source = trial->world->pair->functions[SIDE_SOURCE];
  VEC(Datum) lanes = {0};
  for (const Param *param = source->params; param < source->params + source->param_count; param++)
    for (uint32_t i = 0; i < param->type->lane_count; i++) {
      Datum lane = test_input_of_type(trial, hash_add(hash_text("argument"), lanes.count), param->type->lanes[i].type);
      if (!lane.bits && (param->attrs.flags & ATTR_NONNULL || param->attrs.dereferenceable))
        lane = (Datum){.bits = test_fresh_pointer(trial, lanes.count), .is_address = true};
      VEC_PUSH(&trial->scratch, &lanes, lane);
    }
  VEC_PUSH(&trial->scratch, &lanes, (Datum){0});
  trial->arguments = lanes.items;
  for (TestMachine *m = trial->machines; m < trial->machines + SIDE_COUNT; m++) {
    m->status = TEST_RUNS;
    m->frame = NULL;
    m->steps = m->values.count = m->values.capacity = 0;
    test_enter(m, trial->world->pair->functions[m->side], trial->arguments);
  }
}

/* ---- Events ---- */

static bool operands_agree(TestTrial *trial, const Operand *before, const Operand *after) {
  if (before->type != after->type) return false;
  const Datum *source = test_operand(&trial->machines[SIDE_SOURCE], before);
  const Datum *target = test_operand(&trial->machines[SIDE_TARGET], after);
  for (uint32_t i = 0; i < before->type->lane_count; i++)
    if (!test_data_agree(trial, source[i], target[i])) return false;
  return true;
}

/* Both are at a call, or both at a return. */
static bool sides_agree(TestTrial *trial) {
  const Inst *before = trial->machines[SIDE_SOURCE].frame->inst, *after = trial->machines[SIDE_TARGET].frame->inst;
  if (before->operand_count != after->operand_count) return false;
  bool has_callee =
      before->call && before->call->callee->kind != OPERAND_ASM && after->call->callee->kind != OPERAND_ASM;
  if (has_callee && !operands_agree(trial, before->call->callee, after->call->callee)) return false;
  for (uint32_t i = 0; i < before->operand_count; i++)
    if (!operands_agree(trial, before->operands[i], after->operands[i])) return false;
  bool sees_memory = !before->call || test_call_effects(before) & (EFFECT_READ_OTHER | EFFECT_READ_ARG);
  return !sees_memory || test_memories_agree(trial);
}

static void draw_result(TestMachine *m, uint32_t event, Datum *result) {
  const Inst *call = m->frame->inst;
  const Function *callee = call->call->function;
  uint64_t key = hash_add(hash_add(hash_text("result"), event), callee ? call->call->callee->global->index : 0);
  for (uint32_t i = 0; i < call->type->lane_count; i++)
    result[i] = test_input_of_type(m->trial, key + i, call->type->lanes[i].type);
  uint32_t flags = call->result->flags | (callee ? callee->result_attrs.flags : 0);
  if (flags & ATTR_NOALIAS && (result->bits || flags & ATTR_NONNULL))
    result->bits = test_new_local(m->trial, -1, false).bits;
  for (uint32_t i = 0; callee && i < callee->param_count; i++)
    if (callee->params[i].attrs.flags & ATTR_RETURNED) *result = *test_operand(m, call->operands[i]);
}

/* Most callees leave memory as it is. Some have to change it, or a loop would not end. */
static void let_callee_write(TestMachine *source, const Inst *call) {
  TestTrial *trial = source->trial;
  const Function *callee = call->call->function;
  bool writes = test_call_effects(call) & EFFECT_WRITE_OTHER && !(callee && callee->libcall) &&
                test_input(trial, hash_add(hash_text("writes"), trial->events), TEST_CHOICE, 1).bits;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    if (call->operands[i]->type->kind != TYPE_POINTER) continue;
    uint32_t declared = callee && i < callee->param_count ? callee->params[i].attrs.uncaptured : 0;
    if (!((call->call->arg_attrs[i].uncaptured | declared) & CAPTURE_PROVENANCE))
      test_capture(trial, *test_operand(source, call->operands[i]));
  }
  VEC_EACH (block, &trial->block_list)
    (*block)->epoch += writes && (*block)->is_visible;
  trial->work += trial->block_list.count / 4;
}

static void come_back(TestMachine *m) {
  bool never_returns = test_call_flags(m->frame->inst) & FN_NORETURN;
  test_record(m, never_returns ? NULL : test_result(m));
  m->status = never_returns ? TEST_HALTED : TEST_RUNS;
  if (!never_returns) test_finish_call(m);
}

static void run_event(TestTrial *trial) {
  TestMachine *source = &trial->machines[SIDE_SOURCE], *target = &trial->machines[SIDE_TARGET];
  const Inst *call = source->frame->inst;
  trial->events++;
  let_callee_write(source, call);
  draw_result(source, trial->events, test_result(source));
  if (target->frame->inst->type == call->type)
    memcpy(test_result(target), test_result(source), call->type->lane_count * sizeof(Datum));
  come_back(source);
  come_back(target);
}

/* After a difference, the sooner a side ends, the less can go wrong. */
static void run_to_the_end(TestMachine *m) {
  for (uint32_t event = m->trial->events + 1; m->status == TEST_AT_EVENT; event++) {
    if (!(test_call_flags(m->frame->inst) & FN_WILLRETURN)) {
      test_record(m, NULL);
      m->status = TEST_HALTED;
      return;
    }
    draw_result(m, event, test_result(m));
    come_back(m);
    test_run(m);
  }
}

bool test_trial_run(TestTrial *trial, const TestInputs *given, uint64_t seed) {
  TestMachine *source = &trial->machines[SIDE_SOURCE], *target = &trial->machines[SIDE_TARGET];
  reset(trial, given, seed);
  start(trial);
  for (;; run_event(trial)) {
    test_run(source);
    if (source->status != TEST_AT_EVENT && source->status != TEST_RETURNED) return false;
    test_run(target);
    if (target->status == TEST_GAVE_UP) return false;
    if (source->status != target->status || !sides_agree(trial)) break;
    if (source->status == TEST_RETURNED) return false;
  }
  trial->differs_at = target->frame->inst;
  run_to_the_end(source);
  run_to_the_end(target);
  return (source->status == TEST_RETURNED || source->status == TEST_HALTED) && target->status != TEST_GAVE_UP;
}
