/* x86's floating-point arithmetic. LLVM exchanges it for the plain instructions, so it has their semantics. */
#include "ir/sem/float/math.h"
#include "ir/sem/intrinsics/lane/floats.h"

/* AVX-512's last operand. Any other value names a rounding mode, under which the result is an unknown function. */
enum { CURRENT_ROUNDING = 4 };

static Lane compute(Exec *x, const Inst *call, uint32_t op, const Lane *operands, uint32_t count, Value rounding) {
  Smt *s = x->smt;
  const Type *type = type_scalar(call->type);
  uint64_t mode = lanes_constant(s, rounding);
  if (mode == CURRENT_ROUNDING) return floats_compute(x, call, op, type, operands, count);
  const char *name = arena_printf(x->arena, "%s in rounding mode %u", call->call->function->intrinsic, (unsigned)mode);
  return lanes_unknown(x, name, type->bits, lanes_join(s, operands, count), smt_bool(s, true));
}

static Value packed(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = exec_new_value(x, call->type);
  uint32_t count = call->operand_count - 1;
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane operands[3] = {0};
    for (uint32_t k = 0; k < count; k++)
      operands[k] = args[k].lanes[i];
    result.lanes[i] = compute(x, call, op, operands, count, args[count]);
  }
  return result;
}

/* Operands: two vectors, the lane to keep, the mask, the rounding. The square root is that of the second. */
static Value first_masked(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = shape_identity(x, call, args, 0);
  Lane operands[] = {args[0].lanes[0], args[1].lanes[0]},
       enabled = lane_apply(x->smt, LANE_NARROW, 1, args[3].lanes, 1);
  uint32_t skipped = op == MATH_SQRT;
  result.lanes[0] =
      lanes_choose(x->smt, enabled, compute(x, call, op, operands + skipped, 2 - skipped, args[4]), args[2].lanes[0]);
  return result;
}

/* ROUNDPS, and ROUNDSS, which rounds the first lane of its second operand. */
static Value to_integral(Exec *x, const Inst *call, const Value *args, uint32_t first_only) {
  static const Rounding modes[] = {ROUND_NEAREST_EVEN, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO};
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  uint64_t control = lanes_constant(x->smt, args[1 + first_only]);
  uint32_t op = MATH_ROUND | modes[control & CURRENT_ROUNDING ? 0 : control & 3] << MATH_ROUNDING_SHIFT;
  Value result = shape_identity(x, call, args, 0);
  for (uint32_t i = 0; i < (first_only ? 1 : lane_count(result)); i++)
    result.lanes[i] = floats_compute(x, call, op, call->type->element, &args[first_only].lanes[i], 1);
  return result;
}

/* ADDSUBPS subtracts in the even lanes and adds in the odd ones. */
static Value alternate(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = shape_identity(x, call, args, variant);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = floats_compute(x, call, i % 2 ? MATH_ADD : MATH_SUB, call->type->element,
                                     (Lane[]){args[0].lanes[i], args[1].lanes[i]}, 2);
  return result;
}

/* HADDPS and HSUBPS: in each segment, the first operand's neighbours and then the second's. */
static Value horizontal(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = exec_new_value(x, call->type);
  uint32_t segment = 128 / lane_width(result);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    uint32_t at = 2 * (i % segment);
    result.lanes[i] =
        floats_compute(x, call, op, call->type->element, &args[at / segment].lanes[i - i % segment + at % segment], 2);
  }
  return result;
}

/* CVTSD2SS */
static Value narrow_first(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = shape_identity(x, call, args, 0);
  result.lanes[0] = floats_compute(x, call, op, args[1].type->element, args[1].lanes, 1);
  return result;
}

/* RCPSS and RSQRTSS, whose bits differ between processors. */
static Value estimate_first(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  if (!floats_are_plain(x, call)) return unsupported_float_mode(x, call);
  Value result = shape_identity(x, call, args, variant);
  result.lanes[0] = lanes_unknown(x, call->call->function->intrinsic, 32, result.lanes[0], smt_bool(x->smt, true));
  return result;
}

const Intrinsic x86_rounded_intrinsics[] = {
    {"llvm.x86.avx512.add.ps.512", packed, MATH_ADD, true},
    {"llvm.x86.avx512.add.pd.512", packed, MATH_ADD, true},
    {"llvm.x86.avx512.sub.ps.512", packed, MATH_SUB, true},
    {"llvm.x86.avx512.sub.pd.512", packed, MATH_SUB, true},
    {"llvm.x86.avx512.mul.ps.512", packed, MATH_MUL, true},
    {"llvm.x86.avx512.mul.pd.512", packed, MATH_MUL, true},
    {"llvm.x86.avx512.div.ps.512", packed, MATH_DIV, true},
    {"llvm.x86.avx512.div.pd.512", packed, MATH_DIV, true},
    {"llvm.x86.avx512.sqrt.ps.512", packed, MATH_SQRT, true},
    {"llvm.x86.avx512.sqrt.pd.512", packed, MATH_SQRT, true},
    {"llvm.x86.avx512.vfmadd.f32", packed, MATH_FMA, true},
    {"llvm.x86.avx512.vfmadd.f64", packed, MATH_FMA, true},
    {"llvm.x86.avx512.vfmadd.ps.512", packed, MATH_FMA, true},
    {"llvm.x86.avx512.vfmadd.pd.512", packed, MATH_FMA, true},
    {"llvm.x86.avx512.mask.add.ss.round", first_masked, MATH_ADD, true},
    {"llvm.x86.avx512.mask.add.sd.round", first_masked, MATH_ADD, true},
    {"llvm.x86.avx512.mask.sub.ss.round", first_masked, MATH_SUB, true},
    {"llvm.x86.avx512.mask.sub.sd.round", first_masked, MATH_SUB, true},
    {"llvm.x86.avx512.mask.mul.ss.round", first_masked, MATH_MUL, true},
    {"llvm.x86.avx512.mask.mul.sd.round", first_masked, MATH_MUL, true},
    {"llvm.x86.avx512.mask.div.ss.round", first_masked, MATH_DIV, true},
    {"llvm.x86.avx512.mask.div.sd.round", first_masked, MATH_DIV, true},
    {"llvm.x86.avx512.mask.sqrt.ss", first_masked, MATH_SQRT, true},
    {"llvm.x86.avx512.mask.sqrt.sd", first_masked, MATH_SQRT, true},

    {"llvm.x86.sse41.round.ps", to_integral, 0, false},
    {"llvm.x86.sse41.round.pd", to_integral, 0, false},
    {"llvm.x86.avx.round.ps.256", to_integral, 0, false},
    {"llvm.x86.avx.round.pd.256", to_integral, 0, false},
    {"llvm.x86.sse41.round.ss", to_integral, 1, false},
    {"llvm.x86.sse41.round.sd", to_integral, 1, false},
    {"llvm.x86.sse3.addsub.ps", alternate, 0, false},
    {"llvm.x86.sse3.addsub.pd", alternate, 0, false},
    {"llvm.x86.avx.addsub.ps.256", alternate, 0, false},
    {"llvm.x86.avx.addsub.pd.256", alternate, 0, false},
    {"llvm.x86.sse3.hadd.ps", horizontal, MATH_ADD, false},
    {"llvm.x86.sse3.hadd.pd", horizontal, MATH_ADD, false},
    {"llvm.x86.avx.hadd.ps.256", horizontal, MATH_ADD, false},
    {"llvm.x86.avx.hadd.pd.256", horizontal, MATH_ADD, false},
    {"llvm.x86.sse3.hsub.ps", horizontal, MATH_SUB, false},
    {"llvm.x86.sse3.hsub.pd", horizontal, MATH_SUB, false},
    {"llvm.x86.avx.hsub.ps.256", horizontal, MATH_SUB, false},
    {"llvm.x86.avx.hsub.pd.256", horizontal, MATH_SUB, false},
    {"llvm.x86.sse2.cvtsd2ss", narrow_first, MATH_CONVERT, false},
    {"llvm.x86.sse.rcp.ss", estimate_first, 0, true},
    {"llvm.x86.sse.rsqrt.ss", estimate_first, 0, true},
    {0},
};
