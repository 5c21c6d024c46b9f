/* The steps of a pipeline leave no change out. A scripted opt takes a module through given states. */
#include <string.h>
#include <sys/stat.h>

#include "support/util.h"
#include "tests/harness/passes.h"

/* It dumps the step from each state to the next, unless that next state is hidden. A state may name its pass, which
 * then runs on @f. */
static const char scripted_opt[] =
    "#!/bin/bash\n"
    "cat >/dev/null; states=(state-*.ll)\n"
    "case $* in\n"
    "*-print-passes*) ;;\n"
    "*-print-changed*) for ((i = 1; i < ${#states[@]}; i++)); do\n"
    "  grep -q '^; hidden' ${states[i]} && continue\n"
    "  pass=$(sed -n 's/^; pass //p' ${states[i]}); unit=${pass:+f}\n"
    "  echo \"*** IR Dump Before ${pass:-step$i} on ${unit:-[module]} ***\"; cat ${states[i - 1]}\n"
    "  echo \"*** IR Dump After ${pass:-step$i} on ${unit:-[module]} ***\"; cat ${states[i]}\n"
    "done >&2 ;;\n"
    "*) cat ${states[-1]} ;;\n"
    "esac\n";
#define HIDDEN "; hidden\n"
/* A function that the pipeline removes has no two ends, so its verdict is that of its steps alone. */
#define REMOVED "source_filename = \"\"\n"

static void write_script(Sandbox *box, const char *name, const char *text) {
  sandbox_write(box, name, text);
  assert_int_equal(chmod(sandbox_path(box, name), 0755), 0);
}

static json_t *answer_for(Sandbox *box, Ran ran, const char *function) {
  JSON_EACH (answer, json_lines(box, ran.out))
    if (strcmp(json_text(answer, "function"), function) == 0) return answer;
  fail_msg("no answer for @%s in\n%s%s", function, ran.out, ran.err);
  return NULL;
}

static Ran run_states(Sandbox *box, const char *flag, const char *const *states) {
  write_script(box, "opt", scripted_opt);
  assert_status(SHELL(box, "rm -f state-*.ll"), 0);
  for (int i = 0; states[i]; i++)
    sandbox_write(box, arena_printf(&box->arena, "state-%d.ll", i), states[i]);
  return IRVALIDATE(box, "--no-db", "--json", flag, "--opt=./opt", "--passes=some,passes", "state-0.ll");
}
#define THROUGH_WITH(box, flag, ...) run_states(box, flag, (const char *const[]){__VA_ARGS__, NULL})
#define THROUGH(box, ...) THROUGH_WITH(box, "--no-confirm", __VA_ARGS__)

static void assert_answer(Sandbox *box, Ran ran, const char *function, const char *verdict, const char *reason) {
  json_t *answer = answer_for(box, ran, function);
  if (strcmp(json_text(answer, "verdict"), verdict) != 0) fail_msg("@%s is not %s in\n%s", function, verdict, ran.out);
  assert_contains(json_text(answer, "reason"), reason);
}

#define LIMIT(value) "@limit = internal constant i8 " #value "\n"
#define LOADS(linkage, name) "define " linkage " i8 @f() {\n  %v = load i8, ptr @" name "\n  ret i8 %v\n}\n"
#define RETURNS(linkage, value) "define " linkage " i8 @f() {\n  ret i8 " #value "\n}\n"

static void test_a_constant_changes_between_steps(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, LIMIT(1) LOADS("", "limit"), HIDDEN LIMIT(2) LOADS("", "limit"));
  assert_answer(box, ran, "f", "incorrect", "value mismatch");
  ran = THROUGH(box, LIMIT(1) LOADS("internal", "limit"), HIDDEN LIMIT(2) LOADS("internal", "limit"),
                RETURNS("internal", 2), REMOVED);
  assert_answer(box, ran, "f", "unknown", "changed outside the steps");
  ran = THROUGH(box, LIMIT(1) LOADS("internal", "limit"), RETURNS("internal", 1), REMOVED);
  assert_answer(box, ran, "f", "correct", "");
}

#define CALLS(linkage) "define " linkage " i8 @f() {\n  call void @out()\n  ret i8 1\n}\n"
#define STOPS "define internal i8 @f() {\n  call void @out()\n  unreachable\n}\n"

static void test_a_declaration_changes_between_steps(void **state) {
  Sandbox *box = *state;
  Ran ran =
      THROUGH(box, "declare void @out()\n" CALLS("internal"), HIDDEN "declare void @out() noreturn\n" CALLS("internal"),
              "declare void @out() noreturn\n" STOPS, REMOVED);
  assert_answer(box, ran, "f", "unknown", "changed outside the steps");
  ran =
      THROUGH(box, "declare void @out() noreturn\n" CALLS("internal"), "declare void @out() noreturn\n" STOPS, REMOVED);
  assert_answer(box, ran, "f", "correct", "");
}

#define STORES_IF_ASKED(attributes)                                                                                    \
  "@v = global i8 0\ndefine internal void @g(i1 noundef %c) nounwind " attributes " {\n"                               \
  "  br i1 %c, label %yes, label %no\nyes:\n  store i8 1, ptr @v\n  ret void\nno:\n  ret void\n}\n"
#define NEVER_STORES(attributes)                                                                                       \
  "@v = global i8 0\ndefine internal void @g(i1 noundef %c) nounwind memory(none) " attributes " {\n  ret void\n}\n"
#define CALLS_G(more) "define void @f() {\n  call void @g(i1 false)\n" more "  ret void\n}\n"

/* @g's new attribute holds of the call that is left, and would justify the loss of the other. */
static void test_a_callee_is_not_fitted_to_calls_that_its_attributes_deleted(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, STORES_IF_ASKED("willreturn") CALLS_G("  call void @g(i1 true)\n"),
                    NEVER_STORES("willreturn") CALLS_G(""));
  assert_answer(box, ran, "g", "incorrect", "in a call of @f");
  ran = THROUGH(box, STORES_IF_ASKED("willreturn") CALLS_G(""), NEVER_STORES("willreturn") CALLS_G(""));
  assert_answer(box, ran, "g", "correct", "");
}

#define IDLE(linkage, argument)                                                                                        \
  "define " linkage " void @g(i8 %x) {\n  ret void\n}\ndefine void @f() {\n  call void @g(i8 " #argument               \
  ")\n  ret void\n}\n"

static void test_a_body_is_exact_only_for_a_while(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, IDLE("linkonce_odr", 1), IDLE("internal", 1), IDLE("internal", 0), IDLE("linkonce_odr", 0));
  assert_answer(box, ran, "f", "unknown", "does not bind the target");
}

#define FLAG(kind) "@flag = internal " kind " i8 0\n"
#define FLAG_WRITER(body) "define void @set() {\n" body "  ret void\n}\n"
#define SETS FLAG_WRITER("  store i8 1, ptr @flag\n")
#define CONSTRUCTOR                                                                                                    \
  "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @init, ptr null}]\n"       \
  "define internal void @init() {\n  store i8 1, ptr @flag\n  ret void\n}\n"

static void test_a_store_is_lost_where_no_verdict_shows_it(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, FLAG("global") SETS LOADS("", "flag"), FLAG("global") FLAG_WRITER("") LOADS("", "flag"),
                    FLAG("constant") FLAG_WRITER("") RETURNS("", 0), FLAG("global") SETS RETURNS("", 0));
  assert_answer(box, ran, "f", "unknown", "the loss of a store to @flag");
  ran = THROUGH(box, FLAG("global") CONSTRUCTOR LOADS("", "flag"), FLAG("global") LOADS("", "flag"), RETURNS("", 0));
  assert_answer(box, ran, "f", "unknown", "the loss of a store to @flag");
  ran = THROUGH_WITH(box, "--func=f", FLAG("global") SETS LOADS("", "flag"),
                     FLAG("global") FLAG_WRITER("") LOADS("", "flag"), FLAG_WRITER("") RETURNS("", 0));
  assert_answer(box, ran, "f", "unknown", "may not be checked");
}

static void test_a_step_that_fails_in_reverse_proves_nothing(void **state) {
  Sandbox *box = *state;
  run_states(box, "--no-confirm", (const char *const[]){RETURNS("", undef), RETURNS("", 1), RETURNS("", poison), NULL});
  Ran ran = IRVALIDATE(box, "--alive-tv", "-bidirectional", "-opt=./opt", "-passes=some,passes", "state-0.ll");
  assert_contains(ran.out, " 0 correct transformations");
}

/* Our own LLVM's snapshots are extracts. Here globalopt makes the table constant, and leaves the code alone. */
static void test_a_variable_changes_in_this_process(void **state) {
  Sandbox *box = *state;
  sandbox_write(
      box, "a.ll",
      "@table = internal global [2 x i8] c\"ab\"\n@keep = global ptr @f\ndefine i8 @f(i64 %i) {\n"
      "  %p = getelementptr i8, ptr @table, i64 %i\n  %v = load i8, ptr %p\n  %r = add i8 %v, 0\n  ret i8 %r\n}\n");
  /* No solver is there to confirm the ends, so the steps are taken. */
  Ran ran = IRVALIDATE(box, "--json", "--verbose", "--paranoid", "--solver=cadical", "--passes=globalopt,instsimplify",
                       "a.ll");
  const char *steps = json_text(answer_for(box, ran, "f"), "explanation");
  assert_contains(steps, "another function's pass on @f");
  assert_contains(steps, "instsimplify on @f");
}

#define CALLEE(value) "define i8 @g() {\n  ret i8 " #value "\n}\n"
#define CALLER(linkage) "define " linkage " i8 @f() {\n  %r = call i8 @g()\n  ret i8 %r\n}\n"

static void test_an_inlined_body_counts_with_its_steps(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, CALLEE(1) CALLER("internal"), CALLEE(2) CALLER("internal"), CALLEE(2) RETURNS("internal", 2),
                    CALLEE(1));
  assert_answer(box, ran, "g", "correct", "");
  assert_answer(box, ran, "f", "unknown", "rests on a step of @g that fails");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "step1");
  ran = THROUGH(box, CALLEE(1) CALLER(""), CALLEE(2) CALLER(""), CALLEE(2) RETURNS("", 2));
  assert_answer(box, ran, "f", "incorrect", "value mismatch");
  ran = THROUGH(box, CALLEE(undef) CALLER("internal"), CALLEE(2) CALLER("internal"), CALLEE(2) RETURNS("internal", 2),
                CALLEE(2));
  assert_answer(box, ran, "f", "correct", "");
}

static void test_a_body_that_the_linker_may_replace(void **state) {
  Sandbox *box = *state;
  Ran ran =
      THROUGH(box, "define linkonce i8 @g() {\n  ret i8 1\n}\n" CALLER("internal"),
              HIDDEN "define internal i8 @g() {\n  ret i8 1\n}\n" CALLER("internal"), RETURNS("internal", 1), REMOVED);
  assert_string_equal(json_text(answer_for(box, ran, "f"), "verdict"), "unknown");
}

#define INTERNAL_CALLEE(body) "define internal i8 @g() {\n  " body "\n}\n"

static void test_an_emptied_body_is_inlined(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, INTERNAL_CALLEE("ret i8 1") CALLER("internal"),
                    INTERNAL_CALLEE("unreachable") CALLER("internal"), RETURNS("internal", 7), REMOVED);
  assert_string_equal(json_text(answer_for(box, ran, "f"), "verdict"), "unknown");
}

#define OUT(attributes, body) "@seen = global i8 0\ndefine void @out() " attributes " {\n  " body "\n  ret void\n}\n"
#define PURE "memory(none) nounwind willreturn"
#define WRITES "store i8 1, ptr @seen"

static void test_a_callee_has_attributes_for_a_while(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, OUT("", WRITES) CALLS("internal"), OUT(PURE, WRITES) CALLS("internal"),
                    OUT(PURE, WRITES) RETURNS("internal", 1), OUT("", WRITES));
  assert_answer(box, ran, "out", "correct", "");
  assert_answer(box, ran, "f", "unknown", "@out");
  ran = THROUGH(box, OUT("", "") CALLS("internal"), OUT(PURE, "") CALLS("internal"),
                OUT(PURE, "") RETURNS("internal", 1), OUT("", ""));
  assert_answer(box, ran, "f", "correct", "");
}

static void test_a_callee_that_func_leaves_out(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH_WITH(box, "--func=f", OUT("", WRITES) CALLS("internal"), OUT(PURE, WRITES) CALLS("internal"),
                         OUT(PURE, WRITES) RETURNS("internal", 1), OUT(PURE, WRITES));
  assert_answer(box, ran, "f", "unknown", "@out");
  ran = THROUGH_WITH(box, "--func=f", OUT("", "") CALLS("internal"), OUT(PURE, "") CALLS("internal"),
                     OUT(PURE, "") RETURNS("internal", 1), OUT(PURE, ""));
  assert_answer(box, ran, "f", "correct", "");
}

#define CYCLE(attributes)                                                                                              \
  "define void @out() " attributes " {\n  call void @back()\n  ret void\n}\n"                                          \
  "define void @back() " attributes " {\n  call void @out()\n  ret void\n}\n"
#define ADDS_AFTER_CALL "define internal i8 @f() {\n  call void @out()\n  %r = add i8 1, 0\n  ret i8 %r\n}\n"

static void test_a_cycle_has_attributes_for_a_while(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, CYCLE("") ADDS_AFTER_CALL, CYCLE("nounwind") ADDS_AFTER_CALL,
                    CYCLE("nounwind") CALLS("internal"), CYCLE(""));
  assert_answer(box, ran, "f", "unknown", "rest on themselves");
}

#define TWINS(kind)                                                                                                    \
  "@a = internal " kind " constant i8 1\n@b = internal " kind                                                          \
  " constant i8 1\n@both = global [2 x ptr] [ptr @a, ptr @b]\n"
#define COMPARES "define i8 @f() {\n  %c = icmp eq ptr @a, @b\n  %r = zext i1 %c to i8\n  ret i8 %r\n}\n"
#define ALIGNED(bytes) "@a = global i8 1, align " #bytes "\n"
#define LOW_BITS "define internal i8 @f() {\n  %i = ptrtoint ptr @a to i8\n  %r = and i8 %i, 7\n  ret i8 %r\n}\n"

static void test_an_address_is_narrowed_for_a_while(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, TWINS("unnamed_addr") COMPARES, TWINS("") COMPARES, TWINS("") RETURNS("", 0),
                    TWINS("unnamed_addr") RETURNS("", 0));
  assert_answer(box, ran, "f", "unknown", "that the target lacks");
  ran = THROUGH(box, TWINS("unnamed_addr") COMPARES, TWINS("") COMPARES, TWINS("") RETURNS("", 0));
  assert_answer(box, ran, "f", "correct", "");
  ran = THROUGH(box, ALIGNED(1) LOW_BITS, ALIGNED(8) LOW_BITS, ALIGNED(8) RETURNS("internal", 0), ALIGNED(1));
  assert_answer(box, ran, "f", "unknown", "that the target lacks");
  ran = THROUGH(box, ALIGNED(1) LOW_BITS, ALIGNED(8) LOW_BITS, ALIGNED(8) RETURNS("internal", 0), ALIGNED(8));
  assert_answer(box, ran, "f", "correct", "");
}

#define MODE(value) "@mode = internal global i8 " #value "\n"
#define SETTER "define internal void @set() {\n  store i8 9, ptr @mode\n  ret void\n}\n"

static void test_a_variable_loses_its_last_store(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, MODE(1) SETTER LOADS("", "mode"), HIDDEN MODE(2) LOADS("", "mode"), RETURNS("", 2));
  assert_string_equal(json_text(answer_for(box, ran, "f"), "verdict"), "unknown");
  ran = THROUGH(box, MODE(1) SETTER LOADS("", "mode"), HIDDEN MODE(1) LOADS("", "mode"), RETURNS("", 1));
  assert_answer(box, ran, "f", "correct", "");
}

#define ECHO(attributes, result) "define internal i8 @f(i8 " attributes " %x) {\n  ret i8 " result "\n}\n"
#define PASSES(value) "define i8 @main() {\n  %r = call i8 @f(i8 " #value ")\n  ret i8 %r\n}\n"
#define CANCELS(value)                                                                                                 \
  "define internal i8 @f(i8 %x) {\n  %y = freeze i8 %x\n  %r = sub i8 %y, " value "\n  ret i8 %r\n}\n"

static void test_the_arguments_that_are_passed_in_the_end(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, ECHO("", "%x") PASSES(5), ECHO("", "5") PASSES(5));
  assert_answer(box, ran, "f", "correct", "");
  assert_contains(json_text(answer_for(box, ran, "f"), "decided_by"), "for the calls that are made");
  ran = THROUGH(box, ECHO("", "%x") PASSES(5), ECHO("", "5") PASSES(5),
                HIDDEN "@table = constant ptr @f\n" ECHO("", "5") PASSES(5));
  assert_string_not_equal(json_text(answer_for(box, ran, "f"), "verdict"), "correct");
  /* The new range must not excuse the caller's 6. */
  ran = THROUGH(box, ECHO("", "%x") PASSES(6), ECHO("", "%x") PASSES(5), ECHO("range(i8 5, 6)", "%x") PASSES(5));
  assert_string_not_equal(json_text(answer_for(box, ran, "main"), "verdict"), "correct");
  /* Either 5 or 6 refines the undef, and the two ends of @main alone would hold. */
  ran = THROUGH(box, CANCELS("%y") PASSES(undef), CANCELS("%y") PASSES(5), CANCELS("5") PASSES(5),
                CANCELS("5") PASSES(6));
  assert_answer(box, ran, "main", "incorrect", "value mismatch");
}

#define STATUS(value) "define i8 @status() {\n  ret i8 " #value "\n}\n"
#define PASSES_STATUS "define i8 @main() {\n  %s = call i8 @status()\n  %r = call i8 @f(i8 %s)\n  ret i8 %r\n}\n"

/* The two ends of @status are the same, so its own verdict says nothing of what it returned in between. */
static void test_a_fact_rests_on_the_steps_of_its_origin(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, STATUS(1) ECHO("", "%x") PASSES_STATUS, STATUS(2) ECHO("", "%x") PASSES_STATUS,
                    STATUS(2) ECHO("", "2") PASSES_STATUS, STATUS(1) ECHO("", "2") PASSES_STATUS);
  assert_answer(box, ran, "f", "unknown", "rests on a step of @status that fails");
  ran = THROUGH(box, STATUS(1) ECHO("", "%x") PASSES_STATUS, STATUS(1) ECHO("", "1") PASSES_STATUS);
  assert_answer(box, ran, "f", "correct", "");
}

#define RESETS(value) "define void @reset() {\n  store i8 " #value ", ptr @mode\n  ret void\n}\n"

static void test_a_fact_rests_on_an_initialiser(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, MODE(1) RESETS(2) LOADS("", "mode"), HIDDEN MODE(2) RESETS(2) LOADS("", "mode"),
                    MODE(2) RESETS(2) RETURNS("", 2), MODE(1) RESETS(2) RETURNS("", 2));
  assert_answer(box, ran, "f", "unknown", "initialiser of @mode");
  ran = THROUGH(box, MODE(2) RESETS(2) LOADS("", "mode"), MODE(2) RESETS(2) RETURNS("", 2));
  assert_answer(box, ran, "f", "correct", "");
}

#define PUTS(value)                                                                                                    \
  "define internal void @put(i8 %x) {\n  store i8 %x, ptr @mode\n  ret void\n}\n"                                      \
  "define void @set() {\n  call void @put(i8 " #value ")\n  ret void\n}\n"

static void test_a_fact_rests_on_writers_that_func_leaves_out(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH_WITH(box, "--func=f", MODE(2) PUTS(1) LOADS("", "mode"), MODE(2) PUTS(2) LOADS("", "mode"),
                         MODE(2) PUTS(2) RETURNS("", 2));
  assert_answer(box, ran, "f", "unknown", "rests on a step of @set that fails");
  ran = THROUGH_WITH(box, "--func=f", MODE(2) PUTS(2) LOADS("", "mode"), MODE(2) PUTS(2) RETURNS("", 2));
  assert_answer(box, ran, "f", "correct", "");
}

#define POINTS_TO(value) "@pointer = global ptr " value "\n"
#define FORWARDS(linkage) "define " linkage " i8 @g(i8 %x) {\n  %r = call i8 @f(i8 %x)\n  ret i8 %r\n}\n"

static void test_a_use_is_hidden_for_a_while(void **state) {
  Sandbox *box = *state;
  Ran ran =
      THROUGH(box, POINTS_TO("@mode") MODE(2) RESETS(2) LOADS("", "mode"),
              POINTS_TO("null") MODE(2) RESETS(2) LOADS("", "mode"), POINTS_TO("null") MODE(2) RESETS(2) RETURNS("", 2),
              POINTS_TO("@mode") MODE(2) RESETS(2) RETURNS("", 2));
  assert_answer(box, ran, "f", "unknown", "hides a use of @mode");
  ran = THROUGH(box, FORWARDS("") ECHO("", "%x") PASSES(5), ECHO("", "%x") PASSES(5), ECHO("", "5") PASSES(5),
                FORWARDS("") ECHO("", "5") PASSES(5));
  assert_answer(box, ran, "f", "unknown", "hides a use of @f");
  ran = THROUGH(box, FORWARDS("internal") ECHO("", "%x") PASSES(5), ECHO("", "%x") PASSES(5), ECHO("", "5") PASSES(5));
  assert_answer(box, ran, "f", "correct", "");
}

static void test_a_step_removes_parameters(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box,
                    "define internal i8 @f(i8 %a, i8 %b, i8 %c, i8 %x) {\n  ret i8 %x\n}\n"
                    "define i8 @main() {\n  %r = call i8 @f(i8 1, i8 2, i8 3, i8 5)\n  ret i8 %r\n}\n",
                    ECHO("", "1") PASSES(5));
  assert_string_not_equal(json_text(answer_for(box, ran, "f"), "verdict"), "correct");
  assert_null(strstr(ran.out, "crash"));
}

#define IGNORES(attributes) "define void @main(i8 %x) {\n  call " attributes " i8 @f(i8 %x)\n  ret void\n}\n"
#define USES "define i8 @main(i8 %x) {\n  %r = call i8 @f(i8 %x)\n  ret i8 %r\n}\n"

static void test_a_result_that_no_call_uses(void **state) {
  Sandbox *box = *state;
  assert_answer(box, THROUGH(box, ECHO("", "%x") IGNORES(""), ECHO("", "poison") IGNORES("")), "f", "correct", "");
  assert_answer(box, THROUGH(box, ECHO("", "%x") IGNORES("noundef"), ECHO("", "poison") IGNORES("noundef")), "f",
                "incorrect", "in a call of @main");
  assert_answer(box, THROUGH(box, ECHO("", "%x") USES, ECHO("", "poison") USES), "f", "incorrect",
                "in a call of @main");
}

#define OUTLINED(value) "define internal i8 @g() {\n  ret i8 " #value "\n}\n" CALLER("internal")

static void test_a_function_that_a_pass_made(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH(box, RETURNS("internal", 1), OUTLINED(1), OUTLINED(2), RETURNS("internal", 2), REMOVED);
  assert_answer(box, ran, "f", "incorrect", "value mismatch");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "step2");
  ran = THROUGH(box, RETURNS("internal", 1), OUTLINED(1), RETURNS("internal", 1), REMOVED);
  assert_answer(box, ran, "f", "correct", "");
  ran = THROUGH(box, RETURNS("internal", 1), OUTLINED(1), HIDDEN OUTLINED(2));
  assert_string_not_equal(json_text(answer_for(box, ran, "g"), "verdict"), "correct");
  assert_string_not_equal(json_text(answer_for(box, ran, "f"), "verdict"), "correct");
}

/* Inferred attributes of callees and of the library are no change that needs a proof. */
static void test_inferred_attributes_add_no_step(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll",
                "target triple = \"x86_64-linux-gnu\"\ndeclare i64 @strlen(ptr)\n" CALLEE(
                    1) "define internal i64 @f(ptr %s) {\n  call i8 @g()\n  %n = call i64 @strlen(ptr %s)\n"
                       "  %r = add i64 %n, 0\n  ret i64 %r\n}\n");
  Ran ran = IRVALIDATE(box, "--json", "--verbose",
                       "--passes=inferattrs,cgscc(function-attrs),function(instsimplify),globaldce", "a.ll");
  assert_answer(box, ran, "f", "correct", "");
  assert_lacks(json_text(answer_for(box, ran, "f"), "explanation"), "another function's pass");
}

#define COPIER(copy, result)                                                                                           \
  "define i8 @f(ptr noundef %to, ptr noundef %from, i8 noundef %x) {\n" copy "  ret i8 " result "\n}\n"
#define MEMCPY "  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 2, i1 false)\n"
#define LOAD_AND_STORE "  %v = load i16, ptr %from, align 1\n  store i16 %v, ptr %to, align 1\n"

static void assert_departs(Sandbox *box, Ran ran, const char *bounds, const char *flag) {
  assert_answer(box, ran, "f", "bounded", flag);
  assert_contains(ran.out, bounds);
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "step1");
}

static void assert_fails(Sandbox *box, Ran ran, const char *pass, const char *needs) {
  assert_answer(box, ran, "f", "incorrect", "");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), pass);
  assert_string_equal(json_text(answer_for(box, ran, "f"), "needs"), needs);
}

static void test_a_short_copy_does_not_stop_the_chain(void **state) {
  Sandbox *box = *state;
  static const char first[] = COPIER(MEMCPY, "%x"), second[] = COPIER(LOAD_AND_STORE, "%x");
  assert_departs(box, THROUGH(box, first, second), "[\"exact-copies\"]", "--exact-copies");
  assert_fails(box, THROUGH_WITH(box, "--strict", first, second), "step1", "copy");
  assert_status(THROUGH_WITH(box, "--exact-copies", first, second), 0);
  assert_fails(box, THROUGH(box, first, second, COPIER(LOAD_AND_STORE, "0")), "step2", "values");
  assert_fails(box, THROUGH(box, first, COPIER(LOAD_AND_STORE, "0")), "step1", "values");
}

#define DOUBLER(operation)                                                                                             \
  "define i8 @f(ptr noundef %p, i8 %x) {\n  %v = load i8, ptr %p\n  %r = " operation "\n  ret i8 %r\n}\n"

static void test_undef_that_was_loaded_does_not_stop_the_chain(void **state) {
  Sandbox *box = *state;
  static const char first[] = DOUBLER("mul i8 %v, 2"), second[] = DOUBLER("add i8 %v, %v");
  assert_departs(box, THROUGH(box, first, second), "[\"no-undef-inputs\"]", "--disable-undef-input");
  assert_fails(box, THROUGH_WITH(box, "--strict", first, second), "step1", "undef");
  assert_status(THROUGH_WITH(box, "--disable-undef-input", first, second), 0);
  assert_fails(box, THROUGH(box, first, second, DOUBLER("add nsw i8 %v, %v")), "step2", "values");
  /* An undef argument is no known departure. */
  assert_fails(box, THROUGH(box, DOUBLER("mul i8 %x, 2"), DOUBLER("add i8 %x, %x")), "step1", "undef");
  /* One that has to be undef in part is. */
  static const char once[] = DOUBLER("xor i8 %x, 0"), twice[] = DOUBLER("or i8 %x, %x");
  assert_departs(box, THROUGH(box, once, twice), "[\"no-undef-inputs\"]", "--disable-undef-input");
  assert_fails(box, THROUGH_WITH(box, "--strict", once, twice), "step1", "undef");
}

/* No product of two 31-bit numbers above 1 is this prime, which is very hard to prove. */
#define FACTORS(test, added)                                                                                           \
  "define internal i8 @f(i31 %x, i31 %y, i8 %z) {\n  %a = zext i31 %x to i64\n  %b = zext i31 %y to i64\n"             \
  "  %p = mul i64 %a, %b\n  %e = icmp " test "\n  %r = " added "\n  %s = select i1 %e, i8 0, i8 %r\n  ret i8 %s\n}\n"
#define IS_PRIME "eq i64 %p, 2305843009213693951"
#define NEVER "ne i64 0, 0"

static void test_a_hard_step_neither_hides_nor_blames_another(void **state) {
  Sandbox *box = *state;
  Ran ran = THROUGH_WITH(box, "--timeout=0.4", FACTORS(IS_PRIME, "mul i8 %z, 2"), FACTORS(NEVER, "mul i8 %z, 2"),
                         FACTORS(NEVER, "shl i8 %z, 2"), REMOVED);
  assert_answer(box, ran, "f", "incorrect", "value mismatch");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "step2");
  ran = THROUGH_WITH(box, "--timeout=0.4", FACTORS(IS_PRIME, "mul i8 %z, 2"), FACTORS(IS_PRIME, "shl i8 %z, 1"),
                     FACTORS(NEVER, "shl i8 %z, 1"), FACTORS(NEVER, "mul i8 %z, 2"), REMOVED);
  assert_answer(box, ran, "f", "unknown", "timeout");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "step2");
}

/* @outer rests on the steps of @middle, which have been checked before, and through them on those of @inner. It is
 * removed, so it has no two ends that would show the departure themselves. */
static void test_a_step_that_is_known_keeps_its_premises(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][2] = {{"4", "bounded"}, {"40", "correct"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    sandbox_write(box, "a.ll",
                  arena_printf(&box->arena,
                               "define void @inner(ptr %%p, ptr %%q) {\n"
                               "  call void @llvm.memcpy.p0.p0.i64(ptr %%p, ptr %%q, i64 %s, i1 false)\n  ret void\n}\n"
                               "define internal void @middle(ptr %%p, ptr %%q) {\n"
                               "  call void @inner(ptr %%p, ptr %%q)\n  ret void\n}\n"
                               "define internal void @outer(ptr %%p, ptr %%q) {\n"
                               "  call void @middle(ptr %%p, ptr %%q)\n  ret void\n}\n"
                               "define void @top(ptr %%p, ptr %%q) {\n"
                               "  call void @outer(ptr %%p, ptr %%q)\n  ret void\n}\n",
                               cases[i][0]));
    Ran ran = IRVALIDATE(box, "--json", "--jobs=1", "--passes=function(instcombine),cgscc(inline)", "a.ll");
    assert_answer(box, ran, "outer", cases[i][1], "");
  }
}

static void test_opt_dumps_only_what_matters_to_the_function(void **state) {
  Sandbox *box = *state;
  const char *opt = strchr(wrong_opt(box), '=') + 1;
  write_script(box, "opt",
               arena_printf(&box->arena,
                            "#!/bin/bash\ncase $* in\n"
                            "*-print-changed*) tee -a dumped.ll | %s \"$@\" ;;\n*) %s \"$@\" ;;\nesac\n",
                            opt, opt));
  const char *text = "define internal i8 @f(i8 %x) {\n  %r = add i8 %x, 0\n  ret i8 %r\n}\n"
                     "define i8 @user(i8 %x) {\n  %r = call i8 @f(i8 %x)\n  ret i8 %r\n}\n";
  for (int i = 0; i < 3; i++)
    text = arena_printf(&box->arena, "%sdefine i8 @stranger%d() {\n  ret i8 0\n}\n", text, i);
  sandbox_write(box, "a.ll", text);
  Ran ran = IRVALIDATE(box, "--json", "--opt=./opt", "--func=f", "--passes=function(instsimplify),inline", "a.ll");
  assert_answer(box, ran, "f", "correct", "");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "decided_by"), "1 step");
  assert_status(SHELL(box, "grep -q @user dumped.ll && ! grep -q @stranger dumped.ll"), 0);
  /* Our own passes get the same part. */
  ran = IRVALIDATE(box, "--json", "--func=f", "--passes=function(instsimplify),inline", "a.ll");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "decided_by"), "1 step");
}

/* The range that @next gains holds only for the calls that are made. */
static void test_func_takes_a_callees_step_under_the_relation(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll",
                "define internal i8 @next(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n"
                "define i1 @f(i1 noundef %c) {\n  %x = select i1 %c, i8 3, i8 4\n  %same = or i8 %x, 0\n"
                "  %y = call i8 @next(i8 %same)\n  %small = icmp ult i8 %y, 9\n  ret i1 %small\n}\n");
  Ran ran = IRVALIDATE(box, "--json", "--func=f", "--passes=function(instsimplify),ipsccp", "a.ll");
  assert_answer(box, ran, "f", "correct", "");
}

/* The plugin miscompiles only a function whose name starts with "planted". */
static void test_own_passes_stand_in_for_an_opt_that_does_the_same(void **state) {
  Sandbox *box = *state;
  write_script(
      box, "opt",
      arena_printf(&box->arena, "#!/bin/bash\necho \"$*\" >>calls\nexec %s \"$@\"\n", strchr(wrong_opt(box), '=') + 1));
  static const char *const cases[][3] = {{"plain", "correct", "! grep -q print-changed calls"},
                                         {"planted", "incorrect", "grep -q print-changed calls"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *text =
        arena_printf(&box->arena,
                     "define internal i8 @%s(i8 noundef %%x) {\n  %%r = sdiv i8 %%x, 2\n  ret i8 %%r\n}\n"
                     "define i8 @f(i8 noundef %%x) {\n  %%r = call i8 @%s(i8 %%x)\n  ret i8 %%r\n}\n",
                     cases[i][0], cases[i][0]);
    for (int k = 0; k < 6; k++)
      text = arena_printf(&box->arena, "%sdefine i8 @g%d() {\n  ret i8 0\n}\n", text, k);
    sandbox_write(box, "a.ll", text);
    Ran ran = IRVALIDATE(box, "--json", "--no-db", "--opt=./opt", wrong_plugin(box), "-O2", "a.ll");
    assert_answer(box, ran, cases[i][0], cases[i][1], "");
    assert_status(SHELL(box, cases[i][2]), 0);
  }
}

/* A loop of 600 instructions, whose first two are given. */
static const char *long_loop(Sandbox *box, const char *pass, const char *first, const char *second) {
  const char *text = arena_printf(&box->arena,
                                  "; pass %s\ndeclare i1 @use(i32)\ndefine void @f(i32 noundef %%x) {\nentry:\n"
                                  "  br label %%loop\nloop:\n  %%a = %s\n  %%v0 = %s\n",
                                  pass, first, second);
  for (int i = 0; i < 600; i++)
    text = arena_printf(&box->arena, "%s  %%v%d = add i32 %%v%d, %%x\n", text, i + 1, i);
  return arena_printf(&box->arena,
                      "%s  %%more = call i1 @use(i32 %%v600)\n  br i1 %%more, label %%loop, label %%exit\n"
                      "exit:\n  ret void\n}\n",
                      text);
}

static void test_steps_in_a_row_are_proved_together_and_blamed_alone(void **state) {
  Sandbox *box = *state;
  const char *start = long_loop(box, "none", "mul i32 %x, 2", "mul i32 %a, 4");
  const char *middle = long_loop(box, "licm", "shl i32 %x, 1", "mul i32 %a, 4");
  const char *end = long_loop(box, "lcssa", "shl i32 %x, 1", "shl i32 %a, 2");
  Ran ran = THROUGH_WITH(box, "--verbose", start, middle, end);
  assert_answer(box, ran, "f", "correct", "");
  assert_contains(ran.out, "2 steps from licm to lcssa on @f: correct");

  ran = THROUGH(box, start, middle, long_loop(box, "lcssa", "shl i32 %x, 1", "shl i32 %a, 3"));
  assert_answer(box, ran, "f", "incorrect", "");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "lcssa");
  ran = THROUGH(box, start, long_loop(box, "licm", "shl i32 %x, 2", "mul i32 %a, 4"),
                long_loop(box, "lcssa", "shl i32 %x, 2", "shl i32 %a, 2"));
  assert_answer(box, ran, "f", "incorrect", "");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "licm");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_a_constant_changes_between_steps),
      SANDBOX_TEST(test_steps_in_a_row_are_proved_together_and_blamed_alone),
      SANDBOX_TEST(test_a_declaration_changes_between_steps),
      SANDBOX_TEST(test_a_callee_is_not_fitted_to_calls_that_its_attributes_deleted),
      SANDBOX_TEST(test_a_body_is_exact_only_for_a_while),
      SANDBOX_TEST(test_a_store_is_lost_where_no_verdict_shows_it),
      SANDBOX_TEST(test_a_step_that_fails_in_reverse_proves_nothing),
      SANDBOX_TEST(test_a_variable_changes_in_this_process),
      SANDBOX_TEST(test_an_inlined_body_counts_with_its_steps),
      SANDBOX_TEST(test_a_body_that_the_linker_may_replace),
      SANDBOX_TEST(test_an_emptied_body_is_inlined),
      SANDBOX_TEST(test_a_callee_has_attributes_for_a_while),
      SANDBOX_TEST(test_a_callee_that_func_leaves_out),
      SANDBOX_TEST(test_a_cycle_has_attributes_for_a_while),
      SANDBOX_TEST(test_an_address_is_narrowed_for_a_while),
      SANDBOX_TEST(test_a_variable_loses_its_last_store),
      SANDBOX_TEST(test_the_arguments_that_are_passed_in_the_end),
      SANDBOX_TEST(test_a_fact_rests_on_the_steps_of_its_origin),
      SANDBOX_TEST(test_a_fact_rests_on_an_initialiser),
      SANDBOX_TEST(test_a_fact_rests_on_writers_that_func_leaves_out),
      SANDBOX_TEST(test_a_use_is_hidden_for_a_while),
      SANDBOX_TEST(test_a_step_removes_parameters),
      SANDBOX_TEST(test_a_result_that_no_call_uses),
      SANDBOX_TEST(test_a_function_that_a_pass_made),
      SANDBOX_TEST(test_inferred_attributes_add_no_step),
      SANDBOX_TEST(test_a_short_copy_does_not_stop_the_chain),
      SANDBOX_TEST(test_undef_that_was_loaded_does_not_stop_the_chain),
      SANDBOX_TEST(test_a_hard_step_neither_hides_nor_blames_another),
      SANDBOX_TEST(test_a_step_that_is_known_keeps_its_premises),
      SANDBOX_TEST(test_opt_dumps_only_what_matters_to_the_function),
      SANDBOX_TEST(test_func_takes_a_callees_step_under_the_relation),
      SANDBOX_TEST(test_own_passes_stand_in_for_an_opt_that_does_the_same),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
