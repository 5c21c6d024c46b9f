/* Running a pipeline over a module: with the LLVM that we are built with, or with the user's --opt. */
#pragma once

#include "ir/llvm/passes/passes.h"
#include "validator/options/options.h"

/* How long one pass, or one run of opt or clang, may take on top of --timeout. */
enum { TOOL_SECONDS = 120 };

/* --passes, or what -O2 and its kin stand for; NULL if there is neither. */
const char *optimizer_pipeline(const Options *options);

/* Makes sure that passes can be run. Without --opt, it may start the whole command again as the twin program that has
 * them, so call it before standard input is read. False if they cannot; it has said so. */
bool optimizer_prepare(Options *options);

typedef struct {
  IrModule *module; /* NULL on failure; the caller frees it */
  const char *error;
  bool lost; /* the error is a verdict's reason, such as a crash, and no fault of the user's */
  bool crashed;
  const char *pass; /* that it happened in, or NULL */
  bool interprocedural;
  uint64_t output_hash; /* of what the user's opt printed */
} Optimized;

Optimized optimizer_run(Arena *arena, const Options *options, const IrPassRun *run);

/* opt.c */
Optimized opt_run(Arena *arena, const Options *options, const IrPassRun *run);
const char *opt_pass_names(Arena *arena, const Options *options, const IrPassRun *run);
/* The steps that changed `function`, from the dumps of the user's opt. */
IrSteps opt_trace(Arena *arena, const Options *options, const IrPassRun *run, const char *pass_names,
                  const char *function);
