#include "validator/report/chart.h"

#include <inttypes.h>
#include <math.h>

#include "support/text.h"
#include "validator/validate.h"

enum { WIDTH = 540, HEIGHT = 170, LEFT = 56, TOP = 10, BOTTOM = 22, FEWEST_SLOTS = 8, MOST_LABELS = 12 };

typedef struct {
  Verdict first, last; /* the stack, from the bottom */
} Stack;

/* A round number at or above `value`, whose half is whole. */
static double axis_top(double value) {
  double unit = 2 * pow(10, floor(log10(fmax(value, 2) / 2)));
  return unit * ceil(fmax(value, 2) / unit);
}

static double tallest(json_t *runs, Stack stack) {
  double most = 0;
  JSON_EACH (run, runs) {
    double sum = 0;
    for (Verdict verdict = stack.first; verdict <= stack.last; verdict++)
      sum += json_double(run, verdict_name(verdict));
    most = fmax(most, sum);
  }
  return most;
}

static void print_bar(FILE *out, const json_t *run, Stack stack, double x, double width, double scale) {
  double y = HEIGHT - BOTTOM;
  for (Verdict verdict = stack.first; verdict <= stack.last; verdict++) {
    const char *name = verdict_name(verdict);
    double height = json_double(run, name) * scale;
    if (height == 0) continue;
    y -= height;
    fprintf(out, "<rect class=%s x=%.1f y=%.1f width=%.1f height=%.1f><title>run %" PRId64 ", ", name, x, y, width,
            height, json_int(run, "id"));
    text_print_markup(out, json_text(run, "started"));
    fprintf(out, ": %" PRId64 " %s</title></rect>\n", json_int(run, name), name);
  }
}

static void print_stack(FILE *out, json_t *runs, Stack stack) {
  size_t count = json_array_size(runs), label_every = (count + MOST_LABELS - 1) / MOST_LABELS;
  double top = axis_top(tallest(runs, stack)), scale = (HEIGHT - TOP - BOTTOM) / top;
  double slot = (WIDTH - LEFT) / fmax((double)count, FEWEST_SLOTS);
  fputs("<figure><figcaption>", out);
  for (Verdict verdict = stack.first; verdict <= stack.last; verdict++)
    fprintf(out, "<span class=%s>■</span> %s ", verdict_name(verdict), verdict_name(verdict));
  fprintf(out, "<small>functions, by run</small></figcaption><svg role=img viewBox=\"0 0 %d %d\">\n", WIDTH, HEIGHT);
  for (int half = 0; half <= 2; half++) {
    double value = top * half / 2, y = HEIGHT - BOTTOM - value * scale;
    fprintf(out, "<path d=\"M%d %.1fH%d\"/><text x=%d y=%.1f text-anchor=end>%.0f</text>\n", LEFT, y, WIDTH, LEFT - 6,
            y + 4, value);
  }
  JSON_EACH (run, runs) {
    double x = LEFT + slot * (double)run_index;
    print_bar(out, run, stack, x + slot * 0.15, slot * 0.7, scale);
    if ((count - 1 - run_index) % label_every == 0)
      fprintf(out, "<text x=%.1f y=%d text-anchor=middle>%" PRId64 "</text>\n", x + slot / 2, HEIGHT - 6,
              json_int(run, "id"));
  }
  fputs("</svg></figure>\n", out);
}

void chart_print(FILE *out, json_t *runs) {
  if (!json_array_size(runs)) return;
  fputs("<div class=sides>", out);
  print_stack(out, runs, (Stack){VERDICT_INCORRECT, VERDICT_UNSUPPORTED});
  print_stack(out, runs, (Stack){VERDICT_CORRECT, VERDICT_CORRECT});
  fputs("</div>", out);
}
