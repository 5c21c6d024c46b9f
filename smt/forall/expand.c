/* Instantiation with the quantifier pushed inwards first. "For all" passes through a conjunction, and through a
 * disjunction whose parts share no quantified variable. Each part then draws on every instance by itself, so n lanes
 * that need two instances each cost two instances and not 2^n.
 *
 * The "exists" inside it passes through any disjunction, but through a conjunction only into one part. */
#include "smt/forall/instance.h"

enum {
  MAX_DEPTH = 8,       /* alternations of "and" and "or" */
  MAX_LISTED_BITS = 3, /* a part with no more quantified bits gets all their values */
};

typedef struct {
  Term term;
  bool negated;
} SignedTerm;
typedef VEC(SignedTerm) SignedTermVec;

typedef struct {
  Smt *smt;
  Arena *arena;
  uint32_t kinds, inner;
  InstanceVec *instances;
  Map done;
} Expander;

static uint64_t literal_key(SignedTerm l) { return (uint64_t)l.term << 1 | l.negated; }
static Term literal_term(Smt *s, SignedTerm l) { return l.negated ? smt_not(s, l.term) : l.term; }
static Term join(Smt *s, bool all, Term a, Term b) { return all ? smt_and(s, a, b) : smt_or(s, a, b); }

static SignedTerm strip_not(const Smt *s, SignedTerm l) {
  while (smt_op(s, l.term) == OP_NOT)
    l = (SignedTerm){smt_arg(s, l.term, 0), !l.negated};
  return l;
}

static bool is_junction(const Smt *s, SignedTerm l, bool all) {
  return smt_op(s, l.term) == (all != l.negated ? OP_AND : OP_OR);
}

static SignedTermVec flatten(Expander *e, SignedTerm root, bool all) {
  SignedTermVec stack = {0}, parts = {0};
  Map seen = {0};
  VEC_PUSH(e->arena, &stack, root);
  while (stack.count) {
    SignedTerm l = strip_not(e->smt, VEC_POP(&stack));
    if (map_get(&seen, literal_key(l))) continue;
    map_put(e->arena, &seen, literal_key(l), 1);
    if (is_junction(e->smt, l, all) && smt_kinds(e->smt, l.term) & e->kinds) {
      VEC_PUSH(e->arena, &stack, (SignedTerm){smt_arg(e->smt, l.term, 1), l.negated});
      VEC_PUSH(e->arena, &stack, (SignedTerm){smt_arg(e->smt, l.term, 0), l.negated});
    } else {
      VEC_PUSH(e->arena, &parts, l);
    }
  }
  return parts;
}

static uint32_t find_group(uint32_t *groups, uint32_t i) {
  while (groups[i] != i)
    i = groups[i] = groups[groups[i]];
  return i;
}

/* Unites the parts that share a quantified variable. Each subterm is entered once, by the first part to reach it. */
static void group_by_variables(Expander *e, SignedTermVec parts, uint32_t *groups) {
  Map owners = {0};
  TermVec stack = {0};
  for (uint32_t i = 0; i < parts.count; i++) {
    VEC_PUSH(e->arena, &stack, parts.items[i].term);
    while (stack.count) {
      Term t = VEC_POP(&stack);
      if (!(smt_kinds(e->smt, t) & e->kinds)) continue;
      uint32_t owner = (uint32_t)map_get(&owners, t);
      if (owner) {
        uint32_t theirs = find_group(groups, owner - 1);
        groups[theirs] = find_group(groups, i);
        continue;
      }
      map_put(e->arena, &owners, t, i + 1);
      for (uint32_t k = 0; k < smt_arity(e->smt, t); k++)
        VEC_PUSH(e->arena, &stack, smt_arg(e->smt, t, k));
    }
  }
}

static void group_by_inner(Expander *e, SignedTermVec parts, uint32_t *groups) {
  uint32_t first = UINT32_MAX;
  for (uint32_t i = 0; i < parts.count; i++)
    if (smt_kinds(e->smt, parts.items[i].term) & e->inner) groups[i] = first = first < i ? first : i;
}

/* NO_TERM if there are too many values. */
static Term all_values(Expander *e, Term t) {
  Smt *s = e->smt;
  TermVec vars = variables_of(s, e->arena, t, e->kinds);
  uint64_t bits = 0;
  VEC_EACH (var, &vars)
    bits += smt_width(s, *var);
  if (bits > MAX_LISTED_BITS) return NO_TERM;
  Term result = smt_bool(s, true);
  for (uint64_t values = 0; values < 1u << bits; values++) {
    Instance instance = {0};
    uint64_t rest = values;
    VEC_EACH (var, &vars) {
      instance_add(s, e->arena, &instance, *var, smt_const(s, smt_width(s, *var), rest));
      rest >>= smt_width(s, *var);
    }
    result = smt_and(s, result, instance_apply(s, e->arena, &instance, t));
  }
  return result;
}

static Term instantiate(Expander *e, Term t) {
  Term result = smt_kinds(e->smt, t) & e->inner ? NO_TERM : all_values(e, t);
  if (result) return result;
  result = smt_bool(e->smt, true);
  Map seen = {0};
  VEC_EACH (instance, e->instances) {
    Term one = instance_apply(e->smt, e->arena, instance, t);
    if (!map_get(&seen, one)) result = smt_and(e->smt, result, one);
    map_put(e->arena, &seen, one, 1);
  }
  return result;
}

static Term expand(Expander *e, SignedTerm l, uint32_t depth);

static Term expand_junction(Expander *e, SignedTerm l, bool all, uint32_t depth) {
  Smt *s = e->smt;
  SignedTermVec parts = flatten(e, l, all);
  uint32_t *groups = ARENA_ARRAY(e->arena, uint32_t, parts.count);
  for (uint32_t i = 0; i < parts.count; i++)
    groups[i] = i;
  (all ? group_by_inner : group_by_variables)(e, parts, groups);

  Term *joined = ARENA_ARRAY(e->arena, Term, parts.count); /* for groups of several parts */
  for (uint32_t i = 0; i < parts.count; i++) {
    uint32_t group = find_group(groups, i);
    if (group == i) continue;
    if (!joined[group]) joined[group] = literal_term(s, parts.items[group]);
    joined[group] = join(s, all, joined[group], literal_term(s, parts.items[i]));
  }
  Term result = smt_bool(s, all);
  for (uint32_t i = 0; i < parts.count; i++)
    if (groups[i] == i)
      result = join(s, all, result, joined[i] ? instantiate(e, joined[i]) : expand(e, parts.items[i], depth + 1));
  return result;
}

static Term expand(Expander *e, SignedTerm l, uint32_t depth) {
  Smt *s = e->smt;
  l = strip_not(s, l);
  Term result = (Term)map_get(&e->done, literal_key(l));
  if (result) return result;
  Op op = depth < MAX_DEPTH && smt_kinds(s, l.term) & e->kinds ? smt_op(s, l.term) : OP_VAR;
  if (op == OP_AND || op == OP_OR) {
    result = expand_junction(e, l, is_junction(s, l, true), depth);
  } else if (op == OP_ITE && !(smt_kinds(s, smt_arg(s, l.term, 0)) & (e->kinds | e->inner))) {
    Term then = expand(e, (SignedTerm){smt_arg(s, l.term, 1), l.negated}, depth + 1);
    Term otherwise = expand(e, (SignedTerm){smt_arg(s, l.term, 2), l.negated}, depth + 1);
    result = smt_ite(s, smt_arg(s, l.term, 0), then, otherwise);
  } else {
    result = instantiate(e, literal_term(s, l));
  }
  map_put(e->arena, &e->done, literal_key(l), result);
  return result;
}

Term expand_instances(Smt *s, Arena *arena, Term t, uint32_t kinds, uint32_t inner, InstanceVec *instances) {
  Expander e = {.smt = s, .arena = arena, .kinds = kinds, .inner = inner, .instances = instances};
  return smt_kinds(s, t) & (kinds | inner) ? expand(&e, (SignedTerm){t, false}, 0) : t;
}
