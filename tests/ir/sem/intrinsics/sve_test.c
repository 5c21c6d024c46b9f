/* SVE's intrinsics against qemu. */
#include "support/util.h"
#include "tests/oracle/oracle.h"

extern const Intrinsic sve_intrinsics[], sve_across_intrinsics[], sve_float_intrinsics[], sve_move_intrinsics[];

static const char prefix[] = "llvm.aarch64.sve.";

/* Element widths. */
enum { B = 8, H = 16, S = 32, D = 64 };

typedef struct {
  const char *names, *signature;
  uint32_t widths;
} Group;

static Shape full(uint32_t bits) { return (Shape){128 / bits, bits, true}; }

static void add_groups(Oracle *o, const Group *groups, size_t count) {
  for (const Group *g = groups; g < groups + count; g++)
    for (uint32_t bits = 8; bits <= 64; bits *= 2)
      if (g->widths & bits) oracle_add_calls(o, prefix, g->names, g->signature, full(bits), 0);
}

static void integers(void **state) {
  static const Group groups[] = {
      {"add sub subr mul smulh umulh smin umin smax umax sabd uabd and orr eor bic lsl lsr asr sel", "$T($M, $T, $T)",
       H | D},
      {"add.u sub.u mul.u smulh.u umulh.u smin.u umin.u smax.u umax.u sabd.u uabd.u and.u orr.u eor.u bic.u lsl.u "
       "lsr.u "
       "asr.u sdiv.u udiv.u sdiv udiv sdivr udivr",
       "$T($M, $T, $T)", S},
      {"sqadd uqadd sqsub uqsub sqsubr uqsubr shadd uhadd srhadd urhadd shsub uhsub shsubr uhsubr sqsub.u uqsub.u "
       "shsub.u uhsub.u",
       "$T($M, $T, $T)", H},
      {"srshl urshl sqshl uqshl sqrshl uqrshl", "$T($M, $T, $T)", B | H | D},
      {"srshl.u urshl.u sqshl.u uqshl.u sqrshl.u uqrshl.u", "$T($M, $T, $T)", S},
      {"lsl.wide lsr.wide asr.wide", "$T($M, $T, <vscale x 2 x i64>)", H},
      {"cmpeq.wide cmpne.wide cmpgt.wide cmpge.wide cmplt.wide cmple.wide cmphi.wide cmphs.wide cmplo.wide cmpls.wide",
       "$M($M, $T, <vscale x 2 x i64>)", H},
      {"mla mls mad msb mla.u mls.u", "$T($M, $T, $T, $T)", S},
      {"sqneg sqabs revb neg abs not clz cls cnt rbit uxtb sxtb", "$T($T, $M, $T)", H | D},
      {"uxth sxth uxtw sxtw", "$T($T, $M, $T)", D},
      {"cmpeq cmpne cmpgt cmpge cmphi cmphs", "$M($M, $T, $T)", S},
      {"dup", "$T($T, $M, $E)", S},
      {"dup.x", "$T($E)", S},
      {"index", "$T($E, $E)", H},
      {"lasta lastb andv orv eorv sminv uminv smaxv umaxv", "$E($M, $T)", B | S},
      {"clasta.n clastb.n", "$E($M, $E, $T)", S},
      {"saddv uaddv", "i64($M, $T)", B | S},
      {"cntp", "i64($M, $M)", S},
      {"and.z nand.z orr.z nor.z eor.z bic.z orn.z", "$M($M, $M, $M)", B},
      {"brka.z brkb.z", "$M($M, $M)", B},
      {"ptest.any ptest.first ptest.last", "i1($M, $M)", B | D},
      {"whilelo whilelt", "$M(i32, i32)", S},
      {"convert.to.svbool", "<vscale x 16 x i1>($M)", H | D},
      {"convert.from.svbool", "$M(<vscale x 16 x i1>)", H | D},
  };
  Oracle o = {.box = *state, .target = ORACLE_AARCH64, .inputs = 32};
  add_groups(&o, groups, COUNT_OF(groups));
  for (uint32_t bits = 8; bits <= 64; bits *= 2) {
    Shape shape = full(bits);
    const int64_t counts[] = {1, bits / 3, bits - 1, bits};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
      oracle_add_calls(&o, prefix, "asrd", "$T($M, $T, i32 $k)", shape, counts[i]);
  }
  for (int64_t pattern = 0; pattern < 32; pattern++) {
    oracle_add_calls(&o, prefix, "cntb cnth cntw cntd", "i64(i32 $k)", (Shape){0}, pattern);
    oracle_add_calls(&o, prefix, "ptrue", "$M(i32 $k)", (Shape){4, 32, true}, pattern);
  }
  oracle_assert_covers(&o, sve_intrinsics, "");
  oracle_assert_covers(&o, sve_across_intrinsics, "");
  oracle_check(&o);
}

static void floats(void **state) {
  static const Group groups[] = {
      {"fadd fsub fmul fdiv fsubr fdivr fadd.u fsub.u fmul.u fdiv.u", "$F($M, $F, $F)", H | D},
      {"fmla fmls fnmla fnmls fmad fmsb fnmad fnmsb fmla.u fmls.u fnmla.u fnmls.u", "$F($M, $F, $F, $F)", S},
      {"fabs fneg fsqrt frinta frinti frintn frintx frintm frintp frintz", "$F($F, $M, $F)", S},
      {"fcmpeq fcmpne fcmpgt fcmpge fcmpuo facgt facge", "$M($M, $F, $F)", H | D},
      /* Of these we know only what an inactive lane holds. */
      {"fabd fmax fmaxnm fmin fminnm fmulx", "$F($M zeroinitializer, $F, $F)", S},
      {"frecpx", "$F($F, $M zeroinitializer, $F)", S},
      {"fcvtzs fcvtzu", "$T($T, $M zeroinitializer, $F)", S},
      {"fcvt.f32f64 fcvtnt.f32f64 fcvtx.f32f64", "<vscale x 4 x float>(<vscale x 4 x float>, $M zeroinitializer, $F)",
       D},
      {"fcvt.f64f32 fcvtlt.f64f32", "$F($F, $M zeroinitializer, <vscale x 4 x float>)", D},
  };
  Oracle o = {.box = *state, .target = ORACLE_AARCH64, .inputs = 20, .only_exact = true, .alike = oracle_both_nan};
  add_groups(&o, groups, COUNT_OF(groups));
  oracle_assert_covers(&o, sve_float_intrinsics, "");
  oracle_check(&o);
}

static void moves(void **state) {
  static const Group groups[] = {
      {"zip1 zip2 uzp1 uzp2 trn1 trn2 tbl", "$T($T, $T)", B | D},
      {"uunpklo uunpkhi sunpklo sunpkhi", "$H($T)", B | S},
      {"punpklo punpkhi", "<vscale x 4 x i1>($M)", H},
      {"insr", "$T($T, $E)", H},
      {"dupq.lane", "$T($T, i64 2)", H | D},
      {"dupq.lane", "$T($T, i64 4)", S},
      {"compact", "$T($M, $T)", S},
  };
  static const char *const accesses[] = {
      "%r = call $T @llvm.aarch64.sve.ld1($M %m, ptr %buffer)",
      "%r = call $T @llvm.aarch64.sve.ldnt1($M %m, ptr %buffer)",
      "%r = call $T @llvm.aarch64.sve.ld1.gather.index($M %m, ptr %end, $T %i)",
      "call void @llvm.aarch64.sve.st1($T %b, $M %m, ptr %buffer)",
      "call void @llvm.aarch64.sve.stnt1($T %b, $M %m, ptr %buffer)",
      "call void @llvm.aarch64.sve.st1.scatter.index($T %b, $M %m, ptr %end, $T %i)",
  };
  Oracle o = {.box = *state, .target = ORACLE_AARCH64, .inputs = 32};
  add_groups(&o, groups, COUNT_OF(groups));
  for (size_t i = 0; i < COUNT_OF(accesses); i++) {
    const char *body = arena_printf(&o.box->arena,
                                    "%%buffer = alloca $T\n store $T %%a, ptr %%buffer\n"
                                    "%%end = getelementptr $T, ptr %%buffer, i64 1\n %%i = or $T %%c, $(-8)\n%s\n%s",
                                    accesses[i], accesses[i][0] == '%' ? "" : "%r = load $T, ptr %buffer");
    oracle_add_shaped(&o, (OracleCase){.result = "$T", .params = "$T %a, $T %b, $T %c, $M %m", .body = body}, full(D),
                      0);
  }
  oracle_assert_covers(&o, sve_move_intrinsics, "");
  oracle_check(&o);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(integers), SANDBOX_TEST(floats), SANDBOX_TEST(moves)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
