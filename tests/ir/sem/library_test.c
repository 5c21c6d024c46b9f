/* The models of the C library against the host's. */
#include "support/util.h"
#include "tests/oracle/oracle.h"

/* The scans of %p go to the end of its small block, and those of %q stop after a few iterations.
 * A call has the strings %p and %q of up to 7 characters, with room after them; the character %c; and the count %n,
 * below 8. It is judged by its result and by all that the buffers then hold. */
static const char before[] =
    "%p = alloca [32 x i8], align 8\n %q = alloca [64 x i8], align 8\n"
    "store <32 x i8> splat (i8 7), ptr %p, align 1\n store <32 x i8> splat (i8 9), ptr %q, align 1\n"
    "%x = insertelement <8 x i8> %a, i8 0, i32 7\n store <8 x i8> %x, ptr %p\n"
    "%y = insertelement <8 x i8> %b, i8 0, i32 7\n store <8 x i8> %y, ptr %q\n"
    "%n = zext i3 %count to i64\n %c = sext i8 %character to i32\n"
    "%p2 = getelementptr i8, ptr %p, i64 2\n";
static const char after[] =
    "%text = load <32 x i8>, ptr %p, align 1\n %some = insertvalue {<32 x i8>, i64} poison, <32 x i8> %text, 0\n"
    "%r = insertvalue {<32 x i8>, i64} %some, i64 %v, 1";

typedef struct {
  const char *type, *convert;
} Result;

static const Result size = {"i64", "%v = add i64 %call, 0"}, integer = {"i32", "%v = sext i32 %call to i64"},
                    order = {"i32", "%v = call i64 @llvm.scmp(i32 %call, i32 0)"},
                    truth = {"i32", "%true = icmp ne i32 %call, 0\n %v = zext i1 %true to i64"},
                    pointer = {"ptr", "%null = icmp eq ptr %call, null\n"
                                      "%from = select i1 %null, ptr %p, ptr %call\n store i8 33, ptr %from\n"
                                      "%v = select i1 %null, i64 -1, i64 0"};

static const struct {
  const Result *result;
  const char *names, *parameters, *arguments;
} calls[] = {
    {&pointer, "memcpy mempcpy memmove", "ptr, ptr, i64", "ptr %p, ptr %q, i64 %n"},
    {&pointer, "memmove", "ptr, ptr, i64", "ptr %p2, ptr %p, i64 %n"},
    {&pointer, "memccpy", "ptr, ptr, i32, i64", "ptr %p, ptr %q, i32 %c, i64 %n"},
    {&pointer, "memset memchr memrchr", "ptr, i32, i64", "ptr %p, i32 %c, i64 %n"},
    {&order, "memcmp strncmp", "ptr, ptr, i64", "ptr %p, ptr %q, i64 %n"},
    {&truth, "bcmp", "ptr, ptr, i64", "ptr %p, ptr %q, i64 %n"},
    {&size, "strlen", "ptr", "ptr %p"},
    {&size, "strlen", "ptr", "ptr %q"},
    {&size, "strnlen", "ptr, i64", "ptr %p, i64 %n"},
    {&pointer, "strcpy stpcpy strcat strpbrk strstr", "ptr, ptr", "ptr %p, ptr %q"},
    {&pointer, "strncpy stpncpy strncat", "ptr, ptr, i64", "ptr %p, ptr %q, i64 %n"},
    {&order, "strcmp", "ptr, ptr", "ptr %p, ptr %q"},
    {&pointer, "strchr strrchr", "ptr, i32", "ptr %p, i32 %c"},
    {&size, "strspn strcspn", "ptr, ptr", "ptr %p, ptr %q"},
    {&pointer, "__memcpy_chk __mempcpy_chk __memmove_chk __strncpy_chk __stpncpy_chk __strncat_chk",
     "ptr, ptr, i64, i64", "ptr %p, ptr %q, i64 %n, i64 15"},
    {&pointer, "__strcpy_chk __stpcpy_chk __strcat_chk", "ptr, ptr, i64", "ptr %p, ptr %q, i64 15"},
    {&integer, "abs ffs toascii", "i32", "i32 %c"},
    {&truth, "isdigit isascii", "i32", "i32 %c"},
    {&integer, "sprintf", "ptr, ptr, ...", "ptr %p, ptr @format, i32 %c, ptr %q"},
    {&integer, "snprintf", "ptr, i64, ptr, ...", "ptr %p, i64 %n, ptr @format, i32 %c, ptr %q"},
    {&integer, "atoi", "ptr", "ptr @decimal"},
    {&size, "strtol strtoul", "ptr, ptr, i32", "ptr @decimal, ptr null, i32 0"},
    {&size, "strtol strtoul", "ptr, ptr, i32", "ptr @hexadecimal, ptr null, i32 0"},
    {&size, "strtol strtoul", "ptr, ptr, i32", "ptr @hexadecimal, ptr null, i32 36"},
};

/* Few letters, so that strings agree now and then, and one that is negative as a char. */
static Term draw(Smt *s, Random *random, const Type *lane) {
  static const uint8_t letters[] = {0, 'a', 'a', 'a', 'a', '5', '5', 0xe9};
  return smt_const(s, lane->bits,
                   lane->bits == 8 ? letters[random_below(random, COUNT_OF(letters))] : random_next(random));
}

static void functions(void **state) {
  Oracle o = {.box = *state, .inputs = 200, .draw = draw};
  Arena *arena = &o.box->arena;
  o.declarations = "@format = constant [8 x i8] c\"%%%c-%s\\00\"\n@decimal = constant [7 x i8] c\" -0170\\00\"\n"
                   "@hexadecimal = constant [6 x i8] c\"+0xfE\\00\"\n";
  for (size_t i = 0; i < COUNT_OF(calls); i++)
    for (char *names = arena_strdup(arena, calls[i].names); names;) {
      const char *name = strsep(&names, " "), *type = calls[i].result->type;
      const char *declaration = arena_printf(arena, "declare %s @%s(%s)\n", type, name, calls[i].parameters);
      if (!strstr(o.declarations, declaration))
        o.declarations = arena_printf(arena, "%s%s", o.declarations, declaration);
      const char *body = arena_printf(arena, "%s%%call = call %s (%s) @%s(%s)\n%s\n%s", before, type,
                                      calls[i].parameters, name, calls[i].arguments, calls[i].result->convert, after);
      oracle_add(&o, (OracleCase){.result = "{<32 x i8>, i64}",
                                  .params = "<8 x i8> %a, <8 x i8> %b, i8 %character, i3 %count",
                                  .body = body});
    }
  oracle_check(&o);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(functions)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
