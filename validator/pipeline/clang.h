/* A compilation by clang. Its driver says what the flags come to, and the compiler says what pipeline it runs. */
#pragma once

#include "smt/solver/process.h"
#include "validator/pipeline/shell_split.h"

typedef struct {
  const char *clang;     /* an absolute path */
  const char *directory; /* where it runs; NULL for ours */
  const char *file;
  Words flags; /* with the file */
  /* The first so many flags were written for another compiler, such as gcc. Those that clang lacks are left out. */
  uint32_t foreign_flags;
} Compilation;

/* The compiler proper, "clang -cc1 ...". It writes IR to standard output, and no file. */
typedef struct ClangCommand {
  Words words; /* without the input */
  const char *language, *source;
  const char *directory;
  const char *driver_line; /* the flags as the user knows them, for reports */
  const char *left_out;    /* the foreign flags that clang lacks, or NULL */
  bool makes_code;         /* false for a precompiled header */
} ClangCommand;

/* Gives NULL, or why the compilation cannot be done. */
const char *clang_plan(Arena *arena, const Compilation *compilation, double seconds, ClangCommand *command);

/* The last word that starts with `prefix`, or NULL. */
const char *clang_flag(const ClangCommand *command, const char *prefix);
/* The words that follow each `flag`. */
Words clang_values(Arena *arena, const ClangCommand *command, const char *flag);

typedef struct {
  const char *const *extra; /* flags for the compiler proper; they end with NULL */
  const char *language;     /* of `input`; NULL to compile the source file */
  const char *input;
  size_t input_size;
  double seconds;
} ClangCall;
ProcessResult clang_run(Arena *arena, const ClangCommand *command, ClangCall call);

/* The passes that it runs, in opt's syntax. NULL if it does not say, as before clang 17. */
const char *clang_pipeline(Arena *arena, const ClangCommand *command, double seconds);
