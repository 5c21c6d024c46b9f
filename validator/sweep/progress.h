/* How far a sweep has come, on standard error: one line that is redrawn on a terminal, and a plain one now and then
 * in a log. */
#pragma once

#include "validator/report/reporter.h"

typedef struct {
  uint32_t total; /* units */
  bool on_terminal, drawn;
  double started, logged;
} Progress;

Progress progress_new(uint32_t total);
void progress_show(Progress *progress, uint32_t done, const Tally *tally);
/* For a line with other contents, which the caller prints between these two. False if none is due. */
bool progress_begin_line(Progress *progress);
void progress_end_line(const Progress *progress);
/* Before anything else is printed. */
void progress_hide(Progress *progress);
