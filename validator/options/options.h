/* What the user asked for. validator/cli/ fills it in. */
#pragma once

#include "support/vec.h"
#include "validator/validate.h"

#define IRVALIDATE_VERSION "1.0.0"

typedef enum { STATUS_CORRECT, STATUS_INCORRECT, STATUS_ERROR, STATUS_UNDECIDED } Status;

typedef VEC(const char *) Texts;

/* The type of an option's field, by its kind. One that was not given and has no default is zero. */
typedef bool OptionFLAG;
typedef const char *OptionTEXT;
typedef Texts OptionLIST;
typedef uint32_t OptionCOUNT; /* at least 1 */
typedef uint32_t OptionCHOICE;
typedef double OptionSECONDS;

typedef struct Command Command;

typedef struct {
#define OPTION(field, name, kind, group, value, initial, help) Option##kind field;
#include "validator/options/options.def"
#undef OPTION
  Arena *arena; /* lives as long as the program */
  const Command *command;
  char **argv; /* as the program was started */
  Texts operands;
  bool hurries_tools;                       /* opt and the passes get no time on top of --timeout, as in `reduce` */
  bool compiles;                            /* the IR comes from clang, as in `cc` */
  bool has_checked_callees;                 /* for a step, whose premises cover the callees that --func leaves out */
  const char *clang_path;                   /* in `cc` */
  const struct ClangCommand *clang_command; /* in a batch's own options: this runs the passes, and `opt` is its clang */
  /* Set by options_prepare_checks(). */
  CheckOptions check;
  struct ConfirmBudget *confirm_budget; /* NULL if no proof is to be confirmed, or with --paranoid each */
} Options;

typedef enum {
#define GROUP(id, heading) GROUP_##id,
#include "validator/options/groups.def"
#undef GROUP
  GROUP_COUNT
} OptionGroup;

typedef enum { OPTION_FLAG, OPTION_TEXT, OPTION_LIST, OPTION_COUNT, OPTION_CHOICE, OPTION_SECONDS } OptionKind;

typedef struct {
  const char *name; /* NULL ends the table */
  OptionKind kind;
  OptionGroup group;
  const char *value, *initial, *help;
  size_t offset;
} OptionInfo;

struct Command {
  const char *name; /* NULL ends the table */
  Status (*run)(Options *options);
  uint32_t groups; /* a bit for each OptionGroup */
  uint32_t fewest, most;
  bool foreign_options;
  const char *usage, *help;
};

enum {
#define OPTION(field, name, kind, group, value, initial, help) OPTION_ROW_##field,
#include "validator/options/options.def"
#undef OPTION
  OPTION_ROWS
};

extern const OptionInfo option_table[OPTION_ROWS + 1];
extern const char *const stage_names[STAGE_COUNT];

/* "--timeout=SECONDS", "-o FILE" */
const char *option_spelling(Arena *arena, const OptionInfo *option);
