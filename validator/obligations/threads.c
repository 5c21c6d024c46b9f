/* What another thread could see of the target's stores.
 *
 * LangRef, "Memory Model for Concurrent Operations": a store may not be introduced to a byte that might not otherwise
 * be stored. So the source has to write each byte that the target writes, between the same synchronising events.
 * Whatever another thread does to that byte is then ordered with both writes in the same way, or races with both.
 *
 * A plain write of the source makes a racing read undef, and so covers any write. An atomic one covers only an atomic
 * write of the same bytes and value. Volatile and stronger atomic writes are events, which trace.c matches. */
#include "ir/sem/call/call.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/memory/reach.h"
#include "support/util.h"
#include "validator/obligations/implied_writes.h"
#include "validator/obligations/precedents.h"
#include "validator/obligations/publication.h"
#include "validator/obligations/racing.h"

typedef struct {
  Obligations *o;
  Smt *smt;
  Exec *source, *target;
  AccessVec given;  /* the source's writes */
  Precedents plain; /* those that are not atomic */
  bool has_atomics; /* so the source may hand memory to another thread without a release after its last write */
  VEC(const Event *) narrow_syncs; /* the target's calls that synchronise for the memory that they see, and no other */
  Term ever_captured;              /* the parameters that it captures at some time */
} Writes;

/* One byte that the target writes. */
typedef struct {
  const Access *write;
  Term block, offset;
  Term exclusive; /* no other thread has a pointer to it yet */
} Byte;

/* ---- Other ways to hand memory over than the synchronising events ---- */

/* LangRef, 'nosync': a callee that writes only through its arguments can still release a lock in them. The C library's
 * functions and the intrinsics of that kind have none. */
static bool is_narrow_sync(Exec *x, const Event *event) {
  const CallAttrs *promises = &event->promises;
  if (event->kind != EVENT_CALL || promises->flags & FN_NOSYNC) return false;
  if (promises->excluded & EFFECT_WRITE_ARG || !(promises->excluded & EFFECT_WRITE_OTHER)) return false;
  const Function *callee = event->inst->call ? event->inst->call->function : NULL;
  return !callee || !(callee->intrinsic || call_library_name(x, event->inst));
}

/* Such a call sees the byte, and runs between the two writes. */
static Term is_handed_over_between(Writes *w, const Access *given, const Access *write) {
  Smt *s = w->smt;
  Term between = smt_bool(s, false);
  if (!w->narrow_syncs.count || given->events == write->events) return between;
  /* The calls of a summarised loop's earlier iterations are in no list. */
  if (w->target->run->now.summaries) return smt_ne(s, given->events, write->events);
  VEC_EACH (call, &w->narrow_syncs) {
    Term parts = smt_ne(s, smt_ult(s, given->events, (*call)->key), smt_ult(s, write->events, (*call)->key));
    Term sees = footprint_holds(w->target, &(*call)->sees, &write->at);
    between = smt_or(s, between, smt_and(s, (*call)->executed, smt_and(s, parts, sees)));
  }
  return between;
}

static void find_handovers(Writes *w) {
  Smt *s = w->smt;
  const Run *run = w->target->run;
  w->ever_captured = run->now.state.captured;
  if (!smt_is_false(s, run->returned.when))
    w->ever_captured = smt_or(s, w->ever_captured, run->returned.state.captured);
  VEC_EACH (event, &run->events) {
    if (is_narrow_sync(w->target, event)) VEC_PUSH(w->o->arena, &w->narrow_syncs, event);
    w->ever_captured = smt_or(s, w->ever_captured, event->state.captured);
  }
}

/* ---- The common case, which builds no terms ---- */

/* A local that the outside never meets may have any name, also that of one which has escaped. So it covers nothing. */
static void add_given(Writes *w, const Access *access) {
  const Local *local = access->at.local == NO_LOCAL ? NULL : &w->source->run->locals.items[access->at.local];
  if (local && !local->may_be_visible && !local->may_be_captured) return;
  VEC_PUSH(w->o->arena, &w->given, *access);
  if (!access_is_atomic(access->inst)) precedents_add(&w->plain, access);
}

/* A Fits: the two writes plainly lie between the same synchronising events. */
static Term is_plainly_in_time(const void *context, const Access *given, const Access *write) {
  const Writes *w = context;
  bool same_calls = !w->narrow_syncs.count || given->events == write->events;
  return smt_bool(w->smt, same_calls && given->sharing.last_sync == write->sharing.last_sync);
}

/* ---- One byte against all that the source writes ---- */

static Term contains(const Exec *x, const Access *given, const Byte *byte) {
  Smt *s = x->smt;
  if ((given->at.local == NO_LOCAL) != (byte->write->at.local == NO_LOCAL)) return smt_bool(s, false);
  Term same_block = smt_eq(s, precedents_block(x->run, &given->at), byte->block);
  if (smt_is_false(s, same_block)) return same_block;
  Term inside = smt_ult(s, smt_sub(s, byte->offset, given->at.offset), given->length);
  return smt_and(s, precedents_is_executed(s, given), smt_and(s, same_block, inside));
}

/* LangRef, 'noalias': what the source writes through such a parameter, nobody touches by another pointer. Memory that
 * is handed over later needs its write before the release that publishes it. */
static Term is_in_time(Writes *w, const Access *given, const Byte *byte) {
  Smt *s = w->smt;
  Term own = given->sharing.last_sync, other = byte->write->sharing.last_sync;
  Term together = smt_eq(s, own, other);
  if (!smt_is_false(s, together))
    together = smt_and(s, together, smt_not(s, is_handed_over_between(w, given, byte->write)));
  if (smt_is_false(s, byte->exclusive)) return together;
  bool is_local = byte->write->at.local != NO_LOCAL;
  Term exclusive =
      is_local ? byte->exclusive : smt_and(s, byte->exclusive, smt_eq(s, given->at.tag, byte->write->at.tag));
  Term published_alike = smt_ule(s, other, own);
  if (!w->has_atomics && !is_local)
    published_alike =
        smt_or(s, published_alike,
               sharing_is_exclusive(w->target, &(ThreadSharing){.captured = w->ever_captured}, &byte->write->at));
  return smt_or(s, together, smt_and(s, exclusive, published_alike));
}

static Term stores_the_same(Writes *w, const Access *given, const Access *write) {
  Smt *s = w->smt;
  Value a = given->stored, b = write->stored;
  if (!a.type || !b.type || a.type->lane_count != b.type->lane_count) return smt_bool(s, false);
  MemoryView before = {w->source, &w->source->run->now.state}, after = {w->target, &w->target->run->now.state};
  Term same = smt_eq(s, given->at.offset, write->at.offset);
  for (uint32_t i = 0; i < a.type->lane_count; i++) {
    Lane x = a.lanes[i], y = b.lanes[i];
    if (smt_width(s, x.bits) != smt_width(s, y.bits) || !x.provenance != !y.provenance) return smt_bool(s, false);
    LaneDifference d = compare_lanes(before, after, a.type->lanes[i].type, x, y);
    same = smt_and(s, same, smt_not(s, smt_or(s, d.poison, d.value)));
  }
  return same;
}

/* The target goes on to return, or to an event that sees the byte. A loop's next iteration does not count. */
static Term is_compared_later(Writes *w, const Access *write) {
  Smt *s = w->smt;
  const Run *run = w->target->run;
  const Function *f = run_source(w->source);
  Term compared = run->returned.when;
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_DEAD_ON_RETURN)
      compared = smt_and(s, compared, smt_not(s, tag_is(s, write->at.tag, i)));
  VEC_EACH (event, &run->events) {
    Term later = smt_and(s, event->executed, smt_ult(s, write->events, event->key));
    compared = smt_or(s, compared, smt_and(s, later, footprint_holds(w->target, &event->sees, &write->at)));
  }
  return compared;
}

/* The last value before a synchronising event is compared along with memory. */
static Term is_last_write(Writes *w, const Byte *byte) {
  Smt *s = w->smt;
  const AccessVec *accesses = &w->target->run->accesses;
  Term overwritten = smt_bool(s, false);
  for (const Access *later = byte->write + 1; later < accesses->items + accesses->count; later++) {
    if (!later->writes || later->possible) continue;
    Term in_time = smt_eq(s, later->sharing.last_sync, byte->write->sharing.last_sync);
    overwritten = smt_or(s, overwritten, smt_and(s, in_time, contains(w->target, later, byte)));
  }
  return smt_and(s, smt_not(s, overwritten), is_compared_later(w, byte->write));
}

/* The source's atomic piece lies within the target's. Elements are aligned to their size, so for them it is enough
 * that they meet. */
static Term keeps_whole(Writes *w, const Access *given, Term given_size, const Access *write, Term size) {
  Smt *s = w->smt;
  Term whole = smt_ule(s, given_size, size);
  if (given->inst->call || write->inst->call) return whole;
  return smt_and(s, whole, smt_ule(s, smt_sub(s, given->at.offset, write->at.offset), smt_sub(s, size, given_size)));
}

/* That the source writes the byte. Each condition includes the one before. */
typedef struct {
  Term written; /* at any time */
  Term in_time; /* between the same synchronising events */
  Term whole;   /* and plainly, or in pieces that the target does not tear */
  Term same;    /* and with the same value, if that can be seen */
} Cover;

static Cover cover_of(Writes *w, const Byte *byte) {
  Smt *s = w->smt;
  Term no = smt_bool(s, false), size = races_atomic_size(w->target, byte->write->inst, byte->write->length);
  Term unseen_or_last = size ? smt_or(s, byte->exclusive, is_last_write(w, byte)) : no;
  Cover cover = {no, no, no, no};
  VEC_EACH (given, &w->given) {
    Term in_time = is_in_time(w, given, byte);
    if (smt_is_false(s, in_time) && !w->has_atomics && smt_is_false(s, byte->exclusive)) continue;
    Term here = contains(w->source, given, byte);
    if (smt_is_false(s, here)) continue;
    cover.written = smt_or(s, cover.written, here);
    here = smt_and(s, here, in_time);
    cover.in_time = smt_or(s, cover.in_time, here);
    Term given_size = races_atomic_size(w->source, given->inst, given->length);
    if (given_size)
      here = smt_and(s, here,
                     smt_or(s, byte->exclusive, size ? keeps_whole(w, given, given_size, byte->write, size) : no));
    cover.whole = smt_or(s, cover.whole, here);
    if (given_size && size) here = smt_and(s, here, smt_or(s, unseen_or_last, stores_the_same(w, given, byte->write)));
    cover.same = smt_or(s, cover.same, here);
  }
  return cover;
}

static Term is_written_on_entry(Writes *w, const Byte *byte) {
  Smt *s = w->smt;
  const Function *f = run_source(w->source);
  Term written = smt_bool(s, false);
  for (uint32_t i = 0; i < f->param_count && byte->write->at.local == NO_LOCAL; i++) {
    if (!param_writable_bytes(&f->params[i])) continue;
    Access entry = write_on_entry(w->source, i);
    written = smt_or(s, written, smt_and(s, contains(w->source, &entry, byte), is_in_time(w, &entry, byte)));
  }
  return written;
}

/* ---- The obligations ---- */

static void add_violation(Writes *w, const Byte *byte, Violation violation) {
  violation.kind = VIOLATION_THREAD;
  violation.step = byte->write->step;
  violation.detail.memory = (MemoryDifference){.at = byte->write->at, .size = 1};
  violation.detail.memory.at.offset = byte->offset;
  obligations_add(w->o, violation);
}

/* stores_the_same() tells the truth about the write only against atomic stores of its own type. */
static Term are_values_comparable(Writes *w, const Access *write) {
  Smt *s = w->smt;
  Term comparable = smt_bool(s, write->stored.type);
  VEC_EACH (given, &w->given) {
    if (!write->stored.type || !access_is_atomic(given->inst) || given->stored.type == write->stored.type) continue;
    Term same_block =
        smt_eq(s, precedents_block(w->source->run, &given->at), precedents_block(w->target->run, &write->at));
    comparable = smt_and(s, comparable, smt_not(s, smt_and(s, given->at.when, same_block)));
  }
  return comparable;
}

static void check_write(Writes *w, const Access *write) {
  Smt *s = w->smt;
  Byte byte = {.write = write, .block = precedents_block(w->target->run, &write->at)};
  Term unescaped = sharing_is_exclusive(w->target, &write->sharing, &write->at);
  byte.exclusive =
      smt_is_false(s, unescaped) ? unescaped : smt_and(s, unescaped, smt_not(s, publication_may_precede(w->o, write)));
  Term seen = smt_bool(s, true), unsure = smt_bool(s, false);
  if (write->at.local != NO_LOCAL) seen = smt_or(s, smt_not(s, byte.exclusive), publication_may_follow(w->o, write));
  if (smt_is_false(s, seen) || precedents_is_plain(&w->plain, write, is_plainly_in_time, w)) return;

  VarInfo probe = {.name = "probe", .width = w->target->world->offset_bits, .kind = VAR_PROBE};
  Term distance = smt_var(s, probe);
  byte.offset = smt_add(s, write->at.offset, distance);
  seen = smt_and(s, smt_and(s, seen, precedents_is_executed(s, write)), smt_ult(s, distance, write->length));
  seen = smt_and(s, seen, smt_not(s, is_written_on_entry(w, &byte)));
  Cover cover = cover_of(w, &byte);

  /* An access may move past a one-way barrier, such as down past an acquire, which is not modelled. */
  if (w->has_atomics) unsure = cover.written;
  unsure = smt_or(s, unsure, smt_and(s, byte.exclusive, cover.written));
  unsure = smt_or(s, unsure, publication_block_may_end_first(w->o, write));
  unsure = smt_or(s, unsure, publication_is_passed_as_writable(w->o, write));
  const Global *global = write->at.local == NO_LOCAL ? block_global(w->target->world, write->at.block) : NULL;
  if (global && !global->sides[SIDE_SOURCE].present) unsure = smt_bool(s, true);
  if (write->at.local != NO_LOCAL)
    unsure = smt_ite(s, byte.exclusive, smt_not(s, smt_and(s, cover.written, publication_surely_follows(w->o, write))),
                     unsure);
  Term maybe_private = smt_and(s, unescaped, smt_not(s, byte.exclusive));
  unsure = smt_or(s, unsure, maybe_private);
  add_violation(w, &byte,
                (Violation){.reason = "target introduces a store",
                            .when = smt_and(s, seen, smt_not(s, cover.in_time)),
                            .maybe_spurious = unsure,
                            .why_spurious = "the memory model",
                            .store = STORE_INTRODUCED});
  add_violation(w, &byte,
                (Violation){.reason = "a store is no longer atomic",
                            .when = smt_and(s, smt_and(s, seen, cover.in_time), smt_not(s, cover.whole)),
                            .maybe_spurious = maybe_private,
                            .why_spurious = "the memory model",
                            .store = STORE_TORN});
  add_violation(w, &byte,
                (Violation){.reason = "target stores another value atomically",
                            .when = smt_and(s, smt_and(s, seen, cover.whole), smt_not(s, cover.same)),
                            .maybe_spurious = smt_or(s, maybe_private, smt_not(s, are_values_comparable(w, write))),
                            .why_spurious = "the memory model",
                            .store = STORE_OTHER_VALUE});
}

/* A `writable` that the target adds or extends is a store on entry. A byval copy is private. */
static void check_added_writable(Writes *w) {
  const Function *before = run_source(w->source), *after = run_checked(w->target);
  for (uint32_t i = 0; i < after->param_count; i++) {
    const Param *param = &after->params[i];
    if (param->attrs.flags & ATTR_BYVAL || param_writable_bytes(param) <= param_writable_bytes(&before->params[i]))
      continue;
    Access entry = write_on_entry(w->target, i);
    check_write(w, &entry);
  }
}

void obligations_of_threads(Obligations *o) {
  Writes w = {.o = o, .smt = o->smt, .source = &o->source->exec, .target = &o->target->exec, .plain = {.o = o}};
  w.has_atomics = w.source->world->survey.has_atomics;
  VEC_EACH (access, &o->source->accesses)
    if (racing_is_eventless_write(access)) add_given(&w, access);
  VEC_EACH (operation, &o->source->atomics)
    if (operation->access.writes) add_given(&w, &operation->access);
  find_handovers(&w);
  check_added_writable(&w);
  racing_check_byval_copies(o);
  for (uint32_t i = 0; i < o->target->accesses.count && !run_failed(o->source); i++) {
    if (racing_is_eventless_write(&o->target->accesses.items[i])) check_write(&w, &o->target->accesses.items[i]);
    run_check_limits(w.source);
  }
}
