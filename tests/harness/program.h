/* Running the program under test ($IRVALIDATE, or build/irvalidate) and other programs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>

#include "support/arena.h"
#include "support/json.h"
#include "support/vec.h"

/* A test's own temporary folder and memory. Programs run in that folder; "ROOT" there links to the repository. */
typedef struct {
  Arena arena;
  const char *folder, *root, *program;
  VEC(json_t *) owned;
} Sandbox;

int sandbox_setup(void **state);
int sandbox_teardown(void **state);
#define SANDBOX_TEST(test) cmocka_unit_test_setup_teardown(test, sandbox_setup, sandbox_teardown)

const char *sandbox_path(Sandbox *box, const char *name);
void sandbox_write(Sandbox *box, const char *name, const char *text); /* it makes the folders too */
const char *sandbox_read(Sandbox *box, const char *name);             /* NULL if there is no such file */

typedef struct {
  int status; /* 128 and the number, for a signal */
  const char *out, *err;
} Ran;

typedef struct {
  pid_t pid;
  int out, err;
} Started;

/* The arguments end with NULL, and the first is looked up on PATH. */
Started sandbox_start(Sandbox *box, const char *const *argv);
Ran sandbox_finish(Sandbox *box, Started started);
#define START(box, ...) sandbox_start(box, (const char *const[]){__VA_ARGS__, NULL})
#define RUN(box, ...) sandbox_finish(box, START(box, __VA_ARGS__))
#define IRVALIDATE(box, ...) RUN(box, (box)->program, __VA_ARGS__)
/* A line for bash, in which $IRVALIDATE is the program. */
#define SHELL(box, line) RUN(box, "bash", "-c", line)

/* An array of the objects on the lines of `text`. The sandbox owns it. */
json_t *json_lines(Sandbox *box, const char *text);

void check_status(Ran ran, int status, const char *file, int line);
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
#define assert_status(ran, status) check_status(ran, status, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
