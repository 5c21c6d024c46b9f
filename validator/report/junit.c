#include "validator/report/junit.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/replace.h"
#include "support/text.h"
#include "validator/report/terminal.h"

/* The file is tried now and written at the end, so that a run that is cut short leaves the old one. */
bool junit_open(JUnit *junit, const char *path) {
  *junit = (JUnit){.path = path};
  Arena arena = {0};
  FileReplacement trial;
  struct stat status;
  bool is_pipe = stat(path, &status) == 0 && S_ISFIFO(status.st_mode); /* its reader would take a trial for the end */
  bool is_writable = is_pipe || replacement_open(&arena, &trial, path);
  if (is_writable) junit->cases = tmpfile();
  if (!junit->cases) complain("%s: %s", path, strerror(errno));
  if (is_writable && !is_pipe) replacement_abandon(&trial);
  arena_free(&arena);
  return junit->cases;
}

static void print_attribute(FILE *out, const char *name, const char *value) {
  Arena arena = {0};
  fprintf(out, " %s=\"", name);
  text_print_markup(out, text_printable(&arena, value));
  fputc('"', out);
  arena_free(&arena);
}

static void print_details(FILE *out, const json_t *record) {
  char *text = NULL;
  size_t size = 0;
  Terminal terminal = {.out = open_memstream(&text, &size)};
  if (!terminal.out) return;
  terminal_verdict(terminal, record, true);
  terminal_advice(terminal, record);
  if (record_verdict(record) == VERDICT_INCORRECT) terminal_failure(terminal, record, false);
  fclose(terminal.out);
  text_print_markup(out, text);
  free(text);
}

static const char *count_outcome(JUnit *junit, const json_t *record) {
  if (record_verdict(record) == VERDICT_CORRECT) return NULL;
  if (record_verdict(record) == VERDICT_INCORRECT) {
    junit->failures++;
    return "failure";
  }
  if (!*json_text(record, "function") || record_is_error(record)) {
    junit->errors++;
    return "error";
  }
  junit->skipped++;
  return "skipped";
}

void junit_add(JUnit *junit, const json_t *record) {
  FILE *out = junit->cases;
  const char *outcome = count_outcome(junit, record), *function = json_text(record, "function");
  double seconds = json_double(record, "ms") / 1000;
  junit->tests++;
  junit->seconds += seconds;
  fputs("    <testcase", out);
  print_attribute(out, "classname", json_text(record, "file"));
  print_attribute(out, "name", *function ? function : "(file)");
  fprintf(out, " time=\"%.3f\"%s", seconds, outcome ? ">\n" : "/>\n");
  if (!outcome) return;
  fprintf(out, "      <%s", outcome);
  print_attribute(out, "message", json_text(record, *json_text(record, "reason") ? "reason" : "verdict"));
  if (*json_text(record, "needs")) print_attribute(out, "type", json_text(record, "needs"));
  fputc('>', out);
  print_details(out, record);
  fprintf(out, "</%s>\n    </testcase>\n", outcome);
}

static bool write_suite(const JUnit *junit, FILE *out) {
  fprintf(out,
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"irvalidate\" tests=\"%" PRIu64
          "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64 "\" skipped=\"%" PRIu64 "\" time=\"%.3f\">\n",
          junit->tests, junit->failures, junit->errors, junit->skipped, junit->seconds);
  bool complete = !ferror(junit->cases) && fseek(junit->cases, 0, SEEK_SET) == 0;
  char buffer[BUFSIZ];
  for (size_t size = 0; (size = fread(buffer, 1, sizeof buffer, junit->cases));)
    fwrite(buffer, 1, size, out);
  fputs("  </testsuite>\n</testsuites>\n", out);
  return complete;
}

bool junit_close(JUnit *junit) {
  Arena arena = {0};
  FileReplacement file;
  bool opened = replacement_open(&arena, &file, junit->path);
  bool complete = opened && write_suite(junit, file.out);
  bool written = complete && replacement_commit(&file);
  if (!written) complain("%s: %s", junit->path, strerror(errno));
  if (opened && !complete) replacement_abandon(&file);
  fclose(junit->cases);
  arena_free(&arena);
  return written;
}
