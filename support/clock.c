#include "support/clock.h"

#include <time.h>

const char OUT_OF_TIME[] = "timeout";

/* Like the CPU time, it belongs to the process. */
static double charged; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static double read_clock(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double clock_cpu(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

double clock_now(void) { return clock_cpu() + charged; }

void clock_charge(double seconds) { charged += seconds; }

double clock_wall(void) { return read_clock(CLOCK_MONOTONIC); }

double clock_cpu_of(pid_t process) {
  clockid_t clock;
  return clock_getcpuclockid(process, &clock) == 0 ? read_clock(clock) : 0;
}
