#include "ir/sem/run.h"

#include "ir/sem/control.h"
#include "ir/sem/undef.h"
#include "support/clock.h"
#include "support/hash.h"

Run *run_new(World *world, Side side, const RunLimits *limits, const RunOptions *options, const Hints *hints) {
  Run *run = ARENA_NEW(world->arena, Run);
  run->exec = (Exec){world->smt, world->arena, world->pair, side, world->pair->functions[side], world, run, &run->now};
  run->limits = *limits;
  if (options) run->options = *options;
  run->hints = hints;
  run->left_unwritten = ARENA_ARRAY(world->arena, Term, run->exec.function->param_count);
  run->shadows = ARENA_ARRAY(world->arena, uint32_t, run->exec.function->param_count);
  run->ub = run->unsteady = run->cut = run->halted = run->returned.when = run->unwound.when =
      smt_bool(world->smt, false);
  run->landings.uncaught = run->landings.uninvited = run->ub;
  run->now.state = state_at_entry(&run->exec);
  run->now.frame = frame_new(&run->exec, run->exec.function);
  return run;
}

Run *run_function(World *world, Side side, const RunLimits *limits, const RunOptions *options, const Hints *hints) {
  Run *run = run_new(world, side, limits, options, hints);
  run_enter(&run->exec);
  control_run_body(&run->exec);
  if (!run_failed(run)) run_leave(&run->exec);
  return run;
}

Hints *run_hints(Run *target) {
  Hints hints = {.events = &target->events,
                 .pure_calls = &target->pure_calls,
                 .allocations = &target->allocations,
                 .magnitudes = &target->magnitudes,
                 .locals = &target->locals,
                 .accesses = &target->accesses,
                 .floats = target->floats,
                 .exec = &target->exec};
  return arena_copy(target->exec.arena, &hints, sizeof hints);
}

Term run_reached(Exec *x) { return smt_and(x->smt, x->now->state.path->reached, smt_not(x->smt, x->run->halted)); }

static Note note_here(Exec *x, Term condition, const char *why) {
  Term when = smt_is_false(x->smt, condition) ? condition : smt_and(x->smt, run_reached(x), condition);
  return (Note){.when = when, .why = why, .inst = x->now->inst, .step = x->run->trace.count};
}

void run_note_ub(Exec *x, Note note) {
  Run *run = x->run;
  if (smt_is_false(x->smt, note.when) || map_get(&run->noted_ub, note.when)) return;
  map_put(x->arena, &run->noted_ub, note.when, 1);
  VEC_PUSH(x->arena, &run->ub_notes, note);
  run->ub = smt_or(x->smt, run->ub, note.when);
}

void run_ub_if(Exec *x, Term condition, const char *why) { run_note_ub(x, note_here(x, condition, why)); }

void run_fail_if(Exec *x, Term condition, const char *why) {
  run_ub_if(x, condition, why);
  if (smt_is_true(x->smt, condition)) x->now->state.path = path_narrow(x, x->now->state.path, smt_bool(x->smt, false));
}

void run_disputed_ub_if(Exec *x, Term condition, const char *why) {
  if (smt_is_false(x->smt, condition)) return;
  Term strictly = smt_and(x->smt, condition, exec_shared(x, why, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM));
  exec_approximate_if(x, x->side == SIDE_SOURCE ? condition : strictly, why);
  run_ub_if(x, strictly, why);
}

void exec_ub_if(Exec *x, Term condition) { run_ub_if(x, condition, "an operand that the instruction does not allow"); }

void exec_approximate_if(Exec *x, Term condition, const char *why) {
  Note note = note_here(x, condition, why);
  if (!smt_is_false(x->smt, note.when)) VEC_PUSH(x->arena, &x->run->approximations, note);
}

void run_halt_if(Exec *x, Term condition) {
  if (run_checked(x)->attrs.flags & FN_WILLRETURN) run_ub_if(x, condition, "a willreturn function never returns");
  x->run->halted = smt_or(x->smt, x->run->halted, smt_and(x->smt, x->now->state.path->reached, condition));
}

void run_exhaust(Exec *x, const char *why) {
  if (!run_failed(x->run)) x->run->exhausted = why;
}

void run_check_limits(Exec *x) {
  enum { MOST_TERMS = 6000000 };
  if (++x->now->ticks % 32) return;
  if (smt_term_count(x->smt) > MOST_TERMS) run_exhaust(x, "the formula is too large");
  if (clock_now() > x->run->limits.deadline) run_exhaust(x, OUT_OF_TIME);
}

Value exec_unsupported(Exec *x, const char *format, ...) {
  Run *run = x->run;
  if (!run_failed(run)) {
    va_list args;
    va_start(args, format);
    run->unsupported = arena_vprintf(x->arena, format, args);
    va_end(args);
    run->failed_at = run->now.frame->caller ? NULL : run->now.inst;
  }
  return exec_new_value(x, run->now.inst ? run->now.inst->type : x->function->result);
}

Value exec_new_value(Exec *x, const Type *type) {
  Smt *s = x->smt;
  Value r = {type, ARENA_ARRAY(x->arena, Lane, type->lane_count)};
  for (uint32_t i = 0; i < type->lane_count; i++) {
    const Type *scalar = type->lanes[i].type;
    if (i && scalar == type->lanes[i - 1].type)
      r.lanes[i] = r.lanes[i - 1];
    else
      r.lanes[i] = (Lane){smt_zero(s, scalar->bits), smt_bool(s, false),
                          scalar->kind == TYPE_POINTER ? smt_zero(s, PROVENANCE_BITS) : NO_TERM};
  }
  return r;
}

Term run_choose(Exec *x, VarInfo info) {
  x->now->choices++;
  info.kind = x->side == SIDE_SOURCE ? VAR_SOURCE_CHOICE : VAR_TARGET_CHOICE;
  return smt_var(x->smt, info);
}

Term exec_choose(Exec *x, uint32_t width, const char *what) {
  VarInfo info = {.name = what, .width = width, .origin = hash_text(what)};
  /* LLVM folds an instruction with undef operands to undef, as if it chose again for each use of its result. */
  return x->now->undef_operands && x->side == SIDE_SOURCE ? undef_variable(x, info) : run_choose(x, info);
}
