/* Values that the target stores and nobody gets to compare, because they are overwritten or their memory dies.
 *
 * LangRef, 'load': memory that anyone loads with !invariant.load "has to contain the same value at all points in the
 * program". A caller or a callee may do that to any memory which the source leaves as it is, even by storing to it.
 * So each byte that the target stores has to be one that the source stores there too, or the one that was there.
 *
 * LangRef, 'llvm.invariant.start': memory may also be invariant for a time, which any event that sees it may begin or
 * end. So no such event may lie between the two sides' stores.
 *
 * An alloca is exempt until an event has seen it. It begins without a value, so whatever the source stores to it is a
 * change already. So is a call slot, in which the target builds what the source copies there: only --exact-copies
 * accepts one. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/parts.h"
#include "ir/sem/memory/reach.h"
#include "support/util.h"
#include "validator/obligations/precedents.h"

/* The source's writes by where they start. */
typedef struct {
  Obligations *o;
  Map by_start;           /* the source's last write that starts at a place, plus one */
  IndexVec older;         /* by write: the one before it that starts at the same place, plus one */
  bool accepts_call_slot; /* one of the target's allocas may stand for a temporary and its copy */
} SourceWrites;

static bool may_be_invariant(const Run *run, const Write *write) {
  if (!write->contents || write->contents->is_notional) return false;
  if (write->at.local == NO_LOCAL) return true;
  const Local *local = &run->locals.items[write->at.local];
  return local->kind == LOCAL_RETURNED || local->may_be_visible;
}

/* An event of the target sees the write's place, after the first `from` events and among the first `to`, or the
 * reverse. */
static Term is_seen_between(Obligations *o, const Write *write, Term from, Term to) {
  Smt *s = o->smt;
  Term seen = smt_bool(s, false);
  if (from == to) return seen;
  VEC_EACH (event, &o->target->events) {
    Term sees = footprint_holds(&o->target->exec, &event->sees, &write->at);
    if (smt_is_false(s, sees)) continue;
    /* The events of a summarised loop's earlier iterations are in no list. */
    if (o->target->now.summaries) return smt_ne(s, from, to);
    Term parts = smt_ne(s, smt_ult(s, from, event->key), smt_ult(s, to, event->key));
    seen = smt_or(s, seen, smt_and(s, event->executed, smt_and(s, parts, sees)));
  }
  return seen;
}

/* MemCpyOpt leaves the temporary behind, so an alloca counts only if someone may write it. */
static uint32_t used_allocas(Arena *arena, const Run *run) {
  bool *is_written = ARENA_ARRAY(arena, bool, run->locals.count);
  VEC_EACH (write, &run->writes)
    if (write->contents && write->at.local != NO_LOCAL) is_written[write->at.local] = true;
  uint32_t count = 0;
  for (uint32_t k = 0; k < run->locals.count; k++)
    count += run->locals.items[k].kind == LOCAL_STACK && (is_written[k] || run->locals.items[k].may_be_visible);
  return count;
}

/* The source copies between two allocas, and the target's alloca stands for one of them. */
static Term stands_for_copy(Obligations *o, const Local *slot) {
  Smt *s = o->smt;
  const Local *locals = o->source->locals.items;
  Term any = smt_bool(s, false);
  VEC_EACH (write, &o->source->writes) {
    const Mem *copy = write->contents;
    if (!copy || copy->kind != MEM_COPY || copy->from.local == NO_LOCAL || write->at.local == NO_LOCAL) continue;
    const Local *ends[] = {&locals[copy->from.local], &locals[write->at.local]};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
      if (ends[i]->may_be_visible) any = smt_or(s, any, smt_eq(s, slot->name, ends[i]->name));
  }
  return any;
}

static Term is_exempt(const SourceWrites *index, const Write *write) {
  Obligations *o = index->o;
  Smt *s = o->smt;
  if (write->at.local == NO_LOCAL || o->target->locals.items[write->at.local].kind != LOCAL_STACK)
    return parts_have(o->target, write);
  Term is_unseen = smt_not(s, is_seen_between(o, write, smt_zero(s, EVENT_BITS), write->events));
  if (index->accepts_call_slot)
    is_unseen = smt_or(s, is_unseen, stands_for_copy(o, &o->target->locals.items[write->at.local]));
  return smt_or(s, is_unseen, parts_have(o->target, write));
}

static uint64_t start_of(const Run *run, const Write *write) {
  return (uint64_t)precedents_block(run, &write->at) << 32 | write->at.offset;
}

static Term is_executed(Smt *s, const Write *write) { return smt_and(s, write->at.when, smt_not(s, write->halted)); }

/* The source makes its write while the memory is as invariant as it is for the target's. */
static Term is_in_time(Obligations *o, const Write *given, const Write *write) {
  Smt *s = o->smt;
  return smt_and(s, is_executed(s, given), smt_not(s, is_seen_between(o, write, given->events, write->events)));
}

static SourceWrites index_source(Obligations *o) {
  SourceWrites index = {.o = o};
  index.accepts_call_slot = o->target->exec.world->options.accepts_elided_copies &&
                            used_allocas(o->arena, o->target) < used_allocas(o->arena, o->source);
  VEC_EACH (write, &o->source->writes) {
    uint64_t key = start_of(o->source, write);
    VEC_PUSH(o->arena, &index.older, (uint32_t)map_get(&index.by_start, key));
    if (may_be_invariant(o->source, write)) map_put(o->arena, &index.by_start, key, index.older.count);
  }
  return index;
}

/* ---- Values that are compared along with all memory ---- */

static Term overlap(Smt *s, const Write *a, const Write *b) {
  return accesses_overlap(s, &(Access){.at = a->at, .length = a->length}, &(Access){.at = b->at, .length = b->length});
}

static Term is_seen_on_return(Obligations *o, const Write *write) {
  Smt *s = o->smt;
  const Function *source = run_source(&o->source->exec);
  if (write->at.local != NO_LOCAL || o->source->frees.count) return smt_bool(s, false);
  Term seen = o->target->returned.when;
  for (uint32_t i = 0; i < source->param_count; i++)
    if (source->params[i].attrs.flags & ATTR_DEAD_ON_RETURN)
      seen = smt_and(s, seen, smt_not(s, tag_is(s, write->at.tag, i)));
  return seen;
}

/* The next event or the return sees the bytes, and nothing has overwritten them. */
static Term is_compared(Obligations *o, uint32_t number) {
  enum { MOST_LATER_WRITES = 64 };
  Smt *s = o->smt;
  Run *run = o->target;
  const Write *write = &run->writes.items[number];
  uint32_t end = run->writes.count;
  Term seen = is_seen_on_return(o, write);
  VEC_EACH (event, &run->events) {
    if (event->state.write_count <= number) continue;
    end = event->state.write_count;
    bool is_plain =
        write->at.local == NO_LOCAL ? !o->source->frees.count : run->locals.items[write->at.local].kind == LOCAL_STACK;
    seen = is_plain ? smt_and(s, event->executed, footprint_holds(&run->exec, &event->sees, &write->at))
                    : smt_bool(s, false);
    break;
  }
  if (end - number > MOST_LATER_WRITES) return smt_bool(s, false);
  for (uint32_t later = number + 1; later < end && !smt_is_false(s, seen); later++)
    seen = smt_and(s, seen, smt_not(s, overlap(s, write, &run->writes.items[later])));
  return seen;
}

/* ---- Values that the source stores too ---- */

static bool stores_same_terms(const Write *given, const Write *write) {
  const Mem *a = given->contents, *b = write->contents;
  bool is_value = a->kind == b->kind && a->kind != MEM_COPY && a->poison_mask == b->poison_mask;
  return is_value && a->value.bits == b->value.bits && a->value.poison == b->value.poison &&
         a->value.provenance == b->value.provenance;
}

static bool is_executed_alike(Smt *s, const Write *given, const Write *write) {
  return given->halted == write->halted && given->events == write->events &&
         (given->at.when == write->at.when || smt_is_true(s, given->at.when));
}

/* The source's writes to just the same bytes, as the terms show. */
static WriteVec writes_to_same_place(const SourceWrites *index, const Write *write) {
  Obligations *o = index->o;
  WriteVec found = {0};
  uint32_t number = (uint32_t)map_get(&index->by_start, start_of(o->target, write));
  for (; number; number = index->older.items[number - 1]) {
    const Write *given = &o->source->writes.items[number - 1];
    if (given->length == write->length) VEC_PUSH(o->arena, &found, *given);
  }
  return found;
}

/* Two stores of one size and kind are compared as wholes, which spares a look at single bytes. */
static bool are_alike(const Write *given, const Write *write) {
  return given->length == write->length && given->type == write->type && given->contents->kind == MEM_STORE &&
         write->contents->kind == MEM_STORE;
}

/* One byte of the write, which the observer picks, is neither what was there nor what any write of the source has. */
static Term has_new_byte(Obligations *o, const Write *write) {
  Smt *s = o->smt;
  Exec *source = &o->source->exec, *target = &o->target->exec;
  Term distance = smt_var(s, (VarInfo){.name = "probe", .width = target->world->offset_bits, .kind = VAR_PROBE});
  Term offset = smt_add(s, write->at.offset, distance);
  Term is_new = smt_and(s, smt_ult(s, distance, write->length), compare_changes(target, write, offset));
  VEC_EACH (given, &o->source->writes) {
    if (!may_be_invariant(o->source, given) || (given->at.local == NO_LOCAL) != (write->at.local == NO_LOCAL)) continue;
    Term has_it = smt_eq(s, precedents_block(o->source, &given->at), precedents_block(o->target, &write->at));
    if (smt_is_false(s, has_it)) continue;
    bool is_whole = are_alike(given, write);
    has_it = smt_and(s, has_it,
                     is_whole ? smt_eq(s, given->at.offset, write->at.offset)
                              : smt_ult(s, smt_sub(s, offset, given->at.offset), given->length));
    if (!smt_is_false(s, has_it)) has_it = smt_and(s, has_it, is_in_time(o, given, write));
    if (smt_is_false(s, has_it)) continue;
    Term differs = compare_written(source, given, target, write, is_whole ? NO_TERM : offset);
    is_new = smt_and(s, is_new, smt_or(s, smt_not(s, has_it), differs));
  }
  return is_new;
}

static void check_write(const SourceWrites *index, uint32_t number) {
  enum { MOST_SOURCE_WRITES = 256 }; /* has_new_byte() looks at each, for each of the target's */
  Obligations *o = index->o;
  Smt *s = o->smt;
  const Write *write = &o->target->writes.items[number];
  WriteVec candidates = writes_to_same_place(index, write);
  VEC_EACH (given, &candidates)
    if (is_executed_alike(s, given, write) && stores_same_terms(given, write)) return;
  Term is_new = smt_and(s, is_executed(s, write), smt_not(s, is_exempt(index, write)));
  if (!smt_is_false(s, is_new)) is_new = smt_and(s, is_new, smt_not(s, is_compared(o, number)));
  VEC_EACH (given, &candidates) {
    if (smt_is_false(s, is_new)) return;
    Term differs = compare_written(&o->source->exec, given, &o->target->exec, write, NO_TERM);
    is_new = smt_and(s, is_new, smt_or(s, smt_not(s, is_in_time(o, given, write)), differs));
  }
  if (!candidates.count && !smt_is_false(s, is_new) && o->source->writes.count <= MOST_SOURCE_WRITES)
    is_new = smt_and(s, is_new, has_new_byte(o, write));
  const char *what = "a value that the target stores for a while, in memory that may be invariant";
  obligations_add(o, (Violation){.kind = VIOLATION_TRANSIENT,
                                 .reason = what,
                                 .when = is_new,
                                 .maybe_spurious = smt_bool(s, true),
                                 .why_spurious = what});
}

void obligations_of_transient_values(Obligations *o) {
  SourceWrites index = index_source(o);
  for (uint32_t i = 0; i < o->target->writes.count && !run_failed(o->target) && !run_failed(o->source); i++) {
    if (may_be_invariant(o->target, &o->target->writes.items[i])) check_write(&index, i);
    run_check_limits(&o->target->exec);
  }
}
