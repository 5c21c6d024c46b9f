/* Many mutants through the passes at once. */
#include <string.h>

#include "support/clock.h"
#include "support/util.h"
#include "validator/fuzz/round.h"
#include "validator/work/pair.h"

/* Shares of --timeout. */
static const double SHARE_FOR_AN_INSTRUCTION = 0.0005;
static const double SHARE_FOR_THE_PASSES = 0.3, SHARE_FOR_THE_PASSES_ON_A_MUTANT = 0.002;

void round_announce(FuzzRound *round, double seconds) {
  enum { SECONDS_BETWEEN_SIGNS = 1 };
  if (seconds < SECONDS_BETWEEN_SIGNS && clock_wall() < round->last_sign_of_life + SECONDS_BETWEEN_SIGNS) return;
  round->last_sign_of_life = clock_wall();
  outlet_step(round->outlet, NULL, seconds + 3 * SECONDS_BETWEEN_SIGNS);
}

const char *round_readable(const FuzzRound *round, Arena *arena, const char *text) {
  const Campaign *campaign = round->campaign;
  uint32_t oldest = min_u32(campaign->tested.major, campaign->baseline ? campaign->baseline->major : UINT32_MAX);
  return ir_text_for_older_llvm(arena, text, oldest);
}

double mutant_time_limit(const FuzzRound *round, IrMutant mutant) {
  return round->campaign->options->timeout * SHARE_FOR_AN_INSTRUCTION * ir_mutant_size(mutant);
}

static CompileResult compile(FuzzRound *round, MutantBatch *batch, const Compiler *compiler, uint32_t count) {
  double seconds =
      round->campaign->options->timeout * (SHARE_FOR_THE_PASSES + count * SHARE_FOR_THE_PASSES_ON_A_MUTANT);
  round_announce(round, seconds);
  return compiler_run(&batch->arena, compiler, round->pipeline, batch->text, seconds);
}

static void print_mutants(FuzzRound *round, MutantBatch *batch, const IrMutant *mutants, uint32_t count) {
  *batch = (MutantBatch){0};
  batch->text = round_readable(round, &batch->arena, ir_mutants_text(&batch->arena, round->mutator, mutants, count));
}

/* The source is read from the very text that the compiler got. */
void mutant_batch_compile(FuzzRound *round, MutantBatch *batch, const IrMutant *mutants, uint32_t count) {
  print_mutants(round, batch, mutants, count);
  batch->compilation = compile(round, batch, &round->campaign->tested, count);
  if (batch->compilation.end != COMPILED) return;
  const char *error = NULL;
  batch->source = ir_module_parse(&batch->arena, "a mutant", batch->text, strlen(batch->text), &error);
  if (batch->source) return;
  ir_module_free(batch->compilation.module);
  batch->compilation = (CompileResult){.end = COMPILE_REFUSED, .message = error};
}

void mutant_batch_free(MutantBatch *batch) {
  ir_module_free(batch->source);
  ir_module_free(batch->compilation.module);
  ir_module_free(batch->old_target);
  arena_free(&batch->arena);
}

/* The mutant whose body has that line, or -1. */
static int32_t mutant_at_line(const char *text, uint32_t line, const IrMutant *mutants, uint32_t count) {
  const char *definition = NULL;
  for (; line && *text; line--) {
    if (strncmp(text, "define ", strlen("define ")) == 0) definition = text;
    if (*text == '}') definition = NULL;
    text += strcspn(text, "\n");
    text += *text != 0;
  }
  const char *name = definition ? strchr(definition, '@') : NULL;
  for (uint32_t i = 0; name && i < count; i++) {
    size_t length = strlen(mutants[i].name);
    if (strncmp(name + 1, mutants[i].name, length) == 0 && name[1 + length] == '(') return (int32_t)i;
  }
  return -1;
}

static bool ends_alike(FuzzRound *round, const MutantBatch *failed, const IrMutant *mutants, uint32_t count) {
  MutantBatch part;
  mutant_batch_compile(round, &part, mutants, count);
  bool is_alike = part.compilation.end == failed->compilation.end;
  mutant_batch_free(&part);
  return is_alike;
}

int32_t mutant_batch_culprit(FuzzRound *round, const MutantBatch *failed, const IrMutant *mutants, uint32_t count) {
  int32_t located = mutant_at_line(failed->text, failed->compilation.line, mutants, count);
  if (located >= 0) return located;
  /* An option or a pass that this opt does not know is no mutant's fault. */
  if (failed->compilation.end == COMPILE_REFUSED && ends_alike(round, failed, mutants, 0)) return -1;
  uint32_t first = 0;
  while (count > 1 && clock_wall() < round->campaign->deadline) {
    uint32_t half = count / 2;
    if (ends_alike(round, failed, mutants + first, half)) {
      count = half;
    } else {
      first += half;
      count -= half;
    }
  }
  return count == 1 && ends_alike(round, failed, mutants + first, 1) ? (int32_t)first : -1;
}

bool mutant_batch_pair(const MutantBatch *batch, IrMutant mutant, IrHandle *source, IrHandle *target) {
  const IrHandle *before = ir_module_find(batch->source, mutant.name);
  const IrHandle *after = ir_module_find(batch->compilation.module, mutant.name);
  if (!before || !after || ir_identical(*before, *after)) return false;
  *source = *before;
  *target = *after;
  return true;
}

Result mutant_batch_check(FuzzRound *round, MutantBatch *batch, IrHandle source, IrHandle target, double seconds) {
  Options options = *round->campaign->options;
  options.confirm_budget = NULL; /* no proof is reported */
  options.func = (Texts){0};
  round_announce(round, seconds);
  Arena arena = {0};
  Result full = pair_check(&arena, &options, source, target, KNOWS_ALL, seconds);
  Result result = {.verdict = full.verdict, .needs = full.needs, .reason = arena_strdup(&batch->arena, full.reason)};
  json_decref(full.counterexample);
  arena_free(&arena);
  return result;
}

/* A baseline that gives no result at all has not got it wrong in this way. */
bool mutant_batch_baseline_fails(FuzzRound *round, MutantBatch *batch, IrHandle source, IrHandle target) {
  const Campaign *campaign = round->campaign;
  if (!campaign->baseline) return false;
  if (!batch->has_asked_baseline) {
    uint32_t count;
    ir_module_functions(batch->source, &count);
    batch->old_target = compile(round, batch, campaign->baseline, count).module;
    batch->has_asked_baseline = true;
  }
  /* Another mutant may have been too much for the baseline. */
  MutantBatch alone = {0};
  IrModule *old_target = batch->old_target;
  if (!old_target) {
    alone.text = round_readable(round, &alone.arena, ir_extract(&alone.arena, source, true));
    old_target = alone.old_target = compile(round, &alone, campaign->baseline, 1).module;
  }
  const IrHandle *old = old_target ? ir_module_find(old_target, source.name) : NULL;
  bool fails = old && (ir_identical(*old, target) ||
                       mutant_batch_check(round, batch, source, *old, campaign->options->timeout / 100).verdict ==
                           VERDICT_INCORRECT);
  mutant_batch_free(&alone);
  return fails;
}

bool mutant_baseline_crashes(FuzzRound *round, IrMutant mutant) {
  if (!round->campaign->baseline) return false;
  MutantBatch batch;
  print_mutants(round, &batch, &mutant, 1);
  batch.compilation = compile(round, &batch, round->campaign->baseline, 1);
  bool crashes = batch.compilation.end == COMPILE_CRASHED || batch.compilation.end == COMPILE_HUNG;
  mutant_batch_free(&batch);
  return crashes;
}
