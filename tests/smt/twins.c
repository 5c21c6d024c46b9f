#include "tests/smt/twins.h"

#include <stdio.h>

#include "smt/model.h"

enum { EXHAUSTIVE_BITS = 8, SAMPLES = 48 };

void twins_init(Twins *twins, uint32_t width) {
  *twins = (Twins){0};
  twins->plain = (TermScope){.smt = smt_new(&twins->arena, false), .width = width};
  twins->rewritten = (TermScope){.smt = smt_new(&twins->arena, true), .width = width};
}

void twins_add(Twins *twins, Term plain, Term rewritten) {
  VEC_PUSH(&twins->arena, &twins->plain_terms, plain);
  VEC_PUSH(&twins->arena, &twins->rewritten_terms, rewritten);
}

Term twins_parse(Twins *twins, const char *text) {
  twins_add(twins, term_parse(&twins->plain, text), term_parse(&twins->rewritten, text));
  return VEC_LAST(&twins->rewritten_terms);
}

static Term carried(const Smt *from, Smt *to, Term constant) {
  return smt_const_from_words(to, smt_width(from, constant), smt_const_words(from, constant));
}

static bool within_bounds(Smt *s, Term t, Term value) {
  uint64_t low, high, number = UINT64_MAX;
  smt_bounds(s, t, &low, &high);
  smt_get_u64(s, value, &number);
  return low <= number && number <= high;
}

static bool agree_on(Twins *twins, uint64_t row, bool exhaustive) {
  Smt *plain = twins->plain.smt, *rewritten = twins->rewritten.smt;
  Model *plain_model = model_seeded(plain, row), *model = model_seeded(rewritten, row);
  for (uint32_t i = 0; i < twins->plain.vars.count; i++) {
    Term var = twins->plain.vars.items[i];
    if (exhaustive) {
      model_set(plain_model, var, smt_const(plain, smt_width(plain, var), row));
      row >>= smt_width(plain, var);
    }
    model_set(model, twins->rewritten.vars.items[i], carried(plain, rewritten, model_eval(plain_model, var)));
  }
  for (uint32_t i = 0; i < twins->plain_terms.count; i++) {
    Term before = twins->plain_terms.items[i], after = twins->rewritten_terms.items[i],
         value = model_eval(model, after);
    if (value == carried(plain, rewritten, model_eval(plain_model, before)) && within_bounds(rewritten, after, value))
      continue;
    printf("%s\nbecame\n%s\nwhich is %s where\n", smt_show(plain, before), smt_show(rewritten, after),
           smt_show(rewritten, value));
    VEC_EACH (var, &twins->plain.vars)
      printf("%s = %s\n", smt_show(plain, *var), smt_show(plain, model_eval(plain_model, *var)));
    return false;
  }
  return true;
}

bool twins_agree(Twins *twins) {
  uint32_t bits = 0;
  VEC_EACH (var, &twins->plain.vars)
    bits += smt_width(twins->plain.smt, *var);
  bool exhaustive = bits <= EXHAUSTIVE_BITS;
  for (uint64_t row = 0; row < (exhaustive ? 1u << bits : SAMPLES); row++)
    if (!agree_on(twins, row, exhaustive)) return false;
  return true;
}
