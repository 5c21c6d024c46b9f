#include "ir/sem/float/environment.h"

#include "ir/sem/float/calc.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/undef.h"
#include "support/util.h"

/* LLVM's declarations of the constrained intrinsics count the environment as inaccessible memory. */
enum { ENV_EFFECTS = EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE };

/* FloatEnvDifference.what */
enum {
  DIFFERS_IN_ROUNDING,
  DIFFERS_IN_STRICTFP,
  DIFFERS_BY_RAISING,
  DIFFERS_BY_HIDING = DIFFERS_BY_RAISING + EXCEPTION_COUNT,
};

/* LangRef, 'llvm.get.rounding'. Larger numbers are target-specific modes. */
enum { MODE_BITS = 32, MODE_TO_NEAREST = 1, MODE_COUNT = 5 };
static const uint8_t mode_numbers[] = {
    [ROUND_TO_ZERO] = 0, [ROUND_NEAREST_EVEN] = 1, [ROUND_UP] = 2, [ROUND_DOWN] = 3, [ROUND_NEAREST_AWAY] = 4};
static const char *const mode_names[MODE_COUNT] = {"toward zero", "to nearest", "upward", "downward",
                                                   "to nearest, ties away"};

const char *float_exception_name(FloatException exception) {
  static const char *const names[EXCEPTION_COUNT] = {"invalid", "divide-by-zero", "overflow", "underflow", "inexact"};
  return names[exception];
}

static FloatEnv *copy_of(Exec *x, const FloatEnv *env) { return arena_copy(x->arena, env, sizeof *env); }

/* Any number at all, encoded so that to nearest is the plain value and the target-specific ones are rare. */
static Term any_mode(Exec *x, Term epoch) {
  Smt *s = x->smt;
  Term named = exec_shared(x, "rounding mode", 3, HINT_INT, epoch, NO_TERM, NO_TERM);
  Term directed = smt_xor(s, smt_zext(s, smt_trunc(s, named, 2), MODE_BITS), smt_const(s, MODE_BITS, MODE_TO_NEAREST));
  Term away = smt_const(s, MODE_BITS, mode_numbers[ROUND_NEAREST_AWAY]);
  Term other = exec_shared(x, "other rounding mode", MODE_BITS, HINT_RARE, epoch, NO_TERM, NO_TERM);
  return smt_ite(s, smt_is_nonzero(s, other), other, smt_ite(s, smt_is_all_ones(s, named), away, directed));
}

/* Flags that are already set can only hide a difference, so none is taken to be. */
static FloatEnv *any_environment(Exec *x, Term epoch) {
  Smt *s = x->smt;
  FloatEnv *env = ARENA_NEW(x->arena, FloatEnv);
  env->rounding = any_mode(x, epoch);
  env->epoch = epoch;
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++)
    env->required[e] = env->allowed[e] = smt_bool(s, false);
  return env;
}

/* Says in a counterexample what the mode has become. No counterexample needs one that only some targets have. */
static void note_mode(Exec *x, Term when, Term old, Term mode, const char *subject) {
  Smt *s = x->smt;
  exec_approximate_if(x, smt_and(s, when, smt_ule(s, smt_const(s, MODE_BITS, MODE_COUNT), mode)),
                      "a target-specific rounding mode");
  if (!float_survey(x->world)->sides[SIDE_SOURCE].strictfp)
    exec_approximate_if(x, smt_and(s, when, smt_ne(s, mode, smt_const(s, MODE_BITS, MODE_TO_NEAREST))),
                        "a rounding mode that a source without strictfp need not expect");
  uint64_t number;
  if (x->run->options.trace && smt_get_u64(s, mode, &number) && number < MODE_COUNT)
    float_tell(x, smt_and(s, when, smt_ne(s, old, mode)), NULL,
               arena_printf(x->arena, "%s, the rounding mode is %s", subject, mode_names[number]));
}

void float_env_enter(Exec *x) {
  if (!float_survey(x->world)->environment) return;
  Smt *s = x->smt;
  FloatEnv *env = any_environment(x, smt_zero(s, EVENT_BITS));
  Term to_nearest = smt_const(s, MODE_BITS, MODE_TO_NEAREST);
  /* LangRef, 'Floating-Point Environment': without strictfp it is the default one. */
  if (!float_survey(x->world)->sides[SIDE_SOURCE].strictfp) env->rounding = to_nearest;
  note_mode(x, smt_bool(s, true), to_nearest, env->rounding, "on entry");
  x->now->state.float_env = env;
}

const FloatEnv *float_env_merge(Exec *x, Term first, const FloatEnv *a, const FloatEnv *b) {
  if (a == b) return a;
  Smt *s = x->smt;
  FloatEnv *env = ARENA_NEW(x->arena, FloatEnv);
  env->rounding = smt_ite(s, first, a->rounding, b->rounding);
  env->epoch = smt_ite(s, first, a->epoch, b->epoch);
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++) {
    env->required[e] = smt_ite(s, first, a->required[e], b->required[e]);
    env->allowed[e] = smt_ite(s, first, a->allowed[e], b->allowed[e]);
  }
  return env;
}

Term float_env_rounds(Exec *x, Rounding rounding) {
  const FloatEnv *env = x->now->state.float_env;
  if (!env) return smt_bool(x->smt, rounding == ROUND_NEAREST_EVEN);
  return smt_eq(x->smt, env->rounding, smt_const(x->smt, MODE_BITS, mode_numbers[rounding]));
}

Term float_env_target_mode(Exec *x) {
  Smt *s = x->smt;
  const FloatEnv *env = x->now->state.float_env;
  Term none = smt_zero(s, MODE_BITS);
  return env ? smt_ite(s, smt_ult(s, env->rounding, smt_const(s, MODE_BITS, MODE_COUNT)), none, env->rounding) : none;
}

void float_env_raise(Exec *x, const Term required[EXCEPTION_COUNT], const Term allowed[EXCEPTION_COUNT]) {
  FloatEnv *env = copy_of(x, x->now->state.float_env);
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++) {
    env->required[e] = smt_or(x->smt, env->required[e], required[e]);
    env->allowed[e] = smt_or(x->smt, env->allowed[e], allowed[e]);
  }
  x->now->state.float_env = env;
}

void float_env_forget(Exec *x, Term epoch) {
  if (x->now->state.float_env) x->now->state.float_env = any_environment(x, epoch);
}

void float_env_note_endless_loop(Exec *x) {
  const FloatEnv *env = x->now->state.float_env;
  if (!env) return;
  FloatState *state = float_state(x);
  Term reached = run_reached(x);
  state->endless_env = state->endless ? float_env_merge(x, reached, env, state->endless_env) : env;
  state->endless = state->endless ? smt_or(x->smt, state->endless, reached) : reached;
}

const FloatEnv *float_env_in_endless_loop(const Run *run, Term *when) {
  if (!run->floats) return NULL;
  *when = run->floats->endless;
  return run->floats->endless_env;
}

/* ---- Calls ---- */

static bool has_floats(const Type *type) {
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->kind == TYPE_FLOAT) return true;
  return false;
}

/* Whether the event is the instruction's own call, and that has strictfp. Setting errno is no such event. */
static bool is_strictfp(const Event *call) {
  if (call->kind != EVENT_CALL || !float_is_strictfp_call(call->inst)) return false;
  return call->callee.type || call->inst->call->callee->kind == OPERAND_ASM;
}

static bool is_strictfp_arithmetic(const Event *call) {
  bool floats = has_floats(call->type);
  for (uint32_t i = 0; i < call->arg_count; i++)
    floats |= has_floats(call->args[i].type);
  return floats && is_strictfp(call);
}

static bool declares_access(const Event *call, uint32_t effects) {
  return call->kind == EVENT_CALL && ~call->own.excluded & effects;
}

/* A callee that may write the environment may as well leave it as it is, so it counts as seeing it. */
static bool sees_environment(const Event *call) {
  return declares_access(call, ENV_EFFECTS) || (is_strictfp(call) && !event_is_pure(call));
}

/* C11 7.6: a library function leaves the mode alone, and clears no flag, unless that is its purpose. */
static bool is_library_call(const Event *call) {
  const Function *callee = call->inst->call ? call->inst->call->function : NULL;
  return callee && callee->libcall;
}

void float_env_before_call(Exec *x, Event *call) {
  if (x->now->state.float_env && is_strictfp_arithmetic(call))
    call->promises.excluded &= ~(uint32_t)EFFECT_READ_INACCESSIBLE;
}

/* LangRef, 'strictfp': no pass may alter the flags that such a call sets. Passes go by memory(...) all the same. */
static void raise_by_pure_call(Exec *x, const Event *call) {
  Smt *s = x->smt;
  const char *name = arena_printf(x->arena, "%s %s: exceptions", call->name, call->label);
  Term bits = exec_shared(x, name, EXCEPTION_COUNT, HINT_RARE, call->key, NO_TERM, NO_TERM), raised[EXCEPTION_COUNT];
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++)
    raised[e] = smt_and(s, call->enabled, smt_bit(s, bits, e));
  exec_approximate_if(x, smt_and(s, call->enabled, smt_is_nonzero(s, bits)),
                      arena_printf(x->arena, "the status flags that %s sets", call->name));
  float_env_raise(x, raised, raised);
}

void float_env_after_call(Exec *x, const Event *call) {
  Smt *s = x->smt;
  const FloatEnv *old = x->now->state.float_env;
  if (!old) return;
  if (event_is_pure(call) && float_survey(x->world)->exceptions && is_strictfp_arithmetic(call))
    raise_by_pure_call(x, call);
  if (event_is_pure(call) || !sees_environment(call)) return;
  const FloatEnv *env = any_environment(x, call->key);
  if (!declares_access(call, EFFECT_WRITE_INACCESSIBLE) || is_library_call(call)) {
    Term changes = smt_ne(s, old->rounding, env->rounding);
    for (FloatException e = 0; e < EXCEPTION_COUNT; e++)
      changes = smt_or(s, changes, old->allowed[e]);
    exec_approximate_if(x, smt_and(s, call->enabled, changes),
                        arena_printf(x->arena, "what %s does to the floating-point environment", call->name));
  }
  note_mode(x, call->enabled, old->rounding, env->rounding, arena_printf(x->arena, "after %s", call->name));
  x->now->state.float_env = float_env_merge(x, call->enabled, env, old);
}

/* ---- Refinement ---- */

static void add_difference(Exec *x, FloatEnvDifferenceVec *found, FloatEnvDifference difference) {
  if (!smt_is_false(x->smt, difference.when)) VEC_PUSH(x->arena, found, difference);
}

FloatEnvDifferenceVec float_env_compare(Exec *x, const FloatEnv *before, const FloatEnv *after) {
  Smt *s = x->smt;
  FloatEnvDifferenceVec found = {0};
  if (before == after) return found;
  add_difference(x, &found,
                 (FloatEnvDifference){smt_ne(s, before->rounding, after->rounding), .what = DIFFERS_IN_ROUNDING});

  /* A constrained intrinsic needs strictfp on its function. An operation that ignores exceptions says that nobody
   * reads the flags, which passes may or may not take to hold of the others. */
  bool ill_formed = !(run_source(x)->attrs.flags & FN_STRICTFP);
  bool unread = float_survey(x->world)->sides[SIDE_SOURCE].ignores_exceptions;
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++) {
    Term raises = smt_and(s, after->allowed[e], smt_not(s, before->allowed[e]));
    add_difference(x, &found, (FloatEnvDifference){raises, ill_formed || unread, DIFFERS_BY_RAISING + e});
  }
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++) {
    Term hides = smt_and(s, before->required[e], smt_not(s, after->required[e]));
    add_difference(x, &found, (FloatEnvDifference){hides, ill_formed, DIFFERS_BY_HIDING + e});
  }
  return found;
}

Term float_env_differs(Exec *x, const FloatEnv *before, const FloatEnv *after) {
  FloatEnvDifferenceVec found = float_env_compare(x, before, after);
  Term any = smt_bool(x->smt, false);
  VEC_EACH (difference, &found)
    any = smt_or(x->smt, any, difference->when);
  return any;
}

FloatEnvDifferenceVec float_env_compare_calls(Exec *x, const Event *before, const Event *after) {
  Smt *s = x->smt;
  const FloatEnv *a = before->state.float_env, *b = after->state.float_env;
  FloatEnvDifferenceVec found = {0};
  if (!a) return found;
  /* Each side forgets its flags at the calls that see them, so either one's word is enough. */
  if (sees_environment(before) || sees_environment(after)) {
    found = float_env_compare(x, a, b);
    VEC_EACH (difference, &found)
      difference->maybe_spurious |= !declares_access(before, EFFECT_READ_INACCESSIBLE) || is_library_call(before);
  } else if (is_strictfp_arithmetic(before)) {
    add_difference(x, &found, (FloatEnvDifference){smt_ne(s, a->rounding, b->rounding), true, DIFFERS_IN_ROUNDING});
  }
  if (is_strictfp_arithmetic(before) && !is_strictfp(after))
    add_difference(x, &found, (FloatEnvDifference){smt_bool(s, true), true, DIFFERS_IN_STRICTFP});
  return found;
}

const char *float_env_describe(Arena *arena, uint32_t what) {
  if (what == DIFFERS_IN_ROUNDING) return "the rounding modes differ";
  if (what == DIFFERS_IN_STRICTFP) return "only the source's call is strictfp";
  if (what < DIFFERS_BY_HIDING)
    return arena_printf(arena, "only the target may have raised %s", float_exception_name(what - DIFFERS_BY_RAISING));
  return arena_printf(arena, "only the source is sure to have raised %s",
                      float_exception_name(what - DIFFERS_BY_HIDING));
}

/* ---- Intrinsics. Without strictfp they are unknown calls. ---- */

static Value get_rounding(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)args, (void)variant;
  if (!x->now->state.float_env) return intrinsic_decline(x, call, "without strictfp");
  permission_call(x, EFFECT_READ_INACCESSIBLE);
  Value result = exec_new_value(x, call->type);
  result.lanes[0].bits = x->now->state.float_env->rounding;
  return result;
}

static Value set_rounding(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  if (!x->now->state.float_env) return intrinsic_decline(x, call, "without strictfp");
  permission_call(x, EFFECT_WRITE_INACCESSIBLE);
  /* The LangRef does not say what poison does here. */
  Lane mode = undef_fix(x, args[0]).lanes[0];
  run_disputed_ub_if(x, mode.poison, "a rounding mode that is poison");
  FloatEnv *env = copy_of(x, x->now->state.float_env);
  env->rounding = mode.bits;
  if (!smt_is_false(s, mode.poison))
    env->rounding = smt_ite(s, mode.poison, exec_choose(x, MODE_BITS, "rounding mode"), mode.bits);
  note_mode(x, smt_bool(s, true), env->rounding, env->rounding, "");
  x->now->state.float_env = env;
  return exec_new_value(x, call->type);
}

const Intrinsic float_env_intrinsics[] = {{"llvm.get.rounding", get_rounding, 0, false},
                                          {"llvm.set.rounding", set_rounding, 0, false},
                                          {NULL, NULL, 0, false}};
