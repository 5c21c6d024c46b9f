#include "validator/report/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/text.h"

enum { WIDEST_ALIGNED_INSTRUCTION = 64 };

Terminal terminal_new(FILE *out) {
  const char *refusal = getenv("NO_COLOR"), *kind = getenv("TERM");
  bool wanted = !(refusal && *refusal) && !(kind && strcmp(kind, "dumb") == 0);
  return (Terminal){out, wanted && isatty(fileno(out))};
}

void terminal_write(Terminal terminal, Ink ink, const char *text) {
  if (terminal.colour && ink) fprintf(terminal.out, "\033[%dm", ink);
  text_print(terminal.out, text);
  if (terminal.colour && ink) fputs("\033[0m", terminal.out);
}

/* Nothing at all if the object has no such text. */
static void field(Terminal terminal, const char *before, Ink ink, const json_t *object, const char *key,
                  const char *after) {
  const char *text = json_text(object, key);
  if (!*text) return;
  fputs(before, terminal.out);
  terminal_write(terminal, ink, text);
  fputs(after, terminal.out);
}

void terminal_verdict(Terminal terminal, const json_t *record, bool with_file) {
  Verdict verdict = record_verdict(record);
  if (*json_text(record, "origin"))
    field(terminal, "", INK_PLAIN, record, "origin", ": ");
  else if (with_file || !*json_text(record, "function"))
    field(terminal, "", INK_PLAIN, record, "file", ": ");
  field(terminal, "@", INK_BOLD, record, "function", ": ");
  Ink ink = verdict == VERDICT_CORRECT ? INK_GREEN : verdict == VERDICT_INCORRECT ? INK_RED : INK_YELLOW;
  terminal_write(terminal, ink, verdict_name(verdict));
  JSON_EACH (bound, json_object_get(record, "bounds"))
    fprintf(terminal.out, "%s %s", bound_index ? "," : " by", json_string_value(bound));
  /* The summary explains a departure, once for all functions. */
  if (!json_flag(record, "departure")) field(terminal, ": ", INK_PLAIN, record, "reason", "");
  field(terminal, " (pass ", INK_BOLD, record, "pass", ")");
  if (json_int(record, "run_line"))
    fprintf(terminal.out, " (RUN line %" JSON_INTEGER_FORMAT ")", (json_int_t)json_int(record, "run_line"));
  field(terminal, " (needs ", INK_PLAIN, record, "needs", ")");
  if (verdict == VERDICT_CORRECT) field(terminal, " (", INK_FAINT, record, "decided_by", ")");
  if (json_int(record, "id"))
    fprintf(terminal.out, " [counterexample %" JSON_INTEGER_FORMAT, (json_int_t)json_int(record, "id"));
  field(terminal, ", ", INK_PLAIN, record, "status", "]");
  fputc('\n', terminal.out);
  field(terminal, "  warning: ", INK_YELLOW, record, "warning", "\n");
  for (const char *line = json_text(record, "explanation"); *line; line += *line == '\n') {
    char *text = strndup(line, strcspn(line, "\n"));
    if (!text) break;
    fputs("  ", terminal.out);
    terminal_write(terminal, INK_PLAIN, text);
    fputc('\n', terminal.out);
    line += strlen(text);
    free(text);
  }
}

static void heading(Terminal terminal, const char *text) {
  fputs("\n  ", terminal.out);
  terminal_write(terminal, INK_BOLD, text);
  fputc('\n', terminal.out);
}

static void print_state(Terminal terminal, const json_t *counterexample) {
  JSON_EACH (input, json_object_get(counterexample, "inputs")) {
    if (!input_index) heading(terminal, "Inputs");
    fputs("    ", terminal.out);
    field(terminal, "", INK_PLAIN, input, "type", " ");
    field(terminal, "", INK_PLAIN, input, "name", " = ");
    field(terminal, "", INK_YELLOW, input, "value", "\n");
  }
  JSON_EACH (block, json_object_get(counterexample, "memory")) {
    if (!block_index) heading(terminal, "Memory");
    field(terminal, "    ", INK_PLAIN, block, "block", "");
    field(terminal, ": ", INK_PLAIN, block, "about", "");
    fputc('\n', terminal.out);
    JSON_EACH (bytes, json_object_get(block, "contents")) {
      fprintf(terminal.out, "      %+-6" JSON_INTEGER_FORMAT, (json_int_t)json_int(bytes, "offset"));
      field(terminal, " ", INK_YELLOW, bytes, "value", "\n");
    }
  }
  JSON_EACH (fact, json_object_get(counterexample, "environment")) {
    if (!fact_index) heading(terminal, "Environment");
    fputs("    ", terminal.out);
    terminal_write(terminal, INK_PLAIN, json_string_value(fact));
    fputc('\n', terminal.out);
  }
}

static void print_instruction(Terminal terminal, const json_t *step, size_t width) {
  bool differs = json_flag(step, "differs");
  const char *instruction = json_text(step, "inst");
  terminal_write(terminal, differs ? INK_RED : INK_PLAIN, differs ? "  =>  " : "      ");
  terminal_write(terminal, differs ? INK_RED : INK_PLAIN, instruction);
  if (*json_text(step, "value") || *json_text(step, "origin")) {
    fprintf(terminal.out, "%*s  ;", strlen(instruction) < width ? (int)(width - strlen(instruction)) : 0, "");
    field(terminal, " ", differs ? INK_RED : INK_YELLOW, step, "value", "");
    field(terminal, " at ", INK_FAINT, step, "origin", "");
  }
  fputc('\n', terminal.out);
}

static void print_side(Terminal terminal, const char *title, const json_t *side, size_t width) {
  if (!side) return;
  heading(terminal, title);
  field(terminal, "    ", INK_PLAIN, side, "header", "\n");
  JSON_EACH (step, json_object_get(side, "trace")) {
    field(terminal, "    ", INK_PLAIN, step, "block", ":\n");
    if (json_object_get(step, "inst")) print_instruction(terminal, step, width);
    if (json_int(step, "skipped"))
      fprintf(terminal.out, "      ... %" JSON_INTEGER_FORMAT " more steps ...\n",
              (json_int_t)json_int(step, "skipped"));
  }
  if (*json_text(side, "header")) fputs("    }\n", terminal.out);
  field(terminal, "    result: ", INK_YELLOW, side, "result", "\n");
}

static size_t widest_instruction(const json_t *side, size_t width) {
  JSON_EACH (step, json_object_get(side, "trace")) {
    size_t length = strlen(json_text(step, "inst"));
    if (length > width && length <= WIDEST_ALIGNED_INSTRUCTION) width = length;
  }
  return width;
}

void terminal_counterexample(Terminal terminal, const json_t *counterexample) {
  const json_t *source = json_object_get(counterexample, "source"), *target = json_object_get(counterexample, "target");
  size_t width = widest_instruction(source, widest_instruction(target, 0));
  print_state(terminal, counterexample);
  print_side(terminal, "Source", source, width);
  print_side(terminal, "Target", target, width);
  field(terminal, "\n  Difference: ", INK_RED, json_object_get(counterexample, "difference"), "text", "\n");
}

static void print_ir(Terminal terminal, const json_t *record, const char *title, const char *key) {
  if (!*json_text(record, key)) return;
  fprintf(terminal.out, "\n; %s", title);
  field(terminal, " ", INK_BOLD, record, "pass", "");
  fputc('\n', terminal.out);
  text_print_lines(terminal.out, json_text(record, key));
}

void terminal_both_functions(Terminal terminal, const json_t *record) {
  print_ir(terminal, record, "Before", "source_ir");
  print_ir(terminal, record, "After", "target_ir");
}

void terminal_failure(Terminal terminal, const json_t *record) {
  if (*json_text(record, "pass")) terminal_both_functions(terminal, record);
  terminal_counterexample(terminal, json_object_get(record, "counterexample"));
  fputc('\n', terminal.out);
}
