#include "validator/sweep/conclusion.h"

#include <inttypes.h>

#include "support/text.h"
#include "validator/options/settings.h"

enum { FAIL_ON_ANY, FAIL_ON_NEW, FAIL_ON_REGRESSION };

static bool report_trouble(const Tally *tally, const Recorder *recorder) {
  if (tally->crashes) complain("%" PRIu64 " check%s ended in a crash", tally->crashes, tally->crashes == 1 ? "" : "s");
  if (recorder->lapses)
    complain("%" PRId64 " function%s could be checked before and cannot now; see the view `regressions`",
             recorder->lapses, recorder->lapses == 1 ? "" : "s");
  return tally->disagreements || tally->crashes || recorder->lapses;
}

static void explain_nothing(const Options *options, const Tally *tally) {
  if (tally->total)
    complain("nothing to compare: no function could be checked");
  else if (options->func.count)
    complain("nothing to compare: found no pair of functions that --func names");
  else
    complain("nothing to compare: found no pair of functions; a file on its own needs @src and @tgt, or --passes");
}

Status conclude(Reporter *reporter, const Recorder *recorder, bool is_shard) {
  const Options *options = reporter->options;
  const Tally *tally = &reporter->tally;
  Status status = reporter_close(reporter);
  if (recorder->store && !options->json) {
    printf("run %" PRId64 " in ", json_int(recorder->run, "run"));
    text_print(stdout, settings_store_path(options));
    printf(": %" PRId64 " new, %" PRId64 " regressed, %" PRId64 " fixed\n", recorder->new_failures,
           recorder->regressions, recorder->fixed);
  }
  bool has_trouble = report_trouble(tally, recorder);
  bool is_empty_shard = is_shard && !tally->total;
  if (!tally->checked && !is_empty_shard) {
    explain_nothing(options, tally);
    if (!is_shard) return STATUS_ERROR;
    has_trouble = true;
  }
  if (status == STATUS_ERROR) return status;
  if (has_trouble) return STATUS_INCORRECT;
  if (options->fail_on == FAIL_ON_ANY) return status;
  int64_t count = options->fail_on == FAIL_ON_NEW ? recorder->new_failures : recorder->regressions;
  return count ? STATUS_INCORRECT : STATUS_CORRECT;
}
