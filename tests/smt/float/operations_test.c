/* The host's arithmetic checks the exact definition, which checks fast folding, the circuits and the lemmas. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "smt/float/exact.h"
#include "support/util.h"
#include "tests/smt/float/floats.h"

typedef struct {
  Arena arena;
  Smt *s;
  Random random;
} Fixture;

static int set_up(void **state) {
  Fixture *t = *state = test_calloc(1, sizeof *t);
  t->s = smt_new(&t->arena, false);
  return 0;
}

static int tear_down(void **state) {
  arena_free(&((Fixture *)*state)->arena);
  test_free(*state);
  return 0;
}

static Term exact(Smt *s, FloatOp op, const Term args[3]) {
  mpz_t in[3], out;
  for (int i = 0; i < 3; i++)
    exact_read(in[i], s, args[i]);
  mpz_init(out);
  exact_compute(out, op, in[0], in[1], in[2]);
  mpz_clears(in[0], in[1], in[2], NULL);
  return exact_write(s, float_result_width(op), out);
}

static void draw_arguments(Fixture *t, FloatOp op, Term args[3]) {
  for (uint32_t i = 0; i < 3; i++)
    args[i] = draw_argument(t->s, &t->random, op, i);
  if (op.kind == FLOAT_FMA && random_below(&t->random, 2)) /* so that the sum cancels */
    args[2] = float_neg(t->s, float_binary(t->s, FLOAT_MUL, op.format, args[0], args[1]));
}

static void expect(Smt *s, const char *what, FloatOp op, const Term args[3], Term got, Term wanted) {
  if (got == wanted) return;
  fail_msg("%s: kind %d, format %d.%d, rounding %d, of %s, %s, %s: %s, not %s", what, op.kind, op.format.exponent,
           op.format.fraction, op.rounding, smt_show(s, args[0]), args[1] ? smt_show(s, args[1]) : "-",
           args[2] ? smt_show(s, args[2]) : "-", smt_show(s, got), smt_show(s, wanted));
}

/* Defines NAME, which computes in the host's TYPE. The accesses are volatile to keep them under the rounding mode. */
#define HOST(NAME, TYPE, SUFFIX)                                                                                       \
  static void NAME(FloatOp op, const uint64_t *const words[3], uint64_t *result) {                                     \
    TYPE in[3], out;                                                                                                   \
    for (int i = 0; i < 3; i++)                                                                                        \
      memcpy(&in[i], words[i], sizeof out);                                                                            \
    volatile TYPE a = in[0], b = in[1], c = in[2], r;                                                                  \
    switch (op.kind) {                                                                                                 \
    case FLOAT_ADD: r = a + b; break;                                                                                  \
    case FLOAT_MUL: r = a * b; break;                                                                                  \
    case FLOAT_DIV: r = a / b; break;                                                                                  \
    case FLOAT_REM: r = fmod##SUFFIX(a, b); break;                                                                     \
    case FLOAT_FMA: r = fma##SUFFIX(a, b, c); break;                                                                   \
    case FLOAT_SQRT: r = sqrt##SUFFIX(a); break;                                                                       \
    case FLOAT_ROUND: r = nearbyint##SUFFIX(a); break;                                                                 \
    case FLOAT_SCALE:                                                                                                  \
      r = ldexp##SUFFIX(a, (int32_t)(*words[1] << (32 - FLOAT_SCALE_BITS)) >> (32 - FLOAT_SCALE_BITS));                \
      break;                                                                                                           \
    case FLOAT_FROM_SIGNED: r = (TYPE)(int64_t)*words[0]; break;                                                       \
    default: r = (TYPE)*words[0]; break;                                                                               \
    }                                                                                                                  \
    out = r;                                                                                                           \
    memcpy(result, &out, sizeof out);                                                                                  \
  }

HOST(host_single, float, f)
HOST(host_double, double, )
HOST(host_long, long double, l)

#define FORMAT_LONG (LDBL_MANT_DIG == 64 ? FORMAT_X87 : FORMAT_QUAD)

static Term on_host(Smt *s, FloatOp op, const Term args[3]) {
  static const int modes[] = {FE_TONEAREST, 0, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  bool x87 = format_equal(op.format, FORMAT_X87);
  const uint64_t *words[3];
  for (uint32_t i = 0; i < 3; i++) {
    Term a = args[i] ? args[i] : args[0];
    if (x87 && argument_is_float(op, i))
      a = smt_concat(s, smt_concat(s, smt_extract(s, a, 63, 16), smt_is_nonzero(s, smt_extract(s, a, 63, 15))),
                     smt_trunc(s, a, 63));
    words[i] = smt_const_words(s, smt_zext(s, a, 128));
  }
  uint64_t result[2] = {0};
  uint32_t width = format_width(op.format);
  fesetround(modes[op.rounding]);
  (width == 32 ? host_single : width == 64 ? host_double : host_long)(op, words, result);
  fesetround(FE_TONEAREST);
  Term bits = smt_const_from_words(s, 128, result);
  return x87 ? smt_concat(s, smt_extract(s, bits, 64, 16), smt_trunc(s, bits, 63)) : smt_trunc(s, bits, width);
}

static void test_definition_against_host(void **state) {
  Fixture *t = *state;
  const FloatFormat formats[] = {FORMAT_SINGLE, FORMAT_DOUBLE, FORMAT_LONG};
  for (uint32_t i = 0; i < 60000; i++) {
    FloatOp op = {random_below(&t->random, FLOAT_TO_INT), formats[i % 3], i % 5, formats[i % 3], 64};
    if (op.kind == FLOAT_CONVERT || op.rounding == ROUND_NEAREST_AWAY) continue;
    Term args[3];
    draw_arguments(t, op, args);
    Term got = exact(t->s, op, args), wanted = on_host(t->s, op, args);
    if (smt_is_true(t->s, float_is_nan(t->s, op.format, wanted)))
      wanted = float_with_sign(t->s, float_nan(t->s, op.format), smt_sign(t->s, got));
    expect(t->s, "definition", op, args, got, wanted);
  }
}

static FloatOp draw_operation(Fixture *t) {
  const FloatFormat formats[] = {FORMAT_TINY,   FORMAT_SMALL,  FORMAT_HALF, FORMAT_BFLOAT,
                                 FORMAT_SINGLE, FORMAT_DOUBLE, FORMAT_X87,  FORMAT_QUAD};
  Random *r = &t->random;
  FloatOp op = {random_below(r, FLOAT_WITH_ZERO + 1), formats[random_below(r, random_below(r, 8) ? 6 : 8)],
                random_below(r, 2) ? ROUND_NEAREST_EVEN : random_below(r, ROUND_DOWN + 1), formats[random_below(r, 8)],
                1 + random_below(r, 80)};
  if (!float_takes_int(op) && op.kind != FLOAT_TO_INT) op.int_width = 0;
  return float_op(float_aux(op));
}

static void test_folding(void **state) {
  Fixture *t = *state;
  for (uint32_t i = 0; i < 100000; i++) {
    FloatOp op = draw_operation(t);
    Term args[3];
    draw_arguments(t, op, args);
    Term wanted = exact(t->s, op, args);
    expect(t->s, "fold", op, args, float_make(t->s, op, args[0], args[1], args[2]), wanted);
    if (smt_width(t->s, wanted) > 64 || smt_width(t->s, args[0]) > 64) continue;
    uint64_t result;
    float_fold_many(float_aux(op), 1, smt_const_words(t->s, args[0]), args[1] ? smt_const_words(t->s, args[1]) : NULL,
                    args[2] ? smt_const_words(t->s, args[2]) : NULL, &result);
    assert_int_equal(result, *smt_const_words(t->s, wanted));
  }
}

/* On constants, a circuit folds to its result. */
static void check_circuit(Smt *s, FloatOp op, const Term args[3]) {
  Term got = float_circuit(s, float_aux(op), args[0], args[1], args[2]);
  if (got) expect(s, "circuit", op, args, got, float_make(s, op, args[0], args[1], args[2]));
  assert_true(got || (op.kind == FLOAT_REM && op.format.exponent > 8));
}

static Term all_lemmas(Smt *s, FloatOp op, const Term args[3], Term result) {
  Term lemmas[FLOAT_LEMMA_COUNT], all = smt_bool(s, true);
  float_lemmas(s, float_aux(op), args[0], args[1], args[2], result, lemmas);
  for (FloatLemma kind = 0; kind < FLOAT_LEMMA_COUNT; kind++)
    all = smt_and(s, all, lemmas[kind]);
  return all;
}

static void test_circuits_and_lemmas(void **state) {
  Fixture *t = *state;
  for (uint32_t i = 0; i < 20000; i++) {
    FloatOp op = draw_operation(t);
    Term args[3];
    draw_arguments(t, op, args);
    check_circuit(t->s, op, args);
    Term result = exact(t->s, op, args);
    expect(t->s, "lemmas", op, args, all_lemmas(t->s, op, args, result), smt_bool(t->s, true));
  }
}

static void test_lemmas_and_circuits_on_every_tiny_pair(void **state) {
  Smt *s = ((Fixture *)*state)->s;
  for (uint32_t i = 0; i < 4 << 12; i++) {
    FloatOp op = {i >> 12, FORMAT_TINY, hash_mix(i) % 2 ? ROUND_NEAREST_EVEN : i % 5, FORMAT_TINY, 0};
    Term args[3] = {smt_const(s, 6, i), smt_const(s, 6, i >> 6)}, result = exact(s, op, args);
    check_circuit(s, op, args);
    assert_true(smt_is_true(s, all_lemmas(s, op, args, result)));
    assert_true(smt_is_false(s, all_lemmas(s, op, args, float_neg(s, result))));
  }
}

/* Folding is the host's arithmetic here. */
static void test_circuits_on_every_half(void **state) {
  Smt *s = ((Fixture *)*state)->s;
  const FloatOp ops[] = {{.kind = FLOAT_SQRT, .format = FORMAT_HALF},
                         {.kind = FLOAT_CONVERT, .format = FORMAT_SINGLE, .from = FORMAT_HALF},
                         {.kind = FLOAT_TO_INT, .format = FORMAT_HALF, .int_width = 16},
                         {.kind = FLOAT_FROM_SIGNED, .format = FORMAT_HALF, .int_width = 16},
                         {.kind = FLOAT_FROM_UNSIGNED, .format = FORMAT_HALF, .int_width = 16}};
  for (uint32_t bits = 0; bits < 1 << 16; bits++) {
    Term args[3] = {smt_const(s, 16, bits)};
    for (uint32_t i = 0; i < COUNT_OF(ops); i++)
      check_circuit(s, ops[i], args);
    for (Rounding rounding = 0; rounding <= ROUND_DOWN; rounding++)
      check_circuit(s, (FloatOp){.kind = FLOAT_ROUND, .format = FORMAT_HALF, .rounding = rounding}, args);
    double value, fraction;
    assert_true(float_get_double(s, FORMAT_HALF, args[0], &value));
    if (!isfinite(value) || value == 0) continue;
    Term exponent;
    int wanted;
    assert_true(float_get_double(s, FORMAT_HALF, float_split(s, FORMAT_HALF, args[0], &exponent), &fraction));
    assert_true(fraction == frexp(value, &wanted));
    assert_int_equal(exponent, smt_const_signed(s, FLOAT_SCALE_BITS, wanted));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(test_definition_against_host, set_up, tear_down),
      cmocka_unit_test_setup_teardown(test_folding, set_up, tear_down),
      cmocka_unit_test_setup_teardown(test_circuits_and_lemmas, set_up, tear_down),
      cmocka_unit_test_setup_teardown(test_lemmas_and_circuits_on_every_tiny_pair, set_up, tear_down),
      cmocka_unit_test_setup_teardown(test_circuits_on_every_half, set_up, tear_down),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
