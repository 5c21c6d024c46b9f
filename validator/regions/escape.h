/* What a function may do with the pointers that are based on one of its allocas or parameters. */
#pragma once

#include "ir/cfg.h"

enum { USE_AS_CALLEE = UINT32_MAX, USE_IN_BUNDLE = UINT32_MAX - 1 };

typedef struct {
  const Inst *inst;
  uint32_t index; /* of the operand */
} Use;

typedef VEC(Use) UseVec;

typedef struct {
  bool reads, writes;
  bool is_exposed;            /* by ptrtoint */
  uint8_t captured, returned; /* Capture bits */
} PointerUse;

/* By register, for those that hold pointers. */
UseVec *uses_of_pointers(Arena *arena, const Function *f);

/* All that the uses of the register, and of what is computed from it, do. Those uses are added to `all`, or NULL. */
PointerUse use_of_pointer(Arena *arena, const UseVec *uses, uint32_t root, UseVec *all);
PointerUse use_at(Use use);

/* Those uses, without the ones that only the result of a callee leads to which may also have kept the pointer. */
UseVec uses_up_to_capture(Arena *arena, const UseVec *uses, uint32_t root);

/* A copy may be made that this function, or another, accesses memory through. */
static inline bool use_escapes(PointerUse use) { return use.is_exposed || use.captured & CAPTURE_PROVENANCE; }
