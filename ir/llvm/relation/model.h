/* What a relation is made of. Nothing in it is trusted: each rewriting checks its own conditions. */
#pragma once

#include "ir/llvm/loaded.h"
#include "ir/llvm/relation/relation.h"

typedef enum {
  FACT_ON_PARAMETER,
  FACT_ON_RESULT,
  FACT_ON_VARIABLE,
  FACT_NEVER_CALLED,
} FactKind;

/* Something that holds of a value in every run of the source. One of `constant`, `base`, `attribute` and `callees` is
 * set, except with FACT_NEVER_CALLED. */
typedef struct {
  FactKind kind;
  Symbol *symbol;
  unsigned parameter;
  bool is_of_field;           /* a result is a struct, and the fact is a constant for ... */
  unsigned field;             /* ... this field of it */
  LLVMValueRef constant;      /* the value is exactly this, and so not poison */
  Symbol *base;               /* the value is exactly this global's address ... */
  int64_t offset;             /* ... plus so many bytes */
  LLVMAttributeRef attribute; /* it would change nothing: range, nonnull, align, nofpclass or noundef */
  SymbolVec callees;          /* it has the address of one of these functions, or is null or poison */
} ModuleFact;

static inline bool fact_is_constant(const ModuleFact *fact) { return fact->constant || fact->base; }

/* Where one of the target's parameters comes from. */
typedef struct {
  unsigned parameter; /* the source's */
  LLVMValueRef load;  /* NULL, or a load in the source: the callers make one like it from that parameter ... */
  int64_t offset;     /* ... plus so many bytes, and pass the value */
} ParameterOrigin;

/* A function whose type has changed. */
typedef struct {
  Symbol *before, *after;
  const ParameterOrigin *origins; /* one for each parameter of `after` */
} ChangedSignature;

struct IrRelation {
  IrModule *source, *target;
  VEC(ModuleFact) facts;
  /* These are keyed by the source's Symbol. */
  Map facts_by_symbol;   /* IndexVec */
  Map retyped_functions; /* only called, and the target has it with another type */
  Map signatures;        /* ChangedSignature */
  Map starved_functions; /* the target's calls pass poison for a parameter that is not used */
  Map ignored_results;   /* the target's function returns poison */
  Map dropped_stores;    /* the target may have lost stores to the variable */
  Map split_variables;   /* SymbolVec: for each of its slots, the target's variable or NULL */
  Map wholes;            /* the other way: by the target's Symbol, the source's variable of which it is a piece */
};

static inline const ChangedSignature *relation_signature(const IrRelation *relation, const Symbol *before) {
  return map_get_pointer(&relation->signatures, (uintptr_t)before);
}

static inline bool relation_lists(const Map *symbols, const Symbol *before) {
  return map_get(symbols, (uintptr_t)before);
}
