/* opt's command line. */
#pragma once

#include "ir/llvm/passes/pipeline.h"
#include "validator/pipeline/shell_split.h"

typedef enum {
  FROM_A_FILE,   /* a test or a store: only options that do nothing but tune the passes are taken */
  FROM_THE_USER, /* who runs it anyway, so it may load plugins and read files */
} OptOrigin;

typedef struct {
  IrPipeline pipeline;         /* its `passes` is NULL if the command names none */
  const char *triple, *layout; /* or NULL */
  const char *input, *output;  /* the files, or NULL */
  const char *obstacle;        /* why it is not to be run, such as "it has -load, which loads code"; or NULL */
} OptCommand;

/* The first word is the program. Options that only choose what opt prints or writes are left out. */
OptCommand opt_command_parse(Arena *arena, Words words, OptOrigin origin);

/* The options that give this pipeline, added to `words`. */
void opt_command_add_pipeline(Arena *arena, Words *words, const IrPipeline *pipeline);

/* Why the pipeline is not to be checked, or NULL: a pass in it uses files, or instruments the code. */
const char *opt_pipeline_obstacle(Arena *arena, const char *passes, OptOrigin origin);

/* Whether opt turns the option into attributes of each function, before any pass runs. */
bool opt_option_sets_attributes(const char *option);

/* The pipeline of a failure's "command", which is opt's or clang's, as options of opt. Those that only set attributes
 * are left out, since the failure's IR has them. `passes` is NULL if the command does not say. */
IrPipeline opt_pipeline_of_failure(Arena *arena, const char *command, OptOrigin origin);
