#include "validator/work/pool.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/util.h"

enum { MAX_WORKERS = 1000, READ_SIZE = 1 << 14, MILLISECONDS_TO_END = 5000 };

/* On the wall clock, at least. */
static double seconds_left(const Worker *worker) {
  double used = clock_cpu_of(worker->pid), now = clock_wall();
  return fmin(worker->status->cpu_limit - used, worker->status->wall_limit - now);
}

static uint32_t usable_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

Pool pool_new(Arena *arena, Server *server) {
  const Options *options = server->options;
  uint32_t count = options->no_fork ? 1 : min_u32(options->jobs ? options->jobs : usable_cores(), MAX_WORKERS);
  return (Pool){.server = server, .workers = ARENA_ARRAY(arena, Worker, count), .count = count, .signals.arrived = -1};
}

static void end_own_group(int number) {
  (void)number;
  kill(0, SIGKILL);
}

/* LLVM, GMP and the C++ library all abort when an allocation fails. */
static void on_abort(int number) {
  (void)number;
  if (errno == ENOMEM) _exit(EXIT_OUT_OF_MEMORY);
}

static void *allocate_or_exit(size_t size) {
  void *memory = malloc(size);
  if (!memory) _exit(EXIT_OUT_OF_MEMORY);
  return memory;
}

static void limit_memory(uint32_t megabytes) {
#ifdef __SANITIZE_ADDRESS__
  megabytes = UINT32_MAX; /* its shadow memory takes terabytes of addresses */
#endif
  struct rlimit limit = {0};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = min_u64(limit.rlim_cur, (uint64_t)megabytes << 20);
  setrlimit(RLIMIT_AS, &limit);
  json_set_alloc_funcs(allocate_or_exit, free);
  sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, NULL);
}

_Noreturn static void become_worker(Pool *pool, pid_t parent, int channel, WorkerStatus *status) {
  setpgid(0, 0);
  signal(SIGTERM, end_own_group);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  for (uint32_t i = 0; i < pool->count; i++)
    if (pool->workers[i].pid) close(pool->workers[i].channel);
  dup2(STDERR_FILENO, STDOUT_FILENO); /* a pass that prints must not spoil the results */
  limit_memory(pool->server->options->memory_limit);
  pool->server->channel = channel;
  pool->server->status = status;
  server_run(pool->server);
  _exit(EXIT_SUCCESS);
}

static void adopt_signals_and_orphans(Pool *pool) {
  pool->signals = signals_hold();
  signal(SIGCHLD, SIG_DFL); /* if it was ignored, nothing could be waited for */
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool start(Pool *pool, Worker *worker) {
  if (pool->signals.arrived < 0) adopt_signals_and_orphans(pool);
  WorkerStatus *status = mmap(NULL, sizeof *status, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int ends[2];
  if (status == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
  fflush(NULL);
  pid_t parent = getpid(), pid = fork();
  if (pid == 0) {
    close(ends[0]);
    become_worker(pool, parent, ends[1], status);
  }
  close(ends[1]);
  if (pid < 0) {
    close(ends[0]);
    return false;
  }
  setpgid(pid, pid); /* both do, so that it holds whichever runs first */
  *worker = (Worker){.pid = pid, .channel = ends[0], .status = status};
  return true;
}

bool pool_request(Pool *pool, uint32_t index, WorkRequest request, double seconds) {
  Worker *worker = &pool->workers[index];
  if (pool->server->options->no_fork) {
    worker->answer = server_answer(pool->server, request);
  } else {
    if (!worker->pid && !start(pool, worker)) return false;
    worker_status_set(worker->status, NULL, clock_cpu_of(worker->pid), seconds);
    send(worker->channel, &request, sizeof request, MSG_NOSIGNAL); /* if it has died, the next wait shows that */
  }
  worker->busy = true;
  return true;
}

/* Gives the worker's wait status. An idle one ends by itself, as profilers need; a busy one ends its solver first. */
static int reap(Worker *worker) {
  shutdown(worker->channel, SHUT_WR);
  if (worker->busy) kill(worker->pid, SIGTERM);
  poll(&(struct pollfd){.fd = worker->channel}, 1, MILLISECONDS_TO_END); /* until it hangs up */
  kill(-worker->pid, SIGKILL);
  int status = 0;
  waitpid(worker->pid, &status, 0);
  while (waitpid(-worker->pid, NULL, 0) > 0) {
  }
  close(worker->channel);
  return status;
}

static void forget(Worker *worker) {
  free(worker->inbox);
  munmap(worker->status, sizeof *worker->status);
  *worker = (Worker){0};
}

static PoolEvent lose(Pool *pool, uint32_t index, bool overran) {
  Worker *worker = &pool->workers[index];
  int status = reap(worker);
  bool out_of_memory = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY;
  json_t *reason = NULL;
  if (overran)
    reason = json_string(OUT_OF_TIME);
  else if (WIFSIGNALED(status))
    reason = json_sprintf("crash: %s", strsignal(WTERMSIG(status)));
  else if (out_of_memory)
    reason = json_sprintf("out of memory (--memory-limit=%u)", pool->server->options->memory_limit);
  else
    reason = json_sprintf("crash: exit status %d", WEXITSTATUS(status));
  json_t *message =
      json_pack("{so sb sb}", "reason", reason, "crashed", !overran && !out_of_memory, "timed_out", overran);
  char *pass = worker->status->pass;
  pass[sizeof worker->status->pass - 1] = 0;
  json_set_text(message, "pass", pass);
  forget(worker);
  return (PoolEvent){EVENT_LOST, index, message};
}

static bool receive(Worker *worker) {
  if (worker->capacity - worker->size < READ_SIZE) {
    worker->capacity = 2 * worker->capacity + READ_SIZE;
    char *grown = realloc(worker->inbox, worker->capacity);
    if (!grown) return false;
    worker->inbox = grown;
  }
  ssize_t size = read(worker->channel, worker->inbox + worker->size, worker->capacity - worker->size);
  if (size > 0) worker->size += (size_t)size;
  return size > 0;
}

static PoolEvent take_message(Pool *pool, uint32_t index) {
  Worker *worker = &pool->workers[index];
  json_t *message = worker->answer;
  worker->answer = NULL;
  if (!message) {
    if (worker->scanned == worker->size) return (PoolEvent){0};
    const char *end = memchr(worker->inbox + worker->scanned, '\n', worker->size - worker->scanned);
    worker->scanned = end ? 0 : worker->size;
    if (!end) return (PoolEvent){0};
    size_t length = (size_t)(end + 1 - worker->inbox);
    message = json_loadb(worker->inbox, length, JSON_ALLOW_NUL, NULL);
    worker->size -= length;
    memmove(worker->inbox, end + 1, worker->size);
    if (!message) return lose(pool, index, false);
  }
  worker->busy = json_flag(message, "goes_on");
  return (PoolEvent){EVENT_MESSAGE, index, message};
}

PoolEvent pool_wait(Pool *pool, double seconds) {
  struct pollfd watched[MAX_WORKERS + 1];
  for (uint32_t i = 0; i < pool->count; i++) {
    PoolEvent event = take_message(pool, i);
    if (event.kind) return event;
    const Worker *worker = &pool->workers[i];
    watched[i] = (struct pollfd){.fd = worker->busy ? worker->channel : -1, .events = POLLIN};
    if (worker->busy) seconds = fmin(seconds, fmax(seconds_left(worker), 0));
  }
  watched[pool->count] = (struct pollfd){.fd = pool->signals.arrived, .events = POLLIN};
  if (poll(watched, pool->count + 1, (int)ceil(seconds * 1000)) < 0) return (PoolEvent){0};
  if (watched[pool->count].revents) return (PoolEvent){.kind = EVENT_INTERRUPTED};
  for (uint32_t i = 0; i < pool->count; i++) {
    Worker *worker = &pool->workers[i];
    if (watched[i].revents && !receive(worker)) return lose(pool, i, false);
    if (!watched[i].revents && worker->busy && seconds_left(worker) <= 0) return lose(pool, i, true);
  }
  return (PoolEvent){0};
}

void pool_stop_workers(Pool *pool) {
  for (Worker *worker = pool->workers; worker < pool->workers + pool->count; worker++) {
    if (!worker->pid) continue;
    reap(worker);
    forget(worker);
  }
}

void pool_close(Pool *pool) {
  if (pool->signals.arrived < 0) return;
  fflush(stdout);
  signals_release(&pool->signals);
}
