#include "validator/report/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/text.h"
#include "validator/report/trace.h"

enum { WIDEST_ALIGNED_INSTRUCTION = 64, MOST_LINES_OF_DIFF = 24 };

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
  field(terminal, "", INK_BOLD, record, "demangled", " ");
  field(terminal, "@", *json_text(record, "demangled") ? INK_FAINT : INK_BOLD, record, "function", ": ");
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

void terminal_advice(Terminal terminal, const json_t *record) {
  field(terminal, "  ", INK_FAINT, record, "advice", "\n");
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
  if (*json_text(step, "value") || *json_text(step, "origin") || *json_text(step, "callee")) {
    fprintf(terminal.out, "%*s  ;", strlen(instruction) < width ? (int)(width - strlen(instruction)) : 0, "");
    field(terminal, " ", differs ? INK_RED : INK_YELLOW, step, "value", "");
    field(terminal, *json_text(step, "value") ? " from " : " ", INK_FAINT, step, "callee", "");
    field(terminal, " at ", INK_FAINT, step, "origin", "");
  }
  fputc('\n', terminal.out);
}

static void print_side(Terminal terminal, const char *title, const json_t *side, json_t *trace, size_t width) {
  if (!side) return;
  heading(terminal, title);
  field(terminal, "    ", INK_PLAIN, side, "header", "\n");
  JSON_EACH (step, trace) {
    field(terminal, "    ", INK_PLAIN, step, "block", ":\n");
    if (json_object_get(step, "inst")) print_instruction(terminal, step, width);
    json_int_t skipped = json_int(step, "skipped");
    if (skipped)
      fprintf(terminal.out, "      ... %" JSON_INTEGER_FORMAT " more step%s ...\n", skipped, skipped == 1 ? "" : "s");
  }
  if (*json_text(side, "header")) fputs("    }\n", terminal.out);
  field(terminal, "    result: ", INK_YELLOW, side, "result", "\n");
}

static size_t widest_instruction(json_t *trace, size_t width) {
  JSON_EACH (step, trace) {
    size_t length = strlen(json_text(step, "inst"));
    if (length > width && length <= WIDEST_ALIGNED_INSTRUCTION) width = length;
  }
  return width;
}

static void print_diff(Terminal terminal, const json_t *record, bool in_full) {
  json_t *diff = json_object_get(json_object_get(record, "counterexample"), "diff");
  if (!json_array_size(diff)) return;
  fputs("\n  ", terminal.out);
  terminal_write(terminal, INK_BOLD, *json_text(record, "pass") ? "Changed by " : "Changed");
  field(terminal, "", INK_BOLD, record, "pass", "");
  fputc('\n', terminal.out);
  JSON_EACH (line, diff) {
    if (!in_full && line_index == MOST_LINES_OF_DIFF) {
      fprintf(terminal.out, "    ... %zu more lines ...\n", json_array_size(diff) - line_index);
      return;
    }
    const char *text = json_is_string(line) ? json_string_value(line) : "";
    fputs("    ", terminal.out);
    terminal_write(terminal, *text == '-' ? INK_RED : *text == '+' ? INK_GREEN : INK_PLAIN, text);
    fputc('\n', terminal.out);
  }
}

static bool has_steps_aside(const json_t *counterexample) {
  static const char *const sides[] = {"source", "target"};
  for (Side side = 0; side < SIDE_COUNT; side++)
    JSON_EACH (step, json_object_get(json_object_get(counterexample, sides[side]), "trace"))
      if (json_flag(step, "aside")) return true;
  return false;
}

static json_t *shown_trace(const json_t *side, bool in_full) {
  return in_full ? json_incref(json_object_get(side, "trace")) : trace_abridged(side);
}

void terminal_inputs_and_difference(Terminal terminal, const json_t *record) {
  const json_t *counterexample = json_object_get(record, "counterexample");
  print_state(terminal, counterexample);
  field(terminal, "\n  Difference: ", INK_RED, json_object_get(counterexample, "difference"), "text", "\n");
}

void terminal_counterexample(Terminal terminal, const json_t *record, bool in_full) {
  const json_t *counterexample = json_object_get(record, "counterexample");
  terminal_inputs_and_difference(terminal, record);
  /* Two short functions that the user wrote are shown whole below. */
  if (in_full || *json_text(record, "pass") || has_steps_aside(counterexample)) print_diff(terminal, record, in_full);
  const json_t *source = json_object_get(counterexample, "source"), *target = json_object_get(counterexample, "target");
  json_t *before = shown_trace(source, in_full), *after = shown_trace(target, in_full);
  size_t width = widest_instruction(before, widest_instruction(after, 0));
  print_side(terminal, "Source", source, before, width);
  print_side(terminal, "Target", target, after, width);
  json_decref(before);
  json_decref(after);
  if (!in_full && has_steps_aside(counterexample))
    fputs("\n  These are the steps nearest to the difference that it depends on; --verbose has the rest.\n",
          terminal.out);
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

void terminal_failure(Terminal terminal, const json_t *record, bool in_full) {
  terminal_counterexample(terminal, record, in_full);
  if (in_full && *json_text(record, "pass")) terminal_both_functions(terminal, record);
  fputc('\n', terminal.out);
}
