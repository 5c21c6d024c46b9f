#include "validator/report/tally.h"

#include <inttypes.h>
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

void tally_add(Tally *tally, const json_t *record) {
  Verdict verdict = record_verdict(record);
  tally->total++;
  tally->verdicts[verdict]++;
  tally->unopened += json_flag(record, "error");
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

void tally_print_summary(FILE *out, const Tally *tally, bool confirming, double seconds) {
  if (tally->departures)
    fprintf(out, "%" PRIu64 " bounded by %s\n", tally->departures, departures_reason(tally->departure_bounds));
  fprintf(out, "%" PRIu64 " function%s: ", tally->total, tally->total == 1 ? "" : "s");
  tally_print(out, tally);
  print_needs(out, tally);
  if (tally->confirmed || (confirming && tally->proofs)) print_confirmed(out, tally);
  if (tally->cached) fprintf(out, "; %" PRIu64 " reused", tally->cached);
  fprintf(out, " (%.2f s)\n", seconds);
}
