/* Each byte of an access has its own (p + 4) + 1 = p + 5. With variables for the constants they are all one claim. */
#include <math.h>

#include "smt/confirm/search/search.h"
#include "smt/term/store.h"
#include "support/clock.h"

enum { MOST_CONSTANTS = 3, MOST_TERMS = 24, NARROWEST = 16 };
static const double LONGEST_ADVICE = 0.002; /* seconds */

typedef struct {
  Confirmer *confirmer;
  Arena *arena;
  Term claim;
  Term constants[MOST_CONSTANTS], variables[MOST_CONSTANTS]; /* of the sums, all of one width */
  uint32_t count;
} Finder;

static bool is_sum(const Smt *s, Term t) {
  return (op_of(s, t) == OP_ADD || op_of(s, t) == OP_SUB) && width_of(s, t) >= NARROWEST;
}

static bool note_constant(Finder *f, Term t) {
  const Smt *s = f->confirmer->smt;
  for (uint32_t i = 0; i < f->count; i++)
    if (f->constants[i] == t) return true;
  if (f->count == MOST_CONSTANTS || (f->count && width_of(s, t) != width_of(s, f->constants[0]))) return false;
  f->constants[f->count++] = t;
  return true;
}

/* False unless the claim is a small one about sums and equations. */
static bool find_constants(Finder *f) {
  const Smt *s = f->confirmer->smt;
  TermVec terms = smt_subterms(s, f->arena, &f->claim, 1, 0);
  bool has_sum = false;
  VEC_EACH (t, &terms) {
    Op op = op_of(s, *t);
    has_sum |= is_sum(s, *t);
    if (op == OP_ULT || op == OP_SLT || terms.count > MOST_TERMS) return false;
    for (uint32_t i = 0; i < 2 && (is_sum(s, *t) || op == OP_EQ); i++) {
      Term operand = arg_of(s, *t, i);
      if (is_const(s, operand) && width_of(s, operand) >= NARROWEST && !note_constant(f, operand)) return false;
    }
  }
  return has_sum && f->count;
}

/* The claim under a premise, with variables for the constants, and `term` for the one at `defined`. */
static Term try_schema(Finder *f, uint32_t defined, Term term, Term premise) {
  Confirmer *c = f->confirmer;
  Map replaced = {0};
  for (uint32_t i = 0; i < f->count; i++)
    map_put(f->arena, &replaced, f->constants[i], i == defined ? term : f->variables[i]);
  Term schema = smt_and(c->smt, smt_substitute(c->smt, f->arena, &replaced, f->claim, 0), premise);
  return advised_to_hold(c, claim_generalise(c, schema, NULL), LONGEST_ADVICE) ? schema : NO_TERM;
}

/* Where constant k is a sum or a difference of the others. */
static Term try_relations(Finder *f, uint32_t k) {
  static const Op relations[] = {OP_ADD, OP_SUB};
  Smt *s = f->confirmer->smt;
  uint32_t width = width_of(s, f->constants[k]);
  Term schema = NO_TERM;
  for (uint32_t i = 0; i < f->count; i++) {
    if (i != k && !schema && smt_neg(s, f->constants[i]) == f->constants[k])
      schema = try_schema(f, k, smt_neg(s, f->variables[i]), TERM_TRUE);
    for (uint32_t j = 0; j < f->count && i != k; j++)
      for (size_t r = 0; r < COUNT_OF(relations) && j != k && !schema; r++)
        if (smt_make(s, relations[r], width, 0, f->constants[i], f->constants[j], NO_TERM) == f->constants[k])
          schema = try_schema(f, k, smt_make(s, relations[r], width, 0, f->variables[i], f->variables[j], NO_TERM),
                              TERM_TRUE);
  }
  return schema;
}

Term schema_find(Confirmer *c, Arena *arena, Term claim, Map *instance) {
  Smt *s = c->smt;
  Finder f = {.confirmer = c, .arena = arena, .claim = claim};
  if (!find_constants(&f)) return NO_TERM;
  for (uint32_t i = 0; i < f.count; i++) {
    f.variables[i] = confirmer_stand_in(c, f.constants[i]);
    map_put(arena, instance, f.variables[i], f.constants[i]);
  }
  Term schema = try_schema(&f, f.count, NO_TERM, TERM_TRUE);
  for (uint32_t k = f.count; k-- && !schema;)
    schema = try_relations(&f, k);
  if (schema || f.count > 2) return schema;
  Term other = f.count == 2 ? f.variables[1] : smt_zero(s, width_of(s, f.constants[0]));
  return other == f.constants[0] ? NO_TERM : try_schema(&f, f.count, NO_TERM, smt_ne(s, f.variables[0], other));
}
