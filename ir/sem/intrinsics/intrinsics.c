#include "ir/sem/intrinsics/intrinsics.h"

#include <string.h>

#define FAMILY(table, name) extern const Intrinsic table[];
#include "ir/sem/intrinsics/families.def"
#undef FAMILY

const IntrinsicFamily intrinsic_families[] = {
#define FAMILY(table, name) {name, table},
#include "ir/sem/intrinsics/families.def"
#undef FAMILY
    {NULL, NULL}};

const Intrinsic *intrinsic_find(const char *name) {
  for (const IntrinsicFamily *family = intrinsic_families; family->name; family++)
    for (const Intrinsic *intrinsic = family->intrinsics; intrinsic->name; intrinsic++)
      if (!strcmp(intrinsic->name, name)) return intrinsic;
  return NULL;
}
