/* Integer arithmetic, comparisons and select. */
#include "ir/sem/instruction.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"

typedef Term (*Overflows)(Smt *s, Term a, Term b, bool sign);

/* LangRef, 'add', 'sub', 'mul'. Poison: 'nsw' or 'nuw' with an overflow of that kind. */
static Term wraps(Smt *s, Flags flags, Overflows overflows, Term a, Term b) {
  Term poison = smt_bool(s, false);
  if (flags & FLAG_NSW) poison = smt_or(s, poison, overflows(s, a, b, true));
  if (flags & FLAG_NUW) poison = smt_or(s, poison, overflows(s, a, b, false));
  return poison;
}

/* LangRef, 'udiv', 'sdiv', 'urem', 'srem'. UB: a zero divisor, or INT_MIN / -1; a poison operand could be any of
 * these. Poison: a poison dividend, or 'exact' with a remainder. */
static Lane divide(Exec *x, Opcode opcode, Flags flags, Lane a, Lane b) {
  Smt *s = x->smt;
  bool sign = opcode == INST_SDIV || opcode == INST_SREM, quotient = opcode == INST_UDIV || opcode == INST_SDIV;
  run_ub_if(x, smt_or(s, b.poison, smt_is_zero(s, b.bits)), "division by zero or by poison");
  if (sign) {
    Term may_be_min = smt_or(s, a.poison, smt_is_int_min(s, a.bits));
    run_ub_if(x, smt_and(s, may_be_min, smt_is_all_ones(s, b.bits)), "signed division overflows");
  }
  Term (*remainder)(Smt *, Term, Term) = sign ? smt_srem : smt_urem;
  Lane r = {.bits = (quotient ? sign ? smt_sdiv : smt_udiv : remainder)(s, a.bits, b.bits), .poison = a.poison};
  if (flags & FLAG_EXACT) lane_poison_if(s, &r, smt_is_nonzero(s, remainder(s, a.bits, b.bits)));
  return r;
}

/* LangRef, 'shl', 'lshr', 'ashr'. Poison: a count of the width or more, or a flag and a shift that cannot be undone. */
static void shift(Smt *s, Opcode opcode, Flags flags, Term a, Term count, Lane *r) {
  uint32_t width = smt_width(s, a);
  r->bits = (opcode == INST_SHL ? smt_shl : opcode == INST_LSHR ? smt_lshr : smt_ashr)(s, a, count);
  lane_poison_if(s, r, smt_ult(s, smt_const(s, width, width - 1), count));
  if (flags & FLAG_NUW) lane_poison_if(s, r, smt_ne(s, smt_lshr(s, r->bits, count), a));
  if (flags & FLAG_NSW) lane_poison_if(s, r, smt_ne(s, smt_ashr(s, r->bits, count), a));
  if (flags & FLAG_EXACT) lane_poison_if(s, r, smt_ne(s, smt_shl(s, r->bits, count), a));
}

Lane sem_arithmetic(Exec *x, Opcode opcode, Flags flags, Lane a, Lane b) {
  Smt *s = x->smt;
  Lane r = {.poison = smt_or(s, a.poison, b.poison)};
  switch (opcode) {
  case INST_ADD:
    r.bits = smt_add(s, a.bits, b.bits);
    lane_poison_if(s, &r, wraps(s, flags, smt_add_overflows, a.bits, b.bits));
    return r;
  case INST_SUB:
    r.bits = smt_sub(s, a.bits, b.bits);
    lane_poison_if(s, &r, wraps(s, flags, smt_sub_overflows, a.bits, b.bits));
    return r;
  case INST_MUL:
    r.bits = smt_mul(s, a.bits, b.bits);
    lane_poison_if(s, &r, wraps(s, flags, smt_mul_overflows, a.bits, b.bits));
    return r;
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR: shift(s, opcode, flags, a.bits, b.bits, &r); return r;
  case INST_AND: r.bits = smt_and(s, a.bits, b.bits); return r;
  case INST_XOR: r.bits = smt_xor(s, a.bits, b.bits); return r;
  case INST_OR:
    r.bits = smt_or(s, a.bits, b.bits);
    if (flags & FLAG_DISJOINT) lane_poison_if(s, &r, smt_is_nonzero(s, smt_and(s, a.bits, b.bits)));
    return r;
  default: return divide(x, opcode, flags, a, b);
  }
}

Value sem_binary(Exec *x, const Inst *inst, const Value *args) {
  Value r = exec_new_value(x, inst->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++)
    r.lanes[i] = sem_arithmetic(x, inst->opcode, inst->flags, args[0].lanes[i], args[1].lanes[i]);
  return r;
}

Term sem_compare_bits(Smt *s, IntPredicate predicate, Term a, Term b) {
  switch (predicate) {
  case ICMP_EQ: return smt_eq(s, a, b);
  case ICMP_NE: return smt_ne(s, a, b);
  case ICMP_UGT: return smt_ult(s, b, a);
  case ICMP_UGE: return smt_ule(s, b, a);
  case ICMP_ULT: return smt_ult(s, a, b);
  case ICMP_ULE: return smt_ule(s, a, b);
  case ICMP_SGT: return smt_slt(s, b, a);
  case ICMP_SGE: return smt_sle(s, b, a);
  case ICMP_SLT: return smt_slt(s, a, b);
  default: return smt_sle(s, a, b);
  }
}

/* LangRef, 'icmp'. Pointers compare by address. Poison: 'samesign' with operands of different signs. */
Value sem_icmp(Exec *x, const Inst *inst, const Value *args) {
  Smt *s = x->smt;
  const Type *type = type_scalar(args[0].type);
  IntPredicate predicate = (IntPredicate)inst->predicate;
  Value r = exec_new_value(x, inst->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    Lane a = args[0].lanes[i], b = args[1].lanes[i];
    r.lanes[i].bits =
        a.provenance ? pointer_compare(x, type, predicate, a, b) : sem_compare_bits(s, predicate, a.bits, b.bits);
    r.lanes[i].poison = smt_or(s, a.poison, b.poison);
    if (!(inst->flags & FLAG_SAMESIGN)) continue;
    Term left = a.provenance ? pointer_address(x, type, a) : a.bits;
    Term right = a.provenance ? pointer_address(x, type, b) : b.bits;
    lane_poison_if(s, &r.lanes[i], smt_ne(s, smt_sign(s, left), smt_sign(s, right)));
  }
  return r;
}

/* LangRef, 'select'. Poison: a poison condition, or poison in the chosen operand alone. */
Value sem_select(Exec *x, const Inst *inst, const Value *args) {
  Value r = exec_new_value(x, inst->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    Lane condition = args[0].lanes[args[0].type->kind == TYPE_VECTOR ? i : 0];
    r.lanes[i] = lane_select(x->smt, condition.bits, args[1].lanes[i], args[2].lanes[i]);
    lane_poison_if(x->smt, &r.lanes[i], condition.poison);
  }
  return r;
}
