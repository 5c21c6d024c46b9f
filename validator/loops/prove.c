/* For each guess at how the loops keep step: build the product, find its invariants, and ask for a fault. */
#include "validator/loops/prove.h"

#include "ir/sem/float/float.h"
#include "support/clock.h"
#include "validator/loops/houdini.h"
#include "validator/loops/pairing.h"
#include "validator/loops/terms.h"
#include "validator/obligations/obligations.h"
#include "validator/obligations/placement.h"

enum { MOST_PLANS = 16 };

typedef struct {
  Term when;
  const char *why;
  LoopPair *loop_pair; /* the one to blame, or NULL */
  uint32_t entry;      /* for a violation on arrival: the cut's place in Product.joined, plus one */
} LoopViolation;

typedef struct {
  Induction in;
  VEC(LoopViolation) loop_violations;
  ForallProblem placement;
  Term last_term;  /* the runs and their obligations come before it */
  Term summarised; /* no loop that the source has alone comes back, so the two runs end together */

  /* Why it failed. */
  const char *why;
  LoopPairVec suspects;
  Model *lead;
} InductionProof;

static void add_loop_violation(InductionProof *proof, LoopViolation loop_violation) {
  if (!smt_is_false(proof->in.smt, loop_violation.when))
    VEC_PUSH(proof->in.arena, &proof->loop_violations, loop_violation);
}

static void add_loop_violations_of_cut(InductionProof *proof, uint32_t index) {
  Smt *s = proof->in.smt;
  const ProductCut *cut = proof->in.product->joined.items[index];
  const CutSide *source = &cut->sides[SIDE_SOURCE], *target = &cut->sides[SIDE_TARGET];
  Term back = source->reached[AT_BACK];
  if (cut->paired) {
    Term astray = smt_or(s, smt_not(s, target->reached[AT_ENTRY]), smt_ne(s, source->previous, target->previous));
    add_loop_violation(
        proof, (LoopViolation){astray, "the source enters the loop without the target", cut->loop_pair, index + 1});
    add_loop_violation(proof, (LoopViolation){smt_and(s, proof->summarised, smt_ne(s, back, target->reached[AT_BACK])),
                                              "one side leaves the loop before the other", cut->loop_pair, 0});
  }
  VEC_EACH (violation, &cut->violations[AT_ENTRY])
    add_loop_violation(proof, (LoopViolation){violation->when, violation->why, cut->loop_pair, index + 1});
  VEC_EACH (violation, &cut->violations[AT_BACK])
    add_loop_violation(proof, (LoopViolation){smt_and(s, back, violation->when), violation->why, cut->loop_pair, 0});
}

/* A memset before a loop may be UB for a reason that the source meets only in a late iteration. Such a loop has to end,
 * so that can wait until it does. */
static Term ub_can_wait(const Product *p) {
  Term waits = smt_bool(p->smt, false);
  VEC_EACH (cut, &p->joined) {
    const CutSide *sides = (*cut)->sides;
    if ((*cut)->paired && (*cut)->loop_pair->mod_set.idioms.count)
      waits =
          smt_or(p->smt, waits, smt_and(p->smt, sides[SIDE_SOURCE].reached[AT_BACK], sides[SIDE_TARGET].ub[AT_ENTRY]));
  }
  return waits;
}

/* Likewise the source has written all of that memset's bytes only once the loop has ended. */
static Term is_filling(const Product *p) {
  Term filling = smt_bool(p->smt, false);
  VEC_EACH (cut, &p->joined)
    if ((*cut)->paired && (*cut)->loop_pair->mod_set.idioms.count)
      filling = smt_or(p->smt, filling, (*cut)->sides[SIDE_SOURCE].reached[AT_BACK]);
  return filling;
}

/* And only then has it made all that the memset claims. What the loop's own accesses claim cannot wait. */
static bool is_outside_idioms(const Product *p, const ScopeSite *site) {
  if (!site->inst || site->frame->caller) return false;
  VEC_EACH (cut, &p->joined)
    if ((*cut)->paired && (*cut)->loop_pair->mod_set.idioms.count &&
        cfg_in_loop(site->frame->cfg, site->inst->parent->index, (*cut)->loop_pair->heads[SIDE_TARGET]))
      return false;
  return true;
}

static void list_loop_violations(InductionProof *proof, const Obligations *o, Term legal) {
  Smt *s = proof->in.smt;
  const Product *p = proof->in.product;
  proof->summarised = smt_bool(s, true);
  VEC_EACH (cut, &p->joined)
    if (!(*cut)->paired)
      proof->summarised = smt_and(s, proof->summarised, smt_not(s, (*cut)->sides[SIDE_SOURCE].reached[AT_BACK]));
  VEC_EACH (path, &p->unwinding_assertions)
    add_loop_violation(
        proof, (LoopViolation){path->when, "the source takes more iterations than the target", path->loop_pair, 0});
  for (uint32_t i = 0; i < p->joined.count; i++)
    add_loop_violations_of_cut(proof, i);
  VEC_EACH (cut, &p->cuts) {
    Term alone = smt_and(s, (*cut)->sides[SIDE_TARGET].reached[AT_ENTRY],
                         smt_not(s, (*cut)->sides[SIDE_SOURCE].reached[AT_ENTRY]));
    add_loop_violation(proof, (LoopViolation){smt_and(s, proof->summarised, alone),
                                              "the target enters the loop without the source", (*cut)->loop_pair, 0});
  }
  Term judged = smt_and(s, proof->summarised, smt_not(s, ub_can_wait(p)));
  Term filled = smt_and(s, proof->summarised, smt_not(s, is_filling(p)));
  VEC_EACH (violation, &o->violations) {
    bool is_about_store = violation->kind == VIOLATION_THREAD || violation->kind == VIOLATION_TRANSIENT;
    Term counts = violation->kind == VIOLATION_UB ? judged : is_about_store ? filled : proof->summarised;
    if (violation->kind == VIOLATION_CLAIM && is_outside_idioms(p, &violation->site)) counts = filled;
    add_loop_violation(proof, (LoopViolation){smt_and(s, counts, violation->when), violation->reason, NULL, 0});
  }
  VEC_EACH (violation, &p->violations)
    add_loop_violation(proof, (LoopViolation){violation->when, violation->why, NULL, 0});
  add_loop_violation(proof, (LoopViolation){smt_not(s, legal), "the source's locals cannot be placed", NULL, 0});
}

/* That one of the flaws of the given entry shows. */
static Term any_loop_violation(const InductionProof *proof, uint32_t entry) {
  Smt *s = proof->in.smt;
  Term any = smt_bool(s, false);
  VEC_EACH (loop_violation, &proof->loop_violations)
    if (loop_violation->entry == entry) any = smt_or(s, any, loop_violation->when);
  return smt_and(s, any,
                 entry ? induction_premise(&proof->in, entry - 1, AT_ENTRY) : induction_premise_of_all(&proof->in));
}

static void suspect(InductionProof *proof, LoopPair *loop_pair) {
  VEC_EACH (known, &proof->suspects)
    if (*known == loop_pair) return;
  if (loop_pair) VEC_PUSH(proof->in.arena, &proof->suspects, loop_pair);
}

static bool fail(InductionProof *proof, const char *why, LoopPair *loop_pair) {
  proof->why = why;
  proof->suspects.count = 0;
  suspect(proof, loop_pair);
  return false;
}

/* The loops that the model went through are suspect, the latest most; then those that it might have entered. */
static bool blame(InductionProof *proof, uint32_t entry, Model *model) {
  const Product *p = proof->in.product;
  fail(proof, "a fault remains", NULL);
  proof->lead = model;
  VEC_EACH (loop_violation, &proof->loop_violations)
    if (loop_violation->entry == entry && induction_holds_in(&proof->in, model, loop_violation->when)) {
      fail(proof, loop_violation->why, loop_violation->loop_pair);
      break;
    }
  for (uint32_t i = entry ? entry : p->joined.count; i--;)
    if (induction_holds_in(&proof->in, model, p->joined.items[i]->sides[SIDE_SOURCE].reached[AT_ENTRY]))
      suspect(proof, p->joined.items[i]->loop_pair);
  for (uint32_t i = 0, none = !proof->suspects.count; none && i < p->loop_pairs->count; i++)
    suspect(proof, p->loop_pairs->items[i]);
  return false;
}

/* `briefly` asks only whether a flaw is easy to find. */
static bool has_no_violation(InductionProof *proof, bool briefly, double deadline) {
  Induction *in = &proof->in;
  for (uint32_t i = 0, count = in->product->joined.count + 1; i < count; i++) {
    uint32_t entry = (i + 1) % count;
    Term formula = any_loop_violation(proof, entry);
    Decision decision = induction_ask(in, formula, deadline);
    if (decision.answer == ANSWER_SAT) return blame(proof, entry, decision.model);
    if (decision.answer == ANSWER_UNKNOWN) return briefly || fail(proof, decision.why, NULL);
  }
  return true;
}

/* ---- The source's choices ----
 * One choice holds for all the iterations that follow it, so it cannot be left to each query to make. */

static bool is_known_in_time(const Product *p, Term choice, Term guess) {
  if (smt_kinds(p->smt, guess) & (VAR_ANY_SOURCE | VAR_OBSERVER)) return false;
  VEC_EACH (cut, &p->joined)
    if (choice < (*cut)->sides[SIDE_SOURCE].first_term && term_constancy(p, *cut, guess) != STEADY) return false;
  return true;
}

static void choose(Induction *in, Term choice, Term guess) {
  if (map_get(&in->choices, choice)) return;
  bool allowed = guess && is_known_in_time(in->product, choice, guess);
  map_put(in->arena, &in->choices, choice, allowed ? guess : smt_zero(in->smt, smt_width(in->smt, choice)));
  in->chosen = (Map){0};
}

/* Everything that a query may hold. */
static Term all_questions(InductionProof *proof) {
  Induction *in = &proof->in;
  Smt *s = in->smt;
  TermVec terms = {0};
  for (uint32_t entry = 0; entry <= in->product->joined.count; entry++)
    VEC_PUSH(in->arena, &terms, any_loop_violation(proof, entry));
  VEC_EACH (cut, &in->product->joined)
    VEC_EACH (c, &(*cut)->candidates)
      for (LoopEdge loop_edge = AT_ENTRY; loop_edge < LOOP_EDGE_COUNT; loop_edge++)
        if (!c->refuted && c->at[loop_edge]) VEC_PUSH(in->arena, &terms, smt_not(s, c->at[loop_edge]));
  Term any = smt_bool(s, false);
  VEC_EACH (t, &terms)
    any = smt_or(s, any, induction_simplify(in, *t));
  return any;
}

/* Makes those that are still open, each like the target's choice in the same place. False if there were none. */
static bool make_choices(InductionProof *proof) {
  Induction *in = &proof->in;
  Smt *s = in->smt;
  TermVec open = {0};
  for (Term t = in->product->first_term; t < proof->last_term; t++)
    if (smt_op(s, t) == OP_VAR && smt_kinds(s, t) == VAR_SOURCE_CHOICE && !map_get(&in->choices, t) &&
        !map_get(&in->product->world->inputs->samples, t))
      VEC_PUSH(in->arena, &open, t);
  if (!open.count) return false;
  Map guesses = guess_counterparts(s, in->arena, &(ForallProblem){0}, all_questions(proof));
  VEC_EACH (choice, &open)
    choose(in, *choice, (Term)map_get(&guesses, *choice));
  induction_update(in);
  return true;
}

/* ---- One plan ---- */

static void guess_invariants(InductionProof *proof, Depth depth) {
  Induction *in = &proof->in;
  in->choices = in->chosen = (Map){0};
  for (uint32_t i = 0; i < proof->placement.guess_count; i++)
    choose(in, proof->placement.guesses[i].choice, proof->placement.guesses[i].guess);
  VEC_EACH (cut, &in->product->joined)
    candidates_guess(in->product, *cut, depth);
  in->by_rewriting = depth == DEPTH_REWRITING;
  induction_update(in);
}

static bool begin(InductionProof *proof) {
  Induction *in = &proof->in;
  Product *p = in->product;
  Run *source = p->runs[SIDE_SOURCE], *target = p->runs[SIDE_TARGET];
  if (p->refusal) return fail(proof, p->refusal, NULL);
  aliasing_across_iterations(p);
  Obligations o = obligations_between(source, target);
  ForallProblem placement = placement_problem(source, target);
  if (run_failed(source) || run_failed(target)) product_refuse(p, "the formula is too large");
  if (sem_float_approximation(source, p->runs[SIDE_TARGET]))
    product_refuse(p, sem_float_approximation(source, p->runs[SIDE_TARGET]));
  if (p->refusal) return fail(proof, p->refusal, NULL);
  list_loop_violations(proof, &o, placement.legal);
  in->given = smt_and(in->smt, in->given, placement.assumed);
  proof->last_term = smt_term_count(in->smt);
  proof->placement = placement;
  return true;
}

static bool prove_at(InductionProof *proof, double share) {
  Induction *in = &proof->in;
  if (!induction_settle(in) || (make_choices(proof) && !induction_settle(in))) return fail(proof, OUT_OF_TIME, NULL);
  if (!has_no_violation(proof, false, clock_share(in->deadline, share))) return false;
  const ProductCut *endless = termination_unproved(in);
  if (endless) proof->lead = termination_standstill(in, endless);
  return !endless || fail(proof, "it is not known to end", endless->loop_pair);
}

/* What holds on arrival describes the first iteration, which is enough to show most wrong plans up. */
static bool is_plausible(InductionProof *proof) {
  Induction *in = &proof->in;
  if (!induction_filter_entries(in)) return fail(proof, OUT_OF_TIME, NULL);
  return has_no_violation(proof, true, clock_share(in->deadline, 0.03));
}

static bool prove_plan(LoopProver *prover, InductionProof *proof) {
  static const double shares[] = {[DEPTH_REWRITING] = 0.25, [DEPTH_EQUALITIES] = 0.15, [DEPTH_ARITHMETIC] = 1};
  if (!begin(proof)) return false;
  for (Depth depth = prover->depth; depth <= DEPTH_ARITHMETIC; depth++) {
    guess_invariants(proof, depth);
    if (depth == DEPTH_EQUALITIES && !is_plausible(proof)) return false;
    if (!prove_at(proof, shares[depth])) continue;
    prover->depth = depth;
    prover->has_proved = true;
    return true;
  }
  return false;
}

/* Tries the next alignment of the most suspect loop first. */
static bool next_plan(World *world, const LoopPairVec *suspects) {
  VEC_EACH (loop_pair, suspects)
    if (pairing_advance(world, *loop_pair)) return true;
  return false;
}

LoopProver *loop_prover_new(Check *c) {
  LoopProver *prover = ARENA_NEW(c->arena, LoopProver);
  prover->loop_pairs = pairing_guess(c->world);
  return prover;
}

/* A proof with the fast-math flags traced is also one without, so it is the only one that is tried. */
static bool starts_tracing(Product *p, Check *c) {
  if (sem_float_check_flags(p->runs[SIDE_SOURCE], p->runs[SIDE_TARGET], NO_TERM) != FLAGS_TO_TRACE) return false;
  Modes modes = c->world->modes;
  modes.float_tracing = TRACING_WITHOUT_CHOICES;
  c->world = world_with_modes(c->world, modes);
  return true;
}

/* `c` is the prover's own copy of the check. */
static bool try_plans(LoopProver *prover, Check *c, Term given, double deadline) {
  RunLimits limits = attempt_new(c, 2, 2).limits[SIDE_SOURCE];
  limits.deadline = deadline;
  prover->explanation = NULL;
  for (uint32_t plans = 0; plans < (prover->has_proved ? 1 : MOST_PLANS); plans++) {
    Product *p = product_build(c->world, &prover->loop_pairs, &limits);
    while (!p->refusal && (pairing_measure(p) || starts_tracing(p, c)))
      p = product_build(c->world, &prover->loop_pairs, &limits);
    InductionProof proof = {.in = {.check = c,
                                   .models = &prover->models,
                                   .product = p,
                                   .smt = c->smt,
                                   .arena = c->arena,
                                   .deadline = deadline,
                                   .given = given}};
    uint32_t start = proof_log_position(c->smt);
    if (prove_plan(prover, &proof)) {
      prover->explanation = c->options->explain ? explain_invariants(&proof.in) : NULL;
      return true;
    }
    proof_log_drop_queries(c->smt, start, proof_log_position(c->smt));
    if (!plans) prover->lead = proof.lead;
    if (!plans && c->options->explain)
      prover->explanation = proof.suspects.count ? arena_printf(c->arena, "no invariant was found for %s: %s",
                                                                explain_loop(p, proof.suspects.items[0]), proof.why)
                                                 : arena_printf(c->arena, "no invariant was found: %s", proof.why);
    if (clock_now() > deadline || !next_plan(c->world, &proof.suspects)) break;
  }
  return false;
}

/* A float's choice that is copied from the target could be one of a later iteration. */
bool loop_prover_run(LoopProver *prover, Check *c, const bool *undef_inputs, Term given, double deadline) {
  Modes modes = c->world->modes;
  modes.floats = FLOATS_EXACT;
  modes.undef_inputs = undef_inputs;
  return try_plans(prover, check_with_modes(c, modes), given, deadline);
}
