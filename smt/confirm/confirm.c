/* From the steps of the log to claims, and from those to a verdict on the proof. */
#include <assert.h>
#include <math.h>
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
  if (clock_now() >= c->deadline) confirmer_fail(c, UNCONFIRMED, OUT_OF_TIME);
  return c->status == CONFIRMED;
}

bool claim_is_done(Confirmer *c, const Map *done, Term claim) {
  if (map_get(done, claim) || map_get(&c->cached, claim)) return true;
  uint32_t solvers = cache_find(c, claim);
  c->solvers |= solvers;
  if (solvers) map_put(c->arena, &c->cached, claim, 1);
  return solvers;
}

void claim_set_done(Confirmer *c, Map *done, Term claim) {
  if (!map_get(done, claim) && !map_get(&c->cached, claim)) VEC_PUSH(c->arena, &c->reduced, claim);
  map_put(c->arena, done, claim, 1);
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

static Term minimised(Confirmer *c, Term claim) {
  Arena scratch = {0};
  Map cut = minimise_claim(c, &scratch, claim);
  Term general = claim_generalise(c, claim, &cut);
  arena_free(&scratch);
  return general;
}

/* The claim's schema if it has one, else the claim. */
static Term without_constants(Confirmer *c, Term claim) {
  Arena scratch = {0};
  Map instance = {0};
  Term schema = schema_find(c, &scratch, claim, &instance);
  bool covers = schema && smt_substitute(c->smt, &scratch, &instance, schema, 0) == claim;
  arena_free(&scratch);
  return covers ? claim_generalise(c, schema, NULL) : claim;
}

/* Making a claim smaller takes longer than a short chain of invariants does. */
static void confirm_schema(Confirmer *c, Term claim) {
  enum { SHORT_CHAIN = 400000, LONG_CHAIN = 20000000 }; /* the latter needs a second or more to be left */
  if (confirm_bit_by_bit(c, claim, SHORT_CHAIN)) return;
  Term smaller = minimised(c, claim);
  if (claim_is_done(c, &c->plain, smaller)) return;
  double left = fmin(fmax(c->deadline - clock_now(), 0), 1);
  if (!confirm_bit_by_bit(c, smaller, (uint64_t)(left * LONG_CHAIN))) batch_add(c, smaller, 0);
  claim_set_done(c, &c->plain, smaller);
}

void confirm_plain(Confirmer *c, Term claim) {
  claim = claim_generalise(c, claim, NULL);
  if (claim_is_done(c, &c->plain, claim)) return;
  Term schema = without_constants(c, claim);
  if (schema == claim || !claim_is_done(c, &c->plain, schema)) confirm_schema(c, schema);
  claim_set_done(c, &c->plain, schema);
  claim_set_done(c, &c->plain, claim);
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

Confirmation confirm(ProofLog *log, const DecideOptions *options, double deadline, double share) {
  if (log->incomplete) return (Confirmation){.status = UNCONFIRMED, .why = "not all its steps were recorded"};
  Arena arena = {0};
  Confirmer c = {.arena = &arena, .options = options, .deadline = deadline, .share = share, .solvers = log->solvers};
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
