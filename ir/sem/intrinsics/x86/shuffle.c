/* x86's shuffles, blends and masks, after Intel's manual. They move bits, so they serve floats too. A lane that is not
 * chosen passes on no poison, as with shufflevector and select, which LLVM turns them into. */
#include "ir/sem/intrinsics/generic/vector.h"

static Lane sign_of(Smt *s, Lane lane) { return (Lane){.bits = smt_sign(s, lane.bits), .poison = lane.poison}; }

/* PSHUFB: a byte of the same segment, or 0 if the index has its top bit set. */
static Value shuffle_bytes(Exec *x, const Inst *call, const Value *args, uint32_t segment) {
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane chosen = lanes_look_up_wrapping(x, &args[0].lanes[i - i % segment], segment, args[1].lanes[i]);
    result.lanes[i] = lanes_choose(x->smt, sign_of(x->smt, args[1].lanes[i]), result.lanes[i], chosen);
  }
  return result;
}

/* VPERMILPS and VPERMILPD: a lane of the same segment. The index starts at the variant's bit. */
static Value permute_in_segment(Exec *x, const Inst *call, const Value *args, uint32_t low) {
  Value result = exec_new_value(x, call->type);
  uint32_t segment = 128 / lane_width(result);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane index = {.bits = smt_extract(x->smt, args[1].lanes[i].bits, low, 2), .poison = args[1].lanes[i].poison};
    result.lanes[i] = lanes_look_up_wrapping(x, &args[0].lanes[i - i % segment], segment, index);
  }
  return result;
}

/* VPERMD and its kin, and VPERMI2D and its kin, whose second table comes after the indices. */
static Value permute(Exec *x, const Inst *call, const Value *args, uint32_t tables) {
  Value result = exec_new_value(x, call->type);
  const Lane *table = lanes_in_a_row(x, (Value[]){args[0], args[call->operand_count - 1]}, tables);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lanes_look_up_wrapping(x, table, tables * lane_count(result), args[1].lanes[i]);
  return result;
}

/* PBLENDVB and its kin: the second operand where the third is negative. */
static Value blend(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = shape_identity(x, call, args, variant);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lanes_choose(x->smt, sign_of(x->smt, args[2].lanes[i]), args[1].lanes[i], args[0].lanes[i]);
  return result;
}

/* INSERTPS. The immediate has the source lane, the target lane and four bits that clear lanes. */
static Value insert_single(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = shape_identity(x, call, args, variant);
  uint64_t control = lanes_constant(x->smt, args[2]);
  result.lanes[control >> 4 & 3] = args[1].lanes[control >> 6];
  for (uint32_t i = 0; i < 4; i++)
    if (control >> i & 1) result.lanes[i] = lane_of(x->smt, smt_zero(x->smt, 32));
  return result;
}

/* VPCOMPRESSD and its kin. Operands: the source, the lanes to keep, the mask. */
static Value compress(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  return vector_compress(x, call, (Value[]){args[0], args[2], args[1]}, variant);
}

/* VPEXPANDD and its kin: each enabled lane takes the next one of the source. */
static Value expand(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = shape_identity(x, call, &args[1], variant);
  Lane taken = lane_of(x->smt, smt_zero(x->smt, 8));
  if (lane_count(result) > 64) return unsupported_type(x, call);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane next = lanes_look_up_wrapping(x, args[0].lanes, lane_count(result), taken);
    result.lanes[i] = lanes_choose(x->smt, args[2].lanes[i], next, result.lanes[i]);
    taken = lane_apply2(x->smt, LANE_ADD, 8, taken, args[2].lanes[i]);
  }
  return result;
}

/* The sign bit of each group of `width` bits, the first lowest. */
static Lane signs(Smt *s, Value value, uint32_t width) {
  Lane whole = lanes_join(s, value.lanes, lane_count(value));
  Term bits = smt_bit(s, whole.bits, width - 1);
  for (uint32_t top = 2 * width - 1; top < smt_width(s, whole.bits); top += width)
    bits = smt_concat(s, smt_bit(s, whole.bits, top), bits);
  return (Lane){.bits = bits, .poison = whole.poison};
}

/* PMOVMSKB, MOVMSKPS and MOVMSKPD. */
static Value move_mask(Exec *x, const Inst *call, const Value *args, uint32_t width) {
  Lane mask = signs(x->smt, args[0], width);
  return lanes_split(x, call->type, lane_apply(x->smt, LANE_COPY, 32, &mask, 1));
}

/* PTEST and KTEST look at every bit, VTESTPS and VTESTPD at the signs of lanes as wide as the NUMBER. */
enum { TEST_ZERO, TEST_CARRY, TEST_NEITHER };
static Value test(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  Lane operands[2];
  for (uint32_t k = 0; k < 2; k++)
    operands[k] = variant_number(variant) ? signs(s, args[k], variant_number(variant))
                                          : lanes_join(s, args[k].lanes, lane_count(args[k]));
  Lane both = lane_apply(s, LANE_AND, smt_width(s, operands[0].bits), operands, 2);
  Term zero = smt_is_zero(s, both.bits), carry = smt_eq(s, both.bits, operands[1].bits);
  Term flags[] = {[TEST_ZERO] = zero, [TEST_CARRY] = carry, [TEST_NEITHER] = smt_not(s, smt_or(s, zero, carry))};
  return lanes_split(x, call->type,
                     (Lane){.bits = smt_zext(s, flags[variant & LANE_OP_MASK], 32), .poison = both.poison});
}

/* The signs as a mask, for the generic accesses, which look only at its lanes. */
static Value sign_mask(Exec *x, Value value) {
  Value mask = exec_new_value(x, value.type);
  for (uint32_t i = 0; i < lane_count(mask); i++)
    mask.lanes[i] = sign_of(x->smt, value.lanes[i]);
  return mask;
}

/* VPMASKMOV and VMASKMOV. Operands: the address, the mask, and for a store the value. */
static Value load_by_sign(Exec *x, const Inst *call, const Value *args, uint32_t layout) {
  return masked_load(x, call, (Value[]){args[0], sign_mask(x, args[1]), exec_new_value(x, call->type)}, layout);
}

static Value store_by_sign(Exec *x, const Inst *call, const Value *args, uint32_t layout) {
  return masked_store(x, call, (Value[]){args[2], args[0], sign_mask(x, args[1])}, layout);
}

const Intrinsic x86_shuffle_intrinsics[] = {{"llvm.x86.ssse3.pshuf.b.128", shuffle_bytes, 16, false},
                                            {"llvm.x86.avx2.pshuf.b", shuffle_bytes, 16, false},
                                            {"llvm.x86.avx512.pshuf.b.512", shuffle_bytes, 16, false},
                                            {"llvm.x86.avx.vpermilvar.ps", permute_in_segment, 0, false},
                                            {"llvm.x86.avx.vpermilvar.ps.256", permute_in_segment, 0, false},
                                            {"llvm.x86.avx512.vpermilvar.ps.512", permute_in_segment, 0, false},
                                            {"llvm.x86.avx.vpermilvar.pd", permute_in_segment, 1, false},
                                            {"llvm.x86.avx.vpermilvar.pd.256", permute_in_segment, 1, false},
                                            {"llvm.x86.avx512.vpermilvar.pd.512", permute_in_segment, 1, false},
                                            {"llvm.x86.avx2.permd", permute, 1, false},
                                            {"llvm.x86.avx2.permps", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.qi.128", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.qi.256", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.qi.512", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.hi.128", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.hi.256", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.hi.512", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.si.512", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.sf.512", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.di.256", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.di.512", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.df.256", permute, 1, false},
                                            {"llvm.x86.avx512.permvar.df.512", permute, 1, false},
                                            {"llvm.x86.avx512.vpermi2var.qi.128", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.qi.256", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.qi.512", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.hi.128", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.hi.256", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.hi.512", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.d.128", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.d.256", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.d.512", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.q.128", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.q.256", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.q.512", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.ps.128", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.ps.256", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.ps.512", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.pd.128", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.pd.256", permute, 2, false},
                                            {"llvm.x86.avx512.vpermi2var.pd.512", permute, 2, false},
                                            {"llvm.x86.sse41.pblendvb", blend, 0, false},
                                            {"llvm.x86.avx2.pblendvb", blend, 0, false},
                                            {"llvm.x86.sse41.blendvps", blend, 0, false},
                                            {"llvm.x86.sse41.blendvpd", blend, 0, false},
                                            {"llvm.x86.avx.blendv.ps.256", blend, 0, false},
                                            {"llvm.x86.avx.blendv.pd.256", blend, 0, false},
                                            {"llvm.x86.sse41.insertps", insert_single, 0, false},
                                            {"llvm.x86.avx512.mask.compress", compress, 0, false},
                                            {"llvm.x86.avx512.mask.expand", expand, 0, false},

                                            {"llvm.x86.mmx.pmovmskb", move_mask, 8, false},
                                            {"llvm.x86.sse2.pmovmskb.128", move_mask, 8, false},
                                            {"llvm.x86.avx2.pmovmskb", move_mask, 8, false},
                                            {"llvm.x86.sse.movmsk.ps", move_mask, 32, false},
                                            {"llvm.x86.avx.movmsk.ps.256", move_mask, 32, false},
                                            {"llvm.x86.sse2.movmsk.pd", move_mask, 64, false},
                                            {"llvm.x86.avx.movmsk.pd.256", move_mask, 64, false},
                                            {"llvm.x86.sse41.ptestz", test, TEST_ZERO, false},
                                            {"llvm.x86.avx.ptestz.256", test, TEST_ZERO, false},
                                            {"llvm.x86.avx512.ktestz.b", test, TEST_ZERO, false},
                                            {"llvm.x86.avx512.ktestz.w", test, TEST_ZERO, false},
                                            {"llvm.x86.avx512.ktestz.d", test, TEST_ZERO, false},
                                            {"llvm.x86.avx512.ktestz.q", test, TEST_ZERO, false},
                                            {"llvm.x86.sse41.ptestc", test, TEST_CARRY, false},
                                            {"llvm.x86.avx.ptestc.256", test, TEST_CARRY, false},
                                            {"llvm.x86.avx512.ktestc.b", test, TEST_CARRY, false},
                                            {"llvm.x86.avx512.ktestc.w", test, TEST_CARRY, false},
                                            {"llvm.x86.avx512.ktestc.d", test, TEST_CARRY, false},
                                            {"llvm.x86.avx512.ktestc.q", test, TEST_CARRY, false},
                                            {"llvm.x86.sse41.ptestnzc", test, TEST_NEITHER, false},
                                            {"llvm.x86.avx.ptestnzc.256", test, TEST_NEITHER, false},
                                            {"llvm.x86.avx.vtestz.ps", test, TEST_ZERO | NUMBER(32), false},
                                            {"llvm.x86.avx.vtestz.ps.256", test, TEST_ZERO | NUMBER(32), false},
                                            {"llvm.x86.avx.vtestc.ps", test, TEST_CARRY | NUMBER(32), false},
                                            {"llvm.x86.avx.vtestc.ps.256", test, TEST_CARRY | NUMBER(32), false},
                                            {"llvm.x86.avx.vtestnzc.ps", test, TEST_NEITHER | NUMBER(32), false},
                                            {"llvm.x86.avx.vtestnzc.ps.256", test, TEST_NEITHER | NUMBER(32), false},
                                            {"llvm.x86.avx.vtestz.pd", test, TEST_ZERO | NUMBER(64), false},
                                            {"llvm.x86.avx.vtestz.pd.256", test, TEST_ZERO | NUMBER(64), false},
                                            {"llvm.x86.avx.vtestc.pd", test, TEST_CARRY | NUMBER(64), false},
                                            {"llvm.x86.avx.vtestc.pd.256", test, TEST_CARRY | NUMBER(64), false},
                                            {"llvm.x86.avx.vtestnzc.pd", test, TEST_NEITHER | NUMBER(64), false},
                                            {"llvm.x86.avx.vtestnzc.pd.256", test, TEST_NEITHER | NUMBER(64), false},

                                            {"llvm.x86.avx.maskload.ps", load_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx.maskload.ps.256", load_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx.maskload.pd", load_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx.maskload.pd.256", load_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx2.maskload.d", load_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx2.maskload.d.256", load_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx2.maskload.q", load_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx2.maskload.q.256", load_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx.maskstore.ps", store_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx.maskstore.ps.256", store_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx.maskstore.pd", store_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx.maskstore.pd.256", store_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx2.maskstore.d", store_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx2.maskstore.d.256", store_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx2.maskstore.q", store_by_sign, MASKED_CONSECUTIVE, false},
                                            {"llvm.x86.avx2.maskstore.q.256", store_by_sign, MASKED_CONSECUTIVE, false},
                                            {0}};
