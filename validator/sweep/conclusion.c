#include "validator/sweep/conclusion.h"

#include <inttypes.h>

#include "support/text.h"
#include "validator/options/settings.h"

enum { FAIL_ON_ANY, FAIL_ON_NEW, FAIL_ON_REGRESSION };

Status conclude(Reporter *reporter, const Recorder *recorder) {
  const Options *options = reporter->options;
  Status status = reporter_close(reporter);
  if (recorder->store && !options->json) {
    printf("run %" PRId64 " in ", json_int(recorder->run, "run"));
    text_print(stdout, settings_store_path(options));
    printf(": %" PRId64 " new, %" PRId64 " regressed, %" PRId64 " fixed\n", recorder->new_failures,
           recorder->regressions, recorder->fixed);
  }
  if (status == STATUS_ERROR) return status;
  if (reporter->tally.disagreements) return STATUS_INCORRECT;
  if (options->fail_on == FAIL_ON_ANY) return status;
  int64_t count = options->fail_on == FAIL_ON_NEW ? recorder->new_failures : recorder->regressions;
  return count ? STATUS_INCORRECT : STATUS_CORRECT;
}
