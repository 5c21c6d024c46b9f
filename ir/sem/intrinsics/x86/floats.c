/* SSE's and AVX's comparisons, extremes and conversions to integers, after Intel's manual. */
#include "ir/sem/intrinsics/lane/floats.h"

/* A row's variant is a set of FCMP_ outcomes or a Rounding, and perhaps this: only the first lane is computed. */
enum { FIRST_LANE = 1 << 8 };

static Term outcome_among(Smt *s, FloatFormat f, uint32_t outcomes, Term a, Term b) {
  Term holds = smt_bool(s, false);
  if (outcomes & FCMP_EQUAL) holds = smt_or(s, holds, float_equal(s, f, a, b));
  if (outcomes & FCMP_GREATER) holds = smt_or(s, holds, float_less(s, f, b, a));
  if (outcomes & FCMP_LESS) holds = smt_or(s, holds, float_less(s, f, a, b));
  if (outcomes & FCMP_UNORDERED) holds = smt_or(s, holds, float_unordered(s, f, a, b));
  return holds;
}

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
    Term holds = outcome_among(s, f, outcomes, a.bits, b.bits);
    result.lanes[i].poison = smt_or(s, a.poison, b.poison);
    result.lanes[i].bits = masks || call->type->kind == TYPE_INT ? smt_resize(s, holds, lane_width(result), masks)
                                                                 : smt_ite(s, holds, a.bits, b.bits);
  }
  return result;
}

/* CVTPS2DQ and its kin. What does not fit gives INT_MIN, and lanes past the operand's are 0. */
static Value to_integer(Exec *x, const Inst *call, const Value *args, uint32_t rounding) {
  Smt *s = x->smt;
  FloatFormat f;
  if (!floats_format(args[0].type, &f) || !floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result) && i < lane_count(args[0]); i++) {
    result.lanes[i] = args[0].lanes[i];
    result.lanes[i].bits =
        floats_to_int(s, f, rounding, result.lanes[i].bits, true, smt_int_min(s, lane_width(result)));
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
    {0}};
