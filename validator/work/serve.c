#include "validator/work/serve.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ir/llvm/version.h"
#include "support/clock.h"
#include "support/util.h"
#include "validator/work/pair.h"

enum { SECONDS_FOR_EVIDENCE = 60 };

struct Outlet {
  Server *server;
  const char *name;
  const Item *item; /* NULL while a unit is opened */
  json_t *records;  /* not sent yet */
  double since;
};

static void send_message(const Server *server, json_t *message) {
  char *line = json_dumps(message, JSON_COMPACT);
  if (!line) _exit(EXIT_OUT_OF_MEMORY);
  size_t size = strlen(line) + 1;
  line[size - 1] = '\n';
  for (size_t sent = 0; sent < size;) {
    ssize_t written = write(server->channel, line + sent, size - sent);
    if (written < 0) _exit(EXIT_FAILURE);
    sent += (size_t)written;
  }
  free(line);
  json_decref(message);
}

/* The pass of a finding may be the whole pipeline. A symbol's has none. */
static void excuse_lowering(Arena *arena, const char *lowering, Finding *finding) {
  const char *pass = finding->pass;
  if (!lowering || finding->result.verdict != VERDICT_INCORRECT) return;
  if (pass && !strstr(pass, lowering) && !strstr(pass, "<O")) return;
  result_mark_spurious(arena, &finding->result, arena_printf(arena, "%s changes the program on purpose", lowering));
}

void outlet_send(Outlet *outlet, Finding finding) {
  Arena arena = {0};
  excuse_lowering(&arena, outlet->server->batch.lowering_pass, &finding);
  if (!finding.function) finding.function = outlet->name;
  bool proved = finding.result.verdict == VERDICT_CORRECT || finding.result.verdict == VERDICT_BOUNDED;
  const Item *item = outlet->item;
  /* One step of a pipeline that holds forwards says nothing of the others. */
  finding.result.forward_holds &= item && !item->unconfirmed_change &&
                                  finding.source.function == item->source.function &&
                                  finding.target.function == item->target.function;
  if (proved && item && item->unconfirmed_change) {
    finding.result =
        (Result){.verdict = VERDICT_UNKNOWN, .reason = item->unconfirmed_change, .stats = finding.result.stats};
    finding.pass = NULL;
  }
  Server *server = outlet->server;
  json_t *record = record_new(server->options, &finding, clock_wall() - outlet->since);
  if (item && !item->source.function && !item->target.function) json_object_set_new(record, "symbol", json_true());
  if (finding.result.verdict == VERDICT_INCORRECT) {
    outlet_step(outlet, finding.pass, SECONDS_FOR_EVIDENCE); /* a large module must not turn it into a timeout */
    evidence_add(record, &server->batch, &finding, server->shares_ir ? &server->evidence : NULL);
  }
  json_array_append_new(outlet->records, record);
  outlet->since = clock_wall();
  arena_free(&arena);
}

/* A check stops itself at its timeout, with a better reason than the parent's, so it gets some time to do that. */
void worker_status_set(WorkerStatus *status, const char *pass, double used, double seconds) {
  double allowed = seconds * 1.1 + 1;
  status->cpu_limit = used + allowed;
  status->wall_limit = clock_wall() + MOST_SLOWDOWN * allowed;
  snprintf(status->pass, sizeof status->pass, "%s", pass ? pass : "");
}

void outlet_step(Outlet *outlet, const char *pass, double seconds) {
  if (outlet->server->channel < 0) return;
  worker_status_set(outlet->server->status, pass, clock_cpu(), seconds);
  if (!json_array_size(outlet->records)) return;
  json_t *message = json_pack("{so sb}", "records", outlet->records, "goes_on", true);
  outlet->records = json_array();
  send_message(outlet->server, message);
}

static Outlet new_outlet(Server *server, const char *name) {
  return (Outlet){.server = server, .name = name, .records = json_array(), .since = clock_wall()};
}

/* Most functions are untouched by most passes. Settling them here saves a fork, a fingerprint and a round trip. */
static json_t *settle_identical(const Server *server, const Item *item) {
  const DecideOptions *decide = &server->options->check.decide;
  if (item->check || decide->paranoid || decide->disabled >> STAGE_IDENTICAL & 1) return NULL;
  double start = clock_wall();
  if (!ir_identical(item->source, item->target)) return NULL;
  Finding finding = {.function = item->name};
  finding.result = (Result){.verdict = VERDICT_CORRECT, .decided_by = stage_names[STAGE_IDENTICAL]};
  finding.result.stats.asked[STAGE_IDENTICAL] = finding.result.stats.decided[STAGE_IDENTICAL] = 1;
  finding.result.stats.seconds[STAGE_IDENTICAL] = clock_wall() - start;
  return json_pack("[o]", record_new(server->options, &finding, clock_wall() - start));
}

static const char *cache_key(Server *server, const char *salt, IrFingerprint ir) {
  Arena *arena = &server->batch.arena;
  uint32_t langref = 0;
  VEC_EACH (module, &server->batch.modules)
    langref = max_u32(langref, ir_langref_of(*module));
  return record_digest(arena, arena_printf(arena, "%s\n%s\n%u", server->cache_salt, salt, langref), ir);
}

static json_t *describe(Server *server, const Item *item) {
  json_t *entry = json_pack("{so si}", "name", json_from_bytes(item->name), "instructions",
                            item->source.function ? (int)ir_instruction_count(item->source) : 0);
  if (item->unconfirmed_change) return entry;
  json_object_set_new(entry, "records", settle_identical(server, item));
  if (!server->cache_salt || json_object_get(entry, "records") || (item->check && !item->salt)) return entry;
  IrFingerprint ir = ir_surroundings(&server->surroundings, item->source, item->target);
  json_set_text(entry, "key", cache_key(server, item->salt ? item->salt : "", ir));
  if (item->check) json_object_set_new(entry, "has_steps", json_true());
  if (item->steps_salt) json_set_text(entry, "steps_key", cache_key(server, item->steps_salt, ir));
  return entry;
}

static json_t *open_unit(Server *server, const Unit *unit) {
  Batch *batch = &server->batch;
  batch_free(batch);
  evidence_cache_free(&server->evidence);
  server->surroundings = (IrSurroundingsCache){.arena = &batch->arena};
  *batch = (Batch){.options = server->options, .unit = unit};
  Outlet outlet = new_outlet(server, "");
  const char *error = unit->open(batch, &outlet);
  if (error) {
    outlet_send(&outlet, (Finding){.result = {.verdict = VERDICT_UNKNOWN, .reason = error}});
    json_object_set_new(json_array_get(outlet.records, json_array_size(outlet.records) - 1), "error", json_true());
    batch->items.count = 0;
  }
  json_t *items = json_array(), *notes = json_array();
  VEC_EACH (item, &batch->items)
    json_array_append_new(items, describe(server, item));
  VEC_EACH (note, &batch->notes)
    json_array_append_new(notes, json_from_bytes(*note));
  bool compared = !error && batch->ends[SIDE_SOURCE] && !server->options->func.count;
  json_t *message =
      json_pack("{so so so sb}", "records", outlet.records, "items", items, "notes", notes, "compared", compared);
  json_set_text(message, "command", batch->command);
  return message;
}

json_t *server_answer(Server *server, WorkRequest request) {
  if (request.item == REQUEST_OPEN) return open_unit(server, &server->units[request.unit]);
  const Item *item = &server->batch.items.items[request.item];
  Outlet outlet = new_outlet(server, item->name);
  outlet.item = item;
  Arena arena = {0};
  (item->check ? item->check : item_check_pair)(&arena, &server->batch, item, &outlet);
  arena_free(&arena);
  return json_pack("{so}", "records", outlet.records);
}

void server_run(Server *server) {
  WorkRequest request;
  while (read(server->channel, &request, sizeof request) == sizeof request)
    send_message(server, server_answer(server, request));
}
