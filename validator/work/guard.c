#include "validator/work/guard.h"

#include <errno.h>
#include <string.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#include "support/text.h"
#include "support/util.h"

static void give_up(int number) {
  char *cause = number == SIGPROF ? ":1:1: LLVM takes too long to read this\n"
                : number == SIGABRT && errno == ENOMEM
                    ? ":1:1: LLVM ran out of memory while reading this\n"
                    : ":1:1: LLVM crashed while reading this; it is damaged, or nested too deeply\n";
  stack_t stack;
  sigaltstack(NULL, &stack);
  char *files = (char *)stack.ss_sp - offsetof(Guard, stack);
  (void)!writev(STDERR_FILENO, (struct iovec[]){{files, strlen(files)}, {cause, strlen(cause)}}, 2);
  _exit(STATUS_ERROR);
}

static void handle_all(void (*handler)(int), double seconds) {
  static const int signals[] = {SIGSEGV, SIGILL, SIGABRT, SIGPROF};
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    sigaction(signals[i], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)seconds}, NULL);
}

void guard_begin(Guard *guard, const Unit *unit, double seconds) {
  Arena arena = {0};
  snprintf(guard->files, sizeof guard->files, "%s%s%s", text_printable(&arena, unit->file),
           unit->target_file ? " or " : "", unit->target_file ? text_printable(&arena, unit->target_file) : "");
  arena_free(&arena);
  sigaltstack(&(stack_t){.ss_sp = guard->stack, .ss_size = sizeof guard->stack}, &guard->old_stack);
  handle_all(give_up, seconds);
}

void guard_end(Guard *guard) {
  handle_all(SIG_DFL, 0);
  sigaltstack(&guard->old_stack, NULL);
}
