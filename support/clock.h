/* Two clocks. Time limits are read on the first, so that a busy machine changes no verdict. */
#pragma once

#include <sys/types.h>

/* The last stop: a process that has taken this many times its limit on the wall clock is ended all the same. */
enum { MOST_SLOWDOWN = 5 };

/* The reason of whatever stops at its deadline. Callers know it by its address. */
extern const char OUT_OF_TIME[];

/* Seconds of work: the CPU time of this process, and what has been charged to it. A deadline is such a reading. It
 * means nothing in another process. */
double clock_now(void);

/* Counts the time of a child process as our own. */
void clock_charge(double seconds);

/* The time by which that share of what remains until the deadline is used up. */
static inline double clock_share(double deadline, double share) {
  double now = clock_now();
  return now + (deadline - now) * share;
}

/* Seconds on the wall clock, for what the user waits for and is told. */
double clock_wall(void);

/* The CPU time of this process and of another, without their children. 0 if the other is gone. */
double clock_cpu(void);
double clock_cpu_of(pid_t process);
