#include "validator/cli/about.h"

#include <string.h>

#include "ir/sem/intrinsics/intrinsics.h"
#include "smt/solver/solvers.h"

enum { FIRST_COLUMN = 27 };

const char *option_spelling(Arena *arena, const OptionInfo *option) {
  bool is_long = strlen(option->name) > 1 && option->name[0] != 'O';
  const char *value = option->value ? arena_printf(arena, "%c%s", is_long ? '=' : ' ', option->value) : "";
  return arena_printf(arena, "%s%s%s", is_long ? "--" : "-", option->name, value);
}

const char *option_description(Arena *arena, const OptionInfo *option) {
  return option->initial ? arena_printf(arena, "%s (default: %s)", option->help, option->initial) : option->help;
}

const char *option_heading(const OptionInfo *option) {
  static const char *const headings[] = {
#define GROUP(id, heading) heading,
#include "validator/cli/groups.def"
#undef GROUP
  };
  return headings[option->group];
}

static void print_row(const char *left, const char *right) {
  if (strlen(left) > FIRST_COLUMN)
    printf("  %s\n  %*s %s\n", left, FIRST_COLUMN, "", right);
  else
    printf("  %-*s %s\n", FIRST_COLUMN, left, right);
}

static void print_options(Arena *arena, uint32_t groups, bool with_headings) {
  const char *heading = "";
  for (uint32_t group = 0; group < GROUP_COUNT; group++) {
    for (const OptionInfo *option = option_table; option->name; option++) {
      if (option->group != group || !(groups >> group & 1)) continue;
      if (with_headings && strcmp(heading, option_heading(option)) != 0) {
        heading = option_heading(option);
        printf("\n%s:\n", heading);
      }
      print_row(option_spelling(arena, option), option_description(arena, option));
    }
  }
}

void about_usage(FILE *out, const Command *command) {
  fprintf(out, "usage: irvalidate %s%s[OPTION]... %s\n", command->name, *command->name ? " " : "", command->usage);
}

static void print_commands(Arena *arena) {
  puts("usage: irvalidate [COMMAND] [OPTION]... OPERAND...\n"
       "Proves that LLVM IR after an optimisation refines the IR before it.\n");
  for (const Command *command = command_table; command->name; command++)
    print_row(arena_printf(arena, "%s%s%s", command->name, *command->name ? " " : "", command->usage), command->help);
}

static void print_summary(Arena *arena) {
  print_commands(arena);
  putchar('\n');
  print_options(arena, 1U << GROUP_COMMON, false);
  print_row("--json, --db=FILE, ...", "--help-all lists every option");
  puts("\nExamples:\n"
       "  opt -passes=instcombine -S before.ll | irvalidate before.ll -\n"
       "  irvalidate sweep --label=nightly corpus && irvalidate report -o nightly.html\n"
       "Exit status: 0 correct, 1 incorrect, 2 wrong call or input, 3 undecided.");
}

static void print_everything(Arena *arena) {
  print_commands(arena);
  print_options(arena, UINT32_MAX, true);
  puts("\nStages:");
#define STAGE(id, name, help) print_row(name, help);
#include "smt/stages.def"
#undef STAGE
}

static void list_intrinsics(void) {
  for (const IntrinsicFamily *family = intrinsic_families; family->name; family++)
    for (const Intrinsic *intrinsic = family->intrinsics; intrinsic->name; intrinsic++)
      printf("%s\t%s\t%s\n", intrinsic->name, family->name, intrinsic->approximate ? "approximate" : "exact");
}

bool about(Options *options, Status *status) {
  *status = STATUS_CORRECT;
  if (options->help_all) {
    print_everything(options->arena);
  } else if (options->help && !*options->command->name) {
    print_summary(options->arena);
  } else if (options->help) {
    about_usage(stdout, options->command);
    puts(options->command->help);
    print_options(options->arena, options->command->groups & ~(1U << GROUP_ABOUT), true);
  } else if (options->list_intrinsics) {
    list_intrinsics();
  } else if (!options->version) {
    return false;
  } else if (options_prepare_checks(options)) {
    printf("irvalidate %s\nLLVM %s\nsolvers: %s\n", IRVALIDATE_VERSION, ir_llvm_version(),
           solvers_versions(options->check.decide.solvers));
  } else {
    *status = STATUS_ERROR;
  }
  return true;
}
