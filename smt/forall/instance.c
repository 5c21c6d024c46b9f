#include "smt/forall/instance.h"

#include "support/hash.h"

Instance instance_new(Arena *arena, const Instance *like) {
  Instance copy = {.vars = like->vars, .kinds = like->kinds};
  copy.vars.capacity = copy.vars.count; /* so that adding to the copy leaves the original alone */
  if (copy.vars.count) copy.values = arena_copy(arena, like->values, copy.vars.count * sizeof(Term));
  return copy;
}

void instance_add(Smt *s, Arena *arena, Instance *instance, Term var, Term value) {
  TermVec values = {instance->values, instance->vars.count, instance->vars.capacity};
  VEC_PUSH(arena, &values, value);
  VEC_PUSH(arena, &instance->vars, var);
  instance->values = values.items;
  instance->kinds |= smt_kinds(s, var);
  instance->rebuilt = (Map){0};
}

Term instance_apply(Smt *s, Arena *arena, Instance *instance, Term t) {
  if (!(smt_kinds(s, t) & instance->kinds)) return t;
  if (!instance->rebuilt.count)
    for (uint32_t i = 0; i < instance->vars.count; i++)
      map_put(arena, &instance->rebuilt, instance->vars.items[i], instance->values[i]);
  return smt_substitute(s, arena, &instance->rebuilt, t, instance->kinds);
}

void instance_assign(Arena *arena, const Instance *instance, Model *model) {
  Term *values = ARENA_ARRAY(arena, Term, instance->vars.count);
  for (uint32_t i = 0; i < instance->vars.count; i++)
    values[i] = model_eval(model, instance->values[i]);
  for (uint32_t i = 0; i < instance->vars.count; i++)
    model_set(model, instance->vars.items[i], values[i]);
}

uint64_t variable_family(const Smt *s, Term var) { return hash_add(smt_var_info(s, var)->origin, smt_width(s, var)); }
