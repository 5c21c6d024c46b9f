#include "ir/sem/attributes.h"

#include "ir/sem/float/float.h"
#include "ir/sem/instruction.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/undef.h"
#include "support/util.h"

static Term in_ranges(Smt *s, RangeList ranges, Term bits) {
  uint32_t width = smt_width(s, bits);
  Term inside = smt_bool(s, !ranges.count);
  for (uint32_t i = 0; i < ranges.count; i++) {
    Term low = smt_const_from_words(s, width, ranges.items[i].low),
         high = smt_const_from_words(s, width, ranges.items[i].high);
    inside = smt_or(s, inside, smt_ult(s, smt_sub(s, bits, low), smt_sub(s, high, low)));
  }
  return inside;
}

static void note_dereferenceable(Exec *x, Place place, Term size) {
  place.when = smt_and(x->smt, place.when, run_reached(x));
  VEC_PUSH(x->arena, &x->run->dereferenceable, (Access){.at = place, .length = size, .events = x->now->state.events});
}

Term attributes_dereferenceable(Exec *x, const Type *type, Lane pointer, Term size) {
  Smt *s = x->smt;
  Term possible = smt_bool(s, true);
  PlaceVec places = pointer_resolve(x, type, pointer);
  VEC_EACH (place, &places) {
    if (place->local == NO_LOCAL) note_dereferenceable(x, *place, size);
    /* A stack object can be loaded from even outside its lifetime. */
    bool on_stack = place->local != NO_LOCAL && x->run->locals.items[place->local].kind == LOCAL_STACK;
    possible =
        smt_and(s, possible,
                smt_implies(s, place->when, (on_stack ? access_in_bounds : access_is_possible)(x, type, place, size)));
  }
  return possible;
}

static Term is_writable(Exec *x, const Type *type, Lane pointer) {
  Term writable = smt_bool(x->smt, true);
  PlaceVec places = pointer_resolve(x, type, pointer);
  VEC_EACH (place, &places)
    writable = smt_and(x->smt, writable, smt_implies(x->smt, place->when, block_is_writable(x, place)));
  return writable;
}

uint64_t attributes_slot_alignment(const ValueAttrs *attrs) {
  return attrs->flags & ATTR_BYVAL ? max_u64(attrs->align ? attrs->align : attrs->pointee_align, 1) : 0;
}

static uint64_t promised_bytes(const ValueAttrs *attrs) {
  return max_u64(attrs->dereferenceable,
                 attrs->flags & (ATTR_BYVAL | ATTR_SRET | ATTR_BYREF | ATTR_INALLOCA) ? attrs->pointee_size : 0);
}

static void require_memory(Exec *x, const ValueAttrs *attrs, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  uint64_t bytes = promised_bytes(attrs);
  Term usable = bytes ? attributes_dereferenceable(x, type, pointer, access_bytes(x, bytes)) : smt_bool(s, true);
  if (bytes && attrs->flags & (ATTR_WRITABLE | ATTR_SRET)) usable = smt_and(s, usable, is_writable(x, type, pointer));
  if (attrs->dereferenceable_or_null) {
    Term there = attributes_dereferenceable(x, type, pointer, access_bytes(x, attrs->dereferenceable_or_null));
    if (attrs->flags & ATTR_WRITABLE) there = smt_and(s, there, is_writable(x, type, pointer));
    usable = smt_and(s, usable, smt_or(s, pointer_is_null(x, type, pointer), there));
  }
  run_ub_if(x, smt_not(s, usable), "a pointer is not dereferenceable as promised");
}

static Term breaks_promise(Exec *x, const ValueAttrs *attrs, const Type *type, Lane lane) {
  Smt *s = x->smt;
  if (type->kind == TYPE_INT)
    return smt_not(s,
                   smt_and(s, in_ranges(s, attrs->range, lane.bits), in_ranges(s, attrs->range_metadata, lane.bits)));
  if (type->kind == TYPE_FLOAT)
    return attrs->nofpclass ? sem_float_in_class(x, type, lane.bits, attrs->nofpclass) : smt_bool(s, false);
  Term broken = smt_not(s, pointer_is_aligned(x, type, lane, attrs->align));
  /* Where null cannot be accessed, being dereferenceable says it already. */
  bool implied = promised_bytes(attrs) && !x->world->survey.null_is_valid && !x->world->survey.has_inttoptr;
  return attrs->flags & ATTR_NONNULL && !implied ? smt_or(s, broken, pointer_is_null(x, type, lane)) : broken;
}

Value attributes_apply(Exec *x, const ValueAttrs *attrs, Value value) {
  bool needs_memory = promised_bytes(attrs) || attrs->dereferenceable_or_null;
  if (!attrs->flags && !needs_memory && !attrs->align && !attrs->nofpclass && !attrs->range.count &&
      !attrs->range_metadata.count)
    return value;
  Value r = {value.type, arena_copy(x->arena, value.lanes, value.type->lane_count * sizeof(Lane))};
  for (uint32_t i = 0; i < r.type->lane_count; i++)
    lane_poison_if(x->smt, &r.lanes[i], breaks_promise(x, attrs, r.type->lanes[i].type, r.lanes[i]));
  if (attrs->flags & ATTR_NOUNDEF || needs_memory)
    r = undef_require_defined(x, r, smt_bool(x->smt, true), "poison or undef where noundef rules it out");
  for (uint32_t i = 0; needs_memory && i < r.type->lane_count; i++)
    if (r.lanes[i].provenance) require_memory(x, attrs, r.type->lanes[i].type, r.lanes[i]);
  return r;
}

/* LangRef, 'returned': the result is the argument. It may refine it, as any value refines poison. */
void attributes_require_returned(Exec *x, Value argument, Value result) {
  Smt *s = x->smt;
  if (!result.type->lane_count) return;
  if (argument.type != result.type) argument = sem_bitcast(x, result.type, argument);
  if (undef_in_lanes(s, argument.lanes, argument.type->lane_count)) return;
  /* Attributor takes a result of undef for the argument, which is one of its values. */
  if (undef_in_lanes(s, result.lanes, result.type->lane_count) && x->side == SIDE_TARGET)
    exec_approximate_if(x, smt_bool(s, true), "whether undef counts as the 'returned' argument");
  Value fixed = undef_fix(x, result);
  for (uint32_t i = 0; i < result.type->lane_count; i++) {
    Lane a = argument.lanes[i], b = fixed.lanes[i];
    const Type *type = result.type->lanes[i].type;
    Term differs = smt_ne(s, a.bits, b.bits);
    if (a.provenance && a.provenance != b.provenance)
      differs = smt_ne(s, pointer_bits(x, type, a), pointer_bits(x, type, b));
    run_ub_if(x, smt_and(s, smt_not(s, a.poison), smt_or(s, b.poison, differs)),
              "the result is not the 'returned' argument");
  }
}

Value attributes_taken_for_argument(Exec *x, Value argument, Value result) {
  if (argument.type != result.type) argument = sem_bitcast(x, result.type, argument);
  Value r = exec_new_value(x, result.type);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    r.lanes[i] = undef_in_lanes(x->smt, &argument.lanes[i], 1) ? undef_use_lane(x, argument.lanes[i]) : result.lanes[i];
    lane_poison_if(x->smt, &r.lanes[i], smt_or(x->smt, argument.lanes[i].poison, result.lanes[i].poison));
  }
  return r;
}

/* LangRef, 'noalias' on a result: null, or storage that the caller has no other way to. */
static void require_fresh(Exec *x, Value result) {
  Smt *s = x->smt;
  if (result.type->kind != TYPE_POINTER) return;
  Term old = smt_bool(s, false);
  EscapeSet escaped = escape_set_escaped(x);
  escape_set_close(x, &escaped, NULL);
  PlaceVec places = pointer_resolve(x, result.type, result.lanes[0]);
  VEC_EACH (place, &places) {
    Term known = place->local == NO_LOCAL ? smt_is_nonzero(s, place->block) : escaped.locals[place->local];
    old = smt_or(s, old, smt_and(s, place->when, known));
  }
  Lane pointer = result.lanes[0];
  Term null = smt_and(s, smt_is_zero(s, pointer.bits), smt_is_zero(s, provenance_block(s, pointer.provenance)));
  run_ub_if(x, smt_and(s, old, smt_not(s, smt_or(s, pointer.poison, null))), "a noalias result is not fresh");
}

/* The function's own stack is gone once it has returned. */
static void require_outliving(Exec *x, Value result) {
  const ValueAttrs *attrs = &x->function->result_attrs;
  if (result.type->kind == TYPE_POINTER && (attrs->dereferenceable || attrs->dereferenceable_or_null))
    run_ub_if(x, pointer_is_in_frame(x, result.type, result.lanes[0]),
              "a dereferenceable result points into the stack");
}

Value attributes_of_result(Exec *x, Value value) {
  const Function *f = x->function;
  require_outliving(x, value);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (!(f->params[i].attrs.flags & ATTR_RETURNED)) continue;
    attributes_require_returned(x, x->now->frame->values[i], value);
    bool is_added = f == run_checked(x) && !(run_source(x)->params[i].attrs.flags & ATTR_RETURNED);
    if (is_added) value = attributes_taken_for_argument(x, x->now->frame->values[i], value);
  }
  if (f == run_checked(x) && f->result_attrs.flags & ~run_source(x)->result_attrs.flags & ATTR_NOALIAS)
    require_fresh(x, value);
  return attributes_apply(x, &f->result_attrs, value);
}
