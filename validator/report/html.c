#include "validator/report/html.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "support/embed.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/report/chart.h"
#include "validator/report/trace.h"
#include "validator/validate.h"

EMBED_TEXT(report_style, "validator/report/report.css");

typedef struct {
  FILE *out;
  const json_t *overview;
} Page;

typedef enum { CELL_TEXT, CELL_CODE, CELL_NUMBER, CELL_SHARE, CELL_VERDICT, CELL_FAILURE } CellKind;

typedef struct {
  const char *title, *key; /* a NULL title ends a table's columns */
  CellKind cell;
} TableColumn;

/* The only way by which stored text reaches the page. Nothing at all if the object has no such text. */
static void field(FILE *out, const char *before, const json_t *object, const char *key, const char *after) {
  if (!*json_text(object, key)) return;
  fputs(before, out);
  text_print_markup(out, json_text(object, key));
  fputs(after, out);
}

static void print_step(FILE *out, const json_t *step) {
  field(out, "<tr class=block><td colspan=2>", step, "block", ":</td></tr>");
  if (json_int(step, "skipped"))
    fprintf(out, "<tr class=block><td colspan=2>… %" PRId64 " more step%s …</td></tr>", json_int(step, "skipped"),
            json_int(step, "skipped") == 1 ? "" : "s");
  if (!json_object_get(step, "inst")) return;
  field(out, json_flag(step, "differs") ? "<tr class=differs><td>" : "<tr><td>", step, "inst", "");
  field(out, " <small>", step, "callee", "</small>");
  field(out, " <small>", step, "origin", "</small>");
  fputs("</td><td class=value>", out);
  field(out, "", step, "value", "");
  fputs("</td></tr>\n", out);
}

static void print_side(FILE *out, const json_t *failure, const char *title, const char *key, const char *ir_key) {
  const json_t *side = json_object_get(json_object_get(failure, "counterexample"), key);
  fprintf(out, "<div><h3>%s</h3><table class=trace>", title);
  field(out, "<tr class=block><td colspan=2>", side, "header", "</td></tr>");
  json_t *trace = trace_abridged(side);
  JSON_EACH (step, trace)
    print_step(out, step);
  json_decref(trace);
  field(out, "<tr class=result><td>result</td><td class=value>", side, "result", "</td></tr>");
  fputs("</table>", out);
  field(out, "<details><summary>All of the IR</summary><pre>", failure, ir_key, "</pre></details>");
  fputs("</div>", out);
}

static void print_state(FILE *out, const json_t *counterexample) {
  JSON_EACH (input, json_object_get(counterexample, "inputs")) {
    fputs(input_index ? "<br>" : "<dt>Inputs<dd>", out);
    field(out, "<code>", input, "type", " </code>");
    field(out, "<code>", input, "name", " = </code>");
    field(out, "<code class=value>", input, "value", "</code>");
  }
  JSON_EACH (block, json_object_get(counterexample, "memory")) {
    field(out, "<dt>", block, "block", "<dd>");
    field(out, "", block, "about", "");
    JSON_EACH (bytes, json_object_get(block, "contents")) {
      fprintf(out, "<br><code>%+" PRId64 " </code>", json_int(bytes, "offset"));
      field(out, "<code class=value>", bytes, "value", "</code>");
    }
  }
  JSON_EACH (fact, json_object_get(counterexample, "environment")) {
    fputs(fact_index ? "<br>" : "<dt>Environment<dd>", out);
    text_print_markup(out, json_is_string(fact) ? json_string_value(fact) : "");
  }
  field(out, "<dt>Difference<dd>", json_object_get(counterexample, "difference"), "text", "");
}

static void print_diff(FILE *out, json_t *diff) {
  if (!json_array_size(diff)) return;
  fputs("<pre class=diff>", out);
  JSON_EACH (line, diff) {
    const char *text = json_is_string(line) ? json_string_value(line) : "";
    const char *tag = *text == '-' ? "del" : *text == '+' ? "ins" : "span";
    fprintf(out, "<%s>", tag);
    text_print_markup(out, text);
    fprintf(out, "</%s>", tag);
  }
  fputs("</pre>", out);
}

static void print_failure(FILE *out, const json_t *failure, bool open) {
  int64_t id = json_int(failure, "id");
  fprintf(out, "<details class=failure%s><summary><span class=id>%" PRId64 "</span>", open ? " open" : "", id);
  bool is_mangled = *json_text(failure, "demangled");
  field(out, is_mangled ? " <code><b>" : " <code><b>@", failure, is_mangled ? "demangled" : "function", "</b></code>");
  field(out, " <span class=incorrect>", failure, "reason", "</span>");
  field(out, " in <b>", failure, "pass", "</b>");
  field(out, " <span class=status>needs ", failure, "needs", "</span>");
  field(out, " <small>", failure, "file", "</small>");
  field(out, " <span class=status>", failure, "status", "</span>");
  field(out, " <i>", failure, "note", "</i>");
  /* A link to something inside a closed element opens it. */
  fprintf(out, "</summary>\n<dl id=failure-%" PRId64 "><dt>Met<dd>first in run %" PRId64 ", last in run %" PRId64, id,
          json_int(failure, "first_run"), json_int(failure, "last_run"));
  if (is_mangled) field(out, "<dt>Symbol<dd><code>@", failure, "function", "</code>");
  field(out, "<dt>Command<dd><code>", failure, "command", "</code>");
  const json_t *counterexample = json_object_get(failure, "counterexample");
  print_state(out, counterexample);
  fputs("</dl>", out);
  print_diff(out, json_object_get(counterexample, "diff"));
  fputs("<div class=sides>", out);
  print_side(out, failure, "Source", "source", "source_ir");
  print_side(out, failure, "Target", "target", "target_ir");
  fputs("</div></details>\n", out);
}

static json_t *begin_section(const Page *page, const char *key, const char *title) {
  json_t *rows = json_object_get(page->overview, key);
  fprintf(page->out, "<section id=%s><h2>%s</h2>\n", key, title);
  if (!json_array_size(rows)) fputs("<p class=none>None.</p>", page->out);
  return rows;
}

static void end_section(const Page *page, const json_t *rows, int64_t total) {
  int64_t left_out = total - (int64_t)json_array_size(rows);
  if (left_out > 0) fprintf(page->out, "<p class=none>%" PRId64 " more are in the store.</p>", left_out);
  fputs("</section>\n", page->out);
}

static int64_t failure_count(const Page *page, const char *key) {
  return (int64_t)json_double(json_object_get(page->overview, "statuses"), key);
}

static void print_needs_heading(const Page *page, const char *needs) {
  JSON_EACH (group, json_object_get(page->overview, "needs")) {
    if (strcmp(json_text(group, "needs"), needs) != 0) continue;
    fputs(*needs ? "<h3 class=needs>Needs " : "<h3 class=needs>Not met since an older release", page->out);
    field(page->out, "", group, "needs", "");
    fprintf(page->out, " (%" PRId64 ")</h3>\n", json_int(group, "count"));
  }
}

static void begin_cluster(FILE *out, const json_t *first, bool open) {
  fprintf(out, "<details class=cluster%s><summary><b>%" PRId64 " failures</b> ", open ? " open" : "",
          json_int(first, "cluster_size"));
  field(out, "<code>", first, "signature", "</code>");
  fputs("</summary>\n", out);
}

static void end_cluster(FILE *out, const json_t *last) {
  int64_t left_out = json_int(last, "cluster_size") - json_int(last, "place");
  if (left_out) fprintf(out, "<p class=none>%" PRId64 " more with this signature are in the store.</p>", left_out);
  fputs("</details>\n", out);
}

/* They come grouped by what they need and then by cluster, and the first is open. */
static void print_new_failures(const Page *page) {
  json_t *rows = begin_section(page, "new", "New failures");
  const char *group = NULL;
  int64_t accounted_for = 0;
  JSON_EACH (failure, rows) {
    const char *needs = json_text(failure, "needs");
    if (!group || strcmp(group, needs) != 0) print_needs_heading(page, needs);
    group = needs;
    bool has_company = json_int(failure, "cluster_size") > 1, is_first = json_int(failure, "place") == 1;
    bool is_last = json_int(json_array_get(rows, failure_index + 1), "place") <= 1;
    if (is_first) accounted_for += json_int(failure, "cluster_size");
    if (has_company && is_first) begin_cluster(page->out, failure, !failure_index);
    print_failure(page->out, failure, !failure_index);
    if (has_company && is_last) end_cluster(page->out, failure);
  }
  end_section(page, NULL, failure_count(page, "new") - accounted_for);
}

static void print_triaged_failures(const Page *page) {
  json_t *rows = begin_section(page, "triaged", "Triaged and fixed failures");
  JSON_EACH (failure, rows)
    print_failure(page->out, failure, false);
  end_section(page, rows, failure_count(page, "triaged"));
}

/* It is rounded down, so that 100% is all. */
static void print_percentage(FILE *out, double percent) { fprintf(out, "%.1f%%", floor(percent * 10) / 10); }

static bool shows_failure(const Page *page, int64_t id) {
  static const char *const lists[] = {"new", "triaged"};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    JSON_EACH (failure, json_object_get(page->overview, lists[i]))
      if (json_int(failure, "id") == id) return true;
  return false;
}

static void print_cell(const Page *page, const json_t *row, const TableColumn *column) {
  FILE *out = page->out;
  int64_t number = json_int(row, column->key);
  fputs(column->cell == CELL_NUMBER ? "<td class=number>" : "<td>", out);
  switch (column->cell) {
  case CELL_TEXT: field(out, "", row, column->key, ""); break;
  case CELL_CODE: field(out, "<code>", row, column->key, "</code>"); break;
  case CELL_NUMBER:
    fprintf(out, "%.*f", json_is_real(json_object_get(row, column->key)), json_double(row, column->key));
    break;
  case CELL_SHARE:
    fprintf(out, "<span class=share><meter max=100 value=%.1f></meter> ", json_double(row, column->key));
    print_percentage(out, json_double(row, column->key));
    fputs("</span>", out);
    break;
  case CELL_VERDICT:
    field(out, "<span class=\"", row, column->key, "\">");
    field(out, "", row, column->key, "</span>");
    break;
  case CELL_FAILURE:
    if (shows_failure(page, number))
      fprintf(out, "<a href=#failure-%" PRId64 ">%" PRId64 "</a>", number, number);
    else if (number)
      fprintf(out, "%" PRId64, number);
  }
}

static void print_table(const Page *page, const char *key, const char *title, const TableColumn *columns) {
  json_t *rows = begin_section(page, key, title);
  JSON_EACH (row, rows) {
    if (!row_index) fputs("<table class=list><tr>", page->out);
    for (const TableColumn *column = columns; !row_index && column->title; column++)
      fprintf(page->out, "<th%s>%s", column->cell == CELL_NUMBER ? " class=number" : "", column->title);
    fputs("\n<tr>", page->out);
    for (const TableColumn *column = columns; column->title; column++)
      print_cell(page, row, column);
  }
  if (json_array_size(rows)) fputs("</table>", page->out);
  end_section(page, rows, json_int(json_array_get(rows, 0), "total"));
}

static int64_t disagreement_count(const Page *page) {
  return json_int(json_array_get(json_object_get(page->overview, "disagreements"), 0), "total");
}

static void print_header(const Page *page) {
  FILE *out = page->out;
  const json_t *run = json_object_get(page->overview, "latest");
  fputs("<header><h1>irvalidate", out);
  field(out, ": ", run, "label", "");
  fputs("</h1><p>", out);
  if (run) fprintf(out, "Run %" PRId64, json_int(run, "id"));
  field(out, ", started ", run, "started", json_object_get(run, "finished") ? " UTC" : " UTC, not finished");
  field(out, " · LLVM ", run, "llvm_version", "");
  field(out, " · ", run, "solver", "");
  if (json_int(run, "confirmed")) fprintf(out, " · proofs confirmed: %" PRId64, json_int(run, "confirmed"));
  field(out, "<br>Compiler: <code>", run, "opt", "</code>");
  field(out, ", ", run, "opt_version", "");
  field(out, ", build <code>", run, "opt_hash", "</code>");
  field(out, "<br>Plugins: <code>", run, "plugins", "</code>");
  field(out, "<br>Options: <code>", run, "options", "</code>");
  const json_t *regression = json_array_get(json_object_get(page->overview, "regressions"), 0);
  int64_t failures = failure_count(page, "new"), regressions = json_int(regression, "total");
  int64_t disagreements = disagreement_count(page);
  fputs("</p><nav>", out);
  if (disagreements)
    fprintf(out, "<a href=#disagreements><b class=incorrect>%" PRId64 "</b>disagreement%s</a>", disagreements,
            disagreements == 1 ? "" : "s");
  if (json_int(run, "crashes"))
    fprintf(out, "<a href=#crashes><b class=incorrect>%" PRId64 "</b>crash%s</a>", json_int(run, "crashes"),
            json_int(run, "crashes") == 1 ? "" : "es");
  fprintf(out, "<a href=#new><b>%" PRId64 "</b>new failure%s</a>", failures, failures == 1 ? "" : "s");
  fprintf(out, "<a href=#regressions><b>%" PRId64 "</b>regression%s</a>", regressions, regressions == 1 ? "" : "s");
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    const char *name = verdict_name(verdict);
    fprintf(out, "<a href=#trend><b class=%s>%" PRId64 "</b>%s</a>", name, json_int(run, name), name);
  }
  if (json_int(run, "instructions")) {
    fputs("<a href=#coverage><b>", out);
    print_percentage(out, 100 * json_double(run, "instructions_proved") / json_double(run, "instructions"));
    fputs("</b>of code proved</a>", out);
  }
  fputs("</nav></header>\n", out);
}

static const TableColumn disagreement_columns[] = {
    {"File", "file", CELL_TEXT},
    {"Function", "function", CELL_CODE},
    {"Reason", "reason", CELL_TEXT},
    {"Pass", "pass", CELL_TEXT},
    {0},
};
static const TableColumn crash_columns[] = {
    {"File", "file", CELL_TEXT},
    {"Function", "demangled", CELL_CODE},
    {"Reason", "reason", CELL_TEXT},
    {"Pass", "pass", CELL_TEXT},
    {0},
};
static const TableColumn regression_columns[] = {
    {"File", "file", CELL_TEXT},
    {"Function", "demangled", CELL_CODE},
    {"Was", "was", CELL_VERDICT},
    {"Now", "now", CELL_VERDICT},
    {"Reason", "reason", CELL_TEXT},
    {"Failure", "counterexample", CELL_FAILURE},
    {0},
};
static const TableColumn coverage_columns[] = {
    {"Module", "file", CELL_TEXT},
    {"Code proved", "share", CELL_SHARE},
    {"Instructions", "instructions", CELL_NUMBER},
    {"Functions", "functions", CELL_NUMBER},
    {"Correct", "functions_proved", CELL_NUMBER},
    {0},
};
static const TableColumn blocker_columns[] = {
    {"Pass", "pass", CELL_TEXT},
    {"Code that it did not block", "share", CELL_SHARE},
    {"Instructions blocked", "instructions", CELL_NUMBER},
    {"Incorrect", "incorrect", CELL_NUMBER},
    {"Bounded", "bounded", CELL_NUMBER},
    {"Undecided", "undecided", CELL_NUMBER},
    {0},
};
static const TableColumn cluster_columns[] = {
    {"Failures", "count", CELL_NUMBER},    {"New", "new", CELL_NUMBER},          {"Needs", "needs", CELL_TEXT},
    {"Signature", "signature", CELL_TEXT}, {"Example", "example", CELL_FAILURE}, {0},
};
static const TableColumn slowest_columns[] = {
    {"ms", "ms", CELL_NUMBER},
    {"File", "file", CELL_TEXT},
    {"Function", "demangled", CELL_CODE},
    {"Verdict", "verdict", CELL_VERDICT},
    {"Decided by", "decided_by", CELL_TEXT},
    {0},
};
static const TableColumn unsupported_columns[] = {
    {"Functions", "count", CELL_NUMBER},
    {"Construct", "construct", CELL_TEXT},
    {"For example in", "file", CELL_TEXT},
    {"Function", "function", CELL_CODE},
    {0},
};

static bool has_rows(const Page *page, const char *key) {
  return json_array_size(json_object_get(page->overview, key));
}

void html_report(FILE *out, const json_t *overview) {
  Page page = {out, overview};
  fprintf(out,
          "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
          "<title>irvalidate: %s%" PRId64 " new</title>\n<style>\n%s</style>\n",
          disagreement_count(&page) ? "BUG in irvalidate; " : "", failure_count(&page, "new"), report_style);
  print_header(&page);
  if (disagreement_count(&page))
    print_table(&page, "disagreements", "Disagreements: a solver refuted our proof, which is a bug in irvalidate",
                disagreement_columns);
  if (has_rows(&page, "crashes"))
    print_table(&page, "crashes", "Crashes, and files that could not be checked", crash_columns);
  print_new_failures(&page);
  print_table(&page, "regressions", "Regressions", regression_columns);
  json_t *runs = begin_section(&page, "trend", "Trend");
  chart_print(out, runs);
  end_section(&page, runs, 0);
  print_table(&page, "coverage", "Modules with code that is not proved", coverage_columns);
  if (has_rows(&page, "blockers")) print_table(&page, "blockers", "Passes at which proofs stopped", blocker_columns);
  print_table(&page, "clusters", "Clusters", cluster_columns);
  print_table(&page, "slowest", "Slowest functions", slowest_columns);
  print_table(&page, "unsupported", "Unsupported", unsupported_columns);
  print_triaged_failures(&page);
  fputs("</html>\n", out);
}
