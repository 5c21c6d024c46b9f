/* The search for calls from the outside that show a mistake in a function or a variable of two modules. */
#pragma once

#include "ir/llvm/relation/relation.h"
#include "validator/work/unit.h"

typedef struct {
  Result result;   /* `incorrect` if there is a pair, and otherwise only its `stats` are set */
  IrMadePair pair; /* that the counterexample is to, or zero. The batch frees it */
  bool all_hold;   /* there were calls to try, and each was proved */
} OutsideFailure;

OutsideFailure outside_search(Arena *arena, Batch *batch, const Options *options, IrModule *source, IrModule *target,
                              const char *symbol, double deadline);
