#include "ir/sem/float/rounding.h"

#include <string.h>

#include "ir/sem/float/environment.h"
#include "ir/sem/memory/permission.h"

/* False if the mode is dynamic. */
static bool stated_mode(const Inst *inst, Rounding *rounding) {
  static const char *const names[] = {"tonearest", "tonearestaway", "towardzero", "upward", "downward"};
  const char *name = float_metadata(inst, "round.");
  *rounding = ROUND_NEAREST_EVEN;
  if (!name) return !float_is_strictfp_call(inst);
  while (*rounding <= ROUND_DOWN && strcmp(name, names[*rounding]) != 0)
    ++*rounding;
  return *rounding <= ROUND_DOWN;
}

bool rounding_is_unusual(const Calc *c) {
  Rounding rounding;
  return !stated_mode(c->call->inst, &rounding) || rounding != ROUND_NEAREST_EVEN;
}

/* llvm.fptrunc.round names a mode, and assumes nothing of the actual one. */
static bool relies_on_mode(const Calc *c) {
  const Inst *inst = c->call->inst;
  if (float_metadata(inst, "round.")) return float_is_constrained(inst);
  return calc_rounds(c) || c->op == MATH_FROM_INT || c->call->variant & MATH_BY_MODE;
}

/* LangRef, 'Constrained Floating-Point Intrinsics'. UB: a stated rounding mode that is not the actual one.
 * 'Floating-Point Environment': for a plain operation that is "typically" UB, and yet it may be speculated. Inlining
 * turns one into a constrained operation that states the default. */
void rounding_check_mode(Calc *c) {
  const Inst *inst = c->call->inst;
  Rounding rounding;
  if (!c->x->now->state.float_env || !relies_on_mode(c)) return;
  if (!stated_mode(inst, &rounding)) {
    if (float_is_constrained(inst)) permission_call(c->x, EFFECT_READ_INACCESSIBLE);
    return;
  }
  Term other = smt_not(c->s, float_env_rounds(c->x, rounding));
  bool may_be_sources = c->x->side == SIDE_TARGET && float_survey(c->x->world)->sides[SIDE_SOURCE].assumes_rounding;
  bool is_default = rounding == ROUND_NEAREST_EVEN && float_exception_behavior(inst) == EXCEPT_IGNORE;
  if (!float_is_constrained(inst) || (may_be_sources && is_default)) {
    run_disputed_ub_if(c->x, other, "an operation outside the default rounding mode");
    return;
  }
  /* Passes may speculate the source's operations that state a mode. */
  if (may_be_sources) exec_approximate_if(c->x, other, "the rounding mode");
  run_ub_if(c->x, other, "the rounding mode is not the one that the operation states");
}

/* LangRef, 'llvm.get.rounding': nothing is known of a target-specific mode. So which of the two neighbours it picks is
 * an unknown function of the mode, the operation and the operands. */
static Term target_mode_rounds_up(Calc *c, FloatOp op, Term mode, Term a, Term b, Term addend) {
  Smt *s = c->s;
  bool commutes = op.kind == FLOAT_ADD || op.kind == FLOAT_MUL || op.kind == FLOAT_FMA;
  bool swap = commutes && float_out_of_order(s, a, b);
  Term first = swap ? b : a, second = swap ? a : b;
  if (addend) second = smt_concat(s, second, addend);
  const char *name = arena_printf(c->x->arena, "primitive %u from %s to %s rounds up", (unsigned)op.kind,
                                  c->call->types[0]->text, c->call->result->text);
  return exec_shared(c->x, name, 1, HINT_RARE, mode, first, second);
}

Term rounding_compute(Calc *c, FloatOp op, Term a, Term b, Term addend) {
  Smt *s = c->s;
  if (stated_mode(c->call->inst, &op.rounding)) return float_compute(s, op, a, b, addend);
  Term rounded[ROUND_DOWN + 1], result = NO_TERM;
  for (op.rounding = 0; op.rounding <= ROUND_DOWN; op.rounding++) {
    rounded[op.rounding] = float_compute(s, op, a, b, addend);
    result = result ? smt_ite(s, float_env_rounds(c->x, op.rounding), rounded[op.rounding], result) : rounded[0];
  }
  Term mode = float_env_target_mode(c->x), is_named = smt_is_zero(s, mode);
  if (smt_is_true(s, is_named) || rounded[ROUND_UP] == rounded[ROUND_DOWN]) return result;
  Term up = target_mode_rounds_up(c, op, mode, a, b, addend);
  return smt_ite(s, is_named, result, smt_ite(s, up, rounded[ROUND_UP], rounded[ROUND_DOWN]));
}

Term rounding_target_mode(Calc *c) {
  Rounding rounding;
  Term mode = float_env_target_mode(c->x);
  return stated_mode(c->call->inst, &rounding) ? smt_zero(c->s, smt_width(c->s, mode)) : mode;
}
