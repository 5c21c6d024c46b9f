/* The mode that stands in for Alive2's alive-tv: its flags, its lines and its exit status. */
#pragma once

#include "validator/cli/options.h"

/* By --alive-tv, or by the name that the program was started under. */
bool alive_is_wanted(int argc, char **argv);
Status alive_main(Arena *arena, int argc, char **argv);
