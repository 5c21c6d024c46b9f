/* Walks over terms, with a stack of their own. */
#include <stdlib.h>

#include "smt/term/store.h"

/* Most walks are shallow, so the stack starts in the caller's frame. */
enum { FIRST_DEPTH = 64 };

static bool enters(const Smt *s, Term t, uint32_t kinds) { return t && (!kinds || node_of(s, t)->kinds & kinds); }

static Term first_open_argument(const Smt *s, const Map *done, Term t, uint32_t kinds) {
  const TermNode *node = node_of(s, t);
  for (uint32_t i = 0; i < node->arity; i++)
    if (enters(s, node->args[i], kinds) && !map_get(done, node->args[i])) return node->args[i];
  return NO_TERM;
}

TermVec smt_subterms(const Smt *s, Arena *arena, const Term *roots, uint32_t count, uint32_t kinds) {
  Term first[FIRST_DEPTH];
  TermVec order = {0}, stack = {first, 0, FIRST_DEPTH};
  Map done = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (enters(s, roots[i], kinds) && !map_get(&done, roots[i])) VEC_PUSH(arena, &stack, roots[i]);
    while (stack.count) {
      Term open = first_open_argument(s, &done, VEC_LAST(&stack), kinds);
      if (open) {
        VEC_PUSH(arena, &stack, open);
        continue;
      }
      Term t = VEC_POP(&stack);
      map_put(arena, &done, t, 1);
      VEC_PUSH(arena, &order, t);
    }
  }
  return order;
}

static Term result_of(const Map *map, Term t) {
  Term result = t ? (Term)map_get(map, t) : NO_TERM;
  return result ? result : t;
}

Term walk_rebuild(Smt *s, Arena *arena, Map *map, Term t, uint32_t kinds, RebuildFn rebuild, void *context) {
  Term first[FIRST_DEPTH];
  TermVec stack = {first, 0, FIRST_DEPTH};
  if (enters(s, t, kinds) && !map_get(map, t)) VEC_PUSH(arena, &stack, t);
  while (stack.count) {
    Term open = first_open_argument(s, map, VEC_LAST(&stack), kinds);
    if (open) {
      VEC_PUSH(arena, &stack, open);
      continue;
    }
    Term top = VEC_POP(&stack), args[3];
    for (uint32_t i = 0; i < 3; i++)
      args[i] = result_of(map, arg_of(s, top, i));
    map_put(arena, map, top, rebuild(context, top, args));
  }
  return result_of(map, t);
}

static Term remake(void *s, Term t, const Term args[3]) { return smt_remake(s, t, args); }

Term smt_substitute(Smt *s, Arena *arena, Map *map, Term t, uint32_t kinds) {
  return walk_rebuild(s, arena, map, t, kinds, remake, s);
}

static int by_age(const void *a, const void *b) {
  Term x = *(const Term *)a, y = *(const Term *)b;
  return (x > y) - (x < y);
}

TermVec smt_variables(const Smt *s, Arena *arena, const Term *roots, uint32_t count, uint32_t kinds) {
  TermVec terms = smt_subterms(s, arena, roots, count, kinds), vars = {0};
  VEC_EACH (term, &terms)
    if (smt_op(s, *term) == OP_VAR) VEC_PUSH(arena, &vars, *term);
  if (vars.count) qsort(vars.items, vars.count, sizeof(Term), by_age);
  return vars;
}
