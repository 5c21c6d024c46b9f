/* The command line. */
#pragma once

#include "validator/options/options.h"

extern const Command command_table[];

#define COMMAND(name, run, groups, fewest, most, foreign, usage, help) Status run(Options *options);
#include "validator/options/commands.def"
#undef COMMAND

/* Those that give false have said why on standard error. */
bool options_parse(Arena *arena, int argc, char **argv, Options *options);
bool options_prepare_checks(Options *options);
bool parse_number(const char *text, uint64_t most, uint64_t *number); /* decimal digits alone; it says nothing */
