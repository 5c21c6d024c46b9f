#include "validator/fuzz/patch.h"

#include <string.h>
#include <unistd.h>

#include "smt/solver/process.h"
#include "support/affix.h"
#include "support/clock.h"
#include "support/text.h"
#include "validator/pipeline/optimizer.h"

typedef struct {
  Arena *arena;
  const char *program;
  const char *top; /* the way to the repository's root: "" or "../../" */
} Git;

/* `arguments` ends with NULL. */
static ProcessResult run_git(const Git *git, const char *const *arguments, Texts more) {
  Texts argv = {0};
  VEC_PUSH(git->arena, &argv, git->program);
  VEC_PUSH(git->arena, &argv, "-C");
  VEC_PUSH(git->arena, &argv, git->top);
  for (; *arguments; arguments++)
    VEC_PUSH(git->arena, &argv, *arguments);
  VEC_EACH (argument, &more)
    VEC_PUSH(git->arena, &argv, *argument);
  VEC_PUSH(git->arena, &argv, NULL);
  ProcessCall call = {
      .argv = argv.items, .output_limit = 1 << 28, .deadline = clock_now() + TOOL_SECONDS, .keep_errors = true};
  return process_run(git->arena, &call);
}
#define GIT(git, ...) run_git(git, (const char *const[]){__VA_ARGS__, NULL}, (Texts){0})

static bool has_worked(ProcessResult result) { return result.end == PROCESS_EXITED && !result.status; }

static const char *first_line(Arena *arena, const char *text) {
  return arena_strndup(arena, text, strcspn(text, "\n"));
}

/* The latest commit that HEAD shares with a main branch other than its own. A fork's main may be far behind. */
static const char *find_base(const Git *git) {
  ProcessResult listed = GIT(git, "for-each-ref", "--format=%(HEAD)%(refname)", "refs/heads/main", "refs/heads/master",
                             "refs/remotes/*/main", "refs/remotes/*/master");
  Texts mains = {0};
  for (char *rest = arena_strdup(git->arena, listed.output); rest;) {
    const char *line = strsep(&rest, "\n");
    if (*line == ' ') VEC_PUSH(git->arena, &mains, line + 1);
  }
  if (!mains.count) return "HEAD";
  ProcessResult base = run_git(git, (const char *const[]){"merge-base", "HEAD", NULL}, mains);
  return has_worked(base) ? first_line(git->arena, base.output) : "HEAD";
}

/* Each name ends with a zero byte. A test that has been deleted is not there to be checked. */
static void add_tests(const Git *git, ProcessResult names, Texts *tests) {
  for (const char *name = names.output; name < names.output + names.length; name += strlen(name) + 1) {
    const char *path = arena_printf(git->arena, "%s%s", git->top, name);
    if (text_ends_with(name, ".ll") && access(path, F_OK) == 0) VEC_PUSH(git->arena, tests, path);
  }
}

bool patch_find_tests(Arena *arena, Texts *tests) {
  Git git = {.arena = arena, .program = process_find(arena, "git"), .top = ""};
  if (!git.program) {
    complain("git is not on PATH; name the tests to review");
    return false;
  }
  ProcessResult top = GIT(&git, "rev-parse", "--show-cdup");
  if (!has_worked(top)) {
    complain("git: %s; name the tests to review", first_line(arena, top.errors));
    return false;
  }
  git.top = first_line(arena, top.output);
  add_tests(&git, GIT(&git, "diff", "--name-only", "-z", find_base(&git), "--"), tests);
  add_tests(&git, GIT(&git, "ls-files", "-z", "--others", "--exclude-standard"), tests);
  if (!tests->count) add_tests(&git, GIT(&git, "diff", "--name-only", "-z", "HEAD~", "HEAD", "--"), tests);
  if (!tests->count) complain("the patch touches no .ll file; name the tests to review");
  return tests->count;
}
