#include "smt/confirm/search/search.h"
#include "smt/solver/solvers.h"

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
  TermVec variables = smt_variables(s, &scratch, &formula, 1, VAR_ALL);
  VEC_EACH (variable, &variables) {
    Term value = model_eval(decision.model, copy_term(&advisor->copier, *variable));
    const uint64_t *words = smt_const_words(advisor->store.smt, value);
    model_set(model, *variable, smt_const_from_words(s, smt_width(s, *variable), words));
  }
  arena_free(&scratch);
  /* The advisor saw the formula only as rewritten. */
  return model_holds(model, formula) ? (Decision){.answer = ANSWER_SAT, .model = model}
                                     : (Decision){.answer = ANSWER_UNKNOWN};
}
