#include "validator/report/review.h"

#include <inttypes.h>

#include "support/text.h"
#include "validator/report/markdown.h"
#include "validator/report/terminal.h"

static void print_ir(FILE *out, Arena *arena, const json_t *failure) {
  if (!*json_text(failure, "target_ir")) {
    markdown_print_ir(out, "Input", json_text(failure, "source_ir"));
    return;
  }
  const char *joined = ir_join(arena, record_ir(failure, SIDE_SOURCE), record_ir(failure, SIDE_TARGET));
  if (joined) {
    markdown_print_ir(out, "Before and after", joined);
    return;
  }
  markdown_print_ir(out, "Before", json_text(failure, "source_ir"));
  markdown_print_ir(out, "After", json_text(failure, "target_ir"));
}

static void print_failure(FILE *out, Arena *arena, size_t number, const json_t *failure) {
  const char *pass = json_text(failure, "pass"), *function = json_text(failure, "function");
  fprintf(out, "\n### %zu. ", number);
  markdown_print_prose(out, arena_printf(arena, "%s%s%s", pass, *pass ? ": " : "", json_text(failure, "reason")));
  fputs(json_object_get(failure, "seed") ? "\n\nA mutant of " : "\n\nFrom ", out);
  markdown_print_prose(out, arena_printf(arena, "%s%s%s%s", *function ? "@" : "", function, *function ? " in " : "",
                                         json_text(failure, "file")));
  if (record_needs(failure) != NEEDS_VALUES && record_needs(failure) != NEEDS_COUNT)
    fprintf(out, ". The plainest input that shows it needs: %s", needs_name(record_needs(failure)));
  fputs(".\n", out);
  print_ir(out, arena, failure);
  const json_t *counterexample = json_object_get(failure, "counterexample");
  if (!json_object_size(counterexample)) return;
  fputs("\n```text", out);
  terminal_inputs_and_difference((Terminal){out, false}, failure);
  fputs("```\n", out);
}

void review_print(FILE *out, const ReviewSummary *summary) {
  size_t count = json_array_size(summary->failures);
  const char *kind = summary->options->baseline ? "new failure" : "failure";
  if (count)
    fprintf(out, "## irvalidate: %zu %s%s\n\n", count, kind, count == 1 ? "" : "s");
  else
    fprintf(out, "## irvalidate: no %s found\n\n", kind);
  fputs("- The tests: ", out);
  tally_print(out, &summary->tests);
  if (summary->old_failures) fprintf(out, "; the baseline fails on %" PRIu64 " of those too", summary->old_failures);
  fprintf(out, ".\n- Fuzzing with `--seed=%" PRIu64 "`: %s.\n", summary->seed, summary->mutants);
  if (count && !summary->options->baseline)
    fputs("- There was no `--baseline`, so a failure may be older than the patch.\n", out);
  Arena arena = {0};
  JSON_EACH (failure, summary->failures)
    print_failure(out, &arena, failure_index + 1, failure);
  arena_free(&arena);
}
