#include "validator/sweep/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/clock.h"

enum { SECONDS_BETWEEN_LOG_LINES = 30 };

Progress progress_new(uint32_t total) {
  const char *kind = getenv("TERM");
  bool on_terminal = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
  return (Progress){.total = total, .on_terminal = on_terminal, .started = clock_wall(), .logged = clock_wall()};
}

void progress_hide(Progress *progress) {
  if (progress->drawn) fputs("\r\033[K", stderr);
  progress->drawn = false;
}

bool progress_begin_line(Progress *progress) {
  double now = clock_wall();
  if (!progress->on_terminal && now - progress->logged < SECONDS_BETWEEN_LOG_LINES) return false;
  progress->logged = now;
  progress->drawn = progress->on_terminal;
  /* Wrapping is off meanwhile, since a line that wrapped could not be redrawn. */
  if (progress->on_terminal) fputs("\r\033[?7l", stderr);
  return true;
}

void progress_end_line(const Progress *progress) { fputs(progress->on_terminal ? "\033[K\033[?7h" : "\n", stderr); }

void progress_show(Progress *progress, uint32_t done, const Tally *tally) {
  if (!progress_begin_line(progress)) return;
  double elapsed = clock_wall() - progress->started;
  fprintf(stderr, "%u/%u files, %.0f functions/s", done, progress->total, (double)tally->total / elapsed);
  if (done) {
    unsigned long left = (unsigned long)(elapsed / done * (progress->total - done));
    fprintf(stderr, ", %lu:%02lu left", left / 60, left % 60);
  }
  fputs(": ", stderr);
  tally_print(stderr, tally);
  progress_end_line(progress);
}
