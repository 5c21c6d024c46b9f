#include "validator/witness/dependences.h"

#include "support/hash.h"
#include "support/util.h"

/* The values of these maps are indices of executed steps, plus one. */
typedef struct {
  WitnessPrinter *printer;
  ExecutedSteps steps;
  Map definitions; /* by function and register */
  Map writers;     /* by block and byte */
  IndexVec calls;  /* whose callees are running */
  const Block *previous_block;
  uint32_t next_access;
} DependenceWalk;

static uint64_t register_key(const Function *function, uint32_t reg) { return hash_add((uintptr_t)function, reg); }

static void add_source(DependenceWalk *walk, ExecutedStep *step, uint64_t index_plus_one) {
  if (!index_plus_one || (step->sources.count && VEC_LAST(&step->sources) == index_plus_one - 1)) return;
  VEC_PUSH(walk->printer->arena, &step->sources, (uint32_t)index_plus_one - 1);
}

static void add_operands(DependenceWalk *walk, ExecutedStep *step) {
  const Inst *inst = step->traced->inst;
  const Function *function = step->traced->function;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (operand->kind != OPERAND_REGISTER) continue;
    if (inst->opcode == INST_PHI && inst->blocks[i] != walk->previous_block) continue;
    add_source(walk, step, map_get(&walk->definitions, register_key(function, operand->reg)));
  }
}

/* A long access is known by its start. */
static void add_memory(DependenceWalk *walk, const AccessVec *accesses, ExecutedStep *step) {
  enum { MOST_BYTES = 256 };
  WitnessPrinter *n = walk->printer;
  for (; walk->next_access < accesses->count; walk->next_access++) {
    const Access *access = &accesses->items[walk->next_access];
    if (access->step > step->number) return;
    if (access->step < step->number || access->possible || !model_holds(n->choices, access->at.when)) continue;
    uint64_t block = hash_mix(words_number(n, access->at.block)), offset = words_number(n, access->at.offset);
    for (uint64_t i = 0; i < min_u64(words_number(n, access->length), MOST_BYTES); i++) {
      uint64_t byte = hash_add(block, offset + i);
      if (access->writes)
        map_put(n->arena, &walk->writers, byte, walk->steps.count + 1);
      else
        add_source(walk, step, map_get(&walk->writers, byte));
    }
  }
}

/* A callee's body follows its call in the trace. Its parameters stand for the call's operands. */
static void follow_calls(DependenceWalk *walk, const ExecutedStep *step) {
  Arena *arena = walk->printer->arena;
  const Function *function = step->traced->function;
  uint32_t index = walk->steps.count;
  if (index && step->traced->inst == function->blocks->insts && VEC_LAST(&walk->steps).traced->inst->call) {
    const TraceStep *call = VEC_LAST(&walk->steps).traced;
    VEC_PUSH(arena, &walk->calls, index - 1);
    for (uint32_t i = 0; i < min_u32(function->param_count, call->inst->operand_count); i++) {
      const Operand *argument = call->inst->operands[i];
      bool is_register = argument->kind == OPERAND_REGISTER;
      uint64_t source = is_register ? map_get(&walk->definitions, register_key(call->function, argument->reg)) : 0;
      if (source) map_put(arena, &walk->definitions, register_key(function, i), source);
    }
  }
  if (step->traced->inst->opcode == INST_RET && walk->calls.count)
    add_source(walk, &walk->steps.items[VEC_POP(&walk->calls)], index + 1);
}

/* The phis of a block all read before any of them is defined. */
static void define_up_to(DependenceWalk *walk, uint32_t *defined) {
  for (; *defined < walk->steps.count; ++*defined) {
    const TraceStep *traced = walk->steps.items[*defined].traced;
    map_put(walk->printer->arena, &walk->definitions, register_key(traced->function, traced->inst->reg), *defined + 1);
  }
}

ExecutedSteps dependences_of_run(WitnessPrinter *n, Side side, uint32_t count) {
  const Run *run = n->runs[side];
  DependenceWalk walk = {.printer = n};
  uint32_t defined = 0, branch = NO_STEP;
  for (uint32_t i = 0; i < count; i++) {
    ExecutedStep step = {.traced = &run->trace.items[i], .number = i + 1, .branch = branch};
    if (!model_holds(n->choices, step.traced->reached)) continue;
    const Inst *inst = step.traced->inst;
    if (inst->opcode != INST_PHI || inst == inst->parent->insts) define_up_to(&walk, &defined);
    follow_calls(&walk, &step);
    add_operands(&walk, &step);
    add_memory(&walk, &run->accesses, &step);
    if (inst->block_count && inst->opcode != INST_PHI) walk.previous_block = inst->parent;
    if (inst->block_count > 1 && inst->opcode != INST_PHI) branch = walk.steps.count;
    VEC_PUSH(n->arena, &walk.steps, step);
  }
  return walk.steps;
}

static bool holds_poison(WitnessPrinter *n, Value value) {
  for (uint32_t i = 0; value.type && i < value.type->lane_count; i++)
    if (model_holds(n->choices, value.lanes[i].poison)) return true;
  return false;
}

/* A store has no value of its own, so it counts by its operand. */
static bool passes_poison(WitnessPrinter *n, const ExecutedSteps *steps, const ExecutedStep *step) {
  if (step->traced->inst->opcode != INST_STORE) return holds_poison(n, step->traced->value);
  VEC_EACH (source, &step->sources)
    if (holds_poison(n, steps->items[*source].traced->value)) return true;
  return step->traced->inst->operands[0]->kind == OPERAND_POISON;
}

uint32_t dependences_poison_origin(WitnessPrinter *n, const ExecutedSteps *steps, uint32_t start) {
  uint32_t origin = start, before = NO_STEP;
  /* A call's source is a later step, so the steps are counted in order to be sure of an end. */
  for (uint32_t count = 0; origin != before && count < steps->count; count++) {
    before = origin;
    VEC_EACH (source, &steps->items[before].sources) {
      if (!passes_poison(n, steps, &steps->items[*source])) continue;
      origin = *source;
      break;
    }
  }
  return origin;
}

typedef struct {
  uint32_t index, distance;
} ReachedStep;

/* Data explains more than addresses do, and those more than the branches on the way. */
enum { DISTANCE_OF_DATA = 1, DISTANCE_OF_AN_ADDRESS = 3, DISTANCE_OF_A_BRANCH = 6 };

void dependences_slice(WitnessPrinter *n, const ExecutedSteps *steps, uint32_t start, uint32_t most, bool *chosen) {
  VEC(ReachedStep) frontier = {0};
  Map seen = {0};
  VEC_PUSH(n->arena, &frontier, (ReachedStep){start, 0});
  while (frontier.count && most) {
    ReachedStep *nearest = frontier.items;
    VEC_EACH (other, &frontier)
      if (other->distance < nearest->distance) nearest = other;
    ReachedStep reached = *nearest;
    *nearest = VEC_POP(&frontier);
    if (map_get(&seen, reached.index)) continue;
    map_put(n->arena, &seen, reached.index, 1);
    most -= !chosen[reached.index];
    chosen[reached.index] = true;
    const ExecutedStep *step = &steps->items[reached.index];
    VEC_EACH (source, &step->sources) {
      bool is_address = steps->items[*source].traced->inst->type->kind == TYPE_POINTER;
      uint32_t distance = reached.distance + (is_address ? DISTANCE_OF_AN_ADDRESS : DISTANCE_OF_DATA);
      VEC_PUSH(n->arena, &frontier, (ReachedStep){*source, distance});
    }
    /* A branch matters where it chose a phi's operand or led to the start. */
    bool is_chosen_by_branch = reached.index == start || step->traced->inst->opcode == INST_PHI;
    if (is_chosen_by_branch && step->branch != NO_STEP)
      VEC_PUSH(n->arena, &frontier, (ReachedStep){step->branch, reached.distance + DISTANCE_OF_A_BRANCH});
  }
}
