/* LangRef, 'getelementptr'. */
#include "ir/sem/instruction.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/bounds_range.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/undef.h"
#include "support/util.h"

typedef struct {
  Exec *x;
  const Type *type;
  Flags flags;
  Lane pointer;
  Term total; /* of the offsets so far */
} GepWalk;

static Lane operand_lane(Exec *x, Value value, uint32_t lane) {
  return value.type->kind == TYPE_VECTOR || !lane ? value.lanes[lane] : undef_use_lane(x, value.lanes[0]);
}

/* The index in the index type, times the element's size. Poison: a flag, and a value that does not fit. */
static Term offset_of(GepWalk *w, GepStep step, Term index) {
  Smt *s = w->x->smt;
  uint32_t width = w->type->index_bits, given = smt_width(s, index);
  Term scale = smt_const(s, width, step.bytes / (step.scalable ? w->x->pair->vscale : 1));
  if (step.scalable) scale = smt_mul(s, scale, smt_resize(s, world_vscale(w->x->world), width, false));
  if (step.is_field) return scale;
  Term fitted = smt_resize(s, index, width, true);
  for (int sign = 0; sign < 2; sign++) {
    if (!(w->flags & (sign ? FLAG_NUSW : FLAG_NUW))) continue;
    if (given > width) lane_poison_if(s, &w->pointer, smt_ne(s, smt_resize(s, fitted, given, sign), index));
    lane_poison_if(s, &w->pointer, smt_mul_overflows(s, fitted, scale, sign));
    if (!sign && step.bytes > low_mask(width - 1))
      exec_approximate_if(w->x, smt_is_nonzero(s, fitted), "a type that is larger than its address space");
  }
  return smt_mul(s, fitted, scale);
}

/* Poison: the sum of the offsets wraps, or the address does. */
static void check_wrapping(GepWalk *w, Term offset) {
  Smt *s = w->x->smt;
  if (!(w->flags & (FLAG_NUSW | FLAG_NUW)) || smt_is_true(s, smt_is_zero(s, offset))) return;
  /* A pointer that stays inside its block cannot wrap, unless it moves down by an unsigned offset. */
  if (w->flags & FLAG_INBOUNDS) {
    if (w->flags & FLAG_NUW) lane_poison_if(s, &w->pointer, smt_sign(s, offset));
    return;
  }
  Term carries = smt_add_overflows(s, pointer_address(w->x, w->type, w->pointer), offset, false);
  if (w->flags & FLAG_NUW) lane_poison_if(s, &w->pointer, carries);
  if (w->flags & FLAG_NUSW) {
    lane_poison_if(s, &w->pointer, smt_ne(s, carries, smt_sign(s, offset)));
    lane_poison_if(s, &w->pointer, smt_add_overflows(s, w->total, offset, true));
  }
}

static Term out_of_bounds(GepWalk *w, const PlaceVec *start, Term distance) {
  Smt *s = w->x->smt;
  Term outside = smt_bool(s, false);
  VEC_EACH (place, start) {
    Term offset = smt_add(s, smt_trunc(s, place->offset, w->type->index_bits), distance);
    Term beyond = smt_ult(s, block_size(w->x, place, w->type), smt_zext(s, offset, w->x->world->offset_bits));
    outside = smt_or(s, outside, smt_and(s, place->when, beyond));
  }
  return outside;
}

/* Where null can be accessed, any parameter may be a bare address, and the result is left one to keep the terms small.
 * A later step may then find another block, which no counterexample should rest on. */
static void flag_spurious_next_block(GepWalk *w, Term bare, const PlaceVec *start) {
  Smt *s = w->x->smt;
  VEC_EACH (place, start) {
    Term end = smt_add(s, smt_trunc(s, place->offset, w->type->index_bits), w->total);
    Term at_end = smt_eq(s, smt_zext(s, end, w->x->world->offset_bits), block_size(w->x, place, w->type));
    Term unclear = smt_or(s, at_end, smt_not(s, block_is_alive(w->x, &w->x->now->state, place)));
    exec_approximate_if(w->x,
                        smt_and(s, smt_and(s, bare, place->when), smt_and(s, unclear, smt_not(s, w->pointer.poison))),
                        "which object an address belongs to");
  }
}

/* The blocks that the base may be in bounds of. `totals` are the distances after each index, the first being 0.
 * An address without a block keeps the one that it finds, since all steps have to stay in one object. */
static PlaceVec blocks_of_base(GepWalk *w, Lane base, const Term *totals, uint32_t count, Term moves) {
  Smt *s = w->x->smt;
  Term bare = smt_and(s, pointer_is_bare_address(w->x, w->type, base), moves);
  if (smt_is_false(s, bare)) return pointer_places(w->x, w->type, base);
  Term lowest = totals[0];
  for (uint32_t i = 1; i < count; i++)
    lowest = smt_ite(s, smt_slt(s, totals[i], lowest), totals[i], lowest);
  Lane found = pointer_resolve_step(w->x, w->type, base, lowest);
  PlaceVec start = pointer_places(w->x, w->type, found);
  if (pointer_null_is_valid(w->x, w->type)) {
    if (w->x->side == SIDE_SOURCE) flag_spurious_next_block(w, bare, &start);
    return start;
  }
  found = pointer_move(w->x, w->type, found, w->total);
  found.poison = w->pointer.poison;
  w->pointer = lane_select(s, moves, found, w->pointer);
  return start;
}

/* Poison: the pointer moves, and the base or some step is not in bounds. */
static void check_bounds(GepWalk *w, Lane base, const Term *totals, uint32_t count, Term moves) {
  Smt *s = w->x->smt;
  PlaceVec start = blocks_of_base(w, base, totals, count, moves);
  bool constant = start.count == 1 && smt_is_true(s, moves) && w->pointer.poison == base.poison;
  int64_t low = 0, high = 0, distance = 0;
  Term outside = smt_bool(s, false);
  for (uint32_t i = 0; i < count; i++) {
    outside = smt_or(s, outside, out_of_bounds(w, &start, totals[i]));
    constant = constant && smt_get_i64(s, totals[i], &distance);
    low = distance < low ? distance : low;
    high = distance > high ? distance : high;
  }
  lane_poison_if(s, &w->pointer, smt_and(s, moves, outside));
  if (constant) bounds_range_note_step(w->x, w->type, base, start.items, low, high, w->pointer.poison);
}

static Lane gep_lane(Exec *x, const Inst *inst, const Value *args, uint32_t lane) {
  Smt *s = x->smt;
  const Type *type = type_scalar(inst->type);
  GepWalk w = {x, type, inst->flags, operand_lane(x, args[0], lane), smt_zero(s, type->index_bits)};
  Lane base = w.pointer;
  Term *totals = ARENA_ARRAY(x->arena, Term, inst->operand_count), moves = smt_bool(s, false);
  totals[0] = w.total;
  for (uint32_t i = 1; i < inst->operand_count; i++) {
    Lane index = operand_lane(x, args[i], lane);
    lane_poison_if(s, &w.pointer, index.poison);
    Term offset = offset_of(&w, inst->steps[i - 1], index.bits);
    check_wrapping(&w, offset);
    w.pointer = pointer_move(x, type, w.pointer, offset);
    totals[i] = w.total = smt_add(s, w.total, offset);
    moves = smt_or(s, moves, smt_is_nonzero(s, smt_resize(s, index.bits, type->index_bits, true)));
  }
  if (inst->flags & FLAG_INBOUNDS) check_bounds(&w, base, totals, inst->operand_count, moves);
  return w.pointer;
}

/* The source reaches the global only through ranges, and has this very one. */
static bool range_is_inherited(Exec *x, const Inst *inst, Lane pointer) {
  const Operand *base = inst->operands[0];
  if (base->kind != OPERAND_GLOBAL || map_get(&x->world->survey.unranged, base->global->index)) return false;
  VEC_EACH (item, &x->world->survey.inranges) {
    const Inst *other = *item;
    if (other->operands[0]->global != base->global || other->inrange[0] != inst->inrange[0] ||
        other->inrange[1] != inst->inrange[1])
      continue;
    if (gep_lane(x, other, sem_operands(x, other->operands, other->operand_count), 0).bits == pointer.bits) return true;
  }
  return false;
}

Value sem_getelementptr(Exec *x, const Inst *inst, const Value *args) {
  Value r = exec_new_value(x, inst->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++)
    r.lanes[i] = gep_lane(x, inst, args, i);
  if (!(inst->flags & FLAG_INRANGE) || (x->side == SIDE_TARGET && range_is_inherited(x, inst, r.lanes[0]))) return r;
  /* The range is not kept with the pointer. So the source is never taken to leave it, and the target always is. */
  exec_approximate_if(x, smt_bool(x->smt, true), "inrange");
  run_ub_if(x, smt_bool(x->smt, x->side == SIDE_TARGET), "a pointer may leave its inrange");
  return r;
}
