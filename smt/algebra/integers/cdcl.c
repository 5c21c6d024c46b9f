/* Conflict-driven search over the propositions. Every clause propagates, but only those on the agenda have to be
 * satisfied, each by one literal, which is then needed. A needed literal brings in its own clauses, or its bound and
 * the definitions of that bound's variables. So the arm of a selection that is not taken costs nothing. */
#include "smt/algebra/integers/int_solver.h"

/* A decision is picked among so many open clauses, and a conjunction's value is guessed to this depth. */
enum { WINDOW = 128, GUESS_DEPTH = 3, FIRST_RESTART = 100 };

static void assign(IntSolver *p, IntLit l, const Clause *reason) {
  Proposition *x = prop(p, l);
  x->assigned = true, x->value = !(l & 1), x->level = p->levels.count, x->reason = reason;
  VEC_PUSH(&p->arena, &p->trail, l);
}

static void watch(IntSolver *p, Clause *clause, uint32_t i) {
  VEC_PUSH(&p->arena, &prop(p, clause->lits[i])->watches[clause->lits[i] & 1], clause);
}

static IntBound bound_of(IntSolver *p, IntLit l) {
  Proposition *x = prop(p, l);
  if (l & 1 && !x->below) x->below = number_apply(p, mpz_sub, x->bound, p->one);
  return (IntBound){l & 1 ? x->below : x->bound, l};
}

/* A bound settles the weaker ones on its variable. */
static const Clause *propagate_bound(IntSolver *p, IntLit l) {
  const Proposition *x = prop(p, l);
  IntVariable *v = &p->vars.items[x->var];
  bool upper = l & 1;
  VEC_EACH (other, &v->atoms) {
    IntLit implied = 2 * *other + upper;
    if (lit_holds(p, implied) || (mpz_cmp(prop(p, implied)->bound, x->bound) > 0) != upper) continue;
    const Clause *reason = clause_new(p, (IntLit[]){implied, l ^ 1}, 2);
    if (prop(p, implied)->assigned) return reason;
    assign(p, implied, reason);
  }
  p->work -= v->atoms.count / 2;
  if (p->levels.count) return NULL;
  IntBound bound = bound_of(p, l);
  if (!v->known[upper] || (mpz_cmp(bound.value, v->known[upper]) < 0) == upper) v->known[upper] = bound.value;
  if (v->degree) simplex_bound(p, x->var, upper, bound);
  return NULL;
}

/* A clause watches its first two literals. Finds it another for the false one, which ends up second. */
static bool rewatch(IntSolver *p, Clause *clause, IntLit false_lit) {
  IntLit *lits = clause->lits;
  if (lits[0] == false_lit) lits[0] = lits[1], lits[1] = false_lit;
  if (lit_holds(p, lits[0])) return false;
  for (uint32_t i = 2; i < clause->count; i++) {
    if (lit_holds(p, lits[i] ^ 1)) continue;
    lits[1] = lits[i], lits[i] = false_lit;
    watch(p, clause, 1);
    return true;
  }
  return false;
}

static const Clause *propagate(IntSolver *p) {
  const Clause *conflict = NULL;
  while (!conflict && p->propagated < p->trail.count) {
    IntLit l = p->trail.items[p->propagated++];
    if (prop(p, l)->var) conflict = propagate_bound(p, l);
    Clauses *watches = &prop(p, l)->watches[!(l & 1)];
    p->work -= 1 + watches->count / 2;
    for (uint32_t i = watches->count; !conflict && i-- > 0;) {
      Clause *clause = watches->items[i];
      if (rewatch(p, clause, l ^ 1))
        watches->items[i] = watches->items[--watches->count];
      else if (!prop(p, clause->lits[0])->assigned)
        assign(p, clause->lits[0], clause);
      else if (!lit_holds(p, clause->lits[0]))
        conflict = clause;
    }
  }
  return conflict;
}

Clause *search_add(IntSolver *p, const IntLit *lits, uint32_t count) {
  if (p->refuted || p->gave_up) return NULL;
  Clause *clause = clause_new(p, NULL, count);
  clause->count = 0;
  p->work -= count;
  for (const IntLit *l = lits; l < lits + count; l++) {
    if (lit_holds(p, *l)) return *l == INT_LIT_TRUE ? NULL : clause_new(p, l, 1);
    bool idle = lit_holds(p, *l ^ 1);
    for (uint32_t i = 0; i < clause->count; i++)
      idle |= clause->lits[i] == *l;
    if (!idle) clause->lits[clause->count++] = *l;
  }
  if (clause->count > 1) watch(p, clause, 0), watch(p, clause, 1);
  if (clause->count == 1) assign(p, clause->lits[0], clause);
  p->refuted = !clause->count || propagate(p);
  return clause;
}

/* ---- What is needed ---- */

static void put_on_agenda(IntSolver *p, const Need *need) {
  for (; need; need = need->next)
    VEC_PUSH(&p->arena, &p->agenda, need->clause);
}

static void enliven(IntSolver *p, Var var) {
  IntVariable *v = &p->vars.items[var];
  if (v->live) return;
  v->live = true;
  VEC_PUSH(&p->arena, &p->live, var);
  put_on_agenda(p, v->needs);
}

/* The literal is true, and has been propagated. */
static void need(IntSolver *p, IntLit l) {
  Proposition *x = prop(p, l);
  if (x->needed) return;
  x->needed = true;
  VEC_PUSH(&p->arena, &p->needed, l);
  put_on_agenda(p, x->needs[l & 1]);
  if (!x->var) return;
  Form f = p->vars.items[x->var].form;
  for (const FormEntry *e = f->entries; e < f->entries + f->count; e++) {
    enliven(p, e->var);
    for (uint32_t i = 0; i < p->vars.items[e->var].degree; i++)
      enliven(p, p->vars.items[e->var].factors[i]);
  }
  simplex_bound(p, x->var, l & 1, bound_of(p, l));
}

/* A true literal of the clause, if possible one that is needed already; otherwise its most active open one. */
static IntLit best_literal(IntSolver *p, const Clause *clause) {
  IntLit best = INT_LIT_FALSE;
  for (const IntLit *l = clause->lits; l < clause->lits + clause->count; l++) {
    const Proposition *x = prop(p, *l), *rival = prop(p, best);
    if (lit_holds(p, *l ^ 1)) continue;
    if (x->needed) return *l;
    if (best == INT_LIT_FALSE ||
        (x->assigned ? !rival->assigned || x->level < rival->level : !rival->assigned && x->activity > rival->activity))
      best = *l;
  }
  return best;
}

/* Marks the satisfied clauses, and returns the open literal to decide; INT_LIT_TRUE if none is left. */
static IntLit work_off_agenda(IntSolver *p) {
  IntLit choice = INT_LIT_TRUE;
  uint32_t open = 0, at = p->done;
  for (; at < p->agenda.count && open < WINDOW; at++) {
    Clause *clause = p->agenda.items[at];
    if (clause->satisfied) {
      p->done += p->done == at;
      continue;
    }
    IntLit l = best_literal(p, clause);
    p->work--;
    if (prop(p, l)->assigned) {
      clause->satisfied = true;
      VEC_PUSH(&p->arena, &p->satisfied, clause);
      p->done += p->done == at;
      need(p, l);
    } else if (!open++ || prop(p, l)->activity > prop(p, choice)->activity) {
      choice = l;
    }
  }
  p->work -= (at - p->done) / 16;
  return choice;
}

/* ---- Conflicts and decisions ---- */

static void backtrack(IntSolver *p, uint32_t level) {
  if (p->levels.count <= level) return;
  DecisionLevel start = p->levels.items[level];
  while (p->trail.count > start.trail)
    prop(p, VEC_POP(&p->trail))->assigned = false;
  while (p->needed.count > start.needed)
    prop(p, VEC_POP(&p->needed))->needed = false;
  while (p->live.count > start.live)
    p->vars.items[VEC_POP(&p->live)].live = false;
  while (p->satisfied.count > start.satisfied)
    VEC_POP(&p->satisfied)->satisfied = false;
  simplex_undo(p, start.undos);
  p->propagated = start.trail, p->agenda.count = start.agenda, p->done = start.done;
  p->levels.count = level;
}

void search_leave(IntSolver *p) { backtrack(p, 0); }

static void bump(IntSolver *p) {
  p->bump *= 1.05;
  if (p->bump < 1e100) return;
  VEC_EACH (x, &p->props)
    x->activity /= p->bump;
  p->bump = 1;
}

/* Resolves up to the first literal that alone stands for its level, and goes back to where that one is forced. */
static void learn(IntSolver *p, const Clause *clause) {
  uint32_t level = 0, open = 0;
  for (uint32_t i = 0; i < clause->count; i++)
    level = max_u32(level, prop(p, clause->lits[i])->level);
  p->refuted = level == 0;
  if (p->refuted) return;
  backtrack(p, level);

  p->learned.count = 0;
  IntLit last = INT_LIT_TRUE;
  VEC_PUSH(&p->arena, &p->learned, last);
  for (uint32_t at = p->trail.count;; clause = prop(p, last)->reason) {
    for (const IntLit *l = clause->lits; l < clause->lits + clause->count; l++) {
      Proposition *x = prop(p, *l);
      if (*l == last || x->seen || x->level == 0) continue;
      x->seen = true, x->activity += p->bump;
      open += x->level == level;
      if (x->level < level) VEC_PUSH(&p->arena, &p->learned, *l);
    }
    p->work -= clause->count;
    do
      last = p->trail.items[--at];
    while (!prop(p, last)->seen);
    prop(p, last)->seen = false;
    if (--open == 0) break;
  }
  Clause *lesson = clause_new(p, p->learned.items, p->learned.count);
  IntLit *lits = lesson->lits;
  lits[0] = last ^ 1;
  for (uint32_t i = 1; i < lesson->count; i++) {
    IntLit l = lits[i];
    prop(p, l)->seen = false;
    if (prop(p, l)->level > prop(p, lits[1])->level) lits[i] = lits[1], lits[1] = l;
  }
  backtrack(p, lesson->count > 1 ? prop(p, lits[1])->level : 0);
  if (lesson->count > 1) watch(p, lesson, 0), watch(p, lesson, 1);
  assign(p, lits[0], lesson);
  bump(p);
}

/* The value that the present solution suggests, which costs no pivot. */
// NOLINTNEXTLINE(misc-no-recursion): at most GUESS_DEPTH deep
static bool guess(IntSolver *p, IntLit l, uint32_t depth) {
  const Proposition *x = prop(p, l);
  bool value = x->value;
  if (!x->assigned && x->var) {
    simplex_value(p, p->vars.items[x->var].form, p->value);
    value = mpq_cmp_z(p->value, x->bound) >= 0;
  } else if (!x->assigned && x->conjuncts[0] && depth) {
    value = guess(p, x->conjuncts[0], depth - 1) && guess(p, x->conjuncts[1], depth - 1);
  }
  return value != (l & 1);
}

static void decide(IntSolver *p, IntLit l) {
  VEC_PUSH(&p->arena, &p->levels,
           (DecisionLevel){p->trail.count, p->undos.count, p->needed.count, p->live.count, p->satisfied.count,
                           p->agenda.count, p->done});
  assign(p, l, NULL);
}

/* Whether there was a fraction to branch on. The bound is needed whichever way it goes. */
static bool branch(IntSolver *p) {
  IntLit l = branch_on_fraction(p);
  if (l == INT_LIT_TRUE) return false;
  const IntVariable *v = &p->vars.items[prop(p, l)->var];
  /* A new bound may follow from one that is assigned but was not needed. */
  VEC_EACH (atom, &v->atoms) {
    const Proposition *x = &p->props.items[*atom];
    int order = mpz_cmp(x->bound, prop(p, l)->bound);
    if (x->assigned && (x->value ? order >= 0 : order <= 0)) return need(p, 2 * *atom + !x->value), true;
  }
  VEC_PUSH(&p->arena, &p->agenda, clause_new(p, (IntLit[]){l, l ^ 1}, 2));
  decide(p, l);
  return true;
}

bool search(IntSolver *p, bool whole) {
  p->searches++;
  for (uint32_t conflicts = 0, restart = FIRST_RESTART; !p->refuted && !p->gave_up;) {
    const Clause *conflict = propagate(p);
    IntLit choice = conflict ? INT_LIT_TRUE : work_off_agenda(p);
    if (!conflict) conflict = simplex_check(p);
    if (conflict) learn(p, conflict);
    p->gave_up |= p->work <= 0 && !p->refuted;
    if (conflict && !p->refuted && ++conflicts == restart) {
      search_leave(p);
      restart += FIRST_RESTART + restart / 4;
    }
    if (conflict || p->gave_up) continue;
    if (!p->levels.count && lit_holds(p, p->supposed ^ 1)) return false;
    if (!p->levels.count && !lit_holds(p, p->supposed)) {
      decide(p, p->supposed);
      VEC_PUSH(&p->arena, &p->agenda, clause_new(p, &p->supposed, 1));
    } else if (choice != INT_LIT_TRUE)
      decide(p, choice ^ !guess(p, choice, GUESS_DEPTH));
    else if (!refine_products(p) && (!whole || !branch(p)))
      return !p->gave_up;
  }
  return false;
}
