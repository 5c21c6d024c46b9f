#include "smt/tactics/conjuncts.h"

#include "smt/term/store.h"

enum { MAX_PASSES = 4 };

void conjuncts_append(Smt *s, Arena *arena, TermVec *parts, Term t, bool disjuncts) {
  uint64_t first[32];
  VEC(uint64_t) stack = {first, 0, COUNT_OF(first)}; /* twice a term, plus 1 if it is negated */
  Map seen = {0};
  VEC_PUSH(arena, &stack, 2 * (uint64_t)t);
  while (stack.count) {
    uint64_t top = VEC_POP(&stack), negated = top & 1;
    if (map_get(&seen, top)) continue;
    map_put(arena, &seen, top, 1);
    Term part = (Term)(top >> 1);
    if (op_of(s, part) == OP_NOT) {
      VEC_PUSH(arena, &stack, 2 * (uint64_t)arg_of(s, part, 0) + !negated);
    } else if (op_of(s, part) == (negated != disjuncts ? OP_OR : OP_AND)) {
      VEC_PUSH(arena, &stack, 2 * (uint64_t)arg_of(s, part, 1) + negated);
      VEC_PUSH(arena, &stack, 2 * (uint64_t)arg_of(s, part, 0) + negated);
    } else {
      part = negated ? smt_not(s, part) : part;
      if (part != smt_bool(s, !disjuncts)) VEC_PUSH(arena, parts, part);
    }
  }
}

/* A term is only ever replaced by an older term or a constant, so no two facts can cancel each other. */
typedef struct {
  Smt *smt;
  Arena *arena;
  Map known;   /* term -> what replaces it inside other facts */
  Map definer; /* term -> the fact that says so */
  Map rebuilt;
} Propagation;

static void define(Propagation *p, Term fact, Term t, Term value) {
  if (map_get(&p->known, t)) return;
  map_put(p->arena, &p->known, t, value);
  map_put(p->arena, &p->definer, t, fact);
}

static bool is_unknown(const Smt *s, Term t) { return op_of(s, t) == OP_VAR || op_of(s, t) == OP_APPLY; }

/* a % b = 0 says that a / b * b = a. */
static void learn_exact_division(Propagation *p, Term fact) {
  Smt *s = p->smt;
  Term rest = arg_of(s, fact, 0), a = arg_of(s, rest, 0), b = arg_of(s, rest, 1);
  Op op = op_of(s, rest);
  if ((op != OP_UREM && op != OP_SREM) || arg_of(s, fact, 1) != smt_zero(s, width_of(s, rest))) return;
  Term multiple = smt_mul(s, (op == OP_UREM ? smt_udiv : smt_sdiv)(s, a, b), b);
  if (op_of(s, multiple) == OP_MUL && multiple > max_u32(a, b)) define(p, fact, multiple, a);
}

static void learn(Propagation *p, Term fact) {
  Smt *s = p->smt;
  bool negated = op_of(s, fact) == OP_NOT;
  define(p, fact, negated ? arg_of(s, fact, 0) : fact, smt_bool(s, !negated));
  if (op_of(s, fact) != OP_EQ) return;
  Term old = min_u32(arg_of(s, fact, 0), arg_of(s, fact, 1)), young = max_u32(arg_of(s, fact, 0), arg_of(s, fact, 1));
  learn_exact_division(p, fact);
  if (is_const(s, young))
    define(p, fact, old, young);
  else if (is_const(s, old) || is_unknown(s, old) || is_unknown(s, young))
    define(p, fact, young, old);
}

static Term replace(void *context, Term t, const Term args[3]) {
  const Propagation *p = context;
  Term known = (Term)map_get(&p->known, t);
  return known ? known : smt_remake(p->smt, t, args);
}

static Term simplified(Propagation *p, Term t) {
  return walk_rebuild(p->smt, p->arena, &p->rebuilt, t, VAR_ALL, replace, p);
}

/* t over simplified arguments. What `fact` itself defines stays, or the fact would vanish. */
static Term simplified_below(Propagation *p, Term t, Term fact) {
  Term args[3] = {NO_TERM};
  for (uint32_t k = 0; k < smt_arity(p->smt, t); k++) {
    Term arg = arg_of(p->smt, t, k);
    args[k] = map_get(&p->definer, arg) == fact ? arg : simplified(p, arg);
  }
  return smt_remake(p->smt, t, args);
}

static Term simplified_fact(Propagation *p, Term fact) {
  bool negated = op_of(p->smt, fact) == OP_NOT;
  Term atom = negated ? arg_of(p->smt, fact, 0) : fact;
  Term result = map_get(&p->definer, atom) == fact ? simplified_below(p, atom, fact) : simplified(p, atom);
  return negated ? smt_not(p->smt, result) : result;
}

static TermVec propagate_once(Smt *s, Arena *arena, const TermVec *facts, Term *also, bool *changed) {
  Arena scratch = {0};
  Propagation p = {.smt = s, .arena = &scratch};
  VEC_EACH (fact, facts)
    if (!is_const(s, *fact)) learn(&p, *fact);
  TermVec result = {0};
  Map seen = {0};
  VEC_EACH (fact, facts) {
    if (map_get(&seen, *fact)) continue;
    map_put(&scratch, &seen, *fact, 1);
    Term simpler = simplified_fact(&p, *fact);
    *changed |= simpler != *fact;
    if (simpler == *fact)
      VEC_PUSH(arena, &result, simpler);
    else
      conjuncts_append(s, arena, &result, simpler, false);
  }
  if (also) *also = simplified(&p, *also);
  arena_free(&scratch);
  return result;
}

bool conjuncts_propagate(Smt *s, Arena *arena, TermVec *facts, Term *also) {
  bool changed = facts->count > 1 || (also && !is_const(s, *also));
  for (uint32_t pass = 0;; pass++) {
    VEC_EACH (fact, facts)
      if (*fact == TERM_FALSE) return false;
    if (!changed || pass == MAX_PASSES) return true;
    changed = false;
    *facts = propagate_once(s, arena, facts, also, &changed);
  }
}
