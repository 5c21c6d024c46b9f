/* A module on its way through a pipeline. It lives in its batch's arena. */
#pragma once

#include "support/map.h"
#include "validator/pipeline/optimizer.h"
#include "validator/work/unit.h"

typedef struct {
  IrPassRun run;
  IrModule *source, *target;
  bool interprocedural;
  bool single;                   /* the pipeline is one pass, so its ends are its only step */
  bool tolerates_departures;     /* as in departures.h; otherwise they are `incorrect` */
  const char *salt, *steps_salt; /* of its items */

  Outlet *outlet; /* of the request in hand */
  double pass_seconds;
  const char *opt_pass_names; /* NULL until they are needed */
  bool traced;
  IrSteps steps;       /* of every function, once `traced` */
  Map steps_by_name;   /* lists of those, by the hash of the function's name */
  Map memos;           /* of the steps; see memo.c */
  Map premises;        /* that have been checked; see premises.c */
  Map whole_snapshots; /* the serials of those that hide no use of a symbol; see premises.c */
} PipelineJob;

/* Runs the pipeline and gives the batch an item for each function and each damaged symbol. As Unit.open. */
const char *job_open(Batch *batch, Outlet *outlet, IrInput input, IrPipeline pipeline);
/* The same, where `source` is the input, parsed into the batch. An error is then the pipeline's. */
const char *job_open_parsed(Batch *batch, Outlet *outlet, IrInput input, IrPipeline pipeline, IrModule *source);

/* For Unit.open: the file, through the pipeline of the options. The unit's `data` is its IrInput. */
const char *job_open_file(Batch *batch, Outlet *outlet);
/* The same, except that a file with @src and @tgt is that pair. Without `data`, the file is read here. */
const char *job_open_pair_or_file(Batch *batch, Outlet *outlet);

/* Whether the options' pipeline is a valid one. If not, it has said so. */
bool job_try_pipeline(const Options *options);

/* own_passes.c: once the job has its target. It may give the batch options without `opt`. */
void job_prefer_own_passes(Batch *batch, PipelineJob *job);

/* function.c: for Item.check. The item's data is the PipelineJob, and either of its handles may be zero. */
void job_check_function(Arena *arena, Batch *batch, const Item *item, Outlet *outlet);
