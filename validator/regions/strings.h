/* Library calls on constant strings, which LLVM folds. */
#pragma once

#include "validator/regions/memory.h"

/* What a call without UB gives, if it is `strlen` of a constant; otherwise NO_NODE. */
Node strings_fold(Memory *m, Node call);
