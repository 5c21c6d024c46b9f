/* Which symbol of the target stands for which of the source. It is the one of the same name, with two exceptions:
 *  - a private constant may be renamed, or merged with another constant, and passes reuse such names freely;
 *  - an internal object may take the name of an alias of it.
 * The answer depends on the two modules alone, so all checks between them agree on it. It is only a guess: symbols.c
 * compares each symbol with its counterpart. */
#pragma once

#include "ir/llvm/compare/record.h"

/* The target's symbol for one of the source, or NULL. Several constants may have the same one. */
Symbol *symbol_counterpart(IrModule *source, IrModule *target, Symbol *symbol);
/* A symbol of the source with that counterpart, the one of the same name if there is one; or NULL. */
Symbol *symbol_origin(IrModule *source, IrModule *target, Symbol *symbol);

/* For two functions of one module: the target's constant that one of the source's alone was merged into, or NULL. */
Symbol *symbol_merged_within(IrModule *module, LLVMValueRef source, LLVMValueRef target, Symbol *symbol);

/* Whether the records are equal, and each name in them stands for the same symbol on both sides. */
bool records_correspond(IrModule *source, const Record *before, IrModule *target, const Record *after);
