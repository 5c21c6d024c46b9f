#pragma once

#include <llvm-c/Core.h>

#include "support/arena.h"

/* The attributes at LLVM's `index` of a function or of a call. */
static inline LLVMAttributeRef *attribute_list(Arena *arena, LLVMValueRef owner, unsigned index, unsigned *count) {
  LLVMValueRef function = LLVMIsAFunction(owner);
  *count = function ? LLVMGetAttributeCountAtIndex(owner, index) : LLVMGetCallSiteAttributeCount(owner, index);
  if (!*count) return NULL;
  LLVMAttributeRef *list = ARENA_ARRAY(arena, LLVMAttributeRef, *count);
  (function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(owner, index, list);
  return list;
}

#define FUNCTION_INDEX ((unsigned)LLVMAttributeFunctionIndex)
