#include "tests/harness/program.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16, NOT_STARTED = 127, SIGNALLED = 128 };

static const char *absolute(Sandbox *box, const char *path) {
  char resolved[PATH_MAX];
  return arena_strdup(&box->arena, realpath(path, resolved) ? resolved : path);
}

int sandbox_setup(void **state) {
  Sandbox *box = *state = calloc(1, sizeof *box);
  const char *program = getenv("IRVALIDATE"), *temporary = getenv("TMPDIR");
  box->program = absolute(box, program ? program : "build/irvalidate");
  box->root = absolute(box, ".");
  box->folder = mkdtemp(arena_printf(&box->arena, "%s/irvalidate-test-XXXXXX", temporary ? temporary : "/tmp"));
  return box->folder ? symlink(box->root, sandbox_path(box, "ROOT")) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

int sandbox_teardown(void **state) {
  Sandbox *box = *state;
  int failed = nftw(box->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  VEC_EACH (value, &box->owned)
    json_decref(*value);
  arena_free(&box->arena);
  free(box);
  return failed;
}

const char *sandbox_path(Sandbox *box, const char *name) {
  return arena_printf(&box->arena, "%s/%s", box->folder, name);
}

void sandbox_write(Sandbox *box, const char *name, const char *text) {
  for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
    mkdir(sandbox_path(box, arena_strndup(&box->arena, name, (size_t)(slash - name))), 0777);
  FILE *file = fopen(sandbox_path(box, name), "w");
  assert_non_null(file);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

static const char *read_and_close(Sandbox *box, int file) {
  size_t size = (size_t)lseek(file, 0, SEEK_END);
  char *text = arena_alloc(&box->arena, size + 1);
  assert_int_equal(pread(file, text, size, 0), size);
  close(file);
  return text;
}

const char *sandbox_read(Sandbox *box, const char *name) {
  int file = open(sandbox_path(box, name), O_RDONLY);
  return file < 0 ? NULL : read_and_close(box, file);
}

Started sandbox_start(Sandbox *box, const char *const *argv) {
  Started started = {.out = memfd_create("out", MFD_CLOEXEC), .err = memfd_create("err", MFD_CLOEXEC)};
  started.pid = fork();
  assert_true(started.pid >= 0);
  if (started.pid) return started;
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(started.out, STDOUT_FILENO);
  dup2(started.err, STDERR_FILENO);
  signal(SIGINT, SIG_DFL); /* a shell's background jobs ignore these two, and nohup the third */
  signal(SIGQUIT, SIG_DFL);
  signal(SIGHUP, SIG_DFL);
  unsetenv("IRVALIDATE_DB");
  setenv("IRVALIDATE", box->program, 1);
  if (chdir(box->folder) == 0) execvp(argv[0], (char *const *)argv);
  perror(argv[0]);
  _exit(NOT_STARTED);
}

Ran sandbox_finish(Sandbox *box, Started started) {
  int status = 0;
  assert_int_equal(waitpid(started.pid, &status, 0), started.pid);
  return (Ran){WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status), read_and_close(box, started.out),
               read_and_close(box, started.err)};
}

json_t *json_lines(Sandbox *box, const char *text) {
  json_t *lines = json_array();
  VEC_PUSH(&box->arena, &box->owned, lines);
  while (*text) {
    size_t length = strcspn(text, "\n");
    json_t *line = json_loadb(text, length, JSON_ALLOW_NUL, NULL);
    if (!json_is_object(line)) fail_msg("not a JSON object: %.*s", (int)length, text);
    json_array_append_new(lines, line);
    text += length + (text[length] == '\n');
  }
  return lines;
}

void check_status(Ran ran, int status, const char *file, int line) {
  if (ran.status == status) return;
  fprintf(stderr, "exit status %d, not %d\n%.4000s%.4000s", ran.status, status, ran.out, ran.err);
  _fail(file, line);
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
  if (text && (strstr(text, part) != NULL) == wanted) return;
  fprintf(stderr, "'%s' is %s:\n%.4000s\n", part, wanted ? "not in" : "in", text ? text : "(nothing)");
  _fail(file, line);
}
