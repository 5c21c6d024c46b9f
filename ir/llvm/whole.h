/* What a check of one function against another cannot see. */
#pragma once

#include "ir/llvm/module.h"
#include "support/vec.h"

/* What the passes between two modules may have known, beyond the function and its callees' bodies. */
typedef enum {
  KNOWS_CALLERS = 1 << 0,  /* every call of an internal function */
  KNOWS_SYMBOLS = 1 << 1,  /* every use of an internal symbol, so that it may be reshaped or removed */
  KNOWS_ALIASING = 1 << 2, /* that the address of an internal variable never escapes */
  KNOWS_ALL = 7,
} Knowledge;

/* Why a counterexample to this pair may be impossible in the whole module; NULL if there is no sign of that. */
const char *ir_whole_module_doubt(Arena *arena, IrHandle source, IrHandle target, Knowledge knowledge);

#define FITTED_TO_CALLERS "the function is internal, and may have been fitted to its callers"

/* The source as ir_extract() gives it, but undefined for arguments that no call of the target passes. NULL unless the
 * target is internal and only called, and the calls tell something: there are none left, or all give some parameter a
 * constant or a pointer that cannot be null. The two are of one type, and the target's module is whole. */
const char *ir_as_called(Arena *arena, IrHandle source, IrHandle target);

typedef struct {
  const char *name, *reason;
  bool certain; /* otherwise we cannot tell whether the change is harmless */
} SymbolFault;
typedef VEC(SymbolFault) SymbolFaults;

/* The exported definitions that the target lost, and the exported variables whose initialiser it changed. */
SymbolFaults ir_symbol_faults(Arena *arena, IrModule *source, IrModule *target);

/* Whether other modules may rely on the definition being there. */
bool ir_is_required(IrHandle function);
/* Whether its body is just `unreachable`. */
bool ir_is_emptied(IrHandle function);
/* Whether the function's body names that global. */
bool ir_mentions(IrHandle function, const char *global);
