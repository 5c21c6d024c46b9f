#include "validator/options/options.h"

#include <stddef.h>
#include <string.h>

const OptionInfo option_table[] = {
#define OPTION(field, name, kind, group, value, initial, help)                                                         \
  {name, OPTION_##kind, GROUP_##group, value, initial, help, offsetof(Options, field)},
#include "validator/options/options.def"
#undef OPTION
    {0}};

const char *const stage_names[STAGE_COUNT] = {
#define STAGE(id, name, help) name,
#include "smt/stages.def"
#undef STAGE
};

const char *option_spelling(Arena *arena, const OptionInfo *option) {
  bool is_long = strlen(option->name) > 1 && option->name[0] != 'O';
  const char *value = option->value ? arena_printf(arena, "%c%s", is_long ? '=' : ' ', option->value) : "";
  return arena_printf(arena, "%s%s%s", is_long ? "--" : "-", option->name, value);
}
