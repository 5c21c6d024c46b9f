#include "validator/work/related.h"

#include <math.h>

#include "support/clock.h"
#include "support/hash.h"
#include "validator/relation/facts.h"
#include "validator/work/outside.h"

static const double SHARE_OF_THE_PLAIN_PAIR = 0.4; /* of the time, where the relation may help */
static const double SHARE_OF_AN_OBLIGATION = 0.25; /* of --timeout */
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
  const KnownRelation *known; /* NULL until it is needed */
  Stats stats;
  RelationPremises premises; /* of the checks that have stood */
  bool lacks_a_fact;         /* one that was guessed of the inputs could not be proved */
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

/* ---- Time ---- */

static double time_left(const RelatedCheck *c) { return fmax(c->deadline - clock_now(), SHORTEST_RELATED_CHECK); }

static void charge_to_facts(RelatedCheck *c, double start) {
  double seconds = fmin(clock_now() - start, c->time.for_facts);
  c->time.for_facts -= seconds;
  c->deadline += seconds;
}

static const IrRelation *relation_of(RelatedCheck *c) {
  double start = clock_now();
  if (!c->known) c->known = known_relation(c->batch, c->source.module, c->target.module);
  charge_to_facts(c, start);
  return c->known->relation;
}

static ProvedFacts prove_facts(RelatedCheck *c, IndexVec wanted) {
  CheckOptions options = c->batch->options->check;
  options.timeout = SHARE_OF_AN_OBLIGATION * c->options->timeout;
  double start = clock_now();
  ProvedFacts proved = facts_prove(c->arena, c->known->prover, &options, wanted, c->deadline + c->time.for_facts);
  charge_to_facts(c, start);
  return proved;
}

/* ---- What a proof rests on ---- */

static void add_once(Arena *arena, IrHandles *functions, const IrHandle *function) {
  if (!function) return;
  VEC_EACH (known, functions)
    if (known->function == function->function) return;
  VEC_PUSH(arena, functions, *function);
}

static void rest_on_split_variables(RelatedCheck *c, IrHandle source, IrHandle target) {
  IrNames split = ir_split_variables_of(c->arena, c->known->relation, source, target);
  VEC_EACH (variable, &split) {
    VEC_PUSH(&c->batch->arena, &c->premises.variables, *variable);
    ir_list_pieces(&c->batch->arena, c->known->relation, *variable, &c->premises.pieces);
  }
}

static void rest_on_body(RelatedCheck *c, Side side, const char *name) {
  const IrHandle *body = ir_module_find(side == SIDE_SOURCE ? c->source.module : c->target.module, name);
  add_once(&c->batch->arena, &c->premises.bodies[side], body);
  if (body)
    rest_on_split_variables(c, side == SIDE_SOURCE ? *body : c->source, side == SIDE_TARGET ? *body : c->target);
}

static void rest_on(RelatedCheck *c, IrHandle source, IrHandle target, const ProvedFacts *proved,
                    const InlinedCallees *inlined) {
  Arena *arena = &c->batch->arena;
  RelationPremises *premises = &c->premises;
  add_once(arena, &premises->checked, &source);
  add_once(arena, &premises->checked, &target);
  VEC_EACH (debtor, &proved->debtors)
    add_once(arena, &premises->checked, debtor);
  VEC_EACH (fact, &proved->support)
    ir_fact_origins(arena, c->known->relation, *fact, &premises->bodies[SIDE_SOURCE], &premises->variables);
  rest_on_split_variables(c, source, target);
  IrNames starved = ir_starved_callees(c->arena, c->known->relation, source);
  for (Side side = 0; side < SIDE_COUNT; side++) {
    VEC_EACH (name, &starved)
      rest_on_body(c, side, *name);
    VEC_EACH (callee, &inlined->sides[side])
      rest_on_body(c, side, (*callee)->name);
  }
}

/* ---- Proofs under the relation. A failure of theirs has no counterexample. ---- */

static Result check_pair(RelatedCheck *c, const Options *options, IrHandle source, IrHandle target, Knowledge knowledge,
                         double seconds) {
  Result result = pair_check(c->arena, options, source, target, knowledge, seconds);
  stats_add(&c->stats, &result.stats);
  return result;
}

/* False if there is no such pair. */
static bool check_under(RelatedCheck *c, IrHandle source, IrHandle target, const ProvedFacts *proved,
                        RetypedCallees callees, double seconds, Result *result) {
  IrMadePair pair = ir_related_pair(c->known->relation, source, target, proved->facts, callees);
  if (!pair.source.function) return false;
  InlinedCallees inlined = {0};
  Options options = *c->options;
  options.check.inlined_callees = &inlined;
  *result = check_pair(c, &options, pair.source, pair.target, 0, seconds);
  json_decref(result->counterexample);
  result->counterexample = NULL;
  result->warning = "";
  result_keep_texts(c->arena, result);
  if (proved->debtors.count && !options.paranoid) result->confirmed_by = "";
  if (result_stands(result)) rest_on(c, source, target, proved, &inlined);
  ir_made_pair_free(pair);
  return true;
}

/* With the fewest facts first, since each costs time and is one more thing to rest on. False if nothing was checked. */
static bool check_with_facts(RelatedCheck *c, IrHandle source, IrHandle target, Result *result) {
  const IrRelation *relation = c->known->relation;
  bool checked = false, is_reshaped = ir_is_reshaped(relation, source);
  uint32_t most = ir_facts_for_pair(c->arena, relation, source, target, FACTS_ALL).count, used = 0;
  for (FactScope scope = FACTS_NONE; scope < FACT_SCOPE_COUNT && !(checked && result_stands(result)); scope++) {
    IndexVec wanted = ir_facts_for_pair(c->arena, relation, source, target, scope);
    ProvedFacts proved = prove_facts(c, wanted);
    c->lacks_a_fact |= scope == FACTS_OF_INPUTS && proved.facts.count < wanted.count;
    if (proved.timed_out) {
      *result = (Result){.verdict = VERDICT_UNKNOWN, .reason = OUT_OF_TIME, .timed_out = true};
      return true;
    }
    if (proved.facts.count == used && (checked || !is_reshaped)) continue;
    used = proved.facts.count;
    double seconds = time_left(c) * (wanted.count < most ? 0.5 : 1);
    checked |= check_under(c, source, target, &proved, RETYPED_CALLEES_ARE_ALIGNED, seconds, result);
  }
  return checked;
}

/* Makes `whole` hold only as far as `part`, which stands. */
static void add_standing(Result *whole, const Result *part) {
  if (part->verdict == VERDICT_BOUNDED) whole->verdict = VERDICT_BOUNDED;
  whole->bounds = bounds_meet(whole->bounds, part->bounds);
  if (!*part->confirmed_by) whole->confirmed_by = "";
}

/* A function whose type has changed needs no proof of its own if each of its callers is proved with the two bodies run
 * in place. No other check rests on it, since a check rewrites only the calls of its target's direct callees. */
static bool holds_in_its_callers(RelatedCheck *c, IrHandle source, IrHandle target, Result *result) {
  IrHandles callers = {0};
  if (c->options->check.method == METHOD_REGIONS || !ir_list_other_callers(c->arena, source, target, &callers))
    return false;
  Result all = {.verdict = VERDICT_CORRECT, .reason = "", .decided_by = "its callers", .confirmed_by = ""}, one;
  VEC_EACH (caller, &callers) {
    const IrHandle *before = ir_module_find(source.module, caller->name);
    if (!before ||
        !check_under(c, *before, *caller, &(ProvedFacts){0}, RETYPED_CALLEES_ARE_RUN, time_left(c) / 2, &one) ||
        one.verdict != VERDICT_CORRECT)
      return false;
  }
  *result = all;
  return true;
}

static bool check_function(RelatedCheck *c, IrHandle source, IrHandle target, Result *result) {
  bool checked = check_with_facts(c, source, target, result);
  if (checked && result_stands(result)) return true;
  return (ir_changes_type(source, target) && holds_in_its_callers(c, source, target, result)) || checked;
}

/* The guess of a callee's parameters follows its calls, right or wrong, and the callee's own verdict answers for it.
 * With --func it may have none, so it is checked here. */
static void check_retyped_callees(RelatedCheck *c, Result *result) {
  IrHandles callees = {0};
  VEC_PUSH(c->arena, &callees, c->target);
  for (uint32_t i = 0; i < callees.count; i++) {
    IrHandle callee = callees.items[i];
    Result needed = *result;
    if (i && !(check_function(c, *ir_module_find(c->source.module, callee.name), callee, &needed) &&
               result_stands(&needed))) {
      const char *reason = arena_printf(c->arena, "it rests on the new type of @%s, which is not proved", callee.name);
      *result = (Result){.verdict = VERDICT_UNKNOWN, .reason = reason, .timed_out = needed.timed_out};
      return;
    }
    add_standing(result, &needed);
    IrHandles more = ir_retyped_callees(c->arena, c->known->relation, callee);
    VEC_EACH (next, &more)
      add_once(c->arena, &callees, next);
  }
}

static bool check_related(RelatedCheck *c, Result *result) {
  if (!check_function(c, c->source, c->target, result)) return false;
  if (result_stands(result) && c->options->func.count) check_retyped_callees(c, result);
  return true;
}

/* ---- The order ---- */

static bool is_settled(const Result *result) { return result->verdict == VERDICT_CORRECT || result->disagreement; }

static bool relation_may_help(RelatedCheck *c, FactScope scope) {
  const IrRelation *relation = relation_of(c);
  return ir_is_reshaped(relation, c->source) ||
         ir_facts_for_pair(c->arena, relation, c->source, c->target, scope).count;
}

/* The other users of such a variable may have been proved with another meaning for its bytes. */
static bool names_a_split_variable(RelatedCheck *c) {
  bool may_name_one = ir_internal_symbols_of(c->arena, c->target, c->source.module).count;
  return may_name_one && ir_split_variables_of(c->arena, relation_of(c), c->source, c->target).count;
}

/* What the callers pass is for the relation to say. */
static Result check_alone(RelatedCheck *c, Knowledge knowledge, double share) {
  Result result =
      check_pair(c, c->options, c->source, c->target, knowledge & ~(Knowledge)KNOWS_CALLERS, share * time_left(c));
  if (!result_stands(&result) || !names_a_split_variable(c)) return result;
  return (Result){.verdict = VERDICT_UNKNOWN, .reason = "it uses a variable that was split or shrunk"};
}

static void withhold(RelatedCheck *c, Result *failure) {
  const char *symbol = ir_related_symbol(c->arena, c->known->relation, c->source);
  const char *reason =
      symbol ? arena_printf(c->arena, NO_OUTSIDE_CALL, symbol) : "the change may rest on what a callee does";
  result_mark_spurious(c->arena, failure, reason);
}

/* A counterexample to the function alone stands if the function also fails under all that LLVM finds out about its
 * inputs. Otherwise it may be one that the module rules out. */
static Result weigh_failures(RelatedCheck *c, Result alone, const Result *related) {
  bool fails_under_all_facts = related && related->verdict == VERDICT_INCORRECT && !c->lacks_a_fact &&
                               !ir_is_reshaped(c->known->relation, c->source);
  if (alone.verdict == VERDICT_INCORRECT && !fails_under_all_facts && relation_may_help(c, FACTS_OF_INPUTS))
    withhold(c, &alone);
  if (!related || alone.verdict == VERDICT_INCORRECT || alone.ruled_out || result_stands(&alone)) return alone;
  Result result = *related;
  if (result.verdict == VERDICT_INCORRECT) withhold(c, &result);
  return result;
}

static void search_from_outside(RelatedCheck *c, RelatedResult *outcome) {
  OutsideFailure failure =
      outside_search(c->arena, c->batch, c->options, c->source.module, c->target.module, c->source.name, c->deadline);
  stats_add(&c->stats, &failure.result.stats);
  if (failure.pair.source.function) *outcome = (RelatedResult){.result = failure.result, .outside = failure.pair};
}

/* A pass may know more of a function's calls than the guessed facts say, as the attributor does. So its counterexample
 * does not stand if the calls from the outside that lead to it are proved. */
static void withhold_if_callers_hold(RelatedCheck *c, Result *failure) {
  OutsideFailure search =
      outside_search(c->arena, c->batch, c->options, c->source.module, c->target.module, c->source.name, c->deadline);
  stats_add(&c->stats, &search.result.stats);
  json_decref(search.result.counterexample);
  if (search.all_hold) result_mark_spurious(c->arena, failure, arena_printf(c->arena, NO_OUTSIDE_CALL, c->source.name));
}

static RelatedResult check_in_order(RelatedCheck *c, Knowledge knowledge) {
  bool by_regions = c->options->check.method == METHOD_REGIONS;
  double share = !by_regions && relation_may_help(c, FACTS_OF_INPUTS) ? SHARE_OF_THE_PLAIN_PAIR : 1;
  Result alone = check_alone(c, knowledge, share), related;
  if (is_settled(&alone)) return (RelatedResult){.result = alone};

  FactScope helpful = alone.verdict == VERDICT_INCORRECT ? FACTS_OF_INPUTS : FACTS_ALL;
  bool has_related = relation_may_help(c, helpful) && check_related(c, &related);
  if (has_related && (is_settled(&related) || (result_stands(&related) && !result_stands(&alone)))) {
    json_decref(alone.counterexample);
    return (RelatedResult){.result = related, .is_related = result_stands(&related), .premises = c->premises};
  }
  if (alone.timed_out && share < 1 && time_left(c) > share * c->time.seconds) alone = check_alone(c, knowledge, 1);

  RelatedResult outcome = {.result = weigh_failures(c, alone, has_related ? &related : NULL)};
  bool may_be_wrong = outcome.result.ruled_out || (!by_regions && ir_changes_type(c->source, c->target));
  if (may_be_wrong && !result_stands(&outcome.result))
    search_from_outside(c, &outcome);
  else if (outcome.result.verdict == VERDICT_INCORRECT && ir_is_only_called(c->source))
    withhold_if_callers_hold(c, &outcome.result);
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
