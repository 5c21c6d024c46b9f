/* Running a pipeline over a module: with the LLVM that we are built with, or with the user's --opt. */
#pragma once

#include "ir/llvm/passes/passes.h"
#include "validator/options/options.h"
#include "validator/pipeline/shell_split.h"

enum { TOOL_SECONDS = 120 };

/* How long one pass, or one run of opt or clang, may take: --timeout, and as a rule TOOL_SECONDS more. */
double optimizer_seconds(const Options *options);

/* --passes, or what -O2 and its kin stand for; NULL if there is neither. */
const char *optimizer_pipeline(const Options *options);

bool optimizer_is_standard(const char *passes); /* it is default<O2> or the like; `passes` may be NULL */

/* Makes sure that passes can be run. It may start the whole command again as the twin program that has
 * them, so call it before standard input is read. False if they cannot; it has said so. */
bool optimizer_prepare(Options *options);

typedef struct {
  IrModule *module; /* NULL on failure; the caller frees it */
  const char *error;
  bool lost; /* the error is a verdict's reason, such as a crash, and no fault of the user's */
  bool crashed;
  const char *pass; /* that it happened in, or NULL */
  bool interprocedural;
  const char *text;     /* what the user's opt printed, or NULL */
  uint64_t output_hash; /* of that */
} Optimized;

Optimized optimizer_run(Arena *arena, const Options *options, const IrPassRun *run);

/* The command that runs the pipeline, as a shell takes it. opt's lacks the input file. */
const char *optimizer_command(Arena *arena, const Options *options, const IrPassRun *run);

/* opt.c */
Words opt_arguments(Arena *arena, const Options *options, const IrPassRun *run);
Optimized opt_run(Arena *arena, const Options *options, const IrPassRun *run);
const char *opt_pass_names(Arena *arena, const Options *options, const IrPassRun *run);
/* The steps that changed `function`, from the dumps of the user's opt. */
IrSteps opt_trace(Arena *arena, const Options *options, const IrPassRun *run, const char *pass_names,
                  const char *function);
