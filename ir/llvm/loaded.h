/* A module as the files of ir/llvm/ see it. The LLVM module does not change once it is here. */
#pragma once

#include <llvm-c/Core.h>

#include "ir/llvm/module.h"
#include "ir/llvm/native.h"
#include "support/map.h"
#include "support/vec.h"

typedef struct Record Record;

enum { CONTENT_DEPTH = 3 }; /* how many pointers record_content() follows */

/* The most that the module does with a global's address. */
typedef enum { USAGE_UNKNOWN, USAGE_READ, USAGE_WRITTEN, USAGE_CALLED, USAGE_ESCAPED } Usage;

/* A function, variable, alias or ifunc, with what has been worked out about it so far. */
typedef struct Symbol Symbol;
struct Symbol {
  LLVMValueRef value;
  const char *name; /* the number of an unnamed one */
  uint32_t position;
  IrHandle handle; /* its function is NULL unless it has a body */
  Symbol *same_hash;

  Usage usage;                                                        /* symbol.c */
  const Record *interface, *body, *code, *content[CONTENT_DEPTH + 1]; /* record.c */
  const struct Properties *properties;                                /* property_list.c */
  uint64_t compared_with;                                             /* identical.c: the serial of a module ... */
  bool same;                                                          /* ... and the outcome */
};

typedef VEC(Symbol *) SymbolVec;

/* What ir_module_free() disposes of. A context takes all its modules with it. */
typedef enum { OWNS_CONTEXT, OWNS_MODULE, OWNS_NOTHING } Ownership;

struct IrModule {
  Arena arena;
  LLVMContextRef context;
  Ownership owns;
  LLVMModuleRef llvm;
  NativeCache *native;
  uint64_t serial; /* no other module of this process has it */
  VEC(IrHandle) functions;
  Symbol *symbols;
  uint32_t symbol_count;
  Map by_value, by_name;
  Map metadata_names;
  struct Merkle *fingerprints, *outlines; /* fingerprint.c */
  uint64_t matched_with;                  /* counterpart.c: the serial of a target ... */
  Map counterparts, origins;              /* ... and the symbols that it has under other names */
  bool runs_structors;                    /* structors.c made it, to run another module's constructors or destructors */
};

/* Takes over a verified module and its context. */
IrModule *module_adopt(LLVMModuleRef llvm);

/* A brief look at a module that passes are working on. It lists no symbols, and makes each when it is asked for. */
IrModule *module_view(LLVMModuleRef llvm);
void module_close_view(IrModule *view);

Symbol *module_symbol(IrModule *module, LLVMValueRef global);
Symbol *module_symbol_named(const IrModule *module, const char *name);
/* The same, or else by the name as text_utf8() gives it, which is how results and the store have it. */
Symbol *module_symbol_shown_as(const IrModule *module, const char *name);
const char *module_metadata_name(IrModule *module, unsigned kind);

Definition symbol_definition(const Symbol *symbol);
bool symbol_is_internal(const Symbol *symbol);
bool symbol_is_discardable(const Symbol *symbol); /* internal, linkonce or available_externally */
bool symbol_is_reserved(const Symbol *symbol);    /* its name starts with "llvm." */
/* Whether every use of the alias may be replaced by its aliasee. False for any other value. */
bool alias_is_transparent(IrModule *module, LLVMValueRef value);
/* Whether it is a variable whose initialiser is what the program starts with. */
bool symbol_has_initializer(const Symbol *symbol);
/* Whether it is such a variable and keeps that value: it is `constant`, or internal and only ever read. */
bool symbol_is_fixed(Symbol *symbol);
bool symbol_is_private_constant(const Symbol *symbol);
/* USAGE_ESCAPED for all that is not internal. USAGE_CALLED: only directly, and by its own convention. */
Usage symbol_usage(Symbol *symbol);
/* An internal function that counts as escaped, although passes can tell what it is called with: it is passed to a
 * function with !callback, or called with another type. */
bool symbol_has_unusual_callers(const Symbol *symbol);
bool symbol_is_broker(const Symbol *symbol); /* a function with !callback */
/* Passes use the body of an alwaysinline function even if the linker may replace it. */
bool symbol_is_replaceable_alwaysinline(const Symbol *callee);
/* The calling convention of a function or a call. Nobody can tell a fast one from C's in a function that is only
 * called, so there it is given as C's. */
unsigned module_convention(IrModule *module, LLVMValueRef function_or_call);

/* version.c */
uint32_t module_producer_version(LLVMModuleRef module); /* the newest in !llvm.ident, or 0 */
/* Names a newer LLVM, whose syntax or bitcode the file has, in !llvm.ident. So its rules go along with every extract.
 */
void module_note_version(LLVMModuleRef module, uint32_t version);
/* ir_unknown_keywords() of an instruction. A build with LLVM 22 knows them all, and does not look. */
const char *module_unknown_keywords(Arena *arena, IrModule *module, LLVMValueRef value);

/* uses.c */
typedef enum {
  ADDRESS_READ = 1 << 0, /* or called */
  ADDRESS_WRITTEN = 1 << 1,
  ADDRESS_COMPARED = 1 << 2,
  ADDRESS_ESCAPES = 7, /* anything may be done with it */
} AddressUse;
typedef uint32_t AddressUses;

/* What this module may do with the address. */
AddressUses symbol_address_uses(IrModule *module, const Symbol *symbol);
/* Whether anyone could tell if the symbol were merged with another. */
bool symbol_address_is_significant(IrModule *module, const Symbol *symbol);
/* Whether anything in the module refers to it, other than llvm.used and llvm.compiler.used. */
bool symbol_is_referenced(IrModule *module, const Symbol *symbol);
bool symbol_is_listed_as_used(IrModule *module, const Symbol *symbol); /* in either of those */
/* Whether other modules surely can get its address: by its name, or from an initialiser, an alias or llvm.used. */
bool symbol_is_published(IrModule *module, const Symbol *symbol);
/* The function, variable or ifunc that an alias points into, or NULL. Any other symbol is its own object. */
Symbol *symbol_object(IrModule *module, Symbol *symbol, int64_t *offset);

int symbol_compare_positions(const void *a, const void *b); /* for qsort, of pointers to symbols */

/* ir_extract(), with the bodies that at most `depth` references lead to, and perhaps with the debug information. */
LLVMModuleRef module_extract(IrHandle function, uint32_t depth, bool debug_info);
LLVMModuleRef module_extract_several(IrModule *module, Symbol *const *roots, uint32_t count, uint32_t depth);

/* Moves a text from malloc into the arena. */
char *take_text(Arena *arena, char *text);

static inline bool function_has_block_address(LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
    if (native_block_has_address(block)) return true;
  return false;
}

/* The body must not erase `inst`. */
#define EACH_INSTRUCTION(inst, function)                                                                               \
  for (LLVMBasicBlockRef inst##_block = LLVMGetFirstBasicBlock(function); inst##_block;                                \
       inst##_block = LLVMGetNextBasicBlock(inst##_block))                                                             \
    for (LLVMValueRef inst = LLVMGetFirstInstruction(inst##_block); inst; inst = LLVMGetNextInstruction(inst))
