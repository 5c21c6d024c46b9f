/* Small pairs and stores, for the tests of commands. */
#pragma once

#include "tests/harness/program.h"

typedef enum { PAIR_RIGHT, PAIR_WRONG, PAIR_UNSUPPORTED } PairKind;

/* @src and @tgt, with `suffix` after their names. The source depends on `number` alone. */
const char *pair_text(Sandbox *box, PairKind kind, int number, const char *suffix);
void write_pair(Sandbox *box, const char *file, PairKind kind, int number);
/* It is right only if Collatz's conjecture is, so it stays `bounded`. */
extern const char collatz_pair[];

/* Writes "hard.ll", which under HARD_FLAGS goes to "./boolector": a script whose child, named in "pids", hangs. */
void write_hanging_solver(Sandbox *box);
#define HARD_FLAGS "--solver=./boolector", only_the_solver(box)
const char *only_the_solver(Sandbox *box); /* a --disable-stage */
/* Waits for that script to start. */
pid_t await_solver(Sandbox *box);

/* What the sqlite3 shell prints. */
const char *query(Sandbox *box, const char *store, const char *sql);
#define assert_query(box, sql, expected) assert_string_equal(query(box, "irvalidate.db", sql), expected)
