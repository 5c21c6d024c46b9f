/* The table of properties, properties.def. Each property is modelled, or meaningless, or has a rule for how it may
 * change. One that the table lacks must be the same on both sides, so what a newer LLVM or a front end adds is never
 * proved by being ignored. compare/property_rules.c applies the rules. */
#pragma once

#include <stdbool.h>

typedef enum {
  PROPERTY_MODULE, /* the triple, the data layout, module asm */
  PROPERTY_MODULE_FLAG,
  PROPERTY_NAMED_METADATA,
  PROPERTY_NAME,      /* of a symbol's name, which may be an alias's */
  PROPERTY_OBJECT,    /* of the function, variable or ifunc behind the name */
  PROPERTY_ATTRIBUTE, /* of a function, a variable or a call */
  PROPERTY_VALUE_ATTRIBUTE,
  PROPERTY_SYMBOL_METADATA,
  PROPERTY_METADATA, /* on an instruction */
  PROPERTY_LOOP,     /* within !llvm.loop */
} PropertyKind;

typedef enum {
  CHANGE_SAME,         /* any change is `unknown` */
  CHANGE_MEANINGLESS,  /* any change is allowed */
  CHANGE_MODELLED,     /* a promise that the check of a body decides. Where another body may run, as CHANGE_PROMISE */
  CHANGE_MODELLED_ABI, /* the check of a body compares it. On a declaration, as CHANGE_SAME */
  CHANGE_PROMISE,      /* it may be dropped or weakened, and added where LLVM knows it of a library function */
  CHANGE_RESTRICTION,  /* it may be added */
  CHANGE_ABI,          /* any change is `incorrect` where other modules can use the definition */
  CHANGE_RELIED_ON,    /* likewise, except that adding it is `unknown` */
  CHANGE_INHERITED,    /* it may be added or lowered to what another function of the source has */
  CHANGE_UNREPLACED,   /* it may be added or dropped */
  CHANGE_LEFT_OPEN,    /* it may be added, on a module */
  /* These have a function of their own. */
  CHANGE_VISIBILITY,
  CHANGE_DSO_LOCAL,
  CHANGE_UNNAMED_ADDR,
  CHANGE_SECTION,
  CHANGE_COMDAT,
  CHANGE_ALIGNMENT,
  CHANGE_CONSTANT,
  CHANGE_SIZE,
  CHANGE_CONVERGENT,
  CHANGE_STACK_PROTECTOR,
  CHANGE_TARGET,
  CHANGE_VECTOR_WIDTH,
} ChangeRule;

/* What a function's property applies to. Inlining or outlining code must respect those of the body. */
typedef enum { SCOPE_OF_BODY, SCOPE_OF_ENTRY } PropertyScope;

typedef struct {
  ChangeRule rule;
  PropertyScope scope;
  bool listed; /* the table has the row */
} PropertyRow;

PropertyRow property_row(PropertyKind kind, const char *name);

static inline bool property_is_meaningless(PropertyKind kind, const char *name) {
  return property_row(kind, name).rule == CHANGE_MEANINGLESS;
}
