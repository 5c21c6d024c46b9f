/* From the steps of the log to claims, and from those to a verdict on the proof. */
#include <assert.h>
#include <string.h>

#include "smt/confirm/search/search.h"
#include "smt/solver/solver.h"
#include "support/clock.h"
#include "support/hash.h"
#include "support/util.h"

void confirmer_fail(Confirmer *c, ConfirmStatus status, const char *why) {
  assert(status != CONFIRMED);
  if (c->status >= status) return;
  c->status = status;
  c->why = why;
}

bool confirmer_goes_on(Confirmer *c) {
  if (clock_now() >= c->deadline) confirmer_fail(c, UNCONFIRMED, "timeout");
  return c->status == CONFIRMED;
}

bool confirmer_take(Confirmer *c, Term claim) {
  if (map_get(&c->taken, claim)) return false;
  map_put(c->arena, &c->taken, claim, 1);
  uint32_t solvers = cache_find(c, claim);
  c->solvers |= solvers;
  return !solvers;
}

static Term is_out_of_bounds(Smt *s, Term t, uint64_t low, uint64_t high) {
  uint32_t width = max_u32(smt_width(s, t), 64);
  Term wide = smt_zext(s, t, width);
  Term below = low ? smt_ult(s, wide, smt_const(s, width, low)) : smt_bool(s, false);
  Term above = high < UINT64_MAX ? smt_ult(s, smt_const(s, width, high), wide) : smt_bool(s, false);
  return smt_or(s, below, above);
}

static Term differs_from_sum(Smt *s, Term t, Term rest, uint64_t constant) {
  Term offset = smt_const(s, smt_width(s, t), constant);
  return smt_ne(s, t, rest ? smt_add(s, rest, offset) : offset);
}

Term step_claim(Confirmer *c, const LoggedStep *step, const Map *cut) {
  Smt *s = c->smt;
  Arena scratch = {0};
  Copier copier = {.from = step->smt, .to = &c->store, .arena = &scratch, .cut = cut};
  Term x[3];
  for (uint32_t i = 0; i < 3; i++)
    x[i] = copy_term(&copier, step->operands[i]);
  Term result = copy_term(&copier, step->result);
  arena_free(&scratch);
  switch (step->kind) {
  case STEP_REWRITE:
    return smt_ne(s, copy_make(s, (Op)step->op, smt_width(s, result), step->aux, x[0], x[1], x[2]), result);
  case STEP_BOUNDS: return is_out_of_bounds(s, x[0], step->low, step->high);
  case STEP_OFFSET: return differs_from_sum(s, x[0], result, step->low);
  default: assert(step->kind == STEP_QUERY); return smt_and(s, x[0], x[1]);
  }
}

Term claim_generalise(Confirmer *c, Term claim, const Map *cut) {
  Arena scratch = {0};
  Term general = copy_term(&(Copier){.from = c->smt, .to = &c->store, .arena = &scratch, .cut = cut}, claim);
  arena_free(&scratch);
  return general;
}

static bool is_repeated(Confirmer *c, Map *seen, const LoggedStep *step) {
  uint64_t hash = hash_bytes(0, step, sizeof *step);
  const LoggedStep *earlier = map_get_pointer(seen, hash);
  if (!earlier) map_put_pointer(c->arena, seen, hash, step);
  return earlier && !memcmp(earlier, step, sizeof *step);
}

static void confirm_steps(Confirmer *c, const ProofLog *log) {
  Map seen = {0};
  for (uint32_t i = log->confirmed; i < log->steps.count && confirmer_goes_on(c); i++) {
    const LoggedStep *step = &log->steps.items[i];
    if (step->kind == STEP_DROPPED || is_repeated(c, &seen, step)) continue;
    Arena scratch = {0};
    Map cut = step->kind == STEP_QUERY ? (Map){0} : window_find(c, &scratch, step);
    confirm_cases(c, step_claim(c, step, &cut));
    arena_free(&scratch);
  }
  /* A proof by constant folding alone has no step. Its formula is `false`. */
  if (!c->queue.count && !c->solvers) confirm_cases(c, smt_bool(c->smt, false));
  batch_run(c);
  if (c->status != CONFIRMED) return;
  VEC_EACH (claim, &c->reduced)
    cache_add(c, *claim, c->solvers);
}

static const char *solver_names(Arena *arena, const Solvers *solvers, uint32_t used) {
  const char *names = NULL;
  for (uint32_t i = 0; i < solvers->list.count; i++) {
    const char *name = solvers->list.items[i].kind->name;
    if (used >> i & 1) names = names ? arena_printf(arena, "%s+%s", names, name) : name;
  }
  return names;
}

Confirmation confirm(ProofLog *log, const DecideOptions *options, double deadline) {
  if (log->overflowed) return (Confirmation){.status = UNCONFIRMED, .why = "it has too many steps"};
  Arena arena = {0};
  Confirmer c = {.arena = &arena, .options = options, .deadline = deadline, .solvers = log->solvers};
  c.smt = c.store.smt = smt_new(&arena, false);
  c.advisor = advisor_new(&arena, c.smt);
  if (batch_has_solver(&c)) confirm_steps(&c, log);

  Confirmation result = {.status = c.status, .mishaps = c.mishaps};
  if (c.status == CONFIRMED) {
    assert(c.solvers);
    log->confirmed = log->steps.count;
    log->solvers = c.solvers;
    result.solver = solver_names(log->arena, options->solvers, c.solvers);
  } else {
    result.why = arena_strdup(log->arena, c.why);
  }
  arena_free(&arena);
  return result;
}
