/* x86's intrinsics against the host's processor, for the extensions that it has. The cases come from the tables:
 * LLVM knows each intrinsic's signature, and which operands are immediates. */
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#include "support/util.h"
#include "tests/oracle/oracle.h"

/* The first row whose text is in the name gives the extension. */
static const char *const extensions[][2] = {{"vpmadd52", "avx512ifma"},
                                            {"vpdp", "avx512vnni"},
                                            {".qi.", "avx512vbmi"},
                                            {"avx512.ktest", "avx512dq"},
                                            {"avx512.", "avx512bw"},
                                            {"pclmulqdq.512", "avx512vbmi2"},
                                            {"pclmulqdq.", "vpclmulqdq"},
                                            {"pclmulqdq", "pclmul"},
                                            {"avx2.", "avx2"},
                                            {".cmp.", "avx"},
                                            {"avx.", "avx"},
                                            {"bmi.", "bmi2"},
                                            {"sse4a.", "sse4a"},
                                            {"tbm.", "tbm"},
                                            {"sse4", "sse4.2"},
                                            {"ssse3.", "ssse3"},
                                            {"", "sse2"}};

static bool host_has(Arena *arena, const char *features, const char *name) {
  size_t i = 0;
  while (!strstr(name, extensions[i][0]))
    i++;
  return strstr(features, arena_printf(arena, "+%s,", extensions[i][1]));
}

static const char *owned(Arena *arena, char *message) {
  const char *text = arena_strdup(arena, message);
  LLVMDisposeMessage(message);
  return text;
}

/* AVX-512's floating point takes its rounding last: 4 is the current one, and 8 to 11 name one. */
static unsigned draw_immediate(const char *name, bool last, Random *random) {
  bool is_avx512_float = strstr(name, "avx512.") && !strstr(name, "pternlog");
  bool has_rounding = is_avx512_float && !strstr(name, ".128") && !strstr(name, ".256");
  if (has_rounding && last) return strstr(name, "vcvt") && random_below(random, 4) ? 8 + random_below(random, 4) : 4;
  return random_below(random, strstr(name, "round")                                               ? 16
                              : is_avx512_float || strstr(name, "sse4a") || strstr(name, ".cmp.") ? 32
                                                                                                  : 256);
}

/* A pointer operand gets a buffer, which a store's case returns. */
static void add_call(Oracle *o, const char *name, LLVMValueRef function, Random *random) {
  Arena *arena = &o->box->arena;
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  const char *signature = owned(arena, LLVMPrintTypeToString(LLVMGetReturnType(type)));
  bool immediates = false;
  for (unsigned k = 0; k < LLVMCountParams(function); k++) {
    const char *operand = owned(arena, LLVMPrintTypeToString(LLVMTypeOf(LLVMGetParam(function, k))));
    if (LLVMGetEnumAttributeAtIndex(function, k + 1, LLVMGetEnumAttributeKindForName("immarg", 6))) {
      operand = arena_printf(arena, "%s %u", operand, draw_immediate(name, k + 1 == LLVMCountParams(function), random));
      immediates = true;
    }
    signature =
        arena_printf(arena, "%s%s%s", signature, k ? ", " : "(", strcmp(operand, "ptr") ? operand : "ptr %buffer");
  }
  OracleCase c = oracle_call(o, name, arena_printf(arena, "%s)", signature));
  if (strstr(signature, "ptr")) {
    bool stores = !strcmp(c.result, "void");
    c.params = arena_printf(arena, "%s, <32 x i8> %%bytes", c.params);
    c.body = arena_printf(arena, "%%buffer = alloca <32 x i8>\n store <32 x i8> %%bytes, ptr %%buffer\n%s\n%s",
                          stores ? strstr(c.body, "call") : c.body, stores ? "%r = load <32 x i8>, ptr %buffer" : "");
    if (stores) c.result = "<32 x i8>";
  }
  oracle_add(o, c);
  if (immediates && random_below(random, 6)) add_call(o, name, function, random);
}

extern const Intrinsic x86_rounded_intrinsics[];

static void check_tables(Sandbox *box, bool rounded) {
  Oracle o = {.box = box, .inputs = rounded ? 20 : 40, .alike = rounded ? oracle_both_nan : NULL};
  Arena *arena = &o.box->arena;
  const char *features = arena_printf(arena, "%s,", owned(arena, LLVMGetHostCPUFeatures()));
  if (!strstr(features, "+sse2,")) skip();
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("signatures", context);
  Random random = {1};
  for (const IntrinsicFamily *family = intrinsic_families; family->name; family++)
    for (const Intrinsic *row = family->intrinsics; row->name; row++) {
      if (strncmp(row->name, "llvm.x86.", 9) != 0 || rounded != (family->intrinsics == x86_rounded_intrinsics))
        continue;
      if (strstr(row->name, ".rcp.") || strstr(row->name, ".rsqrt.")) continue; /* unknown functions */
      unsigned id = LLVMLookupIntrinsicID(row->name, strlen(row->name));
      if (!id) fail_msg("LLVM has no %s", row->name);
      if (!host_has(arena, features, row->name))
        print_message("the host cannot run %s\n", row->name);
      else if (LLVMIntrinsicIsOverloaded(id))
        oracle_add_calls(&o, "", row->name, "$T($T, $T, $M)", (Shape){16, 32, false}, 0);
      else
        add_call(&o, row->name, LLVMGetIntrinsicDeclaration(module, id, NULL, 0), &random);
    }
  LLVMContextDispose(context);
  oracle_check(&o);
}

static void exact_bits(void **state) { check_tables(*state, false); }
static void arithmetic(void **state) { check_tables(*state, true); }

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(exact_bits), SANDBOX_TEST(arithmetic)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
