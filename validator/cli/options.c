#include "validator/cli/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "smt/solver/solvers.h"
#include "support/hash.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/options/settings.h"
#include "validator/pipeline/optimizer.h"
#include "validator/regions/cache.h"
#include "validator/work/confirm.h"

enum { MAX_COUNT = 1000000, MAX_SECONDS = 10000000, FIRST_OPTION_CODE = 256 };

#define IN(group) (1U << GROUP_##group)
#define CHECKING (IN(COMMON) | IN(CHECK) | IN(OUTPUT) | IN(STORE) | IN(RECORD) | IN(LABEL) | IN(DEBUG))
const Command command_table[] = {
#define COMMAND(name, run, groups, fewest, most, foreign, usage, help)                                                 \
  {name, run, (groups) | IN(ABOUT), fewest, most, foreign, usage, help},
#include "validator/options/commands.def"
#undef COMMAND
    {0}};

bool parse_number(const char *text, uint64_t most, uint64_t *number) {
  *number = strtoull(text, NULL, 10);
  return *text && !text[strspn(text, "0123456789")] && *number <= most;
}

static bool refuse(const OptionInfo *option, const char *wanted, const char *text) {
  complain("--%s takes %s, not '%s'", option->name, wanted, text);
  return false;
}

static bool parse_choice(const OptionInfo *option, const char *text, uint32_t *index) {
  *index = 0;
  for (const char *choice = option->value; *choice; ++*index) {
    size_t length = strcspn(choice, "|");
    if (length == strlen(text) && strncmp(choice, text, length) == 0) return true;
    choice += length + (choice[length] == '|');
  }
  return refuse(option, option->value, text);
}

static bool set(Options *options, const OptionInfo *option, const char *text) {
  void *field = (char *)options + option->offset;
  uint64_t count = 0;
  char *end = NULL;
  switch (option->kind) {
  case OPTION_FLAG: *(bool *)field = true; break;
  case OPTION_TEXT: *(const char **)field = text; return *text || refuse(option, option->value, text);
  case OPTION_LIST: VEC_PUSH(options->arena, (Texts *)field, text); break;
  case OPTION_CHOICE: return parse_choice(option, text, field);
  case OPTION_COUNT:
    if (!parse_number(text, MAX_COUNT, &count) || !count) return refuse(option, "a number from 1 to 1000000", text);
    *(uint32_t *)field = (uint32_t)count;
    break;
  case OPTION_SECONDS: {
    double seconds = *(double *)field = strtod(text, &end);
    return (!*end && seconds > 0 && seconds <= MAX_SECONDS) || refuse(option, "seconds above 0, up to 10000000", text);
  }
  }
  return true;
}

static const Command *find_command(const char *name) {
  for (const Command *command = command_table + 1; command->name; command++)
    if (strcmp(command->name, name) == 0) return command;
  return NULL;
}

/* Only "--name" and "--name=value" count here: with one dash, or cut short, it could be another program's. */
static bool is_own_option(const Command *command, const char *argument) {
  if (strncmp(argument, "--", 2) != 0) return false;
  size_t length = strcspn(argument + 2, "=");
  for (const OptionInfo *option = option_table; option->name; option++)
    if (strlen(option->name) == length && strncmp(option->name, argument + 2, length) == 0)
      return command->groups >> option->group & 1;
  return false;
}

static int code_of(const char *name) {
  int index = 0;
  while (strcmp(option_table[index].name, name) != 0)
    index++;
  return FIRST_OPTION_CODE + index;
}

static bool read_arguments(Options *options, int argc, char **argv, bool *given) {
  struct option table[COUNT_OF(option_table)] = {0};
  for (int i = 0; option_table[i].name; i++)
    table[i] = (struct option){option_table[i].name, option_table[i].kind != OPTION_FLAG, NULL, FIRST_OPTION_CODE + i};
  optind = 0;
  while (true) {
    while (options->command && options->command->foreign_options && optind < argc &&
           !is_own_option(options->command, argv[optind]))
      VEC_PUSH(options->arena, &options->operands, argv[optind++]);
    int code = getopt_long_only(argc, argv, "-:hj:", table, NULL);
    if (code == -1) break;
    if (code == 'h' || code == 'j') code = code_of(code == 'h' ? "help" : "jobs");
    if (code == 1) {
      const Command *named = options->command ? NULL : find_command(optarg);
      if (!options->command) options->command = named ? named : command_table;
      if (!named) VEC_PUSH(options->arena, &options->operands, optarg);
    } else if (code < FIRST_OPTION_CODE) {
      const char *fault = code == ':'                   ? "needs a value"
                          : optopt >= FIRST_OPTION_CODE ? "takes no value"
                                                        : "is not an option";
      complain("'%s' %s; see --help-all", argv[optind - 1], fault);
      return false;
    } else {
      given[code - FIRST_OPTION_CODE] = true;
      if (!set(options, &option_table[code - FIRST_OPTION_CODE], optarg)) return false;
    }
  }
  while (optind < argc)
    VEC_PUSH(options->arena, &options->operands, argv[optind++]);
  return true;
}

static const char *first_bytes(Arena *arena, const char *path) {
  enum { WANTED = 16 };
  char *start = arena_alloc(arena, WANTED);
  struct stat status;
  FILE *file = path && stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
  if (!file) return "";
  (void)!fread(start, 1, WANTED - 1, file);
  fclose(file);
  return start;
}

/* A slip, such as the missing value in `--junit a.ll b.ll`, must not cost an input or a store. */
static bool would_destroy_data(const Options *options) {
  if (!strchr("<", *first_bytes(options->arena, options->junit)))
    complain("--junit would overwrite %s, which is not XML", options->junit);
  else if (strcmp(first_bytes(options->arena, options->output), "SQLite format 3") == 0)
    complain("-o would overwrite %s, which is a database", options->output);
  else
    return false;
  return true;
}

bool options_parse(Arena *arena, int argc, char **argv, Options *options) {
  *options = (Options){.arena = arena, .argv = argv};
  for (const OptionInfo *option = option_table; option->name; option++)
    if (option->initial) set(options, option, option->initial);
  bool given[COUNT_OF(option_table)] = {0};
  if (!read_arguments(options, argc, argv, given)) return false;
  if (!options->command) options->command = command_table;
  for (const OptionInfo *option = option_table; option->name; option++) {
    if (!given[option - option_table] || options->command->groups >> option->group & 1) continue;
    complain("--%s does not apply to %s", option->name, *options->command->name ? options->command->name : "a check");
    return false;
  }
  const char *from_environment = getenv("IRVALIDATE_DB");
  if (!options->db && from_environment && *from_environment) options->db = from_environment;
  return !would_destroy_data(options);
}

static bool disable_stages(Options *options, const char *list) {
  char *rest = arena_strdup(options->arena, list);
  while (rest) {
    const char *name = strsep(&rest, ",");
    if (strcmp(name, "sweep") == 0) name = "align"; /* the usual name for what that stage does */
    uint32_t stage = 0;
    while (stage < STAGE_COUNT && strcmp(stage_names[stage], name) != 0)
      stage++;
    if (stage == STAGE_COUNT) {
      complain("'%s' is not a stage; --help-all lists them", name);
      return false;
    }
    options->check.decide.disabled |= 1U << stage;
  }
  return true;
}

static bool make_folder(Arena *arena, const char *folder) {
  if (!folder ||
      ((mkdir(folder, 0777) == 0 || errno == EEXIST) && access(arena_printf(arena, "%s/", folder), W_OK) == 0))
    return true;
  complain("%s: %s", folder, strerror(errno));
  return false;
}

/* Each build confirms another sample. */
static ConfirmBudget *new_confirm_budget(const Options *options) {
  if (options->no_confirm || options->paranoid || options->command->run == command_reduce) return NULL;
  if (options->command->run == command_check && !optimizer_pipeline(options) && !options->run_lines)
    return confirm_budget_new(CONFIRM_EACH, 0);
  return confirm_budget_new(CONFIRM_SAMPLE, hash_text(settings_build_id(options->arena)));
}

bool options_prepare_checks(Options *options) {
  if (options->paranoid && options->no_confirm) {
    complain("--paranoid needs every proof confirmed; leave out --no-confirm");
    return false;
  }
  options->confirm_budget = new_confirm_budget(options);
  const char *error = NULL;
  options->check = (CheckOptions){
      .method = (Method)options->method,
      .timeout = options->timeout,
      .unroll = options->unroll,
      .langref = options->langref,
      .no_undef_inputs = options->no_undef_inputs,
      .no_poison_inputs = options->no_poison_inputs,
      .exact_copies = options->exact_copies,
      .uninit_poison = options->uninit == 1,
      .explain = options->verbose,
      .cache = ARENA_NEW(options->arena, QueryCache),
      .decide = {.solvers = solvers_new(options->arena, options->solver, &error),
                 .paranoid = options->paranoid,
                 .dump_dir = options->dump_smt},
  };
  if (!options->check.decide.solvers) {
    complain("%s", error);
    return false;
  }
  VEC_EACH (list, &options->disable_stage)
    if (!disable_stages(options, *list)) return false;
  if (!make_folder(options->arena, options->dump_smt) || !make_folder(options->arena, options->dump_steps))
    return false;
  const char *missing = solvers_missing(options->check.decide.solvers);
  if (missing) complain("warning: %s", missing);
  return true;
}
