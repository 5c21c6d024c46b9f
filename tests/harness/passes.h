/* An opt with the passes of tests/pipeline/wrong_passes.cpp, and input for them. */
#pragma once

#include "tests/harness/program.h"

/* The flags that choose it. */
const char *wrong_opt(Sandbox *box);
const char *wrong_plugin(Sandbox *box);
#define WRONG_OPT(box) wrong_opt(box), wrong_plugin(box)

/* Unoptimised. wrong-half miscompiles @f, in one instruction among many, and leaves @g alone. */
extern const char halving_module[];
