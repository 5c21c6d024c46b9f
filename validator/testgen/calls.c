/* A call that may write is an event, which both sides make together (trial.c). The others are run here. */
#include <string.h>

#include "support/affix.h"
#include "support/util.h"
#include "validator/testgen/machine.h"

uint32_t test_call_flags(const Inst *call) {
  return call->call->attrs.flags | (call->call->function ? call->call->function->attrs.flags : 0);
}

uint32_t test_call_effects(const Inst *call) {
  uint32_t declared = call->call->function ? call->call->function->attrs.excluded : 0;
  return ~(call->call->attrs.excluded | declared) & EFFECT_ALL;
}

static Datum argument(TestMachine *m, uint32_t index) { return *test_operand(m, m->frame->inst->operands[index]); }

static void check_arguments(TestMachine *m, const Inst *inst) {
  const Function *callee = inst->call->function;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    if (!inst->operands[i]->type->lane_count) continue;
    const ValueAttrs *site = &inst->call->arg_attrs[i];
    const ValueAttrs *declared = callee && i < callee->param_count ? &callee->params[i].attrs : site;
    uint32_t flags = site->flags | declared->flags;
    Datum value = argument(m, i);
    bool is_poison = value.is_poison || (flags & ATTR_NONNULL && !value.bits);
    if ((is_poison && flags & ATTR_NOUNDEF) || (!value.bits && (site->dereferenceable || declared->dereferenceable)))
      test_stop(m, TEST_UNDEFINED);
  }
}

static bool is_named(const char *name, const char *intrinsic, const char *libcall) {
  return text_starts_with(name, intrinsic) || strcmp(name, libcall) == 0;
}

static bool run_memory_function(TestMachine *m, const char *name) {
  if (is_named(name, "llvm.memcpy", "memcpy") || is_named(name, "llvm.memmove", "memmove"))
    test_copy(m, argument(m, 0), argument(m, 1), argument(m, 2).bits);
  else if (is_named(name, "llvm.memset", "memset"))
    test_fill(m, argument(m, 0), argument(m, 1), argument(m, 2).bits);
  else
    return false;
  *test_result(m) = argument(m, 0);
  return true;
}

static bool run_intrinsic(TestMachine *m, const Inst *inst, const char *name) {
  if (text_starts_with(name, "llvm.lifetime.") || text_starts_with(name, "llvm.experimental.noalias.")) return true;
  if (strcmp(name, "llvm.assume") == 0) {
    if (!argument(m, 0).bits) test_stop(m, TEST_UNDEFINED);
  } else if (strcmp(name, "llvm.expect") == 0 || strcmp(name, "llvm.threadlocal.address") == 0) {
    *test_result(m) = argument(m, 0);
  } else if (!test_call_effects(inst)) {
    test_run_in_semantics(m);
  } else {
    return false;
  }
  return true;
}

/* The library's other functions that only read are scans too. The solver is left to find strings that give these
 * results. */
static void run_pure_call(TestMachine *m, const Inst *inst, bool is_scan) {
  TestTrial *trial = m->trial;
  const Operand *callee = inst->call->callee;
  uint64_t key = hash_add(callee->kind == OPERAND_GLOBAL ? callee->global->index : 0, trial->events);
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (inst->operands[i]->type->lane_count) key = hash_add(key, argument(m, i).bits);
  Datum *result = test_result(m);
  for (uint32_t i = 0; i < inst->type->lane_count; i++)
    result[i] = is_scan ? test_input(trial, key, TEST_LENGTH, 2)
                        : test_input_of_type(trial, key + i, inst->type->lanes[i].type);
  if (is_scan && inst->type->kind == TYPE_POINTER && result->bits) {
    result->bits += argument(m, 0).bits - 1;
    result->is_address = true;
  }
  test_record(m, result);
}

static bool has_body(const TestMachine *m, const Inst *inst) {
  const Function *callee = inst->call->function;
  return callee && callee->blocks && !callee->variadic &&
         inst->call->callee->global->sides[m->side].definition == DEFINITION_EXACT;
}

static void enter_body(TestMachine *m, const Inst *inst) {
  if (m->frame == &m->frames[TEST_DEEPEST_CALL - 1]) {
    test_stop(m, TEST_GAVE_UP);
    return;
  }
  VEC(Datum) lanes = {0};
  for (uint32_t i = 0; i < inst->operand_count; i++)
    for (uint32_t k = 0; k < inst->operands[i]->type->lane_count; k++)
      VEC_PUSH(&m->trial->scratch, &lanes, test_operand(m, inst->operands[i])[k]);
  test_enter(m, inst->call->function, lanes.count ? lanes.items : &(Datum){0});
}

void test_call(TestMachine *m) {
  const Inst *inst = m->frame->inst;
  const Function *callee = inst->call->function;
  check_arguments(m, inst);
  if (map_get(&m->trial->avoided_calls, (uintptr_t)inst)) test_stop(m, TEST_GAVE_UP);
  if (m->status != TEST_RUNS) return;
  const char *known = !callee ? NULL : callee->intrinsic ? callee->intrinsic : callee->libcall;
  if (known && (run_memory_function(m, known) ||
                (callee->intrinsic ? run_intrinsic(m, inst, known) : test_run_string_function(m, known)))) {
    test_finish_call(m);
  } else if (has_body(m, inst)) {
    enter_body(m, inst);
  } else if (test_call_effects(inst) & EFFECT_WRITES) {
    test_stop(m, TEST_AT_EVENT);
  } else {
    run_pure_call(m, inst, known && test_call_effects(inst) & EFFECT_READ_ARG);
    test_finish_call(m);
  }
}
