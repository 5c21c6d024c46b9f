/* A source file as a unit. clang compiles it in two stages, as it does with -save-temps: the first makes the source,
 * and the second runs the passes on that. */
#pragma once

#include "validator/pipeline/clang.h"
#include "validator/work/unit.h"

/* For Unit.open. The unit's `data` is its Compilation. */
const char *compilation_open(Batch *batch, Outlet *outlet);
