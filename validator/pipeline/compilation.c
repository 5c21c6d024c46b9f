#include "validator/pipeline/compilation.h"

#include <string.h>

#include "ir/llvm/main_file.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/opt_command.h"

static double tool_seconds(const Batch *batch) { return optimizer_seconds(batch->options); }

static void note(Batch *batch, const char *text) {
  VEC_PUSH(&batch->arena, &batch->notes, arena_printf(&batch->arena, "%s: %s", batch->unit->file, text));
}

static Options *own_options(Batch *batch) {
  Options *options = arena_copy(&batch->arena, batch->options, sizeof(Options));
  batch->options = options;
  return options;
}

/* The level, as LLVM's pipelines spell it. */
static const char *level_of(const ClangCommand *command) {
  const char *flag = clang_flag(command, "-O");
  if (!flag) return "O0";
  if (strcmp(flag, "-O") == 0 || strcmp(flag, "-Og") == 0) return "O1";
  return strlen(flag) == strlen("-O2") && strchr("012sz", flag[2]) ? flag + 1 : "O3";
}

static const char *instrumentation_in(Arena *arena, const ClangCommand *command, const char *passes) {
  const char *flag = clang_flag(command, "-finstrument-function");
  if (!flag && !passes) flag = clang_flag(command, "-fsanitize");
  if (flag) return arena_printf(arena, "it has %s, which instruments the code", flag);
  return passes ? opt_pipeline_obstacle(arena, passes, FROM_THE_USER) : NULL;
}

/* Whether clang runs the same passes with nothing but the level and the target. */
static bool is_plain_pipeline(Batch *batch, const ClangCommand *command, const char *passes) {
  Arena *arena = &batch->arena;
  Compilation plain = {.clang = ((const Compilation *)batch->unit->data)->clang, .file = "-"};
  Words triples = clang_values(arena, command, "-triple");
  VEC_PUSH(arena, &plain.flags, arena_printf(arena, "--target=%s", triples.items[0]));
  VEC_PUSH(arena, &plain.flags, arena_printf(arena, "-%s", level_of(command)));
  VEC_PUSH(arena, &plain.flags, "-xc");
  VEC_PUSH(arena, &plain.flags, "-");
  ClangCommand plain_command;
  if (clang_plan(arena, &plain, tool_seconds(batch), &plain_command)) return false;
  const char *plain_passes = clang_pipeline(arena, &plain_command, tool_seconds(batch));
  return plain_passes && strcmp(plain_passes, passes) == 0;
}

/* With --passes or --opt, clang only makes the source. Gives what would be lost by that, or NULL. */
static const char *lost_without_clang(Batch *batch, const ClangCommand *command, const char *passes) {
  if (clang_flag(command, "-fpass-plugin="))
    return "-fpass-plugin has no effect with --passes or --opt; leave those out, or load the plugin with --opt-arg";
  if (batch->options->passes || !passes || is_plain_pipeline(batch, command, passes)) return NULL;
  return "its flags change clang's pipeline, which --opt would not follow; leave out --opt, or give --passes";
}

/* False if no function is left. It works as --func does, so a proof answers for the callees that it relies on. */
static bool keep_to_main_file(Batch *batch, IrModule *source) {
  Arena *arena = &batch->arena;
  Texts names = {0};
  uint32_t count, others = 0;
  const IrHandle *functions = ir_module_functions(source, &count);
  for (uint32_t i = 0; i < count; i++) {
    if (!batch_wants(batch, functions[i].name)) continue;
    if (ir_is_from_another_file(arena, functions[i]))
      others++;
    else
      VEC_PUSH(arena, &names, functions[i].name);
  }
  if (!others) return true;
  note(batch, arena_printf(arena, "left out %u function%s of other files", others, others == 1 ? "" : "s"));
  own_options(batch)->func = names;
  return names.count;
}

/* Our passes can repeat clang's only if they are told what clang tells its target. */
static IrPipeline pipeline_of(Batch *batch, const ClangCommand *command, const char *passes, bool is_clangs) {
  Arena *arena = &batch->arena;
  Words flags = clang_values(arena, command, "-mllvm"), models = clang_values(arena, command, "-mrelocation-model");
  if (is_clangs && models.count) VEC_PUSH(arena, &flags, arena_printf(arena, "-relocation-model=%s", models.items[0]));
  const char *name = batch->options->passes;
  return (IrPipeline){.passes = name ? name : arena_printf(arena, "default<%s>", level_of(command)),
                      .expansion = is_clangs ? passes : NULL,
                      .flags = flags.items,
                      .flag_count = flags.count};
}

static const char *open_planned(Batch *batch, Outlet *outlet, const ClangCommand *command) {
  Arena *arena = &batch->arena;
  const char *file = batch->unit->file;
  const char *const no_passes[] = {"-disable-llvm-passes", "-emit-llvm-uselists", NULL};
  ProcessResult ran = clang_run(arena, command, (ClangCall){.extra = no_passes, .seconds = tool_seconds(batch)});
  if (ran.end != PROCESS_EXITED || ran.status)
    return arena_printf(arena, "%s%s: clang could not compile it", ran.errors, file);

  bool is_clangs = !batch->options->opt && !batch->options->passes;
  const char *passes = clang_pipeline(arena, command, tool_seconds(batch));
  const char *error =
      is_clangs ? instrumentation_in(arena, command, passes) : lost_without_clang(batch, command, passes);
  if (error) return arena_printf(arena, "%s: cannot be checked: %s", file, error);

  IrInput input = {.name = file, .data = ran.output, .size = ran.length};
  IrModule *source = batch_parse(batch, &input, &error);
  if (!source) return error;
  if (batch->options->main_file_only && !keep_to_main_file(batch, source)) return NULL;
  if (is_clangs) {
    Options *options = own_options(batch);
    options->opt = command->words.items[0];
    options->clang_command = command;
  }
  error = job_open_parsed(batch, outlet, input, pipeline_of(batch, command, passes, is_clangs), source);
  return error ? arena_printf(arena, "%s: %s", file, error) : NULL;
}

const char *compilation_open(Batch *batch, Outlet *outlet) {
  Arena *arena = &batch->arena;
  ClangCommand *command = ARENA_NEW(arena, ClangCommand);
  outlet_step(outlet, NULL, 2 * tool_seconds(batch));
  const char *error = clang_plan(arena, batch->unit->data, tool_seconds(batch), command);
  if (error) return error;
  if (command->left_out) note(batch, arena_printf(arena, "left out %s, which clang lacks", command->left_out));
  if (command->makes_code) return open_planned(batch, outlet, command);
  note(batch, "skipped: its command makes no code");
  return NULL;
}
