/* irvalidate triage, prune and report. */
#include "validator/cli/stored.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "db/runs.h"
#include "support/text.h"
#include "validator/options/settings.h"
#include "validator/report/html.h"

enum { MOST_ROWS_IN_REPORT = 200 };

static Status close_store(Store *store) {
  Status status = store_error(store) ? STATUS_ERROR : STATUS_CORRECT;
  if (store_error(store)) complain("%s", store_error(store));
  store_close(store);
  return status;
}

static bool parse_id(const char *operand, int64_t *id) {
  uint64_t number = 0;
  bool valid = parse_number(operand, INT64_MAX, &number);
  if (!valid) complain("'%s' is not a counterexample's id", operand);
  *id = (int64_t)number;
  return valid;
}

json_t *stored_failure(const Options *options, const char *operand) {
  int64_t id = 0;
  if (!parse_id(operand, &id)) return NULL;
  Store *store = store_open(settings_store_path(options), STORE_READ);
  json_t *failure = db_failure(store, id);
  close_store(store);
  return failure;
}

Status command_triage(Options *options) {
  const char **operands = options->operands.items;
  int64_t id = 0;
  if (!parse_id(operands[0], &id)) return STATUS_ERROR;
  if (!strstr(" new confirmed known false-alarm fixed ", arena_printf(options->arena, " %s ", operands[1]))) {
    complain("a status is new, confirmed, known, false-alarm or fixed, not '%s'", operands[1]);
    return STATUS_ERROR;
  }
  Store *store = store_open(settings_store_path(options), STORE_UPDATE);
  db_triage(store, id, operands[1], options->operands.count > 2 ? operands[2] : NULL);
  if (!store_error(store)) printf("counterexample %" PRId64 ": %s\n", id, operands[1]);
  return close_store(store);
}

Status command_prune(Options *options) {
  if (!options->keep) {
    complain("prune needs --keep=N");
    return STATUS_ERROR;
  }
  Store *store = store_open(settings_store_path(options), STORE_UPDATE);
  int64_t pruned = db_prune(store, options->keep);
  if (!store_error(store)) printf("dropped the results of %" PRId64 " run%s\n", pruned, pruned == 1 ? "" : "s");
  return close_store(store);
}

FILE *output_open(const Options *options, FileReplacement *file) {
  *file = (FileReplacement){.out = stdout};
  if (options->output && !replacement_open(options->arena, file, options->output))
    complain("%s: %s", options->output, strerror(errno));
  return file->out;
}

Status output_close(const Options *options, FileReplacement *file) {
  if (!options->output || replacement_commit(file)) return STATUS_CORRECT;
  complain("%s: %s", options->output, strerror(errno));
  return STATUS_ERROR;
}

Status command_report(Options *options) {
  Store *store = store_open(settings_store_path(options), STORE_READ);
  json_t *overview = db_overview(store, options->label, MOST_ROWS_IN_REPORT);
  FileReplacement file;
  FILE *out = close_store(store) == STATUS_CORRECT ? output_open(options, &file) : NULL;
  if (out) html_report(out, overview);
  json_decref(overview);
  return out ? output_close(options, &file) : STATUS_ERROR;
}
