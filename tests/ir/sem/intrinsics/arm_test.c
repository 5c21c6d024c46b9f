/* Arm's intrinsics against qemu, at every shape that has an instruction. */
#include "support/util.h"
#include "tests/oracle/oracle.h"

extern const Intrinsic neon_intrinsics[], neon_shift_intrinsics[], neon_float_intrinsics[], neon_memory_intrinsics[],
    arm_scalar_intrinsics[];

/* Sets of shapes: an element width, and the size of the register. */
enum { B = 8, H = 16, S = 32, D = 64, BHS = B | H | S, BHSD = BHS | D };
enum { SCALAR = 1, HALF = 64, FULL = 128, BOTH = HALF | FULL };

/* Which values $k takes. */
typedef enum { NO_COUNT, BELOW_WIDTH, UP_TO_WIDTH, BELOW_LANES } Count;

typedef struct {
  const char *aarch64, *arm; /* names */
  const char *signature;
  uint32_t widths, sizes;
  Count count;
} Group;

static const Group neon[] = {
    {"sqadd uqadd sqsub uqsub suqadd usqadd", "", "$T($T, $T)", BHSD, BOTH, NO_COUNT},
    {"sqadd uqadd sqsub uqsub suqadd usqadd sqshl uqshl sqrshl uqrshl", "", "$T($T, $T)", S | D, SCALAR, NO_COUNT},
    {"sqneg sqabs abs", "", "$T($T)", BHSD, BOTH, NO_COUNT},
    {"sqneg sqabs", "", "$T($T)", S | D, SCALAR, NO_COUNT},
    {"abs", "", "$T($T)", D, SCALAR, NO_COUNT},
    {"cls", "vcls vqneg vqabs vabs", "$T($T)", BHS, BOTH, NO_COUNT},
    {"sabd uabd smin umin smax umax", "vabds vabdu vmins vminu vmaxs vmaxu", "$T($T, $T)", BHS, BOTH, NO_COUNT},
    {"shadd uhadd srhadd urhadd shsub uhsub", "vhadds vhaddu vrhadds vrhaddu vhsubs vhsubu", "$T($T, $T)", BHS, BOTH,
     NO_COUNT},
    {"", "vbsl", "$T($T, $T, $T)", BHSD, BOTH, NO_COUNT},
    {"urecpe ursqrte", "vrecpe vrsqrte", "$T($T)", S, BOTH, NO_COUNT},
    {"addhn raddhn subhn rsubhn", "vraddhn vrsubhn", "$T($W, $W)", BHS, HALF, NO_COUNT},
    {"sqxtn uqxtn sqxtun", "vqmovns vqmovnu vqmovnsu", "$T($W)", BHS, HALF, NO_COUNT},
    {"scalar.sqxtn scalar.uqxtn scalar.sqxtun", "", "$T($W)", S, SCALAR, NO_COUNT},

    {"smull umull", "vmulls vmullu", "$W($T, $T)", BHS, HALF, NO_COUNT},
    {"pmul", "vmulp", "$T($T, $T)", B, BOTH, NO_COUNT},
    {"pmull", "vmullp", "$W($T, $T)", B, HALF, NO_COUNT},
    {"pmull64", "", "$T(i64, i64)", B, FULL, NO_COUNT},
    {"sqdmull", "vqdmull", "$W($T, $T)", H | S, HALF, NO_COUNT},
    {"sqdmulls.scalar", "", "$W($T, $T)", S, SCALAR, NO_COUNT},
    {"sqdmulh sqrdmulh", "vqdmulh vqrdmulh", "$T($T, $T)", H | S, BOTH, NO_COUNT},
    {"sqdmulh sqrdmulh", "", "$T($T, $T)", S, SCALAR, NO_COUNT},
    {"sqdmulh.lane sqrdmulh.lane", "", "$T($T, $T, i32 $k)", H | S, HALF, BELOW_LANES},
    {"sqdmulh.laneq sqrdmulh.laneq", "", "$T($T, $T, i32 $k)", H | S, FULL, BELOW_LANES},
    {"sqrdmlah sqrdmlsh", "vqrdmlah vqrdmlsh", "$T($T, $T, $T)", H | S, BOTH, NO_COUNT},
    {"sdot udot usdot", "sdot udot usdot", "$T($T, <8 x i8>, <8 x i8>)", S, HALF, NO_COUNT},
    {"sdot udot usdot smmla ummla usmmla", "sdot udot usdot smmla ummla usmmla", "$T($T, <16 x i8>, <16 x i8>)", S,
     FULL, NO_COUNT},

    {"addp sminp uminp smaxp umaxp", "vpadd vpmins vpminu vpmaxs vpmaxu", "$T($T, $T)", BHS, HALF, NO_COUNT},
    {"addp sminp uminp smaxp umaxp", "", "$T($T, $T)", BHS, FULL, NO_COUNT},
    {"saddlp uaddlp", "vpaddls vpaddlu", "$H($T)", BHS, BOTH, NO_COUNT},
    {"", "vpadals vpadalu", "$H($H, $T)", BHS, BOTH, NO_COUNT},
    {"saddv uaddv sminv uminv smaxv umaxv", "", "i32($T)", BHS, BOTH, NO_COUNT},
    {"saddv uaddv", "", "i64($T)", D, FULL, NO_COUNT},
    {"saddlv uaddlv", "", "i32($T)", B | H, BOTH, NO_COUNT},
    {"saddlv uaddlv", "", "i64($T)", S, BOTH, NO_COUNT},

    {"sshl ushl srshl urshl sqshl uqshl sqrshl uqrshl",
     "vshifts vshiftu vrshifts vrshiftu vqshifts vqshiftu vqrshifts vqrshiftu", "$T($T, $T)", BHSD, BOTH, NO_COUNT},
    {"sshl ushl srshl urshl", "", "$T($T, $T)", D, SCALAR, NO_COUNT},
    {"sqshlu", "vqshiftsu", "$T($T, $T $($k))", BHSD, BOTH, BELOW_WIDTH},
    {"sqshlu", "", "$T($T, $T $k)", S | D, SCALAR, BELOW_WIDTH},
    {"rshrn sqshrn uqshrn sqshrun sqrshrn uqrshrn sqrshrun", "", "$T($W, i32 $k)", BHS, HALF, UP_TO_WIDTH},
    {"sqshrn uqshrn sqshrun sqrshrn uqrshrn sqrshrun", "", "$T($W, i32 $k)", S, SCALAR, UP_TO_WIDTH},
    {"vsli", "", "$T($T, $T, i32 $k)", BHSD, BOTH, BELOW_WIDTH},
    {"vsri", "", "$T($T, $T, i32 $k)", BHSD, BOTH, UP_TO_WIDTH},
    {"", "vshiftins", "$T($T, $T, $T $($k))", BHSD, BOTH, BELOW_WIDTH},
    {"", "vshiftins", "$T($T, $T, $T $(-$k))", BHSD, BOTH, UP_TO_WIDTH},
};

static const Group floats[] = {
    {"fabd fmulx frecps fmin fmax fminnm fmaxnm", "vabds vrecps vmins vmaxs vminnm vmaxnm", "$F($F, $F)", H | S, FULL,
     NO_COUNT},
    {"fabd fmulx frecps fmin fmax fminnm fmaxnm faddp fminp fmaxp fminnmp fmaxnmp", "", "$F($F, $F)", D, FULL,
     NO_COUNT},
    {"faddp fminp fmaxp fminnmp fmaxnmp", "vpadd vpmins vpmaxs", "$F($F, $F)", H | S, HALF, NO_COUNT},
    {"fmulx frecps fmin fmax fminnm fmaxnm", "", "$F($F, $F)", S, SCALAR, NO_COUNT},
    {"facgt facge", "vacgt vacge", "$T($F, $F)", H | S, FULL, NO_COUNT},
    {"facgt facge", "", "$T($F, $F)", S | D, SCALAR, NO_COUNT},
    {"faddv fminv fmaxv fminnmv fmaxnmv", "", "float($F)", S, BOTH, NO_COUNT},
    {"fcvtas fcvtau fcvtns fcvtnu fcvtms fcvtmu fcvtps fcvtpu fcvtzs fcvtzu",
     "vcvtas vcvtau vcvtns vcvtnu vcvtms vcvtmu vcvtps vcvtpu", "$T($F)", H | S, FULL, NO_COUNT},
    {"fcvtas fcvtnu fcvtms fcvtpu fcvtzs fcvtzu", "", "i32($F)", H | S | D, SCALAR, NO_COUNT},
    {"fcvtau fcvtns fcvtmu fcvtps fcvtzs fcvtzu", "", "i64($F)", S | D, SCALAR, NO_COUNT},
    {"vcvtfp2fxs vcvtfp2fxu", "vcvtfp2fxs vcvtfp2fxu", "$T($F, i32 $k)", H | S, FULL, UP_TO_WIDTH},
    {"vcvtfxs2fp vcvtfxu2fp", "vcvtfxs2fp vcvtfxu2fp", "$F($T, i32 $k)", S, FULL, UP_TO_WIDTH},
    {"vcvtfxs2fp vcvtfxu2fp", "", "$F($T, i32 $k)", D, FULL, UP_TO_WIDTH},
};

static const Group others[] = {
    {"crc32b crc32h crc32w crc32cb crc32ch crc32cw", "crc32b crc32h crc32w crc32cb crc32ch crc32cw qadd qsub",
     "$T($T, $T)", S, SCALAR, NO_COUNT},
    {"crc32x crc32cx", "", "i32(i32, $T)", D, SCALAR, NO_COUNT},
    {"cls", "cls", "i32($T)", S, SCALAR, NO_COUNT},
    {"cls64", "cls64", "i32($T)", D, SCALAR, NO_COUNT},
    {"sdiv udiv", "", "$T($T, $T)", S | D, SCALAR, NO_COUNT},
    {"", "ssat", "$T($T, i32 $k)", S, SCALAR, UP_TO_WIDTH},
    {"", "usat", "$T($T, i32 $k)", S, SCALAR, BELOW_WIDTH},
    {"crypto.eor3s crypto.eor3u crypto.bcaxs crypto.bcaxu", "", "$T($T, $T, $T)", B | D, FULL, NO_COUNT},
    {"crypto.rax1", "", "$T($T, $T)", D, FULL, NO_COUNT},
    {"crypto.xar", "", "$T($T, $T, i64 $k)", D, FULL, BELOW_WIDTH},
};

static bool is_a32(const Oracle *o) { return o->target == ORACLE_ARM || o->target == ORACLE_ARM_BE; }
static const char *neon_prefix(const Oracle *o) { return is_a32(o) ? "llvm.arm.neon." : "llvm.aarch64.neon."; }

/* A count takes both ends of its range and a value between them. */
static void add_counts(Oracle *o, const char *prefix, const char *names, const char *signature, Shape shape,
                       Count count) {
  int64_t low = count == UP_TO_WIDTH, high = low + (count == BELOW_LANES ? shape.lanes : shape.bits) - 1;
  int64_t counts[] = {low, high, (low + high) / 3 + 1};
  for (size_t i = 0; i < (count == NO_COUNT ? 1 : COUNT_OF(counts)); i++)
    oracle_add_calls(o, prefix, names, signature, shape, counts[i]);
}

static void add_groups(Oracle *o, const char *prefix, const Group *groups, size_t count) {
  static const uint32_t sizes[] = {SCALAR, HALF, FULL};
  for (const Group *g = groups; g < groups + count; g++)
    for (uint32_t bits = 8; bits <= 64; bits *= 2)
      for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if ((g->widths & bits) && (g->sizes & sizes[i]))
          add_counts(o, prefix, is_a32(o) ? g->arm : g->aarch64, g->signature, (Shape){sizes[i] / bits, bits, false},
                     g->count);
}

static const char *repeated(Oracle *o, const char *text, uint32_t count) {
  const char *list = text;
  while (--count)
    list = arena_printf(&o->box->arena, "%s, %s", list, text);
  return list;
}

static void add_tables(Oracle *o, Shape shape) {
  Arena *arena = &o->box->arena;
  for (uint32_t n = 1; n <= 4; n++) {
    const char *prefix = is_a32(o) ? "llvm.arm.neon.vtb" : "llvm.aarch64.neon.tb";
    const char *table = repeated(o, is_a32(o) ? "<8 x i8>" : "<16 x i8>", n);
    oracle_add_calls(o, prefix, arena_printf(arena, "l%u", n), arena_printf(arena, "$T(%s, $T)", table), shape, 0);
    oracle_add_calls(o, prefix, arena_printf(arena, "x%u", n), arena_printf(arena, "$T($T, %s, $T)", table), shape, 0);
  }
}

/* `call` works on a buffer of 64 bytes, which a store's case returns. */
static void add_access(Oracle *o, Shape shape, const char *result, const char *name, const char *operands) {
  Arena *arena = &o->box->arena;
  const char *call = result ? arena_printf(arena, "%%r = call %s @%s%s(%s)", result, neon_prefix(o), name, operands)
                            : arena_printf(arena, "call void @%s%s(%s)\n %%r = load <64 x i8>, ptr %%buffer",
                                           neon_prefix(o), name, operands);
  OracleCase c = {.result = result ? result : "<64 x i8>", .params = "<64 x i8> %bytes, $T %a, $T %b, $T %c, $T %d"};
  c.body = arena_printf(arena, "%%buffer = alloca <64 x i8>\n store <64 x i8> %%bytes, ptr %%buffer\n%s", call);
  oracle_add_shaped(o, c, shape, shape.lanes - 1);
}

static void add_structures(Oracle *o, Shape shape) {
  static const char *const forms[][3] = {
      {"%s1x%u", "v%s1x%u", ""}, {"%s%u", "v%s%u", "align"}, {"%s%ulane", "v%s%ulane", "lane"}};
  Arena *arena = &o->box->arena;
  bool a32 = is_a32(o);
  for (uint32_t n = 2; n <= 4; n++) {
    const char *result = arena_printf(arena, "{%s}", repeated(o, "$T", n));
    const char *vectors = arena_strndup(arena, "$T %a, $T %b, $T %c, $T %d", 7 * n - 2);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
      bool lane = !strcmp(forms[i][2], "lane");
      const char *tail = lane ? ", i32 $k, i32 1" : *forms[i][2] ? ", i32 8" : "";
      const char *all = a32 ? arena_printf(arena, "ptr %%buffer, %s%s", vectors, tail)
                            : arena_printf(arena, "%s%s, ptr %%buffer", vectors, lane ? ", i64 $k" : "");
      const char *address = arena_printf(arena, "ptr %%buffer%s", a32 ? tail : "");
      add_access(o, shape, result, arena_printf(arena, forms[i][a32], "ld", n), lane ? all : address);
      add_access(o, shape, NULL, arena_printf(arena, forms[i][a32], "st", n), all);
    }
    add_access(o, shape, result, arena_printf(arena, a32 ? "vld%udup" : "ld%ur", n),
               a32 ? "ptr %buffer, i32 1" : "ptr %buffer");
  }
  if (!a32) return;
  add_access(o, shape, "$T", "vld1", "ptr %buffer, i32 8");
  add_access(o, shape, NULL, "vst1", "ptr %buffer, $T %a, i32 8");
}

static void check_neon(Sandbox *box, OracleTarget target) {
  Oracle o = {.box = box, .target = target};
  o.uncompilable = "llvm.arm.mve.vctp8 llvm.arm.mve.vctp16 llvm.arm.mve.vctp32 llvm.arm.mve.vctp64 ";
  const char *prefix = is_a32(&o) ? "llvm.arm." : "llvm.aarch64.";
  add_groups(&o, neon_prefix(&o), neon, COUNT_OF(neon));
  add_groups(&o, neon_prefix(&o), floats, COUNT_OF(floats));
  if (!is_a32(&o)) oracle_add_calls(&o, prefix, "sisd.fabd", "double(double, double)", (Shape){0}, 0);
  add_groups(&o, prefix, others, COUNT_OF(others));
  add_tables(&o, (Shape){8, 8, false});
  if (!is_a32(&o)) add_tables(&o, (Shape){16, 8, false});
  for (uint32_t bits = 16; is_a32(&o) && bits <= 64; bits *= 2)
    for (int64_t k = 1; k <= bits / 2; k += k == 1 ? 2 : bits / 2 - 3)
      oracle_add_calls(&o, neon_prefix(&o), "vrshiftn vqshiftns vqshiftnu vqshiftnsu vqrshiftns vqrshiftnu vqrshiftnsu",
                       "$N($T, $T $(-$k))", (Shape){128 / bits, bits, false}, k);
  oracle_assert_covers(&o, neon_intrinsics, prefix);
  oracle_assert_covers(&o, neon_shift_intrinsics, prefix);
  oracle_assert_covers(&o, neon_float_intrinsics, prefix);
  o.only_exact = true;
  oracle_assert_covers(&o, arm_scalar_intrinsics, prefix);
  oracle_check(&o);
}

static void aarch64_neon(void **state) { check_neon(*state, ORACLE_AARCH64); }
static void a32_neon(void **state) { check_neon(*state, ORACLE_ARM); }

static void structures(void **state) {
  for (OracleTarget target = ORACLE_AARCH64; target <= ORACLE_ARM_BE; target++) {
    Oracle o = {.box = *state, .target = target, .inputs = 12};
    add_structures(&o, (Shape){8, 8, false});
    add_structures(&o, (Shape){4, 32, false});
    oracle_assert_covers(&o, neon_memory_intrinsics, neon_prefix(&o));
    oracle_check(&o);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(aarch64_neon), SANDBOX_TEST(a32_neon), SANDBOX_TEST(structures)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
