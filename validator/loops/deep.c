/* Bugs beyond any bound. A counter that starts at an input can wrap in its first iteration, and a bounded check sees
 * that. One that starts at a constant has to get there, so these runs set the inputs just past each limit that the
 * functions suggest: their constants, and the ranges of their narrow types. */
#include "ir/sem/memory/blocks.h"
#include "support/clock.h"
#include "support/util.h"
#include "validator/loops/loops.h"

enum {
  STEPS_PER_ITERATION = 64,
  STEPS_ON_A_LEAD = 4096,
  MOST_SINGLED_OUT = 4,
  SHORTEST_BITS = 6,
  LONGEST_BITS = 17,
  BEYOND = 7
};

typedef struct {
  uint64_t length;
  uint32_t long_one; /* the parameter that is set to the length, while the others are small; UINT32_MAX for all */
  bool varied;       /* memory and calls give random values, not zeros */
} Recipe;

static void set_inputs_in(Check *c, Model *model, Term term, Hint hint, uint64_t value) {
  Smt *s = c->smt;
  TermVec inside = smt_subterms(s, c->arena, &term, 1, VAR_FUNCTION);
  VEC_EACH (t, &inside)
    if (smt_op(s, *t) == OP_APPLY && smt_var_info(s, *t)->hint == hint)
      model_set(model, *t, smt_const(s, smt_width(s, *t), value));
}

/* A block that grows has to move too, or it would overlap the next. The input for a base lacks its low four bits. */
static void make_room(Check *c, Model *model, const Type *type, Lane pointer) {
  enum { SIZE_BITS = 24, MOST_BLOCKS = 64 };
  Term block = model_eval(model, provenance_block(c->smt, pointer.provenance));
  uint64_t number = smt_const_words(c->smt, block)[0];
  if (type->index_bits < 32 || (type->index_bits < 48 && number >= MOST_BLOCKS)) return;
  set_inputs_in(c, model, external_size(c->world, block, type), HINT_SIZE, low_mask(SIZE_BITS));
  set_inputs_in(c, model, external_base(c->world, block, type), HINT_BASE, number << (SIZE_BITS + 1 - 4));
}

static Model *inputs_for(Check *c, Recipe recipe) {
  Smt *s = c->smt;
  Run *run = run_new(c->world, SIDE_SOURCE, &(RunLimits){.deadline = c->deadline}, NULL, NULL);
  run_enter(&run->exec);
  Model *model = recipe.varied ? model_varied(s, recipe.length) : model_new(s);
  for (uint32_t i = 0; i < run->exec.function->param_count; i++) {
    Value argument = run->arguments[i];
    if (argument.type->kind == TYPE_POINTER) make_room(c, model, argument.type, argument.lanes[0]);
    if (argument.type->kind != TYPE_INT) continue;
    bool is_long = recipe.long_one == UINT32_MAX || recipe.long_one == i;
    model_set(model, argument.lanes[0].bits,
              smt_const(s, argument.type->bits, is_long ? recipe.length : recipe.varied));
  }
  return model;
}

static Outcome run_long(Check *c, Model *inputs, uint64_t steps, double deadline) {
  Attempt attempt = attempt_new(c, 2, 2);
  for (RunLimits *limits = attempt.limits; limits < attempt.limits + SIDE_COUNT; limits++) {
    limits->steps = steps;
    limits->deadline = deadline;
  }
  return check_replay(c, attempt, inputs);
}

/* A run makes many terms, so each has a context of its own. */
static Outcome try_recipe(Check *c, Recipe recipe, double deadline) {
  Arena scratch = {0};
  CheckOptions unlogged = *c->options; /* only a counterexample comes of it */
  unlogged.log = NULL;
  Check own = check_new(&scratch, &unlogged, c->pair, check_world_options(&unlogged, c->world->options.inline_mode),
                        c->stats, deadline);
  own.world = world_with_modes(own.world, (Modes){.copies = c->world->modes.copies});
  Result found = run_long(&own, inputs_for(&own, recipe), recipe.length * STEPS_PER_ITERATION, deadline).result;
  Outcome outcome = outcome_unknown("no long run differs");
  if (found.verdict == VERDICT_INCORRECT)
    outcome.result = (Result){.verdict = VERDICT_INCORRECT,
                              .reason = arena_strdup(c->arena, found.reason),
                              .needs = found.needs,
                              .decided_by = "simulate",
                              .counterexample = found.counterexample};
  arena_free(&scratch);
  return outcome;
}

/* By the number of its bits, the greatest limit. */
static void note_limit(uint64_t limits[LONGEST_BITS + 1], uint64_t limit) {
  uint32_t bits = max_u32(limit ? 64 - (uint32_t)__builtin_clzll(limit) : 0, SHORTEST_BITS);
  if (bits <= LONGEST_BITS) limits[bits] = max_u64(limits[bits], limit);
}

static void note_limits(uint64_t limits[LONGEST_BITS + 1], const Inst *inst) {
  const Type *result = type_scalar(inst->type);
  if (result->kind == TYPE_INT) note_limit(limits, low_mask(result->bits));
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (operand->kind != OPERAND_BITS || operand->type->kind != TYPE_INT) continue;
    uint64_t value = operand->words[0];
    note_limit(limits, value);
    note_limit(limits, -value & low_mask(operand->type->bits));
    if (inst->opcode < INST_SHL || inst->opcode > INST_ASHR || value >= operand->type->bits) continue;
    note_limit(limits, low_mask((uint32_t)value));
    note_limit(limits, low_mask(operand->type->bits - (uint32_t)value));
  }
}

static Outcome try_limits(Check *c, double deadline) {
  uint64_t limits[LONGEST_BITS + 1] = {[SHORTEST_BITS] = 63, [10] = 1023};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    for (uint32_t b = 0; b < c->pair->functions[side]->block_count; b++)
      for (uint32_t i = 0; i < c->pair->functions[side]->blocks[b].inst_count; i++)
        note_limits(limits, &c->pair->functions[side]->blocks[b].insts[i]);
  const Function *source = c->pair->functions[SIDE_SOURCE];
  IndexVec long_ones = {0};
  for (uint32_t i = 0; i < source->param_count && long_ones.count < MOST_SINGLED_OUT; i++)
    if (source->params[i].type->kind == TYPE_INT && source->params[i].type->bits > 1) VEC_PUSH(c->arena, &long_ones, i);
  if (long_ones.count != 1) VEC_PUSH(c->arena, &long_ones, UINT32_MAX);

  Outcome outcome = outcome_unknown(OUT_OF_TIME);
  for (const uint64_t *limit = limits; limit <= limits + LONGEST_BITS; limit++) {
    if (!*limit) continue;
    double start = clock_now();
    for (uint32_t i = 0; i < 2 * long_ones.count && clock_now() < deadline; i++) {
      outcome = try_recipe(c, (Recipe){*limit + BEYOND + i % 2, long_ones.items[i / 2], i % 2 == 0}, deadline);
      if (outcome.result.verdict == VERDICT_INCORRECT) return outcome;
    }
    if (2 * clock_now() - start > deadline) break;
  }
  return outcome;
}

Outcome loops_run_deep(Check *c, Model *const *leads, uint32_t lead_count, double deadline) {
  for (uint32_t i = 0; i < lead_count; i++) {
    if (!leads[i]) continue;
    Outcome outcome = run_long(c, leads[i], STEPS_ON_A_LEAD, clock_share(deadline, 0.25));
    outcome.result.decided_by = "simulate";
    if (outcome.result.verdict == VERDICT_INCORRECT) return outcome;
  }
  return try_limits(c, deadline);
}
