#include "validator/report/tally.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"
#include "validator/pipeline/departures.h"

static void add_proof(Tally *tally, const json_t *record) {
  const char *solver = json_text(record, "confirmed_by");
  tally->proofs += *solver || strcmp(json_text(record, "decided_by"), stage_names[STAGE_IDENTICAL]) != 0;
  if (!*solver) return;
  bool several = tally->confirmed && strcmp(tally->confirmed_by, solver) != 0;
  snprintf(tally->confirmed_by, sizeof tally->confirmed_by, "%s", several ? "solvers" : solver);
  tally->confirmed++;
}

static void add_departure(Tally *tally, const json_t *record) {
  tally->departures++;
  tally->departure_bounds.exact_copies |= record_has_bound(record, BOUND_EXACT_COPIES);
  tally->departure_bounds.no_undef_inputs |= record_has_bound(record, BOUND_NO_UNDEF_INPUTS);
}

static void add_code(Tally *tally, const json_t *record) {
  uint64_t instructions = (uint64_t)json_int(record, "instructions");
  bool proved = record_verdict(record) == VERDICT_CORRECT;
  tally->instructions += instructions;
  if (proved) tally->instructions_proved += instructions;
  const char *pass = json_text(record, "pass");
  if (proved || !*pass || !instructions) return;
  for (BlockingPass *blocker = tally->blockers; blocker < tally->blockers + MOST_BLOCKING_PASSES; blocker++) {
    if (!*blocker->name) snprintf(blocker->name, sizeof blocker->name, "%s", pass);
    if (strncmp(blocker->name, pass, sizeof blocker->name - 1) != 0) continue;
    blocker->instructions += instructions;
    return;
  }
}

void tally_add(Tally *tally, const json_t *record) {
  Verdict verdict = record_verdict(record);
  tally->total++;
  tally->verdicts[verdict]++;
  tally->checked += *json_text(record, "function") && !json_flag(record, "crashed");
  tally->crashes += json_flag(record, "crashed");
  add_code(tally, record);
  tally->cached += json_flag(record, "cached");
  tally->disagreements += json_flag(record, "disagreement");
  if (record_needs(record) < NEEDS_COUNT) tally->needs[record_needs(record)]++;
  if (verdict == VERDICT_CORRECT) add_proof(tally, record);
  if (json_flag(record, "departure")) add_departure(tally, record);
}

void tally_print(FILE *out, const Tally *tally) {
  fprintf(out, "%" PRIu64 " correct, %" PRIu64 " incorrect", tally->verdicts[VERDICT_CORRECT],
          tally->verdicts[VERDICT_INCORRECT]);
  for (Verdict verdict = VERDICT_BOUNDED; verdict < VERDICT_COUNT; verdict++)
    if (tally->verdicts[verdict]) fprintf(out, ", %" PRIu64 " %s", tally->verdicts[verdict], verdict_name(verdict));
}

static void print_needs(FILE *out, const Tally *tally) {
  const char *before = "; needs: ";
  for (Needs needs = 0; needs < NEEDS_COUNT; needs++) {
    if (!tally->needs[needs]) continue;
    fprintf(out, "%s%" PRIu64 " %s", before, tally->needs[needs], needs_name(needs));
    before = ", ";
  }
}

static void print_confirmed(FILE *out, const Tally *tally) {
  fprintf(out, "; %" PRIu64 " of %" PRIu64 " proof%s confirmed", tally->confirmed, tally->proofs,
          tally->proofs == 1 ? "" : "s");
  if (tally->confirmed) fputs(" by ", out);
  text_print(out, tally->confirmed_by);
}

static int by_instructions(const void *a, const void *b) {
  const BlockingPass *x = a, *y = b;
  if (x->instructions != y->instructions) return x->instructions > y->instructions ? -1 : 1;
  return strcmp(x->name, y->name);
}

/* It is rounded down, so that 100% is all. */
static void print_share(FILE *out, uint64_t part, uint64_t whole) {
  uint64_t thousandths = 1000 * part / whole;
  if (part && !thousandths)
    fputs("<0.1%", out);
  else
    fprintf(out, "%g%%", (double)thousandths / 10);
}

static void print_code_proved(FILE *out, const Tally *tally) {
  enum { MOST_NAMED = 5 };
  fputs("proved ", out);
  print_share(out, tally->instructions_proved, tally->instructions);
  fprintf(out, " of the code (%" PRIu64 " of %" PRIu64 " instructions)", tally->instructions_proved,
          tally->instructions);
  BlockingPass sorted[MOST_BLOCKING_PASSES];
  memcpy(sorted, tally->blockers, sizeof sorted);
  qsort(sorted, MOST_BLOCKING_PASSES, sizeof *sorted, by_instructions);
  for (uint32_t i = 0; i < MOST_NAMED && sorted[i].instructions; i++) {
    fputs(i ? ", " : "; blocked by ", out);
    text_print(out, sorted[i].name);
    fputc(' ', out);
    print_share(out, sorted[i].instructions, tally->instructions);
  }
  fputs(sorted[MOST_NAMED].instructions ? " and others\n" : "\n", out);
}

void tally_print_summary(FILE *out, const Tally *tally, bool confirming, double seconds) {
  if (tally->departures)
    fprintf(out, "%" PRIu64 " bounded by %s\n", tally->departures, departures_reason(tally->departure_bounds));
  /* Of one function, or where all are correct, the counts say it all. */
  if (tally->total > 1 && tally->instructions_proved < tally->instructions) print_code_proved(out, tally);
  fprintf(out, "%" PRIu64 " function%s: ", tally->total, tally->total == 1 ? "" : "s");
  tally_print(out, tally);
  print_needs(out, tally);
  if (tally->confirmed || (confirming && tally->proofs)) print_confirmed(out, tally);
  if (tally->cached) fprintf(out, "; %" PRIu64 " reused", tally->cached);
  fprintf(out, " (%.2f s)\n", seconds);
}
