#include "ir/sem/intrinsics/intrinsics.h"

#include <string.h>

#include "ir/sem/run.h"

#define FAMILY(table, name) extern const Intrinsic table[];
#include "ir/sem/intrinsics/families.def"
#undef FAMILY

const IntrinsicFamily intrinsic_families[] = {
#define FAMILY(table, name) {name, table},
#include "ir/sem/intrinsics/families.def"
#undef FAMILY
    {NULL, NULL}};

static const Intrinsic *find_in(const Intrinsic *table, const char *name) {
  for (; table->name; table++)
    if (!strcmp(table->name, name)) return table;
  return NULL;
}

const Intrinsic *intrinsic_find(const char *name) {
  const Intrinsic *found = NULL;
  for (const IntrinsicFamily *family = intrinsic_families; family->name && !found; family++)
    found = find_in(family->intrinsics, name);
  return found;
}

Value intrinsic_decline(Exec *x, const Inst *call, const char *circumstance) {
  x->now->declined = arena_printf(x->arena, "%s %s", x->now->inst->call->function->intrinsic, circumstance);
  return exec_new_value(x, call->type);
}

bool intrinsic_is_lanewise(const char *name) {
  return !strstr(name, ".reduce.") && (find_in(integer_intrinsics, name) || find_in(float_intrinsics, name) ||
                                       find_in(sve_intrinsics, name) || find_in(sve_float_intrinsics, name));
}
