/* The floating-point instructions and intrinsics against the code that LLVM generates for them. */
#include "ir/sem/float/calc.h"
#include "tests/oracle/oracle.h"
#include "tests/smt/float/floats.h"

static Term draw(Smt *s, Random *random, const Type *lane) {
  if (lane->kind != TYPE_FLOAT) return NO_TERM;
  Term a = draw_float(s, random, calc_format(lane));
  /* Libraries differ on signalling NaNs. */
  if (smt_is_true(s, float_is_nan(s, calc_format(lane), a))) a = smt_or(s, a, float_nan(s, calc_format(lane)));
  return calc_encode(s, lane, a);
}

/* The text with `type` for each #, and `word` for each ?. */
static const char *fill(Oracle *o, const char *text, const char *type, const char *word) {
  const char *result = "";
  for (const char *c = text; text && *c; c++)
    result = *c == '#' || *c == '?' ? arena_printf(&o->box->arena, "%s%s", result, *c == '#' ? type : word)
                                    : arena_printf(&o->box->arena, "%s%c", result, *c);
  return text ? result : NULL;
}

/* The case for each of the words, which spaces separate. */
static void add(Oracle *o, const char *type, const char *words, OracleCase c) {
  char *rest = arena_strdup(&o->box->arena, words);
  for (const char *word; (word = strsep(&rest, " "));)
    oracle_add(o, (OracleCase){fill(o, c.result, type, word), fill(o, c.params, type, word),
                               fill(o, c.body, type, word), fill(o, c.poison, type, word), NULL, c.trusting});
}

static void add_basics(Oracle *o, const char *type) {
  const char *two = "# %a, # %b";
  add(o, type, "fadd fsub fmul fdiv frem", (OracleCase){"#", two, .body = "%r = ? # %a, %b"});
  add(o, type, "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true",
      (OracleCase){"i1", two, .body = "%r = fcmp ? # %a, %b"});
  add(o, type, "fneg", (OracleCase){"#", "# %a", .body = "%r = ? # %a"});
  add(o, type, "fabs sqrt floor ceil trunc round rint nearbyint roundeven",
      (OracleCase){"#", "# %a", .body = "%r = call # @llvm.?(# %a)"});
  add(o, type, "copysign", (OracleCase){"#", two, .body = "%r = call # @llvm.?(# %a, # %b)"});
  add(o, type, "i1 i8 i32 i64", (OracleCase){"#", "? %a", .body = "%r = sitofp ? %a to #"});
  add(o, type, "i1 i8 i32 i64", (OracleCase){"#", "? %a", .body = "%r = uitofp ? %a to #"});
  add(o, type, "1 2 3 4 8 16 32 64 128 256 512 60 963",
      (OracleCase){"i1", "# %a", .body = "%r = call i1 @llvm.is.fpclass(# %a, i32 ?)"});
}

static void add_the_rest(Oracle *o, const char *type) {
  const char *two = "# %a, # %b";
  add(o, type, "minimum maximum minimumnum maximumnum",
      (OracleCase){"#", two, .body = "%r = call # @llvm.?(# %a, # %b)"});
  add(o, type, "minnum maxnum", (OracleCase){"#", two, .body = "%m = call # @llvm.?(# %a, # %b)\n%r = fadd # %m, 0.0"});
  add(o, type, "fma", (OracleCase){"#", "# %a, # %b, # %c", .body = "%r = call # @llvm.?(# %a, # %b, # %c)"});
  add(o, type, "ldexp",
      (OracleCase){"#", "# %a, i32 %b", .body = "%e = ashr i32 %b, 22\n%r = call # @llvm.ldexp(# %a, i32 %e)"});
  add(o, type, "fptosi fptoui", (OracleCase){"i8", "# %a", .body = "%r = call i8 @llvm.?.sat(# %a)"});
  add(o, type, "fptosi fptoui", (OracleCase){"i64", "# %a", .body = "%r = call i64 @llvm.?.sat(# %a)"});
  add(o, type, "fptosi",
      (OracleCase){"i8", "# %a", "%r = ? # %a to i8",
                   .poison = "%l = fcmp ule # %a, -129.0\n%h = fcmp oge # %a, 128.0\n%p = or i1 %l, %h"});
  add(o, type, "fptoui",
      (OracleCase){"i8", "# %a", "%r = ? # %a to i8",
                   .poison = "%l = fcmp ule # %a, -1.0\n%h = fcmp oge # %a, 256.0\n%p = or i1 %l, %h"});
  add(o, type, "lrint lround llrint llround", (OracleCase){"i64", "# %a", .body = "%r = call i64 @llvm.?(# %a)"});
  add(o, type, "frexp", (OracleCase){"{#, i32}", "# %a", .body = "%r = call {#, i32} @llvm.?(# %a)"});
  add(o, type, "modf", (OracleCase){"{#, #}", "# %a", .body = "%r = call {#, #} @llvm.?(# %a)"});
  add(o, type, "fadd fmul",
      (OracleCase){"#", "# %a, <4 x #> %b", .body = "%r = call # @llvm.vector.reduce.?(# %a, <4 x #> %b)"});
  add(o, type, "fminimum fmaximum",
      (OracleCase){"#", "<4 x #> %a", .body = "%r = call # @llvm.vector.reduce.?(<4 x #> %a)"});
  add(o, type, "half", (OracleCase){"?", "# %a", .body = "%r = fptrunc # %a to ?"});
  add(o, type, "half", (OracleCase){"#", "? %a", .body = "%r = fpext ? %a to #"});
}

static void check(void **state, const char *type, bool everything) {
  Oracle o = {.box = *state, .inputs = 100, .draw = draw, .alike = oracle_both_nan};
  add_basics(&o, type);
  if (everything) add_the_rest(&o, type);
  if (!strcmp(type, "double")) { /* the special cases and symmetries against the host's library */
    add(&o, type, "sin cos tan asin acos atan sinh cosh tanh exp log log2 log10",
        (OracleCase){"#", "# %a", .body = "%r = call # @llvm.?(# %a)"});
    add(&o, type, "pow atan2", (OracleCase){"#", "# %a, # %b", .body = "%r = call # @llvm.?(# %a, # %b)"});
  }
  oracle_check(&o);
}

static void test_half(void **state) { check(state, "half", false); }
static void test_float(void **state) { check(state, "float", true); }
static void test_double(void **state) { check(state, "double", true); }

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_half), SANDBOX_TEST(test_float), SANDBOX_TEST(test_double)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
