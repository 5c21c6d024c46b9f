/* Counterexamples by the memory model: a lost acquire or release, an access that has left its critical section.
 *
 * A proof matches atomics one by one, and lets other threads do more than they can, so where it fails nothing is shown.
 * With Modes.uninterrupted, no other thread changes memory while the function runs. Such an execution is a real one of
 * each side, whatever atomics it has, so any difference in results or memory counts. What is left is who can
 * synchronise with it. Each rule here names a caller and another thread that are free of races with the source, and not
 * with the target (LangRef, "Atomic Memory Ordering Constraints" and 'fence'). No `correct` rests on this file. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "validator/obligations/obligations.h"

/* What an atomic operation does for other threads. */
typedef enum { ROLE_ACQUIRE, ROLE_RELEASE, ROLE_SEQ_CST, ROLE_UPDATE, ROLE_COUNT } AtomicRole;

static bool is_fence(const AtomicOperation *operation) { return operation->access.inst->opcode == INST_FENCE; }

static bool acquires(Ordering order) { return order == ORDER_ACQUIRE || order >= ORDER_ACQ_REL; }

static Term has_role(Smt *s, const AtomicOperation *operation, AtomicRole role) {
  const Inst *inst = operation->access.inst;
  Term succeeds = inst->opcode == INST_CMPXCHG ? operation->stores : smt_bool(s, true);
  bool on_success = false, on_failure = false;
  switch (role) {
  case ROLE_ACQUIRE:
    on_success = acquires(inst->order) && inst->opcode != INST_STORE;
    on_failure = acquires(inst->failure_order);
    break;
  case ROLE_RELEASE: on_success = inst->order >= ORDER_RELEASE && inst->opcode != INST_LOAD; break;
  case ROLE_SEQ_CST:
    on_success = inst->order == ORDER_SEQ_CST;
    on_failure = inst->failure_order == ORDER_SEQ_CST;
    break;
  default: on_success = inst->opcode == INST_ATOMICRMW || inst->opcode == INST_CMPXCHG;
  }
  return smt_and(s, operation->access.at.when, smt_ite(s, succeeds, smt_bool(s, on_success), smt_bool(s, on_failure)));
}

/* Another thread may use the place as it likes. */
static Term is_shared(Obligations *o, const Place *place) {
  Smt *s = o->smt;
  Exec *x = &o->source->exec;
  if (place->local != NO_LOCAL || x->world->survey.has_invariant_loads) return smt_bool(s, false);
  Term excluded = block_is_constant(x, place);
  for (uint32_t i = 0; i < x->pair->global_count; i++) {
    const Global *global = x->pair->globals[i];
    const GlobalSide *side = block_global_side(x, global);
    Term block = smt_const(s, BLOCK_BITS, block_of_global(x->world, global));
    if (side->internal || side->per_thread) excluded = smt_or(s, excluded, smt_eq(s, place->block, block));
  }
  for (uint32_t i = 0; i < run_source(x)->param_count; i++) {
    const Param *param = &run_source(x)->params[i];
    uint32_t owning = ATTR_NOALIAS | ATTR_WRITABLE | ATTR_DEAD_ON_RETURN;
    if (param->type->kind != TYPE_POINTER || !(param->attrs.flags & owning)) continue;
    Term block = provenance_block(s, o->source->arguments[i].lanes[0].provenance);
    excluded = smt_or(s, excluded, smt_eq(s, place->block, block));
  }
  return smt_not(s, excluded);
}

typedef enum { ANY_ACCESS, WRITES, NOT_ATOMIC_LOADS } AccessFilter;

/* The source accesses those bytes, by one of its accesses from `first` up to `end`. */
static Term source_touches(Obligations *o, const Access *bytes, uint32_t first, uint32_t end, AccessFilter filter) {
  Term any = smt_bool(o->smt, false);
  for (uint32_t i = first; i < end; i++) {
    const Access *access = &o->source->accesses.items[i];
    if (access->at.local != NO_LOCAL || (filter == WRITES && !access->writes)) continue;
    if (filter == NOT_ATOMIC_LOADS && access->is_atomic_event && !access->writes) continue;
    any = smt_or(o->smt, any, accesses_overlap(o->smt, access, bytes));
  }
  return any;
}

/* Another thread can count on the source's operation in that role. It cannot where the operation may be merged with
 * another write of the source: a release that is overwritten, or an acquire that reads the function's own store. */
static Term is_reliable(Obligations *o, const AtomicOperation *operation, AtomicRole role) {
  Smt *s = o->smt;
  const Access *access = &operation->access;
  Term reliable = has_role(s, operation, role);
  if (smt_is_false(s, reliable) || is_fence(operation)) return reliable;
  reliable = smt_and(s, reliable, is_shared(o, &access->at));
  if (smt_is_false(s, reliable)) return reliable;
  Term earlier = source_touches(o, access, 0, operation->start, WRITES);
  Term later = source_touches(o, access, operation->position, o->source->accesses.count, WRITES);
  Term merges = role == ROLE_ACQUIRE ? earlier : role == ROLE_RELEASE ? later : smt_or(s, earlier, later);
  return smt_and(s, reliable, smt_not(s, merges));
}

/* One of the target's operations may stand for that of the source, and has a position from `first` to `last`. */
static Term is_kept(Obligations *o, const AtomicOperation *own, AtomicRole role, uint32_t first, uint32_t last) {
  Smt *s = o->smt;
  Term kept = smt_bool(s, false);
  VEC_EACH (other, &o->target->atomics) {
    if (other->position < first || other->position > last) continue;
    if (is_fence(other))
      kept = smt_or(s, kept, has_role(s, other, role == ROLE_UPDATE ? ROLE_SEQ_CST : role));
    else if (!is_fence(own) && other->access.at.local == NO_LOCAL)
      kept = smt_or(s, kept, smt_and(s, has_role(s, other, role), accesses_overlap(s, &own->access, &other->access)));
  }
  return kept;
}

/* A callee might access any memory, at a place in the order that no list has. */
static Term makes_calls(const Obligations *o) {
  Term any = smt_bool(o->smt, false);
  VEC_EACH (event, &o->source->events)
    if (event->kind == EVENT_CALL) any = smt_or(o->smt, any, event->executed);
  VEC_EACH (call, &o->source->pure_calls)
    any = smt_or(o->smt, any, call->executed);
  return any;
}

/* All of the source's accesses to the bytes come before a release, or after an acquire, and the target's does not.
 * So another thread that synchronises with that operation may access them, and races with the target alone.
 * `position` is as in Race. */
static Term has_left_its_section(Obligations *o, const Access *access, uint32_t position) {
  Smt *s = o->smt;
  uint32_t count = o->source->accesses.count;
  Term left = smt_bool(s, false);
  VEC_EACH (own, &o->source->atomics) {
    Term sunk = is_reliable(o, own, ROLE_RELEASE), hoisted = is_reliable(o, own, ROLE_ACQUIRE);
    if (!smt_is_false(s, sunk)) {
      Term used_later = source_touches(o, access, own->start, count, ANY_ACCESS);
      sunk = smt_and(s, sunk, smt_not(s, smt_or(s, used_later, is_kept(o, own, ROLE_RELEASE, position, UINT32_MAX))));
    }
    if (!smt_is_false(s, hoisted)) {
      Term used_earlier = source_touches(o, access, 0, own->position, ANY_ACCESS);
      Term kept = is_kept(o, own, ROLE_ACQUIRE, 0, position - 1);
      hoisted = smt_and(s, hoisted, smt_not(s, smt_or(s, used_earlier, kept)));
    }
    left = smt_or(s, left, smt_or(s, sunk, hoisted));
  }
  return left;
}

static Term is_open_to_races(Obligations *o, const Access *access) {
  return smt_and(o->smt, is_shared(o, &access->at), smt_not(o->smt, makes_calls(o)));
}

static void require_roles(Obligations *o, const AtomicOperation *own) {
  static const char *const losses[ROLE_COUNT] = {
      [ROLE_ACQUIRE] = "does not acquire where the source does; once the function has returned, the caller's load of "
                       "what another thread has published gives undef",
      [ROLE_RELEASE] = "does not release where the source does; a thread that acquires gets undef in place of what the "
                       "caller had stored",
      [ROLE_SEQ_CST] = "has no seq_cst operation where the source does; two threads that each store and then load may "
                       "both miss the other's store",
      [ROLE_UPDATE] = "has no read-modify-write where the source does; two threads that do this between a release "
                      "fence and an acquire fence need no longer synchronise"};
  Smt *s = o->smt;
  for (AtomicRole role = 0; role < ROLE_COUNT; role++) {
    Term reliable = is_reliable(o, own, role);
    if (smt_is_false(s, reliable)) continue;
    obligations_add(o, (Violation){.kind = VIOLATION_THREAD,
                                   .reason = "target weakens an ordering",
                                   .when = smt_and(s, reliable, smt_not(s, is_kept(o, own, role, 0, UINT32_MAX))),
                                   .claim = losses[role],
                                   .detail.memory.at = own->access.at});
  }
}

static void require_store_in_section(Obligations *o, uint32_t index) {
  Smt *s = o->smt;
  const Access *write = &o->target->accesses.items[index];
  if (!write->writes || write->possible || write->inst->order || write->at.local != NO_LOCAL) return;
  Term executed = smt_and(s, write->at.when, smt_is_nonzero(s, write->length));
  Term races = smt_and(s, is_open_to_races(o, write), has_left_its_section(o, write, index + 1));
  obligations_add(o, (Violation){.kind = VIOLATION_THREAD,
                                 .reason = "target moves a store out of a critical section",
                                 .when = smt_and(s, executed, races),
                                 .step = write->step,
                                 .claim = "stores here after the source's release or before its acquire; another "
                                          "thread that synchronises with that and then loads these bytes gets undef",
                                 .detail.memory.at = write->at});
}

void obligations_of_ordering(Obligations *o) {
  VEC_EACH (own, &o->source->atomics) {
    require_roles(o, own);
    run_check_limits(&o->source->exec);
    if (run_failed(o->source)) return;
  }
  for (uint32_t i = 0; i < o->target->accesses.count && !run_failed(o->source); i++) {
    require_store_in_section(o, i);
    run_check_limits(&o->source->exec);
  }
}

/* The other thread stores, atomically, the value that is there. The source must be safe from that. */
static void flag_spurious_race(Obligations *o, const Race *race) {
  Smt *s = o->smt;
  const Access *read = &race->access;
  uint32_t count = o->source->accesses.count;
  Term only_atomic_loads = smt_not(s, source_touches(o, read, 0, count, NOT_ATOMIC_LOADS));
  Term is_safe = smt_or(s, only_atomic_loads, has_left_its_section(o, read, race->position));
  is_safe = smt_and(s, is_safe, smt_and(s, source_touches(o, read, 0, count, ANY_ACCESS), is_open_to_races(o, read)));
  obligations_approximate_if(o, smt_and(s, read->at.when, smt_not(s, is_safe)), "a race that the source has too");
}

/* A call that one side lacks may be how it does an atomic operation. */
static void flag_spurious_calls(Obligations *o) {
  VEC_EACH (violation, &o->violations) {
    if (violation->kind != VIOLATION_EVENT && violation->kind != VIOLATION_PURE_CALL) continue;
    const Event *before = violation->events[SIDE_SOURCE], *after = violation->events[SIDE_TARGET];
    if (!before || !after || !events_are_alike(before, after))
      obligations_approximate_if(o, violation->when, "the memory model");
  }
}

void obligations_flag_spurious_ordering(Obligations *o) {
  Smt *s = o->smt;
  bool is_nosync = run_source(&o->source->exec)->attrs.flags & FN_NOSYNC;
  obligations_approximate_if(o, smt_bool(s, is_nosync), "a nosync function that synchronises");
  obligations_approximate_if(o, smt_not(s, o->source->returned.when), "a function that waits for another thread");
  flag_spurious_calls(o);
  VEC_EACH (race, &o->target->races)
    if (race->kind == RACE_READ) flag_spurious_race(o, race);
}
