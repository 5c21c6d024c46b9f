#include "ir/sem/float/rounding.h"

#include <string.h>

#include "support/hash.h"

static const char *const mode_names[] = {"tonearest", "tonearestaway", "towardzero", "upward", "downward"};

bool rounding_is_unusual(const Calc *c) {
  const char *mode = calc_metadata(c->call->inst, "round.");
  return mode && strcmp(mode, mode_names[ROUND_NEAREST_EVEN]) != 0;
}

/* The mode is an input, and any call may change it. */
static Term mode_is(Calc *c, Rounding rounding) {
  Term mode = exec_shared(c->x, "rounding mode", 3, HINT_RARE, c->x->run->state.events, NO_TERM, NO_TERM);
  return smt_eq(c->s, mode, smt_const(c->s, 3, rounding));
}

/* LangRef, 'Constrained Floating-Point Intrinsics'. UB: a stated rounding mode that is not the actual one. */
void rounding_check_mode(Calc *c) {
  const char *name = calc_metadata(c->call->inst, "round.");
  if (!name || !calc_metadata(c->call->inst, "fpexcept.")) return;
  for (Rounding rounding = 0; rounding <= ROUND_DOWN; rounding++) {
    if (strcmp(name, mode_names[rounding]) != 0) continue;
    Term other = smt_not(c->s, mode_is(c, rounding));
    if (c->x->side == SIDE_TARGET) exec_approximate_if(c->x, other, "the rounding mode");
    run_ub_if(c->x, other, "the rounding mode is not the stated one");
  }
}

Term rounding_compute(Calc *c, FloatOp op, Term a, Term b, Term addend) {
  Smt *s = c->s;
  const char *name = calc_metadata(c->call->inst, "round.");
  for (op.rounding = 0; op.rounding <= ROUND_DOWN; op.rounding++)
    if (!name || !strcmp(name, mode_names[op.rounding])) return float_compute(s, op, a, b, addend);

  Term calls = c->x->run->state.events, result = NO_TERM;
  exec_approximate_if(c->x, smt_is_nonzero(s, calls), "the rounding mode after a call");
  for (op.rounding = 0; op.rounding <= ROUND_DOWN; op.rounding++) {
    Term rounded = float_compute(s, op, a, b, addend);
    result = result ? smt_ite(s, mode_is(c, op.rounding), rounded, result) : rounded;
  }
  return result;
}

/* Whether an operation on finite constants needs no rounding, by doing it upwards and downwards. */
static bool is_exact(const Calc *c, Term result) {
  Smt *s = c->s;
  FloatOp op = {.format = c->format, .from = c->from};
  Term b = c->op == MATH_SUB ? float_neg(s, c->args[1]) : c->args[1];
  switch (c->op) {
  case MATH_ADD:
  case MATH_SUB: op.kind = FLOAT_ADD; break;
  case MATH_MUL: op.kind = FLOAT_MUL; break;
  case MATH_DIV: op.kind = FLOAT_DIV; break;
  case MATH_FMA: op.kind = FLOAT_FMA; break;
  case MATH_SQRT: op.kind = FLOAT_SQRT; break;
  case MATH_CONVERT: op.kind = FLOAT_CONVERT; break;
  case MATH_ROUND: return !(c->call->variant & MATH_LOUD) || result == c->args[0];
  default: return c->op == MATH_REM || (c->op >= MATH_MINNUM && c->op <= MATH_MINIMUMNUM);
  }
  op.rounding = ROUND_UP;
  Term up = float_compute(s, op, c->args[0], b, c->args[2]);
  op.rounding = ROUND_DOWN;
  return smt_is_true(s, float_equal(s, c->format, up, float_compute(s, op, c->args[0], b, c->args[2])));
}

static bool raises_nothing(const Calc *c, Term result) {
  Smt *s = c->s;
  if (c->op == MATH_FROM_INT) return c->call->types[0]->bits <= format_precision(c->format);
  if (c->op > MATH_COMPARE) return false;
  bool constant = true, nan = false, infinite = false, kept = false;
  for (uint32_t i = 0; i < c->call->count; i++) {
    if (c->call->types[i]->kind != TYPE_FLOAT) return false;
    Term bits = calc_decode(s, c->call->types[i], c->call->lanes[i].bits);
    if (!(c->flags & FLAG_NNAN) && !smt_is_false(s, float_is_signalling(s, c->from, bits))) return false;
    constant &= smt_is_const(s, bits);
    nan |= !smt_is_false(s, float_is_nan(s, c->from, bits));
    infinite |= smt_is_true(s, float_is_infinite(s, c->from, bits));
    kept |= !smt_is_const(s, bits) && c->op <= MATH_DIV &&
            float_magnitude(s, float_any_zero(s, c->format, result)) == float_magnitude(s, c->args[i]);
  }
  if (c->op == MATH_COMPARE) return !nan || !(c->call->variant & MATH_LOUD);
  if (!constant) return kept; /* such as x + 0 and x * 1 */
  if (nan) return c->op != MATH_FMA && c->op != MATH_MULADD;
  if (!smt_is_false(s, float_is_nan(s, c->format, result))) return false;
  return infinite || (smt_is_false(s, float_is_infinite(s, c->format, result)) && is_exact(c, result));
}

void rounding_note_exceptions(Calc *c, Term result) {
  const char *mode = calc_metadata(c->call->inst, "fpexcept.");
  if (!mode || !strcmp(mode, "ignore") || raises_nothing(c, result)) return;
  uint64_t key = hash_add(c->call->variant, hash_text(c->call->result->text));
  bool commutes = c->op == MATH_ADD || c->op == MATH_MUL || c->op == MATH_COMPARE;
  key = hash_add(key, hash_mix(c->args[0]) + hash_mix(c->args[1]) * (commutes ? 1 : 3));
  key = hash_add(hash_add(hash_add(key, c->args[2]), run_reached(c->x)), c->x->run->state.events);
  VEC_PUSH(c->x->arena, &float_state(c->x)->raisings, (Raising){key, !strcmp(mode, "strict")});
}

static bool has(const FloatState *state, const Raising *wanted, bool strict) {
  VEC_EACH (raising, &state->raisings)
    if (raising->key == wanted->key && (raising->strict || !strict)) return true;
  return false;
}

bool rounding_exceptions_match(const FloatState *source, const FloatState *target) {
  VEC_EACH (raising, &source->raisings)
    if (raising->strict && !has(target, raising, true)) return false;
  VEC_EACH (raising, &target->raisings)
    if (!has(source, raising, false)) return false;
  return true;
}
