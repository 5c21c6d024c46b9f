#include "validator/cli/about.h"

#include <string.h>

#include "ir/sem/intrinsics/intrinsics.h"
#include "smt/solver/solvers.h"

enum { FIRST_COLUMN = 24 };

const char about_examples[] = "  opt -passes=instcombine -S before.ll | irvalidate before.ll -\n"
                              "  irvalidate sweep --label=nightly corpus; irvalidate report -o nightly.html\n";

const char *command_spelling(Arena *arena, const Command *command) {
  return arena_printf(arena, "%s%s%s", command->name, *command->name ? " " : "", command->usage);
}

void about_each_option(Arena *arena, uint32_t groups, void (*heading)(const char *text),
                       void (*row)(const char *spelling, const char *description)) {
  static const char *const headings[] = {
#define GROUP(id, heading) heading,
#include "validator/options/groups.def"
#undef GROUP
  };
  const char *current = "";
  for (uint32_t group = 0; group < GROUP_COUNT; group++) {
    for (const OptionInfo *option = option_table; option->name; option++) {
      if (option->group != group || !(groups >> group & 1)) continue;
      if (heading && strcmp(current, headings[group]) != 0) heading(current = headings[group]);
      row(option_spelling(arena, option),
          option->initial ? arena_printf(arena, "%s (default: %s)", option->help, option->initial) : option->help);
    }
  }
}

static void print_heading(const char *text) { printf("\n%s:\n", text); }

static void print_row(const char *left, const char *right) {
  if (strlen(left) > FIRST_COLUMN)
    printf("  %s\n  %*s %s\n", left, FIRST_COLUMN, "", right);
  else
    printf("  %-*s %s\n", FIRST_COLUMN, left, right);
}

static void print_usage(FILE *out, const Command *command) {
  fprintf(out, "usage: irvalidate %s%s[OPTION]... %s\n", command->name, *command->name ? " " : "", command->usage);
}

Status about_wrong_call(const Command *command) {
  print_usage(stderr, command);
  fputs("'irvalidate --help' says more.\n", stderr);
  return STATUS_ERROR;
}

static void print_commands(Arena *arena) {
  puts("usage: irvalidate [COMMAND] [OPTION]... OPERAND...\n"
       "Proves that LLVM IR after an optimisation refines the IR before it.");
  for (const Command *command = command_table; command->name; command++)
    print_row(command_spelling(arena, command), command->help);
}

static void print_summary(Arena *arena) {
  print_commands(arena);
  puts("Options (--help-all lists them all):");
  about_each_option(arena, 1U << GROUP_COMMON, NULL, print_row);
  printf("Examples:\n%sExit status: 0 correct, 1 incorrect, 2 wrong call or input, 3 undecided.\n", about_examples);
}

static void print_everything(Arena *arena) {
  print_commands(arena);
  about_each_option(arena, UINT32_MAX, print_heading, print_row);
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
    print_usage(stdout, options->command);
    puts(options->command->help);
    about_each_option(options->arena, options->command->groups & ~(1U << GROUP_ABOUT), print_heading, print_row);
  } else if (options->list_intrinsics) {
    list_intrinsics();
  } else if (options->print_man_page) {
    about_man_page(options->arena);
  } else if (options->print_completion) {
    about_completion(options->arena);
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
