/* No change of a property is `correct` unless a row here says why it may be.
 *
 * The kinds of attribute, metadata and operand bundle come from LLVM itself, so a newer LLVM's are tried too. Each is
 * added, dropped and altered in every position where the verifier allows it, and so is each field of a symbol. The code
 * around it keeps no promise: it passes its argument to an unknown function, and returns what that gives.
 * A row that allows a change which never turns out `correct` fails the test too. */
#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>

#include "ir/llvm/loaded.h"
#include "ir/llvm/native_symbols.h"
#include "ir/llvm/whole.h"
#include "support/util.h"
#include "tests/harness/modules.h"
#include "validator/validate.h"

enum { ADD = 1, DROP = 2, ALTER = 4, ANY_CHANGE = 7 };

/* Where the property stands. */
enum {
  DEFINITION = 1 << 0,
  PAIR = 1 << 1, /* @src against @tgt */
  WEAK = 1 << 2,
  DECLARATION = 1 << 3,
  UNUSED = 1 << 4, /* a declaration that nothing mentions */
  CALL = 1 << 5,
  INDIRECT = 1 << 6,
  INTRINSIC = 1 << 7,
  INLINED = 1 << 8, /* on a callee that the target has inlined, and so dropped */
  VARIABLE = 1 << 9,
  CONSTANT = 1 << 10,
  EXTERN = 1 << 11, /* a variable's declaration */
  ALIAS = 1 << 12,
  IFUNC = 1 << 13,
  MODULE = 1 << 14,
  LOAD = 1 << 15,
  STORE = 1 << 16,
  BRANCH = 1 << 17,
  ARITHMETIC = 1 << 18,
  ALLOCA = 1 << 19,

  BODIES = DEFINITION | PAIR | WEAK,
  DECLARATIONS = DECLARATION | UNUSED,
  FUNCTIONS = BODIES | DECLARATIONS,
  CALLS = CALL | INDIRECT | INTRINSIC,
  INSTRUCTIONS = CALLS | LOAD | STORE | BRANCH | ARITHMETIC | ALLOCA,
  ANYWHERE = (1 << 20) - 1,
};

typedef struct {
  const char *names; /* separated by commas */
  unsigned changes, places;
  const char *why;
} Freedom;

#include "tests/validator/properties_freedoms.h"

/* In a text, $P is the property, and $T the first of several types with which it is valid. */
typedef struct {
  unsigned place;
  const char *text;
} Position;

typedef struct {
  Sandbox *box;
  const Freedom *rows;
  size_t row_count;
  Map used; /* by the address of a name within a row */
  uint32_t tried, unexplained;
} Trial;

static const char *expand(Arena *arena, const char *text, const char *key, const char *value) {
  for (const char *found; (found = strstr(text, key));)
    text = arena_printf(arena, "%.*s%s%s", (int)(found - text), text, value, found + strlen(key));
  return text;
}

static IrModule *try_parse(Arena *arena, const char *text) {
  const char *error;
  return ir_module_parse(arena, "test.ll", text, strlen(text), &error);
}

static bool is_valid(Arena *arena, const char *text) {
  IrModule *module = try_parse(arena, text);
  ir_module_free(module);
  return module != NULL;
}

static bool is_proved(Arena *arena, IrHandle source, IrHandle target) {
  CheckOptions options = {.timeout = 60, .no_undef_inputs = true};
  Result result = validate(arena, &options, source, target);
  json_decref(result.counterexample);
  return result.verdict == VERDICT_CORRECT || result.verdict == VERDICT_BOUNDED;
}

static bool modules_are_accepted(Arena *arena, const char *before, const char *after) {
  IrModule *source = try_parse(arena, before), *target = try_parse(arena, after);
  if (!source || !target) fail_msg("%s\n%s", before, after);
  bool accepted = !ir_symbol_violations(arena, source, target, false).count;
  uint32_t count;
  const IrHandle *functions = ir_module_functions(source, &count);
  for (uint32_t i = 0; i < count && accepted; i++) {
    const IrHandle *twin = ir_module_find(target, functions[i].name);
    accepted = !twin || is_proved(arena, functions[i], *twin);
  }
  ir_module_free(source);
  ir_module_free(target);
  return accepted;
}

/* The first line of each text is the declaration that they share. */
static bool pair_is_accepted(Arena *arena, const char *before, const char *after) {
  const char *text = arena_printf(arena, "%s%s", expand(arena, before, "@f(", "@src("),
                                  expand(arena, strchr(after, '\n'), "@f(", "@tgt("));
  IrModule *module = try_parse(arena, text);
  assert_non_null(module);
  IrHandle source = *ir_module_find(module, "src"), target = *ir_module_find(module, "tgt");
  bool accepted = !ir_pair_violation(arena, source, target).reason && is_proved(arena, source, target);
  ir_module_free(module);
  return accepted;
}

/* The place of the name in a list, or NULL. */
static const char *find_name(const char *names, const char *name) {
  for (const char *p = names; *p; p += strspn(p, ", ")) {
    size_t length = strcspn(p, ",");
    if (length == strlen(name) && strncmp(p, name, length) == 0) return p;
    p += length;
  }
  return NULL;
}

static void try_change(Trial *t, Arena *arena, const char *name, unsigned change, unsigned place, const char *before,
                       const char *after) {
  t->tried++;
  if (!(place == PAIR ? pair_is_accepted : modules_are_accepted)(arena, before, after)) return;
  bool explained = false;
  for (const Freedom *row = t->rows; row < t->rows + t->row_count; row++) {
    const char *found = row->changes & change && row->places & place ? find_name(row->names, name) : NULL;
    if (found) map_put(&t->box->arena, &t->used, (uintptr_t)found, 1);
    explained |= found != NULL;
  }
  if (explained) return;
  print_error("no row allows this change of %s (change %u, place %u):\n", name, change, place);
  fprintf(stderr, "%s\n%s\n", before, after);
  t->unexplained++;
}

/* What the target of an INLINED position has in place of the callee and its call. */
static const char inlined[] = "declare $T @g($T)\ndefine $T @f($T %v) { %r = call $T @g($T %v)  ret $T %r }\n";

/* `spellings` are two forms of the property, of which the second may be NULL. False if it cannot stand there. */
static bool try_position(Trial *t, const char *name, const char *const spellings[2], Position position) {
  static const char *const types[] = {"ptr", "i32", "float"};
  Arena arena = {0};
  bool valid = false;
  for (size_t i = 0; i < (strstr(position.text, "$T") ? COUNT_OF(types) : 1) && !valid; i++) {
    const char *form = expand(&arena, position.text, "$T", types[i]);
    const char *with = expand(&arena, form, "$P", spellings[0]), *without = expand(&arena, form, "$P", "");
    valid = is_valid(&arena, with);
    if (!valid) continue;
    if (position.place == INLINED) {
      try_change(t, &arena, name, DROP, INLINED, with, expand(&arena, inlined, "$T", types[i]));
      continue;
    }
    if (is_valid(&arena, without)) {
      try_change(t, &arena, name, ADD, position.place, without, with);
      try_change(t, &arena, name, DROP, position.place, with, without);
    }
    const char *altered = spellings[1] ? expand(&arena, form, "$P", spellings[1]) : NULL;
    if (altered && is_valid(&arena, altered)) try_change(t, &arena, name, ALTER, position.place, with, altered);
  }
  arena_free(&arena);
  return valid;
}

static void try_everywhere(Trial *t, const char *name, const char *const spellings[2], const Position *positions,
                           size_t count) {
  bool valid = false;
  for (size_t i = 0; i < count; i++)
    if (!(positions[i].place & CALLS) ||
        strcmp(name, "jumptable") != 0) /* LLVM's verifier takes the call for a global */
      valid |= try_position(t, name, spellings, positions[i]);
  if (valid) return;
  print_error("%s is valid in no position; give it a spelling or a position\n", name);
  t->unexplained++;
}

static void finish(Trial *t, uint32_t least_tried) {
  for (const Freedom *row = t->rows; row < t->rows + t->row_count; row++) {
    assert_true(*row->why);
    for (const char *name = row->names; *name; name += strcspn(name, ","), name += strspn(name, ", ")) {
      if (map_get(&t->used, (uintptr_t)name)) continue;
      print_error("%.*s is never accepted, although %s\n", (int)strcspn(name, ","), name, row->why);
      t->unexplained++;
    }
  }
  assert_int_equal(t->unexplained, 0);
  assert_true(t->tried >= least_tried);
}

/* The second spelling promises what the first does not. */
typedef struct {
  const char *name, *forms[2];
} Spelling;

static const char *const *spellings_of(Arena *arena, const Spelling *table, size_t count, const char *name,
                                       const char *first, const char *second) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(table[i].name, name) == 0) return table[i].forms;
  return arena_copy(arena, (const char *[]){first, second}, 2 * sizeof(char *));
}

#define CALLER(result, parameter, function, call)                                                                      \
  "define " result " $T @f($T " parameter " %v) " function " { %r = " call "  ret $T %r }\n"
#define CALLEE(result, parameter, function) "declare " result " $T @g($T " parameter ") " function "\n"
#define CALL_OF(callee, result, argument, function) "call " result " $T " callee "($T " argument " %v) " function
#define PLAIN_CALLEE CALLEE("", "", "")
#define PLAIN_CALL CALL_OF("@g", "", "", "")
#define INDIRECT_CALLER(call) "define $T @f($T %v, ptr %g) { %r = " call "  ret $T %r }\n"

#define POSITIONS_IN(r, p, f)                                                                                          \
  {DEFINITION, PLAIN_CALLEE CALLER(r, p, f, PLAIN_CALL)}, {PAIR, PLAIN_CALLEE CALLER(r, p, f, PLAIN_CALL)},            \
      {WEAK, PLAIN_CALLEE CALLER("weak " r, p, f, PLAIN_CALL)},                                                        \
      {DECLARATION, CALLEE(r, p, f) CALLER("", "", "", PLAIN_CALL)}, {UNUSED, CALLEE(r, p, f)},                        \
      {CALL, PLAIN_CALLEE CALLER("", "", "", CALL_OF("@g", r, p, f))}, {                                               \
    INDIRECT, INDIRECT_CALLER(CALL_OF("%g", r, p, f))                                                                  \
  }

static void test_attributes(void **state) {
  static const Position positions[] = {
      POSITIONS_IN("$P", "", ""),
      POSITIONS_IN("", "$P", ""),
      POSITIONS_IN("", "", "$P"),
      {INLINED, PLAIN_CALLEE "define internal $T @h($T %v) $P { %r = " PLAIN_CALL
                             "  ret $T %r }\n" CALLER("", "", "", CALL_OF("@h", "", "", ""))},
      {INTRINSIC, "define void @f(ptr %p, i64 %n) { call void @llvm.memset.p0.i64(ptr $P %p, i8 1, i64 %n, i1 false)  "
                  "ret void }\n"},
      {INTRINSIC, "define void @f(ptr %p, i64 %n) { call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false) $P  "
                  "ret void }\n"},
      /* Some need a function without a result, or with one of another type, or a particular callee. */
      {DEFINITION, "declare void @g(ptr)\ndefine void @f(ptr $P %p) { call void @g(ptr %p)  ret void }\n"},
      {DEFINITION,
       "declare ptr @g(i32)\ndefine ptr @f(i32 %n) unnamed_addr $P { %r = call ptr @g(i32 %n)  ret ptr %r }\n"},
      {UNUSED, "declare void @llvm.novel(i32 $P)\n"},
      {CALL, "define void @f(ptr %p) { call void asm \"\", \"*m\"(ptr $P %p)  ret void }\n"},
      {CALL, "declare ptr @g() nobuiltin\ndefine ptr @f() { %r = call ptr @g() $P  ret ptr %r }\n"},
  };
  static const Spelling spellings[] = {
      {"align", {"align 8 noext", "align 16 noext"}}, /* a function's own alignment is no attribute */
      {"alignstack", {"alignstack(8)", "alignstack(16)"}},
      {"allockind", {"allockind(\"alloc,uninitialized\")", "allockind(\"alloc,zeroed\")"}},
      {"allocsize", {"allocsize(0)", "allocsize(0, 0)"}},
      {"byref", {"byref(i32)", "byref(i64)"}},
      {"byval", {"byval(i32)", "byval(i64)"}},
      {"captures", {"captures(address)", "captures(none)"}},
      {"dereferenceable", {"dereferenceable(4)", "dereferenceable(64)"}},
      {"dereferenceable_or_null", {"dereferenceable_or_null(4)", "dereferenceable_or_null(64)"}},
      {"elementtype", {"elementtype(i32)", "elementtype(float)"}},
      {"inalloca", {"inalloca(i32)", "inalloca(i64)"}},
      {"initializes", {"initializes((0, 4))", "initializes((-4, 0))"}},
      {"memory", {"memory(read)", "memory(none)"}},
      {"nofpclass", {"nofpclass(nan)", "nofpclass(inf)"}},
      {"optnone", {"optnone noinline"}},
      {"preallocated", {"preallocated(i32)", "preallocated(i64)"}},
      {"range", {"range(i32 0, 4)", "range(i32 1, 5)"}},
      {"sret", {"sret(i32)", "sret(i64)"}},
      {"uwtable", {"uwtable", "uwtable(sync)"}},
      {"vscale_range", {"vscale_range(1, 4)", "vscale_range(2, 4)"}},
      {"writable", {"writable"}},
      /* LLVM has no list of the strings. These stand for each rule, and for those that nobody knows. */
      {"\"novel\"", {"\"novel\"=\"a\"", "\"novel\"=\"b\""}},
      {"\"nounwind\"", {"\"nounwind\""}},
      {"\"target-cpu\"", {"\"target-cpu\"=\"a\"", "\"target-cpu\"=\"b\""}},
      {"\"target-features\"", {"\"target-features\"=\"+a\"", "\"target-features\"=\"+a,+b\""}},
      {"\"tune-cpu\"", {"\"tune-cpu\"=\"a\"", "\"tune-cpu\"=\"b\""}},
      {"\"min-legal-vector-width\"", {"\"min-legal-vector-width\"=\"256\"", "\"min-legal-vector-width\"=\"128\""}},
      {"\"probe-stack\"", {"\"probe-stack\"=\"a\"", "\"probe-stack\"=\"b\""}},
      {"\"alloc-family\"", {"\"alloc-family\"=\"a\"", "\"alloc-family\"=\"b\""}},
      {"\"no-builtin-memset\"", {"\"no-builtin-memset\""}},
  };
  Trial t = {.box = *state, .rows = attribute_freedoms, .row_count = COUNT_OF(attribute_freedoms)};
  for (unsigned kind = 1; native_attribute_kind_name(kind); kind++) {
    const char *name = native_attribute_kind_name(kind);
    try_everywhere(&t, name, spellings_of(&t.box->arena, spellings, COUNT_OF(spellings), name, name, NULL), positions,
                   COUNT_OF(positions));
  }
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    if (*spellings[i].name == '"')
      try_everywhere(&t, spellings[i].name, spellings[i].forms, positions, COUNT_OF(positions));
  finish(&t, 1500);
}

#define NODES                                                                                                          \
  "!0 = !{!\"root\"}\n!1 = !{!\"a\", !0, i64 0}\n!2 = !{!\"b\", !0, i64 0}\n!3 = distinct !{!3}\n"                     \
  "!4 = distinct !{!4, !3}\n!5 = distinct !{!5, !3, !\"b\"}\n!6 = distinct !{}\n!7 = distinct !{}\n!8 = distinct "     \
  "!DIAssignID()\n"                                                                                                    \
  "!9 = distinct !{!9, !{!\"llvm.loop.mustprogress\"}}\n!10 = distinct !{!10, !{!\"llvm.loop.novel\"}}\n"              \
  "@x = external global i8\n@y = external global i8\ndeclare void @a()\ndeclare void @b()\n"

/* An access with these must not meet one in either scope, nor one that keeps apart from it. */
#define SCOPED "!alias.scope !{!4}, !noalias !{!4}"

static void test_metadata(void **state) {
  static const Position on_symbols[] = {
      {DEFINITION, NODES "define void @f(ptr %p) $P { ret void }\n"},
      {UNUSED, NODES "declare $P void @g(ptr)\n"},
      {VARIABLE, NODES "@v = global i8 0, section \"s\" $P\n"},
      {EXTERN, NODES "@v = external global i8 $P\n"},
  };
  static const Position on_instructions[] = {
      {LOAD, NODES "define $T @f(ptr %p, ptr %q) { store i8 0, ptr %q, !tbaa !{!2, !2, i64 0}, " SCOPED
                   "  %r = load $T, ptr %p $P  ret $T %r }\n"},
      {STORE, NODES "define i8 @f(ptr %p, ptr %q) { store ptr %q, ptr %p $P  %r = load i8, ptr %q, !tbaa !{!2, !2, i64 "
                    "0}, " SCOPED "  ret i8 %r }\n"},
      {INDIRECT, NODES "define $T @f(ptr %g, ptr %q) { store i8 0, ptr %q, !tbaa !{!2, !2, i64 0}, " SCOPED
                       "  %r = call $T %g() $P  ret $T %r }\n"},
      {BRANCH,
       NODES "define void @f(i1 noundef %c) { br label %l\nl: br i1 %c, label %l, label %e $P\ne: ret void }\n"},
      {ARITHMETIC, NODES "define float @f(float %v) { %r = fdiv float 1.0, %v $P  ret float %r }\n"},
      {ALLOCA, NODES "declare void @g(ptr)\ndefine void @f() { %r = alloca i8 $P  call void @g(ptr %r)  ret void }\n"},
  };
  static const Spelling nodes[] = {
      {"absolute_symbol", {"!{i64 0, i64 8}", "!{i64 0, i64 4}"}},
      {"alias.scope", {"!{!4}", "!{!4, !5}"}},
      {"align", {"!{i64 8}", "!{i64 16}"}},
      {"alloc_token", {"!{!\"a\", i1 true}", "!{!\"b\", i1 true}"}},
      {"annotation", {"!{!\"a\"}", "!{!\"b\"}"}},
      {"associated", {"!{ptr @x}", "!{ptr @y}"}},
      {"callback", {"!{!{i64 0, i1 false}}", "!{!{i64 0, i1 true}}"}},
      {"callee_type", {"!{!{i64 0, !\"a.generalized\"}}", "!{!{i64 0, !\"b.generalized\"}}"}},
      {"callees", {"!{ptr @a}", "!{ptr @b}"}},
      {"callsite", {"!{i64 1}", "!{i64 2}"}},
      {"captures", {"!{!\"address\", !\"read_provenance\"}", "!{!\"address\"}"}},
      {"dbg", {"!DILocation(line: 1, scope: !0)"}},
      {"dereferenceable", {"!{i64 4}", "!{i64 64}"}},
      {"dereferenceable_or_null", {"!{i64 4}", "!{i64 64}"}},
      {"DIAssignID", {"!8"}},
      {"fpmath", {"!{float 1.0}", "!{float 2.5}"}},
      {"func_sanitize", {"!{i32 1, i32 2}", "!{i32 1, i32 3}"}},
      {"implicit.ref", {"!{ptr @x}", "!{ptr @y}"}},
      {"kcfi_type", {"!{i32 1}", "!{i32 2}"}},
      {"llvm.access.group", {"!6", "!{!6, !7}"}},
      {"llvm.loop", {"!9", "!10"}},
      {"memprof", {"!{!{!{i64 1}, !\"cold\"}}", "!{!{!{i64 2}, !\"cold\"}}"}},
      {"mmra", {"!{!\"a\", !\"b\"}", "!{!\"a\", !\"c\"}"}},
      {"noalias", {"!{!4}", "!{!4, !5}"}},
      {"noalias.addrspace", {"!{i32 1, i32 2}", "!{i32 0, i32 2}"}},
      {"prof", {"!{!\"branch_weights\", i32 1, i32 2}", "!{!\"branch_weights\", i32 2, i32 1}"}},
      {"range", {"!{i32 0, i32 4}", "!{i32 1, i32 5}"}},
      {"tbaa", {"!{!1, !1, i64 0}", "!{!1, !1, i64 0, i64 1}"}},
      {"tbaa.struct", {"!{i64 0, i64 1, !{!1, !1, i64 0}}", "!{i64 0, i64 1, !{!2, !2, i64 0}}"}},
  };
  Trial t = {.box = *state, .rows = metadata_freedoms, .row_count = COUNT_OF(metadata_freedoms)};
  Arena *arena = &t.box->arena;
  LLVMContextRef context = LLVMContextCreate();
  unsigned last = LLVMGetMDKindIDInContext(context, "novel", strlen("novel"));
  for (unsigned kind = 0; kind <= last; kind++) {
    size_t length;
    const char *name = native_metadata_kind(context, kind, &length);
    name = arena_strndup(arena, name, length);
    const char *const *forms = spellings_of(arena, nodes, COUNT_OF(nodes), name, "!{}", "!{i32 1}");
    bool valid = false;
    for (size_t i = 0; i < COUNT_OF(on_symbols) + COUNT_OF(on_instructions); i++) {
      Position position = i < COUNT_OF(on_symbols) ? on_symbols[i] : on_instructions[i - COUNT_OF(on_symbols)];
      const char *comma = position.place & FUNCTIONS ? "" : ",", *attachments[2] = {0};
      for (size_t k = 0; k < 2 && forms[k]; k++)
        attachments[k] = arena_printf(arena, "%s !%s %s", comma, name, forms[k]);
      valid |= try_position(&t, name, attachments, position);
    }
    if (!valid) print_error("!%s is valid in no position\n", name);
    t.unexplained += !valid;
  }
  LLVMContextDispose(context);
  finish(&t, 500);
}

static void test_bundles(void **state) {
  static const Position positions[] = {
      {CALL, "declare ptr @g()\ndeclare ptr @a(ptr)\ndefine void @f() { call ptr @g() $P  ret void }\n"},
      {INDIRECT, "define void @f(ptr %g) { call void %g() $P  ret void }\n"},
      {INTRINSIC, "define i8 @f(i8 %v) { %r = call i8 @llvm.ctpop.i8(i8 %v) $P  ret i8 %r }\n"},
  };
  /* A bundle that takes a token needs an instruction that is unsupported. */
  static const char with_tokens[] = "funclet, preallocated, convergencectrl";
  static const Spelling operands[] = {
      {"clang.arc.attachedcall",
       {"ptr @llvm.objc.retainAutoreleasedReturnValue", "ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue"}},
      {"ptrauth", {"i32 0, i64 1", "i32 0, i64 2"}},
  };
  Trial t = {.box = *state};
  Arena *arena = &t.box->arena;
  LLVMContextRef context = LLVMContextCreate();
  bool more = true;
  for (unsigned number = 0; more; number++) {
    more = native_bundle_tag(context, number);
    const char *tag = more ? native_bundle_tag(context, number) : "novel";
    if (find_name(with_tokens, tag)) continue;
    const char *const *forms = spellings_of(arena, operands, COUNT_OF(operands), tag, "i32 1", "i32 2");
    const char *bundles[] = {arena_printf(arena, "[\"%s\"(%s)]", tag, forms[0]),
                             arena_printf(arena, "[\"%s\"(%s)]", tag, forms[1])};
    Position all[COUNT_OF(positions)];
    for (size_t i = 0; i < COUNT_OF(positions); i++)
      all[i] = (Position){positions[i].place,
                          arena_printf(arena,
                                       "declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)\n"
                                       "declare ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr)\n%s",
                                       positions[i].text)};
    try_everywhere(&t, tag, bundles, all, COUNT_OF(all));
  }
  LLVMContextDispose(context);
  finish(&t, 50);
}

/* The symbol's address is out, and so may be compared. */
#define USER                                                                                                           \
  "define ptr @user() { ret ptr @s }\n$c = comdat any\n$d = comdat any\ndeclare void @a()\ndeclare void @b()\n"
#define OBJECTS "@o = global i8 0\ndefine ptr @resolver() { ret ptr @a }\n"

static void test_fields(void **state) {
  static const Position positions[] = {
      {DEFINITION, USER "define $P void @s() { ret void }\n"},
      {DEFINITION, USER "define void @s() $P { ret void }\n"},
      {PAIR, "declare void @a()\ndefine $P void @f() { ret void }\n"},
      {PAIR,
       "declare void @a() declare void @b() $c = comdat any $d = comdat any\ndefine ptr @f() $P { ret ptr null }\n"},
      {DECLARATION, USER "declare $P void @s()\n"},
      {DECLARATION, USER "declare void @s() $P\n"},
      {VARIABLE, USER "@s = $P global i32 0\n"},
      {VARIABLE, USER "@s = global i32 0 $P\n"},
      {CONSTANT, USER "@s = $P constant i32 0\n"},
      {CONSTANT, USER "@s = constant i32 0 $P\n"},
      {EXTERN, USER "@s = external $P global i32\n"},
      {EXTERN, USER "@s = external global i32 $P\n"},
      {ALIAS, USER OBJECTS "@s = $P alias i8, ptr @o\n"},
      {ALIAS, USER OBJECTS "@s = alias i8, ptr @o $P\n"},
      {IFUNC, USER OBJECTS "@s = $P ifunc void (), ptr @resolver\n"},
      {IFUNC, USER OBJECTS "@s = ifunc void (), ptr @resolver $P\n"},
      {CALL, "declare void @s()\ndefine void @f() { $P call void @s()  ret void }\n"},
      {INDIRECT, "define void @f(ptr %g) { call $P void %g()  ret void }\n"},
  };
  static const Spelling fields[] = {
      {"visibility", {"protected", "hidden"}},
      {"dll", {"dllexport", "dllimport"}},
      {"dllimport", {"dllimport"}},
      {"dso_local", {"dso_local"}},
      {"thread_local", {"thread_local", "thread_local(localexec)"}},
      {"unnamed_addr", {"local_unnamed_addr", "unnamed_addr"}},
      {"externally_initialized", {"externally_initialized"}},
      {"convention", {"fastcc", "coldcc"}},
      {"tail", {"tail", "notail"}},
      {"notail", {"notail", "tail"}},
      {"musttail", {"musttail", "tail"}},
      {"section", {"section \"a\"", "section \"b\""}},
      {"section", {", section \"a\"", ", section \"b\""}},
      {"partition", {"partition \"a\"", "partition \"b\""}},
      {"partition", {", partition \"a\"", ", partition \"b\""}},
      {"comdat", {"comdat($c)", "comdat($d)"}},
      {"comdat", {", comdat($c)", ", comdat($d)"}},
      {"align", {"align 64", "align 32"}},
      {"align", {", align 64", ", align 32"}},
      {"code_model", {", code_model \"large\"", ", code_model \"small\""}},
      {"sanitizer", {", no_sanitize_address", ", no_sanitize_hwaddress"}},
      {"sanitizer", {", sanitize_memtag", ", sanitize_address_dyninit"}},
      {"attribute", {"\"bss-section\"=\"a\"", "\"bss-section\"=\"b\""}},
      {"gc", {"gc \"a\"", "gc \"b\""}},
      {"prefix", {"prefix i8 1", "prefix i8 2"}},
      {"prologue", {"prologue i8 1", "prologue i8 2"}},
      {"personality", {"personality ptr @a", "personality ptr @b"}},
  };
  static const Spelling of_modules[] = {
      {"triple", {"target triple = \"x86_64-linux\"", "target triple = \"x86_64-windows\""}},
      {"layout", {"target datalayout = \"m:e\"", "target datalayout = \"m:o\""}},
      {"source_filename", {"source_filename = \"a\"", "source_filename = \"b\""}},
      {"asm", {"module asm \"a\"", "module asm \"b\""}},
      {"flag",
       {"!llvm.module.flags = !{!0} !0 = !{i32 1, !\"novel\", i32 1}",
        "!llvm.module.flags = !{!0} !0 = !{i32 1, !\"novel\", i32 2}"}},
      {"flag",
       {"!llvm.module.flags = !{!0} !0 = !{i32 1, !\"wchar_size\", i32 4}",
        "!llvm.module.flags = !{!0} !0 = !{i32 2, !\"wchar_size\", i32 4}"}},
      {"named", {"!novel = !{!0} !0 = !{i32 1}", "!novel = !{!0, !0} !0 = !{i32 1}"}},
      {"ident", {"!llvm.ident = !{!0} !0 = !{!\"a\"}", "!llvm.ident = !{!0} !0 = !{!\"b\"}"}},
      {"selection", {"$k = comdat any @k = global i8 0, comdat", "$k = comdat largest @k = global i8 0, comdat"}},
      {"used",
       {"@llvm.used = appending global [1 x ptr] [ptr @s]", "@llvm.used = appending global [1 x ptr] [ptr @user]"}},
      {"used",
       {"@llvm.compiler.used = appending global [1 x ptr] [ptr @s]",
        "@llvm.compiler.used = appending global [1 x ptr] [ptr @user]"}},
      {"ctors",
       {"@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @a, ptr null}]",
        "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 2, ptr @a, ptr null}]"}},
      {"dtors",
       {"@llvm.global_dtors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @a, ptr null}]",
        "@llvm.global_dtors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @a, ptr @s}]"}},
      {"array",
       {"@llvm.novel = appending global [1 x ptr] [ptr @a]", "@llvm.novel = appending global [1 x ptr] [ptr @b]"}},
  };
  Trial t = {.box = *state, .rows = field_freedoms, .row_count = COUNT_OF(field_freedoms)};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    try_everywhere(&t, fields[i].name, fields[i].forms, positions, COUNT_OF(positions));
  for (size_t i = 0; i < COUNT_OF(of_modules); i++)
    try_everywhere(&t, of_modules[i].name, of_modules[i].forms,
                   &(Position){MODULE, "$P\n" USER "@s = internal global i8 0\n"}, 1);
  finish(&t, 250);
}

/* Each linkage against each other, and against a declaration. The name of a change is "from to". */
static void test_linkage(void **state) {
  static const char *const linkages[] = {"external", "private",      "internal",   "available_externally",
                                         "linkonce", "linkonce_odr", "weak",       "weak_odr",
                                         "common",   "declared",     "extern_weak"};
  static const struct {
    unsigned place;
    const char *defined, *declared;
  } kinds[] = {
      {DEFINITION, "define $P void @s() { ret void }\n", "declare $P void @s()\n"},
      {VARIABLE, "@s = $P global i32 0\n", "@s = $P global i32\n"},
      {CONSTANT, "@s = $P constant i32 0\n", "@s = $P constant i32\n"},
      {ALIAS, OBJECTS "@s = $P alias i8, ptr @o\n", OBJECTS "@s = $P global i8\n"},
  };
  Trial t = {.box = *state, .rows = linkage_freedoms, .row_count = COUNT_OF(linkage_freedoms)};
  Arena *arena = &t.box->arena;
  for (size_t k = 0; k < COUNT_OF(kinds); k++) {
    const char *texts[COUNT_OF(linkages)];
    for (size_t i = 0; i < COUNT_OF(linkages); i++) {
      bool declared = strcmp(linkages[i], "declared") == 0;
      const char *form = declared || strcmp(linkages[i], "extern_weak") == 0 ? kinds[k].declared : kinds[k].defined;
      const char *word = declared ? "external" : strcmp(linkages[i], "external") == 0 ? "" : linkages[i];
      texts[i] = arena_printf(arena, USER "%s", expand(arena, form, "$P", word));
      if (!is_valid(arena, texts[i])) texts[i] = NULL;
    }
    for (size_t from = 0; from < COUNT_OF(linkages); from++)
      for (size_t to = 0; to < COUNT_OF(linkages); to++)
        if (from != to && texts[from] && texts[to])
          try_change(&t, arena, arena_printf(arena, "%s %s", linkages[from], linkages[to]), ALTER, kinds[k].place,
                     texts[from], texts[to]);
  }
  finish(&t, 300);
}

/* A field that a newer LLVM adds is found by printing what is left without the known ones. */
static void test_the_known_fields_are_all_that_llvm_prints(void **state) {
  static const char text[] = "$c = comdat any\n@plain = external global i8\ndeclare void @bare()\n"
                             "@full = weak dso_local protected dllexport thread_local(localexec) unnamed_addr "
                             "externally_initialized constant i32 1, "
                             "section \"s\", partition \"p\", comdat($c), align 8, code_model \"large\", "
                             "no_sanitize_address, !novel !{} \"a\"=\"b\"\n"
                             "define weak dso_local protected dllexport fastcc noundef i8 @rich(i8 signext %x) "
                             "unnamed_addr nounwind section \"s\" "
                             "partition \"p\" comdat($c) align 8 gc \"g\" prefix i8 1 prologue i8 2 personality ptr "
                             "@bare !novel !{} { ret i8 0 }\n";
  Sandbox *box = *state;
  IrModule *module = parse_module(box, text);
  static const char *const pairs[][2] = {{"plain", "full"}, {"bare", "rich"}};
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    assert_string_equal(take_text(&box->arena, native_unknown_fields(module_symbol_named(module, pairs[i][0])->value)),
                        take_text(&box->arena, native_unknown_fields(module_symbol_named(module, pairs[i][1])->value)));
  ir_module_free(module);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_attributes), SANDBOX_TEST(test_metadata),
      SANDBOX_TEST(test_bundles),    SANDBOX_TEST(test_fields),
      SANDBOX_TEST(test_linkage),    SANDBOX_TEST(test_the_known_fields_are_all_that_llvm_prints),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
