/* What the files that compare symbols share. */
#pragma once

#include "ir/llvm/compare/counterpart.h"
#include "ir/llvm/properties.h"
#include "ir/llvm/whole.h"

/* Why a change is not accepted. A zeroed one accepts it. */
typedef struct {
  const char *reason;
  bool certain; /* the LangRef makes it wrong; otherwise we cannot tell */
} Objection;

static inline Objection objection_worst(Objection first, Objection second) {
  return !first.reason || (second.certain && !first.certain) ? second : first;
}

/* Two modules, or two of their symbols. */
typedef struct {
  Arena *arena;
  IrModule *source, *target;
  Symbol *before, *after;       /* both NULL for the modules themselves; one NULL for a symbol that its side lacks */
  SymbolViolations *violations; /* those found so far; NULL where only two functions are compared */
  bool internalizes;            /* the target may make any definition internal */
  bool constructors_differ;
  bool moves_code; /* `after` is not what `before` became, but the function that its code went to */
} ModuleComparison;

/* Whether both define the symbol, and other modules can get at it on both sides. */
bool comparison_is_published(const ModuleComparison *c);

/* property_list.c */
typedef struct {
  PropertyKind kind;
  const char *name;
  uint32_t index; /* of a parameter, from 1, with 0 for the result; or among the nodes of one name */
  /* Two properties are the same if these three are. */
  uint64_t number;
  const char *text;     /* or NULL */
  const Record *record; /* or NULL */
} Property;
typedef struct Properties {
  Property *items;
  uint32_t count, capacity;
} Properties;

/* Each list is in the order of property_order(). A property that has its default value is left out. */
Properties properties_of_module(Arena *arena, IrModule *module);
Properties properties_of_name(Arena *arena, const Symbol *symbol);
Properties properties_of_object(IrModule *module, Symbol *symbol); /* it lives as long as the module */
Properties properties_of_attributes(Arena *arena, LLVMModuleRef module, LLVMValueRef function);
int property_order(const Property *a, const Property *b);
const Property *properties_find(const Properties *list, PropertyKind kind, const char *name, uint32_t index);
void properties_remove(Properties *list, PropertyKind kind, const char *name);

/* property_rules.c: the worst objection to the differences between the lists. */
Objection properties_compare(const ModuleComparison *c, Properties before, Properties after);
/* For a declaration, and for an internal function, that only the target has. */
Objection properties_of_new_declaration(const ModuleComparison *c);
Objection properties_of_new_function(const ModuleComparison *c);

/* symbols.c: a pointer to a function that the target has dropped now points to another. Asks for a check of the two. */
Objection symbols_compare_replacement(const ModuleComparison *c, Symbol *before, Symbol *after);
/* Whether the properties of the two bodies allow code of the one to be put into the other. */
bool symbols_let_code_move(IrHandle from, IrHandle to);

/* linkage.c. Either symbol may be NULL. */
Objection linkage_compare(const ModuleComparison *c);
/* For a symbol of the source. */
Objection linkage_compare_used_lists(const ModuleComparison *c);

/* initializers.c: for two variables that are defined. */
Objection initializers_compare(const ModuleComparison *c);
bool initializers_correspond(IrModule *source, Symbol *before, IrModule *target, Symbol *after); /* at first sight */

/* structors.c */
bool structors_differ(IrModule *source, IrModule *target, StructorKind kind);
/* Whether the constructors or the destructors have changed, and those of the source can reach its symbol. */
bool structors_changed_around(IrModule *source, IrModule *target, const Symbol *symbol);
/* Whether the run of the constructors starts from each side's initialiser of this variable, and so compares them. */
bool structors_initialize(IrModule *source, Symbol *before, IrModule *target, Symbol *after);
