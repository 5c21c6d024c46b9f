#include "validator/pipeline/run_line.h"

#include <string.h>

#include "support/hash.h"
#include "support/map.h"
#include "validator/pipeline/lit_script.h"

/* What a pipe or a file holds. */
typedef struct {
  const RunStage *maker; /* NULL for the test itself */
  const char *obstacle;  /* why we cannot make it, or NULL */
} IrFlow;

typedef struct {
  Arena *arena;
  RunLines lines;
  Map files;  /* IrFlow, by the hash of a name such as "%t.bc" */
  Map stages; /* by the hash of all that they depend on */

  /* Of the line in hand. */
  uint32_t number;
  bool has_stage;
  const char *idle_reason;
} RunLineReader;

static bool is(const char *a, const char *b) { return strcmp(a, b) == 0; }

static bool is_file(const char *name) { return name && !is(name, "-"); }

static IrFlow made_by(Arena *arena, const char *tool) {
  return (IrFlow){.obstacle = arena_printf(arena, "its input comes from %s", tool)};
}

/* `operand` is the file that the command names, or NULL. */
static IrFlow input_of(RunLineReader *r, const ShellCommand *command, const char *operand, IrFlow pipe) {
  const char *name = is_file(operand) ? operand : command->input;
  if (!name) return command->piped ? pipe : (IrFlow){.obstacle = "it has no input"};
  if (is(name, "%s") || is(name, "%/s")) return (IrFlow){0};
  const IrFlow *file = map_get_pointer(&r->files, hash_text(name));
  return file ? *file : (IrFlow){.obstacle = "its input is another file than the test"};
}

static void write_file(RunLineReader *r, const char *name, IrFlow flow) {
  if (is_file(name)) map_put_pointer(r->arena, &r->files, hash_text(name), arena_copy(r->arena, &flow, sizeof flow));
}

static uint64_t hash_of_stage(Arena *arena, const RunStage *stage) {
  const OptCommand *command = &stage->command;
  Words words = {0};
  VEC_PUSH(arena, &words, command->triple ? command->triple : "");
  VEC_PUSH(arena, &words, command->layout ? arena_printf(arena, "=%s", command->layout) : "");
  if (command->obstacle)
    VEC_PUSH(arena, &words, arena_printf(arena, "%u %s", stage->line, command->obstacle));
  else
    opt_command_add_pipeline(arena, &words, &command->pipeline);
  return hash_add(hash_text(shell_join(arena, words)), (uintptr_t)stage->feeder);
}

/* Gives the earlier stage if there is one just like it. */
static const RunStage *add_stage(RunLineReader *r, OptCommand command, const RunStage *feeder) {
  RunStage stage = {r->number, command, feeder};
  r->has_stage = true;
  uint64_t hash = hash_of_stage(r->arena, &stage);
  const RunStage *kept = map_get_pointer(&r->stages, hash);
  if (kept) return kept;
  kept = arena_copy(r->arena, &stage, sizeof stage);
  map_put_pointer(r->arena, &r->stages, hash, kept);
  VEC_PUSH(r->arena, &r->lines.stages, kept);
  return kept;
}

static IrFlow follow_opt(RunLineReader *r, OptCommand opt, IrFlow input) {
  if (!opt.obstacle && !opt.pipeline.passes) {
    r->idle_reason = "its opt runs no pass";
    return opt.triple || opt.layout || opt.pipeline.flag_count ? made_by(r->arena, "an opt without passes") : input;
  }
  if (!opt.obstacle) opt.obstacle = input.obstacle;
  const RunStage *stage = add_stage(r, opt, input.maker);
  return opt.obstacle ? made_by(r->arena, "a command that is skipped") : (IrFlow){.maker = stage};
}

static Words without_environment(Words words) {
  if (!is(words.items[0], "env")) return words;
  do {
    words.items++;
    words.count--;
  } while (words.count > 1 && strchr(words.items[0], '='));
  return words;
}

static bool keeps_the_module(const char *tool) {
  return is(tool, "cat") || is(tool, "llvm-as") || is(tool, "llvm-dis");
}

/* Gives what the command writes. The operands of other tools are found in the same way as opt's. */
static IrFlow follow_command(RunLineReader *r, const ShellCommand *command, IrFlow pipe) {
  Words words = command->words.count > 1 ? without_environment(command->words) : command->words;
  const char *tool = basename(words.items[0]);
  OptCommand call = opt_command_parse(r->arena, words, FROM_A_FILE);
  IrFlow input = input_of(r, command, call.input, pipe), output = made_by(r->arena, tool);
  if (is(tool, "opt"))
    output = follow_opt(r, call, input);
  else if (keeps_the_module(tool) && !call.obstacle)
    output = input;
  else if (!r->idle_reason)
    r->idle_reason = is(tool, "not") ? "it is expected to fail" : arena_printf(r->arena, "it runs %s, not opt", tool);
  write_file(r, is_file(call.output) ? call.output : command->output, output);
  return output;
}

static void follow_line(RunLineReader *r, const LitLine *line) {
  r->number = line->number;
  r->has_stage = false;
  r->idle_reason = NULL;
  uint32_t stages_before = r->lines.stages.count;
  if (!line->texts.count) add_stage(r, (OptCommand){.obstacle = "it grows too large with its substitutions"}, NULL);
  VEC_EACH (text, &line->texts) {
    ShellCommands commands = shell_commands(r->arena, *text);
    IrFlow pipe = {.obstacle = "it has no input"};
    VEC_EACH (command, &commands)
      pipe = follow_command(r, command, pipe);
  }
  r->lines.count++;
  if (r->has_stage)
    r->lines.repeats += r->lines.stages.count == stages_before;
  else
    VEC_PUSH(r->arena, &r->lines.idle, (IdleLine){line->number, r->idle_reason ? r->idle_reason : "it runs no opt"});
}

RunLines run_lines_read(Arena *arena, const char *test) {
  RunLineReader reader = {.arena = arena};
  LitScript script = lit_script_read(arena, test);
  VEC_EACH (line, &script)
    follow_line(&reader, line);
  return reader.lines;
}
