#include "ir/sem/float/calc.h"

#include <string.h>

#include "ir/sem/float/choices.h"
#include "ir/sem/float/environment.h"
#include "ir/sem/float/fast_math.h"
#include "ir/sem/float/fence.h"
#include "ir/sem/float/sets.h"
#include "ir/sem/float/tolerance.h"

FloatState *float_state(Exec *x) {
  if (!x->run->floats) x->run->floats = ARENA_NEW(x->arena, FloatState);
  return x->run->floats;
}

void float_tell(Exec *x, Term condition, const Inst *inst, const char *text) {
  FloatFact fact = {smt_and(x->smt, run_reached(x), condition), x->function, inst, text};
  if (!smt_is_false(x->smt, fact.when)) VEC_PUSH(x->arena, &float_state(x)->facts, fact);
}

static bool is_sampled(const Exec *x) { return x->world->modes.floats >= FLOATS_SAMPLED; }

/* ---- Encodings ---- */

FloatFormat calc_format(const Type *type) {
  switch (type->real) {
  case REAL_HALF: return FORMAT_HALF;
  case REAL_BFLOAT: return FORMAT_BFLOAT;
  case REAL_FLOAT: return FORMAT_SINGLE;
  case REAL_DOUBLE: return FORMAT_DOUBLE;
  case REAL_X86_FP80: return FORMAT_X87;
  default: return FORMAT_QUAD;
  }
}

Term calc_decode(Smt *s, const Type *type, Term bits) {
  return type->real == REAL_X86_FP80 ? smt_concat(s, smt_extract(s, bits, 64, 16), smt_trunc(s, bits, 63)) : bits;
}

Term calc_encode(Smt *s, const Type *type, Term a) {
  if (type->real != REAL_X86_FP80) return a;
  Term integer_bit = smt_is_nonzero(s, float_exponent(s, FORMAT_X87, a));
  return smt_concat(s, smt_extract(s, a, 63, 16), smt_concat(s, integer_bit, smt_trunc(s, a, 63)));
}

/* An x86_fp80 whose integer bit contradicts its exponent. No operation computes one. */
static Term is_noncanonical(Smt *s, const Type *type, Term bits) {
  if (type->real != REAL_X86_FP80) return smt_bool(s, false);
  return smt_ne(s, smt_bit(s, bits, 63), smt_is_nonzero(s, smt_extract(s, bits, 64, 15)));
}

/* Intel's manual, volume 1, 8.2.2: a pseudo-denormal counts as if its exponent were 1, and the other such encodings are
 * invalid operands, like signalling NaNs. The LangRef leaves them to the hardware, and passes do not heed them. */
static Term read_x87(Smt *s, const Type *type, Term bits, int depth) { // NOLINT(misc-no-recursion)
  Term odd = is_noncanonical(s, type, bits);
  if (smt_is_false(s, odd)) return calc_decode(s, type, bits);
  /* A selection stays one, so that operations can move into its arms. */
  if (depth && smt_op(s, bits) == OP_ITE)
    return smt_ite(s, smt_arg(s, bits, 0), read_x87(s, type, smt_arg(s, bits, 1), depth - 1),
                   read_x87(s, type, smt_arg(s, bits, 2), depth - 1));
  Term invalid = smt_and(s, odd, smt_not(s, smt_bit(s, bits, 63)));
  Term exponent = smt_or(s, smt_extract(s, bits, 64, 15), smt_concat(s, smt_sext(s, invalid, 14), odd));
  Term quiet = smt_and(s, smt_bit(s, bits, 62), smt_not(s, invalid));
  Term payload = smt_concat(s, smt_extract(s, bits, 1, 61), smt_or(s, smt_bit(s, bits, 0), invalid));
  return smt_concat(s, smt_sign(s, bits), smt_concat(s, exponent, smt_concat(s, quiet, payload)));
}

Term calc_read(Exec *x, const Type *type, Term bits) {
  enum { SELECTIONS = 3 };
  if (type->real != REAL_X86_FP80) return bits;
  exec_approximate_if(x, is_noncanonical(x->smt, type, bits), "an x86_fp80 whose integer bit contradicts its exponent");
  return read_x87(x->smt, type, bits, SELECTIONS);
}

/* An operation that plainly gives one of its operands may be folded away, and then keeps such an encoding. */
static Term keep_encoding(Calc *c, Term number, Term bits) {
  Smt *s = c->s;
  if (c->call->result->real != REAL_X86_FP80 || c->call->variant & MATH_QUIETS) return bits;
  bool selects = c->op >= MATH_MINNUM && c->op <= MATH_MINIMUMNUM;
  bool swap = selects && float_out_of_order(s, c->given[0], c->given[1]);
  Term size = float_magnitude(s, float_any_zero(s, c->format, number));
  for (uint32_t k = 0; k < c->call->count; k++) {
    uint32_t i = swap ? 1 - k : k;
    Term operand = c->call->lanes[i].bits;
    if (c->call->types[i] != c->call->result) continue;
    Term own = float_magnitude(s, float_any_zero(s, c->format, c->args[i]));
    Term applies = smt_and(s, is_noncanonical(s, c->call->result, operand),
                           selects ? smt_eq(s, size, own) : smt_bool(s, size == own));
    if (smt_is_false(s, applies)) continue;
    Term kept = smt_and(s, applies, choose_bit(c, number, "encoding"));
    bits = smt_ite(s, kept, float_with_sign(s, operand, smt_sign(s, bits)), bits);
  }
  return bits;
}

/* ---- Approximations ---- */

void calc_approximate_if(Calc *c, Term condition, const char *why) {
  float_state(c->x)->approximated |= !smt_is_false(c->s, condition);
  if (c->x->world->modes.floats >= FLOATS_LOOSE && c->x->side == SIDE_SOURCE)
    c->loose = smt_or(c->s, c->loose, condition);
  else
    exec_approximate_if(c->x, condition, why);
}

void calc_approximate_source_if(Calc *c, Term condition, const char *why) {
  if (c->x->world->modes.floats < FLOATS_LOOSE || c->x->side == SIDE_SOURCE) calc_approximate_if(c, condition, why);
}

/* ---- Flags ---- */

Term calc_breaks_flags(Smt *s, Flags flags, FloatFormat f, Term a) {
  return smt_or(s, flags & FLAG_NNAN ? float_is_nan(s, f, a) : smt_bool(s, false),
                flags & FLAG_NINF ? float_is_infinite(s, f, a) : smt_bool(s, false));
}

/* LangRef, 'Fast-Math Flags'. Poison: under nnan a NaN, and under ninf an infinity, as operand or result.
 * Function attributes such as "no-nans-fp-math" are not in the LangRef, though some passes read them, and may
 * turn them into flags of the target. */
static void check_promises(Calc *c, FloatFormat f, Term a) {
  Smt *s = c->s;
  c->broken = smt_or(s, c->broken, calc_breaks_flags(s, c->flags, f, a));
  Flags implied = c->x->function->attrs.fast_math & (c->x->side == SIDE_SOURCE ? ~c->flags : ~(Flags)0);
  if (!implied) return;
  Term zero = implied & FLAG_NSZ ? float_is_zero(s, f, a) : smt_bool(s, false);
  exec_approximate_if(c->x, smt_or(s, zero, calc_breaks_flags(s, implied, f, a)),
                      "a fast-math attribute of the function");
}

/* ---- Denormals ---- */

/* LangRef, "denormal-fp-math". An input must be flushed, and a result may be. Passes fold as if both were optional,
 * so no counterexample rests on a flushed input. */
static Term flush(Calc *c, FloatFormat f, Term a, bool input) {
  Smt *s = c->s;
  const FunctionAttrs *attrs = &c->x->function->attrs;
  bool single = format_equal(f, FORMAT_SINGLE);
  DenormalMode modes = single ? attrs->denormal_f32 : attrs->denormal;
  Denormal mode = input ? modes.input : modes.output;
  if (mode == DENORMAL_IEEE) return a;
  Term flushed = float_is_denormal(s, f, a), keeps_sign = smt_bool(s, mode == DENORMAL_PRESERVE_SIGN);
  if (input || mode == DENORMAL_DYNAMIC) calc_approximate_if(c, flushed, "the flushing of a denormal");
  if (mode == DENORMAL_DYNAMIC) {
    Term which = smt_const(s, 2, 2u * single + input);
    const FloatEnv *env = c->x->now->state.float_env;
    Term actual = exec_shared(c->x, "denormal mode", 2, HINT_INT, which, env ? env->epoch : NO_TERM, NO_TERM);
    flushed = smt_and(s, flushed, smt_bit(s, actual, 0));
    keeps_sign = smt_bit(s, actual, 1);
  }
  if (!input && !smt_is_false(s, flushed)) flushed = smt_and(s, flushed, choose_bit(c, a, "flush to zero"));
  Term zero = float_with_sign(s, smt_zero(s, format_width(f)), smt_and(s, keeps_sign, smt_sign(s, a)));
  return smt_ite(s, flushed, zero, a);
}

/* ---- Reading and writing ---- */

static bool source_may_be_rewritten(Exec *x) { return float_survey(x->world)->sides[SIDE_SOURCE].rewrite_flags; }

static const FloatOutcome *outcome_of(Exec *x, const Type *type, Term bits) {
  const FloatState *state = float_state(x);
  const FloatOutcome *outcome = map_get_pointer(&state->outcomes, bits);
  if (!outcome && source_may_be_rewritten(x)) outcome = map_get_pointer(&state->outcomes, set_name(x, bits));
  return outcome && type_scalar(outcome->inst->type) == type ? outcome : NULL;
}

/* C's fmin may give either of two zeros. LangRef, 'llvm.minnum': under nsz "the effect is as in the definition in C".
 * That is less than nsz allows elsewhere, where it frees the sign of any zero. A pair whose source calls C's function
 * is read the first way throughout, and any other the second. */
static void read_zeros_as_c(Calc *c) {
  if (!float_survey(c->x->world)->sides[SIDE_SOURCE].exact_fmin && c->flags & FLAG_NSZ) return;
  c->either_zero = c->flags & FLAG_NSZ || c->call->variant & MATH_EITHER_ZERO;
  c->flags &= ~(Flags)FLAG_NSZ;
}

static Calc calc_new(Exec *x, const MathCall *call) {
  Smt *s = x->smt;
  Calc c = {.x = x, .s = s, .call = call, .op = call->variant & MATH_OP_MASK, .poison = smt_bool(s, false)};
  if (c.op != MATH_COPY || call->variant & MATH_FENCE) float_state(x)->computed = call->inst;
  c.flags = call->inst->flags;
  if (c.op == MATH_MINNUM) read_zeros_as_c(&c);
  c.from = calc_format(call->types[0]->kind == TYPE_FLOAT ? call->types[0] : call->result);
  c.format = call->result->kind == TYPE_FLOAT ? calc_format(call->result) : c.from;
  c.outcome = (FloatOutcome){.inst = call->inst, .op = c.op};
  c.broken = c.loose = c.unfused = c.poison;
  for (uint32_t i = 0; i < call->count; i++) {
    c.poison = smt_or(s, c.poison, call->lanes[i].poison);
    c.args[i] = call->lanes[i].bits;
    if (call->types[i]->kind != TYPE_FLOAT) continue;
    Term unfenced = fence_look_through(&c, c.args[i]);
    c.outcome.parts[i] = unfenced ? NULL : outcome_of(x, call->types[i], c.args[i]);
    c.given[i] = c.args[i] = calc_read(x, call->types[i], unfenced ? unfenced : c.args[i]);
    check_promises(&c, c.from, c.args[i]);
  }
  return c;
}

bool calc_rounds(const Calc *c) {
  return math_rounds(c->op) && !(c->op == MATH_CONVERT && format_contains(c->format, c->from));
}

const FloatOutcome *calc_direct_part(const Calc *c, uint32_t i) {
  const FloatOutcome *part = c->outcome.parts[i];
  const Operand *operand = c->call->operands[i];
  if (!part || !operand) return part && part->inst == c->call->inst ? part : NULL;
  const Block *block = part->inst->parent;
  bool same_function =
      block && block >= c->x->function->blocks && block < c->x->function->blocks + c->x->function->block_count;
  return same_function && operand->kind == OPERAND_REGISTER && operand->reg == part->inst->reg ? part : NULL;
}

Term calc_is_signalling(const Calc *c, uint32_t i) {
  return c->given[i] ? float_is_signalling(c->s, c->from, c->given[i]) : smt_bool(c->s, false);
}

static void note_input(Calc *c, uint32_t i) {
  enum { MOST_INPUTS = 256 };
  FloatInputVec *inputs = &float_state(c->x)->inputs;
  if (math_rounds(c->op) && !c->outcome.parts[i] && !smt_is_const(c->s, c->given[i]) && inputs->count < MOST_INPUTS)
    VEC_PUSH(c->x->arena, inputs, (FloatInput){c->given[i], c->from});
}

Calc calc_begin(Exec *x, const MathCall *call) {
  Smt *s = x->smt;
  Calc c = calc_new(x, call);
  for (uint32_t i = 0; i < call->count; i++) {
    if (call->types[i]->kind != TYPE_FLOAT) continue;
    note_input(&c, i);
    gather_payloads(&c, i, c.args[i]);
    c.args[i] = flush(&c, c.from, (c.flags & FLAG_NSZ ? float_any_zero : float_any_nan)(s, c.from, c.args[i]), true);
  }
  if (is_sampled(x)) tolerance_read(&c);
  return c;
}

/* Two results with the same bits cannot be told apart later, so the one with fewer flags stands for both, and the one
 * with the larger radius. */
static void file_outcome(Calc *c, Term key) {
  Map *outcomes = &float_state(c->x)->outcomes;
  const FloatOutcome *earlier = map_get_pointer(outcomes, key);
  FloatOutcome *outcome = arena_copy(c->x->arena, &c->outcome, sizeof c->outcome);
  if (earlier) outcome->fmf = fast_math_common(outcome->fmf, earlier->fmf);
  if (earlier && earlier->estimate.radius > outcome->estimate.radius) outcome->estimate = earlier->estimate;
  map_put_pointer(c->x->arena, outcomes, key, outcome);
}

static Lane record(Calc *c, Term bits) {
  c->outcome.bits = bits;
  if (!smt_is_const(c->s, bits) || c->outcome.estimate.centre) file_outcome(c, bits);
  if (smt_kinds(c->s, bits) & VAR_ANY_UNDEF && source_may_be_rewritten(c->x)) file_outcome(c, set_name(c->x, bits));
  return calc_int_result(c, bits);
}

Lane calc_int_result(const Calc *c, Term bits) {
  Smt *s = c->s;
  Lane lane = {bits, smt_or(s, c->poison, c->broken), NO_TERM};
  if (smt_is_false(s, c->loose)) return lane;
  lane.bits = smt_ite(s, c->loose, exec_choose(c->x, smt_width(s, bits), "any result"), bits);
  lane_poison_if(s, &lane, smt_and(s, c->loose, smt_bool(s, c->flags & (FLAG_NNAN | FLAG_NINF))));
  return lane;
}

Lane calc_float_result(Calc *c, Term number) {
  check_promises(c, c->format, number);
  c->outcome.number = number;
  memcpy(c->outcome.args, c->args, sizeof c->outcome.args);
  if (is_sampled(c->x))
    c->outcome.number = tolerance_apply(c, number);
  else
    fast_math_apply(c);
  number = flush(c, c->format, c->outcome.number, false);
  Term bits =
      calc_encode(c->s, c->call->result, choose_result(c, number, !(c->flags & FLAG_NNAN) || c->rewritten_to_nan));
  return record(c, keep_encoding(c, number, bits));
}

/* LangRef, 'Behavior of Floating-Point NaN values': these change the sign bit and no other. */
Lane calc_on_bits(Exec *x, const MathCall *call) {
  Smt *s = x->smt;
  Calc c = calc_new(x, call);
  Term a = c.args[0];
  if (call->variant & MATH_OPAQUE) {
    c.outcome.number = a;
    fast_math_apply(&c);
    a = c.outcome.number;
  }
  if (c.op == MATH_NEG) a = negate_chosen(&c);
  if (c.op == MATH_ABS) a = float_abs(s, a);
  if (c.op == MATH_COPYSIGN) a = float_with_sign(s, a, smt_sign(s, choose_operand_zero(&c, c.args[1])));
  a = choose_result(&c, a, false);
  if (c.op == MATH_NEG && c.outcome.parts[0]) c.outcome.copied |= c.outcome.parts[0]->copied;
  Term exact = call->variant & MATH_OPAQUE && x->world->modes.float_tracing ? NO_TERM : a;
  if (is_sampled(x)) a = c.op == MATH_COPYSIGN ? tolerance_apply(&c, a) : tolerance_copy(&c, a);
  bool keeps_encoding = call->result->real == REAL_X86_FP80 && a == exact;
  Term bits =
      keeps_encoding ? float_with_sign(s, call->lanes[0].bits, smt_sign(s, a)) : calc_encode(s, call->result, a);
  if (call->variant & MATH_FENCE) return calc_int_result(&c, fence_apply(&c, bits));
  if (c.op != MATH_NEG && !c.outcome.estimate.centre) return calc_int_result(&c, bits);
  c.outcome.number = float_any_nan(s, c.format, c.op == MATH_NEG ? float_neg(s, c.args[0]) : a);
  fast_math_negate(&c);
  return record(&c, bits);
}
