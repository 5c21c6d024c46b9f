/* The patch in the git repository around the current folder. */
#pragma once

#include "validator/options/options.h"

/* The .ll files that differ from where the branch left main, committed or not. If there are none, those of the last
 * commit. False if git cannot tell; it has said why. */
bool patch_find_tests(Arena *arena, Texts *tests);
