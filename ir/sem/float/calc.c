#include "ir/sem/float/calc.h"

#include <string.h>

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
  if (c->x->world->loose_floats && c->x->side == SIDE_SOURCE)
    c->loose = smt_or(c->s, c->loose, condition);
  else
    exec_approximate_if(c->x, condition, why);
}

void calc_doubt_source(Calc *c, Term condition, const char *why) {
  if (!c->x->world->loose_floats || c->x->side == SIDE_SOURCE) calc_doubt(c, condition, why);
}

/* ---- Flags ---- */

static Term breaks(Smt *s, Flags flags, FloatFormat f, Term a) {
  return smt_or(s, flags & FLAG_NNAN ? float_is_nan(s, f, a) : smt_bool(s, false),
                flags & FLAG_NINF ? float_is_infinite(s, f, a) : smt_bool(s, false));
}

/* LangRef, 'Fast-Math Flags'. Poison: under nnan a NaN, and under ninf an infinity, as operand or result.
 * Function attributes such as "no-nans-fp-math" are not in the LangRef, though some passes read them. */
static void check_promises(Calc *c, FloatFormat f, Term a) {
  Smt *s = c->s;
  c->broken = smt_or(s, c->broken, breaks(s, c->flags, f, a));
  Flags implied = c->x->function->attrs.fast_math & ~c->flags;
  if (!implied) return;
  Term zero = implied & FLAG_NSZ ? float_is_zero(s, f, a) : smt_bool(s, false);
  exec_approximate_if(c->x, smt_or(s, zero, breaks(s, implied, f, a)), "a fast-math attribute of the function");
}

/* Choices are as wide as the float, so that the source can make one by copying what the target gives. */
static Term choose(Calc *c, FloatFormat f) { return exec_choose(c->x, format_width(f), "NaN or zero"); }

Term calc_free_zero(Calc *c, Term number) {
  Smt *s = c->s;
  if (!(c->flags & FLAG_NSZ) || smt_is_false(s, float_is_zero(s, c->from, number))) return number;
  return float_with_zero(s, c->from, number, exec_choose(c->x, 1, "sign of a zero operand"));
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
  if (!input && !smt_is_false(s, flushed)) flushed = smt_and(s, flushed, exec_choose(c->x, 1, "flush to zero"));
  Term zero = float_with_sign(s, smt_zero(s, format_width(f)), smt_and(s, keeps_sign, smt_sign(s, a)));
  return smt_ite(s, flushed, zero, a);
}

/* ---- NaNs ---- */

static void count_uses(uint32_t *counts, const Operand *const *operands, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (operands[i]->kind == OPERAND_REGISTER) counts[operands[i]->reg]++;
}

static const uint32_t *use_counts(Exec *x) {
  Map *known = &float_state(x)->use_counts;
  uint32_t *counts = map_get_pointer(known, (uintptr_t)x->function);
  if (counts) return counts;
  counts = ARENA_ARRAY(x->arena, uint32_t, x->function->reg_count);
  for (const Block *block = x->function->blocks; block < x->function->blocks + x->function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      count_uses(counts, inst->operands, inst->operand_count);
      for (uint32_t i = 0; inst->call && i < inst->call->bundle_count; i++)
        count_uses(counts, inst->call->bundles[i].operands, inst->call->bundles[i].count);
    }
  map_put_pointer(x->arena, known, (uintptr_t)x->function, counts);
  return counts;
}

/* Whether nothing but this operation sees operand i. Its NaN then need not be chosen: the result may take any payload
 * that the operand could have. That leaves one choice for a whole expression, whatever its shape. */
static bool unobserved(Calc *c, uint32_t i) {
  const Outcome *part = c->outcome.parts[i];
  const Operand *operand = c->call->operands[i];
  if (!part || part->bits != c->call->lanes[i].bits || part->inst->parent != c->call->inst->parent) return false;
  if (!operand) return part->inst == c->call->inst;
  return operand->kind == OPERAND_REGISTER && operand->reg == part->inst->reg && use_counts(c->x)[operand->reg] == 1;
}

/* LangRef, 'fptrunc' and 'fpext': a payload keeps its high bits. The list is sorted, to make equal sets equal terms. */
static void add_payload(Calc *c, Payload p) {
  Smt *s = c->s;
  Payloads *list = &c->outcome.payloads;
  uint32_t old = smt_width(s, p.fraction), wanted = c->format.fraction, at = 0;
  if (old > wanted) p.fraction = smt_extract(s, p.fraction, old - wanted, wanted);
  if (old < wanted) p.fraction = smt_concat(s, p.fraction, smt_zero(s, wanted - old));
  if (smt_is_false(s, p.present)) return;
  while (at < list->count && list->items[at].fraction < p.fraction)
    at++;
  if (at < list->count && list->items[at].fraction == p.fraction) {
    list->items[at].present = smt_or(s, list->items[at].present, p.present);
    return;
  }
  memmove(&list->items[at + 1], &list->items[at], (list->count++ - at) * sizeof p);
  list->items[at] = p;
}

static void gather_payloads(Calc *c, uint32_t i, Term bits) {
  const Outcome *part = c->outcome.parts[i];
  uint32_t room = MAX_PAYLOADS - c->outcome.payloads.count - (c->call->count - 1 - i);
  if (c->flags & FLAG_NNAN || c->call->result->kind != TYPE_FLOAT) return;
  /* minnum looks at the quiet bit. */
  if (c->op == MATH_MINNUM || !unobserved(c, i) || part->payloads.count > room) {
    add_payload(c, (Payload){float_is_nan(c->s, c->from, bits), float_fraction(c->s, c->from, bits)});
    return;
  }
  for (uint32_t k = 0; k < part->payloads.count; k++)
    add_payload(c, part->payloads.items[k]);
}

/* LangRef, 'Behavior of Floating-Point NaN values': any sign, and either no payload or that of a NaN operand, quieted
 * or unchanged. */
static Term with_choices(Calc *c, Term number) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  bool nans = !(c->flags & FLAG_NNAN) && !smt_is_false(s, float_is_nan(s, f, number));
  bool zeros = c->flags & FLAG_NSZ && !smt_is_false(s, float_is_zero(s, f, number));
  if (!nans && !zeros) return number;
  Term choice = choose(c, f), fraction = float_fraction(s, f, choice), allowed = smt_bool(s, false);
  if (zeros) number = float_with_zero(s, f, number, smt_sign(s, choice));
  if (!nans) return number;
  for (const Payload *p = c->outcome.payloads.items; p < c->outcome.payloads.items + c->outcome.payloads.count; p++) {
    Term same = smt_eq(s, smt_trunc(s, fraction, f.fraction - 1u), smt_trunc(s, p->fraction, f.fraction - 1u));
    Term as_quiet = smt_implies(s, smt_sign(s, p->fraction), smt_sign(s, fraction));
    allowed = smt_or(s, allowed, smt_and(s, p->present, smt_and(s, same, as_quiet)));
  }
  return float_with_nan(s, f, number, choice, allowed);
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
  Term bits = with_choices(c, flush(c, c->format, c->outcome.number, false));
  return record(c, calc_encode(c->s, c->call->result, bits));
}

/* A NaN that nothing else sees has either sign already, so its negation is the same choice over another number. */
static Term negate(Calc *c) {
  Smt *s = c->s;
  Term a = c->args[0];
  bool chosen = float_core(s, c->format, a, FLOAT_WITH_NAN) == a && unobserved(c, 0);
  if (!chosen) {
    add_payload(c, (Payload){float_is_nan(s, c->format, a), float_fraction(s, c->format, a)});
    return float_neg(s, a);
  }
  c->outcome.payloads = c->outcome.parts[0]->payloads;
  return float_with_nan(s, c->format, float_neg(s, smt_arg(s, a, 0)), smt_arg(s, a, 1), smt_arg(s, a, 2));
}

/* LangRef, 'Behavior of Floating-Point NaN values': these change the sign bit and no other. */
Lane calc_on_bits(Exec *x, const MathCall *call) {
  Smt *s = x->smt;
  Calc c = calc_new(x, call);
  Term a = c.args[0];
  if (c.op == MATH_NEG) a = negate(&c);
  if (c.op == MATH_ABS) a = float_abs(s, a);
  if (c.op == MATH_COPYSIGN) a = float_with_sign(s, a, smt_sign(s, calc_free_zero(&c, c.args[1])));
  if (c.flags & FLAG_NSZ && !smt_is_false(s, float_is_zero(s, c.format, a)))
    a = float_with_zero(s, c.format, a, smt_sign(s, choose(&c, c.format)));
  Term bits = call->result->real == REAL_X86_FP80 ? float_with_sign(s, call->lanes[0].bits, smt_sign(s, a)) : a;
  if (c.op != MATH_NEG) return calc_int_result(&c, bits);
  c.outcome.number = float_any_nan(s, c.format, float_neg(s, c.args[0]));
  licence_negate(&c);
  return record(&c, bits);
}
