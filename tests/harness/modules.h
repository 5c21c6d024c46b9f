/* Modules from text, in this process. The sandbox's arena holds the messages; the caller frees the module. */
#pragma once

#include "ir/llvm/module.h"
#include "tests/harness/program.h"

/* The test fails if it does not parse. */
IrModule *parse_module(Sandbox *box, const char *text);
/* `count` copies. */
const char *repeat_text(Sandbox *box, const char *text, size_t count);
