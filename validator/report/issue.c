#include "validator/report/issue.h"

#include <ctype.h>
#include <string.h>

#include "support/text.h"
#include "validator/pipeline/opt_command.h"
#include "validator/report/markdown.h"
#include "validator/report/terminal.h"

/* A plugin's pass may be known only by its class, such as MyFold, which is no name in a pipeline. */
static bool is_class_name(const char *pass) { return isupper((unsigned char)*pass); }

static void print_command(FILE *out, const char *passes, const char *found_with) {
  if (!*passes) return;
  Arena arena = {0};
  IrPipeline pipeline = opt_pipeline_of_failure(&arena, found_with, FROM_THE_USER);
  if (!is_class_name(passes) || !pipeline.passes) pipeline.passes = passes;
  Words words = {0};
  opt_command_add_pipeline(&arena, &words, &pipeline);
  fputs("\nTo reproduce:\n\n```\nopt -S ", out);
  text_print(out, shell_join(&arena, words));
  fputs(" before.ll\n```\n", out);
  arena_free(&arena);
}

void issue_print(FILE *out, const json_t *failure) {
  const char *pass = json_text(failure, "pass"), *passes = json_text(failure, "passes");
  fputs(*pass ? "# [" : "# ", out);
  markdown_print_prose(out, pass);
  fputs(*pass ? "] Miscompilation: " : "Miscompilation: ", out);
  markdown_print_prose(out, json_text(failure, "reason"));
  fputs("\n\nThe optimised code does not refine the original.\n", out);
  if (*json_text(failure, "needs")) {
    fputs("The plainest input that shows it needs: ", out);
    markdown_print_prose(out, json_text(failure, "needs"));
    fputs(".\n", out);
  }
  print_command(out, *passes ? passes : pass, json_text(failure, "command"));
  markdown_print_ir(out, "before.ll", json_text(failure, "source_ir"));
  markdown_print_ir(out, "After", json_text(failure, "target_ir"));
  const json_t *counterexample = json_object_get(failure, "counterexample");
  if (json_object_size(counterexample)) {
    fputs("\nCounterexample:\n\n```text", out);
    terminal_counterexample((Terminal){out, false}, failure, false);
    fputs("```\n", out);
  }
  fprintf(out, "\nFound by irvalidate %s, built with LLVM %s", IRVALIDATE_VERSION, ir_llvm_version());
  if (*json_text(failure, "options")) fputs(", under ", out);
  markdown_print_prose(out, json_text(failure, "options"));
  fputs(".\n", out);
}
