#include "ir/llvm/properties.h"

#include <string.h>

#include "support/util.h"

static bool matches(const char *pattern, size_t length, const char *name) {
  if (*pattern != *name) return false;
  return pattern[length - 1] == '*' ? strncmp(pattern, name, length - 1) == 0 : strcmp(pattern, name) == 0;
}

PropertyRow property_row(PropertyKind kind, const char *name) {
  static const struct {
    PropertyKind kind;
    const char *name;
    size_t length;
    PropertyRow row;
  } table[] = {
#define PROPERTY(kind, name, rule, scope, reason)                                                                      \
  {PROPERTY_##kind, name, sizeof name - 1, {CHANGE_##rule, SCOPE_OF_##scope, true}},
#include "ir/llvm/properties.def"
#undef PROPERTY
  };
  for (size_t i = 0; i < COUNT_OF(table); i++)
    if (table[i].kind == kind && matches(table[i].name, table[i].length, name)) return table[i].row;
  /* Only attributes say how a body is compiled. */
  return (PropertyRow){CHANGE_SAME, kind == PROPERTY_ATTRIBUTE ? SCOPE_OF_BODY : SCOPE_OF_ENTRY, false};
}
