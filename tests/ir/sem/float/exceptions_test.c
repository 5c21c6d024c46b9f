/* The exceptions of constrained operations against the host's status flags. Each source makes one operation on
 * constants. Its target raises the flags that the host did, by other operations, so the pair has to be correct. */
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "support/hash.h"
#include "support/util.h"
#include "tests/harness/program.h"

typedef enum { ADD, SUB, MUL, DIV, SQRT, FMA, OPERATION_COUNT } Operation;

static const struct {
  const char *name;
  uint32_t operands;
} operations[] = {{"fadd", 2}, {"fsub", 2}, {"fmul", 2}, {"fdiv", 2}, {"sqrt", 1}, {"fma", 3}};

static double draw(Random *random) {
  static const double values[] = {0,       1,       3,         0.1,     4,        1e-200, 1e200,
                                  DBL_MAX, DBL_MIN, 0x1p-1074, 0x1p-60, INFINITY, NAN,    __builtin_nans("")};
  double value = values[random_below(random, COUNT_OF(values))];
  return random_below(random, 2) ? value : -value;
}

static double on_host(Operation operation, const volatile double *a) {
  switch (operation) {
  case ADD: return a[0] + a[1];
  case SUB: return a[0] - a[1];
  case MUL: return a[0] * a[1];
  case DIV: return a[0] / a[1];
  case SQRT: return sqrt(a[0]);
  default: return fma(a[0], a[1], a[2]);
  }
}

static const char *strict_call(Arena *arena, Operation operation, const volatile double *a) {
  const char *text =
      arena_printf(arena, "  call double @llvm.experimental.constrained.%s(", operations[operation].name);
  for (uint32_t i = 0; i < operations[operation].operands; i++) {
    uint64_t bits;
    memcpy(&bits, &(double){a[i]}, sizeof bits);
    text = arena_printf(arena, "%sdouble 0x%016" PRIX64 ", ", text, bits);
  }
  return arena_printf(arena, "%smetadata !\"round.dynamic\", metadata !\"fpexcept.strict\") strictfp\n", text);
}

static const char *raising(Arena *arena, int flags) {
  static const struct {
    int flag;
    double quotient[3];
  } ways[] = {{FE_INVALID, {0, 0}},
              {FE_DIVBYZERO, {1, 0}},
              {FE_OVERFLOW, {1e200, 1e-200}},
              {FE_UNDERFLOW, {1e-200, 1e200}},
              {FE_INEXACT, {1, 3}}};
  const char *text = "";
  for (size_t i = 0; i < COUNT_OF(ways); i++)
    if (flags & ways[i].flag) text = arena_printf(arena, "%s%s", text, strict_call(arena, DIV, ways[i].quotient));
  return text;
}

static const char *function(Arena *arena, const char *side, uint32_t number, uint32_t mode, const char *body) {
  return arena_printf(arena,
                      "define void @%s_%u() strictfp {\n  call void @llvm.set.rounding(i32 %u) strictfp\n%s"
                      "  call void @llvm.set.rounding(i32 1) strictfp\n  ret void\n}\n",
                      side, number, mode, body);
}

/* Machines differ at the ends of the range, and on a product without a value that is added to a quiet NaN. */
static bool is_left_open(Operation operation, const volatile double *a, double result, int flags) {
  if (flags & FE_INEXACT && (fabs(result) == DBL_MAX || fabs(result) == DBL_MIN)) return true;
  return operation == FMA && isnan(a[2]) && isnan(a[0] * a[1]);
}

static void flags_are_the_hosts(void **state) {
  enum { PAIRS = 400 };
  static const int modes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  Sandbox *box = *state;
  Random random = {1};
  const char *text = "";
  int seen = 0;
  for (uint32_t count = 0; count < PAIRS;) {
    Operation operation = random_below(&random, OPERATION_COUNT);
    uint32_t mode = random_below(&random, COUNT_OF(modes));
    volatile double a[3];
    for (size_t i = 0; i < COUNT_OF(a); i++)
      a[i] = draw(&random);
    fesetround(modes[mode]);
    feclearexcept(FE_ALL_EXCEPT);
    volatile double result = on_host(operation, a);
    int flags = fetestexcept(FE_ALL_EXCEPT);
    fesetround(FE_TONEAREST);
    if (is_left_open(operation, a, result, flags)) continue;
    seen |= flags;
    text = arena_printf(&box->arena, "%s%s%s", text,
                        function(&box->arena, "src", count, mode, strict_call(&box->arena, operation, a)),
                        function(&box->arena, "tgt", count, 1, raising(&box->arena, flags)));
    count++;
  }
  assert_int_equal(seen, FE_ALL_EXCEPT);
  sandbox_write(box, "pairs.ll", text);
  Ran ran = IRVALIDATE(box, "--no-db", "--no-confirm", "pairs.ll");
  assert_contains(ran.out, "400 functions: 400 correct");
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(flags_are_the_hosts)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
