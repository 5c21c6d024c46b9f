/* What the importer keeps, and what it refuses by name. */
#include "ir/llvm/import.h"

#include <string.h>

#include "support/util.h"
#include "tests/harness/modules.h"

typedef struct {
  IrModule *modules[SIDE_COUNT];
  const Pair *pair;
  Unsupported why;
} Imported;

static Imported import(Sandbox *box, const char *source, const char *target) {
  Imported in = {.modules = {parse_module(box, source), parse_module(box, target)}};
  in.pair = ir_import_pair(&box->arena, *ir_module_find(in.modules[0], "f"), *ir_module_find(in.modules[1], "f"),
                           (ImportOptions){.vscale = 2, .bodies = true}, &in.why);
  return in;
}

static void release(Imported in) {
  ir_module_free(in.modules[0]);
  ir_module_free(in.modules[1]);
}

static const Inst *instructions(Imported in) {
  if (!in.pair) fail_msg("unsupported: %s", in.why.construct);
  return in.pair->functions[SIDE_SOURCE]->blocks[0].insts;
}

static void test_every_flag_arrives(void **state) {
  Sandbox *box = *state;
  static const struct {
    const char *text;
    Flags flags;
  } cases[] = {
      {"add nsw i8 %x, 1", FLAG_NSW},
      {"shl nuw i8 %x, 1", FLAG_NUW},
      {"trunc nuw nsw i8 %x to i4", FLAG_NUW | FLAG_NSW},
      {"sdiv exact i8 %x, 3", FLAG_EXACT},
      {"or disjoint i8 %x, 1", FLAG_DISJOINT},
      {"uitofp nneg i8 %x to float", FLAG_NNEG},
      {"icmp samesign ult i8 %x, 1", FLAG_SAMESIGN},
      {"getelementptr inbounds i8, ptr %p, i8 %x", FLAG_INBOUNDS | FLAG_NUSW},
      {"getelementptr nusw nuw i8, ptr %p, i8 %x", FLAG_NUSW | FLAG_NUW},
      {"fadd nnan nsz float 1.0, 2.0", FLAG_NNAN | FLAG_NSZ},
      {"fneg ninf arcp contract afn reassoc float 1.0",
       FLAG_NINF | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_REASSOC},
      {"load volatile i8, ptr %p, !invariant.load !{}", FLAG_VOLATILE | FLAG_INVARIANT_LOAD},
      {"cmpxchg weak ptr %p, i8 0, i8 1 acquire monotonic", FLAG_WEAK},
      {"tail call i8 %p()", FLAG_TAIL},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *text =
        arena_printf(&box->arena, "define void @f(i8 %%x, ptr %%p) {\n%%r = %s\nret void\n}", cases[i].text);
    Imported in = import(box, text, text);
    assert_int_equal(instructions(in)->flags, cases[i].flags);
    release(in);
  }
}

static void test_attributes_and_wide_constants(void **state) {
  const char *text = "define noundef i128 @f(i128 range(i128 -1, 5) %x, ptr align 8 dereferenceable(12) readonly "
                     "captures(none) %p, ptr initializes((0, 4), (8, 9)) %q) nounwind memory(argmem: readwrite) {\n"
                     "  %r = add i128 %x, 36893488147419103235\n  ret i128 %r\n}";
  Imported in = import(*state, text, text);
  assert_memory_equal(instructions(in)->operands[1]->words, ((uint64_t[]){3, 2}), 16);
  const Function *f = in.pair->functions[SIDE_TARGET];
  assert_int_equal(f->result_attrs.flags, ATTR_NOUNDEF);
  assert_int_equal(f->attrs.flags, FN_NOUNWIND);
  assert_int_not_equal(f->attrs.excluded, 0);
  assert_int_equal(f->params[0].attrs.range.count, 1);
  ValueAttrs p = f->params[1].attrs, q = f->params[2].attrs;
  assert_true(p.align == 8 && p.dereferenceable == 12 && p.flags == ATTR_NOWRITE && p.uncaptured == CAPTURE_ALL);
  assert_true(q.initializes_count == 2 && q.initializes[1].begin == 8 && q.initializes[1].end == 9 && !q.uncaptured);
  assert_ptr_equal(f->result, in.pair->functions[SIDE_SOURCE]->result);
  release(in);
}

static void test_layout(void **state) {
  const char *text = "target datalayout = \"E-p:32:32-i64:64\"\n%s = type { i8, [3 x i16], i64 }\n"
                     "@g = constant { i8, i16, ptr } { i8 1, i16 515, ptr @g }\n"
                     "define void @f(i32 %i, <vscale x 2 x i8> %v) {\n"
                     "  %p = getelementptr %s, ptr @g, i32 %i, i32 1, i32 %i\n  ret void\n}";
  Imported in = import(*state, text, text);
  const GepStep *steps = instructions(in)->steps;
  assert_true(steps[0].bytes == 16 && steps[1].is_field && steps[1].bytes == 2 && steps[2].bytes == 2);
  assert_true(in.pair->big_endian && in.pair->pointer_bits == 32 && in.pair->uses_vscale);
  assert_int_equal(in.pair->functions[SIDE_SOURCE]->params[1].type->lane_count, 4);
  const Initializer *image = in.pair->globals[0]->sides[SIDE_SOURCE].initializer;
  assert_memory_equal(image->bytes, "\1\0\2\3", 4);
  assert_int_equal(image->patch_count, 2);
  assert_true(image->patches[0].offset == 1 && !image->patches[0].value);
  assert_ptr_equal(image->patches[1].value->global, in.pair->globals[0]);
  release(in);
}

static void test_a_target_extension_type_is_its_layout(void **state) {
  const char *text = "define void @f(target(\"aarch64.svcount\") %x, <vscale x 16 x i1> %y, ptr %p) {\n"
                     "  store target(\"aarch64.svcount\") zeroinitializer, ptr %p\n  ret void\n}";
  Imported in = import(*state, text, text);
  assert_int_equal(instructions(in)->operands[0]->kind, OPERAND_ZERO);
  const Param *params = in.pair->functions[SIDE_SOURCE]->params;
  assert_int_equal(params[0].type->lane_count, 32);
  assert_ptr_not_equal(params[0].type, params[1].type);
  release(in);
}

static void test_a_convention_differs_only_if_it_was_changed(void **state) {
  Sandbox *box = *state;
  static const char form[] = "define internal %1$s void @f() {\n  ret void\n}\n"
                             "define void @g() {\n  %2$s call %1$s void @f()\n  ret void\n}";
  static const struct {
    const char *convention, *comment;
    bool same;
  } targets[] = {{"fastcc", ";", true}, {"ccc", "", true}, {"swiftcc", "", false}};
  for (size_t i = 0; i < COUNT_OF(targets); i++) {
    Imported in = import(box, arena_printf(&box->arena, form, "fastcc", ""),
                         arena_printf(&box->arena, form, targets[i].convention, targets[i].comment));
    assert_int_equal(in.pair->functions[SIDE_SOURCE]->convention == in.pair->functions[SIDE_TARGET]->convention,
                     targets[i].same);
    release(in);
  }
}

static void test_private_constants_are_matched_by_content(void **state) {
  Sandbox *box = *state;
  static const char form[] = "@%s = private unnamed_addr constant i8 %d\ndefine ptr @f() {\n  ret ptr @%s\n}";
  const char *source = arena_printf(&box->arena, form, "a", 1, "a");
  Imported renamed = import(box, source, arena_printf(&box->arena, form, "b", 1, "b"));
  Imported changed = import(box, source, arena_printf(&box->arena, form, "a", 2, "a"));
  assert_int_equal(renamed.pair->global_count, 1);
  assert_int_equal(changed.pair->global_count, 2);
  release(renamed);
  release(changed);
}

static const char *with_body(Sandbox *box, const char *before, const char *body) {
  return arena_printf(&box->arena, "%s\ndefine void @f(ptr %%p) {\nentry:\n  %s\n  ret void\n}", before, body);
}

static void test_what_is_not_modelled_is_named(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][3] = {
      {"", "%x = load i8, ptr %p, !novel !{}", "metadata !novel"},
      {"", "%x = load i8, ptr %p, !noalias.addrspace !{i32 1, i32 2}", "metadata !noalias.addrspace"},
      {"", "%x = call target(\"a\") %p()", "target extension type"},
      {"", "%x = load i1000000, ptr %p", "integer past the limit"},
      {"", "%x = load <100000 x i8>, ptr %p", "lanes"},
      {"", "%x = load [100000 x [100000 x i8]], ptr %p", "lanes"},
      {"", "%x = alloca [4611686018427387904 x i64]", "huge type"},
      {"target datalayout = \"p:32:32\"", "", "data layouts that disagree on pointers"},
      {"target datalayout = \"E\"", "store i16 1, ptr %p", "data layouts that disagree on byte order"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Imported in = import(box, with_body(box, "", ""), with_body(box, cases[i][0], cases[i][1]));
    assert_null(in.pair);
    assert_contains(in.why.construct, cases[i][2]);
    assert_int_equal(in.why.side, SIDE_TARGET);
    if (*cases[i][1]) assert_string_equal(in.why.where, "block %entry, instruction 1");
    release(in);
  }
}

static void test_a_promise_of_the_source_may_be_forgotten(void **state) {
  Sandbox *box = *state;
  Imported in = import(box, with_body(box, "", "%x = load i8, ptr %p, !noalias.addrspace !{i32 1, i32 2}"),
                       with_body(box, "", ""));
  assert_string_equal(in.pair->forgotten, "metadata !noalias.addrspace");
  release(in);
}

static void test_an_extract_parses_alone(void **state) {
  Sandbox *box = *state;
  IrModule *module =
      parse_module(box, "@used = constant ptr @far\n@far = global i8 1\n@spare = global i8 2\n"
                        "define ptr @callee() {\n  call i8 @llvm.abs.i8(i8 1, i1 true)\n  ret ptr @used\n}\n"
                        "define ptr @f() {\n  %r = call ptr @callee()\n  ret ptr %r\n}\n");
  IrHandle f = *ir_module_find(module, "f");
  const char *text = ir_extract(&box->arena, f, true);
  assert_contains(text, "@far = global i8 1");
  assert_lacks(text, "@spare");
  assert_contains(text, "declare i8 @llvm.abs.i8(i8, i1)\n");
  assert_contains(ir_extract(&box->arena, f, false), "declare ptr @callee()");
  IrModule *alone = parse_module(box, text);
  assert_true(ir_identical(f, *ir_module_find(alone, "f")));
  assert_true(ir_identical(*ir_module_find(module, "callee"), *ir_module_find(alone, "callee")));
  ir_module_free(alone);
  ir_module_free(module);
}

static void test_a_function_can_be_listed_twice(void **state) {
  Sandbox *box = *state;
  const char *text = "define i8 @f(i8 %x) {\nentry:\n  %0 = add i8 %x, 1\n  ret i8 %0\n}";
  Imported in = import(box, text, text);
  for (int i = 0; i < 2; i++)
    assert_string_equal(ir_listing(&box->arena, in.pair->functions[SIDE_SOURCE]).lines[1], "%0 = add i8 %x, 1");
  release(in);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_every_flag_arrives),
      SANDBOX_TEST(test_attributes_and_wide_constants),
      SANDBOX_TEST(test_layout),
      SANDBOX_TEST(test_a_convention_differs_only_if_it_was_changed),
      SANDBOX_TEST(test_a_target_extension_type_is_its_layout),
      SANDBOX_TEST(test_private_constants_are_matched_by_content),
      SANDBOX_TEST(test_what_is_not_modelled_is_named),
      SANDBOX_TEST(test_a_promise_of_the_source_may_be_forgotten),
      SANDBOX_TEST(test_an_extract_parses_alone),
      SANDBOX_TEST(test_a_function_can_be_listed_twice),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
