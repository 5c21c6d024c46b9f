#pragma once

#include <string.h>

#include "ir/llvm/loaded.h"

static inline unsigned attribute_kind(const char *name) { return LLVMGetEnumAttributeKindForName(name, strlen(name)); }

/* The attributes at LLVM's `index` of a function or of a call. */
static inline LLVMAttributeRef *attribute_list(Arena *arena, LLVMValueRef owner, unsigned index, unsigned *count) {
  LLVMValueRef function = LLVMIsAFunction(owner);
  *count = function ? LLVMGetAttributeCountAtIndex(owner, index) : LLVMGetCallSiteAttributeCount(owner, index);
  if (!*count) return NULL;
  LLVMAttributeRef *list = ARENA_ARRAY(arena, LLVMAttributeRef, *count);
  (function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(owner, index, list);
  return list;
}

/* A string attribute's name is quoted if it could be taken for one of LLVM's own. */
static inline const char *attribute_name(Arena *arena, LLVMAttributeRef attribute) {
  if (!LLVMIsStringAttribute(attribute)) return native_attribute_name(attribute);
  unsigned length;
  const char *name = LLVMGetStringAttributeKind(attribute, &length);
  if (!LLVMGetEnumAttributeKindForName(name, length) && !memchr(name, 0, length))
    return arena_strndup(arena, name, length);
  return take_text(arena, native_attribute_text(attribute));
}

#define FUNCTION_INDEX ((unsigned)LLVMAttributeFunctionIndex)
