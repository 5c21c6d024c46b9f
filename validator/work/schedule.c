#include "validator/work/schedule.h"

#include <errno.h>
#include <string.h>

#include "support/clock.h"
#include "support/text.h"
#include "validator/work/guard.h"
#include "validator/work/pool.h"

#define NO_UNIT UINT32_MAX
static const double TICK_SECONDS = 0.25;
static const double OPEN_SECONDS = 60; /* on top of --timeout, for reading a unit */

/* A unit that has been opened, and has items that are not delivered yet. */
typedef struct {
  uint32_t unit;
  json_t *items; /* as in serve.h; an entry gets its "records" when it is finished */
  uint32_t next, delivered;
  json_t *command; /* of its batch, or NULL */
} Opened;

/* What we know of a worker. */
typedef struct {
  uint32_t unit; /* the one that it has open */
  WorkRequest request;
  bool helping;    /* the request opens a unit that has been opened before */
  json_t *records; /* of the request so far */
  double since;
} Seat;

typedef struct {
  Arena arena;
  const Observer *observer;
  Server server;
  Pool pool;
  Seat *seats;
  VEC(Opened) opened;
  uint32_t count, started, done; /* units */
  uint32_t inherited;            /* the unit that a new worker has open */
} Scheduler;

static Opened *find_opened(Scheduler *s, uint32_t unit) {
  VEC_EACH (opened, &s->opened)
    if (opened->unit == unit) return opened;
  return NULL;
}

static bool has_waiting_item(Opened *opened) {
  while (json_object_get(json_array_get(opened->items, opened->next), "records"))
    opened->next++;
  return opened->next < json_array_size(opened->items);
}

/* `command` and `item` may be NULL. */
static void deliver(Scheduler *s, uint32_t unit, json_t *command, const json_t *item, json_t *records) {
  JSON_EACH (record, records) {
    bool has_failed = record_verdict(record) == VERDICT_INCORRECT || json_flag(record, "crashed");
    if (command && has_failed) json_object_set(record, "command", command);
    json_object_set_new(record, "instructions", json_integer(json_int(item, "instructions")));
    json_set_text(record, "file", s->server.units[unit].file);
    json_set_text(record, "target_file", s->server.units[unit].target_file);
    uint32_t run_line = s->server.units[unit].run_line;
    if (run_line) json_object_set_new(record, "run_line", json_integer(run_line));
    s->observer->record(s->observer->context, record);
  }
}

static void deliver_finished(Scheduler *s, Opened *opened) {
  for (; opened->delivered < json_array_size(opened->items); opened->delivered++) {
    json_t *item = json_array_get(opened->items, opened->delivered), *records = json_object_get(item, "records");
    if (!records) return;
    deliver(s, opened->unit, opened->command, item, records);
    json_array_clear(records);
  }
  json_decref(opened->items);
  json_decref(opened->command);
  *opened = VEC_POP(&s->opened);
  s->done++;
}

static json_t *recall(const Scheduler *s, const char *key) {
  return *key ? s->observer->recall(s->observer->context, key) : NULL;
}

static void finish_opening(Scheduler *s, uint32_t unit, json_t *records, const json_t *message) {
  JSON_EACH (note, json_object_get(message, "notes")) {
    if (s->observer->note)
      s->observer->note(s->observer->context, json_string_value(note));
    else
      complain("%s", json_string_value(note));
  }
  if (json_flag(message, "compared") && s->observer->compared)
    s->observer->compared(s->observer->context, &s->server.units[unit]);
  json_t *command = json_incref(json_object_get(message, "command"));
  deliver(s, unit, command, NULL, records);
  json_t *items = json_incref(json_object_get(message, "items"));
  JSON_EACH (item, items) {
    json_t *cached = recall(s, json_text(item, "key"));
    if (!cached) cached = recall(s, json_text(item, "steps_key"));
    if (cached) json_object_set_new(item, "records", cached);
  }
  VEC_PUSH(&s->arena, &s->opened, (Opened){.unit = unit, .items = items, .command = command});
  deliver_finished(s, &VEC_LAST(&s->opened));
}

static void finish_item(Scheduler *s, Opened *opened, uint32_t index, json_t *records) {
  json_t *item = json_array_get(opened->items, index);
  bool read_steps = false;
  JSON_EACH (record, records)
    read_steps |= json_flag(record, "read_steps");
  const char *key = json_text(item, read_steps ? "steps_key" : "key");
  if (*key) s->observer->remember(s->observer->context, key, records);
  json_object_set_new(item, "records", json_copy(records));
  deliver_finished(s, opened);
}

/* `loss` is the message of an EVENT_LOST, or NULL where the unit did not open as it did before. */
static void add_loss(Scheduler *s, Seat *seat, const json_t *item, const json_t *loss) {
  const char *reason = loss ? json_text(loss, "reason") : "the file changed while it was being checked";
  Finding finding = {.function = json_text(item, "name"), .result = {.verdict = VERDICT_UNKNOWN, .reason = reason}};
  finding.pass = json_text(loss, "pass");
  finding.result.timed_out = json_flag(loss, "timed_out");
  finding.crashed = json_flag(loss, "crashed");
  finding.read_steps = json_flag(item, "has_steps"); /* there is no telling how far it got */
  json_array_append_new(seat->records, record_new(s->server.options, &finding, clock_wall() - seat->since));
}

static bool same_items(const json_t *a, const json_t *b) {
  for (size_t i = 0; i < json_array_size(a); i++)
    if (strcmp(json_text(json_array_get(a, i), "name"), json_text(json_array_get(b, i), "name")) != 0 ||
        strcmp(json_text(json_array_get(a, i), "key"), json_text(json_array_get(b, i), "key")) != 0 ||
        strcmp(json_text(json_array_get(a, i), "steps_key"), json_text(json_array_get(b, i), "steps_key")) != 0)
      return false;
  return json_array_size(a) == json_array_size(b);
}

/* Where the unit did not open as it did before, its next item pays, so that the work moves on. */
static void finish_helping(Scheduler *s, Seat *seat, const json_t *message, const json_t *loss) {
  Opened *opened = find_opened(s, seat->request.unit);
  if (!opened || same_items(opened->items, json_object_get(message, "items"))) return;
  seat->unit = NO_UNIT;
  if (!has_waiting_item(opened)) return;
  json_t *item = json_array_get(opened->items, opened->next);
  json_array_clear(seat->records);
  json_object_del(item, "key");
  json_object_del(item, "steps_key");
  add_loss(s, seat, item, loss);
  finish_item(s, opened, opened->next++, seat->records);
}

static void handle(Scheduler *s, PoolEvent event) {
  Seat *seat = &s->seats[event.worker];
  const json_t *loss = event.kind == EVENT_LOST ? event.message : NULL;
  json_array_extend(seat->records, json_object_get(event.message, "records"));
  if (s->pool.workers[event.worker].busy) {
    json_decref(event.message);
    return;
  }
  WorkRequest request = seat->request;
  if (request.item != REQUEST_OPEN) {
    Opened *opened = find_opened(s, request.unit);
    if (loss) add_loss(s, seat, json_array_get(opened->items, request.item), loss);
    finish_item(s, opened, request.item, seat->records);
  } else if (seat->helping) {
    finish_helping(s, seat, event.message, loss);
  } else {
    if (loss) add_loss(s, seat, NULL, loss);
    finish_opening(s, request.unit, seat->records, event.message);
  }
  if (loss) seat->unit = s->inherited;
  json_array_clear(seat->records);
  json_decref(event.message);
}

/* The waiting items of a unit, less the workers that are on their way to it. */
static int64_t unclaimed(const Scheduler *s, Opened *opened) {
  if (!has_waiting_item(opened)) return 0;
  int64_t count = (int64_t)json_array_size(opened->items) - opened->next;
  for (uint32_t i = 0; i < s->pool.count; i++) {
    const Seat *seat = &s->seats[i];
    count -= seat->unit == opened->unit && (!s->pool.workers[i].busy || seat->request.item == REQUEST_OPEN);
  }
  return count;
}

static bool choose_request(Scheduler *s, Seat *seat) {
  Opened *own = find_opened(s, seat->unit), *other = NULL;
  if (own && has_waiting_item(own)) {
    seat->request = (WorkRequest){own->unit, own->next++};
    return true;
  }
  seat->helping = s->started == s->count;
  if (seat->helping) {
    VEC_EACH (opened, &s->opened)
      if (unclaimed(s, opened) > (other ? unclaimed(s, other) : 0)) other = opened;
    if (!other) return false;
  }
  seat->unit = other ? other->unit : s->started++;
  seat->request = (WorkRequest){seat->unit, REQUEST_OPEN};
  return true;
}

static bool employ_idle_workers(Scheduler *s) {
  for (uint32_t i = 0; i < s->pool.count; i++) {
    Seat *seat = &s->seats[i];
    if (s->pool.workers[i].busy || !choose_request(s, seat)) continue;
    seat->since = clock_wall();
    double seconds = s->server.options->timeout + (seat->request.item == REQUEST_OPEN ? OPEN_SECONDS : 0);
    if (pool_request(&s->pool, i, seat->request, seconds)) continue;
    complain("cannot start a worker: %s", strerror(errno));
    return false;
  }
  return true;
}

static bool tick(const Scheduler *s, bool last) {
  return !s->observer->tick || s->observer->tick(s->observer->context, s->done, last);
}

static bool run(Scheduler *s) {
  double next_tick = clock_wall() + TICK_SECONDS;
  while (s->done < s->count) {
    if (!employ_idle_workers(s)) return false;
    PoolEvent event = pool_wait(&s->pool, TICK_SECONDS);
    if (event.kind == EVENT_INTERRUPTED) return false;
    if (event.kind != EVENT_NONE) handle(s, event);
    if (clock_wall() < next_tick) continue;
    if (!tick(s, false)) return false;
    next_tick = clock_wall() + TICK_SECONDS;
  }
  return true;
}

bool schedule(const Options *options, const Unit *units, uint32_t count, bool open_here, const Observer *observer) {
  Scheduler s = {.observer = observer, .count = count, .inherited = open_here ? 0 : NO_UNIT};
  s.server = (Server){.options = options, .units = units, .cache_salt = observer->cache_salt, .channel = -1};
  s.server.shares_ir = observer->shares_ir;
  s.pool = pool_new(&s.arena, &s.server);
  s.seats = ARENA_ARRAY(&s.arena, Seat, s.pool.count);
  for (uint32_t i = 0; i < s.pool.count; i++)
    s.seats[i] = (Seat){.unit = s.inherited, .records = json_array()};
  if (open_here) {
    Guard guard;
    guard_begin(&guard, units, options->timeout + OPEN_SECONDS);
    json_t *message = server_answer(&s.server, (WorkRequest){s.started++, REQUEST_OPEN});
    guard_end(&guard);
    finish_opening(&s, 0, json_object_get(message, "records"), message);
    json_decref(message);
  }
  bool finished = run(&s);
  pool_stop_workers(&s.pool);
  finished &= tick(&s, true);
  pool_close(&s.pool);

  /* The parent's batch stays: releasing a module takes as long as reading it, and the program is about to end. */
  for (uint32_t i = 0; i < s.pool.count; i++)
    json_decref(s.seats[i].records);
  VEC_EACH (opened, &s.opened) {
    json_decref(opened->items);
    json_decref(opened->command);
  }
  arena_free(&s.arena);
  return finished;
}
