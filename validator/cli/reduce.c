/* irvalidate reduce ID | FILES */
#include "validator/reduce/reduce.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"
#include "validator/cli/check.h"
#include "validator/cli/show.h"
#include "validator/cli/stored.h"
#include "validator/options/settings.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/opt_command.h"

static bool is_undecided(const json_t *record) {
  return record_verdict(record) == VERDICT_UNKNOWN || record_verdict(record) == VERDICT_UNSUPPORTED;
}

static Status say_undecided(const json_t *record) {
  const char *function = json_text(record, "function");
  complain("cannot tell whether %s%s fails: %s", *function ? "@" : json_text(record, "file"), function,
           json_text(record, "reason"));
  return STATUS_UNDECIDED;
}

/* If it gives NULL, it has said why, and may have changed `status`. */
static json_t *first_failure(const json_t *records, Status *status) {
  json_t *first = NULL, *undecided = NULL;
  uint32_t count = 0;
  JSON_EACH (record, (json_t *)records) {
    if (json_flag(record, "error")) {
      check_print_error(json_text(record, "reason"));
      return NULL;
    }
    if (*json_text(record, "source_function") && !count++) first = record;
    if (!undecided && is_undecided(record)) undecided = record;
  }
  if (!count && undecided)
    *status = say_undecided(undecided);
  else if (!count)
    complain("nothing to reduce: no function is incorrect");
  if (count > 1)
    complain("%u functions are incorrect; taking @%s (--func chooses)", count, json_text(first, "function"));
  return json_incref(first);
}

static json_t *failure_in_files(Options *options, Status *status) {
  Unit unit;
  if (!check_prepare_files(options, &unit)) return NULL;
  json_t *records = trial_of_units(options, &unit, 1, unit.open == unit_open_pair);
  json_t *failure = first_failure(records, status);
  json_decref(records);
  return failure;
}

/* A store may come from elsewhere, so it chooses no program to run, and no pass that writes files. */
static json_t *failure_in_store(Options *options) {
  json_t *failure = stored_failure(options, options->operands.items[0]);
  if (!failure) return NULL;
  const char *settings = json_text(failure, "options");
  options->no_undef_inputs |= strstr(settings, "--disable-undef-input") != NULL;
  options->no_poison_inputs |= strstr(settings, "--disable-poison-input") != NULL;
  options->exact_copies |= strstr(settings, "--exact-copies") != NULL;
  options->uninit |= strstr(settings, "--uninit=poison") != NULL;
  const char *langref = strstr(settings, "--langref=");
  if (langref && !options->langref) options->langref = (uint32_t)strtoul(langref + strlen("--langref="), NULL, 10);
  options->bidirectional |= strstr(settings, "--bidirectional") != NULL;
  bool lacks_opt = strstr(settings, "--opt=") && !options->opt;
  if (lacks_opt) complain("this was found with %s; give that --opt again to have the pass run again", settings);
  if (lacks_opt || opt_pipeline_obstacle(options->arena, json_text(failure, "pass"), FROM_A_FILE))
    json_object_del(failure, "pass");
  bool has_ir = *json_text(failure, "source_function");
  if (!has_ir) complain("nothing to reduce: the failure is a symbol's, not a function's");
  if (has_ir && (!*json_text(failure, "pass") || optimizer_prepare(options)) && options_prepare_checks(options))
    return failure;
  json_decref(failure);
  return NULL;
}

static void print_comment(FILE *out, const char *start, const char *text) {
  if (!*text) return;
  fprintf(out, "; %s", start);
  text_print(out, text);
  fputc('\n', out);
}

static bool fails_when_joined(const Options *options, const json_t *reduced, const char *joined) {
  json_t *record = trial_of_pair(options, (IrText){joined, "src"}, (IrText){joined, "tgt"});
  bool alike = strcmp(json_text(record, "reason"), json_text(reduced, "reason")) == 0 &&
               record_needs(record) == record_needs(reduced);
  json_decref(record);
  return alike;
}

/* One file with @src and @tgt; or where they disagree on a global, two, marked for LLVM's split-file. */
static void print_pair(FILE *out, const Options *options, const json_t *reduced) {
  IrText source = record_ir(reduced, SIDE_SOURCE), target = record_ir(reduced, SIDE_TARGET);
  print_comment(out, "incorrect: ", json_text(reduced, "reason"));
  print_comment(out, "needs: ", json_text(reduced, "needs"));
  print_comment(out, "pass: ", json_text(reduced, "pass"));
  print_comment(out, "command: ", json_text(reduced, "command"));
  print_comment(out, "options: ", json_text(reduced, "options"));
  const char *joined = ir_join(options->arena, source, target);
  if (joined && fails_when_joined(options, reduced, joined))
    fputs(joined, out);
  else
    fprintf(out, ";--- before.ll\n%s;--- after.ll\n%s", source.text, target.text);
}

static void print_progress(const json_t *failure, const json_t *reduced) {
  uint32_t sizes[2][SIDE_COUNT];
  for (Side side = 0; side < SIDE_COUNT; side++) {
    sizes[0][side] = ir_text_instructions(record_ir(failure, side));
    sizes[1][side] = ir_text_instructions(record_ir(reduced, side));
  }
  if (*json_text(reduced, "pass_lost"))
    complain("%s could not be run again (%s), so the two sides were cut together", json_text(failure, "pass"),
             json_text(reduced, "pass_lost"));
  else if (*json_text(failure, "pass") && !*json_text(reduced, "passes"))
    complain("%s did not fail again on the function alone, so the two sides were cut together",
             json_text(failure, "pass"));
  if (json_flag(reduced, "unfinished")) complain("out of time; reduce the result again, or raise --timeout");
  complain("reduced the source from %u to %u instructions, and the target from %u to %u", sizes[0][0], sizes[1][0],
           sizes[0][1], sizes[1][1]);
}

Status command_reduce(Options *options) {
  uint64_t id;
  bool is_id = options->operands.count == 1 && parse_number(options->operands.items[0], UINT64_MAX, &id);
  options->hurries_tools = true;
  Status status = STATUS_ERROR;
  json_t *failure = is_id ? failure_in_store(options) : failure_in_files(options, &status);
  if (!failure) return status;
  json_t *reduced = reduce(options, failure);
  if (record_verdict(reduced) == VERDICT_INCORRECT) {
    json_set_text(reduced, "options", settings_text(options, SETTINGS_QUESTION));
    print_progress(failure, reduced);
    status = show_failure(options, reduced, print_pair);
  } else if (is_undecided(reduced)) {
    json_object_set(reduced, "function", json_object_get(failure, "function"));
    status = say_undecided(reduced);
  } else {
    complain("nothing to reduce: @%s does not fail now", json_text(failure, "function"));
  }
  json_decref(failure);
  json_decref(reduced);
  return status;
}
