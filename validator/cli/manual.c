/* The man page and the completion for bash, which `make install` asks the program for. */
#include <string.h>

#include "validator/cli/about.h"

static void print_roff(const char *before, const char *text, const char *after) {
  printf("%s\\&", before);
  for (; *text; text++) {
    if (*text == '-' || *text == '\\')
      fputs(*text == '-' ? "\\-" : "\\e", stdout);
    else
      putchar(*text);
  }
  fputs(after, stdout);
}

static void print_entry(const char *term, const char *text) {
  print_roff(".TP\n\\fB", term, "\\fR\n");
  print_roff("", text, "\n");
}

static void print_subsection(const char *heading) { printf(".SS %s\n", heading); }

void about_man_page(Arena *arena) {
  puts(".TH IRVALIDATE 1 \"\" \"irvalidate " IRVALIDATE_VERSION "\"\n"
       ".SH NAME\nirvalidate \\- translation validation for LLVM IR\n"
       ".SH SYNOPSIS\n.B irvalidate\n[\\fICOMMAND\\fR] [\\fIOPTION\\fR]... \\fIOPERAND\\fR...\n"
       ".SH DESCRIPTION\nProves that each function after an optimisation refines the one before it, or gives an input\n"
       "on which it does not. Files are text or bitcode, and \\- is standard input.\n.SH COMMANDS");
  for (const Command *command = command_table; command->name; command++)
    print_entry(arena_printf(arena, "irvalidate %s", command_spelling(arena, command)), command->help);
  puts(".SH OPTIONS");
  about_each_option(arena, UINT32_MAX, print_subsection, print_entry);
  puts(".SH STAGES");
#define STAGE(id, name, help) print_entry(name, help);
#include "smt/stages.def"
#undef STAGE
  puts(".SH EXIT STATUS");
  print_entry("0", "Every function is correct: proved for every input and every number of iterations.");
  print_entry("1", "Some function is incorrect: a concrete input shows it, and was replayed.");
  print_entry("2", "A wrong call, unreadable input, or nothing to compare.");
  print_entry("3", "None is incorrect, and some function is bounded, unknown or unsupported.");
  puts(".SH ENVIRONMENT");
  print_entry("IRVALIDATE_DB", "The store, as if given by --db.");
  print_entry("NO_COLOR", "No colour on a terminal.");
  puts(".SH EXAMPLES\n.nf");
  print_roff("", about_examples, ".fi\n");
  puts(".SH SEE ALSO\n.BR opt (1),\n.BR sqlite3 (1),\nand the manual in share/doc/irvalidate under the prefix.");
}

static void print_command_case(Arena *arena, const Command *command) {
  printf("    %s) options='", *command->name ? command->name : "*");
  for (const OptionInfo *option = option_table; option->name; option++) {
    if (!(command->groups >> option->group & 1)) continue;
    const char *spelling = option_spelling(arena, option);
    size_t length = strcspn(spelling, "= ");
    printf("%.*s ", (int)(length + (spelling[length] == '=')), spelling);
  }
  puts("' ;;");
}

void about_completion(Arena *arena) {
  puts("_irvalidate() {\n"
       "  local word=${COMP_WORDS[COMP_CWORD]} option= options words=\n"
       "  if [[ $word == = ]]; then option=${COMP_WORDS[COMP_CWORD - 1]} word=\n"
       "  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
       "  case ${COMP_WORDS[1]} in");
  for (const Command *command = command_table + 1; command->name; command++)
    print_command_case(arena, command);
  print_command_case(arena, command_table);
  puts("  esac\n  case $option:$word:$COMP_CWORD:${COMP_WORDS[1]} in");
  for (const OptionInfo *option = option_table; option->name; option++)
    if (option->kind == OPTION_CHOICE) printf("    --%s:*) words='%s' ;;\n", option->name, option->value);
  fputs("    --disable-stage:*) words='", stdout);
  for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
    printf("%s ", stage_names[stage]);
  fputs("' ;;\n    :-*) words=$options ;;\n    :*:3:triage) words='new confirmed known false-alarm fixed' ;;\n"
        "    :*:1:*) words='",
        stdout);
  for (const Command *command = command_table + 1; command->name; command++)
    printf("%s ", command->name);
  puts("' ;;\n  esac\n"
       "  mapfile -t COMPREPLY < <(compgen -W \"${words//|/ }\" -- \"$word\")\n"
       "  if [[ $COMP_CWORD == 1 && $word != -* ]]; then\n"
       "    mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- \"$word\")\n"
       "    compopt -o filenames 2>/dev/null\n"
       "  fi\n"
       "  [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null\n"
       "  return 0\n"
       "}\ncomplete -o default -F _irvalidate irvalidate");
}
