/* Running LLVM's passes in this process. A pass may crash or hang, so do it in a process that may be lost. */
#pragma once

#include "ir/llvm/module.h"
#include "ir/llvm/passes/pipeline.h"
#include "support/vec.h"

/* Whether this program has the passes. Nothing else here may be called if it has not. */
bool ir_has_passes(void);

/* Named in a pipeline, instcombine ends the process if a second round would change anything. That is a check for LLVM's
 * own tests, and the result is the same without it. */
IrPipeline ir_pipeline_without_fixpoint_check(Arena *arena, IrPipeline pipeline);

typedef struct {
  IrInput input; /* it must parse */
  IrPipeline pipeline;
  void *context;
  void (*starting)(void *context, const char *pass); /* may be NULL */
} IrPassRun;

typedef struct {
  IrModule *module; /* NULL on failure */
  const char *error;
  const char *breaker;  /* the pass that left invalid IR, if that is the failure */
  bool interprocedural; /* some pass worked on more than one function */
} IrPassResult;

IrPassResult ir_run_passes(Arena *arena, const IrPassRun *run);

/* A module with at least one function and all that the pass could see of the rest. */
typedef struct {
  void *llvm; /* the module, in the context of its trace; or else */
  const char *text;
  bool shared;    /* it is the whole module, and serves the steps of many functions */
  bool is_listed; /* some step has it */
  bool is_verified;
  IrModule *module; /* for the reader to use */
} IrSnapshot;

/* NULL if the IR is invalid. The caller frees the result, before the trace's `context`. */
IrModule *ir_snapshot_open(Arena *arena, IrSnapshot *snapshot);

typedef struct {
  const char *function, *pass;
  bool interprocedural;
  IrSnapshot *before, *after; /* `before` is NULL, or lacks the function, where it is first seen */
} IrStep;
typedef VEC(IrStep) IrSteps;

typedef struct {
  IrSteps steps;
  IrModule *context; /* freeing it frees the snapshots; NULL if the input does not parse */
} IrTrace;

/* Each change that a pass made to a function that it ran on, in order. With `only`, just that function's, and with
 * their debug information; without, snapshots may lack the bodies of distant callees. A pass may also change the
 * callers of its function, or what a function refers to; that is not listed. */
IrTrace ir_trace_passes(Arena *arena, const IrPassRun *run, const char *only);
