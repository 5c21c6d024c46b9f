#include "smt/solver/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/signals.h"
#include "support/vec.h"

enum { EXIT_NOT_STARTED = 127 };

static bool is_program(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *process_find(Arena *arena, const char *program) {
  if (strchr(program, '/')) return is_program(program) ? program : NULL;
  for (const char *folder = getenv("PATH"); folder && *folder;) {
    int length = (int)strcspn(folder, ":");
    const char *path = arena_printf(arena, "%.*s/%s", length, folder, program);
    if (length && is_program(path)) return path;
    folder += length + (folder[length] == ':');
  }
  return NULL;
}

/* posix_spawn cannot ask for the child to die with its parent, and fork would copy the page tables of a large process.
 * The child makes system calls only, and signals are blocked so that no handler of ours runs in it. */
static __attribute__((noinline)) pid_t start(const ProcessCall *call, const sigset_t *mask, int input, int output,
                                             int errors) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  pid_t parent = getpid();
  // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  pid_t child = vfork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    if (getppid() == parent && dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0) {
      dup2(errors >= 0 ? errors : open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
      sigprocmask(SIG_SETMASK, mask, NULL);
      if (!call->directory || chdir(call->directory) == 0) execv(call->argv[0], (char *const *)call->argv);
    }
    _exit(EXIT_NOT_STARTED);
  }
  // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  sigprocmask(SIG_SETMASK, &before, NULL);
  return child;
}

static pid_t start_function(const ProcessCall *call, const sigset_t *mask, int output, int errors) {
  pid_t parent = getpid(), child = fork();
  if (child) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  if (getppid() != parent || dup2(output, STDOUT_FILENO) < 0) _exit(EXIT_NOT_STARTED);
  dup2(errors >= 0 ? errors : open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  sigprocmask(SIG_SETMASK, mask, NULL);
  _exit(call->function(call->argument));
}

typedef struct {
  pid_t pid;
  double allowed; /* seconds */
  double started; /* on the wall clock */
} ChildProcess;

/* A child that computes has its time in CPU seconds. One that mostly sleeps, or waits for children of its own, has it
 * on the wall clock. */
static double seconds_left(const ChildProcess *child) {
  double elapsed = clock_wall() - child->started;
  if (elapsed < child->allowed) return child->allowed - elapsed;
  double used = clock_cpu_of(child->pid);
  return used * MOST_SLOWDOWN < elapsed ? 0 : child->allowed - used;
}

/* Writes and reads at once, so that neither side blocks the other, until the child closes its output. */
static ProcessEnd exchange(Arena *arena, const ProcessCall *call, const ChildProcess *child, int input, int output,
                           int interrupt, ProcessResult *result) {
  VEC(char) text = {0};
  struct pollfd ends[] = {
      {.fd = output, .events = POLLIN}, {.fd = input, .events = POLLOUT}, {.fd = interrupt, .events = POLLIN}};
  for (size_t sent = 0;;) {
    int wait = (int)ceil(fmin(seconds_left(child), 3600) * 1e3);
    if (wait <= 0) return PROCESS_TIMED_OUT;
    if (poll(ends, 3, wait) <= 0) continue;
    if (ends[2].revents) return PROCESS_TIMED_OUT;
    if (ends[1].revents) {
      ssize_t count = send(input, call->input + sent, call->input_length - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
      if (count > 0) sent += (size_t)count;
      if (sent == call->input_length || (count < 0 && errno != EAGAIN && errno != EINTR)) {
        shutdown(input, SHUT_WR);
        ends[1].fd = -1;
      }
    }
    if (!ends[0].revents) continue;
    while (text.capacity - text.count < 256)
      text.items = vec_grow(arena, text.items, &text.capacity, 1);
    ssize_t count = read(output, text.items + text.count, text.capacity - text.count - 1);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    text.count += (uint32_t)count;
    if (text.count > call->output_limit) return PROCESS_FLOODED;
  }
  result->output = text.items;
  result->length = text.count;
  return PROCESS_EXITED;
}

/* Leaves the child unreaped, so that its process group is still ours to signal. */
static bool exits_in_time(const ChildProcess *child, int interrupt) {
  for (long pause = 20000;; pause = pause < 10000000 ? 2 * pause : pause) {
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid) return true;
    if (seconds_left(child) <= 0) return false;
    if (ppoll(&(struct pollfd){.fd = interrupt, .events = POLLIN}, 1, &(struct timespec){.tv_nsec = pause}, NULL) > 0)
      return false;
  }
}

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec * 1e-6; }

static void finish(const ChildProcess *child, int interrupt, ProcessResult *result) {
  if (result->end == PROCESS_EXITED && !exits_in_time(child, interrupt)) result->end = PROCESS_TIMED_OUT;
  kill(-child->pid, SIGKILL);
  kill(child->pid, SIGKILL); /* a forked one may not lead its group yet */
  int status = 0;
  struct rusage usage = {0};
  while (wait4(child->pid, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  while (waitpid(-child->pid, NULL, 0) > 0) { /* its own children, where we adopt orphans */
  }
  double used = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
  clock_charge(result->end == PROCESS_TIMED_OUT ? fmax(child->allowed, 0) : used);
  if (result->end != PROCESS_EXITED) return;
  result->status = WEXITSTATUS(status);
  if (!WIFEXITED(status))
    result->end = PROCESS_CRASHED;
  else if (result->status == EXIT_NOT_STARTED)
    result->end = PROCESS_NOT_STARTED;
}

static const char *take_errors(Arena *arena, int file, size_t limit) {
  size_t size = (size_t)lseek(file, 0, SEEK_END);
  if (size > limit) size = limit;
  char *text = arena_alloc(arena, size + 1);
  bool was_read = pread(file, text, size, 0) >= 0;
  close(file);
  return was_read ? text : "";
}

ProcessResult process_run(Arena *arena, const ProcessCall *call) {
  ProcessResult result = {.end = PROCESS_NOT_STARTED, .output = "", .errors = ""};
  /* The input is a socket, because writing to one that the child has closed need not raise SIGPIPE. */
  int input[2], output[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input) != 0) return result;
  if (pipe2(output, O_CLOEXEC) == 0) {
    int errors = call->keep_errors ? memfd_create("errors", MFD_CLOEXEC) : -1;
    HeldSignals held = signals_hold(); /* until the child is gone, with any children of its own */
    ChildProcess child = {.allowed = call->deadline - clock_now(), .started = clock_wall()};
    child.pid = call->function ? start_function(call, &held.old_mask, output[1], errors)
                               : start(call, &held.old_mask, input[0], output[1], errors);
    close(output[1]);
    if (child.pid > 0) {
      result.end = exchange(arena, call, &child, input[1], output[0], held.arrived, &result);
      finish(&child, held.arrived, &result);
    }
    signals_release(&held);
    close(output[0]);
    if (errors >= 0) result.errors = take_errors(arena, errors, call->output_limit);
  }
  close(input[0]);
  close(input[1]);
  return result;
}
