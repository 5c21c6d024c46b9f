/* LangRef, 'Vector Predication Intrinsics', on integers. The last two operands are a mask and a vector length. */
#include "ir/sem/intrinsics/generic/vector.h"

#include <string.h>

#include "ir/sem/run.h"
#include "support/util.h"

/* Whether the length is past the vector's, or poison, which could be. */
static Term is_too_long(Smt *s, Value mask, Lane length) {
  return smt_or(s, length.poison, smt_ult(s, smt_const(s, 32, lane_count(mask)), length.bits));
}

/* The mask's lanes below the limit. */
static Value lanes_below(Exec *x, Value mask, Lane limit) {
  Smt *s = x->smt;
  Value enabled = exec_new_value(x, mask.type);
  for (uint32_t i = 0; i < lane_count(mask); i++)
    enabled.lanes[i] = lane_select(s, smt_ult(s, smt_const(s, 32, i), limit.bits), mask.lanes[i], enabled.lanes[i]);
  return enabled;
}

/* UB: a length that is too long. */
static Value enabled_lanes(Exec *x, const Inst *call, const Value *args) {
  Value mask = args[call->operand_count - 2];
  Lane length = args[call->operand_count - 1].lanes[0];
  exec_ub_if(x, is_too_long(x->smt, mask, length));
  return lanes_below(x, mask, length);
}

/* As for sdiv and udiv, but only in a lane that may be enabled. */
static void check_division(Exec *x, Lane enabled, Lane a, Lane b, bool sign) {
  Smt *s = x->smt;
  Term traps = smt_or(s, b.poison, smt_is_zero(s, b.bits));
  Term may_be_min = smt_or(s, a.poison, smt_is_int_min(s, a.bits));
  if (sign) traps = smt_or(s, traps, smt_and(s, may_be_min, smt_is_all_ones(s, b.bits)));
  exec_ub_if(x, smt_and(s, traps, smt_or(s, enabled.bits, enabled.poison)));
}

/* A lane that is not enabled is poison. */
static void poison_unless(Smt *s, Lane *lane, Lane enabled) {
  lane_poison_if(s, lane, smt_or(s, enabled.poison, smt_not(s, enabled.bits)));
}

static Value lanewise(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type), enabled = enabled_lanes(x, call, args);
  if (type_scalar(args[0].type)->kind != TYPE_INT) return unsupported_type(x, call);
  bool divides = (op & LANE_OP_MASK) == LANE_DIV || (op & LANE_OP_MASK) == LANE_REM;
  for (uint32_t i = 0; i < lane_count(result); i++) {
    if (divides) check_division(x, enabled.lanes[i], args[0].lanes[i], args[1].lanes[i], op & SIGNED);
    result.lanes[i] = lanes_apply_at(x->smt, op, lane_width(result), args, call->operand_count - 2, i);
    poison_unless(x->smt, &result.lanes[i], enabled.lanes[i]);
  }
  return result;
}

static Value compare(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  static const struct {
    const char *name;
    uint32_t op;
  } predicates[] = {{"eq", LANE_EQUAL},
                    {"ne", LANE_EQUAL | INVERTED},
                    {"ult", LANE_LESS},
                    {"uge", LANE_LESS | INVERTED},
                    {"ugt", LANE_GREATER},
                    {"ule", LANE_GREATER | INVERTED},
                    {"slt", LANE_LESS | SIGNED},
                    {"sge", LANE_LESS | SIGNED | INVERTED},
                    {"sgt", LANE_GREATER | SIGNED},
                    {"sle", LANE_GREATER | SIGNED | INVERTED}};
  (void)variant;
  Inst without_predicate = *call;
  without_predicate.operand_count = 4;
  for (size_t i = 0; i < COUNT_OF(predicates); i++)
    if (!strcmp(predicates[i].name, call->operands[2]->text))
      return lanewise(x, &without_predicate, (Value[]){args[0], args[1], args[3], args[4]}, predicates[i].op);
  return unsupported_immediate(x, call);
}

static Value reduce(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = shape_identity(x, call, args, 0), enabled = enabled_lanes(x, call, args);
  Lane neutral = lane_of(s, lane_neutral(s, op, lane_width(result)));
  for (uint32_t i = 0; i < lane_count(enabled); i++) {
    Lane operand = lanes_choose(s, enabled.lanes[i], args[1].lanes[i], neutral);
    result.lanes[0] = lane_apply2(s, op, lane_width(result), result.lanes[0], operand);
  }
  return result;
}

/* 'llvm.vp.merge' takes the third operand from the pivot on. Its section sets the pivot no limit, though passes take it
 * for a vector length. */
static Value merge(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  Lane pivot = args[3].lanes[0];
  run_disputed_ub_if(x, is_too_long(s, args[0], pivot), "a pivot past the end of the vector");
  Value result = exec_new_value(x, call->type), enabled = lanes_below(x, args[0], pivot);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    lane_poison_if(s, &enabled.lanes[i], smt_and(s, pivot.poison, args[0].lanes[i].bits));
    result.lanes[i] = lanes_choose(s, enabled.lanes[i], args[1].lanes[i], args[2].lanes[i]);
  }
  return result;
}

/* 'llvm.vp.select': the lanes from the length on are "undefined", and yet a plain select, which may give poison there,
 * is its expansion. So whether they are undef or poison is an input. */
static Value select_lanes(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  const char *why = "poison past the length of llvm.vp.select";
  if (call->type->element->kind == TYPE_POINTER) return unsupported_type(x, call);
  Lane length = args[3].lanes[0];
  exec_ub_if(x, is_too_long(s, args[0], length));
  Term gives_poison = exec_shared(x, why, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  exec_approximate_if(x,
                      smt_and(s, smt_ult(s, length.bits, smt_const(s, 32, lane_count(args[0]))),
                              x->side == SIDE_SOURCE ? smt_not(s, gives_poison) : gives_poison),
                      why);
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane chosen = lanes_choose(s, args[0].lanes[i], args[1].lanes[i], args[2].lanes[i]);
    Lane rest = {.bits = exec_undef(x, lane_width(result)), .poison = gives_poison};
    result.lanes[i] = lane_select(s, smt_ult(s, smt_const(s, 32, i), length.bits), chosen, rest);
  }
  return result;
}

/* Without an attribute these need the ABI's alignment, which is not checked, so they need the attribute. */
static Value load(Exec *x, const Inst *call, const Value *args, uint32_t layout) {
  if (!call->call->arg_attrs[0].align) return exec_unsupported(x, "a vector-predicated load without align");
  Value enabled = enabled_lanes(x, call, args);
  return masked_load(x, call, (Value[]){args[0], enabled, vector_poison(x, call->type)}, layout);
}

static Value store(Exec *x, const Inst *call, const Value *args, uint32_t layout) {
  if (!call->call->arg_attrs[1].align) return exec_unsupported(x, "a vector-predicated store without align");
  return masked_store(x, call, (Value[]){args[0], args[1], enabled_lanes(x, call, args)}, layout);
}

const Intrinsic predicated_intrinsics[] = {{"llvm.vp.add", lanewise, LANE_ADD, false},
                                           {"llvm.vp.sub", lanewise, LANE_SUB, false},
                                           {"llvm.vp.mul", lanewise, LANE_MUL, false},
                                           {"llvm.vp.sdiv", lanewise, LANE_DIV | SIGNED, false},
                                           {"llvm.vp.udiv", lanewise, LANE_DIV, false},
                                           {"llvm.vp.srem", lanewise, LANE_REM | SIGNED, false},
                                           {"llvm.vp.urem", lanewise, LANE_REM, false},
                                           {"llvm.vp.and", lanewise, LANE_AND, false},
                                           {"llvm.vp.or", lanewise, LANE_OR, false},
                                           {"llvm.vp.xor", lanewise, LANE_XOR, false},
                                           {"llvm.vp.shl", lanewise, LANE_SHIFT_LEFT | CHECKED, false},
                                           {"llvm.vp.lshr", lanewise, LANE_SHIFT_RIGHT | CHECKED, false},
                                           {"llvm.vp.ashr", lanewise, LANE_SHIFT_RIGHT | CHECKED | SIGNED, false},
                                           {"llvm.vp.trunc", lanewise, LANE_COPY, false},
                                           {"llvm.vp.zext", lanewise, LANE_COPY, false},
                                           {"llvm.vp.sext", lanewise, LANE_COPY | SIGNED, false},
                                           {"llvm.vp.abs", lanewise, LANE_ABS | CHECKED, false},
                                           {"llvm.vp.smin", lanewise, LANE_MIN | SIGNED, false},
                                           {"llvm.vp.umin", lanewise, LANE_MIN, false},
                                           {"llvm.vp.smax", lanewise, LANE_MAX | SIGNED, false},
                                           {"llvm.vp.umax", lanewise, LANE_MAX, false},
                                           {"llvm.vp.ctpop", lanewise, LANE_COUNT_ONES, false},
                                           {"llvm.vp.ctlz", lanewise, LANE_LEADING_ZEROS | CHECKED, false},
                                           {"llvm.vp.cttz", lanewise, LANE_TRAILING_ZEROS | CHECKED, false},
                                           {"llvm.vp.bswap", lanewise, LANE_REVERSE_BYTES, false},
                                           {"llvm.vp.bitreverse", lanewise, LANE_REVERSE_BITS, false},
                                           {"llvm.vp.fshl", lanewise, LANE_FUNNEL_LEFT, false},
                                           {"llvm.vp.fshr", lanewise, LANE_FUNNEL_RIGHT, false},
                                           {"llvm.vp.sadd.sat", lanewise, LANE_ADD | SATURATING | SIGNED, false},
                                           {"llvm.vp.uadd.sat", lanewise, LANE_ADD | SATURATING, false},
                                           {"llvm.vp.ssub.sat", lanewise, LANE_SUB | SATURATING | SIGNED, false},
                                           {"llvm.vp.usub.sat", lanewise, LANE_SUB | SATURATING, false},
                                           {"llvm.vp.icmp", compare, 0, false},
                                           {"llvm.vp.merge", merge, 0, false},
                                           {"llvm.vp.select", select_lanes, 0, false},

                                           {"llvm.vp.reduce.add", reduce, LANE_ADD, false},
                                           {"llvm.vp.reduce.mul", reduce, LANE_MUL, false},
                                           {"llvm.vp.reduce.and", reduce, LANE_AND, false},
                                           {"llvm.vp.reduce.or", reduce, LANE_OR, false},
                                           {"llvm.vp.reduce.xor", reduce, LANE_XOR, false},
                                           {"llvm.vp.reduce.smin", reduce, LANE_MIN | SIGNED, false},
                                           {"llvm.vp.reduce.umin", reduce, LANE_MIN, false},
                                           {"llvm.vp.reduce.smax", reduce, LANE_MAX | SIGNED, false},
                                           {"llvm.vp.reduce.umax", reduce, LANE_MAX, false},

                                           {"llvm.vp.load", load, MASKED_CONSECUTIVE, false},
                                           {"llvm.vp.gather", load, MASKED_SCATTERED, false},
                                           {"llvm.vp.store", store, MASKED_CONSECUTIVE, false},
                                           {"llvm.vp.scatter", store, MASKED_SCATTERED, false},
                                           {0}};
