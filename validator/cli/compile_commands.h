/* The compilations that a command line or a compile_commands.json asks for. */
#pragma once

#include "validator/pipeline/clang.h"

typedef VEC(Compilation) Compilations;

bool is_source_file(const char *word); /* of C or C++, by its name */

/* Replaces each "@FILE" by the words in that file. `directory` may be NULL. False on failure; it has said so. */
bool expand_response_files(Arena *arena, const char *directory, Words *words);

/* Adds the entries for C and C++, each with `user_flags` after its own. Their `clang` is left to the caller: an entry's
 * compiler is never run. False if the file cannot be used; it has said so. */
bool compile_commands_read(Arena *arena, const char *path, Words user_flags, Compilations *compilations);
