#include "validator/undef/mark.h"

#include <string.h>

#include "ir/sem/intrinsics/arm/neon.h"
#include "support/util.h"

UseCount use_count_add(UseCount a, UseCount b) { return (UseCount)min_u32(a + b, USES_MANY); }
UseCount use_count_max(UseCount a, UseCount b) { return a > b ? a : b; }

static ValueSet wider(ValueSet a, ValueSet b) { return a > b ? a : b; }

AbstractValue mark_of_anything(void) { return (AbstractValue){USES_MANY, USES_MANY, .spread = VALUES_UNKNOWN}; }

AbstractValue mark_either(AbstractValue a, AbstractValue b) {
  return (AbstractValue){.draws = use_count_max(a.draws, b.draws),
                         .lane_draws = use_count_max(a.lane_draws, b.lane_draws),
                         .spread = wider(a.spread, b.spread),
                         .always = a.always && b.always,
                         .any_nan = a.any_nan && b.any_nan,
                         .picks = a.picks | b.picks};
}

bool marks_equal(AbstractValue a, AbstractValue b) {
  return a.draws == b.draws && a.lane_draws == b.lane_draws && a.spread == b.spread && a.always == b.always &&
         a.any_nan == b.any_nan && a.picks == b.picks;
}

bool type_has(const Type *type, TypeKind lane) {
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->kind == lane) return true;
  return false;
}

bool type_has_wide_lane(const Type *type) {
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->bits > 1) return true;
  return false;
}

bool inst_handles(const Inst *inst, TypeKind lane) {
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (type_has(inst->operands[i]->type, lane)) return true;
  return type_has(inst->type, lane);
}

bool inst_calls_intrinsic(const Inst *inst, const char *prefix) {
  const Function *callee = inst->call ? inst->call->function : NULL;
  return callee && callee->intrinsic && strncmp(callee->intrinsic, prefix, strlen(prefix)) == 0;
}

bool operand_constant(const Operand *operand, uint64_t *value) {
  if (operand->type->kind != TYPE_INT || operand->type->bits > 64) return false;
  *value = operand->kind == OPERAND_BITS ? operand->words[0] : 0;
  return operand->kind == OPERAND_BITS || operand->kind == OPERAND_ZERO;
}

/* Whether the comparison can go both ways when operand `side` takes every value. `x ult 0` cannot. */
static bool can_go_both_ways(const Inst *inst, uint32_t side) {
  IntPredicate p = (IntPredicate)inst->predicate;
  uint64_t other;
  if (p == ICMP_EQ || p == ICMP_NE) return true;
  if (!operand_constant(inst->operands[1 - side], &other)) return false;
  uint64_t ones = low_mask(inst->operands[0]->type->bits), least = p >= ICMP_SGT ? ones ^ ones >> 1 : 0;
  bool asks_below = p == ICMP_ULT || p == ICMP_UGE || p == ICMP_SLT || p == ICMP_SGE;
  return other != (asks_below == (side == 0) ? least : least ^ ones);
}

/* The indices 0 and 1 give two addresses. So do any two, unless they are cut short or the offset may wrap. */
static ValueSet spread_of_index(const Inst *inst, uint32_t i, ValueSet index) {
  uint32_t width = type_scalar(inst->type)->index_bits;
  if (!(inst->steps[i - 1].bytes & low_mask(width))) return VALUES_UNKNOWN;
  bool injective = inst->flags & (FLAG_NUSW | FLAG_NUW) && type_scalar(inst->operands[i]->type)->bits <= width;
  return index == VALUES_FULL || injective ? wider(index, VALUES_SEVERAL) : VALUES_UNKNOWN;
}

/* Whether some value of operand i makes the result poison, whatever the others are. */
static bool can_poison(const Inst *inst, uint32_t i) {
  uint64_t other = 0;
  bool by_constant = i == 0 && inst->operand_count == 2 && operand_constant(inst->operands[1], &other);
  bool may_not_wrap = inst->flags & (FLAG_NSW | FLAG_NUW);
  switch (inst->opcode) {
  case INST_ADD:
  case INST_SUB: return may_not_wrap && by_constant && other;
  case INST_MUL: return may_not_wrap && by_constant && other > 1;
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR: return i == 1;
  case INST_TRUNC: return may_not_wrap;
  case INST_ZEXT: return inst->flags & FLAG_NNEG;
  case INST_FPTOUI:
  case INST_FPTOSI: return true;
  default:
    return inst->flags & (FLAG_NNAN | FLAG_NINF) && type_has(inst->operands[i]->type, TYPE_FLOAT) &&
           (!inst->call || inst->type == inst->operands[i]->type);
  }
}

/* Whether two values of operand i give two results or poison, whatever the others are. */
static bool is_injective(const Inst *inst, uint32_t i) {
  uint64_t other = 0;
  bool may_not_wrap = inst->flags & (FLAG_NSW | FLAG_NUW);
  switch (inst->opcode) {
  case INST_MUL: return operand_constant(inst->operands[1 - i], &other) && (other & 1 || (other && may_not_wrap));
  case INST_SHL: return i == 0 && may_not_wrap;
  case INST_LSHR:
  case INST_ASHR: return i == 0 && inst->flags & FLAG_EXACT;
  case INST_OR: return inst->flags & FLAG_DISJOINT;
  case INST_TRUNC: return may_not_wrap;
  default: return false;
  }
}

/* What operand i, if it is not alike, makes of the result, whatever the others are. Flags only add poison. */
static ValueSet spread_through(const Inst *inst, uint32_t i, ValueSet spread) {
  uint64_t other = 0;
  bool full = spread == VALUES_FULL;
  if (spread == VALUES_ALIKE || (full && can_poison(inst, i))) return VALUES_ALIKE;
  if (spread == VALUES_SEVERAL && is_injective(inst, i)) return VALUES_SEVERAL;
  bool with_constant = inst->operand_count == 2 && operand_constant(inst->operands[1 - i], &other);
  uint64_t ones = low_mask(type_scalar(inst->type)->bits);
  switch (inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_XOR: return spread;
  case INST_ZEXT:
  case INST_SEXT: return wider(spread, VALUES_SEVERAL);
  case INST_TRUNC: return full ? VALUES_FULL : VALUES_UNKNOWN;
  case INST_MUL:
  case INST_AND: return full && with_constant && other ? VALUES_SEVERAL : VALUES_UNKNOWN;
  case INST_OR: return full && with_constant && other != ones ? VALUES_SEVERAL : VALUES_UNKNOWN;
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR: return full && i == 0 ? VALUES_SEVERAL : VALUES_UNKNOWN;
  case INST_ICMP: return full && can_go_both_ways(inst, i) ? VALUES_FULL : VALUES_UNKNOWN;
  case INST_GETELEMENTPTR: return i ? spread_of_index(inst, i, spread) : wider(spread, VALUES_SEVERAL);
  case INST_BITCAST: return inst->type->lane_count == inst->operands[0]->type->lane_count ? spread : VALUES_UNKNOWN;
  case INST_SELECT: return i ? spread : VALUES_UNKNOWN;
  case INST_EXTRACTELEMENT: return i == 0 ? spread : VALUES_UNKNOWN;
  case INST_INSERTELEMENT: return i < 2 ? spread : VALUES_UNKNOWN;
  case INST_SHUFFLEVECTOR:
  case INST_EXTRACTVALUE:
  case INST_INSERTVALUE: return spread;
  default: return VALUES_UNKNOWN;
  }
}

static bool moves_lanes(const Inst *inst) {
  return inst->opcode == INST_EXTRACTELEMENT || inst->opcode == INST_INSERTELEMENT ||
         inst->opcode == INST_SHUFFLEVECTOR || inst->opcode == INST_EXTRACTVALUE || inst->opcode == INST_INSERTVALUE;
}

static bool takes_a_lane_twice(const Inst *inst) {
  uint64_t taken = 0; /* by remainder, which errs on the safe side */
  for (uint32_t i = 0; i < inst->index_count; i++) {
    uint64_t bit = inst->indices[i] < 0 ? 0 : (uint64_t)1 << inst->indices[i] % 64;
    if (taken & bit) return true;
    taken |= bit;
  }
  return inst->type->scalable;
}

/* Whether lane i of the result depends on no other lane of the operand. */
static bool keeps_lanes(const Inst *inst, uint32_t operand) {
  return !inst->call && inst->operands[operand]->type->lane_count == inst->type->lane_count;
}

/* Whether the call is known to use each lane of its operands once. Any other may copy a lane, as a shuffle does. */
static bool uses_each_lane_once(const Inst *inst) {
  static const IntrinsicFn shapes[] = {shape_lanewise, shape_pairwise, shape_across, shape_dot_product,
                                       shape_identity, neon_lanewise,  neon_pairwise};
  bool has_vectors = inst->type->kind == TYPE_VECTOR;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    has_vectors |= inst->operands[i]->type->kind == TYPE_VECTOR;
  if (!has_vectors) return true;
  const char *name = inst->call->function->intrinsic;
  const Intrinsic *intrinsic = name ? intrinsic_find(name) : NULL;
  if (!intrinsic) return false;
  for (uint32_t i = 0; i < COUNT_OF(shapes); i++)
    if (intrinsic->run == shapes[i]) return true;
  if (inst_calls_intrinsic(inst, "llvm.vector.reduce.") || inst_calls_intrinsic(inst, "llvm.aarch64.sve.ptest."))
    return true;
  return intrinsic_is_lanewise(name) && !strstr(name, ".lane");
}

/* A scalar that stands for every lane of a call or a getelementptr is used once for each. */
static bool is_broadcast(const Inst *inst, uint32_t operand) {
  bool may_broadcast = inst->call || inst->opcode == INST_GETELEMENTPTR;
  return may_broadcast && inst->type->kind == TYPE_VECTOR && inst->operands[operand]->type->kind != TYPE_VECTOR;
}

static void count_draws(const Inst *inst, const AbstractValue *operands, AbstractValue *r) {
  UseCount alternative = USES_NONE; /* the most in one of the lanes of which each lane of the result takes one */
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    AbstractValue m = operands[i];
    bool is_index = (inst->opcode == INST_EXTRACTELEMENT && i == 1) || (inst->opcode == INST_INSERTELEMENT && i == 2);
    bool moved = (moves_lanes(inst) && !is_index) || (inst->opcode == INST_SELECT && i);
    r->draws = use_count_add(r->draws, m.draws && is_broadcast(inst, i) ? USES_MANY : m.draws);
    if (moved)
      alternative = use_count_max(alternative, m.lane_draws);
    else
      r->lane_draws = use_count_add(r->lane_draws, keeps_lanes(inst, i) ? m.lane_draws : m.draws);
  }
  r->lane_draws = use_count_add(r->lane_draws, alternative);
  if (inst->opcode == INST_SHUFFLEVECTOR && r->draws && takes_a_lane_twice(inst)) r->draws = USES_MANY;
  if (inst->call && r->draws && !uses_each_lane_once(inst)) r->draws = r->lane_draws = USES_MANY;
  if (inst->type->lane_count == 1) r->draws = r->lane_draws;
}

AbstractValue mark_result(const Inst *inst, const AbstractValue *operands, bool scalar_parameter) {
  AbstractValue r = {0};
  ValueSet forced = VALUES_UNKNOWN; /* by one operand alone */
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    if (!operands[i].draws) continue;
    ValueSet spread = spread_through(inst, i, operands[i].spread);
    bool always = operands[i].always && !moves_lanes(inst) && (inst->opcode != INST_SELECT || i == 0);
    always &= !inst->call || spread != VALUES_ALIKE; /* not every intrinsic passes poison on */
    r.spread = wider(r.spread, spread);
    r.always |= always;
    if (always && scalar_parameter && spread < forced) forced = spread;
  }
  if (forced < r.spread) r.spread = forced;
  count_draws(inst, operands, &r);
  return r;
}

/* ---- The choices of floating point ---- */

static bool is_arithmetic(const Inst *inst) {
  const char *name = inst->call ? inst->call->function->intrinsic : NULL;
  return inst->opcode == INST_FADD || inst->opcode == INST_FSUB || inst->opcode == INST_FMUL ||
         inst->opcode == INST_FDIV || (name && strcmp(name, "llvm.fma") == 0);
}

static bool passes_floats_on(const Inst *inst) {
  return inst->opcode == INST_PHI || inst->opcode == INST_SELECT || inst->opcode == INST_FNEG || moves_lanes(inst);
}

static bool may_flush(const Function *function) {
  return function->attrs.denormal.output != DENORMAL_IEEE || function->attrs.denormal_f32.output != DENORMAL_IEEE;
}

/* An instruction with an undef operand picks again for each use of its result, so its own picks do not count. */
bool mark_picks(const Function *function, const Inst *inst, const AbstractValue *operands, AbstractValue *result) {
  if (!inst_handles(inst, TYPE_FLOAT))
    return result->always || !inst->call || !strstr(inst->call->function->name, ".fix");
  if (inst->opcode == INST_FCMP || inst->opcode == INST_FPTOUI || inst->opcode == INST_FPTOSI) return true;
  Picks given = 0;
  bool arithmetic = is_arithmetic(inst), converts = inst->opcode == INST_FPEXT || inst->opcode == INST_FPTRUNC;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    given |= operands[i].picks;
    result->any_nan |= operands[i].any_nan && (arithmetic || inst->opcode == INST_FNEG);
  }
  bool rounds = arithmetic || converts;
  if (!rounds && !passes_floats_on(inst))
    return !given && (result->always || !(inst->call || inst->opcode == INST_FREM));
  if (rounds && ((given & PICKS_ZERO && !(inst->flags & FLAG_NSZ)) || (may_flush(function) && !result->always)))
    return false;
  if (inst->flags & FLAG_NSZ) given = result->always ? given & PICKS_NAN : given | PICKS_ZERO;
  if (rounds && !result->always) given |= PICKS_NAN;
  result->picks = inst->flags & FLAG_NNAN || result->any_nan ? given & PICKS_ZERO : given;
  return true;
}
