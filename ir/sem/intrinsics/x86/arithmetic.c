/* x86's integer vector arithmetic, after Intel's manual. Wide vectors work in segments of 128 bits. */
#include "ir/sem/intrinsics/lane/shapes.h"

/* PACKSSWB and its kin: each segment has a segment of the first operand, then one of the second, saturated. */
static Value pack(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type);
  uint32_t each = 128 / lane_width(args[0]);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    const Lane *wide = &args[i / each % 2].lanes[i / (2 * each) * each + i % each];
    result.lanes[i] = lane_apply(x->smt, LANE_NARROW | SATURATING | op, lane_width(result), wide, 1);
  }
  return result;
}

/* VPMOVSWB and its kin. Operands: the source, the lanes to keep, the mask. Lanes past the source's are 0. */
static Value masked_narrow(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(args[0]); i++) {
    Lane enabled = {.bits = smt_bit(s, args[2].lanes[0].bits, i), .poison = args[2].lanes[0].poison};
    Lane narrow = lanes_apply_at(s, LANE_NARROW | op, lane_width(result), args, 1, i);
    result.lanes[i] = lanes_choose(s, enabled, narrow, args[1].lanes[i]);
  }
  return result;
}

static Lane sum_of_distances(Smt *s, uint32_t width, const Lane *a, const Lane *b, uint32_t count) {
  Lane distances[8];
  for (uint32_t i = 0; i < count; i++)
    distances[i] = lane_apply2(s, LANE_DISTANCE, 8, a[i], b[i]);
  return lanes_fold(s, LANE_ADD, width, distances, count);
}

/* PSADBW. */
static Value byte_distances(Exec *x, const Inst *call, const Value *args, uint32_t group) {
  Value result = exec_new_value(x, call->type);
  for (size_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = sum_of_distances(x->smt, 64, &args[0].lanes[i * group], &args[1].lanes[i * group], group);
  return result;
}

/* MPSADBW: four bytes of the second operand against a sliding window. Each segment has three bits of the immediate. */
static Value sliding_distances(Exec *x, const Inst *call, const Value *args, uint32_t group) {
  Value result = exec_new_value(x, call->type);
  for (size_t i = 0; i < lane_count(result); i++) {
    size_t segment = i / 8, control = lanes_constant(x->smt, args[2]) >> (3 * segment);
    const Lane *window = &args[0].lanes[16 * segment + (control & 4) + i % 8];
    result.lanes[i] = sum_of_distances(x->smt, 16, window, &args[1].lanes[16 * segment + 4 * (control & 3)], group);
  }
  return result;
}

/* PHMINPOSUW: the least word and its first position. */
static Value minimum_position(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  result.lanes[0] = result.lanes[1] = lanes_fold(s, op, 16, args[0].lanes, 8);
  Term position = smt_const(s, 16, 7);
  for (uint32_t i = 7; i--;) {
    Term least = smt_eq(s, args[0].lanes[i].bits, result.lanes[0].bits);
    position = smt_ite(s, least, smt_const(s, 16, i), position);
  }
  result.lanes[1].bits = position;
  return result;
}

/* VPMADD52LUQ and VPMADD52HUQ: adds one half of the product of two 52-bit numbers. */
static Value multiply_add_52(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lane_apply2(s, LANE_ADD, 64, args[0].lanes[i], lanes_apply_at(s, op, 52, args + 1, 2, i));
  return result;
}

/* PCLMULQDQ: bits 0 and 4 of the immediate pick a quadword from each operand's segment. */
static Value carryless_product(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  uint64_t control = lanes_constant(s, args[2]);
  for (uint32_t i = 0; i < lane_count(result); i += 2) {
    Lane product = lane_apply2(s, op, 128, args[0].lanes[i + (control & 1)], args[1].lanes[i + (control >> 4 & 1)]);
    for (uint32_t half = 0; half < 2; half++)
      result.lanes[i + half] = (Lane){.bits = smt_extract(s, product.bits, 64 * half, 64), .poison = product.poison};
  }
  return result;
}

/* The function of the operands from `k` on whose truth table is the low 8 >> k bits of `table`. */
static Term from_truth_table(Smt *s, const Term *operands, uint32_t k, uint64_t table) {
  uint32_t width = smt_width(s, operands[0]);
  if (k == 3) return table & 1 ? smt_ones(s, width) : smt_zero(s, width);
  Term set = from_truth_table(s, operands, k + 1, table >> (4 >> k)),
       clear = from_truth_table(s, operands, k + 1, table);
  return set == clear ? set : lane_op(s, LANE_BIT_SELECT, width, operands[k], set, clear);
}

/* VPTERNLOG. */
static Value ternary_logic(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Term operands[] = {args[0].lanes[i].bits, args[1].lanes[i].bits, args[2].lanes[i].bits};
    result.lanes[i] = lanes_apply_at(x->smt, op, lane_width(result), args, 3, i);
    result.lanes[i].bits = from_truth_table(x->smt, operands, 0, lanes_constant(x->smt, args[3]));
  }
  return result;
}

const Intrinsic x86_arithmetic_intrinsics[] = {
    {"llvm.x86.sse2.pavg.b", shape_lanewise, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.x86.sse2.pavg.w", shape_lanewise, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.x86.avx2.pavg.b", shape_lanewise, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.x86.avx2.pavg.w", shape_lanewise, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.x86.avx512.pavg.b.512", shape_lanewise, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.x86.avx512.pavg.w.512", shape_lanewise, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.x86.sse2.pmulh.w", shape_lanewise, LANE_MUL_HIGH | SIGNED, false},
    {"llvm.x86.avx2.pmulh.w", shape_lanewise, LANE_MUL_HIGH | SIGNED, false},
    {"llvm.x86.avx512.pmulh.w.512", shape_lanewise, LANE_MUL_HIGH | SIGNED, false},
    {"llvm.x86.sse2.pmulhu.w", shape_lanewise, LANE_MUL_HIGH, false},
    {"llvm.x86.avx2.pmulhu.w", shape_lanewise, LANE_MUL_HIGH, false},
    {"llvm.x86.avx512.pmulhu.w.512", shape_lanewise, LANE_MUL_HIGH, false},
    {"llvm.x86.ssse3.pmul.hr.sw.128", shape_lanewise, LANE_DOUBLED_HIGH | ROUNDING, false},
    {"llvm.x86.avx2.pmul.hr.sw", shape_lanewise, LANE_DOUBLED_HIGH | ROUNDING, false},
    {"llvm.x86.avx512.pmul.hr.sw.512", shape_lanewise, LANE_DOUBLED_HIGH | ROUNDING, false},
    {"llvm.x86.ssse3.psign.b.128", shape_lanewise, LANE_TAKE_SIGN, false},
    {"llvm.x86.ssse3.psign.w.128", shape_lanewise, LANE_TAKE_SIGN, false},
    {"llvm.x86.ssse3.psign.d.128", shape_lanewise, LANE_TAKE_SIGN, false},
    {"llvm.x86.avx2.psign.b", shape_lanewise, LANE_TAKE_SIGN, false},
    {"llvm.x86.avx2.psign.w", shape_lanewise, LANE_TAKE_SIGN, false},
    {"llvm.x86.avx2.psign.d", shape_lanewise, LANE_TAKE_SIGN, false},

    {"llvm.x86.ssse3.phadd.w.128", shape_pairwise, LANE_ADD | NUMBER(128), false},
    {"llvm.x86.ssse3.phadd.d.128", shape_pairwise, LANE_ADD | NUMBER(128), false},
    {"llvm.x86.avx2.phadd.w", shape_pairwise, LANE_ADD | NUMBER(128), false},
    {"llvm.x86.avx2.phadd.d", shape_pairwise, LANE_ADD | NUMBER(128), false},
    {"llvm.x86.ssse3.phsub.w.128", shape_pairwise, LANE_SUB | NUMBER(128), false},
    {"llvm.x86.ssse3.phsub.d.128", shape_pairwise, LANE_SUB | NUMBER(128), false},
    {"llvm.x86.avx2.phsub.w", shape_pairwise, LANE_SUB | NUMBER(128), false},
    {"llvm.x86.avx2.phsub.d", shape_pairwise, LANE_SUB | NUMBER(128), false},
    {"llvm.x86.ssse3.phadd.sw.128", shape_pairwise, LANE_ADD | SATURATING | SIGNED | NUMBER(128), false},
    {"llvm.x86.avx2.phadd.sw", shape_pairwise, LANE_ADD | SATURATING | SIGNED | NUMBER(128), false},
    {"llvm.x86.ssse3.phsub.sw.128", shape_pairwise, LANE_SUB | SATURATING | SIGNED | NUMBER(128), false},
    {"llvm.x86.avx2.phsub.sw", shape_pairwise, LANE_SUB | SATURATING | SIGNED | NUMBER(128), false},

    {"llvm.x86.sse2.pmadd.wd", shape_dot_product, SIGNED, false},
    {"llvm.x86.avx2.pmadd.wd", shape_dot_product, SIGNED, false},
    {"llvm.x86.avx512.pmaddw.d.512", shape_dot_product, SIGNED, false},
    {"llvm.x86.avx512.vpdpwssd.128", shape_dot_product, SIGNED, false},
    {"llvm.x86.avx512.vpdpwssd.256", shape_dot_product, SIGNED, false},
    {"llvm.x86.avx512.vpdpwssd.512", shape_dot_product, SIGNED, false},
    {"llvm.x86.avx512.vpdpwssds.128", shape_dot_product, SIGNED | SATURATING, false},
    {"llvm.x86.avx512.vpdpwssds.256", shape_dot_product, SIGNED | SATURATING, false},
    {"llvm.x86.avx512.vpdpwssds.512", shape_dot_product, SIGNED | SATURATING, false},
    {"llvm.x86.avx512.vpdpbusd.128", shape_dot_product, MIXED, false},
    {"llvm.x86.avx512.vpdpbusd.256", shape_dot_product, MIXED, false},
    {"llvm.x86.avx512.vpdpbusd.512", shape_dot_product, MIXED, false},
    {"llvm.x86.ssse3.pmadd.ub.sw.128", shape_dot_product, MIXED | SATURATING, false},
    {"llvm.x86.avx2.pmadd.ub.sw", shape_dot_product, MIXED | SATURATING, false},
    {"llvm.x86.avx512.pmaddubs.w.512", shape_dot_product, MIXED | SATURATING, false},
    {"llvm.x86.avx512.vpdpbusds.128", shape_dot_product, MIXED | SATURATING, false},
    {"llvm.x86.avx512.vpdpbusds.256", shape_dot_product, MIXED | SATURATING, false},
    {"llvm.x86.avx512.vpdpbusds.512", shape_dot_product, MIXED | SATURATING, false},
    {"llvm.x86.avx512.vpmadd52l.uq.128", multiply_add_52, LANE_MUL, false},
    {"llvm.x86.avx512.vpmadd52l.uq.256", multiply_add_52, LANE_MUL, false},
    {"llvm.x86.avx512.vpmadd52l.uq.512", multiply_add_52, LANE_MUL, false},
    {"llvm.x86.avx512.vpmadd52h.uq.128", multiply_add_52, LANE_MUL_HIGH, false},
    {"llvm.x86.avx512.vpmadd52h.uq.256", multiply_add_52, LANE_MUL_HIGH, false},
    {"llvm.x86.avx512.vpmadd52h.uq.512", multiply_add_52, LANE_MUL_HIGH, false},
    {"llvm.x86.pclmulqdq", carryless_product, LANE_CARRYLESS_MUL, false},
    {"llvm.x86.pclmulqdq.256", carryless_product, LANE_CARRYLESS_MUL, false},
    {"llvm.x86.pclmulqdq.512", carryless_product, LANE_CARRYLESS_MUL, false},

    {"llvm.x86.sse2.psad.bw", byte_distances, 8, false},
    {"llvm.x86.avx2.psad.bw", byte_distances, 8, false},
    {"llvm.x86.avx512.psad.bw.512", byte_distances, 8, false},
    {"llvm.x86.sse41.mpsadbw", sliding_distances, 4, false},
    {"llvm.x86.avx2.mpsadbw", sliding_distances, 4, false},
    {"llvm.x86.sse41.phminposuw", minimum_position, LANE_MIN, false},
    {"llvm.x86.avx512.pternlog.d.128", ternary_logic, LANE_BIT_SELECT, false},
    {"llvm.x86.avx512.pternlog.d.256", ternary_logic, LANE_BIT_SELECT, false},
    {"llvm.x86.avx512.pternlog.d.512", ternary_logic, LANE_BIT_SELECT, false},
    {"llvm.x86.avx512.pternlog.q.128", ternary_logic, LANE_BIT_SELECT, false},
    {"llvm.x86.avx512.pternlog.q.256", ternary_logic, LANE_BIT_SELECT, false},
    {"llvm.x86.avx512.pternlog.q.512", ternary_logic, LANE_BIT_SELECT, false},

    {"llvm.x86.sse2.packsswb.128", pack, SIGNED, false},
    {"llvm.x86.sse2.packssdw.128", pack, SIGNED, false},
    {"llvm.x86.avx2.packsswb", pack, SIGNED, false},
    {"llvm.x86.avx2.packssdw", pack, SIGNED, false},
    {"llvm.x86.avx512.packsswb.512", pack, SIGNED, false},
    {"llvm.x86.avx512.packssdw.512", pack, SIGNED, false},
    {"llvm.x86.sse2.packuswb.128", pack, SIGNED | TO_UNSIGNED, false},
    {"llvm.x86.sse41.packusdw", pack, SIGNED | TO_UNSIGNED, false},
    {"llvm.x86.avx2.packuswb", pack, SIGNED | TO_UNSIGNED, false},
    {"llvm.x86.avx2.packusdw", pack, SIGNED | TO_UNSIGNED, false},
    {"llvm.x86.avx512.packuswb.512", pack, SIGNED | TO_UNSIGNED, false},
    {"llvm.x86.avx512.packusdw.512", pack, SIGNED | TO_UNSIGNED, false},
    {"llvm.x86.avx512.mask.pmov.db.128", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.db.256", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.db.512", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.dw.128", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.dw.256", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.dw.512", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.qb.128", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.qb.256", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.qb.512", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.qw.128", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.qw.256", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.qw.512", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.qd.128", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmov.wb.128", masked_narrow, 0, false},
    {"llvm.x86.avx512.mask.pmovs.db.128", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.db.256", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.db.512", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.dw.128", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.dw.256", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.dw.512", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qb.128", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qb.256", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qb.512", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qd.128", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qd.256", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qd.512", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qw.128", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qw.256", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.qw.512", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.wb.128", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.wb.256", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovs.wb.512", masked_narrow, SATURATING | SIGNED, false},
    {"llvm.x86.avx512.mask.pmovus.db.128", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.db.256", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.db.512", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.dw.128", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.dw.256", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.dw.512", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qb.128", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qb.256", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qb.512", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qd.128", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qd.256", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qd.512", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qw.128", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qw.256", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.qw.512", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.wb.128", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.wb.256", masked_narrow, SATURATING, false},
    {"llvm.x86.avx512.mask.pmovus.wb.512", masked_narrow, SATURATING, false},
    {0}};
