#include "ir/sem/float/sets.h"

#include "ir/sem/float/calc.h"
#include "ir/sem/undef.h"
#include "support/hash.h"

/* The standard variables are the target's, since it runs first. */
static Term standard_variable(Exec *x, VarInfo info, uint64_t key) {
  Map *known = &float_state(x->run->hints ? x->run->hints->exec : x)->standard_undefs;
  info.kind = VAR_TARGET_UNDEF;
  if (!map_get(known, key)) map_put(x->arena, known, key, smt_var(x->smt, info));
  return (Term)map_get(known, key);
}

Term set_name(Exec *x, Term t) {
  Smt *s = x->smt;
  if (!(smt_kinds(s, t) & VAR_ANY_UNDEF)) return t;
  Arena scratch = {0};
  Map renamed = {0}, counts = {0};
  TermVec inside = smt_subterms(s, &scratch, &t, 1, VAR_ANY_UNDEF);
  VEC_EACH (var, &inside) {
    if (smt_op(s, *var) != OP_VAR) continue;
    VarInfo info = *smt_var_info(s, *var);
    uint64_t family = hash_add(info.origin, info.width), count = map_get(&counts, family) + 1;
    map_put(&scratch, &counts, family, count);
    map_put(&scratch, &renamed, *var, standard_variable(x, info, hash_add(family, count)));
  }
  t = smt_substitute(s, &scratch, &renamed, t, VAR_ANY_UNDEF);
  arena_free(&scratch);
  return t;
}

void set_take_over(Exec *x, Term *const *terms, uint32_t count) {
  Smt *s = x->smt;
  Arena scratch = {0};
  Map renamed = {0};
  for (uint32_t i = 0; i < count; i++) {
    TermVec inside = smt_subterms(s, &scratch, terms[i], 1, VAR_TARGET_UNDEF);
    VEC_EACH (var, &inside)
      if (smt_op(s, *var) == OP_VAR && !map_get(&renamed, *var))
        map_put(&scratch, &renamed, *var, undef_variable(x, *smt_var_info(s, *var)));
    *terms[i] = smt_substitute(s, &scratch, &renamed, *terms[i], VAR_TARGET_UNDEF);
  }
  arena_free(&scratch);
}
