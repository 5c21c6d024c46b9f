#include "ir/sem/intrinsics/lane/shapes.h"

#include <assert.h>
#include <string.h>

#include "ir/sem/undef.h"
#include "support/util.h"

Lane lanes_apply_at(Smt *s, uint32_t op, uint32_t width, const Value *args, uint32_t count, uint32_t i) {
  Lane operands[3] = {0};
  assert(count <= COUNT_OF(operands));
  for (uint32_t k = 0; k < count; k++)
    operands[k] = args[k].lanes[lane_count(args[k]) == 1 ? 0 : i];
  return lane_apply(s, op, width, operands, count);
}

Value shape_lanewise(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lanes_apply_at(x->smt, op, lane_width(result), args, call->operand_count, i);
  return result;
}

Value shape_pairwise(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type);
  uint32_t count = lane_count(args[0]), next = 0;
  uint32_t segment = variant_number(op) ? variant_number(op) / lane_width(args[0]) : count;
  if (count % 2 || count * call->operand_count != 2 * lane_count(result)) return unsupported_type(x, call);
  for (uint32_t start = 0; start < count; start += segment)
    for (uint32_t k = 0; k < call->operand_count; k++)
      for (uint32_t i = start; i < start + segment; i += 2)
        result.lanes[next++] = lane_apply(x->smt, op, lane_width(result), &args[k].lanes[i], 2);
  return result;
}

Lane lanes_fold(Smt *s, uint32_t op, uint32_t width, const Lane *lanes, uint32_t count) {
  Lane total = lane_apply(s, LANE_COPY | (op & SIGNED), width, lanes, 1);
  for (uint32_t i = 1; i < count; i++)
    total = lane_apply2(s, op, width, total, lanes[i]);
  return total;
}

Value shape_across(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type);
  result.lanes[0] = lanes_fold(x->smt, op, lane_width(result), args[0].lanes, lane_count(args[0]));
  return result;
}

Value shape_dot_product(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type), a = args[call->operand_count - 2], b = args[call->operand_count - 1];
  uint32_t group = lane_count(a) / lane_count(result), width = lane_width(result);
  if (group * lane_count(result) != lane_count(a) || group * lane_width(a) != width) return unsupported_type(x, call);
  uint32_t exact = op & SATURATING ? width + 3 : width;
  uint32_t sign_a = op & SIGNED, sign_b = op & MIXED ? sign_a ^ SIGNED : sign_a;
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane sum = lane_of(s, smt_zero(s, exact));
    if (call->operand_count == 3) sum = lane_apply(s, LANE_COPY | sign_a | sign_b, exact, &args[0].lanes[i], 1);
    for (uint32_t k = i * group; k < (i + 1) * group; k++) {
      Lane factor = lane_apply(s, LANE_COPY | sign_a, exact, &a.lanes[k], 1);
      sum = lane_apply2(s, LANE_ADD, exact, sum, lane_apply2(s, LANE_MUL | sign_b, exact, factor, b.lanes[k]));
    }
    result.lanes[i] = lane_apply(s, LANE_NARROW | (op & SATURATING) | sign_a | sign_b, width, &sum, 1);
  }
  return result;
}

Value shape_identity(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  return (Value){call->type, lanes_in_a_row(x, args, 1)};
}

Lane lanes_join(Smt *s, const Lane *lanes, uint32_t count) {
  Lane whole = lanes[0];
  for (uint32_t i = 1; i < count; i++) {
    whole.bits = smt_concat(s, lanes[i].bits, whole.bits);
    lane_poison_if(s, &whole, lanes[i].poison);
  }
  return whole;
}

Value lanes_split(Exec *x, const Type *type, Lane whole) {
  Value result = exec_new_value(x, type);
  uint32_t width = lane_width(result);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = (Lane){.bits = smt_extract(x->smt, whole.bits, i * width, width), .poison = whole.poison};
  return result;
}

Lane *lanes_in_a_row(Exec *x, const Value *args, uint32_t count) {
  size_t each = lane_count(args[0]);
  Lane *row = ARENA_ARRAY(x->arena, Lane, each * count);
  for (uint32_t k = 0; k < count && each; k++)
    memcpy(row + k * each, args[k].lanes, each * sizeof *row);
  return row;
}

/* A tree of selections by the bits of the index below `level`. Past the table it gives some entry. */
static Lane select_entry(Smt *s, const Lane *table, uint32_t count, Term index, uint32_t level) {
  if (level == 0) return table[0];
  uint32_t half = 1U << (level - 1);
  Term upper = smt_bit(s, index, level - 1);
  if (count <= half || smt_is_false(s, upper)) return select_entry(s, table, min_u32(count, half), index, level - 1);
  Lane high = select_entry(s, table + half, count - half, index, level - 1);
  if (smt_is_true(s, upper)) return high;
  return lane_select(s, upper, high, select_entry(s, table, half, index, level - 1));
}

Lane lanes_copy(Exec *x, Lane lane) { return x->side == SIDE_SOURCE ? undef_use_lane(x, lane) : lane; }

Lane lanes_look_up_wrapping(Exec *x, const Lane *table, uint32_t count, Lane index) {
  uint32_t levels = 0;
  while (levels < smt_width(x->smt, index.bits) && (1U << levels) < count)
    levels++;
  Lane entry = select_entry(x->smt, table, count, index.bits, levels);
  lane_poison_if(x->smt, &entry, index.poison);
  /* As in a shuffle, each copy of a lane is a use of it. */
  return undef_in_lanes(x->smt, &index, 1) ? entry : undef_use_lane(x, entry);
}

Lane lanes_look_up(Exec *x, const Lane *table, uint32_t count, Lane index, Lane beyond) {
  Smt *s = x->smt;
  uint32_t width = smt_width(s, index.bits);
  Term last = smt_const(s, width, min_u64(count - 1, low_mask(width)));
  Lane within = {.bits = smt_ule(s, index.bits, last), .poison = index.poison};
  return lanes_choose(s, within, lanes_look_up_wrapping(x, table, count, index), beyond);
}

Lane lanes_choose(Smt *s, Lane condition, Lane a, Lane b) {
  Lane chosen = lane_select(s, condition.bits, a, b);
  lane_poison_if(s, &chosen, condition.poison);
  return chosen;
}

Term lanes_any_poison(Smt *s, Value value) {
  Term any = smt_bool(s, false);
  for (uint32_t i = 0; i < lane_count(value); i++)
    any = smt_or(s, any, value.lanes[i].poison);
  return any;
}

bool lanes_immediate(Smt *s, Value value, int64_t low, int64_t high, int64_t *immediate) {
  for (uint32_t i = 0; i < lane_count(value); i++)
    if (value.lanes[i].bits != value.lanes[0].bits || !smt_is_false(s, value.lanes[i].poison)) return false;
  return smt_get_i64(s, value.lanes[0].bits, immediate) && low <= *immediate && *immediate <= high;
}

uint64_t lanes_constant(Smt *s, Value value) {
  assert(smt_is_const(s, value.lanes[0].bits));
  return smt_const_words(s, value.lanes[0].bits)[0];
}

Lane lanes_unknown(Exec *x, const char *name, uint32_t width, Lane operand, Term used) {
  exec_approximate_if(x, used, name);
  return (Lane){.bits = exec_shared(x, name, width, HINT_INT, operand.bits, NO_TERM, NO_TERM),
                .poison = operand.poison};
}

Value unsupported_immediate(Exec *x, const Inst *call) {
  return intrinsic_decline(x, call, "without an immediate in the instruction's range");
}

Value unsupported_type(Exec *x, const Inst *call) {
  return intrinsic_decline(x, call, arena_printf(x->arena, "at type %s", call->call->signature));
}
