/* From a trial to a counterexample. The semantics run with the trial's values in place of what they load, are given
 * and compare. That leaves one path, and small conditions that the real inputs give those values. */
#include "validator/testgen/path.h"

#include "ir/sem/memory/blocks.h"
#include "support/util.h"
#include "validator/guess/counterparts.h"
#include "validator/obligations/obligations.h"
#include "validator/obligations/placement.h"
#include "validator/witness/witness.h"

typedef struct {
  TestTrial *trial;
  const TestMachine *machine;
  uint32_t next; /* of its values */
  Term *assumed;
  Map locals; /* the block in the semantics, for each of the trial's */
} PathFollower;

static void assume(Exec *x, Term *assumed, Term condition) { *assumed = smt_and(x->smt, *assumed, condition); }

enum { ALIGNMENT = 64 };
static const double SECONDS_TO_REPLAY = 0.3; /* beyond the deadline */

/* A block that was used below its first pointer starts lower. */
static int64_t start_of(const TestBlock *block) { return block->size < 0 ? block->lowest & -ALIGNMENT : 0; }

static int64_t offset_in_semantics(TestTrial *trial, uint64_t address) {
  return test_offset_of(trial, address) - start_of(test_block(trial, test_block_of(trial, address)));
}

/* The block that the semantics have for the pointer's; NO_TERM for a local that this run has not made. */
static Term block_in_semantics(PathFollower *f, Exec *x, uint64_t address) {
  uint32_t block = test_block_of(f->trial, address);
  return block < FIRST_LOCAL ? smt_const(x->smt, BLOCK_BITS, block) : (Term)map_get(&f->locals, block);
}

static Lane pin_lane(PathFollower *f, Exec *x, const Type *type, Lane lane, Datum datum) {
  Smt *s = x->smt;
  bool is_pointer = type->kind == TYPE_POINTER;
  Term block = is_pointer ? block_in_semantics(f, x, datum.bits) : NO_TERM;
  if (datum.is_poison || (is_pointer ? !block : datum.is_address)) return lane;
  Lane pinned = {.bits = smt_const(s, type->bits, datum.bits), .poison = smt_bool(s, false)};
  if (is_pointer) {
    pinned.bits = smt_const_signed(s, type->bits, offset_in_semantics(f->trial, datum.bits));
    Term based_on = smt_extract(s, lane.provenance, BLOCK_BITS, PROVENANCE_BITS - BLOCK_BITS);
    pinned.provenance = smt_concat(s, based_on, block);
    assume(x, f->assumed, smt_eq(s, provenance_block(s, lane.provenance), block));
  }
  assume(x, f->assumed, smt_and(s, smt_not(s, lane.poison), smt_eq(s, lane.bits, pinned.bits)));
  return pinned;
}

static Value pin(PathFollower *f, Exec *x, Value value, const Datum *lanes) {
  Value pinned = exec_new_value(x, value.type);
  for (uint32_t i = 0; i < value.type->lane_count; i++)
    pinned.lanes[i] = pin_lane(f, x, value.type->lanes[i].type, value.lanes[i], lanes[i]);
  return pinned;
}

/* An alloca, or a call that gives a new block. */
static void note_new_local(PathFollower *f, Exec *x, Value value, const Datum *lanes) {
  uint32_t block = test_block_of(f->trial, lanes->bits);
  bool is_new = value.type->kind == TYPE_POINTER && block >= FIRST_LOCAL && !map_get(&f->locals, block);
  if (is_new && x->now->inst->opcode != INST_LOAD && x->run->locals.count)
    map_put(x->arena, &f->locals, block, smt_const(x->smt, BLOCK_BITS, VEC_LAST(&x->run->locals).block));
}

static void end_path(Exec *x) { x->now->state.path = path_narrow(x, x->now->state.path, smt_bool(x->smt, false)); }

static Value follow(void *context, Exec *x, Value value) {
  PathFollower *f = context;
  Smt *s = x->smt;
  VEC_EACH (edge, &x->now->thrown)
    assume(x, f->assumed, smt_not(s, edge->state.path->reached));
  x->now->thrown.count = 0;
  const Inst *inst = x->now->inst;
  if (f->next == f->machine->values.count) {
    /* The trial met UB here, which only the rest of the input makes certain. */
    if (inst->opcode == INST_LOAD || inst->opcode == INST_ICMP) end_path(x);
    return value;
  }
  if (f->machine->values.items[f->next].inst != inst) {
    if (inst->opcode == INST_LOAD) run_exhaust(x, "the run has left the trial's path");
    return value;
  }
  const Datum *lanes = f->machine->values.items[f->next++].lanes;
  if (inst->call) assume(x, f->assumed, lanes ? smt_not(s, x->run->halted) : x->run->halted);
  if (!lanes) end_path(x);
  if (lanes && value.type) note_new_local(f, x, value, lanes);
  /* The semantics may skip what is not used. */
  if (lanes && world_is_used(x->world, x->function, x->now->inst->reg)) value = pin(f, x, value, lanes);
  if (smt_is_false(s, *f->assumed)) run_exhaust(x, "no input takes that path");
  return value;
}

static const Value *pin_arguments(Check *c, TestTrial *trial, Term *assumed) {
  Run *run = run_new(c->world, SIDE_SOURCE, &(RunLimits){.deadline = c->deadline}, NULL, NULL);
  run_enter(&run->exec);
  uint32_t count = run->exec.function->param_count;
  Value *arguments = ARENA_ARRAY(c->arena, Value, count);
  const Datum *lanes = trial->arguments;
  for (uint32_t i = 0; i < count; i++) {
    arguments[i] = pin(&(PathFollower){.trial = trial, .assumed = assumed}, &run->exec, run->arguments[i], lanes);
    lanes += arguments[i].type->lane_count;
  }
  return arguments;
}

/* Each block of the outside lies where it did in the trial, and is as large as was needed. */
static Term blocks_as_in_the_trial(Check *c, TestTrial *trial) {
  Smt *s = c->smt;
  Type pointer = {.kind = TYPE_POINTER, .bits = c->pair->pointer_bits, .index_bits = c->pair->pointer_bits};
  const Type *type = arena_copy(c->arena, &pointer, sizeof pointer);
  Term all = smt_bool(s, true);
  VEC_EACH (entry, &trial->block_list) {
    const TestBlock *block = *entry;
    if (!block->canonical || block->canonical >= FIRST_LOCAL) continue;
    Term number = smt_const(s, BLOCK_BITS, block->canonical);
    all = smt_and(
        s, all,
        smt_eq(s, external_base(c->world, number, type), smt_const(s, type->bits, test_base(trial, block->canonical))));
    if (block->size >= 0) continue;
    int64_t size = (block->highest - start_of(block) + ALIGNMENT - 1) & -ALIGNMENT;
    all = smt_and(s, all,
                  smt_eq(s, external_size(c->world, number, type), smt_const_signed(s, c->world->offset_bits, size)));
  }
  return all;
}

typedef struct {
  Check *check;
  TestTrial *trial;
  const Value *arguments;
  Term assumed;
  double deadline;
  PathFollower followers[SIDE_COUNT];
} GuidedRuns;

static uint32_t step_limit(const GuidedRuns *g, Side side) {
  enum { SPARE_STEPS = 100 };
  return g->trial->machines[side].steps + SPARE_STEPS;
}

static Run *run_guided(GuidedRuns *g, Side side, const Hints *hints) {
  g->followers[side] = (PathFollower){.trial = g->trial, .machine = &g->trial->machines[side], .assumed = &g->assumed};
  RunLimits limits = {.unroll = step_limit(g, side), .steps = step_limit(g, side), .deadline = g->deadline};
  RunOptions options = {.watcher = {follow, &g->followers[side]}, .arguments = g->arguments};
  return run_function(g->check->world, side, &limits, &options, hints);
}

/* The source's locals are given the names of the target's, so that both read the same inputs from them. */
static bool run_both(GuidedRuns *g, Run *runs[SIDE_COUNT]) {
  Run *target = runs[SIDE_TARGET] = run_guided(g, SIDE_TARGET, NULL);
  if (run_failed(target)) return false;
  Term without_source = g->assumed;
  Run *source = runs[SIDE_SOURCE] = run_guided(g, SIDE_SOURCE, run_hints(target));
  if (run_failed(source) || !source->locals.count) return !run_failed(source);
  Hints *paired = run_hints(target);
  paired->counterparts = guess_paired_locals(source, target);
  paired->counterpart_count = source->locals.count;
  g->assumed = without_source;
  runs[SIDE_SOURCE] = run_guided(g, SIDE_SOURCE, paired);
  return !run_failed(runs[SIDE_SOURCE]);
}

/* Any choices of the source will do in the formula. The replay asks whether all of them fail. */
static Outcome solve_and_replay(GuidedRuns *g, Term formula) {
  Check *c = g->check;
  Decision decision = decide(c->decider, formula, g->deadline);
  if (decision.answer != ANSWER_SAT) return outcome_unknown("no input takes that path");
  ForallProblem problem = {.assumed = smt_bool(c->smt, true), .legal = smt_bool(c->smt, true), .bad = formula};
  bool has_choices = smt_kinds(c->smt, formula) & VAR_ANY_SOURCE;
  Model *model =
      has_choices ? decision.model : witness_simplify(c->world, c->decider, g->deadline, &problem, decision.model);
  Attempt replay = {0};
  for (Side side = 0; side < SIDE_COUNT; side++)
    replay.limits[side] = (RunLimits){
        .unroll = 2, .steps = 2 * (uint64_t)step_limit(g, side), .deadline = g->deadline + SECONDS_TO_REPLAY};
  Outcome outcome = check_replay(c, replay, model);
  return outcome.result.verdict == VERDICT_INCORRECT ? outcome : outcome_unknown("the path shows no sure difference");
}

/* No counterexample may pass a call of which LLVM knows more than the semantics do. Later trials avoid it. */
static void avoid_inexact_calls(GuidedRuns *g, const EventVec *calls) {
  VEC_EACH (call, calls)
    if (call->approximate && smt_is_true(g->check->smt, call->enabled))
      map_put(g->trial->arena, &g->trial->avoided_calls, (uintptr_t)call->inst, 1);
}

static Outcome solve_with_obligations(GuidedRuns *g, Run *source, Run *target) {
  Smt *s = g->check->smt;
  Obligations obligations = obligations_between(source, target);
  if (run_failed(source) || run_failed(target)) return outcome_unknown("the formula is too large");
  ForallProblem problem = placement_problem(source, target);
  Term fails = obligations_surely_violated(&obligations, &problem);
  return solve_and_replay(g, smt_and(s, smt_and(s, g->assumed, fails), smt_and(s, problem.assumed, problem.legal)));
}

/* Mostly the values are enough, and all other inputs may be plain. If not, the solver gets the obligations too. */
Outcome path_refute(Check *c, TestTrial *trial, double deadline) {
  GuidedRuns g = {.check = c, .trial = trial, .assumed = blocks_as_in_the_trial(c, trial), .deadline = deadline};
  g.arguments = pin_arguments(c, trial, &g.assumed);
  Run *runs[SIDE_COUNT];
  if (!run_both(&g, runs)) return outcome_unknown("the semantics do not follow that path");
  Outcome outcome = solve_and_replay(&g, g.assumed);
  if (outcome.result.verdict != VERDICT_INCORRECT)
    outcome = solve_with_obligations(&g, runs[SIDE_SOURCE], runs[SIDE_TARGET]);
  for (Side side = 0; side < SIDE_COUNT; side++) {
    avoid_inexact_calls(&g, &runs[side]->events);
    avoid_inexact_calls(&g, &runs[side]->pure_calls);
  }
  return outcome;
}
