/* SSE's and AVX's comparisons, extremes and conversions to integers, after Intel's manual. */
#include "ir/sem/intrinsics/lane/floats.h"

/* A row's variant is a set of FCMP_ outcomes or a Rounding, and perhaps these. */
enum { FIRST_LANE = 1 << 8, TO_UNSIGNED_INTEGER = 1 << 9 };

/* CMPPS's predicates: each of the second four negates one of the first, and the next eight differ from those in the
 * unordered case. From 16 on they differ only in the exceptions that they raise. */
static uint32_t outcomes_of(uint64_t predicate) {
  static const uint32_t first[] = {FCMP_EQUAL, FCMP_LESS, FCMP_LESS | FCMP_EQUAL, FCMP_UNORDERED};
  return first[predicate & 3] ^ (predicate & 4 ? 15 : 0) ^ (predicate & 8 ? FCMP_UNORDERED : 0);
}

/* MINPS and MAXPS give the first operand if the comparison holds, and else the second, even a NaN.
 * CMPPS, which has a predicate, gives a mask. COMISS gives an integer. */
static Value compare(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  FloatFormat f;
  if (!floats_format(args[0].type, &f) || !floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  bool masks = call->operand_count == 3;
  if (masks && lanes_constant(s, args[2]) > 31) return unsupported_immediate(x, call);
  uint32_t outcomes = masks ? outcomes_of(lanes_constant(s, args[2])) : variant;
  Value result = shape_identity(x, call, args, 0);
  for (uint32_t i = 0; i < (variant & FIRST_LANE ? 1 : lane_count(result)); i++) {
    Lane a = args[0].lanes[i], b = args[1].lanes[i];
    Term holds = floats_compare(s, f, outcomes, a.bits, b.bits);
    result.lanes[i].poison = smt_or(s, a.poison, b.poison);
    result.lanes[i].bits = masks || call->type->kind == TYPE_INT ? smt_resize(s, holds, lane_width(result), masks)
                                                                 : smt_ite(s, holds, a.bits, b.bits);
  }
  return result;
}

/* AVX-512's extremes. The last operand only suppresses exceptions; with five, the first lane has a mask. */
static Value extreme(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Inst plain = *call;
  plain.operand_count = 2;
  Value result = compare(x, &plain, args, variant);
  if (call->operand_count == 5)
    result.lanes[0] =
        lanes_choose(x->smt, lane_apply(x->smt, LANE_NARROW, 1, args[3].lanes, 1), result.lanes[0], args[2].lanes[0]);
  return result;
}

/* VCMPPS and VCMPSS, which give a bit for each lane that their mask enables, and VCOMISS, which has no mask. */
static Value compare_to_bits(Exec *x, const Inst *call, const Value *args, uint32_t masked) {
  Smt *s = x->smt;
  FloatFormat f;
  if (!floats_format(args[0].type, &f) || !floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  if (lanes_constant(s, args[2]) > 31) return unsupported_immediate(x, call);
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane a = args[0].lanes[i], b = args[1].lanes[i];
    Lane holds = {.bits = floats_compare(s, f, outcomes_of(lanes_constant(s, args[2])), a.bits, b.bits),
                  .poison = smt_or(s, a.poison, b.poison)};
    if (masked) holds = lane_apply2(s, LANE_AND, 1, holds, lanes_apply_at(s, LANE_NARROW, 1, args + 3, 1, i));
    result.lanes[i] = lane_apply(s, LANE_COPY, lane_width(result), &holds, 1);
  }
  return result;
}

/* CVTPS2DQ and its kin. What does not fit gives INT_MIN, or UINT_MAX, and lanes past the operand's are 0.
 * AVX-512's second operand, from 8 on, names the rounding of those that do not truncate. */
static Value to_integer(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  static const Rounding named[] = {ROUND_NEAREST_EVEN, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO};
  Smt *s = x->smt;
  FloatFormat f;
  if (!floats_format(args[0].type, &f) || !floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  bool sign = !(variant & TO_UNSIGNED_INTEGER);
  Rounding rounding = variant & LANE_OP_MASK;
  if (call->operand_count == 2 && rounding != ROUND_TO_ZERO) rounding = named[lanes_constant(s, args[1]) & 3];
  Value result = exec_new_value(x, call->type);
  Term invalid = sign ? smt_int_min(s, lane_width(result)) : smt_ones(s, lane_width(result));
  for (uint32_t i = 0; i < lane_count(result) && i < lane_count(args[0]); i++) {
    result.lanes[i] = args[0].lanes[i];
    result.lanes[i].bits = floats_to_int(s, f, rounding, result.lanes[i].bits, sign, invalid);
  }
  return result;
}

const Intrinsic x86_float_intrinsics[] = {
    {"llvm.x86.sse.min.ps", compare, FCMP_LESS, false},
    {"llvm.x86.sse2.min.pd", compare, FCMP_LESS, false},
    {"llvm.x86.avx.min.ps.256", compare, FCMP_LESS, false},
    {"llvm.x86.avx.min.pd.256", compare, FCMP_LESS, false},
    {"llvm.x86.sse.min.ss", compare, FCMP_LESS | FIRST_LANE, false},
    {"llvm.x86.sse2.min.sd", compare, FCMP_LESS | FIRST_LANE, false},
    {"llvm.x86.sse.comilt.ss", compare, FCMP_LESS | FIRST_LANE, false},
    {"llvm.x86.sse.ucomilt.ss", compare, FCMP_LESS | FIRST_LANE, false},
    {"llvm.x86.sse2.comilt.sd", compare, FCMP_LESS | FIRST_LANE, false},
    {"llvm.x86.sse2.ucomilt.sd", compare, FCMP_LESS | FIRST_LANE, false},
    {"llvm.x86.sse.max.ps", compare, FCMP_GREATER, false},
    {"llvm.x86.sse2.max.pd", compare, FCMP_GREATER, false},
    {"llvm.x86.avx.max.ps.256", compare, FCMP_GREATER, false},
    {"llvm.x86.avx.max.pd.256", compare, FCMP_GREATER, false},
    {"llvm.x86.sse.max.ss", compare, FCMP_GREATER | FIRST_LANE, false},
    {"llvm.x86.sse2.max.sd", compare, FCMP_GREATER | FIRST_LANE, false},
    {"llvm.x86.sse.comigt.ss", compare, FCMP_GREATER | FIRST_LANE, false},
    {"llvm.x86.sse.ucomigt.ss", compare, FCMP_GREATER | FIRST_LANE, false},
    {"llvm.x86.sse2.comigt.sd", compare, FCMP_GREATER | FIRST_LANE, false},
    {"llvm.x86.sse2.ucomigt.sd", compare, FCMP_GREATER | FIRST_LANE, false},
    {"llvm.x86.sse.comile.ss", compare, FCMP_LESS | FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse.ucomile.ss", compare, FCMP_LESS | FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse2.comile.sd", compare, FCMP_LESS | FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse2.ucomile.sd", compare, FCMP_LESS | FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse.comige.ss", compare, FCMP_GREATER | FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse.ucomige.ss", compare, FCMP_GREATER | FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse2.comige.sd", compare, FCMP_GREATER | FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse2.ucomige.sd", compare, FCMP_GREATER | FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse.comieq.ss", compare, FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse.ucomieq.ss", compare, FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse2.comieq.sd", compare, FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse2.ucomieq.sd", compare, FCMP_EQUAL | FIRST_LANE, false},
    {"llvm.x86.sse.comineq.ss", compare, FCMP_LESS | FCMP_GREATER | FCMP_UNORDERED | FIRST_LANE, false},
    {"llvm.x86.sse.ucomineq.ss", compare, FCMP_LESS | FCMP_GREATER | FCMP_UNORDERED | FIRST_LANE, false},
    {"llvm.x86.sse2.comineq.sd", compare, FCMP_LESS | FCMP_GREATER | FCMP_UNORDERED | FIRST_LANE, false},
    {"llvm.x86.sse2.ucomineq.sd", compare, FCMP_LESS | FCMP_GREATER | FCMP_UNORDERED | FIRST_LANE, false},
    {"llvm.x86.sse.cmp.ps", compare, 0, false},
    {"llvm.x86.sse2.cmp.pd", compare, 0, false},
    {"llvm.x86.avx.cmp.ps.256", compare, 0, false},
    {"llvm.x86.avx.cmp.pd.256", compare, 0, false},
    {"llvm.x86.sse.cmp.ss", compare, FIRST_LANE, false},
    {"llvm.x86.sse2.cmp.sd", compare, FIRST_LANE, false},

    {"llvm.x86.sse.cvtss2si", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.sse.cvtss2si64", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.sse2.cvtsd2si", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.sse2.cvtsd2si64", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.sse2.cvtps2dq", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.sse2.cvtpd2dq", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.avx.cvt.ps2dq.256", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.avx.cvt.pd2dq.256", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.sse.cvttss2si", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.sse.cvttss2si64", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.sse2.cvttsd2si", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.sse2.cvttsd2si64", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.sse2.cvttps2dq", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.sse2.cvttpd2dq", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.avx.cvtt.ps2dq.256", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.avx.cvtt.pd2dq.256", to_integer, ROUND_TO_ZERO, false},

    {"llvm.x86.avx512.min.ps.512", extreme, FCMP_LESS, false},
    {"llvm.x86.avx512.mask.min.ss.round", extreme, FCMP_LESS | FIRST_LANE, false},
    {"llvm.x86.avx512.min.pd.512", extreme, FCMP_LESS, false},
    {"llvm.x86.avx512.mask.min.sd.round", extreme, FCMP_LESS | FIRST_LANE, false},
    {"llvm.x86.avx512.max.ps.512", extreme, FCMP_GREATER, false},
    {"llvm.x86.avx512.mask.max.ss.round", extreme, FCMP_GREATER | FIRST_LANE, false},
    {"llvm.x86.avx512.max.pd.512", extreme, FCMP_GREATER, false},
    {"llvm.x86.avx512.mask.max.sd.round", extreme, FCMP_GREATER | FIRST_LANE, false},
    {"llvm.x86.avx512.mask.cmp.ps.128", compare_to_bits, true, false},
    {"llvm.x86.avx512.mask.cmp.ps.256", compare_to_bits, true, false},
    {"llvm.x86.avx512.mask.cmp.ps.512", compare_to_bits, true, false},
    {"llvm.x86.avx512.mask.cmp.ss", compare_to_bits, true, false},
    {"llvm.x86.avx512.vcomi.ss", compare_to_bits, false, false},
    {"llvm.x86.avx512.mask.cmp.pd.128", compare_to_bits, true, false},
    {"llvm.x86.avx512.mask.cmp.pd.256", compare_to_bits, true, false},
    {"llvm.x86.avx512.mask.cmp.pd.512", compare_to_bits, true, false},
    {"llvm.x86.avx512.mask.cmp.sd", compare_to_bits, true, false},
    {"llvm.x86.avx512.vcomi.sd", compare_to_bits, false, false},
    {"llvm.x86.avx512.vcvtss2si32", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.avx512.cvttss2si", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.avx512.vcvtss2si64", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.avx512.cvttss2si64", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.avx512.vcvtss2usi32", to_integer, ROUND_NEAREST_EVEN | TO_UNSIGNED_INTEGER, false},
    {"llvm.x86.avx512.cvttss2usi", to_integer, ROUND_TO_ZERO | TO_UNSIGNED_INTEGER, false},
    {"llvm.x86.avx512.vcvtss2usi64", to_integer, ROUND_NEAREST_EVEN | TO_UNSIGNED_INTEGER, false},
    {"llvm.x86.avx512.cvttss2usi64", to_integer, ROUND_TO_ZERO | TO_UNSIGNED_INTEGER, false},
    {"llvm.x86.avx512.vcvtsd2si32", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.avx512.cvttsd2si", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.avx512.vcvtsd2si64", to_integer, ROUND_NEAREST_EVEN, false},
    {"llvm.x86.avx512.cvttsd2si64", to_integer, ROUND_TO_ZERO, false},
    {"llvm.x86.avx512.vcvtsd2usi32", to_integer, ROUND_NEAREST_EVEN | TO_UNSIGNED_INTEGER, false},
    {"llvm.x86.avx512.cvttsd2usi", to_integer, ROUND_TO_ZERO | TO_UNSIGNED_INTEGER, false},
    {"llvm.x86.avx512.vcvtsd2usi64", to_integer, ROUND_NEAREST_EVEN | TO_UNSIGNED_INTEGER, false},
    {"llvm.x86.avx512.cvttsd2usi64", to_integer, ROUND_TO_ZERO | TO_UNSIGNED_INTEGER, false},
    {0}};
