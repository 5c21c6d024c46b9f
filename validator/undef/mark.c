#include "validator/undef/mark.h"

#include "support/util.h"

Draws draws_add(Draws a, Draws b) { return (Draws)min_u32(a + b, DRAWS_MANY); }
Draws draws_max(Draws a, Draws b) { return a > b ? a : b; }

static Spread wider(Spread a, Spread b) { return a > b ? a : b; }

Mark mark_either(Mark a, Mark b) {
  return (Mark){draws_max(a.draws, b.draws), wider(a.spread, b.spread), a.always && b.always};
}

static bool get_constant(const Operand *operand, uint64_t *value) {
  if (operand->type->kind != TYPE_INT || operand->type->bits > 64) return false;
  *value = operand->kind == OPERAND_BITS ? operand->words[0] : 0;
  return operand->kind == OPERAND_BITS || operand->kind == OPERAND_ZERO;
}

/* Whether the comparison can go both ways when operand `side` takes every value. `x ult 0` cannot. */
static bool can_go_both_ways(const Inst *inst, uint32_t side) {
  IntPredicate p = (IntPredicate)inst->predicate;
  uint64_t other;
  if (p == ICMP_EQ || p == ICMP_NE) return true;
  if (!get_constant(inst->operands[1 - side], &other)) return false;
  uint64_t ones = low_mask(inst->operands[0]->type->bits), least = p >= ICMP_SGT ? ones ^ ones >> 1 : 0;
  bool asks_below = p == ICMP_ULT || p == ICMP_UGE || p == ICMP_SLT || p == ICMP_SGE;
  return other != (asks_below == (side == 0) ? least : least ^ ones);
}

/* The indices 0 and 1 give two addresses. So do any two, unless they are cut short or the offset may wrap. */
static Spread spread_of_index(const Inst *inst, uint32_t i, Spread index) {
  uint32_t width = type_scalar(inst->type)->index_bits;
  if (!(inst->steps[i - 1].bytes & low_mask(width))) return SPREAD_UNKNOWN;
  bool injective = inst->flags & (FLAG_NUSW | FLAG_NUW) && type_scalar(inst->operands[i]->type)->bits <= width;
  return index == SPREAD_FULL || injective ? wider(index, SPREAD_SEVERAL) : SPREAD_UNKNOWN;
}

/* What operand i, if it is not alike, makes of the result, whatever the others are. Flags only add poison. */
static Spread spread_through(const Inst *inst, uint32_t i, Spread spread) {
  uint64_t other = 0;
  bool full = spread == SPREAD_FULL;
  bool with_constant = inst->operand_count == 2 && get_constant(inst->operands[1 - i], &other);
  uint64_t ones = low_mask(type_scalar(inst->type)->bits);
  switch (inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_XOR: return spread;
  case INST_ZEXT:
  case INST_SEXT: return wider(spread, SPREAD_SEVERAL);
  case INST_TRUNC: return full ? SPREAD_FULL : SPREAD_UNKNOWN;
  case INST_MUL:
  case INST_AND: return full && with_constant && other ? SPREAD_SEVERAL : SPREAD_UNKNOWN;
  case INST_OR: return full && with_constant && other != ones ? SPREAD_SEVERAL : SPREAD_UNKNOWN;
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR: return full && i == 0 ? SPREAD_SEVERAL : SPREAD_UNKNOWN;
  case INST_ICMP: return full && can_go_both_ways(inst, i) ? SPREAD_FULL : SPREAD_UNKNOWN;
  case INST_GETELEMENTPTR: return i ? spread_of_index(inst, i, spread) : wider(spread, SPREAD_SEVERAL);
  case INST_BITCAST: return inst->type->lane_count == inst->operands[0]->type->lane_count ? spread : SPREAD_UNKNOWN;
  case INST_SELECT: return i ? spread : SPREAD_UNKNOWN;
  case INST_EXTRACTELEMENT: return i == 0 ? spread : SPREAD_UNKNOWN;
  case INST_INSERTELEMENT: return i < 2 ? spread : SPREAD_UNKNOWN;
  case INST_SHUFFLEVECTOR:
  case INST_EXTRACTVALUE:
  case INST_INSERTVALUE: return spread;
  default: return SPREAD_UNKNOWN;
  }
}

static bool moves_lanes(const Inst *inst) {
  return inst->opcode == INST_EXTRACTELEMENT || inst->opcode == INST_INSERTELEMENT ||
         inst->opcode == INST_SHUFFLEVECTOR || inst->opcode == INST_EXTRACTVALUE || inst->opcode == INST_INSERTVALUE;
}

Mark mark_result(const Inst *inst, const Mark *operands, bool scalar_parameter) {
  Mark r = {0};
  Spread forced = SPREAD_UNKNOWN; /* by one operand alone */
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    if (!operands[i].draws) continue;
    Spread spread = spread_through(inst, i, operands[i].spread);
    bool always = operands[i].always && !moves_lanes(inst) && (inst->opcode != INST_SELECT || i == 0);
    r = (Mark){draws_add(r.draws, operands[i].draws), wider(r.spread, spread), r.always || always};
    if (always && scalar_parameter && spread < forced) forced = spread;
  }
  if (inst->opcode == INST_SELECT)
    r.draws = draws_add(operands[0].draws, draws_max(operands[1].draws, operands[2].draws));
  if (forced < r.spread) r.spread = forced;
  return r;
}
