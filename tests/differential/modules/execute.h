/* The oracle for whole modules: the host runs them, compiled by LLVM's JIT without any pass. */
#pragma once

#include <stdint.h>

/* A hash of all that a module of generate.h shows, in every sequence of two calls from its start. It is 0 if the module
 * crashes or does not end. */
uint64_t module_behaviour(const char *text);
