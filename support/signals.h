/* The signals by which people and schedulers end a program. Code that has children to end first holds them back. */
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef struct {
  int arrived; /* a file that is readable while one is waiting; -1 if there was no file to be had, and none is held */
  sigset_t old_mask;
} HeldSignals;

HeldSignals signals_hold(void);
bool signals_pending(void); /* whether one has arrived and is being held */
/* One that has arrived meanwhile takes effect here. */
void signals_release(const HeldSignals *held);
