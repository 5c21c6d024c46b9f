/* --run-lines: each call of opt in a test is a unit of its own, and every RUN line is accounted for. */
#pragma once

#include "ir/llvm/passes/passes.h"
#include "support/json.h"
#include "support/map.h"
#include "validator/work/unit.h"

typedef struct {
  uint64_t lines, repeats, skipped;
  uint64_t files_without; /* that have no RUN line */
  Map skipped_lines;      /* by file and line, since a line may have several units */
} RunLineCounts;

/* Replaces each unit of a single file by those of its RUN lines. A file whose lines run no pass is checked as @src and
 * @tgt, if it has them. Lines that run no pass are named on standard error. */
Units run_units_expand(const Options *options, Units units, RunLineCounts *counts);

/* A call of opt that cannot be checked has one record, which is `unsupported` and has no function. */
void run_units_count(Arena *arena, RunLineCounts *counts, const json_t *record);
void run_units_print_counts(const RunLineCounts *counts); /* on standard error */

/* The input and the pipeline of such a unit, or of a file that goes through the options' pipeline. Gives why it has
 * none, or NULL. */
const char *run_unit_load(Batch *batch, Outlet *outlet, const Unit *unit, IrPassRun *run);

/* For Unit.open: sends that record. */
const char *run_unit_skip(Batch *batch, Outlet *outlet, const char *obstacle);
