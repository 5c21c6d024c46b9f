/* Findings about what two modules hold apart from the code of their functions. */
#pragma once

#include "validator/work/unit.h"

/* For two whole modules, once the items of their functions are there. A change to a function's own symbol goes into
 * that function's item, and any other gets an item under the symbol's name. With `internalizes`, the target may make
 * any definition internal. */
void batch_add_symbol_violations(Batch *batch, IrModule *source, IrModule *target, bool internalizes);
/* The same for the item of two functions that stand in one module. */
void batch_add_pair_violation(Batch *batch, Item *item);
