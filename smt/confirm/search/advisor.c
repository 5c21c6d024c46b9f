#include <math.h>

#include "smt/confirm/search/search.h"
#include "smt/solver/solvers.h"
#include "smt/term/store.h"
#include "support/clock.h"

struct Advisor {
  Smt *claims;
  CopyStore store;
  Copier copier;
  Decider *decider;
  Stats stats;
};

Advisor *advisor_new(Arena *arena, Smt *claims) {
  Advisor *advisor = ARENA_NEW(arena, Advisor);
  advisor->claims = claims;
  advisor->store.smt = smt_new(arena, true);
  advisor->copier = (Copier){.from = claims, .to = &advisor->store, .arena = arena};
  DecideOptions options = {.solvers = solvers_new(arena, "cadical", NULL)};
  advisor->decider = decider_new(advisor->store.smt, &options, &advisor->stats);
  return advisor;
}

Answer advisor_answer(Advisor *advisor, Term formula, double deadline) {
  return decide(advisor->decider, copy_term(&advisor->copier, formula), deadline).answer;
}

Decision advisor_decide(Advisor *advisor, Term formula, double deadline) {
  Smt *s = advisor->claims;
  Decision decision = decide(advisor->decider, copy_term(&advisor->copier, formula), deadline);
  if (decision.answer != ANSWER_SAT) return decision;
  Arena scratch = {0};
  Model *model = model_new(s);
  TermVec terms = smt_subterms(s, &scratch, &formula, 1, VAR_ALL);
  VEC_EACH (t, &terms) {
    if (smt_op(s, *t) != OP_VAR && smt_op(s, *t) != OP_APPLY) continue;
    Term operands[3] = {NO_TERM};
    for (uint32_t i = 0; i < smt_arity(s, *t); i++)
      operands[i] = model_eval(model, smt_arg(s, *t, i));
    Term value = model_eval(decision.model, copy_term(&advisor->copier, *t));
    const uint64_t *words = smt_const_words(advisor->store.smt, value);
    model_set(model, smt_remake(s, *t, operands), smt_const_from_words(s, smt_width(s, *t), words));
  }
  arena_free(&scratch);
  if (model_holds(model, formula)) return (Decision){.answer = ANSWER_SAT, .model = model};
  return (Decision){.answer = ANSWER_UNKNOWN, .why = "a model does not hold without rewriting"};
}

bool advised_to_hold(Confirmer *c, Term claim, double seconds) {
  uint64_t known = map_get(&c->advice, claim);
  if (known) return known - 1 == ANSWER_UNSAT;
  Answer answer = advisor_answer(c->advisor, claim, fmin(c->deadline, clock_now() + seconds));
  map_put(c->arena, &c->advice, claim, 1 + (uint64_t)answer);
  return answer == ANSWER_UNSAT;
}
