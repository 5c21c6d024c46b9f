/* LLVM's reader trusts its input: damaged bitcode can crash it, and long chains of types or metadata overflow its stack
 * or take it hours. A worker that meets such a file is lost. Where the parent reads, this guard ends the program with a
 * message and STATUS_ERROR instead. */
#pragma once

#include <signal.h>

#include "validator/work/unit.h"

typedef struct {
  char files[4096];    /* as the message names them */
  char stack[1 << 16]; /* the handler's own, by which it finds `files` */
  stack_t old_stack;
} Guard;

/* `seconds` are of CPU time, so waiting for a pipe does not count. */
void guard_begin(Guard *guard, const Unit *unit, double seconds);
void guard_end(Guard *guard);
