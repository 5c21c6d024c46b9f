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

/* The reason where a counterexample to a function alone may be impossible in the whole module. It takes a name. */
#define NO_OUTSIDE_CALL "@%s is internal, and no call from the outside was found that shows the failure"

/* Why a counterexample to this pair may be impossible in the whole module; NULL if there is no sign of that. */
const char *ir_interprocedural_reason(Arena *arena, IrHandle source, IrHandle target, Knowledge knowledge);

/* The check of two functions that can settle a fault. */
typedef enum {
  SETTLED_BY_NOTHING,
  SETTLED_BY_PAIR, /* the name stands for other functions than before, such as through an alias */
  SETTLED_BY_CONSTRUCTORS,
  SETTLED_BY_DESTRUCTORS,
} Settlement;

typedef struct {
  const char *name; /* the symbol's, or "llvm.module" for the module itself */
  const char *reason;
  bool certain; /* otherwise we cannot tell whether the change is harmless */
  Settlement settlement;
  IrHandle source, target; /* for SETTLED_BY_PAIR */
} SymbolViolation;
typedef VEC(SymbolViolation) SymbolViolations;

/* All that differs between two whole modules and is not accepted, apart from what the checks of their functions decide.
 * With `internalizes`, the target may make any definition internal. A name may have several faults. */
SymbolViolations ir_symbol_violations(Arena *arena, IrModule *source, IrModule *target, bool internalizes);
/* The same for two functions of one module. The reason is NULL if there is no fault. */
SymbolViolation ir_pair_violation(Arena *arena, IrHandle source, IrHandle target);
/* The first fault of a symbol that the function names, directly or through variables and aliases; or NULL. */
const SymbolViolation *ir_violation_in_reach(IrHandle function, const SymbolViolations *violations);

typedef enum { STRUCTORS_CONSTRUCTORS, STRUCTORS_DESTRUCTORS } StructorKind;

typedef enum {
  RUN_DROPPED_ENTRIES, /* only those that the target lacks, if the source may run them first */
  RUN_ALL_ENTRIES,     /* in any order that their priorities allow */
} StructorRun;

/* Two functions that run what llvm.global_ctors or llvm.global_dtors lists. The caller frees their modules. */
typedef struct {
  IrHandle source, target;
  bool exact; /* otherwise a proof holds, but a counterexample may be false */
} StructorPair;
/* False if the lists cannot be compared in that way. */
bool ir_structor_pair(Arena *arena, IrModule *source, IrModule *target, StructorKind kind, StructorRun run,
                      StructorPair *pair);

/* Whether the module defines the name, be it as an alias. */
bool ir_defines(IrModule *module, const char *name);
/* Whether the target has the name of something that the source exports. */
bool ir_share_a_definition(IrModule *source, IrModule *target);
/* Whether other modules may rely on the definition being there. */
bool ir_is_required(IrHandle function);
bool ir_is_internal_variable(IrModule *module, const char *name);
/* Whether it is internal, and its address is used for nothing but direct calls. */
bool ir_is_only_called(IrHandle function);
/* Whether its body is just `unreachable`. */
bool ir_is_emptied(IrHandle function);
/* Whether the function's body names that global. */
bool ir_mentions(IrHandle function, const char *global);
