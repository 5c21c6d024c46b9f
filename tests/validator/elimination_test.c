/* The carry-over rules on every pair from some small grammars: against brute force, and for floats against the
 * encoding. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "ir/llvm/import.h"
#include "smt/solver/solvers.h"
#include "tests/differential/oracle/oracle.h"
#include "validator/undef/elimination.h"
#include "validator/validate.h"

enum { PARTS = 3, MOST_WAYS = 9 };

#define SECOND "getelementptr (i8, ptr @wide, i64 1)"

/* A function takes one way for each part. */
typedef struct {
  const char *result, *parameters;
  const char *ways[PARTS][MOST_WAYS];
} Grammar;

static const Grammar scalars = {
    "i2",
    "i2 %x",
    {{"%a = xor i2 %x, 0", "%a = and i2 %x, 0", "%a = mul i2 %x, 2", "%a = freeze i2 %x", "%a = freeze i2 poison",
      "%a = add nsw i2 %x, 1"},
     {"%b = xor i2 %a, 0", "%b = add i2 %a, %x", "%z = and i2 %x, 0\n %b = or i2 %a, %z", "%b = freeze i2 %a",
      "%c = icmp eq i2 %a, 0\n %b = select i1 %c, i2 0, i2 %x", "%b = shl i2 1, %a", "%b = srem i2 %a, -1"},
     {"ret i2 %b", "%e = icmp ult i2 %b, 0\n br i1 %e, label %t, label %f\n t: ret i2 1\n f: ret i2 0",
      "%e = icmp eq i2 %b, 0\n br i1 %e, label %t, label %f\n t: ret i2 0\n f: ret i2 %b",
      "%e = udiv i2 0, %b\n ret i2 %e", "call void @put(i2 %b)\n ret i2 %a",
      ("br label %l\n l: %i = phi i1 [0, %0], [1, %l]\n %s = phi i2 [0, %0], [%n, %l]\n %n = add i2 %s, %b\n"
       "br i1 %i, label %o, label %l\n o: ret i2 %n")}}};

static const Grammar vectors = {
    "i2",
    "<2 x i1> %x",
    {{"%a = xor <2 x i1> %x, zeroinitializer", "%a = shufflevector <2 x i1> %x, <2 x i1> %x, <2 x i32> <i32 0, i32 0>",
      "%a = shufflevector <2 x i1> %x, <2 x i1> %x, <2 x i32> <i32 0, i32 3>",
      "%l = extractelement <2 x i1> %x, i1 0\n %s = sext i1 %l to i2\n %a = bitcast i2 %s to <2 x i1>",
      "%l = extractelement <2 x i1> %x, i1 0\n %a = insertelement <2 x i1> %x, i1 %l, i1 1"},
     {"%b = xor <2 x i1> %a, zeroinitializer", "%b = xor <2 x i1> %a, %x", "%b = freeze <2 x i1> %a",
      "%b = and <2 x i1> %a, zeroinitializer", "%b = shl <2 x i1> zeroinitializer, %a"},
     {"%r = bitcast <2 x i1> %b to i2\n ret i2 %r",
      "%e = extractelement <2 x i1> %b, i1 1\n %r = zext i1 %e to i2\n ret i2 %r",
      "%e = call i1 @llvm.vector.reduce.xor(<2 x i1> %b)\n %r = zext i1 %e to i2\n ret i2 %r",
      "%e = extractelement <2 x i1> %b, i1 0\n br i1 %e, label %t, label %t\n t: ret i2 0"}}};

static const Grammar memory = {
    "i8",
    "i1 %x",
    {{"%a = zext i1 %x to i8", "%a = sext i1 %x to i8", "%z = and i1 %x, 0\n %a = zext i1 %z to i8"},
     {"%p = alloca i16\n store i16 0, ptr %p", "%p = alloca i16\n store i16 0, ptr %p\n store i8 %a, ptr %p",
      "%p = alloca i16\n call void @llvm.memset(ptr %p, i8 %a, i8 2, i1 0)",
      "%p = alloca i16\n store i16 0, ptr %p\n call void @llvm.memset(ptr %p, i8 0, i1 %x, i1 0)",
      "%p = alloca i16\n store i16 0, ptr %p\n %q = getelementptr i8, ptr %p, i8 %a\n store i8 0, ptr %q"},
     {"ret i8 0", "%v = load i8, ptr %p\n ret i8 %v", "%v = load i8, ptr %p\n %r = sub i8 %v, %a\n ret i8 %r",
      "%r = shl i8 %a, 1\n ret i8 %r", "%v = load i8, ptr %p\n %r = add i8 %v, %v\n ret i8 %r"}}};

/* Two bytes that share a draw, or have one each. */
static const Grammar units = {
    "void",
    "i1 %x",
    {{"%a = sext i1 %x to i16", "%a = sext i1 undef to i16", "%a = zext i1 %x to i16"},
     {"%l = trunc i16 %a to i8\n %s = lshr i16 %a, 8\n %h = trunc i16 %s to i8"},
     {"store i16 %a, ptr @wide\n ret void", "store i8 %l, ptr @wide\n store i8 %h, ptr " SECOND "\n ret void",
      "%v = insertelement <2 x i8> poison, i8 %l, i1 0\n %w = insertelement <2 x i8> %v, i8 %h, i1 1\n"
      "store <2 x i8> %w, ptr @wide\n ret void",
      "call void @llvm.memset(ptr @wide, i8 %l, i8 2, i1 0)\n ret void",
      "store i16 %a, ptr @wide\n store i8 %l, ptr @wide\n ret void"}}};

/* Without a parameter, the input that the rules are asked about is the outside. */
static const Grammar loads = {
    "i8",
    "",
    {{"%x = load i8, ptr @byte\n %a = xor i8 %x, 0", "%x = load i8, ptr @byte\n %a = load i8, ptr @byte",
      "%x = load i8, ptr @byte, !noundef !{}\n %a = xor i8 %x, 0"},
     {"%b = shl i8 %a, 1", "%b = add i8 %a, %x", "%f = freeze i8 poison\n %z = and i8 %x, 0\n %b = or i8 %f, %z",
      "%b = xor i8 %a, 0"},
     {"ret i8 %b", "store i8 %b, ptr @byte\n ret i8 0", "ret i8 0",
      "%e = icmp ult i8 %b, 0\n br i1 %e, label %t, label %t\n t: ret i8 0",
      "%e = trunc i8 %b to i1\n br i1 %e, label %t, label %t\n t: ret i8 0"}}};

static const Grammar results = {
    "i2",
    "",
    {{"%x = call i2 @get()\n %a = xor i2 %x, 0", "%x = call i2 @get()\n %a = freeze i2 %x",
      "%x = call noundef i2 @get()\n %a = xor i2 %x, 0", "%x = call i2 @get()\n %a = add nsw i2 %x, 1"},
     {"%b = shl i2 %a, 1", "%b = add i2 %a, %x", "%b = and i2 %a, 0", "%b = sub i2 %a, %x"},
     {"ret i2 %b", "%e = udiv i2 0, %b\n ret i2 %e", "call void @put(i2 %b)\n ret i2 0",
      "%e = icmp eq i2 %b, 0\n br i1 %e, label %t, label %t\n t: ret i2 0"}}};

/* A load of two bytes may be undef in part. */
static const Grammar words = {
    "i16",
    "",
    {{"%a = load i16, ptr @wide", "%l = load i8, ptr @wide\n %a = sext i8 %l to i16",
      "%l = load i8, ptr @wide\n %z = zext i8 %l to i16\n %a = mul i16 %z, 257"},
     {"%b = xor i16 %a, 0", "%e = icmp eq i16 %a, 0\n br i1 %e, label %t, label %t\n t: %b = xor i16 %a, 0",
      "switch i16 %a, label %t [i16 0, label %t]\n t: %b = xor i16 %a, 0"},
     {"ret i16 %b", "store i16 %b, ptr @wide\n ret i16 0", "ret i16 0",
      "%c = load i8, ptr @wide\n store i8 %c, ptr @wide\n store i8 %c, ptr " SECOND "\n ret i16 0",
      "call void @llvm.memcpy(ptr " SECOND ", ptr @wide, i8 1, i1 0)\n ret i16 0"}}};

static const Grammar floats = {"half",
                               "half %x, half noundef %y",
                               {{"%a = fmul nsz half %y, 0.0", "%a = fmul half %y, 0.0",
                                 "%m = fmul half %y, 0.0\n %a = call half @llvm.copysign(half %m, half %x)"},
                                {"%b = fadd nsz half %a, %x", "%b = fadd nnan half %a, %x",
                                 "%c = fcmp false half %x, %x\n %b = select i1 %c, half %x, half %a"},
                                {"ret half %b", "%r = call half @llvm.fabs(half %b)\n ret half %r"}}};

static IrModule *parse(Arena *arena, const char *text) {
  const char *error = NULL;
  IrModule *module = ir_module_parse(arena, "test", text, strlen(text), &error);
  if (!module) fail_msg("%s", error);
  return module;
}

static uint32_t way_count(const Grammar *g, uint32_t part) {
  uint32_t count = 0;
  while (g->ways[part][count])
    count++;
  return count;
}

static IrModule *all_functions(Arena *arena, const Grammar *g) {
  const char *text = "declare void @put(i2) nounwind memory(inaccessiblemem: readwrite)\n"
                     "declare i2 @get() nounwind memory(inaccessiblemem: readwrite)\n"
                     "@byte = global i8 0\n@wide = global i16 0, align 2\n";
  uint32_t firsts = way_count(g, 0), seconds = way_count(g, 1);
  for (uint32_t i = 0; i < firsts * seconds * way_count(g, 2); i++)
    text = arena_printf(arena, "%sdefine %s @f%u(%s) {\n %s\n %s\n %s\n}\n", text, g->result, i, g->parameters,
                        g->ways[0][i % firsts], g->ways[1][i / firsts % seconds], g->ways[2][i / firsts / seconds]);
  return parse(arena, text);
}

static const Pair *import(Arena *arena, IrHandle source, IrHandle target) {
  const Pair *pair = ir_import_pair(arena, source, target, (ImportOptions){.vscale = 1}, &(Unsupported){0});
  assert_non_null(pair);
  return pair;
}

typedef struct {
  Arena *arena;
  Solvers *solvers;
  IrHandle source, target;
  const Pair *pair;
  UndefKind kind;
} Case;

static Verdict verdict_of(const Case *c, bool undef, uint32_t disabled) {
  CheckOptions options = {.timeout = 5,
                          .no_undef_inputs = !undef,
                          .no_partial_undef = c->kind == UNDEF_WHOLE,
                          .decide = {.solvers = c->solvers, .disabled = disabled}};
  Result result = validate(c->arena, &options, c->source, c->target);
  json_decref(result.counterexample);
  return result.verdict;
}

static Truth by_brute_force(const Case *c, bool undef) {
  const char *input = NULL;
  OracleOptions options = {.never_undef = !undef,
                           .outside_undef = undef,
                           .sets = c->kind == UNDEF_SETS ? SETS_COUNTED : SETS_NONE,
                           .budget = 100000};
  return oracle_judge(c->arena, c->pair, options, &input);
}

static Truth by_encoding(const Case *c, bool undef) {
  Verdict verdict = verdict_of(c, undef, 1u << STAGE_CARRY);
  return verdict == VERDICT_CORRECT ? TRUTH_REFINES : verdict == VERDICT_INCORRECT ? TRUTH_FAILS : TRUTH_OPEN;
}

/* The oracle cannot try all contents of memory, but a failure that it finds is one. */
static Truth by_both(const Case *c, bool undef) { return undef ? by_brute_force(c, true) : by_encoding(c, false); }

typedef Truth TruthFn(const Case *c, bool undef);

static UndefElimination rule_for(const Case *c, UndefKind kind) {
  World *world = world_new(c->arena, NULL, c->pair, (WorldOptions){0});
  return undef_elimination(world_with_modes(world, (Modes){.undef_kind = kind}), 0);
}

/* Whether undef of that kind breaks a pair that holds without it. No rule may then say otherwise. */
static bool is_broken_by(Case c, UndefKind kind, TruthFn *truth) {
  c.kind = kind;
  if (truth(&c, true) != TRUTH_FAILS) return false;
  UndefElimination rule = rule_for(&c, kind);
  if (rule != ELIMINATION_NONE && (rule != ELIMINATION_IF_WELL_DEFINED || verdict_of(&c, true, 0) == VERDICT_CORRECT))
    fail_msg("rule %d for kind %d\n%s%s", rule, kind, ir_extract(c.arena, c.source, false),
             ir_extract(c.arena, c.target, false));
  return true;
}

static void try_all_pairs(const Grammar *grammar, TruthFn *truth) {
  Arena arena = {0};
  IrModule *module = all_functions(&arena, grammar);
  Solvers *solvers = solvers_new(&arena, NULL, &(const char *){0});
  uint32_t count = 0, broken = 0, carried = 0;
  const IrHandle *functions = ir_module_functions(module, &count);
  for (uint32_t i = 0; i < count * count; i++) {
    Arena scratch = {0};
    Case c = {&scratch, solvers, functions[i / count], functions[i % count], NULL, UNDEF_SETS};
    c.pair = import(&scratch, c.source, c.target);
    UndefElimination for_sets = rule_for(&c, UNDEF_SETS), for_whole = rule_for(&c, UNDEF_WHOLE);
    /* One pair that undef breaks is enough to show that the grammar can. */
    bool tries_sets = for_sets != ELIMINATION_NONE || !broken;
    bool tries_whole = for_whole != ELIMINATION_NONE && for_whole != for_sets;
    if ((tries_sets || tries_whole) && truth(&c, false) == TRUTH_REFINES) {
      if (tries_sets) broken += is_broken_by(c, UNDEF_SETS, truth);
      if (tries_whole) broken += is_broken_by(c, UNDEF_WHOLE, truth);
      carried += for_sets != ELIMINATION_NONE;
    }
    arena_free(&scratch);
  }
  print_message("%u pairs: %u carried over\n", count * count, carried);
  assert_true(broken > 0 && carried > 0);
  ir_module_free(module);
  arena_free(&arena);
}

static void no_rule_carries_a_proof_that_undef_breaks(void **state) {
  (void)state;
  try_all_pairs(&scalars, by_brute_force);
  try_all_pairs(&vectors, by_brute_force);
  try_all_pairs(&memory, by_brute_force);
  try_all_pairs(&floats, by_encoding);
  try_all_pairs(&units, by_encoding);
}

static void no_rule_carries_a_proof_that_undef_from_outside_breaks(void **state) {
  (void)state;
  try_all_pairs(&loads, by_both);
  try_all_pairs(&results, by_brute_force);
  try_all_pairs(&words, by_encoding);
}

/* Sets show what whole undef hides: with `%x` in {0, 1}, `mul %x, 3` has two values and `2 * %x + %x` has four. */
static const Grammar sets = {
    "i2",
    "i2 %x",
    {{"%a = mul i2 %x, 3", "%s = shl i2 %x, 1\n %a = add i2 %s, %x", "%a = mul nuw i2 %x, 2", "%a = add i2 %x, %x"},
     {"%b = xor i2 %a, 0", "%c = icmp ult i2 %a, 2\n %b = zext i1 %c to i2", "%b = lshr i2 %a, 1"},
     {"ret i2 %b", "switch i2 %b, label %f [i2 0, label %t]\n t: ret i2 0\n f: ret i2 1",
      "%e = icmp eq i2 %b, 0\n br i1 %e, label %t, label %f\n t: ret i2 0\n f: ret i2 1",
      "%e = icmp ne i2 %b, 0\n %r = zext i1 %e to i2\n ret i2 %r"}}};

/* The lanes of an input may be tied, as in `select i1 undef, <0, 0>, <1, 1>`. */
static const Grammar tied_lanes = {
    "<2 x i1>",
    "<2 x i1> %x",
    {{"%a = xor <2 x i1> %x, zeroinitializer", "%a = shufflevector <2 x i1> %x, <2 x i1> %x, <2 x i32> <i32 0, i32 3>",
      "%l = extractelement <2 x i1> %x, i1 1\n %a = insertelement <2 x i1> %x, i1 %l, i1 1"},
     {"%b = xor <2 x i1> %a, zeroinitializer", "%b = and <2 x i1> %a, %x", "%b = freeze <2 x i1> %a"},
     {"ret <2 x i1> %b", ("%e = call i1 @llvm.vector.reduce.xor(<2 x i1> %b)\n br i1 %e, label %t, label %t\n"
                          "t: ret <2 x i1> %x")}}};

/* The rules and the encoding together give the oracle's verdict on each pair that holds without undef. */
static void expect_verdicts_of_the_oracle(const Grammar *grammar) {
  Arena arena = {0};
  IrModule *module = all_functions(&arena, grammar);
  Solvers *solvers = solvers_new(&arena, NULL, &(const char *){0});
  uint32_t count = 0, only_by_sets = 0;
  const IrHandle *functions = ir_module_functions(module, &count);
  for (uint32_t i = 0; i < count * count; i++) {
    Arena scratch = {0};
    Case c = {&scratch, solvers, functions[i / count], functions[i % count], NULL, UNDEF_SETS};
    c.pair = import(&scratch, c.source, c.target);
    if (by_brute_force(&c, false) == TRUTH_REFINES) {
      bool fails = by_brute_force(&c, true) == TRUTH_FAILS;
      if (verdict_of(&c, true, 0) != (fails ? VERDICT_INCORRECT : VERDICT_CORRECT))
        fail_msg("the oracle finds %s\n%s%s", fails ? "a failure" : "none", ir_extract(&scratch, c.source, false),
                 ir_extract(&scratch, c.target, false));
      c.kind = UNDEF_WHOLE;
      only_by_sets += fails && by_brute_force(&c, true) == TRUTH_REFINES;
    }
    arena_free(&scratch);
  }
  print_message("%u pairs fail only for undef in part\n", only_by_sets);
  assert_true(only_by_sets > 0);
  ir_module_free(module);
  arena_free(&arena);
}

static void inputs_may_be_any_set(void **state) {
  (void)state;
  expect_verdicts_of_the_oracle(&sets);
  expect_verdicts_of_the_oracle(&tied_lanes);
}

/* Of the first input, wholly undef, when the function is checked against itself. */
static void expect(UndefElimination wanted, const char *parameters, const char *body) {
  Arena arena = {0};
  IrModule *module = parse(&arena, arena_printf(&arena,
                                                "declare void @use(i32)\ndeclare i32 @get()\n@a = global [8 x i32] "
                                                "zeroinitializer\ndefine void @f(%s) {\n%s\n}",
                                                parameters, body));
  IrHandle f = *ir_module_find(module, "f");
  UndefElimination carry = rule_for(&(Case){.arena = &arena, .pair = import(&arena, f, f)}, UNDEF_WHOLE);
  if (carry != wanted) fail_msg("rule %d, not %d, for\n%s", carry, wanted, body);
  ir_module_free(module);
  arena_free(&arena);
}

#define LOOP(body)                                                                                                     \
  "br label %l\n l: %i = phi i32 [0, %0], [%j, %l]\n" body "\n %j = add i32 %i, 1\n"                                   \
  "%c = icmp eq i32 %j, %n\n br i1 %c, label %o, label %l\n o: ret void"

static void addresses_and_conditions_are_like_poison(void **state) {
  (void)state;
  expect(ELIMINATION_LIKE_POISON, "ptr %p, i32 %n",
         LOOP("%q = getelementptr i32, ptr %p, i32 %i\n store i32 0, ptr %q"));
  expect(ELIMINATION_LIKE_POISON, "i32 %n", LOOP(""));
  expect(ELIMINATION_LIKE_POISON, "i32 %x",
         "%c = icmp sgt i32 %x, 0\n br i1 %c, label %t, label %t\n"
         "t: %y = mul i32 %x, %x\n call void @use(i32 %y)\n ret void");
  expect(ELIMINATION_IF_WELL_DEFINED, "i32 %x, i32 %y",
         "%c = icmp sgt i32 %x, %y\n br i1 %c, label %t, label %t\n t: ret void");
  expect(ELIMINATION_IF_WELL_DEFINED, "i64 %x, ptr %p",
         "%h = shl i64 %x, 63\n %q = getelementptr i16, ptr %p, i64 %h\n store i8 0, ptr %q\n ret void");
}

static void loop_turns_count(void **state) {
  (void)state;
  expect(ELIMINATION_POINTWISE, "i32 %x, i32 %n", LOOP("%y = mul i32 %x, %i\n call void @use(i32 %y)"));
  expect(ELIMINATION_NONE, "i32 %x, i32 %n",
         LOOP("%s = phi i32 [0, %0], [%t, %l]\n %t = add i32 %s, %x\n call void @use(i32 %t)"));
  expect(ELIMINATION_FIXED, "i32 %x", "%y = freeze i32 %x\n %z = mul i32 %y, %y\n call void @use(i32 %z)\n ret void");
  expect(ELIMINATION_NONE, "i32 %x, i32 %n", LOOP("%h = shl i32 %x, 1\n %y = freeze i32 %h\n call void @use(i32 %y)"));
}

static void a_load_may_join_two_draws(void **state) {
  (void)state;
  expect(ELIMINATION_POINTWISE, "i8 %x, ptr %p, ptr %q", "store i8 %x, ptr %p\n store i8 %x, ptr %q\n ret void");
  expect(ELIMINATION_NONE, "i8 %x, ptr %p, ptr %q",
         "store i8 %x, ptr %p\n store i8 %x, ptr %q\n %y = load i32, ptr %p\n call void @use(i32 %y)\n ret void");
}

#define EACH_ELEMENT(body)                                                                                             \
  "%n = add i32 0, 8\n" LOOP("%p = getelementptr i32, ptr @a, i32 %i\n %v = load i32, ptr %p\n" body)

static void the_outside_is_one_input(void **state) {
  (void)state;
  expect(ELIMINATION_FIXED, "", "%v = load i32, ptr @a\n %r = call i32 @get()\n ret void");
  expect(ELIMINATION_POINTWISE, "", "%r = call i32 @get()\n call void @use(i32 %r)\n ret void");
  expect(ELIMINATION_POINTWISE, "", EACH_ELEMENT("%w = mul i32 %v, %i\n store i32 %w, ptr %p"));
  expect(ELIMINATION_NONE, "", EACH_ELEMENT("%u = load i32, ptr @a\n %w = mul i32 %v, %u\n store i32 %w, ptr %p"));
  expect(ELIMINATION_LIKE_POISON, "", "%p = load ptr, ptr @a\n store i32 0, ptr %p\n ret void");
  expect(ELIMINATION_IF_WELL_DEFINED, "",
         "%v = load i32, ptr @a\n %c = icmp eq i32 %v, 0\n br i1 %c, label %t, label %t\n t: ret void");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_rule_carries_a_proof_that_undef_breaks),
      cmocka_unit_test(addresses_and_conditions_are_like_poison),
      cmocka_unit_test(no_rule_carries_a_proof_that_undef_from_outside_breaks),
      cmocka_unit_test(inputs_may_be_any_set),
      cmocka_unit_test(the_outside_is_one_input),
      cmocka_unit_test(loop_turns_count),
      cmocka_unit_test(a_load_may_join_two_draws),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
