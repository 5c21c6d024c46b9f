/* Casts between integers, and bitcast. */
#include "ir/sem/instruction.h"
#include "support/util.h"

/* LangRef, 'trunc', 'zext', 'sext'. Poison: 'nuw' or 'nsw' and a value that does not survive, 'nneg' and a negative
 * one. */
Value sem_resize(Exec *x, const Inst *inst, Value a) {
  Smt *s = x->smt;
  uint32_t from = type_scalar(a.type)->bits, to = type_scalar(inst->type)->bits;
  Value r = exec_new_value(x, inst->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    Term bits = a.lanes[i].bits;
    Lane *lane = &r.lanes[i];
    *lane = (Lane){.bits = smt_resize(s, bits, to, inst->opcode == INST_SEXT), .poison = a.lanes[i].poison};
    if (inst->flags & FLAG_NUW) lane_poison_if(s, lane, smt_ne(s, smt_zext(s, lane->bits, from), bits));
    if (inst->flags & FLAG_NSW) lane_poison_if(s, lane, smt_ne(s, smt_sext(s, lane->bits, from), bits));
    if (inst->flags & FLAG_NNEG) lane_poison_if(s, lane, smt_sign(s, bits));
  }
  return r;
}

/* The lane that holds the given place, counted from the least significant end of the whole value. */
static Lane *lane_at(const Exec *x, Value value, uint32_t place) {
  return &value.lanes[x->pair->big_endian ? value.type->lane_count - 1 - place : place];
}

/* LangRef, 'bitcast': as if through memory, so lane 0 is the low end of an integer on a little-endian target and the
 * high end on a big-endian one. A lane is poison if any of its bits is. */
Value sem_bitcast(Exec *x, const Type *type, Value a) {
  Smt *s = x->smt;
  if (type->lane_count == a.type->lane_count) return (Value){type, a.lanes};
  uint32_t from = type_scalar(a.type)->bits, to = type_scalar(type)->bits;
  Value r = exec_new_value(x, type);
  for (uint32_t i = 0; i < type->lane_count; i++) {
    Lane *lane = lane_at(x, r, i);
    for (uint32_t done = 0, width; done < to; done += width) {
      uint32_t bit = i * to + done;
      const Lane *part = lane_at(x, a, bit / from);
      width = min_u32(from - bit % from, to - done);
      Term bits = smt_extract(s, part->bits, bit % from, width);
      lane->bits = done ? smt_concat(s, bits, lane->bits) : bits;
      lane_poison_if(s, lane, part->poison);
    }
  }
  return r;
}
