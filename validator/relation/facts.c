#include "validator/relation/facts.h"

#include <math.h>

#include "support/clock.h"
#include "support/map.h"

typedef struct {
  IrHandle debtor;
  bool holds;
  IndexVec assumed; /* where it holds */
} FactObligation;

typedef struct {
  bool is_listed; /* its obligations are */
  bool is_dropped;
  VEC(FactObligation) obligations;
} FactState;

struct FactProver {
  Arena *arena;
  const IrRelation *relation;
  FactState *facts;
};

typedef enum { OBLIGATION_HOLDS, OBLIGATION_FAILS, OBLIGATION_POSTPONED } ObligationOutcome;

FactProver *fact_prover_new(Arena *arena, const IrRelation *relation) {
  FactProver prover = {arena, relation, ARENA_ARRAY(arena, FactState, ir_fact_count(relation))};
  return arena_copy(arena, &prover, sizeof prover);
}

static IndexVec without_dropped(Arena *arena, const FactProver *prover, IndexVec facts) {
  IndexVec kept = {0};
  VEC_EACH (fact, &facts)
    if (!prover->facts[*fact].is_dropped) VEC_PUSH(arena, &kept, *fact);
  return kept;
}

static bool still_holds(const FactProver *prover, const FactObligation *obligation) {
  VEC_EACH (fact, &obligation->assumed)
    if (prover->facts[*fact].is_dropped) return false;
  return obligation->holds;
}

static ObligationOutcome check_pair(IrMadePair pair, CheckOptions options, double deadline) {
  if (!pair.source.function) return OBLIGATION_FAILS;
  double left = deadline - clock_now();
  bool is_short_of_time = left < options.timeout;
  options.timeout = fmin(options.timeout, left);
  options.confirm_seconds = 0;
  options.inlined_callees = NULL;
  Arena arena = {0};
  Result result = validate(&arena, &options, pair.source, pair.target);
  json_decref(result.counterexample);
  arena_free(&arena);
  if (result.verdict == VERDICT_CORRECT) return OBLIGATION_HOLDS;
  return is_short_of_time && clock_now() >= deadline ? OBLIGATION_POSTPONED : OBLIGATION_FAILS;
}

static ObligationOutcome check_assuming(const FactProver *prover, CheckOptions options, uint32_t fact,
                                        FactObligation *obligation, IndexVec assumed, double deadline) {
  if (clock_now() >= deadline) return OBLIGATION_POSTPONED;
  IrMadePair pair = ir_fact_obligation(prover->relation, fact, obligation->debtor, assumed);
  ObligationOutcome outcome = check_pair(pair, options, deadline);
  ir_made_pair_free(pair);
  obligation->assumed = assumed;
  obligation->holds = outcome == OBLIGATION_HOLDS;
  return outcome;
}

/* It assumes as little as will do, since each assumption has to be proved in turn. The two copies differ in one call,
 * which suits regions. Only the last try is of the whole function. */
static ObligationOutcome discharge(FactProver *prover, const CheckOptions *options, uint32_t fact,
                                   FactObligation *obligation, double deadline) {
  IndexVec scopes[FACT_SCOPE_COUNT];
  for (FactScope scope = 0; scope < FACT_SCOPE_COUNT; scope++)
    scopes[scope] = without_dropped(prover->arena, prover,
                                    ir_facts_for(prover->arena, prover->relation, obligation->debtor, scope));
  bool has_both_methods = !options->method && !options->unroll && !options->decide.paranoid;
  CheckOptions first = *options, last = *options;
  if (has_both_methods) first.method = METHOD_REGIONS;
  last.method = METHOD_WHOLE_FUNCTION;
  ObligationOutcome outcome = OBLIGATION_FAILS;
  for (FactScope scope = 0; scope < FACT_SCOPE_COUNT && outcome == OBLIGATION_FAILS; scope++)
    if (!scope || scopes[scope].count != scopes[scope - 1].count)
      outcome = check_assuming(prover, first, fact, obligation, scopes[scope], deadline);
  if (outcome != OBLIGATION_FAILS || !has_both_methods) return outcome;
  return check_assuming(prover, last, fact, obligation, scopes[FACTS_ALL], deadline);
}

static void list_obligations(FactProver *prover, uint32_t fact) {
  FactState *state = &prover->facts[fact];
  if (state->is_listed) return;
  state->is_listed = true;
  IrHandles debtors = {0};
  state->is_dropped = !ir_fact_debtors(prover->arena, prover->relation, fact, &debtors);
  VEC_EACH (debtor, &debtors)
    VEC_PUSH(prover->arena, &state->obligations, (FactObligation){.debtor = *debtor});
}

static void add_once(Arena *arena, IndexVec *facts, Map *seen, IndexVec more) {
  VEC_EACH (fact, &more) {
    if (!map_get(seen, *fact)) VEC_PUSH(arena, facts, *fact);
    map_put(arena, seen, *fact, 1);
  }
}

/* Checks the facts and all that they come to assume. It stops at the first that has to be dropped. */
static ObligationOutcome prove_all(Arena *arena, FactProver *prover, const CheckOptions *options, ProvedFacts *proved,
                                   double deadline) {
  Map seen = {0};
  add_once(arena, &proved->support, &seen, proved->facts);
  for (uint32_t i = 0; i < proved->support.count; i++) {
    uint32_t fact = proved->support.items[i];
    FactState *state = &prover->facts[fact];
    list_obligations(prover, fact);
    if (state->is_dropped) return OBLIGATION_FAILS;
    VEC_EACH (obligation, &state->obligations) {
      ObligationOutcome outcome = OBLIGATION_HOLDS;
      if (!still_holds(prover, obligation)) outcome = discharge(prover, options, fact, obligation, deadline);
      state->is_dropped = outcome == OBLIGATION_FAILS;
      if (outcome != OBLIGATION_HOLDS) return outcome;
      add_once(arena, &proved->support, &seen, obligation->assumed);
      VEC_PUSH(arena, &proved->debtors, obligation->debtor);
    }
  }
  return OBLIGATION_HOLDS;
}

ProvedFacts facts_prove(Arena *arena, FactProver *prover, const CheckOptions *options, IndexVec wanted,
                        double deadline) {
  for (;;) {
    ProvedFacts proved = {.facts = without_dropped(arena, prover, wanted)};
    ObligationOutcome outcome = prove_all(arena, prover, options, &proved, deadline);
    if (outcome == OBLIGATION_HOLDS) return proved;
    if (outcome == OBLIGATION_POSTPONED) return (ProvedFacts){.timed_out = true};
  }
}
