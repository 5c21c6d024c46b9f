/* What makes two failures the same. It is computed from what the store keeps, so any build can do so again. */
#pragma once

#include "ir/llvm/module.h"
#include "support/json.h"

/* Sets the "identity" and "size" of a failure that has its "source_ir" and "target_ir". */
void failure_identify(json_t *failure);

/* The same from those texts, parsed, or from extracts that hold more. A side that has no IR is NULL. */
void failure_identify_in(json_t *failure, IrModule *const extracts[SIDE_COUNT]);

/* NULL for an empty text, and for one that this LLVM cannot read. */
IrModule *failure_parse_ir(const char *text);
