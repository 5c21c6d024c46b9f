#include "ir/sem/memory/races.h"

#include <string.h>

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/undef.h"

/* Other threads' stores are read like what a callee leaves, under event numbers that no event and no loop has. */
enum { PICK_BITS = 8, FIRST_RACING_KEY = 3 << (EVENT_BITS - 2) };

static bool calls_intrinsic(const Inst *inst, const char *part) {
  const Function *callee = inst->call ? inst->call->function : NULL;
  return callee && callee->intrinsic && strstr(callee->intrinsic, part);
}

static bool is_elementwise_atomic(const Inst *inst) { return calls_intrinsic(inst, ".element.unordered.atomic"); }

bool access_is_volatile(const Inst *inst) {
  bool is_bulk =
      calls_intrinsic(inst, ".memcpy") || calls_intrinsic(inst, ".memmove") || calls_intrinsic(inst, ".memset");
  if (!is_bulk || is_elementwise_atomic(inst) || inst->operand_count != 4) return inst->flags & FLAG_VOLATILE;
  return inst->operands[3]->kind == OPERAND_BITS && inst->operands[3]->words[0];
}

bool access_is_atomic(const Inst *inst) { return inst->order; }

Term races_atomic_size(Exec *x, const Inst *inst, Term length) {
  if (is_elementwise_atomic(inst)) return access_bytes(x, inst->operands[3]->words[0]);
  return inst->order ? length : NO_TERM;
}

Term sharing_is_exclusive(Exec *x, const ThreadSharing *sharing, const Place *place) {
  Smt *s = x->smt;
  if (place->local != NO_LOCAL) return smt_not(s, sharing->escaped);
  const Function *source = run_source(x);
  Term exclusive = smt_bool(s, false);
  for (uint32_t i = 0; i < source->param_count; i++) {
    if (!(source->params[i].attrs.flags & ATTR_NOALIAS)) continue;
    Term uncaptured = smt_not(s, smt_bit(s, sharing->captured, i));
    exclusive = smt_or(s, exclusive, smt_and(s, tag_is(s, place->tag, i), uncaptured));
  }
  return exclusive;
}

ThreadSharing sharing_now(Exec *x, const Place *place) {
  const State *state = &x->now->state;
  ThreadSharing sharing = {.last_sync = state->last_sync, .halted = x->run->halted, .captured = state->captured};
  if (place->local != NO_LOCAL) sharing.escaped = state_slot(x, state, place->local).escaped;
  return sharing;
}

static void note(Exec *x, Race race, const Place *place, Term length, Term happens) {
  race.access = (Access){.at = *place, .length = length, .inst = x->now->inst};
  race.access.at.when = smt_and(x->smt, run_reached(x), happens);
  race.position = x->run->accesses.count;
  VEC_PUSH(x->arena, &x->run->races, race);
}

static bool has_stored_tracked_pointer(const Run *run) {
  VEC_EACH (site, &run->pointer_sites)
    if (site->tracked) return true;
  return false;
}

bool races_may_publish(const Exec *x, const Access *access, const Place *place) {
  Smt *s = x->smt;
  if (!access->writes || access->possible || access->inst->order != ORDER_UNORDERED) return false;
  if (access->at.local != NO_LOCAL && smt_is_false(s, access->sharing.escaped)) return false;
  if (!access->stored.type) return has_stored_tracked_pointer(x->run);
  Term provenance = access->stored.lanes[0].provenance;
  if (!provenance) return false;
  Term is_local = smt_ule(s, smt_const(s, BLOCK_BITS, FIRST_LOCAL), provenance_block(s, provenance));
  return place->local == NO_LOCAL || !smt_is_false(s, is_local);
}

static Term has_published(Exec *x, const Place *place) {
  Term any = smt_bool(x->smt, false);
  VEC_EACH (access, &x->run->accesses)
    if (races_may_publish(x, access, place)) any = smt_or(x->smt, any, access->at.when);
  return any;
}

static Term is_raced(Exec *x, const Place *place) {
  Smt *s = x->smt;
  ThreadSharing sharing = sharing_now(x, place);
  Term unescaped = sharing_is_exclusive(x, &sharing, place);
  Term exclusive = smt_is_false(s, unescaped) ? unescaped : smt_and(s, unescaped, smt_not(s, has_published(x, place)));
  Term impossible = smt_or(s, exclusive, block_is_constant(x, place));
  if (smt_is_true(s, impossible) || aliasing_is_invariant(x->now->inst)) return smt_bool(s, false);
  Term block = place->local == NO_LOCAL ? place->block : x->run->locals.items[place->local].name;
  Term flag = exec_shared(x, "raced", 1, HINT_RARE, sharing.last_sync, block, place->offset);
  Term raced = smt_and(s, smt_not(s, impossible), flag);
  exec_approximate_if(x, smt_and(s, raced, unescaped), "what an unordered store of a pointer publishes");
  return raced;
}

/* A read in several atomic pieces may mix stores, and so find what no read in larger pieces does. Each size of piece
 * has its own keys. */
static Term first_key(Exec *x, const Inst *inst, Term length) {
  Smt *s = x->smt;
  Term whole = smt_const(s, EVENT_BITS, FIRST_RACING_KEY);
  if (!is_elementwise_atomic(inst)) return whole;
  uint64_t size_class = 1 + (uint64_t)__builtin_ctzll(inst->operands[3]->words[0]);
  Term in_pieces = smt_const(s, EVENT_BITS, FIRST_RACING_KEY | size_class << PICK_BITS);
  return smt_ite(s, smt_eq(s, length, races_atomic_size(x, inst, length)), whole, in_pieces);
}

/* Any plain load of the target may race. validator/obligations/ordering.c says where the source is safe from that. */
static const Mem *uninterrupted_history(Exec *x, const Place *place, Term length, const Mem *held) {
  const Inst *inst = x->now->inst;
  if (x->side == SIDE_SOURCE || x->world->options.no_threads || place->local != NO_LOCAL) return held;
  if (!inst || inst->opcode != INST_LOAD || inst->order || access_is_volatile(inst)) return held;
  Term raced = exec_shared(x, "load races", 1, HINT_RARE, smt_const(x->smt, 32, inst->reg), NO_TERM, NO_TERM);
  note(x, (Race){.kind = RACE_READ}, place, length, smt_and(x->smt, place->when, raced));
  return contents_merge(x, raced, contents_fresh(x), held);
}

const Mem *races_history(Exec *x, const Place *place, Term length, const Mem *held) {
  Smt *s = x->smt;
  const Inst *inst = x->now->inst;
  if (x->world->modes.uninterrupted) return uninterrupted_history(x, place, length, held);
  if (!x->world->survey.has_unordered || x->world->options.no_threads || !inst) return held;
  /* These are events, and the outside gives their results. */
  if (inst->order > ORDER_UNORDERED || access_is_volatile(inst)) return held;
  Term raced = is_raced(x, place);
  if (smt_is_false(s, raced)) return held;
  note(x, (Race){.kind = RACE_READ}, place, length, raced);
  if (!access_is_atomic(inst)) {
    /* The model allows all single-threaded rewrites of plain loads, so the source may keep what is held, even poison.
     */
    if (x->side == SIDE_SOURCE) raced = smt_and(s, raced, exec_choose(x, 1, "sees the race"));
    return contents_merge(x, raced, contents_fresh(x), held);
  }

  Term pick = exec_choose(x, PICK_BITS, "racing store");
  Term key = smt_or(s, first_key(x, inst, length), smt_zext(s, pick, EVENT_BITS));
  return contents_merge(x, smt_and(s, raced, smt_is_nonzero(s, pick)), contents_initial(x, key, NULL), held);
}

bool races_is_key(uint64_t event) { return event >= FIRST_RACING_KEY; }

static void note_ordered(Exec *x, RaceKind kind, const PlaceVec *places, Value value, Term happens) {
  Race race = {.kind = kind, .state = state_snapshot(x), .value = value};
  VEC_EACH (place, places)
    note(x, race, place, access_bytes(x, value.type->store_size), smt_and(x->smt, place->when, happens));
}

void races_note_load(Exec *x, const PlaceVec *places, Value held, Value found) {
  Smt *s = x->smt;
  Term differs = smt_bool(s, false);
  for (uint32_t i = 0; i < held.type->lane_count; i++) {
    Lane a = held.lanes[i], b = found.lanes[i];
    differs = smt_or(s, differs, smt_or(s, smt_ne(s, a.bits, b.bits), smt_ne(s, a.poison, b.poison)));
    if (a.provenance) differs = smt_or(s, differs, smt_ne(s, a.provenance, b.provenance));
  }
  if (!smt_is_false(s, differs)) note_ordered(x, RACE_OBSERVED, places, found, differs);
}

/* Another thread's store may follow at once, so a plain load cannot stand for the value that was stored. */
void races_store(Exec *x, const PlaceVec *places, Value value) {
  Term event = x->now->state.events;
  Term raced = x->world->options.no_threads ? smt_bool(x->smt, false)
                                            : exec_shared(x, "store is raced", 1, HINT_RARE, event, NO_TERM, NO_TERM);
  Value other = exec_new_value(x, value.type);
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    const Type *scalar = value.type->lanes[i].type;
    const char *name = arena_printf(x->arena, "racing store%u", i);
    if (scalar->kind == TYPE_POINTER)
      other.lanes[i] = pointer_from_outside(x, scalar, name, (Term[]){event, NO_TERM, NO_TERM}, NULL);
    else
      other.lanes[i].bits = exec_shared(x, name, scalar->bits, HINT_INT, event, NO_TERM, NO_TERM);
  }
  access_write(x, places, value_select(x, raced, other, value));
  note_ordered(x, RACE_STORE, places, value, raced);
}

static bool same_lanes(Value a, Value b) { return !memcmp(a.lanes, b.lanes, a.type->lane_count * sizeof(Lane)); }

static bool lies_on_current_path(const Exec *x, const State *earlier) {
  const Path *path = x->now->state.path;
  while (path->depth > earlier->path->depth)
    path = path->parent;
  return path == earlier->path;
}

/* What memory holds in that state, whatever other threads do. */
static Value held_in(Exec *x, const State *state, const PlaceVec *places, const Type *type) {
  const Inst *inst = x->now->inst;
  State now = state_snapshot(x);
  x->now->inst = NULL;
  state_resume(x, state);
  Value held = access_read(x, places, type);
  state_resume(x, &now);
  x->now->inst = inst;
  return held;
}

/* LLVM lets an atomic or volatile access give its value to a later load of the same place. Memory holds that value, or
 * else something has changed the place meanwhile. A plain load then gives undef, and an unordered one may see the same
 * store as the atomic did. So the source may choose that value. */
Value races_plain_load(Exec *x, const PlaceVec *places, Value loaded) {
  if (x->side != SIDE_SOURCE || places->count != 1) return loaded;
  for (uint32_t i = x->run->races.count; i--;) {
    Race race = x->run->races.items[i];
    if (race.kind == RACE_READ || race.value.type != loaded.type) continue;
    if (race.access.at.block != places->items->block || race.access.at.offset != places->items->offset) continue;
    if (!lies_on_current_path(x, &race.state)) continue;
    if (x->now->inst->order && !race.access.inst->order) break;
    State now = state_snapshot(x);
    if (!same_lanes(held_in(x, &race.state, places, loaded.type), held_in(x, &now, places, loaded.type))) break;
    return value_select(x, exec_choose(x, 1, "forwarded value"), undef_use(x, race.value), loaded);
  }
  return loaded;
}
