/* What the program says about itself, all from the tables of options, commands, stages and intrinsics. */
#pragma once

#include <stdio.h>

#include "validator/cli/options.h"

/* Answers --help and its kin. False if none of them was given. */
bool about(Options *options, Status *status);
Status about_wrong_call(const Command *command); /* prints its usage, and gives STATUS_ERROR */

/* "triage ID STATUS [NOTE]" */
const char *command_spelling(Arena *arena, const Command *command);
/* The options of those groups, in order. `heading` may be NULL. */
void about_each_option(Arena *arena, uint32_t groups, void (*heading)(const char *text),
                       void (*row)(const char *spelling, const char *description));
extern const char about_examples[];

void about_man_page(Arena *arena);
void about_completion(Arena *arena);
