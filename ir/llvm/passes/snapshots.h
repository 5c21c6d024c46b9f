/* A function's surroundings at some point of a pipeline, beside what they are at its two ends. */
#pragma once

#include "ir/llvm/module.h"
#include "support/vec.h"

/* The whole modules before and after the pipeline. */
typedef struct {
  IrModule *source, *target;
} IrEnds;

/* A new module with the function and what it refers to, in a form that is the same whether it was taken from a whole
 * module or from an extract. Library functions have the attributes that LLVM infers from their names. Callees that are
 * checked themselves lack those that it infers from their bodies; see ir_unvouched_callees(). The caller frees the
 * module. NULL if that fails. */
const IrHandle *ir_isolate(IrEnds ends, IrHandle function);

/* group.c: text that parses alone, with the part of the module that can bear on what a pipeline makes of the function.
 * Each function in it has all of its users, and would get the same text. NULL if that is more than half of the
 * functions. */
const char *ir_extract_group(Arena *arena, IrHandle function);

/* A check takes the attributes of a defined callee for granted, since the callee's own verdict vouches for them. That
 * verdict may speak of the two ends alone. These are the callees with an attribute that neither end bears out.
 * Unless `all_are_checked`, a callee may have no verdict, so only the source counts. */
IrNames ir_unvouched_callees(Arena *arena, IrEnds ends, IrHandle function, bool all_are_checked);
/* Whether `definition` has all attributes that `module` gives the function of its name, or stronger ones. */
bool ir_bears_out(IrHandle definition, IrModule *module);

/* A variable that the source may write counts as a constant once the last store is gone. */
typedef struct {
  bool any;              /* the function reaches such a variable */
  const char *changed;   /* one that does not hold what it starts with in the source, or NULL */
  const char *unvouched; /* one whose stores the verdicts of its writers may not show to be rightly gone, or NULL */
} IrFrozenVariables;
IrFrozenVariables ir_frozen_variables(IrEnds ends, IrHandle function);

/* Whether the variable starts in `module` as it does in the source, with no change of the constructors around it. One
 * that a step made is for that step to answer for. */
bool ir_starts_as_in_source(IrEnds ends, IrModule *module, const char *variable);

/* Whether `later` lacks the variable, or starts it as `module` does. */
bool ir_keeps_initializer(IrModule *module, IrModule *later, const char *variable);

/* A step may narrow where a symbol can lie, by dropping unnamed_addr or raising its alignment, and later steps may
 * count on that. This is a symbol that the function reaches, and that the target does not keep so narrowed; or NULL. */
const char *ir_loosened_symbol(IrEnds ends, IrHandle function);

/* An internal symbol that has fewer ways to it in a snapshot of the whole module than at both ends; or NULL. */
const char *ir_symbol_closed_for_a_while(IrEnds ends, IrModule *snapshot);

/* The functions that name a variable, and those that lead to them through internal functions. */
IrNames ir_functions_that_decide(Arena *arena, IrModule *module, const char *variable);

typedef enum {
  BODY_NO_SYMBOL,
  BODY_NOT_BINDING, /* it is a declaration, or the linker may take another definition */
  BODY_BINDING,
} IrBody;
IrBody ir_body_of(IrModule *module, const char *name);
/* Whether the module has the name, and not its only definition. */
bool ir_may_be_replaced(IrModule *module, const char *name);

/* Whether the later function keeps what decides how the earlier one's code is compiled, such as its target features. */
bool ir_is_compiled_alike(IrHandle earlier, IrHandle later);

/* Whether it calls llvm.memcpy or llvm.memmove. */
bool ir_copies_memory(IrHandle function);

/* Where an imported function came from. */
IrHandle ir_handle_of(const Function *function);
