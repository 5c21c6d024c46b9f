/* What the program says about itself, all from the tables of options, commands, stages and intrinsics. */
#pragma once

#include <stdio.h>

#include "validator/cli/options.h"

/* Answers --help and its kin. False if none of them was given. */
bool about(Options *options, Status *status);
void about_usage(FILE *out, const Command *command);

/* "--timeout=SECONDS", "-o FILE" */
const char *option_spelling(Arena *arena, const OptionInfo *option);
const char *option_description(Arena *arena, const OptionInfo *option);
const char *option_heading(const OptionInfo *option);
