#include "ir/sem/float/exceptions.h"

#include "ir/sem/float/environment.h"
#include "ir/sem/float/library.h"
#include "ir/sem/float/rounding.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/undef.h"

typedef struct {
  Term raised[EXCEPTION_COUNT];
} Exceptions;

static Exceptions no_exceptions(Smt *s) {
  Exceptions none;
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++)
    none.raised[e] = smt_bool(s, false);
  return none;
}

static void raise_if(Smt *s, Exceptions *all, FloatException e, Term condition) {
  all->raised[e] = smt_or(s, all->raised[e], condition);
}

/* Whether the machine raises the exception in a case that the standard leaves to it: an unknown function of the
 * operation, its operands and the rounding mode. The operation is `primitive`, or if that is NULL the call's own. */
static Term left_open(Calc *c, const FloatOp *primitive, FloatException e, Term applies, Term a, Term b) {
  Smt *s = c->s;
  if (smt_is_false(s, applies)) return applies;
  uint32_t code = primitive ? primitive->kind : c->call->variant & ~(uint32_t)MATH_QUIETS;
  const char *name = arena_printf(c->x->arena, "%s %x from %s to %s raises %s", primitive ? "primitive" : "function",
                                  code, c->call->types[0]->text, c->call->result->text, float_exception_name(e));
  Term mode = c->x->now->state.float_env->rounding;
  exec_approximate_if(c->x, applies, "an exception that depends on the machine or its library");
  return smt_and(s, applies, exec_shared(c->x, name, 1, HINT_RARE, mode, a, b));
}

static Term is_tiny(Smt *s, FloatFormat f, Term a) { return smt_is_zero(s, float_exponent(s, f, a)); }

/* A result is exact if rounding it upwards and downwards gives the same. Those two also bracket the exact value. */
static void add_rounding(Calc *c, Exceptions *all, FloatOp op, Term result, const Term operands[3]) {
  Smt *s = c->s;
  FloatFormat f = op.format;
  op.rounding = ROUND_UP;
  Term up = float_compute(s, op, operands[0], operands[1], operands[2]);
  op.rounding = ROUND_DOWN;
  Term down = float_compute(s, op, operands[0], operands[1], operands[2]);
  Term inexact = up == down ? smt_bool(s, false) : float_less(s, f, down, up);
  raise_if(s, all, EXCEPTION_INEXACT, inexact);

  /* Both are decided with an unbounded exponent, which these terms do not show next to the ends of the range. */
  Term huge = smt_and(s, inexact, smt_or(s, float_is_infinite(s, f, up), float_is_infinite(s, f, down)));
  Term tiny = smt_and(s, inexact, smt_or(s, is_tiny(s, f, up), is_tiny(s, f, down)));
  Term overflows = float_is_infinite(s, f, result), underflows = is_tiny(s, f, result);
  bool swap = (op.kind == FLOAT_ADD || op.kind == FLOAT_MUL || op.kind == FLOAT_FMA) &&
              float_out_of_order(s, operands[0], operands[1]);
  Term a = operands[swap], b = operands[2] ? smt_concat(s, operands[!swap], operands[2]) : operands[!swap];
  raise_if(s, all, EXCEPTION_OVERFLOW, smt_and(s, huge, overflows));
  raise_if(s, all, EXCEPTION_OVERFLOW,
           left_open(c, &op, EXCEPTION_OVERFLOW, smt_and(s, huge, smt_not(s, overflows)), a, b));
  raise_if(s, all, EXCEPTION_UNDERFLOW, smt_and(s, tiny, underflows));
  raise_if(s, all, EXCEPTION_UNDERFLOW,
           left_open(c, &op, EXCEPTION_UNDERFLOW, smt_and(s, tiny, smt_not(s, underflows)), a, b));
}

static Term is_zero_times_infinity(Smt *s, FloatFormat f, Term a, Term b) {
  return smt_or(s, smt_and(s, float_is_zero(s, f, a), float_is_infinite(s, f, b)),
                smt_and(s, float_is_infinite(s, f, a), float_is_zero(s, f, b)));
}

/* Gives the operation's result. */
static Term add_arithmetic(Calc *c, Exceptions *all, FloatKind kind, Term a, Term b, Term addend) {
  Smt *s = c->s;
  FloatOp op = {.kind = kind, .format = c->format, .from = c->from};
  const Term operands[3] = {a, b, addend};
  Term result = rounding_compute(c, op, a, b, addend), given_nan = float_is_nan(s, c->from, a);
  for (uint32_t i = 1; i < 3 && operands[i] && kind != FLOAT_SCALE; i++)
    given_nan = smt_or(s, given_nan, float_is_nan(s, c->from, operands[i]));
  if (kind != FLOAT_SCALE && kind != FLOAT_CONVERT)
    raise_if(s, all, EXCEPTION_INVALID, smt_and(s, float_is_nan(s, c->format, result), smt_not(s, given_nan)));
  if (kind == FLOAT_FMA) {
    Term applies = smt_and(s, given_nan, is_zero_times_infinity(s, c->from, a, b));
    raise_if(s, all, EXCEPTION_INVALID, left_open(c, &op, EXCEPTION_INVALID, applies, NO_TERM, NO_TERM));
  }
  if (kind == FLOAT_DIV) {
    Term dividend = smt_and(s, float_is_finite(s, c->from, a), smt_not(s, float_is_zero(s, c->from, a)));
    raise_if(s, all, EXCEPTION_DIVIDE_BY_ZERO, smt_and(s, dividend, float_is_zero(s, c->from, b)));
  }
  add_rounding(c, all, op, result, operands);
  return result;
}

static void add_multiply_add(Calc *c, Exceptions *all) {
  Smt *s = c->s;
  Exceptions fused = no_exceptions(s), apart = fused;
  add_arithmetic(c, &fused, FLOAT_FMA, c->args[0], c->args[1], c->args[2]);
  Term product = add_arithmetic(c, &apart, FLOAT_MUL, c->args[0], c->args[1], NO_TERM);
  add_arithmetic(c, &apart, FLOAT_ADD, product, c->args[2], NO_TERM);
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++)
    raise_if(s, all, e, smt_ite(s, c->unfused, apart.raised[e], fused.raised[e]));
}

/* A conversion of an integer that has no more digits than the format. */
static bool is_always_exact(const Calc *c) {
  return c->op == MATH_FROM_INT && c->call->types[0]->bits <= format_precision(c->format);
}

static void add_from_int(Calc *c, Exceptions *all, Term result) {
  uint32_t width = c->call->types[0]->bits;
  FloatKind kind = c->call->variant & MATH_SIGNED ? FLOAT_FROM_SIGNED : FLOAT_FROM_UNSIGNED;
  add_rounding(c, all, (FloatOp){kind, c->format, .int_width = width}, result, (Term[]){c->args[0], NO_TERM, NO_TERM});
}

/* lrint signals an inexact result. Machines and libraries differ on the other conversions. */
static void add_to_int(Calc *c, Exceptions *all) {
  Smt *s = c->s;
  Term a = c->args[0], whole = c->op == MATH_TO_INT ? a : math_integral(c);
  bool sign = c->op != MATH_TO_INT || c->call->variant & MATH_SIGNED;
  Term fits = float_fits_int(s, c->from, whole, c->call->result->bits, sign);
  Term inexact = smt_and(s, fits, smt_not(s, float_equal(s, c->from, a, float_round(s, c->from, ROUND_TO_ZERO, a))));
  raise_if(s, all, EXCEPTION_INVALID, smt_not(s, fits));
  raise_if(s, all, EXCEPTION_INEXACT,
           c->call->variant & MATH_BY_MODE ? inexact : left_open(c, NULL, EXCEPTION_INEXACT, inexact, a, NO_TERM));
}

static void add_operation(Calc *c, Exceptions *all, Term result) {
  Smt *s = c->s;
  FloatFormat f = c->from;
  Term a = c->args[0], b = c->args[1];
  bool loud = c->call->variant & MATH_LOUD;
  switch (c->op) {
  case MATH_ADD: add_arithmetic(c, all, FLOAT_ADD, a, b, NO_TERM); break;
  case MATH_SUB: add_arithmetic(c, all, FLOAT_ADD, a, float_neg(s, b), NO_TERM); break;
  case MATH_MUL: add_arithmetic(c, all, FLOAT_MUL, a, b, NO_TERM); break;
  case MATH_DIV: add_arithmetic(c, all, FLOAT_DIV, a, b, NO_TERM); break;
  case MATH_FMA: add_arithmetic(c, all, FLOAT_FMA, a, b, c->args[2]); break;
  case MATH_MULADD: add_multiply_add(c, all); break;
  case MATH_SQRT: add_arithmetic(c, all, FLOAT_SQRT, a, NO_TERM, NO_TERM); break;
  case MATH_LDEXP: add_arithmetic(c, all, FLOAT_SCALE, a, library_scale_amount(s, b, true), NO_TERM); break;
  case MATH_CONVERT:
    if (calc_rounds(c)) add_arithmetic(c, all, FLOAT_CONVERT, a, NO_TERM, NO_TERM);
    break;
  case MATH_REM:
    raise_if(s, all, EXCEPTION_INVALID,
             smt_and(s, float_is_nan(s, f, result), smt_not(s, float_unordered(s, f, a, b))));
    break;
  case MATH_ROUND:
    if (loud) raise_if(s, all, EXCEPTION_INEXACT, smt_or(s, float_less(s, f, a, result), float_less(s, f, result, a)));
    break;
  case MATH_COMPARE:
    if (loud) raise_if(s, all, EXCEPTION_INVALID, float_unordered(s, f, a, b));
    break;
  case MATH_FROM_INT: add_from_int(c, all, result); break;
  case MATH_TO_INT:
  case MATH_ROUND_TO_INT: add_to_int(c, all); break;
  case MATH_CANONICALIZE:
  case MATH_MINNUM:
  case MATH_MINIMUM:
  case MATH_MINIMUMNUM: break;
  default:
    for (FloatException e = 0; e < EXCEPTION_COUNT; e++)
      raise_if(s, all, e, left_open(c, NULL, e, smt_bool(s, true), a, c->call->count > 1 ? b : NO_TERM));
  }
}

/* One bit for each exception. */
static Term exceptions_of(Calc *c, Term result) {
  Smt *s = c->s;
  Exceptions all = no_exceptions(s);
  for (uint32_t i = 0; i < c->call->count; i++)
    raise_if(s, &all, EXCEPTION_INVALID, calc_is_signalling(c, i));
  add_operation(c, &all, result);
  Term bits = all.raised[0];
  for (FloatException e = 1; e < EXCEPTION_COUNT; e++)
    bits = smt_concat(s, all.raised[e], bits);
  return bits;
}

/* Some machines signal underflow when they flush a result, even an exact one. */
static void flag_spurious_flushing(Calc *c, Term result) {
  const FunctionAttrs *attrs = &c->x->function->attrs;
  if (c->op < MATH_COMPARE && (attrs->denormal.output != DENORMAL_IEEE || attrs->denormal_f32.output != DENORMAL_IEEE))
    exec_approximate_if(c->x, float_is_denormal(c->s, c->format, result), "the flushing of a denormal");
}

/* Passes delete an unused call that is declared to write nothing, although 'strictfp' forbids that. */
static bool may_be_deleted(const Calc *c) {
  const Inst *inst = c->call->inst;
  if (c->x->side != SIDE_SOURCE || float_is_constrained(inst) || !inst->call) return false;
  return ((inst->call->attrs.excluded | inst->call->function->attrs.excluded) & EFFECT_WRITES) == EFFECT_WRITES &&
         !world_is_used(c->x->world, c->x->function, inst->reg);
}

void exceptions_raise(Calc *c, Term result, Term poison) {
  Smt *s = c->s;
  Exec *x = c->x;
  const FloatSurvey *survey = float_survey(x->world);
  if (!survey->exceptions || is_always_exact(c)) return;
  const Inst *inst = c->call->inst;
  ExceptionBehavior behavior = float_exception_behavior(inst);
  Term raised = exceptions_of(c, result);
  if (smt_is_true(s, smt_is_zero(s, raised)) && smt_is_false(s, poison)) return;
  flag_spurious_flushing(c, result);

  if (behavior == EXCEPT_IGNORE) {
    map_put(x->arena, &float_state(x)->ignored, raised, 1);
    /* The source's own may be speculated too. exceptions_ignored_alike() sees to it that these are the source's. */
    if (x->side == SIDE_TARGET && survey->sides[SIDE_SOURCE].ignores_exceptions) return;
  } else if (float_is_constrained(inst)) {
    permission_call(x, EFFECT_WRITE_INACCESSIBLE);
  } else if (may_be_deleted(c)) {
    exec_approximate_if(x, smt_is_nonzero(s, raised), "the exceptions of an unused call that writes nothing");
  }

  /* Poison may be any operand, and nnan and ninf let passes assume that their cases do not arise. */
  Term anything = smt_or(s, poison, c->broken), required[EXCEPTION_COUNT], allowed[EXCEPTION_COUNT];
  raised = undef_fix_term(x, smt_concat(s, anything, raised));
  anything = smt_sign(s, raised);
  for (FloatException e = 0; e < EXCEPTION_COUNT; e++) {
    Term bit = smt_bit(s, raised, e);
    required[e] = behavior == EXCEPT_STRICT ? smt_and(s, bit, smt_not(s, anything)) : smt_bool(s, false);
    allowed[e] = smt_or(s, bit, anything);
    if (x->run->options.trace) float_tell(x, bit, inst, arena_printf(x->arena, "raises %s", float_exception_name(e)));
  }
  float_env_raise(x, required, allowed);
}

bool exceptions_ignored_alike(const Run *source, const Run *target) {
  const FloatUse *use = &float_survey(source->exec.world)->sides[SIDE_SOURCE];
  const FloatState *own = source->floats, *other = target->floats;
  if (!other || (use->ignores_exceptions && !use->keeps_exceptions)) return true;
  for (uint32_t i = 0; i < other->ignored.capacity; i++) {
    const MapEntry *entry = &other->ignored.entries[i];
    if (entry->value && !(own && map_get(&own->ignored, entry->key))) return false;
  }
  return true;
}
