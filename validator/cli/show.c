/* irvalidate show ID */
#include <inttypes.h>

#include "support/text.h"
#include "validator/cli/stored.h"
#include "validator/report/terminal.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SOURCE, FORMAT_TARGET } Format; /* in the order of options.def */

static void print_field(const json_t *failure, const char *title, const char *key) {
  if (!*json_text(failure, key)) return;
  printf("  %-9s", title);
  text_print_lines(stdout, json_text(failure, key));
  putchar('\n');
}

static void print_in_full(const json_t *failure) {
  Terminal terminal = terminal_new(stdout);
  terminal_verdict(terminal, failure, true);
  print_field(failure, "against", "target_file");
  print_field(failure, "options", "options");
  printf("  %-9sfirst in run %" PRId64 ", last in run %" PRId64 "\n", "met", json_int(failure, "first_run"),
         json_int(failure, "last_run"));
  print_field(failure, "cluster", "signature");
  print_field(failure, "note", "note");
  terminal_counterexample(terminal, json_object_get(failure, "counterexample"));
  terminal_both_functions(terminal, failure);
}

Status command_show(Options *options) {
  json_t *failure = stored_failure(options, options->operands.items[0]);
  if (!failure) return STATUS_ERROR;
  switch ((Format)options->format) {
  case FORMAT_TEXT: print_in_full(failure); break;
  case FORMAT_JSON:
    json_dumpf(failure, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
    putchar('\n');
    break;
  case FORMAT_SOURCE: text_print_lines(stdout, json_text(failure, "source_ir")); break;
  case FORMAT_TARGET: text_print_lines(stdout, json_text(failure, "target_ir")); break;
  }
  json_decref(failure);
  return STATUS_CORRECT;
}
