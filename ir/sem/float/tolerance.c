#include "ir/sem/float/tolerance.h"

#include <math.h>
#include <string.h>

#include "ir/sem/float/fence.h"
#include "ir/sem/float/library.h"
#include "ir/sem/float/rounding.h"
#include "support/hash.h"
#include "support/util.h"

/* Radii are computed in double precision, so wider formats count as having this many digits. */
enum { MOST_DIGITS = 40 };

static int digits(FloatFormat f) { return (int)min_u32(format_precision(f), MOST_DIGITS); }
static double source_tolerance(FloatFormat f) { return ldexp(1, -digits(f) / 2); }
static double rounding_error(FloatFormat f) { return ldexp(1, -digits(f)); }

/* A NaN for what is no constant. */
static double to_double(Smt *s, FloatFormat f, Term number) {
  double value = NAN;
  if (smt_is_const(s, number)) float_get_double(s, f, number, &value);
  return value;
}

/* Far enough from overflow and underflow that the product of two such numbers has neither. */
static bool is_moderate(FloatFormat f, double value) {
  int limit = (int)min_u32((uint32_t)format_bias(f), 1023) / 2;
  return value == 0 || (fabs(value) <= ldexp(1, limit) && fabs(value) >= ldexp(1, -limit));
}

static double ulps_of(const Inst *inst) {
  float ulps;
  memcpy(&ulps, &inst->ulps, sizeof ulps);
  return ulps;
}

static Flags rewrite_flags(const Calc *c) { return (c->flags | c->x->function->attrs.fast_math) & REWRITE_FLAGS; }

/* ---- Radii ---- */

static double evaluate(MathOp op, const double a[3]) {
  switch (op) {
  case MATH_ADD: return a[0] + a[1];
  case MATH_SUB: return a[0] - a[1];
  case MATH_MUL: return a[0] * a[1];
  case MATH_DIV: return a[0] / a[1];
  case MATH_FMA:
  case MATH_MULADD: return a[0] * a[1] + a[2];
  case MATH_SQRT: return sqrt(a[0]);
  case MATH_LDEXP: return a[0] * exp2(a[1]);
  case MATH_CONVERT: return a[0];
  case MATH_FDIM: return fdim(a[0], a[1]);
  default: return library_on_host(op, a[0], a[1]);
  }
}

static bool is_linear(MathOp op) { return op <= MATH_MUL || op == MATH_FMA || op == MATH_MULADD; }

static bool is_periodic(MathOp op) { return op >= MATH_SIN && op <= MATH_TAN; }

/* Nothing is carried across a fence but what its operand may really be. */
static double operand_radius(const Calc *c, uint32_t i) {
  const FloatOutcome *part = c->outcome.parts[i];
  return part && (part->estimate.is_range || !fence_gives_operand(c, i)) ? part->estimate.radius : 0;
}

/* How far the result moves if each operand moves by its radius and by `relative` of itself.
 * It is infinite where that says too little. */
static double spread(const Calc *c, double relative) {
  double values[3] = {0}, radii[3] = {0}, total = 0;
  for (uint32_t i = 0; i < c->call->count; i++) {
    int64_t whole;
    if (c->call->types[i]->kind != TYPE_FLOAT) {
      values[i] = smt_get_i64(c->s, c->args[i], &whole) ? (double)whole : NAN;
      continue;
    }
    values[i] = to_double(c->s, c->from, c->args[i]);
    bool whole_exponent = c->op == MATH_POW && i == 1 && values[i] == trunc(values[i]);
    radii[i] = operand_radius(c, i) + (whole_exponent ? 0 : relative * fabs(values[i]));
    if (!is_moderate(c->from, values[i]) || (!is_linear(c->op) && radii[i] > fabs(values[i]) / 4)) return INFINITY;
  }
  if (is_periodic(c->op) && radii[0] > 0.05) return INFINITY;
  double centre = evaluate(c->op, values);
  if (!is_linear(c->op) && values[0] != 0 && (centre == 0 || !is_moderate(c->format, centre))) return INFINITY;
  for (uint32_t i = 0; i < c->call->count; i++) {
    double moved[3] = {values[0], values[1], values[2]};
    moved[i] = values[i] + radii[i];
    double up = fabs(evaluate(c->op, moved) - centre);
    moved[i] = values[i] - radii[i];
    total += up + fabs(evaluate(c->op, moved) - centre);
    if (is_linear(c->op)) total -= up; /* the two directions are alike */
  }
  if (is_linear(c->op) && c->op > MATH_SUB) total += radii[0] * radii[1];
  return isfinite(total) ? total : INFINITY;
}

static uint64_t operation_key(const Calc *c) {
  bool swap = (c->op == MATH_ADD || c->op == MATH_MUL) && c->args[0] > c->args[1];
  return hash_add(hash_add(c->op, c->args[swap]), c->args[!swap]);
}

/* ---- The source ---- */

static bool has_range_operand(const Calc *c) {
  for (uint32_t i = 0; i < c->call->count; i++)
    if (c->outcome.parts[i] && c->outcome.parts[i]->estimate.is_range) return true;
  return false;
}

static bool has_computed_operand(const Calc *c) {
  for (uint32_t i = 0; i < c->call->count; i++)
    if (c->outcome.parts[i] && !fence_gives_operand(c, i)) return true;
  return false;
}

void tolerance_read(Calc *c) {
  for (uint32_t i = 0; c->x->side == SIDE_SOURCE && math_rounds(c->op) && i < c->call->count; i++)
    if (c->outcome.parts[i] && c->outcome.parts[i]->estimate.is_range)
      c->args[i] = c->outcome.parts[i]->estimate.centre;
}

/* One sum or product on its own offers nothing to rewrite, and the target has left it as it is. */
static bool stands_alone(const Calc *c) {
  const FloatState *target = c->x->run->hints->floats;
  return c->op <= MATH_MUL && !(c->flags & FLAG_FPMATH) && !has_computed_operand(c) && target &&
         map_get(&target->sampled, operation_key(c));
}

static Term any_within(Calc *c, Term centre, double radius) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  if (isinf(radius)) {
    c->loose = smt_bool(s, true);
    return centre;
  }
  c->outcome.estimate.is_range = true;
  double value = to_double(s, f, centre);
  Term low = float_from_double(s, f, value - radius), high = float_from_double(s, f, value + radius);
  float_tell(c->x, smt_bool(s, true), c->call->inst,
             arena_printf(c->x->arena, "is between %.9g and %.9g however it is computed", to_double(s, f, low),
                          to_double(s, f, high)));
  Term other = exec_choose(c->x, format_width(f), "rewritten result");
  Term outside =
      smt_or(s, float_is_nan(s, f, other), smt_or(s, float_less(s, f, other, low), float_less(s, f, high, other)));
  return smt_ite(s, outside, centre, other);
}

/* Passes often look at the flags of the last operation alone. So the radius takes in the operations before it,
 * whatever their flags. */
static Term apply_in_source(Calc *c, Term number) {
  Flags flags = rewrite_flags(c);
  double value = to_double(c->s, c->format, number), tolerance = source_tolerance(c->format);
  double radius = is_moderate(c->format, value) ? spread(c, tolerance) + tolerance * fabs(value) : INFINITY;
  if (flags & FLAG_AFN && (c->op == MATH_SQRT || math_is_library(c->op) || c->op == MATH_FMA)) radius = INFINITY;

  /* LangRef, 'fpmath'. One unit more covers the rounding of the number, and of the bounds. */
  bool inexact = c->by_host || has_range_operand(c);
  if (flags & FLAG_FPMATH && !isinf(radius) && value != 0) {
    double error = ldexp(ulps_of(c->call->inst) + 1, ilogb(value) - (int)min_u32(c->format.fraction, 50));
    radius = flags == FLAG_FPMATH && !inexact ? error : radius + error;
  } else if (flags & FLAG_FPMATH) {
    radius = INFINITY;
  }
  c->outcome.estimate = (FloatEstimate){number, radius, false};
  return inexact || (flags && !stands_alone(c)) ? any_within(c, number, radius) : number;
}

/* ---- The target ---- */

/* The signed terms of the sum that gives operand i, or the factors of the product, if the flag links it to c. */
static bool inner_operands(const Calc *c, uint32_t i, bool product, Flags flag, Term inner[2]) {
  const FloatOutcome *part = calc_direct_part(c, i);
  if (!part || !(part->inst->flags & c->flags & flag) || (product ? part->op != MATH_MUL : part->op > MATH_SUB))
    return false;
  inner[0] = part->args[0];
  inner[1] = part->op == MATH_SUB ? float_neg(c->s, part->args[1]) : part->args[1];
  for (uint32_t k = 0; c->op == MATH_SUB && i == 1 && k < (product ? 1u : 2u); k++)
    inner[k] = float_neg(c->s, inner[k]);
  return true;
}

typedef struct {
  Term number; /* or NO_TERM */
  const char *how;
} Rewritten;

static Rewritten merge_with_operand(const Calc *c, uint32_t i) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  FloatKind kind = c->op == MATH_MUL ? FLOAT_MUL : FLOAT_ADD;
  Term inner[2], other = c->op == MATH_SUB && i == 0 ? float_neg(s, c->args[1]) : c->args[1 - i];
  if (kind == FLOAT_ADD && inner_operands(c, i, true, FLAG_CONTRACT, inner))
    return (Rewritten){float_compute(s, (FloatOp){.kind = FLOAT_FMA, .format = f}, inner[0], inner[1], other),
                       "is fused with its product, as contract allows"};
  if (inner_operands(c, i, kind == FLOAT_MUL, FLAG_REASSOC, inner))
    return (Rewritten){float_binary(s, kind, f, inner[0], float_binary(s, kind, f, inner[1], other)),
                       "is regrouped with its operand, as reassoc allows"};
  return (Rewritten){0};
}

/* Steps towards zero are no longer than the number's own unit in the last place. */
static Term steps_down(const Calc *c, Term number, double steps) {
  return smt_sub(c->s, number,
                 smt_const(c->s, format_width(c->format), (uint64_t)fmin(steps, ldexp(1, digits(c->format) - 2))));
}

static Rewritten rewrite(const Calc *c, Term number) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  double steps = c->flags & FLAG_FPMATH ? floor(ulps_of(c->call->inst) - 0.5) : 0;
  if (!smt_is_true(s, float_is_normal(s, f, number)) || rounding_is_unusual(c)) return (Rewritten){0};
  if (steps >= 1) return (Rewritten){steps_down(c, number, steps), "is as inexact as !fpmath allows"};
  if (c->flags & FLAG_AFN && c->op == MATH_SQRT)
    return (Rewritten){steps_down(c, number, 1), "is approximated, as afn allows"};
  if (c->flags & FLAG_ARCP && c->op == MATH_DIV) {
    Term inverse = float_binary(s, FLOAT_DIV, f, float_power_of_two(s, f, 0), c->args[1]);
    return (Rewritten){float_binary(s, FLOAT_MUL, f, c->args[0], inverse),
                       "is computed as a * (1 / b), as arcp allows"};
  }
  Rewritten merged = {0};
  for (uint32_t i = 0; i < 2 && c->op <= MATH_MUL && !merged.number; i++)
    merged = merge_with_operand(c, i);
  return merged;
}

/* A NaN is a sure result if it comes of an operand outside the domain, and not of an overflow. */
static Term apply_in_target(Calc *c, Term number) {
  Smt *s = c->s;
  map_put(c->x->arena, &float_state(c->x)->sampled, operation_key(c), 1);
  double value = to_double(s, c->format, number);
  double radius = isnan(value) ? 0 : spread(c, 0) + rounding_error(c->format) * fabs(value);
  bool accurate = is_moderate(c->format, value) && radius <= source_tolerance(c->format) / 4 * fabs(value);
  if (!accurate && !smt_is_true(s, float_is_nan(s, c->format, number)))
    exec_approximate_if(c->x, smt_bool(s, true), "a fast-math flag that allows rewrites");

  Rewritten other = c->x->world->modes.floats == FLOATS_REWRITTEN ? rewrite(c, number) : (Rewritten){0};
  if (other.number && other.number != number) {
    float_tell(c->x, smt_bool(s, true), c->call->inst, other.how);
    number = other.number;
  }
  c->outcome.estimate = (FloatEstimate){number, radius, false};
  return number;
}

Term tolerance_apply(Calc *c, Term number) {
  if (math_rounds(c->op)) return c->x->side == SIDE_SOURCE ? apply_in_source(c, number) : apply_in_target(c, number);
  if (c->x->side == SIDE_SOURCE && rewrite_flags(c) && (has_computed_operand(c) || c->flags & FLAG_FPMATH))
    c->loose = smt_bool(c->s, true);
  return number;
}

Term tolerance_copy(Calc *c, Term number) {
  const FloatOutcome *part = c->outcome.parts[0];
  if (!part || !part->estimate.centre) return number;
  FloatEstimate *estimate = &c->outcome.estimate;
  *estimate = part->estimate;
  if (c->op == MATH_NEG) estimate->centre = float_neg(c->s, estimate->centre);
  if (c->op == MATH_ABS) estimate->centre = float_abs(c->s, estimate->centre);
  /* Passes move the flags of a negation or a select to the operation before it. */
  if (c->x->side == SIDE_TARGET || !rewrite_flags(c) || c->call->variant & MATH_FENCE) return number;
  return any_within(c, estimate->centre, estimate->radius);
}
