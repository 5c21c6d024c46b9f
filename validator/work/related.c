#include "validator/work/related.h"

#include <math.h>

#include "support/clock.h"
#include "support/hash.h"
#include "validator/relation/facts.h"

static const double SHARE_OF_THE_PLAIN_PAIR = 0.4; /* of the time, where the relation may help */
static const double SHARE_OF_AN_OBLIGATION = 0.25; /* of --timeout */
static const double SHARE_OF_A_SEQUENCE = 0.5;     /* of the time that is left, for each way in from the outside */
static const double SHORTEST_RELATED_CHECK = 0.02; /* seconds */

typedef struct {
  const IrRelation *relation;
  FactProver *prover;
} KnownRelation;

typedef struct {
  Arena *arena;
  Batch *batch;
  const Options *options;
  IrHandle source, target;
  RelatedTime time; /* its `for_facts` runs down */
  double deadline;
  const KnownRelation *known;
  Stats stats;
} RelatedCheck;

static const KnownRelation *known_relation(Batch *batch, IrModule *source, IrModule *target) {
  uint64_t key = hash_add(ir_module_serial(source), ir_module_serial(target));
  KnownRelation *known = map_get_pointer(&batch->relations, key);
  if (known) return known;
  known = ARENA_NEW(&batch->arena, KnownRelation);
  known->relation = ir_relation_guess(&batch->arena, source, target);
  known->prover = fact_prover_new(&batch->arena, known->relation);
  map_put_pointer(&batch->arena, &batch->relations, key, known);
  return known;
}

const IrRelation *batch_relation(Batch *batch, IrModule *source, IrModule *target) {
  return known_relation(batch, source, target)->relation;
}

static double time_left(const RelatedCheck *c) { return fmax(c->deadline - clock_now(), SHORTEST_RELATED_CHECK); }

static Result check_pair(RelatedCheck *c, const Options *options, IrHandle source, IrHandle target, Knowledge knowledge,
                         double seconds) {
  Result result = pair_check(c->arena, options, source, target, knowledge, seconds);
  stats_add(&c->stats, &result.stats);
  return result;
}

/* ---- A proof under the relation ---- */

static void charge_to_facts(RelatedCheck *c, double start) {
  double seconds = fmin(clock_now() - start, c->time.for_facts);
  c->time.for_facts -= seconds;
  c->deadline += seconds;
}

static ProvedFacts prove_facts(RelatedCheck *c, IndexVec wanted) {
  CheckOptions options = c->batch->options->check;
  options.timeout = SHARE_OF_AN_OBLIGATION * c->options->timeout;
  double start = clock_now();
  ProvedFacts proved = facts_prove(c->arena, c->known->prover, &options, wanted, c->deadline + c->time.for_facts);
  charge_to_facts(c, start);
  return proved;
}

static void add_once(Arena *arena, IrHandles *functions, const IrHandle *function) {
  if (!function) return;
  VEC_EACH (known, functions)
    if (known->function == function->function) return;
  VEC_PUSH(arena, functions, *function);
}

/* Those of the pair, and of the bodies that its check ran. */
static IrNames split_variables_of(const RelatedCheck *c, const InlinedCallees *inlined) {
  IrNames names = ir_split_variables_of(c->arena, c->known->relation, c->source, c->target);
  VEC_EACH (callee, &inlined->sides[SIDE_SOURCE]) {
    const IrHandle *body = ir_module_find(c->source.module, (*callee)->name);
    IrNames more = body ? ir_split_variables_of(c->arena, c->known->relation, *body, c->target) : (IrNames){0};
    VEC_EACH (name, &more)
      VEC_PUSH(c->arena, &names, *name);
  }
  return names;
}

static RelationPremises premises_of(const RelatedCheck *c, const ProvedFacts *proved, const InlinedCallees *inlined) {
  Arena *arena = &c->batch->arena;
  const IrRelation *relation = c->known->relation;
  RelationPremises premises = {0};
  VEC_EACH (debtor, &proved->debtors)
    add_once(arena, &premises.debtors, debtor);
  VEC_EACH (fact, &proved->support)
    ir_fact_origins(arena, relation, *fact, &premises.bodies[SIDE_SOURCE], &premises.variables);
  IrNames split = split_variables_of(c, inlined);
  VEC_EACH (variable, &split) {
    VEC_PUSH(arena, &premises.variables, *variable);
    ir_list_pieces(arena, relation, *variable, &premises.pieces);
  }
  IrNames starved = ir_starved_callees(c->arena, relation, c->source);
  for (Side side = 0; side < SIDE_COUNT; side++) {
    IrModule *module = side == SIDE_SOURCE ? c->source.module : c->target.module;
    VEC_EACH (name, &starved)
      add_once(arena, &premises.bodies[side], ir_module_find(module, *name));
    VEC_EACH (callee, &inlined->sides[side])
      add_once(arena, &premises.bodies[side], ir_module_find(module, (*callee)->name));
  }
  return premises;
}

/* False if there is no such pair. */
static bool check_under(RelatedCheck *c, const ProvedFacts *proved, double seconds, RelatedResult *outcome) {
  IrMadePair pair = ir_related_pair(c->known->relation, c->source, c->target, proved->facts);
  if (!pair.source.function) return false;
  InlinedCallees inlined = {0};
  Options options = *c->options;
  options.check.inlined_callees = &inlined;
  Result result = check_pair(c, &options, pair.source, pair.target, 0, seconds);
  json_decref(result.counterexample);
  result.counterexample = NULL;
  result.warning = "";
  result_keep_texts(c->arena, &result);
  if (proved->debtors.count && !options.paranoid) result.confirmed_by = "";
  *outcome = (RelatedResult){.result = result, .is_related = result_stands(&result)};
  if (outcome->is_related) outcome->premises = premises_of(c, proved, &inlined);
  ir_made_pair_free(pair);
  return true;
}

/* With the fewest facts first, since each costs time and is one more thing to rest on. False if nothing was checked. */
static bool check_related(RelatedCheck *c, RelatedResult *outcome) {
  const IrRelation *relation = c->known->relation;
  bool checked = false, is_reshaped = ir_is_reshaped(relation, c->source);
  uint32_t most = ir_facts_for(c->arena, relation, c->source, FACTS_ALL).count, used = 0;
  for (FactScope scope = FACTS_OF_INPUTS; scope < FACT_SCOPE_COUNT && !outcome->is_related; scope++) {
    IndexVec wanted = ir_facts_for(c->arena, relation, c->source, scope);
    ProvedFacts proved = prove_facts(c, wanted);
    if (proved.timed_out) {
      *outcome = (RelatedResult){.result = {.verdict = VERDICT_UNKNOWN, .reason = OUT_OF_TIME, .timed_out = true}};
      return true;
    }
    if (proved.facts.count == used && (checked || !is_reshaped)) continue;
    used = proved.facts.count;
    checked |= check_under(c, &proved, time_left(c) * (wanted.count < most ? 0.5 : 1), outcome);
  }
  return checked;
}

/* ---- A counterexample from the outside ---- */

static const char *describe_calls(Arena *arena, OutsideCalls calls) {
  if (calls.count == 1) return arena_printf(arena, "in a call of @%s", calls.functions[0]);
  return arena_printf(arena, "in a call of @%s and then of @%s", calls.functions[0], calls.functions[1]);
}

static bool fails_from_outside(RelatedCheck *c, RelatedResult *outcome) {
  Options options = *c->options;
  options.check.method = METHOD_WHOLE_FUNCTION;
  options.check.inlined_callees = NULL;
  options.confirm_budget = NULL;
  options.func = (Texts){0};
  OutsideCallsVec sequences = ir_outside_calls_for(c->arena, c->source, c->target.module);
  VEC_EACH (calls, &sequences) {
    if (calls > sequences.items && clock_now() >= c->deadline) break;
    IrMadePair pair = ir_outside_pair(c->source.module, c->target.module, *calls);
    if (!pair.source.function) continue;
    double share = calls == &VEC_LAST(&sequences) ? 1 : SHARE_OF_A_SEQUENCE;
    Result result = check_pair(c, &options, pair.source, pair.target, 0, share * time_left(c));
    if (result.verdict != VERDICT_INCORRECT) {
      ir_made_pair_free(pair);
      continue;
    }
    result.reason = arena_printf(c->arena, "%s, %s", result.reason, describe_calls(c->arena, *calls));
    *outcome = (RelatedResult){.result = result, .outside = pair};
    VEC_PUSH(&c->batch->arena, &c->batch->modules, pair.source.module);
    VEC_PUSH(&c->batch->arena, &c->batch->modules, pair.target.module);
    return true;
  }
  return false;
}

/* ---- The order ---- */

static bool is_settled(const Result *result) { return result->verdict == VERDICT_CORRECT || result->disagreement; }

static bool has_more_to_give(RelatedCheck *c, FactScope scope) {
  double start = clock_now();
  if (!c->known) c->known = known_relation(c->batch, c->source.module, c->target.module);
  charge_to_facts(c, start);
  return ir_is_reshaped(c->known->relation, c->source) ||
         ir_facts_for(c->arena, c->known->relation, c->source, scope).count;
}

/* The other users of such a variable may have been proved with another meaning for its bytes. */
static bool names_a_split_variable(RelatedCheck *c) {
  bool may_name_one = ir_internal_symbols_of(c->arena, c->target, c->source.module).count;
  return may_name_one && has_more_to_give(c, FACTS_NONE) &&
         ir_split_variables_of(c->arena, c->known->relation, c->source, c->target).count;
}

/* Where neither stands. The check under the relation says more, unless the plain one has a counterexample. */
static Result the_more_telling(Result plain, Result related) {
  if (plain.verdict == VERDICT_INCORRECT || result_stands(&plain)) return plain;
  return related.verdict == VERDICT_INCORRECT && plain.ruled_out ? plain : related;
}

static RelatedResult check_in_order(RelatedCheck *c, Knowledge knowledge) {
  bool by_regions = c->options->check.method == METHOD_REGIONS;
  double share = !by_regions && has_more_to_give(c, FACTS_OF_INPUTS) ? SHARE_OF_THE_PLAIN_PAIR : 1;
  Result plain = check_pair(c, c->options, c->source, c->target, knowledge, share * time_left(c));
  if (result_stands(&plain) && names_a_split_variable(c))
    plain = (Result){.verdict = VERDICT_UNKNOWN, .reason = "it uses a variable that was split or shrunk"};
  RelatedResult outcome = {.result = plain}, related = {0};
  if (is_settled(&plain)) return outcome;

  bool is_worth_it = plain.verdict != VERDICT_INCORRECT || has_more_to_give(c, FACTS_OF_INPUTS);
  if (is_worth_it && has_more_to_give(c, FACTS_ALL) && check_related(c, &related)) {
    if (is_settled(&related.result) || (related.is_related && !result_stands(&plain))) {
      json_decref(plain.counterexample);
      return related;
    }
    outcome.result = the_more_telling(plain, related.result);
  }
  if (plain.timed_out && share < 1 && !names_a_split_variable(c) && time_left(c) > 1.25 * share * c->time.seconds)
    outcome.result = check_pair(c, c->options, c->source, c->target, knowledge, time_left(c));

  Result *result = &outcome.result;
  if (result->verdict == VERDICT_INCORRECT && !result->counterexample)
    result_mark_spurious(c->arena, result, "no call from the outside was found that shows it");
  bool may_be_wrong = result->ruled_out || (!by_regions && ir_changes_type(c->source, c->target));
  if (may_be_wrong && !result_stands(result)) fails_from_outside(c, &outcome);
  return outcome;
}

RelatedResult related_check(Arena *arena, Batch *batch, const Options *options, IrHandle source, IrHandle target,
                            Knowledge knowledge, RelatedTime time) {
  bool may_relate = knowledge & KNOWS_CALLERS && source.module != target.module && !options->bidirectional &&
                    !options->alive_tv && ir_may_be_related(source);
  if (!may_relate)
    return (RelatedResult){.result = pair_check(arena, options, source, target, knowledge, time.seconds)};
  RelatedCheck check = {arena, batch, options, source, target, time, .deadline = clock_now() + time.seconds};
  RelatedResult outcome = check_in_order(&check, knowledge);
  outcome.result.stats = check.stats;
  outcome.fact_seconds = time.for_facts - check.time.for_facts;
  return outcome;
}
