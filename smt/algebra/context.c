/* Simplifies facts by each other. The terms are rebuilt from the leaves up. Where the facts say something about a term,
 * that is restated of the rebuilt term, and only what lies above it gets to use it; so no fact rests on itself. */
#include <stdlib.h>

#include "smt/algebra/algebra.h"
#include "smt/rewrite/interval.h"
#include "smt/rewrite/rules.h"

enum { MOST_ROUNDS = 4 };

typedef struct {
  Smt *s;
  Arena *arena;
  TermVec facts; /* the result */
  Map listed;    /* its members, and the conjunctions that were taken apart */
  Map values;    /* term -> an earlier term or a constant that it equals */
  Map intervals; /* term -> Interval */
  Map rebuilt;
  bool clash;
} Context;

static void add_fact(Context *c, Term fact) {
  Smt *s = c->s;
  Term first[16];
  TermVec open = {first, 0, COUNT_OF(first)};
  VEC_PUSH(c->arena, &open, fact);
  while (open.count) {
    Term t = VEC_POP(&open);
    if (t == TERM_TRUE || map_get(&c->listed, t)) continue;
    map_put(c->arena, &c->listed, t, 1);
    bool negated = op_of(s, t) == OP_NOT;
    Term inner = negated ? arg_of(s, t, 0) : t;
    c->clash |= t == TERM_FALSE;
    if (op_of(s, inner) != (negated ? OP_OR : OP_AND)) {
      VEC_PUSH(c->arena, &c->facts, t);
      continue;
    }
    for (uint32_t i = 2; i-- > 0;) {
      Term part = not_if(s, negated, arg_of(s, inner, i));
      VEC_PUSH(c->arena, &open, part);
    }
  }
}

/* The overlap of two intervals may be two; then the first is kept. */
static void learn_interval(Context *c, WrappedInterval in) {
  WrappedInterval *known = map_get_pointer(&c->intervals, in.subject);
  if (!known) {
    map_put_pointer(c->arena, &c->intervals, in.subject, arena_copy(c->arena, &in, sizeof in));
    return;
  }
  uint32_t width = width_of(c->s, in.subject);
  bool starts = interval_covers(known, width, in.low, in.low),
       continues = interval_covers(&in, width, known->low, known->low);
  if (interval_covers(known, width, in.low, in.high))
    *known = in;
  else if (starts != continues && !interval_covers(&in, width, known->low, known->high))
    *known = (WrappedInterval){in.subject, starts ? in.low : known->low, starts ? known->high : in.high};
  else
    c->clash |= !starts && !continues;
}

static void learn(Context *c, Term fact) {
  Smt *s = c->s;
  bool negated = op_of(s, fact) == OP_NOT;
  Term atom = negated ? arg_of(s, fact, 0) : fact, a = arg_of(s, fact, 0), b = arg_of(s, fact, 1);
  c->clash |= map_get(&c->values, atom) == smt_bool(s, negated);
  map_put(c->arena, &c->values, atom, smt_bool(s, !negated));
  WrappedInterval in;
  if (as_interval(s, fact, true, &in))
    learn_interval(c, in);
  else if (op_of(s, fact) == OP_EQ && width_of(s, a) > 1)
    map_put(c->arena, &c->values, is_const(s, b) ? a : max_u32(a, b), is_const(s, b) ? b : min_u32(a, b));
}

static Term rebuilt(const Context *c, Term t) { return !t || is_const(c->s, t) ? t : (Term)map_get(&c->rebuilt, t); }

/* t in a shape that shows the high bits that the interval leaves it. Losing one bit is seldom worth a change of shape,
 * unless it is the sign or the carry of a widened operation. */
static Term narrowed(Smt *s, Term t, const WrappedInterval *in) {
  uint32_t width = width_of(s, t);
  if (in->low == in->high) return wide_const(s, width, in->low);
  uint32_t open = wide_length(in->low ^ in->high);
  if (in->low <= in->high && open < width)
    return smt_concat(s, wide_const(s, width - open, in->low >> open), smt_trunc(s, t, open));
  KnownBits f = {.smin = wide_signed(in->low, width), .smax = wide_signed(in->high, width)};
  return f.smin <= f.smax ? smt_sext(s, smt_trunc(s, t, known_bits_signed_width(&f)), width) : t;
}

/* A comparison that the interval of its subject decides. That interval is restated by itself. */
static Term implied(const Context *c, Term t) {
  WrappedInterval in;
  if (width_of(c->s, t) != 1 || !as_interval(c->s, t, true, &in)) return NO_TERM;
  const WrappedInterval *known = map_get_pointer(&c->intervals, in.subject);
  if (!known) return NO_TERM;
  uint32_t width = width_of(c->s, in.subject);
  if (interval_covers(&in, width, known->low, known->high)) return TERM_TRUE;
  in = interval_complement(&in, width);
  return interval_covers(&in, width, known->low, known->high) ? TERM_FALSE : NO_TERM;
}

static Term rebuild(Context *c, Term t) {
  Smt *s = c->s;
  Term result = implied(c, t), value = (Term)map_get(&c->values, t);
  if (!result) {
    Term args[3] = {rebuilt(c, arg_of(s, t, 0)), rebuilt(c, arg_of(s, t, 1)), rebuilt(c, arg_of(s, t, 2))};
    result = smt_remake(s, t, args);
  }
  if (value) {
    add_fact(c, smt_eq(s, result, rebuilt(c, value)));
    result = rebuilt(c, value);
  }
  const WrappedInterval *in = map_get_pointer(&c->intervals, t);
  if (!in) return result;
  add_fact(c, in_interval(s, result, in->low, in->high));
  return narrowed(s, result, in);
}

static int earlier(const void *a, const void *b) { return *(const Term *)a < *(const Term *)b ? -1 : 1; }

/* Whether the facts have changed. */
static bool simplify_once(Context *c) {
  TermVec old = c->facts;
  Map was_listed = c->listed;
  *c = (Context){.s = c->s, .arena = c->arena};
  VEC_EACH (fact, &old)
    learn(c, *fact);
  TermVec terms = smt_subterms(c->s, c->arena, old.items, old.count, VAR_ALL);
  if (terms.count) qsort(terms.items, terms.count, sizeof(Term), earlier);
  for (uint32_t i = 0; i < terms.count && !c->clash; i++)
    map_put(c->arena, &c->rebuilt, terms.items[i], rebuild(c, terms.items[i]));
  bool changed = false;
  VEC_EACH (fact, &c->facts)
    changed |= !map_get(&was_listed, *fact);
  return changed;
}

TermVec algebra_simplify(Smt *s, Arena *arena, const Term *facts, uint32_t count) {
  Context c = {.s = s, .arena = arena};
  for (uint32_t i = 0; i < count; i++)
    add_fact(&c, facts[i]);
  for (int round = 0; round < MOST_ROUNDS && !c.clash && simplify_once(&c);)
    round++;
  if (!c.clash) return c.facts;
  c.facts.count = 0;
  VEC_PUSH(arena, &c.facts, TERM_FALSE);
  return c.facts;
}
