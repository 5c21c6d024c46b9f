/* A module as the files of ir/llvm/ see it. The LLVM module does not change once it is here. */
#pragma once

#include <llvm-c/Core.h>

#include "ir/llvm/module.h"
#include "ir/llvm/native.h"
#include "support/map.h"
#include "support/vec.h"

typedef struct Record Record;

/* A function, variable, alias or ifunc, with what has been worked out about it so far. */
typedef struct Symbol Symbol;
struct Symbol {
  LLVMValueRef value;
  const char *name; /* the number of an unnamed one */
  bool unnamed;
  IrHandle handle; /* its function is NULL unless it has a body */
  Symbol *same_hash;

  enum { WRITES_UNKNOWN, WRITES_NONE, WRITES_SOME } writes; /* symbol.c */
  const Record *interface, *body, *content;                 /* record.c */
  uint64_t compared_with;                                   /* identical.c: the serial of a module ... */
  bool same;                                                /* ... and the outcome */
  uint32_t visit, low;                                      /* fingerprint.c */
  bool hashed;
  IrFingerprint fingerprint;
};

struct IrModule {
  Arena arena;
  LLVMContextRef context;
  LLVMModuleRef llvm;
  NativeCache *native;
  uint64_t serial; /* no other module of this process has it */
  VEC(IrHandle) functions;
  Symbol *symbols;
  uint32_t symbol_count;
  Map by_value, by_name;
  Map by_content; /* of the private constants, once `indexed` */
  bool indexed;
  Map metadata_names;
};

/* Takes over a verified module and its context. */
IrModule *module_adopt(LLVMModuleRef llvm);

static inline Symbol *module_symbol(const IrModule *module, LLVMValueRef global) {
  return map_get_pointer(&module->by_value, (uintptr_t)global);
}
Symbol *module_symbol_named(const IrModule *module, const char *name);
const char *module_metadata_name(IrModule *module, unsigned kind);

Definition symbol_definition(const Symbol *symbol);
bool symbol_is_internal(const Symbol *symbol);
/* Whether it is a variable whose initialiser is what the program starts with. */
bool symbol_has_initializer(const Symbol *symbol);
/* Whether it is such a variable and keeps that value: it is `constant`, or internal and only ever read. */
bool symbol_is_fixed(Symbol *symbol);
bool symbol_is_private_constant(const Symbol *symbol);

/* Moves a text from malloc into the arena. */
char *take_text(Arena *arena, char *text);
