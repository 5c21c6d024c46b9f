#include "support/signals.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include "support/util.h"

static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

bool signals_pending(void) {
  sigset_t pending;
  sigpending(&pending);
  for (size_t i = 0; i < COUNT_OF(fatal); i++)
    if (sigismember(&pending, fatal[i])) return true;
  return false;
}

HeldSignals signals_hold(void) {
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < COUNT_OF(fatal); i++) {
    struct sigaction action; /* a blocked signal arrives even if it is ignored, as under nohup */
    if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&set, fatal[i]);
  }
  HeldSignals held = {.arrived = signalfd(-1, &set, SFD_CLOEXEC)};
  sigprocmask(SIG_BLOCK, held.arrived >= 0 ? &set : NULL, &held.old_mask);
  return held;
}

void signals_release(const HeldSignals *held) {
  close(held->arrived);
  sigprocmask(SIG_SETMASK, &held->old_mask, NULL);
}
