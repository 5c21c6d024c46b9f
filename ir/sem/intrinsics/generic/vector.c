/* The LangRef's intrinsics that move or count lanes. Scalable vectors arrive sized for the pair's vscale. */
#include "ir/sem/intrinsics/generic/vector.h"

#include <string.h>

#include "ir/sem/undef.h"
#include "ir/sem/world.h"
#include "support/util.h"

Value vector_poison(Exec *x, const Type *type) {
  Value result = exec_new_value(x, type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i].poison = smt_bool(x->smt, true);
  return result;
}

/* LangRef, 'llvm.vector.insert' and 'llvm.vector.extract': a scalable part's index is scaled, and the result is
 * poison unless the part lies within the whole. */
static bool place_of_part(Exec *x, const Type *whole, const Type *part, Value index, uint64_t *start) {
  *start = min_u64(lanes_constant(x->smt, index), UINT32_MAX) * (part->scalable ? x->pair->vscale : 1);
  return *start + part->count <= whole->count;
}

static Value insert(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  uint64_t start;
  if (!place_of_part(x, call->type, args[1].type, args[2], &start)) return vector_poison(x, call->type);
  Value result = shape_identity(x, call, args, variant);
  memcpy(result.lanes + start, args[1].lanes, lane_count(args[1]) * sizeof(Lane));
  return result;
}

static Value extract(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  uint64_t start;
  if (!place_of_part(x, args[0].type, call->type, args[1], &start)) return vector_poison(x, call->type);
  return shape_identity(x, call, &(Value){call->type, args[0].lanes + start}, variant);
}

Value vector_reverse(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = args[0].lanes[lane_count(result) - 1 - i];
  return result;
}

/* LangRef, 'llvm.vector.splice.left', and 'llvm.vector.splice.right' if the variant is 1. */
static Value splice(Exec *x, const Inst *call, const Value *args, uint32_t right) {
  uint64_t count = lane_count(args[0]), amount = lanes_constant(x->smt, args[2]);
  if (amount > count) return unsupported_immediate(x, call);
  return (Value){call->type, lanes_in_a_row(x, args, 2) + (right ? count - amount : amount)};
}

static Value interleave(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = args[i % call->operand_count].lanes[i / call->operand_count];
  return result;
}

static Value deinterleave(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Value result = exec_new_value(x, call->type);
  uint32_t factor = (uint32_t)call->type->count, each = lane_count(result) / factor;
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i % factor * each + i / factor] = args[0].lanes[i];
  return result;
}

/* LangRef, 'llvm.experimental.vector.compress': any poison in the mask makes every lane poison.
 * Going from the last lane down, each selected one pushes those already packed up by one place. */
Value vector_compress(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  Value result = shape_identity(x, call, args, variant);
  uint32_t count = lane_count(result);
  Term *filled = ARENA_ARRAY(x->arena, Term, count);
  for (uint32_t i = 0; i < count; i++)
    filled[i] = smt_bool(s, false);
  for (uint32_t i = count; i--;) {
    Term selected = args[1].lanes[i].bits;
    for (uint32_t k = count - i; k--;) {
      result.lanes[k] = lane_select(s, selected, k ? result.lanes[k - 1] : args[0].lanes[i], result.lanes[k]);
      filled[k] = smt_ite(s, selected, k ? filled[k - 1] : smt_bool(s, true), filled[k]);
    }
  }
  Term poison = lanes_any_poison(s, args[1]);
  for (uint32_t i = 0; i < count; i++)
    result.lanes[i] = lanes_choose(s, (Lane){.bits = filled[i], .poison = poison}, result.lanes[i], args[2].lanes[i]);
  return result;
}

/* The same section: an undef lane in the mask makes every lane undef. Two draws that differ show one. */
static Value compress(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  Value result = vector_compress(x, call, args, variant);
  if (!undef_in_lanes(s, args[1].lanes, lane_count(args[1]))) return result;
  if (call->type->element->kind == TYPE_POINTER) return unsupported_type(x, call);
  Value again = undef_use(x, args[1]);
  Term varies = smt_bool(s, false), poison = lanes_any_poison(s, args[1]);
  for (uint32_t i = 0; i < lane_count(again); i++)
    varies = smt_or(s, varies, smt_ne(s, args[1].lanes[i].bits, again.lanes[i].bits));
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane undef = {.bits = exec_undef(x, lane_width(result)), .poison = poison};
    result.lanes[i] = lane_select(s, varies, undef, result.lanes[i]);
  }
  return result;
}

/* LangRef, 'llvm.stepvector': values that do not fit are truncated. */
static Value step_vector(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)args, (void)variant;
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i].bits = smt_const(x->smt, lane_width(result), i);
  return result;
}

/* LangRef, 'llvm.vscale': poison if it does not fit. */
static Value vscale(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)args, (void)variant;
  Smt *s = x->smt;
  if (call->type->kind != TYPE_INT) return intrinsic_decline(x, call, "as a vector");
  Term value = world_vscale(x->world), fitted = smt_resize(s, value, call->type->bits, false);
  return lanes_split(x, call->type,
                     (Lane){.bits = fitted, .poison = smt_ne(s, smt_resize(s, fitted, 32, false), value)});
}

/* LangRef, 'llvm.get.active.lane.mask': base + i < n in unbounded integers, which is i < n - base where base < n. */
Value vector_active_lanes(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  uint32_t width = lane_width(args[0]);
  Term base = args[0].lanes[0].bits, end = args[1].lanes[0].bits;
  Term any = op & SIGNED ? smt_slt(s, base, end) : smt_ult(s, base, end);
  Lane room = lanes_apply_at(s, LANE_SUB, width, (Value[]){args[1], args[0]}, 2, 0);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Term within = smt_ult(s, smt_const(s, width, min_u64(i, low_mask(width))), room.bits);
    result.lanes[i] = (Lane){.bits = i ? smt_and(s, any, within) : any, .poison = room.poison};
  }
  return result;
}

/* LangRef, 'llvm.experimental.cttz.elts'. UB: the result's type cannot hold the number of lanes. */
static Value trailing_zero_lanes(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  if (call->type->kind != TYPE_INT) return unsupported_type(x, call);
  uint32_t count = lane_count(args[0]), width = call->type->bits;
  exec_ub_if(x, smt_bool(s, count > low_mask(width)));
  Lane found = {.bits = smt_const(s, width, count), .poison = args[1].lanes[0].bits};
  for (uint32_t i = count; i--;) {
    Term nonzero = smt_is_nonzero(s, args[0].lanes[i].bits);
    found = lane_select(s, nonzero, lane_of(s, smt_const(s, width, i)), found);
  }
  lane_poison_if(s, &found, lanes_any_poison(s, args[0]));
  return lanes_split(x, call->type, found);
}

/* LangRef, 'llvm.experimental.vector.extract.last.active'. */
Value vector_last_active(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = shape_identity(x, call, &args[2], variant);
  for (uint32_t i = 0; i < lane_count(args[0]); i++)
    result.lanes[0] = lane_select(x->smt, args[1].lanes[i].bits, args[0].lanes[i], result.lanes[0]);
  lane_poison_if(x->smt, &result.lanes[0], lanes_any_poison(x->smt, args[1]));
  return result;
}

/* LangRef, 'llvm.experimental.vector.match': whether each active lane equals some lane of the second operand. */
static Value match(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  Term poison = lanes_any_poison(s, args[1]);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane found = {.bits = smt_bool(s, false), .poison = smt_or(s, poison, args[0].lanes[i].poison)};
    for (uint32_t k = 0; k < lane_count(args[1]); k++)
      found.bits = smt_or(s, found.bits, smt_eq(s, args[0].lanes[i].bits, args[1].lanes[k].bits));
    result.lanes[i] = lanes_choose(s, args[2].lanes[i], found, result.lanes[i]);
  }
  return result;
}

const Intrinsic vector_intrinsics[] = {{"llvm.vector.insert", insert, 0, false},
                                       {"llvm.vector.extract", extract, 0, false},
                                       {"llvm.vector.reverse", vector_reverse, 0, false},
                                       {"llvm.vector.splice.left", splice, 0, false},
                                       {"llvm.vector.splice.right", splice, 1, false},
                                       {"llvm.vector.interleave2", interleave, 0, false},
                                       {"llvm.vector.interleave3", interleave, 0, false},
                                       {"llvm.vector.interleave4", interleave, 0, false},
                                       {"llvm.vector.interleave5", interleave, 0, false},
                                       {"llvm.vector.interleave6", interleave, 0, false},
                                       {"llvm.vector.interleave7", interleave, 0, false},
                                       {"llvm.vector.interleave8", interleave, 0, false},
                                       {"llvm.vector.deinterleave2", deinterleave, 0, false},
                                       {"llvm.vector.deinterleave3", deinterleave, 0, false},
                                       {"llvm.vector.deinterleave4", deinterleave, 0, false},
                                       {"llvm.vector.deinterleave5", deinterleave, 0, false},
                                       {"llvm.vector.deinterleave6", deinterleave, 0, false},
                                       {"llvm.vector.deinterleave7", deinterleave, 0, false},
                                       {"llvm.vector.deinterleave8", deinterleave, 0, false},
                                       {"llvm.experimental.vector.compress", compress, 0, false},
                                       {"llvm.stepvector", step_vector, 0, false},
                                       {"llvm.vscale", vscale, 0, false},
                                       {"llvm.get.active.lane.mask", vector_active_lanes, 0, false},
                                       {"llvm.experimental.cttz.elts", trailing_zero_lanes, 0, false},
                                       {"llvm.experimental.vector.extract.last.active", vector_last_active, 0, false},
                                       {"llvm.experimental.vector.match", match, 0, false},
                                       {0}};
