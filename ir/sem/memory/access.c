#include "ir/sem/memory/access.h"

#include <string.h>

#include "ir/sem/attributes.h"
#include "ir/sem/call/call.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/bounds_range.h"
#include "ir/sem/memory/invariant_start.h"
#include "ir/sem/memory/padding.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/undef.h"
#include "support/util.h"

Term access_bytes(Exec *x, uint64_t count) {
  return smt_const(x->smt, x->world->offset_bits, min_u64(count, low_mask(x->world->offset_bits)));
}

Term access_length(Exec *x, Term length) {
  Smt *s = x->smt;
  uint32_t width = x->world->offset_bits, given = smt_width(s, length);
  if (given <= width) return smt_zext(s, length, width);
  return smt_ite(s, smt_is_zero(s, smt_extract(s, length, width, given - width)), smt_trunc(s, length, width),
                 smt_ones(s, width));
}

/* Sizes are below the sign bit, so when offset and length are too, their sum cannot wrap. */
Term access_fits(Smt *s, Term offset, Term length, Term size) {
  Term small = smt_not(s, smt_or(s, smt_sign(s, offset), smt_sign(s, length)));
  return smt_and(s, small, smt_ule(s, smt_add(s, offset, length), size));
}

Term access_in_bounds(Exec *x, const Type *type, const Place *place, Term length) {
  return access_fits(x->smt, place->offset, length, block_size(x, place, type));
}

static Term is_alive(Exec *x, const Place *place) {
  State now = x->now->state;
  now.free_count = x->run->frees.count;
  return block_is_alive(x, &now, place);
}

Term access_is_possible(Exec *x, const Type *type, const Place *place, Term length) {
  return smt_and(x->smt, access_in_bounds(x, type, place, length), is_alive(x, place));
}

/* LangRef, 'call': 'tail' says that the callee touches none of the caller's allocas. This covers the callees that
 * are modelled; the access that copies a byval argument is the caller's own. */
static bool is_tail_call_on_stack(const Exec *x, const Place *place) {
  const Inst *inst = x->now->inst;
  const Function *callee = inst && inst->flags & FLAG_TAIL ? inst->call->function : NULL;
  if (!callee || (!callee->intrinsic && !callee->libcall) || place->local == NO_LOCAL) return false;
  const Local *local = &x->run->locals.items[place->local];
  return local->kind == LOCAL_STACK && local->frame == x->now->frame;
}

static bool is_call_without_writes(const Inst *inst) {
  uint32_t writes = EFFECT_WRITE_ARG | EFFECT_WRITE_OTHER;
  return inst && inst->call && (inst->call->attrs.excluded & writes) == writes;
}

/* LangRef, "Object Lifetime": a load from a stack object outside its lifetime is poison. Some take it for UB. */
static void check_place(Exec *x, const AccessRequest *request, const Place *place, bool in_window) {
  Smt *s = x->smt;
  bool writes = request->kind & ACCESS_WRITE;
  bool may_be_dead = !writes && place->local != NO_LOCAL && x->run->locals.items[place->local].kind == LOCAL_STACK;
  if (!in_window)
    run_fail_if(x, smt_and(s, place->when, smt_not(s, access_in_bounds(x, request->type, place, request->length))),
                OUTSIDE_BLOCK);
  Term dead = smt_and(s, place->when, smt_not(s, is_alive(x, place)));
  if (may_be_dead)
    run_disputed_ub_if(x, dead, "a load from a dead stack object");
  else
    run_ub_if(x, dead, OUTSIDE_BLOCK);
  const Global *global =
      x->side == SIDE_SOURCE && place->local == NO_LOCAL ? block_global(x->world, place->block) : NULL;
  if (global && request->align > block_global_side(x, global)->align)
    exec_approximate_if(x, place->when, "a global that happens to be aligned better than it is declared");
  uint64_t promised = place->local == NO_LOCAL ? 0 : x->run->locals.items[place->local].promised_align;
  if (promised && request->align > promised)
    run_disputed_ub_if(x, place->when, "the alignment that an allocator gives");
  run_ub_if(x, smt_and(s, place->when, smt_not(s, block_is_aligned(x, place, request->type, request->align))),
            "misaligned access");
  if (is_tail_call_on_stack(x, place)) run_ub_if(x, place->when, "a tail call accesses an alloca");
  if (writes && is_call_without_writes(x->now->inst)) run_ub_if(x, place->when, "a write that the call rules out");
  if (writes)
    run_ub_if(x, smt_and(s, place->when, smt_not(s, block_is_writable(x, place))), "write to read-only memory");
}

/* Each step from a bare address finds its own block here, so neighbouring accesses of the source may be to two blocks.
 * Passes take them for one object, and merge them. */
static void flag_spurious_overrun(Exec *x, const AccessRequest *request, Lane pointer, const Place *place) {
  Smt *s = x->smt;
  Term is_bare = smt_and(s, place->when, pointer_is_bare_address(x, request->type, pointer));
  if (smt_is_false(s, is_bare)) return;
  Term starts_inside = access_in_bounds(x, request->type, place, access_bytes(x, 1));
  Term overruns = smt_and(s, starts_inside, smt_not(s, access_in_bounds(x, request->type, place, request->length)));
  exec_approximate_if(x, smt_and(s, is_bare, overruns), "which objects an integer can point to");
}

PlaceVec access_check(Exec *x, AccessRequest request) {
  Smt *s = x->smt;
  if (smt_is_false(s, request.enabled)) return (PlaceVec){0};
  const char *why = "access through a poison or undef pointer";
  bool varies = undef_in_lanes(s, &request.pointer, 1);
  Lane pointer = varies ? undef_require_defined_lane(x, request.pointer, request.enabled, why) : request.pointer;
  const Inst *inst = x->now->inst;
  if (inst && inst->flags & FLAG_TAIL && inst->call->function && inst->call->function->intrinsic)
    run_ub_if(x, smt_and(s, request.enabled, pointer_is_in_frame(x, request.type, pointer)),
              "a tail call accesses an alloca");
  PlaceVec places = pointer_resolve(x, request.type, pointer);
  VEC_EACH (place, &places)
    place->when = smt_and(s, place->when, request.enabled);
  bool in_window = places.count == 1 && bounds_range_require(x, request.type, places.items, request.length, &pointer);
  if (!varies) run_ub_if(x, smt_and(s, request.enabled, pointer.poison), why);
  VEC_EACH (place, &places) {
    place->align = max_u64(request.align, 1);
    check_place(x, &request, place, in_window);
    if (x->side == SIDE_TARGET) flag_spurious_overrun(x, &request, pointer, place);
    Access access = {.at = *place,
                     .length = request.length,
                     .writes = request.kind & ACCESS_WRITE,
                     .reads_integer = request.kind & ACCESS_INTEGER,
                     .reads_pointer = request.kind & ACCESS_POINTER,
                     .wild = provenance_wild(s, pointer.provenance)};
    permission_access(x, &access);
    aliasing_record(x, access);
  }
  return places;
}

static Place place_after(Exec *x, Place place, uint64_t bytes) {
  place.offset = smt_add(x->smt, place.offset, access_bytes(x, bytes));
  if (bytes) place.align = min_u64(place.align, bytes & -bytes);
  return place;
}

/* The LangRef does not say what a pointer is when read as an integer, or the reverse: the same address, or poison.
 * A proof has to hold under both readings. A counterexample has to survive the source's getting poison, and is not
 * trusted if the target meets the question. */
static void pun(Exec *x, Lane *lane, Term where, Term enabled) {
  Smt *s = x->smt;
  if (smt_is_false(s, where)) return;
  Term strict = exec_shared(x, "punning is poison", 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  lane_poison_if(s, lane, smt_and(s, where, strict));
  if (x->side == SIDE_SOURCE) where = smt_and(s, where, smt_not(s, strict));
  exec_approximate_if(x, smt_and(s, enabled, where), "a pointer and an integer share memory");
}

/* The tag under which the current instruction's access was checked against the others. */
static const TbaaTag *checked_tag(const Exec *x) {
  const Inst *inst = x->now->inst;
  return inst && !inst->call && !inst->order && !(inst->flags & FLAG_VOLATILE) ? inst->tbaa : NULL;
}

static Lane read_pointer(Exec *x, const Place *place, const Type *type) {
  Smt *s = x->smt;
  Cell cell = contents_read(x, &x->now->state,
                            (Query){.at = *place, .size = type->bits / 8, .pointer = type, .tbaa = checked_tag(x)});
  Lane lane = {cell.bits, cell.poison, cell.provenance};
  Term is_null = smt_and(s, smt_is_zero(s, cell.bits), smt_not(s, cell_holds(s, cell, HOLDS_POINTER)));
  Term punned = smt_and(s, cell_holds(s, cell, HOLDS_INTEGER), smt_not(s, is_null));
  if (smt_is_false(s, punned)) return lane;
  /* Such a pointer has lost its block, and must find it again by its address. */
  lane.provenance = smt_ite(s, punned, smt_int_min(s, PROVENANCE_BITS), lane.provenance);
  pun(x, &lane, punned, place->when);
  return lane;
}

/* LangRef, 'load': a value that does not fill its bytes is undefined unless it was stored as such. */
static void check_odd_width(Exec *x, Lane *lane, Cell cell, uint32_t odd_bits) {
  Smt *s = x->smt;
  Term other = smt_and(s, smt_ne(s, cell_odd_width(s, cell), smt_const(s, HOLDS_BITS - HOLDS_ODD_SHIFT, odd_bits)),
                       smt_ne(s, cell.holds, smt_const(s, HOLDS_BITS, HOLDS_NOTHING)));
  if (smt_is_false(s, other)) return;
  if (x->world->options.uninit_poison)
    lane_poison_if(s, lane, other);
  else
    lane->bits = smt_ite(s, other, exec_undef(x, smt_width(s, lane->bits)), lane->bits);
}

/* A lane of a vector of odd-sized elements is poison only if one of its own bits is. */
static Lane read_packed(Exec *x, const Place *place, const LaneType *layout, uint32_t odd_bits) {
  Smt *s = x->smt;
  Lane lane = {.poison = smt_bool(s, false)};
  for (uint32_t done = 0, width; done < layout->type->bits; done += width) {
    uint32_t bit = layout->shift + done, byte = x->pair->big_endian ? layout->span - 1 - bit / 8 : bit / 8;
    width = min_u32(8 - bit % 8, layout->type->bits - done);
    Query query = {.at = place_after(x, *place, byte),
                   .size = 1,
                   .bits = (uint8_t)(low_mask(width) << bit % 8),
                   .odd_bits = odd_bits,
                   .skew = byte + (uint32_t)layout->offset};
    Cell cell = contents_read(x, &x->now->state, query);
    Lane part = {.bits = smt_extract(s, cell.bits, bit % 8, width), .poison = cell.poison};
    if (odd_bits) check_odd_width(x, &part, cell, odd_bits);
    lane.bits = done ? smt_concat(s, part.bits, lane.bits) : part.bits;
    lane_poison_if(s, &lane, part.poison);
    pun(x, &lane, cell_holds(s, cell, HOLDS_POINTER), place->when);
  }
  return lane;
}

/* Neighbouring lanes whose bytes overlap, which are the lanes of one packed vector. */
static uint32_t packed_count(const Type *type, uint32_t first) {
  uint32_t count = 1;
  const LaneType *lanes = type->lanes + first;
  while (first + count < type->lane_count && lanes[count].offset < lanes[count - 1].offset + lanes[count - 1].span)
    count++;
  return count;
}

static bool is_packed(const Type *type, uint32_t lane) {
  return type->lanes[lane].shift || packed_count(type, lane) > 1 || (lane && packed_count(type, lane - 1) > 1);
}

static Lane read_lane(Exec *x, const Place *start, const Type *type, uint32_t index) {
  Smt *s = x->smt;
  const LaneType *layout = &type->lanes[index];
  Place place = place_after(x, *start, layout->offset);
  Lane lane;
  if (layout->type->kind == TYPE_POINTER) {
    lane = read_pointer(x, &place, layout->type);
  } else if (layout->type->bits % 8 && is_packed(type, index)) {
    uint32_t vector_bits = type->kind == TYPE_VECTOR ? type->lane_count * layout->type->bits : 0;
    lane = read_packed(x, &place, layout, odd_width(vector_bits));
  } else {
    Cell cell = contents_read(
        x, &x->now->state,
        (Query){.at = place, .size = layout->span, .odd_bits = odd_width(layout->type->bits), .tbaa = checked_tag(x)});
    lane = (Lane){.bits = smt_trunc(s, cell.bits, layout->type->bits), .poison = cell.poison};
    pun(x, &lane, cell_holds(s, cell, HOLDS_POINTER), place.when);
    if (layout->type->bits % 8) check_odd_width(x, &lane, cell, layout->type->bits);
    /* LangRef, 'load': a vector that does not fill its bytes is loaded as such an integer is. Here it ignores poison in
     * the bits that are left over, and the integer does not. */
    if (layout->type->bits % 8 && x->side == SIDE_TARGET && x->world->survey.bitwise_poison)
      exec_approximate_if(x, smt_and(s, place.when, cell.poison), "poison in the spare bits of a byte");
  }
  lane_poison_if(s, &lane, permission_hides(x, &place, layout->span));
  return lane;
}

Value access_read(Exec *x, const PlaceVec *places, const Type *type) {
  Value r = exec_new_value(x, type);
  for (uint32_t p = places->count; p--;)
    for (uint32_t i = 0; i < type->lane_count; i++) {
      Lane lane = read_lane(x, &places->items[p], type, i);
      r.lanes[i] = p + 1 == places->count ? lane : lane_select(x->smt, places->items[p].when, lane, r.lanes[i]);
    }
  return r;
}

/* LangRef, 'store': the bits that fill up the last byte are unspecified. */
static Term padded(Exec *x, Term bits, uint32_t bytes) {
  uint32_t spare = 8 * bytes - smt_width(x->smt, bits);
  return spare ? smt_concat(x->smt, exec_undef(x, spare), bits) : bits;
}

/* The lanes of a packed vector as one integer, with a poison mask. */
static Mem store_packed(Exec *x, Value value, uint32_t first, uint32_t count, uint32_t bytes) {
  Smt *s = x->smt;
  uint32_t width = value.type->lanes[first].type->bits;
  Term bits = NO_TERM, mask = NO_TERM;
  for (uint32_t i = 0; i < count; i++) {
    Lane lane = value.lanes[first + (x->pair->big_endian ? count - 1 - i : i)];
    bits = i ? smt_concat(s, lane.bits, bits) : lane.bits;
    mask = i ? smt_concat(s, smt_sext(s, lane.poison, width), mask) : smt_sext(s, lane.poison, width);
  }
  return (Mem){.value = {.bits = padded(x, bits, bytes), .poison = smt_bool(s, false)},
               .poison_mask = smt_zext(s, mask, 8 * bytes),
               .odd_bits = odd_width(count * width)};
}

/* How many lanes from `first` on belong to one vector of odd-sized elements; 1 for any other lane. */
static uint32_t lanes_in_store(const Type *type, uint32_t first) {
  const Type *scalar = type->lanes[first].type;
  if (scalar->bits % 8 == 0) return 1;
  return type->kind == TYPE_VECTOR ? type->lane_count : packed_count(type, first);
}

static void write_padding(Exec *x, const Place *start, uint64_t from, uint64_t to) {
  if (from < to)
    contents_write(x,
                   (Mem){.kind = MEM_FILL, .at = place_after(x, *start, from), .length = access_bytes(x, to - from)});
}

/* The bytes of plain undef are independent of each other. Those of a value that is computed from it need not be. */
static bool may_tie_bytes(Smt *s, const Lane *lanes, uint32_t count) {
  return undef_in_lanes(s, lanes, count) && (count > 1 || smt_op(s, lanes->bits) != OP_VAR);
}

/* How many bytes may share an undef with the value's, if that reaches beyond one lane; otherwise 0. An intrinsic stores
 * its vectors lane by lane. */
static uint32_t span_of_lanes(Exec *x, Value value) {
  const Inst *inst = x->now->inst;
  if (!inst || !inst->call || !undef_in_lanes(x->smt, value.lanes, value.type->lane_count))
    return undef_ties_lanes(x->smt, value) ? (uint32_t)value.type->store_size : 0;
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (inst->operands[i]->type->kind == TYPE_VECTOR) bytes += inst->operands[i]->type->store_size;
  return (uint32_t)bytes;
}

static void write_value(Exec *x, const Place *start, Value value) {
  const Type *type = value.type;
  uint64_t done = 0;
  uint32_t span = span_of_lanes(x, value);
  for (uint32_t i = 0, count; i < type->lane_count; i += count) {
    const LaneType *layout = &type->lanes[i];
    count = lanes_in_store(type, i);
    uint32_t bytes = (count * layout->type->bits + 7) / 8;
    Mem store = {.value = value.lanes[i],
                 .type = layout->type->kind == TYPE_POINTER ? layout->type : NULL,
                 .odd_bits = odd_width(layout->type->bits)};
    if (count > 1)
      store = store_packed(x, value, i, count, bytes);
    else
      store.value.bits = padded(x, store.value.bits, bytes);
    store.kind = MEM_STORE;
    store.span = span ? span : may_tie_bytes(x->smt, value.lanes + i, count) ? bytes : 0;
    store.tbaa = checked_tag(x);
    store.at = place_after(x, *start, layout->offset);
    store.length = access_bytes(x, bytes);
    write_padding(x, start, done, layout->offset);
    contents_write(x, store);
    done = layout->offset + bytes;
  }
  write_padding(x, start, done, type->store_size);
}

void access_write(Exec *x, const PlaceVec *places, Value value) {
  VEC_EACH (place, places) {
    write_value(x, place, value);
    permission_store(x, place, value);
  }
}

static uint32_t reading(const Type *type) {
  uint32_t kind = 0;
  for (uint32_t i = 0; i < type->lane_count; i++)
    kind |= type->lanes[i].type->kind == TYPE_POINTER ? ACCESS_POINTER : ACCESS_INTEGER;
  return kind;
}

static AccessRequest request_for(Exec *x, const Type *pointer_type, Lane pointer, const Type *type, uint64_t align,
                                 Term enabled) {
  Smt *s = x->smt;
  if (!type->store_size)
    run_disputed_ub_if(
        x,
        smt_and(s, enabled, smt_or(s, pointer.poison, smt_not(s, pointer_is_aligned(x, pointer_type, pointer, align)))),
        EMPTY_ACCESS);
  return (AccessRequest){pointer_type,
                         pointer,
                         access_bytes(x, type->store_size),
                         align,
                         type->store_size ? enabled : smt_bool(x->smt, false),
                         reading(type)};
}

/* The type of the current instruction's pointer operand. */
static const Type *pointer_operand(const Exec *x) {
  const Inst *inst = x->now->inst;
  const Type *type = NULL;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (type_scalar(inst->operands[i]->type)->kind == TYPE_POINTER && (!type || inst->type->kind == TYPE_VOID))
      type = type_scalar(inst->operands[i]->type);
  return type;
}

Lane exec_advance(Exec *x, Lane pointer, uint64_t bytes) {
  const Type *type = pointer_operand(x);
  return pointer_move(x, type, pointer, smt_const(x->smt, type->index_bits, bytes));
}

/* Some lane points to a local, or is based on a parameter whose copies matter. */
static Term holds_own_pointer(Exec *x, Value value) {
  Smt *s = x->smt;
  Term any = smt_bool(s, false);
  for (const Lane *lane = value.lanes; lane < value.lanes + value.type->lane_count; lane++) {
    if (!lane->provenance) continue;
    any = smt_or(s, any, smt_sign(s, provenance_block(s, lane->provenance)));
    any = smt_or(s, any, smt_is_nonzero(s, permission_parameters(x, *lane, smt_bool(s, true))));
  }
  return any;
}

/* LangRef, '!invariant.load': UB unless the location holds the same value wherever it can be read. */
static Value read_invariant(Exec *x, const PlaceVec *places, Value loaded) {
  Smt *s = x->smt;
  State *state = &x->now->state;
  const Mem *shared = state->shared;
  state->shared = contents_initial(x, smt_zero(s, EVENT_BITS), NULL);
  Value first = access_read(x, places, loaded.type);
  state->shared = shared;
  Term changed = smt_bool(s, false), external = smt_bool(s, false), may_be_young = smt_bool(s, false);
  for (uint32_t i = 0; i < loaded.type->lane_count; i++)
    changed = smt_or(s, changed, undef_lanes_differ(x, first.lanes[i], loaded.lanes[i]));
  VEC_EACH (place, places) {
    if (place->local != NO_LOCAL) continue;
    external = smt_or(s, external, place->when);
    Term unnamed = smt_and(s, smt_is_zero(s, place->tag), external_is_anonymous(x->world, place->block));
    may_be_young = smt_or(s, may_be_young, smt_and(s, place->when, unnamed));
  }
  /* An object that a callee has made can hold pointers that none could on entry. */
  Term is_young = smt_and(s, may_be_young, holds_own_pointer(x, loaded));
  external = smt_and(s, external, smt_not(s, is_young));
  /* The target's claim needs the source's, and a change makes the source undefined wherever its own load stands. */
  if (x->side == SIDE_SOURCE) {
    exec_approximate_if(x, is_young, "the age of memory that a load calls invariant");
    run_ub_if(x, smt_and(s, external, changed), "an invariant load sees a change");
  }
  return value_select(x, external, first, loaded);
}

/* Nothing depends on what the load finds. */
static bool is_ignored(Exec *x, const Inst *inst) {
  bool promises = inst->result->flags || inst->result->dereferenceable || inst->result->dereferenceable_or_null ||
                  aliasing_is_invariant(inst) || inst->flags & FLAG_INVARIANT_GROUP;
  return !promises && !world_is_used(x->world, x->function, inst->reg);
}

/* Its lanes are separate loads, which may be of the same bytes. The lanes of any other load make one use. */
static bool is_gather(const Inst *inst) {
  const char *intrinsic = inst->call && inst->call->function ? inst->call->function->intrinsic : NULL;
  return intrinsic && strstr(intrinsic, "gather");
}

static Value load(Exec *x, AccessRequest request, const Type *type) {
  const Inst *inst = x->now->inst;
  uint32_t first_access = x->run->accesses.count;
  PlaceVec places = access_check(x, request);
  if (inst->opcode == INST_LOAD && is_ignored(x, inst)) return exec_new_value(x, type);
  Value r = access_read(x, &places, type);
  if (aliasing_is_invariant(inst)) r = read_invariant(x, &places, r);
  if (inst->opcode == INST_LOAD) r = invariant_start_load(x, &places, r);
  for (uint32_t i = first_access; inst->flags & FLAG_INVARIANT_GROUP && i < x->run->accesses.count; i++)
    x->run->accesses.items[i].stored = r;
  exact_copy_note_load(x, &places, r);
  if (is_gather(inst)) r = undef_use(x, r);
  const bool *fixed = x->world->modes.fixed_loads[x->side];
  if (fixed && fixed[inst->reg]) r = undef_fix(x, r);
  return aliasing_spoil_load(x, first_access, races_plain_load(x, &places, r));
}

static void store(Exec *x, AccessRequest request, Value value) {
  request.kind = ACCESS_WRITE;
  AccessVec *accesses = &x->run->accesses;
  uint32_t first = accesses->count;
  PlaceVec places = access_check(x, request);
  bool is_compared = x->now->inst->order || x->now->inst->flags & FLAG_INVARIANT_GROUP;
  for (uint32_t i = first; is_compared && i < accesses->count; i++)
    accesses->items[i].stored = undef_use(x, value);
  if (!exact_copy_store(x, &places, value)) access_write(x, &places, value);
  if (x->side == SIDE_TARGET || x->now->inst->opcode == INST_STORE) padding_overwrite(x, &places, request.length);
}

Value exec_load(Exec *x, Lane pointer, const Type *type, uint64_t align, Term enabled) {
  return load(x, request_for(x, pointer_operand(x), pointer, type, align, enabled), type);
}

void exec_store(Exec *x, Lane pointer, Value value, uint64_t align, Term enabled) {
  store(x, request_for(x, pointer_operand(x), pointer, value.type, align, enabled), value);
}

/* Ignoring the group leaves the source defined more often. The target's needs the source's word, which
 * validator/obligations/claims_invariance.c asks for. */
static void ignore_group(Exec *x, const Inst *inst) {
  if (inst->flags & FLAG_INVARIANT_GROUP && x->side == SIDE_SOURCE)
    exec_approximate_if(x, smt_bool(x->smt, true), "!invariant.group");
}

Value sem_load(Exec *x, const Inst *inst, const Value *args) {
  ignore_group(x, inst);
  Value r = sem_is_ordered(x, inst, args[0])
                ? sem_ordered_access(x, inst, args)
                : exec_load(x, args[0].lanes[0], inst->type, inst->align, smt_bool(x->smt, true));
  return attributes_apply(x, inst->result, r);
}

Value sem_store(Exec *x, const Inst *inst, const Value *args) {
  ignore_group(x, inst);
  if (sem_is_ordered(x, inst, args[1])) return sem_ordered_access(x, inst, args);
  exec_store(x, args[1].lanes[0], args[0], inst->align, smt_bool(x->smt, true));
  return exec_new_value(x, inst->type);
}

/* LangRef, 'alloca'. UB: a size that no stack can hold. With lifetime markers it starts dead. */
Value sem_alloca(Exec *x, const Inst *inst, Value count) {
  Smt *s = x->smt;
  Term elements = access_length(
      x, undef_require_defined(x, count, smt_bool(s, true), "alloca of a poison or undef size").lanes[0].bits);
  Term each = access_bytes(x, inst->allocated->alloc_size), size = smt_mul(s, elements, each);
  Term limit = access_bytes(x, low_mask(inst->type->index_bits - 1));
  run_ub_if(x, smt_or(s, smt_mul_overflows(s, elements, each, false), smt_ult(s, limit, size)), "alloca is too large");
  bool dead = inst->flags & FLAG_HAS_LIFETIME;
  uint32_t index = x->run->locals.count;
  Value r = exec_new_value(x, inst->type);
  Local local = {.kind = LOCAL_STACK, .type = inst->type, .size = size, .align = max_u64(inst->align, 1)};
  r.lanes[0] = local_new(x, local, dead ? contents_poison(x) : contents_fresh(x));
  if (dead)
    state_edit_slot(x, index)->dead = smt_bool(s, true);
  else
    local_begin_life(x, index, smt_bool(s, true));
  return r;
}
