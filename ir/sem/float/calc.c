#include "ir/sem/float/calc.h"

#include <string.h>

#include "ir/sem/float/choices.h"
#include "ir/sem/float/licence.h"
#include "ir/sem/float/sets.h"

FloatState *float_state(Exec *x) {
  if (!x->run->floats) {
    x->run->floats = ARENA_NEW(x->arena, FloatState);
    x->run->floats->source_has_licence = licence_anywhere(run_source(x));
  }
  return x->run->floats;
}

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

const char *calc_metadata(const Inst *inst, const char *prefix) {
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (operand->kind == OPERAND_METADATA && !strncmp(operand->text, prefix, strlen(prefix)))
      return operand->text + strlen(prefix);
  }
  return NULL;
}

void calc_doubt(Calc *c, Term condition, const char *why) {
  float_state(c->x)->doubted |= !smt_is_false(c->s, condition);
  if (c->x->world->floats == FLOATS_LOOSE && c->x->side == SIDE_SOURCE)
    c->loose = smt_or(c->s, c->loose, condition);
  else
    exec_approximate_if(c->x, condition, why);
}

void calc_doubt_source(Calc *c, Term condition, const char *why) {
  if (c->x->world->floats != FLOATS_LOOSE || c->x->side == SIDE_SOURCE) calc_doubt(c, condition, why);
}

/* ---- Flags ---- */

static Term breaks(Smt *s, Flags flags, FloatFormat f, Term a) {
  return smt_or(s, flags & FLAG_NNAN ? float_is_nan(s, f, a) : smt_bool(s, false),
                flags & FLAG_NINF ? float_is_infinite(s, f, a) : smt_bool(s, false));
}

/* LangRef, 'Fast-Math Flags'. Poison: under nnan a NaN, and under ninf an infinity, as operand or result.
 * Function attributes such as "no-nans-fp-math" are not in the LangRef, though some passes read them, and may
 * turn them into flags of the target. */
static void check_promises(Calc *c, FloatFormat f, Term a) {
  Smt *s = c->s;
  c->broken = smt_or(s, c->broken, breaks(s, c->flags, f, a));
  Flags implied = c->x->function->attrs.fast_math & (c->x->side == SIDE_SOURCE ? ~c->flags : ~(Flags)0);
  if (!implied) return;
  Term zero = implied & FLAG_NSZ ? float_is_zero(s, f, a) : smt_bool(s, false);
  exec_approximate_if(c->x, smt_or(s, zero, breaks(s, implied, f, a)), "a fast-math attribute of the function");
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
  if (input || mode == DENORMAL_DYNAMIC) calc_doubt(c, flushed, "the flushing of a denormal");
  if (mode == DENORMAL_DYNAMIC) {
    Term which = smt_const(s, 2, 2u * single + input);
    Term actual = exec_shared(c->x, "denormal mode", 2, HINT_INT, which, NO_TERM, NO_TERM);
    flushed = smt_and(s, flushed, smt_bit(s, actual, 0));
    keeps_sign = smt_bit(s, actual, 1);
  }
  if (!input && !smt_is_false(s, flushed)) flushed = smt_and(s, flushed, choose_bit(c, a, "flush to zero"));
  Term zero = float_with_sign(s, smt_zero(s, format_width(f)), smt_and(s, keeps_sign, smt_sign(s, a)));
  return smt_ite(s, flushed, zero, a);
}

/* ---- Reading and writing ---- */

static const Outcome *outcome_of(Exec *x, const Type *type, Term bits) {
  const FloatState *state = float_state(x);
  const Outcome *outcome = map_get_pointer(&state->outcomes, bits);
  if (!outcome && state->source_has_licence) outcome = map_get_pointer(&state->outcomes, set_name(x, bits));
  return outcome && type_scalar(outcome->inst->type) == type ? outcome : NULL;
}

static Calc calc_new(Exec *x, const MathCall *call) {
  Smt *s = x->smt;
  Calc c = {.x = x, .s = s, .call = call, .op = call->variant & MATH_OP_MASK, .poison = smt_bool(s, false)};
  c.flags = call->inst->flags | (call->variant & MATH_ANY_ZERO ? FLAG_NSZ : 0);
  c.from = calc_format(call->types[0]->kind == TYPE_FLOAT ? call->types[0] : call->result);
  c.format = call->result->kind == TYPE_FLOAT ? calc_format(call->result) : c.from;
  c.outcome = (Outcome){.inst = call->inst, .broken = c.poison, .op = c.op};
  c.broken = c.loose = c.poison;
  for (uint32_t i = 0; i < call->count; i++) {
    c.poison = smt_or(s, c.poison, call->lanes[i].poison);
    c.args[i] = call->lanes[i].bits;
    if (call->types[i]->kind != TYPE_FLOAT) continue;
    c.outcome.parts[i] = outcome_of(x, call->types[i], c.args[i]);
    c.args[i] = calc_decode(s, call->types[i], c.args[i]);
    check_promises(&c, c.from, c.args[i]);
  }
  return c;
}

Calc calc_begin(Exec *x, const MathCall *call) {
  Smt *s = x->smt;
  Calc c = calc_new(x, call);
  for (uint32_t i = 0; i < call->count; i++) {
    if (call->types[i]->kind != TYPE_FLOAT) continue;
    if (call->types[i]->real == REAL_X86_FP80) { /* no operation gives such an encoding, and LLVM assumes none */
      Term malformed = smt_ne(s, call->lanes[i].bits, calc_encode(s, call->types[i], c.args[i]));
      exec_approximate_if(x, malformed, "an x86_fp80 whose integer bit contradicts its exponent");
      c.poison = smt_or(s, c.poison, malformed);
    }
    gather_payloads(&c, i, c.args[i]);
    c.args[i] = flush(&c, c.from, (c.flags & FLAG_NSZ ? float_any_zero : float_any_nan)(s, c.from, c.args[i]), true);
  }
  return c;
}

/* Two results with the same bits cannot be told apart later, so the one with less licence stands for both. */
static void file_outcome(Calc *c, Term key) {
  Map *outcomes = &float_state(c->x)->outcomes;
  const Outcome *earlier = map_get_pointer(outcomes, key);
  Outcome *outcome = arena_copy(c->x->arena, &c->outcome, sizeof c->outcome);
  if (earlier) outcome->licence &= earlier->licence;
  map_put_pointer(c->x->arena, outcomes, key, outcome);
}

static Lane record(Calc *c, Term bits) {
  c->outcome.bits = bits;
  if (!smt_is_const(c->s, bits)) file_outcome(c, bits);
  if (float_state(c->x)->source_has_licence && smt_kinds(c->s, bits) & VAR_ANY_UNDEF)
    file_outcome(c, set_name(c->x, bits));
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
  licence_apply(c);
  Term bits = choose_result(c, flush(c, c->format, c->outcome.number, false), !(c->flags & FLAG_NNAN));
  return record(c, calc_encode(c->s, c->call->result, bits));
}

/* LangRef, 'Behavior of Floating-Point NaN values': these change the sign bit and no other. */
Lane calc_on_bits(Exec *x, const MathCall *call) {
  Smt *s = x->smt;
  Calc c = calc_new(x, call);
  Term a = c.args[0];
  if (c.op == MATH_NEG) a = negate_chosen(&c);
  if (c.op == MATH_ABS) a = float_abs(s, a);
  if (c.op == MATH_COPYSIGN) a = float_with_sign(s, a, smt_sign(s, choose_operand_zero(&c, c.args[1])));
  a = choose_result(&c, a, false);
  if (c.op == MATH_NEG && c.outcome.parts[0]) c.outcome.copied |= c.outcome.parts[0]->copied;
  Term bits = call->result->real == REAL_X86_FP80 ? float_with_sign(s, call->lanes[0].bits, smt_sign(s, a)) : a;
  if (call->variant & MATH_FENCE && c.outcome.parts[0] && c.outcome.parts[0]->bits == bits) {
    licence_fence(&c);
    return record(&c, bits);
  }
  if (c.op != MATH_NEG) return calc_int_result(&c, bits);
  c.outcome.number = float_any_nan(s, c.format, float_neg(s, c.args[0]));
  licence_negate(&c);
  return record(&c, bits);
}
