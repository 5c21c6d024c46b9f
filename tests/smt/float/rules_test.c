/* Each rule is tried on random operations over small formats. It has to fire on some and leave others alone, and where
 * it fires its result has to agree with folding. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "smt/float/rules.h"
#include "smt/model.h"
#include "support/util.h"
#include "tests/smt/float/floats.h"

enum { FORMATS = 3, VARIABLES = 2, INT_WIDTH = 6, FIRINGS = 250, TRIES = 60000, INPUTS = 24 };

typedef struct {
  Smt *s;
  Random random;
  Term floats[FORMATS][VARIABLES], ints[VARIABLES];
} Draw;

static FloatFormat format(uint32_t i) { return (FloatFormat[FORMATS]){FORMAT_TINY, FORMAT_SMALL, FORMAT_WIDE}[i]; }
static uint32_t below(Draw *d, uint32_t limit) { return random_below(&d->random, limit); }
static Term draw_term(Draw *d, FloatFormat f, int depth);

static Term draw_int_term(Draw *d, uint32_t width) {
  if (!below(d, 6)) return draw_integer(d->s, &d->random, width);
  Term part = smt_trunc(d->s, d->ints[below(d, VARIABLES)], 1 + below(d, INT_WIDTH));
  return smt_resize(d->s, part, width, below(d, 2));
}

static FloatNode draw_node(Draw *d, FloatKind kind, FloatFormat f, int depth) { // NOLINT(misc-no-recursion)
  FloatOp op = {kind, f, below(d, 4) ? ROUND_NEAREST_EVEN : below(d, ROUND_DOWN + 1), format(below(d, FORMATS)), 0};
  if (float_takes_int(op) || kind == FLOAT_TO_INT) op.int_width = 1 + below(d, 8);
  op = float_op(float_aux(op));
  Term args[3] = {0};
  for (uint32_t i = 0; i < 3 && argument_width(op, i); i++)
    args[i] = argument_is_float(op, i) ? draw_term(d, op.from, depth) : draw_int_term(d, argument_width(op, i));
  return (FloatNode){d->s, op, args[0], args[1], args[2]};
}

static Term draw_term(Draw *d, FloatFormat f, int depth) { // NOLINT(misc-no-recursion)
  Smt *s = d->s;
  uint32_t pick = below(d, depth ? 16 : 3);
  if (pick == 0) return draw_float(s, &d->random, f);
  if (pick < 3) return d->floats[!format_equal(f, FORMAT_TINY) + format_equal(f, FORMAT_WIDE)][pick - 1];
  if (pick == 3) return float_neg(s, draw_term(d, f, depth));
  if (pick == 4) return float_with_sign(s, draw_term(d, f, depth), draw_int_term(d, 1));
  if (pick == 5) return smt_ite(s, draw_int_term(d, 1), draw_term(d, f, depth - 1), draw_term(d, f, depth - 1));
  FloatKind kind = pick < 10 ? FLOAT_CONVERT : below(d, FLOAT_WITH_ZERO + 1);
  FloatNode n = draw_node(d, kind == FLOAT_TO_INT ? FLOAT_FROM_SIGNED : kind, f, depth - 1);
  return float_redo(&n, n.a, n.b, n.c);
}

static Draw draw_new(Arena *arena, uint64_t seed) {
  Draw d = {.s = smt_new(arena, true), .random = {seed}};
  for (uint32_t i = 0; i < VARIABLES; i++) {
    d.ints[i] = smt_var(d.s, (VarInfo){.name = "i", .width = INT_WIDTH, .kind = VAR_INPUT});
    for (uint32_t k = 0; k < FORMATS; k++)
      d.floats[k][i] = smt_var(d.s, (VarInfo){.name = "x", .width = format_width(format(k)), .kind = VAR_INPUT});
  }
  return d;
}

static Model *draw_model(Draw *d) {
  Model *model = model_new(d->s);
  for (uint32_t i = 0; i < VARIABLES; i++) {
    model_set(model, d->ints[i], draw_integer(d->s, &d->random, INT_WIDTH));
    for (uint32_t k = 0; k < FORMATS; k++)
      model_set(model, d->floats[k][i], draw_float(d->s, &d->random, format(k)));
  }
  return model;
}

static Term value(Model *model, Term t) { return t ? model_eval(model, t) : NO_TERM; }

static void test_rule(void **state) {
  const FloatRule *rule = *state;
  Arena arena = {0};
  Draw d = draw_new(&arena, hash_text(rule->name));
  uint32_t fired = 0, missed = 0;
  for (uint32_t tries = 0; fired < FIRINGS && tries < TRIES;) {
    FloatKind kind = below(&d, FLOAT_WITH_ZERO + 1);
    if (!(rule->kinds >> kind & 1)) continue;
    tries++;
    FloatNode n = draw_node(&d, kind, format(below(&d, FORMATS)), 2);
    if (smt_is_const(d.s, n.a) && (!n.b || smt_is_const(d.s, n.b)) && (!n.c || smt_is_const(d.s, n.c))) continue;
    Term result = rule->apply(&n);
    *(result ? &fired : &missed) += 1;
    for (uint32_t i = 0; result && i < INPUTS; i++) {
      Model *model = draw_model(&d);
      if (value(model, result) != float_redo(&n, value(model, n.a), value(model, n.b), value(model, n.c)))
        fail_msg("try %u: operation %#x of %s and %s became %s", tries, float_aux(n.op), smt_show(d.s, n.a),
                 n.b ? smt_show(d.s, n.b) : "nothing", smt_show(d.s, result));
    }
  }
  assert_in_range(fired, 20, FIRINGS);
  assert_in_range(missed, 1, TRIES);
  arena_free(&arena);
}

/* Questions look through conversions and choices, so they are put to terms and to those terms' values. */
static void test_questions_about_terms(void **state) {
  (void)state;
  Arena arena = {0};
  Draw d = draw_new(&arena, 1);
  Term (*const classes[])(Smt *, FloatFormat, Term) = {float_is_nan,    float_is_signalling, float_is_infinite,
                                                       float_is_normal, float_is_denormal,   float_is_zero};
  for (uint32_t round = 0; round < 3000; round++) {
    FloatFormat f = format(below(&d, FORMATS));
    Term a = draw_term(&d, f, 2), b = draw_term(&d, f, 1);
    uint32_t width = 1 + below(&d, 9), sign = below(&d, 2), class = below(&d, COUNT_OF(classes));
    Term less = float_less(d.s, f, a, b), equal = float_equal(d.s, f, a, b), member = classes[class](d.s, f, a);
    Term fits = float_fits_int(d.s, f, a, width, sign);
    for (uint32_t i = 0; i < 6; i++) {
      Model *model = draw_model(&d);
      double x, y;
      assert_true(float_get_double(d.s, f, value(model, a), &x) && float_get_double(d.s, f, value(model, b), &y));
      assert_int_equal(model_holds(model, less), x < y);
      assert_int_equal(model_holds(model, equal), x == y);
      assert_int_equal(model_holds(model, fits), x < (1 << (width - sign)) && x > (sign ? -(1 << (width - 1)) : 0) - 1);
      assert_int_equal(value(model, member), classes[class](d.s, f, value(model, a)));
    }
  }
  arena_free(&arena);
}

int main(void) {
  int failures = 0;
  for (const FloatRule *rule = float_rules; rule->name; rule++) {
    const struct CMUnitTest one[] = {{.name = rule->name, .test_func = test_rule, .initial_state = (void *)rule}};
    failures += cmocka_run_group_tests(one, NULL, NULL);
  }
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_questions_about_terms)};
  return failures + cmocka_run_group_tests(tests, NULL, NULL);
}
