#include "smt/tactics/cegar.h"

#include "smt/float/float.h"
#include "smt/term/store.h"
#include "support/clock.h"

/* Products and quotients of up to this many bits cost less than a round of refinement. */
enum { SMALL_WIDTH = 6, FEW_ADDITIONS = 3 };

Term abstract_name(const Decider *d, Term t) {
  Term name = (Term)map_get(&d->stand_ins, t);
  return name ? name : t;
}

Term abstract_original(const Decider *d, Term t) {
  Term original = op_of(d->smt, t) == OP_VAR ? (Term)map_get(&d->originals, t) : NO_TERM;
  return original ? original : t;
}

Term abstract_stand_in(Decider *d, Term t) {
  Smt *s = d->smt;
  Term name = abstract_name(d, t);
  if (name != t) return name;
  VarInfo info = op_of(s, t) == OP_APPLY ? *smt_var_info(s, t) : (VarInfo){.name = "abstract", .width = width_of(s, t)};
  info.kind = VAR_INPUT;
  name = smt_var(s, info);
  map_put(smt_arena(s), &d->stand_ins, t, name);
  map_put(smt_arena(s), &d->originals, name, t);
  return name;
}

Term abstract_circuit(Decider *d, Term t) {
  Smt *s = d->smt;
  Term circuit = (Term)map_get(&d->circuits, t);
  if (circuit) return circuit;
  circuit = float_circuit(s, aux_of(s, t), arg_of(s, t, 0), arg_of(s, t, 1), arg_of(s, t, 2));
  map_put(smt_arena(s), &d->circuits, t, circuit ? circuit : t);
  return circuit ? circuit : t;
}

static bool is_simple_factor(const Smt *s, Term t) {
  uint64_t value;
  return smt_get_u64(s, t, &value) &&
         __builtin_popcountll((value ^ value << 1) & low_mask(width_of(s, t))) <= 2 * FEW_ADDITIONS;
}

bool abstract_is_hard(const Smt *s, Term t) {
  Op op = op_of(s, t);
  if (op == OP_FLOAT) return !float_is_cheap(aux_of(s, t));
  bool product = op == OP_MUL || op == OP_UMULO || op == OP_SMULO;
  if ((!product && (op < OP_UDIV || op > OP_SREM)) || width_of(s, arg_of(s, t, 0)) <= SMALL_WIDTH) return false;
  return !product || !(is_simple_factor(s, arg_of(s, t, 0)) || is_simple_factor(s, arg_of(s, t, 1)));
}

typedef struct {
  Problem *problem;
  const Subgoal *goal;
} Viewer;

/* Lemmas speak of stand-ins, and go on to hold of the operations that take their place. */
static Term view(void *context, Term seen) {
  const Viewer *v = context;
  Decider *d = v->problem->decider;
  Term t = abstract_original(d, seen);
  Op op = op_of(d->smt, t);
  bool wanted =
      problem_allows(v->problem, STAGE_ABSTRACT) && (abstract_is_hard(d->smt, t) || map_get(&v->goal->cut, t));
  if (op == OP_APPLY || (wanted && !map_get(&v->goal->exact, t))) return abstract_stand_in(d, t);
  if (op != OP_FLOAT) return t;
  Term circuit = abstract_circuit(d, t);
  return circuit != t ? circuit : abstract_stand_in(d, t);
}

Flat abstract_query(Problem *p, Subgoal *g, Arena *arena) {
  Flat query = {.smt = p->smt, .arena = arena, .view = view, .context = &(Viewer){p, g}};
  flat_add_roots(&query, g->active.items, g->active.count);
  query.view = NULL;
  query.context = NULL;
  return query;
}

static void count(Decider *d, const Flat *query, Answer answer) {
  VEC_EACH (node, &query->nodes) {
    Term original = abstract_original(d, node->term);
    if (original == node->term || op_of(d->smt, original) == OP_APPLY) continue;
    d->stats->asked[STAGE_ABSTRACT]++;
    d->stats->decided[STAGE_ABSTRACT] += answer != ANSWER_UNKNOWN;
    return;
  }
}

Answer abstract_decide(Problem *p, Subgoal *g, const Engine *engine) {
  Answer answer = ANSWER_UNKNOWN;
  bool again = true;
  for (uint32_t round = 0; again && round < engine->rounds && clock_now() < p->deadline; round++) {
    Arena scratch = {0};
    Flat query = abstract_query(p, g, &scratch);
    Solution solution = query.roots.count ? engine->ask(engine->context, &query) : (Solution){.answer = ANSWER_SAT};
    again =
        solution.answer == ANSWER_SAT && abstract_refine(p, g, &query, solution.values, engine->costly) && !p->model;
    answer = p->model ? ANSWER_SAT : solution.answer == ANSWER_UNSAT ? ANSWER_UNSAT : ANSWER_UNKNOWN;
    count(p->decider, &query, answer);
    arena_free(&scratch);
  }
  if (answer == ANSWER_UNSAT) g->used = g->reach;
  return answer;
}
