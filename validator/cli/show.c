/* irvalidate show ID */
#include "validator/cli/show.h"

#include <inttypes.h>

#include "support/text.h"
#include "validator/cli/stored.h"
#include "validator/report/issue.h"
#include "validator/report/lli.h"
#include "validator/report/terminal.h"

/* In the order of options.def. */
typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SOURCE, FORMAT_TARGET, FORMAT_ISSUE, FORMAT_LLI } Format;

static void print_field(FILE *out, const json_t *failure, const char *title, const char *key) {
  if (!*json_text(failure, key)) return;
  fprintf(out, "  %-9s", title);
  text_print_lines(out, json_text(failure, key));
  fputc('\n', out);
}

static void print_in_full(FILE *out, const Options *options, const json_t *failure) {
  (void)options;
  Terminal terminal = terminal_new(out);
  terminal_verdict(terminal, failure, true);
  print_field(out, failure, "against", "target_file");
  print_field(out, failure, "options", "options");
  fprintf(out, "  %-9sfirst in run %" PRId64 ", last in run %" PRId64 "\n", "met", json_int(failure, "first_run"),
          json_int(failure, "last_run"));
  print_field(out, failure, "command", "command");
  print_field(out, failure, "cluster", "signature");
  print_field(out, failure, "note", "note");
  terminal_counterexample(terminal, failure, true);
  terminal_both_functions(terminal, failure);
}

Status show_failure(const Options *options, const json_t *failure,
                    void (*print_text)(FILE *out, const Options *options, const json_t *failure)) {
  const char *obstacle = NULL;
  const char *program = options->format == FORMAT_LLI ? lli_program(options->arena, failure, &obstacle) : NULL;
  if (obstacle) complain("no program for lli: %s", obstacle);
  FileReplacement file;
  FILE *out = obstacle ? NULL : output_open(options, &file);
  if (!out) return STATUS_ERROR;
  switch ((Format)options->format) {
  case FORMAT_TEXT: print_text(out, options, failure); break;
  case FORMAT_JSON:
    json_dumpf(failure, out, JSON_COMPACT | JSON_ENSURE_ASCII);
    fputc('\n', out);
    break;
  case FORMAT_SOURCE: text_print_lines(out, json_text(failure, "source_ir")); break;
  case FORMAT_TARGET: text_print_lines(out, json_text(failure, "target_ir")); break;
  case FORMAT_ISSUE: issue_print(out, failure); break;
  case FORMAT_LLI: text_print_lines(out, program); break;
  }
  return output_close(options, &file);
}

Status command_show(Options *options) {
  json_t *failure = stored_failure(options, options->operands.items[0]);
  Status status = failure ? show_failure(options, failure, print_in_full) : STATUS_ERROR;
  json_decref(failure);
  return status;
}
