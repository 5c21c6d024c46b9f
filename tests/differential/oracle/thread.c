/* A second thread, by the LangRef's 'Memory Model for Concurrent Operations'. It uses one place, in one of two ways.
 *
 * With plain accesses it waits for a signal from the function, uses one byte, and signals back. Whatever the function
 * does to that byte races with it, unless a release before the first signal or an acquire after the second orders the
 * two. A read in a race gives undef. A write gives the other thread undef, which it branches on.
 *
 * With an atomic access it acts once, at a time that is a choice of the run's. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

enum { MAX_ATOMICS = 6 };

static bool is_plain(const Thread *t) { return t->kind == THREAD_READS || t->kind == THREAD_WRITES; }
static bool is_atomic(const Thread *t) { return t->kind == THREAD_READS_ATOMIC || t->kind == THREAD_WRITES_ATOMIC; }
static bool is_writer(const Thread *t) { return t->kind == THREAD_WRITES || t->kind == THREAD_WRITES_ATOMIC; }

Thread oracle_thread_pick(Random *random, const Outcome *target) {
  if (!target->accesses.count) return (Thread){0};
  const Access *aim = NULL;
  for (uint32_t tries = 0; tries < 3 && (!aim || is_local(aim->place.block) || aim->by != BY_FUNCTION); tries++)
    aim = &target->accesses.items[random_below(random, target->accesses.count)];
  uint32_t block = min_u32(aim->place.block, FIRST_LOCAL), steps = target->steps;
  bool writes = random_below(random, 2);
  bool suits_atomic = !is_local(block) && target->atomics <= MAX_ATOMICS && aim->size <= 4 && aim->align >= aim->size;
  if (suits_atomic && random_below(random, aim->order ? 4 : 8) < (aim->order ? 3 : 1))
    return (Thread){writes ? THREAD_WRITES_ATOMIC : THREAD_READS_ATOMIC, block, aim->place.offset, .size = aim->size};

  Thread t = {writes ? THREAD_WRITES : THREAD_READS, block, aim->place.offset + random_below(random, aim->size),
              .size = 1};
  t.starts_at = random_below(random, steps + 2);
  t.ends_at = t.starts_at + random_below(random, steps + 2 - t.starts_at);
  if (t.ends_at > steps || (t.starts_at && t.ends_at == t.starts_at)) t.ends_at = STEP_NEVER;
  if (t.starts_at > steps) t.starts_at = STEP_AFTER_EXIT;
  return is_local(block) && (t.starts_at == STEP_BEFORE_ENTRY || t.starts_at == STEP_AFTER_EXIT) ? (Thread){0} : t;
}

/* Then the input means the same to both sides only if they take the same steps. */
bool oracle_thread_counts_steps(const Thread *t) {
  bool starts = t->starts_at != STEP_BEFORE_ENTRY && t->starts_at != STEP_AFTER_EXIT;
  return is_plain(t) && (starts || (t->ends_at != STEP_BEFORE_ENTRY && t->ends_at != STEP_NEVER));
}

/* A race in the source makes the input useless. */
static void race(Machine *m) {
  give_up_if(m, is_source(m));
  m->out->raced = true;
}

static bool is_running(const Machine *m) {
  return m->thread.phase == PHASE_RUNNING || m->thread.phase == PHASE_SIGNALLED;
}

static bool touches_place(const Machine *m, const Access *access) {
  return access_overlaps(access, m->thread.place, m->in->thread.size);
}

static Set written_byte(Machine *m, uint32_t index) {
  return (Set){&m->in->undef_byte.items[input_number(m->in, INPUT_WRITTEN_BYTE, index, UINT8_MAX)], 1};
}

static void write_place(Machine *m) {
  for (uint32_t i = 0; i < m->in->thread.size; i++)
    oracle_memory_set(m, place_plus(m->thread.place, i), written_byte(m, i));
}

/* The bytes at the place, one to a lane. Poison or undef there would hide a race from the other thread. */
static Datum read_place(Machine *m) {
  Datum value = {0};
  for (uint32_t i = 0; i < m->in->thread.size; i++) {
    Set byte = oracle_memory_get(m, place_plus(m->thread.place, i));
    give_up_if(m, byte.count > 1 || byte.items[0].origin.fragment || (is_source(m) && byte.items[0].poison));
    value.bits[i] = byte.items[0].bits[0];
    value.poison |= byte.items[0].poison << i;
  }
  return value;
}

/* ---- Plain accesses between two signals ---- */

/* Accesses after `release_time` are not ordered before the other thread's. A read that is over cannot be given undef,
 * but the value that it got is one of undef's. */
static void start(Machine *m, uint32_t release_time, Datum published) {
  const Thread *t = &m->in->thread;
  m->thread.phase = PHASE_RUNNING;
  if (is_local(t->block)) {
    m->thread.place = (Place){published.origin.block, t->offset};
    give_up_if(m, !is_local(published.origin.block) || published.origin.lost || published.origin.from_integer);
    give_up_if(m, !stopped(m) && (oracle_pointer_place(m, published).offset ||
                                  oracle_block_local(m, published.origin.block)->freed));
  }
  Access own = {
      .pointer = oracle_pointer_to(m, m->thread.place), .size = t->size, .writes = is_writer(t), .by = BY_CALLER};
  if (stopped(m)) return;
  give_up_if(m, !oracle_pointer_is_inside(m, own.pointer, own.size) || m->thread.place.block == m->code->survey->link);
  give_up_if(m, own.writes && oracle_block_is_read_only(m, m->thread.place.block));
  if (!stopped(m) && is_source(m) && t->kind == THREAD_READS) read_place(m);
  VEC_EACH (access, &m->out->accesses) {
    if (access->time <= release_time || !touches_place(m, access)) continue;
    if (access->writes) race(m);
    give_up_if(m, is_source(m) && is_writer(t));
  }
}

static void finish(Machine *m) {
  m->thread.phase = PHASE_DONE;
  if (is_writer(&m->in->thread)) write_place(m);
}

/* Whether a function with such attributes may take part in synchronisation is open. */
static void note_signal(Machine *m, const Access *access) {
  give_up_if(m, oracle_frames_exclude(m, EFFECT_ALL) || oracle_frames_have(m, FN_NOSYNC));
  if (access) m->thread.signals[m->thread.signal_count++] = access->place;
}

static uint32_t take_step(Machine *m, uint64_t what) {
  m->out->step_hash = hash_add(m->out->step_hash, what);
  m->out->steps++;
  return is_plain(&m->in->thread) ? m->out->steps : UINT32_MAX;
}

/* LangRef, 'release': a release sequence may go on from an earlier write. Only the target is given the benefit. */
static uint32_t release_time_of(const Machine *m, const Access *store) {
  uint32_t time = is_releasing(store->order) ? store->time : m->thread.release_time;
  VEC_EACH (access, &m->out->accesses)
    if (!is_source(m) && access->writes && is_releasing(access->order) && same_place(access->place, store->place))
      time = max_u32(time, access->time);
  return time;
}

static void signal_through(Machine *m, const Access *access) {
  const Thread *t = &m->in->thread;
  uint32_t step = take_step(m, place_key(access->place) * 2 + access->writes);
  if (step == t->starts_at) {
    give_up_if(m, !access->writes);
    note_signal(m, access);
    bool publishes = is_local(t->block) && access->place.block == m->code->survey->link;
    start(m, release_time_of(m, access), publishes ? oracle_memory_get_pointer(m, access->place) : (Datum){0});
  }
  if (step == t->ends_at) {
    give_up_if(m, access->writes || oracle_block_is_read_only(m, access->place.block));
    note_signal(m, access);
    m->thread.phase = PHASE_SIGNALLED;
  }
  bool reads_signal = step == t->ends_at || (!is_source(m) && m->thread.signal_count &&
                                             same_place(access->place, m->thread.signals[m->thread.signal_count - 1]));
  if (m->thread.phase == PHASE_SIGNALLED && !access->writes && is_acquiring(access->order) && reads_signal) finish(m);
}

void oracle_thread_before_call(Machine *m) {
  if (take_step(m, 0) != m->in->thread.ends_at) return;
  note_signal(m, NULL);
  finish(m);
}

void oracle_thread_after_call(Machine *m) {
  if (!is_plain(&m->in->thread) || m->out->steps != m->in->thread.starts_at) return;
  note_signal(m, NULL);
  start(m, m->time, m->kept);
}

/* LangRef, 'nosync': the outside can synchronise with any such operation. The source is UB only if it does. */
static void check_nosync(Machine *m) {
  if (!oracle_frames_have(m, FN_NOSYNC)) return;
  doubt_if(m, true);
  undefined_if(m, true, "nosync");
}

/* LangRef, 'fence'. One with syncscope("singlethread") orders nothing for another thread. */
void oracle_thread_fence(Machine *m, const Inst *fence) {
  m->in->partial = true;
  m->out->atomics++;
  m->lendings++;
  doubt_if(m, oracle_frames_exclude(m, EFFECT_ALL));
  if (*fence->sync_scope) return;
  check_nosync(m);
  if (is_releasing(fence->order)) m->thread.release_time = m->time;
  if (is_acquiring(fence->order) && m->thread.phase == PHASE_SIGNALLED) finish(m);
}

/* ---- One atomic access ---- */

static bool may_act_now(Machine *m) { return m->thread.phase == PHASE_RUNNING && odometer_pick(m->choices, 1); }

static void meet_atomic(Machine *m, const Access *access) {
  const Thread *t = &m->in->thread;
  if (access->order == ORDER_NONE) {
    if (access->writes) race(m);
    return;
  }
  give_up_if(m, !same_place(access->place, m->thread.place) || access->size != t->size);
  /* Nothing comes between the two halves of an update. */
  bool ends_update = access->writes && access->inst->opcode != INST_STORE;
  if (t->kind == THREAD_WRITES_ATOMIC && !ends_update && may_act_now(m)) finish(m);
}

/* LangRef, 'unordered': such a load may see either thread's write, in any order. The target is held to the orders
 * that a monotonic load could see, which are among those. */
Set oracle_thread_read_unordered(Machine *m, const Access *access, Set value) {
  bool has_choice = m->in->thread.kind == THREAD_WRITES_ATOMIC && access->order == ORDER_UNORDERED;
  if (!has_choice || !is_source(m) || !touches_place(m, access) || stopped(m)) return value;
  uint64_t choice = odometer_pick(m->choices, 2);
  if (choice == 0 || value.items[0].poison) return value;
  Datum seen = {0};
  for (uint32_t i = 0; i < access->size; i++) {
    uint64_t byte = choice == 1 ? m->thread.own_value.bits[i] : written_byte(m, i).items[0].bits[0];
    seen.bits[0] |= byte << 8 * (m->code->survey->big_endian ? access->size - 1 - i : i);
  }
  give_up_if(m, access->inst->type->lane_count > 1);
  return set_of(m->in, seen);
}

/* ---- Both ---- */

void oracle_thread_enter(Machine *m) {
  const Thread *t = &m->in->thread;
  if (t->kind == THREAD_NONE) return;
  m->thread.place = (Place){t->block, t->offset};
  if (t->starts_at != STEP_BEFORE_ENTRY) return;
  start(m, 0, (Datum){0});
  if (is_plain(t) && t->ends_at == STEP_BEFORE_ENTRY) m->thread.phase = PHASE_SIGNALLED;
  if (is_atomic(t) && !stopped(m)) m->thread.own_value = m->out->observed = read_place(m);
}

void oracle_thread_before_access(Machine *m, const Access *access) {
  const Thread *t = &m->in->thread;
  if (t->kind == THREAD_NONE || m->thread.phase == PHASE_WAITING || !touches_place(m, access)) return;
  if (is_atomic(t)) meet_atomic(m, access);
  if (is_plain(t) && is_running(m) && access->writes) race(m);
}

Set oracle_thread_read(Machine *m, const Access *access, Place byte, Set content) {
  const Thread *t = &m->in->thread;
  Access place = {.place = m->thread.place, .size = t->size};
  if (!is_writer(t) || access->by == BY_CALLER || !access_overlaps(&place, byte, 1)) return content;
  if (is_plain(t) ? !is_running(m) : access->order != ORDER_NONE) return content;
  give_up_if(m, access->is_volatile || (is_source(m) && content.items[0].poison));
  /* A race is one way in which memory gives undef, so the user can assume that the source meets none. */
  give_up_if(m, is_source(m) && !m->in->options.outside_undef);
  return m->in->undef_byte;
}

/* After the function's own loads, stores and updates. */
void oracle_thread_after_access(Machine *m, const Access *access) {
  const Thread *t = &m->in->thread;
  if (access->order == ORDER_NONE || stopped(m)) return;
  m->in->partial = true;
  m->out->atomics++;
  m->lendings += access->order > ORDER_MONOTONIC;
  if (is_atomic(t) && access->writes && touches_place(m, access)) {
    m->thread.own_value = read_place(m);
    if (t->kind == THREAD_READS_ATOMIC && odometer_pick(m->choices, 1)) m->out->observed = m->thread.own_value;
  }
  if (is_local(access->place.block)) {
    doubt_if(m, access->order > ORDER_MONOTONIC && oracle_frames_have(m, FN_NOSYNC));
    return;
  }
  if (access->order > ORDER_MONOTONIC) check_nosync(m);
  if (access->order > ORDER_UNORDERED) signal_through(m, access);
}

/* noalias and !invariant.load forbid the other thread's accesses, and `initializes` hides them. */
static bool is_reserved(const Machine *m, const Access *access) {
  uint32_t parameter = access->pointer.origin.parameter;
  const ValueAttrs *attrs = parameter ? &m->code->function->params[parameter - 1].attrs : &(ValueAttrs){0};
  bool is_modified = access->writes || is_writer(&m->in->thread) || !touches_place(m, access);
  return (attrs->flags & ATTR_NOALIAS && is_modified) || attrs->flags & (ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND) ||
         attrs->initializes_count || (access->inst && access->inst->flags & FLAG_INVARIANT_LOAD);
}

/* The source has to leave the place to others, and to use the signals' locations only atomically. */
static void check_input_is_fair(Machine *m) {
  VEC_EACH (access, &m->out->accesses) {
    give_up_if(m, touches_place(m, access) && is_reserved(m, access));
    for (const Place *signal = m->thread.signals; signal < m->thread.signals + m->thread.signal_count; signal++) {
      if (!access_overlaps(access, *signal, 1)) continue;
      give_up_if(m, access->order == ORDER_NONE || is_reserved(m, access) || touches_place(m, access));
    }
  }
}

/* However the run ends. The caller's own signal follows the last release fence. */
void oracle_thread_leave(Machine *m) {
  const Thread *t = &m->in->thread;
  if (t->kind == THREAD_NONE) return;
  if (t->starts_at == STEP_AFTER_EXIT && m->out->end != END_NEVER) start(m, m->thread.release_time, (Datum){0});
  if (is_source(m)) check_input_is_fair(m);
  if (!is_running(m) || stopped(m)) return;
  const Local *local = oracle_block_local(m, m->thread.place.block);
  give_up_if(m, local && (!local->on_heap || local->freed) && m->out->end != END_NEVER);
  finish(m);
}
