#pragma once

#include <time.h>

/* Seconds on the monotonic clock. A deadline is such a reading. */
static inline double clock_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The time by which that share of what remains until the deadline is used up. */
static inline double clock_share(double deadline, double share) {
  double now = clock_now();
  return now + (deadline - now) * share;
}
