/* Running an event: what it sees, what it may do to memory, and what it gives back. */
#include <string.h>

#include "ir/deallocation.h"
#include "ir/sem/call/call.h"
#include "ir/sem/float/environment.h"
#include "ir/sem/instruction.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/bounds_range.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/memory/scopes.h"
#include "ir/sem/outside.h"
#include "ir/sem/undef.h"
#include "support/util.h"

/* The locals and parameters that a callee has to do with. */
typedef struct {
  EscapeSet held; /* it can get at them without its arguments */
  EscapeSet seen; /* it may read or write them */
  EscapeSet writable;
  EscapeSet kept;     /* it may keep a pointer to them */
  EscapeSet returned; /* it may return one */
  EscapeSet located;  /* it may learn their addresses */
  PlaceVec seen_blocks, writable_blocks;
} CallModRef;

bool event_is_pure(const Event *event) {
  return event->kind == EVENT_CALL && (event->promises.excluded & EFFECT_WRITES) == EFFECT_WRITES &&
         !(event->promises.flags & FN_CONVERGENT);
}

bool event_is_narrow(const Event *event) {
  return event->kind == EVENT_CALL && event->promises.excluded & (EFFECT_WRITE_INACCESSIBLE | EFFECT_WRITE_OTHER);
}

bool event_is_loose(const Event *event) {
  return event->kind == EVENT_ATOMIC || (event_is_narrow(event) && event->promises.flags & FN_WILLRETURN);
}

static uint32_t effects_through(const Event *event, const ValueAttrs *attrs) {
  uint32_t effects = ~event->promises.excluded & (EFFECT_READ_ARG | EFFECT_WRITE_ARG);
  if (attrs->flags & ATTR_NOREAD) effects &= ~(uint32_t)EFFECT_READ_ARG;
  if (attrs->flags & ATTR_NOWRITE) effects &= ~(uint32_t)EFFECT_WRITE_ARG;
  return effects;
}

/* Adds what an access through the pointer finds. */
static void add_blocks(Exec *x, EscapeSet *known, PlaceVec *blocks, const Type *type, Lane pointer) {
  known->parameters = smt_or(x->smt, known->parameters, permission_parameters(x, pointer, smt_bool(x->smt, true)));
  PlaceVec places = pointer_resolve(x, type, pointer);
  VEC_EACH (place, &places)
    if (place->local == NO_LOCAL)
      VEC_PUSH(x->arena, blocks, *place);
    else
      known->locals[place->local] = smt_or(x->smt, known->locals[place->local], place->when);
}

static void include(Exec *x, EscapeSet *known, const EscapeSet *more) {
  for (uint32_t k = 0; k < known->local_count; k++)
    known->locals[k] = smt_or(x->smt, known->locals[k], more->locals[k]);
  known->parameters = smt_or(x->smt, known->parameters, more->parameters);
}

static Footprint reach_for(Exec *x, const EscapeSet *known, PlaceVec blocks, uint32_t effects) {
  Footprint reach = footprint_of(x, known);
  reach.everything = effects & (EFFECT_READ_OTHER | EFFECT_WRITE_OTHER);
  reach.error_number = effects & (EFFECT_READ_ERRNO | EFFECT_WRITE_ERRNO);
  if (!reach.everything) reach.blocks = blocks;
  return reach;
}

/* Something that a callee may do and that the model cannot follow exactly. A proof covers both cases; a counterexample
 * has to do without it. */
static Term may_happen(Exec *x, const char *what, Term matters) {
  Term happens = smt_and(x->smt, matters, exec_shared(x, what, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM));
  exec_approximate_if(x, happens, what);
  return happens;
}

/* What the callee can read other than through that argument, or through one that promises the same. */
static Footprint other_ways(Exec *x, const Event *event, uint32_t index) {
  EscapeSet given = escape_set_nothing(x), held = escape_set_escaped(x);
  PlaceVec blocks = {0};
  for (uint32_t i = 0; i < event->arg_count; i++) {
    const ValueAttrs *attrs = &event->promises.args[i];
    const Value *arg = &event->args[i];
    if (arg->type->kind != TYPE_POINTER || i == index || !(effects_through(event, attrs) & EFFECT_READ_ARG)) continue;
    if (attrs->initializes_count && !memcmp(arg->lanes, event->args[index].lanes, sizeof(Lane))) continue;
    add_blocks(x, &given, &blocks, arg->type, arg->lanes[0]);
  }
  uint32_t effects = ~event->promises.excluded & EFFECT_READ_OTHER;
  if (effects) {
    escape_set_close(x, &held, &given);
    include(x, &given, &held);
  }
  return reach_for(x, &given, blocks, effects);
}

/* Whether someone may look at the place if the call unwinds. */
static Term outlives_unwinding(Exec *x, const Event *event, uint32_t index, const Place *place) {
  Smt *s = x->smt;
  if (event->promises.flags & FN_NOUNWIND || event->promises.args[index].flags & ATTR_DEAD_ON_UNWIND)
    return smt_bool(s, false);
  if (event->inst->opcode == INST_INVOKE || x->now->frame->caller) return smt_bool(s, true);
  if (place->local != NO_LOCAL)
    return local_is_on_stack(&x->run->locals.items[place->local]) ? smt_bool(s, false)
                                                                  : state_slot(x, &x->now->state, place->local).escaped;
  Term outlives = smt_bool(s, true);
  for (uint32_t i = 0; i < run_source(x)->param_count; i++)
    if (run_source(x)->params[i].attrs.flags & (ATTR_DEAD_ON_UNWIND | ATTR_DEAD_ON_RETURN))
      outlives = smt_and(s, outlives, smt_not(s, tag_is(s, place->tag, i)));
  return outlives;
}

/* LangRef, 'initializes': the callee does not look at what those bytes held through this argument. It may through
 * another pointer, and if it unwinds they may not have been written. */
static void forget_initialized(Exec *x, const Event *event, uint32_t index, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  const ValueAttrs *attrs = &event->promises.args[index];
  Footprint others =
      attrs->initializes_count && !(attrs->flags & ATTR_NOALIAS) ? other_ways(x, event, index) : (Footprint){0};
  for (const ByteRange *range = attrs->initializes; range < attrs->initializes + attrs->initializes_count; range++) {
    PlaceVec places =
        pointer_resolve(x, type, pointer_move(x, type, pointer, smt_const_signed(s, type->index_bits, range->begin)));
    VEC_EACH (place, &places) {
      Term shown = smt_or(s, footprint_holds(x, &others, place), outlives_unwinding(x, event, index, place));
      Term looks = may_happen(x, "a look at bytes that a call initialises", smt_and(s, place->when, shown));
      place->when = smt_and(s, smt_and(s, place->when, event->enabled), smt_not(s, looks));
      /* A pointer without a block, such as undef, leads to no bytes. */
      if (place->local == NO_LOCAL) place->when = smt_and(s, place->when, smt_is_nonzero(s, place->block));
      Term length = access_bytes(x, (uint64_t)range->end - (uint64_t)range->begin);
      contents_write(x, (Mem){.kind = MEM_FILL,
                              .at = *place,
                              .length = length,
                              .value = {.bits = smt_zero(s, 8), .poison = smt_bool(s, true)},
                              .is_notional = true});
    }
  }
}

/* An address need not lie within the local that it was computed from. */
static void add_exposed(Exec *x, EscapeSet *known, const EscapeSet *held, Lane pointer) {
  Smt *s = x->smt;
  Term loose =
      smt_and(s, provenance_wild(s, pointer.provenance), smt_is_zero(s, provenance_block(s, pointer.provenance)));
  for (uint32_t k = 0; !smt_is_false(s, loose) && k < known->local_count; k++)
    if (x->run->locals.items[k].exposed)
      known->locals[k] = smt_or(s, known->locals[k], smt_and(s, loose, held->locals[k]));
}

/* A poison pointer still lets its local escape here, since the target may pass a sound one in its place. */
static void flag_spurious_poison(Exec *x, const Event *event, const Type *type, Lane pointer) {
  if (x->side == SIDE_TARGET || smt_is_false(x->smt, pointer.poison)) return;
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places)
    if (place->local != NO_LOCAL)
      exec_approximate_if(x, smt_and(x->smt, smt_and(x->smt, event->enabled, place->when), pointer.poison),
                          "what a callee finds through a poison pointer");
}

static void pass_pointer(Exec *x, const Event *event, CallModRef *mod_ref, EscapeSet *copied, uint32_t index,
                         const Type *type, Lane pointer) {
  Smt *s = x->smt;
  Term always = smt_bool(s, true);
  const ValueAttrs *attrs = &event->promises.args[index];
  if (attrs->flags & ATTR_BYVAL) {
    access_check(x, (AccessRequest){type, pointer, access_bytes(x, attrs->pointee_size), 1,
                                    smt_and(s, event->enabled, smt_bool(s, attrs->pointee_size)), ACCESS_BYTES});
    escape_set_add(x, copied, type, pointer, always);
    return;
  }
  /* Where an access goes is observed, but gives no pointer away. */
  if (event->kind != EVENT_CALL && !index) return;
  uint32_t effects = effects_through(event, attrs);
  if (event->kind == EVENT_CALL)
    permission_pass(x, type, pointer, attrs, effects);
  else
    permission_capture(x, pointer, CAPTURE_ALL, always);
  flag_spurious_poison(x, event, type, pointer);
  if (effects) {
    add_blocks(x, &mod_ref->seen, &mod_ref->seen_blocks, type, pointer);
    add_exposed(x, &mod_ref->seen, &mod_ref->held, pointer);
  }
  if (effects & EFFECT_WRITE_ARG) {
    add_blocks(x, &mod_ref->writable, &mod_ref->writable_blocks, type, pointer);
    add_exposed(x, &mod_ref->writable, &mod_ref->held, pointer);
    /* No callee can write through a pointer that varies, so any one element serves. */
    forget_initialized(x, event, index, type, undef_first_element(x, pointer));
  }
  if (~(attrs->uncaptured & attrs->uncaptured_by_return) & CAPTURE_ALL & ~CAPTURE_IS_NULL)
    escape_set_add(x, &mod_ref->located, type, pointer, always);
  uint32_t kept = ~attrs->uncaptured & CAPTURE_PROVENANCE;
  if (kept)
    escape_set_add(x, &mod_ref->kept, type, pointer,
                   kept == CAPTURE_PROVENANCE ? always
                                              : may_happen(x, "a pointer that is kept only for reading", always));
  if (~attrs->uncaptured_by_return & CAPTURE_PROVENANCE) escape_set_add(x, &mod_ref->returned, type, pointer, always);
}

/* What has escaped, or does through the addresses in the arguments. A pure call keeps none of those. */
static EscapeSet held_by(Exec *x, const Event *event) {
  if (!x->run->exposes_locals) return escape_set_escaped(x);
  State before = state_snapshot(x);
  for (uint32_t i = 0; i < event->arg_count; i++)
    reach_expose_integers(x, event->args[i], event->enabled);
  EscapeSet held = escape_set_escaped(x);
  if (event_is_pure(event)) state_resume(x, &before);
  return held;
}

/* The callee has some way to pass on what it learns. */
static bool can_tell(const Event *event) {
  uint32_t ends = FN_NOUNWIND | FN_WILLRETURN;
  return event->type->lane_count || !event_is_pure(event) || (event->promises.flags & ends) != ends;
}

/* LangRef, "Pointer Capture", item 4: a volatile access captures its pointer. So a callee may touch such a local. */
static void add_volatile_locals(Exec *x, uint32_t effects, CallModRef *mod_ref) {
  Smt *s = x->smt;
  if (!x->world->survey.has_volatile || !(effects & (EFFECT_READ_OTHER | EFFECT_WRITE_OTHER))) return;
  VEC_EACH (access, &x->run->accesses) {
    const Place *place = &access->at;
    if (place->local == NO_LOCAL || access->is_foreseen || !access_is_volatile(access->inst)) continue;
    Term found = may_happen(x, "whether a callee finds a local that has been accessed as volatile", place->when);
    Term *seen = &mod_ref->seen.locals[place->local], *writable = &mod_ref->writable.locals[place->local];
    x->run->locals.items[place->local].shown = true;
    *seen = smt_or(s, *seen, found);
    if (effects & EFFECT_WRITE_OTHER) *writable = smt_or(s, *writable, found);
  }
}

static CallModRef mod_ref_of(Exec *x, const Event *event) {
  uint32_t effects = ~event->promises.excluded;
  CallModRef mod_ref = {held_by(x, event),
                        escape_set_nothing(x),
                        escape_set_nothing(x),
                        escape_set_nothing(x),
                        escape_set_nothing(x),
                        escape_set_nothing(x),
                        {0},
                        {0}};
  EscapeSet readable = escape_set_nothing(x);
  for (uint32_t i = 0; i < event->arg_count; i++)
    for (uint32_t k = 0; k < event->args[i].type->lane_count; k++)
      if (event->args[i].lanes[k].provenance)
        pass_pointer(x, event, &mod_ref, &readable, i, event->args[i].type->lanes[k].type, event->args[i].lanes[k]);
  include(x, &readable, &mod_ref.seen);
  escape_set_close(x, &mod_ref.held, &readable);
  permission_event(x, effects & EFFECT_ALL, mod_ref.held.parameters, event->enabled);
  if (event->kind == EVENT_CALL && can_tell(event))
    permission_find(x, effects, mod_ref.held.parameters, event->enabled);
  if (effects & (EFFECT_READ_OTHER | EFFECT_WRITE_OTHER)) include(x, &mod_ref.seen, &mod_ref.held);
  if (effects & EFFECT_WRITE_OTHER) include(x, &mod_ref.writable, &mod_ref.held);
  if (event->kind == EVENT_CALL) add_volatile_locals(x, effects, &mod_ref);
  include(x, &mod_ref.kept, &mod_ref.held);
  include(x, &mod_ref.returned, &mod_ref.held);
  include(x, &mod_ref.located, &mod_ref.held);
  escape_set_capture(x, &mod_ref.located);
  return mod_ref;
}

static const Footprint *keep(Exec *x, Footprint reach) { return arena_copy(x->arena, &reach, sizeof reach); }

/* The names of the unknown functions. A pure call's include its callee, since its key does not. */
static const char *oracle_name(Exec *x, const Event *event, const char *what) {
  return event_is_pure(event) ? arena_printf(x->arena, "%s %s: %s", event->name, event->label, what) : what;
}

static Term oracle_flag(Exec *x, const Event *event, const char *what, Term detail) {
  return exec_shared(x, oracle_name(x, event, what), 1, HINT_RARE, event->key, detail, NO_TERM);
}

static Term frees_through(Exec *x, const Event *event, Term block) {
  Smt *s = x->smt;
  return smt_and(s, event->enabled, oracle_flag(x, event, "frees", block));
}

/* LangRef, 'nofree': unless it is nosync too, the callee may have another thread free what has been captured. So
 * may an atomic or a fence that releases. */
static void free_by_other_threads(Exec *x, const Event *event, const Footprint *writes, const EscapeSet *held) {
  Smt *s = x->smt;
  Run *run = x->run;
  bool is_call = event->kind == EVENT_CALL;
  if (!(is_call || order_releases(event->order)) || event->promises.flags & FN_NOSYNC || !writes->everything) return;
  const char *what =
      is_call ? "a free by another thread during a nofree call" : "a free by another thread after a release";
  Term happens = may_happen(x, what, event->enabled);
  run->now.state.last_free = smt_ite(s, happens, event->key, run->now.state.last_free);
  for (uint32_t k = 0; k < held->local_count; k++) {
    const Local *local = &run->locals.items[k];
    if (smt_is_false(s, held->locals[k]) || (local->kind != LOCAL_HEAP && local->kind != LOCAL_RETURNED)) continue;
    Slot *slot = state_edit_slot(x, k);
    Term freed = smt_and(s, happens, frees_through(x, event, local->name));
    slot->dead = smt_or(s, slot->dead, smt_and(s, held->locals[k], freed));
  }
}

static void free_blocks(Exec *x, const Event *event, const Footprint *writes) {
  Smt *s = x->smt;
  Run *run = x->run;
  /* An allocator's state is inaccessible memory. LLVM also takes a free for a write to the block, and Alive2 does not.
   */
  bool can_deallocate = writes->everything || !(event->promises.excluded & EFFECT_WRITE_INACCESSIBLE);
  Term frees_any = writes->everything ? event->enabled : smt_bool(s, false);
  if (can_deallocate && !writes->everything)
    frees_any = may_happen(x, "a free of a block that the callee may not write", event->enabled);
  run->now.state.last_free = smt_ite(s, frees_any, event->key, run->now.state.last_free);
  VEC_EACH (block, &writes->blocks) {
    Term freed = smt_and(s, frees_through(x, event, block->block), external_is_heap(x->world, block->block));
    freed = smt_and(s, freed, smt_not(s, block_is_pinned(x, block->block)));
    if (!can_deallocate) exec_approximate_if(x, freed, "a free by a callee that touches only its arguments");
    VEC_PUSH(x->arena, &run->frees,
             (Free){smt_and(s, smt_and(s, run->now.state.path->reached, block->when), freed), block->block, NULL});
  }
  for (uint32_t k = 0; k < writes->local_count; k++) {
    const Local *local = &run->locals.items[k];
    if (smt_is_false(s, writes->locals[k]) || (local->kind != LOCAL_HEAP && local->kind != LOCAL_RETURNED)) continue;
    Slot *slot = state_edit_slot(x, k);
    slot->dead = smt_or(s, slot->dead, smt_and(s, writes->locals[k], frees_through(x, event, local->name)));
  }
}

static void change_memory(Exec *x, const Event *event, const CallModRef *mod_ref) {
  Smt *s = x->smt;
  State *state = &x->now->state;
  uint32_t writes = ~event->promises.excluded & EFFECT_WRITES;
  const Footprint *reach = keep(x, reach_for(x, &mod_ref->writable, mod_ref->writable_blocks, writes));
  contents_havoc(x, event->key, reach, keep(x, footprint_of(x, &mod_ref->kept)), event->enabled);
  if (event->promises.flags & FN_NOFREE)
    free_by_other_threads(x, event, reach, event->kind == EVENT_CALL ? &mod_ref->held : &mod_ref->kept);
  else
    free_blocks(x, event, reach);
  escape_set_escape(x, &mod_ref->kept, event->enabled);
  if (writes & ~(uint32_t)EFFECT_WRITE_INACCESSIBLE)
    state->last_write = smt_ite(s, event->enabled, event->key, state->last_write);
  if (writes & EFFECT_WRITE_INACCESSIBLE)
    state->last_hidden_write = smt_ite(s, event->enabled, event->key, state->last_hidden_write);
  if (reach->everything && !(event->promises.flags & FN_NOSYNC))
    state->last_sync = smt_ite(s, event->enabled, event->key, state->last_sync);
  if (reach->everything && smt_is_true(s, event->enabled)) state->settled = x->run->writes.count;
}

/* C's library gives determinate values. */
static bool may_return_undef(const Exec *x, const Event *event) {
  if (!world_outside_may_be_undef(x->world) || event->promises.flags & FN_NO_UNDEF_RESULT) return false;
  return !event->inst->call || !call_library_name(x, event->inst);
}

static Lane result_lane(Exec *x, const Event *event, uint32_t index, const Footprint *known) {
  const Type *type = event->type->lanes[index].type;
  const char *name = oracle_name(x, event, arena_printf(x->arena, "result%u", index));
  Term key[3] = {event->key, NO_TERM, NO_TERM};
  bool may_vary = may_return_undef(x, event), has_lanes = event->type->lane_count > 1;
  Lane lane = {0};
  if (type->kind == TYPE_POINTER) {
    lane = may_vary ? outside_pointer_or_undef(x, name, key, type, known)
                    : pointer_from_outside(x, type, name, key, known);
  } else {
    lane.bits = exec_shared(x, name, type->bits, type->kind == TYPE_FLOAT ? HINT_FLOAT : HINT_INT, event->key, NO_TERM,
                            NO_TERM);
    if (may_vary && has_lanes) lane = outside_lane_or_undef(x, name, key, lane);
    if (may_vary && !has_lanes) lane.bits = outside_scalar_or_undef(x, name, key, lane.bits);
  }
  lane.poison = may_vary && has_lanes ? outside_poison_by_draw(x, name, key) : outside_poison(x, name, 1, key);
  return lane;
}

/* LangRef, 'noalias' on a result: null, or a block that nothing else points to. It is a local here, under a name
 * and at an address that the callee picks. */
static Lane fresh_result(Exec *x, const Event *event, Lane lane, const EscapeSet *kept) {
  Smt *s = x->smt;
  const Type *type = event->type;
  Term as_external = provenance_block(s, undef_first_element(x, lane).provenance);
  Term exists = smt_is_nonzero(s, as_external);
  VarInfo size = {"result size", type->index_bits - 1, .hint = HINT_SIZE, .typical = 4096};
  VarInfo base = {"result address", type->bits - 4, .hint = HINT_BASE, .typical = type->bits < 24 ? 0x400 : 0x100000};
  Term low = exec_shared(x, "result address.low", 4, HINT_RARE, event->key, NO_TERM, NO_TERM);
  Local local = {
      .kind = LOCAL_RETURNED,
      .type = type,
      .align = 1,
      .exists = exists,
      .size = smt_zext(s, world_input(x->world, size, event->key, NO_TERM, NO_TERM), x->world->offset_bits),
      .name = smt_concat(s, smt_const(s, BLOCK_BITS - EXTERNAL_BITS, 3), smt_trunc(s, event->key, EXTERNAL_BITS)),
      .base = smt_concat(s, world_input(x->world, base, event->key, NO_TERM, NO_TERM), low)};
  if (x->run->events.count >= 1 << EXTERNAL_BITS) run_exhaust(x, "too many calls");
  uint32_t index = x->run->locals.count;
  Lane fresh = local_new(x, local, contents_initial(x, event->key, keep(x, footprint_of(x, kept))));
  local_begin_life(x, index, exists);
  if (x->world->survey.compares_addresses)
    exec_approximate_if(x, smt_and(s, exists, smt_is_zero(s, local.size)), "the address of an empty noalias result");
  fresh = lane_select(s, exists, fresh, pointer_null(x, type));
  if (may_return_undef(x, event))
    fresh = outside_lane_or_undef(x, "noalias result", (Term[]){event->key, NO_TERM, NO_TERM}, fresh);
  fresh.poison = lane.poison;
  return fresh;
}

static Value result_of(Exec *x, const Event *event, const CallModRef *mod_ref) {
  for (uint32_t i = 0; i < event->arg_count; i++)
    if (event->promises.args[i].flags & ATTR_RETURNED && event->type->lane_count)
      return event->args[i].type == event->type ? event->args[i] : sem_bitcast(x, event->type, event->args[i]);
  bool is_noalias = event->promises.result & ATTR_NOALIAS && event->type->kind == TYPE_POINTER;
  bool fresh = is_noalias && !event_is_pure(event);
  Footprint known = footprint_of(x, &mod_ref->returned);
  Value r = exec_new_value(x, event->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++)
    r.lanes[i] = result_lane(x, event, i, fresh ? NULL : &known);
  if (fresh) r.lanes[0] = fresh_result(x, event, r.lanes[0], &mod_ref->kept);
  if (!fresh && is_noalias && x->side == SIDE_SOURCE)
    exec_approximate_if(x, smt_is_nonzero(x->smt, provenance_block(x->smt, r.lanes[0].provenance)),
                        "the noalias result of a call that writes nothing");
  return r;
}

Term event_allocation_fails(Exec *x, Term key) {
  return exec_shared(x, "allocator gives null", 1, HINT_RARE, key, NO_TERM, NO_TERM);
}

/* A callee may throw any pointer that it could keep. Only a landing pad can tell one from another. */
static Lane exception_of(Exec *x, const Event *event, const CallModRef *mod_ref) {
  Footprint known = x->world->survey.models_unwinding ? footprint_of(x, &mod_ref->kept) : (Footprint){0};
  return pointer_from_outside(x, exception_type(x), oracle_name(x, event, "exception"),
                              (Term[]){event->key, NO_TERM, NO_TERM},
                              x->world->survey.models_unwinding ? &known : NULL);
}

/* A call may return, unwind or do neither. If it has seen all memory and nothing here can catch, then unwinding
 * shows the caller no more than never returning does, and needs no path of its own. */
static void finish(Exec *x, Event *event, const CallModRef *mod_ref) {
  Smt *s = x->smt;
  uint32_t flags = event->promises.flags;
  bool sees_all = !event_is_pure(event) && event->sees.everything && !(flags & FN_WILLRETURN);
  bool may_unwind = !(flags & FN_NOUNWIND) && (x->world->survey.models_unwinding || !sees_all);
  event->unwinds =
      may_unwind ? smt_and(s, event->enabled, oracle_flag(x, event, "unwinds", NO_TERM)) : smt_bool(s, false);
  /* LangRef, 'speculatable': it has no effects besides its result, so passes take it to return. */
  bool is_speculatable = event->own.flags & FN_SPECULATABLE;
  if (is_speculatable) exec_approximate_if(x, event->unwinds, "a speculatable call that does not return");
  if (may_unwind) exception_throw_if(x, event->unwinds, exception_of(x, event, mod_ref));
  if (flags & FN_NORETURN && flags & FN_WILLRETURN)
    run_ub_if(x, event->enabled, "a call that is both noreturn and willreturn");
  event->halts = flags & FN_WILLRETURN ? smt_bool(s, false) : event->enabled;
  if (!(flags & (FN_NORETURN | FN_WILLRETURN)))
    event->halts = smt_and(s, event->enabled, oracle_flag(x, event, "never returns", NO_TERM));
  if (is_speculatable) exec_approximate_if(x, event->halts, "a speculatable call that does not return");
  run_halt_if(x, event->halts);
}

static bool may_return_address(Exec *x, const Event *event) {
  bool wide = false;
  for (uint32_t i = 0; i < event->type->lane_count; i++)
    wide |= event->type->lanes[i].type->kind == TYPE_INT && event->type->lanes[i].type->bits >= x->world->offset_bits;
  return wide && world_is_used(x->world, x->function, event->inst->reg);
}

/* C11 7.13.2.1, 7.26.5.5: these leave the function without unwinding, and its callers or other threads go on. */
static bool abandons_function(const Event *event) {
  static const char *const names[] = {"longjmp",      "_longjmp",  "siglongjmp",          "__longjmp_chk",
                                      "pthread_exit", "thrd_exit", "llvm.eh.sjlj.longjmp"};
  const Function *callee = event->inst->call ? event->inst->call->function : NULL;
  for (size_t i = 0; callee && i < COUNT_OF(names); i++)
    if (!strcmp(callee->name, names[i])) return true;
  return false;
}

Value event_run(Exec *x, Event event) {
  Smt *s = x->smt;
  Run *run = x->run;
  bool pure = event_is_pure(&event);
  event.inst = run->now.inst;
  float_env_before_call(x, &event);
  event.frame = run->now.frame;
  event.iteration = run->now.frame->iteration;
  event.summaries = run->now.summaries;
  event.executed = smt_and(s, run_reached(x), event.enabled);
  event.step = run->trace.count;
  event.site = scopes_site(x);
  if (smt_is_false(s, event.executed)) return exec_new_value(x, event.type);

  CallModRef mod_ref = mod_ref_of(x, &event);
  /* Memory that a callee may write counts as seen, since the callee may as well leave it as it is. */
  event.sees = reach_for(x, &mod_ref.seen, mod_ref.seen_blocks, ~event.promises.excluded);
  if (abandons_function(&event)) event.sees.parameters = smt_ones(s, smt_width(s, event.sees.parameters));
  event.state = state_snapshot(x);
  if (!(event.promises.flags & FN_WILLRETURN)) bounds_range_flush(x);
  event.ub_before = run->ub;
  if (pure) {
    event.key = pure_call_key(x, &event);
    if (may_return_address(x, &event))
      escape_set_escape(x, &mod_ref.kept,
                        may_happen(x, "an address that a pure call returns as an integer", event.enabled));
  } else {
    event.key = smt_add(s, run->now.state.events, smt_const(s, EVENT_BITS, 1));
    run->now.state.events = smt_ite(s, event.enabled, event.key, run->now.state.events);
    change_memory(x, &event, &mod_ref);
  }
  float_env_after_call(x, &event);
  finish(x, &event, &mod_ref);
  event.result = result_of(x, &event, &mod_ref);
  VEC_PUSH(x->arena, pure ? &run->pure_calls : &run->events, event);
  return event.result;
}
