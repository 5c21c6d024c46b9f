#include "smt/float/operation.h"
#include "smt/sim/sim.h"
#include "smt/tactics/conjuncts.h"
#include "support/util.h"
#include "tests/smt/truth.h"

/* Every lane has the value that its model gives, with AVX2 and without, and when rows are used again. */
static void check_lanes(Bench *b, Term t, uint64_t seed) {
  Flat flat = {.smt = b->smt, .arena = &b->arena};
  uint32_t node = flat_add(&flat, t);
  Machine *fast = machine_new(&flat, false), *portable = machine_new(&flat, true);
  portable->portable = true;
  sim_draw_inputs(fast, &(Random){seed});
  sim_draw_inputs(portable, &(Random){seed});
  machine_run(fast);
  machine_run(portable);
  for (uint32_t lane = 0; lane < SIM_LANES; lane++) {
    Term expected = model_eval(machine_model(fast, lane), t);
    if (machine_value(fast, node, lane) != expected || machine_value(portable, node, lane) != expected)
      fail_msg("seed %lu, lane %u: %s", seed, lane, smt_show(b->smt, t));
  }
}

static void lanes_agree_with_folding(void **state) {
  (void)state;
  static const uint32_t widths[] = {1, 5, 32, 63, 64, 65, 128, 200};
  for (uint64_t seed = 0; seed < 800; seed++) {
    Bench b;
    Random random = {seed};
    uint32_t width = widths[seed % COUNT_OF(widths)];
    bench_open(&b, false, NULL, width);
    Term applied = term_parse(&b.scope, "(sub (g x y) (g y (f z:7)))");
    check_lanes(&b, smt_xor(b.smt, applied, term_random(&b.scope, &random, width, 3)), seed);
    arena_free(&b.arena);
  }
}

static void float_lanes_agree_with_folding(void **state) {
  (void)state;
  const FloatFormat formats[] = {FORMAT_HALF, FORMAT_SINGLE, FORMAT_DOUBLE, FORMAT_X87, FORMAT_QUAD};
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    Bench b;
    uint32_t width = format_width(formats[i]);
    bench_open(&b, false, NULL, width);
    VarInfo info = {.name = "x", .width = width, .kind = VAR_INPUT, .hint = HINT_FLOAT};
    Term x = smt_var(b.smt, info), y = smt_var(b.smt, info);
    uint32_t aux = float_aux((FloatOp){.kind = FLOAT_FMA, .format = formats[i]});
    check_lanes(&b, smt_make(b.smt, OP_FLOAT, width, aux, x, y, x), i);
    arena_free(&b.arena);
  }
}

static bool finds(Bench *b, Term formula) {
  TermVec facts = {0};
  conjuncts_append(b->smt, &b->arena, &facts, formula, false);
  Flat flat = {.smt = b->smt, .arena = &b->arena};
  flat_add_roots(&flat, facts.items, facts.count);
  Model *model = sim_search(&flat, 1, 5000000);
  if (model) assert_true(model_holds(model, formula));
  return model;
}

static void the_search_finds_what_chance_would_not(void **state) {
  (void)state;
  Bench b;
  bench_open(&b, false, NULL, 64);
  assert_true(finds(&b, term_parse(&b.scope, "(and (ult 0x123456789 x) (ult x 0x12345678b))")));
  assert_true(finds(&b, term_parse(&b.scope, "(and (eq (add x x) 0) (ne x 0) (eq (not y) 0))")));
  assert_true(finds(&b, term_parse(&b.scope, "(and (eq x y) (ne (urem x 5) 0) (eq (urem x 7) 3) (umulo x x))")));
  Term all = smt_bool(b.smt, true);
  for (uint32_t i = 0; i < 12; i++)
    all = smt_and(b.smt, all, term_parse(&b.scope, arena_printf(&b.arena, "(eq (urem v%u 13) %u)", i, i)));
  assert_true(finds(&b, all));
  assert_false(finds(&b, term_parse(&b.scope, "(and (eq x y) (ne (f x) (f y)))")));
  arena_free(&b.arena);
}

static void memory_is_drawn_in_words(void **state) {
  (void)state;
  Bench b;
  bench_open(&b, false, NULL, 8);
#define WORD(at) "(concat (g x (add " at " 3)) (g x (add " at " 2)) (g x (add " at " 1)) (g x " at "))"
  assert_true(finds(&b, term_parse(&b.scope, "(and (eq " WORD("0") " min:32) (eq " WORD("16") " max:32))")));
  arena_free(&b.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lanes_agree_with_folding),
      cmocka_unit_test(float_lanes_agree_with_folding),
      cmocka_unit_test(the_search_finds_what_chance_would_not),
      cmocka_unit_test(memory_is_drawn_in_words),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
