/* The LangRef's integer and vector intrinsics against lli, and against qemu where vectors are scalable. */
#include "support/util.h"
#include "tests/oracle/oracle.h"

extern const Intrinsic integer_intrinsics[], vector_intrinsics[], masked_intrinsics[], predicated_intrinsics[];

#define LENGTH "%n = zext i3 %length to i32\n"
#define REDUCTIONS "add mul and or xor smin umin smax umax"

static void add_checked(Oracle *o, const char *name, const char *signature, const char *poison, Shape shape) {
  OracleCase c = oracle_call(o, name, signature);
  c.poison = poison;
  oracle_add_shaped(o, c, shape, 0);
}

static void add_fixed_point(Oracle *o, Shape shape, int64_t scale) {
  for (uint32_t i = 0; i < 8; i++) {
    const char *name =
        arena_printf(&o->box->arena, "llvm.%c%s.fix%s", "su"[i & 1], i & 2 ? "div" : "mul", i & 4 ? ".sat" : "");
    OracleCase c = oracle_call(o, name, "$T($T, $T, i32 $k)");
    /* A result that does not fit is UB, or not, by the rounding that we leave open; and the real division may trap. */
    c.trusting = !(i & 4);
    if (i & 2)
      c.ub = i & 4 ? "%u = icmp eq $T %b, 0"
                   : "%x = icmp eq $T %b, 0\n %y = icmp eq $T %b, -1\n %z = icmp slt $T %a, 0\n"
                     "%either = select i1 %x, i1 true, i1 %y\n %u = select i1 %z, i1 %either, i1 %x";
    oracle_add_shaped(o, c, shape, scale);
  }
}

static void integers(void **state) {
  static const Shape shapes[] = {{0, 1, false},  {0, 7, false},  {0, 8, false},   {0, 32, false},
                                 {0, 48, false}, {0, 64, false}, {0, 128, false}, {4, 16, false}};
  Oracle o = {.box = *state, .inputs = 96, .uncompilable = "llvm.ssa.copy "};
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    Shape shape = shapes[i];
    oracle_add_calls(&o, "llvm.", shape.bits % 16 ? "ctpop bitreverse" : "ctpop bitreverse bswap", "$T($T)", shape, 0);
    oracle_add_calls(&o, "llvm.", "abs ctlz cttz", "$T($T, i1 false)", shape, 0);
    add_checked(&o, "llvm.ctlz", "$T($T, i1 true)", "%p = icmp eq $T %a, $(0)", shape);
    add_checked(&o, "llvm.cttz", "$T($T, i1 true)", "%p = icmp eq $T %a, $(0)", shape);
    add_checked(&o, "llvm.abs", "$T($T, i1 true)",
                "%x = sub $T $(0), %a\n %y = and $T %x, %a\n %p = icmp slt $T %y, $(0)", shape);
    oracle_add_calls(&o, "llvm.", "smin umin smax umax sadd.sat uadd.sat ssub.sat usub.sat", "$T($T, $T)", shape, 0);
    if (shape.bits <= 32) oracle_add_calls(&o, "llvm.", "clmul", "$T($T, $T)", shape, 0);
    oracle_add_calls(&o, "llvm.", "scmp ucmp", "$W($T, $T)", shape, 0);
    oracle_add_calls(&o, "llvm.", "fshl fshr", "$T($T, $T, $T)", shape, 0);
    add_checked(&o, "llvm.sshl.sat", "$T($T, $T)", "%p = icmp uge $T %b, $($w)", shape);
    add_checked(&o, "llvm.ushl.sat", "$T($T, $T)", "%p = icmp uge $T %b, $($w)", shape);
    oracle_add_calls(&o, "llvm.",
                     "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow "
                     "smul.with.overflow umul.with.overflow",
                     "{$T, $M}($T, $T)", shape, 0);
  }
  for (int64_t scale = 0; scale < 8; scale++)
    add_fixed_point(&o, (Shape){0, scale % 2 ? 8 : 32, false}, scale);
  oracle_add_calls(&o, "llvm.vector.reduce.", REDUCTIONS, "$E($T)", (Shape){5, 8, false}, 0);
  oracle_add_calls(&o, "llvm.vector.reduce.", REDUCTIONS, "$E($T)", (Shape){4, 32, false}, 0);
  oracle_add_calls(&o, "llvm.", "expect", "i32(i32, i32 7)", shapes[0], 0);
  oracle_add_calls(&o, "llvm.", "expect.with.probability", "i32(i32, i32 7, double 0.5)", shapes[0], 0);
  oracle_assert_covers(&o, integer_intrinsics, "");
  oracle_check(&o);
}

static void add_interleavings(Oracle *o) {
  Arena *arena = &o->box->arena;
  const char *parts = "$T";
  for (int64_t factor = 2; factor <= 8; factor++) {
    parts = arena_printf(arena, "%s, $T", parts);
    if (factor & (factor - 1)) {
      o->uncompilable = arena_printf(arena, "%sllvm.vector.interleave%d llvm.vector.deinterleave%d ",
                                     factor > 3 ? o->uncompilable : "", (int)factor, (int)factor);
      continue;
    }
    const char *number = arena_printf(arena, "%d", (int)factor);
    oracle_add_calls(o, "llvm.vector.interleave", number, arena_printf(arena, "<vscale x $k x $E>(%s)", parts),
                     (Shape){4, 32, true}, 4 * factor);
    oracle_add_calls(o, "llvm.vector.deinterleave", number, arena_printf(arena, "{%s}(<vscale x $k x $E>)", parts),
                     (Shape){4, 32, true}, 4 * factor);
  }
}

static void vectors(void **state) {
  static const Shape shapes[] = {{8, 16, false}, {4, 32, false}, {4, 32, true}, {8, 16, true}};
  Oracle o = {.box = *state, .target = ORACLE_AARCH64};
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    Shape shape = shapes[i];
    oracle_add_calls(&o, "llvm.vector.", "reverse", "$T($T)", shape, 0);
    for (int64_t k = 1; k < 4; k += 2)
      oracle_add_calls(&o, "llvm.vector.splice.", "left right", "$T($T, $T, i32 $k)", shape, k);
    oracle_add_calls(&o, "llvm.vector.", "insert", "$T($T, <4 x $E>, i64 $k)", shape, shape.lanes - 4);
    oracle_add_calls(&o, "llvm.vector.", "extract", "<2 x $E>($T, i64 2)", shape, 0);
    oracle_add_calls(&o, "llvm.", "stepvector", "$T()", shape, 0);
    oracle_add_calls(&o, "llvm.", "get.active.lane.mask", "$M(i32, i32)", shape, 0);
    /* With SVE, LLVM 22's code for these two reads past the lanes of a fixed vector. */
    if (shape.scalable) {
      oracle_add_calls(&o, "llvm.experimental.", "cttz.elts", "i32($M, i1 false)", shape, 0);
      oracle_add_calls(&o, "llvm.experimental.vector.", "extract.last.active", "$E($T, $M, $E)", shape, 0);
    }
    oracle_add_calls(&o, "llvm.experimental.vector.", "match", "$M($T, <4 x $E>, $M)", shape, 0);
    if (shape.bits == 32) oracle_add_calls(&o, "llvm.experimental.vector.", "compress", "$T($T, $M, $T)", shape, 0);
  }
  oracle_add_calls(&o, "llvm.vector.", "insert", "<vscale x 8 x $E>(<vscale x 8 x $E>, $T, i64 4)", shapes[2], 0);
  oracle_add_calls(&o, "llvm.vector.", "extract", "$T(<vscale x 8 x $E>, i64 4)", shapes[2], 0);
  oracle_add_calls(&o, "llvm.", "vscale", "i64()", shapes[0], 0);
  add_interleavings(&o);
  oracle_assert_covers(&o, vector_intrinsics, "");
  oracle_check(&o);
}

/* The access works on a buffer that holds %a. %q has addresses in it, some of them equal. */
static void add_access(Oracle *o, Shape shape, const char *access, const char *ub) {
  const char *body = arena_printf(&o->box->arena,
                                  "%%buffer = alloca $T\n store $T %%a, ptr %%buffer\n %%i = urem $T %%c, $($n)\n"
                                  "%%q = getelementptr $E, ptr %%buffer, $T %%i\n%s%s\n%s",
                                  LENGTH, access, access[0] == '%' ? "" : "%r = load $T, ptr %buffer");
  OracleCase c = {.result = "$T", .params = "$T %a, $T %b, $T %c, $M %m, i3 %length", .body = body};
  c.trusting = ub && access[0] == '%';
  c.ub = ub;
  oracle_add_shaped(o, c, shape, 0);
}

static void masked_accesses(void **state) {
  static const char *const accesses[] = {
      "%r = call $T @llvm.masked.load(ptr align 2 %buffer, $M %m, $T %b)",
      "%r = call $T @llvm.masked.gather(<$n x ptr> align 2 %q, $M %m, $T %b)",
      "%r = call $T @llvm.masked.expandload(ptr %buffer, $M %m, $T %b)",
      "call void @llvm.masked.store($T %b, ptr align 2 %buffer, $M %m)",
      "call void @llvm.masked.scatter($T %b, <$n x ptr> align 2 %q, $M %m)",
      "call void @llvm.masked.compressstore($T %b, ptr %buffer, $M %m)",
  };
  Oracle o = {.box = *state};
  for (size_t i = 0; i < COUNT_OF(accesses); i++) {
    add_access(&o, (Shape){8, 16, false}, accesses[i], NULL);
    add_access(&o, (Shape){4, 64, false}, accesses[i], NULL);
  }
  oracle_assert_covers(&o, masked_intrinsics, "");
  oracle_check(&o);
}

#define TOO_LONG "%u = icmp ugt i3 %length, 4"
#define DISABLED                                                                                                       \
  "%one = insertelement <4 x i32> poison, i32 %n, i32 0\n"                                                             \
  "%all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer\n"                                 \
  "%past = icmp uge <4 x i32> <i32 0, i32 1, i32 2, i32 3>, %all\n %off = xor $M %m, splat (i1 1)\n"                   \
  "%p = or $M %past, %off"

/* %amount is in range for a shift, and %divisor is safe. */
static void add_predicated(Oracle *o, const char *names, const char *result, const char *operands, const char *poison) {
  for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] == ' ')) {
    const char *body = arena_printf(&o->box->arena,
                                    "%s%%amount = and $T %%b, $(15)\n %%divisor = add $T %%amount, $(1)\n"
                                    "%%r = call %s @llvm.vp.%.*s(%s, i32 %%n)",
                                    LENGTH, result, (int)length, names, operands);
    OracleCase c = {result, "$T %a, $T %b, $T %c, $E %e, $M %m, i3 %length", body, poison, TOO_LONG, false};
    oracle_add_shaped(o, c, (Shape){4, 32, false}, 0);
  }
}

static void predicated(void **state) {
  static const char *const predicates[] = {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
  static const char *const accesses[] = {
      "%r = call $T @llvm.vp.load(ptr align 4 %buffer, $M %m, i32 %n)",
      "%r = call $T @llvm.vp.gather(<4 x ptr> align 4 %q, $M %m, i32 %n)",
      "call void @llvm.vp.store($T %b, ptr align 4 %buffer, $M %m, i32 %n)",
      "call void @llvm.vp.scatter($T %b, <4 x ptr> align 4 %q, $M %m, i32 %n)",
  };
  Oracle o = {.box = *state};
  Arena *arena = &o.box->arena;
  add_predicated(&o, "add sub mul and or xor smin umin smax umax sadd.sat uadd.sat ssub.sat usub.sat", "$T",
                 "$T %a, $T %b, $M %m", DISABLED);
  add_predicated(&o, "sdiv udiv srem urem", "$T", "$T %a, $T %divisor, $M %m", DISABLED);
  add_predicated(&o, "shl lshr ashr", "$T", "$T %a, $T %amount, $M %m", DISABLED);
  add_predicated(&o, "fshl fshr", "$T", "$T %a, $T %b, $T %c, $M %m", DISABLED);
  add_predicated(&o, "ctpop bswap bitreverse", "$T", "$T %a, $M %m", DISABLED);
  add_predicated(&o, "abs ctlz cttz", "$T", "$T %a, i1 false, $M %m", DISABLED);
  add_predicated(&o, "zext sext", "$W", "$T %a, $M %m", DISABLED);
  add_predicated(&o, "trunc", "$N", "$T %a, $M %m", DISABLED);
  add_predicated(&o, "select", "$T", "$M %m, $T %a, $T %b", NULL);
  /* A pivot past the end may or may not be UB. */
  oracle_add_shaped(&o,
                    (OracleCase){"$T", "$T %a, $T %b, $M %m, i8 %k",
                                 .body = "%wide = zext i8 %k to i32\n%pivot = urem i32 %wide, 5\n"
                                         "%r = call $T @llvm.vp.merge($M %m, $T %a, $T %b, i32 %pivot)"},
                    (Shape){4, 32, false}, 0);
  add_predicated(
      &o, "reduce.add reduce.mul reduce.and reduce.or reduce.xor reduce.smin reduce.umin reduce.smax reduce.umax", "$E",
      "$E %e, $T %a, $M %m", NULL);
  for (size_t i = 0; i < COUNT_OF(predicates); i++)
    add_predicated(&o, "icmp", "$M", arena_printf(arena, "$T %%a, $T %%b, metadata !\"%s\", $M %%m", predicates[i]),
                   DISABLED);
  for (size_t i = 0; i < COUNT_OF(accesses); i++)
    add_access(&o, (Shape){4, 32, false}, accesses[i], TOO_LONG);
  oracle_assert_covers(&o, predicated_intrinsics, "");
  oracle_check(&o);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(integers), SANDBOX_TEST(vectors), SANDBOX_TEST(masked_accesses),
                                     SANDBOX_TEST(predicated)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
