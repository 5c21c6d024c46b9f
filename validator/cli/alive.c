#include "validator/cli/alive.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "ir/llvm/import.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/cli/about.h"
#include "validator/cli/check.h"
#include "validator/pipeline/job.h"
#include "validator/work/record.h"

/* alive-tv's status is 1 for an error of its own, 255 for input that it cannot use, and otherwise 0 whatever the
 * verdicts. */
#define ALIVE_FAILED STATUS_INCORRECT
#define ALIVE_BAD_INPUT ((Status)255)

typedef struct {
  uint64_t correct, incorrect, unproved, errors;
} AliveCounts;

typedef struct {
  Arena *arena;
  VEC(char *) argv;
  uint64_t unroll;
} Translation;

static bool is(const char *a, const char *b) { return strcmp(a, b) == 0; }

static bool is_mode_flag(const char *word) { return is(word, "--alive-tv") || is(word, "-alive-tv"); }

bool alive_is_wanted(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    if (is_mode_flag(argv[i])) return true;
  return argc && is(basename(argv[0]), "alive-tv");
}

static void emit(Translation *t, const char *name, const char *value) {
  VEC_PUSH(t->arena, &t->argv,
           value ? arena_printf(t->arena, "--%s=%s", name, value) : arena_printf(t->arena, "--%s", name));
}

static bool translate_value(Translation *t, const char *name, const char *value) {
  uint64_t number = 0;
  if (is(name, "func")) {
    for (char *rest = arena_strdup(t->arena, value); rest;)
      emit(t, name, strsep(&rest, ","));
  } else if (is(name, "passes")) {
    emit(t, name, strlen(value) == 2 && *value == 'O' ? arena_printf(t->arena, "default<%s>", value) : value);
  } else if (is(name, "smt-max-mem")) {
    emit(t, "memory-limit", value);
  } else if (!is(name, "smt-to") && !is(name, "src-unroll") && !is(name, "tgt-unroll")) {
    emit(t, name, value);
  } else if (!parse_number(value, UINT32_MAX, &number)) {
    complain("-%s takes a number, not '%s'", name, value);
    return false;
  } else if (is(name, "smt-to")) { /* 0 means no limit */
    emit(t, "timeout", arena_printf(t->arena, "%.3f", number ? (double)number / 1000 : 1e7));
  } else {
    t->unroll = max_u64(t->unroll, number);
  }
  return true;
}

static bool is_listed(Arena *arena, const char *name, const char *names) {
  return !strchr(name, ' ') && strstr(names, arena_printf(arena, " %s ", name));
}

/* Gives how many words it used, or 0. Some of our own options are taken too. */
static int translate_flag(Translation *t, const char *word, const char *next) {
  static const char switches[] = " disable-undef-input disable-poison-input bidirectional quiet "
                                 "json no-db stats paranoid no-confirm help help-all version ";
  static const char valued[] = " smt-to smt-max-mem src-unroll tgt-unroll func src-fn tgt-fn passes "
                               "jobs timeout solver db junit uninit opt opt-arg ";
  char *value = arena_strdup(t->arena, word + (word[1] == '-' ? 2 : 1));
  const char *name = strsep(&value, "=");
  if (is_listed(t->arena, name, switches)) {
    bool on = !value || is(value, "1") || strcasecmp(value, "true") == 0;
    if (on) emit(t, name, NULL);
    if (on || is(value, "0") || strcasecmp(value, "false") == 0) return 1;
    complain("-%s takes true or false, not '%s'", name, value);
  } else if (!is_listed(t->arena, name, valued)) {
    complain("-%s is not among the flags of alive-tv that this mode honours", name);
  } else if (!value && !next) {
    complain("-%s needs a value", name);
  } else if (translate_value(t, name, value ? value : next)) {
    return value ? 1 : 2;
  }
  return 0;
}

static bool translate(Translation *t, int argc, char **argv) {
  Texts files = {0};
  VEC_PUSH(t->arena, &t->argv, argv[0]);
  emit(t, "uninit", "poison");
  emit(t, "strict", NULL);
  for (int i = 1, used; i < argc; i += used) {
    bool is_flag = *argv[i] == '-' && argv[i][1];
    if (!is_flag) VEC_PUSH(t->arena, &files, argv[i]);
    used = is_flag && !is_mode_flag(argv[i]) ? translate_flag(t, argv[i], argv[i + 1]) : 1;
    if (!used) return false;
  }
  if (t->unroll) emit(t, "unroll", arena_printf(t->arena, "%" PRIu64, t->unroll));
  VEC_PUSH(t->arena, &t->argv, "--");
  VEC_EACH (file, &files)
    VEC_PUSH(t->arena, &t->argv, (char *)*file);
  return true;
}

/* Scripts look for alive-tv's wording. */
static const char *headline(const json_t *record) {
  switch (json_int(record, "differs_in")) {
  case DIFFERS_IN_MEMORY: return "Mismatch in memory";
  case DIFFERS_IN_POISON: return "Target is more poisonous than source";
  case DIFFERS_IN_UNDEF: return "Target's return value is more undefined";
  case DIFFERS_IN_VALUE: return "Value mismatch";
  default: return "Source is more defined than target";
  }
}

static void print_line(const char *start, const char *text) {
  fputs(start, stdout);
  text_print(stdout, text);
  putchar('\n');
}

static void print_failure(Terminal terminal, const Options *options, const json_t *record, const char *verdict) {
  printf("%s\n\n", verdict);
  if (options->quiet) return;
  printf("ERROR: %s\n\nExample:", headline(record));
  terminal_failure(terminal, record, true);
}

static void print_undecided(const json_t *record) {
  bool is_timeout = json_flag(record, "timed_out") || record_verdict(record) == VERDICT_BOUNDED;
  print_line("ERROR: ", is_timeout ? "Timeout" : json_text(record, "reason"));
  putchar('\n');
}

/* Like alive-tv, it takes a check up to a loop bound for a proof. Unlike it, it says so. */
static bool is_proof(const json_t *record) {
  if (record_has_bound(record, BOUND_NO_UNDEF_INPUTS)) return false;
  return record_verdict(record) == VERDICT_CORRECT || record_verdict(record) == VERDICT_BOUNDED;
}

static void print_proof(Terminal terminal, const Options *options, const json_t *record, bool reverse_failed) {
  if (*json_text(record, "warning")) print_line("WARNING: ", json_text(record, "warning"));
  printf("Transformation seems to be correct!%s\n\n",
         is(json_text(record, "decided_by"), stage_names[STAGE_IDENTICAL]) ? " (syntactically equal)" : "");
  JSON_EACH (bound, options->quiet ? NULL : json_object_get(record, "bounds"))
    printf("NOTE: checked only within %s\n\n", json_string_value(bound));
  if (!reverse_failed && options->bidirectional) puts("These functions seem to be equivalent!\n");
  if (reverse_failed && record_verdict(record) == VERDICT_INCORRECT) {
    print_failure(terminal, options, record, "Reverse transformation doesn't verify!");
  } else if (reverse_failed) {
    puts("Failed to verify the reverse transformation\n");
    print_undecided(record);
  }
}

static void print_record(void *context, Terminal terminal, const Options *options, const json_t *record) {
  AliveCounts *counts = context;
  const char *reason = json_text(record, "reason");
  bool reverse_failed = json_flag(record, "forward_holds");
  if (!options->quiet) print_line("\n----------------------------------------\n@", json_text(record, "function"));
  if (reverse_failed || is_proof(record)) {
    counts->correct++;
    print_proof(terminal, options, record, reverse_failed);
  } else if (record_verdict(record) == VERDICT_INCORRECT && !json_flag(record, "in_reverse")) {
    counts->incorrect++;
    print_failure(terminal, options, record, "Transformation doesn't verify!");
  } else if (is(json_text(record, "construct"), CONSTRUCT_OTHER_PARAMETERS)) {
    counts->unproved++;
    puts("ERROR: Signature mismatch between src and tgt\n");
  } else if (is(json_text(record, "construct"), CONSTRUCT_OTHER_RETURN_TYPE)) {
    counts->errors++;
    puts("Transformation doesn't verify!\nERROR: program doesn't type check!\n");
  } else if (record_verdict(record) == VERDICT_UNSUPPORTED || record_is_error(record)) {
    counts->errors++;
    print_line(record_is_error(record) ? "ERROR: " : "ERROR: Unsupported: ", reason);
  } else {
    counts->unproved++;
    print_undecided(record);
  }
}

static Status print_summary(void *context, Terminal terminal, const Options *options, const Tally *tally) {
  (void)terminal, (void)options, (void)tally;
  const AliveCounts *counts = context;
  printf("Summary:\n  %" PRIu64 " correct transformations\n  %" PRIu64 " incorrect transformations\n  %" PRIu64
         " failed-to-prove transformations\n  %" PRIu64 " Alive2 errors\n",
         counts->correct, counts->incorrect, counts->unproved, counts->errors);
  return counts->errors ? ALIVE_FAILED : STATUS_CORRECT;
}

/* A pipe can be read only once, so that is left to the worker. Looking into a file saves loading the passes. */
static bool holds_pair(const Options *options) {
  struct stat file;
  if (stat(options->operands.items[0], &file) != 0 || !S_ISREG(file.st_mode)) return false;
  Batch batch = {.options = options, .unit = &(Unit){.file = options->operands.items[0]}};
  bool found = unit_open_pair(&batch, NULL) || batch.items.count;
  batch_free(&batch);
  return found;
}

static const char *open_with_one_triple(Batch *batch, Outlet *outlet) {
  const char *error = unit_open_pair(batch, outlet);
  if (error || !batch->unit->target_file) return error;
  bool agree = is(ir_module_triple(batch->modules.items[0]), ir_module_triple(batch->modules.items[1]));
  return agree ? NULL : "Modules have different target triples";
}

Status alive_main(Arena *arena, int argc, char **argv) {
  Translation t = {.arena = arena};
  Options options;
  Status status = ALIVE_FAILED;
  if (!translate(&t, argc, argv) || !options_parse(arena, (int)t.argv.count, t.argv.items, &options))
    return ALIVE_FAILED;
  if (about(&options, &status)) return status;
  if (options.operands.count < 1 || options.operands.count > 2) {
    complain("usage: alive-tv [FLAGS] FIRST.ll [SECOND.ll]");
    return ALIVE_FAILED;
  }
  options.argv = argv;
  options.alive_tv = true;
  options.no_db |= !options.db;
  /* One file is its @src and @tgt if it has them, and otherwise goes through a pipeline. */
  if (options.operands.count == 2 || holds_pair(&options))
    options.passes = NULL;
  else if (!options.passes)
    options.o2 = true;
  Unit unit;
  if (!check_prepare_files(&options, &unit)) return ALIVE_BAD_INPUT;
  bool is_pair = unit.open == unit_open_pair;
  unit.open = is_pair ? open_with_one_triple : job_open_pair_or_file;
  AliveCounts counts = {0};
  status = check_units(&options, &unit, 1, is_pair, &(Style){&counts, print_record, print_summary});
  return status == STATUS_ERROR ? ALIVE_BAD_INPUT : counts.errors ? ALIVE_FAILED : STATUS_CORRECT;
}
