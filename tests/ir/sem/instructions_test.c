/* The integer and vector instructions against lli, and those that depend on byte order against a big-endian qemu too.
 * The real program works out poison and UB by other means than ours: mostly by computing in twice the width. */
#include "support/util.h"
#include "tests/oracle/oracle.h"

static const Shape shapes[] = {{0, 1, false},  {0, 5, false},  {0, 8, false}, {0, 32, false},
                               {0, 64, false}, {0, 65, false}, {3, 7, false}, {4, 16, false}};

#define DIFFERS_WIDE(ext, op)                                                                                          \
  "%x = " ext " $T %a to $W\n %y = " ext " $T %b to $W\n %z = " op " $W %x, %y\n"                                      \
  "%plain = " op " $T %a, %b\n %back = " ext " $T %plain to $W\n %p = icmp ne $W %z, %back"
#define TOO_FAR "%p = icmp uge $T %b, $($w)"
#define NOT_UNDONE(there, back)                                                                                        \
  "%far = icmp uge $T %b, $($w)\n %by = select $M %far, $T $(0), $T %b\n %x = " there " $T %a, %by\n"                  \
  "%y = " back " $T %x, %by\n %lost = icmp ne $T %y, %a\n %p = or $M %far, %lost"
#define REMAINDER(op) "%x = " op " $T %a, %b\n %p = icmp ne $T %x, $(0)"
#define BY_ZERO "%bad = icmp eq $T %b, $(0)\n"
#define SIGNED_TRAP                                                                                                    \
  "%zero = icmp eq $T %b, $(0)\n %minus = icmp eq $T %b, $(-1)\n %neg = sub $T $(0), %a\n"                             \
  "%both = and $T %a, %neg\n %min = icmp slt $T %both, $(0)\n %over = and $M %minus, %min\n %bad = or $M %zero, "      \
  "%over\n"

static const struct {
  const char *name, *poison, *ub;
} binaries[] = {
    {"add", NULL, NULL},
    {"add nsw", DIFFERS_WIDE("sext", "add"), NULL},
    {"add nuw", DIFFERS_WIDE("zext", "add"), NULL},
    {"sub", NULL, NULL},
    {"sub nsw", DIFFERS_WIDE("sext", "sub"), NULL},
    {"sub nuw", DIFFERS_WIDE("zext", "sub"), NULL},
    {"mul", NULL, NULL},
    {"mul nsw", DIFFERS_WIDE("sext", "mul"), NULL},
    {"mul nuw", DIFFERS_WIDE("zext", "mul"), NULL},
    {"udiv", NULL, BY_ZERO},
    {"udiv exact", REMAINDER("urem"), BY_ZERO},
    {"urem", NULL, BY_ZERO},
    {"sdiv", NULL, SIGNED_TRAP},
    {"sdiv exact", REMAINDER("srem"), SIGNED_TRAP},
    {"srem", NULL, SIGNED_TRAP},
    {"shl", TOO_FAR, NULL},
    {"shl nuw", NOT_UNDONE("shl", "lshr"), NULL},
    {"shl nsw", NOT_UNDONE("shl", "ashr"), NULL},
    {"lshr", TOO_FAR, NULL},
    {"lshr exact", NOT_UNDONE("lshr", "shl"), NULL},
    {"ashr", TOO_FAR, NULL},
    {"ashr exact", NOT_UNDONE("ashr", "shl"), NULL},
    {"and", NULL, NULL},
    {"or", NULL, NULL},
    {"or disjoint", "%x = and $T %a, %b\n %p = icmp ne $T %x, $(0)", NULL},
    {"xor", NULL, NULL},
};

static void arithmetic(void **state) {
  Oracle o = {.box = *state, .inputs = 128};
  Arena *arena = &o.box->arena;
  for (const Shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++)
    for (size_t i = 0; i < COUNT_OF(binaries); i++) {
      const char *any = shape->lanes ? "%u = call i1 @llvm.vector.reduce.or($M %bad)" : "%u = or i1 %bad, false";
      OracleCase c = {.result = "$T", .params = "$T %a, $T %b", .poison = binaries[i].poison};
      c.body = arena_printf(arena, "%%r = %s $T %%a, %%b", binaries[i].name);
      if (binaries[i].ub) c.ub = arena_printf(arena, "%s%s", binaries[i].ub, any);
      oracle_add_shaped(&o, c, *shape, 0);
    }
  oracle_check(&o);
}

static void comparisons(void **state) {
  static const char *const predicates[] = {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
  Oracle o = {.box = *state};
  for (const Shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++)
    for (size_t i = 0; i < 2 * COUNT_OF(predicates); i++) {
      OracleCase c = {.result = "$M", .params = "$T %a, $T %b"};
      c.body = arena_printf(&o.box->arena, "%%r = icmp %s%s $T %%a, %%b", i % 2 ? "samesign " : "", predicates[i / 2]);
      if (i % 2) c.poison = "%x = xor $T %a, %b\n %p = icmp slt $T %x, $(0)";
      oracle_add_shaped(&o, c, *shape, 0);
    }
  oracle_check(&o);
}

#define LOSES(ext) "%x = trunc $W %a to $T\n %y = " ext " $T %x to $W\n %p = icmp ne $W %y, %a"

static void casts_and_selects(void **state) {
  static const OracleCase cases[] = {
      {.result = "$W", .params = "$T %a", .body = "%r = zext $T %a to $W"},
      {.result = "$W", .params = "$T %a", .body = "%r = zext nneg $T %a to $W", .poison = "%p = icmp slt $T %a, $(0)"},
      {.result = "$W", .params = "$T %a", .body = "%r = sext $T %a to $W"},
      {.result = "$T", .params = "$W %a", .body = "%r = trunc $W %a to $T"},
      {.result = "$T", .params = "$W %a", .body = "%r = trunc nuw $W %a to $T", .poison = LOSES("zext")},
      {.result = "$T", .params = "$W %a", .body = "%r = trunc nsw $W %a to $T", .poison = LOSES("sext")},
      {.result = "$T", .params = "$T %a", .body = "%r = freeze $T %a"},
      {.result = "$T", .params = "$M %c, $T %a, $T %b", .body = "%r = select $M %c, $T %a, $T %b"},
      {.result = "$T", .params = "i1 %c, $T %a, $T %b", .body = "%r = select i1 %c, $T %a, $T %b"},
      {.result = "$T",
       .params = "$M %c, $T %a",
       .body = "%r = select $M %c, $T poison, $T %a",
       .poison = "%p = or $M %c, %c"},
      {.result = "{$T, $W}",
       .params = "$T %a, $W %b",
       .body = "%x = insertvalue {i8, [2 x $T], $W} zeroinitializer, $T %a, 1, 1\n"
               "%y = insertvalue {i8, [2 x $T], $W} %x, $W %b, 2\n %z = extractvalue {i8, [2 x $T], $W} %y, 1\n"
               "%e = extractvalue [2 x $T] %z, 1\n %f = extractvalue {i8, [2 x $T], $W} %y, 2\n"
               "%g = insertvalue {$T, $W} poison, $T %e, 0\n %r = insertvalue {$T, $W} %g, $W %f, 1"},
  };
  Oracle o = {.box = *state};
  for (const Shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++)
    for (size_t i = 0; i < COUNT_OF(cases); i++)
      oracle_add_shaped(&o, cases[i], *shape, 0);
  oracle_check(&o);
}

static void add_lane_moves(Oracle *o, Shape shape) {
  static const OracleCase cases[] = {
      {.result = "$E",
       .params = "$T %a, i3 %i",
       .body = "%r = extractelement $T %a, i3 %i",
       .poison = "%x = zext i3 %i to i8\n %p = icmp uge i8 %x, $n"},
      {.result = "$T",
       .params = "$T %a, $E %b, i3 %i",
       .body = "%r = insertelement $T %a, $E %b, i3 %i",
       .poison =
           "%x = zext i3 %i to i8\n %y = icmp uge i8 %x, $n\n %p = select i1 %y, $M splat (i1 1), $M splat (i1 0)"},
      {.result = "<5 x $E>",
       .params = "$T %a, $T %b",
       .body = "%r = shufflevector $T %a, $T %b, <5 x i32> <i32 $n, i32 1, i32 poison, i32 $k, i32 0>",
       .poison = "%p = or <5 x i1> <i1 0, i1 0, i1 1, i1 0, i1 0>, zeroinitializer"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    oracle_add_shaped(o, cases[i], shape, 2 * shape.lanes - 1);
}

/* Each type against each other of its size: by bitcast, and through memory. */
static void add_reinterpretations(Oracle *o) {
  static const char *const types[][6] = {
      {"i8", "<8 x i1>", "<4 x i2>", "<2 x i4>", "<1 x i8>", NULL},
      {"i64", "<8 x i8>", "<4 x i16>", "<2 x i32>", "<2 x float>", "double"},
      {"i128", "<16 x i8>", "<8 x i16>", "<2 x i64>", NULL, NULL},
      {"i48", "<3 x i16>", "<2 x i24>", "<6 x i8>", NULL, NULL},
  };
  Arena *arena = &o->box->arena;
  for (size_t size = 0; size < COUNT_OF(types); size++)
    for (size_t pair = 0; pair < 36; pair++) {
      const char *from = types[size][pair / 6], *to = types[size][pair % 6];
      if (!from || !to || from == to) continue;
      OracleCase c = {.result = to, .params = arena_printf(arena, "%s %%a", from)};
      c.body = arena_printf(arena, "%%r = bitcast %s %%a to %s", from, to);
      oracle_add(o, c);
      c.body =
          arena_printf(arena, "%%m = alloca i128, align 16\n store %s %%a, ptr %%m\n %%r = load %s, ptr %%m", from, to);
      oracle_add(o, c);
    }
}

static void check_vectors(Sandbox *box, OracleTarget target) {
  Oracle o = {.box = box, .target = target};
  add_lane_moves(&o, (Shape){4, 32, false});
  add_lane_moves(&o, (Shape){8, 8, false});
  add_lane_moves(&o, (Shape){3, 16, false});
  add_reinterpretations(&o);
  oracle_check(&o);
}

static void vectors(void **state) { check_vectors(*state, ORACLE_HOST); }
static void big_endian_vectors(void **state) { check_vectors(*state, ORACLE_AARCH64_BE); }

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(arithmetic), SANDBOX_TEST(comparisons),
                                     SANDBOX_TEST(casts_and_selects), SANDBOX_TEST(vectors),
                                     SANDBOX_TEST(big_endian_vectors)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
